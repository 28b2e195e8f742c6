package run

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Drawing is what graphics shaders produced. The stages that ran decide which parts are set.
type Drawing struct {
	// Targets has each render target, with red, green, blue and alpha for a pixel.
	Targets []Target `json:"targets,omitzero"`
	// Depth has one number for a pixel. It is there if the shader writes depth, or the draw tests it.
	Depth *Target `json:"depth,omitzero"`
	// Vertices is the outputs of a vertex or a domain shader.
	Vertices []Vertex `json:"vertices,omitzero"`
	Patches  []Patch  `json:"patches,omitzero"`
	// Primitives has what a geometry shader emitted for each primitive and instance, instances varying fastest.
	Primitives [][]Vertex `json:"primitives,omitzero"`
	// Buffers has the writable buffers, and nil for one that the draw left out.
	Buffers []*Buffer `json:"buffers,omitempty"`
	// Bindings is in the order of the draw's. It has nil for a sampler, or a texture that is only read.
	Bindings []*Buffer `json:"bindings,omitempty"`
	// Textures has the numbered textures up to the last that a shader wrote, and nil for one that none did.
	Textures []*Buffer `json:"textures,omitempty"`
}

// Target holds pixels row by row. The first is the corner at clip position (-1, -1).
type Target struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Data   Floats `json:"data"`
	// TopDown says that the first row is the top of the picture, as in Vulkan. In OpenGL it is the bottom.
	TopDown bool `json:"topDown,omitzero"`
}

// Vertex is the outputs of a shader for one vertex. What it did not write is zero.
type Vertex struct {
	Position   Floats   `json:"position"`
	Attributes []Floats `json:"attributes"`
	// ClipDistances has eight numbers, and PointSize one. Either is nil if it would be all zeros.
	ClipDistances Floats `json:"clipDistances,omitzero"`
	PointSize     Floats `json:"pointSize,omitzero"`
	Layer         uint32 `json:"layer,omitzero"`
	Viewport      uint32 `json:"viewport,omitzero"`
	// Cut says that a geometry shader ended its strip after this vertex.
	Cut    bool `json:"cut,omitzero"`
	Stream int  `json:"stream,omitzero"`
}

// Patch is the outputs of a hull shader. It is in the form that a draw gives to a domain shader.
type Patch struct {
	Vertices [][]Floats `json:"vertices"`
	// Positions is nil if it would be all zeros.
	Positions      []Floats `json:"positions,omitzero"`
	PatchConstants []Floats `json:"patchConstants"`
	Factors        Floats   `json:"factors"`
}

// Floats is a list of numbers, of which some may be infinite or NaN.
type Floats []float32

// MarshalJSON writes numbers, or strings where JSON has no number.
func (f Floats) MarshalJSON() ([]byte, error) {
	return launch.Float.AppendList(nil, len(f), func(i int) uint64 { return uint64(math.Float32bits(f[i])) }), nil
}

func mapped[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func floatsOf(v launch.Vec) Floats { return mapped(v[:], math.Float32frombits) }

func unlessZero(bits ...uint32) Floats {
	if slices.Max(bits) == 0 {
		return nil
	}
	return mapped(bits, math.Float32frombits)
}

func vertexOf(v draw.Vertex) Vertex {
	return Vertex{
		Position: floatsOf(v.Position), Attributes: mapped(v.Attributes, floatsOf),
		ClipDistances: unlessZero(slices.Concat(v.Clip[0][:], v.Clip[1][:])...),
		Layer:         v.Header[1], Viewport: v.Header[2], PointSize: unlessZero(v.Header[3]),
	}
}

func emittedOf(e draw.Emitted) Vertex {
	v := vertexOf(e.Vertex)
	v.Cut, v.Stream = e.Cut, e.Stream
	return v
}

func patchOf(p draw.Patch) Patch {
	patch := Patch{
		Vertices:       mapped(p.Points, func(v draw.Vertex) []Floats { return mapped(v.Attributes, floatsOf) }),
		PatchConstants: mapped(p.Constants, floatsOf),
		Factors:        mapped(p.Factors[:], math.Float32frombits),
	}
	if p.HasPositions() {
		patch.Positions = mapped(p.Points, func(v draw.Vertex) Floats { return floatsOf(v.Position) })
	}
	return patch
}

func drawnResult(from *draw.Result, buffers, bindings, textures []*launch.Contents, executed int64) *Result {
	r := newResult(&launch.Result{Args: buffers, InstructionsExecuted: executed})
	r.Args, r.Buffers, r.Bindings = nil, r.Args, buffersOf(bindings)
	r.Textures = buffersOf(textures)
	r.Targets = mapped(from.Targets, func(pixels []launch.Vec) Target {
		data := make(Floats, 4*len(pixels))
		for i := range data {
			data[i] = math.Float32frombits(pixels[i/4][i%4])
		}
		return Target{from.Width, from.Height, data, from.TopDown}
	})
	if from.Depth != nil {
		r.Depth = &Target{from.Width, from.Height, from.Depth, from.TopDown}
	}
	if from.Vertices != nil {
		r.Vertices = mapped(from.Vertices, vertexOf)
	}
	if from.Patches != nil {
		r.Patches = mapped(from.Patches, patchOf)
	}
	for _, emitted := range from.Primitives {
		r.Primitives = append(r.Primitives, mapped(emitted, emittedOf))
	}
	return r
}
