package lower

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// ExpandIntrinsics rewrites the scalar intrinsics, conversions, divisions and i1 arithmetic that no
// instruction does. What needs the built-in library, such as a sine, is not its business.
//
// It leaves plain arithmetic, minima, maxima and abs in whatever width they had, for
// LegalizeIntegers, PromoteInt8 and EmulateInt64.
func ExpandIntrinsics(f *ir.Func, t *target.Target) (changed bool) {
	before := f.Edits()
	e := &expander{target: t}
	replaceWithBlocks(f, e.needsWaveLoop, waveLoop)
	// An expansion may use simpler operations that need expanding too, but only a few levels deep.
	for again := true; again; {
		again = false
		rewrite(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
			result := e.expand(b, v)
			again = again || result != v
			return result
		})
	}
	return f.Edits() > before
}

type expander struct{ target *target.Target }

func (e *expander) expand(b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case v.IsIntrinsic(ir.SubGroupID) && (!e.target.GeneratesLocalIDs || b.Func.IsShader()):
		return SubGroupFromIDs(b, [3]int{})
	case len(v.Args) == 0 || isComposite(v.Type) || isComposite(v.Args[0].Type):
		return v
	case v.Op == ir.OpIntrinsic:
		return e.intrinsic(b, v)
	case v.Op.IsCast():
		return e.conversion(b, v)
	case v.Args[0].Type == ir.I1:
		return expandBoolean(b, v)
	case isDivision(v.Op) && v.Type.Bits < 32:
		extend := ir.OpZExt
		if v.Op == ir.OpSDiv || v.Op == ir.OpSRem {
			extend = ir.OpSExt
		}
		wide := b.Binary(v.Op, b.Resize(extend, v.Args[0], ir.I32), b.Resize(extend, v.Args[1], ir.I32))
		return b.Cast(ir.OpTrunc, wide, v.Type)
	}
	return v
}

func (e *expander) intrinsic(b *ir.Builder, v *ir.Value) *ir.Value {
	switch id, x := v.Intrinsic(), v.Args[0]; id {
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		if v.Type == ir.I1 {
			return b.Select(b.Compare(FirstWinsIf[id], x, v.Args[1]), x, v.Args[1])
		}
	case ir.Abs:
		if v.Type == ir.I1 {
			return x
		}
	case ir.Ctlz, ir.Cttz, ir.Ctpop, ir.BitReverse:
		if v.Type != ir.I32 {
			return bitOperations[id](b, x)
		}
	case ir.BSwap:
		return swapBytes(b, x)
	case ir.FShl, ir.FShr:
		if v.Type != ir.I32 || !e.target.HasRotate || !ir.Same(x, v.Args[1]) {
			return funnelShift(b, id, x, v.Args[1], v.Args[2])
		}
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		if v.Type != ir.I16 && v.Type != ir.I32 {
			return saturate(b, id, x, v.Args[1])
		}
	case ir.SMulHigh, ir.UMulHigh:
		if v.Type != ir.I32 {
			return multiplyHigh(b, id, x, v.Args[1])
		}
	case ir.SCmp:
		return threeWay(b, ir.SLT, x, v.Args[1], v.Type)
	case ir.UCmp:
		return threeWay(b, ir.ULT, x, v.Args[1], v.Type)
	case ir.FPToSISat, ir.FPToUISat:
		return saturateFloat(b, v)
	default:
		if isWave(id) {
			return e.wave(b, v)
		}
		return expandFloat(b, v)
	}
	return v
}

// expandBoolean leaves flags only the logic that they have. As a signed number, true is -1.
func expandBoolean(b *ir.Builder, v *ir.Value) *ir.Value {
	switch x := v.Args[0]; v.Op {
	case ir.OpAdd, ir.OpSub:
		return b.Binary(ir.OpXor, x, v.Args[1])
	case ir.OpMul:
		return b.Binary(ir.OpAnd, x, v.Args[1])
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv:
		// The only count that is defined is 0, and the only divisor true.
		return x
	case ir.OpURem, ir.OpSRem:
		return ir.ConstBool(false)
	case ir.OpICmp:
		return compareBooleans(b, v.Pred, x, v.Args[1])
	}
	return v
}

func compareBooleans(b *ir.Builder, pred ir.Pred, x, y *ir.Value) *ir.Value {
	if pred.IsSigned() {
		pred = pred.Unsigned().Swapped()
	}
	if pred == ir.UGT || pred == ir.UGE {
		pred, x, y = pred.Swapped(), y, x
	}
	switch pred {
	case ir.NE:
		return b.Binary(ir.OpXor, x, y)
	case ir.EQ:
		return b.Binary(ir.OpXor, b.Not(x), y)
	case ir.ULT:
		return b.Binary(ir.OpAnd, b.Not(x), y)
	}
	return b.Binary(ir.OpOr, b.Not(x), y)
}
