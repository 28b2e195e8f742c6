package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// Uniformity says which values are the same in all the channels of a thread that compute them.
//
// The analysis starts with every value uniform, and marks those that vary until nothing changes. A value
// varies for one of three reasons:
//
//   - Data dependence: an operand varies. This starts from the work-item's ID, atomics and their like.
//   - Sync dependence: it is a phi at a join, where channels that a varying branch sent different ways meet again.
//   - Temporal divergence: it is read after a loop with a divergent exit. Channels leave such a loop in
//     different iterations, each with the value from its own last one.
//
// The first follows uses. The other two are found by propagating labels, much as in Rosemann, Moll and Hack,
// "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow Graphs" (POPL 2021). Each successor
// of a varying branch gets a label of its own. Blocks are then visited in order, and hand their label to their
// successors. A block that is handed two different labels is a join, and takes a new one. The walk ends when
// only one labelled block is left to visit, since all the channels have then reconverged.
//
//	entry: %c = icmp ult i32 %id, 4      varies, because %id does
//	       br i1 %c, label %a, label %b  gives %a the label 1, and %b the label 2
//	a:     br label %end                 hands 1 to %end
//	b:     br label %end                 hands 2 to %end, which makes it a join
//	end:   %x = phi [ 7, %a ], [ 9, %b ] varies, although both its operands are constants
//
// A label that reaches the back edge of a loop around the branch, while another is still open, shows that some
// channels go round again and others do not. That loop has a divergent exit.
//
//	loop:  %i = phi [ 0, %entry ], [ %next, %loop ]
//	       %next = add i32 %i, 1                     would be uniform, were it not read after the loop
//	       %more = icmp ult i32 %next, %id           varies, so the exit is divergent
//	       br i1 %more, label %loop, label %done
//	done:  store i32 %next, ptr %p
//
// The walk needs the order in which the thread runs the blocks, which isel.Layout gives: loops are contiguous, and
// each has a single back edge at its end. In a loop with several entries, every block is taken to be a join.
//
// Each walk may cross the whole function, so a state machine of gotos or a very deep nest would take quadratic time.
// The walks therefore share a budget. Once that is spent, every block is a join and every loop has a divergent exit.
type Uniformity struct {
	varying []bool
	// divergentExit marks the headers of the loops that channels may leave in different iterations.
	divergentExit []bool
}

// Uniform reports whether v is the same in all channels. A branch is uniform if they all go one way.
func (u *Uniformity) Uniform(v *ir.Value) bool { return v.IsConstant() || !u.varying[v.ID] }

// HasDivergentExit reports whether channels may leave a loop in different iterations.
func (u *Uniformity) HasDivergentExit(l *Loop) bool { return u.divergentExit[l.Header.ID] }

// FindUniform analyses a function whose blocks are laid out as described and numbered in that order.
func FindUniform(f *ir.Func, loops *LoopNest, users ir.Users) *Uniformity {
	result := &Uniformity{varying: make([]bool, f.NumValues()), divergentExit: make([]bool, len(f.Blocks))}
	d := &divergence{
		Uniformity: result, f: f, loops: loops, users: users,
		labels: make([]int, len(f.Blocks)), joins: make([]bool, len(f.Blocks)), budget: visitsPerBlock * len(f.Blocks),
	}
	d.markSources()
	// Branches wait for values, so that followBranch knows of as many other varying branches as it can.
	d.propagate()
	for len(d.branches) > 0 {
		origin := d.branches[len(d.branches)-1]
		d.branches = d.branches[:len(d.branches)-1]
		d.followBranch(origin)
		if d.budget < 0 {
			d.assumeTheWorst()
			break
		}
		d.propagate()
	}
	return d.Uniformity
}

// visitsPerBlock is enough for varying branches that are nested some hundreds deep.
const visitsPerBlock = 256

// assumeTheWorst marks all that any branch could make vary, so that none needs to be followed.
func (d *divergence) assumeTheWorst() {
	for _, b := range d.f.Blocks {
		d.markJoin(b)
	}
	for _, l := range d.loops.Loops {
		d.markReadsAfter(l)
	}
	d.propagate()
}

// markSources marks the values that vary whatever their operands are.
func (d *divergence) markSources() {
	for _, param := range d.f.Params {
		if !d.f.Kernel || param.ParamAttrs().Varying {
			d.mark(param)
		}
	}
	for v := range d.f.Instructions {
		if alwaysVaries(v) {
			d.mark(v)
		}
	}
}

// propagate marks all that depends on the values that have been found to vary.
func (d *divergence) propagate() {
	for len(d.work) > 0 {
		v := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		if v.Op.IsTerminator() {
			d.branches = append(d.branches, v.Block)
		}
		for _, user := range d.users.Of(v) {
			if inheritsVariance(user, v) {
				d.mark(user)
			}
		}
	}
}

func alwaysVaries(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAlloca, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpCall:
		return true
	case ir.OpIntrinsic:
		switch v.Intrinsic() {
		case ir.LocalID, ir.LaneID, ir.PrivateAddress, ir.ArrayLoad, ir.ArrayStore,
			ir.SurfaceAtomic, ir.SurfaceCmpXchg,
			ir.ImageSample, ir.ImageLoad, ir.ImageStore, ir.ImageBlockLoad,
			ir.WavePrefix, ir.WaveClustered, ir.QuadPrefix, ir.ShuffleDown, ir.BlockLoad, ir.MatrixMad,
			ir.SplitMatrixMad, ir.Block2DLoad:
			return true
		}
		return v.Intrinsic().IsStageOperation() && !v.IsIntrinsic(ir.ConstantBlock)
	}
	return false
}

// inheritsVariance reports whether user varies because its operand does.
func inheritsVariance(user, operand *ir.Value) bool {
	switch {
	case user.IsIntrinsic(ir.WaveAll): // every channel gets the one result
		return false
	case user.IsIntrinsic(ir.WaveShuffle): // all that read the same channel get the same value
		return user.Args[1] == operand
	}
	return true
}

type divergence struct {
	*Uniformity
	f     *ir.Func
	loops *LoopNest
	users ir.Users
	work  []*ir.Value
	// branches has the blocks whose varying branches are yet to be followed.
	branches []*ir.Block
	// joins marks the blocks where diverged channels meet.
	joins []bool

	// labels has, by ID, the label of each open block: one that diverged channels are heading for, and that
	// the walk has yet to visit. Others have 0. open counts the open blocks.
	labels          []int
	open, lastLabel int
	// budget counts the visits to blocks that are left.
	budget int
}

func (d *divergence) mark(v *ir.Value) {
	if !d.varying[v.ID] {
		d.varying[v.ID] = true
		d.work = append(d.work, v)
	}
}

func (d *divergence) newLabel() int {
	d.lastLabel++
	return d.lastLabel
}

// arrive hands a label to b.
func (d *divergence) arrive(b *ir.Block, label int) {
	switch d.labels[b.ID] {
	case 0:
		d.labels[b.ID] = label
		d.open++
	case label: // the same channels, by another way
	default:
		d.labels[b.ID] = d.newLabel()
		d.markJoin(b)
	}
}

func (d *divergence) markJoin(b *ir.Block) {
	if !d.joins[b.ID] {
		d.joins[b.ID] = true
		for _, phi := range b.Phis() {
			d.mark(phi)
		}
	}
}

// followBranch propagates labels from the varying branch at the end of origin.
func (d *divergence) followBranch(origin *ir.Block) {
	for _, succ := range origin.Succs {
		if succ.ID > origin.ID {
			d.arrive(succ, d.newLabel())
		} else {
			d.markDivergentExit(d.loops.Innermost(succ), origin)
		}
	}
	for id := origin.ID + 1; d.open > 0 && d.budget >= 0; id++ {
		d.budget--
		b, label := d.f.Blocks[id], d.labels[id]
		if label == 0 {
			continue
		}
		d.labels[id] = 0
		d.open--
		if d.open == 0 {
			return
		}
		// Channels may enter such a loop at different blocks, and meet anywhere in it.
		irreducible := d.irreducibleAround(b, origin)
		if irreducible != nil {
			for _, member := range irreducible.Blocks {
				d.markJoin(member)
			}
			d.markDivergentExit(irreducible, b)
		}
		for _, succ := range b.Succs {
			if succ.ID > b.ID {
				d.arrive(succ, label)
			} else if succ.ID <= origin.ID {
				// Some channels go round again while others are already past the loop.
				d.markDivergentExit(d.loops.Innermost(succ), b)
			}
		}
		if irreducible == nil && d.divergesToOpenBlocks(b) {
			d.labels[b.Succs[0].ID], d.labels[b.Succs[1].ID] = 0, 0
			d.open = 0
		}
	}
}

// divergesToOpenBlocks reports whether b has a varying branch to just the blocks that are open. Following that
// one then finds all that is left to find, which keeps a run of early exits from taking quadratic time.
func (d *divergence) divergesToOpenBlocks(b *ir.Block) bool {
	return d.open == 2 && len(b.Succs) == 2 && b.Succs[0] != b.Succs[1] && d.varying[b.Terminator().ID] &&
		d.labels[b.Succs[0].ID] != 0 && d.labels[b.Succs[1].ID] != 0
}

// irreducibleAround is the largest loop with several entries that holds b but not origin, or nil.
func (d *divergence) irreducibleAround(b, origin *ir.Block) (found *Loop) {
	for l := d.loops.Innermost(b); l != nil && l.Header.ID > origin.ID; l = l.Parent {
		if l.Irreducible {
			found = l
		}
	}
	return found
}

// markDivergentExit handles a loop that channels leave in different iterations, and so by any of its exits.
func (d *divergence) markDivergentExit(l *Loop, current *ir.Block) {
	last := l.Blocks[len(l.Blocks)-1].ID
	d.budget -= len(l.Blocks)
	for _, b := range l.Blocks {
		for _, succ := range b.Succs {
			if succ.ID > max(last, current.ID) {
				d.arrive(succ, d.newLabel())
			}
		}
	}
	d.markReadsAfter(l)
}

// markReadsAfter gives a loop a divergent exit, which makes the values that are read after it vary.
func (d *divergence) markReadsAfter(l *Loop) {
	if d.divergentExit[l.Header.ID] {
		return
	}
	d.divergentExit[l.Header.ID] = true
	last := l.Blocks[len(l.Blocks)-1].ID
	for _, b := range l.Blocks {
		for _, v := range b.Instrs {
			// Users are in program order, so the first and the last show whether any is outside.
			users := d.users.Of(v)
			if len(users) > 0 && (users[0].Block.ID < l.Header.ID || users[len(users)-1].Block.ID > last) {
				d.markEscaping(v)
			}
		}
	}
}

// markEscaping marks a value that is read after its loop. A vector under construction has no
// register of its own, so it is its elements that must keep each channel's value.
func (d *divergence) markEscaping(v *ir.Value) {
	d.mark(v)
	for ; v.Op == ir.OpInsertElement; v = v.Args[0] {
		if element := v.Args[1]; element.Block != nil {
			d.mark(element)
		}
	}
}
