package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// keptInLoop is a demoted variable that one piece holds all through a loop. That is filled at the end of the block before
// the loop, and if the loop writes it, stored at the start of the block after.
//
//	        fill p from x's slot
//	loop:   add p p 1
//	        (f) goto loop
//	        spill p to x's slot
//
// Both transfers are unmasked, so the bytes of channels that are parked meanwhile go round unchanged.
type keptInLoop struct {
	*loop
	id      visa.VarID
	written bool
}

// keepInLoops hands the room that loops have to the demoted variables that they use, inner loops first.
func (s *spillChoice) keepInLoops() {
	if !slices.Contains(s.demoted, true) {
		return
	}
	// firstUse indexes the uses of each block.
	firstUse := make([]int, len(s.Blocks)+1)
	next := len(s.cells)
	for block := range firstUse {
		for next < len(s.uses) && int(s.uses[next].block) < block {
			next++
		}
		firstUse[block] = next
	}
	// latest has, for each variable, one more than the index in s.kept of its last entry.
	latest := make([]int, len(s.Vars))
	preds := predecessors(s.Kernel)
	// A loop ends before any that lies around it.
	for tail, l := range s.innermost {
		if l == nil || l.tail != tail || !s.isEnteredFromAbove(l, preds) {
			continue
		}
		// The pieces are live in the blocks on both sides too, if only just.
		excess := s.excess[max(s.start[l.head]/2-1, 0):min(s.start[tail+1]/2+1, s.count())]
		room := -slices.Max(excess)
		uses, first := s.uses[firstUse[l.head]:firstUse[tail+1]], len(s.kept)
		var taken int32
		mayWrite := room > 0 && s.isLeftBelow(l, preds)
		for _, u := range uses {
			id := s.cells[u.cell].owner
			isKeptAlready := latest[id] > 0 && s.kept[latest[id]-1].head >= l.head
			if !s.demoted[id] || isKeptAlready || taken+s.Vars[id].Size > room || !s.outlives(id, l) {
				continue
			}
			if written := s.isWrittenIn(id, l); mayWrite || !written {
				s.kept = append(s.kept, keptInLoop{l, id, written})
				latest[id] = len(s.kept)
				taken += s.Vars[id].Size
			}
		}
		if len(s.kept) > first {
			addToEach(excess, taken)
		}
	}
}

// outlives reports whether a variable is mentioned outside a loop too.
func (s *spillChoice) outlives(id visa.VarID, l *loop) bool {
	iv := &s.intervals[id]
	return int(iv.firstBlock) < l.head || int(iv.lastBlock) > l.tail
}

func (s *spillChoice) isWrittenIn(id visa.VarID, l *loop) bool {
	for c, end := s.allCells(id); c < end; c++ {
		for i := s.uses[c].next; i != 0 && int(s.uses[i].block) <= l.tail; i = s.uses[i].next {
			if s.uses[i].writes && l.contains(int(s.uses[i].block)) {
				return true
			}
		}
	}
	return false
}

// isEnteredFromAbove reports whether the only way into a loop is through the block before it, which runs once for each entry.
func (s *spillChoice) isEnteredFromAbove(l *loop, preds [][]int) bool {
	before := l.head - 1
	if before < 0 || s.innermost[before] != l.parent || takenByAll(s.Blocks[before]) {
		return false
	}
	for block := l.head; block <= l.tail; block++ {
		if slices.ContainsFunc(preds[block], func(pred int) bool { return pred < before || pred > l.tail }) {
			return false
		}
	}
	return true
}

// isLeftBelow reports whether all ways out of a loop lead to the block after it, which nothing reaches but through
// the loop or the block before.
func (s *spillChoice) isLeftBelow(l *loop, preds [][]int) bool {
	after := l.tail + 1
	if s.innermost[after] != l.parent {
		return false
	}
	for _, b := range s.Blocks[l.head:after] {
		if branch := b.Branch(); branch != nil && int(branch.Target) > after {
			return false
		}
	}
	return !slices.ContainsFunc(preds[after], func(pred int) bool { return pred < l.head-1 || pred > l.tail })
}
