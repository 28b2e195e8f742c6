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
	t := u.Target
	simd := cmp.Or(u.Metadata().Entry(f).SubGroupSize, u.SIMD, t.Widths[0])
	return t.GRFCount * t.GRFBytes / 2 / (4 * simd)
}
