package finalize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// check verifies one function's allocation: each read must find the bytes that its variable last wrote.
//
// It uses nothing that the allocator does, neither intervals nor loops nor divergent regions. It follows
// one channel along every logical path, tracking which variable owns each byte. Where the channel
// parks, it searches the thread's own graph for all that may run before the channel wakes, and
// takes from the channel every byte that another variable is written to there.
func (c *checker) check() error {
	if err := c.holdShared(); err != nil {
		return err
	}
	for changed := true; changed; {
		changed = false
		for block := range c.Blocks {
			if c.entry[block] == nil {
				continue
			}
			state, err := c.run(block)
			if err != nil {
				return err
			}
			learnt := c.leave(block, state)
			changed = changed || learnt
		}
	}
	return nil
}

// owners has the variable that each byte holds: the general registers, and then the flags.
type owners []visa.VarID

// contested marks a byte whose owner depends on the path or on other channels.
const contested visa.VarID = -1

type checker struct {
	*visa.Kernel
	address []int32
	// entry has the state on entering each block, or nil if no path has reached it yet.
	entry []owners
	// written marks the bytes of each variable that anything writes. A message may read others, and ignore them.
	written [][]bool
	// firstWrites has the first instruction in the code to write each variable.
	firstWrites []*visa.Inst
	// firstMentions has, for each piece of a spilled variable, the first instruction to name each of its registers.
	firstMentions map[visa.VarID][]*visa.Inst
	// parked caches what other channels write while one is parked on the way out of a block.
	parked map[int]owners
	// destroyed marks the bytes that a call of each function may overwrite.
	destroyed map[*visa.Kernel][]bool
}

func newChecker(k *visa.Kernel, a *Allocation) *checker {
	c := &checker{
		Kernel: k, address: a.Address, parked: map[int]owners{}, firstMentions: map[visa.VarID][]*visa.Inst{},
		entry: make([]owners, len(k.Blocks)), written: make([][]bool, len(k.Vars)),
	}
	c.entry[0] = make(owners, (k.Target.GRFCount+1)*k.Target.GRFBytes) // one more register has room for the flags
	return c
}

// base is the index in owners of a variable's first byte.
func (c *checker) base(id visa.VarID) int {
	if c.Vars[id].Kind == visa.Flag {
		return c.Target.GRFCount*c.Target.GRFBytes + int(c.address[id])
	}
	return int(c.address[id])
}

// flagOperand stands for an instruction's flag, where 0 is its destination and the sources follow.
const flagOperand = -1

// bytesOf calls visit for each byte of its variable that operand i touches.
func (c *checker) bytesOf(in *visa.Inst, i int, visit func(id visa.VarID, offset int)) {
	if i == flagOperand {
		for lane := int(in.Channel); in.Flag != 0 && lane < int(in.Channel+in.ExecSize); lane++ {
			visit(in.Flag, lane/8)
		}
		return
	}
	o := in.Operand(i)
	if o.Var == 0 || o.IsImm() {
		return
	}
	if extent := c.Extent(in, i); in.HasRawOperands() || o.File == gen.Indirect {
		for offset := extent.Start; offset < extent.End; offset++ {
			visit(o.Var, offset)
		}
		return
	}
	for lane := range int(in.ExecSize) {
		for b := range o.Type.Size() {
			visit(o.Var, int(o.From(lane).Offset)+b)
		}
	}
}

func (c *checker) writesOf(in *visa.Inst, visit func(id visa.VarID, offset int)) {
	c.bytesOf(in, 0, visit)
	if in.Cond != gen.CondNone {
		c.bytesOf(in, flagOperand, visit)
	}
}

// findWrites fills in c.written, gives the inputs their bytes at the entry, and checks that each variable
// lies where it may and that no operand reaches outside it.
func (c *checker) findWrites() (err error) {
	for id, v := range c.Vars {
		c.written[id] = make([]bool, v.Size)
	}
	c.firstWrites = make([]*visa.Inst, len(c.Vars))
	for _, b := range c.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				c.bytesOf(in, i, func(id visa.VarID, offset int) {
					c.noteMention(in, id, offset)
					switch v := &c.Vars[id]; {
					case offset >= int(v.Size):
						err = fmt.Errorf("line %d: an operand reaches byte %d of %s, which has %d",
							in.Pos.Line, offset, c.name(id), v.Size)
					case c.address[id]%v.Align != 0 || v.Kind == visa.Fixed && c.address[id] != v.Address:
						err = fmt.Errorf("%s is at byte %d, where it may not be", c.name(id), c.address[id])
					case i == 0:
						c.firstWrites[id] = cmp.Or(c.firstWrites[id], in)
					case v.Kind == visa.Fixed && c.firstWrites[id] == nil: // read before any write, so an input
						c.written[id][offset] = true
						c.entry[0][c.base(id)+offset] = id
					}
				})
			}
			if err == nil {
				err = c.checkHalves(in)
			}
			if err != nil {
				return err
			}
			c.writesOf(in, func(id visa.VarID, offset int) { c.written[id][offset] = true })
		}
	}
	return nil
}

// checkHalves makes sure that an instruction which spans two registers, and so runs as two halves, does not
// overwrite in the first what it reads of another variable in the second.
func (c *checker) checkHalves(in *visa.Inst) error {
	half := int(in.ExecSize) / 2
	if in.HasRawOperands() || in.Dst.File != gen.GRF || in.Dst.Var == 0 || half == 0 {
		return nil
	}
	placed := func(o visa.Operand, channels int) gen.Span {
		o.Offset += c.address[o.Var]
		return o.Span(channels)
	}
	isWide := func(o visa.Operand) bool {
		first, last := placed(o, 2*half).Registers(c.Target)
		return last > first
	}
	for _, src := range in.Src {
		isOther := src.File == gen.GRF && src.Var != 0 && src.Var != in.Dst.Var
		if isOther && (isWide(src) || isWide(in.Dst)) && placed(in.Dst, half).Overlaps(placed(src.From(half), half)) {
			return fmt.Errorf("line %d: %s overwrites half of %s before that is read",
				in.Pos.Line, c.name(in.Dst.Var), c.name(src.Var))
		}
	}
	return nil
}

func (c *checker) name(id visa.VarID) string { return fmt.Sprintf("V%d (%s)", id, c.Vars[id].Name) }

// run takes a channel through a block.
func (c *checker) run(block int) (state owners, err error) {
	state = slices.Clone(c.entry[block])
	for _, in := range c.Blocks[block].Insts {
		read := func(id visa.VarID, offset int) {
			if c.written[id][offset] && state[c.base(id)+offset] != id && err == nil {
				err = fmt.Errorf("line %d: byte %d of %s is overwritten before it is read in block %d",
					in.Pos.Line, offset, c.name(id), block)
			}
		}
		for i := 1; i < visa.NumOperands; i++ {
			c.bytesOf(in, i, read)
		}
		if in.Pred.Mode != gen.PredNone {
			c.bytesOf(in, flagOperand, read)
		}
		c.openRegisters(in, state)
		// A table that is indexed may be read whole, though only a part of it has been written.
		if id := in.Written(); in.Begins || c.Vars[id].Kind == visa.Resident && c.firstWrites[id] == in {
			for offset := range int(c.Vars[id].Size) {
				state[c.base(id)+offset] = id
			}
		}
		c.writesOf(in, func(id visa.VarID, offset int) { state[c.base(id)+offset] = id })
		c.applyCall(in, state)
	}
	return state, err
}

// openRegisters gives a piece the whole of each register that in is the first to mention. That is stored whole, though
// only a part of it may have been written. check_pieces.go makes sure that nothing relies on the rest.
func (c *checker) openRegisters(in *visa.Inst, state owners) {
	id, grf := in.Dst.Var, c.Target.GRFBytes
	for register, first := range c.firstMentions[id] {
		for offset := register * grf; first == in && offset < min((register+1)*grf, int(c.Vars[id].Size)); offset++ {
			state[c.base(id)+offset] = id
		}
	}
}

// noteMention fills in c.firstMentions for a byte of an operand.
func (c *checker) noteMention(in *visa.Inst, id visa.VarID, offset int) {
	v := &c.Vars[id]
	if v.PieceOf == 0 || offset >= int(v.Size) {
		return
	}
	if c.firstMentions[id] == nil {
		c.firstMentions[id] = make([]*visa.Inst, registersFor(c.Kernel, v.Size))
	}
	first := &c.firstMentions[id][offset/c.Target.GRFBytes]
	*first = cmp.Or(*first, in)
}

// leave passes a channel's state to the blocks that it may go to, and reports whether that told them anything.
func (c *checker) leave(block int, state owners) (changed bool) {
	for _, to := range c.logicalSuccessors(block) {
		arriving := state
		if c.parksOnTheWay(block, to) {
			arriving = c.afterParking(block, to, state)
		}
		if c.entry[to] == nil {
			c.entry[to] = slices.Clone(arriving)
			changed = true
		}
		for i, id := range arriving {
			if had := c.entry[to][i]; had != id && had != contested {
				c.entry[to][i] = contested
				changed = true
			}
		}
	}
	return changed
}

// parksOnTheWay reports whether a channel waits between two blocks. A forward goto parks the channels that take it, and
// a backward one those that do not.
func (c *checker) parksOnTheWay(block, to int) bool {
	branch := c.Blocks[block].Branch()
	if branch == nil || branch.Op != gen.Goto {
		return false
	}
	backward := int(branch.Target) <= block
	return backward != (to == int(branch.Target))
}

func (c *checker) logicalSuccessors(block int) (successors []int) {
	b := c.Blocks[block]
	branch := b.Branch()
	if branch != nil {
		successors = append(successors, int(branch.Target))
	}
	if block+1 < len(c.Blocks) && (branch == nil || branch.Conditional() && !takenByAll(b)) {
		successors = append(successors, block+1)
	}
	return successors
}

// takenByAll recognizes Gen9's unconditional goto, whose flag has just been cleared.
func takenByAll(b *visa.Block) bool {
	n := len(b.Insts)
	if n < 2 {
		return false
	}
	clearing, branch := b.Insts[n-2], b.Insts[n-1]
	return clearing.Dst.File == gen.FlagFile && clearing.Dst.Var == branch.Flag && clearing.Src[0].IsImm()
}

// afterParking is what is left of a channel's state once it has been parked at join.
func (c *checker) afterParking(from, join int, state owners) owners {
	if c.parked[from] == nil {
		c.parked[from] = c.writesBefore(from, join)
	}
	left := slices.Clone(state)
	for i, id := range c.parked[from] {
		if id != 0 && id != left[i] {
			left[i] = contested
		}
	}
	return left
}

// writesBefore collects the writes of all that the thread can run between leaving from and reaching join.
func (c *checker) writesBefore(from, join int) owners {
	writes := make(owners, len(c.entry[0]))
	for _, b := range c.blocksBefore(from, join) {
		for _, in := range b.Insts {
			c.applyCall(in, writes)
			c.writesOf(in, func(id visa.VarID, offset int) {
				if owner := &writes[c.base(id)+offset]; *owner == 0 {
					*owner = id
				} else if *owner != id {
					*owner = contested
				}
			})
		}
	}
	return writes
}

// blocksBefore lists those that the thread can run between leaving from and reaching join.
func (c *checker) blocksBefore(from, join int) (blocks []*visa.Block) {
	seen, work := map[int]bool{}, []int{from}
	for len(work) > 0 {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		for _, next := range append(c.logicalSuccessors(block), block+1) {
			if next < join && !seen[next] {
				seen[next] = true
				work, blocks = append(work, next), append(blocks, c.Blocks[next])
			}
		}
	}
	return blocks
}
