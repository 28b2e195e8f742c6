package visaasm

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// imageMessage returns what reads an instruction on an image, or nil. The sampler's have their parameters in the
// order of the message.
func (r *reader) imageMessage(name, letters string) func() {
	switch name {
	case "sample_lz":
		return func() { r.sample(sampling.OpSampleZero, letters) }
	case "sample_l":
		return func() { r.sample(sampling.OpSampleLevel, letters) }
	case "load_lz":
		return func() { r.sample(sampling.OpLoadZero, letters) }
	case "load_3d":
		return func() { r.sample(sampling.OpLoad, letters) }
	case "resinfo":
		return func() { r.sample(sampling.OpSize, letters) }
	case "gather4_typed", "scatter4_typed":
		return func() {
			operands := r.operands(6) // the fifth is a level, of which an image has one
			r.typed(name == "scatter4_typed", operands[0], operands[1:4], operands[5], r.componentMask(letters, "rgba"))
		}
	}
	return nil
}

// vectors finds the parameters of a message, up to the last that is not null.
func (r *reader) vectors(operands []visa.TextOperand) (list []visa.Operand) {
	for len(operands) > 1 && r.names[operands[len(operands)-1].Name] == r.names["%null"] {
		operands = operands[:len(operands)-1]
	}
	for _, o := range operands {
		r.requireDwords(o)
		list = append(list, r.required(o, 4, 1, 0)...)
	}
	return list
}

func (r *reader) requireDwords(o visa.TextOperand) {
	if r.lookup(o.Name, o.Pos, general).first.Type.Size() != 4 {
		diag.Fail(o.Pos, "only elements of 32 bits are supported here")
	}
}

// sample reads "0:uw SAMPLER SURFACE reply paired parameters...". A load has no sampler, and resinfo has only a
// surface, a level and a reply.
func (r *reader) sample(op sampling.Op, letters string) {
	q := gen.Request{Kind: gen.MsgSample, Sample: op, Header: r.t.Needs(target.SamplerHeader)}
	operands := r.s.Operands
	if op == sampling.OpSize {
		operands = r.operands(3)
		operands = []visa.TextOperand{{}, operands[0], operands[2], operands[1]}
	}
	if len(operands) < 4 || operands[0].Name != "" || operands[0].Bits != 0 {
		r.fail("%s is supported with texel offsets of 0, and needs a surface, a reply and coordinates", r.s.Mnemonic)
	}
	operands = operands[1:]
	if op == sampling.OpSampleZero || op == sampling.OpSampleLevel {
		q.Sampler, q.Header = uint8(r.referent(operands[0], sampler, 1)), q.Header || r.t.Needs(target.FilterHeader)
		operands = operands[1:]
	}
	if len(operands) > 3 && r.names[operands[2].Name] == r.names["%null"] { // later releases have a paired surface
		operands = slices.Delete(slices.Clone(operands), 2, 3)
	}
	if len(operands) < 3 {
		r.fail("%s needs coordinates", r.s.Mnemonic)
	}
	q.Surface, q.Lanes = r.surfaceIndex(operands[0]), max(min(r.s.ExecSize, 2*r.t.NativeWidth()), r.t.NativeWidth())
	mask := r.componentMask(letters, "rgba")
	q.Count = bits.Len8(mask)
	parameters := r.vectors(operands[2:])
	q.Coordinates = len(parameters)
	r.sendToImage(q, parameters, nil, r.pixels(operands[1], mask, true))
}

// pixels finds a vector for each component up to the last in a mask. One that is not in it is absent.
func (r *reader) pixels(o visa.TextOperand, mask uint8, isReply bool) []visa.Operand {
	r.requireDwords(o)
	if isReply {
		r.writable(o, general)
	}
	vectors := r.required(o, 4, bits.OnesCount8(mask), max(4*r.s.ExecSize, r.t.GRFBytes))
	for i := range bits.Len8(mask) {
		if mask>>i&1 == 0 {
			vectors = slices.Insert(vectors, i, visa.Operand{})
		}
	}
	return vectors
}

// typed reads or writes some components of a pixel without the sampler.
func (r *reader) typed(write bool, surface visa.TextOperand, coordinates []visa.TextOperand, data visa.TextOperand, mask uint8) {
	place := r.vectors(coordinates)
	q := gen.Request{
		Kind: gen.MsgTyped, Write: write, Surface: r.surfaceIndex(surface), Components: mask, Coordinates: len(place),
		Lanes: max(min(r.s.ExecSize, message.TypedLanes(r.t)), r.t.NativeWidth()),
	}
	pixel := slices.DeleteFunc(r.pixels(data, mask, !write), func(o visa.Operand) bool { return o.File == gen.Absent })
	if write {
		r.sendToImage(q, place, pixel, nil)
	} else {
		r.sendToImage(q, place, nil, pixel)
	}
}

// typedInCache reads lsc_load_quad.tgm and lsc_store_quad.tgm, whose place is like bti(1)[U,V]:a32.
func (r *reader) typedInCache(write bool) {
	operands := r.operands(2)
	data, place := operands[0], operands[1]
	if write {
		data, place = place, data
	}
	if place.Surface == nil || len(place.Fields) > 4 {
		diag.Fail(place.Pos, "expected a surface and coordinates, as in bti(1)[U,V]:a32")
	}
	var q gen.Request
	r.dataShape(&q, data, true)
	coordinates := []visa.TextOperand{{Pos: place.Pos, Form: visa.Raw, Name: place.Name}}
	for i := 1; i < min(len(place.Fields), 3); i++ {
		coordinates = append(coordinates, visa.TextOperand{Pos: place.Pos, Form: visa.Raw, Name: place.Fields[i].Name})
	}
	r.typed(write, *place.Surface, coordinates, data, q.Components)
}

// sendToImage sends as many messages as the width takes. The place goes in one payload, and any data in the other.
func (r *reader) sendToImage(q gen.Request, place, data, reply []visa.Operand) {
	n, pitch := min(r.s.ExecSize, q.Lanes), 4*q.Lanes
	headLength := len(place) * pitch / r.t.GRFBytes
	var header visa.Operand
	if q.Header {
		header, headLength, data = r.samplerHeader(q.Count), 1, place
	}
	for first := 0; first < r.s.ExecSize; first += n {
		send := r.inst(gen.Send, visa.Arch(gen.Null, gen.UD), header, r.outgoing(data, first, n, pitch))
		send.Message = q.Message(r.t).SplitAfter(headLength)
		if !q.Header {
			send.Src[0] = r.outgoing(place, first, n, pitch)
		}
		if len(reply) > 0 {
			send.Dst = r.newPayload(gen.UD, len(reply)*pitch)
		}
		r.test(&send)
		send.ExecSize, send.Channel = uint8(n), send.Channel+uint8(first)
		r.append(send)
		for i, component := range reply {
			if component.File != gen.Absent {
				move := r.inst(gen.Mov, component.From(first), send.Dst.From(i*q.Lanes))
				move.ExecSize, move.Channel, move.Pred, move.Flag = send.ExecSize, send.Channel, send.Pred, send.Flag
				r.moveBits(move)
			}
		}
	}
}

// samplerHeader has the address of the samplers' states from r0, and a mask of the components that are not wanted.
func (r *reader) samplerHeader(components int) visa.Operand {
	header := r.k.NewLanes("", gen.UD, r.t.NativeWidth())
	r.copy(header, visa.Imm(gen.UD, 0), r.t.NativeWidth())
	states := visa.Scalar(r.k.R0, gen.UD, 4*gen.SamplerPointerDword)
	withoutFlags := visa.Imm(gen.UD, 0xFFFFFFFF&^gen.SamplerPointerFlags)
	r.scalar(gen.And, header.From(gen.SamplerPointerDword).WithStride(0), states, withoutFlags)
	unwanted := visa.Imm(gen.UD, uint64(0xF<<components&0xF)<<gen.SamplerMaskShift)
	r.scalar(gen.Mov, header.From(gen.SamplerControlDword).WithStride(0), unwanted)
	return header
}
