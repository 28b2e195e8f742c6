package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// pixel lowers a pixel shader. Its inputs are interpolated by its own code (interpolate.go). Its outputs are
// collected in variables, and sent to the render targets at its one exit (targets.go), so that the last of those
// messages can end the thread.
type pixel struct {
	*Shader
	// live is a variable that holds until the pixel is discarded.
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
	p.exitAfterDiscards()
	p.confineHelpers()
	p.guardImageWrites()
	s.f.Rewrite(p.visit)
	p.recordWrites()
}

// findInputs lists the attributes that are read. Setup data is pushed for those alone, in this order.
func (p *pixel) findInputs() {
	for v := range p.f.Instructions {
		if v.IsIntrinsic(ir.InputComponent) || v.IsIntrinsic(ir.InputAttribute) || v.IsIntrinsic(ir.Interpolate) {
			first, _ := inputComponents(v)
			p.State.Inputs = append(p.State.Inputs, graphics.PixelInput(first/4))
		} else if v.IsIntrinsic(ir.SystemValue) && v.Args[0].IsInt(int64(graphics.PrimitiveID)) {
			p.State.Inputs = append(p.State.Inputs, program.PrimitiveID)
		}
	}
	slices.Sort(p.State.Inputs)
	p.State.Inputs = slices.Compact(p.State.Inputs)
}

// inputComponents gives those that a call reads, counted through all attributes.
func inputComponents(v *ir.Value) (first, count int) {
	first = constantOperand(v, 0, "input")
	if v.IsIntrinsic(ir.InputAttribute) {
		return 4 * first, 4
	}
	return first, 1
}

func (p *pixel) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op == ir.OpRet {
		p.writeTargets(b)
	}
	if v.Op != ir.OpIntrinsic {
		return v
	}
	switch v.Intrinsic() {
	case ir.InputComponent, ir.InputAttribute:
		first, count := inputComponents(v)
		mode := graphics.Mode(constantOperand(v, 1, "mode"))
		return results(b, v, first, count, func(component int) *ir.Value { return p.interpolate(b, component, mode) })
	case ir.Interpolate:
		return p.plane(b, constantOperand(v, 0, "input"), b.Extract(v.Args[1], 0), b.Extract(v.Args[1], 1))
	case ir.PullCentroidBarys:
		kind := barycentricOf(v, 0) + program.PerspectiveCentroid
		return result(b, v, p.barycentric(kind, 0), p.barycentric(kind, 1))
	case ir.PullSnappedBarys:
		return p.snapped(b, v)
	case ir.SystemValue:
		return result(b, v, p.systemValue(b, graphics.Usage(constantOperand(v, 0, "usage"))))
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
	case ir.IsHelper:
		return b.Not(p.isNoHelper(b))
	case ir.Output:
		if outputOf(v) == depthOutput {
			v.Args[6] = int32Const(1) // a scalar has no mask
		}
		for c, x := range floats(b, v, v.Args[:4]...) {
			storeMasked(b, p.written[outputOf(v)][c], x, v.Args[6], c)
		}
		return nil
	case ir.RTWrite:
		return p.rawWrite(b, v)
	}
	return v
}

var valueNames = [...]string{
	program.PixelX: "x", program.PixelY: "y", program.PixelDepth: "depth", program.PixelW: "w",
	program.PixelCoverage: "coverage",
}

// value is the parameter for one of the pixel's own values. The payload has most of them only if the state asks.
func (p *pixel) value(which program.PixelValue) *ir.Value {
	state, t := &p.State.Pixel, ir.Float
	switch which {
	case program.PixelX, program.PixelY:
		t = ir.I16
	case program.PixelDepth:
		state.SourceDepth = true
	case program.PixelW:
		state.SourceW = true
	case program.PixelCoverage:
		state.Coverage = true
		t = ir.I32
	}
	where := program.StageArgument{Area: program.PixelArea, Offset: int(which), Varying: true}
	return p.param("pixel."+valueNames[which], t, where)
}

func (p *pixel) systemValue(b *ir.Builder, usage graphics.Usage) *ir.Value {
	switch usage {
	case graphics.Coverage:
		return p.value(program.PixelCoverage)
	case graphics.PrimitiveID:
		flat := p.t.PlaneOffset(4*slices.Index(p.State.Inputs, program.PrimitiveID)) + p.t.Planes.C*dword
		return p.param("primitive", ir.I32, program.StageArgument{Area: program.InputArea, Offset: flat})
	case graphics.Face:
		// A bit of the payload is set for a back face (Mesa's emit_frontfacing_interpolation).
		// It becomes the sign of 1.0.
		const one, sign = 0x3F800000, 1 << 31
		facing := p.fixedDword("facing", p.t.FacingBit/32)
		shifted := b.BinaryInt(ir.OpShl, facing, int64(31-p.t.FacingBit%32))
		return b.BinaryInt(ir.OpOr, b.BinaryInt(ir.OpAnd, shifted, sign), one)
	}
	position := p.value(program.PixelX + program.PixelValue(usage))
	if position.Type == ir.I16 {
		return b.Cast(ir.OpUIToFP, b.Cast(ir.OpZExt, position, ir.I32), ir.Float)
	}
	return position
}
