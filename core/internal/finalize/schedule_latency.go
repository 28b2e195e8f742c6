package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// Scheduling for latency is top-down list scheduling. It follows a clock. Of the instructions whose
// predecessors are scheduled, it takes the one that can start soonest, and of those the highest: the one
// with the longest path still to go.
//
//	shl  at id 2           shl  at id 2      the highest, as the load needs it
//	add  a id 1            add  a id 1       at has not arrived yet
//	mul  b a 3       →     load x at
//	add  c b 5             mul  b a 3        these two run while the load is in flight
//	load x at              add  c b 5
//	add  x x c             add  x x c
//
// The head is the first instruction of the old order that is not yet scheduled. Only those within a window
// after it are candidates, which keeps the time linear and the code near the order of its source. Any but
// the head may lengthen a live range, and is refused if that would push the pressure over the limit at a
// position that it passes. The head is never refused, so no block gets worse than the limit, or than it was.
//
// To take the highest starts many chains at once. Where that runs into the limit, the registers are spent on values that
// nothing is ready to use, and the rest of the block has to wait for each result. So such a block is scheduled again sparingly:
// only what leads to a load goes by its height, and the rest by the old order. It keeps the faster result.

const (
	// loadWindow is how many instructions a load, or what leads to one, may pass.
	loadWindow = 256
	// nearWindow is the same for any other.
	nearWindow = 48
)

// scheduleForLatency reorders every block, and leaves so many registers spare.
func (s *scheduler) scheduleForLatency(spare int) {
	s.limit = pressure{
		general: int32((s.Target.GRFCount - spare) * s.Target.GRFBytes),
		flags:   int32(s.Target.FlagRegisters * flagRegisterBytes),
	}
	for block, b := range s.Blocks {
		if len(b.Insts) <= 2 {
			continue
		}
		s.scheduleBlock(block)
		s.reordered = s.reordered || !slices.Equal(b.Insts, s.order)
		// A kernel with calls cannot back off, as the code for frames will be added to Insts alone.
		if s.Linkage == nil {
			b.FallbackOrder = b.Insts
		}
		b.Insts = s.order
	}
}

// scheduleBlock leaves a block's new order in s.order.
func (s *scheduler) scheduleBlock(block int) {
	s.savedDeltas = append(s.savedDeltas[:0], s.deltasOf(block)...)
	s.isSparing, s.wasRefused = false, false
	cycles := s.listSchedule(block)
	if !s.wasRefused || cycles <= s.issueCycles+s.issueCycles/16 {
		return
	}
	eager := s.order
	copy(s.deltasOf(block), s.savedDeltas)
	s.isSparing = true
	sparingCycles := s.listSchedule(block)
	if cycles <= sparingCycles {
		s.order = eager
	}
}

// listSchedule leaves an order of a block in s.order, and returns the cycles that it takes.
func (s *scheduler) listSchedule(block int) (cycles int32) {
	s.startBlock(block, false)
	s.computeHeights()
	s.issueCycles = 0
	count := int32(len(s.nodes))
	// The window is the nodes head..windowEnd-1.
	var head, windowEnd, now int32
	for head < count {
		// A boundary enters the window once it is the head, and the nodes after it once it is scheduled.
		for ; windowEnd < min(count, head+loadWindow); windowEnd++ {
			if windowEnd > head && (s.nodes[windowEnd].isBoundary || s.nodes[head].isBoundary) {
				break
			}
			if s.nodes[windowEnd].predsLeft == 0 {
				s.ready = append(s.ready, windowEnd)
			}
		}
		n := &s.nodes[s.pick(head, now)]
		s.commit(n)
		now = max(now, n.readyAt)
		s.releaseSuccessors(n, now, windowEnd)
		now += n.issue
		s.issueCycles += n.issue
		for ; head < count && s.nodes[head].scheduled; head++ {
			s.live = s.live.plus(s.delta[s.base+head])
		}
	}
	return now
}

// releaseSuccessors tells those that depend on n that it has been issued.
func (s *scheduler) releaseSuccessors(n *node, now, windowEnd int32) {
	for at := n.firstOut; at != 0; at = s.edges[at].nextOut {
		e := &s.edges[at]
		next := &s.nodes[e.to]
		if e.isData {
			next.readyAt = max(next.readyAt, now+n.latency)
		}
		next.predsLeft--
		if next.predsLeft == 0 && e.to < windowEnd {
			s.ready = append(s.ready, e.to)
		}
	}
}

// computeHeights gives each node its timing.
func (s *scheduler) computeHeights() {
	for i := range slices.Backward(s.nodes) {
		n := &s.nodes[i]
		n.issue, n.latency = timingOf(s.Kernel, n.Inst)
		n.height = n.latency
		n.leadsToLoad = n.Op == gen.Send && n.Dst.Var != 0
		for at := n.firstOut; at != 0; at = s.edges[at].nextOut {
			e := &s.edges[at]
			next := &s.nodes[e.to]
			gap := n.issue
			if e.isData {
				gap = n.latency
			}
			n.height = max(n.height, gap+next.height)
			n.leadsToLoad = n.leadsToLoad || next.leadsToLoad
		}
	}
}

// horizon has the positions past which an instruction is known not to fit, if it raises that kind of pressure.
type horizon struct{ general, flags int32 }

// pick removes from the ready nodes the best one that fits. Each that does not fit brings the horizon
// nearer, which rules out others like it without measuring them.
func (s *scheduler) pick(head, now int32) int32 {
	limit := horizon{head + loadWindow, head + loadWindow}
	for {
		best := s.bestCandidate(head, now, limit)
		i := s.ready[best]
		at, forFlags := s.firstOverLimit(head, i)
		switch {
		case at == i:
			s.ready[best] = s.ready[len(s.ready)-1]
			s.ready = s.ready[:len(s.ready)-1]
			return i
		case forFlags:
			limit.flags = at
		default:
			limit.general, s.wasRefused = at, true
		}
	}
}

// bestCandidate indexes in s.ready the node that can start soonest, then the one of the highest rank, then the first.
func (s *scheduler) bestCandidate(head, now int32, limit horizon) int {
	best := -1
	var bestStart, bestRank int32
	for at, i := range s.ready {
		n := &s.nodes[i]
		if i > head+nearWindow && !n.leadsToLoad {
			continue
		}
		start := max(now, n.readyAt)
		if best >= 0 && start > bestStart {
			continue
		}
		rank := n.height
		if s.isSparing && !n.leadsToLoad {
			rank = 0
		}
		if best >= 0 && start == bestStart && (rank < bestRank || rank == bestRank && i > s.ready[best]) {
			continue
		}
		if i > min(limit.general, limit.flags) {
			started, killed := s.effect(n)
			if i > limit.general && started.general > killed.general || i > limit.flags && started.flags > 0 {
				continue
			}
		}
		best, bestStart, bestRank = at, start, rank
	}
	return best
}

// firstOverLimit is the first position from the head on that has no room for what node i makes live, or else i.
func (s *scheduler) firstOverLimit(head, i int32) (at int32, forFlags bool) {
	started, killed := s.effect(&s.nodes[i])
	raises := started.general > killed.general
	if !raises && started.flags == 0 {
		return i, false
	}
	live := s.live.plus(started)
	for at := head; at < i; at++ {
		live = live.plus(s.delta[s.base+at])
		if started.flags > 0 && live.flags > s.limit.flags {
			return at, true
		}
		if raises && live.general > s.limit.general {
			return at, false
		}
	}
	return i, false
}
