package opt

import "github.com/genplay-dev/genplay/core/internal/ir"

// simplifyLogic handles and, or and xor.
func (s *simplifier) simplifyLogic(v, x, y *ir.Value) *ir.Value {
	// Logic on two extended truth values is done before the extension.
	if x.Op == y.Op && isExtension(x) && x.Args[0].Type == ir.I1 && y.Args[0].Type == ir.I1 {
		return s.emit(x.Op, v.Type, s.binary(v.Op, x.Args[0], y.Args[0]))
	}
	if x.Op == y.Op && x.Op.IsCompare() {
		if result := s.mergeComparisons(v.Op, x, y); result != nil {
			return result
		}
	}
	rule := s.simplifyXor
	switch v.Op {
	case ir.OpAnd:
		rule = s.simplifyAnd
	case ir.OpOr:
		rule = s.simplifyOr
	}
	if result := rule(x, y); result != nil {
		return result
	}
	return rule(y, x)
}

func hasOperand(v *ir.Value, op ir.Op, operand *ir.Value) bool {
	return v.Op == op && (v.Args[0] == operand || v.Args[1] == operand)
}

func (s *simplifier) simplifyAnd(x, y *ir.Value) *ir.Value {
	mask := s.known.Of(y)
	switch {
	case x == y, s.known.Of(x).MaybeOnes()&^mask.Ones == 0: // y has every bit that x may have
		return x
	case hasOperand(y, ir.OpOr, x), hasOperand(x, ir.OpAnd, y): // x & (x | a), and (a & y) & y
		return x
	case complemented(x) == y:
		return ir.Zero(x.Type)
	case x.Op == ir.OpAdd && x.Args[1].Op == ir.OpConst && mask.FitsUnsigned(s.known.Of(x.Args[1]).TrailingZeros()):
		return s.binary(ir.OpAnd, x.Args[0], y) // the constant lies wholly above the mask
	case x.Op == ir.OpOr || x.Op == ir.OpXor: // drop an operand that the mask hides wholly
		for i, part := range x.Args {
			if s.known.Of(part).MaybeOnes()&mask.MaybeOnes() == 0 {
				return s.binary(ir.OpAnd, x.Args[1-i], y)
			}
		}
	}
	return nil
}

func (s *simplifier) simplifyOr(x, y *ir.Value) *ir.Value {
	switch {
	case x == y, s.known.Of(y).MaybeOnes()&^s.known.Of(x).Ones == 0: // x has every bit that y may have
		return x
	case hasOperand(y, ir.OpAnd, x), hasOperand(x, ir.OpOr, y): // x | (x & a), and (a | y) | y
		return x
	case complemented(x) == y:
		return ir.ConstInt(x.Type, -1)
	}
	a, maskA, _ := constantOperand(x, ir.OpAnd)
	b, maskB, _ := constantOperand(y, ir.OpAnd)
	if a != nil && a == b { // (a & c) | (a & d) is a & (c | d)
		return s.binaryConst(ir.OpAnd, a, maskA|maskB)
	}
	return nil
}

func (s *simplifier) simplifyXor(x, y *ir.Value) *ir.Value {
	switch {
	case y.IsInt(0):
		return x
	case x == y:
		return ir.Zero(x.Type)
	case x.Op == ir.OpXor && x.Args[0] == y:
		return x.Args[1]
	case x.Op == ir.OpXor && x.Args[1] == y:
		return x.Args[0]
	case y.IsInt(-1) && x.Op.IsCompare() && s.hasOneUse(x):
		return s.compare(x.Pred.Inverse(), x.Args[0], x.Args[1])
	}
	return nil
}

// mergeComparisons makes one comparison of two that have the same operands, or that bound a range from 0:
// 0 <= a && a < n is an unsigned a < n, if n is not negative.
func (s *simplifier) mergeComparisons(op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Args[0] != y.Args[0] {
		return nil
	}
	if x.Op == ir.OpFCmp && ir.Same(x.Args[1], y.Args[1]) {
		// A predicate is a set of outcomes, so the logic applies to the predicates themselves.
		merged, _ := foldInteger(op, 8, uint64(x.Pred), uint64(y.Pred))
		return s.compare(ir.Pred(merged), x.Args[0], x.Args[1])
	}
	if op == ir.OpXor || !isWord(x.Args[0].Type) {
		return nil
	}
	// The test for being outside is the inverse of that for being inside.
	inside := func(pred ir.Pred) ir.Pred {
		if op == ir.OpOr {
			return pred.Inverse()
		}
		return pred
	}
	for range 2 { // with the comparisons in each order
		fromZero := inside(x.Pred) == ir.SGE && x.Args[1].IsInt(0) || inside(x.Pred) == ir.SGT && x.Args[1].IsInt(-1)
		if upper := inside(y.Pred); fromZero && (upper == ir.SLT || upper == ir.SLE) && s.known.Of(y.Args[1]).Min >= 0 {
			return s.compare(y.Pred.Unsigned(), y.Args[0], y.Args[1])
		}
		x, y = y, x
	}
	return nil
}
