package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Scheduling reorders each block within its dependency graph (depend.go), before registers are allocated.
// No instruction leaves its block, so every one runs with the channels that it had.
//
// It has two aims, which pull against each other. A load should start long before its reply is read, and a
// value should be computed only just before it is needed. So there are two schedulers:
//
//  1. A block that needs nearly all the registers, or more, is scheduled for pressure (schedule_pressure.go).
//     That often lets a wider SIMD width fit. If it still needs as many, variables share registers (holes.go).
//  2. Every block is then scheduled for latency (schedule_latency.go), within a limit on pressure.
//
// The limit leaves some registers spare, since the allocator cannot fill every hole. If it still cannot pack
// the result, it calls backOff, which does step 2 again under a lower limit, or undoes it.
//
// Both schedulers measure pressure by the allocator's own intervals. For each position in the old order,
// delta has the bytes that become live there, less those that have just died. When an instruction is
// scheduled, whatever it starts or kills moves from delta to live. So live plus the deltas up to a position
// is the pressure there, if the rest of the block were to keep its order.
//
//	old order           delta    pressure
//	add a id 1           +64       64
//	add b id 2           +64      128
//	mul x a b            +64      192
//	load y         +64 - 128      128
//
// To schedule the load first would add its 64 bytes to each position that it passes, and make the peak 256.

const (
	// spareRegisters is left for the holes between variables.
	spareRegisters = 6
	// roomToMove is the registers beyond its least needs that code must have to hide latencies and avoid conflicts.
	roomToMove = 16
)

// pressure is bytes of general registers, and bytes of flags.
type pressure struct{ general, flags int32 }

func (p pressure) plus(o pressure) pressure {
	return pressure{p.general + o.general, p.flags + o.flags}
}
func (p pressure) minus(o pressure) pressure {
	return pressure{p.general - o.general, p.flags - o.flags}
}

type scheduler struct {
	graph
	limit pressure
	// flagBytes is what each flag counts for: the size of the largest, since a small one can block it.
	flagBytes int32
	// entry has the pressure on entering each block, and delta what each instruction adds to it.
	entry, delta []pressure
	// reordered says that some block has a new order.
	reordered bool

	// The rest describes the block at hand. base is the index of its first instruction in the kernel.
	base int32
	// first and last are the points at which its first and its last instruction read.
	first, last point
	// order has the instructions that are scheduled so far, and live the pressure after them.
	order []*visa.Inst
	live  pressure
	// ready has the nodes whose predecessors are all scheduled.
	ready []int32

	// These serve the latency scheduler. savedDeltas has the block's, for the sparing try. wasRefused says that the limit has
	// kept an instruction back, and issueCycles is what the block would take if nothing had to wait.
	savedDeltas           []pressure
	isSparing, wasRefused bool
	issueCycles           int32
}

// Schedule orders the instructions of a kernel and of its functions. Unless the kernel may spill, it
// stops as soon as it is clear that it would. willShrink says that [Shrink] is to follow.
func Schedule(k *visa.Kernel, maySpill, willShrink bool) (changed bool) {
	spare, registers := spareRegisters, k.Target.GRFCount
	if k.Linkage != nil {
		// A subroutine shares the file with its callers.
		spare = registers * 3 / 4
	}
	for _, part := range k.WithFunctions() {
		s := newScheduler(part)
		mayFit := s.scheduleForPressure(maySpill)
		if !mayFit {
			return changed || s.reordered
		}
		// A variable that shares cannot be computed again, so where sharing is not enough, the allocator tries that first.
		shared := s.shareRegisters(registers)
		changed = changed || shared
		if willShrink && k.Linkage == nil {
			spare += registers - registersToFill(k.Target, s.demand()+spare)
		}
		// Code that is far from fitting is scheduled for latency once the allocator has made room.
		if k.Linkage != nil || s.demand() <= registers+registers/16 {
			s.scheduleForLatency(spare)
		}
		changed = changed || s.reordered
	}
	return changed
}

// shareRegisters fills the holes of code that is tight, if it then needs no more than so many registers.
func (s *scheduler) shareRegisters(most int) (changed bool) {
	registers, grf := s.Target.GRFCount, s.Target.GRFBytes
	if demand := s.demand(); demand <= registers-roomToMove || demand > 2*registers {
		return false
	}
	changed = fillHoles(s.liveness, int32((registers-roomToMove)*grf), int32(most*grf))
	if changed {
		s.measure(s.Kernel)
	}
	return changed
}

// backOff undoes the scheduling for latency, and reports whether there was any. It does it again if it
// can leave so many registers spare.
func backOff(k *visa.Kernel, spare int) (changed bool) {
	for _, b := range k.Blocks {
		if b.FallbackOrder != nil {
			b.Insts = b.FallbackOrder
			b.FallbackOrder = nil
			changed = true
		}
	}
	if changed && spare < k.Target.GRFCount/2 {
		newScheduler(k).scheduleForLatency(spare)
	}
	return changed
}

func newScheduler(k *visa.Kernel) *scheduler {
	s := &scheduler{}
	for i := range k.Vars {
		if v := &k.Vars[i]; v.Kind == visa.Flag {
			s.flagBytes = max(s.flagBytes, v.Size)
		}
	}
	s.measure(k)
	return s
}

func (s *scheduler) sizeOf(c *cell) pressure {
	if c.isFlag {
		return pressure{flags: s.flagBytes}
	}
	return pressure{general: c.size}
}

// measure finds the pressure in the present order.
func (s *scheduler) measure(k *visa.Kernel) {
	s.graph = newGraph(newLiveness(k))
	s.delta = make([]pressure, s.start[len(s.Blocks)]/2+1)
	s.entry = make([]pressure, len(s.Blocks))
	for id := range s.cells {
		if c := &s.cells[id]; c.used() {
			size := s.sizeOf(c)
			s.delta[c.start/2] = s.delta[c.start/2].plus(size)
			s.delta[c.end/2+1] = s.delta[c.end/2+1].minus(size)
		}
	}
	var live pressure
	for block := range s.Blocks {
		s.entry[block] = live
		for _, delta := range s.deltasOf(block) {
			live = live.plus(delta)
		}
	}
}

func (s *scheduler) deltasOf(block int) []pressure {
	return s.delta[s.start[block]/2 : s.start[block+1]/2]
}

// startBlock builds a block's graph, with nothing scheduled yet.
func (s *scheduler) startBlock(block int, flagsInOrder bool) {
	b := s.Blocks[block]
	s.build(b, flagsInOrder)
	s.first, s.last = s.start[block], s.start[block+1]-2
	s.base = s.first / 2
	s.order = make([]*visa.Inst, 0, len(b.Insts))
	s.live = s.entry[block]
	s.ready = s.ready[:0]
}

// starts reports whether a cell becomes live at its next mention.
func (s *scheduler) starts(id cellID) bool {
	return s.cells[id].start > s.first && !s.resources[id].started
}

// kills reports whether a cell dies at its next mention.
func (s *scheduler) kills(id cellID) bool {
	return s.cells[id].end < s.last && s.resources[id].mentionsLeft == 1
}

// effect sums the cells that n would make live if it were scheduled now, and those that it would kill.
func (s *scheduler) effect(n *node) (started, killed pressure) {
	for _, id := range s.cellsOfNode(n) {
		if s.starts(id) {
			started = started.plus(s.sizeOf(&s.cells[id]))
		}
		if s.kills(id) {
			killed = killed.plus(s.sizeOf(&s.cells[id]))
		}
	}
	return started, killed
}

// commit puts n next in the order. What it starts or kills moves from delta, where it was due, to live.
func (s *scheduler) commit(n *node) {
	for _, id := range s.cellsOfNode(n) {
		c := &s.cells[id]
		size := s.sizeOf(c)
		if s.starts(id) {
			s.live = s.live.plus(size)
			s.delta[c.start/2] = s.delta[c.start/2].minus(size)
		}
		if s.kills(id) {
			s.live = s.live.minus(size)
			s.delta[c.end/2+1] = s.delta[c.end/2+1].plus(size)
		}
		s.resources[id].started = true
		s.resources[id].mentionsLeft--
	}
	n.scheduled = true
	s.order = append(s.order, n.Inst)
}
