package opt

import (
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxRegisterArray is the size of the largest array that can hope to stay in registers.
	maxRegisterArray = 1024
	// maxChoices bounds the scalars that one access chooses among. Each costs a compare and a select,
	// against the hundreds of cycles of a trip to scratch.
	maxChoices = 16
	// maxChoicesInAll bounds them over all the accesses to an array.
	maxChoicesInAll = 256
)

// SelectFromArrays makes each access to a small private array at a computed index into a choice among
// accesses at constant ones, and then runs SROA, which puts the array in registers. For int a[2]:
//
//	y = a[i]   becomes   y = 4*i == 4 ? a[1] : a[0]
//
// A store writes every candidate, with its old value where it is not the one chosen.
func SelectFromArrays(f *ir.Func) (changed bool) {
	before := f.Edits()
	fr := analyzeFrame(f)
	strides := map[*ir.Value]int{}
	var known *analysis.KnownBits
	for _, s := range fr.slots {
		isIndexed := slices.ContainsFunc(s.accesses, func(a access) bool { return a.indexed })
		if s.escapes || s.size > maxRegisterArray || !isIndexed {
			continue
		}
		if known == nil {
			known = analysis.FindKnownBits(f)
		}
		maps.Copy(strides, s.planChoices(known))
	}
	if len(strides) == 0 {
		return f.Edits() > before
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if strides[v] == 0 {
			return v
		}
		return chooseAccess(b, v, fr.placeOf(v.Args[addressIndex(v)]), strides[v])
	})
	SROA(f)
	return f.Edits() > before
}

// planChoices gives the distance between the candidates of each indexed access, or nil if scratch is the better place.
func (s *slot) planChoices(known *analysis.KnownBits) map[*ir.Value]int {
	strides, total := map[*ir.Value]int{}, 0
	for _, a := range s.accesses {
		if !a.indexed {
			if a.isUnsplittable() {
				return nil
			}
			continue
		}
		if a.instr.Op == ir.OpIntrinsic || !hasByteScalars(accessType(a.instr)) || accessType(a.instr).IsAggregate() {
			return nil
		}
		stride := 0
		for _, index := range indexesOf(a.instr) {
			stride = gcd(stride, divisorOf(known, index))
		}
		choices := (s.size + stride - 1) / stride * accessType(a.instr).Lanes()
		total += choices
		if stride < a.size || choices > maxChoices || total > maxChoicesInAll {
			return nil
		}
		strides[a.instr] = stride
	}
	return strides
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
