package translate

import (
	"fmt"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// The bits of a loop control that matter here. Each bit from dependencyLength on has an operand.
const (
	unroll           = 1
	dontUnroll       = 2
	dependencyLength = 8
	partialCount     = 256
)

// noteLoopControl records what the instruction with index i asks of the unroller, if it is a loop's control.
func (t *translator) noteLoopControl(i int) {
	var operands []uint32
	switch inst := &t.m.Insts[i]; inst.Op {
	case spirv.OpLoopMerge:
		operands = inst.Args[2:]
	case spirv.OpLoopControlINTEL:
		operands = inst.Args
	}
	if len(operands) == 0 {
		return
	}
	var hint string
	control := operands[0]
	countAt := 1 + bits.OnesCount32(control&(partialCount-dependencyLength))
	switch {
	case control&dontUnroll != 0:
		hint = `!"never"`
	case control&partialCount != 0 && countAt < len(operands):
		hint = fmt.Sprint("i32 ", operands[countAt])
	case control&unroll != 0:
		hint = `!"fully"`
	default:
		return
	}
	if t.f.unrollHints == nil {
		t.f.unrollHints = map[spirv.ID]string{}
	}
	t.f.unrollHints[t.f.block] = ", !gen.unroll !{" + hint + "}"
}

// unrollHint is the attachment for the branch at hand: that of its own block's control, or of a header that it goes back to.
func (t *translator) unrollHint(targets ...spirv.ID) string {
	for _, block := range append([]spirv.ID{t.f.block}, targets...) {
		if hint := t.f.unrollHints[block]; hint != "" {
			return hint
		}
	}
	return ""
}
