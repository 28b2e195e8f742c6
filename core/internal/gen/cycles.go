package gen

import "github.com/genplay-dev/genplay/core/internal/target"

// EstimateCycles gives each instruction the cycles that a lone thread would spend on it, waiting for
// its operands and then issuing it, and their sum. It goes once down the list, as if no branch were
// taken, so both arms of a condition count. What is in a loop counts for each iteration (trips.go).
func EstimateCycles(t *target.Target, insts []Inst) (each []int, total int) {
	each = make([]int, len(insts))
	var ready [TimedRegisters]int // the cycle in which each register's last write is done
	for i := range insts {
		in := &insts[i]
		issue := total
		in.EachRegister(t, func(register int, written bool) {
			// An in-order pipe keeps its own writes in order.
			if !written || in.UsesToken(t) {
				issue = max(issue, ready[register])
			}
		})
		done := issue + in.Latency(t)
		in.EachRegister(t, func(register int, written bool) {
			if written {
				ready[register] = max(ready[register], done)
			}
		})
		each[i] = issue + in.IssueCycles(t) - total
		total += each[i]
	}
	for i, runs := range estimateRuns(t, insts) {
		total += each[i] * (runs - 1)
		each[i] *= runs
	}
	return each, total
}

// [Inst.EachRegister] numbers the general registers from 0, and then these.
const (
	timedFlags       = 256
	timedAccumulator = timedFlags + 8
	timedAddress     = timedAccumulator + 1
	// TimedRegisters is one more than the last such number.
	TimedRegisters = timedAddress + 1
)

// EachRegister visits the registers that an instruction reads, and those that it writes, as finely as an
// estimate of time needs.
func (in *Inst) EachRegister(t *target.Target, visit func(register int, written bool)) {
	for s := range in.NumSources() {
		eachRegisterOf(t, &in.Src[s], in.SrcSpan(t, s), false, visit)
	}
	eachRegisterOf(t, &in.Dst, in.DstSpan(t), true, visit)
	flag := timedFlags + int(in.Flag)%(timedAccumulator-timedFlags)
	if in.Pred.Mode != PredNone {
		visit(flag, false)
	}
	if in.writesFlag() {
		visit(flag, true)
	}
	if in.Op == Mac || in.Op == Mach || in.Op == Macl {
		visit(timedAccumulator, false)
	}
	if in.Op == Addc || in.Op == Subb || in.Op == Mach {
		visit(timedAccumulator, true)
	}
}

func eachRegisterOf(t *target.Target, o *Operand, span Span, written bool, visit func(int, bool)) {
	switch o.File {
	case GRF:
		for n := span.Start / t.GRFBytes; n*t.GRFBytes < span.End && n < timedFlags; n++ {
			visit(n, written)
		}
	case FlagFile:
		for n := span.Start / 2; n*2 < span.End && timedFlags+n < timedAccumulator; n++ {
			visit(timedFlags+n, written)
		}
	case Accumulator:
		visit(timedAccumulator, written)
	case Address, Indirect:
		visit(timedAddress, written && o.File == Address)
	}
}
