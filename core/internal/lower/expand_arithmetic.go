package lower

import (
	"math/big"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// lowOnes is the constant of type t whose low n bits are set.
func lowOnes(t *ir.Type, n int) *ir.Value {
	return ir.ConstBig(t, new(big.Int).Sub(powerOfTwo(n), big.NewInt(1)))
}

func signedMax(t *ir.Type) *ir.Value { return lowOnes(t, t.Scalar().Bits-1) }

func signedMin(t *ir.Type) *ir.Value { return ir.ConstBig(t, powerOfTwo(t.Scalar().Bits-1)) }

// withOverflow computes both results of one of the *.with.overflow intrinsics.
func withOverflow(b *ir.Builder, id ir.Intrinsic, x, y *ir.Value) (result, overflowed *ir.Value) {
	bothDiffer := func(a, from1, from2 *ir.Value) *ir.Value {
		return isNegative(b, b.Binary(ir.OpAnd, b.Binary(ir.OpXor, a, from1), b.Binary(ir.OpXor, a, from2)))
	}
	switch id {
	case ir.UAddOverflow:
		result = b.Binary(ir.OpAdd, x, y)
		return result, b.Compare(ir.ULT, result, x)
	case ir.USubOverflow:
		return b.Binary(ir.OpSub, x, y), b.Compare(ir.ULT, x, y)
	case ir.SAddOverflow:
		result = b.Binary(ir.OpAdd, x, y)
		return result, bothDiffer(result, x, y)
	case ir.SSubOverflow:
		result = b.Binary(ir.OpSub, x, y)
		return result, bothDiffer(x, y, result)
	case ir.UMulOverflow:
		return b.Binary(ir.OpMul, x, y), b.CompareInt(ir.NE, b.Intrinsic(ir.UMulHigh, x.Type, x, y), 0)
	}
	result = b.Binary(ir.OpMul, x, y)
	return result, b.Compare(ir.NE, b.Intrinsic(ir.SMulHigh, x.Type, x, y), signFill(b, result))
}

func saturate(b *ir.Builder, id ir.Intrinsic, x, y *ir.Value) *ir.Value {
	t, op, checked := x.Type, ir.OpAdd, ir.SAddOverflow
	switch id {
	case ir.UAddSat:
		return b.Binary(ir.OpAdd, x, b.Intrinsic(ir.UMin, t, y, b.Not(x)))
	case ir.USubSat:
		return b.Binary(ir.OpSub, b.Intrinsic(ir.UMax, t, x, y), y)
	case ir.SSubSat:
		op, checked = ir.OpSub, ir.SSubOverflow
	}
	if t.Bits < 32 {
		exact := b.Binary(op, b.Resize(ir.OpSExt, x, roomFor(t)), b.Resize(ir.OpSExt, y, roomFor(t)))
		return clampSigned(b, exact, t)
	}
	// An overflow is always in the direction of x's sign.
	result, overflowed := withOverflow(b, checked, x, y)
	return b.Select(overflowed, b.Binary(ir.OpXor, signFill(b, x), signedMax(t)), result)
}

// clampSigned is the number of the narrower type t that is nearest to x.
func clampSigned(b *ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	x = b.Intrinsic(ir.SMax, x.Type, x, b.Resize(ir.OpSExt, signedMin(t), x.Type))
	x = b.Intrinsic(ir.SMin, x.Type, x, b.Resize(ir.OpSExt, signedMax(t), x.Type))
	return b.Cast(ir.OpTrunc, x, t)
}

func multiplyHigh(b *ir.Builder, id ir.Intrinsic, x, y *ir.Value) *ir.Value {
	t := x.Type
	if t.Bits <= 16 {
		extend := ir.OpZExt
		if id == ir.SMulHigh {
			extend = ir.OpSExt
		}
		product := b.Binary(ir.OpMul, b.Resize(extend, x, ir.I32), b.Resize(extend, y, ir.I32))
		return b.Cast(ir.OpTrunc, shiftBy(b, ir.OpLShr, product, t.Bits), t)
	}
	doubled := func(x *ir.Value) limbs { return toLimbs(b, ir.OpZExt, x).resize(b, ir.OpZExt, 2*limbCount(t)) }
	product := mulLimbs(folder{b}, doubled(x), doubled(y))
	high := shiftLimbs(folder{b}, ir.OpLShr, product, constantLimb(int64(t.Bits))).join(b, t)
	if id == ir.SMulHigh {
		// Read as unsigned, a negative factor is too large by 2^width.
		high = folder{b}.binary(ir.OpSub, high, folder{b}.binary(ir.OpAnd, signFill(b, x), y))
		high = folder{b}.binary(ir.OpSub, high, folder{b}.binary(ir.OpAnd, signFill(b, y), x))
	}
	return high
}

// threeWay is -1, 0 or 1 in type t.
func threeWay(b *ir.Builder, less ir.Pred, x, y *ir.Value, t *ir.Type) *ir.Value {
	return b.Select(b.Compare(less, x, y), ir.ConstInt(t, -1), b.Cast(ir.OpZExt, b.Compare(ir.NE, x, y), t))
}
