package sim

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// The step limit lies so high that an endless loop takes many seconds to reach it. Most such loops
// can be proved endless long before, by a dry run of a copy of the thread.
//
// This is abstract interpretation with widening, for which the shadow of undefined.go serves: an undefined bit
// now stands for "any value". The copy goes round the loop, and after each iteration every bit that has changed is
// made undefined. Once an iteration makes no further bit undefined, the state is a fixed point: it covers all later
// iterations, and its branches were decided by bits that never change. So the loop never ends. A branch on an
// undefined bit is a fault, which here only ends the attempt.
//
// Take "for (i = 0; i != 7; i += 2)", with ? for an undefined bit:
//
//	i at the branch   widened   i != 7
//	...0010                     true
//	...0100           ...0??0   true, as the defined bit 0 differs
//	...???0           ...???0   true, as carries spread only upwards
//	...???0           the same  a fixed point: the loop is endless
//
// With "i != 1000" no defined bit would differ in the end, so nothing is proved, and the real run goes on.
//
// Memory is treated in two ways. First stores are dropped and loads give any value: a thread that still cannot
// leave its loop is stuck whatever the others do. Then memory is frozen, and loads and atomics give what it holds:
// if every thread of the group loops without changing it, they all spin on a value that will never come.

const (
	// firstDryRun is the number of a group's steps after which its loops are first looked at.
	firstDryRun = 1 << 16
	// dryRunShare is how many of the group's steps pay for one of a dry run.
	dryRunShare = 32
)

// dryRun is a dispatch in which nothing that a thread does has any effect outside it.
type dryRun struct {
	dispatch
	// Each thread may take a budget of steps, and limit is where the present one must stop.
	budget, limit int64
}

// failIfEndless ends the run if it can prove that a group, which has taken some steps, will never finish.
func (d *dispatch) failIfEndless(unfinished []team, steps int64) {
	threads := slices.Concat(unfinished...)
	budget := steps / dryRunShare / int64(len(threads))

	r := d.newDryRun(budget, false)
	for _, t := range threads {
		if found := r.endlessLoop(t); found != nil {
			panic(found.fault(StepLimit, "this loop never ends: nothing that changes in it can make it stop"))
		}
	}
	r = d.newDryRun(budget, true)
	var found *thread
	for _, t := range threads {
		looping := r.endlessLoop(t)
		if looping == nil {
			return
		}
		// A thread that holds up some of its channels is the likelier culprit.
		if found == nil || len(found.parked) == 0 && len(looping.parked) > 0 {
			found = looping
		}
	}
	reason := "work-groups run one after another"
	if len(found.parked) > 0 {
		reason = "work-items that have left the loop wait for the rest of their thread, even if they hold a lock"
	}
	panic(found.fault(StepLimit, "this loop never ends: only a change to memory could stop it, and none comes, since %s", reason))
}

func (d *dispatch) newDryRun(budget int64, frozenMemory bool) *dryRun {
	r := &dryRun{dispatch: *d, budget: budget}
	r.frozenMemory, r.events, r.recording = frozenMemory, nil, nil
	r.ops, r.counts = make([]*op, len(d.ops)), make([]Count, len(d.counts))
	return r
}

// clone copies a thread into the dry run.
func (r *dryRun) clone(t *thread) *thread {
	clone := *t
	clone.dispatch = &r.dispatch
	clone.parked = slices.Clone(t.parked)
	clone.activations = slices.Clone(t.activations)
	return &clone
}

// endlessLoop tries each loop that a thread comes to, and returns a copy of it at the branch of one
// that it cannot leave, or nil.
func (r *dryRun) endlessLoop(t *thread) *thread {
	r.limit = r.steps + r.budget
	scout := r.clone(t)
	tried := map[int]bool{}
	atNewLoop := func() bool { return !tried[scout.pc] && scout.atLoopBranch() }
	for r.runUntil(scout, atNewLoop) {
		tried[scout.pc] = true
		if r.loopsForever(r.clone(scout)) {
			return scout
		}
	}
	return nil
}

func (t *thread) atLoopBranch() bool {
	switch in := &t.code[t.pc]; in.Op {
	case gen.While:
		return true
	case gen.Goto:
		return in.Options.Has(gen.BranchCtrl)
	case gen.Jmpi:
		return in.NumLabels() > 0 && int(in.JIP) <= t.pc
	}
	return false
}

// loopsForever iterates the loop that a thread is in, and reports whether its state reaches a fixed point.
func (r *dryRun) loopsForever(t *thread) bool {
	branch := t.pc
	atBranch := func() bool { return t.pc == branch }
	for {
		before := r.clone(t)
		if !r.runUntil(t, atBranch) {
			return false
		}
		sameChannels := t.active == before.active && t.called == before.called && slices.Equal(t.parked, before.parked)
		if !sameChannels {
			continue
		}
		if grew := t.widen(before); !grew {
			// Arithmetic reads its mode without the shadow.
			return le.Uint32(t.undefined[atControl:]) == 0
		}
	}
}

// widen makes undefined every bit in which a thread differs from its earlier self, and reports
// whether that leaves more undefined than there was.
func (t *thread) widen(before *thread) (grew bool) {
	for i := range atGRF + t.kernel.GRFCount*t.target.GRFBytes {
		t.undefined[i] |= before.undefined[i] | (t.regs[i] ^ before.regs[i])
		grew = grew || t.undefined[i] != before.undefined[i]
	}
	return grew
}

// runUntil takes one step or more, and reports whether the thread arrived before it ended, went
// wrong or used up its budget.
func (r *dryRun) runUntil(t *thread, hasArrived func() bool) (arrived bool) {
	_ = catchFault(func() {
		for !arrived && r.steps < r.limit {
			if r.ops[t.pc] == nil {
				r.ops[t.pc] = r.isolate(t.prepare())
			}
			status := team{t}.run(r.steps + 1)
			if status == finished {
				return
			}
			arrived = hasArrived()
		}
	})
	return arrived
}

// isolate takes from an op whatever reaches beyond its thread. A barrier is passed at once: a
// thread that would be stuck there does not finish either.
func (r *dryRun) isolate(o *op) *op {
	o.waitsAtBarrier = false
	if o.Op.IsSend() {
		o.execute = r.send
	}
	return o
}

func (r *dryRun) send(t *thread, o *op, mask, unknown uint32) {
	switch {
	case o.request.Kind == gen.MsgBarrier:
	case !r.frozenMemory:
		t.forget(o.dst.start, o.dst.end-o.dst.start)
	case o.request.Atomic == 0 && o.request.Write:
		t.fail(Illegal, "memory changes")
	default:
		t.send(o, mask, unknown)
	}
}
