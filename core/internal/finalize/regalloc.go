package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Register allocation packs intervals.
//
// Each variable has one interval, from its first mention to its last, with no holes (intervals.go). On a
// CPU that would waste registers. Here it is what keeps parked channels safe:
//
//	                             at     kept   wide   x
//	       shl at id 2           ┬
//	       add kept id 1         │      ┬
//	   (p) goto other            │      │
//	   (W) mov wide 40           │      │      ┬
//	       add x wide id         │      │      ┴      ┬
//	       goto done             │      │             │
//	other: mul x kept 2          │      ┴             │
//	done:  send at x             ┴                    ┴
//	                             r2-3   r4-5   r6-7   r6-7
//
// No channel goes from the first arm to the read of kept, so a hole there would seem right. But the
// channels that need kept are parked meanwhile, and the unmasked write of wide would reach them. The few
// uses of a hole that are safe are made by merging variables (ties.go and holes.go).
//
// The registers of a vector may each have an interval of their own (cells.go). pack.go looks for places for them all.
// If it finds none, there are remedies, and after each it starts again:
//
//  1. The latency scheduler backs off, if there were bytes enough and only the packing failed.
//  2. Values that are cheap to compute are computed again where they are needed (remat.go), and variables share
//     registers where they safely can (holes.go).
//  3. Values wait in scratch where registers are short (spill_choice.go and spill.go). If what is left still cannot
//     be packed, the spills are undone and chosen again, to leave more registers spare.
//
// A variable has one place for all its life, so no edge needs a move. The last two remedies cut a life short by handing
// parts of it to new variables. calls.go adds what a call destroys, and check.go judges the result with
// none of this reasoning.

// Allocation says where a kernel's variables live.
type Allocation struct {
	// Address has each variable's offset in bytes in its register file.
	Address    []int32
	SpillBytes int
	// Demand is the most registers that were wanted at once, before any spill.
	Demand int
	// Spilled says that registers ran out. A variable that is only saved across a call does not count.
	Spilled bool
	// Repeats says that some values are computed more than once, for want of registers.
	Repeats bool
	// Rewrote says that the code may have changed: by spills, by frames, or by a schedule that needs fewer registers.
	Rewrote bool

	// withheld counts the registers, just below the last, that are left to a workaround.
	withheld int
	// intervals are those that the variables were placed by.
	intervals []interval
	// liveBytes has the bytes in use at each instruction.
	liveBytes []int32
	functions []*Allocation
	// witnesses has the code after each round of rematerialization, for the checker.
	witnesses []witness
}

// part is the allocation of entry i of the kernel's WithFunctions.
func (a *Allocation) part(i int) *Allocation {
	if i == 0 {
		return a
	}
	return a.functions[i-1]
}

// Remedies says what may be done to code whose variables do not fit as it stands.
type Remedies struct {
	Spill bool
	// Reorder allows instructions to be moved, and to be repeated.
	Reorder bool
}

// Allocate gives every variable a place. If they do not all fit and may not be spilled, it reports
// that, and only the result's Demand and Rewrote are set.
func Allocate(k *visa.Kernel, allowed Remedies) (*Allocation, bool) {
	if k.Linkage != nil {
		return allocateWithFunctions(k, allowed)
	}
	return allocate(k, &Allocation{withheld: dummyDpasRegisters(k)}, allowed)
}

// allocate completes a for one function, with spills after the bytes that it has already.
func allocate(k *visa.Kernel, a *Allocation, allowed Remedies) (*Allocation, bool) {
	fits := a.placeOrBackOff(k, spareRegisters)
	if fits {
		return a, true
	}
	if allowed.Reorder && (allowed.Spill || a.Demand <= mostRemediable(k.Target)) {
		fits = a.rematerialize(k, allowed)
		if fits {
			return a, true
		}
	}
	if !allowed.Spill {
		return a, false
	}
	demand := a.Demand
	a.spillUntilPlaced(k, allowed)
	a.Demand, a.Spilled, a.Rewrote = demand, true, true
	return a, true
}

// mostRemediable is the largest demand for registers that may yet be met without a spill.
func mostRemediable(t *target.Target) int { return t.GRFCount * 3 / 2 }

// usable counts the general registers that variables may have.
func (a *Allocation) usable(k *visa.Kernel) int {
	// The last register is kept for the end of the thread. That also obeys Gen9's rule that a send whose reply
	// overlaps its payload must not write r127 (IGC's needsToReserveR127; Mesa's grf127_send_hack_node).
	usable := k.Target.GRFCount - 1 - a.withheld
	if k.IsFunction {
		// The register below it has no partner, so it would be taken first, and leave callers none above the function's.
		usable--
	}
	return usable
}

// place tries to pack the variables of the code as it stands.
func (a *Allocation) place(k *visa.Kernel) (fits bool) {
	l := newLiveness(k)
	a.intervals, a.liveBytes = l.intervals, l.liveBytes()
	a.Demand = registersFor(k, slices.Max(a.liveBytes))
	if a.Demand > k.Target.GRFCount {
		return false
	}
	roomy := k.Target.GRFCount
	switch {
	case k.IsFunction:
		roomy = 0 // its callers need the registers that it leaves
	case k.Target.HasVariableRegisters():
		roomy = min(a.Demand+roomToMove/2, registersToFill(k.Target, a.Demand)-spareRegisters)
	}
	a.Address = pack(l, a.usable(k), roomy, a.Demand)
	return a.Address != nil
}

// placeOrBackOff is place for code that was scheduled to leave so many registers spare. While only the packing fails,
// a schedule that leaves more may fit.
func (a *Allocation) placeOrBackOff(k *visa.Kernel, spare int) (fits bool) {
	for {
		fits = a.place(k)
		if fits {
			return true
		}
		spare *= 2
		if a.Demand > k.Target.GRFCount {
			spare = k.Target.GRFCount
		}
		rescheduled := backOff(k, spare)
		if !rescheduled {
			return false
		}
		a.Rewrote = true
	}
}

// rematRounds is how often variables are chosen to be computed again, and rematMargin the registers that this aims to leave free.
const rematRounds, rematMargin = 3, 6

// rematerialize tries to make the code fit by computing values again, and then by sharing registers. Unless the code
// may be spilled too, it starts only if that has a chance.
func (a *Allocation) rematerialize(k *visa.Kernel, allowed Remedies) (fits bool) {
	grf := k.Target.GRFBytes
	for range rematRounds {
		l := newLiveness(k)
		excess := l.liveBytes()
		addToEach(excess, int32((rematMargin-a.usable(k))*grf))
		r := chooseRemats(l, excess)
		if len(r.chosen) == 0 || !allowed.Spill && int(slices.Max(excess)) > 2*rematMargin*grf {
			break
		}
		a.witnesses = append(a.witnesses, r.apply())
		newScheduler(k).scheduleForPressure(true)
	}
	s := newScheduler(k)
	shared := s.shareRegisters(2 * k.Target.GRFCount)
	a.Repeats = a.witnesses != nil
	if !shared && !a.Repeats {
		return false
	}
	a.Rewrote = true
	if s.demand() <= k.Target.GRFCount+rematMargin {
		s.scheduleForLatency(rematMargin / 2)
	}
	return a.placeOrBackOff(k, rematMargin/2)
}

// fillMargin is the registers that spills may leave free, so that fills can start early.
const fillMargin = 8

// spillUntilPlaced tries ever wider margins of spare registers. Of those up to fillMargin that fit, it takes the fastest.
func (a *Allocation) spillUntilPlaced(k *visa.Kernel, allowed Remedies) {
	l, before := newLiveness(k), a.SpillBytes
	bestMargin, bestTime := -1, 0.0
	// Where much must be spilled anyway, a little more is always worth the early fills.
	first := 0
	if a.Demand > k.Target.GRFCount+4*fillMargin {
		first = fillMargin
	}
	for margin := first; margin < 4*k.Target.GRFCount; margin = max(2*margin, fillMargin/2) {
		fits, undo := a.spillWithMargin(l, margin, allowed)
		if fits {
			time := EstimateTime(k)
			if bestMargin < 0 || time < bestTime {
				bestMargin, bestTime = margin, time
			}
		}
		isLast := bestMargin >= 0 && (margin >= fillMargin || !allowed.Reorder)
		if isLast && bestMargin == margin {
			return
		}
		undo()
		a.SpillBytes = before
		if isLast {
			a.spillWithMargin(l, bestMargin, allowed)
			return
		}
	}
	diag.Errorf(k.Pos, "%s has too many values at once that must stay in registers", k.Name).
		WithNote("a vector that is indexed by a variable cannot be spilled").Raise()
}

// spillWithMargin spills enough to leave so many registers spare, and tries to place the rest. If the margin is
// larger than the file, a value is in registers only while an instruction uses it.
func (a *Allocation) spillWithMargin(l *liveness, margin int, allowed Remedies) (fits bool, undo func()) {
	k, grf := l.Kernel, l.Target.GRFBytes
	excess := l.liveBytes()
	addToEach(excess, int32((margin-a.usable(k))*grf))
	eachCall(k, func(index int32, clobbered int) {
		excess[index] += int32((clobbered - k.Linkage.SharedRegisters) * grf)
	})
	choice := chooseSpills(l, excess, false)
	if margin > k.Target.GRFCount {
		choice.vacateAll()
	}
	a.SpillBytes, undo = spill(choice, a.SpillBytes)
	spare := 2 + margin/4
	if allowed.Reorder {
		newScheduler(k).scheduleForLatency(spare)
	}
	return a.placeOrBackOff(k, spare), undo
}
