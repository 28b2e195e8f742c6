package gen

// This file guesses how often each loop of some machine code runs, for estimates that have no run to go by. It reads
// the instructions alone, so Intel's code and ours are weighed alike.
//
// A loop is counted if the branch that ends it tests a comparison, each side of which grows by a constant in each
// iteration, and if the two sides start a constant apart. Values are traced back through moves and additions of
// constants, to the nearest write above them in the list. That ignores branches, which is good enough for a guess.

import "github.com/genplay-dev/genplay/core/internal/target"

// AssumedTrips is the iterations of a loop whose count the code does not show.
const AssumedTrips = 8

const (
	// mostRuns keeps a deep nest's product from overflowing.
	mostRuns = 1 << 30
	// longestTrace bounds the instructions through which one value is traced.
	longestTrace = 32
)

// estimateRuns gives each instruction the product of the trip counts of the loops around it, or nil if there are none.
func estimateRuns(t *target.Target, insts []Inst) []int {
	loops := findLoops(t, insts)
	if loops == nil {
		return nil
	}
	runs := make([]int, len(insts))
	type openLoop struct{ end, runs int }
	open := []openLoop{{len(insts), 1}}
	for i := range insts {
		for open[len(open)-1].end < i {
			open = open[:len(open)-1]
		}
		runs[i] = open[len(open)-1].runs
		if l := loops[i]; l.trips > 0 {
			runs[i] = min(runs[i]*l.trips, mostRuns)
			open = append(open, openLoop{l.end, runs[i]})
		}
	}
	return runs
}

// loop reaches down to the last branch back to its head.
type loop struct{ end, trips int }

// findLoops gives the loops by the index of their first instruction, or nil if there are none.
func findLoops(t *target.Target, insts []Inst) (loops []loop) {
	var c *tripCounter
	for i := range insts {
		head := insts[i].nearestTarget()
		if head < 0 || head > i {
			continue
		}
		if c == nil {
			c, loops = newTripCounter(t, insts), make([]loop, len(insts))
		}
		c.readUpTo(i)
		loops[head] = loop{i, min(c.trips(head, i), mostRuns)}
	}
	return loops
}

// nearestTarget is the lowest index that a branch may go to within its function, or -1.
func (in *Inst) nearestTarget() int {
	switch {
	case in.Op == Call || in.Op == Join || in.NumLabels() == 0:
		return -1
	case in.NumLabels() == 1:
		return int(in.JIP)
	}
	return int(min(in.JIP, in.UIP))
}

// term is a value: what a write left in a dword of the register file, plus a constant.
type term struct {
	// write is the instruction's index, or -1 for what the thread started with.
	write int
	// dword is noDword in a plain constant.
	dword int
	plus  int64
}

const noDword = -1

type tripCounter struct {
	t     *target.Target
	insts []Inst
	// reads has an entry for each instruction that has been read so far.
	reads []operandTerms
	// dwordWrites and flagWrites have the latest write of each, plus one.
	dwordWrites []int32
	flagWrites  [256]int32
}

// operandTerms is where an instruction's first two sources and its predicate come from.
type operandTerms struct {
	sources   [2]term
	predicate int
}

func newTripCounter(t *target.Target, insts []Inst) *tripCounter {
	return &tripCounter{t: t, insts: insts, dwordWrites: make([]int32, timedFlags*t.GRFBytes/4)}
}

func (c *tripCounter) readUpTo(last int) {
	for i := len(c.reads); i <= last; i++ {
		in := &c.insts[i]
		c.reads = append(c.reads, operandTerms{
			sources: [2]term{c.termOf(i, &in.Src[0]), c.termOf(i, &in.Src[1])}, predicate: int(c.flagWrites[in.Flag]) - 1,
		})
		if in.writesFlag() {
			c.flagWrites[in.Flag] = int32(i + 1)
		}
		if in.Dst.File != GRF {
			continue
		}
		span := in.DstSpan(c.t)
		for dword := span.Start / 4; dword*4 < span.End && dword < len(c.dwordWrites); dword++ {
			c.dwordWrites[dword] = int32(i + 1)
		}
	}
}

// termOf gives a source that cannot be traced a term that equals no other, as if its reader had just written it.
func (c *tripCounter) termOf(reader int, o *Operand) term {
	opaque := term{write: reader, dword: len(c.dwordWrites)}
	switch {
	case o.File != GRF && o.File != Immediate || o.Type.IsFloat() || o.Type.IsVector() || o.Mod != 0:
		return opaque
	case o.File == Immediate && o.Type == UW:
		return term{-1, noDword, int64(o.Imm)}
	case o.File == Immediate:
		unused := 64 - 8*o.Type.Size()
		return term{-1, noDword, int64(o.Imm) << unused >> unused}
	}
	dword := o.Start(c.t) / 4
	if dword < 0 || dword >= len(c.dwordWrites) {
		return opaque
	}
	return c.latest(dword)
}

func (c *tripCounter) latest(dword int) term {
	return term{write: int(c.dwordWrites[dword]) - 1, dword: dword}
}

// trace restates a value by what the registers held before the instruction at stop, as far as it can.
func (c *tripCounter) trace(value term, stop int) term {
	for range longestTrace {
		if value.write < stop {
			break
		}
		in, sources := &c.insts[value.write], c.reads[value.write].sources
		if in.Dst.File != GRF || in.Dst.Start(c.t)/4 != value.dword || in.Dst.Type.IsFloat() {
			break
		}
		switch {
		case in.Op == Add && sources[1].dword == noDword:
			sources[0].plus += sources[1].plus
		case in.Op != Mov:
			return value
		}
		sources[0].plus += value.plus
		value = sources[0]
	}
	return value
}

// step is what each iteration adds to a value, which is traced to the loop's head.
func (c *tripCounter) step(value term, head int) (step int64, known bool) {
	switch {
	case value.dword == noDword:
		return 0, true
	case value.write >= head:
		return 0, false
	}
	next := c.trace(c.latest(value.dword), head)
	return next.plus, next.dword == value.dword && next.write < head
}

// trips takes the least count that one of the loop's ways out gives.
func (c *tripCounter) trips(head, end int) int {
	least := 0
	// Tests stand near a loop's ends, and to search all of each loop in a deep nest would take quadratic time.
	const reach = 32
	for i := head; i <= end; i++ {
		if i == head+reach {
			i = max(i, end-reach)
		}
		in := &c.insts[i]
		leaves := i == end || in.NumLabels() > 0 && in.Op != Call && int(max(in.JIP, in.UIP)) > end
		if !leaves || in.Pred.Mode == PredNone {
			continue
		}
		if n := c.testsUntilChange(c.reads[i].predicate, head); n > 0 && (least == 0 || n < least) {
			least = n
		}
	}
	if least == 0 {
		return AssumedTrips
	}
	return least
}

// testsUntilChange counts a comparison's runs up to the first with another outcome, or gives 0 if it cannot tell.
func (c *tripCounter) testsUntilChange(comparison, head int) int {
	if comparison < head || c.insts[comparison].Op != Cmp {
		return 0
	}
	sources := c.reads[comparison].sources
	left, right := c.trace(sources[0], head), c.trace(sources[1], head)
	leftStep, leftKnown := c.step(left, head)
	rightStep, rightKnown := c.step(right, head)
	left, right = c.trace(left, 0), c.trace(right, 0)
	if !leftKnown || !rightKnown || left.write != right.write || left.dword != right.dword {
		return 0
	}
	gap, step, cond := right.plus-left.plus, leftStep-rightStep, c.insts[comparison].Cond
	// Some conditions change where the two sides meet, and the others only once they have passed each other.
	mustPass := cond == CondLE || cond == CondGT
	if step < 0 {
		gap, step, mustPass = -gap, -step, cond == CondGE || cond == CondLT
	}
	if mustPass {
		gap++
	}
	if step <= 0 || gap <= 0 || gap/step > mostRuns {
		return 0
	}
	return int((gap-1)/step) + 2
}
