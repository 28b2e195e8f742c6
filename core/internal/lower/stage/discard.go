package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A pixel that is discarded runs on as a helper, since its neighbours may need it for derivatives.
// So a discard only clears a variable, which masks the writes at the end and guards each store.

// quadPixels is the size of a quad, the two by two pixels between which derivatives are taken.
const quadPixels = 4

// needsQuad reports whether v reads its neighbours' values, as a derivative and an implicit level of detail do.
func needsQuad(v *ir.Value) bool { return v.Op == ir.OpIntrinsic && v.Effects()&ir.Convergent != 0 }

// exitAfterDiscards leaves the shader after a discard that a loop follows, which may count on that to
// end. A pixel goes at once if no derivative is still to come, and otherwise with the last of its quad, or
// with DiscardEnds not at all: see endLoopsWhenDead.
func (p *pixel) exitAfterDiscards() {
	loops := analysis.Loops(p.f)
	beforeLoop := analysis.Reaching(p.f, func(b *ir.Block) bool { return loops.Depth(b) > 0 })
	beforeQuad := analysis.Reaching(p.f, func(b *ir.Block) bool { return slices.ContainsFunc(b.Instrs, needsQuad) })
	// waitsForQuad has an entry for each discard that leaves the shader.
	waitsForQuad := map[*ir.Value]bool{}
	for v := range p.f.Instructions {
		if v.IsIntrinsic(ir.Discard) && beforeLoop[v.Block.ID] {
			waitsForQuad[v] = beforeQuad[v.Block.ID]
		}
	}
	if len(waitsForQuad) == 0 {
		return
	}
	p.splitExit()
	for discard, waits := range waitsForQuad {
		if waits && p.settings.DiscardEnds {
			p.lingering = p.live
			delete(waitsForQuad, discard)
		}
	}
	exits := func(v *ir.Value) bool {
		_, ok := waitsForQuad[v]
		return ok
	}
	p.f.ExpandWithBranches(exits, func(b *ir.Builder, v *ir.Value) *ir.Value {
		b.Like(v, ir.Void, v.Args...)
		dead := v.Args[0]
		if waitsForQuad[v] {
			dead = p.isQuadDead(b)
		}
		rest := p.f.NewBlock("kept")
		b.CondBr(dead, p.exit, rest)
		b.Block = rest
		return nil
	})
}

// endLoopsWhenDead has a discarded pixel break out of each loop that it might otherwise go round forever, as Mesa's code
// for OpenGL does. A loop that takes all channels equally long, or none very long, keeps its helpers, and so its derivatives.
// It runs when the inputs are parameters, since those say what varies.
func (s *Shader) endLoopsWhenDead() {
	loops := analysis.Loops(s.f)
	uniformity := analysis.FindUniform(s.f, loops, s.f.Users())
	const fewTrips = 1024
	isShared := func(v *ir.Value) bool { return v.IsConstant() || uniformity.Uniform(v) }
	unbounded := slices.DeleteFunc(slices.Clone(loops.Loops), func(loop *analysis.Loop) bool {
		trips := loops.TripCount(loop)
		isCounted := trips.Exiting != nil && trips.Counter.Step.Op == ir.OpConst && (trips.Pred != ir.NE || trips.Count != 0)
		isOutside := func(b *ir.Block) bool { return !loops.Contains(loop, b) }
		leavesElsewhere := func(b *ir.Block) bool { return b != trips.Exiting && slices.ContainsFunc(b.Succs, isOutside) }
		isSameForAll := isCounted && !trips.IsPart && isShared(trips.Counter.Start) && isShared(trips.Bound) &&
			!slices.ContainsFunc(loop.Blocks, leavesElsewhere)
		return isSameForAll || trips.Count != 0 && trips.Count <= fewTrips
	})
	var untested []*ir.Block
	for _, loop := range unbounded {
		test := loop.Header
		if _, latch := loops.EntryAndLatch(loop); latch != nil && loops.StayingEdge(loop, test) < 0 {
			test = latch
		}
		if edge := loops.StayingEdge(loop, test); edge >= 0 {
			s.breakWhenDead(test, edge == 0)
		} else {
			untested = append(untested, loop.Header)
		}
	}
	for _, header := range untested {
		rest := header.Split(len(header.Phis()), "kept")
		b := ir.NewBuilder(header, rest.Terminator().Pos)
		b.CondBr(load(b, s.lingering), rest, s.exit)
	}
}

// breakWhenDead adds to the test at the end of a block that may leave a loop.
func (s *Shader) breakWhenDead(block *ir.Block, staysIfTrue bool) {
	branch := block.Terminator()
	block.Instrs = block.Instrs[:len(block.Instrs)-1]
	b := ir.NewBuilder(block, branch.Pos)
	live := load(b, s.lingering)
	if staysIfTrue {
		branch.Args[0] = b.Binary(ir.OpAnd, branch.Args[0], live)
	} else {
		branch.Args[0] = b.Binary(ir.OpOr, branch.Args[0], b.Not(live))
	}
	block.Instrs = append(block.Instrs, branch)
}

// isQuadDead counts the quad's helpers. A channel that is elsewhere adds nothing to the sum, and so keeps its quad going.
func (p *pixel) isQuadDead(b *ir.Builder) *ir.Value {
	isHelper := b.Cast(ir.OpZExt, b.Not(p.isNoHelper(b)), ir.I32)
	sum := ir.ConstInt(ir.I8, int64(ir.WaveSum))
	helpers := b.Intrinsic(ir.WaveClustered, ir.I32, isHelper, sum, int32Const(quadPixels), int32Const(0))
	return b.CompareInt(ir.EQ, helpers, quadPixels)
}

// isNoHelper holds for a pixel that the triangle covers and that has not been discarded.
func (p *pixel) isNoHelper(b *ir.Builder) *ir.Value {
	return b.Binary(ir.OpAnd, load(b, p.live), b.CompareInt(ir.NE, p.value(program.PixelCoverage), 0))
}
