package opt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// SelectFromArrays moves to registers the private arrays that are indexed at run time, in the cheaper of two ways.
//
// An access to a small array becomes a choice among accesses at constant indexes, which SROA then turns into
// values. A store writes every candidate, with its old value where it is not the one chosen. For int a[2]:
//
//	y = a[i]   becomes   y = 4*i == 4 ? a[1] : a[0]
//
// A larger one becomes an array in registers (ir.ArrayAccess), which the back end indexes through the address
// register. Those can never be spilled, so room bounds their dwords.
func SelectFromArrays(f *ir.Func, room int) (changed bool) {
	before := f.Edits()
	fr, planner := analyzeFrame(f), newArrayPlanner(f, room)
	arrays, next := map[*slot]indirectArray{}, 0
	plans := planner.plan(fr)
	for i := range plans {
		if plan := &plans[i]; plan.reason == inRegisters {
			arrays[plan.slot] = indirectArray{plan, planner.numbered + next, planner.known}
			if plan.unit != 0 {
				next++
			}
		}
	}
	if len(arrays) == 0 {
		return f.Edits() > before
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		for _, pointer := range pointersOf(v) {
			at := fr.placeOf(pointer)
			switch array, isPlanned := arrays[at.slot]; {
			case isPlanned && array.unit != 0:
				return array.rewrite(b, v, at)
			case isPlanned && at.indexed:
				return chooseAccess(b, v, at, array.strides[v])
			}
		}
		return v
	})
	DCE(f)
	SROA(f)
	return true
}

// indexesOf lists the offsets in an access's address that are not constant.
func indexesOf(access *ir.Value) (indexes []*ir.Value) {
	for pointer := access.Args[addressIndex(access)]; pointer.Op != ir.OpAlloca; pointer = pointer.Args[0] {
		if pointer.IsPtrAdd() && pointer.Args[1].Op != ir.OpConst {
			indexes = append(indexes, pointer.Args[1])
		}
	}
	return indexes
}

// divisorOf is a number that divides offset: the size that an index is multiplied by, if the product cannot
// wrap, and otherwise a power of two.
func divisorOf(known *analysis.KnownBits, offset *ir.Value) int {
	if !analysis.Tracked(offset.Type) {
		return 1
	}
	if index, size, ok := constantOperand(offset, ir.OpMul); ok && 0 < size && size <= maxRegisterArray &&
		offset.Type == ir.I64 && known.Of(index).FitsSigned(40) {
		return int(size)
	}
	return 1 << min(known.Of(offset).TrailingZeros(), 16)
}

func gcd(x, y int) int {
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

func chooseAccess(b *ir.Builder, v *ir.Value, at place, stride int) *ir.Value {
	index := ir.Zero(ir.I32)
	for _, part := range indexesOf(v) {
		index = b.Binary(ir.OpAdd, index, b.Resize(ir.OpSExt, part, ir.I32))
	}
	t := accessType(v)
	result := ir.Undef(t)
	for offset := (at.offset%stride + stride) % stride; offset+t.StoreSize() <= at.slot.size; offset += stride {
		pointer := offsetBy(b, at.slot.alloca, offset)
		align := ir.AlignAt(at.slot.alloca.Align(), offset)
		chosen := b.CompareInt(ir.EQ, index, int64(offset-at.offset))
		held := b.Load(t, pointer, align)
		if v.Op == ir.OpLoad {
			result = b.Select(chosen, held, result)
		} else {
			b.Store(b.Select(chosen, v.Args[0], held), pointer, align)
		}
	}
	if v.Op == ir.OpStore {
		return nil
	}
	return result
}
