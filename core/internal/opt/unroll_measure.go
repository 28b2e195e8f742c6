package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// libraryCost stands for the instructions of an operation that becomes code from the library.
	libraryCost = 30
	// indirectCost stands for those that a shuffle saves once its lane is a constant.
	indirectCost = 4
)

// loopBody describes one iteration.
type loopBody struct {
	// instructions counts the IR. kept and folded estimate the machine instructions that full unrolling leaves and saves.
	instructions, kept, folded int
	// limit is what the arrays that the loop indexes allow it to grow to, or 0.
	limit                        int
	hint                         ir.UnrollHint
	convergent, allocates, loads bool
	// countsInnerTrips says that the test of an inner loop depends only on its own counter and on this loop's.
	countsInnerTrips bool
}

// fate is what full unrolling makes of an instruction.
type fate uint8

const (
	// staysInEachCopy is the fate of most.
	staysInEachCopy fate = iota
	// isInvariant: all the copies are the same, as it would have left the loop anyway.
	isInvariant
	becomesConstant
	// becomesOffset: it adds counters to invariants, so its copies lie constants apart and share nearly all their work.
	becomesOffset
	// leavesOuterLoop: only this loop's counters change it, so its copies are invariant in the loop around.
	leavesOuterLoop
)

var linearOps = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpShl, ir.OpZExt, ir.OpSExt, ir.OpGetElementPtr}

// fateOf needs those of v's operands in the loop to be in p.fates.
func (p *unrollPlanner) fateOf(loop *analysis.Loop, v *ir.Value) fate {
	if p.needs[v.ID].endsWith(loop) {
		return becomesConstant
	}
	if !isSpeculable(v) {
		return staysInEachCopy
	}
	invariant, linear, leaves := true, slices.Contains(linearOps, v.Op), loop.Parent != nil
	for _, arg := range v.Args {
		if !p.nest.Defines(loop, arg) {
			leaves = leaves && !p.nest.Defines(loop.Parent, arg)
			continue
		}
		invariant = invariant && p.fates[arg.ID] == isInvariant
		linear = linear && p.fates[arg.ID] != staysInEachCopy
		leaves = leaves && p.leaves[arg.ID]
	}
	p.leaves[v.ID] = leaves
	switch {
	case invariant:
		return isInvariant
	case leaves:
		return leavesOuterLoop
	case linear:
		return becomesOffset
	}
	return staysInEachCopy
}

func (p *unrollPlanner) measure(loop *analysis.Loop) loopBody {
	body := loopBody{kept: 1}
	for _, b := range loop.Blocks {
		body.instructions += len(b.Instrs)
		inner := p.nest.Innermost(b)
		if hint := b.Terminator().UnrollHint(); hint != ir.NoUnrollHint && inner == loop {
			body.hint = hint
		}
		if inner.Parent == loop && b == exitingBlock(p.nest, inner) {
			body.countsInnerTrips = body.countsInnerTrips || p.needs[b.Terminator().ID] == setOf(loop)|setOf(inner)
		}
		for _, v := range b.Instrs {
			p.leaves[v.ID] = false
			p.fates[v.ID] = p.fateOf(loop, v)
			if p.fates[v.ID] == becomesConstant {
				p.leaves[v.ID] = p.needs[v.ID] == setOf(loop)
			}
			if v.Op != ir.OpPhi {
				p.count(&body, loop, v)
			}
		}
	}
	return body
}

func (p *unrollPlanner) count(body *loopBody, loop *analysis.Loop, v *ir.Value) {
	body.convergent = body.convergent || v.Effects()&ir.Convergent != 0
	body.loads = body.loads || v.Effects() == ir.Reads
	body.allocates = body.allocates || v.Op == ir.OpAlloca
	limit, needs := p.limitForIndex(v)
	if needs != neverConstant && needs&setOf(loop) != 0 {
		body.limit = max(body.limit, limit)
	}
	switch fate := p.fates[v.ID]; {
	case fate == isInvariant:
	case fate != staysInEachCopy, limit == maxUnrolledForArray && needs != neverConstant:
		body.folded += sizeOf(v)
	case v.IsIntrinsic(ir.WaveShuffle) && p.nest.Defines(loop, v.Args[1]) && p.fates[v.Args[1].ID] == becomesConstant:
		body.folded += indirectCost
	default:
		body.kept += sizeOf(v)
	}
}

// limitForIndex says what it is worth to make constant the index with which v reaches into a private array or a
// vector, and which loops that takes.
func (p *unrollPlanner) limitForIndex(v *ir.Value) (limit int, needs loopSet) {
	if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
		return maxUnrolledForArray, p.needsOf(v.Args[len(v.Args)-1])
	}
	array, needs := p.accessedArray(v)
	switch {
	case array == nil || array.ElemType().Size() > maxRegisterArray:
		return 0, neverConstant
	case p.staysIndexed[array]:
		return maxUnrolledForIndexes, needs
	}
	return maxUnrolledForArray, needs
}

// sizeOf estimates the machine instructions that any instruction becomes.
func sizeOf(v *ir.Value) int {
	switch {
	case v.Op == ir.OpBr, isExtension(v) && v.Type == ir.I64: // an address seldom stays 64 bits wide
		return 0
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		const lanesPerMessage = 4
		return (accessType(v).Lanes() + lanesPerMessage - 1) / lanesPerMessage
	case isIntegerDivision(v.Op) && exactLog2(v.Args[1]) >= 0:
		return 1
	case cost(v) == tooCostly:
		return libraryCost * v.Type.Lanes()
	}
	return cost(v)
}
