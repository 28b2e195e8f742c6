package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxCFGRounds bounds the sweeps, of which each nested conditional may need one more.
const maxCFGRounds = 16

// SimplifyCFG removes branches: those that have one outcome, those that lead only to another, and
// those round code so short that it is cheaper to run it for all work-items and select the result.
func SimplifyCFG(f *ir.Func) (changed bool) {
	before := f.Edits()
	for range maxCFGRounds {
		f.SortBlocks()
		if len(f.Blocks) == 1 {
			break
		}
		c := &cfgSimplifier{f: f, isHeader: findHeaders(f)}
		progress := c.sweep(foldBranch, mergeSuccessor, ifConvert, c.mergeBranches)
		if !progress {
			// These destroy the shapes that the others look for, so they wait until none is left.
			progress = c.sweep(c.bypassEmpty, c.threadJumps)
		}
		f.SortBlocks()
		f.Resolve()
		if !progress {
			break
		}
	}
	return f.Edits() > before
}

type cfgSimplifier struct {
	f *ir.Func
	// isHeader marks the targets of back edges. Their edges stay, so that loops keep their shape.
	isHeader []bool
	uses     []int32
}

// cfgRule changes the graph around a block if it can, and reports whether it did.
type cfgRule func(*ir.Block) bool

// sweep applies rules to each block until none has more to do there, or nothing leads to it.
func (c *cfgSimplifier) sweep(rules ...cfgRule) (changed bool) {
	for _, b := range c.f.Blocks {
		for again := true; again && (len(b.Preds) > 0 || b == c.f.Entry()); {
			again = applyFirst(rules, b)
			changed = changed || again
		}
	}
	return changed
}

// applyFirst tries rules in turn until one applies, and reports whether any did.
func applyFirst(rules []cfgRule, b *ir.Block) bool {
	for _, rule := range rules {
		applied := rule(b)
		if applied {
			return true
		}
	}
	return false
}

// foldBranch turns a branch whose outcome is known, or makes no difference, into a jump.
func foldBranch(b *ir.Block) bool {
	branch := b.Terminator()
	if branch.Op != ir.OpCondBr && branch.Op != ir.OpSwitch {
		return false
	}
	branch.ResolveArgs()
	switch on := branch.Args[0]; {
	case on.Op == ir.OpConst && branch.Op == ir.OpCondBr:
		keepOnlySucc(b, takenEdge(on))
		branch.SetUnrollHint(ir.NoUnrollHint) // its loop may have gone, and the hint is not for the one around it
	case on.Op == ir.OpConst:
		// With no such case the index is -1, which leads to the default, edge 0.
		keepOnlySucc(b, 1+slices.IndexFunc(branch.Args[1:], func(label *ir.Value) bool { return label.Imm == on.Imm }))
	case !slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return succ != b.Succs[0] }):
		keepOnlySucc(b, 0)
	default:
		return false
	}
	return true
}

// mergeSuccessor appends to b the block that only it leads to.
func mergeSuccessor(b *ir.Block) bool {
	if b.Terminator().Op != ir.OpBr || len(b.Succs[0].Preds) > 1 || b.Succs[0] == b {
		return false
	}
	next := b.Succs[0]
	if hint := pop(&b.Instrs).UnrollHint(); hint != ir.NoUnrollHint {
		next.Terminator().SetUnrollHint(hint)
	}
	for _, v := range next.Instrs {
		if v.Op == ir.OpPhi {
			v.ReplaceWith(v.Args[0])
		} else {
			appendTo(b, v)
		}
	}
	next.Preds, next.Instrs = nil, nil
	next.MoveSuccs(b)
	return true
}

// bypassEmpty points the edges into a block that only jumps at that jump's target.
func (c *cfgSimplifier) bypassEmpty(b *ir.Block) bool {
	if b.Instrs[0].Op != ir.OpBr || c.isHeader[b.Succs[0].ID] || c.isHeader[b.ID] {
		return false
	}
	changed := false
	// Backwards, because an edge that goes gives its place to the last one.
	for i := len(b.Preds) - 1; i >= 0; i = min(i, len(b.Preds)) - 1 {
		redirected := redirect(b.Preds[i], b, b.Succs[0])
		changed = changed || redirected
	}
	return changed
}

// threadJumps takes the edges that decide a block's branch straight to the outcome. That is how
// a front end leaves && and ||: a phi of constants, and a branch on it.
func (c *cfgSimplifier) threadJumps(b *ir.Block) bool {
	phi, branch := b.Instrs[0], b.Terminator()
	if len(b.Instrs) != 2 || phi.Op != ir.OpPhi || branch.Op != ir.OpCondBr || branch.Args[0] != phi || c.isHeader[b.ID] {
		return false
	}
	if c.uses == nil {
		c.uses = c.f.UseCounts()
	}
	if c.uses[phi.ID] > 1 {
		return false
	}
	changed := false
	for i := len(b.Preds) - 1; i >= 0; i = min(i, len(b.Preds)) - 1 {
		outcome := phi.Args[i]
		if outcome.Op != ir.OpConst {
			continue
		}
		target := b.Succs[takenEdge(outcome)]
		if c.isHeader[target.ID] {
			continue
		}
		redirected := redirect(b.Preds[i], b, target)
		changed = changed || redirected
	}
	return changed
}

// redirect makes pred skip via on its way to target, unless target's phis need to tell the two ways apart.
// They must take no value that via defines.
func redirect(pred, via, target *ir.Block) bool {
	phis, from := target.Phis(), 0
	if len(phis) > 0 {
		from = target.PredIndex(via)
		if slices.Contains(pred.Succs, target) {
			direct := target.PredIndex(pred)
			if slices.ContainsFunc(phis, func(phi *ir.Value) bool { return !ir.Same(phi.Args[direct], phi.Args[from]) }) {
				return false
			}
		}
	}
	pred.SetSucc(slices.Index(pred.Succs, via), target)
	for _, phi := range phis {
		phi.Args = append(phi.Args, phi.Args[from])
	}
	return true
}
