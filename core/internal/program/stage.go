package program

import (
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// StageKind names a stage of the graphics pipeline, as the attribute "genplay-stage" does.
type StageKind string

// The stages. An OpenCL kernel is none of them.
const (
	Vertex   StageKind = "vertex"
	Hull     StageKind = "hull"
	Domain   StageKind = "domain"
	Geometry StageKind = "geometry"
	Pixel    StageKind = "pixel"
	Compute  StageKind = "compute"
)

// Stage is the state that a driver sets beside a graphics shader's code. A thread starts with fixed
// registers, then pushed constants, then pushed inputs.
type Stage struct {
	Kind StageKind
	// RegisterBytes is the size of the GPU's registers.
	RegisterBytes int

	// Pushed fills ConstantRegisters registers, from ConstantStart on. The inputs follow them.
	ConstantStart, ConstantRegisters int
	Pushed                           []PushedRange
	// Literals has constants of the code itself, which the driver is to push.
	Literals []byte
	// GatherMap says the same as Pushed in the hardware's form, if constants are gathered.
	GatherMap []GatherEntry
	Resources []Resource
	// Arguments explains the payload to people. A driver needs none of it.
	Arguments []StageArgument

	// InputEntry says what each 16-byte slot of an input vertex's URB entry holds, and OutputEntry
	// the same of an output vertex.
	InputEntry, OutputEntry []Varying
	// Inputs lists the slots that are pushed: a vertex shader's attributes, a pixel shader's setup
	// data, or the part of each input vertex that a hull, domain or geometry shader need not read.
	Inputs []Varying
	// PrimitiveID asks for the optional register of primitive IDs.
	PrimitiveID bool
	// WritesImages says that the shader writes a storage image.
	WritesImages bool

	Patch    PatchState
	Geometry GeometryState
	Pixel    PixelState
	Raster   RasterState
}

// Varying names what a slot holds: the attribute with this number, or one of the constants.
type Varying int

// What a slot can hold other than an attribute.
const (
	Unused Varying = -1 - iota
	// Header is a reserved dword, then layer, viewport and point size.
	Header
	Position
	ClipLow
	ClipHigh
	// VertexIDs has the vertex ID in z and the instance ID in w.
	VertexIDs
	// PrimitiveID is a flat input of a pixel shader, which has the triangle's number in x.
	PrimitiveID
	// PointCoord is an input of a pixel shader that only a point has. It is zero in a triangle.
	PointCoord
)

// These stand where a constant buffer's number is expected: for the driver's constants, and for Stage.Literals.
const (
	RuntimeValues = -1
	Literals      = -2
)

// PushedRange copies Size bytes at Offset of a constant buffer to byte At of the pushed constants.
type PushedRange struct {
	Buffer, Offset, Size, At int
}

// Resource ties a binding-table index to the draw's resource of this kind and number. Samplers
// need no table: a message names them by their own numbers.
type Resource struct {
	Index  int
	Kind   ResourceKind
	Number int
}

// ResourceKind says which of a draw's lists holds a resource.
type ResourceKind uint8

// The kinds of resource.
const (
	ConstantBuffer ResourceKind = iota
	WritableBuffer
	Texture
	RenderTarget
	// NullTarget takes the last write of a pixel shader that has no colour.
	NullTarget
)

var resourceKinds = [...]string{
	ConstantBuffer: "constant buffer", WritableBuffer: "buffer", Texture: "texture",
	RenderTarget: "render target", NullTarget: "null target",
}

func (k ResourceKind) String() string { return resourceKinds[k] }

// String names the resource, as in "texture 2".
func (r Resource) String() string { return r.Kind.String() + " " + strconv.Itoa(r.Number) }

// PatchState describes a hull or domain shader. A patch's entry has two slots of tessellation
// factors, then the patch constants, then each control point's slots.
type PatchState struct {
	InputPoints, OutputPoints, Constants int
	// MultiPatch gives a hull shader a patch in each channel, and not a control point.
	MultiPatch bool
	// FactorDwords, unless it is nil, says which dword of the entry has each of the six tessellation factors.
	// From Xe on, a driver can choose other places than dwords 2 to 7.
	FactorDwords []int
	// PushedSlots is how much of the patch's entry a domain shader gets in registers.
	PushedSlots int
}

// GeometryState describes a geometry shader. Its entry has two slots for the vertex count, then
// ControlSlots of cut bits or stream numbers, then the vertices, each padded to an even number of slots.
type GeometryState struct {
	InputVertices, MaxOutputVertices, Instances int
	ControlSlots                                int
	// StaticVertices, if not zero, is the vertex count of every run. The entry then has no slots for that.
	StaticVertices int
	// Streams says that the control data is two bits of stream number for each vertex, and not a cut bit.
	Streams bool
	// InputHandles asks for a register of URB handles for each input vertex.
	InputHandles bool
}

// Barycentric is a way to interpolate. The payload has them in this order.
type Barycentric uint8

// The barycentrics.
const (
	Perspective Barycentric = iota
	PerspectiveCentroid
	PerspectiveSample
	Linear
	LinearCentroid
	LinearSample
	NumBarycentrics
)

// PixelState lists the optional parts of a pixel shader's payload and of its render-target writes.
type PixelState struct {
	Barycentrics                                  [NumBarycentrics]bool
	SourceDepth, SourceW, SampleOffsets, Coverage bool
	// A write without a header has no other way to say that it carries these.
	WritesMask, WritesDepth, WritesStencil bool
	Discards                               bool
}

// RasterState is what a module's shaders ask of the fixed-function steps around the pixel shader.
type RasterState struct {
	// Vulkan replaces OpenGL's conventions. Clip space then has z from 0 to w, and y points down, which also turns
	// the front of a triangle into its back.
	Vulkan bool
	// EarlyDepth tests and writes depth before the pixel shader runs.
	EarlyDepth bool
	// Culls has a bit for each of the eight clip distances that is a cull distance.
	Culls uint8
}

// StageArgument says where a thread finds a parameter of a lowered shader.
type StageArgument struct {
	Name string
	Area Area
	// Offset is in bytes from the start of the area, unless the area says otherwise.
	Offset int
	// Varying says that each channel has a dword of its own.
	Varying  bool
	Resource Resource
	// Address is the first byte in the register file of one that the code has Used.
	Used    bool
	Address int
}

// OutputHandle names the argument that leads to a thread's own entry in the URB.
const OutputHandle = "handle"

// GeometryAddressMask takes from a geometry shader's handle the address, where it is one, and leaves out the number of
// the instance (Mesa's brw_gs_thread_payload).
const GeometryAddressMask = 1<<24 - 1

// Area is a part of a thread's payload.
type Area uint8

// The areas.
const (
	FixedArea Area = iota
	ConstantArea
	InputArea
	// In BarycentricArea an offset is twice a Barycentric, and one more for the second weight.
	BarycentricArea
	// In PixelArea it is a PixelValue.
	PixelArea
	// BufferArea holds nothing: the argument is a Resource.
	BufferArea
)

// PixelValue is something that a pixel shader's payload says of each pixel.
type PixelValue int

// The values, of which the first four are the position.
const (
	PixelX PixelValue = iota
	PixelY
	PixelDepth
	PixelW
	PixelCoverage
)

// GatherEntry picks dwords, by a mask, from a row of 16 bytes of a constant buffer.
type GatherEntry struct{ Buffer, Row, Mask int }

// Bind returns a resource's index in the binding table, and gives it the next if it has none.
func (s *Stage) Bind(kind ResourceKind, number int) int {
	for _, r := range s.Resources {
		if r.Kind == kind && r.Number == number {
			return r.Index
		}
	}
	s.Resources = append(s.Resources, Resource{len(s.Resources), kind, number})
	return len(s.Resources) - 1
}

// HasChoiceOfWidth is false for the stages that run only at the narrowest width.
func (s *Stage) HasChoiceOfWidth() bool { return s.Kind == Pixel || s.Kind == Compute }

// SlotBytes is the size of a slot of the URB, which holds four components.
const SlotBytes = 16

// InputRegisters counts those that the pushed inputs take.
func (s *Stage) InputRegisters(t *target.Target) int {
	components := 4 * len(s.Inputs)
	switch s.Kind {
	case Pixel:
		return (t.PlaneOffset(components) + t.GRFBytes - 1) / t.GRFBytes
	case Domain:
		return (s.Patch.PushedSlots*SlotBytes + t.GRFBytes - 1) / t.GRFBytes
	}
	return components * max(s.Geometry.InputVertices, 1)
}

// SinglePatchLanes is how many control points a hull shader's thread takes if it runs one patch.
const SinglePatchLanes = 8

// Threads counts those that run a hull shader for one patch.
func (p *PatchState) Threads() int {
	if p.MultiPatch {
		return p.OutputPoints
	}
	return (p.OutputPoints + SinglePatchLanes - 1) / SinglePatchLanes
}

// UsedArguments lists those that the code reads, in the order of their registers.
func (s *Stage) UsedArguments() []StageArgument {
	used := slices.DeleteFunc(slices.Clone(s.Arguments), func(a StageArgument) bool { return !a.Used })
	slices.SortStableFunc(used, func(a, b StageArgument) int { return a.Address - b.Address })
	return used
}

// Register spells where an argument starts: r3 for one that has whole registers, or r3.1 for a dword.
func (s *Stage) Register(a StageArgument) string {
	name := "r" + strconv.Itoa(a.Address/s.RegisterBytes)
	if dword := a.Address % s.RegisterBytes / 4; !a.Varying || dword != 0 {
		name += "." + strconv.Itoa(dword)
	}
	return name
}
