// Package draw is the least fixed-function pipeline that serves: it feeds vertices to an engine's
// shaders, turns triangles into quads of pixels, and keeps what the shaders write.
package draw

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Shaders is what an engine brings to a draw: a way to run each stage that the module has. The
// engine has bound the draw's resources already. An error is the engine's own fault type.
type Shaders interface {
	// Vertices runs the vertex shader on each list of attributes. Its index is the vertex ID.
	Vertices(attributes [][]launch.Vec) ([]Vertex, error)
	// Pixels runs the pixel shader on quads of one triangle, and fills in their fragments.
	Pixels(triangle *Triangle, quads []Quad) error
	// Patches runs the hull shader on each list of control points. Its index is the primitive ID.
	Patches(controlPoints [][]Vertex) ([]Patch, error)
	// DomainPoints runs the domain shader at each u, v and w of patch 0.
	DomainPoints(patch *Patch, points []launch.Vec) ([]Vertex, error)
	// Primitives runs every instance of the geometry shader on each primitive, whose index is its
	// ID. The result has an element for each primitive and instance, instances varying fastest.
	Primitives(primitives [][]Vertex) ([][]Emitted, error)
	// Groups runs the compute shader.
	Groups(count [3]int) error
}

// Vertex is a vertex between two stages. What a shader did not write is zero.
type Vertex struct {
	Header, Position launch.Vec
	Clip             [2]launch.Vec
	Attributes       []launch.Vec
}

// Slot finds a part of the vertex. It is nil if the vertex has no such.
func (v *Vertex) Slot(part program.Varying) *launch.Vec {
	switch {
	case part == program.Header:
		return &v.Header
	case part == program.Position:
		return &v.Position
	case part == program.ClipLow:
		return &v.Clip[0]
	case part == program.ClipHigh:
		return &v.Clip[1]
	case part >= 0 && int(part) < len(v.Attributes):
		return &v.Attributes[part]
	}
	return nil
}

// Read gives a part of the vertex, or zeros if it has no such.
func (v *Vertex) Read(part program.Varying) launch.Vec {
	if slot := v.Slot(part); slot != nil {
		return *slot
	}
	return launch.Vec{}
}

// Patch is what a hull shader writes and a domain shader reads.
type Patch struct {
	// Factors is dwords 2 to 7 of the header.
	Factors   [6]uint32
	Constants []launch.Vec
	Points    []Vertex
}

// HasPositions reports whether any control point has a position other than zeros.
func (p Patch) HasPositions() bool {
	return slices.ContainsFunc(p.Points, func(v Vertex) bool { return v.Position != launch.Vec{} })
}

// Emitted is a vertex that a geometry shader wrote. Cut ends the strip after it.
type Emitted struct {
	Vertex
	Cut    bool
	Stream int
}

// Triangle is what all of a triangle's pixels share. Flat inputs come from its first vertex.
type Triangle struct {
	ID       int
	Back     bool
	Vertices [3]*Vertex
}

// Quad is two by two pixels, at (0,0), (1,0), (0,1) and (1,1) from X and Y, which are even.
// Those that the triangle does not cover run too, so that derivatives are defined.
type Quad struct {
	X, Y   int
	Pixels [4]Pixel
	// Thread is the number that the engine has for what runs the quad. See [Result.Threads].
	Thread int
}

// Pixel is the inputs of one run of a pixel shader, and its outputs.
type Pixel struct {
	Covered bool
	// Perspective and Linear are the weights of the second and third vertex, at the pixel's centre.
	// With them as b1 and b2, an attribute is a0 + (a1-a0)*b1 + (a2-a0)*b2.
	Perspective, Linear [2]float32
	// Depth is the window's z, and W the clip position's w.
	Depth, W float32

	Fragment
}

// MaxTargets is the number of render targets that a pixel shader can write.
const MaxTargets = 8

// Fragment is what a pixel shader writes for a covered pixel. It stays zero if that is discarded.
type Fragment struct {
	// Written has a bit for each of Colors that was written.
	Written uint8
	Colors  [MaxTargets]launch.Vec
	// OutputDepth counts only if DepthWritten.
	DepthWritten bool
	OutputDepth  float32
}
