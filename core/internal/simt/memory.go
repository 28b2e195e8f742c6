package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// accessOf says what the sends of v may pass.
func (g *generator) accessOf(v *ir.Value) visa.Access {
	load := v.IsIntrinsic(ir.SurfaceLoad) || v.IsIntrinsic(ir.BlockLoad)
	switch {
	case v.IsBlock2D() || v.IsPrefetch():
		return visa.Access{Memory: visa.GlobalMemory, ReadOnly: !v.IsIntrinsic(ir.Block2DStore)}
	case v.IsImageRead() && g.imageAccess(v) != images.ReadWrite, v.IsIntrinsic(ir.SampleTexture):
		return visa.Access{Memory: visa.ConstantMemory, ReadOnly: true}
	case v.Flags.Has(ir.Volatile) || !load && !v.IsIntrinsic(ir.SurfaceStore) && !v.IsIntrinsic(ir.BlockStore):
		return visa.Access{}
	}
	access := visa.Access{Memory: visa.GlobalMemory, ReadOnly: load}
	switch surface := v.Surface(); {
	case surface == ir.LocalSurface:
		access.Memory = visa.LocalMemory
	case surface == ir.PrivateSurface:
		access.Memory = visa.PrivateMemory
	case surface >= 0 && load:
		if p := g.f.Params[surface]; p.Type.Space == ir.ConstantSpace || p.ParamAttrs().NoAlias && p.ParamAttrs().ReadOnly {
			access.Memory = visa.ConstantMemory
		}
	}
	return access
}

// message emits an intrinsic that reads or writes memory.
func (g *generator) message(v *ir.Value) {
	first := len(g.block.Insts)
	g.emitMessage(v)
	access := g.accessOf(v)
	for _, in := range g.block.Insts[first:] {
		in.Access, in.Message = access, message.WithCaching(in.Message, uint8(v.Caching()))
	}
}

func (g *generator) emitMessage(v *ir.Value) {
	switch v.Intrinsic() {
	case ir.SurfaceLoad:
		g.load(v)
	case ir.SurfaceStore:
		g.store(v)
	case ir.SurfaceAtomic, ir.SurfaceCmpXchg:
		g.atomic(v)
	case ir.ImageSample, ir.ImageLoad:
		g.readImage(v)
	case ir.ImageStore:
		g.writeImage(v)
	case ir.BlockLoad, ir.ImageBlockLoad:
		g.blockLoad(v)
	case ir.BlockStore, ir.ImageBlockStore:
		g.blockStore(v)
	case ir.Block2DLoad, ir.Block2DStore, ir.Block2DPrefetch:
		g.block2D(v)
	case ir.BlockPrefetch:
		g.blockPrefetch(v)
	case ir.Prefetch:
		g.prefetch(v)
	case ir.BarrierArrive, ir.BarrierWait, ir.NamedBarrierSignal, ir.NamedBarrierWait:
		g.append(isel.BarrierHalf(v, g.f, g.info, g.firstChannel))
	case ir.Barrier:
		if g.isWholeGroup() {
			return
		}
		g.info.UseBarrier(0)
		barrier := g.unmasked(1, visa.Barrier, visa.Operand{})
		if g.Stage != nil && g.Stage.Kind == program.Hull {
			barrier.Src[0] = visa.Imm(gen.UD, uint64(g.Stage.Patch.Threads()))
		}
	case ir.MemFence:
		g.fence(v.Args[0])
	case ir.Trap:
		// The unreachable that follows ends the work-item.
	default:
		unsupported(v)
	}
}

// isWholeGroup reports whether one thread runs all of a compute shader's group, and so has nobody to wait for.
func (g *generator) isWholeGroup() bool {
	size := g.GroupSize
	return g.Stage != nil && g.Stage.Kind == program.Compute && size[0]*size[1]*size[2] <= g.k.SIMD
}

func (g *generator) fence(flags *ir.Value) {
	if flags.Op != ir.OpConst || flags.Imm&ir.FenceLocal != 0 {
		g.unmasked(1, visa.LocalFence, visa.Operand{})
	}
	if flags.Op != ir.OpConst || flags.Imm&ir.FenceGlobal != 0 {
		g.unmasked(1, visa.GlobalFence, visa.Operand{})
		if g.mayReadOwnPixels() {
			g.unmasked(1, visa.ImageFence, visa.Operand{})
		}
	}
}

// surfaceOf is the memory that v reaches.
func (g *generator) surfaceOf(v *ir.Value) message.Surface {
	switch surface := v.Surface(); surface {
	case ir.FlatSurface:
		return message.Flat
	case ir.LocalSurface:
		return message.Local
	case ir.PrivateSurface:
		return message.Scratch
	default:
		return message.Bound(g.bindingOf(int(surface)))
	}
}

// access describes a load by v of a value of type t for each work-item.
func (g *generator) access(v *ir.Value, t *ir.Type) message.Access {
	a := message.Access{Surface: g.surfaceOf(v), ElemBytes: t.Scalar().Size(), Count: t.Lanes(), Vector: true}
	if v.Marked(ir.Unaligned) {
		// The load/store cache asks for alignment only of vectors (VectorMessage::getLSCInfo in IGC).
		a.Vector, a.Unaligned = false, !g.t.HasLSC
	}
	return a
}

// address is the payload with the addresses of v, and the offset that its message is to add to them.
func (g *generator) address(v *ir.Value) (payload place, offset int) {
	base, offset := g.splitAddress(v)
	return g.asPayload(g.place(base)), offset
}

// splitAddress takes from v's address the constant that its message is to add.
func (s *Shader) splitAddress(v *ir.Value) (base *ir.Value, offset int) {
	address := v.Args[1]
	if s.isFoldedOffset(address) {
		return address.Args[0], int(address.Args[1].Int())
	}
	return address, 0
}

// descriptors builds those of a request. The thread's scratch is a surface that a0 must name.
func (g *generator) descriptors(r gen.Request) gen.Message {
	m := r.Message(g.t)
	if r.Addressing == gen.SurfaceState {
		g.append(g.k.NameScratch(&m))
	}
	return m
}

func (g *generator) bindingOf(param int) uint8 {
	if s, ok := g.stage.(*graphics); ok {
		return s.binding(param)
	}
	return uint8(slices.IndexFunc(g.info.BindingTable, func(b program.Binding) bool { return b.Param == param }))
}

// send emits a message for each part of the channels.
func (g *generator) send(a message.Access, dst, address, data place) {
	r := a.Request(g.t, g.activeLanes(g.scalar))
	harmless := !a.Write && a.Surface.IsBoundsChecked()
	if !dst.exists() {
		dst = broadcast(visa.Arch(gen.Null, gen.UD))
	}
	g.emit(visa.Inst{Op: gen.Send, Message: g.descriptors(r), Harmless: harmless}, dst, address, data)
}

func (g *generator) load(v *ir.Value) {
	if isUniformBlock(v) {
		g.loadUniformBlock(v)
		return
	}
	a := g.access(v, v.Type)
	address, offset := g.address(v)
	a.Offset = offset
	var dst place
	if !g.scalar && !v.Type.IsVector() && v.Type.Size() == 4 {
		dst = g.define(v)
	} else {
		dst = g.newPayload(v.Name, typeOf(v.Type), v.Type.Lanes(), g.scalar)
		g.places[v.ID] = dst
	}
	g.send(a, dst, address, place{})
}

func (g *generator) store(v *ir.Value) {
	value := v.Args[2]
	a := g.access(v, value.Type)
	a.Write = true
	address, offset := g.address(v)
	a.Offset = offset
	if !value.Type.IsVector() {
		g.send(a, place{}, address, g.asPayload(g.place(value)))
		return
	}
	data, started := g.payloads[v]
	if !started {
		data, started = g.wholeReply(value)
	}
	if !started {
		data = g.newPayload("", typeOf(value.Type), value.Type.Len, g.scalar)
	}
	for i := range value.Type.Len {
		component := data.shifted(i * g.pitchOf(value.Type, g.scalar))
		p := g.elementPlace(value, i)
		if p != component {
			g.op(gen.Mov, component, p)
		}
	}
	g.send(a, place{}, address, data)
}

func (g *generator) atomic(v *ir.Value) {
	a := g.access(v, v.Type)
	a.Return = len(g.users.Of(v)) > 0
	var operands []*ir.Value
	switch {
	case v.IsIntrinsic(ir.SurfaceCmpXchg):
		a.Atomic, operands = gen.AtomicCompareExchange, v.Args[2:]
	case isel.AtomicOps[v.Args[2].Imm] == gen.AtomicAdd && v.Args[3].IsInt(1):
		a.Atomic = gen.AtomicInc
	default:
		a.Atomic, operands = isel.AtomicOps[v.Args[2].Imm], v.Args[3:]
	}
	address, offset := g.address(v)
	a.Offset = offset
	r := a.Request(g.t, min(g.activeLanes(g.scalar), a.MaxLanes(g.t)))
	dst := broadcast(visa.Arch(gen.Null, gen.UD))
	if r.Return {
		dst = g.define(v)
	}
	for first := 0; first < g.k.SIMD; first += r.Lanes {
		in := visa.Inst{ExecSize: uint8(r.Lanes), Channel: uint8(first)}
		data := g.gather(in, g.placeAll(operands))
		in.Op, in.Message = gen.Send, g.descriptors(r)
		in.Dst, in.Src = g.lanes(dst, first), [3]visa.Operand{g.lanes(address, first), data}
		g.append(in)
	}
}
