package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A thread has one instruction pointer. A goto parks the channels that take it, and the thread runs on
// with the rest until a join at the target wakes them. So there are two control-flow graphs: the logical
// one that a single channel follows, and the linear one of the thread.
//
// The linear graph is never built. Blocks are in their final order, so all that it adds is said by the
// divergent region of each goto: the run of blocks that the thread may execute while that goto's channels
// are parked. It starts after the goto, or at the head of the outermost loop that the goto leaves, since
// the other channels may go round again.
//
//	                          divergent region    nextJoin
//	b0: (p) goto b2           b1
//	b1:     ...                                   b2
//	b2: (q) goto b5           b2, b3, b4          b4
//	b3: (r) goto b2           b2, b3              b4
//	b4:     ...                                   b5
//	b5:     ...
//
// The backward goto in b3 parks the channels that do not take it, and they rejoin at b4.
//
// Coalescing keeps a scalar live through the regions that end where it is needed. The guard and the
// spiller ask whether a block lies in any region. Emit puts a join at the end of each. The allocator's
// intervals have no holes, and so cover the regions without asking (see interval).

// divergentRegion is the blocks first..join-1, which may run while channels are parked at join.
type divergentRegion struct {
	first, join int
}

// loop is the blocks head..tail, the last of which branches back to the first.
type loop struct {
	head, tail int
	parent     *loop
	depth      int
}

func (l *loop) contains(block int) bool { return l.head <= block && block <= l.tail }

// A point is a moment in the code: instruction i reads at 2i and writes at 2i+1.
type point = int32

// flow is the shape of a kernel's control flow.
type flow struct {
	// start has the first point of each block, and then the end of the last.
	start []point
	// innermost has the deepest loop around each block, or nil.
	innermost []*loop
	// regions are sorted by their first block.
	regions []divergentRegion
	// nextJoin has, for each block, the nearest later one where channels may be parked while it runs, or 0.
	nextJoin []int
}

func newFlow(k *visa.Kernel) *flow {
	f := &flow{start: make([]point, len(k.Blocks)+1)}
	for i, b := range k.Blocks {
		f.start[i+1] = f.start[i] + 2*point(len(b.Insts))
	}
	f.findLoops(k)
	f.findRegions(k)
	f.findNextJoins(len(k.Blocks))
	return f
}

// findLoops relies on the order of blocks: loops are contiguous, and each ends with its only backward branch.
func (f *flow) findLoops(k *visa.Kernel) {
	f.innermost = make([]*loop, len(k.Blocks))
	var current *loop
	for i, b := range slices.Backward(k.Blocks) {
		for current != nil && i < current.head {
			current = current.parent
		}
		if branch := b.Branch(); branch != nil && int(branch.Target) <= i {
			current = &loop{head: int(branch.Target), tail: i, parent: current, depth: 1}
			if current.parent != nil {
				current.depth += current.parent.depth
			}
		}
		f.innermost[i] = current
	}
}

// outermostWithout is the largest loop that holds block but not other, or nil.
func (f *flow) outermostWithout(block, other int) *loop {
	var found *loop
	for l := f.innermost[block]; l != nil && !l.contains(other); l = l.parent {
		found = l
	}
	return found
}

func (f *flow) findRegions(k *visa.Kernel) {
	for i, b := range k.Blocks {
		branch := b.Branch()
		if branch == nil || branch.Op != gen.Goto {
			continue
		}
		region := divergentRegion{first: i + 1, join: max(int(branch.Target), i+1)}
		if left := f.outermostWithout(i, region.join); left != nil {
			region.first = left.head
		}
		f.regions = append(f.regions, region)
	}
	sorting.Unstable(f.regions, func(a, b divergentRegion) int { return a.first - b.first })
}

// findNextJoins sweeps the blocks, and keeps the joins of the regions that are open.
func (f *flow) findNextJoins(blocks int) {
	f.nextJoin = make([]int, blocks)
	var open []int // farthest first
	pending := f.regions
	for block := range blocks {
		for ; len(pending) > 0 && pending[0].first <= block; pending = pending[1:] {
			at, found := slices.BinarySearchFunc(open, pending[0].join, func(a, b int) int { return b - a })
			if !found {
				open = slices.Insert(open, at, pending[0].join)
			}
		}
		for len(open) > 0 && open[len(open)-1] <= block {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			f.nextJoin[block] = open[len(open)-1]
		}
	}
}

// depth counts the loops around a block.
func (f *flow) depth(block int) int {
	if l := f.innermost[block]; l != nil {
		return l.depth
	}
	return 0
}

// loopWeight is how many times more often a loop's body is taken to run than what is around it.
// Loops inside the first maxWeightedDepth add no more.
const loopWeight, maxWeightedDepth = 8, 8

// weight estimates how often a block runs.
func (f *flow) weight(block int) float32 {
	weight := float32(1)
	for range min(f.depth(block), maxWeightedDepth) {
		weight *= loopWeight
	}
	return weight
}

// predecessors lists, for each block, those that a single channel can come from.
func predecessors(k *visa.Kernel) [][]int {
	preds := make([][]int, len(k.Blocks))
	for i, b := range k.Blocks {
		branch := b.Branch()
		if branch != nil {
			preds[branch.Target] = append(preds[branch.Target], i)
		}
		if i+1 < len(k.Blocks) && (branch == nil || branch.Conditional()) {
			preds[i+1] = append(preds[i+1], i)
		}
	}
	return preds
}
