package simt

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// findFolds marks the values that their users can absorb, as a source modifier, a narrow operand,
// the product of a mad, or a comparison made straight into the flag that is needed. This is folding into
// an instruction, not of constants. A value is folded only if every user absorbs it.
//
// It goes backwards, since whether a user absorbs an operand can depend on being absorbed itself.
func (s *Shader) findFolds() {
	s.folded, s.subDwords = make([]bool, s.f.NumValues()), make([]bool, s.f.NumValues())
	for _, b := range slices.Backward(s.f.Blocks) {
		for _, v := range slices.Backward(b.Instrs) {
			if absorbs := s.foldRule(v); absorbs != nil {
				refuses := func(user *ir.Value) bool { return s.isFoldedOffset(user) || !absorbs(s, user, v) }
				s.folded[v.ID] = !slices.ContainsFunc(s.users.Of(v), refuses)
				s.subDwords[v.ID] = s.folded[v.ID] && isSubDword(v) && s.Uniform(v) == s.Uniform(v.Args[0])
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
	case s.t.HasAddressOffsets && isOffset(v) && s.Uniform(v) == s.Uniform(v.Args[0]):
		return (*Shader).addsOffset
	case v.IsIntrinsic(ir.Carry) || v.IsIntrinsic(ir.Borrow):
		return (*Shader).takesIntegerNegation
	case isSmallID(v):
		return (*Shader).takesNarrow
	case v.IsIntrinsic(ir.MinNum) || v.IsIntrinsic(ir.MaxNum):
		return (*Shader).completesClamp
	case s.isGraphics() && v.IsIntrinsic(ir.Floor):
		return (*Shader).takesFraction
	case isSubDword(v) && s.Uniform(v) == s.Uniform(v.Args[0]):
		return (*Shader).takesSubDword
	case isComplement(v) && !s.t.HasTernaryIntegers && s.Uniform(v) == s.Uniform(v.Args[0]):
		return (*Shader).takesComplement
	case v.Op == ir.OpAnd && v.Type == ir.I32 && s.Uniform(v) == s.Uniform(v.Args[0]):
		return (*Shader).testsBits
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

// isSmallID reports whether v is a number that the thread has as a word.
func isSmallID(v *ir.Value) bool {
	return v.IsIntrinsic(ir.LocalID) || v.IsIntrinsic(ir.FirstLocalID) || v.IsIntrinsic(ir.LaneID)
}

// isOffset reports whether v adds a constant as a message would. See memory.OffsetAddresses.
func isOffset(v *ir.Value) bool {
	if v.Op != ir.OpAdd || v.Args[0].IsConstant() || v.Args[1].Op != ir.OpConst {
		return false
	}
	return v.Type == ir.I64 || v.Flags.Has(ir.NoUnsignedWrap) && v.Args[1].Int() > 0
}

// addsOffset reports whether user is a message that needs v only as its address, and has room for v's constant.
func (s *Shader) addsOffset(user, v *ir.Value) bool {
	return user.Block == v.Block && analysis.TakesOffset(user, v.Args[1].Int()) && !slices.Contains(user.Args[2:], v)
}

// isFoldedOffset is true of a sum that its messages compute. They need its other term as it is. Any other
// folded sum is part of an add3, whose user is no intrinsic.
func (s *Shader) isFoldedOffset(v *ir.Value) bool {
	return s.isFolded(v) && isOffset(v) && len(s.users.Of(v)) > 0 && s.users.Of(v)[0].Op == ir.OpIntrinsic
}

func (s *Shader) takesFloatModifier(user, _ *ir.Value) bool {
	switch user.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFCmp, ir.OpFPToSI, ir.OpFPToUI, ir.OpFPExt, ir.OpFPTrunc:
		return true
	case ir.OpFNeg:
		return s.folded[user.ID]
	case ir.OpIntrinsic:
		id := user.Intrinsic()
		isFloatInstruction := formOf(id).Op != 0 && user.Type.IsFloat()
		isFoldedAbs := id == ir.FAbs && s.folded[user.ID]
		return isFloatInstruction || id == ir.FMA || id == ir.FMulAdd || isFoldedAbs
	}
	return false
}

func isComplement(v *ir.Value) bool {
	return v.Op == ir.OpXor && v.Type == ir.I32 && v.Args[1].IsInt(-1) && !v.Args[0].IsConstant()
}

// takesComplement reports whether user is logic, to which a source's negation means "not". Where there is bfn, that does more.
func (s *Shader) takesComplement(user, _ *ir.Value) bool {
	return isLogic(user) && !isComplement(user) && !s.subDwords[user.ID]
}

func (s *Shader) takesIntegerNegation(user, _ *ir.Value) bool {
	return user.Op == ir.OpAdd || user.Op == ir.OpSub
}

// takesNarrow reports whether user gives the same result from the operand of the extension v.
// The hardware extends each source by its own signedness and computes exactly.
func (s *Shader) takesNarrow(user, v *ir.Value) bool {
	signed := v.Op == ir.OpSExt || v.Op == ir.OpAShr
	subDword, _ := subDwordOf(v)
	extendsByte := v.Op != ir.OpIntrinsic && v.Args[0].Type.Bits < 16
	isByte := subDword == gen.B || subDword == gen.UB || extendsByte
	if isByte && len(s.users.Of(v)) > 1 {
		return false // most instructions would each widen a byte for themselves
	}
	if s.subDwords[user.ID] || isComplement(user) && s.folded[user.ID] {
		return false // its place may be wider than v's operand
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

// subDwordOf says which byte or word of its operand a mask or a shift leaves in its low bits, if any.
func subDwordOf(v *ir.Value) (t gen.Type, index int) {
	if v.Type != ir.I32 || !v.Op.IsBinary() || v.Args[0].IsConstant() || v.Args[1].Op != ir.OpConst {
		return gen.NoType, 0
	}
	n := v.Args[1].Imm
	isShift := v.Op == ir.OpLShr || v.Op == ir.OpAShr
	switch {
	case v.Op == ir.OpAnd && n == math.MaxUint8:
		return gen.UB, 0
	case v.Op == ir.OpAnd && n == math.MaxUint16:
		return gen.UW, 0
	case isShift && (n == 8 || n == 24):
		return gen.IntType(1, v.Op == ir.OpAShr), int(n / 8)
	case isShift && n == 16:
		return gen.IntType(2, v.Op == ir.OpAShr), 1
	}
	return gen.NoType, 0
}

func isSubDword(v *ir.Value) bool {
	t, _ := subDwordOf(v)
	return t != gen.NoType
}

// takesSubDword reports whether user can read a sub-dword in place of v: because it looks at no other bits
// of v, or because those only extend the sub-dword.
func (s *Shader) takesSubDword(user, v *ir.Value) bool {
	t, _ := subDwordOf(v)
	switch bits := 8 * t.Size(); {
	case user.Op == ir.OpTrunc:
		return user.Type != ir.I1 && user.Type.Bits <= bits
	case user.Op == ir.OpAnd && user.Args[1].Op == ir.OpConst && user.Args[1].Imm>>bits == 0:
		return true
	}
	// A shift by 8 leaves two more bytes above its sub-dword.
	return !v.Args[1].IsInt(8) && s.takesNarrow(user, v)
}

// testsBits reports whether user only asks if the "and" v leaves any bit, which v can put in the flag by itself.
func (s *Shader) testsBits(user, v *ir.Value) bool {
	return user.Op == ir.OpICmp && user.Pred.IsEquality() && user.Args[1].IsInt(0) && s.folded[user.ID] && s.isOnlyUse(user, v)
}

// isBitTest reports whether v is a compare that has absorbed an "and" so.
func (s *Shader) isBitTest(v *ir.Value) bool {
	return v.Op == ir.OpICmp && v.Args[0].Op == ir.OpAnd && s.isFolded(v.Args[0]) && !s.subDwords[v.Args[0].ID]
}

// isOnlyUse reports whether user, in v's own block, is all that uses v.
func (s *Shader) isOnlyUse(user, v *ir.Value) bool {
	return user.Block == v.Block && len(s.users.Of(v)) == 1
}

// fusesProduct reports whether user and the product v may become one mad, which rounds only once.
func (s *Shader) fusesProduct(user, v *ir.Value) bool {
	adds := user.Op == ir.OpFAdd || user.Op == ir.OpFSub
	mayContract := (user.Flags & v.Flags).Has(ir.AllowContract)
	return adds && mayContract && s.isOnlyUse(user, v) && !slices.ContainsFunc(user.Args, s.isFoldedProduct)
}

func (s *Shader) isFoldedProduct(v *ir.Value) bool { return v.Op == ir.OpFMul && s.isFolded(v) }

func (s *Shader) isFolded(v *ir.Value) bool { return !v.IsConstant() && s.folded[v.ID] }

// completesClamp recognizes min(max(x, 0), 1), which is saturation: both send a NaN to 0.
func (s *Shader) completesClamp(user, v *ir.Value) bool {
	isFloat := func(c *ir.Value, x float64) bool { return c.Op == ir.OpConst && c.Imm == ir.FloatBits(c.Type, x) }
	return s.isOnlyUse(user, v) && v.IsIntrinsic(ir.MaxNum) && isFloat(v.Args[1], 0) &&
		user.IsIntrinsic(ir.MinNum) && isFloat(user.Args[1], 1)
}
