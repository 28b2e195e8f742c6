package help

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// lengthInA0 reports whether an operand's length is in a descriptor that is only known at run time.
func (s subject) lengthInA0(position int) bool {
	if position == 1 {
		return s.Message.ExDescInA0 && !s.Message.Bindless
	}
	return s.Message.DescInA0
}

// length counts the registers of an operand.
func (s subject) length(position int) int {
	switch position {
	case destination:
		return s.Message.DstLen()
	case 0:
		return s.Message.Src0Len()
	}
	return int(s.Message.Src1Len)
}

// sendOperand says what one of a send's operands is called, as a fact's label and in a sentence.
type sendOperand struct {
	position             int
	label, name, content string
}

var sendOperands = []sendOperand{
	{0, "src0", "first payload", ", usually a header or addresses"},
	{1, "src1", "second payload", ", usually data"},
	{destination, "Reply", "reply", ""},
}

func (s subject) payload(position int) Help {
	o := s.at(position)
	role := sendOperands[slices.IndexFunc(sendOperands, func(role sendOperand) bool { return role.position == position })]
	name, content := role.name, role.content
	switch {
	case o.File == gen.ScalarFile && s.lengthInA0(position):
		return say("The payload is gathered from registers that may lie anywhere. s0 lists them, from byte %d on.", o.Offset)
	case o.File == gen.ScalarFile:
		return say("The payload is gathered from %s that may lie anywhere. s0 lists them, from byte %d on.",
			count(s.length(position), "register"), o.Offset)
	case o.File != gen.GRF && position == destination:
		return say("No destination: no reply is written to registers.")
	case o.File != gen.GRF:
		return say("The message has no %s.", name)
	case s.lengthInA0(position):
		return say("The %s%s: from r%d on, for as many registers as a0 says.", name, content, o.Reg)
	case s.length(position) == 0:
		return say("The message has no %s, so this register is not used.", name)
	}
	return say("The %s%s: %s.", name, content, s.registers(position))
}

func (s subject) descriptor() Help {
	text := "The descriptor, which says what the message asks for."
	if s.Message.DescInA0 {
		text = "The descriptor is read from the first dword of a0, so what the message asks for is known only at run time."
	}
	return Help{Text: text, Facts: s.messageFacts()}
}

func (s subject) extendedDescriptor() Help {
	text := "The extended descriptor, which has what the descriptor has no room for."
	if s.Message.ExDescInA0 {
		text = fmt.Sprintf("The extended descriptor is read from dword %d of a0, where earlier code put it. "+
			"It is no register's address: as a rule, it locates the state of a surface.", s.Message.ExDescDword)
		if s.Message.ExDesc != 0 {
			text += " The number before it has further bits, such as an offset to add to the addresses."
		}
	}
	return Help{Text: text, Facts: s.messageFacts()}
}

func (s subject) messageFacts() (facts []Fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, Fact{name, value})
		}
	}
	add("Unit", units[s.Message.Unit])
	if r, err := s.Request(s.t); err == nil {
		add("Message", r.String())
		add("Access", access(r))
		add("Address", s.address(r))
		add("Caching", r.CachePolicy())
		if r.Offset != 0 && (r.Kind == gen.MsgLSC || r.Kind == gen.MsgLSCAtomic) {
			add("Offset", fmt.Sprintf("%+d bytes, added to each address", r.Offset))
		}
	}
	for _, role := range sendOperands {
		name, position := role.label, role.position
		switch {
		case s.at(position).File != gen.GRF && s.at(position).File != gen.ScalarFile:
		case s.lengthInA0(position):
			add(name, "its length is in a0")
		case s.length(position) > 0:
			add(name, count(s.length(position), "register"))
		}
	}
	return facts
}

var units = [16]string{
	gen.UnitSampler:           "the sampler",
	gen.UnitGateway:           "the gateway, which coordinates threads",
	gen.UnitDC2:               "data port 2",
	gen.UnitRenderCache:       "the render cache, which holds the targets",
	gen.UnitURB:               "the URB, the memory between graphics stages",
	gen.UnitThreadSpawner:     "the thread spawner",
	gen.UnitConstantCache:     "the constant cache",
	gen.UnitDC0:               "data port 0",
	gen.UnitPixelInterpolator: "the pixel interpolator",
	gen.UnitDC1:               "data port 1",
	gen.UnitTGM:               "typed memory",
	gen.UnitSLM:               "shared local memory",
	gen.UnitUGM:               "global memory",
}

func access(r gen.Request) string {
	switch {
	case r.Kind == gen.MsgAtomic || r.Kind == gen.MsgLSCAtomic:
		return "each channel updates its own address, with nothing in between"
	case r.Kind == gen.MsgFence || r.Kind == gen.MsgLSCFence:
		return "done once the thread's earlier accesses can be seen by others"
	case r.Kind == gen.MsgURBFence:
		return "done once the thread's writes to the URB can be seen by the others of its patch"
	case r.Kind == gen.MsgURB:
		return "a register for each dword, from each channel's own place onward"
	case r.Kind == gen.MsgRenderTarget:
		return "red, green, blue and alpha in turn, each for all channels; a pixel outside the triangle is dropped"
	case r.Kind == gen.MsgTyped && r.Atomic != 0:
		return "each channel updates its own pixel, with nothing in between"
	case r.Kind == gen.MsgTyped:
		return "a pixel for each channel, converted to or from the image's format"
	case r.Kind == gen.MsgMedia:
		return "one rectangle of an image's bytes for the whole thread"
	case r.Kind == gen.MsgBlock2D:
		return "rectangles of a matrix for the whole thread. The first payload has the matrix, the position and the shape"
	case r.Kind == gen.MsgScratch:
		return "whole registers, in the thread's own memory"
	case r.Kind == gen.MsgBlock || r.Transposed:
		return "one run of bytes for the whole thread, at a single address"
	case r.Kind == gen.MsgUntyped || r.Kind == gen.MsgLSC && r.Components != 0:
		return "a dword for each letter of xyzw, from each channel's own address onward"
	case r.Kind == gen.MsgBytes || r.Kind == gen.MsgScattered || r.Kind == gen.MsgLSC:
		return "each channel has its own address"
	}
	return ""
}

func (s subject) address(r gen.Request) string {
	lsc := r.Kind == gen.MsgLSC || r.Kind == gen.MsgLSCAtomic
	switch r.Kind {
	case gen.MsgScratch, gen.MsgFence, gen.MsgLSCFence, gen.MsgBarrier, gen.MsgEndThread, gen.MsgSamplerFlush,
		gen.MsgURBFence:
		return ""
	case gen.MsgURB:
		if r.ByteAddress {
			return "each channel's handle, which counts bytes of the URB, plus the message's offset"
		}
		return "a slot of 16 bytes, in the entry that each channel's handle names"
	}
	switch {
	case r.Indexed:
		return "within the surface at the entry of the binding table that a0 names"
	case r.Local || r.Surface == gen.SLM:
		return "an offset in the work-group's shared local memory"
	case r.Surface == gen.Bindless,
		lsc && r.Addressing != gen.Flat && (r.Addressing != gen.BindingTable || s.Message.ExDescInA0):
		return "within a surface that the extended descriptor names"
	case r.A64:
		return "64 bits, anywhere in memory"
	case r.Surface > gen.Bindless || lsc && r.Addressing == gen.Flat:
		return "32 bits, with no surface to bound it"
	}
	return fmt.Sprintf("within the surface at entry %d of the binding table", r.Surface)
}
