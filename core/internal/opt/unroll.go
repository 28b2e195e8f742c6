package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxUnrollRounds bounds the levels of a nest that are unrolled.
const maxUnrollRounds = 8

// UnrollLoops writes out the iterations of loops, in full or in part, as PlanUnrolling decides.
//
// Both ways start by peeling copies of the body off in front of the loop. In full, the last copy leaves, and
// nothing reaches the loop any more. In part, the last copy goes back to the first. Where the copies do not divide
// the trip count, the original loop stays behind them for the remainder:
//
//	i = 0; do { body(i); } while (++i < n);
//
//	end = n - n % 2;
//	if (end != 0) do { body(i); body(i + 1); i += 2; } while (i != end);
//	if (end == 0 || end < n) do { body(i); } while (++i < n);
//
// A convergent operation, such as a barrier or a shuffle, may be copied: the channels that reach its nth copy are
// those that reached it in the nth iteration.
//
// A nest is unrolled from the inside out, a level in each round. Folding between the rounds shows the true size of
// the next level, and the trip counts that depended on an outer counter.
func UnrollLoops(f *ir.Func) (changed bool) { return UnrollLoopsInSteps(f, func(string) {}) }

// UnrollLoopsInSteps names each pass that it is about to run, for whoever follows values from one to the next.
func UnrollLoopsInSteps(f *ir.Func, announce func(pass string)) (changed bool) {
	before := f.Edits()
	for range maxUnrollRounds {
		if !hasLoops(f) {
			break
		}
		survey := surveyLoops(f)
		plans := nextPlans(f, planUnrolling(f, survey))
		if len(plans) == 0 {
			break
		}
		announce("unroll-loops")
		unroll(f, survey.nest, plans)
		Mem2Reg(f)
		announce("simplify")
		Simplify(f)
		SROA(f)
		Simplify(f)
		announce("simplify-cfg")
		SimplifyCFG(f)
		DCE(f)
	}
	return f.Edits() > before
}

// nextPlans picks those for one round, of which none is inside another. Unrolling in part waits until none in full is
// left, since that may yet make a trip count constant.
func nextPlans(f *ir.Func, plans []Unrolling) (next []Unrolling) {
	full := slices.ContainsFunc(plans, func(plan Unrolling) bool { return plan.Full })
	waits := make([]bool, f.NumBlocks())
	for _, plan := range slices.Backward(plans) {
		header := plan.Loop.Header
		isDue := plan.Copies > 0 && plan.Full == full && !waits[header.ID]
		if isDue {
			next = append(next, plan)
		}
		if parent := plan.Loop.Parent; parent != nil && (isDue || waits[header.ID]) {
			waits[parent.Header.ID] = true
		}
	}
	return next
}

// unroller carries out one plan.
type unroller struct {
	Unrolling
	*cloner
	// entry leads only to the header.
	entry, latch *ir.Block
	// stay is the edge of count.Exiting that stays in the loop.
	stay   int
	inLoop func(*ir.Block) bool
	split  tripSplit
}

func unroll(f *ir.Func, nest *analysis.LoopNest, plans []Unrolling) {
	c := &cloner{into: f}
	regions := make([]int, f.NumBlocks())
	unrollers := make([]unroller, len(plans))
	for i, plan := range plans {
		u := &unrollers[i]
		u.Unrolling, u.cloner = plan, c
		u.entry, u.latch = nest.EntryAndLatch(plan.Loop)
		u.inLoop = func(b *ir.Block) bool { return int(b.ID) < len(regions) && regions[b.ID] == i+1 }
		if exiting := plan.count.Exiting; exiting != nil {
			u.stay = nest.StayingEdge(plan.Loop, exiting)
		}
		for _, b := range plan.Loop.Blocks {
			regions[b.ID] = i + 1
			if nest.Innermost(b) == plan.Loop {
				b.Terminator().SetUnrollHint(ir.NoUnrollHint)
			}
		}
	}
	for i := range unrollers {
		u := &unrollers[i]
		u.entry = u.entry.SplitEdge(slices.Index(u.entry.Succs, u.Loop.Header), "")
		if u.remainder {
			atEnd(u.entry, func(b *ir.Builder) { u.split = splitTrips(b, u.count, u.Copies) })
		}
	}
	demoteEscaping(f, padded(regions, f.NumBlocks()))
	c.reserve(f)
	for i := range unrollers {
		if u := &unrollers[i]; u.Full {
			u.inFull()
		} else {
			u.inPart()
		}
	}
}

// peelCopies puts the copies on the edge from a block to the header, and returns the last one's latch. All but the last
// lose their tests, if those are known to pass.
func (u *unroller) peelCopies(from *ir.Block, testsPass bool) (latch *ir.Block) {
	for i := range u.Copies {
		u.peel(from, u.Loop.Blocks, u.inLoop)
		from = u.blocks[u.latch.ID]
		if testsPass && i < u.Copies-1 {
			keepOnlySucc(u.blocks[u.count.Exiting.ID], u.stay)
		}
	}
	return from
}

func (u *unroller) inFull() {
	u.peelCopies(u.entry, u.count.Count != 0)
	keepOnlySucc(u.blocks[u.count.Exiting.ID], 1-u.stay)
}

func (u *unroller) inPart() {
	header := u.Loop.Header
	top := u.entry.SplitEdge(0, header.Name)
	carried := interposePhis(top, header)
	last := u.peelCopies(top, u.remainder || divides(u.Copies, u.count))
	for i, phi := range header.Phis() {
		carried[i].Args = append(carried[i].Args, phi.Args[header.PredIndex(last)])
	}
	if u.remainder {
		u.leadToRemainder(top, last)
	} else {
		u.testNextValue(last)
		last.SetSucc(slices.Index(last.Succs, header), top)
	}
	last.Terminator().SetUnrollHint(ir.UnrolledAlready)
}

// testNextValue makes the last copy test the counter's next value in place of its own, which then need not be computed.
func (u *unroller) testNextValue(last *ir.Block) {
	trips := u.count
	if trips.Count == 0 || trips.Offset != 0 || !hasSteadyCounter(u.Loop, trips) {
		return
	}
	isSmall := func(v *ir.Value) bool { return v.Op == ir.OpConst && v.Imm < 1<<30 } // so that no sum wraps
	if !isSmall(trips.Counter.Start) || !isSmall(trips.Counter.Step) || !isSmall(trips.Bound) {
		return
	}
	pred := trips.Pred
	if u.stay == 1 {
		pred = pred.Inverse()
	}
	branch := last.Terminator()
	atEnd(last, func(b *ir.Builder) {
		branch.Args[0] = b.CompareInt(pred, u.value(trips.Counter.Next), trips.Bound.Int()+trips.Counter.Step.Int())
	})
}

// interposePhis gives a block, which has one predecessor and leads to header, a phi for each of header's.
func interposePhis(b, header *ir.Block) []*ir.Value {
	edge := header.PredIndex(b)
	phis := make([]*ir.Value, len(header.Phis()))
	for i, phi := range header.Phis() {
		phis[i] = b.Func.NewValue(ir.OpPhi, phi.Type, phi.Args[edge])
		phis[i].Name, phis[i].Pos = phi.Name, phi.Pos
		phi.Args[edge] = phis[i]
	}
	b.Insert(0, phis...)
	return phis
}

// leadToRemainder closes the loop of copies from top to last, and puts the original loop after it.
func (u *unroller) leadToRemainder(top, last *ir.Block) {
	header, counter := u.Loop.Header, u.count.Counter
	tail := last.Split(len(last.Instrs)-1, "")
	b := ir.NewBuilder(last, tail.Terminator().Pos)
	b.CondBr(b.Compare(ir.NE, u.value(counter.Next), u.split.end), top, tail)

	tail.Terminator().Args[0] = u.split.hasRest
	if u.stay == 1 {
		tail.Succs[0], tail.Succs[1] = tail.Succs[1], tail.Succs[0]
	}
	counter.Phi.Args[header.PredIndex(tail)] = u.split.end
	rest := tail.SplitEdge(0, "rest")
	for i, phi := range interposePhis(rest, header) {
		skipped := top.Instrs[i].Args[0]
		if header.Instrs[i] == counter.Phi {
			skipped = u.split.end
		}
		phi.Args = append(phi.Args, skipped)
	}
	guard := u.entry.Terminator()
	guard.Op = ir.OpCondBr
	guard.SetArgs(u.split.fillsCopies)
	u.entry.AddSucc(rest)

	hint := ir.UnrolledAlready
	if u.count.Count != 0 {
		hint = ir.UnrollFully
	}
	u.latch.Terminator().SetUnrollHint(hint)
}

// tripSplit shares a loop's trips between its copies and its remainder.
type tripSplit struct {
	// fillsCopies says that the copies run at all, and end is the counter when they are done or skipped.
	// hasRest says that the loop's own test then still holds.
	fillsCopies, end, hasRest *ir.Value
}

// splitTrips builds the split for a loop that hasSteadyCounter. The copies cover the distance from the counter's start
// to its bound, rounded down to their joint step. So no test that they skip could have failed, even if sums wrap.
func splitTrips(b *ir.Builder, trips analysis.Trips, copies int) tripSplit {
	start, bound, step := trips.Counter.Start, trips.Bound, trips.Counter.Step.Int()
	forward, low, high := ir.OpAdd, start, bound
	if step < 0 {
		forward, low, high = ir.OpSub, bound, start
	}
	stride := max(step, -step)
	distance := b.Binary(ir.OpSub, high, low)
	switch {
	case trips.Pred == ir.NE:
	case trips.Pred&ir.IfEqual != 0: // a trip starts at the bound too
		distance = b.BinaryInt(ir.OpAdd, distance, stride)
	default: // the last step may pass the bound
		distance = b.BinaryInt(ir.OpAdd, distance, stride-1)
	}
	covered := b.Binary(ir.OpSub, distance, b.BinaryInt(ir.OpURem, distance, stride*int64(copies)))
	if joint := ir.ConstInt(start.Type, stride*int64(copies)); exactLog2(joint) >= 0 {
		covered = b.BinaryInt(ir.OpAnd, distance, -joint.Int())
	}
	// A counter that starts past its bound has no distance to cover. No unsigned bound lies below 0.
	if mayStartPast := trips.Pred != ir.NE && (trips.Pred != ir.ULT || !start.IsInt(0)); mayStartPast {
		covered = b.Select(b.Compare(trips.Pred, start, bound), covered, ir.Zero(start.Type))
	}
	split := tripSplit{fillsCopies: b.CompareInt(ir.NE, covered, 0), end: b.Binary(forward, start, covered)}
	split.hasRest = b.Compare(trips.Pred, b.BinaryInt(ir.OpAdd, split.end, trips.Offset-step), bound)
	return split
}
