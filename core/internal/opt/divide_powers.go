package opt

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Transforms, scans and sorting networks divide by a span that doubles or halves in each round:
//
//	for (int span = 128; span > 0; span >>= 1) at = id / span * 2 * span + id % span;
//
// Such a divisor has one bit at most. A division by zero has no defined result, so a shift and a mask will do.

// maxOneBitDepth bounds how far back a divisor is followed.
const maxOneBitDepth = 4

func dividesByPowerOfTwo(v *ir.Value) bool {
	if !isIntegerDivision(v.Op) || v.Type != ir.I32 && v.Type != ir.I64 {
		return false
	}
	return !v.Args[1].IsConstant() && hasOneBitAtMost(v.Args[1], nil, maxOneBitDepth)
}

// hasOneBitAtMost takes that for granted of the phi counter, whose operands are being checked.
func hasOneBitAtMost(v, counter *ir.Value, depth int) bool {
	v = v.Resolved()
	switch {
	case v == counter:
		return true
	case depth == 0 || !analysis.Tracked(v.Type):
		return false
	}
	switch v.Op {
	case ir.OpConst:
		return bits.OnesCount64(v.Imm) <= 1
	case ir.OpShl, ir.OpLShr, ir.OpZExt, ir.OpTrunc:
		return hasOneBitAtMost(v.Args[0], counter, depth-1)
	case ir.OpPhi:
		return len(v.Args) == 2 && hasOneBitAtMost(v.Args[0], v, depth-1) && hasOneBitAtMost(v.Args[1], v, depth-1)
	}
	return false
}

// divideByShifting gives the result of a division that dividesByPowerOfTwo.
func divideByShifting(b *ir.Builder, known *analysis.KnownBits, v *ir.Value) *ir.Value {
	x, divisor := v.Args[0], v.Args[1]
	isRemainder := v.Op == ir.OpURem || v.Op == ir.OpSRem
	mayBeNegative := (v.Op == ir.OpSDiv || v.Op == ir.OpSRem) && known.Of(x).Min < 0
	if !mayBeNegative && isRemainder {
		return b.Binary(ir.OpAnd, x, b.BinaryInt(ir.OpAdd, divisor, -1))
	}
	if !mayBeNegative {
		return b.Binary(ir.OpLShr, x, exponentOf(b, divisor))
	}
	// If the divisor's bit is the sign, the least integer over it is 1, where a shift gives -1.
	if !isRemainder && known.Of(divisor).Min < 0 {
		return v
	}
	// Adding divisor-1 to a negative x makes the shift, or the mask, round towards zero.
	signs := b.BinaryInt(ir.OpAShr, x, int64(x.Type.Bits-1))
	biased := b.Binary(ir.OpAdd, x, b.Binary(ir.OpAnd, signs, b.BinaryInt(ir.OpAdd, divisor, -1)))
	if isRemainder {
		return b.Binary(ir.OpSub, x, b.Binary(ir.OpAnd, biased, b.Binary(ir.OpSub, ir.Zero(x.Type), divisor)))
	}
	return b.Binary(ir.OpAShr, biased, exponentOf(b, divisor))
}

func exponentOf(b *ir.Builder, power *ir.Value) *ir.Value {
	if power.Op == ir.OpShl && power.Args[0].IsInt(1) {
		return power.Args[1]
	}
	return b.Intrinsic(ir.Cttz, power.Type, power, ir.ConstBool(false))
}
