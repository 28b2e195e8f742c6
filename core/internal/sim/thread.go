package sim

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
)

const (
	maxChannels = 32
	maxGRFs     = 256
)

// All of a thread's registers share one array, so that every operand is an offset into it. The architecture
// registers come first, and then the general ones (the GRF).
const (
	atFlags   = iota * 64 // f0 and up: a bit for each channel, which comparisons write and predicates read
	atAddress             // a0: byte offsets for indirect operands, and descriptors for messages
	atScalar              // s0: the registers that a gathering send takes
	atEnable              // ce: the execution mask
	atState               // sr0: the thread's place in the GPU, and its dispatch mask
	atControl             // cr0: the floating-point mode
	atPointer             // ip
	atMessage             // msg0: the thread's subslice
	atInert               // registers that read as zero and affect nothing

	// atHidden holds a value between two steps of one instruction.
	atHidden      = atInert + 128
	atAccumulator = atHidden + 64
	atGRF         = atAccumulator + 512

	// fileMask lets the Go compiler see that an offset is in range.
	fileMask = 1<<15 - 1
)

// file holds a thread's registers, or their shadow.
type file [fileMask + 1 + 128]byte

// fileStarts places each register file in the array.
var fileStarts = map[gen.File]int{
	gen.GRF: atGRF, gen.Accumulator: atAccumulator, gen.FlagFile: atFlags, gen.Address: atAddress,
	gen.ChannelEnable: atEnable, gen.State: atState, gen.Control: atControl, gen.InstructionPointer: atPointer,
	gen.MessageControl: atMessage, gen.ScalarFile: atScalar,
}

// thread is one hardware thread.
type thread struct {
	*dispatch
	// slot tells apart the threads that exist at once.
	slot int

	// regs holds the registers. A bit of undefined is set where regs has one that was never written.
	regs, undefined file
	// secondScratch is empty unless the kernel keeps its spills apart.
	scratch, secondScratch area
	// part caches the result of ownPart.
	part area
	// bindless is the surface of the running message, if that has a handle.
	bindless surface
	// inSecondScratch says that the running message, if it is for scratch, names the second space.
	inSecondScratch bool
	// saved is the thread as the latest checkpoint has it, if it has not had a turn since.
	saved *savedThread

	progress
}

// progress is all that one instruction of a thread leaves for the next, besides registers and memory.
// A checkpoint copies it: see [progress.clone].
type progress struct {
	// index is the position in the work-group.
	index int
	// exponents extends the range of the operands of division and square-root macros.
	exponents [8][maxChannels]int
	// quads is the pixels of a pixel shader's thread.
	quads []draw.Quad
	// handles has the URB entries that a graphics thread was told of, by rising address.
	handles []urbHandle
	// members holds the team that the thread leads.
	members [2]*thread

	// pc numbers the instruction that is running.
	pc int
	// active is the execution mask, and called the channels that are in the current function.
	active, called uint32
	parked         []parking
	// depth counts the calls that have not returned.
	depth int
	// activations has the kernel and those calls, if the layout of their private memory is known.
	activations []activation
	// opensAt has, for each barrier that the thread has signalled and is yet to wait for, the opening that lets it go on.
	opensAt [maxBarriers]int32
	// partner is the other thread of a fused pair.
	partner *thread

	board scoreboard
	// overrun is the thread's latest read past the end of a buffer.
	overrun *Fault
	// deferred has the reads out of bounds that are faults unless their pixels were discarded.
	deferred []deferredFault
}

// startThread sets up a group's index-th thread, reusing a finished one if it can.
func (d *dispatch) startThread(index int) *thread {
	var t *thread
	if last := len(d.idle) - 1; last >= 0 {
		t, d.idle = d.idle[last], d.idle[:last]
	} else {
		t = &thread{dispatch: d, slot: len(d.slots)}
		d.slots = append(d.slots, t)
		size := d.kernel.SpillBytes + d.kernel.PrivateBytes
		t.scratch = newArea("the thread's scratch", size)
		t.scratch.Base = uint64(scratchBase + t.slot*alignUp(size+scratchAlign, scratchAlign))
		t.secondScratch = newArea("the thread's second scratch space", d.kernel.SecondScratchBytes)
	}
	t.index, t.saved = index, nil
	t.pc, t.depth, t.partner = 0, 0, nil
	clear(t.opensAt[:])
	t.overrun, t.deferred = nil, nil
	t.parked = t.parked[:0]
	t.activations = t.activations[:0]
	t.board.reset()
	t.enterFrame(0)

	// A spill slot stands for a register, but a private array may be read unwritten.
	d.resetArea(t.scratch)
	d.resetArea(t.secondScratch)
	fill(t.scratch.undefined[:d.kernel.SpillBytes], 0xFF)
	size := atGRF + d.kernel.GRFCount*d.target.GRFBytes
	t.forget(0, size)
	clear(t.define(atEnable, atHidden-atEnable))
	t.placeThread()
	d.load(t)
	return t
}

// setMasks enables a new thread's channels. sr0 shows those, and which of them have real work.
func (t *thread) setMasks(active, dispatched uint32) {
	t.active, t.called = active, active
	le.PutUint32(t.regs[atState+8:], dispatched)
	le.PutUint32(t.regs[atState+12:], active)
}

// define marks registers as written, and returns them to be filled.
func (t *thread) define(at, size int) []byte {
	clear(t.undefined[at:][:size])
	return t.regs[at:][:size]
}

// forget makes registers undefined.
func (t *thread) forget(at, size int) {
	fill(t.regs[at:][:size], garbage)
	fill(t.undefined[at:][:size], 0xFF)
}

func (t *thread) fault(kind FaultKind, format string, args ...any) *Fault {
	fault := &Fault{
		Kind: kind, Message: fmt.Sprintf(format, args...),
		Offset: t.offsets[t.pc], Index: t.pc, Group: t.group.id, Thread: t.index,
	}
	if t.shader != nil {
		fault.Shader = t.kernel.Name
	}
	return fault
}

// fail ends the run with a fault at the thread's instruction.
func (t *thread) fail(kind FaultKind, format string, args ...any) {
	if kind == Undefined && t.overrun != nil {
		panic(t.overrun)
	}
	panic(t.fault(kind, format, args...))
}

// enabled returns the elements of an instruction that its mask and predicate let run, and those
// for which the predicate is undefined.
//
// Element i stands for channel o.Channel+i. So "(f0.0) add (8|M8)" runs element 0 if bit 8 is set both in
// the execution mask and in f0.0. (W) ignores the execution mask. The predicate of a sel disables nothing:
// it picks a source.
func (t *thread) enabled(o *op) (mask, unknown uint32) {
	mask = o.all &^ o.skipped
	if !o.Options.Has(gen.NoMask) {
		mask &= t.active >> o.Channel
	}
	if o.Pred.Mode == gen.PredNone || o.Op == gen.Sel {
		return mask, 0
	}
	holds, unknown := t.predicate(o)
	return mask & holds, mask & unknown
}

// predicateGroups gives the number of flag bits that a mode combines, and whether all must be set.
var predicateGroups = [...]struct {
	size int
	all  bool
}{
	gen.PredAny2H: {2, false}, gen.PredAll2H: {2, true}, gen.PredAny4H: {4, false}, gen.PredAll4H: {4, true},
	gen.PredAny8H: {8, false}, gen.PredAll8H: {8, true}, gen.PredAny16H: {16, false}, gen.PredAll16H: {16, true},
	gen.PredAny32H: {32, false}, gen.PredAll32H: {32, true}, gen.PredAny: {0, false}, gen.PredAll: {0, true},
}

// predicate returns, for each element, whether the predicate holds and whether that is undefined.
func (t *thread) predicate(o *op) (holds, unknown uint32) {
	at := atFlags + 2*int(o.Flag)
	holds, unknown = le.Uint32(t.regs[at:]), le.Uint32(t.undefined[at:])
	if o.Pred.Mode != gen.PredEach {
		group := predicateGroups[o.Pred.Mode]
		if group.size == 0 {
			group.size = o.n
		}
		if group.all {
			holds, unknown = anyInGroup(^holds, unknown, group.size)
			holds = ^holds
		} else {
			holds, unknown = anyInGroup(holds, unknown, group.size)
		}
	}
	if o.Pred.Invert {
		holds = ^holds
	}
	return holds >> o.Channel & o.all, unknown >> o.Channel & o.all
}

// anyInGroup spreads each set bit over its aligned group. One defined bit that is set settles a group.
func anyInGroup(bits, undefined uint32, size int) (result, unknown uint32) {
	for group := lowBits(size); group != 0; group <<= size {
		if bits&^undefined&group != 0 {
			result |= group
		} else if undefined&group != 0 {
			unknown |= group
		}
	}
	return result, unknown
}

// setFlags writes the flag bits of the elements in mask.
func (t *thread) setFlags(o *op, mask, bits, unknown uint32) {
	at := atFlags + 2*int(o.Flag)
	merge := func(f *file, bits uint32) {
		le.PutUint32(f[at:], le.Uint32(f[at:])&^(mask<<o.Channel)|bits&mask<<o.Channel)
	}
	merge(&t.regs, bits)
	merge(&t.undefined, unknown)
}

func lowBits(n int) uint32 { return uint32(uint64(1)<<n - 1) }

func fill(data []byte, value byte) {
	if len(data) > 0 {
		data[0] = value
	}
	for done := 1; done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
}
