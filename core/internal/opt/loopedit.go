package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// hasLoops reports whether any edge leads backwards. It is much cheaper than finding the loops.
func hasLoops(f *ir.Func) bool {
	f.SortBlocks()
	return len(f.Blocks) > 1 && slices.Contains(findHeaders(f), true)
}

// findHeaders marks, by ID, the targets of the back edges of a function whose blocks are sorted.
func findHeaders(f *ir.Func) []bool {
	isHeader, seen := make([]bool, f.NumBlocks()), make([]bool, f.NumBlocks())
	for _, b := range f.Blocks {
		seen[b.ID] = true
		for _, succ := range b.Succs {
			isHeader[succ.ID] = isHeader[succ.ID] || seen[succ.ID]
		}
	}
	return isHeader
}

// mayDuplicate reports whether copies of v on different paths do what v did on all of them.
func mayDuplicate(v *ir.Value) bool { return v.Effects()&ir.Convergent == 0 && v.Op != ir.OpAlloca }

// demoteEscaping passes through a new variable each value that is used outside its region, so that
// regions can be copied freely and Mem2Reg then finds the phis that this calls for. regions has, by
// block ID, a number for each block's region, or 0.
func demoteEscaping(f *ir.Func, regions []int) {
	variables := make([]*ir.Value, f.NumValues())
	var allocas []*ir.Value
	reload := func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Block == nil || regions[v.Block.ID] == 0 || regions[v.Block.ID] == regions[b.Block.ID] {
			return v
		}
		if variables[v.ID] == nil {
			variables[v.ID] = newAlloca(f, v.Type, 1, v.Pos)
			variables[v.ID].Name = v.Name
			allocas = append(allocas, variables[v.ID])
		}
		return b.Load(v.Type, variables[v.ID], 1)
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		for i, arg := range v.Args {
			if v.Op != ir.OpPhi {
				v.Args[i] = reload(b, arg)
			}
		}
		return v
	})
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			convertPhiOperands(phi, reload)
		}
	}
	for _, block := range f.Blocks {
		if regions[block.ID] != 0 {
			storeDemoted(block, variables)
		}
	}
	f.Entry().Insert(0, allocas...)
}

func storeDemoted(block *ir.Block, variables []*ir.Value) {
	atEnd(block, func(b *ir.Builder) {
		for _, v := range block.Instrs {
			if int(v.ID) < len(variables) && variables[v.ID] != nil {
				b.Store(v, variables[v.ID], 1)
			}
		}
	})
}

// peel puts a copy of blocks, a region that starts with a loop's header, on the edge from entry to
// that header. Edges from the copy to anything else, the header included, lead to the original.
// No value of the region may be used outside it, but by a phi on an edge that leaves it.
func (c *cloner) peel(entry *ir.Block, blocks []*ir.Block, inRegion func(*ir.Block) bool) {
	header := blocks[0]
	from := header.PredIndex(entry)
	for _, phi := range header.Phis() {
		c.values[phi.ID] = phi.Args[from]
	}
	c.region(blocks)
	entry.SetSucc(slices.Index(entry.Succs, header), c.blocks[header.ID])
	for _, b := range blocks {
		clone := c.blocks[b.ID]
		for _, succ := range b.Succs {
			if succ != header && inRegion(succ) {
				clone.Succs = append(clone.Succs, c.blocks[succ.ID])
				continue
			}
			clone.AddSucc(succ)
			for _, phi := range succ.Phis() {
				arg := phi.Args[succ.PredIndex(b)]
				if arg.Block != nil && inRegion(arg.Block) {
					arg = c.value(arg)
				}
				phi.Args = append(phi.Args, arg)
			}
		}
	}
}
