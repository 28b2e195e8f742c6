// Package texture reads, writes and samples the images of a launch, for both engines.
//
// It follows the formulas of the OpenCL specification, and for a draw's textures those of OpenGL.
// A GPU's sampler rounds coordinates and weights to fixed point, so its linear filter is less exact
// than this one.
package texture

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Pixel is red, green, blue and alpha: the bits of floats, or integers if the image IsInteger.
type Pixel [4]uint32

// Image is an argument's pixels.
type Image struct {
	Shape images.Shape
	block *launch.Block
	// size bounds each coordinate.
	size       []int
	order      *launch.Order
	element    launch.Type
	normalized bool
}

// New makes an image of the block that holds arg, which must have a size for each of the shape's coordinates.
func New(shape images.Shape, arg launch.Arg, block *launch.Block) *Image {
	return &Image{shape, block, arg.Image.Size, arg.Image.Order(), arg.Type, arg.Image.Normalized}
}

// IsInteger reports whether the image is one for read_imagei or read_imageui.
func (m *Image) IsInteger() bool { return !m.element.IsFloat() && !m.normalized }

// OpenCL's numbers for the types of channel, less images.FirstChannelType.
var (
	plainTypes = [...]uint32{
		launch.Char: 7, launch.Short: 8, launch.Int: 9, launch.UChar: 10, launch.UShort: 11, launch.UInt: 12,
		launch.Half: 13, launch.Float: 14,
	}
	normalizedTypes = [...]uint32{launch.Char: 0, launch.Short: 1, launch.UChar: 2, launch.UShort: 3}
)

// Fact is what the driver passes for a fact about the image. An extent that it lacks is 0.
func (m *Image) Fact(f images.Fact) uint32 {
	switch {
	case f == images.ChannelOrder:
		return images.FirstChannelOrder + uint32(m.order.Number)
	case f == images.ChannelType && m.normalized:
		return images.FirstChannelType + normalizedTypes[m.element]
	case f == images.ChannelType:
		return images.FirstChannelType + plainTypes[m.element]
	}
	for i, size := range m.size {
		if m.Shape.Extent(i) == f {
			return uint32(size)
		}
	}
	return 0
}

// bytes returns a pixel's memory, or nil outside the image.
func (m *Image) bytes(position [3]int32) []byte {
	index := 0
	for i := len(m.size) - 1; i >= 0; i-- {
		if position[i] < 0 || int(position[i]) >= m.size[i] {
			return nil
		}
		index = index*m.size[i] + int(position[i])
	}
	size := len(m.order.Holds) * m.element.Size()
	return m.block.Data[index*size:][:size]
}

// Load reads a pixel. Outside the image every channel holds zero.
func (m *Image) Load(position [3]int32) Pixel {
	pixel := Pixel{3: math.Float32bits(1)}
	if m.IsInteger() {
		pixel[3] = 1
	}
	data := m.bytes(position)
	for i, components := range m.order.Holds {
		var value uint32
		if data != nil {
			value = m.decode(m.element.Bits(data, i))
		}
		for ; components != 0; components &= components - 1 {
			pixel[bits.TrailingZeros8(components)] = value
		}
	}
	return pixel
}

// Stores reports whether the image keeps a component that is written to it.
func (m *Image) Stores(component int) bool {
	return slices.ContainsFunc(m.order.Holds, func(set uint8) bool { return bits.TrailingZeros8(set) == component })
}

// Block is the memory that holds the pixels.
func (m *Image) Block() *launch.Block { return m.block }

// Store writes a pixel, which must lie in the image.
func (m *Image) Store(position [3]int32, pixel Pixel) error {
	data := m.bytes(position)
	if data == nil {
		return fmt.Errorf("out of bounds: write of pixel %v of %s, an image of %v", position[:len(m.size)], m.block.Name, m.size)
	}
	var room [24]byte
	encoded := room[:0]
	for _, components := range m.order.Holds {
		encoded = m.element.Append(encoded, m.encode(pixel[bits.TrailingZeros8(components)]))
	}
	copy(data, encoded)
	return nil
}

// limits gives the range of an integer element.
func (m *Image) limits() (least, most int64) {
	width := 8 * m.element.Size()
	if m.element.IsSigned() {
		return -1 << (width - 1), 1<<(width-1) - 1
	}
	return 0, 1<<width - 1
}

func (m *Image) decode(element uint64) uint32 {
	n := int64(element)
	if m.element.IsSigned() {
		n = m.element.Int(element)
	}
	switch {
	case m.element == launch.Half:
		return math.Float32bits(float32(m.element.Float(element)))
	case m.normalized:
		_, most := m.limits()
		return math.Float32bits(max(float32(n)/float32(most), -1))
	}
	return uint32(n)
}

// encode rounds to nearest, and saturates.
func (m *Image) encode(component uint32) uint64 {
	least, most := m.limits()
	x, n := math.Float32frombits(component), int64(component)
	switch {
	case m.element == launch.Float:
		return uint64(component)
	case m.element == launch.Half:
		return m.element.FloatBits(float64(x))
	case m.normalized:
		n = int64(toInteger(math.RoundToEven(float64(x * float32(most)))))
	case m.element.IsSigned():
		n = int64(int32(component))
	}
	return uint64(min(max(n, least), most))
}

// toInteger saturates a whole number far outside any image, and takes a NaN as 0.
func toInteger(x float64) int32 {
	const far = 1 << 30
	if math.IsNaN(x) {
		return 0
	}
	return int32(min(max(x, -far), far))
}

// LoadByte reads byte x of row y of a 2D image. Outside it the pixels of the edge repeat.
func (m *Image) LoadByte(x, y int) byte {
	size := len(m.order.Holds) * m.element.Size()
	column := min(max(x, 0)/size, m.size[0]-1)
	return m.bytes([3]int32{int32(column), int32(min(max(y, 0), m.size[1]-1))})[x&(size-1)]
}

// StoreByte writes byte x of row y of a 2D image. Outside it nothing happens.
func (m *Image) StoreByte(x, y int, value byte) {
	if pitch := m.size[0] * len(m.order.Holds) * m.element.Size(); x >= 0 && x < pitch && y >= 0 && y < m.size[1] {
		m.block.Data[y*pitch+x] = value
	}
}
