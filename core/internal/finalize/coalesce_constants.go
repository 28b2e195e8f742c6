package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// dropRepeatedConstants removes the moves that give a merged variable the constant that it has already. A sum starts
// at 0 on the edge that skips its loop and on the one that enters it, and after coalescing both set one variable.
//
//	mov sum 0                mov sum 0
//	(p) goto done      →     (p) goto done
//	mov sum 0
//
// It looks only along blocks that are entered from the one before alone, so no channel joins on the way.
func (c *coalescer) dropRepeatedConstants() {
	preds := predecessors(c.Kernel)
	// setBy has the move of a constant that last wrote each variable, and setIn the run of such blocks that has it.
	setBy := make([]*visa.Inst, len(c.Vars))
	setIn := make([]int, len(c.Vars))
	run := 0
	for i, b := range c.Blocks {
		if i == 0 || len(preds[i]) != 1 || preds[i][0] != i-1 || closesLoop(c.Blocks[i-1], i-1) {
			run++
		}
		b.Insts = slices.DeleteFunc(b.Insts, func(in *visa.Inst) bool {
			id := in.Dst.Var
			switch {
			case in.Op == gen.Call || in.Dst.File == gen.Indirect:
				run++
			case c.classes[id] == nil || !movesConstant(in):
				setIn[id] = 0
			case setIn[id] == run && isSameMove(setBy[id], in):
				return true
			default:
				setBy[id], setIn[id] = in, run
			}
			return false
		})
	}
}

func closesLoop(b *visa.Block, index int) bool {
	branch := b.Branch()
	return branch != nil && int(branch.Target) <= index
}

func movesConstant(in *visa.Inst) bool {
	src := &in.Src[0]
	return in.Op == gen.Mov && src.File == gen.Immediate && src.Type == in.Dst.Type && in.Flag == 0 && in.Fixup == nil
}

func isSameMove(a, b *visa.Inst) bool {
	return a.Dst == b.Dst && a.Src[0] == b.Src[0] && a.ExecSize == b.ExecSize && a.Channel == b.Channel && a.Options == b.Options
}
