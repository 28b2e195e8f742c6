package opt

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// decide gives a comparison's result if it is the same for all the possible outcomes, and else nil.
func decide(pred, possible ir.Pred) *ir.Value {
	if pred&possible == 0 || pred&possible == possible {
		return ir.ConstBool(pred&possible != 0)
	}
	return nil
}

func (s *simplifier) simplifyICmp(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x == y && v.Type == ir.I1:
		return decide(v.Pred, ir.IfEqual)
	case !analysis.Tracked(x.Type):
		return nil
	}
	if result := decide(v.Pred, s.known.Of(x).Outcomes(s.known.Of(y), v.Pred.IsSigned())); result != nil {
		return result
	}
	if !v.Pred.IsEquality() {
		return nil
	}
	switch {
	case x.Type == ir.I1 && v.Pred == ir.NE:
		return s.binary(ir.OpXor, x, y)
	case x.Type == ir.I1:
		return s.binary(ir.OpXor, x, s.not(y))
	case y.Op != ir.OpConst || !s.hasOneUse(x):
	case y.Imm == 0 && (x.Op == ir.OpSub || x.Op == ir.OpXor): // a - b == 0 is a == b
		return s.compare(v.Pred, x.Args[0], x.Args[1])
	case x.Op == ir.OpAdd && x.Args[1].Op == ir.OpConst: // a + c == d is a == d - c
		return s.compare(v.Pred, x.Args[0], ir.ConstBits(x.Type, y.Imm-x.Args[1].Imm))
	}
	return nil
}

// simplifyFCmp decides what needs no operand, and compares a widened float in its own type.
func (s *simplifier) simplifyFCmp(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case v.Type != ir.I1:
		return nil
	case v.Pred == ir.FFalse || v.Pred == ir.FTrue, y.Op == ir.OpConst && math.IsNaN(y.Float()):
		return decide(v.Pred, ir.IfUnordered)
	case (v.Pred == ir.FONE || v.Pred == ir.FUEQ) && x.IsIntrinsic(ir.FAbs) && isFloat(y, math.Inf(1)):
		// These two take two compares. Nothing is greater than infinity, so that outcome may go either way.
		return s.compare(v.Pred^ir.IfGreater, x, y)
	case x.Op != ir.OpFPExt:
		return nil
	}
	narrow := x.Args[0]
	if y.Op == ir.OpFPExt && y.Args[0].Type == narrow.Type {
		return s.compare(v.Pred, narrow, y.Args[0])
	}
	if y.Op != ir.OpConst {
		return nil
	}
	// No narrow number lies between the constant and its rounded form. One that equals the
	// rounded form stands to the constant as the rounded form does.
	y = s.flushed(y)
	rounded := s.flushed(ir.ConstFloat(narrow.Type, y.Float()))
	pred := v.Pred &^ ir.IfEqual
	if v.Pred&order(rounded.Float(), y.Float()) != 0 {
		pred |= ir.IfEqual
	}
	return s.compare(pred, narrow, rounded)
}
