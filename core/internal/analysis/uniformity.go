package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// Uniformity says which values are the same in all the channels of a thread that compute them.
//
// A value varies for one of three reasons. It may depend on one that does, starting from the
// work-item's ID. It may be a phi where channels that a varying branch parted come together again.
// Or it may be read after a loop that channels leave at different times, each with the value from
// its own last iteration.
//
// The last two are found by following the parted channels forward in the order of the blocks,
// labelling each block with the way that reached it, until only one way is left. That needs the
// order in which the thread runs them: loops contiguous, and each with a single back edge at its end.
type Uniformity struct {
	varying []bool
	// ragged marks the headers of the loops that channels leave apart.
	ragged []bool
}

// Uniform reports whether v is the same in all channels. A branch is uniform if they all go one way.
func (u *Uniformity) Uniform(v *ir.Value) bool { return v.IsConstant() || !u.varying[v.ID] }

// Ragged reports whether channels may leave a loop in different iterations.
func (u *Uniformity) Ragged(l *Loop) bool { return u.ragged[l.Header.ID] }

// FindUniform analyses a function whose blocks are laid out as described and numbered in that order.
func FindUniform(f *ir.Func, loops *LoopNest, users ir.Users) *Uniformity {
	d := &divergence{
		Uniformity: &Uniformity{make([]bool, f.NumValues()), make([]bool, len(f.Blocks))}, f: f, loops: loops, users: users,
		ways: make([]int, len(f.Blocks)), joins: make([]bool, len(f.Blocks)),
	}
	for _, param := range f.Params {
		if !f.Kernel || param.ParamAttrs().Varying {
			d.mark(param)
		}
	}
	for v := range f.Instructions {
		if alwaysVaries(v) {
			d.mark(v)
		}
	}
	// Branches wait for values, so that follow knows of as many other varying branches as it can.
	for d.spread(); len(d.branches) > 0; d.spread() {
		origin := d.branches[len(d.branches)-1]
		d.branches = d.branches[:len(d.branches)-1]
		d.follow(origin)
	}
	return d.Uniformity
}

// spread marks all that depends on the values that have been found to vary.
func (d *divergence) spread() {
	for len(d.work) > 0 {
		v := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		if v.Op.IsTerminator() {
			d.branches = append(d.branches, v.Block)
		}
		for _, user := range d.users.Of(v) {
			if passesOn(user, v) {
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
		case ir.LocalID, ir.LaneID, ir.PrivateAddress, ir.SurfaceAtomic, ir.SurfaceCmpXchg,
			ir.ImageSample, ir.ImageLoad, ir.ImageStore, ir.ImageBlockLoad,
			ir.WavePrefix, ir.WaveClustered, ir.QuadPrefix, ir.ShuffleDown, ir.BlockLoad, ir.MatrixMad:
			return true
		}
		return v.Intrinsic().IsStageOperation() && !v.IsIntrinsic(ir.ConstantBlock)
	}
	return false
}

// passesOn reports whether user varies because its operand does.
func passesOn(user, operand *ir.Value) bool {
	return !user.IsIntrinsic(ir.WaveAll) && (!user.IsIntrinsic(ir.WaveShuffle) || user.Args[1] == operand)
}

type divergence struct {
	*Uniformity
	f     *ir.Func
	loops *LoopNest
	users ir.Users
	work  []*ir.Value
	// branches has the blocks whose varying branches are yet to be followed.
	branches []*ir.Block
	// joins marks the blocks where parted channels meet.
	joins []bool

	// ways labels the blocks that parted channels are heading for. open counts them.
	ways          []int
	open, lastWay int
}

func (d *divergence) mark(v *ir.Value) {
	if !d.varying[v.ID] {
		d.varying[v.ID] = true
		d.work = append(d.work, v)
	}
}

func (d *divergence) newWay() int {
	d.lastWay++
	return d.lastWay
}

// reach records that channels come to b by this way.
func (d *divergence) reach(b *ir.Block, way int) {
	switch d.ways[b.ID] {
	case 0:
		d.ways[b.ID] = way
		d.open++
	case way:
	default:
		d.ways[b.ID] = d.newWay()
		d.join(b)
	}
}

func (d *divergence) join(b *ir.Block) {
	if !d.joins[b.ID] {
		d.joins[b.ID] = true
		for _, phi := range b.Phis() {
			d.mark(phi)
		}
	}
}

// follow traces the channels that the branch at the end of origin parts.
func (d *divergence) follow(origin *ir.Block) {
	for _, succ := range origin.Succs {
		if succ.ID > origin.ID {
			d.reach(succ, d.newWay())
		} else {
			d.leaveApart(d.loops.Innermost(succ), origin)
		}
	}
	for id := origin.ID + 1; d.open > 0; id++ {
		b, way := d.f.Blocks[id], d.ways[id]
		if way == 0 {
			continue
		}
		d.ways[id] = 0
		if d.open--; d.open == 0 {
			return
		}
		tangle := d.irreducibleAround(b, origin)
		if tangle != nil {
			for _, member := range tangle.Blocks {
				d.join(member)
			}
			d.leaveApart(tangle, b)
		}
		for _, succ := range b.Succs {
			if succ.ID > b.ID {
				d.reach(succ, way)
			} else if succ.ID <= origin.ID {
				// Some channels go round again while others are already past the loop.
				d.leaveApart(d.loops.Innermost(succ), b)
			}
		}
		if tangle == nil && d.partsAlike(b) {
			d.ways[b.Succs[0].ID], d.ways[b.Succs[1].ID], d.open = 0, 0, 0
		}
	}
}

// partsAlike reports whether b has a varying branch to just the blocks that are open. Following that one
// then finds all that is left to find, which keeps a run of early exits from taking quadratic time.
func (d *divergence) partsAlike(b *ir.Block) bool {
	return d.open == 2 && len(b.Succs) == 2 && b.Succs[0] != b.Succs[1] && d.varying[b.Terminator().ID] &&
		d.ways[b.Succs[0].ID] != 0 && d.ways[b.Succs[1].ID] != 0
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

// leaveApart handles a loop that channels leave in different iterations, and so by any of its exits.
func (d *divergence) leaveApart(l *Loop, current *ir.Block) {
	last := l.Blocks[len(l.Blocks)-1].ID
	for _, b := range l.Blocks {
		for _, succ := range b.Succs {
			if succ.ID > max(last, current.ID) {
				d.reach(succ, d.newWay())
			}
		}
	}
	if d.ragged[l.Header.ID] {
		return
	}
	d.ragged[l.Header.ID] = true
	for _, b := range l.Blocks {
		for _, v := range b.Instrs {
			if users := d.users.Of(v); len(users) > 0 && (users[len(users)-1].Block.ID > last || users[0].Block.ID < l.Header.ID) {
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
