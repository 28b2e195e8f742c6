package stage

import (
	"math"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// isOneInstruction reports whether the math unit has a function, which is then as good for halves as for floats.
func isOneInstruction(id ir.Intrinsic) bool {
	return id == ir.Sqrt || id == ir.Sin || id == ir.Cos || id == ir.Exp2 || id == ir.Log2
}

// approximate takes the math unit's results as they are, where a kernel would call the library.
func (s *Shader) approximate(b *ir.Builder, v *ir.Value) *ir.Value {
	call := func(id ir.Intrinsic, x *ir.Value) *ir.Value { return b.Intrinsic(id, v.Type, x) }
	scaled := func(x *ir.Value, factor float64) *ir.Value {
		// The step is ours, and so may merge with what the source lets merge.
		product := b.Binary(ir.OpFMul, x, ir.ConstFloat(v.Type, factor))
		product.Flags = inexact | ir.AllowContract
		return product
	}
	if len(v.Args) == 0 {
		return v
	}
	switch x := v.Args[0]; v.Intrinsic() {
	case ir.Sqrt:
		return call(ir.HWSqrt, x)
	case ir.Sin:
		return call(ir.HWSin, x)
	case ir.Cos:
		return call(ir.HWCos, x)
	case ir.Tan:
		return b.Binary(ir.OpFMul, call(ir.HWSin, x), call(ir.HWInv, call(ir.HWCos, x)))
	case ir.Exp2:
		return call(ir.HWExp2, x)
	case ir.Log2:
		return call(ir.HWLog2, x)
	case ir.Exp:
		return call(ir.HWExp2, scaled(x, math.Log2E))
	case ir.Log:
		return scaled(call(ir.HWLog2, x), math.Ln2)
	case ir.Pow, ir.PowI:
		return s.power(b, v)
	}
	return v
}

// quotient lets a division be a product with the reciprocal. That of a square root is one instruction.
func quotient(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	v.Flags |= ir.AllowReciprocal
	if !y.IsIntrinsic(ir.HWSqrt) {
		return v
	}
	inverse := b.Intrinsic(ir.HWRsqrt, v.Type, y.Args[0])
	if x.Op == ir.OpConst && x.Float() == 1 {
		return inverse
	}
	return b.Binary(ir.OpFMul, x, inverse)
}

// constantExponent is the number that y has in all its elements, if there is such a constant.
func constantExponent(y *ir.Value) (float64, bool) {
	first := y.Member(0)
	differs := func(other *ir.Value) bool { return !ir.Same(other, first) }
	if first != nil && !slices.ContainsFunc(y.Args, differs) {
		y = first
	}
	switch {
	case y.Op != ir.OpConst:
		return 0, false
	case y.Type.IsInt():
		return float64(y.Int()), true
	}
	return y.Float(), true
}

// power multiplies out small whole exponents, which people expect to work on a negative base.
func (s *Shader) power(b *ir.Builder, v *ir.Value) *ir.Value {
	const mostMultiplied = 16
	x := v.Args[0]
	exponent, isConstant := constantExponent(v.Args[1])
	isSmallAndWhole := isConstant && math.Abs(exponent) <= mostMultiplied && exponent == math.Trunc(exponent)
	switch {
	case isSmallAndWhole && exponent > 0:
		return multiplyOut(b, x, uint(exponent))
	case v.IsIntrinsic(ir.PowI):
		return v // the library's takes any base
	case isSmallAndWhole && exponent < 0:
		return b.Intrinsic(ir.HWInv, x.Type, multiplyOut(b, x, uint(-exponent)))
	case isSmallAndWhole:
		return ir.ConstFloat(x.Type, 1)
	case s.t.HasFloatDivide: // the math units that divide also have pow
		return b.Intrinsic(ir.HWPow, x.Type, v.Args...)
	}
	return b.Intrinsic(ir.HWExp2, x.Type, b.Binary(ir.OpFMul, v.Args[1], b.Intrinsic(ir.HWLog2, x.Type, x)))
}

// multiplyOut squares and multiplies, from the highest bit of n down.
func multiplyOut(b *ir.Builder, x *ir.Value, n uint) *ir.Value {
	product := x
	for bit := bits.Len(n) - 2; bit >= 0; bit-- {
		product = b.Binary(ir.OpFMul, product, product)
		if n>>bit&1 != 0 {
			product = b.Binary(ir.OpFMul, product, x)
		}
	}
	return product
}
