package highlight

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// Style is an ANSI rendition. Only the basic colours are used, so the terminal's own theme applies.
type Style string

// The styles.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Faint   Style = "2"
	Red     Style = "1;31"
	Green   Style = "32"
	Yellow  Style = "33"
	Blue    Style = "34"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// Paint wraps text in the style's escape codes.
func (s Style) Paint(text string) string {
	if s == Plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

var styles = map[chroma.TokenType]Style{
	chroma.Comment:         Faint,
	chroma.NameAttribute:   Faint,
	chroma.NameLabel:       Bold,
	chroma.Keyword:         Blue,
	chroma.KeywordReserved: Magenta,
	chroma.KeywordType:     Cyan,
	chroma.Number:          Yellow,
	chroma.String:          Green,
}

// ForTerminal returns text with escape codes that colour it.
func (l Language) ForTerminal(text string) (string, error) {
	tokens, err := chroma.Tokenise(l.Lexer(), nil, text)
	if err != nil {
		return "", err
	}
	var painted strings.Builder
	for _, token := range tokens {
		painted.WriteString(styles[token.Type].Paint(token.Value))
	}
	return painted.String(), nil
}
