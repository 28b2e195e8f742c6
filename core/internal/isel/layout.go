package isel

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

// Layout puts f's blocks in the order in which a thread runs them, and numbers them so.
//
// Every edge then leads forward, but for one at the very end of each loop, and loops are
// contiguous. A thread that runs the blocks in this order, each with the channels that want it,
// is right on any graph: channels that branch forward wait until it gets there, and all those still
// in a loop have met again when it goes round. A second entry to a loop is just a forward edge.
//
// The blocks keep their order as far as that allows. Here exit moves out of the loop, and the two back
// edges get one latch:
//
//	head: br exit, a          head:  br exit, a
//	exit: ret                 a:     br latch, b
//	a:    br head, b    →     b:     br latch
//	b:    br head             latch: br head
//	                          exit:  ret
func Layout(f *ir.Func) (changed bool) {
	before := f.Edits()
	loops := analysis.Loops(f)
	// sizes counts the blocks of each loop, with those of the loops inside it.
	sizes := map[*analysis.Loop]int{}
	for _, b := range f.Blocks {
		for l := loops.Innermost(b); l != nil; l = l.Parent {
			sizes[l]++
		}
	}
	blocks := barriersLast(f, loops)
	latches := map[*analysis.Loop]*ir.Block{}
	for _, l := range loops.Loops {
		if latch := addLatch(f, loops, l); latch != nil {
			latches[l] = latch
			for outer := l; outer != nil; outer = outer.Parent {
				sizes[outer]++
			}
		}
	}

	// Each loop takes a run of places in the one around it, when its header comes up. next has the first
	// free place of each loop, and under nil that of the function.
	order := make([]*ir.Block, len(f.Blocks))
	next := map[*analysis.Loop]int{}
	for _, b := range blocks {
		l := loops.Innermost(b)
		if l != nil && l.Header == b {
			next[l] = next[l.Parent]
			next[l.Parent] += sizes[l]
			if latch := latches[l]; latch != nil {
				order[next[l.Parent]-1] = latch
			}
		}
		order[next[l]] = b
		next[l]++
	}
	f.SetOrder(order)
	f.Renumber()
	return f.Edits() > before
}

// barriersLast lists f's blocks so that the arm of a branch that has fewer barriers comes first.
//
// OpenCL wants every work-item at a barrier. But kernels do let some store a neutral value in local memory and return, and
// then have the rest read it after a barrier. That works with Intel's compiler, where the thread runs the short arm first.
func barriersLast(f *ir.Func, loops *analysis.LoopNest) []*ir.Block {
	if slices.ContainsFunc(loops.Loops, func(l *analysis.Loop) bool { return l.Irreducible }) {
		return f.Blocks
	}
	// passed has the most blocks with a barrier on any forward path to the end of a block. It never falls along a forward
	// edge, so sorting by it keeps those edges forward.
	passed := make([]int, f.NumBlocks())
	for _, b := range f.Blocks {
		for _, pred := range b.Preds {
			passed[b.ID] = max(passed[b.ID], passed[pred.ID])
		}
		if slices.ContainsFunc(b.Instrs, (*ir.Value).IsBarrier) {
			passed[b.ID]++
		}
	}
	blocks := slices.Clone(f.Blocks)
	sorting.Stable(blocks, func(a, b *ir.Block) int { return passed[a.ID] - passed[b.ID] })
	return blocks
}

// addLatch sends all of a loop's back edges through one new block, unless a single block of the
// loop's own has them already.
func addLatch(f *ir.Func, loops *analysis.LoopNest, l *analysis.Loop) *ir.Block {
	header := l.Header
	var sources []*ir.Block
	for _, pred := range header.Preds {
		if loops.Contains(l, pred) {
			sources = append(sources, pred)
		}
	}
	if len(sources) == 1 && loops.Innermost(sources[0]) == l {
		return nil
	}
	latch := f.NewBlock(header.Name + ".latch")
	b := ir.NewBuilder(latch, sources[0].Terminator().Pos)
	merged := make([]*ir.Value, len(header.Phis()))
	for i, phi := range header.Phis() {
		merged[i] = b.Like(phi, phi.Type)
		merged[i].Pos = phi.Pos
		for _, source := range sources {
			merged[i].Args = append(merged[i].Args, phi.Args[header.PredIndex(source)])
		}
	}
	for _, source := range sources {
		source.SetSucc(slices.Index(source.Succs, header), latch)
	}
	b.Br(header)
	for i, phi := range header.Phis() {
		// Where all back edges bring one value, the latch needs no phi.
		first := merged[i].Args[0]
		differs := func(arg *ir.Value) bool { return arg != first }
		if !slices.ContainsFunc(merged[i].Args, differs) {
			latch.Instrs = slices.DeleteFunc(latch.Instrs, func(v *ir.Value) bool { return v == merged[i] })
			merged[i] = first
		}
		phi.Args = append(phi.Args, merged[i])
	}
	return latch
}
