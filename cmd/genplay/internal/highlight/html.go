package highlight

import (
	"html"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// classes are those that the page's editor uses, so that one style sheet serves both.
var classes = map[chroma.TokenType]string{
	chroma.Comment:         "code-comment",
	chroma.NameAttribute:   "code-quiet",
	chroma.NameLabel:       "code-symbol",
	chroma.Keyword:         "code-keyword",
	chroma.KeywordReserved: "code-control",
	chroma.KeywordType:     "code-type",
	chroma.Number:          "code-number",
	chroma.String:          "code-string",
}

// ForHTML returns the markup of each line of a text, without its line break. A nil language has no colours.
func (l Language) ForHTML(text string) ([]template.HTML, error) {
	tokens, err := chroma.Tokenise(chroma.Coalesce(l.Lexer()), nil, text)
	if err != nil {
		return nil, err
	}
	lines := make([]template.HTML, strings.Count(text, "\n")+1)
	for i, line := range chroma.SplitTokensIntoLines(tokens) {
		var markup strings.Builder
		for _, token := range line {
			escaped := html.EscapeString(strings.TrimSuffix(token.Value, "\n"))
			if class := classes[token.Type]; class != "" && escaped != "" {
				escaped = `<span class="` + class + `">` + escaped + `</span>`
			}
			markup.WriteString(escaped)
		}
		lines[i] = template.HTML(markup.String())
	}
	return lines, nil
}
