package finalize

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Coalescing finishes the destruction of SSA form.
//
// The code generator gives each phi a variable of kind Phi, which every predecessor writes and the
// phi's own block copies out. That is right on any graph, with no edge split and no cycle of copies
// to break. This step then merges the two sides of each such copy, deepest loops first, unless they
// interfere.
//
// A variable's live range is a list of segments, each tagged with the value that it holds there. A copy
// into a phi's variable passes its source's value on. Two variables interfere only where they are live
// with different values, so a source that lives on after its copy is no obstacle.
//
//	      mov phi 0                       mov phi 0
//	loop: mov old phi               loop: mov old phi
//	      add next old 3      →           add phi old 3
//	      mov phi next                    (p) goto loop
//	      (p) goto loop                   store old
//	      store old
//
// Here next merges with phi. The variable old does not, since it is still live when phi gets the next value.
//
// "Live" has two meanings. A masked write leaves other channels alone, so per-channel variables of one
// layout interfere only along the logical graph: both arms of a branch may write one. An unmasked write
// reaches every channel, so a scalar that is live at a join is live in the whole of its divergent region.

// Coalesce merges the variables of phis with their operands and results, and drops the copies between them. It also
// merges the values that lead from one phi to the next (ties.go).
func Coalesce(k *visa.Kernel) (changed bool) {
	f := newFlow(k)
	c := &coalescer{Kernel: k, flow: f, classes: make([]*class, len(k.Vars))}
	copies := c.findCopies()
	if len(copies) == 0 {
		return false
	}
	ties := c.findTies(copies)
	c.findMentions()
	c.findSegments()
	sorting.Stable(copies, func(a, b phiCopy) int { return b.depth - a.depth })
	for _, pc := range copies {
		c.tryMerge(c.classes[pc.Dst.Var].root(), c.classes[pc.Src[0].Var].root())
	}
	for _, t := range ties {
		c.tryMerge(c.classes[t.result].root(), c.classes[t.source].root())
	}
	c.rename()
	c.dropRepeatedConstants()
	return slices.ContainsFunc(c.classes, func(cl *class) bool { return cl != nil && cl.mergedTo != nil })
}

type coalescer struct {
	*visa.Kernel
	*flow
	// classes is nil for a variable that no copy involves.
	classes []*class

	// The rest is room for the liveness analysis, which takes one variable at a time.
	facts []blockFacts
	// touched lists the blocks whose facts are current, and work those whose predecessors are yet to be visited.
	touched, work []int
	// pieces has the variable's segments, of which there is at first one for each block.
	pieces []segment
}

// class is a set of variables that will share a register. Classes form a union-find forest.
type class struct {
	id       visa.VarID
	mergedTo *class
	mentions []mention
	// segments are sorted and disjoint.
	segments []segment
	// masked and unmasked record how the variables are written.
	masked, unmasked bool
}

func (c *class) root() *class {
	for c.mergedTo != nil {
		if c.mergedTo.mergedTo != nil {
			c.mergedTo = c.mergedTo.mergedTo
		}
		c = c.mergedTo
	}
	return c
}

// mention is a read or a write of a variable.
type mention struct {
	block int
	at    point
	// value is what a write puts in the variable, and 0 for a read.
	value visa.VarID
}

// segment says that a variable holds a value from start to end, both included.
type segment struct {
	start, end point
	value      visa.VarID
}

// phiCopy is a copy that merging would remove, and the depth of the loops around it.
type phiCopy struct {
	*visa.Inst
	depth int
}

// isCopy reports whether in moves the whole of one variable to another, at least one of them a phi's.
func (c *coalescer) isCopy(in *visa.Inst) bool {
	dst, src := in.Dst, in.Src[0]
	if in.Op != gen.Mov || dst.File != gen.GRF || src.File != gen.GRF || in.Conditional() || in.Options.Has(gen.Saturate) {
		return false
	}
	to, from := &c.Vars[dst.Var], &c.Vars[src.Var]
	feedsPhi := to.Kind == visa.Phi && from.Kind == visa.General
	readsPhi := to.Kind == visa.General && from.Kind == visa.Phi
	src.Var = dst.Var // to compare all else: type, region, offset and modifier
	return (feedsPhi || readsPhi) && src == dst && dst.Offset == 0 && to.Size == from.Size
}

func (c *coalescer) findCopies() (copies []phiCopy) {
	for block, b := range c.Blocks {
		for _, in := range b.Insts {
			if !c.isCopy(in) {
				continue
			}
			copies = append(copies, phiCopy{in, c.depth(block)})
			for _, id := range [...]visa.VarID{in.Dst.Var, in.Src[0].Var} {
				if c.classes[id] == nil {
					c.classes[id] = &class{id: id}
				}
			}
		}
	}
	return copies
}

func (c *coalescer) findMentions() {
	for block, b := range c.Blocks {
		for i, in := range b.Insts {
			read := c.start[block] + 2*point(i)
			for _, src := range in.Src {
				if cl := c.classes[src.Var]; cl != nil {
					cl.mentions = append(cl.mentions, mention{block, read, 0})
				}
			}
			cl := c.classes[in.Dst.Var]
			if cl == nil {
				continue
			}
			value := cl.id
			if c.Vars[cl.id].Kind == visa.Phi && c.isCopy(in) {
				value = in.Src[0].Var
			}
			cl.mentions = append(cl.mentions, mention{block, read + 1, value})
			if in.Masked() {
				cl.masked = true
			} else {
				cl.unmasked = true
			}
		}
	}
}

// blockFacts is what one variable does in a block. It is current only if owner is that variable.
type blockFacts struct {
	owner           visa.VarID
	liveIn, liveOut bool
	// firstWrite has the value 0 if there is none.
	firstWrite mention
	// lastExposed is the last read before firstWrite.
	lastExposed, lastMention point
}

func (b *blockFacts) writes() bool { return b.firstWrite.value != 0 }

// findSegments gives each variable of a copy its live range.
func (c *coalescer) findSegments() {
	preds := predecessors(c.Kernel)
	// regionStart has for each join the first block of its longest region, and -1 for other blocks.
	regionStart := slices.Repeat([]int{-1}, len(c.Blocks))
	for _, region := range slices.Backward(c.regions) {
		regionStart[region.join] = region.first
	}
	c.facts = make([]blockFacts, len(c.Blocks))
	for _, cl := range c.classes {
		if cl != nil {
			c.findLiveBlocks(cl, preds)
			c.addSegments(cl, regionStart)
		}
	}
}

// findLiveBlocks walks back from each read to the writes that it may see. A block that writes a
// variable at all defines the whole of it, starting at its first write.
func (c *coalescer) findLiveBlocks(cl *class, preds [][]int) {
	c.touched = c.touched[:0]
	for _, m := range cl.mentions {
		b := c.factsOf(cl, m.block)
		b.lastMention = m.at
		switch {
		case b.writes():
		case m.value == 0:
			c.markLiveIn(b, m.block)
			b.lastExposed = m.at
		default:
			b.firstWrite = m
		}
	}
	for len(c.work) > 0 {
		block := c.work[len(c.work)-1]
		c.work = c.work[:len(c.work)-1]
		for _, pred := range preds[block] {
			b := c.factsOf(cl, pred)
			b.liveOut = true
			c.markLiveIn(b, pred)
		}
	}
	// In the order of their blocks, segments are quick to sort. If they are many, a scan finds that order.
	if len(c.touched) > len(c.facts)/16 {
		c.touched = c.touched[:0]
		for block := range c.facts {
			if c.facts[block].owner == cl.id {
				c.touched = append(c.touched, block)
			}
		}
	}
}

func (c *coalescer) factsOf(cl *class, block int) *blockFacts {
	b := &c.facts[block]
	if b.owner != cl.id {
		*b = blockFacts{owner: cl.id}
		c.touched = append(c.touched, block)
	}
	return b
}

// markLiveIn notes that a block needs the variable from its predecessors, unless it has written that itself.
func (c *coalescer) markLiveIn(b *blockFacts, block int) {
	if !b.writes() && !b.liveIn {
		b.liveIn = true
		c.work = append(c.work, block)
	}
}

// addSegments turns each block's facts into at most two segments: for the value that enters it, and for the one
// that it writes.
func (c *coalescer) addSegments(cl *class, regionStart []int) {
	c.pieces = c.pieces[:0]
	for _, block := range c.touched {
		b := &c.facts[block]
		start, end := c.start[block], b.lastMention
		if b.liveOut {
			end = c.start[block+1] - 1
		}
		if b.writes() {
			c.pieces = append(c.pieces, segment{b.firstWrite.at, end, b.firstWrite.value})
			end = b.lastExposed
		}
		if b.liveIn {
			if cl.unmasked && regionStart[block] >= 0 {
				start = c.start[regionStart[block]]
			}
			c.addPiece(segment{start, end, cl.id})
		}
	}
	// Without joining them, many values that live through many blocks would fill the memory.
	for _, s := range normalize(c.pieces) {
		if n := len(cl.segments) - 1; n >= 0 && cl.segments[n].end+1 == s.start && cl.segments[n].value == s.value {
			cl.segments[n].end = s.end
		} else {
			cl.segments = append(cl.segments, s)
		}
	}
}

// addPiece absorbs the pieces before s that it overlaps, so that one which reaches back leaves them in order.
func (c *coalescer) addPiece(s segment) {
	for n := len(c.pieces) - 1; n >= 0 && s.start <= s.end; n-- {
		last := c.pieces[n]
		if last.value != s.value || last.end < max(s.start, last.start) || last.start > s.end {
			break
		}
		s.start, s.end = min(s.start, last.start), max(s.end, last.end)
		c.pieces = c.pieces[:n]
	}
	c.pieces = append(c.pieces, s)
}

// mixed is the value of a segment in which a variable holds more than one.
const mixed visa.VarID = -1

// normalize sorts segments, and joins those that overlap.
func normalize(segments []segment) []segment {
	sorting.Unstable(segments, func(a, b segment) int { return cmp.Compare(a.start, b.start) })
	out := segments[:0]
	for _, s := range segments {
		if s.end < s.start {
			continue
		}
		if n := len(out) - 1; n >= 0 && s.start <= out[n].end {
			out[n].end = max(out[n].end, s.end)
			if out[n].value != s.value {
				out[n].value = mixed
			}
			continue
		}
		out = append(out, s)
	}
	return out
}

// tryMerge joins two classes, if they are written alike and do not interfere.
func (c *coalescer) tryMerge(a, b *class) {
	writtenAlike := a.masked == b.masked && a.unmasked == b.unmasked
	// Only a scalar is written whole by an unmasked instruction.
	scalar := int(c.Vars[a.id].Size) < c.Target.GRFBytes
	if a == b || !writtenAlike || a.unmasked && !scalar {
		return
	}
	if len(a.segments) < len(b.segments) {
		a, b = b, a
	}
	if interfere(a, b) {
		return
	}
	for _, s := range b.segments {
		a.insert(s)
	}
	b.mergedTo = a
	kept, dropped := &c.Vars[a.id], &c.Vars[b.id]
	kept.Align = max(kept.Align, dropped.Align)
	kept.Name = cmp.Or(kept.Name, dropped.Name)
}

// interfere reports whether two classes are anywhere live with different values.
func interfere(large, small *class) bool {
	for _, s := range small.segments {
		for _, other := range overlapping(large.segments, s) {
			if other.value != s.value || s.value == mixed {
				return true
			}
		}
	}
	return false
}

// firstReaching indexes the first segment that does not end before a point.
func firstReaching(segments []segment, at point) int {
	i, _ := slices.BinarySearchFunc(segments, at, func(s segment, at point) int { return cmp.Compare(s.end, at) })
	return i
}

func overlapping(segments []segment, s segment) []segment {
	from := firstReaching(segments, s.start)
	to := from
	for to < len(segments) && segments[to].start <= s.end {
		to++
	}
	return segments[from:to]
}

// insert adds a segment that holds the same value as any that it overlaps.
func (c *class) insert(s segment) {
	from, covered := firstReaching(c.segments, s.start), overlapping(c.segments, s)
	if n := len(covered); n > 0 {
		s.start, s.end = min(s.start, covered[0].start), max(s.end, covered[n-1].end)
	}
	c.segments = slices.Replace(c.segments, from, from+len(covered), s)
}

// rename replaces each variable by the root of its class, and drops the copies that then do nothing.
func (c *coalescer) rename() {
	for _, b := range c.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *visa.Inst) bool {
			isCopy := c.isCopy(in)
			for i := range visa.NumOperands {
				if o := in.Operand(i); c.classes[o.Var] != nil {
					o.Var = c.classes[o.Var].root().id
				}
			}
			return isCopy && in.Dst.Var == in.Src[0].Var
		})
	}
}
