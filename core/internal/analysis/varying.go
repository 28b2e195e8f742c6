package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// Varying marks, by ID, the values that differ between channels by data dependence alone. It is the part of
// Uniformity that needs no order of blocks, so it may miss some: use it to weigh choices, and never to prove one right.
type Varying []bool

// FindVarying analyses a function at any stage.
func FindVarying(f *ir.Func) Varying {
	d := &divergence{Uniformity: &Uniformity{varying: make([]bool, f.NumValues())}, f: f, users: f.Users()}
	d.markSources()
	for v := range f.Instructions {
		if v.Op == ir.OpIntrinsic && v.Intrinsic().IsGraphics() && !v.IsIntrinsic(ir.RuntimeValue) { // not yet lowered
			d.mark(v)
		}
	}
	d.propagate()
	return d.varying
}

// Has reports whether v varies. One that is newer than the analysis is taken to.
func (varying Varying) Has(v *ir.Value) bool {
	return !v.IsConstant() && (int(v.ID) >= len(varying) || varying[v.ID])
}
