package sim

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// localOffsetMask drops the high bits that mark a local pointer as not null.
const localOffsetMask = 1<<28 - 1

// scratchSurface is the binding table index that Xe-HP and later reserve for scratch.
const scratchSurface = 251

// area is a block of memory. Those that a kernel alone can see have a shadow, as registers do.
type area struct {
	*launch.Block
	undefined []byte
}

func newArea(name string, size int) area {
	a := area{&launch.Block{Name: name, Data: make([]byte, size)}, make([]byte, size)}
	a.reset()
	return a
}

// reset fills the area with values that are arbitrary, but not undefined: a source program may
// read what it never wrote, and its code is not at fault for that.
func (a area) reset() {
	fill(a.Data, garbage)
	clear(a.undefined)
}

// resetArea is [area.reset] in the course of a run.
func (d *dispatch) resetArea(a area) {
	if d.recording != nil {
		d.recording.journal.beforeWrite(a, 0, len(a.Data))
		d.recording.written.reset(a.Block)
	}
	a.reset()
}

// payload is some bytes and their shadow. A nil shadow means that all are defined.
type payload struct{ data, undefined []byte }

func (p payload) slice(at, size int) payload {
	if p.undefined == nil {
		return payload{data: p.data[at:][:size]}
	}
	return payload{p.data[at:][:size], p.undefined[at:][:size]}
}

// dword reads four bytes of a message, or gives zero and false if any of their bits is undefined.
func (p payload) dword(at int) (value uint32, defined bool) {
	if le.Uint32(p.undefined[at:]) != 0 {
		return 0, false
	}
	return le.Uint32(p.data[at:]), true
}

func (p payload) copyFrom(from payload) {
	copy(p.data, from.data)
	if from.undefined == nil {
		clear(p.undefined)
	} else {
		copy(p.undefined, from.undefined)
	}
}

func (t *thread) registers(at, size int) payload {
	return payload{t.regs[at:][:size], t.undefined[at:][:size]}
}

func littleEndian(data []byte) uint64 {
	switch len(data) {
	case 4:
		return uint64(le.Uint32(data))
	case 8:
		return le.Uint64(data)
	}
	var padded [8]byte
	copy(padded[:], data)
	return le.Uint64(padded[:])
}

// definedValue reads an integer that must be defined. what names it in the fault.
func (t *thread) definedValue(p payload, at, size int, what string) uint64 {
	if littleEndian(p.undefined[at:][:size]) != 0 {
		t.fail(Undefined, "%s %s", what, neverWritten)
	}
	return littleEndian(p.data[at:][:size])
}

// access returns the memory that a message names by an address.
func (t *thread) access(r *gen.Request, address uint64, size int, write bool) payload {
	memory, err := t.tryAccess(r, address, size, write)
	t.failIf(err)
	return memory
}

func (t *thread) tryAccess(r *gen.Request, address uint64, size int, write bool) (payload, error) {
	a, offset := t.find(r, address)
	if a.Block == nil {
		_, err := t.memory.Access(address, size, write)
		return payload{}, err
	}
	data, err := a.Access(offset, size, write)
	if err != nil && !write && a.Block == t.surfaces[r.Surface] && t.resourceAt(r.Surface, program.ConstantBuffer) != nil {
		data = make([]byte, size)
		err = t.shader.resources.ReadConstants(data, t.shader.table[r.Surface].Number, offset)
	}
	overruns := err != nil && !write && offset >= 0 && offset < int64(len(a.Data))
	// A shader may read beyond a constant buffer, and then reaches none of its bytes.
	if t.events != nil && (err == nil || overruns) && offset >= 0 && offset < int64(len(a.Data)) {
		t.events.beginAccess(a.Block, int(offset), size)
	}
	if overruns {
		return t.readPastEnd(a, int(offset), size, err), nil
	}
	if err != nil && (a.Block == t.scratch.Block || a.Block == t.part.Block) && t.depth > 0 && offset > 0 {
		t.fail(BadAccess, "stack overflow, or an index out of bounds, at call depth %d: %v", t.depth, err)
	}
	if err != nil || a.undefined == nil {
		return payload{data: data}, err
	}
	return payload{data, a.undefined[offset:][:size]}, nil
}

// find returns the area that an address is meant for, and the offset in it.
func (t *thread) find(r *gen.Request, address uint64) (area, int64) {
	isLSC := r.Kind == gen.MsgLSC || r.Kind == gen.MsgLSCAtomic
	namesScratch := r.Addressing == gen.SurfaceState || t.target.HasScratchSurface && r.Surface == scratchSurface
	switch {
	case r.Local || !isLSC && r.Surface == gen.SLM:
		return t.local, int64(address & localOffsetMask)
	case r.A64:
		block := t.memory.Near(address)
		if block == nil {
			return area{}, 0
		}
		if block == t.private.Block {
			own := t.ownPart()
			return own, int64(address - own.Base)
		}
		if block == t.services.syncBuffer {
			t.checkSync()
		}
		if block == t.printLog.buffer && r.Write {
			t.logPrint(int64(address - block.Base))
		}
		t.readHostMemory = t.readHostMemory || block.OnHost
		return area{Block: block}, int64(address - block.Base)
	case isBindless(r):
		return area{Block: t.bindless.block}, int64(int32(address))
	case (r.Kind == gen.MsgScratch || namesScratch) && t.inSecondScratch:
		return t.secondScratch, int64(int32(address))
	case r.Kind == gen.MsgScratch || namesScratch:
		return t.scratch, int64(int32(address))
	case r.Surface == gen.Stateless || r.Surface == gen.StatelessNonCoherent || isLSC && r.Addressing == gen.Flat:
		if t.target.LoadsOwnPayload && address < scratchBase {
			return t.payload, int64(address - payloadBase)
		}
		return t.scratch, int64(address - t.scratch.Base)
	case t.surfaces[r.Surface] == nil:
		t.failUnbound(r.Surface)
	}
	return area{Block: t.surfaces[r.Surface]}, int64(int32(address))
}

// definedness counts the bytes of one channel's store that are wholly defined, and the others.
type definedness struct{ defined, undefined int }

// store writes to memory, and counts the bytes whose shadow is lost there.
func (count *definedness) store(to, from payload) {
	to.copyFrom(from)
	if to.undefined != nil {
		return
	}
	if !slices.ContainsFunc(from.undefined, func(b byte) bool { return b != 0 }) {
		count.defined += len(from.data)
		return
	}
	for _, b := range from.undefined {
		if b == 0 {
			count.defined++
		} else {
			count.undefined++
		}
	}
}

// checkStored judges what a channel has stored. Part of it may be padding, as in a vector of three.
func (t *thread) checkStored(count definedness, channel int) {
	switch o := t.ops[t.pc]; {
	case count.undefined == 0:
	case count.defined == 0 || t.overrun != nil && t.overruns.mode == blameOverruns:
		t.overruns.mayBePadding = count.defined > 0
		t.fail(Undefined, "the value that channel %d stores %s", channel, neverWritten)
	case !o.warned:
		o.warned = true
		t.warnings = append(t.warnings, t.fault(Undefined,
			"part of what channel %d stores is undefined, which is harmless if it is padding", channel))
	}
}
