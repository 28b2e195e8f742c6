package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A thread has one instruction pointer. A goto parks the channels that take it until the thread,
// running on through the code in between, reaches their target. So there are two graphs: the
// logical one that a single channel follows, and the linear one of the thread. A wait records the
// difference: the blocks that run while some channel is parked, and must not disturb its values.
type wait struct {
	// The thread may run blocks from..wake-1 before the channels resume at wake.
	from, wake int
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
	waits     []wait
	// nextWake has, for each block, the nearest later one where channels may be parked, or 0.
	nextWake []int
}

func newFlow(k *visa.Kernel) *flow {
	f := &flow{start: make([]point, len(k.Blocks)+1)}
	for i, b := range k.Blocks {
		f.start[i+1] = f.start[i] + 2*point(len(b.Insts))
	}
	f.findLoops(k)
	f.findWaits(k)
	return f
}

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

func (f *flow) findWaits(k *visa.Kernel) {
	for i, b := range k.Blocks {
		branch := b.Branch()
		if branch == nil || branch.Op != gen.Goto {
			continue
		}
		// A backward goto parks the channels that do not take it.
		w := wait{from: i + 1, wake: max(int(branch.Target), i+1)}
		if left := f.outermostWithout(i, w.wake); left != nil {
			w.from = left.head
		}
		f.waits = append(f.waits, w)
	}
	slices.SortFunc(f.waits, func(a, b wait) int { return a.from - b.from })

	f.nextWake = make([]int, len(k.Blocks))
	var wakes []int // farthest first
	pending := f.waits
	for i := range k.Blocks {
		for ; len(pending) > 0 && pending[0].from <= i; pending = pending[1:] {
			at, found := slices.BinarySearchFunc(wakes, pending[0].wake, func(a, b int) int { return b - a })
			if !found {
				wakes = slices.Insert(wakes, at, pending[0].wake)
			}
		}
		for len(wakes) > 0 && wakes[len(wakes)-1] <= i {
			wakes = wakes[:len(wakes)-1]
		}
		if len(wakes) > 0 {
			f.nextWake[i] = wakes[len(wakes)-1]
		}
	}
}

func (f *flow) depth(block int) int {
	if l := f.innermost[block]; l != nil {
		return l.depth
	}
	return 0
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
