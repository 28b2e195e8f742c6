package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Images are read through the sampler, with or without a sampler's state, since the data port can
// read only a few formats. They are written by typed messages: the data port's, eight channels at a time, or else the
// load/store cache's.

// readImage asks for the components up to the last that is used.
func (g *generator) readImage(v *ir.Value) {
	r := gen.Request{
		Kind: gen.MsgSample, Sample: sampling.OpLoadZero, Surface: g.imageSurface(v),
		Lanes: g.width, Count: g.componentsUsed(v), Header: g.t.Needs(target.SamplerHeader),
	}
	operands := g.placeAll(v.ImageCoordinates())
	if sampler := v.SamplerHandle(); sampler != nil {
		r.Sample, r.Sampler = sampling.OpSampleZero, g.samplerIndex(sampler.Imm)
		r.Header = r.Header || g.t.Needs(target.FilterHeader)
		if !g.t.HasSampleZero {
			r.Sample = sampling.OpSampleLevel
			operands = slices.Insert(operands, 0, imm(gen.F, 0))
		}
	}
	r.Coordinates = len(operands)
	pixel := g.newPayload(v.Name, typeOf(v.Type), r.Count, false)
	g.places[v.ID] = pixel
	g.imageMessage(r, pixel, operands)
	if g.imageAccess(v) == images.ReadWrite {
		g.awaitReply(pixel)
	}
}

// awaitReply follows the sampler's read of an image. Another unit does the writes, so a later one could overtake it.
func (g *generator) awaitReply(pixel place) {
	for _, part := range pixel[:g.parts] {
		g.unmasked(1, gen.Mov, visa.Arch(gen.Null, gen.UD), part.As(gen.UD).WithStride(0))
	}
}

func (g *generator) writeImage(v *ir.Value) {
	position := v.ImageCoordinates()
	r := gen.Request{
		Kind: gen.MsgTyped, Write: true, Surface: g.imageSurface(v),
		Lanes: min(g.width, message.TypedLanes(g.t)), Components: 0xF, Coordinates: len(position),
	}
	noReply := broadcast(visa.Arch(gen.Null, gen.UD))
	g.imageMessage(r, noReply, g.placeAll(slices.Concat(position, v.ImagePixel())))
}

func (g *generator) placeAll(values []*ir.Value) []place {
	places := make([]place, len(values))
	for i, v := range values {
		places[i] = g.place(v)
	}
	return places
}

// componentsUsed counts the components of a reply up to the last that is read.
func (g *generator) componentsUsed(read *ir.Value) int {
	count := 1
	for _, user := range g.users.Of(read) {
		if user.Op != ir.OpExtractElement {
			return read.Type.Len
		}
		count = max(count, min(int(user.Args[1].Imm)+1, read.Type.Len))
	}
	return count
}

// imageMessage sends r for each group of channels. Most messages may be split anywhere between their two
// payloads, so the header or else the first operand goes alone, and needs no copy. The load/store cache takes
// the coordinates in one, and the pixel in the other.
func (g *generator) imageMessage(r gen.Request, reply place, operands []place) {
	var header visa.Operand
	if r.Header {
		header = g.samplerHeader(r.Count, 0)
	}
	leading := 1
	if r.Kind == gen.MsgTyped && !g.t.HasDataPort {
		leading = r.Coordinates
	}
	for first := 0; first < g.k.SIMD; first += r.Lanes {
		in := visa.Inst{ExecSize: uint8(r.Lanes), Channel: uint8(first)}
		head, rest, headLength := header, operands, 1
		if !r.Header {
			head = g.gather(in, operands[:leading])
			rest, headLength = operands[leading:], leading*r.Lanes/g.t.NativeWidth()
		}
		in.Src = [3]visa.Operand{head, g.gather(in, rest)}
		in.Op, in.Message, in.Dst = gen.Send, r.Message(g.t).SplitAfter(headLength), g.lanes(reply, first)
		g.append(in)
	}
}

// samplerControl is a header's dword with a mask of the components that are not wanted, and with other controls.
func samplerControl(components int, others uint32) uint64 {
	return uint64(0xF<<components&0xF)<<gen.SamplerMaskShift | uint64(others)
}

// samplerHeader is r0 with such a dword. A block's messages share it. If many blocks need one, it is worth a
// register for the whole kernel.
func (g *generator) samplerHeader(components int, others uint32) visa.Operand {
	control := samplerControl(components, others)
	if header := g.samplerHeaders[control]; header.Var >= g.firstVar || header.Var != 0 && g.sharesHeaders {
		return header
	}
	if current := g.block; g.sharesHeaders {
		g.block = g.k.Blocks[0]
		defer func() { g.block = current }()
	}
	header := g.k.NewLanes("header", gen.UD, g.t.NativeWidth())
	g.samplerHeaders[control] = header
	g.startSamplerHeader(header)
	g.unmasked(1, gen.Mov, header.From(gen.SamplerControlDword).WithStride(0), visa.Imm(gen.UD, control))
	return header
}

// samplesInManyBlocks reports whether a kernel reads images in a loop, or in more than a few blocks.
func (s *Shader) samplesInManyBlocks() bool {
	const few = 2
	count := 0
	for _, b := range s.f.Blocks {
		if !slices.ContainsFunc(b.Instrs, (*ir.Value).IsImageRead) {
			continue
		}
		count++
		if count > few || s.loops.Innermost(b) != nil {
			return true
		}
	}
	return false
}

// startSamplerHeader gives a header the address of the samplers' states, which r0 has. From Xe on, other bits of r0
// would ask for a bindless sampler or a feedback surface (createSampleHeader, in IGC's TranslateSend3D.cpp).
func (g *generator) startSamplerHeader(header visa.Operand) {
	const statesDword, statesMask = gen.SamplerPointerDword, 0xFFFFFFFF &^ gen.SamplerPointerFlags
	if !g.t.SamplerPointerHasFlags {
		g.unmasked(g.t.NativeWidth(), gen.Mov, header, visa.Packed(g.k.R0, gen.UD, 0))
		return
	}
	states := visa.Scalar(g.k.R0, gen.UD, 4*statesDword)
	g.unmasked(g.t.NativeWidth(), gen.Mov, header, visa.Imm(gen.UD, 0))
	g.unmasked(1, gen.And, header.From(statesDword).WithStride(0), states, visa.Imm(gen.UD, statesMask))
}

func (g *generator) imageSurface(v *ir.Value) uint8 { return g.bindingOf(int(v.Args[0].Imm)) }

func (g *generator) imageAccess(v *ir.Value) images.Access {
	return g.handleField(v.Args[0].Imm).Access
}

func (g *generator) handleField(handle uint64) program.Argument {
	isItsField := func(a program.Argument) bool { return a.Stateful && a.Param == int(handle) }
	return g.info.Payload[slices.IndexFunc(g.info.Payload, isItsField)]
}

func (g *generator) samplerIndex(handle uint64) uint8 {
	if sampler, ok := images.InlineSampler(handle); ok {
		return uint8(g.info.InlineSamplers[slices.IndexFunc(g.info.InlineSamplers, matching(sampler))].Index)
	}
	return uint8(g.handleField(handle).SamplerIndex)
}

// mayReadOwnPixels reports whether a fence must also empty the sampler's cache.
func (g *generator) mayReadOwnPixels() bool {
	if g.Stage != nil {
		return g.Stage.WritesImages
	}
	return slices.ContainsFunc(g.info.Payload, func(a program.Argument) bool { return a.Access == images.ReadWrite })
}
