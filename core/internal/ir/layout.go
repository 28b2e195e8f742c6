package ir

import "math/bits"

// The data layout is always that of spir64: little-endian, 64-bit pointers, and every scalar and
// vector aligned to its size rounded up to a power of two.

// hugeSize is where sizes stop growing, so that absurd types meet a limit rather than overflow.
const hugeSize = 1 << 48

type layout struct {
	size, align int
	offsets     []int
}

// TotalBits is the width of a scalar or a vector, as bitcast sees it.
func (t *Type) TotalBits() int { return t.Scalar().Bits * t.Lanes() }

// StoreSize is the number of bytes that a store of t may write.
func (t *Type) StoreSize() int {
	if t.IsAggregate() {
		return t.Size()
	}
	return (t.TotalBits() + 7) / 8
}

// Size is the distance between neighbours in an array of t.
func (t *Type) Size() int {
	if t.IsAggregate() {
		return t.aggregateLayout().size
	}
	return AlignUp(t.StoreSize(), t.Align())
}

// Align is t's natural alignment in bytes.
func (t *Type) Align() int {
	if t.IsAggregate() {
		return t.aggregateLayout().align
	}
	align := 1 << bits.Len(uint(max(t.StoreSize(), 1)-1))
	if t.Kind == IntKind {
		return min(align, 8)
	}
	return align
}

// Offset is where element or field i starts, in bytes.
func (t *Type) Offset(i int) int {
	if t.Kind == StructKind {
		return t.aggregateLayout().offsets[i]
	}
	return i * t.Elem.Size()
}

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }

func (t *Type) aggregateLayout() *layout {
	if l := t.layout.Load(); l != nil {
		return l
	}
	l := &layout{align: 1}
	if t.Kind == ArrayKind {
		l.size, l.align = hugeSize, t.Elem.Align()
		if elem := t.Elem.Size(); elem == 0 || t.Len < hugeSize/elem {
			l.size = t.Len * elem
		}
	}
	for _, field := range t.Fields {
		if !t.Packed {
			l.size = AlignUp(l.size, field.Align())
			l.align = max(l.align, field.Align())
		}
		l.offsets = append(l.offsets, l.size)
		l.size = min(l.size+field.Size(), hugeSize)
	}
	l.size = AlignUp(l.size, l.align)
	t.layout.Store(l)
	return l
}
