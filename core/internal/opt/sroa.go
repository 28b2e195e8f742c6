package opt

import (
	"cmp"
	"slices"
	"sort"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

const (
	// maxSplitAccess bounds the bytes of one access that is worth a register for each of its scalars.
	maxSplitAccess = 1024
	// maxSROARounds bounds how many pointers, each held in the variable before, are followed.
	maxSROARounds = 12
)

// SROA (scalar replacement of aggregates) cuts each private variable that is accessed only at constant offsets
// into scalars, and promotes those. It runs after ExpandGEP.
//
// As in LLVM's pass of that name, cuts follow the accesses rather than the declared type, so unions and type
// punning need no case of their own. A variable is cut wherever a scalar of some load or store starts or ends.
// Each piece becomes a variable, and an access that spans several shifts them together or apart:
//
//	store i64 %x, ptr %v          covers bytes 0 to 8
//	%y = load float, ptr %v + 4   covers bytes 4 to 8
//
// That makes two pieces, an i32 and a float. The store becomes one to each, and after Mem2Reg %y is the upper
// half of %x, read as a float.
//
// Promoting a variable that held a pointer brings the accesses through that pointer into view, so cutting and
// promoting alternate.
func SROA(f *ir.Func) (changed bool) {
	before := f.Edits()
	for range maxSROARounds {
		split := splitVariables(f)
		promoted := Mem2Reg(f)
		if !split && !promoted {
			break
		}
	}
	return f.Edits() > before
}

// piece is a scalar at an offset in a slot.
type piece struct {
	offset int
	t      *ir.Type
	alloca *ir.Value
}

func (p piece) end() int { return p.offset + p.t.StoreSize() }

func splitVariables(f *ir.Func) bool {
	fr, found := analyzeFrame(f), false
	for _, s := range fr.slots {
		if !s.escapes && !slices.ContainsFunc(s.accesses, access.isUnsplittable) && !s.isPromotable() {
			s.cut()
			found = found || len(s.pieces) > 0
		}
	}
	if found {
		f.Rewrite(fr.rewriteSplit)
	}
	return found
}

func (a access) isUnsplittable() bool {
	if a.indexed || a.size > maxSplitAccess || a.offset < 0 || a.offset > a.slot.size-a.size {
		return true
	}
	return a.instr.Op != ir.OpIntrinsic && !hasByteScalars(accessType(a.instr))
}

// hasByteScalars reports whether each scalar in t starts on a byte of its own.
func hasByteScalars(t *ir.Type) bool {
	switch t.Kind {
	case ir.StructKind:
		return !slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return !hasByteScalars(field) })
	case ir.ArrayKind:
		return t.Len <= maxSplitAccess && hasByteScalars(t.Elem)
	case ir.VectorKind:
		return t.Elem.Bits == 8*t.Elem.Size()
	}
	return hasPlainBits(t)
}

// isPromotable reports whether Mem2Reg takes the slot as it is.
func (s *slot) isPromotable() bool {
	return !slices.ContainsFunc(s.accesses, func(a access) bool {
		return a.instr.Op == ir.OpIntrinsic || a.instr.Args[addressIndex(a.instr)] != s.alloca ||
			accessType(a.instr) != accessType(s.accesses[0].instr)
	})
}

func appendScalars(scalars []piece, t *ir.Type, offset int) []piece {
	if !t.IsAggregate() && !t.IsVector() {
		return append(scalars, piece{offset: offset, t: t})
	}
	for i := range t.Members() {
		scalars = appendScalars(scalars, t.Member(i), offset+t.Offset(i))
	}
	return scalars
}

// cut chooses the pieces. Between two cuts lies part of an accessed scalar, bytes that are only
// copied or set, or nothing of interest.
func (s *slot) cut() {
	var scalars []piece
	var cuts []int
	bulk := map[int]int{} // from where a memory intrinsic starts to where the longest one ends
	for _, a := range s.accesses {
		if a.instr.Op == ir.OpIntrinsic {
			cuts = append(cuts, a.offset, a.offset+a.size)
			bulk[a.offset] = max(bulk[a.offset], a.offset+a.size)
		} else {
			scalars = appendScalars(scalars, accessType(a.instr), a.offset)
		}
	}
	for _, scalar := range scalars {
		cuts = append(cuts, scalar.offset, scalar.end())
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	sorting.Stable(scalars, func(a, b piece) int { return cmp.Compare(a.offset, b.offset) })
	// Sweep the cuts, keeping how far the scalars and the intrinsics that have started reach. A piece takes the
	// type of the first scalar that covers it exactly, and is otherwise an integer.
	scalarEnd, bulkEnd := 0, 0
	for i, start := range cuts[:len(cuts)-1] {
		end := cuts[i+1]
		var t *ir.Type
		for ; len(scalars) > 0 && scalars[0].offset == start; scalars = scalars[1:] {
			scalarEnd = max(scalarEnd, scalars[0].end())
			if scalars[0].end() == end && t == nil {
				t = scalars[0].t
			}
		}
		bulkEnd = max(bulkEnd, bulk[start])
		if start < scalarEnd {
			if t == nil || t.Bits%8 != 0 {
				t = ir.IntType(8 * (end - start))
			}
			s.pieces = append(s.pieces, piece{offset: start, t: t})
		} else if start < bulkEnd {
			s.fill(start, end)
		}
	}
}

// fill covers bytes that no load or store names, with the declared scalars where those fit.
func (s *slot) fill(start, end int) {
	for start < end {
		t := scalarAt(s.alloca.ElemType(), start)
		if t == nil || t.Bits < 32 || t.Bits%8 != 0 || start+t.StoreSize() > end {
			size := ir.AlignAt(4, start)
			for start+size > end {
				size /= 2
			}
			t = ir.IntType(8 * size)
		}
		s.pieces = append(s.pieces, piece{offset: start, t: t})
		start += t.StoreSize()
	}
}

// scalarAt is the type of the scalar that starts at offset in t, or nil.
func scalarAt(t *ir.Type, offset int) *ir.Type {
	for t.IsAggregate() || t.IsVector() {
		i := memberAt(t, offset)
		if i < 0 {
			return nil
		}
		offset -= t.Offset(i)
		t = t.Member(i)
	}
	if offset != 0 || !hasPlainBits(t) {
		return nil
	}
	return t
}

// memberAt is the index of the member of t that holds the byte at offset, or -1 for padding.
func memberAt(t *ir.Type, offset int) int {
	if t.Kind != ir.StructKind {
		if size := t.Elem.Size(); size > 0 && offset/size < t.Len {
			return offset / size
		}
		return -1
	}
	i := sort.Search(len(t.Fields), func(i int) bool { return t.Offset(i) > offset }) - 1
	if i < 0 || offset >= t.Offset(i)+t.Fields[i].Size() {
		return -1
	}
	return i
}
