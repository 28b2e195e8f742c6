package sim

import (
	"fmt"
	"math/bits"
	"sort"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// The URB is the memory between stages. Here each stage has its own, which holds the numbered entries of one
// batch: first the inputs, then the outputs. A thread learns of some of them by handles in its payload.
//
// Hardware reuses a small URB as threads come and go, so its handles have only 16 or 24 bits. Here each thread
// sees the entries at addresses of its own, however large the batch is.

const (
	// entryGap lies before each entry, so that neither a small number nor an access out of bounds leads into one.
	entryGap = 16 << 10
	// handleUnit is what a handle counts, unless it is an address in bytes.
	handleUnit = 64
	// instanceShift is where a geometry shader's instance lies above its handle.
	instanceShift = 27
	// maxURBSlots bounds the entries of one batch.
	maxURBSlots = 1 << 23
)

type urb struct {
	entries []urbEntry
	slots   int
}

// urbEntry keeps what was written apart from what was given, since a vertex shader's outputs take
// the place of its inputs, and those that it leaves out must be zeros.
type urbEntry struct {
	given, written []launch.Vec
}

func (u *urb) reset() { u.entries, u.slots = u.entries[:0], 0 }

// add makes count entries with room for so many input and output slots, and returns the first one's number.
func (u *urb) add(count, inputs, outputs int) (first int, err error) {
	inputs = max(inputs, outputs)
	u.slots += count * (inputs + outputs)
	if u.slots > maxURBSlots {
		return 0, fmt.Errorf("the draw needs more than %d MiB of URB entries; try fewer vertices", maxURBSlots*16>>20)
	}
	first = len(u.entries)
	slab := make([]launch.Vec, count*(inputs+outputs))
	for range count {
		u.entries = append(u.entries, urbEntry{slab[:inputs], slab[inputs:][:outputs]})
		slab = slab[inputs+outputs:]
	}
	return first, nil
}

// urbHandle is an entry, with the byte at which it starts for one thread.
type urbHandle struct {
	address int64
	*urbEntry
}

// handleOf tells the thread of an entry.
func (t *thread) handleOf(entry int) uint32 {
	address := int64(entryGap)
	if n := len(t.handles); n > 0 {
		last := t.handles[n-1]
		address += last.address + int64(alignUp(program.SlotBytes*len(last.given), handleUnit))
	}
	t.handles = append(t.handles, urbHandle{address, &t.shader.urb.entries[entry]})
	if t.target.AddressesURB {
		return uint32(address)
	}
	return uint32(address / handleUnit)
}

// entryAt finds the last entry that starts at an address or before it. Its urbEntry is nil if there is none.
func (t *thread) entryAt(address int64) urbHandle {
	after := sort.Search(len(t.handles), func(i int) bool { return t.handles[i].address > address })
	if after == 0 {
		return urbHandle{}
	}
	return t.handles[after-1]
}

// addVertices makes an entry for each vertex of each list. All lists are equally long.
func (u *urb) addVertices(lists [][]draw.Vertex, layout []program.Varying) (first int, err error) {
	first, err = u.add(len(lists)*len(lists[0]), len(layout), 0)
	if err != nil {
		return 0, err
	}
	for i, vertices := range lists {
		for j := range vertices {
			storeVertex(u.entries[first+i*len(vertices)+j].given, &vertices[j], layout)
		}
	}
	return first, nil
}

func storeVertex(slots []launch.Vec, vertex *draw.Vertex, layout []program.Varying) {
	for i, v := range layout {
		slots[i] = vertex.Read(v)
	}
}

func loadVertex(slots []launch.Vec, layout []program.Varying) (vertex draw.Vertex) {
	attributes := 0
	for _, v := range layout {
		attributes = max(attributes, min(int(v)+1, maxEntrySlots))
	}
	vertex.Attributes = make([]launch.Vec, attributes)
	for i, v := range layout {
		if slot := vertex.Slot(v); slot != nil {
			*slot = slots[i]
		}
	}
	return vertex
}

// urbAccess is what one lane of a message reaches: the dwords with a bit in mask, counted from first.
type urbAccess struct {
	*urbEntry
	first int64
	mask  uint32
}

// moveURB reads or writes consecutive dwords of an entry for each lane.
func (t *thread) moveURB(o *op, p payload, mask uint32) {
	r := &o.request
	if t.shader == nil {
		t.fail(Illegal, "a kernel has no URB entries")
	}
	addressRegisters, _, _ := r.Lengths(t.target)
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		var access urbAccess
		if r.ByteAddress {
			access = t.accessByAddress(r, p, lane)
		} else {
			access = t.accessBySlot(r, p, lane)
		}
		if data := addressRegisters*t.target.GRFBytes + 4*lane; !r.Write {
			t.readURB(access, o, lane)
		} else if access.mask != 0 {
			t.writeURB(access, p.slice(data, len(p.data)-data), lane)
		}
	}
}

func (t *thread) accessByAddress(r *gen.Request, p payload, lane int) urbAccess {
	address := int64(t.definedValue(p, 4*lane, 4, "the URB address")) + int64(r.Offset)
	t.checkAlignment(uint64(address), 4)
	entry := t.entryAt(address)
	if entry.urbEntry == nil {
		t.fail(BadAccess, "channel %d gives %#x, which is in no URB entry", lane, address)
	}
	return urbAccess{entry.urbEntry, (address - entry.address) / 4, lowBits(r.Count)}
}

func (t *thread) accessBySlot(r *gen.Request, p payload, lane int) urbAccess {
	register := 0
	next := func(what string) uint32 {
		register++
		return uint32(t.definedValue(p, (register-1)*t.target.GRFBytes+4*lane, 4, what))
	}
	handle := next("the URB handle") & (1<<instanceShift - 1)
	slot, dwords := int64(r.Offset), lowBits(r.Count)
	if r.SlotOffsets {
		slot += int64(next("the URB offset"))
	}
	if r.Masked {
		dwords &= next("the URB mask") >> gen.URBMaskShift
	}
	address := int64(handle) * handleUnit
	entry := t.entryAt(address)
	if entry.urbEntry == nil || entry.address != address {
		t.fail(BadAccess, "channel %d gives %#x, which is no URB handle", lane, handle)
	}
	return urbAccess{entry.urbEntry, 4 * slot, dwords}
}

func (t *thread) checkSlot(verb string, slot int64, slots []launch.Vec) {
	if slot >= int64(len(slots)) {
		t.fail(BadAccess, "out of bounds: %s of slot %d of a URB entry that has %d", verb, slot, len(slots))
	}
}

// readURB lets a read of two slots start at the last one.
func (t *thread) readURB(a urbAccess, o *op, lane int) {
	t.checkSlot("read", a.first/4, a.given)
	for i := range o.request.Count {
		var value uint32
		if from := int(a.first) + i; from/4 < len(a.given) {
			value = a.given[from/4][from%4]
		}
		le.PutUint32(t.define(o.dst.start+i*t.target.GRFBytes+4*lane, 4), value)
	}
}

// writeURB takes an undefined dword as padding, and stores zero, unless the lane has nothing else.
func (t *thread) writeURB(a urbAccess, data payload, lane int) {
	defined := false
	for dwords := a.mask; dwords != 0; dwords &= dwords - 1 {
		i := bits.TrailingZeros32(dwords)
		to := a.first + int64(i)
		t.checkSlot("write", to/4, a.written)
		value, ok := data.dword(i * t.target.GRFBytes)
		a.given[to/4][to%4], a.written[to/4][to%4] = value, value
		defined = defined || ok
	}
	if !defined {
		t.fail(Undefined, "the value that channel %d writes to the URB %s", lane, neverWritten)
	}
}
