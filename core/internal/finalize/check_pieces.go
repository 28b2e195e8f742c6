package finalize

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// check.go makes sure that a variable keeps its bytes. This file makes sure that a piece has the right ones: whatever
// reads a piece of a variable must find the value that was last written to any piece of it.
//
// It knows nothing of gaps, runs or loops. Like check.go it follows one channel along every logical path, and it tracks
// the places that hold the channel's latest value of each byte: pieces, and slots in scratch. A write leaves only the
// piece that it writes, and a transfer copies what its source has. While the channel is parked, the thread's transfers
// still move its bytes, but only an unmasked write gives them a new value.

// part is a register's worth of a variable that has pieces.
type part struct {
	id       visa.VarID
	register int
}

// holder is a piece, or if that is 0 a slot, with a bit for each byte of a part of which it has the latest value.
type holder struct {
	piece visa.VarID
	slot  int
	bytes uint64
}

// partState says where a part's value is. States share their holders, so those are never changed in place.
type partState struct {
	// defined has the bytes that may have been given a value. Any place will do for the others.
	defined uint64
	holders []holder
}

func (s partState) bytesIn(place holder) uint64 {
	for _, h := range s.holders {
		if h.piece == place.piece && h.slot == place.slot {
			return h.bytes | ^s.defined
		}
	}
	return ^s.defined
}

// with is s once a place has just these bytes, and all others have lost some.
func (s partState) with(place holder, bytes, lost uint64) partState {
	changed := partState{defined: s.defined}
	for _, h := range s.holders {
		h.bytes &^= lost
		if h.bytes != 0 && (h.piece != place.piece || h.slot != place.slot) {
			changed.holders = append(changed.holders, h)
		}
	}
	place.bytes = bytes & s.defined
	if place.bytes != 0 {
		changed.holders = append(changed.holders, place)
	}
	return changed
}

// meet is what holds on both of two paths, and whether that is less than s says.
func (s partState) meet(o partState) (both partState, changed bool) {
	both.defined = s.defined | o.defined
	changed = both.defined != s.defined
	for i, h := range slices.Concat(s.holders, o.holders) {
		had := s.bytesIn(h) & both.defined
		h.bytes = had & o.bytesIn(h)
		changed = changed || h.bytes != had
		if h.bytes != 0 && (i < len(s.holders) || both.bytesIn(h)&both.defined == 0) {
			both.holders = append(both.holders, h)
		}
	}
	return both, changed
}

type pieceChecker struct {
	*checker
	// parts numbers them, inSlot lists those that are ever stored to each slot, and isBrief marks the pieces that only
	// one block mentions, whose registers may be reused after it.
	parts   map[part]int
	inSlot  map[int][]int
	isBrief []bool
	// opening has the instruction that first mentions each variable. No channel that runs it needs an older value.
	opening map[visa.VarID]*visa.Inst
	err     error
}

// checkPieces verifies the spills of one function.
func (c *checker) checkPieces() error {
	p := &pieceChecker{
		checker: c, parts: map[part]int{}, inSlot: map[int][]int{},
		isBrief: make([]bool, len(c.Vars)), opening: map[visa.VarID]*visa.Inst{},
	}
	p.survey()
	if len(p.parts) == 0 {
		return nil
	}
	entry := map[int][]partState{0: make([]partState, len(p.parts))}
	for pending := []int{0}; len(pending) > 0 && p.err == nil; {
		block := slices.Min(pending)
		pending = slices.DeleteFunc(pending, func(other int) bool { return other == block })
		state := p.pass(block, entry[block], false)
		for _, to := range c.logicalSuccessors(block) {
			arriving := state
			if c.parksOnTheWay(block, to) {
				arriving = p.whileParked(block, to, state)
			}
			if learnt := arrive(entry, to, arriving); learnt {
				pending = append(pending, to)
			}
		}
	}
	return p.err
}

// arrive adds a path to those that reach a block, and reports whether that told it anything.
func arrive(entry map[int][]partState, block int, state []partState) (learnt bool) {
	known, reached := entry[block]
	if !reached {
		entry[block] = slices.Clone(state)
		return true
	}
	for i := range known {
		if both, changed := known[i].meet(state[i]); changed {
			known[i], learnt = both, true
		}
	}
	return learnt
}

// whileParked is a channel's state once the thread has gone from the end of a block to the join where it waits.
func (p *pieceChecker) whileParked(from, join int, state []partState) []partState {
	entry := map[int][]partState{}
	var pending []int
	leave := func(block int, state []partState) {
		for _, to := range append(p.logicalSuccessors(block), block+1) {
			if learnt := arrive(entry, min(to, join), state); learnt && to < join {
				pending = append(pending, to)
			}
		}
	}
	leave(from, state)
	for len(pending) > 0 {
		block := slices.Min(pending)
		pending = slices.DeleteFunc(pending, func(other int) bool { return other == block })
		leave(block, p.pass(block, entry[block], true))
	}
	return entry[join]
}

// whole follows a byte of a piece back to the variable that the code first had.
func (p *pieceChecker) whole(id visa.VarID, offset int) (visa.VarID, int) {
	for p.Vars[id].PieceOf != 0 {
		id, offset = p.Vars[id].PieceOf, offset+int(p.Vars[id].PieceAt)
	}
	return id, offset
}

// touched is some bytes of a part.
type touched struct {
	part  int
	bytes uint64
}

// partsOf lists what operand i touches, if it is a piece.
func (p *pieceChecker) partsOf(in *visa.Inst, i int) (list []touched) {
	if p.Vars[in.Operand(i).Var].PieceOf == 0 {
		return nil
	}
	p.bytesOf(in, i, func(piece visa.VarID, offset int) {
		id, offset := p.whole(piece, offset)
		key := part{id, offset / p.Target.GRFBytes}
		number, known := p.parts[key]
		if !known {
			number = len(p.parts)
			p.parts[key] = number
		}
		if len(list) == 0 || list[len(list)-1].part != number {
			list = append(list, touched{part: number})
		}
		list[len(list)-1].bytes |= 1 << (offset % p.Target.GRFBytes)
	})
	return list
}

// storedOperand is the one that has the data of a spill's message.
const storedOperand = 2

func (p *pieceChecker) survey() {
	home := make([]*visa.Block, len(p.Vars))
	for _, b := range p.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				id := in.Operand(i).Var
				p.isBrief[id] = home[id] == nil || p.isBrief[id] && home[id] == b
				home[id] = b
				for n, t := range p.partsOf(in, i) {
					if slot := int(in.Slot) + n; in.Spill && i == storedOperand && !slices.Contains(p.inSlot[slot], t.part) {
						p.inSlot[slot] = append(p.inSlot[slot], t.part)
					}
				}
				if whole, _ := p.whole(id, 0); whole != id && !in.Spill && p.opening[whole] == nil {
					p.opening[whole] = in
				}
			}
		}
	}
}

// pass takes a state through a block, which the channel either runs or is parked for.
func (p *pieceChecker) pass(block int, entry []partState, parked bool) []partState {
	state := slices.Clone(entry)
	for _, in := range p.Blocks[block].Insts {
		if in.Spill {
			p.transfer(in, state)
			continue
		}
		if !parked {
			p.read(in, state)
		}
		if !parked || !in.Masked() {
			p.write(in, state, parked)
		}
	}
	isBrief := func(h holder) bool { return h.piece != 0 && p.isBrief[h.piece] }
	for i, s := range state {
		if slices.ContainsFunc(s.holders, isBrief) {
			state[i].holders = slices.DeleteFunc(slices.Clone(s.holders), isBrief)
		}
	}
	return state
}

func (p *pieceChecker) read(in *visa.Inst, state []partState) {
	for i := 1; i < visa.NumOperands; i++ {
		piece := in.Operand(i).Var
		for _, t := range p.partsOf(in, i) {
			if t.bytes&^state[t.part].bytesIn(holder{piece: piece}) != 0 && p.err == nil {
				p.err = fmt.Errorf("line %d: %s lacks the latest value of %s",
					in.Pos.Line, p.name(piece), p.name(p.Vars[piece].PieceOf))
			}
		}
	}
}

func (p *pieceChecker) write(in *visa.Inst, state []partState, parked bool) {
	place := holder{piece: in.Dst.Var}
	if whole, _ := p.whole(in.Dst.Var, 0); p.opening[whole] == in && !parked {
		for register := range registersFor(p.Kernel, p.Vars[whole].Size) {
			if number, known := p.parts[part{whole, register}]; known {
				state[number] = partState{}
			}
		}
	}
	for _, t := range p.partsOf(in, 0) {
		s := state[t.part]
		bytes := s.bytesIn(place) & (s.defined | t.bytes)
		// A write that may miss its bytes is right only if the piece has the old ones.
		if !in.Conditional() && in.Dst.File != gen.Indirect {
			bytes |= t.bytes
		}
		s.defined |= t.bytes
		state[t.part] = s.with(place, bytes, t.bytes)
	}
}

func (p *pieceChecker) transfer(in *visa.Inst, state []partState) {
	for n, t := range p.partsOf(in, 0) {
		from := holder{slot: int(in.Slot) + n}
		if in.Op == gen.Mov {
			from = holder{piece: in.Src[0].Var}
		}
		state[t.part] = state[t.part].with(holder{piece: in.Dst.Var}, state[t.part].bytesIn(from)&t.bytes, 0)
	}
	for n, t := range p.partsOf(in, storedOperand) {
		slot := holder{slot: int(in.Slot) + n}
		for _, other := range p.inSlot[slot.slot] {
			state[other] = state[other].with(slot, 0, 0)
		}
		state[t.part] = state[t.part].with(slot, state[t.part].bytesIn(holder{piece: in.Operand(storedOperand).Var}), 0)
	}
}
