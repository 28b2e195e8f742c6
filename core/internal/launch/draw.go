package launch

import (
	"encoding/binary"
	"math"

	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Limits on a draw. Its buffers and textures count towards MaxBytes.
const (
	MaxTargetSide = 4096
	// MaxPixels bounds a render target, so that eight of them fit in MaxBytes.
	MaxPixels = 1 << 21
	// MaxVertices bounds the vertices, and the domain points.
	MaxVertices = 1 << 16
	// MaxAttributes bounds a vertex's attributes, and a patch's constants.
	MaxAttributes = 32
	// MaxResources bounds each list of buffers or textures.
	MaxResources = 256
	// MaxGroups bounds each dimension of a compute shader's groups.
	MaxGroups = 1<<16 - 1
)

// Vec is the bits of four floats or integers: one attribute.
type Vec [4]uint32

// Floats makes an attribute of four numbers.
func Floats(x, y, z, w float32) Vec {
	return Vec{math.Float32bits(x), math.Float32bits(y), math.Float32bits(z), math.Float32bits(w)}
}

// Draw is the input of graphics shaders.
type Draw struct {
	// Size is the width and height of the render targets, or zero if the draw gives none.
	Size [2]int
	// Vertices has each vertex's attributes, as many for one as for another. Three make a triangle.
	Vertices [][]Vec
	// Positions, unless it is nil, has each vertex's position where no vertex shader gives it.
	Positions []Vec
	// DepthTest keeps a pixel only if it is nearer than what is there.
	DepthTest bool
	// VertexShader picks one of several, to go with the pixel shader.
	VertexShader string

	// The resources, by their numbers. A buffer that is left out is Null, and a texture or a sampler nil.
	ConstantBuffers, Buffers []Arg
	Textures                 []*Texture
	Samplers                 []*TextureSampler
	RuntimeValues            Arg
	// Shaders for Vulkan take these in their place. PushAddresses are written over the push constants.
	Bindings      []Binding
	PushConstants Arg
	PushAddresses []Address
	// Uniforms are written over both.
	Uniforms []Uniform

	// A domain shader runs once for each of DomainPoints, on the one patch that Vertices,
	// PatchConstants and Factors make. Factors is dwords 2 to 7 of the patch's header.
	DomainPoints   []Vec
	PatchConstants []Vec
	Factors        [6]uint32

	// Groups counts a compute shader's thread groups, or is zero if the draw gives none.
	Groups [3]int
}

func parseDraw(f field) *Draw {
	fields := f.object("size", "vertices", "constantBuffers", "runtimeValues", "buffers", "textures", "samplers",
		"depthTest", "vertexShader", "domainPoints", "patchConstants", "factors", "groups",
		"bindings", "pushConstants", "uniforms", "positions")
	room := MaxBytes
	buffer := func(f field) Arg { return f.drawBuffer(&room) }
	d := &Draw{
		Size:            fields["size"].targetSize(),
		Vertices:        fields["vertices"].vertices(),
		DepthTest:       fields["depthTest"].flag(),
		ConstantBuffers: each(fields["constantBuffers"], MaxResources, buffer),
		Buffers:         each(fields["buffers"], MaxResources, buffer),
		RuntimeValues:   buffer(fields["runtimeValues"]),
		Textures:        each(fields["textures"], MaxResources, func(f field) *Texture { return f.texture(&room) }),
		Samplers:        each(fields["samplers"], sampling.MaxSamplers, field.textureSampler),
		DomainPoints:    each(fields["domainPoints"], MaxVertices, field.domainPoint),
		PatchConstants:  each(fields["patchConstants"], MaxAttributes, field.attribute),
	}
	if positions := fields["positions"]; positions.given() {
		d.Positions = each(positions, MaxVertices, field.attribute)
		if len(d.Positions) != len(d.Vertices) {
			positions.fail("has %d, but there are %d vertices", len(d.Positions), len(d.Vertices))
		}
	}
	d.parseBindings(fields["bindings"], fields["pushConstants"], &room)
	d.Uniforms = fields["uniforms"].uniforms()
	if name := fields["vertexShader"]; name.given() {
		name.decode(&d.VertexShader, "a shader's name")
	}
	copy(d.Factors[:], each(fields["factors"], len(d.Factors), func(f field) uint32 { return uint32(f.number(Float)) }))
	if groups := fields["groups"]; groups.given() {
		counts := each(groups, len(d.Groups), func(f field) int { return f.integer(1, MaxGroups) })
		if len(counts) == 0 {
			groups.fail("is empty")
		}
		d.Groups = [3]int{1, 1, 1}
		copy(d.Groups[:], counts)
	}
	return d
}

func (f field) targetSize() [2]int {
	if !f.given() {
		return [2]int{}
	}
	if len(f.list()) != 2 {
		f.fail("must be [WIDTH, HEIGHT], not %.40s", f.raw)
	}
	size := [2]int(each(f, 2, func(f field) int { return f.integer(1, MaxTargetSide) }))
	if size[0]*size[1] > MaxPixels {
		f.fail("makes %d pixels, and the limit is %d", size[0]*size[1], MaxPixels)
	}
	return size
}

func (f field) vertices() [][]Vec {
	vertices := each(f, MaxVertices, func(vertex field) []Vec {
		if vertex.given() && vertex.raw[0] == '[' {
			return each(vertex, MaxAttributes, field.attribute)
		}
		vertex.fail("must be a list of attributes, such as [[0, 0, 0, 1]], not %.40s", vertex.raw)
		return nil
	})
	for i, vertex := range vertices {
		if len(vertex) != len(vertices[0]) {
			f.element(i, nil).fail("has %d attributes, but the first vertex has %d", len(vertex), len(vertices[0]))
		}
	}
	return vertices
}

// attribute reads floats, or a type and its data. Components that are left out are those of (0, 0, 0, 1).
func (f field) attribute() Vec {
	t := Float
	v := Floats(0, 0, 0, 1)
	switch f.raw[0] {
	case '{':
		fields := f.object("type", "data")
		t = fields["type"].scalarType()
		f = fields["data"]
		if t.Size() != 4 {
			fields["type"].fail("an attribute holds float, int or uint, not %s", t)
		}
		if t != Float {
			v[3] = 1
		}
	case '[':
	default:
		f.fail("must be an attribute, such as [0, 0, 0, 1], not %.40s", f.raw)
	}
	f.components(t, v[:])
	return v
}

func (f field) domainPoint() (point Vec) {
	f.components(Float, point[:3])
	return point
}

func (f field) components(t Type, into []uint32) {
	data := f.numbers(t)
	if len(data) > 4*len(into) {
		f.fail("has %d numbers, and the limit is %d", len(data)/4, len(into))
	}
	for i := range len(data) / 4 {
		into[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
}

// drawBuffer reads a buffer, and takes its bytes from room.
func (f field) drawBuffer(room *int) Arg {
	if !f.given() {
		return Arg{Kind: Null}
	}
	if fields := f.object("type", "count", "data"); !fields["count"].given() && !fields["data"].given() {
		f.fail(`needs "data" or "count"`)
	}
	arg := parseArg(f, *room)
	*room -= len(arg.Data)
	return arg
}
