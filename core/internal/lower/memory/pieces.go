package memory

import (
	"sort"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// piece is a scalar that stands for the bytes from offset on.
type piece struct {
	offset int
	value  *ir.Value
}

func (p piece) end() int { return p.offset + p.value.Type.Size() }

// assemble builds the scalar of type t at offset from the pieces, which are in order and do not
// overlap. Bytes that no piece holds are zero.
func assemble(b *ir.Builder, pieces []piece, offset int, t *ir.Type) *ir.Value {
	pieces = pieces[sort.Search(len(pieces), func(i int) bool { return pieces[i].end() > offset }):]
	if len(pieces) > 0 && pieces[0].offset == offset && pieces[0].value.Type.Bits == t.Bits {
		return reinterpret(b, pieces[0].value, t)
	}
	if t.Bits == 64 {
		return b.Intrinsic(ir.Pair, t, assemble(b, pieces, offset, ir.I32), assemble(b, pieces, offset+dword, ir.I32))
	}
	sum := ir.Zero(ir.I32)
	for _, p := range pieces {
		if p.offset >= offset+t.Size() {
			break
		}
		for at := p.offset; at < min(p.end(), offset+t.Size()); at += dword {
			if at+dword > offset {
				sum = or(b, sum, shiftBytes(b, dwordOf(b, p.value, at > p.offset), at-offset))
			}
		}
	}
	return reinterpret(b, b.Resize(ir.OpZExt, sum, ir.IntType(t.Bits)), t)
}

// dwordOf is the low or the high 32 bits of a scalar, extended with zeros.
func dwordOf(b *ir.Builder, x *ir.Value, high bool) *ir.Value {
	switch {
	case x.Op == ir.OpConst && high:
		return ir.ConstBits(ir.I32, x.Imm>>32)
	case x.Op == ir.OpConst:
		return ir.ConstBits(ir.I32, x.Imm)
	case high:
		return b.Intrinsic(ir.High, ir.I32, x)
	case x.Type.Bits == 64:
		return b.Intrinsic(ir.Low, ir.I32, x)
	}
	return b.Cast(ir.OpZExt, asInteger(b, x), ir.I32)
}

// shiftBytes moves x up by n bytes, or down if n is negative.
func shiftBytes(b *ir.Builder, x *ir.Value, n int) *ir.Value {
	switch {
	case n == 0:
		return x
	case x.Op == ir.OpConst:
		return ir.ConstBits(ir.I32, x.Imm<<(8*max(n, 0))>>(8*max(-n, 0)))
	case n < 0:
		return b.BinaryInt(ir.OpLShr, x, int64(-8*n))
	}
	return b.BinaryInt(ir.OpShl, x, int64(8*n))
}

func or(b *ir.Builder, x, y *ir.Value) *ir.Value {
	switch {
	case x.IsInt(0):
		return y
	case x.Op == ir.OpConst && y.Op == ir.OpConst:
		return ir.ConstBits(x.Type, x.Imm|y.Imm)
	}
	return b.Binary(ir.OpOr, x, y)
}
