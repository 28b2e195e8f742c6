package finalize

import (
	"errors"
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Check verifies the allocation of a kernel and of each function that it calls.
//
// What a call destroys is not taken from the allocator: it is every byte that an instruction of the
// callee writes, or of any function that the callee can reach.
func Check(k *visa.Kernel, a *Allocation) error {
	for _, w := range a.witnesses {
		if err := w.check(); err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
	}
	var checkers []*checker
	destroyed := map[*visa.Kernel][]bool{}
	for i, part := range k.WithFunctions() {
		c := newChecker(part, a.part(i))
		if err := c.findWrites(); err != nil {
			return fmt.Errorf("%s: %w", part.Name, err)
		}
		c.destroyed = destroyed
		destroyed[part] = c.unsharedWrites()
		checkers = append(checkers, c)
	}
	// A function also destroys what its callees do. Recursion makes that a fixed point.
	for changed := true; changed; {
		changed = false
		for _, c := range checkers {
			own := destroyed[c.Kernel]
			for _, callee := range calleesOf(c.Kernel) {
				for at, lost := range destroyed[callee] {
					if lost && !own[at] {
						own[at] = true
						changed = true
					}
				}
			}
		}
	}
	for _, c := range checkers {
		if err := errors.Join(c.check(), c.checkPieces()); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}

// unsharedWrites marks the bytes that the function's own variables are written to.
func (c *checker) unsharedWrites() []bool {
	writes := make([]bool, len(c.entry[0]))
	for id, bytes := range c.written {
		for offset, written := range bytes {
			if written && !c.IsShared(visa.VarID(id)) {
				writes[c.base(visa.VarID(id))+offset] = true
			}
		}
	}
	return writes
}

// holdShared gives a function the shared variables at its entry. Since any other function may read
// them, no variable of its own may ever lie there.
func (c *checker) holdShared() error {
	if c.Linkage == nil {
		return nil
	}
	for at, written := range c.destroyed[c.Kernel][:c.Linkage.SharedRegisters*c.Target.GRFBytes] {
		if written {
			return fmt.Errorf("byte %d of the shared registers is overwritten", at)
		}
	}
	for id, v := range c.Vars {
		for offset := 0; offset < int(v.Size) && c.IsShared(visa.VarID(id)); offset++ {
			c.entry[0][int(v.Address)+offset] = visa.VarID(id)
		}
	}
	return nil
}

// applyCall marks in state what in destroys, if it is a call.
func (c *checker) applyCall(in *visa.Inst, state owners) {
	if in.Op != gen.Call {
		return
	}
	for at, lost := range c.destroyed[c.Callee(in)] {
		if lost {
			state[at] = contested
		}
	}
}
