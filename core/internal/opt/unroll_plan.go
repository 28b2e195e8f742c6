package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Bounds on the machine instructions that a loop may become, once what depends only on its counters has folded.
const (
	maxUnrolled = 320
	// leastShareFolded halves that for a loop of which less than one instruction in so many folds.
	leastShareFolded = 12
	// maxFoldingBoost bounds the factor by which that grows for a loop of which much folds.
	maxFoldingBoost = 4
	// maxUnrolledForInner applies if that makes the trip count of an inner loop constant, which may then grow again.
	maxUnrolledForInner = 300
	// maxUnrolledForIndexes applies if some indexes into an array become constant, but others stay.
	maxUnrolledForIndexes = 1000
	// maxUnrolledForArray applies if all of them do, or if the source asks for unrolling.
	maxUnrolledForArray = 8000
	// maxPartlyUnrolled applies to a loop that stays one, and maxWithRemainder if its last trips need a second loop.
	maxPartlyUnrolled = 128
	maxWithRemainder  = 64
)

const (
	maxTrips = 1024
	// maxCopied bounds the IR that is copied for one loop before anything folds, and so the time to compile it.
	maxCopied = 60000
	// A function of over maxFunctionForOverhead instructions of IR takes long to compile, and to
	// fetch. So it gets no more copies to save overhead, unless they have no more than alwaysCopied.
	maxFunctionForOverhead = 10000
	alwaysCopied           = 32
	// maxCopies bounds the copies in a loop that stays one, and maxCopiesWithRemainder those before a second loop.
	maxCopies              = 8
	maxCopiesWithRemainder = 4
	// maxUnrollDepth bounds the loops inside one that is looked at, since each looks at all inside it.
	maxUnrollDepth = 8
)

// UnrollReason says why a loop is unrolled, or why it is not.
type UnrollReason uint8

// The reasons.
const (
	UnrollsForHint UnrollReason = iota
	UnrollsForArray
	UnrollsForOverhead
	RolledByHint
	RolledAfterUnrolling
	RolledUnknownTrips
	RolledTooLarge
	RolledNoGain
	RolledIrregular
)

func (r UnrollReason) String() string {
	return [...]string{
		UnrollsForHint:       "the source asks for it",
		UnrollsForArray:      "that makes the indexes of a private array constant",
		UnrollsForOverhead:   "its counters and its branch are much of its work",
		RolledByHint:         "a pragma forbids it, or the front end has unrolled it already",
		RolledAfterUnrolling: "it has been unrolled in part",
		RolledUnknownTrips:   "its trip count is not known",
		RolledTooLarge:       "its copies would be too large",
		RolledNoGain:         "it has another loop inside, so its own branch costs little",
		RolledIrregular:      "it has several entries or back edges, or allocates memory",
	}[r]
}

// Unrolling is the decision for one loop.
type Unrolling struct {
	Loop   *analysis.Loop
	Reason UnrollReason
	// Copies counts those of the body, and is 0 if the loop stays as it is. Full says that no loop is left.
	Copies int
	Full   bool
	// Trips is the loop's trip count, or 0. For a loop that is unrolled in full, it may be only a bound.
	Trips int

	count analysis.Trips
	// remainder says that the original loop runs the trips that do not fill all the copies.
	remainder bool
}

// PlanUnrolling decides for each loop of f, outer ones first, and changes nothing but the order of blocks.
// After UnrollLoops, it says why each loop that is left is still one.
func PlanUnrolling(f *ir.Func) []Unrolling { return planUnrolling(f, surveyLoops(f)) }

func planUnrolling(f *ir.Func, s *loopSurvey) []Unrolling {
	p := &unrollPlanner{loopSurvey: s, f: f, size: f.NumValues()}
	p.fates, p.leaves = make([]fate, f.NumValues()), make([]bool, f.NumValues())
	plans := make([]Unrolling, len(s.nest.Loops))
	heights := make([]int, f.NumBlocks())
	for i, loop := range slices.Backward(s.nest.Loops) {
		height := heights[loop.Header.ID]
		if parent := loop.Parent; parent != nil {
			heights[parent.Header.ID] = max(heights[parent.Header.ID], height+1)
		}
		plans[i] = Unrolling{Loop: loop, Reason: RolledTooLarge}
		if height < maxUnrollDepth {
			plans[i] = p.decide(loop, height == 0)
		}
	}
	return plans
}

type unrollPlanner struct {
	*loopSurvey
	f *ir.Func
	// size counts f's instructions, with the copies that are planned.
	size int
	// For the loop at hand, fates has that of each value, and leaves marks those that the loop around does not change.
	fates  []fate
	leaves []bool
	// varying is nil until it is needed.
	varying analysis.Varying
}

func (p *unrollPlanner) decide(loop *analysis.Loop, innermost bool) Unrolling {
	trips := p.trips[loop.Header.ID]
	plan := Unrolling{Loop: loop, Trips: trips.most, count: trips.Trips}
	body := p.measure(loop)
	switch entry, _ := p.nest.EntryAndLatch(loop); {
	case body.hint == ir.UnrollNever:
		plan.Reason = RolledByHint
	case body.hint == ir.UnrolledAlready:
		plan.Reason = RolledAfterUnrolling
	case entry == nil || body.allocates:
		plan.Reason = RolledIrregular
	default:
		p.decideInFull(&plan, body, innermost)
		if !plan.Full {
			p.decideInPart(&plan, body)
		}
	}
	// A bound on the trips is seldom what the author thinks of as their count.
	if trips.Count == 0 && plan.Copies == 0 {
		plan.Trips = 0
		if plan.Reason == RolledTooLarge {
			plan.Reason = RolledUnknownTrips
		}
	}
	p.size += plan.Copies * body.instructions
	return plan
}

func (p *unrollPlanner) fits(body loopBody, copies int) bool {
	copied := copies * body.instructions
	limit := diag.MaxInstructions / 4 // the rest is left to lowering
	if isForOverhead := body.hint == ir.NoUnrollHint && body.limit == 0; isForOverhead && copied > alwaysCopied {
		limit = maxFunctionForOverhead
	}
	return copies <= maxTrips && copied <= maxCopied && p.size+copied <= limit
}

func (p *unrollPlanner) decideInFull(plan *Unrolling, body loopBody, innermost bool) {
	limit, reason := 0, UnrollsForOverhead
	switch {
	case plan.Trips == 0:
		plan.Reason = RolledUnknownTrips
		return
	case body.hint != ir.NoUnrollHint:
		reason = UnrollsForHint
		if int(body.hint) >= plan.Trips {
			limit = maxUnrolledForArray
		}
	case body.limit > 0:
		limit, reason = body.limit, UnrollsForArray
	case plan.Trips == 1:
		limit = body.kept
	case body.countsInnerTrips:
		limit = maxUnrolledForInner
	case !innermost:
		plan.Reason = RolledNoGain
		return
	case plan.count.Count == 0: // each copy keeps its test, and some may never run
		limit = min(maxUnrolled/2, maxCopies*body.kept)
	case body.kept > leastShareFolded*body.folded:
		limit = maxUnrolled / 2
	default:
		limit = maxUnrolled * min(body.kept+2*body.folded, maxFoldingBoost*body.kept) / body.kept
	}
	isBulky := reason == UnrollsForOverhead && plan.Trips > max(maxFoldingBoost*maxUnrolled/(body.kept+body.folded), 1)
	if plan.Trips > limit/body.kept || isBulky || !p.fits(body, plan.Trips) {
		plan.Reason = RolledTooLarge
		return
	}
	plan.Reason, plan.Copies, plan.Full = reason, plan.Trips, true
}

// decideInPart keeps the reason against full unrolling, if it finds nothing better.
func (p *unrollPlanner) decideInPart(plan *Unrolling, body loopBody) {
	loop, count := plan.Loop, plan.count
	size := body.kept + body.folded
	// Channels that part between the copies and the remainder would no longer run a convergent operation together.
	canSplit := hasSteadyCounter(loop, count) && (count.Count != 0 || !body.convergent)
	if body.hint != ir.NoUnrollHint && body.hint != ir.UnrollFully {
		if copies := int(body.hint); p.fits(body, copies) && copies*size <= maxUnrolledForArray {
			plan.Reason, plan.Copies = UnrollsForHint, copies
			plan.remainder = canSplit && !divides(copies, count)
		}
		return
	}
	if len(loop.Blocks) > 1 {
		return
	}
	for copies := maxCopies; copies > 1; copies-- {
		if divides(copies, count) && copies*size <= maxPartlyUnrolled && p.fits(body, copies) {
			plan.Reason, plan.Copies = UnrollsForOverhead, copies
			return
		}
	}
	const copies = maxCopiesWithRemainder
	isShort := plan.Trips != 0 && plan.Trips < 2*copies
	// The split costs some ten instructions, however few trips there are. Loads that overlap soon pay for them.
	if canSplit && body.loads && !isShort && copies*size <= maxWithRemainder && p.fits(body, copies) && p.isUniform(count) {
		plan.Reason, plan.Copies, plan.remainder = UnrollsForOverhead, copies, true
	}
}

// divides reports whether a loop's trips are a multiple of copies.
func divides(copies int, trips analysis.Trips) bool {
	return trips.Count != 0 && trips.Count%uint64(copies) == 0
}

// hasSteadyCounter reports whether a loop ends by a test at its bottom of a counter's next value, which moves towards
// the bound by a constant. The trips that are left then follow from the distance between the two.
func hasSteadyCounter(loop *analysis.Loop, trips analysis.Trips) bool {
	step := trips.Counter.Step
	if step == nil || trips.IsPart || step.Op != ir.OpConst || !slices.Contains(trips.Exiting.Succs, loop.Header) {
		return false
	}
	const maxStep = 1 << 20 // times the copies, it must not wrap
	t, n := trips.Counter.Phi.Type, step.Int()
	if t != ir.I32 && t != ir.I64 || n < -maxStep || n > maxStep || trips.Offset != n && trips.Offset != 0 {
		return false
	}
	return n > 0 && trips.Pred&ir.IfLess != 0 || n < 0 && trips.Pred&ir.IfGreater != 0
}

// isUniform reports whether all channels are likely to make the same number of trips. Otherwise a thread would run
// both the copies and the remainder for as long as any channel needs them.
func (p *unrollPlanner) isUniform(trips analysis.Trips) bool {
	if p.varying == nil {
		p.varying = analysis.FindVarying(p.f)
	}
	return !p.varying.Has(trips.Counter.Start) && !p.varying.Has(trips.Bound)
}
