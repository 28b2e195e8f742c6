package simt

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// operation emits an instruction that is no cast, intrinsic, phi or terminator.
func (g *generator) operation(v *ir.Value) {
	if g.subDwords[v.ID] {
		g.alias(v, g.place(v.Args[0]).piece(subDwordOf(v)))
		return
	}
	if g.folded[v.ID] && isComplement(v) && !g.t.HasTernaryIntegers {
		g.alias(v, complemented(g.place(v.Args[0])))
		return
	}
	if g.folded[v.ID] && v.Op != ir.OpFNeg { // a folded negation still needs a place, with its modifier
		return
	}
	if g.isTernaryRoot(v) {
		g.ternary(v)
		return
	}
	if g.madProductOf(v) >= 0 {
		g.integerMad(v)
		return
	}
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		g.materialize(v)
	case ir.OpSelect:
		choose := g.test(v.Args[0]).predicate(visa.Inst{Op: gen.Sel})
		g.emit(choose, g.define(v), g.place(v.Args[1]), g.place(v.Args[2]))
	case ir.OpSub:
		g.subtract(v)
	case ir.OpFAdd, ir.OpFSub:
		g.addFloats(v)
	case ir.OpFMul:
		g.op(gen.Mul, g.define(v), g.place(v.Args[0]), g.place(v.Args[1]))
	case ir.OpFNeg:
		g.changeSign(v, gen.Negate)
	case ir.OpFreeze:
		g.alias(v, g.place(v.Args[0]))
	case ir.OpExtractElement, ir.OpExtractValue:
		g.extract(v)
	case ir.OpInsertElement:
		// The store that it feeds collects the elements.
	default:
		g.binary(v)
	}
}

// complemented is "not p" as a source of logic, to which a register's negation means that. An immediate has no modifier.
func complemented(p place) place {
	if p[0].IsImm() {
		return imm(p.typ(), ^p[0].Int())
	}
	return p.negated()
}

func (g *generator) binary(v *ir.Value) {
	form := isel.BinaryForms[v.Op]
	if form.Op == 0 {
		unsupported(v)
	}
	signed := !form.Unsigned
	dst := g.define(v).signed(signed)
	x, y := g.integer(v.Args[0], signed), g.integer(v.Args[1], signed)
	isShift := v.Op == ir.OpShl || v.Op == ir.OpLShr || v.Op == ir.OpAShr
	switch {
	case v.Op == ir.OpXor && v.Args[1].IsInt(-1):
		g.op(gen.Not, dst, x)
	case isShift && y.typ().Size() == 8:
		g.emit(form.Inst(), dst, x, y.piece(gen.UD, 0))
	default:
		g.emit(form.Inst(), dst, x, y)
	}
}

func (g *generator) subtract(v *ir.Value) {
	x, y := g.integer(v.Args[0], true), g.integer(v.Args[1], true).negated()
	if v.Args[0].IsInt(0) {
		g.op(gen.Mov, g.define(v), y)
		return
	}
	g.op(gen.Add, g.define(v), x, y)
}

// addFloats emits a sum or a difference, as a mad if one of its terms is a folded product.
func (g *generator) addFloats(v *ir.Value) {
	if g.isGraphics() && g.fraction(v) {
		return
	}
	term := func(i int, p place) place {
		if i == 1 && v.Op == ir.OpFSub {
			return p.negated()
		}
		return p
	}
	for i, product := range v.Args {
		if g.isFoldedProduct(product) {
			dst := g.define(v)
			addend := term(1-i, g.place(v.Args[1-i]))
			g.op(gen.Mad, dst, addend, term(i, g.place(product.Args[0])), g.place(product.Args[1]))
			return
		}
	}
	g.op(gen.Add, g.define(v), g.place(v.Args[0]), term(1, g.place(v.Args[1])))
}

// changeSign emits fneg or fabs. Where no user takes it as a modifier it is integer logic, which
// leaves the other bits of a NaN or a denormal exactly as they are.
func (g *generator) changeSign(v *ir.Value, mod gen.Modifier) {
	x := g.place(v.Args[0])
	if g.folded[v.ID] {
		if mod == gen.Abs {
			x[0].Mod, x[1].Mod = gen.Abs, gen.Abs
		} else {
			x = x.negated()
		}
		g.alias(v, x)
		return
	}
	dst := g.define(v)
	c := isel.SignChangeOf(v)
	if c.Top > 0 {
		g.op(gen.Mov, dst.piece(c.Bits, 0), x.piece(c.Bits, 0))
	}
	g.op(c.Op, dst.piece(c.Bits, c.Top), x.piece(c.Bits, c.Top), imm(c.Bits, c.Mask))
}

// extract finds a member of a parameter, or a component of a load.
func (g *generator) extract(v *ir.Value) {
	whole := v.Args[0]
	if v.Op == ir.OpExtractElement {
		g.readAt(v, g.elementPlace(whole, int(v.Args[1].Imm)))
		return
	}
	offset, t := 0, whole.Type
	for _, i := range v.Indexes() {
		offset += t.Offset(i)
		t = t.Member(i)
	}
	g.readAt(v, g.place(whole).shifted(offset))
}

// readAt makes v the value at p, which may be misaligned in a packed struct.
func (g *generator) readAt(v *ir.Value, p place) {
	if v.Type.IsAggregate() || v.Type.IsVector() {
		g.places[v.ID] = p
		return
	}
	t := typeOf(v.Type)
	if v.Type == ir.I1 {
		g.boolFromByte(v, p)
		return
	}
	p = p.as(t)
	if !g.k.IsAligned(p[0], t.Size()) {
		aligned := g.k.NewLanes(v.Name, t, 1)
		for i := range t.Size() {
			g.unmasked(1, gen.Mov, aligned.Piece(gen.UB, i), p[0].Piece(gen.UB, i))
		}
		p = broadcast(aligned)
	}
	g.alias(v, p)
}

// boolFromByte turns the lowest bit of a byte into all ones or all zeros.
func (g *generator) boolFromByte(v *ir.Value, p place) {
	dst := g.define(v)
	g.op(gen.And, dst, p.as(gen.UB), imm(gen.UW, 1))
	g.op(gen.Mov, dst, dst.negated())
}
