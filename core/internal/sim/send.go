package sim

import (
	"bytes"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// An EU cannot reach memory itself. A send hands some registers, the payload, to a shared unit such as the data
// port or the sampler, with a descriptor that says what to do. The unit writes its reply to the destination.
//
// A block message has one address, and moves contiguous bytes. A scattered one has an address for each lane, and
// its data comes by component: a SIMD8 load of two dwords gives one register with every lane's first, and then
// one with every lane's second.

// decodeRequest finds what a send asks for, and checks that its operands have room for that.
func (t *thread) decodeRequest(o *op) {
	var err error
	o.request, err = o.Request(t.target)
	if err != nil {
		t.fail(Illegal, "%v", err)
	}
	o.layout = t.layoutOf(&o.request)
	address, data, reply := o.request.Lengths(t.target)
	sent := 0
	for _, x := range o.sent {
		sent += (x.end - x.start) / t.target.GRFBytes
	}
	if sent < address+data {
		t.fail(Illegal, "the message needs a payload of %d registers, and has %d", address+data, sent)
	}
	if o.Dst.File == gen.GRF && o.Message.DstLen() < reply {
		t.fail(Illegal, "the message needs %d registers for its reply, and has %d", reply, o.Message.DstLen())
	}
}

func (t *thread) send(o *op, mask, unknown uint32) {
	if unknown != 0 {
		t.fail(Undefined, "the predicate of channel %d %s", int(o.Channel)+bits.TrailingZeros32(unknown), neverWritten)
	}
	if mask == 0 && !o.Options.Has(gen.EOT) {
		return
	}
	// The reply may overlap the payload, which is therefore copied.
	p := &t.work.message
	p.data, p.undefined = p.data[:0], p.undefined[:0]
	for s := range o.sent {
		x := &o.sent[s]
		p.data = append(p.data, t.regs[x.start:x.end]...)
		p.undefined = append(p.undefined, t.undefined[x.start:x.end]...)
	}

	r := &o.request
	if isBindless(r) {
		t.bindless = t.bindlessSurface(o)
	}
	t.inSecondScratch = t.kernel.SecondScratchBytes > 0 && t.namesSecondScratch(o, *p)
	if r.Write && t.overruns.mode != blameOverruns {
		t.overruns.countStored(*p)
	}
	switch {
	case r.Kind == gen.MsgBarrier:
		t.signalBarrier(*p)
	case r.Kind == gen.MsgEndThread && t.shader != nil && t.shader.Kind != program.Compute:
		t.fail(Illegal, "a %s shader must end with its last write", t.shader.Kind)
	case r.Kind == gen.MsgEndThread:
		t.checkHeader(*p)
	case r.Kind == gen.MsgFence || r.Kind == gen.MsgLSCFence || r.Kind == gen.MsgSamplerFlush || r.Kind == gen.MsgURBFence:
		clear(t.define(o.dst.start, o.dst.end-o.dst.start))
		t.events.tellSync(Fence, 0)
	case r.Kind == gen.MsgBlock2D && (r.Write || r.Prefetch || o.Dst.File == gen.GRF):
		t.moveBlock2D(o, *p)
	case r.Prefetch || !r.Write && o.Dst.File != gen.GRF && r.Atomic == 0:
		// A load with no destination only warms the cache.
	case r.Kind == gen.MsgURB:
		t.moveURB(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgRenderTarget:
		t.writeTarget(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgSample && t.shader != nil:
		t.sampleTexture(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgSample:
		t.sample(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgTyped && t.shader != nil:
		t.moveTexels(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgTyped:
		t.moveTyped(o, *p, mask&lowBits(r.Lanes))
	case r.Kind == gen.MsgMedia:
		t.moveMedia(o, *p)
	case r.Kind == gen.MsgScratch:
		t.moveScratch(o, *p, mask)
	case r.Kind == gen.MsgBlock || r.Transposed:
		t.moveBlock(o, *p)
	default:
		t.moveScattered(o, *p, mask&lowBits(r.Lanes))
	}
	if t.events != nil {
		t.events.endAccess()
	}
	if o.Options.Has(gen.EOT) && len(t.parked) > 0 {
		t.fail(LostChannels, "the thread ends while channels %#x have not finished", t.parked[0].channels)
	}
}

// checkHeader makes sure that a header is a copy of r0, by the dword that tells threads apart.
func (t *thread) checkHeader(p payload) {
	pointer := uint32(t.definedValue(p, 4*r0ScratchDword, 4, "the message header"))
	if pointer/scratchAlign != t.scratchPointer()/scratchAlign {
		t.fail(BadAccess, "the message header is not a copy of r0")
	}
}

// namesSecondScratch reports whether a message has the surface state that follows the one in r0.5. A scratch block
// message has that in its header, and others have it shifted into their extended descriptors
// (insertSlot1HwordR0Set and initScratchSurfaceOffset in IGC).
func (t *thread) namesSecondScratch(o *op, p payload) bool {
	const exDescShift = 4
	pointer := o.exDesc << exDescShift
	if o.request.Kind == gen.MsgScratch {
		pointer, _ = p.dword(4 * r0ScratchDword)
	}
	return pointer/scratchAlign == t.scratchPointer()/scratchAlign+1
}

func (t *thread) moveScratch(o *op, p payload, mask uint32) {
	r := &o.request
	if !t.inSecondScratch {
		t.checkHeader(p)
	}
	size := 32 * r.Count
	from, to := t.access(r, uint64(r.Offset), size, r.Write), t.registers(o.dst.start, size)
	if r.Write {
		from, to = p.slice(t.target.GRFBytes, size), from
	}
	if !r.PerDword || mask == o.all {
		to.copyFrom(from)
		return
	}
	for dword := range size / 4 {
		if mask>>(dword%o.n)&1 != 0 {
			to.slice(4*dword, 4).copyFrom(from.slice(4*dword, 4))
		}
	}
}

// moveBlock loads or stores contiguous data at one address.
func (t *thread) moveBlock(o *op, p payload) {
	r := &o.request
	var address uint64
	size, align := 16*r.Count, 16
	switch {
	case r.Transposed:
		size, align = r.ElemBytes*r.Count, r.ElemBytes
		address = t.laneAddress(r, p, 0)
	case r.A64:
		address = t.definedValue(p, 0, 8, "the address")
	case r.ByteAddress:
		address = t.definedValue(p, 8, 4, "the address")
	default:
		address = 16 * t.definedValue(p, 8, 4, "the address")
	}
	if r.Kind == gen.MsgBlock && !r.A64 && (r.Surface == gen.Stateless || r.Surface == gen.StatelessNonCoherent) {
		address += t.definedValue(p, 4*r0ScratchDword, 4, "the base in the message header") &^ (scratchAlign - 1)
	}
	if r.ByteAddress {
		align = 4
	}
	t.checkAlignment(address, align)
	memory := t.accessFor(o, 0, address, size)
	if r.Write {
		var count definedness
		count.store(memory, p.slice(t.target.GRFBytes, size))
		t.checkStored(count, int(o.Channel))
	} else {
		t.registers(o.dst.start, size).copyFrom(memory)
	}
}

func addressBytes(r *gen.Request) int {
	if r.A64 {
		return 8
	}
	return 4
}

func (t *thread) checkAlignment(address uint64, align int) {
	if address&uint64(align-1) != 0 {
		t.fail(BadAccess, "misaligned: the message needs a multiple of %d, and has the address %#x", align, address)
	}
}

// layout says where a scattered message keeps each lane's values, which come by component.
type layout struct {
	// element is the bytes of a value in memory, and slot its bytes in a register.
	element, slot int
	// component is the distance between a lane's values, and data where a store's first one is.
	component, data int
	// present has a bit for each element from the lane's address on that is moved.
	present uint64
}

func (t *thread) layoutOf(r *gen.Request) layout {
	l := layout{element: r.ElemBytes, slot: max(r.ElemBytes, 4), present: uint64(r.Components)}
	if r.Kind == gen.MsgUntyped {
		l.element = 4
	}
	if l.present == 0 {
		l.present = 1<<max(r.Count, 1) - 1
	}
	address, _, _ := r.Lengths(t.target)
	l.component, l.data = max(r.Lanes, t.target.NativeWidth())*l.slot, address*t.target.GRFBytes
	return l
}

// moveScattered loads, stores or updates memory at an address for each lane.
func (t *thread) moveScattered(o *op, p payload, mask uint32) {
	r := &o.request
	l := o.layout
	t.checkPrivateStore(o, p, mask)
	isOneValue := o.Options.Has(gen.NoMask) && r.Write // its lanes are the parts of a vector
	if l.element == 4 && r.Atomic == 0 && !isOneValue && (r.A64 || r.Kind != gen.MsgScattered) {
		mask = t.fastDwords(o, p, mask)
	}
	var count definedness
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		t.events.serveLane(lane)
		address := t.laneAddress(r, p, lane)
		if r.Kind != gen.MsgBytes && (r.Kind != gen.MsgLSC || l.present > 1) {
			t.checkAlignment(address, min(l.element, 4))
		}
		if r.Atomic != 0 {
			t.updateAtomically(o, l, p, lane, address)
			continue
		}
		memory := t.accessFor(o, lane, address, l.element*bits.Len64(l.present))
		for at, rest := lane*l.slot, l.present; rest != 0; at, rest = at+l.component, rest&(rest-1) {
			element := memory.slice(l.element*bits.TrailingZeros64(rest), l.element)
			if r.Write {
				count.store(element, p.slice(l.data+at, l.element))
			} else {
				t.reply(o.dst.start+at, l, element)
			}
		}
		if !isOneValue || mask&(mask-1) == 0 {
			t.checkStored(count, int(o.Channel)+lane)
			count = definedness{}
		}
	}
}

// laneAddress reads from a scattered message the address of a lane, in bytes.
func (t *thread) laneAddress(r *gen.Request, p payload, lane int) uint64 {
	width := addressBytes(r)
	address := t.definedValue(p, lane*width, width, "the address")
	if r.Kind == gen.MsgScattered && !r.A64 {
		return 4 * address // this message counts in dwords
	}
	return withOffset(r, address)
}

// withOffset adds a message's immediate offset to an address. The sum wraps around as the address would.
func withOffset(r *gen.Request, address uint64) uint64 {
	if r.A64 {
		return address + uint64(r.Offset)
	}
	return uint64(uint32(address) + uint32(r.Offset))
}

// reply puts one element in its slot. The rest of that is zeros or undefined, as the GPU has it.
func (t *thread) reply(at int, l layout, element payload) {
	t.registers(at, l.element).copyFrom(element)
	if t.target.ZeroExtendsLoads {
		clear(t.define(at+l.element, l.slot-l.element))
	} else {
		t.forget(at+l.element, l.slot-l.element)
	}
}

func (t *thread) updateAtomically(o *op, l layout, p payload, lane int, address uint64) {
	r := &o.request
	var operands [2]uint64
	for i := range r.Atomic.Operands() {
		operands[i] = t.definedValue(p, l.data+i*l.component+lane*l.slot, l.element, "the atomic's operand")
	}
	memory := t.access(r, address, l.element, true)
	returns := r.Return && o.Dst.File == gen.GRF
	if returns {
		t.reply(o.dst.start+lane*l.slot, l, memory)
	}
	var updated [8]byte
	le.PutUint64(updated[:], atomicResult(r.Atomic, l.element, littleEndian(memory.data), operands[0], operands[1]))
	if t.frozenMemory && (!bytes.HasPrefix(updated[:], memory.data) || littleEndian(memory.undefined) != 0) {
		t.fail(Illegal, "memory changes")
	}
	copy(memory.data, updated[:])
	if r.Atomic == gen.AtomicExchange {
		clear(memory.undefined)
	}
	if returns && r.Atomic == gen.AtomicPreDec {
		t.reply(o.dst.start+lane*l.slot, l, memory)
	}
}
