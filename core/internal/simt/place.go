package simt

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// place is where a value lives: an operand for each part of the thread's channels.
//
// An operand spans at most two registers. So where those have 32 bytes, SIMD32 takes two parts of 16 channels,
// and each instruction is emitted twice. With one part, or for a scalar, the two operands are the same.
//
// Many values need no variable of their own. A truncation is a wider stride over its source, an
// extension that its users absorb is just the narrow source, and a negation is a modifier.
// A boolean is a dword of all ones or all zeros.
type place [2]visa.Operand

// PlaceObserver is told where a function's values are, once its code has been made. Each is in one operand for each
// of some equal parts of the channels. One that is narrower than its type is extended as its operand's type says.
type PlaceObserver func(code *visa.Kernel, places map[*ir.Value][]visa.Operand)

// tellPlaces leaves out the values that their users absorb, which exist nowhere as such.
func (g *generator) tellPlaces() {
	places := map[*ir.Value][]visa.Operand{}
	for v := range g.f.Instructions {
		p := &g.places[v.ID]
		isID := v.IsIntrinsic(ir.LocalID) || v.IsIntrinsic(ir.LaneID)
		if p[0].File != gen.GRF || p[0].Mod != 0 || v.Type.IsVector() || v.Type.IsAggregate() {
			continue
		}
		if isID || !g.folded[v.ID] && p.typ().Size() == typeOf(v.Type).Size() {
			places[v] = p[:g.parts]
		}
	}
	g.Placed(g.k, places)
}

// broadcast is the place of an operand that every part of the channels reads alike, such as a scalar or an immediate.
func broadcast(o visa.Operand) place { return place{o, o} }

func imm(t gen.Type, n int64) place { return broadcast(visa.Imm(t, uint64(n))) }

func (p place) exists() bool { return p[0].File != gen.Absent }

func (p place) typ() gen.Type { return p[0].Type }

func (p place) as(t gen.Type) place { return place{p[0].As(t), p[1].As(t)} }

func (p place) piece(t gen.Type, i int) place { return place{p[0].Piece(t, i), p[1].Piece(t, i)} }

func (p place) negated() place { return place{p[0].Negated(), p[1].Negated()} }

// shifted is p moved some bytes along its variables.
func (p place) shifted(bytes int) place {
	p[0].Offset += int32(bytes)
	p[1].Offset += int32(bytes)
	return p
}

// signed reads an integer place as signed or not.
func (p place) signed(signed bool) place { return p.as(gen.IntType(p.typ().Size(), signed)) }

// typeOf is the type that holds a scalar, or the elements of a vector. Integers are taken as signed.
func typeOf(t *ir.Type) gen.Type {
	if t.Scalar() == ir.I1 {
		return gen.D
	}
	return isel.TypeOf(t)
}

// place finds an operand.
func (g *generator) place(v *ir.Value) place {
	switch {
	case v.Op == ir.OpUndef:
		return imm(typeOf(v.Type), 0)
	case v.Op == ir.OpConst && v.Type == ir.I1:
		return imm(gen.D, v.Int())
	case v.Op == ir.OpConst:
		return broadcast(visa.Imm(typeOf(v.Type), v.Imm))
	case v.IsConstant():
		return g.addressOf(v)
	case v.Op == ir.OpParam:
		p, _ := g.stage.input(v)
		return p
	}
	return g.places[v.ID]
}

// integer finds an operand that is to be read as signed or not. One that is narrower than its IR
// type is an absorbed extension, and keeps its own signedness.
func (g *generator) integer(v *ir.Value, signed bool) place {
	p := g.place(v)
	if p.typ().Size() == typeOf(v.Type).Size() {
		return p.signed(signed)
	}
	return p
}

// inRegister is p, or a scalar that holds it if it is an immediate.
func (g *generator) inRegister(p place) place {
	if !p[0].IsImm() {
		return p
	}
	scalar := g.k.NewLanes("", p.typ(), 1)
	g.unmasked(1, gen.Mov, scalar, p[0])
	return broadcast(scalar)
}

// temp makes variables for a value of the current shape: one scalar if g.scalar is set, and else one for each part.
func (g *generator) temp(name string, t gen.Type) place {
	if g.scalar {
		return broadcast(g.k.NewLanes(name, t, 1))
	}
	var p place
	for part := range g.parts {
		p[part] = g.k.NewLanes(name, t, g.width)
	}
	if g.parts == 1 {
		p[1] = p[0]
	}
	return p
}

// define gives v a place to be computed into.
func (g *generator) define(v *ir.Value) place {
	p := g.placeInMessage(v)
	if !p.exists() && g.factors != nil {
		p = g.placeInFactor(v)
	}
	if !p.exists() {
		p = g.temp(v.Name, typeOf(v.Type))
	}
	g.places[v.ID] = p
	return p
}

// alias makes p the place of v, with no instruction if it can. A scalar will not do for a value that
// varies, as one does when channels read it after leaving a loop at different times.
func (g *generator) alias(v *ir.Value, p place) {
	if !g.scalar && p[0].IsScalar() && !p[0].IsImm() {
		g.op(gen.Mov, g.define(v), p)
		return
	}
	g.places[v.ID] = p
}

// op emits a plain instruction in the current shape.
func (g *generator) op(op gen.Op, dst place, srcs ...place) { g.emit(visa.Inst{Op: op}, dst, srcs...) }

// emit completes an instruction with its operands, for each part of the channels or once for the thread.
func (g *generator) emit(in visa.Inst, dst place, srcs ...place) {
	parts := g.parts
	in.ExecSize = uint8(g.width)
	if g.scalar {
		parts = 1
		in.ExecSize = 1
		in.Options |= gen.NoMask
	}
	for part := range parts {
		in.Channel, in.Dst = uint8(part*g.width), dst[part]
		for s, src := range srcs {
			in.Src[s] = src[part]
		}
		g.append(in)
	}
}

// unmasked emits one instruction for n channels, enabled or not.
func (g *generator) unmasked(n int, op gen.Op, dst visa.Operand, srcs ...visa.Operand) *visa.Inst {
	in := visa.Inst{Op: op, ExecSize: uint8(n), Options: gen.NoMask, Dst: dst}
	copy(in.Src[:], srcs)
	return g.append(in)
}

func (g *generator) append(in visa.Inst) *visa.Inst {
	in.Pos = g.pos
	made := g.k.NewInst(in)
	g.block.Insts = append(g.block.Insts, made)
	return made
}

// spread is the place of a variable that has all the thread's channels side by side: its second part, if there
// is one, starts in the middle.
func (g *generator) spread(o visa.Operand) place { return place{o, o.From(g.width % g.k.SIMD)} }

// lanes is the operand for the channels of p from first on.
func (g *generator) lanes(p place, first int) visa.Operand {
	return p[first/g.width].From(first % g.width)
}
