package lower

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// CheckLegal raises an error for the first thing in f that the back end does not take. Its rules
// are the definition of legal IR.
//
// One cause leaves many traces: a call that stays keeps its pointer and vector arguments too. So
// the checks run in turn over the whole function, those that name causes first.
func CheckLegal(f *ir.Func, t *target.Target) {
	c := legality{t}
	checks := [...]func(*ir.Value) *diag.Error{
		checkCall, c.imageCheck(f), c.checkDouble, c.checkSubGroupUnits, checkTypes, c.checkOperation,
	}
	for _, check := range checks {
		for v := range f.Instructions {
			if err := check(v); err != nil {
				err.Pos = positionOf(f, v)
				err.Raise()
			}
		}
	}
}

type legality struct{ *target.Target }

func illegal(format string, args ...any) *diag.Error { return diag.Errorf(diag.Pos{}, format, args...) }

func (c legality) checkDouble(v *ir.Value) *diag.Error {
	isDouble := func(t *ir.Type) bool { return t == ir.Double }
	if c.HasDouble || !touches(v, isDouble) || isHalving(v) || v.IsIntrinsic(ir.Pair) || givesPayload(v) {
		return nil
	}
	others := target.Names(func(t *target.Target) bool { return t.HasDouble })
	return illegal("%s has no 64-bit floating point", c.Name).
		WithNote("compile for %s, or use float: in OpenCL C, 0.5 is a double and 0.5f a float", diag.Alternatives(others))
}

func isHalving(v *ir.Value) bool { return v.IsIntrinsic(ir.Low) || v.IsIntrinsic(ir.High) }

// givesPayload reports whether v only names a piece of a parameter.
func givesPayload(v *ir.Value) bool {
	if v.Op == ir.OpIntrinsic {
		id := v.Intrinsic()
		return id == ir.ArgumentWord || id == ir.ConstantBase || id == ir.GlobalBase || id == ir.PrintfBuffer
	}
	for v.Op == ir.OpExtractValue || v.Op == ir.OpExtractElement && v.Args[1].Op == ir.OpConst {
		v = v.Args[0]
	}
	return v.Op == ir.OpParam
}

func checkTypes(v *ir.Value) *diag.Error {
	for _, arg := range v.Args {
		if err := checkScalarType(arg.Type.Scalar()); err != nil {
			return err
		}
	}
	return checkScalarType(v.Type.Scalar())
}

func checkScalarType(t *ir.Type) *diag.Error {
	switch {
	case isOdd(t) || isWide(t): // LegalizeIntegers has removed them from everywhere else
		return illegal("the type %s is not supported in parameters or atomic operations", t).
			WithNote("use integers of 8, 16, 32 or 64 bits there")
	case t.Kind == ir.OtherKind:
		return illegal("the type %s is not supported", t)
	}
	return nil
}

func (c legality) checkOperation(v *ir.Value) *diag.Error {
	for _, arg := range v.Args {
		if arg.IsConstant() && !isLiteral(arg) && !isSymbol(arg) {
			return illegal("the constant expression in this %s is not supported", v.OperationName())
		}
	}
	if c.isLegal(v) {
		return nil
	}
	if v.Op == ir.OpIntrinsic && !hasConstantControls(v) {
		return illegal("%s needs valid constants to say what it does", v.Intrinsic())
	}
	switch {
	case len(v.Args) == 0:
		return illegal("%s is not supported on %s", v.OperationName(), c.Name)
	case v.Op.IsCast():
		return illegal("%s from %s to %s is not supported on %s", v.Op, v.Args[0].Type, v.Type, c.Name)
	case v.Type == ir.Void || v.Type == ir.I1:
		return illegal("%s of %s is not supported on %s", v.OperationName(), v.Args[0].Type, c.Name)
	}
	return illegal("%s of %s is not supported on %s", v.OperationName(), v.Type, c.Name)
}

// isSymbol reports whether x is the address of a variable or a function, or that as an integer.
func isSymbol(x *ir.Value) bool {
	if x.Op == ir.OpPtrToInt {
		x = x.Args[0]
	}
	return x.Op == ir.OpGlobal || x.Op == ir.OpFunc
}

// isInteger reports whether the ALU computes on t.
func (c legality) isInteger(t *ir.Type) bool {
	return t == ir.I16 || t == ir.I32 || t == ir.I64 && c.HasInt64
}

// isAddend reports whether the ALU can at least move, add and shift t.
func (c legality) isAddend(t *ir.Type) bool { return c.isInteger(t) || t == ir.I64 && c.HasInt64Add }

func (c legality) isNumber(t *ir.Type) bool { return c.isInteger(t) || t.IsFloat() }

func (c legality) converts(float, integer *ir.Type) bool {
	return (float == ir.Float || float == ir.Double) && c.isAddend(integer) && integer != ir.I16
}

func (c legality) isLegal(v *ir.Value) bool {
	t, from := v.Type, ir.Void
	if len(v.Args) > 0 {
		from = v.Args[0].Type
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpShl, ir.OpLShr, ir.OpAShr:
		return c.isAddend(from)
	case ir.OpICmp:
		return c.isInteger(from)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return c.isInteger(t) || t == ir.I1
	case ir.OpSelect, ir.OpFreeze:
		return c.isNumber(t) || t == ir.I1
	case ir.OpPhi:
		return c.isNumber(t) || t == ir.I1 || c.isAddend(t)
	case ir.OpMul:
		return t == ir.I16 || t == ir.I32
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return t == ir.I32 && c.HasIntegerDivide
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFNeg, ir.OpFCmp:
		return from.IsFloat()
	case ir.OpTrunc:
		return c.isAddend(from) && t != ir.I1
	case ir.OpZExt, ir.OpSExt:
		return c.isAddend(t)
	case ir.OpFPExt, ir.OpFPTrunc:
		return t == ir.Float || from == ir.Float
	case ir.OpFPToSI, ir.OpFPToUI:
		return c.converts(from, t)
	case ir.OpSIToFP, ir.OpUIToFP:
		return c.converts(t, from)
	case ir.OpBitcast:
		return c.isNumber(from) && c.isNumber(t)
	case ir.OpPtrToInt:
		return (t == ir.I64 || t == ir.I32) && (isSymbol(v) || givesPayload(v.Args[0]))
	case ir.OpExtractElement:
		return givesPayload(v) || isMovedWhole(v.Args[0]) && v.Args[1].Op == ir.OpConst
	case ir.OpExtractValue:
		return givesPayload(v)
	case ir.OpInsertElement:
		// Only to put together what one message, matrix product or return takes.
		isResult := t == v.Block.Func.Type.Elem && isWords(t)
		inChain := v.Args[2].Op == ir.OpConst && (v.Args[0].IsConstant() || v.Args[0].Op == v.Op)
		return inChain && (c.isMessageData(t) || isRows(t) || isResult)
	case ir.OpIntrinsic:
		return hasConstantControls(v) && c.isLegalIntrinsic(v)
	case ir.OpRet:
		return len(v.Args) == 0 || !v.Block.Func.Kernel && isWords(from)
	}
	return v.Op == ir.OpCall || v.Op == ir.OpBr || v.Op == ir.OpCondBr || v.Op == ir.OpUnreachable
}

// isMessageData reports whether one message moves a t for each channel: a byte, a word, up to four dwords, or
// through the load/store cache up to two doubles.
func (c legality) isMessageData(t *ir.Type) bool {
	if t.Scalar() == ir.Double {
		return c.HasLSC && t.Lanes() <= 2
	}
	isDwords := (t.Scalar() == ir.I32 || t.Scalar() == ir.Float) && t.Lanes() <= 4
	return isDwords || t == ir.I8 || t == ir.I16 || t == ir.Half
}

// hasConstantControls checks the operands that choose an instruction rather than feed it.
func hasConstantControls(v *ir.Value) bool {
	isConstant := func(indexes ...int) bool {
		return !slices.ContainsFunc(indexes, func(i int) bool { return v.Args[i].Op != ir.OpConst })
	}
	switch id := v.Intrinsic(); {
	case id >= ir.LocalID && id <= ir.GlobalOffset:
		return isConstant(0) && v.Args[0].Imm < 3
	case id == ir.MemFence || id == ir.SurfaceLoad || id == ir.SurfaceStore || id == ir.SurfaceCmpXchg:
		return isConstant(0)
	case id == ir.SurfaceAtomic:
		return isConstant(0, 2)
	case id == ir.PrivateAddress:
		return isConstant(0, 1)
	case id == ir.ArgumentWord || id == ir.IsFPClass:
		return isConstant(1)
	case id == ir.WaveClustered:
		return hasKnownWaveOp(v) && isConstant(2) && bits.OnesCount64(v.Args[2].Imm) == 1
	case isScan(id):
		return hasKnownWaveOp(v) && isConstant(2)
	case isWave(id):
		return hasKnownWaveOp(v)
	}
	return true
}

func (c legality) isLegalIntrinsic(v *ir.Value) bool {
	switch id, t := v.Intrinsic(), v.Type; id {
	case ir.FAbs, ir.FMA, ir.FMulAdd, ir.MinNum, ir.MaxNum:
		return t.IsFloat()
	case ir.Floor, ir.Ceil, ir.Trunc, ir.Rint:
		return t == ir.Float
	case ir.HWInv, ir.HWSqrt, ir.HWRsqrt, ir.HWExp2, ir.HWLog2, ir.HWSin, ir.HWCos, ir.HWDiv:
		return (t == ir.Float || t == ir.Half) && (id != ir.HWDiv || c.HasFloatDivide)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.Abs:
		return c.isInteger(t)
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		return t == ir.I16 || t == ir.I32
	case ir.Ctlz, ir.Cttz, ir.Ctpop, ir.BitReverse, ir.SMulHigh, ir.UMulHigh:
		return t == ir.I32
	case ir.FShl, ir.FShr:
		return t == ir.I32 && c.HasRotate && ir.Same(v.Args[0], v.Args[1])
	case ir.FPToSISat, ir.FPToUISat:
		return t == ir.I32 && c.converts(v.Args[0].Type, t)
	case ir.Pair:
		return t == ir.I64 || t == ir.Double
	case ir.Low, ir.High:
		return v.Args[0].Type == ir.I64 || v.Args[0].Type == ir.Double
	case ir.SurfaceLoad, ir.SurfaceStore, ir.SurfaceAtomic, ir.SurfaceCmpXchg:
		return c.isLegalMessage(v)
	case ir.ArrayLoad, ir.ArrayStore:
		return v.Block.Func.Kernel
	case ir.ImageSample:
		return v.Args[2].Type == ir.Float
	case ir.ArgumentWord, ir.BufferOffset:
		return v.Args[0].Op == ir.OpParam && !isComposite(t)
	default:
		if isWave(id) {
			return c.isNumber(t)
		}
		return id >= ir.Trap
	}
}

func (c legality) isLegalMessage(v *ir.Value) bool {
	flat := v.Surface() == ir.FlatSurface
	if address := v.Args[1].Type; flat && address != ir.I64 || !flat && address != ir.I32 {
		return false
	}
	switch v.Intrinsic() {
	case ir.SurfaceLoad:
		return c.isMessageData(v.Type)
	case ir.SurfaceStore:
		return c.isMessageData(v.Args[2].Type)
	case ir.SurfaceAtomic:
		if op := v.Args[2].Imm; op > uint64(ir.AtomicUMin) || op == uint64(ir.AtomicNand) {
			return false
		}
	}
	local := c.HasLocalCmpXchg64 && v.IsIntrinsic(ir.SurfaceCmpXchg) && v.Surface() == ir.LocalSurface
	return v.Type == ir.I32 || v.Type == ir.I64 && (flat || local)
}
