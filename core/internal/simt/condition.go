package simt

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A thread has only two or four flag registers, so no value lives in one. A condition is computed into
// a flag just before the select or branch that tests it. A chain of "and" and "or" needs no second
// flag: a compare that is predicated on the flag that it writes changes only the channels still
// undecided. A boolean that is needed in any other way lives in a general register.
//
//	%a = icmp slt i32 %x, 10          cmp.lt P x 10
//	%b = icmp eq i32 %y, 0       (!P) cmp.eq P y 0
//	%c = or i1 %a, %b
//	br i1 %c, ...                 (P) goto ...

// testedFlag is a flag that holds a condition, or its opposite.
type testedFlag struct {
	flag     visa.VarID
	inverted bool
	// of and scalar say what the flag was computed from, and in which shape.
	of     *ir.Value
	scalar bool
}

// predicate returns in, predicated on the condition.
func (t testedFlag) predicate(in visa.Inst) visa.Inst {
	in.Flag, in.Pred = t.flag, gen.Predicate{Mode: gen.PredEach, Invert: t.inverted}
	return in
}

// maxChain bounds a chain of conditions, and so the recursion over it.
const maxChain = 8

func isChain(v *ir.Value) bool { return v.Type == ir.I1 && (v.Op == ir.OpAnd || v.Op == ir.OpOr) }

func isNot(v *ir.Value) bool { return v.Type == ir.I1 && v.Op == ir.OpXor && v.Args[1].IsInt(1) }

func isCondition(v *ir.Value) bool { return v.Op.IsCompare() || isChain(v) || isNot(v) }

// testsFlag reports whether user takes the condition v from a flag.
func (s *Shader) testsFlag(user, v *ir.Value) bool {
	switch {
	case user.Block != v.Block:
		return false
	case user.Op == ir.OpCondBr, user.IsIntrinsic(ir.WriteTarget):
		return true
	case user.Op == ir.OpSelect:
		// A compare is cheap enough to repeat for each select, and a chain is not.
		return user.Args[1] != v && user.Args[2] != v && (v.Op.IsCompare() || s.isOnlyUse(user, v) ||
			s.isGraphics() && s.isTestedInARow(v))
	case !isCondition(user) || user.Op.IsCompare() || !s.folded[user.ID] || !s.isOnlyUse(user, v):
		return false
	case user.Args[0] == v: // the start of a folded chain, or what a folded "not" inverts
		return s.chainDepth(user) < maxChain
	}
	// The second operand of a chain is one compare, which must be able to match the flag's sense.
	_, canInvert := isel.ConditionFor(v.Pred.Inverse())
	_, direct := isel.ConditionFor(v.Pred)
	return v.Op.IsCompare() && (direct && canInvert || direct && s.leavesFlagUninverted(user.Args[0]))
}

// chainDepth counts the folded conditions that v is nested in.
func (s *Shader) chainDepth(v *ir.Value) (depth int) {
	for ; isCondition(v) && len(s.users.Of(v)) == 1 && depth < maxChain; depth++ {
		v = s.users.Of(v)[0]
	}
	return depth
}

// leavesFlagUninverted reports whether testing v is sure to put v itself in the flag, and not its opposite.
func (s *Shader) leavesFlagUninverted(v *ir.Value) bool {
	for range maxChain {
		if !isChain(v) {
			break
		}
		v = v.Args[0]
	}
	_, direct := isel.ConditionFor(v.Pred)
	return !isCondition(v) || v.Op.IsCompare() && direct
}

// newFlag ends the life of the previous flag, and returns another for the current shape.
func (g *generator) newFlag() visa.VarID {
	g.lastFlag = testedFlag{}
	if g.scalar {
		return g.k.NewFlag(1)
	}
	return g.k.NewFlag(g.k.SIMD)
}

// test puts a condition in a flag, in the current shape.
func (g *generator) test(v *ir.Value) testedFlag {
	if g.lastFlag.of != v || g.lastFlag.scalar != g.scalar {
		pos, before := g.pos, g.lastFlag
		t := g.evaluate(v, g.newFlag(), before)
		t.of, t.scalar = v, g.scalar
		g.lastFlag, g.pos = t, pos
	}
	return g.lastFlag
}

// evaluate computes v into flag: from its operands if it is folded, and otherwise from its register. A chain
// whose start is still in the flag from before goes on in that one.
func (g *generator) evaluate(v *ir.Value, flag visa.VarID, before testedFlag) testedFlag {
	switch {
	case before.of == v && before.scalar == g.scalar && !before.inverted:
		return before
	case !g.isFolded(v):
		g.compareInto(visa.Inst{Flag: flag}, gen.CondNE, g.place(v), imm(gen.D, 0))
		return testedFlag{flag: flag}
	case v.Op.IsCompare():
		g.pos = v.Pos
		return g.evaluateCompare(v, flag)
	}
	t := g.evaluate(v.Args[0], flag, before)
	if isNot(v) {
		t.inverted = !t.inverted
		return t
	}
	// An "and" is undecided where its first operand holds, and an "or" where it does not.
	undecided := testedFlag{flag: t.flag, inverted: t.inverted != (v.Op == ir.OpOr)}.predicate(visa.Inst{})
	second, pred := v.Args[1], ir.NE
	var x, y place
	if g.isFolded(second) {
		g.pos, pred = second.Pos, second.Pred
		x, y = g.compared(second)
	} else {
		g.pos = v.Pos
		x, y = g.place(second), imm(gen.D, 0)
	}
	if t.inverted {
		pred = pred.Inverse()
	}
	cond, _ := isel.ConditionFor(pred)
	g.testInto(undecided, second, cond, x, y)
	return t
}

// compared finds the operands of a compare.
func (g *generator) compared(v *ir.Value) (x, y place) {
	if v.Op == ir.OpFCmp {
		return g.place(v.Args[0]), g.place(v.Args[1])
	}
	signed := v.Pred.IsSigned() || v.Pred.IsEquality()
	if g.isBitTest(v) {
		v = v.Args[0]
	}
	return g.integer(v.Args[0], signed), g.integer(v.Args[1], signed)
}

// evaluateCompare computes a compare into flag. A predicate on floats that no condition modifier tests
// becomes its inverse, or two compares.
func (g *generator) evaluateCompare(v *ir.Value, flag visa.VarID) testedFlag {
	t, pred := testedFlag{flag: flag}, v.Pred
	plain := visa.Inst{Flag: flag}
	if _, direct := isel.ConditionFor(pred); !direct && pred&ir.IfUnordered != 0 {
		t.inverted, pred = true, pred.Inverse()
	}
	x, y := g.compared(v)
	switch cond, _ := isel.ConditionFor(pred); pred {
	case ir.FFalse:
		g.compareInto(plain, gen.CondLT, x, x)
	case ir.FONE: // x < y, or else x > y
		g.compareInto(plain, gen.CondLT, x, y)
		g.compareInto(testedFlag{flag: flag, inverted: true}.predicate(plain), gen.CondGT, x, y)
	case ir.FORD:
		// Only a NaN differs from itself.
		g.compareInto(plain, gen.CondEQ, x, x)
		if other := v.Args[1]; other != v.Args[0] && (other.Op != ir.OpConst || math.IsNaN(other.Float())) {
			g.compareInto(testedFlag{flag: flag}.predicate(plain), gen.CondEQ, y, y)
		}
	default:
		g.testInto(plain, v, cond, x, y)
	}
	return t
}

// testInto is compareInto for the operands that [generator.compared] has found for v.
func (g *generator) testInto(in visa.Inst, v *ir.Value, cond gen.Cond, x, y place) {
	if !g.isBitTest(v) {
		g.compareInto(in, cond, x, y)
		return
	}
	in.Op, in.Cond = gen.And, cond
	g.emit(in, broadcast(visa.Arch(gen.Null, gen.D)), x, y)
}

// compareInto emits a compare whose only result is the flag that in names.
func (g *generator) compareInto(in visa.Inst, cond gen.Cond, x, y place) {
	in.Op, in.Cond = gen.Cmp, cond
	g.emit(in, broadcast(visa.Arch(gen.Null, x.typ())), x, y)
}

// compareToMask emits a compare that writes all ones or zeros to dst, and returns its flag.
func (g *generator) compareToMask(cond gen.Cond, dst, x, y place) visa.VarID {
	if x.typ().IsFloat() {
		dst = dst.as(gen.F)
	}
	flag := g.newFlag()
	g.emit(visa.Inst{Op: gen.Cmp, Cond: cond, Flag: flag}, dst, x, y)
	return flag
}

// materialize computes a compare into a register.
func (g *generator) materialize(v *ir.Value) {
	dst := g.define(v)
	operand := v.Args[0].Type
	t := testedFlag{}
	if cond, direct := isel.ConditionFor(v.Pred); direct && operand.Bits <= 32 && operand != ir.Half {
		x, y := g.compared(v)
		t.flag = g.compareToMask(cond, dst, x, y)
	} else {
		t = g.evaluateCompare(v, g.newFlag())
		g.emit(t.predicate(visa.Inst{Op: gen.Sel}), dst, imm(gen.D, -1), imm(gen.D, 0))
	}
	t.of, t.scalar = v, g.scalar
	g.lastFlag = t
}
