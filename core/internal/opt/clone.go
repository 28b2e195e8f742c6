// Package opt holds the passes that improve IR whatever the target, one a file.
//
// The clean-up passes (Simplify, SimplifyCFG, CSE, DCE, NarrowIntegers, LICM) also run between and after the
// lowering passes. They never bring back a type or an operation that lowering has removed.
package opt

import "github.com/genplay-dev/genplay/core/internal/ir"

// cloner copies blocks into a function, from another one or from itself.
type cloner struct {
	into *ir.Func
	// values and blocks give the copy of each original, by the original's ID.
	values []*ir.Value
	blocks []*ir.Block
}

// reserve makes room for the IDs of the function that is copied from.
func (c *cloner) reserve(from *ir.Func) {
	c.values = extended(c.values, from.NumValues())
	c.blocks = extended(c.blocks, from.NumBlocks())
}

// extended pads a table with zeros until it has at least n entries.
func extended[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	return append(table, make([]T, n-len(table))...)
}

// value is v's copy, or v itself if it has none.
func (c *cloner) value(v *ir.Value) *ir.Value {
	if v.IsConstant() || int(v.ID) >= len(c.values) || c.values[v.ID] == nil {
		return v
	}
	return c.values[v.ID]
}

// instruction copies v, whose operands have been copied unless it is a phi. The copy is in no block.
func (c *cloner) instruction(v *ir.Value) *ir.Value {
	twin := c.into.NewValue(v.Op, v.Type, v.Args...)
	twin.Pred, twin.Flags, twin.Imm, twin.Aux, twin.Name, twin.Pos = v.Pred, v.Flags, v.Imm, v.Aux, v.Name, v.Pos
	if v.Op != ir.OpPhi {
		c.mapArgs(twin)
	}
	c.values[v.ID] = twin
	return twin
}

func (c *cloner) mapArgs(twin *ir.Value) {
	for i, arg := range twin.Args {
		twin.Args[i] = c.value(arg)
	}
}

// region copies blocks, which are in dominance order and are entered only at the first. That one's
// copy gets no predecessors and no phis, so the caller must have given values to its phis. Edges
// are the caller's to add too, but for the predecessors of the other copies.
func (c *cloner) region(blocks []*ir.Block) {
	for i, b := range blocks {
		twin := c.into.NewBlock(b.Name)
		c.blocks[b.ID] = twin
		instrs := b.Instrs
		if i == 0 {
			instrs = instrs[len(b.Phis()):]
		}
		twin.Instrs = make([]*ir.Value, len(instrs))
		for j, v := range instrs {
			twin.Instrs[j] = c.instruction(v)
			twin.Instrs[j].Block = twin
		}
	}
	for _, b := range blocks[1:] {
		twin := c.blocks[b.ID]
		twin.Preds = c.blockList(b.Preds)
		for _, phi := range twin.Phis() {
			c.mapArgs(phi)
		}
	}
}

func (c *cloner) blockList(blocks []*ir.Block) []*ir.Block {
	twins := make([]*ir.Block, len(blocks))
	for i, b := range blocks {
		twins[i] = c.blocks[b.ID]
	}
	return twins
}
