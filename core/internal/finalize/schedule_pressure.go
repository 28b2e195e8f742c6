package finalize

// Scheduling for pressure goes down a block, and delays each instruction that raises register pressure
// until a user needs its result. Any other is scheduled where it stands, after the delayed ones that it
// needs, and so is every instruction that this lets run without raising pressure.
//
//	add a id 1           add a id 1
//	add b id 2           add b id 2
//	add c id 3           add x a b       kills more than it starts, and so brings in a and b
//	add d id 4     →     add c id 3
//	add x a b            add x x c
//	add x x c            add d id 4
//	add x x d            add x x d
//
// It is a heuristic, so a block keeps its old order unless the new one has a lower peak. Flags are too
// few to risk, so their users keep their order.

// scheduleForPressure reorders the blocks that need too many registers. Unless the kernel may spill, it gives up
// at a block that is still far from fitting, and reports that.
func (s *scheduler) scheduleForPressure(maySpill bool) (mayFit bool) {
	available := int32(s.Target.GRFCount * s.Target.GRFBytes)
	comfortable := available - int32(roomToMove*s.Target.GRFBytes)
	hopeless := int32(mostRemediable(s.Target) * s.Target.GRFBytes)
	stale := false
	for block, b := range s.Blocks {
		peak := s.peakOf(block)
		if peak <= comfortable {
			continue
		}
		stale = true // scheduling uses up the deltas, even if its result is dropped
		newPeak := s.delayUntilNeeded(block)
		if newPeak < peak {
			b.Insts = s.order
			peak = newPeak
			s.reordered = true
		}
		if peak > hopeless && !maySpill {
			return false
		}
	}
	if stale {
		s.measure(s.Kernel)
	}
	return true
}

// demand is the most registers that any block needs in its present order.
func (s *scheduler) demand() int {
	var peak int32
	for block := range s.Blocks {
		peak = max(peak, s.peakOf(block))
	}
	return registersFor(s.Kernel, peak)
}

// peakOf is the most bytes that a block needs in its present order.
func (s *scheduler) peakOf(block int) (peak int32) {
	live := s.entry[block].general
	for _, delta := range s.deltasOf(block) {
		live += delta.general
		peak = max(peak, live)
	}
	return peak
}

// delayUntilNeeded leaves a block's new order in s.order, and returns the most bytes that it needs.
func (s *scheduler) delayUntilNeeded(block int) (peak int32) {
	s.startBlock(block, true)
	s.live = s.live.plus(s.delta[s.base])
	peak = s.live.general
	count := int32(len(s.nodes))
	// The nodes before flushed are all scheduled, and those from boundary on must wait.
	var flushed, boundary int32
	for i := range count {
		for boundary < count && (boundary < i || !s.nodes[boundary].isBoundary) {
			boundary++
		}
		n := &s.nodes[i]
		switch {
		case n.isBoundary || i == count-1:
			// Nothing can be delayed past this one.
			for ; flushed <= i; flushed++ {
				needed := s.commitWithPreds(flushed, i)
				peak = max(peak, needed)
			}
		case n.scheduled:
		case n.predsLeft == 0 && !s.raisesPressure(n), s.isSink(i):
			needed := s.commitWithPreds(i, boundary)
			peak = max(peak, needed)
		}
	}
	return peak
}

func (s *scheduler) raisesPressure(n *node) bool {
	started, killed := s.effect(n)
	return started.general > killed.general
}

// isSink reports whether node i stores a result, or combines several, so that nothing is gained by delaying it.
func (s *scheduler) isSink(i int32) bool {
	n := &s.nodes[i]
	if n.Dst.Var == 0 {
		return n.Flag == 0
	}
	var lastUses int32 // in the old order
	for _, id := range s.cellsOfNode(n) {
		if c := &s.cells[id]; c.end/2 == s.base+i {
			lastUses += s.sizeOf(c).general
		}
	}
	_, killed := s.effect(n)
	size := s.Vars[n.Dst.Var].Size
	return lastUses > size || killed.general >= size
}

// commitWithPreds schedules a node after all that it needs, depth first, and then the nodes before boundary
// that have become ready and raise no pressure. It returns the most bytes in use meanwhile.
func (s *scheduler) commitWithPreds(root, boundary int32) (peak int32) {
	stack := s.ready[:0] // this scheduler keeps no ready list, so it borrows the room
	stack = append(stack, root)
	for len(stack) > 0 {
		n := &s.nodes[stack[len(stack)-1]]
		for n.firstIn < n.endIn && s.nodes[s.edges[n.firstIn].from].scheduled {
			n.firstIn++
		}
		if n.firstIn < n.endIn {
			stack = append(stack, s.edges[n.firstIn].from)
			continue
		}
		stack = stack[:len(stack)-1]
		if n.scheduled {
			continue
		}
		started, _ := s.effect(n)
		peak = max(peak, s.live.general+started.general)
		s.commit(n)
		for at := n.firstOut; at != 0; at = s.edges[at].nextOut {
			to := s.edges[at].to
			next := &s.nodes[to]
			next.predsLeft--
			if next.predsLeft == 0 && to < boundary && !s.raisesPressure(next) {
				stack = append(stack, to)
			}
		}
	}
	s.ready = stack
	return peak
}
