package opt

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A freeze hides all that is known of its operand, so it goes wherever that cannot be poison. LLVM puts one on each
// number that is both divided and taken a remainder of.

// isWellDefined reports whether v is surely neither undefined nor poison.
func (s *simplifier) isWellDefined(v *ir.Value, depth int) bool {
	switch {
	case v.Op == ir.OpConst || v.Op == ir.OpParam || v.IsIntrinsic(ir.SurfaceLoad) || v.IsImageRead():
		return true
	case v.Op == ir.OpLoad:
		return analysis.Locate(v).Memory&analysis.PrivateMemory == 0
	case depth == 0 || v.IsConstant() || v.Flags != 0 && !s.staysInRange(v):
		return false
	case v.Op == ir.OpPhi:
		return len(v.Args) == 2 && s.bringsWellDefined(v, 0, depth-1) && s.bringsWellDefined(v, 1, depth-1)
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !s.isWellDefined(arg, depth-1) })
}

// bringsWellDefined is isWellDefined for a phi's operand on one edge. A branch on poison is undefined behaviour, so
// what the edge's branch has compared is none, and neither is a counter's next value if it is a shift, or cannot wrap.
func (s *simplifier) bringsWellDefined(phi *ir.Value, edge, depth int) bool {
	arg := phi.Args[edge].Resolved()
	if branch := phi.Block.Preds[edge].Terminator(); branch.Op == ir.OpCondBr && branch.Args[0].Resolved().Op == ir.OpICmp {
		tested := branch.Args[0].Resolved().Args[0].Resolved()
		counter, _, isStep := constantOperand(arg, ir.OpAdd)
		if tested == arg && !arg.IsConstant() || isStep && counter.Resolved() == tested && s.staysInRange(arg) {
			return true
		}
		if isPlainShift(arg) && arg.Args[0].Resolved() == tested && !tested.IsConstant() {
			return true
		}
	}
	return s.isWellDefined(arg, depth)
}

// isPlainShift reports whether v is a shift that makes no poison of its own.
func isPlainShift(v *ir.Value) bool {
	if v.Op != ir.OpShl && v.Op != ir.OpLShr && v.Op != ir.OpAShr || v.Flags != 0 || !analysis.Tracked(v.Type) {
		return false
	}
	count := v.Args[1].Resolved()
	return count.Op == ir.OpConst && count.Imm < uint64(v.Type.Bits)
}

// staysInRange reports whether an operation on numbers that are not negative is known not to wrap.
func (s *simplifier) staysInRange(v *ir.Value) bool {
	if v.Op != ir.OpAdd && v.Op != ir.OpMul && v.Op != ir.OpShl || !analysis.Tracked(v.Type) {
		return false
	}
	x, y := s.known.Of(v.Args[0]), s.known.Of(v.Args[1])
	xBits, yBits := bits.Len64(x.UMax()), bits.Len64(y.UMax())
	switch v.Op {
	case ir.OpAdd:
		return max(xBits, yBits)+1 < v.Type.Bits
	case ir.OpMul:
		return xBits+yBits < v.Type.Bits
	}
	return y.UMax() < uint64(v.Type.Bits) && xBits+int(y.UMax()) < v.Type.Bits
}
