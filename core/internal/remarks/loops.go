package remarks

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// unrollAdvice says what an author can do about a reason.
var unrollAdvice = map[opt.UnrollReason]string{
	opt.RolledUnknownTrips: "make its bounds constants, or ask for some copies with #pragma unroll 4",
	opt.RolledTooLarge:     "#pragma unroll raises the limit",
	opt.RolledNoGain:       "#pragma unroll overrides that",
}

// explainLoops says of each loop that the unroller has left why it is still one.
func (f *finder) explainLoops(function *ir.Func) {
	for _, plan := range opt.PlanUnrolling(function) {
		pos, isWritten := f.placeOfLoop(plan.Loop)
		// The unroller may have stopped at its limit of rounds, with a plan that it did not carry out.
		if !isWritten || plan.Copies > 0 {
			continue
		}
		loop := "this loop"
		if plan.Trips > 0 {
			loop = fmt.Sprintf("this loop of %d trips", plan.Trips)
		}
		message := fmt.Sprintf("%s is not unrolled, because %s", loop, plan.Reason)
		if plan.Reason == opt.RolledAfterUnrolling {
			message = "this loop is unrolled only in part"
		}
		f.add(pos, message, unrollAdvice[plan.Reason])
	}
}

// placeOfLoop is that of the loop's first branch in the text, which in C is the for or the while.
// A built-in's loop has none that the source wrote.
func (f *finder) placeOfLoop(loop *analysis.Loop) (first diag.Pos, isWritten bool) {
	for _, b := range loop.Blocks {
		pos := b.Terminator().Pos
		if f.writtenBranches[pos] && (!isWritten || pos.Line < first.Line) {
			first, isWritten = pos, true
		}
	}
	return first, isWritten
}
