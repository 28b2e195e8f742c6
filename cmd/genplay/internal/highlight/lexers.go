// Package highlight colours IR, vISA and Gen assembly.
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
	{`[\w.]+`, chroma.Keyword},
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
