package checksource

import (
	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// PlaceLocalVariables tells the debugger where machine code has the elements of local variables that findings are
// about. The compiler lays those out in its own way, so it takes a compile, which is made only if there are any.
func (r Request) PlaceLocalVariables(findings []check.Finding) {
	var starts map[string]int
	for i := range findings {
		for _, e := range []*check.Element{&findings[i].Who.Element, &findings[i].OtherWho.Element} {
			if e.LocalVariable == "" {
				continue
			}
			if starts == nil {
				starts = r.localStarts()
			}
			if start, isKept := starts[e.LocalVariable]; isKept {
				*e = check.Element{Memory: check.LocalMemory, Offset: start + e.Offset, Writes: e.Writes}
			}
		}
	}
}

// localStarts has the offset of each local variable that the launch's kernel keeps.
func (r Request) localStarts() map[string]int {
	starts := map[string]int{}
	options := r.Options
	options.Kernel, options.OneKernel = r.Launch.Kernel, true
	unit, fault := pipeline.Compile(r.Source, options)
	if fault != nil || len(unit.Kernels) == 0 {
		return starts
	}
	kernel := unit.Module.Func(unit.Kernels[0].Name)
	if kernel == nil {
		return starts
	}
	for _, placed := range unit.Metadata().Function(kernel).LocalOffsets {
		starts[placed.Variable.Global().Name] = int(placed.Offset)
	}
	return starts
}
