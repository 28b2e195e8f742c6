package opt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

func (s *simplifier) simplifyCast(v *ir.Value) *ir.Value {
	x, t := v.Args[0], v.Type
	if x.Type == t {
		return x
	}
	switch v.Op {
	case ir.OpTrunc:
		return s.simplifyTrunc(x, t)
	case ir.OpZExt, ir.OpSExt:
		return s.simplifyExtension(v.Op, x, t)
	case ir.OpFPTrunc:
		return s.simplifyFPTrunc(v, x, t)
	case ir.OpFPToSI, ir.OpFPToUI:
		if x.Op == ir.OpFPExt && x.Args[0].Type.Scalar() == ir.Float {
			return s.like(v, t, x.Args[0])
		}
	case ir.OpBitcast:
		if x.Op == ir.OpBitcast {
			return s.like(v, t, x.Args[0])
		}
		if x.IsIntrinsic(ir.Pair) && !t.IsVector() {
			return s.like(x, t, x.Args...)
		}
	case ir.OpPtrToInt:
		if x.Op == ir.OpIntToPtr && x.Args[0].Type == t && t == ir.I64 {
			return x.Args[0]
		}
		// An offset from the null pointer is how a front end writes the size of a type.
		isFromNull := x.IsPtrAdd() && x.Args[0].Op == ir.OpConst && x.Args[0].Imm == 0
		if isFromNull && x.Type.Space == ir.PrivateSpace && x.Args[1].Type == t {
			return x.Args[1]
		}
	case ir.OpIntToPtr:
		if x.Op == ir.OpPtrToInt && x.Args[0].Type == t && x.Type == ir.I64 {
			return x.Args[0]
		}
	case ir.OpAddrSpaceCast:
		if x.Op == ir.OpAddrSpaceCast && x.Args[0].Type == t && x.Type.Scalar().Space == ir.GenericSpace {
			return x.Args[0]
		}
	}
	return nil
}

func (s *simplifier) simplifyTrunc(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Op == ir.OpTrunc || isExtension(x):
		// Lowered IR has no i8 that is made from an i1.
		if x.Args[0].Type != ir.I1 || t != ir.I8 {
			return s.resize(x.Op, x.Args[0], t)
		}
	case x.IsIntrinsic(ir.Pair) && t.Bits <= 32:
		return s.resize(ir.OpZExt, x.Args[0], t)
	case !analysis.Tracked(x.Type):
	case x.Op == ir.OpAnd && ^s.known.Of(x.Args[1]).Ones&ir.Mask(t.Bits) == 0: // the mask keeps every bit that is left
		return s.emit(ir.OpTrunc, t, x.Args[0])
	case x.Op == ir.OpOr || x.Op == ir.OpXor || x.Op == ir.OpAdd: // drop an operand that has no bit among those
		for i, part := range x.Args {
			if s.known.Of(part).TrailingZeros() >= t.Bits {
				return s.emit(ir.OpTrunc, t, x.Args[1-i])
			}
		}
	}
	return nil
}

func (s *simplifier) simplifyExtension(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Op == ir.OpZExt || x.Op == op:
		return s.emit(x.Op, t, x.Args[0])
	case !analysis.Tracked(t):
		return nil
	case x.Op == ir.OpTrunc && analysis.Tracked(x.Args[0].Type): // down and up again: nothing, or a mask
		source := x.Args[0]
		k := s.known.Of(source)
		if op == ir.OpZExt && k.FitsUnsigned(x.Type.Bits) || op == ir.OpSExt && k.FitsSigned(x.Type.Bits) {
			return s.resize(op, source, t)
		}
		if op == ir.OpZExt && source.Type == t && (t == ir.I32 || t == ir.I16) {
			return s.binaryConst(ir.OpAnd, source, ir.Mask(x.Type.Bits))
		}
	}
	if op == ir.OpSExt && s.known.Of(x).Min >= 0 {
		return s.emit(ir.OpZExt, t, x)
	}
	return nil
}

// simplifyFPTrunc does in the narrow type what was widened for one operation, such as x * 0.5 in C.
// Rounding twice is harmless there, since the wide type has over twice the precision, if both
// roundings are in one mode. A division stays wide, because a narrow one is allowed a larger error.
func (s *simplifier) simplifyFPTrunc(v, x *ir.Value, t *ir.Type) *ir.Value {
	switch mode := v.FloatMode(); {
	case x.Op == ir.OpFPExt && x.Args[0].Type == t:
		if mode.Flushes(t.Scalar()) {
			return s.binary(ir.OpFMul, x.Args[0], ir.ConstFloat(t, 1))
		}
		return x.Args[0]
	case (x.Op == ir.OpSIToFP || x.Op == ir.OpUIToFP) && t == ir.Float && x.Args[0].Type.Bits <= 32:
		return s.emit(x.Op, t, x.Args[0])
	case x.Op == ir.OpFNeg && s.hasOneUse(x) && (mode.Rounding == ir.NearestEven || s.isWidened(x.Args[0], t)):
		// In a directed mode this needs an exact conversion, since -x rounds up as x rounds down.
		return s.like(x, t, s.emit(ir.OpFPTrunc, t, x.Args[0]))
	case x.Op == ir.OpSelect && (s.isWidened(x.Args[1], t) || s.isWidened(x.Args[2], t)) && s.hasOneUse(x):
		return s.choose(x.Args[0], s.emit(ir.OpFPTrunc, t, x.Args[1]), s.emit(ir.OpFPTrunc, t, x.Args[2]))
	case x.MayRound() && x.FloatMode() != mode:
		return nil
	case x.Op != ir.OpFAdd && x.Op != ir.OpFSub && x.Op != ir.OpFMul && !x.IsIntrinsic(ir.FAbs) &&
		!x.IsIntrinsic(ir.MinNum) && !x.IsIntrinsic(ir.MaxNum):
		return nil
	}
	for _, arg := range x.Args {
		if !s.isWidened(arg, t) {
			return nil
		}
	}
	args := make([]*ir.Value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = s.emit(ir.OpFPTrunc, t, arg)
		if arg.Op == ir.OpFPExt && x.ObeysFloatMode() {
			args[i] = arg.Args[0] // the operation itself flushes it, if need be
		}
	}
	return s.like(x, t, args...)
}

// isWidened reports whether the narrower float type t holds v exactly.
func (s *simplifier) isWidened(v *ir.Value, t *ir.Type) bool {
	switch v.Op {
	case ir.OpConst:
		narrow := ir.ConstFloat(t, v.Float())
		return s.flushed(narrow).Float() == v.Float()
	case ir.OpFPExt:
		return v.Args[0].Type == t
	case ir.OpSIToFP, ir.OpUIToFP:
		return t == ir.Float && v.Args[0].Type.Bits <= 32 && s.known.Of(v.Args[0]).FitsUnsigned(t.SignificandBits())
	}
	return false
}
