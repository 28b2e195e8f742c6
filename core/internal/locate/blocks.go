package locate

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// This file says when blocks run: which are control equivalent, and which may run more than once.

// findHeads gives each block the first of those that run just as often, with at most some branches in between.
func (t *valueTracker) findHeads(f *ir.Func) {
	joins, isJoin := map[*ir.Block]*ir.Block{}, map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		joins[b] = joinOf(b)
		isJoin[joins[b]] = true
	}
	for _, head := range f.Blocks {
		if isJoin[head] {
			continue
		}
		for b := head; b != nil; b = joins[b] {
			t.heads[b] = head
		}
	}
}

// joinOf is the block at which all ways from a block meet again. It is nil if a loop, a return or another way in comes first.
func joinOf(from *ir.Block) *ir.Block {
	// maxEdges keeps a deep nest of branches from taking quadratic time.
	const maxEdges = 64
	arrived := map[*ir.Block]int{}
	edges, open := slices.Clone(from.Succs), len(from.Succs)
	for i := 0; i < len(edges) && i < maxEdges; i++ {
		b := edges[i]
		arrived[b]++
		switch {
		case b == from:
			return nil
		case arrived[b] < len(b.Preds):
		case open == len(b.Preds):
			return b
		case len(b.Succs) == 0:
			return nil
		default:
			edges, open = append(edges, b.Succs...), open-len(b.Preds)+len(b.Succs)
		}
	}
	return nil
}

// areEquivalent reports whether two blocks are known to run equally often.
func (t *valueTracker) areEquivalent(a, b *ir.Block) bool {
	return a == b || t.heads[a] != nil && t.heads[a] == t.heads[b]
}

// runsWith reports whether a block runs just when another did before the pass. A new one is a part or a copy of an old.
func (t *valueTracker) runsWith(now, before *ir.Block) bool {
	return t.heads[now] == nil || t.heads[now] == t.heads[before]
}

// mayRepeat has the blocks in loops, and those between two loops: all that are left when the ends are peeled off.
func mayRepeat(f *ir.Func) map[*ir.Block]bool {
	left := map[*ir.Block]bool{}
	for _, b := range f.Blocks {
		left[b] = true
	}
	isLeft := func(b *ir.Block) bool { return left[b] }
	for work := slices.Clone(f.Blocks); len(work) > 0; work = work[1:] {
		b := work[0]
		if left[b] && (!slices.ContainsFunc(b.Preds, isLeft) || !slices.ContainsFunc(b.Succs, isLeft)) {
			left[b] = false
			work = append(append(work, b.Preds...), b.Succs...)
		}
	}
	return left
}
