package opt

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// indirectArray is a variable that becomes an array in registers. Each unit of its bytes takes an element.
type indirectArray struct {
	*arrayPlan
	number int
	known  *analysis.KnownBits
}

// rewrite replaces an access at a place in the array.
func (a indirectArray) rewrite(b *ir.Builder, v *ir.Value, at place) *ir.Value {
	if v.Op == ir.OpIntrinsic {
		a.rewriteBulk(b, v, at)
		return nil
	}
	t := accessType(v)
	element := a.locate(b, v, at)
	piece, piecesEach := ir.IntType(8*a.unit), t.Scalar().Size()/a.unit
	wide := ir.IntType(t.Scalar().Bits)
	lanes := make([]*ir.Value, t.Lanes())
	for lane := range lanes {
		if v.Op == ir.OpStore {
			scalar := v.Args[0]
			if t.IsVector() {
				scalar = b.Extract(scalar, lane)
			}
			for i := range piecesEach {
				part := shifted(b, ir.OpLShr, integerBits(b, scalar), i*a.unit)
				a.store(b, element, lane*piecesEach+i, fromIntegerBits(b, part, piece))
			}
			continue
		}
		whole := ir.Zero(wide)
		for i := range piecesEach {
			part := b.Resize(ir.OpZExt, a.load(b, element, lane*piecesEach+i), wide)
			whole = b.Binary(ir.OpOr, shifted(b, ir.OpShl, part, i*a.unit), whole)
		}
		lanes[lane] = reinterpret(b, whole, t.Scalar())
	}
	switch {
	case v.Op == ir.OpStore:
		return nil
	case t.IsVector():
		return b.Compose(t, lanes...)
	}
	return lanes[0]
}

// locate gives the first element of a load or a store.
func (a indirectArray) locate(b *ir.Builder, v *ir.Value, at place) ir.ArrayAccess {
	element := ir.ArrayAccess{Array: a.number, Index: ir.Zero(ir.I32), Offset: at.offset / a.unit}
	if !at.indexed {
		return element
	}
	last := (a.size - accessType(v).StoreSize()) / a.unit
	// The fields of an element share an index, if that cannot be negative and the constant stay apart.
	keepsOffset := 0 <= element.Offset && element.Offset <= last
	for _, bytes := range indexesOf(v) {
		keepsOffset = keepsOffset && analysis.Tracked(bytes.Type) && a.known.Of(bytes).Min >= 0
		element.Index = b.Binary(ir.OpAdd, a.inUnits(b, bytes), element.Index)
	}
	if !keepsOffset {
		element.Index = b.BinaryInt(ir.OpAdd, element.Index, int64(element.Offset))
		element.Offset, element.Limit = 0, last
		return element
	}
	stride := a.strides[v] / a.unit
	element.Limit = (last - element.Offset) / stride * stride
	return element
}

// inUnits divides an offset by the unit, of which it is a multiple. Most were multiplied to make bytes.
func (a indirectArray) inUnits(b *ir.Builder, bytes *ir.Value) *ir.Value {
	index, factor, isScaled := constantOperand(bytes, ir.OpMul)
	if shiftedIndex, count, ok := constantOperand(bytes, ir.OpShl); ok {
		index, factor, isScaled = shiftedIndex, 1<<count, true
	}
	if isScaled && bytes.Type == ir.I64 && factor%uint64(a.unit) == 0 {
		return b.BinaryInt(ir.OpMul, b.Resize(ir.OpSExt, index, ir.I32), int64(factor)/int64(a.unit))
	}
	return b.BinaryInt(ir.OpAShr, b.Resize(ir.OpSExt, bytes, ir.I32), int64(bits.TrailingZeros(uint(a.unit))))
}

func operandsOf(element ir.ArrayAccess, i int) []*ir.Value {
	number := func(n int) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }
	return []*ir.Value{number(element.Array), element.Index, number(element.Limit), number(element.Offset + i)}
}

// load gives the unit that lies i past an element.
func (a indirectArray) load(b *ir.Builder, element ir.ArrayAccess, i int) *ir.Value {
	return b.Resize(ir.OpZExt, b.Intrinsic(ir.ArrayLoad, ir.I32, operandsOf(element, i)...), ir.IntType(8*a.unit))
}

func (a indirectArray) store(b *ir.Builder, element ir.ArrayAccess, i int, unit *ir.Value) {
	b.Intrinsic(ir.ArrayStore, ir.Void, append(operandsOf(element, i), b.Resize(ir.OpZExt, unit, ir.I32))...)
}

// rewriteBulk replaces a memset, or a copy between the array and memory that is not private.
func (a indirectArray) rewriteBulk(b *ir.Builder, v *ir.Value, at place) {
	element, piece := a.locate(b, v, at), ir.IntType(8*a.unit)
	var filling *ir.Value
	if v.IsIntrinsic(ir.MemSet) {
		filling = b.Resize(ir.OpZExt, repeatByte(b, v.Args[1], piece), ir.I32)
	}
	for i := range int(v.Args[2].Imm) / a.unit {
		offset := i * a.unit
		switch {
		case filling != nil:
			a.store(b, element, i, filling)
		case mayBePrivate(v.Args[0]):
			a.store(b, element, i, b.Load(piece, offsetBy(b, v.Args[1], offset), ir.AlignAt(bulkAlign(v, 1), offset)))
		default:
			b.Store(a.load(b, element, i), offsetBy(b, v.Args[0], offset), ir.AlignAt(bulkAlign(v, 0), offset))
		}
	}
}

func mayBePrivate(pointer *ir.Value) bool {
	return pointer.Type.Space == ir.PrivateSpace || pointer.Type.Space == ir.GenericSpace
}
