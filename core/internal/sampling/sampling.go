// Package sampling names what a graphics shader can ask of a texture, for the compiler and the engines alike.
//
// An intrinsic of the dialect and a message to the sampler are both an [Action] and a list of operands. They differ
// in which operands they have, and in their order, so each is described by a list of [Param].
package sampling

// The limits on a shader's resources. Storage images count as textures.
const (
	MaxTextures = 128
	MaxSamplers = 128
)

// Dim is the dimensionality of a texture. The others follow Unstated in the order of IGC's RESOURCE_DIMENSION_TYPE.
type Dim uint8

// The dimensionalities.
const (
	Unstated Dim = iota
	Buffer
	Dim1D
	Array1D
	Dim2D
	Array2D
	Dim3D
	Cube
	CubeArray
)

// CubeFaces is how many a cube has. They lie in the order +x, -x, +y, -y, +z, -z.
const CubeFaces = 6

var dims = [...]struct {
	name string
	axes int
}{
	Unstated: {"texture", 3}, Buffer: {"texel buffer", 1}, Dim1D: {"1D texture", 1}, Array1D: {"1D array", 1},
	Dim2D: {"2D texture", 2}, Array2D: {"2D array", 2}, Dim3D: {"3D texture", 3},
	Cube: {"cube map", 2}, CubeArray: {"cube array", 2},
}

func (d Dim) String() string { return dims[d].name }

// DimNamed is the inverse of String. It gives Unstated for any other text.
func DimNamed(name string) Dim {
	for d := range dims {
		if dims[d].name == name {
			return Dim(d)
		}
	}
	return Unstated
}

// Axes counts the sizes that are halved from one level to the next.
func (d Dim) Axes() int { return dims[d].axes }

// IsCube reports whether a direction finds a texel.
func (d Dim) IsCube() bool { return d == Cube || d == CubeArray }

// IsArray reports whether the last coordinate picks a layer.
func (d Dim) IsArray() bool { return d == Array1D || d == Array2D || d == CubeArray }

// Coordinates counts those of a sample: U, V, R and CubeIndex, as far as they are needed.
func (d Dim) Coordinates() int {
	count := d.Axes()
	if d.IsCube() {
		count++
	}
	if d.IsArray() {
		count++
	}
	return count
}

// Fits reports whether code that was written for d can use a texture of this dimensionality.
func (d Dim) Fits(given Dim) bool {
	if d == Unstated {
		return !given.IsCube() // code must scale a cube's coordinates
	}
	return d == given || d == Buffer && given == Dim1D
}

// Action is what an intrinsic or a message does with a texture.
type Action uint8

// The actions.
const (
	// These three filter. They differ in where the level of detail comes from: the points of a quad's pixels,
	// the operand Level, or the operands from DUDX to DRDY.
	SampleImplicit Action = iota + 1
	SampleExplicit
	SampleGradients
	// Gather gives one component of each of the four texels that a linear filter would blend.
	Gather
	Fetch
	// FetchControl reads how the samples of a pixel are compressed, which FetchSample must then be told.
	FetchControl
	FetchSample
	// QueryLevel gives the level of detail that a sample would read, and that level before it is clamped.
	QueryLevel
	// QuerySize gives a level's size along each coordinate, and last the number of levels.
	QuerySize
	QuerySamples
	// These three are for storage images, and go past the sampler.
	Read
	Write
	Update
)

// UsesSampler reports whether a sampler's state has a part in the result.
func (a Action) UsesSampler() bool { return a <= Gather || a == QueryLevel }

// NeedsQuad reports whether the action takes differences between neighbouring pixels.
func (a Action) NeedsQuad() bool { return a == SampleImplicit || a == QueryLevel }

// Param is the meaning of an operand. One that is left out counts as zero.
type Param uint8

// The meanings.
const (
	// The coordinates. The layer of a 1D array is V, and that of a 2D array R.
	U Param = iota
	V
	R
	CubeIndex
	// The derivatives of the coordinates along the picture's x and y.
	DUDX
	DVDX
	DRDX
	DUDY
	DVDY
	DRDY
	Level
	Bias
	MinLevel
	// Reference is what each texel is compared with, before the filter.
	Reference
	// OffsetU and OffsetV move a gather by -32 to 31 texels, in each channel by its own.
	OffsetU
	OffsetV
	SampleIndex
	// ControlLow and ControlHigh are the result of FetchControl.
	ControlLow
	ControlHigh

	// Only messages have the following. Control0 to Control3 are that result in words.
	Control0
	Control1
	Control2
	Control3
	// LevelAndOffsets is a float with OffsetU and OffsetV in the place of its twelve lowest bits.
	LevelAndOffsets
	// MinLevelAndLayer is a float with a 2D array's layer there, as an integer.
	MinLevelAndLayer

	// Only intrinsics have the rest. A message has them in its descriptor or its header.
	Texture
	Sampler
	// ShiftU to ShiftR move a lookup by -8 to 7 texels.
	ShiftU
	ShiftV
	ShiftR
	// Component is the one that a gather reads.
	Component
	// Red to Alpha are written. An update takes Red, and for an exchange that compares, the new value in Green.
	Red
	Green
	Blue
	Alpha
	// Operation is an update's, as IGC numbers them.
	Operation
	NumParams
)
