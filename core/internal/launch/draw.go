package launch

import "github.com/genplay-dev/genplay/core/internal/images"

// Vec is the bits of four floats or integers: one attribute.
type Vec [4]uint32

// Draw is the input of graphics shaders.
type Draw struct {
	// Size is the width and height of the render targets.
	Size [2]int
	// Vertices has each vertex's attributes. Three make a triangle.
	Vertices [][]Vec

	// The resources, by their numbers. One that is left out is Null.
	ConstantBuffers, Buffers, Textures []Arg
	Samplers                           []images.Sampler
	RuntimeValues                      Arg

	// A domain shader runs once for each of DomainPoints, on the one patch that Vertices,
	// PatchConstants and Factors make. Factors is dwords 2 to 7 of the patch's header.
	DomainPoints   []Vec
	PatchConstants []Vec
	Factors        [6]uint32

	// Groups counts a compute shader's thread groups.
	Groups [3]int
}
