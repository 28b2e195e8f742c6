// Package checksource looks for bugs in the IR of a kernel or of shaders, by a checked run of the interpreter.
// The command and the page share it.
//
// Machine code is the wrong place to look. It has no objects and no names, its threads run work-items in step, and
// optimization may have deleted the bug along with the code around it.
package checksource

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Request is a launch of a source.
type Request struct {
	// Source is the IR that was compiled. Unoptimized, if not empty, is the front end's for the same text with no
	// optimization, and is checked in its place.
	Source, Unoptimized string
	// Options.SIMD is the size of a sub-group, unless the kernel requires one.
	Options pipeline.Options
	Launch  *launch.Launch
	// MaxHistoryBytes bounds what the race detector remembers.
	MaxHistoryBytes int
	// PictureSteps is about how many instructions the pixels of a picture may take.
	PictureSteps int64
	// Faulted says that the launch has already ended in a fault. It may be an endless loop, so the checks give up sooner.
	Faulted bool
}

const groupStepsAfterFault = 10_000_000

// Run gives nil for what it cannot check: vISA, explicit SIMD, and a source or a launch that is refused.
func Run(r Request) *interp.Checked {
	if r.Unoptimized == "" {
		return r.check(r.Source, false)
	}
	checked := r.check(r.Unoptimized, true)
	// Some built-ins take only constants, which an operand may not be until it is optimized.
	if checked == nil || checked.Stopped != nil && !checked.AtLimit && len(checked.Findings) == 0 {
		return r.check(r.Source, false)
	}
	return checked
}

func (r Request) check(source string, asWritten bool) *interp.Checked {
	if visa.IsAssembly(source) {
		return nil
	}
	unit, fault := pipeline.Optimize(source, pipeline.SourcePasses(), r.Options)
	if fault != nil {
		return nil
	}
	inlineTrivialBuiltIns(unit.Module)
	if unit.HasShaders() {
		return r.checkDraw(unit)
	}
	chosen, err := r.Launch.Choose(unit.KernelNames)
	if err != nil {
		return nil
	}
	options := r.limited(InterpreterOptions(unit, unit.Module.Kernels()[chosen]))
	options.AsWritten = asWritten
	checked, _ := interp.Check(unit.Module, r.Launch, options)
	return checked
}

func (r Request) limited(options interp.Options) interp.CheckOptions {
	if r.Faulted {
		options.GroupSteps = groupStepsAfterFault
	}
	return interp.CheckOptions{Options: options, MaxHistoryBytes: r.MaxHistoryBytes, PictureSteps: r.PictureSteps}
}

// Unfinished is a warning for a run that was stopped.
func Unfinished(checked *interp.Checked) *diag.Error {
	warning := diag.Errorf(checked.Stopped.Pos,
		"the checks stopped early, and may have missed a bug: %s", checked.Stopped.Message)
	if checked.AtLimit {
		warning.Note = "check a smaller launch"
	}
	return warning
}

// InterpreterOptions gives those for any run of a kernel of a unit.
func InterpreterOptions(unit *pipeline.Unit, kernel *ir.Func) interp.Options {
	entry := unit.Metadata().Entry(kernel)
	return interp.Options{
		SIMD: cmp.Or(entry.SubGroupSize, matrixColumns(unit.Module, kernel), unit.SIMD), RequiredGroupSize: entry.GroupSize,
		FunctionName: pipeline.FunctionName, RegisterBytes: unit.Target.GRFBytes,
	}
}

// matrixColumns is the sub-group size that a kernel's matrix products need, or 0 if it has none.
func matrixColumns(m *ir.Module, kernel *ir.Func) int {
	for _, f := range analysis.Calls(m).Reachable(kernel) {
		for v := range f.Instructions {
			if v.IsIntrinsic(ir.MatrixMad) {
				return v.MatrixShape().Columns
			}
		}
	}
	return 0
}
