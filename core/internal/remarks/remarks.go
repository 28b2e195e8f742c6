// Package remarks tells the author of a kernel what in it costs time, and why the compiler could not help: an array
// in scratch, a loop that stays rolled, an access that is not coalesced, and the size of the register file.
//
// It watches a compilation of its own, so that an ordinary one pays nothing for it.
package remarks

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

// The stages after which the IR is read.
const (
	// asWritten still tells the source's own code from that of the built-ins.
	asWritten = "parse"
	unrolled  = "unroll-loops"
	indexed   = "select-from-arrays"
	// optimized is the last at which memory is reached by pointers.
	optimized = "program-scope"
)

// Explanation is a remark on a place in the source.
type Explanation struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Note says what the author can do, or what that would cost.
	Note string `json:"note"`
}

// Find compiles a source, and gives its remarks in the order of its lines. One that does not compile has none.
func Find(source string, options pipeline.Options) []Explanation {
	f := &finder{
		remarks: []Explanation{}, said: map[subject]bool{},
		writtenBranches: map[diag.Pos]bool{}, writtenVariables: map[diag.Pos]bool{},
	}
	watched := options
	watched.Observe = f.observe
	unit, fault := pipeline.Compile(source, watched)
	if fault != nil {
		return []Explanation{}
	}
	f.explainRegisters(unit, source, options)
	sorting.Stable(f.remarks, func(a, b Explanation) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return f.remarks
}

type finder struct {
	remarks []Explanation
	// writtenBranches has the places of the source's own. An inlined built-in's have the place of its call.
	writtenBranches, writtenVariables map[diag.Pos]bool
	// said keeps the copies that inlining and unrolling make from repeating a remark.
	said map[subject]bool
	// bufferNames has what the source calls a shader's parameters.
	bufferNames map[string]string
}

type subject struct {
	line    int32
	message string
}

func (f *finder) add(pos diag.Pos, message, note string) {
	if f.said[subject{pos.Line, message}] {
		return
	}
	f.said[subject{pos.Line, message}] = true
	f.remarks = append(f.remarks, Explanation{
		Line: int(pos.Line), Column: int(pos.Column), Message: message, Note: note,
	})
}

func (f *finder) observe(stage pipeline.Stage) {
	switch u := stage.Unit; stage.Name {
	case asWritten:
		f.noteWritten(u.Module)
	case unrolled, indexed:
		if u.Settings().OptDisable {
			return
		}
		for _, function := range analysis.Calls(u.Module).Reachable(u.ChannelKernels()...) {
			switch {
			case !function.Defined():
			case stage.Name == unrolled:
				f.explainLoops(function)
			default:
				f.explainArrays(function, u.ArrayRoom(function))
			}
		}
	case optimized:
		f.bufferNames = nameBuffers(u.StageSettings.Layout)
		for _, kernel := range u.ChannelKernels() {
			f.explainAccesses(kernel, u.Metadata().Entry(kernel).GroupSize)
		}
	}
}

func (f *finder) noteWritten(m *ir.Module) {
	for _, function := range m.Funcs {
		for _, b := range function.Blocks {
			if pos := b.Terminator().Pos; pos.Known() {
				f.writtenBranches[pos] = true
			}
			for _, v := range b.Instrs {
				if v.Op == ir.OpAlloca {
					f.writtenVariables[v.Pos] = true
				}
			}
		}
	}
}
