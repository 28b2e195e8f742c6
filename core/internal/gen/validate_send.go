package gen

// The rules about sends. Their wording is in the table in validate.go.

func (s subject) unitExists() bool {
	if unit := s.Message.Unit; unit != UnitUGM && unit != UnitSLM && unit != UnitTGM {
		return true
	}
	request, _ := s.Request(s.t)
	return s.t.HasLSC && s.n() <= 2*s.t.NativeWidth() && (!request.Transposed || s.n() == 1)
}

func (s subject) lengthsMatch() bool {
	m := &s.Message
	if s.anyOperand(func(o *Operand) bool { return o.Offset != 0 }) || m.Src1Len != 0 && s.Src[1].File != GRF {
		return false
	}
	request, err := s.Request(s.t)
	if err != nil {
		return true // nothing is known to compare with
	}
	address, data, reply := request.Lengths(s.t)
	if m.ExDescInA0 && !m.Bindless {
		return m.DstLen() == reply // the second length is in a0
	}
	// Before LSC the two payloads are one message, which may be split anywhere.
	split := request.Kind < MsgLSC || m.Src0Len() == address
	return split && m.Src0Len()+int(m.Src1Len) == address+data && m.DstLen() == reply &&
		(request.Lanes == 0 || s.n() <= request.Lanes)
}

func (s subject) payloadsApart() bool {
	dst, first, second := s.DstSpan(s.t), s.SrcSpan(s.t, 0), s.SrcSpan(s.t, 1)
	reachesTop := s.gen9() && dst.End == s.fileBytes(GRF)
	return !first.Overlaps(second) && (!reachesTop || !dst.Overlaps(first) && !dst.Overlaps(second))
}

// EndOfThreadRegisters are those at the top of the file, which a new thread's payload cannot
// overwrite while the old thread's last message is still being read.
const EndOfThreadRegisters = 16

func (s subject) endsFromTop() bool {
	if !s.Options.Has(EOT) {
		return true
	}
	return s.Op.IsSend() && s.Message.DstLen() == 0 &&
		!s.anySource(func(o *Operand) bool { return o.File == GRF && int(o.Reg) < s.t.GRFCount-EndOfThreadRegisters })
}
