package finalize

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// spill writes the code for a choice of gaps, with slots in scratch after the bytes already used. It returns the new
// total, and a function that takes it all back.
//
// Transfers are unmasked and move whole registers, so a write that may leave some of those bytes
// alone (a masked, predicated or strided one) must fetch them first.
//
//	                       fill  t from x's slot
//	(p) mov x 1     →  (p) mov   t 1
//	                       spill t to x's slot
//	    add y x 2          add   y t 2          if the gap between the two is not vacated
func spill(choice *spillChoice, used int) (total int, undo func()) {
	k, variables := choice.Kernel, len(choice.Vars)
	blocks := make([][]*visa.Inst, len(k.Blocks))
	for i, b := range k.Blocks {
		blocks[i] = b.Insts
	}
	s := &spiller{rewriter: rewriter{Kernel: k}, plan: planSpills(choice), slots: make([]int, variables)}
	s.indexesRegisters = k.OnStack && indexesRegisters(k)
	total = s.assignSlots(used)
	s.rewrite(s.visit)
	s.addLoopTransfers()
	return total, func() {
		for _, change := range s.changes {
			*change.operand = change.before
		}
		for i, b := range k.Blocks {
			b.Insts, b.FallbackOrder = blocks[i], nil
		}
		k.Vars = k.Vars[:variables]
	}
}

type spiller struct {
	rewriter
	plan *spillPlan
	// slots has the place of each variable in scratch.
	slots   []int
	changes []operandChange
	// indexesRegisters says that a transfer which needs a0 must put it back.
	indexesRegisters bool
}

type operandChange struct {
	operand *visa.Operand
	before  visa.Operand
}

// assignSlots lets variables of one size share a slot if their intervals are disjoint.
func (s *spiller) assignSlots(used int) int {
	type slot struct {
		offset int
		until  point
	}
	var victims []visa.VarID
	for id, needed := range s.plan.needsSlot {
		if needed {
			victims = append(victims, visa.VarID(id))
		}
	}
	intervals := s.plan.intervals
	slices.SortStableFunc(victims, func(a, b visa.VarID) int { return cmp.Compare(intervals[a].start, intervals[b].start) })
	slots := map[int][]slot{}
	for _, id := range victims {
		iv := intervals[id]
		size := registersFor(s.Kernel, s.Vars[id].Size) * s.Target.GRFBytes
		i := slices.IndexFunc(slots[size], func(free slot) bool { return free.until+1 < iv.start })
		if i < 0 {
			i = len(slots[size])
			slots[size] = append(slots[size], slot{offset: used})
			used += size
		}
		slots[size][i].until = iv.end
		s.slots[id] = slots[size][i].offset
	}
	return used
}

func (s *spiller) visit(in *visa.Inst) {
	p := s.plan
	first, end := p.advance()
	s.transferCells(in, first, end, false)
	for i := range visa.NumOperands {
		if o := in.Operand(i); p.demoted[o.Var] {
			s.changes = append(s.changes, operandChange{o, *o})
			c, _ := p.cellsTouched(in, i)
			o.Var = p.pieceOf(c)
			o.Offset -= s.Vars[o.Var].PieceAt
		}
	}
	s.keep(in)
	s.transferCells(in, first, end, true)
}

// transferCells makes the fills or the stores of the uses first..end-1. Neighbours in a piece move together.
func (s *spiller) transferCells(origin *visa.Inst, first, end int, store bool) {
	p := s.plan
	var piece visa.VarID
	var span gen.Span
	for i := first; i < end; i++ {
		if store && !p.plans[i].stores || !store && !p.plans[i].fills {
			continue
		}
		c := p.uses[i].cell
		next, start := p.pieceOf(c), int(p.offsetOf(c))
		if next != piece || start != span.End {
			s.transfer(origin, piece, span, store)
			piece, span.Start = next, start
		}
		span.End = start + int(p.cells[c].size)
	}
	s.transfer(origin, piece, span, store)
}

// addLoopTransfers fills the pieces that last through a loop, and stores those that it writes.
func (s *spiller) addLoopTransfers() {
	for i, kept := range s.plan.kept {
		piece, whole := s.plan.loopPieces[i], gen.Span{End: int(s.Vars[kept.id].Size)}
		origin, before := s.Blocks[kept.tail].Branch(), s.Blocks[kept.head-1]
		at := len(before.Insts)
		if before.Branch() != nil {
			at--
		}
		s.out = nil
		s.transfer(origin, piece, whole, false)
		before.Insts = slices.Insert(before.Insts, at, s.out...)
		if kept.written && s.plan.intervals[kept.id].end >= s.plan.start[kept.tail+1] {
			after := s.Blocks[kept.tail+1]
			s.out = nil
			s.transfer(origin, piece, whole, true)
			after.Insts = append(s.out, after.Insts...)
		}
	}
}

// transfer moves a span of a variable between its slot and a piece of it.
func (s *spiller) transfer(origin *visa.Inst, piece visa.VarID, span gen.Span, store bool) {
	if span.Empty() {
		return
	}
	v, grf := s.Vars[piece], s.Target.GRFBytes
	if int(v.Size) >= grf {
		s.transferRegisters(origin, piece, span, store)
		return
	}
	// A small piece shares its register with others, so a whole one carries it.
	carrier := s.NewVar(v.Name, v.Type, grf)
	s.Vars[carrier].PieceOf = v.PieceOf
	unit := gen.IntType(min(int(v.Size), 4), false)
	to, from := visa.Packed(piece, unit, 0), visa.Packed(carrier, unit, 0)
	if store {
		to, from = from, to
	}
	move := s.unmasked(origin, int(v.Size)/unit.Size(), gen.Mov, to, from)
	move.Spill = true
	if store {
		s.keep(move)
	}
	s.transferRegisters(origin, carrier, span, store)
	if !store {
		s.keep(move)
	}
}

func (s *spiller) transferRegisters(origin *visa.Inst, piece visa.VarID, span gen.Span, store bool) {
	v, grf := &s.Vars[piece], s.Target.GRFBytes
	slot := s.SpillStart + s.slots[v.PieceOf]
	span.End = registersFor(s.Kernel, int32(span.End)) * grf
	if slot+span.End > message.MaxSpillBytes {
		diag.Errorf(origin.Pos, "too many values are live here: SIMD%d would spill over %d KiB for each thread",
			s.SIMD, message.MaxSpillBytes>>10).WithNote("%s", LessScratch(s.Target, s.SIMD)).Raise()
	}
	for span.Start < span.End {
		bytes := message.LargestSpill(s.Target)
		for bytes > span.End-span.Start {
			bytes /= 2
		}
		offset := slot + span.Start
		send := message.Spill(s.Target, store, offset, bytes)
		data := visa.Packed(piece, gen.UD, span.Start-int(v.PieceAt))
		switch {
		case s.OnStack:
			s.transferInFrame(origin, store, offset, bytes, data)
		case store:
			s.keepSpill(s.request(origin, send.ExecSize, send.Request, null(), s.header(), data), offset)
		default:
			s.keepSpill(s.request(origin, send.ExecSize, send.Request, data, s.header()), offset)
		}
		span.Start += bytes
	}
}

// keepSpill adds a message that reaches scratch at an offset.
func (s *spiller) keepSpill(send *visa.Inst, offset int) {
	send.Spill, send.Slot = true, uint16((offset-s.SpillStart)/s.Target.GRFBytes)
	s.keep(send)
}

// LessScratch advises a kernel that needs too much of it at some width.
func LessScratch(t *target.Target, simd int) string {
	if simd > t.NativeWidth() {
		return "a narrower SIMD width needs less"
	}
	return "keep fewer values alive at once, or keep large ones in a buffer"
}
