package gen

import "github.com/genplay-dev/genplay/core/internal/sampling"

// The rules about sends.

var sendUnitRule = rule{
	text: "LSC messages need Xe-HP+, and Xe2 has no data port; a transposed message has a single channel, and " +
		"an offset is a multiple of 4; only some GPUs have 2D blocks",
	scope: sends,
	checks: []check{
		subject.lscExists, subject.dataPortExists, subject.lscWidthExists, subject.transposedIsScalar,
		subject.addressOffsetAligned, subject.block2DExists,
	},
}

func (s subject) goesToLSC() bool {
	unit := s.Message.Unit
	return unit == UnitUGM || unit == UnitSLM || unit == UnitTGM
}

// Source: Mesa, send_descriptor_restrictions.
func (s subject) lscExists() bool { return s.t.HasLSC || !s.goesToLSC() }

// Source: IGC, useLscForNonStackSpillFill; iga64 has no constant cache there.
func (s subject) dataPortExists() bool {
	unit := s.Message.Unit
	return s.t.HasDataPort || unit != UnitDC0 && unit != UnitDC1 && unit != UnitDC2 && unit != UnitConstantCache
}

// Source: none known; Intel's code keeps to it.
func (s subject) lscWidthExists() bool { return !s.goesToLSC() || s.n() <= 2*s.t.NativeWidth() }

// Source: Mesa, send_descriptor_restrictions.
func (s subject) transposedIsScalar() bool {
	if s.n() == 1 || !s.goesToLSC() {
		return true
	}
	request, _ := s.Request(s.t)
	return !request.Transposed
}

// Source: IGC, lscTryPromoteImmOffToExDesc.
func (s subject) addressOffsetAligned() bool {
	if s.Message.ExDesc == 0 || !s.goesToLSC() {
		return true
	}
	request, _ := s.Request(s.t)
	return request.Offset%4 == 0
}

// Only the GPUs whose other messages take an offset can add one to a block's position.
// Source: IGC's TranslateSendLdStLsc.cpp.
func (s subject) block2DExists() bool {
	if s.Message.DescInA0 || !s.Message.isBlock2D() {
		return true
	}
	return s.t.Has2DBlocks && (s.t.HasAddressOffsets || s.Message.ExDesc == 0)
}

var sendLengthsRule = rule{
	text:  "a send's payloads start a register, and have the lengths and lanes that its message needs",
	scope: sends,
	checks: []check{
		subject.payloadsStartRegisters, subject.secondLengthHasPayload, subject.lengthsMatch, subject.samplerMessageFits,
	},
}

// Source: the layout of the bits, which has no sub-registers.
func (s subject) payloadsStartRegisters() bool {
	return !s.anyOperand(func(o *Operand) bool { return o.Offset != 0 && o.File != ScalarFile })
}

// Source: none known; Intel's code keeps to it.
func (s subject) secondLengthHasPayload() bool { return s.Message.Src1Len == 0 || s.Src[1].File == GRF }

// Source: the payloads that iga64 -Xdsd draws for a descriptor.
func (s subject) lengthsMatch() bool {
	m := &s.Message
	request, err := s.Request(s.t)
	if err != nil {
		return true // nothing is known to compare with
	}
	address, data, reply := request.Lengths(s.t)
	if m.ExDescInA0 && !m.Bindless && !s.Gathers() {
		return m.DstLen() == reply // the second length is in a0
	}
	// Outside LSC the two payloads are one message, which may be split anywhere.
	hasLSCForm := s.goesToLSC() || m.Unit == UnitURB && s.t.AddressesURB
	// So are the coordinates of a typed message without data, which Mesa splits (brw_opt_split_sends).
	hasOnlyCoordinates := request.Kind == MsgTyped && data == 0
	splitFits := !hasLSCForm || hasOnlyCoordinates || s.Gathers() || m.Src0Len() == address
	lanesFit := request.Lanes == 0 || s.n() <= request.Lanes
	return splitFits && lanesFit && m.Src0Len()+int(m.Src1Len) == address+data && m.DstLen() == reply
}

// Source: Mesa, get_sampler_lowered_simd_width and get_sampler_msg_payload_type_bit_size.
func (s subject) samplerMessageFits() bool {
	if s.Message.Unit != UnitSampler {
		return true
	}
	r, _ := s.Request(s.t)
	if r.Kind != MsgSample {
		return true
	}
	registers, _, _ := r.Lengths(s.t)
	isWideEnough := r.HalfInput || r.Lanes <= r.Sample.MaxLanes(s.t, r.Coordinates)
	return registers <= sampling.MaxRegisters && isWideEnough && (r.HalfInput || !r.Sample.TakesWords(s.t))
}

var sendOverlapRule = rule{
	text:   "a send's two payloads do not overlap, nor on Gen9 does a reply that reaches r127 overlap them",
	scope:  sends,
	checks: []check{subject.payloadsApart, subject.topReplyApart},
}

// Source: Mesa, send_restrictions.
func (s subject) payloadsApart() bool { return !s.SrcSpan(s.t, 0).Overlaps(s.SrcSpan(s.t, 1)) }

// Source: Mesa, send_restrictions; IGC, needsToReserveR127.
func (s subject) topReplyApart() bool {
	reply := s.DstSpan(s.t)
	if !s.t.RestrictsTopReply || reply.End != s.fileBytes(GRF) {
		return true
	}
	return !reply.Overlaps(s.SrcSpan(s.t, 0)) && !reply.Overlaps(s.SrcSpan(s.t, 1))
}

// EndOfThreadRegisters are those at the top of the file, which a new thread's payload cannot
// overwrite while the old thread's last message is still being read.
const EndOfThreadRegisters = 16

var endOfThreadRule = rule{
	text:    "the send that ends a thread has no reply, and before Xe3 its payloads lie in the last 16 registers",
	scope:   everything,
	applies: subject.endsThread,
	checks:  []check{subject.lastSendHasNoReply, subject.endsFromTop},
}

func (s subject) endsThread() bool { return s.Options.Has(EOT) }

// A reply would land in the registers of the next thread.
// Source: none known; Intel's code keeps to it.
func (s subject) lastSendHasNoReply() bool { return s.Op.IsSend() && s.Message.DstLen() == 0 }

// Source: Mesa, send_restrictions; IGC, verifySend and hasEOTGRFBinding.
func (s subject) endsFromTop() bool {
	lowest := s.t.GRFCount - EndOfThreadRegisters
	isLow := func(o *Operand) bool { return o.File == GRF && int(o.Reg) < lowest }
	return !s.t.EndsThreadFromTop || !s.anySource(isLow)
}
