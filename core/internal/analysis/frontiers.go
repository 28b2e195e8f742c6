package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// Preorder lists f's blocks so that those which a block dominates follow it directly.
func (d *DomTree) Preorder(f *ir.Func) []*ir.Block {
	order := make([]*ir.Block, len(f.Blocks))
	for _, b := range f.Blocks {
		order[d.first[b.ID]] = b
	}
	return order
}

// Frontiers lists, by the ID of each block, the joins at which its dominance ends.
func (d *DomTree) Frontiers(f *ir.Func) [][]*ir.Block {
	frontiers := make([][]*ir.Block, f.NumBlocks())
	for _, join := range f.Blocks {
		for _, b := range join.Preds {
			for ; b != d.Parent(join); b = d.Parent(b) {
				frontier := frontiers[b.ID]
				if len(frontier) > 0 && frontier[len(frontier)-1] == join {
					break
				}
				frontiers[b.ID] = append(frontier, join)
			}
		}
	}
	return frontiers
}
