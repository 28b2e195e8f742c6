package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A message carries whole registers: addresses in one payload, and data in another, component by
// component. Each value takes at least a dword for each channel. A uniform access is a message for
// one channel, laid out as if for the narrowest width.

// activeLanes is the number of channels that one message serves.
func (g *generator) activeLanes(uniform bool) int {
	if uniform {
		return 1
	}
	return g.width
}

// messageLanes is the number of channels that a payload is laid out for.
func (g *generator) messageLanes(uniform bool) int {
	return max(g.activeLanes(uniform), g.t.NativeWidth())
}

// componentBytes is the distance between the components of a payload of dwords.
func (g *generator) componentBytes(uniform bool) int {
	return message.ComponentBytes(g.t, g.activeLanes(uniform))
}

// pitchOf is that distance for the elements of a vector, which may be qwords. Those are never transposed.
func (g *generator) pitchOf(vector *ir.Type, uniform bool) int {
	if vector.Scalar().Size() == 8 {
		return message.Pitch(g.t, g.activeLanes(uniform), 8)
	}
	return g.componentBytes(uniform)
}

// newPayload makes variables for count components of type t, and returns the first component.
func (g *generator) newPayload(name string, t gen.Type, count int, uniform bool) place {
	slot := gen.IntType(max(t.Size(), 4), false)
	slots := max(count*g.componentBytes(uniform)/4, g.messageLanes(uniform))
	if t.Size() == 8 {
		slots = count * g.messageLanes(uniform)
	}
	var p place
	for part := range p {
		if part > 0 && (uniform || g.parts == 1) {
			p[part] = p[0]
			break
		}
		p[part] = visa.Packed(g.k.NewVar(name, slot, slots*slot.Size()), slot, 0).Piece(t, 0)
		if uniform {
			p[part] = p[part].WithStride(0)
		}
	}
	return p
}

// placeInMessage returns v's place in the payload of the message that is its only user, if computing
// it there saves a copy.
func (g *generator) placeInMessage(v *ir.Value) place {
	users := g.users.Of(v)
	if g.scalar && g.Uniform(v) {
		if p := g.placeOfThreadAddress(v); p.exists() {
			return p
		}
	}
	if len(users) != 1 || users[0].Block != v.Block {
		return place{}
	}
	if v.Op == ir.OpPhi || typeOf(v.Type).Size() < 4 || g.scalar != g.Uniform(v) {
		return place{}
	}
	user := users[0]
	if g.scalar && (user.IsIntrinsic(ir.SurfaceLoad) || user.IsIntrinsic(ir.SurfaceStore)) && g.Uniform(user) {
		return g.newPayload(v.Name, typeOf(v.Type), 1, true)
	}
	if user.Op != ir.OpInsertElement {
		return place{}
	}
	// A vector is built by a chain of insertions, at whose end the store must be.
	store := user
	for store.Op == ir.OpInsertElement && len(g.users.Of(store)) == 1 {
		store = g.users.Of(store)[0]
	}
	if !store.IsIntrinsic(ir.SurfaceStore) || store.Block != v.Block || g.Uniform(store) != g.scalar {
		return place{}
	}
	i := int(user.Args[2].Imm)
	if element(store.Args[2], i) != v {
		return place{}
	}
	if _, ok := g.payloads[store]; !ok {
		g.payloads[store] = g.newPayload("", typeOf(v.Type), user.Type.Len, g.scalar)
	}
	return g.payloads[store].shifted(i * g.pitchOf(user.Type, g.scalar))
}

// placeOfThreadAddress is where a message wants v, if v is the address of one that its block sends for the whole thread.
// A value that a phi takes is better off in the phi's register.
func (g *generator) placeOfThreadAddress(v *ir.Value) place {
	users := g.users.Of(v)
	if v.Op == ir.OpPhi || slices.ContainsFunc(users, func(user *ir.Value) bool { return user.Op == ir.OpPhi }) {
		return place{}
	}
	for _, user := range users {
		if g.isFoldedOffset(user) {
			user = g.users.Of(user)[0]
		}
		isBlock := user.IsBlockAccess() || isUniformBlock(user)
		isScattered := user.IsIntrinsic(ir.SurfaceLoad) || user.IsIntrinsic(ir.SurfaceStore)
		if user.Block != v.Block || !isBlock && (!isScattered || !g.Uniform(user)) {
			continue
		}
		switch base, _ := g.splitAddress(user); {
		case base != v:
		case !isBlock || g.t.HasLSC:
			return g.newPayload(v.Name, typeOf(v.Type), 1, true)
		case user.Surface() >= 0:
			return g.newPayload(v.Name, typeOf(v.Type), 1, true).shifted(4 * gen.BlockOffsetDword)
		}
	}
	return place{}
}

// wholeReply finds a vector whose elements lie as a store wants them already, as those of a load do.
func (g *generator) wholeReply(vector *ir.Value) (data place, found bool) {
	data, pitch := g.elementPlace(vector, 0), g.pitchOf(vector.Type, g.scalar)
	if g.scalar || !g.isPayload(data[0], vector.Type.Len*pitch/vector.Type.Elem.Size()) {
		return place{}, false
	}
	for i := range vector.Type.Len {
		if g.elementPlace(vector, i) != data.shifted(i*pitch) {
			return place{}, false
		}
	}
	return data, true
}

// element finds what a chain of insertions puts at index i.
func element(vector *ir.Value, i int) *ir.Value {
	for vector.Op == ir.OpInsertElement && !vector.Args[2].IsInt(int64(i)) {
		vector = vector.Args[0]
	}
	if vector.Op == ir.OpInsertElement {
		return vector.Args[1]
	}
	return vector.Member(i)
}

// isPayload reports whether a message can read o where it is.
func (g *generator) isPayload(o visa.Operand, lanes int) bool {
	slot := max(o.Type.Size(), 4)
	return o.File == gen.GRF && o.Mod == 0 && (g.scalar || o.ByteStride() == slot) && g.k.StartsRegisters(o, lanes*slot)
}

// asPayload returns p, or a copy of it that a message can read.
func (g *generator) asPayload(p place) place {
	if g.isPayload(p[0], g.messageLanes(g.scalar)) {
		return p
	}
	if size := p.typ().Size(); size < 4 {
		p = p.as(gen.IntType(size, false))
		copied := g.newPayload("", gen.UD, 1, g.scalar)
		g.op(gen.Mov, copied, p)
		return copied
	}
	copied := g.newPayload("", p.typ(), 1, g.scalar)
	g.op(gen.Mov, copied, p)
	return copied
}

// elementPlace finds element i of a vector.
func (g *generator) elementPlace(vector *ir.Value, i int) place {
	if e := element(vector, i); e != nil {
		return g.place(e)
	}
	for vector.Op == ir.OpInsertElement {
		vector = vector.Args[0]
	}
	return g.component(vector, i)
}

// component finds element i of a loaded vector, of a call's result or of a parameter.
func (g *generator) component(vector *ir.Value, i int) place {
	if vector.GivesRows() {
		return g.row(g.rowsOf(vector), i)
	}
	if isUniformBlock(vector) {
		return g.place(vector).shifted(vector.Type.Offset(i))
	}
	if vector.IsIntrinsic(ir.SurfaceLoad) || vector.IsImageRead() || vector.IsStageReply() || vector.Op == ir.OpCall {
		return g.place(vector).shifted(i * g.pitchOf(vector.Type, g.Uniform(vector)))
	}
	return g.place(vector).shifted(vector.Type.Offset(i))
}

// gather makes a payload of operands of one size, for the channels of in.
func (g *generator) gather(in visa.Inst, operands []place) visa.Operand {
	lanes := int(in.ExecSize)
	if len(operands) == 0 {
		return visa.Operand{}
	}
	if only := g.lanes(operands[0], int(in.Channel)); len(operands) == 1 && g.isPayload(only, lanes) {
		return only
	}
	data := g.k.NewLanes("", operands[0].typ(), lanes*len(operands))
	for i, operand := range operands {
		in.Op, in.Dst, in.Src[0] = gen.Mov, data.From(i*lanes).As(operand.typ()), g.lanes(operand, int(in.Channel))
		g.append(in)
	}
	return data
}
