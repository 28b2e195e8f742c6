package finalize

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// This file judges rematerialization, on a copy of the code that still has the instructions which were repeated. A variable
// that repeats another must be written by the same instructions in the same order, before anything else reads it. And at each
// of those, its original must be available: on every logical path it has run, and since then nothing has written what it
// read, be it while the channel was parked.

// witness is such a copy. The variables from firstRepeat on are new in it.
type witness struct {
	*visa.Kernel
	firstRepeat visa.VarID
}

type repeatChecker struct {
	*checker
	// originalOf has an entry for each repeated instruction. numbers counts the originals, and readers lists those that
	// read each variable.
	originalOf map[*visa.Inst]*visa.Inst
	numbers    map[*visa.Inst]int
	readers    map[visa.VarID][]int
}

func (w witness) check() error {
	c := &repeatChecker{
		checker: &checker{Kernel: w.Kernel}, originalOf: map[*visa.Inst]*visa.Inst{},
		numbers: map[*visa.Inst]int{}, readers: map[visa.VarID][]int{},
	}
	if err := c.match(w.firstRepeat); err != nil {
		return err
	}
	entry := map[int][]bool{0: make([]bool, len(c.numbers))}
	for changed := true; changed; {
		changed = false
		for block, b := range c.Blocks {
			available, reached := entry[block]
			if !reached {
				continue
			}
			available = slices.Clone(available)
			for _, in := range b.Insts {
				if original := c.originalOf[in]; original != nil && !available[c.numbers[original]] {
					return fmt.Errorf("line %d: %s is computed again from other values", in.Pos.Line, c.name(original.Dst.Var))
				}
				c.overwrite(in, available)
				if number, isOriginal := c.numbers[in]; isOriginal {
					available[number] = true
				}
			}
			for _, to := range c.logicalSuccessors(block) {
				learnt := c.arrive(entry, block, to, slices.Clone(available))
				changed = changed || learnt
			}
		}
	}
	return nil
}

// match pairs the repeated instructions with their originals.
func (c *repeatChecker) match(firstRepeat visa.VarID) error {
	var insts []*visa.Inst
	writers, done := map[visa.VarID][]*visa.Inst{}, map[visa.VarID]int{}
	for _, b := range c.Blocks {
		insts = append(insts, b.Insts...)
		for _, in := range b.Insts {
			writers[in.Dst.Var] = append(writers[in.Dst.Var], in)
		}
	}
	for _, in := range insts {
		restored := *in
		for i := range visa.NumOperands {
			o := restored.Operand(i)
			if o.Var < firstRepeat {
				continue
			}
			if o.Var != in.Dst.Var && done[o.Var] != len(writers[c.Vars[o.Var].RepeatOf]) {
				return fmt.Errorf("line %d: %s is read before it is complete", in.Pos.Line, c.name(o.Var))
			}
			o.Var = c.Vars[o.Var].RepeatOf
		}
		if id := in.Dst.Var; id >= firstRepeat {
			originals := writers[restored.Dst.Var]
			if done[id] >= len(originals) || *originals[done[id]] != restored {
				return fmt.Errorf("line %d: %s is computed in another way", in.Pos.Line, c.name(id))
			}
			c.addOriginal(in, originals[done[id]])
			done[id]++
		}
	}
	return nil
}

func (c *repeatChecker) addOriginal(repeated, original *visa.Inst) {
	c.originalOf[repeated] = original
	if _, known := c.numbers[original]; known {
		return
	}
	c.numbers[original] = len(c.numbers)
	for _, src := range original.Src {
		if src.Var != 0 && src.Var != original.Dst.Var {
			c.readers[src.Var] = append(c.readers[src.Var], c.numbers[original])
		}
	}
}

// overwrite takes from the available originals those that have read what in writes.
func (c *repeatChecker) overwrite(in *visa.Inst, available []bool) {
	for _, number := range c.readers[in.Dst.Var] {
		available[number] = false
	}
}

// arrive passes what is available along an edge, and reports whether that tells its end anything.
func (c *repeatChecker) arrive(entry map[int][]bool, from, to int, available []bool) (learnt bool) {
	if c.parksOnTheWay(from, to) {
		for _, b := range c.blocksBefore(from, to) {
			for _, in := range b.Insts {
				if !in.Masked() {
					c.overwrite(in, available)
				}
			}
		}
	}
	known, reached := entry[to]
	if !reached {
		entry[to] = available
	}
	for i := range known {
		learnt = learnt || known[i] && !available[i]
		known[i] = known[i] && available[i]
	}
	return learnt || !reached
}
