package memory

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// addressAccesses gives every access a surface and an integer address. Loads and stores become
// gen.load and gen.store, still of any type: it returns their alignments by ID, for formMessages.
func (l *lowering) addressAccesses(f *ir.Func, o origins, p *places) []int {
	n := newNarrower(f, o, p)
	aligns := make([]int, f.NumValues())
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		n.visit(b, v)
		switch {
		case isTruncation(v) && n.hasTwin(v.Args[0]):
			return b.Resize(ir.OpZExt, n.low(b, v.Args[0]), v.Type)
		case v.Op == ir.OpFence:
			return b.Intrinsic(ir.MemFence, ir.Void, int32Const(ir.FenceLocal|ir.FenceGlobal))
		case pointerOf(v) == nil:
			return v
		}
		surface := int32Const(int(o.surface(v)))
		var address *ir.Value
		if o.surface(v) == ir.FlatSurface {
			address = l.flatAddress(b, pointerOf(v))
		} else {
			address = n.low(b, pointerOf(v))
		}
		// Results stay the same values, which the narrower's tables know.
		switch v.Op {
		case ir.OpIntrinsic: // a block
			v.SetArg(0, surface)
			v.SetArg(1, address)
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

// flatAddress is a pointer as a 64-bit integer. Where that is computed in halves, an index into a small table
// cannot carry into the upper half, so that half is the table's own. It is then the same in every channel too.
func (l *lowering) flatAddress(b *ir.Builder, pointer *ir.Value) *ir.Value {
	address := b.Cast(ir.OpPtrToInt, pointer, ir.I64)
	table := analysis.ObjectOf(pointer)
	isIndexed := table != nil && table.Op == ir.OpGlobal && table != pointer
	if !isIndexed || l.Target.HasInt64Add || l.InOnePage == nil || !l.InOnePage(table.Global()) {
		return address
	}
	high := b.Intrinsic(ir.High, ir.I32, b.Cast(ir.OpPtrToInt, table, ir.I64))
	return b.Intrinsic(ir.Pair, ir.I64, b.Cast(ir.OpTrunc, address, ir.I32), high)
}

func becomeIntrinsic(v *ir.Value, id ir.Intrinsic, args ...*ir.Value) {
	v.Op, v.Imm, v.Aux = ir.OpIntrinsic, uint64(id), nil
	v.Flags &= ir.Volatile
	v.SetArgs(args...)
}
