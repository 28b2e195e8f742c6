package gen

import "slices"

// The fields of the load/store cache's descriptors.
var (
	lscOperation   = bitRange{5, 0}
	lscAddressSize = bitRange{8, 7}
	lscDataSize    = bitRange{11, 9}
	lscVector      = bitRange{14, 12}
	lscComponents  = bitRange{15, 12}
	lscTransposed  = bitRange{15, 15}
	lscCaching     = bitRange{19, 17}
	lscConstants   = bitRange{16, 16} // Xe2 counts it as the lowest bit of the cache policy
	lscAddressing  = bitRange{30, 29}
	lscScope       = bitRange{11, 9}
	lscFlush       = bitRange{14, 12}
	lscSurface     = bitRange{31, 24} // of the extended descriptor
)

// Values of lscOperation. The first two combine with a load, which is 0.
const (
	lscByComponent = 2
	lscStore       = 4
	lscFence       = 31
)

// Values of lscAddressSize.
const (
	lscA32 = 2
	lscA64 = 3
)

// The meanings of lscVector's values, and of lscDataSize's. The last two sizes are widened to a dword.
var (
	lscCounts    = [...]int{1, 2, 3, 4, 8, 16, 32, 64}
	lscElemBytes = [...]int{1, 2, 4, 8, 1, 2}
)

const lscWidened = 4

func (r Request) lscMessage() Message {
	m := Message{Unit: choose(r.Local, UnitSLM, UnitUGM), Desc: lscAddressSize.put(choose(r.A64, lscA64, lscA32))}
	if r.Kind == MsgLSCFence {
		m.Unit = choose(r.Typed, UnitTGM, m.Unit)
		m.Desc |= lscOperation.put(lscFence) | lscScope.put(int(r.Scope)) | lscFlush.put(int(r.Flush))
		return m
	}
	size := log2(r.ElemBytes) + choose(r.ElemBytes < 4 && !r.Transposed, lscWidened, 0)
	m.Desc |= lscDataSize.put(size) | lscCaching.put(int(r.Caching)) | lscAddressing.put(int(r.Addressing))
	m.Desc |= lscConstants.putIf(r.CachesConstants)
	switch store := choose(r.Write, lscStore, 0); {
	case r.Kind == MsgLSCAtomic:
		m.Desc |= atomics[r.Atomic].lsc
	case r.Components != 0:
		m.Desc |= lscOperation.put(store|lscByComponent) | lscComponents.put(int(r.Components))
	default:
		m.Desc |= lscOperation.put(store) | lscVector.put(slices.Index(lscCounts[:], r.Count)) | lscTransposed.putIf(r.Transposed)
	}
	if r.Addressing == BindingTable {
		m.ExDesc = lscSurface.put(int(r.Surface))
	}
	return m
}

// lscRequest returns the zero Request for a message that it does not know.
func lscRequest(m Message, execSize int) Request {
	desc, local := m.Desc, m.Unit == UnitSLM
	operation, size := lscOperation.get(desc), lscDataSize.get(desc)
	if operation == lscFence {
		return Request{Kind: MsgLSCFence, Local: local, Scope: uint8(lscScope.get(desc)), Flush: uint8(lscFlush.get(desc))}
	}
	if size >= len(lscElemBytes) || lscAddressSize.get(desc) < lscA32 {
		return Request{}
	}
	r := Request{
		Local: local, A64: lscAddressSize.get(desc) == lscA64, Lanes: execSize, ElemBytes: lscElemBytes[size],
		Caching: uint8(lscCaching.get(desc)), CachesConstants: lscConstants.isSet(desc),
		Addressing: Addressing(lscAddressing.get(desc)),
	}
	if r.Addressing == BindingTable {
		r.Surface = uint8(lscSurface.get(m.ExDesc))
	}
	switch operation &^ lscStore {
	case 0:
		r.Kind, r.Write = MsgLSC, operation == lscStore
		r.Count, r.Transposed = lscCounts[lscVector.get(desc)], lscTransposed.isSet(desc)
	case lscByComponent:
		r.Write, r.Components = operation&lscStore != 0, uint8(lscComponents.get(desc))
		r.Kind = choose(r.Components != 0, MsgLSC, 0)
	default:
		if atomic := lscAtomic(operation); atomic != 0 {
			r.Kind, r.Atomic, r.Return = MsgLSCAtomic, atomic, m.DstLen() != 0
		}
	}
	r.Prefetch = r.Kind == MsgLSC && !r.Write && m.DstLen() == 0
	if r.ElemBytes < 4 && r.Transposed == (size >= lscWidened) {
		return Request{}
	}
	return r
}

// lscAtomic is the atomic operation with this value of lscOperation, or 0.
func lscAtomic(operation int) AtomicOp {
	for op, row := range atomics {
		if row.lsc != 0 && row.lsc == uint32(operation) {
			return AtomicOp(op)
		}
	}
	return 0
}
