package gen

import (
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The fields of the sampler's descriptor.
var (
	samplerIndex      = bitRange{11, 8}
	samplerOperation  = bitRange{16, 12}
	samplerSIMD       = bitRange{18, 17} // 1 is narrow and 2 wide
	samplerHalfInput  = bitRange{29, 29}
	samplerHalfReturn = bitRange{30, 30}
	samplerUpperOps   = bitRange{31, 31} // from Xe2 on, a sixth bit of the operation
)

const samplerFlushDesc = 0xFF000

// A sampler message's header is r0, but for one dword. That has offsets for the coordinates, and
// above them a mask of the components to leave out of the reply, and above that the component to gather.
const (
	SamplerControlDword = 2
	SamplerMaskShift    = 12
	SamplerGatherShift  = 16
)

// SamplerPointerDword of a header leads to the samplers. From Xe on, its bits SamplerPointerFlags are not r0's.
const (
	SamplerPointerDword = 3
	SamplerPointerFlags = 0x1F
)

// A descriptor names one of DescriptorSamplers, from bit SamplerIndexShift on. To reach others, the header's pointer
// moves by SamplerStateBytes for each sampler that is skipped.
const (
	DescriptorSamplers = 16
	SamplerIndexShift  = 8
	SamplerStateBytes  = 16
)

func (r Request) samplerMessage(t *target.Target) Message {
	return Message{Unit: UnitSampler, Desc: descSurface.put(int(r.Surface)) | samplerIndex.put(int(r.Sampler)) |
		samplerOperation.put(int(r.Sample)) | samplerSIMD.put(r.Lanes/t.NativeWidth()) |
		descHeader.putIf(r.Header) | samplerHalfInput.putIf(r.HalfInput) | samplerHalfReturn.putIf(r.HalfReturn) |
		samplerUpperOps.put(int(r.Sample)>>samplerOperation.width())}
}

func samplerRequest(t *target.Target, m Message) Request {
	if m.Desc&samplerFlushDesc == samplerFlushDesc {
		return Request{Kind: MsgSamplerFlush}
	}
	width := samplerSIMD.get(m.Desc)
	if width != 1 && width != 2 {
		return Request{}
	}
	operation := samplerOperation.get(m.Desc) | samplerUpperOps.get(m.Desc)<<samplerOperation.width()
	r := Request{
		Kind: MsgSample, Surface: uint8(descSurface.get(m.Desc)), Sampler: uint8(samplerIndex.get(m.Desc)),
		Sample: sampling.Op(operation), Lanes: width * t.NativeWidth(),
		Header: descHeader.isSet(m.Desc), HalfInput: samplerHalfInput.isSet(m.Desc), HalfReturn: samplerHalfReturn.isSet(m.Desc),
	}
	r.Coordinates = max(m.Src0Len()+int(m.Src1Len)-descHeader.get(m.Desc), 0) / choose(r.HalfInput, 1, width)
	r.Count = m.DstLen() / choose(r.HalfReturn, 1, width)
	return r
}

// texelOffsetBits is the width of each offset in a sampler message's header.
const texelOffsetBits = 4

// TexelOffsets reads from [SamplerControlDword] the -8 to 7 texels that are added to u, v and r.
func TexelOffsets(control uint32) (offsets [3]int32) {
	for i := range offsets {
		offsets[i] = int32(control<<(32-texelOffsetBits*(3-i))) >> (32 - texelOffsetBits)
	}
	return offsets
}
