package shader

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// findFolds marks the values that their users can absorb, as a source modifier, a narrow operand,
// the product of a mad, or a comparison made straight into the flag that is needed.
//
// It goes backwards, since whether a user absorbs an operand can depend on being absorbed itself.
func (s *Shader) findFolds() {
	s.folded = make([]bool, s.f.NumValues())
	for _, b := range slices.Backward(s.f.Blocks) {
		for _, v := range slices.Backward(b.Instrs) {
			if absorbs := s.foldRule(v); absorbs != nil {
				s.folded[v.ID] = !slices.ContainsFunc(s.users.Of(v), func(user *ir.Value) bool { return !absorbs(s, user, v) })
			}
		}
	}
}

// foldRule returns the test that each user of v must pass, or nil if v is never folded.
func (s *Shader) foldRule(v *ir.Value) func(s *Shader, user, v *ir.Value) bool {
	switch {
	case isCondition(v):
		return (*Shader).testsFlag
	case v.Op == ir.OpFMul:
		return (*Shader).fusesProduct
	case v.IsIntrinsic(ir.Carry) || v.IsIntrinsic(ir.Borrow):
		return (*Shader).takesIntegerNegation
	case v.IsIntrinsic(ir.LocalID) || v.IsIntrinsic(ir.LaneID):
		return (*Shader).takesNarrow
	case v.IsIntrinsic(ir.MinNum) || v.IsIntrinsic(ir.MaxNum):
		return (*Shader).completesClamp
	case len(v.Args) != 1 || v.Args[0].IsConstant() || s.Uniform(v) != s.Uniform(v.Args[0]):
		return nil
	case v.Op == ir.OpFNeg || v.IsIntrinsic(ir.FAbs):
		return (*Shader).takesFloatModifier
	case v.Op == ir.OpZExt && v.Args[0].Type == ir.I1:
		return (*Shader).takesIntegerNegation
	case v.Op == ir.OpZExt || v.Op == ir.OpSExt:
		return (*Shader).takesNarrow
	}
	return nil
}

func (s *Shader) takesFloatModifier(user, _ *ir.Value) bool {
	switch user.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFCmp, ir.OpFPToSI, ir.OpFPToUI, ir.OpFPExt, ir.OpFPTrunc:
		return true
	case ir.OpFNeg:
		return s.folded[user.ID]
	case ir.OpIntrinsic:
		id := user.Intrinsic()
		return floatOps[id].op != 0 || id == ir.FMA || id == ir.FMulAdd || id == ir.FAbs && s.folded[user.ID]
	}
	return false
}

func (s *Shader) takesIntegerNegation(user, _ *ir.Value) bool {
	return user.Op == ir.OpAdd || user.Op == ir.OpSub
}

// takesNarrow reports whether user gives the same result from the operand of the extension v.
// The hardware extends each source by its own signedness and computes exactly.
func (s *Shader) takesNarrow(user, v *ir.Value) bool {
	signed := v.Op == ir.OpSExt
	if v.Op != ir.OpIntrinsic && v.Args[0].Type.Bits < 16 && len(s.users.Of(v)) > 1 {
		return false // most instructions would each widen a byte for themselves
	}
	switch user.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl:
		// No instruction goes between bytes and 64 bits.
		return v.Type != ir.I64 || v.Args[0].Type == ir.I32
	case ir.OpICmp:
		return v.Type != ir.I64 && (!signed || user.Pred.IsSigned() || user.Pred.IsEquality())
	case ir.OpSIToFP:
		return user.Type == ir.Float
	case ir.OpUIToFP:
		return user.Type == ir.Float && !signed
	case ir.OpZExt:
		return v.Op == ir.OpIntrinsic && !s.folded[user.ID]
	}
	return false
}

// isOnlyUse reports whether user, in v's own block, is all that uses v.
func (s *Shader) isOnlyUse(user, v *ir.Value) bool {
	return user.Block == v.Block && len(s.users.Of(v)) == 1
}

func (s *Shader) fusesProduct(user, v *ir.Value) bool {
	if user.Op != ir.OpFAdd && user.Op != ir.OpFSub || !s.isOnlyUse(user, v) || !(user.Flags & v.Flags).Has(ir.AllowContract) {
		return false
	}
	return !slices.ContainsFunc(user.Args, s.isFoldedProduct)
}

func (s *Shader) isFoldedProduct(v *ir.Value) bool { return v.Op == ir.OpFMul && s.isFolded(v) }

func (s *Shader) isFolded(v *ir.Value) bool { return !v.IsConstant() && s.folded[v.ID] }

// completesClamp recognizes min(max(x, 0), 1), which is saturation: both send a NaN to 0.
func (s *Shader) completesClamp(user, v *ir.Value) bool {
	isFloat := func(c *ir.Value, x float64) bool { return c.Op == ir.OpConst && c.Imm == ir.FloatBits(c.Type, x) }
	return s.isOnlyUse(user, v) && v.IsIntrinsic(ir.MaxNum) && isFloat(v.Args[1], 0) &&
		user.IsIntrinsic(ir.MinNum) && isFloat(user.Args[1], 1)
}
