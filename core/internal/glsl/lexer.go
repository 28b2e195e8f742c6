package glsl

import (
	"slices"
	"strings"
	"unicode"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// place is where a token was written.
type place struct {
	// Pos is in the user's text. For a token of a header it is that of the outermost #include.
	diag.Pos
	header   string
	inHeader diag.Pos
}

func (p place) errorf(format string, args ...any) *diag.Error {
	if p.header != "" {
		return diag.Errorf(p.Pos, "%s:%d:%d: "+format, append([]any{p.header, p.inHeader.Line, p.inHeader.Column}, args...)...)
	}
	return diag.Errorf(p.Pos, format, args...)
}

func (p place) fail(format string, args ...any) { p.errorf(format, args...).Raise() }

type token struct {
	text string
	place
	// spaced says that white space comes before it, which tells `#define f (x)` from `#define f(x)`.
	spaced bool
	// painted marks the name of a macro within its own expansion, which is never expanded again.
	painted bool
	// ends, if set, makes this no token but the end of that macro's expansion.
	ends *macro
}

func (t token) isWord() bool { return t.text != "" && isLetter(rune(t.text[0])) }

// renamed is the token with another text.
func (t token) renamed(text string) token {
	t.text = text
	return t
}

func isLetter(r rune) bool { return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// textAt is "" outside the tokens.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

func isWordAt(tokens []token, i int) bool { return 0 <= i && i < len(tokens) && tokens[i].isWord() }

func indexOf(tokens []token, text string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.text == text })
}

func has(tokens []token, text string) bool { return indexOf(tokens, text) >= 0 }

// isAmong reports whether word is one of a list with spaces between its words.
func isAmong(word, list string) bool {
	for list != "" {
		var other string
		other, list, _ = strings.Cut(list, " ")
		if other == word {
			return true
		}
	}
	return false
}

// nesting is 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
func nesting(t token) int {
	switch t.text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// closing finds the bracket that matches the one at open, or else gives the index of the last token.
func closing(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		depth += nesting(tokens[i])
		if depth <= 0 {
			return i
		}
	}
	return len(tokens) - 1
}

// splitAt cuts tokens at each separator that is outside all brackets.
func splitAt(tokens []token, separator string) (parts [][]token) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		if nesting(tokens[i]) > 0 {
			i = closing(tokens, i)
		} else if tokens[i].text == separator {
			parts = append(parts, tokens[start:i:i])
			start = i + 1
		}
	}
	return append(parts, slices.Clip(tokens[start:]))
}

// written makes tokens of a piece of our own GLSL, on behalf of something at a place.
func written(text string, at place) []token {
	tokens := slices.Concat(lex(text)...)
	for i := range tokens {
		tokens[i].place = at
	}
	return tokens
}

type character struct {
	rune
	pos diag.Pos
}

// characters joins the lines that end in a backslash, and ends every other with '\n'.
func characters(text string) []character {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	chars := make([]character, 0, len(text)+1)
	pos := diag.Pos{Line: 1, Column: 1}
	for i, r := range text {
		isSplice := r == '\\' && strings.HasPrefix(text[i+1:], "\n") || r == '\n' && strings.HasSuffix(text[:i], "\\")
		if !isSplice {
			chars = append(chars, character{r, pos})
		}
		pos.Column++
		if r == '\n' {
			pos = diag.Pos{Line: pos.Line + 1, Column: 1}
		}
	}
	return append(chars, character{'\n', pos})
}

// operators has those of more than one character, the longest first.
var operators = [...]string{
	"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "##",
	"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
}

// unclosedComment is the text of the token that stands for a comment without an end.
const unclosedComment = "/*"

// lex cuts a text into the lines that the preprocessor sees, and leaves out the empty ones.
func lex(text string) (lines [][]token) {
	var line []token
	spaced := false
	for chars := characters(text); len(chars) > 0; {
		size, isBlank := measure(chars)
		if !isBlank {
			var spelling strings.Builder
			spelling.Grow(size)
			for _, c := range chars[:size] {
				spelling.WriteRune(c.rune)
			}
			line = append(line, token{text: spelling.String(), place: place{Pos: chars[0].pos}, spaced: spaced})
		}
		if textAt(line, len(line)-1) == unclosedComment {
			return append(lines, line[len(line)-1:])
		}
		if chars[0].rune == '\n' && len(line) > 0 {
			lines = append(lines, line)
			line = nil
		}
		chars, spaced = chars[size:], isBlank
	}
	return lines
}

func startsWith(chars []character, ascii string) bool {
	for i := range len(ascii) {
		if i >= len(chars) || chars[i].rune != rune(ascii[i]) {
			return false
		}
	}
	return true
}

// measure gives the length of the token, comment or white space that chars start with. They end in '\n'.
func measure(chars []character) (size int, isBlank bool) {
	until := func(from int, stop func(rune) bool) int {
		return from + slices.IndexFunc(chars[from:], func(c character) bool { return stop(c.rune) })
	}
	switch first := chars[0].rune; {
	// Files that are joined keep their byte-order marks, and a text from a web page may have spaces without width.
	case unicode.IsSpace(first), first == '\uFEFF', first == '\u200B':
		return 1, true
	case isLetter(first):
		return until(1, func(r rune) bool { return !isLetter(r) && !isDigit(r) }), false
	case isDigit(first), first == '.' && isDigit(chars[1].rune):
		return measureNumber(chars), false
	case first == '"':
		if end := until(1, func(r rune) bool { return r == '"' || r == '\n' }); chars[end].rune == '"' {
			return end + 1, false
		}
	case startsWith(chars, "//"):
		return until(2, func(r rune) bool { return r == '\n' }), true
	case startsWith(chars, "/*"):
		for end := 2; end < len(chars); end++ {
			if startsWith(chars[end:], "*/") {
				return end + 2, true
			}
		}
		return len(unclosedComment), false
	}
	for _, operator := range operators {
		if rune(operator[0]) == chars[0].rune && startsWith(chars, operator) {
			return len(operator), false
		}
	}
	return 1, false
}

// measureNumber takes all that looks like one, and leaves it to glslang to find fault.
func measureNumber(chars []character) int {
	isHex := startsWith(chars, "0x") || startsWith(chars, "0X")
	for size := 1; ; size++ {
		r := chars[size].rune
		signsExponent := (r == '+' || r == '-') && unicode.ToLower(chars[size-1].rune) == 'e' && !isHex
		if !isLetter(r) && !isDigit(r) && r != '.' && !signsExponent {
			return size
		}
	}
}
