package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A cell stays in registers for a run of uses, from one vacated gap to the next. A run starts with a fill unless its first
// use overwrites the cell. It stores the cell once, after its last write, and only if a later run may fill it.
//
// The cells of an operand must lie side by side, so runs that an operand joins belong to one piece: a new variable that
// stands in for the old one, and is just large enough.

// usePlan says what is done for a use of a demoted variable.
type usePlan struct {
	// parent leads to the use that stands for the piece, in a union-find forest. It is 0 in that use itself.
	parent int32
	// These are set in that use. The piece holds the cells first..end-1.
	first, end cellID
	piece      visa.VarID
	// inLoop marks a use of a piece that lasts through a loop, and needs no transfers of its own.
	inLoop        bool
	fills, stores bool
}

// spillPlan has the pieces and the transfers that a choice of gaps leads to.
type spillPlan struct {
	*spillChoice
	// plans is indexed as the uses are.
	plans []usePlan
	// loopPieces is indexed as spillChoice.kept is.
	loopPieces []visa.VarID
	// needsSlot marks the variables that are ever filled or stored.
	needsSlot []bool

	// A walk down the code has passed so many instructions, and their uses end before upcoming.
	reached  int32
	upcoming int
}

func planSpills(choice *spillChoice) *spillPlan {
	p := &spillPlan{spillChoice: choice, plans: make([]usePlan, len(choice.uses)), needsSlot: make([]bool, len(choice.Vars))}
	for i := range p.uses {
		c := p.uses[i].cell
		p.plans[i].first, p.plans[i].end = c, c+1
	}
	p.planLoops()
	p.findRuns()
	p.joinOperands()
	p.rewind()
	return p
}

func (p *spillPlan) planLoops() {
	for _, kept := range p.kept {
		first, end := p.allCells(kept.id)
		piece := p.newPiece(first, end)
		p.loopPieces = append(p.loopPieces, piece)
		p.needsSlot[kept.id] = true
		for c := first; c < end; c++ {
			for i := p.uses[c].next; i != 0 && int(p.uses[i].block) <= kept.tail; i = p.uses[i].next {
				if kept.contains(int(p.uses[i].block)) {
					p.plans[i].piece, p.plans[i].inLoop = piece, true
				}
			}
		}
	}
}

// findRuns goes backwards, so as to know of each write whether a fill may follow.
func (p *spillPlan) findRuns() {
	mayBeFilled := make([]bool, len(p.cells))
	for i := range slices.Backward(p.uses) {
		u, plan := &p.uses[i], &p.plans[i]
		id := p.cells[u.cell].owner
		if !p.demoted[id] {
			continue
		}
		next := &p.plans[u.next]
		if u.crosses {
			mayBeFilled[u.cell] = u.isLiveAfter()
		}
		switch {
		case u.next == 0 || next.inLoop:
		case !u.vacated:
			p.join(int32(i), u.next)
		case p.uses[u.next].reads:
			next.fills, mayBeFilled[u.cell], p.needsSlot[id] = true, true, true
		}
		if u.writes && mayBeFilled[u.cell] && !plan.inLoop {
			plan.stores, mayBeFilled[u.cell], p.needsSlot[id] = true, false, true
		}
	}
}

func (p *spillPlan) joinOperands() {
	p.rewind()
	for _, b := range p.Blocks {
		for _, in := range b.Insts {
			p.advance()
			for i := range visa.NumOperands {
				first, end := p.cellsTouched(in, i)
				for c := first + 1; c < end && p.demoted[in.Operand(i).Var]; c++ {
					p.join(p.current[first], p.current[c])
				}
			}
		}
	}
}

func (p *spillPlan) root(i int32) int32 {
	for p.plans[i].parent != 0 {
		if above := p.plans[p.plans[i].parent].parent; above != 0 {
			p.plans[i].parent = above
		}
		i = p.plans[i].parent
	}
	return i
}

// join gives two uses one piece.
func (p *spillPlan) join(i, j int32) {
	i, j = p.root(i), p.root(j)
	if i == j {
		return
	}
	dropped, kept := &p.plans[i], &p.plans[j]
	dropped.parent = j
	kept.first, kept.end = min(kept.first, dropped.first), max(kept.end, dropped.end)
}

// pieceOf is the variable that holds a cell for the instruction that advance has reached.
func (p *spillPlan) pieceOf(c cellID) visa.VarID {
	plan := &p.plans[p.root(p.current[c])]
	if plan.piece == 0 {
		plan.piece = p.newPiece(plan.first, plan.end)
	}
	return plan.piece
}

// newPiece adds a variable for the cells first..end-1. Its size suits the instructions that fill it.
func (p *spillPlan) newPiece(first, end cellID) visa.VarID {
	id, offset := p.cells[first].owner, p.offsetOf(first)
	whole, size := p.Vars[id], (end-first)*p.cells[first].size
	piece := p.NewVar(whole.Name, whole.Type, int(size))
	v := &p.Vars[piece]
	if grf := int32(p.Target.GRFBytes); size < grf {
		v.Size, v.Align = v.Align, max(v.Align, whole.Align)
	} else {
		v.Size = int32(registersFor(p.Kernel, size)) * grf
	}
	if whole.Kind == visa.Resident {
		v.Kind = visa.Resident
	}
	v.PieceOf, v.PieceAt = id, offset
	return piece
}

// advance makes current the uses of the next instruction, and returns their indexes as first..end-1.
func (p *spillPlan) advance() (first, end int) {
	first = p.upcoming
	for ; p.upcoming < len(p.uses) && p.uses[p.upcoming].at == p.reached; p.upcoming++ {
		p.current[p.uses[p.upcoming].cell] = int32(p.upcoming)
	}
	p.reached++
	return first, p.upcoming
}

// rewind has advance start from the first instruction.
func (p *spillPlan) rewind() { p.upcoming, p.reached = len(p.cells), 0 }
