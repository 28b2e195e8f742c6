package visaasm

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A move that changes no value can be cut finer than any other instruction. One that ignores the mask always
// succeeds, if need be an element at a time. A masked one that does not is done on a copy of the destination,
// which is then put back.

// half is the low or the high dword of each element.
func half(o visa.Operand, i int) visa.Operand {
	if o.IsImm() {
		return o.Piece(gen.UD, i)
	}
	o.Type, o.Offset, o.Region.V, o.Region.H = gen.UD, o.Offset+int32(4*i), 2*o.Region.V, 2*o.Region.H
	return o
}

// copy moves the bits of n channels, enabled or not.
func (r *reader) copy(dst, src visa.Operand, n int) { r.moveBits(r.unmasked(n, gen.Mov, dst, src)) }

// moveBits legalizes a move that changes no value.
func (r *reader) moveBits(in visa.Inst) {
	dst, src, lanes := in.Dst, in.Src[0], int(in.ExecSize)
	if in.Dst.Type = gen.IntType(dst.Type.Size(), false); !src.IsImm() || dst.Type.Size() > 1 {
		in.Src[0].Type = in.Dst.Type
	} else {
		in.Src[0].Type = gen.UW
	}
	switch n := r.widest(&in, max(lanes/4, 1)); {
	case n != 0:
		r.appendPieces(&in, n)
	case dst.Type.Size() == 8:
		for i := range 2 {
			in.Dst, in.Src[0] = half(dst, i), half(src, i)
			r.moveBits(in)
		}
	case lanes > 1 && !r.needsItsChannels(&in):
		for _, first := range [...]int{0, lanes / 2} {
			r.moveBits(r.piece(&in, first, lanes/2))
		}
	default:
		r.moveThroughDwords(in)
	}
}

func (r *reader) moveThroughDwords(in visa.Inst) {
	dst, lanes := in.Dst, int(in.ExecSize)
	old, next := r.spaced(dst.Type, 4, lanes), r.spaced(dst.Type, 4, lanes)
	move := in
	move.Dst, move.Src[0] = old, next
	n := r.widest(&move, 1)
	if n == 0 || !r.needsItsChannels(&in) {
		r.refuse(&in, r.check(r.piece(&in, 0, lanes)))
	}
	r.copy(old, dst, lanes)
	r.copy(next, in.Src[0].As(dst.Type), lanes)
	r.appendPieces(&move, n)
	r.copy(dst, old, lanes)
}

func isCopy(in *visa.Inst) bool {
	dst, src := in.Dst, in.Src[0]
	sameBits := dst.Type == src.Type || !dst.Type.IsFloat() && !src.Type.IsFloat() && dst.Type.Size() == src.Type.Size()
	return in.Op == gen.Mov && sameBits && src.Mod == 0 && !in.Options.Has(gen.Saturate) && (dst.File == gen.GRF || dst.File == gen.Indirect)
}
