package simt

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// From Xe-LP on, mad takes integers if its last factor is a word. That covers most addresses, since a shift by a
// constant is a product too:
//
//	%at = shl i32 %i, 2
//	%address = add i32 %at, %base        mad address base i 4:w

// findIntegerMads runs after the ternary folds: a sum of three terms is as well off with add3.
func (s *Shader) findIntegerMads() {
	s.madProducts = make([]bool, s.f.NumValues())
	for sum := range s.f.Instructions {
		isCandidate := sum.Type == ir.I32 && (isSum(sum) || isFunnelShift(sum))
		if !isCandidate || s.folded[sum.ID] || s.isTernaryRoot(sum) {
			continue
		}
		for i, product := range sum.Args {
			if s.fusesIntegerProduct(sum, i) {
				s.folded[product.ID], s.madProducts[product.ID] = true, true
				break
			}
		}
	}
}

// isFunnelShift reports whether v joins the upper bits of one dword to the lower bits of another, which makes it a sum.
func isFunnelShift(v *ir.Value) bool {
	if v.Op != ir.OpOr {
		return false
	}
	left, right := v.Args[0], v.Args[1]
	if left.Op != ir.OpShl {
		left, right = right, left
	}
	return left.Op == ir.OpShl && right.Op == ir.OpLShr && left.Args[1].Op == ir.OpConst &&
		right.Args[1].IsInt(32-left.Args[1].Int())
}

// fusesIntegerProduct reports whether one mad can do a sum and its operand i, with no copy of any source.
func (s *Shader) fusesIntegerProduct(sum *ir.Value, i int) bool {
	product, addend := sum.Args[i], sum.Args[1-i]
	isProduct := product.Op == ir.OpMul || product.Op == ir.OpShl
	if !isProduct || product.IsConstant() || !s.isOnlyUse(sum, product) {
		return false
	}
	if s.Uniform(product) && !s.Uniform(sum) && !hasWordFactor(sum, i) { // which is cheaper done once
		return false
	}
	if !s.suitsMad(addend) || !s.suitsMad(product.Args[0]) {
		return false
	}
	if factor, isConstant := signedFactor(sum, i); isConstant {
		return (fitsWord(factor) || product.Op == ir.OpMul && sum.Op == ir.OpAdd) && (sum.Op != ir.OpSub || i == 1)
	}
	return product.Op == ir.OpMul && sum.Op != ir.OpSub && s.suitsMad(product.Args[1])
}

func hasWordFactor(sum *ir.Value, i int) bool {
	factor, isConstant := signedFactor(sum, i)
	return isConstant && fitsWord(factor)
}

func fitsWord(n int64) bool { return n >= math.MinInt16 && n <= math.MaxUint16 }

// signedFactor is the constant by which operand i of a sum multiplies, negated if the sum subtracts that operand.
func signedFactor(sum *ir.Value, i int) (factor int64, isConstant bool) {
	product := sum.Args[i]
	factor, isConstant = product.Args[1].Int(), product.Args[1].Op == ir.OpConst
	if product.Op == ir.OpShl {
		factor = 1 << (uint64(factor) % 32)
	}
	if i == 1 && sum.Op == ir.OpSub {
		factor = -factor
	}
	return factor, isConstant
}

// suitsMad reports whether v is in a register, as a packed dword or as a word.
func (s *Shader) suitsMad(v *ir.Value) bool {
	isStrided := v.Op == ir.OpTrunc || v.IsIntrinsic(ir.Low) || v.IsIntrinsic(ir.High)
	return !v.IsConstant() && (s.isWord(v) || !s.folded[v.ID] && (!isStrided || s.Uniform(v)))
}

// isWord reports whether v's users read a word in place of it.
func (s *Shader) isWord(v *ir.Value) bool {
	switch {
	case !s.isFolded(v):
		return false
	case s.subDwords[v.ID]:
		t, _ := subDwordOf(v)
		return t.Size() == 2
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt:
		return v.Args[0].Type == ir.I16
	}
	return isSmallID(v)
}

// madProductOf says which operand of v is the product of a mad, or is -1.
func (s *Shader) madProductOf(v *ir.Value) int {
	for i, arg := range v.Args {
		if s.madProducts != nil && !arg.IsConstant() && s.madProducts[arg.ID] {
			return i
		}
	}
	return -1
}

func (g *generator) integerMad(sum *ir.Value) {
	i := g.madProductOf(sum)
	product := sum.Args[i]
	addend, x, y := g.integer(sum.Args[1-i], true), g.integer(product.Args[0], true), g.integer(product.Args[1], true)
	if factor, isConstant := signedFactor(sum, i); isConstant && fitsWord(factor) {
		y = imm(gen.IntType(2, factor <= math.MaxInt16), factor)
	} else if y.typ().Size() == 4 && !y[0].IsImm() && (x.typ().Size() == 2 || x[0].IsScalar() && !y[0].IsScalar()) {
		x, y = y, x
	}
	switch {
	case y.typ().Size() == 2:
		g.op(gen.Mad, g.define(sum), addend, x, y)
	case g.scalar || g.width <= g.t.NativeWidth() || g.t.HasDwordMultiply || !y[0].IsScalar() || x[0].IsScalar():
		// The whole product is as short.
		whole := g.temp(product.Name, gen.D)
		g.op(gen.Mul, whole, x, y)
		g.op(gen.Add, g.define(sum), whole, addend)
	default:
		// The product with y's upper word reaches only the upper word of the sum.
		upper, dst := g.temp("", gen.D), g.define(sum)
		g.op(gen.Mul, upper, x, y.piece(gen.UW, 1))
		g.op(gen.Mad, dst, addend, x, y.piece(gen.UW, 0))
		g.op(gen.Add, dst.piece(gen.UW, 1), dst.piece(gen.UW, 1), upper.piece(gen.UW, 0))
	}
}
