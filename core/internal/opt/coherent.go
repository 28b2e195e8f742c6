package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// leastSkipped is the cost that makes a branch worth its goto, its join and a copy, should it be skipped only at times.
	leastSkipped = 20
	// maxCoherentDepth bounds how far up a condition is followed.
	maxCoherentDepth = 6
)

// SkipCostlyChoices puts behind a branch a long computation that only one side of a select needs, if the condition
// is coherent: it comes from IDs, sizes and arguments alone, so that the channels of most threads agree. Clang
// makes such selects of an "if" with a call of exp or the like, which it takes for cheap.
//
//	%w = ...twenty instructions...                br %isEdge, costly, next
//	%x = select %isEdge, %w, 1.0       →   costly: %w = ...
//	                                       next:   %x = phi [%w, costly], [1.0, above]
//
// Runs after the last simplify-cfg, which might undo it.
func SkipCostlyChoices(f *ir.Func) (changed bool) {
	if !f.Kernel || f.IsShader() { // a derivative needs all of its quad
		return false
	}
	var uses []int32
	for _, block := range f.Blocks {
		// Going backwards, each instruction moves to a new block at most once. One that a branch skips stays listed here
		// too until the walk has passed it, so that no branch costs a pass over the whole block.
		for i := len(block.Instrs) - 1; i >= 0; i-- {
			v := block.Instrs[i]
			if v.Block != block || v.Op != ir.OpSelect || !isCoherent(v.Args[0], maxCoherentDepth) {
				continue
			}
			if uses == nil {
				f.Renumber()
				uses = f.UseCounts()
			}
			for side := 1; side <= 2; side++ {
				if needed := onlyNeededBy(v, side, uses); needed != nil {
					dropMoved(block, i)
					branchAround(v, i, side, needed)
					changed = true
					break
				}
			}
		}
		dropMoved(block, 0)
	}
	if changed {
		f.SortBlocks()
		f.Renumber()
	}
	return changed
}

// dropMoved takes off a block's list, from an index on, the instructions that now belong to another.
func dropMoved(block *ir.Block, from int) {
	kept := slices.DeleteFunc(block.Instrs[from:], func(v *ir.Value) bool { return v.Block != block })
	block.Instrs = block.Instrs[:from+len(kept)]
}

// isCoherent reports whether v is integer arithmetic on IDs, sizes and arguments.
func isCoherent(v *ir.Value, depth int) bool {
	switch {
	case v.IsConstant() || v.Op == ir.OpParam:
		return true
	case v.Op == ir.OpIntrinsic:
		return ir.LocalID <= v.Intrinsic() && v.Intrinsic() <= ir.WorkDim
	case depth == 0 || v.Op == ir.OpAnd && v.Type != ir.I1: // a mask picks the low bits, in which neighbours differ
		return false
	case v.Op.IsBinary() || v.Op.IsCast() || v.Op == ir.OpICmp:
		return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isCoherent(arg, depth-1) })
	}
	return false
}

// onlyNeededBy finds the instructions of a select's block that nothing needs but one of its operands, in their
// order. It gives nil if they are too few.
func onlyNeededBy(choice *ir.Value, side int, uses []int32) (needed []*ir.Value) {
	first := choice.Args[side]
	if first.Block != choice.Block || uses[first.ID] != 1 {
		return nil
	}
	seen, total := map[*ir.Value]int32{}, 0
	for work := []*ir.Value{first}; len(work) > 0; {
		v := pop(&work)
		if v.Block != choice.Block || !isSpeculable(v) || v.Type.IsVector() {
			continue
		}
		seen[v]++
		if seen[v] == uses[v.ID] {
			needed = append(needed, v)
			total += cost(v)
			work = append(work, v.Args...)
		}
	}
	if total < leastSkipped {
		return nil
	}
	slices.SortStableFunc(needed, func(a, b *ir.Value) int { return int(a.ID - b.ID) })
	return needed
}

// branchAround makes a phi of the select at index i of its block.
func branchAround(choice *ir.Value, i, side int, needed []*ir.Value) {
	above := choice.Block
	next, costly := above.Split(i, "next"), above.Func.NewBlock("costly")
	costly.Insert(0, needed...)
	condition, cheap := choice.Args[0], choice.Args[3-side]
	if side == 1 {
		ir.NewBuilder(above, choice.Pos).CondBr(condition, costly, next)
	} else {
		ir.NewBuilder(above, choice.Pos).CondBr(condition, next, costly)
	}
	ir.NewBuilder(costly, choice.Pos).Br(next)
	choice.Op, choice.Flags = ir.OpPhi, 0
	choice.SetArgs(cheap, choice.Args[side])
}
