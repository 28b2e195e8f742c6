package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A pixel that is discarded runs on as a helper, since its neighbours may need it for derivatives.
// So a discard only clears a variable, which masks the writes at the end and guards each store.

func needsQuad(v *ir.Value) bool {
	return v.Op == ir.OpIntrinsic && v.Effects()&ir.Convergent != 0 &&
		(!v.IsIntrinsic(ir.SampleTexture) || ir.SampleOp(v.Args[0].Imm) < ir.SampleAtLevel)
}

// stopDeadPixels leaves the shader after a discard that a loop follows, which may count on that to
// end. A pixel goes at once if no derivative is still to come, and otherwise with the last of its quad.
func (p *pixel) stopDeadPixels() {
	loops := analysis.Loops(p.f)
	beforeLoop := reaching(p.f, func(b *ir.Block) bool { return loops.Depth(b) > 0 })
	beforeQuad := reaching(p.f, func(b *ir.Block) bool { return slices.ContainsFunc(b.Instrs, needsQuad) })
	stops := map[*ir.Value]bool{}
	for v := range p.f.Instructions {
		if v.IsIntrinsic(ir.Discard) && beforeLoop[v.Block.ID] {
			stops[v] = beforeQuad[v.Block.ID]
		}
	}
	if len(stops) == 0 {
		return
	}
	last := p.exit
	p.exit = last.Split(len(last.Instrs)-1, "end")
	ir.NewBuilder(last, p.exit.Terminator().Pos).Br(p.exit)
	p.f.ExpandWithBranches(func(v *ir.Value) bool { _, ok := stops[v]; return ok }, func(b *ir.Builder, v *ir.Value) *ir.Value {
		dead := b.Like(v, ir.Void, v.Args...).Args[0]
		if stops[v] {
			// A channel that is elsewhere adds nothing to the sum, and so keeps its quad going.
			one := b.Cast(ir.OpZExt, b.Not(p.isShown(b)), ir.I32)
			dead = b.CompareInt(ir.EQ, b.Intrinsic(ir.WaveClustered, ir.I32, one, ir.ConstInt(ir.I8, int64(ir.WaveSum)), number(4), number(0)), 4)
		}
		rest := p.f.NewBlock("kept")
		b.CondBr(dead, p.exit, rest)
		b.Block = rest
		return nil
	})
}

// reaching marks, by ID, the blocks that lead to one that matches.
func reaching(f *ir.Func, matches func(*ir.Block) bool) []bool {
	marks := make([]bool, f.NumBlocks())
	work := slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ir.Block) bool { return !matches(b) })
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !marks[b.ID] {
			marks[b.ID], work = true, append(work, b.Preds...)
		}
	}
	return marks
}

// isVisible reports whether v writes memory that outlives the pixel.
func isVisible(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpStore:
		return isShared(v.Args[1])
	case v.Op == ir.OpAtomicRMW, v.Op == ir.OpCmpXchg, v.IsIntrinsic(ir.MemCopy), v.IsIntrinsic(ir.MemMove), v.IsIntrinsic(ir.MemSet):
		return isShared(v.Args[0])
	}
	return false
}

func isShared(pointer *ir.Value) bool {
	if object := analysis.ObjectOf(pointer); object != nil {
		return object.Op != ir.OpAlloca
	}
	return pointer.Type.Space != ir.PrivateSpace
}

func (p *pixel) isShown(b *ir.Builder) *ir.Value {
	return b.Binary(ir.OpAnd, load(b, p.live), b.CompareInt(ir.NE, p.value(program.PixelCoverage), 0))
}

// guard keeps helpers from writing. An atomic operation gives them zero.
func (p *pixel) guard(b *ir.Builder, v *ir.Value) *ir.Value {
	shown, after := p.f.NewBlock("shown"), p.f.NewBlock("next")
	b.CondBr(p.isShown(b), shown, after)
	b.Block = shown
	done := b.Like(v, v.Type, v.Args...)
	b.Br(after)
	if b.Block = after; v.Type == ir.Void {
		return nil
	}
	return b.Emit(ir.OpPhi, v.Type, ir.Zero(v.Type), done)
}

// confine keeps a store at a computed index inside its private array. A helper's index may be out of
// bounds, and the array of the next pixel lies there.
func confine(b *ir.Builder, store *ir.Value) {
	var steps []*ir.Value
	array := store.Args[1]
	for ; array.IsPtrAdd(); array = array.Args[0] {
		steps = append(steps, array.Args[1])
	}
	if array.Op != ir.OpAlloca || len(array.Args) > 0 || !slices.ContainsFunc(steps, func(step *ir.Value) bool { return !step.IsConstant() }) {
		return
	}
	offset := number(0)
	for _, step := range steps {
		offset = b.Binary(ir.OpAdd, offset, b.Resize(ir.OpSExt, step, ir.I32))
	}
	last := max(array.ElemType().Size()-store.Args[0].Type.StoreSize(), 0) &^ (min(store.Align(), array.Align()) - 1)
	store.Args[1] = b.PtrAdd(array, b.Resize(ir.OpZExt, b.Intrinsic(ir.UMin, ir.I32, offset, number(last)), ir.I64))
}
