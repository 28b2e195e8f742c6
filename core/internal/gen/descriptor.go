package gen

import (
	"errors"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// A descriptor is a dword that says what a message asks. Its fields, here and in the files request_*.go, are checked
// against those that Intel's compiler emits and that iga64 -Xdsd decodes (request_test.go).

func (f bitRange) get(desc uint32) int { return int(desc >> f.lo & (1<<f.width() - 1)) }
func (f bitRange) put(v int) uint32    { return uint32(v) & (1<<f.width() - 1) << f.lo }

func (f bitRange) isSet(desc uint32) bool { return f.get(desc) != 0 }
func (f bitRange) putIf(set bool) uint32  { return f.put(choose(set, 1, 0)) }

// choose is a conditional expression. Unlike that of C, it evaluates both sides.
func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }

// The fields and whole descriptors that do not belong to one unit.
var (
	descSrc0Len = bitRange{28, 25}
	descDstLen  = bitRange{24, 20}
	descHeader  = bitRange{19, 19}
	descSurface = bitRange{7, 0}

	gatewayFunction = bitRange{2, 0}
)

const (
	gatewayEndThread = 0
	gatewayBarrier   = 4
	endThreadDesc    = 0x10
)

// Message builds the descriptors of a request, lengths included. The header and the addresses go in
// the first payload, and the data in the second.
func (r Request) Message(t *target.Target) Message {
	var m Message
	switch r.Kind {
	case MsgBarrier:
		m = Message{Unit: UnitGateway, Desc: gatewayBarrier}
	case MsgEndThread:
		m = Message{Unit: choose(t.EndsThreadAtGateway, UnitGateway, UnitThreadSpawner), Desc: endThreadDesc}
	case MsgBlock2D:
		m = r.block2DMessage()
	case MsgSamplerFlush:
		m = Message{Unit: UnitSampler, Desc: samplerFlushDesc}
	case MsgSample:
		m = r.samplerMessage(t)
	case MsgURB, MsgURBFence:
		m = r.urbMessage(t)
	case MsgRenderTarget:
		m = r.targetMessage(t)
	case MsgLSC, MsgLSCAtomic, MsgLSCFence:
		m = r.lscMessage()
		m.ExDesc |= r.lscOffsetBits()
	case MsgTyped, MsgMedia:
		if t.HasDataPort {
			m = r.dataPortMessage()
		} else {
			m = r.imageMessage()
		}
	default:
		m = r.dataPortMessage()
	}
	address, data, reply := r.Lengths(t)
	m.Desc |= descSrc0Len.put(address) | descDstLen.put(min(reply, block2DRegisters-1))
	m.Src1Len = uint8(data)
	return m
}

// Lengths gives the registers that a request needs for its header and addresses, its data and its reply.
func (r Request) Lengths(t *target.Target) (address, data, reply int) {
	registers := func(bytes int) int { return (bytes + t.GRFBytes - 1) / t.GRFBytes }
	// Most messages have an address for each lane, and then each component of the data for all lanes, in whole
	// registers. So on 32-byte registers, writing x and y for 16 lanes takes 2 of addresses and 4 of data.
	lanes := max(r.Lanes, t.NativeWidth())
	address = registers(lanes * choose(r.A64, 8, 4))
	component := registers(lanes * max(r.ElemBytes, 4))
	header := choose(r.Header, 1, 0)
	moved := component * max(bits.OnesCount8(r.Components), r.Count, 1)
	switch r.Kind {
	case MsgBarrier, MsgEndThread:
		return 1, 0, 0
	case MsgFence:
		return 1, 0, choose(r.Return, 1, 0)
	case MsgLSCFence, MsgSamplerFlush, MsgURBFence:
		return 1, 0, 1
	case MsgAtomic, MsgLSCAtomic:
		return address, r.Atomic.Operands() * component, choose(r.Return, component, 0)
	case MsgSample:
		parameter := choose(r.HalfInput, registers(2*lanes), component)
		return header + r.Coordinates*parameter, 0, r.Count * registers(r.Lanes*choose(r.HalfReturn, 2, 4))
	case MsgRenderTarget:
		return choose(r.Header, TargetHeaderRegisters, r.Count), choose(r.Header, r.Count, 0), 0
	case MsgURB:
		address, moved = r.urbAddressRegisters(), r.Count
	case MsgTyped:
		address = header + r.Coordinates*component
		if r.Atomic != 0 {
			return address, r.Atomic.Operands() * component, choose(r.Return, component, 0)
		}
	case MsgBlock:
		address, moved = 1, registers(OwordBytes*r.Count)
	case MsgMedia, MsgBlock2D:
		address, moved = 1, r.Count
	case MsgScratch:
		address, moved = 1, registers(scratchBlockBytes*r.Count)
	case MsgLSC:
		if r.Transposed {
			address, moved = 1, registers(r.ElemBytes*r.Count)
		}
	}
	if r.Write {
		return address, moved, 0
	}
	return address, 0, choose(r.Prefetch, 0, moved)
}

// The reasons that a send has no [Request].
var (
	errUnknownMessage  = errors.New("the descriptor names no message that is known here")
	errIndirectMessage = errors.New("the descriptor is in a0, so it is known only at run time")
)

// Request decodes the descriptors of a send. A descriptor that is held in a0 must first be copied
// into the message, with DescInA0 cleared, unless the compiler has left there what it knows of it.
func (in *Inst) Request(t *target.Target) (Request, error) {
	m := in.Message
	if m.DescInA0 && m.Desc == 0 {
		return Request{}, errIndirectMessage
	}
	var r Request
	switch m.Unit {
	case UnitThreadSpawner:
		r.Kind = choose(t.EndsThreadAtGateway, 0, MsgEndThread)
	case UnitGateway:
		if function := gatewayFunction.get(m.Desc); function == gatewayBarrier {
			r.Kind = MsgBarrier
		} else if function == gatewayEndThread && t.EndsThreadAtGateway {
			r.Kind = MsgEndThread
		}
	case UnitSampler:
		r = samplerRequest(t, m)
	case UnitURB:
		r = urbRequest(t, m)
	case UnitRenderCache:
		r = targetRequest(t, m)
	case UnitDC0, UnitDC1, UnitConstantCache:
		if t.HasDataPort {
			r = dataPortRequest(t, m)
		}
	case UnitTGM:
		if t.HasLSC && lscOperation.get(m.Desc) == lscFence {
			r = lscRequest(m, int(in.ExecSize))
			r.Typed = true
		} else if !t.HasDataPort {
			r = in.imageRequest(t)
		}
	case UnitUGM, UnitSLM:
		if t.Has2DBlocks && m.isBlock2D() {
			r = block2DRequest(m)
		} else if t.HasLSC {
			r = lscRequest(m, int(in.ExecSize))
		}
		if t.HasAddressOffsets && (r.Kind == MsgLSC || r.Kind == MsgLSCAtomic) {
			r.Offset = lscOffset(m, r.Addressing)
		}
	}
	if r.Kind == 0 {
		return Request{}, errUnknownMessage
	}
	r.Indexed = m.DescInA0 || m.ExDescInA0 && r.Kind == MsgTyped && r.Surface != Bindless
	return r, nil
}
