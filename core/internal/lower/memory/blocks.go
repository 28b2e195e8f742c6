package memory

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// exposeBlockPointers lets a sub-group's block access go by a surface and an offset, as other accesses do. The
// built-ins give it its pointer as an integer. It gets the pointer back until addressAccesses has run, which
// leaves the 64-bit arithmetic dead.
func (l *lowering) exposeBlockPointers(f *ir.Func, o origins) (exposed bool) {
	for v := range f.Instructions {
		if !v.IsBlockAccess() || v.Args[1].Op != ir.OpPtrToInt || v.Args[1].IsConstant() {
			continue
		}
		pointer := v.Args[1].Args[0]
		// The data port writes at multiples of 16 within a surface, which itself may start at any dword.
		fitsBuffer := v.IsIntrinsic(ir.BlockLoad) || l.Target.HasLSC
		if origin := o.of(pointer); isBuffer(origin) && fitsBuffer || origin == ir.LocalSurface {
			v.SetArg(1, pointer)
			exposed = true
		}
	}
	if exposed {
		opt.DCE(f)
	}
	return exposed
}
