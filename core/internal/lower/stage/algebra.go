package stage

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// inexact marks arithmetic that may be rearranged as if it were on real numbers. Vulkan and OpenGL allow that for all
// that is not `precise` (Vulkan, "Precision and Operation of SPIR-V Instructions").
const inexact = ir.AllowReassoc | ir.NoSignedZeros

// Simplify folds what only a shader may, or what mostly shaders have. It takes scalars, and runs both before the shader
// is lowered and after.
func (s *Shader) Simplify() (changed bool) {
	uses := s.f.UseCounts()
	isUsedOnce := func(v *ir.Value) bool { return int(v.ID) >= len(uses) || uses[v.ID] == 1 }
	return s.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		var simpler *ir.Value
		switch {
		case v.Type.IsVector():
		case v.Op == ir.OpFPToSI, v.Op == ir.OpFPToUI, v.IsIntrinsic(ir.Floor):
			simpler = wholePixel(b, v)
		case v.Op == ir.OpSDiv, v.Op == ir.OpSRem:
			simpler = divideID(b, v)
		case v.Op == ir.OpSelect:
			simpler = mergeSelects(b, v, isUsedOnce)
		case v.Type == ir.I1 && (v.Op == ir.OpAnd || v.Op == ir.OpOr):
			simpler = simplifyCondition(b, v)
		case !v.Flags.Has(inexact):
		case v.Op == ir.OpFMul:
			simpler = simplifyProduct(b, v)
		case v.Op == ir.OpFAdd, v.Op == ir.OpFSub:
			simpler = simplifySum(b, v)
		}
		if simpler == nil {
			return v
		}
		return simpler
	})
}

func isFloat(v *ir.Value, x float64) bool { return v.Op == ir.OpConst && v.Float() == x }

// withConstant takes apart an inexact operation whose second operand is a constant.
func withConstant(v *ir.Value, op ir.Op) (x *ir.Value, c float64, matches bool) {
	if v.Op != op || !v.Flags.Has(inexact) || v.Args[1].Op != ir.OpConst {
		return nil, 0, false
	}
	return v.Args[0], v.Args[1].Float(), true
}

// like emits another operation with the freedoms of v.
func like(b *ir.Builder, v *ir.Value, op ir.Op, x *ir.Value, c float64) *ir.Value {
	made := b.Binary(op, x, ir.ConstFloat(v.Type, c))
	made.Flags = v.Flags
	return made
}

// isModerate holds for a constant that any type of float has room for, so that merging it loses only a rounding.
// A program that adds a larger one and takes it away again means to round.
func isModerate(c float64, t *ir.Type) bool {
	limit := math.Ldexp(1, t.SignificandBits()-4)
	return math.Abs(c) <= limit && math.Abs(c) >= 1/limit
}

func simplifyProduct(b *ir.Builder, v *ir.Value) *ir.Value {
	x, c, hasConstant := withConstant(v, ir.OpFMul)
	switch {
	case !hasConstant:
		return nil
	case c == 0:
		return v.Args[1]
	case c == 1:
		return x
	case c == -1:
		return b.Emit(ir.OpFNeg, v.Type, x)
	}
	if inner, d, isScaled := withConstant(x, ir.OpFMul); isScaled && isModerate(c*d, v.Type) {
		return like(b, v, ir.OpFMul, inner, c*d)
	}
	return nil
}

func simplifySum(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case isFloat(y, 0):
		return x
	case v.Op == ir.OpFSub && isFloat(x, 0):
		return b.Emit(ir.OpFNeg, v.Type, y)
	case v.Op == ir.OpFSub:
		return nil
	case y.Op != ir.OpConst:
		return mixOfConstants(b, v)
	}
	inner, d, isShifted := withConstant(x, ir.OpFAdd)
	if c := y.Float(); isShifted && isModerate(c, v.Type) && isModerate(d, v.Type) {
		return like(b, v, ir.OpFAdd, inner, c+d)
	}
	return nil
}

// mixOfConstants makes one multiply-add of a*high + (low - a*low), which is how GLSL's mix is written out.
func mixOfConstants(b *ir.Builder, v *ir.Value) *ir.Value {
	for i, rest := range v.Args {
		if rest.Op != ir.OpFSub || !rest.Flags.Has(inexact) || rest.Args[0].Op != ir.OpConst {
			continue
		}
		a, high, isRising := withConstant(v.Args[1-i], ir.OpFMul)
		other, low, isFalling := withConstant(rest.Args[1], ir.OpFMul)
		// The end at high must survive the subtraction.
		if isRising && isFalling && a == other && isFloat(rest.Args[0], low) && math.Abs(low) <= 16*math.Abs(high) {
			return like(b, v, ir.OpFAdd, like(b, v, ir.OpFMul, a, high-low), low)
		}
	}
	return nil
}

func isSystemValue(v *ir.Value, usages ...graphics.Usage) bool {
	for _, usage := range usages {
		if v.IsIntrinsic(ir.SystemValue) && v.Args[0].IsInt(int64(usage)) {
			return true
		}
	}
	return false
}

// wholePixel simplifies a rounding of a pixel's x or y, as in ivec2(gl_FragCoord.xy). The hardware gives those as words.
func wholePixel(b *ir.Builder, v *ir.Value) *ir.Value {
	x := v.Args[0]
	if x.Op == ir.OpUIToFP && x.Type == ir.Float {
		if whole := x.Args[0]; whole.Op == ir.OpZExt && whole.Args[0].Type == ir.I16 && whole.Type == v.Type {
			return whole
		}
	}
	if x.Op != ir.OpFAdd || x.Type != ir.Float || !isFloat(x.Args[1], 0.5) ||
		!isSystemValue(x.Args[0], graphics.PositionX, graphics.PositionX+1) {
		return nil
	}
	switch v.Type {
	case ir.Float:
		return x.Args[0]
	case ir.I32:
		// The mask tells the optimizer the range, and goes when the position has been lowered.
		return b.BinaryInt(ir.OpAnd, b.Cast(ir.OpFPToUI, x.Args[0], ir.I32), math.MaxUint16)
	}
	return nil
}

// divideID divides without a sign what counts vertices, instances or primitives.
func divideID(b *ir.Builder, v *ir.Value) *ir.Value {
	id, divisor := v.Args[0], v.Args[1]
	isID := isSystemValue(id, graphics.VertexID, graphics.InstanceID, graphics.PrimitiveID, graphics.ControlPoint)
	switch {
	case !isID || v.Type != ir.I32 || divisor.Op != ir.OpConst || divisor.Int() <= 0:
		return nil
	case v.Op == ir.OpSDiv:
		return b.Binary(ir.OpUDiv, id, divisor)
	}
	return b.Binary(ir.OpURem, id, divisor)
}

// mergeSelects makes one of two selects that share an operand, as a function with early returns leaves them.
//
//	c ? x : (d ? x : y)    becomes    c || d ? x : y
func mergeSelects(b *ir.Builder, v *ir.Value, isUsedOnce func(*ir.Value) bool) *ir.Value {
	for _, at := range [...]int{1, 2} {
		inner, shared := v.Args[at], v.Args[3-at]
		if inner.Op != ir.OpSelect || inner.Block != v.Block || !isUsedOnce(inner) {
			continue
		}
		for _, innerAt := range [...]int{1, 2} {
			if !ir.Same(inner.Args[innerAt], shared) {
				continue
			}
			picksShared := b.Binary(ir.OpOr, negatedIf(b, at == 1, v.Args[0]), negatedIf(b, innerAt == 2, inner.Args[0]))
			return b.Select(picksShared, shared, inner.Args[3-innerAt])
		}
	}
	return nil
}

func negatedIf(b *ir.Builder, negates bool, condition *ir.Value) *ir.Value {
	if negates {
		return b.Not(condition)
	}
	return condition
}

// isNegation reports whether the hardware computes the opposite of a condition: it has no "not less than" for floats.
func isNegation(v *ir.Value) bool {
	isUnordered := v.Op == ir.OpFCmp && v.Pred&ir.IfUnordered != 0 && v.Pred != ir.FUNE
	return isUnordered || v.Op == ir.OpXor && v.Args[1].IsInt(1)
}

// simplifyCondition turns !c && !d into !(c || d), and the same for "or". A select or a branch takes a negation for free.
func simplifyCondition(b *ir.Builder, v *ir.Value) *ir.Value {
	if !isNegation(v.Args[0]) || !isNegation(v.Args[1]) {
		// A chain of compares shares one flag if each link is the first operand of the next.
		if first, second := v.Args[0], v.Args[1]; first.Op.IsCompare() && (second.Op == ir.OpAnd || second.Op == ir.OpOr) {
			v.Args[0], v.Args[1] = second, first
		}
		return nil
	}
	opposite := func(c *ir.Value) *ir.Value {
		if c.Op == ir.OpXor {
			return c.Args[0]
		}
		return b.Compare(c.Pred.Inverse(), c.Args[0], c.Args[1])
	}
	dual := ir.OpOr
	if v.Op == ir.OpOr {
		dual = ir.OpAnd
	}
	return b.Not(b.Binary(dual, opposite(v.Args[0]), opposite(v.Args[1])))
}
