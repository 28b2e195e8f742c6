package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// textureMessage is a shader's message to the sampler or to a storage image.
type textureMessage struct {
	gen.Request
	header   visa.Operand
	operands []place
	// index is what the descriptor lacks of the surface and the sampler, if they are chosen at run time.
	index visa.Operand
}

func (s *graphics) sample(v *ir.Value) {
	op, count := sampling.Op(v.Args[ir.MessageOp].Imm), int(v.Args[ir.MessageCount].Imm)
	m := textureMessage{operands: s.placeAll(v.Args[ir.MessageParams:][:count])}
	m.Request = gen.Request{
		Kind: gen.MsgSample, Sample: op, Lanes: min(s.width, op.MaxLanes(s.t, count)), Coordinates: count,
		Count: s.componentsUsed(v), HalfInput: op.TakesWords(s.t),
	}
	if op.Action() == sampling.Gather {
		m.Count = 4 // its components are texels, which no mask leaves out
	}
	sampler, offsets := s.uniformOperand(v.Args[ir.MessageSampler]), s.uniformOperand(v.Args[ir.MessageOffsets])
	s.nameSurface(&m, v.Args[ir.MessageSurface])
	s.nameSampler(&m, sampler)

	// Source: sampler_op_needs_header in Mesa.
	isInDescriptor := sampler.IsImm() && sampler.Imm < gen.DescriptorSamplers
	m.Header = !isInDescriptor || !offsets.IsImm() || offsets.Imm != 0 || count == 0 || op.Action() == sampling.Gather ||
		op.Action() == sampling.Fetch && s.t.Needs(target.FetchHeader)
	component := v.Args[ir.MessageComponent].Imm << gen.SamplerGatherShift
	switch {
	case m.Header && isInDescriptor && offsets.IsImm():
		m.header = s.samplerHeader(m.Count, uint32(offsets.Imm|component))
	case m.Header:
		m.header = s.computedHeader(samplerControl(m.Count, uint32(component)), offsets, sampler)
	}
	s.sendTexture(v, m, m.Count)
}

// uniformOperand is a dword that all channels agree on, as an immediate or a scalar.
func (s *graphics) uniformOperand(x *ir.Value) visa.Operand {
	if s.Uniform(x) {
		return s.place(x)[0].As(gen.UD)
	}
	// A pass has hidden that from the analysis, as by moving x into a loop that channels leave at different times.
	least := &ir.Value{Type: x.Type, Args: []*ir.Value{x, ir.ConstInt(ir.I8, int64(ir.WaveUMin))}}
	return s.startScan(least, ir.ConstBool(true), 0).reduce()
}

// scalarOp computes one dword for the thread.
func (s *graphics) scalarOp(op gen.Op, x, y visa.Operand) visa.Operand {
	result := s.k.NewLanes("", gen.UD, 1)
	s.unmasked(1, op, result, x, y)
	return result.WithStride(0)
}

func (s *graphics) nameSurface(m *textureMessage, surface *ir.Value) {
	if surface.Op == ir.OpConst {
		m.Surface = uint8(surface.Imm)
	} else {
		m.index = s.uniformOperand(surface)
	}
}

func (s *graphics) nameSampler(m *textureMessage, sampler visa.Operand) {
	if sampler.IsImm() {
		m.Sampler = uint8(sampler.Imm % gen.DescriptorSamplers)
		return
	}
	low := s.scalarOp(gen.And, sampler, visa.Imm(gen.UD, gen.DescriptorSamplers-1))
	field := s.scalarOp(gen.Shl, low, visa.Imm(gen.UD, gen.SamplerIndexShift))
	if m.index.File != gen.Absent {
		field = s.scalarOp(gen.Or, field, m.index)
	}
	m.index = field
}

// computedHeader is a header with offsets that are no constants, or whose pointer skips some samplers.
func (s *graphics) computedHeader(control uint64, offsets, sampler visa.Operand) visa.Operand {
	header := s.k.NewLanes("header", gen.UD, s.t.NativeWidth())
	s.startSamplerHeader(header)
	controls, pointer := header.From(gen.SamplerControlDword).WithStride(0), header.From(gen.SamplerPointerDword).WithStride(0)
	if offsets.IsImm() {
		s.unmasked(1, gen.Mov, controls, visa.Imm(gen.UD, control|offsets.Imm))
	} else {
		s.unmasked(1, gen.Or, controls, offsets, visa.Imm(gen.UD, control))
	}
	const skippedMask = 0xFF &^ (gen.DescriptorSamplers - 1)
	switch {
	case !sampler.IsImm():
		skipped := s.scalarOp(gen.And, sampler, visa.Imm(gen.UD, skippedMask))
		s.unmasked(1, gen.Add, pointer, pointer, s.scalarOp(gen.Mul, skipped, visa.Imm(gen.UW, gen.SamplerStateBytes)))
	case sampler.Imm&skippedMask != 0:
		s.unmasked(1, gen.Add, pointer, pointer, visa.Imm(gen.UD, sampler.Imm&skippedMask*gen.SamplerStateBytes))
	}
	return header
}

// typed reads, writes or updates a storage image.
func (s *graphics) typed(v *ir.Value) {
	const firstCoordinate, firstData = 2, 5
	count := int(v.Args[1].Imm)
	m := textureMessage{operands: s.placeAll(v.Args[firstCoordinate:][:count])}
	m.Request = gen.Request{Kind: gen.MsgTyped, Lanes: min(s.width, message.TypedLanes(s.t)), Coordinates: count}
	s.nameSurface(&m, v.Args[ir.MessageSurface])
	switch data := v.Args[firstData:]; {
	case v.IsIntrinsic(ir.WriteImage):
		m.Write, m.Components = true, 0xF
		m.operands = append(m.operands, s.placeAll(data)...)
		s.sendTexture(v, m, 0)
	case v.IsIntrinsic(ir.UpdateImage):
		m.Atomic, m.Return = gen.AtomicCompareExchange, true
		if op := ir.AtomicOp(data[0].Imm); op != ir.ImageCmpXchg {
			m.Atomic = isel.AtomicOps[op]
		}
		m.operands = append(m.operands, s.placeAll(data[1:][:m.Atomic.Operands()])...)
		s.sendTexture(v, m, 1)
	case s.t.ReadsNormalizedImages:
		m.Components = 1<<s.componentsUsed(v) - 1
		s.sendTexture(v, m, s.componentsUsed(v))
	default:
		s.readThroughSampler(v, m)
	}
}

// readThroughSampler stands in for a typed read of an image that the shader also writes. The sampler must see the
// writes so far, and a later one must not overtake it.
func (s *graphics) readThroughSampler(v *ir.Value, m textureMessage) {
	m.Kind, m.Sample, m.Lanes, m.Count = gen.MsgSample, sampling.OpLoad, s.width, s.componentsUsed(v)
	if level := slices.Index(m.Sample.On(s.t).Params, sampling.Level); level < len(m.operands) {
		m.operands = slices.Insert(m.operands, level, imm(gen.UD, 0))
	}
	m.Coordinates = len(m.operands)
	s.unmasked(1, visa.ImageFence, visa.Operand{})
	s.sendTexture(v, m, m.Count)
	s.awaitReply(s.places[v.ID])
}

// sendTexture sends m for each group of channels, and makes so many components of its reply the value v.
func (s *graphics) sendTexture(v *ir.Value, m textureMessage, components int) {
	// Most messages may be split anywhere between their two payloads, so the header or else the first operand goes
	// alone, and needs no copy. The load/store cache takes the coordinates in one, and the data in the other.
	leading, isCached := 1, m.Kind == gen.MsgTyped && !s.t.HasDataPort
	if isCached {
		leading = m.Coordinates
	}
	var result place
	if components > 0 {
		result = s.newPayload(v.Name, typeOf(v.Type.Scalar()), components, false)
		s.places[v.ID] = result
	}
	for first := 0; first < s.k.SIMD; first += m.Lanes {
		in := visa.Inst{Op: gen.Send, ExecSize: uint8(m.Lanes), Channel: uint8(first), Dst: visa.Arch(gen.Null, gen.UD)}
		head, rest, headLength := m.header, m.operands, 1
		if !m.Header {
			head, rest, headLength = s.parameters(in, m, rest[:leading]), rest[leading:], leading*m.operandRegisters(s.t)
		}
		in.Src = [3]visa.Operand{head, s.parameters(in, m, rest)}
		m.UpperLanes = m.Kind == gen.MsgTyped && !isCached && first/m.Lanes%2 != 0
		in.Message = m.Message(s.t).SplitAfter(headLength)
		// The components of a narrow reply lie closer together than those of the value.
		isCopied := components > 1 && m.Lanes < s.width
		if isCopied {
			in.Dst = s.k.NewLanes("", gen.UD, components*m.Lanes)
		} else if components > 0 {
			in.Dst = s.lanes(result, first)
		}
		if m.index.File != gen.Absent {
			s.indexInA0(&in, m.index, isCached)
		}
		s.append(in)
		for c := 0; isCopied && c < components; c++ {
			to := s.lanes(result.shifted(c*s.componentBytes(false)), first).As(gen.UD)
			s.append(visa.Inst{
				Op: gen.Mov, ExecSize: in.ExecSize, Channel: in.Channel, Dst: to, Src: [3]visa.Operand{in.Dst.From(c * m.Lanes)},
			})
		}
	}
}

// operandRegisters is how many each operand takes.
func (m *textureMessage) operandRegisters(t *target.Target) int {
	if m.HalfInput {
		return 1
	}
	return m.Lanes / t.NativeWidth()
}

// parameters makes a payload of some operands, for the channels of in.
func (s *graphics) parameters(in visa.Inst, m textureMessage, operands []place) visa.Operand {
	if len(operands) == 0 || m.Lanes == s.width && !m.HalfInput {
		return s.payload("", int(in.Channel)/s.width, operands, false)
	}
	if !m.HalfInput {
		dwords := make([]place, len(operands))
		for i, operand := range operands {
			dwords[i] = operand.as(gen.UD) // a float move would flush an integer
		}
		return s.gather(in, dwords)
	}
	words := s.k.NewLanes("", gen.UW, len(operands)*s.t.GRFBytes/2)
	for i, operand := range operands {
		low := s.lanes(operand, int(in.Channel)).As(gen.UD).Piece(gen.UW, 0)
		in.Op, in.Dst, in.Src[0] = gen.Mov, words.From(i*s.t.GRFBytes/2), low
		s.append(in)
	}
	return words
}

// indexInA0 makes a send take from a0 the descriptor that names its surface, and puts that there.
func (s *graphics) indexInA0(in *visa.Inst, index visa.Operand, isExtended bool) {
	if isExtended {
		shifted := s.scalarOp(gen.Shl, index, visa.Imm(gen.UD, gen.TypedSurfaceShift))
		a0, rest := visa.ExtendedDescriptorInA0(&in.Message)
		s.unmasked(1, gen.Or, a0, shifted, rest)
		return
	}
	in.Message.DescInA0 = true
	s.unmasked(1, gen.Or, visa.Arch(gen.Address, gen.UD), index, visa.Imm(gen.UD, uint64(in.Message.Desc)))
	// Two fused threads send as one, unless they are told that their descriptors may differ (IGC's setUniformSampler).
	if s.t.HasFusedEUs {
		in.Options |= gen.Serialize
	}
}
