package texture

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/images"
)

// axis is the two pixels that a coordinate lies between, and the weight of the second.
type axis struct {
	pixels [2]int32
	weight float64
}

// Sample reads the image at a point. Integers are never blended.
func (m *Image) Sample(s images.Sampler, point [3]float32) Pixel {
	linear := s.Linear() && !m.IsInteger()
	var axes [3]axis
	for i, size := range m.size {
		if i < m.Shape.Dimensions() {
			axes[i] = locate(s, linear, point[i], int32(size))
		} else {
			axes[i] = layerAt(point[i], size)
		}
	}
	return m.blend(axes, linear, m.Load)
}

// layerAt finds the nearest of so many layers.
func layerAt(coordinate float32, layers int) axis {
	layer := clampTo(toInteger(math.RoundToEven(float64(coordinate))), int32(layers))
	return axis{pixels: [2]int32{layer, layer}}
}

// blend weighs the pixels that the axes name, as load gives them.
func (m *Image) blend(axes [3]axis, linear bool, load func([3]int32) Pixel) Pixel {
	dimensions := m.Shape.Dimensions()
	position := [3]int32{axes[0].pixels[0], axes[1].pixels[0], axes[2].pixels[0]}
	if !linear {
		return load(position)
	}

	var sums [4]float64
	for corner := range 1 << dimensions {
		weight := 1.0
		for i, a := range axes[:dimensions] {
			side := corner >> i & 1
			position[i] = a.pixels[side]
			weight *= [2]float64{1 - a.weight, a.weight}[side]
		}
		if weight == 0 {
			continue // lest an infinite neighbour make a NaN
		}
		for c, component := range load(position) {
			sums[c] += float64(weight * float64(math.Float32frombits(component)))
		}
	}
	var pixel Pixel
	for c, sum := range sums {
		pixel[c] = math.Float32bits(float32(sum))
	}
	return pixel
}

func clampTo(i, size int32) int32 { return min(max(i, 0), size-1) }

// locate finds a coordinate along an axis of so many pixels.
func locate(s images.Sampler, linear bool, coordinate float32, size int32) axis {
	mode := s.Addressing()
	switch mode {
	case images.Repeat:
		coordinate -= float32(math.Floor(float64(coordinate)))
	case images.MirroredRepeat:
		coordinate = float32(math.Abs(float64(coordinate) - 2*math.RoundToEven(float64(coordinate)/2)))
	}
	if s.Normalized() || mode >= images.Repeat {
		coordinate *= float32(size)
	}
	return between(mode, linear, float64(coordinate), size)
}

// between finds the pixels around u, which counts pixels, and wraps them as mode says.
func between(mode images.Addressing, linear bool, u float64, size int32) axis {
	if linear {
		u -= 0.5 // a pixel's value belongs to its centre
	}
	first := toInteger(math.Floor(u))
	a := axis{pixels: [2]int32{first, first + 1}}
	if fraction := u - math.Floor(u); !math.IsNaN(fraction) {
		a.weight = fraction
	}
	for i, pixel := range a.pixels {
		switch mode {
		case images.Repeat:
			a.pixels[i] = (pixel%size + size) % size
		case images.MirroredRepeat:
			pixel = (pixel%(2*size) + 2*size) % (2 * size)
			a.pixels[i] = min(pixel, 2*size-1-pixel)
		case images.ClampToEdge:
			a.pixels[i] = clampTo(pixel, size)
		}
	}
	return a
}
