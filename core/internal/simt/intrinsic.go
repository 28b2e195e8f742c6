package simt

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// intrinsicForms adds to isel.IntrinsicForms.
var intrinsicForms = [ir.NumIntrinsics]isel.Form{
	ir.SAddSat: {Op: gen.Add, Options: gen.Saturate}, ir.UAddSat: {Op: gen.Add, Options: gen.Saturate, Unsigned: true},
	ir.SMulHigh: {Op: visa.MulHigh}, ir.UMulHigh: {Op: visa.MulHigh, Unsigned: true},
	ir.Ctlz: {Op: gen.Lzd, Unsigned: true}, ir.HWPow: {Op: gen.Math, Math: gen.MathPow},
}

func formOf(id ir.Intrinsic) isel.Form { return cmp.Or(isel.IntrinsicForms[id], intrinsicForms[id]) }

func (g *generator) intrinsic(v *ir.Value) {
	id := v.Intrinsic()
	switch form := formOf(id); {
	case form.Op != 0 && v.Type.IsFloat():
		g.floatIntrinsic(v, form)
	case form.Op != 0:
		g.integerIntrinsic(v, form)
	case !lean.Build && (id.IsStageOperation() || id.IsGradient()):
		g.stage.(*graphics).operation(v)
	case v.IsArrayAccess():
		g.accessArray(v)
	case v.IsMatrixMad():
		g.matrixMad(v)
	case id.Info().Effects&(ir.Reads|ir.Writes) != 0:
		g.message(v)
	case id.Info().Effects&ir.Convergent != 0:
		g.wave(v)
	default:
		p, isInput := g.stage.input(v)
		if isInput {
			g.bindInput(v, p)
		} else {
			g.sequence(v)
		}
	}
}

// bindInput makes v what the payload holds at p.
func (g *generator) bindInput(v *ir.Value, p place) {
	if v.IsIntrinsic(ir.ArgumentWord) {
		g.readAt(v, p)
		return
	}
	g.extend(v, p)
}

func (g *generator) floatIntrinsic(v *ir.Value, form isel.Form) {
	switch {
	case g.folded[v.ID]: // the max of a clamp, which its min turns into saturation, or the floor of a fraction
	case v.IsIntrinsic(ir.MinNum) && v.Args[0].IsIntrinsic(ir.MaxNum) && g.isFolded(v.Args[0]):
		if g.isGraphics() && g.saturateAtSource(v, v.Args[0].Args[0]) {
			return
		}
		g.emit(visa.Inst{Op: gen.Mov, Options: gen.Saturate}, g.define(v), g.inRegister(g.place(v.Args[0].Args[0])))
	case len(v.Args) == 2:
		g.emit(form.Inst(), g.define(v), g.place(v.Args[0]), g.place(v.Args[1]))
	default:
		g.emit(form.Inst(), g.define(v), g.place(v.Args[0]))
	}
}

func (g *generator) integerIntrinsic(v *ir.Value, form isel.Form) {
	dst := g.define(v).signed(!form.Unsigned)
	x := g.integer(v.Args[0], !form.Unsigned)
	if len(v.Args) == 1 || v.Args[1].Type == ir.I1 { // the second operand of ctlz is only a hint
		g.emit(form.Inst(), dst, x)
		return
	}
	g.emit(form.Inst(), dst, x, g.integer(v.Args[1], !form.Unsigned))
}

// sequence emits the intrinsics that are more than an opcode.
func (g *generator) sequence(v *ir.Value) {
	arg := func(i int) place { return g.place(v.Args[i]) }
	unsigned := func(i int) place { return g.integer(v.Args[i], false) }
	switch id := v.Intrinsic(); id {
	case ir.FAbs:
		g.changeSign(v, gen.Abs)
	case ir.FMA, ir.FMulAdd:
		g.op(gen.Mad, g.define(v), arg(2), arg(0), arg(1))
	case ir.RoundToBFloat:
		g.op(gen.Mov, g.define(v).as(gen.BF), g.inRegister(arg(0)))
	case ir.RoundToTF32:
		g.op(gen.Mov, g.define(v).as(gen.TF32), g.inRegister(arg(0)))
	case ir.DotOfBytes:
		// An immediate factor could be narrowed to a word, which has other bytes.
		flags := v.DotFlags()
		factor := func(i int) place { return g.inRegister(g.integer(v.Args[i], flags.Signed(i))) }
		signed := flags.Signed(0)
		g.emit(isel.DotInst(flags), g.define(v).signed(signed), g.integer(v.Args[0], signed), factor(1), factor(2))
	case ir.FPToSISat, ir.FPToUISat:
		g.op(gen.Mov, g.define(v).signed(id == ir.FPToSISat), g.inRegister(arg(0)))
	case ir.Abs:
		x := g.inRegister(g.integer(v.Args[0], true))
		x[0].Mod, x[1].Mod = gen.Abs, gen.Abs
		g.op(gen.Mov, g.define(v), x)
	case ir.Cttz:
		if v.Args[0].IsIntrinsic(ir.SIMDWidth) {
			g.alias(v, imm(gen.D, int64(bits.TrailingZeros(uint(g.k.SIMD)))))
			return
		}
		// fbl gives all ones for zero.
		lowest := g.temp("", gen.UD)
		g.op(gen.Fbl, lowest, unsigned(0))
		g.emit(isel.IntrinsicForms[ir.UMin].Inst(), g.define(v).signed(false), lowest, imm(gen.UD, 32))
	case ir.SSubSat:
		dst := g.define(v)
		x, y := g.integer(v.Args[0], true), g.integer(v.Args[1], true)
		g.emit(intrinsicForms[ir.SAddSat].Inst(), dst, x, g.inRegister(y).negated())
	case ir.USubSat:
		// max(x, y) - y is 0 where x - y would wrap.
		larger := g.temp("", unsigned(0).typ())
		g.emit(isel.IntrinsicForms[ir.UMax].Inst(), larger, unsigned(0), unsigned(1))
		g.op(gen.Add, g.define(v), larger.signed(true), g.integer(v.Args[1], true).negated())
	case ir.FShl:
		g.op(gen.Rol, g.define(v).signed(false), unsigned(0), unsigned(2))
	case ir.FShr:
		g.op(gen.Ror, g.define(v).signed(false), unsigned(0), unsigned(2))
	case ir.Carry:
		g.setIfBelow(v, g.sumOf(v), unsigned(0))
	case ir.Borrow:
		g.setIfBelow(v, unsigned(0), unsigned(1))
	case ir.Pair:
		dst := g.define(v)
		g.op(gen.Mov, dst.piece(gen.UD, 0), unsigned(0))
		g.op(gen.Mov, dst.piece(gen.UD, 1), unsigned(1))
	case ir.Low:
		g.alias(v, arg(0).piece(gen.D, 0))
	case ir.High:
		g.alias(v, arg(0).piece(gen.D, 1))
	case ir.LaneID:
		g.extend(v, g.spread(g.laneIDs))
	case ir.SIMDWidth:
		g.alias(v, imm(gen.D, int64(g.k.SIMD)))
	default:
		unsupported(v)
	}
}

// sumOf returns the sum whose carry v is. The program nearly always wants that too, and has computed it.
func (g *generator) sumOf(v *ir.Value) place {
	x, y := v.Args[0], v.Args[1]
	const nearby = 4
	at := int(v.ID - v.Block.Instrs[0].ID) // instructions are numbered in order
	for _, sum := range slices.Backward(v.Block.Instrs[max(at-nearby, 0):at]) {
		if !isSumOf(sum, x, y) || g.folded[sum.ID] {
			continue
		}
		if p := g.integer(sum, false); !g.scalar || p[0].IsScalar() {
			return p
		}
	}
	sum := g.temp("", gen.UD)
	g.op(gen.Add, sum, g.integer(x, false), g.integer(y, false))
	return sum
}

func isSumOf(v, x, y *ir.Value) bool {
	if v.Op != ir.OpAdd {
		return false
	}
	a, b := v.Args[0], v.Args[1]
	return ir.Same(a, x) && ir.Same(b, y) || ir.Same(a, y) && ir.Same(b, x)
}

// setIfBelow makes v 1 if x is below y, and otherwise 0. A compare gives -1, which an add can negate for free.
func (g *generator) setIfBelow(v *ir.Value, x, y place) {
	mask := g.temp(v.Name, gen.D)
	g.compareToMask(gen.CondLT, mask, x, y)
	g.extend(v, mask.negated())
}

// loadLaneIDs makes a variable in which each channel has its own number.
func (g *generator) loadLaneIDs() {
	g.laneIDs = g.k.NewLanes("lane", gen.UW, g.k.SIMD)
	g.unmasked(8, gen.Mov, g.laneIDs, visa.Imm(gen.UV, 0x76543210))
	for n := 8; n < g.k.SIMD; n *= 2 {
		g.unmasked(n, gen.Add, g.laneIDs.From(n), g.laneIDs, visa.Imm(gen.UW, uint64(n)))
	}
}
