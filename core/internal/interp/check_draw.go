package interp

// A compute shader is checked as a kernel is. In the other stages nothing is taken for a race, since invocations that
// write one buffer run in no stated order. And nothing that a helper pixel does is a bug: its inputs may lie outside the
// triangle, and it changes nothing.

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// CheckDraw is Check for graphics shaders. The error is in the draw.
func CheckDraw(m *ir.Module, settings graphics.Settings, l *launch.Launch, options CheckOptions) (*Checked, error) {
	p, err := newPipeline(m, settings, l, options.Options, launch.Memory{Spread: objectShift - launch.SlotBits})
	if err != nil {
		return nil, err
	}
	members := max(p.simd, p.OutputPoints)
	if last := p.plan.Last(); last.Kind == program.Compute {
		members = launch.Range{Local: p.GroupSizeOf(p.shaders[last.Name].Func)}.GroupSize()
	}
	c := newChecker(options, members)
	c.drawing, p.checker = p, c
	var result *draw.Result
	stopped := p.catch(func() { result, err = p.draw(l.Draw) })
	if err != nil {
		return nil, err
	}
	if stopped == errEnough {
		stopped = nil
	}
	checked := &Checked{
		Result: &launch.Result{InstructionsExecuted: p.steps}, Findings: c.list(), Stopped: stopped, AtLimit: c.atLimit,
		Pixels: c.pixels, SkippedPixels: c.skippedPixels,
	}
	if result != nil && c.skippedPixels == 0 {
		checked.Drawing = p.drawing(result)
	}
	return checked, nil
}

// findsRaces reports whether the language says how the invocations are ordered.
func (c *checker) findsRaces() bool {
	return c.drawing == nil || c.drawing.plan.Last().Kind == program.Compute
}

// skips counts some quads, and reports whether to leave them out. That keeps a picture to its budget of steps, and
// spreads the pixels that are checked over all of it.
func (c *checker) skips(quads []draw.Quad) bool {
	covered := 0
	for i := range 4 * len(quads) {
		covered += int(bit(quads[i/4].Pixels[i%4].Covered))
	}
	if c.pixels == 0 {
		c.stepsBeforePixels = c.drawing.steps
	}
	// A part of the budget is there from the start, so that a few costly pixels do not have the next ones skipped.
	const headStart = 0.25
	size := c.drawing.resources.Draw().Size
	allowed := float64(c.PictureSteps) * (headStart + float64(c.pixels)/float64(size[0]*size[1]))
	isSkipped := c.PictureSteps > 0 && float64(c.drawing.steps-c.stepsBeforePixels) > allowed
	c.pixels += covered
	if isSkipped {
		c.skippedPixels += covered
	}
	return isSkipped
}

// pixelPosition is the pixel's, as gl_FragCoord counts.
func (it *item) pixelPosition() (x, y int) {
	corner := it.lane % 4
	return it.stage.quad.X + corner%2, it.stage.quad.Y + corner/2
}

// isDrawing reports whether the item belongs to a stage that has no work-groups.
func (it *item) isDrawing() bool { return it.stage != nil && it.stage.current.kind != program.Compute }

func (it *item) whoDraws() check.Who {
	who := check.Who{Shader: it.kernel.Name, IsPixel: it.stage.current.kind == program.Pixel}
	if who.IsPixel {
		who.X, who.Y = it.pixelPosition()
	}
	return who
}

func (it *item) spellDrawing() string {
	switch in := it.stage; in.current.kind {
	case program.Pixel:
		x, y := it.pixelPosition()
		return fmt.Sprintf("pixel (%d, %d)", x, y)
	case program.Hull:
		return fmt.Sprintf("invocation %d of patch %d", in.number, in.primitive)
	case program.Domain:
		return fmt.Sprintf("domain point %d", in.number)
	case program.Geometry:
		return fmt.Sprintf("invocation %d of primitive %d", in.number, in.primitive)
	default:
		return fmt.Sprintf("vertex %d", in.number)
	}
}

// noteStored keeps the line that last moved an undefined value into a variable. Outputs are variables until the shader
// ends, and the line that set one says more than the end does.
func (it *item) noteStored(value []shadow) {
	for _, s := range value {
		if s.undefined == 0 || !it.isDrawing() {
			continue
		}
		if it.stage.storedAt == nil {
			it.stage.storedAt = map[check.Origin]diag.Pos{}
		}
		it.stage.storedAt[s.origin] = it.position()
	}
}

// outputOperands says where an intrinsic that writes outputs has their values, and which operand masks those, or -1.
func outputOperands(v *ir.Value) (first, count, mask int) {
	switch v.Intrinsic() {
	case ir.Output, ir.ControlPointOutput:
		return 0, 4, 6
	case ir.GeometryOutput:
		return 0, 4, 7
	case ir.PatchConstantOutput:
		return 0, 4, 5
	case ir.URBWrite:
		return 2, len(v.Args) - 2, 1
	case ir.TessFactorsOutput:
		return 0, len(v.Args), -1
	case ir.RTWrite:
		return graphics.WriteRed, 4, -1
	}
	return 0, 0, -1
}

// checkGraphics is for an intrinsic of the dialect that is about to run.
func (it *item) checkGraphics(fr *frame, v *ir.Value) {
	operands := fr.operands[v.ID]
	switch id := v.Intrinsic(); {
	case id == ir.Discard:
		it.requireDefined(it.shadow(fr, operands[0]), "decides a discard")
	case id == ir.RTWrite && it.slot(fr, operands[graphics.WriteLive])[0] == 0:
		return
	case id.UsesTexture() && graphics.FormOf(id).Action >= sampling.Write:
		// The coordinates come first. The image may have only the first of the four components.
		for _, operand := range operands[:graphics.FormOf(id).Index(sampling.Red)+1] {
			it.requireDefined(it.shadow(fr, operand), "decides a write to an image")
		}
	}
	first, count, mask := outputOperands(v)
	for i, operand := range operands[first:][:count] {
		isWritten := mask < 0 || it.slot(fr, operands[mask])[0]>>i&1 != 0
		if s := firstUndefined(it.shadow(fr, operand)); isWritten && s.undefined != 0 {
			pos, wasStored := it.stage.storedAt[s.origin]
			if !wasStored || it.stage.Layout == nil {
				pos = it.position()
			}
			it.reportUndefinedAt(pos, s.origin, "reaches an output")
		}
	}
}
