package programscope

import (
	"math/big"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// writer puts one variable's initializer in its buffer.
type writer struct {
	*Layout
	Variable
}

func (w *writer) fail(format string, args ...any) {
	diag.Fail(w.Global.Pos, "the initializer of @%s cannot be laid out: "+format, append([]any{w.Global.Name}, args...)...)
}

func (w *writer) write(c *ir.Value, offset int) {
	switch {
	case offset >= len(w.Buffer.Data), c.Op == ir.OpZero, c.Op == ir.OpUndef:
	case c.Op == ir.OpBytes:
		copy(w.Buffer.Data[offset:], c.Aux.(string))
	case c.Op == ir.OpWideConst:
		w.writeBig(c.Big(), offset, c.Type.StoreSize())
	case c.Op == ir.OpAggregate && c.Type.IsVector() && c.Type.Elem.Bits != 8*c.Type.Elem.Size():
		w.writeBig(w.packBits(c), offset, c.Type.StoreSize())
	case c.Op == ir.OpAggregate:
		for i, member := range c.Args {
			w.write(member, offset+c.Type.Offset(i))
		}
	case c.Op == ir.OpBitcast:
		w.write(c.Args[0], offset)
	default:
		w.writeScalar(w.evaluate(c), offset, c.Type.StoreSize())
	}
}

// packBits joins the elements of a vector such as <8 x i1>, which have no padding between them.
func (w *writer) packBits(vector *ir.Value) *big.Int {
	packed := new(big.Int)
	for _, elem := range slices.Backward(vector.Args) {
		packed.Lsh(packed, uint(elem.Type.Bits))
		if elem.Op == ir.OpWideConst {
			packed.Or(packed, elem.Big())
		} else {
			packed.Or(packed, new(big.Int).SetUint64(w.number(elem)))
		}
	}
	return packed
}

func (w *writer) writeBig(n *big.Int, offset, size int) {
	slices.Reverse(n.FillBytes(w.Buffer.Data[offset:][:size]))
}

// writeScalar writes a number, or for an address the part that is known before loading.
func (w *writer) writeScalar(s scalar, offset, size int) {
	if s.symbol != nil {
		s.bits = w.recordAddress(s, offset, size)
	}
	for i := range size {
		w.Buffer.Data[offset+i] = byte(s.bits >> (8 * i))
	}
}

// recordAddress tells the loader to complete the address at offset, and returns what to write there meanwhile.
func (w *writer) recordAddress(s scalar, offset, size int) uint64 {
	if pointee, ok := w.placeOf(s.symbol); ok && w.options.PatchTokens {
		if size != 8 {
			w.fail("patch tokens cannot hold half of the address of @%s", pointee.Global.Name)
		}
		w.Buffer.Patches = append(w.Buffer.Patches, program.PointerPatch{Offset: offset, Buffer: pointee.Buffer.Name})
		return s.bits + uint64(pointee.Offset)
	}
	relocation := program.Relocation{Offset: offset, Kind: program.Address64, Symbol: symbolName(s.symbol), Addend: int64(s.bits)}
	if size == 4 {
		relocation.Kind = program.AddressLow
	}
	w.Buffer.Relocations = append(w.Buffer.Relocations, relocation)
	return s.bits
}

func (l *Layout) placeOf(symbol *ir.Value) (Variable, bool) {
	if symbol == nil || symbol.Op != ir.OpGlobal {
		return Variable{}, false
	}
	v, ok := l.places[symbol.Global()]
	return v, ok
}

func symbolName(symbol *ir.Value) string {
	if symbol.Op == ir.OpFunc {
		return symbol.Func().Name
	}
	return symbol.Global().Name
}
