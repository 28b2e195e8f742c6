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

	"github.com/genplay-dev/genplay/cmd/genplay/internal/clang"
	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/panels"
	"github.com/genplay-dev/genplay/core/panels/runner"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

// tieColours is how many of .tie-0, .tie-1 and so on the style sheet defines.
const tieColours = 8

// demo is what the template of that name is given.
type demo struct {
	marking
	Title, Link    string
	Source, Output []line
	// Origins lets the element colour its lines before it has a compiler.
	Origins string
	// Still is nil unless the demo has a pause.
	Still *runner.Still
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
	listing, d, fault := compileDemo(words, source)
	if listing == nil {
		r.report(r.page, r.page.offsetIn(block, fault), fault)
		return nil
	}
	return r.writeDemo(w, d, source, listing)
}

// compileDemo gives a listing, or else the first error.
func compileDemo(words []string, source string) (*panels.Listing, demo, core.Diagnostic) {
	m, err := readMarking(words)
	d := demo{marking: m}
	if err != nil {
		return nil, d, unplaced(err)
	}
	if translate := frontEnds[d.Language.FrontEnd]; translate != nil {
		d.Original = source
		var fault core.Diagnostic
		source, fault = translate(d.marking)
		if source == "" {
			return nil, d, fault
		}
	}
	list := panels.List
	if d.Language.Name == language.Gen {
		list = ListAssembly
	}
	listing, diagnostics := list(source, d.Options, d.View)
	if listing == nil {
		return nil, d, diagnostics[0]
	}
	if d.Pause != "" {
		d.Still, err = pauseDemo(d.marking, source)
		if err != nil {
			return nil, d, unplaced(err)
		}
	}
	return listing, d, core.Diagnostic{}
}

// ListAssembly is [panels.List] for Gen assembly.
func ListAssembly(source string, options core.Options, view panels.View) (*panels.Listing, []core.Diagnostic) {
	if view.Passes != "" || view.Show != "" && view.Show != string(core.Assembly) {
		return nil, []core.Diagnostic{{Severity: core.Error, Message: "a demo of Gen assembly can show only asm"}}
	}
	text, origins, diagnostics := run.ListAssembly(source, options)
	if len(diagnostics) > 0 {
		return nil, diagnostics
	}
	return &panels.Listing{Text: text, Origins: origins}, nil
}

func unplaced(err error) core.Diagnostic {
	return core.Diagnostic{Severity: core.Error, Message: err.Error()}
}

// frontEnds has a row for each front end that core/language names. Each gives the IR of a marking's Original, or else
// the first error, and reads no file.
var frontEnds = map[language.FrontEnd]func(marking) (string, core.Diagnostic){
	language.Clang:   runClang,
	language.SPIRV:   translateSPIRV,
	language.Glslang: runGlslang,
}

func translateSPIRV(m marking) (string, core.Diagnostic) {
	made := spirv.Translate(m.Options)
	return made.IR, diagnosticOf(made.Fault)
}

func runGlslang(m marking) (string, core.Diagnostic) {
	made, err := glsl.Translate(m.Options, glslang.Run, glsl.Headers(m.headers))
	if err != nil {
		return "", unplaced(err)
	}
	return made.IR, diagnosticOf(made.Fault)
}

func diagnosticOf(f *spirv.Fault) core.Diagnostic {
	if f == nil {
		return core.Diagnostic{}
	}
	return core.Diagnostic{Severity: core.Error, Line: f.Line, Column: f.Column, Message: f.Message, Note: f.Note}
}

func runClang(m marking) (string, core.Diagnostic) {
	job, err := clang.NewJob(m.Options)
	if err != nil {
		return "", unplaced(err)
	}
	output, err := job.RunConfined(m.headers)
	if err != nil {
		return "", unplaced(err)
	}
	for _, d := range output.Diagnostics {
		if d.Severity != core.Error {
			continue
		}
		if strings.HasSuffix(d.Message, "file not found") {
			d.Note = "a demo has no files, in the page or here: put the text of the header in it, or in headers="
		}
		if d.Header != "" {
			d.Message = fmt.Sprintf("%s:%d: %s", d.Header, d.Line, d.Message)
		}
		if lines := strings.Split(m.Original, "\n"); d.Header != "" || d.Line < 1 || d.Line > len(lines) {
			d.Line = 0
		} else {
			d.Column = d.ColumnIn(lines[d.Line-1])
		}
		return "", d.Diagnostic
	}
	return output.IR, core.Diagnostic{}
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
	d.Title = kind.title
	d.Origins = strings.Trim(fmt.Sprint(listing.Origins), "[]")

	ties := tiesOf(listing.Origins)
	var linkErr, sourceErr, outputErr error
	session := link.NewSession(source+"\n", d.Language, d.Options)
	session.Launch, session.Headers, session.Pause = []byte(d.Launch), d.headers, d.Pause
	session.Panels, session.Stage = panelsFor(d.marking)
	session.Checks = d.Checks
	d.Link, linkErr = link.To(r.page.urlTo(path.Join(r.playground, frontPage)), session)
	d.Source, sourceErr = tiedLines(lexerFor(d.Language.Name), source, func(i int) string { return ties[int32(i+1)] })
	d.Output, outputErr = tiedLines(kind.language, listing.Text, func(i int) string {
		if i >= len(listing.Origins) {
			return ""
		}
		return ties[listing.Origins[i]]
	})
	if d.Still != nil {
		markCurrent(d.Source, int(d.Still.Line)-1)
		if kind.title == outputKinds[core.Assembly].title {
			markCurrent(d.Output, d.Still.AssemblyLine())
		}
	}
	return cmp.Or(linkErr, sourceErr, outputErr, templates().ExecuteTemplate(w, "demo", d))
}

func markCurrent(lines []line, index int) {
	if 0 <= index && index < len(lines) {
		lines[index].Tie += " debug-current"
	}
}

// panelsFor gives the playground's panels for a demo, as playgroundFields in web/src/embed/demo.ts does.
// None means the usual ones.
func panelsFor(m marking) (open []string, stage link.Stage) {
	passes := strings.Split(m.Passes, ",")
	switch shown := cmp.Or(passes[len(passes)-1], m.Show, string(core.Assembly)); core.Format(shown) {
	case core.Assembly:
	case core.VISA, core.Metadata, core.Buffers:
		open = []string{shown}
	default:
		open, stage = []string{"pipeline"}, link.Stage{ID: shown, Whole: true}
	}
	if m.Panels != "" {
		return strings.Split(m.Panels, ","), stage
	}
	if m.Pause != "" {
		open = append(open, "debug")
	} else if m.Launch != "" {
		open = append(open, "run")
	}
	if len(open) > 0 {
		open = append(open, "assembly")
	}
	return open, stage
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

func tiedLines(lexer highlight.Language, text string, tie func(index int) string) ([]line, error) {
	markup, err := lexer.ForHTML(text)
	lines := make([]line, len(markup))
	for i := range lines {
		lines[i] = line{markup[i], tie(i)}
	}
	return lines, err
}
