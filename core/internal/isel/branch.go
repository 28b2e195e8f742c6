package isel

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// BranchesToSecond reports whether the conditional branch that ends b goes to the second of its two
// destinations, on the opposite condition. It is the backward one if there is one, and never to the next block.
func BranchesToSecond(b *ir.Block, first, second int32) bool {
	return second <= b.ID || first == b.ID+1
}

// ResolveBranches turns the targets of k's branches from IDs of IR blocks into the vISA blocks that start them.
func ResolveBranches(k *visa.Kernel, firstBlock []int32) {
	for _, b := range k.Blocks {
		if branch := b.Branch(); branch != nil {
			branch.Target = firstBlock[branch.Target]
		}
	}
}
