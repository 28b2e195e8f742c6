package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// splitSums takes out of the loop what is invariant in each sum of the form (x + a) * m + d, where only
// x changes. That is how a loop addresses a row of an array. It leaves x * m + (a * m + d), and if x is
// a uniform counter, one vector instruction of three. The product may be a shift, or missing.
func (h *hoister) splitSums(f *ir.Func, above *ir.Block) {
	last := above.Terminator()
	above.Instrs = above.Instrs[:len(above.Instrs)-1]
	outside := ir.NewBuilder(above, last.Pos)
	for _, b := range h.loop.Blocks {
		if h.nest.Innermost(b) != h.loop {
			continue
		}
		old := b.Instrs
		b.Instrs = make([]*ir.Value, 0, len(old))
		inside := ir.NewBuilder(b, last.Pos)
		for _, v := range old {
			inside.Pos, outside.Pos = v.Pos, v.Pos
			if h.live < h.room {
				h.splitSum(v, inside, outside)
			}
			b.Instrs = append(b.Instrs, v)
		}
	}
	above.Instrs = append(above.Instrs, last)
	h.uses = padded(h.uses, f.NumValues())
}

func (h *hoister) splitSum(v *ir.Value, inside, outside *ir.Builder) {
	product, d := h.splitAdd(v)
	if product == nil || !h.hasFewUses(product) {
		return
	}
	sum := product
	scale := func(_ *ir.Builder, x *ir.Value) *ir.Value { return x }
	if (product.Op == ir.OpShl || product.Op == ir.OpMul) && product.Args[1].Op == ir.OpConst {
		sum = product.Args[0]
		scale = func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Binary(product.Op, x, product.Args[1]) }
	}
	x, a := h.splitAdd(sum)
	if x == nil || !h.hasFewUses(sum) {
		return
	}
	v.Flags = 0
	v.SetArgs(scale(inside, x), outside.Binary(ir.OpAdd, scale(outside, a), d))
	h.live += uniformsPerVector
}

// splitAdd gives the terms of a sum in the loop, if one changes there and the other is an invariant but no constant.
func (h *hoister) splitAdd(v *ir.Value) (changing, invariant *ir.Value) {
	if v.Op != ir.OpAdd || v.Type != ir.I32 || slices.ContainsFunc(v.Args, (*ir.Value).IsConstant) {
		return nil, nil
	}
	if h.isInside(v.Args[0]) == h.isInside(v.Args[1]) {
		return nil, nil
	}
	if h.isInside(v.Args[0]) {
		return v.Args[0], v.Args[1]
	}
	return v.Args[1], v.Args[0]
}

// hasFewUses reports whether v is likely to be left with none. An index often serves two arrays.
func (h *hoister) hasFewUses(v *ir.Value) bool { return int(v.ID) < len(h.uses) && h.uses[v.ID] <= 2 }
