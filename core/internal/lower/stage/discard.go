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
// end. A pixel goes at once if no derivative is still to come, and otherwise with the last of its quad.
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
