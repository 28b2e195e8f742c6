package gen

import "github.com/genplay-dev/genplay/core/internal/target"

// The fields of the data port's descriptors.
var (
	portType = bitRange{18, 14}

	portSkipped   = bitRange{11, 8}
	untypedSIMD   = bitRange{13, 12} // 1 is wide and 2 narrow
	typedSlots    = bitRange{13, 12} // 1 is the lower lanes and 2 the upper
	scatteredWide = bitRange{8, 8}
	scatteredLog  = bitRange{11, 10} // of the bytes or of the count
	dwordsMode    = bitRange{9, 9}
	a64Element    = bitRange{9, 8} // byte, dword or qword
	a64Wide       = bitRange{12, 12}
	blockSize     = bitRange{10, 8}
	a64BlockAlign = bitRange{12, 11}
	mediaModes    = bitRange{13, 8} // for interlaced video

	atomicOperation = bitRange{11, 8}
	atomicNarrow    = bitRange{12, 12}
	atomicQword     = bitRange{12, 12} // A64 atomics are always narrow
	atomicUpper     = bitRange{12, 12} // and so are typed ones
	portReturn      = bitRange{13, 13}
	fenceFlush      = bitRange{12, 8}

	scratchMark     = bitRange{18, 18}
	scratchWrite    = bitRange{17, 17}
	scratchPerDword = bitRange{16, 16}
	scratchLog      = bitRange{13, 12}
	scratchOffset   = bitRange{11, 0}
)

// A media message's header has a byte's x, then y, then the height and the width, each less one.
const (
	MediaSizeDword   = 2
	MediaHeightShift = 16
	// MediaWidth is the most bytes in a row.
	MediaWidth = 32
	// MediaRegisters is the most that a rectangle fills.
	MediaRegisters = 8
)

// portForm is the part of a request that selects a message type.
type portForm struct {
	kind       RequestKind
	write, a64 bool
	// variant tells apart the types that share all the above.
	variant uint8
}

const (
	variantUnaligned = 1 << iota
	variantFloat
	variantHalf
	variantAtomic
)

var portTypes = [...]struct {
	unit Unit
	code int
	form portForm
}{
	{UnitDC0, 0x00, portForm{kind: MsgBlock}},
	{UnitDC0, 0x01, portForm{kind: MsgBlock, variant: variantUnaligned}},
	{UnitDC0, 0x03, portForm{kind: MsgScattered}},
	{UnitDC0, 0x04, portForm{kind: MsgBytes}},
	{UnitDC0, 0x07, portForm{kind: MsgFence}},
	{UnitDC0, 0x08, portForm{kind: MsgBlock, write: true}},
	{UnitDC0, 0x0B, portForm{kind: MsgScattered, write: true}},
	{UnitDC0, 0x0C, portForm{kind: MsgBytes, write: true}},
	{UnitDC1, 0x01, portForm{kind: MsgUntyped}},
	{UnitDC1, 0x02, portForm{kind: MsgAtomic}},
	{UnitDC1, 0x03, portForm{kind: MsgAtomic, variant: variantHalf}},
	{UnitDC1, 0x04, portForm{kind: MsgMedia}},
	{UnitDC1, 0x05, portForm{kind: MsgTyped}},
	{UnitDC1, 0x06, portForm{kind: MsgTyped, variant: variantAtomic}},
	{UnitDC1, 0x09, portForm{kind: MsgUntyped, write: true}},
	{UnitDC1, 0x0A, portForm{kind: MsgMedia, write: true}},
	{UnitDC1, 0x0D, portForm{kind: MsgTyped, write: true}},
	{UnitDC1, 0x10, portForm{kind: MsgScattered, a64: true}},
	{UnitDC1, 0x11, portForm{kind: MsgUntyped, a64: true}},
	{UnitDC1, 0x12, portForm{kind: MsgAtomic, a64: true}},
	{UnitDC1, 0x13, portForm{kind: MsgAtomic, a64: true, variant: variantHalf}},
	{UnitDC1, 0x14, portForm{kind: MsgBlock, a64: true}},
	{UnitDC1, 0x15, portForm{kind: MsgBlock, a64: true, write: true}},
	{UnitDC1, 0x19, portForm{kind: MsgUntyped, a64: true, write: true}},
	{UnitDC1, 0x1A, portForm{kind: MsgScattered, a64: true, write: true}},
	{UnitDC1, 0x1B, portForm{kind: MsgAtomic, variant: variantFloat}},
	{UnitDC1, 0x1C, portForm{kind: MsgAtomic, variant: variantFloat | variantHalf}},
	{UnitDC1, 0x1D, portForm{kind: MsgAtomic, a64: true, variant: variantFloat}},
	{UnitDC1, 0x1E, portForm{kind: MsgAtomic, a64: true, variant: variantFloat | variantHalf}},
	{UnitConstantCache, 0x00, portForm{kind: MsgBlock}},
	{UnitConstantCache, 0x01, portForm{kind: MsgBlock, variant: variantUnaligned}},
	{UnitConstantCache, 0x03, portForm{kind: MsgScattered}},
}

func (r Request) portForm() portForm {
	form := portForm{kind: r.Kind, write: r.Write, a64: r.A64}
	switch {
	case r.Kind == MsgBytes && r.A64:
		form.kind = MsgScattered
	case r.Kind == MsgBlock && r.ByteAddress && !r.A64:
		form.variant = variantUnaligned
	case r.Kind == MsgTyped && r.Atomic != 0:
		form.variant = variantAtomic
	case r.Kind == MsgAtomic:
		form.variant = choose[uint8](r.Atomic > AtomicPreDec, variantFloat, 0)
		form.variant |= choose[uint8](r.ElemBytes == 2, variantHalf, 0)
	}
	return form
}

func (r Request) dataPortMessage() Message {
	if r.Kind == MsgScratch {
		return Message{Unit: UnitDC0, Desc: descHeader.put(1) | scratchMark.put(1) | scratchWrite.putIf(r.Write) |
			scratchPerDword.putIf(r.PerDword) | scratchLog.put(log2(r.Count)) | scratchOffset.put(r.Offset/scratchBlockBytes)}
	}
	form := r.portForm()
	for _, row := range portTypes {
		if row.form == form {
			surface := choose(r.A64 && r.Surface == 0, Stateless, int(r.Surface))
			return Message{Unit: row.unit, Desc: portType.put(row.code) | r.portControl() | descSurface.put(surface)}
		}
	}
	panic("gen: the data port has no message for " + r.String())
}

// portControl gives the bits that each message type defines for itself. A narrow message has 8
// lanes and a wide one 16, except that those which are always narrow fill a register.
func (r Request) portControl() uint32 {
	wide := r.Lanes > 8
	switch r.Kind {
	case MsgUntyped:
		return portSkipped.put(^int(r.Components)) | untypedSIMD.put(choose(wide, 1, 2))
	case MsgTyped:
		if r.Atomic != 0 {
			return atomicOperation.put(int(r.Atomic)) | portReturn.putIf(r.Return) | atomicUpper.putIf(r.UpperLanes) |
				descHeader.putIf(r.Header)
		}
		return portSkipped.put(^int(r.Components)) | typedSlots.put(choose(r.UpperLanes, 2, 1)) | descHeader.putIf(r.Header)
	case MsgMedia:
		return descHeader.put(1)
	case MsgBytes:
		return scatteredLog.put(log2(r.ElemBytes)) | choose(r.A64, a64Wide, scatteredWide).putIf(wide)
	case MsgScattered:
		if r.A64 {
			return a64Element.put(r.ElemBytes/4) | scatteredLog.put(log2(r.Count)) | a64Wide.putIf(wide)
		}
		return dwordsMode.put(1) | scatteredWide.putIf(wide) | scatteredLog.put(log2(r.Count))
	case MsgBlock:
		size := choose(r.Count == 1, 0, log2(r.Count)+1)
		return descHeader.put(1) | blockSize.put(size) | a64BlockAlign.putIf(r.A64 && r.ByteAddress)
	case MsgAtomic:
		operation := choose(r.Atomic > AtomicPreDec, r.Atomic-AtomicPreDec, r.Atomic)
		return atomicOperation.put(int(operation)) | portReturn.putIf(r.Return) |
			choose(r.A64, atomicQword.putIf(r.ElemBytes == 8), atomicNarrow.putIf(!wide))
	}
	return descHeader.put(1) | portReturn.putIf(r.Return) | fenceFlush.put(int(r.Flush))
}

// dataPortRequest returns the zero Request for a message that it does not know.
func dataPortRequest(t *target.Target, m Message) Request {
	if m.Unit == UnitDC0 && scratchMark.isSet(m.Desc) {
		return Request{
			Kind: MsgScratch, Write: scratchWrite.isSet(m.Desc), PerDword: scratchPerDword.isSet(m.Desc),
			Count: 1 << scratchLog.get(m.Desc), Offset: scratchBlockBytes * scratchOffset.get(m.Desc),
		}
	}
	code := portType.get(m.Desc)
	for _, row := range portTypes {
		if row.unit == m.Unit && row.code == code {
			r := Request{Kind: row.form.kind, Write: row.form.write, A64: row.form.a64, Surface: uint8(descSurface.get(m.Desc))}
			known := r.readPortControl(t, m, row.form.variant)
			if known {
				return r
			}
		}
	}
	return Request{}
}

// readPortControl is the inverse of portControl. It reports whether the bits made sense.
func (r *Request) readPortControl(t *target.Target, m Message, variant uint8) bool {
	desc := m.Desc
	lanes := func(wide bool) int { return choose(wide, 16, 8) }
	r.Header = descHeader.isSet(desc) && r.Kind != MsgBlock && r.Kind != MsgFence
	switch r.Kind {
	case MsgUntyped:
		mode := untypedSIMD.get(desc)
		r.Components = uint8(portSkipped.get(^desc))
		r.Lanes = lanes(mode == 1)
		return r.Components != 0 && (mode == 1 || mode == 2) && !r.Header
	case MsgTyped:
		r.Lanes = t.NativeWidth()
		if variant == variantAtomic {
			r.Atomic, r.Return = AtomicOp(atomicOperation.get(desc)), portReturn.isSet(desc)
			r.UpperLanes = atomicUpper.isSet(desc)
		} else {
			r.Components, r.UpperLanes = uint8(portSkipped.get(^desc)), typedSlots.get(desc) == 2
		}
		address, data, _ := r.Lengths(t)
		r.Coordinates = m.Src0Len() + int(m.Src1Len) - address - data
		return (r.Components != 0 || r.Atomic != 0) && r.Coordinates > 0
	case MsgMedia:
		r.Count = choose(r.Write, m.Src0Len()+int(m.Src1Len)-1, m.DstLen())
		r.Header = false // it always has one
		return descHeader.isSet(desc) && mediaModes.get(desc) == 0 && r.Count > 0
	case MsgBytes:
		r.ElemBytes = 1 << scatteredLog.get(desc)
		r.Lanes = lanes(scatteredWide.isSet(desc))
		return r.ElemBytes <= 4 && !r.Header
	case MsgScattered:
		r.ElemBytes, r.Count = 4, 1<<scatteredLog.get(desc)
		r.Lanes = lanes(choose(r.A64, a64Wide, scatteredWide).isSet(desc))
		if !r.A64 {
			return dwordsMode.isSet(desc) && !r.Header
		}
		r.ElemBytes = 4 * a64Element.get(desc)
		if r.ElemBytes == 0 {
			// With bytes for its element, the count is the size of one value.
			r.Kind, r.ElemBytes, r.Count = MsgBytes, r.Count, 0
		}
		return r.ElemBytes <= 8 && !r.Header
	case MsgBlock:
		size, align := blockSize.get(desc), choose(r.A64, a64BlockAlign.get(desc), 0)
		r.Count = 1 << max(size-1, 0)
		r.ByteAddress = variant == variantUnaligned || align == 1
		return size != 1 && size <= 5 && align <= 1
	case MsgAtomic:
		r.Atomic, r.Return = AtomicOp(atomicOperation.get(desc)), portReturn.isSet(desc)
		r.Lanes = choose(r.A64, t.NativeWidth(), lanes(!atomicNarrow.isSet(desc)))
		switch {
		case variant&variantHalf != 0:
			r.ElemBytes = 2
		case r.A64 && atomicQword.isSet(desc):
			r.ElemBytes = 8
		default:
			r.ElemBytes = 4
		}
		named := r.Atomic != 0
		if variant&variantFloat != 0 {
			r.Atomic += AtomicPreDec
		}
		return named && r.Atomic <= AtomicFSub && !r.Header
	}
	r.Return, r.Flush = portReturn.isSet(desc), uint8(fenceFlush.get(desc))
	return true
}
