package gen

import (
	"errors"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The descriptors are those that Intel's compiler emits, or that iga64 -Xdsd decodes the same way.
func TestRequestsMatchKnownDescriptors(t *testing.T) {
	tgl, dg2, pvc := target.TGLLP, target.DG2, target.PVC
	for _, c := range []struct {
		target  *target.Target
		request Request
		message Message
		text    string
	}{
		{tgl, Request{Kind: MsgUntyped, Surface: 1, Lanes: 16, Components: 1},
			Message{Unit: UnitDC1, Desc: 0x04205E01}, "untyped read x, SIMD16, BTI 1"},
		{tgl, Request{Kind: MsgUntyped, Write: true, Surface: SLM, Lanes: 16, Components: 1},
			Message{Unit: UnitDC1, Desc: 0x04025EFE, Src1Len: 2}, "untyped write x, SIMD16, SLM"},
		{tgl, Request{Kind: MsgUntyped, A64: true, Surface: Stateless, Lanes: 16, Components: 7},
			Message{Unit: UnitDC1, Desc: 0x086458FF}, "A64 untyped read xyz, SIMD16"},
		{tgl, Request{Kind: MsgBytes, Surface: 2, Lanes: 16, ElemBytes: 1},
			Message{Unit: UnitDC0, Desc: 0x04210102}, "scattered read 1 byte, SIMD16, BTI 2"},
		{tgl, Request{Kind: MsgBytes, Write: true, Surface: 1, Lanes: 16, ElemBytes: 2},
			Message{Unit: UnitDC0, Desc: 0x04030501, Src1Len: 2}, "scattered write 2 bytes, SIMD16, BTI 1"},
		{tgl, Request{Kind: MsgBytes, A64: true, Surface: Stateless, Lanes: 8, ElemBytes: 2},
			Message{Unit: UnitDC1, Desc: 0x041404FF}, "A64 scattered read 2 bytes, SIMD8"},
		{tgl, Request{Kind: MsgScattered, Write: true, A64: true, Surface: Stateless, Lanes: 16, ElemBytes: 4, Count: 4},
			Message{Unit: UnitDC1, Desc: 0x080699FF, Src1Len: 8}, "A64 scattered write 4 dwords, SIMD16"},
		{tgl, Request{Kind: MsgScattered, A64: true, Surface: Stateless, Lanes: 8, ElemBytes: 8, Count: 1},
			Message{Unit: UnitDC1, Desc: 0x042402FF}, "A64 scattered read 1 qword, SIMD8"},
		{tgl, Request{Kind: MsgBlock, Count: 4}, Message{Unit: UnitDC0, Desc: 0x02280300}, "block read 64 bytes, BTI 0"},
		{tgl, Request{Kind: MsgBlock, Surface: StatelessNonCoherent, Count: 4, ByteAddress: true},
			Message{Unit: UnitDC0, Desc: 0x022843FD}, "block read 64 bytes, stateless"},
		{tgl, Request{Kind: MsgBlock, A64: true, Surface: Stateless, Count: 8, ByteAddress: true},
			Message{Unit: UnitDC1, Desc: 0x024D0CFF}, "A64 block read 128 bytes"},
		{tgl, Request{Kind: MsgBlock, Write: true, A64: true, Surface: Stateless, Count: 4},
			Message{Unit: UnitDC1, Desc: 0x020D43FF, Src1Len: 2}, "A64 block write 64 bytes"},
		{tgl, Request{Kind: MsgAtomic, Surface: SLM, Lanes: 16, ElemBytes: 4, Atomic: AtomicCompareExchange, Return: true},
			Message{Unit: UnitDC1, Desc: 0x0420AEFE, Src1Len: 4}, "atomic compare-exchange with return, SIMD16, SLM"},
		{tgl, Request{Kind: MsgAtomic, A64: true, Surface: Stateless, Lanes: 8, ElemBytes: 4, Atomic: AtomicAdd, Return: true},
			Message{Unit: UnitDC1, Desc: 0x0414A7FF, Src1Len: 1}, "A64 atomic add with return, SIMD8"},
		{tgl, Request{Kind: MsgFence, Return: true}, Message{Unit: UnitDC0, Desc: 0x0219E000}, "memory fence"},
		{tgl, Request{Kind: MsgFence, Surface: SLM, Return: true}, Message{Unit: UnitDC0, Desc: 0x0219E0FE}, "SLM fence"},
		{tgl, Request{Kind: MsgScratch, Write: true, Count: 1, Offset: 64, PerDword: true},
			Message{Unit: UnitDC0, Desc: 0x020F0002, Src1Len: 1}, "scratch write 32 bytes at 64"},
		{tgl, Request{Kind: MsgBarrier}, Message{Unit: UnitGateway, Desc: 0x02000004}, "signal barrier"},
		{tgl, Request{Kind: MsgEndThread}, Message{Unit: UnitThreadSpawner, Desc: 0x02000010}, "end of thread"},
		{dg2, Request{Kind: MsgEndThread}, Message{Unit: UnitGateway, Desc: 0x02000010}, "end of thread"},
		{tgl, Request{Kind: MsgTyped, Surface: 5, Lanes: 8, Components: 15, Coordinates: 2},
			Message{Unit: UnitDC1, Desc: 0x04415005}, "typed read xyzw, SIMD8, BTI 5"},
		{tgl, Request{Kind: MsgSample, Sample: sampling.OpLoadZero, Lanes: 8, Coordinates: 2, Count: 4},
			Message{Unit: UnitSampler, Desc: 0x0443A000}, "load pixel, SIMD8, BTI 0"},
		{pvc, Request{Kind: MsgLSC, A64: true, Lanes: 32, ElemBytes: 4, Count: 1},
			Message{Unit: UnitUGM, Desc: 0x08200580}, "A64 load 1 dword, SIMD32"},
		{pvc, Request{Kind: MsgLSC, Write: true, A64: true, Lanes: 32, ElemBytes: 1, Count: 1},
			Message{Unit: UnitUGM, Desc: 0x08000984, Src1Len: 2}, "A64 store 1 byte, SIMD32"},
		{pvc, Request{
			Kind: MsgLSC, Lanes: 1, ElemBytes: 4, Count: 32, Transposed: true, Caching: 4, Addressing: BindingTable, Surface: 255,
		}, Message{Unit: UnitUGM, Desc: 0x6228E500, ExDesc: 0xFF000000}, "block load 32 dwords, stateless"},
		{pvc, Request{Kind: MsgLSCAtomic, Local: true, Lanes: 32, ElemBytes: 4, Atomic: AtomicCompareExchange, Return: true},
			Message{Unit: UnitSLM, Desc: 0x04200512, Src1Len: 4}, "atomic compare-exchange with return, SIMD32, SLM"},
		{tgl, Request{
			Kind: MsgSample, Sample: sampling.OpSampleBias, Surface: 1, Sampler: 2, Lanes: 16, Coordinates: 3, Count: 4,
		}, Message{Unit: UnitSampler, Desc: 0x0C841201}, "sample with a bias, SIMD16, BTI 1"},
		{dg2, Request{Kind: MsgSample, Sample: sampling.OpLoadControl, Lanes: 16, Coordinates: 2, Count: 2, HalfInput: true},
			Message{Unit: UnitSampler, Desc: 0x2445D000}, "load multisample control, SIMD16, BTI 0"},
		{target.BMG, Request{
			Kind: MsgSample, Sample: sampling.OpGatherAtLevel, Lanes: 16, Coordinates: 3, Count: 4, Header: true,
		}, Message{Unit: UnitSampler, Desc: 0x884AD000}, "gather at a level with offsets, SIMD16, BTI 0"},
		{tgl, Request{Kind: MsgTyped, Surface: 2, Lanes: 8, Coordinates: 2, Atomic: AtomicAdd, Return: true},
			Message{Unit: UnitDC1, Desc: 0x0411A702, Src1Len: 1}, "typed atomic add with return, SIMD8, BTI 2"},
		{tgl, Request{Kind: MsgURB, Write: true, Lanes: 8, Offset: 1, Count: 8},
			Message{Unit: UnitURB, Desc: 0x02080017, Src1Len: 8}, "URB write 8 dwords at slot 1, SIMD8"},
		{dg2, Request{Kind: MsgURB, Write: true, Lanes: 8, Offset: 2, Count: 3, SlotOffsets: true, Masked: true},
			Message{Unit: UnitURB, Desc: 0x060A8027, Src1Len: 3}, "URB write 3 dwords at slot 2 plus offsets, masked, SIMD8"},
		{tgl, Request{Kind: MsgURB, Write: true, Lanes: 8},
			Message{Unit: UnitURB, Desc: 0x02080007}, "URB write 0 dwords at slot 0, SIMD8"},
		{tgl, Request{Kind: MsgURB, Lanes: 8, Offset: 4, Count: 3},
			Message{Unit: UnitURB, Desc: 0x02380048}, "URB read 3 dwords at slot 4, SIMD8"},
		{tgl, Request{Kind: MsgRenderTarget, Write: true, Lanes: 16, Count: 8, LastTarget: true, UpperLanes: true},
			Message{Unit: UnitRenderCache, Desc: 0x10031800}, "last render target write, upper half, SIMD16, BTI 0"},
		{tgl, Request{Kind: MsgRenderTarget, Write: true, Surface: 1, Lanes: 8, Count: 4, BlendIndex: 1},
			Message{Unit: UnitRenderCache, Desc: 0x08030401, ExDesc: 0x1000}, "render target write, SIMD8, BTI 1"},
		{target.SKL, Request{Kind: MsgRenderTarget, Write: true, Surface: 1, Lanes: 8, Count: 4, LastTarget: true, Header: true},
			Message{Unit: UnitRenderCache, Desc: 0x040B1401, Src1Len: 4}, "last render target write, SIMD8, BTI 1"},
		{tgl, Request{Kind: MsgSamplerFlush}, Message{Unit: UnitSampler, Desc: 0x021FF000}, "flush the sampler's cache"},
		{dg2, Request{Kind: MsgLSCFence, Typed: true, Scope: 2, Flush: 1},
			Message{Unit: UnitTGM, Desc: 0x0210151F}, "memory fence"},
		{dg2, Request{Kind: MsgLSCFence, Local: true}, Message{Unit: UnitSLM, Desc: 0x0210011F}, "SLM fence"},
		{dg2, Request{Kind: MsgLSCFence, Scope: 2, Flush: 2}, Message{Unit: UnitUGM, Desc: 0x0210251F}, "memory fence"},
	} {
		t.Run(c.text, func(t *testing.T) {
			if got := c.request.Message(c.target); got != c.message {
				t.Errorf("message is %#v, want %#v", got, c.message)
			}
			in := Inst{Op: Send, ExecSize: uint8(c.request.Lanes), Message: c.message}
			if got, err := in.Request(c.target); err != nil || got != c.request {
				t.Errorf("request is %#v, %v; want %#v", got, err, c.request)
			}
			if got := c.request.String(); got != c.text {
				t.Errorf("text is %q", got)
			}
		})
	}
}

func TestUnknownMessagesAreErrors(t *testing.T) {
	for name, m := range map[string]Message{
		"unassigned type":  {Unit: UnitDC0, Desc: 0x0F << 14},
		"no components":    {Unit: UnitDC1, Desc: 0x04205F01},
		"LSC before Xe-HP": {Unit: UnitUGM, Desc: 0x08200580},
	} {
		in := Inst{Op: Send, ExecSize: 16, Message: m}
		if _, err := in.Request(target.TGLLP); !errors.Is(err, errUnknownMessage) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTexelOffsetsAreSignedNibbles(t *testing.T) {
	offsets := [3]int32{-8, 7, -1}
	if got := TexelOffsets(0xF87F); got != offsets {
		t.Errorf("unpacked as %v", got)
	}
}

// These descriptors are those of ocloc 26.27, or else as iga64 decodes them.
func TestOffsetsAndImagesOfTheLoadStoreCache(t *testing.T) {
	for _, test := range []struct {
		message Message
		lanes   uint8
		want    string
	}{
		{Message{Unit: UnitUGM, ExDesc: 0xC000, Desc: 0x08200580}, 32, "A64 load 1 dword at +12, SIMD32"},
		{Message{Unit: UnitSLM, ExDesc: 0xFFFF8000, Desc: 0x02100500}, 16, "load 1 dword at -8, SIMD16, SLM"},
		{Message{Unit: UnitUGM, ExDesc: 0x03800000, Desc: 0x62100500}, 16, "load 1 dword at -2048, SIMD16, BTI 3"},
		{
			Message{Unit: UnitUGM, ExDesc: 0x00804000, ExDescInA0: true, Desc: 0x42100500}, 16,
			"load 1 dword at +260, SIMD16, surface state",
		},
		{Message{Unit: UnitTGM, Src1Len: 8, Desc: 0x2800F506}, 32, "typed write xyzw, SIMD32, bindless"},
		{Message{Unit: UnitTGM, ExDesc: 0x02000000, Desc: 0x62200003}, 1, "media block read 2 registers, BTI 2"},
	} {
		in := Inst{Op: Send, ExecSize: test.lanes, Message: test.message}
		r, err := in.Request(target.BMG)
		if err != nil || r.String() != test.want {
			t.Errorf("got %q, %v; want %q", r, err, test.want)
		}
		again := r.Message(target.BMG)
		again.ExDescInA0 = test.message.ExDescInA0
		if again != test.message || !r.OffsetFits(target.BMG, r.Offset) || r.OffsetFits(target.BMG, 1<<19) {
			t.Errorf("%s: encoded as %+v, want %+v", r, again, test.message)
		}
	}
}
