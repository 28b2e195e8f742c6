// Package highlight colours IR, vISA, Gen assembly, OpenCL C, GLSL, SPIR-V and JSON.
//
// It imports neither chroma's lexers nor its styles, which would slow down every start of the command.
package highlight

import "github.com/alecthomas/chroma/v2"

// Language is a list of patterns, of which the first that matches wins.
type Language []rule

type rule struct {
	pattern string
	token   chroma.TokenType
}

const number = `-?(0[xX][\dA-Za-z]+|\d+(\.\d*)?([eE][-+]?\d+)?)`

// LLVM is LLVM IR.
var LLVM = Language{
	{`;.*`, chroma.Comment},
	{`%("[^"]*"|[-\w$.]+)`, chroma.Text},
	{`@("[^"]*"|[-\w$.]+)`, chroma.NameLabel},
	{`^("[^"]*"|[-\w$.]+):`, chroma.NameLabel},
	{`[!#][-\w$.]*`, chroma.NameAttribute},
	{`c?"[^"]*"`, chroma.String},
	{number + `|(true|false|null|undef|poison|zeroinitializer)\b`, chroma.Number},
	{`(i\d+|void|half|bfloat|float|double|ptr|label|metadata)\b|addrspace\(\d+\)`, chroma.KeywordType},
	{`(ret|br|switch|unreachable|phi)\b`, chroma.KeywordReserved},
	{`(define|declare|global|constant|type|target|attributes|source_filename|spir_kernel|` +
		`f?add|f?sub|f?mul|[usf]div|[usf]rem|fneg|shl|[la]shr|and|or|xor|[if]cmp|select|freeze|call|` +
		`alloca|load|store|fence|cmpxchg|atomicrmw|getelementptr|(extract|insert)(element|value)|shufflevector|` +
		`trunc|[zs]ext|fptrunc|fpext|fpto[us]i|[us]itofp|ptrtoint|inttoptr|bitcast|addrspacecast|` +
		`eq|ne|[us][gl][te]|[ou](eq|ne|[gl][te])|ord|uno)\b`, chroma.Keyword},
	{`[\w.]+`, chroma.NameAttribute},
}

// Gen is Gen assembly. It serves for vISA too, which has the same shape with other operands.
var Gen = Language{
	{`//.*`, chroma.Comment},
	{`^[A-Za-z_][\w$.]*:`, chroma.NameLabel},
	{`\((\d+\|M\d+|M\d+\w*, *\d+)\)|<[\d;,]+>`, chroma.NameAttribute},
	{`\((W|(W&)?[~!]?[fP]\d[.\w]*|[a-z]{2,3})\)(f\d\.\d)?`, chroma.KeywordReserved},
	{`:\w+`, chroma.KeywordType},
	{`\{[^}\n]*\}`, chroma.String},
	{number, chroma.Number},
	{`((r|acc|a|f|cr|sr|n|[vVP])\d+(\.\w+)?|r(?=\[)|null|ip|ce)\b`, chroma.Text},
	{`(goto|join|jmpi?|if|else|endif|while|break|cont|halt|calla?|ret)\b[.\w]*`, chroma.KeywordReserved},
	{`\.?[a-z][a-z\d]*\b(\.\w+)*`, chroma.Keyword},
	{`[\w$.]+`, chroma.NameLabel},
}

// C is OpenCL C.
var C = Language{
	{`//.*|/\*[\s\S]*?\*/`, chroma.Comment},
	{`"(\\.|[^"\n])*"`, chroma.String},
	{`#\w+|(__)?(kernel|global|local|constant|private|const|restrict|volatile|struct|typedef)\b`, chroma.Keyword},
	{`(if|else|for|while|do|switch|case|default|break|continue|return)\b`, chroma.KeywordReserved},
	{`(void|bool|size_t|unsigned|(u?(char|short|int|long)|half|float|double)\d*)\b`, chroma.KeywordType},
	{`\d[\w.]*`, chroma.Number},
	{`\w+`, chroma.Text},
}

// GLSL is that of any version.
var GLSL = Language{
	{`//.*|/\*[\s\S]*?\*/`, chroma.Comment},
	{`#\w+|(layout|uniform|buffer|shared|in|out|inout|attribute|varying|flat|const|struct|precision|` +
		`(low|medium|high)p|readonly|writeonly)\b`, chroma.Keyword},
	{`(if|else|for|while|do|switch|case|default|break|continue|return|discard)\b`, chroma.KeywordReserved},
	{`(void|bool|u?int|float|double|[biud]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)[123CB]\w*)\b`, chroma.KeywordType},
	{`\.?\d[\w.]*`, chroma.Number},
	{`\w+`, chroma.Text},
}

// SPIRV is the text of SPIR-V.
var SPIRV = Language{
	{`;.*`, chroma.Comment},
	{`"(\\[\s\S]|[^"\\])*"`, chroma.String},
	{`%[-\w.]+`, chroma.Text},
	{`Op(Label|Branch\w*|Switch|Return\w*|Unreachable|Phi|Function|FunctionEnd)\b`, chroma.KeywordReserved},
	{`OpType\w+`, chroma.KeywordType},
	{`Op[A-Z]\w*`, chroma.Keyword},
	{`!?-?\d(\.|[pe][-+]|\w)*`, chroma.Number},
	{`\w+`, chroma.NameAttribute},
}

// JSON tells keys from values.
var JSON = Language{
	{`"(\\.|[^"\n])*"(?=\s*:)`, chroma.Keyword},
	{`"(\\.|[^"\n])*"`, chroma.String},
	{number + `|true|false|null`, chroma.Number},
}

// Lexer makes the language's lexer.
func (l Language) Lexer() chroma.Lexer {
	return chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules {
		rules := []chroma.Rule{{Pattern: `\s+`, Type: chroma.Text}}
		for _, r := range l {
			rules = append(rules, chroma.Rule{Pattern: r.pattern, Type: r.token})
		}
		return chroma.Rules{"root": append(rules, chroma.Rule{Pattern: `.`, Type: chroma.Text})}
	})
}
