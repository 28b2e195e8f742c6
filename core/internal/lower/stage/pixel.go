package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// A pixel that is discarded runs on as a helper, since its neighbours may need it for derivatives.
// So a discard only clears a variable, which masks the writes at the end and guards each store.

type pixel struct {
	*Shader
	live *ir.Value
	// written has the variables that collect each of Shader.outputs.
	written [graphics.MaxTargets + 1][4]*ir.Value
}

const depthOutput = graphics.MaxTargets

// outputOf is the index in Shader.outputs of what an ir.Output writes.
func outputOf(v *ir.Value) int {
	if v.Args[4].IsInt(int64(graphics.Depth)) {
		return depthOutput
	}
	return int(v.Args[5].Imm)
}

// noteOutput runs before any pass, so that what is written does not depend on what they can prove.
func (s *Shader) noteOutput(v *ir.Value) {
	const named = 1 << 4 // even if with an empty mask
	mask := uint8(0xF)
	if v.Args[6].Op == ir.OpConst {
		mask &= uint8(v.Args[6].Imm)
	}
	s.outputs[outputOf(v)] |= named | mask
}

func (s *Shader) lowerPixel() {
	p := &pixel{Shader: s, live: s.variable("live", ir.ConstBool(true))}
	for output, mask := range s.outputs {
		for c := 0; c < 4 && mask != 0; c++ {
			p.written[output][c] = s.variable(componentName("out", 4*output+c), ir.Zero(ir.Float))
		}
	}
	s.State.Pixel.WritesDepth = s.outputs[depthOutput] != 0
	p.findInputs()
	p.stopDeadPixels()
	s.f.ExpandWithBranches(isVisible, p.guard)
	s.f.Rewrite(p.visit)
	p.recordWrites()
}

func (p *pixel) findInputs() {
	for v := range p.f.Instructions {
		if v.IsIntrinsic(ir.InputComponent) || v.IsIntrinsic(ir.InputAttribute) || v.IsIntrinsic(ir.Interpolate) {
			first, _ := inputComponents(v)
			p.State.Inputs = append(p.State.Inputs, program.Varying(first/4))
		} else if v.IsIntrinsic(ir.SystemValue) && v.Args[0].IsInt(int64(graphics.PrimitiveID)) {
			p.State.Inputs = append(p.State.Inputs, program.PrimitiveID)
		}
	}
	slices.Sort(p.State.Inputs)
	p.State.Inputs = slices.Compact(p.State.Inputs)
}

// inputComponents gives those that a call reads, counted through all attributes.
func inputComponents(v *ir.Value) (first, count int) {
	if first = constant(v, 0, "input"); v.IsIntrinsic(ir.InputAttribute) {
		return 4 * first, 4
	}
	return first, 1
}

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

func (p *pixel) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op == ir.OpRet {
		p.writeTargets(b)
	}
	if v.Op == ir.OpStore {
		confine(b, v)
	}
	if v.Op != ir.OpIntrinsic {
		return v
	}
	switch v.Intrinsic() {
	case ir.InputComponent, ir.InputAttribute:
		first, count := inputComponents(v)
		mode := graphics.Mode(constant(v, 1, "mode"))
		return results(b, v, first, count, func(component int) *ir.Value { return p.interpolate(b, component, mode) })
	case ir.Interpolate:
		return p.plane(b, constant(v, 0, "input"), b.Extract(v.Args[1], 0), b.Extract(v.Args[1], 1))
	case ir.PullCentroidBarys:
		kind := barycentricOf(v, 0) + program.PerspectiveCentroid
		return result(b, v, p.barycentric(kind, 0), p.barycentric(kind, 1))
	case ir.PullSnappedBarys:
		return p.snapped(b, v)
	case ir.SystemValue:
		return result(b, v, p.systemValue(b, graphics.Usage(constant(v, 0, "usage"))))
	case ir.GradientX, ir.GradientY, ir.GradientXFine, ir.GradientYFine:
		return results(b, v, 0, v.Type.Lanes(), func(i int) *ir.Value {
			x := v.Args[0]
			if x.Type.IsVector() {
				x = b.Extract(x, i)
			}
			return b.Like(v, ir.Float, floats(b, v, x)...)
		})
	case ir.Discard:
		p.State.Pixel.Discards = true
		b.Store(b.Binary(ir.OpAnd, load(b, p.live), b.Not(v.Args[0])), p.live, dword)
		return nil
	case ir.Output:
		if outputOf(v) == depthOutput {
			v.Args[6] = number(1) // a scalar has no mask
		}
		for c, x := range floats(b, v, v.Args[:4]...) {
			variable := p.written[outputOf(v)][c]
			b.Store(b.Select(b.CompareInt(ir.NE, b.BinaryInt(ir.OpAnd, v.Args[6], 1<<c), 0), x, load(b, variable)), variable, dword)
		}
		return nil
	case ir.RTWrite:
		return p.rawWrite(b, v)
	}
	return v
}

var valueNames = [...]string{
	program.PixelX: "x", program.PixelY: "y", program.PixelDepth: "depth", program.PixelW: "w", program.PixelCoverage: "coverage",
}

func (p *pixel) value(which program.PixelValue) *ir.Value {
	state, t := &p.State.Pixel, ir.Float
	switch which {
	case program.PixelDepth:
		state.SourceDepth = true
	case program.PixelW:
		state.SourceW = true
	case program.PixelCoverage:
		state.Coverage, t = true, ir.I32
	}
	return p.param("pixel."+valueNames[which], t, program.StageArgument{Area: program.PixelArea, Offset: int(which), Varying: true})
}

var barycentricNames = [...]string{
	program.Perspective: "perspective", program.PerspectiveCentroid: "centroid", program.Linear: "linear", program.LinearCentroid: "linear.centroid",
}

// barycentric is the weight of the second vertex for 0, and of the third for 1.
func (p *pixel) barycentric(kind program.Barycentric, i int) *ir.Value {
	p.State.Pixel.Barycentrics[kind] = true
	where := program.StageArgument{Area: program.BarycentricArea, Offset: 2*int(kind) + i, Varying: true}
	return p.param(numbered(barycentricNames[kind]+".b", i+1), ir.Float, where)
}

func barycentricOf(v *ir.Value, perspective int) program.Barycentric {
	if constant(v, perspective, "choice of perspective") != 0 {
		return program.Perspective
	}
	return program.Linear
}

// setup is a coefficient of a component's plane: p, q, or as the fourth its value at the first vertex.
func (p *pixel) setup(component, coefficient int) (name string, offset int) {
	slot := slices.Index(p.State.Inputs, program.Varying(component/4))
	return componentName("in", component) + "." + "pq c"[coefficient:][:1], (4*slot+component%4)*slotBytes + coefficient*dword
}

func (p *pixel) coefficient(component, i int) *ir.Value {
	name, offset := p.setup(component, i)
	return p.param(name, ir.Float, program.StageArgument{Area: program.InputArea, Offset: offset})
}

var modeBarycentrics = [...]program.Barycentric{
	graphics.PerspectiveCentroid: program.PerspectiveCentroid, graphics.Linear: program.Linear, graphics.LinearCentroid: program.LinearCentroid,
}

func (p *pixel) interpolate(b *ir.Builder, component int, mode graphics.Mode) *ir.Value {
	if mode == graphics.Flat {
		name, offset := p.setup(component, 3)
		return p.input(name, component, offset, mode, false)
	}
	b1, b2 := p.barycentric(modeBarycentrics[mode], 0), p.barycentric(modeBarycentrics[mode], 1)
	if p.t.HasPlane {
		return b.Intrinsic(ir.Plane, ir.Float, p.coefficient(component, 0), b1)
	}
	return p.plane(b, component, b1, b2)
}

func (p *pixel) plane(b *ir.Builder, component int, b1, b2 *ir.Value) *ir.Value {
	return fma(b, p.coefficient(component, 1), b2, fma(b, p.coefficient(component, 0), b1, p.coefficient(component, 3)))
}

func fma(b *ir.Builder, x, y, z *ir.Value) *ir.Value { return b.Intrinsic(ir.FMA, ir.Float, x, y, z) }

// snapped steps away from the centre by derivatives, which is exact for whatever is linear on the
// screen. They are taken at the start, where whole quads run.
func (p *pixel) snapped(b *ir.Builder, v *ir.Value) *ir.Value {
	var steps [2]*ir.Value
	for d := range steps {
		sixteenths := b.BinaryInt(ir.OpAShr, b.BinaryInt(ir.OpShl, v.Args[d], 28), 28)
		steps[d] = b.Binary(ir.OpFMul, b.Cast(ir.OpSIToFP, sixteenths, ir.Float), ir.ConstFloat(ir.Float, 1.0/16))
	}
	start, kind := p.prologue, barycentricOf(v, 2)
	moved := func(x *ir.Value) *ir.Value {
		dx, dy := start.Intrinsic(ir.GradientXFine, ir.Float, x), start.Intrinsic(ir.GradientYFine, ir.Float, x)
		return fma(b, dy, steps[1], fma(b, dx, steps[0], x))
	}
	if kind == program.Linear {
		return result(b, v, moved(p.barycentric(kind, 0)), moved(p.barycentric(kind, 1)))
	}
	overW := start.Intrinsic(ir.HWInv, ir.Float, p.value(program.PixelW))
	w := b.Intrinsic(ir.HWInv, ir.Float, moved(overW))
	return results(b, v, 0, 2, func(i int) *ir.Value {
		return b.Binary(ir.OpFMul, moved(start.Binary(ir.OpFMul, p.barycentric(kind, i), overW)), w)
	})
}

func (p *pixel) systemValue(b *ir.Builder, usage graphics.Usage) *ir.Value {
	switch usage {
	case graphics.Coverage:
		return p.value(program.PixelCoverage)
	case graphics.PrimitiveID:
		const flat = 3 * dword // the last of its plane's coefficients, and it sorts before all attributes
		return p.param("primitive", ir.I32, program.StageArgument{Area: program.InputArea, Offset: flat})
	case graphics.Face:
		// Bit 15 of r0.0, or on Xe of r1.1, becomes the sign of 1.0.
		const one, sign, xeDword = 0x3F800000, 1 << 31, 9
		index := xeDword
		if p.t.Encoding == target.Gen9 {
			index = 0
		}
		return b.BinaryInt(ir.OpOr, b.BinaryInt(ir.OpAnd, b.BinaryInt(ir.OpShl, p.fixedDword("facing", index), 16), sign), one)
	}
	return p.value(program.PixelX + program.PixelValue(usage))
}
