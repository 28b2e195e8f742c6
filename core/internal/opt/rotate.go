package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxRotatedHeader bounds the instructions of a test that is worth writing twice.
const maxRotatedHeader = 24

// RotateLoops turns each loop that tests at its top into a test before the loop and another at its
// bottom, so that an iteration takes one branch and not two. This is also known as loop inversion:
//
//	while (i < n) { body }   becomes   if (i < n) do { body } while (i < n)
//
// It peels the header: a copy goes on the edge into the loop, and the original, which only the latch then leads
// to, is the test at the bottom. The header's values now have two definitions each. Rather than place phis for
// them, the pass keeps them in variables while it copies, and lets Mem2Reg build SSA form again.
func RotateLoops(f *ir.Func) (changed bool) {
	before := f.Edits()
	if !hasLoops(f) {
		return f.Edits() > before
	}
	nest := analysis.Loops(f)
	regions := make([]int, f.NumBlocks())
	var loops []*analysis.Loop
	for _, loop := range nest.Loops {
		if testsAtTop(nest, loop) {
			loops = append(loops, loop)
			regions[loop.Header.ID] = len(loops)
		}
	}
	if len(loops) == 0 {
		return f.Edits() > before
	}
	// Rotating one loop must not add edges to the header of the next, so each gets an entry of its own.
	entries := make([]*ir.Block, len(loops))
	for i, loop := range loops {
		entries[i], _ = nest.EntryAndLatch(loop)
	}
	for i, entry := range entries {
		entries[i] = entry.SplitEdge(slices.Index(entry.Succs, loops[i].Header), "")
	}
	demoteEscaping(f, padded(regions, f.NumBlocks()))
	c := &cloner{into: f}
	c.reserve(f)
	for i, loop := range loops {
		c.peel(entries[i], loop.Blocks[:1], func(b *ir.Block) bool { return b == loop.Header })
		c.blocks[loop.Header.ID].Terminator().SetUnrollHint(ir.NoUnrollHint)
	}
	Mem2Reg(f)
	return f.Edits() > before
}

func testsAtTop(nest *analysis.LoopNest, loop *analysis.Loop) bool {
	header := loop.Header
	leaves := func(succ *ir.Block) bool { return !nest.Contains(loop, succ) }
	_, latch := nest.EntryAndLatch(loop)
	if latch == nil || latch.Terminator().Op != ir.OpBr {
		return false
	}
	if header.Terminator().Op != ir.OpCondBr || !slices.ContainsFunc(header.Succs, leaves) {
		return false
	}
	test := header.Instrs[len(header.Phis()):]
	mustStayOne := func(v *ir.Value) bool { return !mayDuplicate(v) }
	return len(test) <= maxRotatedHeader && !slices.ContainsFunc(test, mustStayOne)
}
