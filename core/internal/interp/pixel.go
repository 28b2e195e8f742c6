package interp

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

func (it *item) pixel() *draw.Pixel { return &it.stage.quad.Pixels[it.lane%4] }

func refuseMultisampling(v *ir.Value) { diag.Fail(v.Pos, "multisampling is not supported") }

// pixelValue gives the position, the face or the coverage.
func (it *item) pixelValue(usage graphics.Usage) uint32 {
	quad, corner := it.stage.quad, it.lane%4
	switch {
	case usage == graphics.Coverage:
		return uint32(bit(it.pixel().Covered))
	case usage == graphics.Face && it.stage.triangle.Back:
		return math.Float32bits(-1)
	case usage == graphics.Face:
		return math.Float32bits(1)
	}
	return launch.Floats(float32(quad.X+corner%2), float32(quad.Y+corner/2), it.pixel().Depth, it.pixel().W)[usage]
}

// pixelIntrinsic runs an intrinsic that reads a pixel's inputs or writes its outputs. n is its operands.
func (it *item) pixelIntrinsic(v *ir.Value, out []uint64, n []uint32) {
	in, pixel := it.stage, it.pixel()
	switch v.Intrinsic() {
	case ir.InputComponent:
		deliver(v, out, it.input(v, int(n[0]), graphics.Mode(n[1])))
	case ir.InputAttribute:
		var attribute launch.Vec
		for c := range attribute {
			attribute[c] = it.input(v, 4*int(n[0])+c, graphics.Mode(n[1]))
		}
		deliver(v, out, attribute[:]...)
	case ir.Interpolate:
		deliver(v, out, in.interpolate(int(n[0]), [2]float32{math.Float32frombits(n[1]), math.Float32frombits(n[2])}))
	case ir.PullCentroidBarys:
		b := [...][2]float32{pixel.Linear, pixel.Perspective}[n[0]]
		deliver(v, out, math.Float32bits(b[0]), math.Float32bits(b[1]))
	case ir.PullSnappedBarys:
		b := it.snapped(n[0], n[1], n[2] != 0)
		deliver(v, out, math.Float32bits(b[0]), math.Float32bits(b[1]))
	case ir.Discard:
		if n[0] != 0 {
			it.discard()
		}
	case ir.IsHelper:
		out[0] = bit(in.helper)
	case ir.Output:
		writeFragment(v, &pixel.Fragment, graphics.OutputType(n[4]), n[5], n[6], n[:4])
	case ir.RTWrite:
		if n[graphics.WriteHasMask]|n[graphics.WritePerSample] != 0 {
			refuseMultisampling(v)
		}
		if n[graphics.WriteHasStencil] != 0 {
			writeFragment(v, nil, graphics.Stencil, 0, 0, nil)
		}
		if n[graphics.WriteLive] == 0 || in.helper {
			return
		}
		writeFragment(v, &pixel.Fragment, graphics.Attribute, n[graphics.WriteTarget], 0b1111, n[graphics.WriteRed:][:4])
		if n[graphics.WriteHasDepth] != 0 {
			writeFragment(v, &pixel.Fragment, graphics.Depth, 0, 1, n[graphics.WriteDepth:])
		}
	}
}

func writeFragment(v *ir.Value, f *draw.Fragment, kind graphics.OutputType, target, mask uint32, values []uint32) {
	switch {
	case kind == graphics.Depth:
		f.DepthWritten, f.OutputDepth = true, math.Float32frombits(values[0])
	case kind == graphics.SampleMask:
		refuseMultisampling(v)
	case kind == graphics.Stencil:
		diag.Fail(v.Pos, "stencil output is not supported")
	case kind != graphics.Attribute:
		diag.Fail(v.Pos, "a pixel shader has no output of type %d", kind)
	case target >= draw.MaxTargets:
		diag.Fail(v.Pos, "there is no render target %d: the last is %d", int32(target), draw.MaxTargets-1)
	default:
		f.Written |= 1 << target
		for c, value := range values {
			if mask>>c&1 != 0 {
				f.Colors[target][c] = value
			}
		}
	}
}

// discard makes a pixel a helper. It stops unless a neighbour may still need it.
func (it *item) discard() {
	it.stage.helper, it.stage.discarded = true, true
	for _, neighbour := range it.stage.pool[it.lane&^3:][:4] {
		if it.lockstep && !neighbour.stage.helper {
			return
		}
	}
	it.state = ended
}

// isLeftBehind reports whether a discarded pixel may stop, as only such pixels go round the loop with it.
func (it *item) isLeftBehind(looping []*item) bool {
	isKept := func(other *item) bool { return !other.stage.discarded }
	return it.stage != nil && it.stage.DiscardEnds && !slices.ContainsFunc(looping, isKept)
}

func (it *item) input(v *ir.Value, component int, mode graphics.Mode) uint32 {
	switch mode {
	case graphics.Flat:
		return it.stage.triangle.Vertices[0].Read(graphics.PixelInput(component / 4))[component%4]
	case graphics.Perspective, graphics.PerspectiveCentroid:
		return it.stage.interpolate(component, it.pixel().Perspective)
	case graphics.Linear, graphics.LinearCentroid:
		return it.stage.interpolate(component, it.pixel().Linear)
	case graphics.PerspectiveSample, graphics.LinearSample:
		refuseMultisampling(v)
	}
	panic(diag.Errorf(v.Pos, "a pixel shader has no interpolation mode %d", mode))
}

func (in *invocation) interpolate(component int, weights [2]float32) uint32 {
	var a [3]float32
	for i, vertex := range in.triangle.Vertices {
		a[i] = math.Float32frombits(vertex.Read(graphics.PixelInput(component / 4))[component%4])
	}
	sum := a[0]
	for i, weight := range weights {
		sum = float32(fusedMultiplyAdd(ir.Float, float64(a[i+1]-a[0]), float64(weight), float64(sum)))
	}
	return math.Float32bits(sum)
}

// snapped gives the barycentrics some sixteenths of a pixel from the centre. Those with
// perspective are linear on the screen only once they are divided by w.
func (it *item) snapped(x, y uint32, perspective bool) (moved [2]float32) {
	pixels, own := &it.stage.quad.Pixels, it.lane%4
	move := func(of func(p *draw.Pixel) float32) float32 {
		dx, dy := of(&pixels[own|1])-of(&pixels[own&^1]), of(&pixels[own|2])-of(&pixels[own&^2])
		return of(&pixels[own]) + dx*float32(int32(x)<<28>>28)/16 + dy*float32(int32(y)<<28>>28)/16
	}
	for i := range moved {
		if perspective {
			overW := move(func(p *draw.Pixel) float32 { return p.Perspective[i] / p.W })
			moved[i] = overW / move(func(p *draw.Pixel) float32 { return 1 / p.W })
		} else {
			moved[i] = move(func(p *draw.Pixel) float32 { return p.Linear[i] })
		}
	}
	return moved
}

// needsQuad reports whether v takes differences between neighbouring pixels.
func needsQuad(v *ir.Value) bool {
	id := v.Intrinsic()
	return id >= ir.GradientX && id <= ir.GradientYFine || id.UsesTexture() && graphics.FormOf(id).Action.NeedsQuad()
}

// quadIntrinsic gives an item its result of an intrinsic that needsQuad. A neighbour that has gone
// another way counts as equal to it.
func (it *item) quadIntrinsic(v *ir.Value, out []uint64, operands [][][]uint64) {
	it.invocationFor(v)
	own := it.lane % 4
	var quad [4][][]uint64
	for i := range quad {
		quad[i] = operands[it.lane-own+i]
		if quad[i] == nil {
			quad[i] = operands[it.lane]
		}
	}
	var from, to int
	switch v.Intrinsic() {
	case ir.GradientX:
		from, to = 0, 1
	case ir.GradientY:
		from, to = 0, 2
	case ir.GradientXFine:
		from, to = own&^1, own|1
	case ir.GradientYFine:
		from, to = own&^2, own|2
	default:
		var neighbours [3][]uint32
		for i := range neighbours {
			neighbours[i] = dwords(nil, v, quad[i])
		}
		it.textureIntrinsic(v, out, dwords(nil, v, quad[own]), neighbours)
		return
	}
	for i := range out {
		out[i] = reducer{op: ir.OpFSub}.inMode(it.floatMode, v.Type.Scalar(), quad[to][0][i], quad[from][0][i])
	}
}
