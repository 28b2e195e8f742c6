package texture

import (
	"math"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// In a picture a float runs from black at 0 to white at 1, and an integer to white at 255.
const white = 255

// flattened views any image as one of two dimensions, with its slices or layers one below another.
func flattened(arg launch.Arg) *Image {
	m := New(images.Image2D, arg, &launch.Block{Data: arg.Data})
	m.size = []int{m.size[0], len(arg.Data) / (m.size[0] * len(m.order.Holds) * m.element.Size())}
	return m
}

// DrawPattern fills an image with what shows a filter's work: gradients, a disc and a chequered corner.
func DrawPattern(arg launch.Arg) {
	m := flattened(arg)
	width, height := m.size[0], m.size[1]
	for i := range width * height {
		x, y := i%width, i/width
		u, v := (float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height)
		m.paint([3]int32{int32(x), int32(y)}, patternAt(u, v))
	}
}

func patternAt(u, v float64) [4]float64 {
	if math.Hypot(u-0.625, v-0.375) < 0.25 {
		return [4]float64{1, 0.875, 0.25, 1}
	}
	if u < 0.375 && v > 0.625 && (int(16*u)+int(16*v))%2 == 0 {
		return [4]float64{1, 1, 1, 1}
	}
	return [4]float64{u, v, 1 - u, 1}
}

// drawLayers gives each layer or slice of a texture the pattern, with the colours in another order than the one
// before. A cube gets a chequered sky, whose colour is its direction.
func (m *Image) drawLayers(dim sampling.Dim) {
	size := [3]int{1, 1, 1}
	copy(size[:], m.size)
	for i := range size[0] * size[1] * size[2] {
		x, y, layer := int32(i%size[0]), int32(i/size[0]%size[1]), i/size[0]/size[1]
		u, v := (float64(x)+0.5)/float64(size[0]), (float64(y)+0.5)/float64(size[1])
		colour, turns := patternAt(u, v), layer
		if dim.IsCube() {
			direction := face(layer%sampling.CubeFaces).towards(x, y, size[0])
			brightness := [...]float64{1, 0.75}[(int(4*u)+int(4*v))%2]
			for c, coordinate := range direction[:3] {
				colour[c] = brightness * (float64(coordinate) + 1) / 2
			}
			turns = layer / sampling.CubeFaces
		}
		turned := [4]float64{colour[turns%3], colour[(turns+1)%3], colour[(turns+2)%3], 1}
		m.paint([3]int32{x, y, int32(layer)}, turned)
	}
}

// paint stores a colour whose components run from 0 to 1, at a position inside the image.
func (m *Image) paint(position [3]int32, colour [4]float64) {
	var pixel Pixel
	for c, level := range colour {
		pixel[c] = math.Float32bits(float32(level))
		if m.IsInteger() {
			pixel[c] = uint32(level * white)
		}
	}
	_ = m.Store(position, pixel)
}

// Picture gives an image as opaque RGBA bytes, skipping pixels if a side would exceed maxSide. A lone channel is grey.
func Picture(arg launch.Arg, maxSide int) (width int, rgba []byte) {
	m := flattened(arg)
	step := (max(m.size[0], m.size[1]) + maxSide - 1) / maxSide
	shown := [3]int{0, 1, 2}
	if len(m.order.Holds) == 1 {
		only := bits.TrailingZeros8(m.order.Holds[0])
		shown = [3]int{only, only, only}
	}
	for y := 0; y < m.size[1]; y += step {
		for x := 0; x < m.size[0]; x += step {
			pixel := m.Load([3]int32{int32(x), int32(y)})
			rgba = append(rgba, m.level(pixel[shown[0]]), m.level(pixel[shown[1]]), m.level(pixel[shown[2]]), white)
		}
	}
	return (m.size[0] + step - 1) / step, rgba
}

func (m *Image) level(component uint32) byte {
	n := int64(component)
	if !m.IsInteger() {
		n = int64(toInteger(math.Round(white * float64(math.Float32frombits(component)))))
	} else if m.element.IsSigned() {
		n = int64(int32(component))
	}
	return byte(min(max(n, 0), white))
}
