package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// The hardware does not interpolate. It gives each pixel two barycentric weights b1 and b2, and each triangle
// setup data for each component of an attribute. The shader computes the plane
//
//	c + p*b1 + q*b2
//
// where c is the value at the first vertex, and p and q lead from there to the other two.

// The coefficients.
const (
	planeP = iota
	planeQ
	planeC
)

var coefficientNames = [...]string{planeP: "p", planeQ: "q", planeC: "c"}

var barycentricNames = [...]string{
	program.Perspective: "perspective", program.PerspectiveCentroid: "centroid",
	program.Linear: "linear", program.LinearCentroid: "linear.centroid",
}

// barycentric is the weight of the second vertex for 0, and of the third for 1.
func (p *pixel) barycentric(kind program.Barycentric, i int) *ir.Value {
	p.State.Pixel.Barycentrics[kind] = true
	where := program.StageArgument{Area: program.BarycentricArea, Offset: 2*int(kind) + i, Varying: true}
	return p.param(numbered(barycentricNames[kind]+".b", i+1), ir.Float, where)
}

func barycentricOf(v *ir.Value, perspective int) program.Barycentric {
	if constantOperand(v, perspective, "choice of perspective") != 0 {
		return program.Perspective
	}
	return program.Linear
}

// setup names a coefficient of a component's plane, and says where it lies among the pushed inputs.
func (p *pixel) setup(component, coefficient int) (name string, offset int) {
	slot := slices.Index(p.State.Inputs, graphics.PixelInput(component/4))
	name = componentName("in", component) + "." + coefficientNames[coefficient]
	dwords := [...]int{planeP: p.t.Planes.P, planeQ: p.t.Planes.Q, planeC: p.t.Planes.C}
	return name, p.t.PlaneOffset(4*slot+component%4) + dwords[coefficient]*dword
}

func (p *pixel) coefficient(component, i int) *ir.Value {
	name, offset := p.setup(component, i)
	return p.param(name, ir.Float, program.StageArgument{Area: program.InputArea, Offset: offset})
}

var modeBarycentrics = [...]program.Barycentric{
	graphics.PerspectiveCentroid: program.PerspectiveCentroid,
	graphics.Linear:              program.Linear, graphics.LinearCentroid: program.LinearCentroid,
}

func (p *pixel) interpolate(b *ir.Builder, component int, mode graphics.Mode) *ir.Value {
	if mode == graphics.Flat {
		name, offset := p.setup(component, planeC)
		return p.input(name, component, offset, mode, false)
	}
	b1, b2 := p.barycentric(modeBarycentrics[mode], 0), p.barycentric(modeBarycentrics[mode], 1)
	if p.t.HasPlane {
		return b.Nearest().Intrinsic(ir.Plane, ir.Float, p.coefficient(component, planeP), b1)
	}
	return p.plane(b, component, b1, b2)
}

func (p *pixel) plane(b *ir.Builder, component int, b1, b2 *ir.Value) *ir.Value {
	q := p.coefficient(component, planeQ)
	partial := fma(b, p.coefficient(component, planeP), b1, p.coefficient(component, planeC))
	return fma(b, q, b2, partial)
}

// fma rounds to nearest, since a shader's inputs are not to depend on the mode of its own arithmetic.
func fma(b *ir.Builder, x, y, z *ir.Value) *ir.Value {
	return b.Nearest().Intrinsic(ir.FMA, ir.Float, x, y, z)
}

// snapped gives the barycentrics at an offset from the pixel's centre, which v has in sixteenths of a pixel.
// It steps away from the centre by derivatives, which is exact for whatever is linear on the
// screen. They are taken at the start, where whole quads run.
func (p *pixel) snapped(b *ir.Builder, v *ir.Value) *ir.Value {
	var steps [2]*ir.Value
	for d := range steps {
		// The offset is a signed number of four bits.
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
	// A perspective weight is not linear on the screen, but its quotient by w is, and so is 1/w.
	overW := start.Intrinsic(ir.HWInv, ir.Float, p.value(program.PixelW))
	w := b.Intrinsic(ir.HWInv, ir.Float, moved(overW))
	return results(b, v, 0, 2, func(i int) *ir.Value {
		return b.Binary(ir.OpFMul, moved(start.Binary(ir.OpFMul, p.barycentric(kind, i), overW)), w)
	})
}
