package pipeline

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// ArrayRoom is the dwords of private arrays that each work-item of f may index in registers: half of the registers, at
// the narrowest width that f may get. Explicit SIMD has its own regions for that.
func (u *Unit) ArrayRoom(f *ir.Func) int {
	if !f.Kernel || pathOf(f) != SIMTOnly {
		return 0
	}
	t, entry := u.Target, u.Metadata().Entry(f)
	narrowest := t.Widths[0]
	if !f.IsShader() && !holdsGroup(t, narrowest, entry.GroupSize) {
		narrowest = t.Widths[len(t.Widths)-1]
	}
	simd := cmp.Or(entry.SubGroupSize, u.SIMD, narrowest)
	return t.GRFCount * t.GRFBytes / 2 / (4 * simd)
}
