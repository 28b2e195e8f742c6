package opt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// loopSet has a bit for each depth of a nest, and so names some of the loops around a value.
type loopSet uint64

// neverConstant stands for a value that no unrolling makes a constant.
const neverConstant = ^loopSet(0)

func setOf(loop *analysis.Loop) loopSet { return 1 << min(loop.Depth, 62) }

// endsWith reports whether a set has a loop, and none inside that.
func (set loopSet) endsWith(loop *analysis.Loop) bool { return set&^(setOf(loop)-1) == setOf(loop) }

// maxSurveySweeps bounds how many phis, each fed by the one before, are found not to be counters.
const maxSurveySweeps = 4

// loopSurvey foresees what unrolling would turn into constants. It only guides decisions, and may be wrong.
//
// Each value gets the set of loops that must be unrolled for it to be constant: the union of its operands' sets,
// and for a counter its own loop too. A constant offset into a private array or a constant table counts as constant.
//
//	for (r = 0; r < 4; r++)          r needs the outer loop
//	  for (c = 0; c < r; c++)        c needs both, since its loop's test does
//	    a[c] += in[r];               so does &a[c], while &in[r] is never constant
type loopSurvey struct {
	nest *analysis.LoopNest
	// needs has each value's set, and arrays the private variable that a pointer leads into, both by ID.
	needs  []loopSet
	arrays []*ir.Value
	// staysIndexed has the arrays with an access that no unrolling makes constant.
	staysIndexed map[*ir.Value]bool
	// trips is by the ID of a loop's header.
	trips []tripCount
}

// tripCount adds to the analysis the counts that only running a loop's counters shows, and those that are bounds.
type tripCount struct {
	analysis.Trips
	// most is Count, or else a bound on it, or else 0.
	most int
}

func surveyLoops(f *ir.Func) *loopSurvey {
	s := &loopSurvey{
		nest: analysis.Loops(f), needs: make([]loopSet, f.NumValues()), arrays: make([]*ir.Value, f.NumValues()),
		staysIndexed: map[*ir.Value]bool{}, trips: make([]tripCount, f.NumBlocks()),
	}
	s.countTrips(f)
	for range maxSurveySweeps {
		s.sweep(f)
		changed := s.checkCounters()
		if !changed {
			break
		}
	}
	for v := range f.Instructions {
		if array, needs := s.accessedArray(v); array != nil && needs == neverConstant {
			s.staysIndexed[array] = true
		}
	}
	return s
}

func (s *loopSurvey) countTrips(f *ir.Func) {
	var known *analysis.KnownBits
	for _, loop := range s.nest.Loops {
		trips := s.nest.TripCount(loop)
		if trips.Exiting == nil || trips.Count == 0 && trips.Bound.IsConstant() {
			if exiting, count := runCounters(s.nest, loop); count > 0 {
				trips = analysis.Trips{Exiting: exiting, Count: uint64(count)}
			}
		}
		most := trips.Count
		if most == 0 && trips.Exiting != nil {
			if known == nil {
				known = analysis.FindKnownBits(f)
				defer known.Recycle()
			}
			trips = trips.ForAnyStart(known)
			most = trips.MostTrips(known)
		}
		if trips.Count == 0 && most > maxTrips {
			most = 0
		}
		s.trips[loop.Header.ID] = tripCount{trips, int(min(most, 1<<30))}
	}
}

func (s *loopSurvey) needsOf(v *ir.Value) loopSet {
	switch {
	case v.Op == ir.OpParam, v.Op == ir.OpGlobal && !isReadOnly(v.Global()):
		return neverConstant
	case v.IsConstant():
		return 0
	}
	return s.needs[v.ID]
}

func (s *loopSurvey) arrayOf(pointer *ir.Value) *ir.Value {
	if pointer.IsConstant() {
		return nil
	}
	return s.arrays[pointer.ID]
}

// accessedArray gives the private variable that v loads or stores, if any, and the set of its address.
func (s *loopSurvey) accessedArray(v *ir.Value) (*ir.Value, loopSet) {
	for _, pointer := range pointersOf(v) {
		if array := s.arrayOf(pointer); array != nil {
			return array, s.needsOf(pointer)
		}
	}
	return nil, 0
}

// sweep takes each phi of a header for a counter, until checkCounters says otherwise.
func (s *loopSurvey) sweep(f *ir.Func) {
	for _, b := range f.Blocks {
		loop := s.nest.Innermost(b)
		var entry *ir.Block
		if loop != nil && loop.Header == b {
			entry, _ = s.nest.EntryAndLatch(loop)
		}
		for _, v := range b.Instrs {
			switch {
			case isFixedAlloca(v):
				s.arrays[v.ID] = v
			case v.Op == ir.OpPhi && entry != nil:
				start := v.Args[b.PredIndex(entry)]
				s.needs[v.ID] |= setOf(loop) | s.needsOf(start)
				s.arrays[v.ID] = s.arrayOf(start)
			case v.Op == ir.OpLoad && isPlainAccess(v) && s.arrayOf(v.Args[0]) == nil:
				s.needs[v.ID] = s.needsOf(v.Args[0])
			case v.Op == ir.OpPhi, v.Effects() != 0, v.Op == ir.OpAlloca, v.Op == ir.OpIntrinsic && !isElementwise(v):
				s.needs[v.ID] = neverConstant
			default:
				for _, arg := range v.Args {
					s.needs[v.ID] |= s.needsOf(arg)
				}
				if derivesPointer(v) {
					s.arrays[v.ID] = s.arrayOf(v.Args[0])
				}
			}
		}
	}
}

// checkCounters adds to each header's phis what their next values need, and what the loop's trip count does.
func (s *loopSurvey) checkCounters() (changed bool) {
	for _, loop := range s.nest.Loops {
		_, latch := s.nest.EntryAndLatch(loop)
		if latch == nil {
			continue
		}
		var forCount loopSet
		if s.trips[loop.Header.ID].most == 0 {
			forCount = neverConstant
			// The test may be decided once a loop around this one is unrolled.
			if exiting := exitingBlock(s.nest, loop); exiting != nil && s.needs[exiting.Terminator().ID]&(setOf(loop)-1) != 0 {
				forCount = s.needs[exiting.Terminator().ID]
			}
		}
		for _, phi := range loop.Header.Phis() {
			needs := s.needs[phi.ID] | forCount | s.needsOf(phi.Args[loop.Header.PredIndex(latch)])
			changed = changed || needs != s.needs[phi.ID]
			s.needs[phi.ID] = needs
		}
	}
	return changed
}

// exitingBlock is the block with a loop's test: its latch, or else its header, or else nil.
func exitingBlock(nest *analysis.LoopNest, loop *analysis.Loop) *ir.Block {
	_, latch := nest.EntryAndLatch(loop)
	switch {
	case latch == nil:
		return nil
	case nest.StayingEdge(loop, latch) >= 0:
		return latch
	case nest.StayingEdge(loop, loop.Header) >= 0:
		return loop.Header
	}
	return nil
}

// runCounters counts a loop's trips with the constant folder, which serves for any recurrence that folds, such as
// halving, or adding floats. The count is 0 if it is unknown or over maxTrips.
func runCounters(nest *analysis.LoopNest, loop *analysis.Loop) (exiting *ir.Block, trips int) {
	exiting = exitingBlock(nest, loop)
	if exiting == nil {
		return nil, 0
	}
	entry, latch := nest.EntryAndLatch(loop)
	header := loop.Header
	counters := counterValues{}
	for _, phi := range header.Phis() {
		if start := counterValues(nil).evaluate(phi.Args[header.PredIndex(entry)], 0); start != nil {
			counters[phi] = start
		}
	}
	for trips := 1; trips <= maxTrips; trips++ {
		cond := counters.evaluate(exiting.Terminator().Args[0], maxCounterDepth)
		if cond == nil || cond.Op != ir.OpConst {
			return nil, 0
		}
		if !nest.Contains(loop, exiting.Succs[takenEdge(cond)]) {
			return exiting, trips
		}
		next := counterValues{}
		for phi := range counters {
			if value := counters.evaluate(phi.Args[header.PredIndex(latch)], maxCounterDepth); value != nil {
				next[phi] = value
			}
		}
		counters = next
	}
	return nil, 0
}

// maxCounterDepth bounds the operations between a counter and its test, or its next value.
const maxCounterDepth = 4

// counterValues has the constant that each phi of a header is in one iteration, if it is one.
type counterValues map[*ir.Value]*ir.Value

func (counters counterValues) evaluate(v *ir.Value, depth int) *ir.Value {
	switch {
	case v.Op == ir.OpConst:
		return v
	case v.Op == ir.OpPhi:
		return counters[v]
	case depth == 0 || !isElementwise(v):
		return nil
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = counters.evaluate(arg, depth-1)
		if args[i] == nil {
			return nil
		}
	}
	return fold(v, args)
}
