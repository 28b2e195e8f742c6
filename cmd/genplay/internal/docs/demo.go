package docs

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/panels"
)

// demoMark is the second word after a demo's fence. GitHub reads only the first, the language.
const demoMark = "demo"

// tieColours is how many of .tie-0, .tie-1 and so on the style sheet defines.
const tieColours = 8

// demo is what the template of that name is given.
type demo struct {
	core.Options
	panels.View
	Title, Link    string
	Source, Output []line
	// Origins lets the element colour its lines before it has a compiler.
	Origins string
}

type line struct {
	Markup template.HTML
	// Tie is the classes that give it the colour of its source line, if it has one.
	Tie string
}

type outputKind struct {
	title    string
	language highlight.Language
}

var outputKinds = map[core.Format]outputKind{
	core.Assembly: {"Assembly", highlight.Gen}, core.VISA: {"vISA", highlight.Gen}, core.IR: {"Final IR", highlight.LLVM},
	core.Metadata: {"Metadata", highlight.JSON}, core.Buffers: {"Buffers", nil},
}

// demo compiles a marked block and writes its element. A block that does not compile is reported.
func (r pageRenderer) demo(w io.Writer, block *ast.FencedCodeBlock, words []string, source string) error {
	d, err := readMarking(words)
	if err != nil {
		r.report(r.page, block.Info.Segment.Start, core.Diagnostic{Severity: core.Error, Message: err.Error()})
	} else if listing, diagnostics := panels.List(source, d.Options, d.View); listing == nil {
		r.report(r.page, r.page.offsetIn(block, diagnostics[0]), diagnostics[0])
	} else {
		return r.writeDemo(w, d, source, listing)
	}
	return nil
}

// readMarking reads the words after a fence: the language, the mark, and options as NAME=VALUE.
func readMarking(words []string) (d demo, err error) {
	if !strings.EqualFold(words[0], "llvm") {
		return d, fmt.Errorf("a demo is written in llvm, and not in %s", words[0])
	}
	var simd string
	options := map[string]*string{"target": &d.Target, "simd": &simd, "kernel": &d.Kernel, "show": &d.Show, "passes": &d.Passes}
	for _, word := range words[2:] {
		name, value, _ := strings.Cut(word, "=")
		if options[name] == nil || value == "" {
			return d, fmt.Errorf("%q is not an option: a demo takes target=, simd=, kernel=, show= and passes=", word)
		}
		*options[name] = strings.Trim(value, `"'`)
	}
	d.Target = cmp.Or(d.Target, core.DefaultTarget)
	if d.SIMD, err = strconv.Atoi(cmp.Or(simd, "0")); err != nil {
		return d, fmt.Errorf("simd takes a number, and not %q", simd)
	}
	return d, nil
}

// offsetIn finds the place in the page of a diagnostic on a block's text. One with no place is at the fence.
func (p *page) offsetIn(block *ast.FencedCodeBlock, d core.Diagnostic) int {
	if d.Line == 0 || block.Lines().Len() == 0 {
		return block.Info.Segment.Start
	}
	segment := block.Lines().At(min(d.Line, block.Lines().Len()) - 1)
	chars := []rune(strings.TrimSuffix(string(p.text[segment.Start:segment.Stop]), "\n"))
	return segment.Start + len(string(chars[:min(max(d.Column-1-segment.Padding, 0), len(chars))]))
}

func (r pageRenderer) writeDemo(w io.Writer, d demo, source string, listing *panels.Listing) error {
	kind, named := outputKinds[core.Format(cmp.Or(d.Show, string(core.Assembly)))]
	if !named || d.Passes != "" {
		kind = outputKind{"IR after " + cmp.Or(strings.ReplaceAll(d.Passes, ",", ", "), d.Show), highlight.LLVM}
	}
	d.Title, d.Origins = kind.title, strings.Trim(fmt.Sprint(listing.Origins), "[]")

	ties := tiesOf(listing.Origins)
	var linkErr, sourceErr, outputErr error
	d.Link, linkErr = link.To(r.page.urlTo(path.Join(r.playground, frontPage)),
		link.Session{Source: source + "\n", Target: d.Target, SIMD: d.SIMD, Kernel: d.Kernel})
	d.Source, sourceErr = tiedLines(highlight.LLVM, source, func(i int) string { return ties[int32(i+1)] })
	d.Output, outputErr = tiedLines(kind.language, listing.Text, func(i int) string {
		if i >= len(listing.Origins) {
			return ""
		}
		return ties[listing.Origins[i]]
	})
	return cmp.Or(linkErr, sourceErr, outputErr, templates().ExecuteTemplate(w, "demo", d))
}

// tiesOf deals out the colours to the source lines that have code, in the order that the editor does.
func tiesOf(origins []int32) map[int32]string {
	ties := map[int32]string{}
	for _, origin := range slices.Compact(slices.Sorted(slices.Values(origins))) {
		if origin > 0 {
			ties[origin] = "tie tie-" + strconv.Itoa(len(ties)%tieColours)
		}
	}
	return ties
}

func tiedLines(language highlight.Language, text string, tie func(index int) string) ([]line, error) {
	markup, err := language.ForHTML(text)
	lines := make([]line, len(markup))
	for i := range lines {
		lines[i] = line{markup[i], tie(i)}
	}
	return lines, err
}
