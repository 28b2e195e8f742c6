package docs

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/core/language"
)

//go:embed page.html
var templateText string

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(templateText))
})

// lexers has the names that a code block may give after its fence, but for the aliases of core/language.
var lexers = map[string]highlight.Language{
	"llvm": highlight.LLVM, "opencl": highlight.C, "spirv": highlight.SPIRV, "visa": highlight.Gen,
	"asm": highlight.Gen, "gen": highlight.Gen, "json": highlight.JSON, "glsl": highlight.GLSL,
}

// lexerFor returns nil for a name that has none.
func lexerFor(name string) highlight.Language {
	if source := language.Named(name); source != nil {
		name = source.Name
	}
	return lexers[strings.ToLower(name)]
}

// layout is what page.html is given.
type layout struct {
	Page, Front, Previous, Next *page
	Groups                      []group
	// Unlisted counts the pages that Groups leaves out.
	Unlisted int
	Titled   bool
	Body     template.HTML

	playground string
}

// URL leads from this page to another.
func (l layout) URL(to *page) string { return l.Page.urlTo(to.output) }

// SearchIndex leads from this page to the text of all pages.
func (l layout) SearchIndex() string { return l.Page.urlTo(searchIndex) }

// Site leads from this page to a file of the playground.
func (l layout) Site(file string) string { return l.Page.urlTo(path.Join(l.playground, file)) }

func (b *builder) render(p *page, c *contents) ([]byte, error) {
	var body, whole bytes.Buffer
	// A lower number goes before goldmark's own renderers, and its table's.
	own := renderer.WithNodeRenderers(util.Prioritized(pageRenderer{b, p}, 100))
	if err := newMarkdown(goldmark.WithRendererOptions(own)).Renderer().Render(&body, p.text, p.tree); err != nil {
		return nil, err
	}
	listed := c.listedOn(p)
	err := templates().Execute(&whole, layout{
		Page: p, Front: c.front, Previous: c.neighbour(p, -1), Next: c.neighbour(p, 1),
		Groups: c.grouped(listed), Unlisted: len(c.order) - len(listed),
		Titled: p.titleHeading != nil, Body: template.HTML(body.String()), playground: b.playground,
	})
	return whole.Bytes(), err
}

// pageRenderer writes the nodes that differ from goldmark's plain HTML.
type pageRenderer struct {
	*builder
	page *page
}

func (r pageRenderer) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(ast.KindFencedCodeBlock, leaf(r.code))
	funcs.Register(ast.KindCodeBlock, leaf(r.code))
	funcs.Register(ast.KindHTMLBlock, leaf(r.htmlBlock))
	funcs.Register(ast.KindRawHTML, leaf(r.inlineHTML))
	funcs.Register(gfm.KindTable, scrollingTable)
}

func leaf(write func(util.BufWriter, ast.Node) error) renderer.NodeRendererFunc {
	return func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, write(w, node)
	}
}

func (r pageRenderer) code(w util.BufWriter, node ast.Node) error {
	text := strings.TrimSuffix(string(node.Lines().Value(r.page.text)), "\n")
	var lexer highlight.Language
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		words := strings.Fields(string(fenced.Info.Value(r.page.text)))
		if len(words) > 1 && words[1] == demoMark {
			return r.demo(w, fenced, words, text)
		}
		lexer = lexerFor(string(fenced.Language(r.page.text)))
	}
	lines, err := lexer.ForHTML(text)
	return cmp.Or(err, templates().ExecuteTemplate(w, "code", lines))
}

var comments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })

func withoutComments(html []byte) []byte { return comments().ReplaceAll(html, nil) }

// htmlBlock shows HTML as it was typed, where goldmark would drop it.
func (r pageRenderer) htmlBlock(w util.BufWriter, node ast.Node) error {
	return templates().ExecuteTemplate(w, "paragraph", r.page.htmlText(node.(*ast.HTMLBlock)))
}

// htmlText is a block of HTML without its comments.
func (p *page) htmlText(block *ast.HTMLBlock) string {
	html := block.Lines().Value(p.text)
	if block.HasClosure() {
		html = append(html, block.ClosureLine.Value(p.text)...)
	}
	return string(bytes.TrimSpace(withoutComments(html)))
}

func (r pageRenderer) inlineHTML(w util.BufWriter, node ast.Node) error {
	_, err := w.Write(util.EscapeHTML(withoutComments(node.(*ast.RawHTML).Segments.Value(r.page.text))))
	return err
}

// scrollingTable lets a wide table scroll by itself, and by keyboard too.
func scrollingTable(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	markup := "</table></div>\n"
	if entering {
		markup = `<div class="table" tabindex="0"><table>` + "\n"
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}
