package analysis

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// EntryAndLatch gives the header's predecessors outside and inside a loop, or nils unless there is just one of each.
func (nest *LoopNest) EntryAndLatch(loop *Loop) (entry, latch *ir.Block) {
	if preds := loop.Header.Preds; len(preds) == 2 && !loop.Irreducible {
		switch first, second := nest.Contains(loop, preds[0]), nest.Contains(loop, preds[1]); {
		case !first && second:
			return preds[0], preds[1]
		case first && !second:
			return preds[1], preds[0]
		}
	}
	return nil, nil
}

// Defines reports whether v is computed in loop.
func (nest *LoopNest) Defines(loop *Loop, v *ir.Value) bool {
	return v.Block != nil && nest.Contains(loop, v.Block)
}

// Induction is an induction variable: an integer or a pointer to which each iteration adds the same amount.
//
//	Phi  = phi [ Start, entry ], [ Next, latch ]
//	Next = add Phi, Step
type Induction struct {
	Phi, Start, Next, Step *ir.Value
}

// InductionOf reports whether v is a phi of loop's header to which each iteration adds a step, and describes it.
// Whether that step is invariant is for the caller to check.
func (nest *LoopNest) InductionOf(loop *Loop, v *ir.Value) (Induction, bool) {
	entry, latch := nest.EntryAndLatch(loop)
	if entry == nil || v.Op != ir.OpPhi || v.Block != loop.Header || !Tracked(v.Type) && !v.Type.IsPointer() {
		return Induction{}, false
	}
	in := Induction{Phi: v, Start: v.Args[v.Block.PredIndex(entry)], Next: v.Args[v.Block.PredIndex(latch)]}
	switch next := in.Next; {
	case (next.Op == ir.OpAdd || next.IsPtrAdd()) && next.Args[0] == v:
		in.Step = next.Args[1]
	case next.Op == ir.OpAdd && next.Args[1] == v:
		in.Step = next.Args[0]
	default:
		return Induction{}, false
	}
	return in, true
}

// Trips says how often a loop's header runs each time that the loop is entered.
//
// As an expression, that is until the first iteration in which "Counter.Phi + Offset Pred Bound" fails.
type Trips struct {
	// Exiting is the block whose branch makes that test, and nil if the loop has no such test.
	Exiting *ir.Block
	Counter Induction
	Offset  int64
	Pred    ir.Pred
	Bound   *ir.Value
	// Count is the number if it is a constant, and else 0. Another exit may still end the loop sooner.
	Count uint64
	// IsPart says that the branch has other conditions too. Count is then 0, and most is what it would be.
	IsPart bool
	most   uint64
}

// TripCount finds the test of an induction variable at the bottom of a loop, or else at its top.
// It expects simplified code, in which a constant is subtracted by adding its negation.
func (nest *LoopNest) TripCount(loop *Loop) Trips {
	_, latch := nest.EntryAndLatch(loop)
	if latch == nil {
		return Trips{}
	}
	trips := nest.testIn(loop, latch)
	if atTop := nest.testIn(loop, loop.Header); trips.Exiting == nil || trips.Count == 0 && atTop.Count+atTop.most != 0 {
		return atTop
	}
	return trips
}

// StayingEdge is the index of b's edge that stays in loop, if b ends with a choice between staying and leaving.
// Otherwise it is -1, as it is for a block of an inner loop.
func (nest *LoopNest) StayingEdge(loop *Loop, b *ir.Block) int {
	if b.Terminator().Op != ir.OpCondBr || nest.Innermost(b) != loop {
		return -1
	}
	switch first, second := nest.Contains(loop, b.Succs[0]), nest.Contains(loop, b.Succs[1]); {
	case first == second:
		return -1
	case first:
		return 0
	}
	return 1
}

func (nest *LoopNest) testIn(loop *Loop, b *ir.Block) Trips {
	stay := nest.StayingEdge(loop, b)
	if stay < 0 {
		return Trips{}
	}
	// The loop goes on while both sides of an "and" hold, or while neither side of an "or" does.
	const maxParts = 8
	parts, both := []*ir.Value{b.Terminator().Args[0]}, ir.OpAnd
	if stay == 1 {
		both = ir.OpOr
	}
	for i := 0; i < len(parts) && i < maxParts; i++ {
		trips := nest.readTest(loop, b, parts[i], stay)
		switch {
		case parts[i].Op == both:
			parts = append(parts, parts[i].Args...)
		case i == 0:
			return trips
		case trips.Count != 0:
			trips.IsPart, trips.most, trips.Count = true, trips.Count, 0
			return trips
		}
	}
	return Trips{}
}

func (nest *LoopNest) readTest(loop *Loop, b *ir.Block, test *ir.Value, stay int) Trips {
	if test.Op != ir.OpICmp {
		return Trips{}
	}
	tested := test.Args[0]
	trips := Trips{Exiting: b, Pred: test.Pred, Bound: test.Args[1]}
	if nest.Defines(loop, trips.Bound) {
		tested, trips.Bound, trips.Pred = trips.Bound, tested, trips.Pred.Swapped()
	}
	if stay == 1 {
		trips.Pred = trips.Pred.Inverse()
	}
	phi, offset := splitConstant(tested)
	if phi == nil {
		return Trips{}
	}
	counter, found := nest.InductionOf(loop, phi)
	if !found || nest.Defines(loop, counter.Step) || nest.Defines(loop, trips.Bound) {
		return Trips{}
	}
	trips.Counter, trips.Offset = counter, offset

	// Whether two numbers are equal does not depend on a term that they share, but their order does, if a sum wraps.
	startBase, start := splitConstant(counter.Start)
	boundBase, bound := splitConstant(trips.Bound)
	if counter.Step.Op == ir.OpConst && startBase == boundBase && (startBase == nil || trips.Pred.IsEquality()) {
		first := uint64(start + offset)
		trips.Count = countTests(trips.Pred, phi.Type.Bits, first, uint64(counter.Step.Int()), uint64(bound))
	}
	return trips
}

// splitConstant spells v as base + constant. The base of a constant is nil.
func splitConstant(v *ir.Value) (base *ir.Value, constant int64) {
	switch {
	case v.Op == ir.OpConst:
		return nil, v.Int()
	case v.Type.IsPointer():
		return SplitOffset(v)
	case v.Op == ir.OpAdd && v.Args[1].Op == ir.OpConst:
		return v.Args[0], v.Args[1].Int()
	}
	return v, 0
}

// countTests is the number of values in first, first + step, ... up to and with the first one that fails
// "pred bound". It is 0 if none does, or if an ordered test still holds after the counter has wrapped.
func countTests(pred ir.Pred, width int, first, step, bound uint64) uint64 {
	mask := ir.Mask(width)
	if pred.IsSigned() { // moving the range up by half makes the order unsigned
		first += 1 << (width - 1)
		bound += 1 << (width - 1)
	}
	if pred != ir.NE && pred&ir.IfGreater != 0 { // complements are in the opposite order
		first, step, bound = ^first, -step, ^bound
	}
	first, step, bound = first&mask, step&mask, bound&mask
	holds := func(x uint64) bool {
		if pred.IsEquality() {
			return (x == bound) == (pred == ir.EQ)
		}
		return x < bound || x == bound && pred&ir.IfEqual != 0
	}
	var steps uint64
	switch {
	case !holds(first):
		return 1
	case step == 0:
		return 0
	case pred == ir.EQ:
		steps = 1
	case pred == ir.NE: // solve steps * step = bound - first, modulo the width
		twos := bits.TrailingZeros64(step)
		steps = ((bound - first) >> twos * inverseOfOdd(step>>twos)) & (mask >> twos)
	case ir.SignExtend(step, width) < 0: // it moves away from the bound, until it wraps
		steps = first/(-step&mask) + 1
	case pred&ir.IfEqual != 0:
		steps = (bound-first)/step + 1
	default:
		steps = (bound-first-1)/step + 1
	}
	if holds((first + steps*step) & mask) {
		return 0
	}
	return steps + 1
}

// inverseOfOdd is the number whose product with x is 1, modulo 2^64. An odd x is its own inverse in the low 3 bits,
// and each step of Newton's method doubles the bits that are right.
func inverseOfOdd(x uint64) uint64 {
	inverse := x
	for range 5 {
		inverse *= 2 - x*inverse
	}
	return inverse
}

// needsRange reports whether the range of the counter could tell more about a test at the bottom of a loop.
func (t Trips) needsRange() bool {
	if t.Exiting == nil || t.Count != 0 || t.IsPart {
		return false
	}
	phi := t.Counter.Phi
	return t.Counter.Step.Op == ir.OpConst && Tracked(phi.Type) && slices.Contains(t.Exiting.Succs, phi.Block)
}

// ForAnyStart fills in a Count that is the same for all the starts in a range. For a local ID under 16,
// "i = id; i < 64; i += 16" has 4 trips.
func (t Trips) ForAnyStart(known *KnownBits) Trips {
	if !t.needsRange() || t.Bound.Op != ir.OpConst || t.Pred.IsEquality() || t.Pred&ir.IfLess == 0 {
		return t
	}
	// Where nothing wraps, a later start never gives more trips.
	start, step, width := known.Of(t.Counter.Start), t.Counter.Step.Int(), t.Bound.Type.Bits
	if min(start.Min, step, t.Offset, t.Bound.Int()) < 0 || uint64(start.Max|step|t.Offset|t.Bound.Int()) > ir.Mask(width)>>2 {
		return t
	}
	most := countTests(t.Pred, width, uint64(start.Min+t.Offset), uint64(step), t.Bound.Imm)
	if most == countTests(t.Pred, width, uint64(start.Max+t.Offset), uint64(step), t.Bound.Imm) {
		t.Count = most
	}
	return t
}

// MostTrips bounds a count that is no constant by the range of the counter, or is 0. "i = 0; i < min(n, 4); i++"
// has at most 4 trips.
func (t Trips) MostTrips(known *KnownBits) uint64 {
	if !t.needsRange() {
		return max(t.Count, t.most)
	}
	k, step := known.Of(t.Counter.Phi), t.Counter.Step.Int()
	extent, stride := uint64(k.Max-k.Min), uint64(max(step, -step))
	// In a range of over half the type, the counter could wrap and come back in.
	if stride == 0 || extent > ir.Mask(k.width-1) {
		return 0
	}
	return extent/stride + 1
}
