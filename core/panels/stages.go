package panels

import (
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// maxRemarks bounds those of one stage.
const maxRemarks = 100

// finalIR stands for the last pass over the module's IR, whichever that is. It appears in links.
const finalIR = "ir"

// stageChoice says which stage's text is wanted. No other's is sent.
type stageChoice struct {
	// ID is a stage's, or finalIR. Without one that exists, the first pass that changes the code is shown.
	ID string `json:"id"`
	// Whole asks for all the code after the stage, in place of a diff.
	Whole bool `json:"whole"`
}

type pipelineData struct {
	Stages []stageData `json:"stages"`
	Shown  shownStage  `json:"shown"`
}

type stageData struct {
	// ID is the name, then the width in the back end, or a count if the pass has run before.
	ID   string `json:"id"`
	Name string `json:"name"`
	SIMD int    `json:"simd"`
	// Language is that of the stage's result: "llvm", "visa" or "gen".
	Language     string  `json:"language" jsonschema:"enum=llvm,enum=visa,enum=gen"`
	Milliseconds float64 `json:"milliseconds"`
	// Translates marks a stage that writes the code anew, and so has no diff.
	Translates bool `json:"translates"`
	// Added and Removed count lines.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	Remarks int `json:"remarks"`
	// GaveUp marks the last stage at a width that did not fit in registers.
	GaveUp bool `json:"gaveUp"`
}

type shownStage struct {
	ID      string             `json:"id"`
	Doc     string             `json:"doc"`
	Remarks []remark           `json:"remarks"`
	Code    paneldata.TiedText `json:"code"`
	IsDiff  bool               `json:"isDiff"`
}

type remark struct {
	Line    int32  `json:"line"`
	Message string `json:"message"`
}

// recording has every stage of a compilation, so that any can be shown without compiling again.
type recording struct {
	stages []recordedStage

	// The rest is for the next stage. last is the whole text so far, which names keeps comparable.
	last  paneldata.TiedText
	names ir.Names
	// runs counts the stages of each name and width, and remarks the remarks of all.
	runs    map[string]int
	remarks int
}

// recordedStage keeps no more of a text than can be sent, which bounds the memory of a recording.
type recordedStage struct {
	stageData
	doc     string
	remarks []remark
	// whole is empty for machine code, and diff unless the stage changed the code in place.
	whole, diff paneldata.TiedText
	// isOfModule marks a stage that leaves the module's IR.
	isOfModule bool
}

func (s recordedStage) hasDiff() bool { return s.Added+s.Removed > 0 }

func (r *recording) observe(stage pipeline.Stage) {
	remarks := stage.Unit.Remarks[r.remarks:]
	r.remarks += len(remarks)
	next := recordedStage{
		stageData: stageData{
			ID: r.nextID(stage), Name: stage.Name, SIMD: stage.SIMD, Language: languageOf(stage), Translates: true,
			Milliseconds: float64(stage.Elapsed.Microseconds()) / 1000, Remarks: len(remarks), GaveUp: stage.GaveUp,
		},
		doc: stage.Doc, remarks: []remark{}, isOfModule: stage.Kernel == "",
	}
	for _, m := range remarks[:min(len(remarks), maxRemarks)] {
		next.remarks = append(next.remarks, remark{m.Pos.Line, m.Message})
	}
	if len(r.stages) > 0 {
		previous := &r.stages[len(r.stages)-1]
		next.Translates = previous.Language != next.Language || previous.SIMD != next.SIMD || previous.GaveUp
		next.whole = previous.whole
	}
	// Printing and comparing take far longer than the passes do, and most passes change nothing.
	if next.Translates || stage.Changed {
		code := r.print(stage)
		if !next.Translates && code.Text != r.last.Text {
			next.compare(r.last, code)
		}
		next.whole = code.Capped()
		r.last = code
	}
	r.stages = append(r.stages, next)
}

func (s *recordedStage) compare(before, after paneldata.TiedText) {
	changes := paneldata.Edits(before.Text, after.Text)
	for _, e := range changes {
		switch e.Line[0] {
		case '+':
			s.Added++
		case '-':
			s.Removed++
		}
	}
	s.diff = tiedDiff(changes, before, after).Capped()
}

func (r *recording) nextID(stage pipeline.Stage) string {
	id := stage.Name
	if stage.SIMD != 0 {
		id += "@" + strconv.Itoa(stage.SIMD)
	}
	if r.runs == nil {
		r.runs = map[string]int{}
	}
	r.runs[id]++
	if r.runs[id] > 1 {
		return id + "." + strconv.Itoa(r.runs[id])
	}
	return id
}

func languageOf(stage pipeline.Stage) string {
	switch {
	case stage.Code != nil:
		return "visa"
	case stage.Kernel == "" || stage.Baled != nil:
		return "llvm"
	}
	return "gen"
}

func (r *recording) print(stage pipeline.Stage) paneldata.TiedText {
	switch {
	case stage.Code != nil:
		return tiedVISA(visa.List(stage.Code, nil))
	case !lean.Build && stage.Baled != nil:
		text, origins := stage.Baled.Bales()
		return paneldata.TiedText{Text: text, Origins: origins}
	case stage.Kernel != "":
		// The assembly is taken from the finished kernel, and only if it is shown.
		return paneldata.TiedText{}
	}
	// Not the stage's own text, which renumbers values and has hundreds of lines of !IGCMetadata.
	return tiedIR(r.names.Print(stage.Unit.Module), stage.Unit.Module)
}

// find gives the stage with an ID, or else the first that has a diff, or else the very first.
func (r *recording) find(id string) recordedStage {
	for _, s := range slices.Backward(r.stages) {
		if s.ID == id || id == finalIR && s.isOfModule {
			return s
		}
	}
	return r.stages[max(slices.IndexFunc(r.stages, recordedStage.hasDiff), 0)]
}

func pipelinePanel(q query) any {
	var data pipelineData
	for _, s := range q.recording.stages {
		data.Stages = append(data.Stages, s.stageData)
	}
	if len(data.Stages) == 0 { // as for vISA without a kernel
		return data
	}
	choice := q.request.Stage
	s := q.recording.find(choice.ID)
	data.Shown = shownStage{ID: s.ID, Doc: s.doc, Remarks: s.remarks, Code: s.whole}
	switch {
	case s.Language == "gen":
		assembly, _ := tiedAssembly(q.kernel)
		data.Shown.Code = assembly.Capped()
	case s.hasDiff() && !choice.Whole:
		data.Shown.Code, data.Shown.IsDiff = s.diff, true
	}
	return data
}
