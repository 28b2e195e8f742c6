package gen

import (
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/block2d"
)

// String describes the request in a few words, such as "untyped read x, SIMD16, BTI 1".
func (r Request) String() string { return string(r.Append(nil)) }

// Append appends what [Request.String] returns.
func (r Request) Append(b []byte) []byte {
	if r.Kind == MsgBlock2D {
		return r.appendBlock2D(b)
	}
	if r.A64 {
		b = append(b, "A64 "...)
	}
	b = r.appendAction(b)
	if r.Offset != 0 && (r.Kind == MsgLSC || r.Kind == MsgLSCAtomic) {
		b = appendInt(append(b, choose(r.Offset > 0, " at +", " at ")...), r.Offset)
	}
	if r.Lanes != 0 && !r.Transposed {
		b = appendInt(append(b, ", SIMD"...), r.Lanes)
	}
	return r.appendPlace(b)
}

func (r Request) appendAction(b []byte) []byte {
	verb := choose(r.Write, "write ", "read ")
	switch r.Kind {
	case MsgUntyped:
		return appendComponents(appendAll(b, "untyped ", verb), r.Components)
	case MsgTyped:
		if r.Atomic != 0 {
			return appendAll(b, "typed atomic ", r.Atomic.String(), choose(r.Return, " with return", ""))
		}
		return appendComponents(appendAll(b, "typed ", verb), r.Components)
	case MsgBytes:
		return appendQuantity(appendAll(b, "scattered ", verb), r.ElemBytes, "byte")
	case MsgScattered:
		return appendQuantity(appendAll(b, "scattered ", verb), r.Count, elementNames[r.ElemBytes])
	case MsgBlock:
		return appendQuantity(appendAll(b, "block ", verb), OwordBytes*r.Count, "byte")
	case MsgMedia:
		return appendQuantity(appendAll(b, "media block ", verb), r.Count, "register")
	case MsgScratch:
		b = appendQuantity(appendAll(b, "scratch ", verb), scratchBlockBytes*r.Count, "byte")
		return appendInt(append(b, " at "...), r.Offset)
	case MsgAtomic, MsgLSCAtomic:
		if r.ElemBytes != 4 {
			b = append(appendInt(b, 8*r.ElemBytes), "-bit "...)
		}
		return appendAll(b, "atomic ", r.Atomic.String(), choose(r.Return, " with return", ""))
	case MsgFence, MsgLSCFence:
		return append(b, choose(r.Local || r.Surface == SLM, "SLM fence", "memory fence")...)
	case MsgSamplerFlush:
		return append(b, "flush the sampler's cache"...)
	case MsgBarrier:
		return append(b, "signal barrier"...)
	case MsgEndThread:
		return append(b, "end of thread"...)
	case MsgURBFence:
		return append(b, "URB fence"...)
	case MsgURB:
		b = appendQuantity(appendAll(b, "URB ", verb), r.Count, "dword")
		b = appendInt(append(b, choose(r.ByteAddress, " at byte ", " at slot ")...), r.Offset)
		return appendAll(b, choose(r.SlotOffsets, " plus offsets", ""), choose(r.Masked, ", masked", ""))
	case MsgRenderTarget:
		return appendAll(b, choose(r.LastTarget, "last ", ""), choose(r.NullTarget, "null ", ""), "render target write",
			choose(r.Replicated, " of one colour", ""), choose(r.Depth, " with depth", ""),
			choose(r.UpperLanes, ", upper half", ""))
	case MsgSample:
		if name := r.Sample.String(); name != "" {
			return append(b, name...)
		}
		return appendInt(append(b, "sampler operation "...), int(r.Sample))
	}
	b = appendAll(b, choose(r.Transposed, "block ", ""), r.lscVerb())
	if r.Components != 0 {
		return appendComponents(b, r.Components)
	}
	return appendQuantity(b, r.Count, elementNames[r.ElemBytes])
}

var elementNames = [...]string{1: "byte", 2: "word", 4: "dword", 8: "qword"}

func (r Request) appendPlace(b []byte) []byte {
	lsc := r.Kind == MsgLSC || r.Kind == MsgLSCAtomic
	switch r.Kind {
	case MsgScratch, MsgFence, MsgLSCFence, MsgBarrier, MsgEndThread, MsgSamplerFlush, MsgURB, MsgURBFence:
		return b
	}
	switch {
	case r.Indexed:
		return append(b, ", BTI in a0"...)
	case r.Local || r.Surface == SLM:
		return append(b, ", SLM"...)
	case lsc && r.Addressing == SurfaceState:
		return append(b, ", surface state"...)
	case r.Surface == Bindless || lsc && r.Addressing == BindlessSurface:
		return append(b, ", bindless"...)
	case r.A64:
		return b
	case r.Surface > Bindless || lsc && r.Addressing == Flat:
		return append(b, ", stateless"...)
	}
	return appendInt(append(b, ", BTI "...), int(r.Surface))
}

func appendComponents(b []byte, mask uint8) []byte {
	for i, name := range []byte("xyzw") {
		if mask>>i&1 != 0 {
			b = append(b, name)
		}
	}
	return b
}

func appendQuantity(b []byte, n int, noun string) []byte {
	return appendAll(appendInt(b, n), " ", noun, choose(n == 1, "", "s"))
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}

func appendInt(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

var orderNames = [...]string{block2d.Transposed: ", transposed", block2d.Transformed: ", transformed"}

func (r Request) appendBlock2D(b []byte) []byte {
	b = appendAll(b, "2D block ", r.lscVerb(), "of ", elementNames[r.ElemBytes], "s", orderNames[r.Order])
	if r.Columns != 0 || r.Rows != 0 {
		b = appendInt(append(appendInt(append(b, ", moved by "...), int(r.Columns)), " and "...), int(r.Rows))
	}
	return b
}

func (r Request) lscVerb() string {
	return choose(r.Prefetch, "prefetch ", choose(r.Write, "store ", "load "))
}
