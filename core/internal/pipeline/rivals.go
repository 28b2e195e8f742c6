package pipeline

import (
	"fmt"
	"math"

	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Code that fits in registers with ease is best at the widest width, and in the smallest file. But code that only just fits has
// paid for it: its loads start late, it computes values twice, or it spills. Such an attempt is measured against the one
// that would come next, its rival, and is given up if that is clearly faster. Few kernels are that tight, so few pay
// for the trial.

// plan is a SIMD width and a register file to compile for.
type plan struct {
	simd int
	// file is the target with that register file.
	file     *target.Target
	maySpill bool
}

// rivalMargin is how many times as long an attempt must take to be given up. The estimate is too rough for less.
const rivalMargin = 1.1

// timeOf estimates what a work-item costs under a plan. No observer sees the trial.
func (u *Unit) timeOf(k *Kernel, p plan) float64 {
	unobserved := *u
	unobserved.Observe, unobserved.BeforePass = nil, nil
	w := &Work{Unit: &unobserved, kernel: k, plan: p, isTrial: true}
	// A plan that cannot be compiled is no rival.
	if fault := unobserved.protect(func() { w.walk(Table().EachWidth) }); fault != nil || w.allocation.Address == nil {
		return math.Inf(1)
	}
	return w.timePerItem()
}

func (w *Work) timePerItem() float64 { return finalize.EstimateTime(w.code) / float64(w.code.SIMD) }

func allocateOrGiveUp(w *Work) bool {
	allowed := finalize.Remedies{Spill: w.maySpill, Reorder: !w.Settings().OptDisable}
	allocation, fits := finalize.Allocate(w.code, allowed)
	w.allocation = allocation
	switch {
	case !fits:
		w.gaveUp = "Finds that the variables do not fit in registers, and gives this attempt up."
	case w.isTrial:
		w.gaveUp = "Ends a trial."
	case allocation.Rewrote && w.rivalTime != nil && allowed.Reorder && w.code.Linkage == nil:
		w.slowdown = w.timePerItem() / w.rivalTime()
		if w.slowdown >= rivalMargin {
			w.gaveUp = "Finds that the variables fit only at a cost that the next attempt avoids, and gives this one up."
		}
	}
	return allocation.Rewrote
}

// whyGivenUp is the outcome of an attempt that was.
func (w *Work) whyGivenUp() string {
	demand, available := w.allocation.Demand, w.file.GRFCount
	switch {
	case w.slowdown >= rivalMargin:
		return fmt.Sprintf("slower: it only just fits in registers, and would take about %.1f times as long", w.slowdown)
	case demand > available:
		return fmt.Sprintf("would spill: it needs %d registers of %d", demand, available)
	}
	return fmt.Sprintf("would spill: the %d registers that it needs cannot be packed into %d", demand, available)
}
