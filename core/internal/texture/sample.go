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
	return m.filter(s, point, func(i int, linear bool) axis { return locate(s, linear, point[i], int32(m.size[i])) })
}

// filter blends the pixels that along finds on each axis, in the layer that point names.
func (m *Image) filter(s images.Sampler, point [3]float32, along func(i int, linear bool) axis) Pixel {
	linear := s.Linear() && !m.IsInteger()
	dimensions := m.Shape.Dimensions()
	var axes [3]axis
	var position [3]int32
	for i, size := range m.size {
		if i < dimensions {
			axes[i] = along(i, linear)
			position[i] = axes[i].pixels[0]
		} else {
			position[i] = clampTo(toInteger(math.RoundToEven(float64(point[i]))), int32(size))
		}
	}
	if !linear {
		return m.Load(position)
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
		for c, component := range m.Load(position) {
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
