package memory

import "github.com/genplay-dev/genplay/core/internal/ir"

// addressAccesses gives every access a surface and an integer address. Loads and stores become
// gen.load and gen.store, still of any type: it returns their alignments by ID, for formMessages.
func addressAccesses(f *ir.Func, o origins, p *places) []int {
	n := newNarrower(f, o, p)
	aligns := make([]int, f.NumValues())
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		n.visit(b, v)
		switch {
		case isTruncation(v) && !v.Args[0].IsConstant() && n.twins[v.Args[0].ID] != nil:
			return b.Resize(ir.OpZExt, n.low(b, v.Args[0]), v.Type)
		case v.Op == ir.OpFence:
			return b.Intrinsic(ir.MemFence, ir.Void, int32Const(ir.FenceLocal|ir.FenceGlobal))
		case pointerOf(v) == nil:
			return v
		}
		surface := int32Const(int(o.surface(v)))
		var address *ir.Value
		if o.surface(v) == ir.FlatSurface {
			address = b.Cast(ir.OpPtrToInt, pointerOf(v), ir.I64)
		} else {
			address = n.low(b, pointerOf(v))
		}
		// Results stay the same values, which the narrower's tables know.
		switch v.Op {
		case ir.OpLoad:
			aligns[v.ID] = v.Align()
			becomeIntrinsic(v, ir.SurfaceLoad, surface, address)
		case ir.OpStore:
			aligns[v.ID] = v.Align()
			becomeIntrinsic(v, ir.SurfaceStore, surface, address, v.Args[0])
		case ir.OpAtomicRMW:
			v.Flags = ir.Volatile
			becomeIntrinsic(v, ir.SurfaceAtomic, surface, address, int32Const(int(v.Imm)), v.Args[1])
		default:
			expected := v.Args[1]
			old := b.Intrinsic(ir.SurfaceCmpXchg, expected.Type, surface, address, expected, v.Args[2])
			old.Flags = ir.Volatile
			return b.Compose(v.Type, old, b.Compare(ir.EQ, old, expected))
		}
		return v
	})
	n.finishPhis()
	return aligns
}

func becomeIntrinsic(v *ir.Value, id ir.Intrinsic, args ...*ir.Value) {
	v.Op, v.Imm, v.Aux = ir.OpIntrinsic, uint64(id), nil
	v.Flags &= ir.Volatile
	v.SetArgs(args...)
}
