package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// CopyForExits keeps uniform the values of a loop that are read after channels have left it at different times.
//
// Each channel must find there the value from its own last iteration, so such a value varies, and with it all that the
// loop computes from it. The pass gives the readers outside a copy. Only the copy then varies: it is written under the
// mask, so a channel that has left keeps what it had.
//
//	loop:  %i = phi [ 0, %entry ], [ %next, %loop ]    uniform, as are the address and the load
//	       %last = freeze %i                           varies
//	       %key = load table[%i]
//	       ...
//	       br i1 %found, label %done, label %loop
//	done:  store %last
//
// It runs last, since Simplify would take the copy away, and leaves the order of blocks alone.
func CopyForExits(f *ir.Func) (changed bool) {
	before := f.Edits()
	if !hasLoops(f) {
		return f.Edits() > before
	}
	c := &exitCopier{nest: analysis.Loops(f), varying: analysis.FindVarying(f), users: f.Users()}
	mayDiverge := make([]bool, f.NumBlocks()) // by a loop's header
	for _, b := range f.Blocks {
		for l := c.nest.Innermost(b); l != nil && c.varying.Has(b.Terminator()) && !mayDiverge[l.Header.ID]; l = l.Parent {
			mayDiverge[l.Header.ID] = true
		}
	}
	for _, b := range f.Blocks {
		loop := c.nest.Innermost(b)
		if loop == nil || !mayDiverge[loop.Header.ID] {
			continue
		}
		var copies []*ir.Value
		for _, v := range b.Instrs {
			if c.isWorthCopying(loop, v) {
				copies = append(copies, c.copyFor(loop, v))
			}
		}
		b.Insert(len(b.Instrs)-1, copies...)
	}
	f.Renumber()
	return f.Edits() > before
}

type exitCopier struct {
	nest    *analysis.LoopNest
	varying analysis.Varying
	users   ir.Users
}

func (c *exitCopier) isWorthCopying(loop *analysis.Loop, v *ir.Value) bool {
	isOutside := func(user *ir.Value) bool { return !c.nest.Defines(loop, user) }
	if !isWord(v.Type) && !v.Type.IsFloat() || c.varying.Has(v) || !slices.ContainsFunc(c.users.Of(v), isOutside) {
		return false
	}
	// The copy costs a move in each iteration. More than a counter's phi, its step and its test must stay uniform for it.
	const worthAMove = 4
	kept := []*ir.Value{v}
	for i := 0; i < len(kept); i++ {
		for _, user := range c.users.Of(kept[i]) {
			if isOutside(user) || c.varying.Has(user) || user.Op.IsTerminator() || slices.Contains(kept, user) {
				continue
			}
			kept = append(kept, user)
			if len(kept) == worthAMove || user.Effects() != 0 {
				return true
			}
		}
	}
	return false
}

// copyFor makes a copy of v, which is in no block yet, and hands it to v's users outside loop.
func (c *exitCopier) copyFor(loop *analysis.Loop, v *ir.Value) *ir.Value {
	last := v.Block.Func.NewValue(ir.OpFreeze, v.Type, v)
	last.Name, last.Pos = v.Name, v.Pos
	for _, user := range c.users.Of(v) {
		for i, arg := range user.Args {
			if arg == v && !c.nest.Defines(loop, user) {
				user.SetArg(i, last)
			}
		}
	}
	return last
}
