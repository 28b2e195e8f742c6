package gen

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// On a GPU without the data port, [MsgTyped] and [MsgMedia] go to the typed unit of the load/store cache. They mean
// the same there, and name their surface alike: by an index of the binding table, or by [Bindless].
// Source: translateLscTypedInst and translateLscTypedBlock2DInst in IGC's TranslateSendLdStLsc.cpp.

// lscTypedBlock is the value of lscOperation that loads a rectangle of an image.
const lscTypedBlock = 3

// There, the header of a [MsgMedia] has x and y from this dword on. The next has the width and the height, each
// less one, in its two low bytes.
const (
	TypedBlockCornerDword = 5
	TypedBlockSizeDword   = 7
)

// TypedSurfaceShift is where their extended descriptor has the index of the binding table.
const TypedSurfaceShift = 24

func (r Request) imageMessage() Message {
	m := Message{Unit: UnitTGM, Desc: lscAddressing.put(int(BindlessSurface))}
	if r.Surface != Bindless {
		m.Desc, m.ExDesc = lscAddressing.put(int(BindingTable)), lscSurface.put(int(r.Surface))
	}
	store := choose(r.Write, lscStore, 0)
	if r.Kind == MsgMedia {
		m.Desc |= lscOperation.put(store | lscTypedBlock)
		return m
	}
	operation := lscOperation.put(store|lscByComponent) | lscComponents.put(int(r.Components))
	m.Desc |= choose(r.Atomic != 0, atomics[r.Atomic].lsc, operation) | lscAddressSize.put(lscA32) | lscDataSize.put(log2(4))
	return m
}

// imageRequest returns the zero Request for a message that it does not know.
func (in *Inst) imageRequest(t *target.Target) Request {
	m, execSize := in.Message, int(in.ExecSize)
	operation := lscOperation.get(m.Desc)
	r := Request{Write: operation&lscStore != 0}
	switch Addressing(lscAddressing.get(m.Desc)) {
	case BindingTable:
		r.Surface = uint8(lscSurface.get(m.ExDesc))
	case BindlessSurface:
		r.Surface = Bindless
	default:
		return Request{}
	}
	sent := m.Src0Len() + int(m.Src1Len) // a gathering send has it all in one payload
	hasDwords := lscAddressSize.get(m.Desc) == lscA32 && lscDataSize.get(m.Desc) == log2(4)
	atomic := lscAtomic(operation)
	operation &^= lscStore
	switch {
	case atomic != 0 && hasDwords:
		r.Kind, r.Write, r.Lanes = MsgTyped, false, max(execSize, t.NativeWidth())
		r.Atomic, r.Return = atomic, m.DstLen() != 0
		r.Coordinates = max(sent*t.NativeWidth()/r.Lanes-atomic.Operands(), 1)
	case operation == lscTypedBlock:
		r.Kind, r.Count = MsgMedia, choose(r.Write, sent-1, m.DstLen())
	case operation == lscByComponent && hasDwords && lscComponents.isSet(m.Desc):
		r.Kind, r.Lanes, r.Components = MsgTyped, max(execSize, t.NativeWidth()), uint8(lscComponents.get(m.Desc))
		r.Coordinates = max(sent*t.NativeWidth()/r.Lanes-choose(r.Write, bits.OnesCount8(r.Components), 0), 1)
	}
	return r
}
