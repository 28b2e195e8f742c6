package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// To spill is to split live ranges. Between two uses of a cell lies a gap, in which it only waits. To vacate a gap is
// to have the cell wait in scratch, which frees its registers there. This file chooses the gaps, and spill.go writes the code.
//
//	               a   b   c
//	mov a 1        *
//	mov b 2        :   *            With two registers, the gap of a is vacated: of the
//	mov c 3        :   │   *        cells that wait, it is the one needed last.
//	add b b c      :   *   *
//	add b b a      *   *
//
// A sweep goes down the code. Wherever too much is live, it vacates the gap that brings most relief for its cost: that is
// Belady's rule of the farthest next use, with each message weighed by the loops around it, and with no credit for
// instructions that have room anyway.
//
// Gaps within a block are chosen one by one. But a block may be reached by several paths, or be skipped, and all must agree
// on where a value is. So a variable is demoted as a whole: from then on it is in scratch between blocks, and in registers
// only from a use to the next in the same block. A variable that merely passes through a loop is cheap to demote,
// and one that the loop uses is dear.
//
// The sweep cannot know what later choices will free, so two steps give back the room that is left:
//
//  1. A loop that has room keeps a demoted variable in registers: it is filled before the loop, and stored after it.
//  2. A gap that has room all along is not vacated after all.

// endless is an excess that no spilling removes.
const endless = 1 << 29

// use is a mention of a cell by an instruction, and the gap after it. The first use of each cell stands for the start of
// its interval, and has the cell's own number.
type use struct {
	cell cellID
	// at is the index of the instruction, and gapEnd that of the first one after the gap.
	at, gapEnd int32
	block      int32
	// next is the cell's next use, or 0.
	next int32
	// reads includes a write that keeps some of the old bytes.
	reads, writes bool
	// crosses marks a gap that does not lie between two uses in one block.
	crosses, vacated bool
	// cause is the instruction for whose sake the gap is vacated.
	cause int32
}

// spillChoice says which cells wait in scratch, and when.
type spillChoice struct {
	*liveness
	// uses has, after the first of each cell, the others in the order of the code.
	uses []use
	// demoted is indexed by variable.
	demoted []bool
	// kept lists the demoted variables that stay in registers through a loop.
	kept []keptInLoop

	// excess has the bytes by which each instruction is over the limit, or if negative under it.
	excess []int32
	// saves allows Resident variables to be chosen too, as they must be to survive a call.
	saves bool
	// need is what weighExcess makes of it at first.
	need []float64
	// demotionCost and demotionRelief are those of all the crossing gaps of a variable.
	demotionCost, demotionRelief []float64
	// current has each cell's latest use in the sweep, and dirty says that it has been written since it was last stored.
	current []int32
	dirty   []bool
	// freed is the bytes that are vacated where the sweep is, and freedDelta has its changes to come.
	freed      int32
	freedDelta []int32
}

// chooseSpills tries to bring the excess at each instruction down to nothing.
func chooseSpills(l *liveness, excess []int32, saves bool) *spillChoice {
	s := &spillChoice{liveness: l, excess: excess, saves: saves, demoted: make([]bool, len(l.Vars))}
	s.findUses()
	s.weigh()
	s.sweep()
	s.keepInLoops()
	s.restoreGaps()
	return s
}

func (s *spillChoice) maySpill(id visa.VarID) bool {
	kind := s.Vars[id].Kind
	return id != 0 && (kind == visa.General || kind == visa.Phi || kind == visa.Resident && s.saves)
}

func (s *spillChoice) findUses() {
	s.uses = make([]use, len(s.cells), len(s.cells)+3*int(s.count()))
	s.current = make([]int32, len(s.cells))
	for id, c := range s.cells {
		s.uses[id] = use{cell: cellID(id), at: c.start/2 - 1, gapEnd: c.end/2 + 1, block: -1, crosses: true}
		s.current[id] = int32(id)
	}
	writtenUnmasked := make([]bool, len(s.Vars))
	for _, b := range s.Blocks {
		for _, in := range b.Insts {
			writtenUnmasked[in.Dst.Var] = writtenUnmasked[in.Dst.Var] || !in.Masked()
		}
	}
	var at int32
	for block, b := range s.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				id := in.Operand(i).Var
				for c, end := s.cellsTouched(in, i); c < end && s.maySpill(id); c++ {
					reads := i > 0 || s.hasValue(c, at) && s.keepsOldBytes(in, block, writtenUnmasked[id])
					u := s.addUse(c, at, int32(block))
					u.reads, u.writes = u.reads || reads, u.writes || i == 0
				}
			}
			at++
		}
	}
}

// addUse returns the use of a cell by the instruction that findUses has reached.
func (s *spillChoice) addUse(c cellID, at, block int32) *use {
	if last := &s.uses[s.current[c]]; last.at != at {
		last.next, last.gapEnd, last.crosses = int32(len(s.uses)), at, last.block != block
		s.current[c] = last.next
		s.uses = append(s.uses, use{cell: c, at: at, gapEnd: s.cells[c].end/2 + 1, block: block, crosses: true})
	}
	return &s.uses[s.current[c]]
}

// hasValue reports whether a cell may have been written before the instruction that findUses has reached.
func (s *spillChoice) hasValue(c cellID, at int32) bool {
	whole := &s.intervals[s.cells[c].owner]
	isFirstUse := s.current[c] == c
	return !isFirstUse || !whole.isLocal() && whole.start != 2*at+1
}

// keepsOldBytes reports whether anything that in leaves unwritten in its registers may be read later. Transfers are
// unmasked and move whole registers, so those bytes must be there.
func (s *spillChoice) keepsOldBytes(in *visa.Inst, block int, writtenUnmasked bool) bool {
	othersMayRead := writtenUnmasked || s.nextJoin[block] != 0 && !s.intervals[in.Dst.Var].isLocal()
	isExtentUnknown := in.Dst.File == gen.Indirect || in.Message.DescInA0
	if in.Conditional() || in.Masked() && othersMayRead || isExtentUnknown {
		return true
	}
	extent, grf := s.Extent(in, 0), s.Target.GRFBytes
	dense := in.HasRawOperands() || in.ExecSize == 1 || in.Dst.IsPacked()
	startsRegister := extent.Start%grf == 0
	endsRegister := extent.End%grf == 0 || extent.End == int(s.Vars[in.Dst.Var].Size)
	// A Resident variable is one cell, however little of it is written.
	coversCell := s.divisions[in.Dst.Var].first != 0 || extent.Start == 0 && extent.End >= int(s.Vars[in.Dst.Var].Size)
	return !dense || !startsRegister || !endsRegister || !coversCell
}

// transferCost is that of one message for a cell in a block. It takes a turn for itself, and one for each register.
func (s *spillChoice) transferCost(c cellID, block int32) float64 {
	return float64(s.weight(int(block))) * float64(1+registersFor(s.Kernel, s.cells[c].size))
}

// relief is what vacating a gap is worth, from an instruction on.
func (s *spillChoice) relief(u *use, from int32) float64 {
	return float64(s.cells[u.cell].size) * (s.need[u.gapEnd] - s.need[from])
}

// weighExcess sums, up to each instruction, the weights of those that are over the limit.
func (f *flow) weighExcess(excess []int32) []float64 {
	need := make([]float64, len(excess)+1)
	for block := range f.innermost {
		weight := float64(f.weight(block))
		for at := f.start[block] / 2; at < f.start[block+1]/2; at++ {
			need[at+1] = need[at]
			if excess[at] > 0 {
				need[at+1] += weight
			}
		}
	}
	return need
}

// weigh finds what it would cost and bring to demote each variable.
func (s *spillChoice) weigh() {
	s.need = s.weighExcess(s.excess)
	s.demotionCost, s.demotionRelief = make([]float64, len(s.Vars)), make([]float64, len(s.Vars))
	written := make([]bool, len(s.cells))
	for i := range s.uses {
		u := &s.uses[i]
		written[u.cell] = written[u.cell] || u.writes
		if !u.crosses {
			continue
		}
		id := s.cells[u.cell].owner
		s.demotionRelief[id] += s.relief(u, u.at+1)
		if written[u.cell] && u.isLiveAfter() {
			s.demotionCost[id] += s.transferCost(u.cell, u.block)
		}
		if next := &s.uses[u.next]; next.reads {
			s.demotionCost[id] += s.transferCost(u.cell, next.block)
		}
		written[u.cell] = false
	}
}

func (u *use) isLiveAfter() bool { return u.next != 0 || u.gapEnd > u.at+1 }

// sweep vacates gaps until each instruction in turn is within the limit, or nothing is left to vacate there.
func (s *spillChoice) sweep() {
	s.freedDelta, s.dirty = make([]int32, s.count()+1), make([]bool, len(s.cells))
	// starting lists the cells by the instruction at which they start, through nextStarting.
	starting, nextStarting := make([]cellID, s.count()), make([]cellID, len(s.cells))
	for id := range s.cells {
		s.current[id] = int32(id)
		if c := &s.cells[id]; c.used() && s.maySpill(c.owner) {
			nextStarting[id], starting[c.start/2] = starting[c.start/2], cellID(id)
		}
	}
	// waiting has the uses whose gaps may be open and not vacated.
	var waiting []int32
	upcoming := int32(len(s.cells))
	for at := range s.count() {
		for id := starting[at]; id != 0; id = nextStarting[id] {
			waiting = append(waiting, id)
		}
		s.freed += s.freedDelta[at]
		for s.excess[at] > s.freed {
			waiting = slices.DeleteFunc(waiting, func(i int32) bool { return s.uses[i].vacated || s.uses[i].gapEnd <= at })
			if len(waiting) == 0 {
				break
			}
			s.vacateWithOwner(s.cheapest(waiting, at), at)
		}
		for ; int(upcoming) < len(s.uses) && s.uses[upcoming].at == at; upcoming++ {
			u := &s.uses[upcoming]
			s.dirty[u.cell] = u.writes || s.dirty[u.cell]
			waiting = append(waiting, upcoming)
		}
	}
	s.settle()
}

// cheapest is the gap that costs least for the relief that it brings from an instruction on.
func (s *spillChoice) cheapest(waiting []int32, at int32) (best *use) {
	var bestCost, bestRelief float64
	for _, i := range waiting {
		u := &s.uses[i]
		id := s.cells[u.cell].owner
		var cost, relief float64
		if !s.demoted[id] {
			cost, relief = s.demotionCost[id], s.demotionRelief[id]
		}
		if !u.crosses {
			relief += s.relief(u, at)
			cost += s.transferCost(u.cell, u.block)
			if s.dirty[u.cell] {
				cost += s.transferCost(u.cell, u.block)
			}
		}
		if best == nil || cost*bestRelief < bestCost*relief {
			best, bestCost, bestRelief = u, cost, relief
		}
	}
	return best
}

// vacateWithOwner vacates a gap for the sake of an instruction, and demotes its variable.
func (s *spillChoice) vacateWithOwner(u *use, at int32) {
	s.vacate(u, at)
	s.dirty[u.cell] = false
	id := s.cells[u.cell].owner
	if s.demoted[id] {
		return
	}
	s.demoted[id] = true
	for c, end := s.allCells(id); c < end; c++ {
		for i := c; i != 0 && s.cells[c].used(); i = s.uses[i].next {
			if s.uses[i].crosses {
				s.vacate(&s.uses[i], at)
			}
		}
	}
}

func (s *spillChoice) vacate(u *use, at int32) {
	if u.vacated {
		return
	}
	u.vacated, u.cause = true, at
	if u.gapEnd <= at {
		return
	}
	size := s.cells[u.cell].size
	if u.at < at {
		s.freed += size
	} else {
		s.freedDelta[u.at+1] += size
	}
	s.freedDelta[u.gapEnd] -= size
}

// settle takes the whole of each vacated gap off the excess. The sweep has counted only what lay ahead of it.
func (s *spillChoice) settle() {
	clear(s.freedDelta)
	for i := range s.uses {
		if u := &s.uses[i]; u.vacated {
			s.freedDelta[u.at+1] += s.cells[u.cell].size
			s.freedDelta[u.gapEnd] -= s.cells[u.cell].size
		}
	}
	var freed int32
	for at := range s.excess {
		freed += s.freedDelta[at]
		s.excess[at] -= freed
	}
}

// restoreGaps lets a cell stay in its registers where there is room for it.
func (s *spillChoice) restoreGaps() {
	for i := range slices.Backward(s.uses) {
		u := &s.uses[i]
		size := s.cells[u.cell].size
		if !u.vacated || u.crosses || s.excess[u.cause] > -size {
			continue
		}
		if gap := s.excess[u.at+1 : u.gapEnd]; slices.Max(gap) <= -size {
			u.vacated = false
			addToEach(gap, size)
		}
	}
}

func addToEach(excess []int32, bytes int32) {
	for at := range excess {
		excess[at] += bytes
	}
}

// vacateAll is the last resort: no cell waits in a register, even from one instruction to the next.
func (s *spillChoice) vacateAll() {
	s.kept = nil
	for i := range s.uses {
		u := &s.uses[i]
		if c := &s.cells[u.cell]; c.used() && s.maySpill(c.owner) {
			u.vacated, s.demoted[c.owner] = true, true
		}
	}
}
