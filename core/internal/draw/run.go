package draw

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// MaxFragments bounds the pixels that a draw shades, with those that it overdraws.
const MaxFragments = 1 << 24

// ErrTooManyFragments refuses a draw that would pass MaxFragments.
var ErrTooManyFragments = fmt.Errorf("the triangles cover more than %d pixels in all", MaxFragments)

// Result is what a draw leaves, apart from its buffers. Which parts are set depends on the stages.
type Result struct {
	Width, Height int
	// Targets has each render target's pixels, row by row from clip position (-1, -1).
	Targets [][]launch.Vec
	// TopDown says that the first row is the top one, as in Vulkan. In OpenGL it is the bottom one.
	TopDown bool
	// Depth is laid out alike, and starts as ones. It is there if the shader writes depth or the draw tests it.
	Depth []float32
	// Threads is laid out alike, if the plan asks for it.
	Threads []PixelThread

	// Vertices is the outputs of a vertex or a domain shader.
	Vertices   []Vertex
	Patches    []Patch
	Primitives [][]Emitted
}

// Run executes a draw, for which Choose made the plan. After a fault the result holds what was drawn until then.
func Run(d *launch.Draw, plan Plan, engine Shaders) (r *Result, err error) {
	r = &Result{}
	switch last := plan.Last(); last.Kind {
	case program.Pixel:
		err = r.picture(d, plan, engine)
	case program.Vertex:
		r.Vertices, err = engine.Vertices(d.Vertices)
	case program.Hull:
		r.Patches, err = engine.Patches(grouped(d, last))
	case program.Domain:
		r.Vertices, err = engine.DomainPoints(&Patch{d.Factors, d.PatchConstants, passThrough(d)}, d.DomainPoints)
	case program.Geometry:
		r.Primitives, err = engine.Primitives(grouped(d, last))
	case program.Compute:
		err = engine.Groups(d.Groups)
	}
	return r, err
}

// passThrough stands in for a vertex shader. The attributes keep their numbers, and the first is the position too,
// unless the draw has positions.
func passThrough(d *launch.Draw) []Vertex {
	vertices := make([]Vertex, len(d.Vertices))
	for i, attributes := range d.Vertices {
		vertices[i].Attributes = attributes
		if d.Positions != nil {
			vertices[i].Position = d.Positions[i]
		} else if len(attributes) > 0 {
			vertices[i].Position = attributes[0]
		}
	}
	return vertices
}

func grouped(d *launch.Draw, s Shader) [][]Vertex {
	return slices.Collect(slices.Chunk(passThrough(d), max(s.InputVertices, 1)))
}

func (r *Result) picture(d *launch.Draw, plan Plan, engine Shaders) (err error) {
	r.Width, r.Height = d.Size[0], d.Size[1]
	r.TopDown = plan.Last().Raster.Vulkan
	r.addTargets(max(plan.Last().Targets, 1))
	if d.DepthTest || plan.Last().Depth {
		r.addDepth()
	}
	vertices := passThrough(d)
	if plan.Shaders[0].Kind == program.Vertex {
		vertices, err = engine.Vertices(d.Vertices)
		if err != nil {
			return err
		}
	}
	if plan.keepVertices {
		r.Vertices = vertices
	}
	if plan.KeepThreads {
		r.Threads = make([]PixelThread, r.Width*r.Height)
	}
	p := painter{Result: r, engine: engine, depthTest: d.DepthTest, RasterState: plan.Last().Raster}
	return p.paintAll(assemble(vertices))
}

// Reshade gives an engine the quads of a picture again, all but the first few, and paints nothing. It is for a debugger.
// vertices is what the vertex shader gave, or nil if there is none. skipped must be the quads of whole batches.
func Reshade(d *launch.Draw, raster program.RasterState, vertices []Vertex, skipped int, engine Shaders) error {
	if vertices == nil {
		vertices = passThrough(d)
	}
	p := painter{Result: &Result{Width: d.Size[0], Height: d.Size[1]}, engine: engine, onlyShades: true, toSkip: skipped}
	p.RasterState, p.depthTest = raster, d.DepthTest
	if raster.EarlyDepth && d.DepthTest {
		p.addDepth()
	}
	return p.paintAll(assemble(vertices))
}

func assemble(vertices []Vertex) []Triangle {
	triangles := make([]Triangle, len(vertices)/3)
	for i := range triangles {
		triangles[i] = Triangle{ID: i, Vertices: [3]*Vertex{&vertices[3*i], &vertices[3*i+1], &vertices[3*i+2]}}
	}
	return triangles
}

func (r *Result) addTargets(count int) {
	for len(r.Targets) < count {
		r.Targets = append(r.Targets, make([]launch.Vec, r.Width*r.Height))
	}
}

func (r *Result) addDepth() {
	if r.Depth == nil {
		r.Depth = slices.Repeat([]float32{1}, r.Width*r.Height)
	}
}
