package report

// PipelineLayout ties the sets and bindings of Vulkan's shaders to the numbered resources of the graphics dialect.
// All the shaders of a module share one.
type PipelineLayout struct {
	// Bindings has those that some shader uses, in the order of their sets and numbers, and then the push constants.
	Bindings []Binding `json:"bindings"`
	// DriverValues follow the push constants among the runtime values.
	DriverValues []DriverValue `json:"driverValues"`
	// DriverBuffer is a constant buffer with a copy of the runtime values, for reading them at a computed offset.
	DriverBuffer int `json:"driverBuffer"`
	// Variables has the shaders' inputs and outputs that have a location.
	Variables []StageVariable `json:"variables"`
}

// BindingKind is a type of descriptor, or the push constants.
type BindingKind string

// The kinds of binding.
const (
	UniformBuffer BindingKind = "uniform buffer"
	StorageBuffer BindingKind = "storage buffer"
	PushConstants BindingKind = "push constants"
	SampledImage  BindingKind = "sampled image"
	StorageImage  BindingKind = "storage image"
	Sampler       BindingKind = "sampler"
	// CombinedSampler is an image with a sampler of its own, as GLSL's sampler2D is.
	CombinedSampler BindingKind = "combined image sampler"
)

// Binding is one resource of a shader, or an array of them.
type Binding struct {
	Kind BindingKind `json:"kind"`
	// Name is the variable's, which a block may lack. Type is the name of a block, or a type such as "sampler2D".
	Name    string `json:"name"`
	Type    string `json:"type"`
	Set     int    `json:"set"`
	Binding int    `json:"binding"`
	// Count is the length of an array, and otherwise 1. An array without a length has room for so many.
	Count int `json:"count"`
	// Slot is the first of Count constant buffers, writable buffers or textures, and SamplerSlot the first of as
	// many samplers. Either is -1 if the kind has none.
	Slot        int `json:"slot"`
	SamplerSlot int `json:"samplerSlot"`
	// Shaders names the entry points that use it.
	Shaders []string `json:"shaders"`
	// Size is the bytes of a block, without the elements of an array whose length is left to the buffer.
	Size int `json:"size"`
	// Members is in the order of the source. If several blocks share the binding, it has those of the first.
	Members []Member `json:"members"`
	// Texture is zero unless the binding has an image.
	Texture TextureType `json:"texture,omitzero"`
}

// TextureType is what a shader declares of an image.
type TextureType struct {
	// Shape is "1D texture", "2D texture", "3D texture", "cube map", "1D array", "2D array", "cube array" or "texel buffer".
	Shape string `json:"shape"`
	// Scalar is "float", "int" or "uint".
	Scalar       string `json:"scalar"`
	Multisampled bool   `json:"multisampled"`
	// Format is a storage image's, as SPIR-V names it: "Rgba8", for one. It may be empty.
	Format string `json:"format"`
}

// Member is a scalar, a vector or a matrix in a block, or an array of them. A struct stands as its members.
type Member struct {
	// Name has a pair of brackets for each of Arrays, as in "lights[].color".
	Name string `json:"name"`
	// Scalar is a type of a launch, such as "float" or "ushort", or "address" for the address of a buffer.
	Scalar string `json:"scalar"`
	// Rows is the length of a vector or of a matrix's column, and Columns is 1 but for a matrix.
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	// Offset is the byte of the first scalar. The strides lead from it to the next row and the next column.
	Offset       int `json:"offset"`
	RowStride    int `json:"rowStride"`
	ColumnStride int `json:"columnStride"`
	// Arrays has those that it lies in, outermost first.
	Arrays []Array `json:"arrays"`
	// Initial has the numbers of a loose uniform's initializer, with spaces between them.
	Initial string `json:"initial,omitempty"`
}

// Array is one dimension of a member. Its Length is 0 if that is left to the size of the buffer.
type Array struct {
	Length int `json:"length"`
	Stride int `json:"stride"`
}

// StageVariable is an input or an output of a shader. Its type is given as a Member's is.
// A struct stands as its members, and built-ins are left out.
type StageVariable struct {
	Shader   string `json:"shader"`
	IsOutput bool   `json:"isOutput"`
	Name     string `json:"name"`
	// Location is the number of its first attribute, or with IsPatch that of its first patch constant.
	Location  int    `json:"location"`
	Component int    `json:"component"`
	IsPatch   bool   `json:"isPatch"`
	Scalar    string `json:"scalar"`
	Rows      int    `json:"rows"`
	Columns   int    `json:"columns"`
	// Lengths has those of an array, outermost first, but for the one that has an element for each vertex.
	Lengths []int `json:"lengths"`
}

// DriverValue is something that a shader needs and only the driver knows, at a byte of the runtime values.
type DriverValue struct {
	Kind   DriverValueKind `json:"kind"`
	Offset int             `json:"offset"`
	// Binding is an index of PipelineLayout.Bindings, or -1. There is a value for each element of the binding.
	Binding int `json:"binding"`
}

// DriverValueKind says what a DriverValue holds.
type DriverValueKind string

// The kinds of value.
const (
	// GroupCount is three dwords: a dispatch's work-groups in x, y and z.
	GroupCount DriverValueKind = "group count"
	// BufferSize is a dword that counts a buffer's bytes, and BufferAddress the 64 bits of its flat address.
	BufferSize    DriverValueKind = "buffer size"
	BufferAddress DriverValueKind = "buffer address"
)
