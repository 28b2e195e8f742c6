package texture

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Mipmap is a draw's texture: an image, and smaller copies of it. A cube's faces, and the samples of a
// multisampled texture, are layers of the image.
type Mipmap struct {
	Dim     sampling.Dim
	samples int
	levels  []*Image
	first   launch.Arg
	// written says that a shader has stored a pixel, and so that the first level no longer shares the draw's data.
	written bool
}

// NewMipmap makes a texture, and the levels that the draw left for it to make.
func NewMipmap(t *launch.Texture) *Mipmap {
	m := &Mipmap{Dim: t.Dim, samples: max(t.Samples, 1), first: t.Levels[0]}
	for i, arg := range t.Levels {
		patterned, averaged := i == 0 && t.Pattern, i > 0 && t.Averaged
		if patterned || averaged {
			arg.Data = slices.Clone(arg.Data)
		}
		m.levels = append(m.levels, New(t.Shape(), arg, &launch.Block{Data: arg.Data}))
		if patterned {
			m.levels[i].drawLayers(t.Dim)
		} else if averaged {
			m.levels[i].shrink(m.levels[i-1])
		}
	}
	return m
}

// shrink fills the image with a larger one. A linear filter at a pixel's centre averages those that it stands for.
func (m *Image) shrink(larger *Image) {
	sampler := images.NewSampler(images.ClampToEdge, true, true)
	for n := range len(m.block.Data) / (len(m.order.Holds) * m.element.Size()) {
		var position [3]int32
		var point [3]float32
		for i, size := range m.size {
			position[i] = int32(n % size)
			n /= size
			point[i] = float32(position[i])
			if i < m.Shape.Dimensions() {
				point[i] = (point[i] + 0.5) / float32(size)
			}
		}
		_ = m.Store(position, larger.Sample(sampler, point)) // it lies inside
	}
}

// IsNormalized reports whether the texture holds integers that stand for fractions.
func (m *Mipmap) IsNormalized() bool { return m.levels[0].normalized }

// IsWritten reports whether a shader has stored a pixel.
func (m *Mipmap) IsWritten() bool { return m.written }

// Contents is the first level as it stands.
func (m *Mipmap) Contents() *launch.Contents {
	return &launch.Contents{Type: m.first.Type, Data: m.levels[0].block.Data, Image: m.first.Image}
}

// Lookup is the operands of a sample.
type Lookup struct {
	// Point runs from 0 to 1 in each dimension, or is a cube's direction. An array's layer follows, as a whole number.
	Point [4]float32
	// Offset moves the point by whole texels of the level that is read.
	Offset [3]int32
	// Level is the level of detail, to which any bias has been added.
	Level float32
	// Compares makes each texel 1 or 0, by how the sampler compares Reference with its red.
	Compares  bool
	Reference float32
}

// Level is the level of detail at which one pixel's step, dx or dy, is a texel. Only a cube needs the point.
func (m *Mipmap) Level(point, dx, dy [4]float32) float32 {
	if m.Dim.IsCube() {
		dx, dy = stepOnFace(point, dx), stepOnFace(point, dy)
	}
	return m.levelOfSteps(dx, dy)
}

func (m *Mipmap) levelOfSteps(dx, dy [4]float32) float32 {
	var across, up float64
	for i, size := range m.levels[0].size[:m.Dim.Axes()] {
		x, y := float64(dx[i])*float64(size), float64(dy[i])*float64(size)
		across += float64(x * x)
		up += float64(y * y)
	}
	return float32(math.Log2(max(across, up)) / 2)
}

// QuadLevel is Level for a quad, whose pixels share one. It takes the points of the first three.
func (m *Mipmap) QuadLevel(points [3][4]float32) float32 {
	if m.Dim.IsCube() {
		face := faceOf(points[0])
		for i, direction := range points {
			points[i] = face.project(direction)
		}
	}
	var dx, dy [4]float32
	for i, first := range points[0] {
		dx[i], dy[i] = points[1][i]-first, points[2][i]-first
	}
	return m.levelOfSteps(dx, dy)
}

// levelRead is the level that a sample reads. It has a fraction if two are blended.
func (m *Mipmap) levelRead(s *launch.TextureSampler, wanted float32) float64 {
	level := 0.0
	if wanted > 0 && s.Mip != launch.FirstLevel { // which a NaN is not
		level = min(float64(wanted), float64(len(m.levels)-1))
	}
	if s.Mip != launch.BlendLevels || m.levels[0].IsInteger() {
		return math.Ceil(level+0.5) - 1
	}
	return level
}

// Sample filters the texture.
func (m *Mipmap) Sample(s *launch.TextureSampler, at Lookup) Pixel {
	whole, weight := math.Modf(m.levelRead(s, at.Level))
	pixel := m.filterLevel(int(whole), s, &at)
	if weight == 0 {
		return pixel
	}
	for c, smaller := range m.filterLevel(int(whole)+1, s, &at) {
		a, b := float64(math.Float32frombits(pixel[c])), float64(math.Float32frombits(smaller))
		pixel[c] = math.Float32bits(float32(float64(a*(1-weight)) + float64(b*weight)))
	}
	return pixel
}

func (m *Mipmap) filterLevel(level int, s *launch.TextureSampler, at *Lookup) Pixel {
	image := m.levels[level]
	linear := s.Linear() && !image.IsInteger()
	texel := func(position [3]int32) Pixel { return m.texel(image, s, at, position) }
	return image.blend(m.footprint(image, s, at, linear), linear, texel)
}

// Gather gives a component of the four texels around a point of the first level, against the clock from the one
// with the lower x and the higher y.
func (m *Mipmap) Gather(s *launch.TextureSampler, at Lookup, component int) (texels Pixel) {
	image := m.levels[0]
	axes := m.footprint(image, s, &at, true)
	for i, side := range [...][2]int{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		position := [3]int32{axes[0].pixels[side[0]], axes[1].pixels[side[1]], axes[2].pixels[0]}
		texels[i] = m.texel(image, s, &at, position)[component]
	}
	return texels
}

// footprint finds the texels of one level around a point. On a cube they may lie just beyond the face.
func (m *Mipmap) footprint(image *Image, s *launch.TextureSampler, at *Lookup, linear bool) (axes [3]axis) {
	point, mode := at.Point, s.Addressing()
	if m.Dim.IsCube() {
		face := faceOf(point)
		cube := layerAt(point[3], image.size[2]/sampling.CubeFaces).pixels[0]
		point, mode = face.project(point), images.ClampToEdge
		point[2] = float32(sampling.CubeFaces*int(cube) + int(face))
		if linear {
			mode = images.Unaddressed
		}
	}
	for i, size := range image.size {
		if i < m.Dim.Axes() {
			axes[i] = between(mode, linear, float64(point[i]*float32(size))+float64(at.Offset[i]), int32(size))
		} else {
			axes[i] = layerAt(point[i], size)
		}
	}
	return axes
}

// texel reads one of a footprint, and compares it if the lookup does.
func (m *Mipmap) texel(image *Image, s *launch.TextureSampler, at *Lookup, position [3]int32) Pixel {
	load := func(position [3]int32) Pixel {
		pixel := image.Load(position)
		if !at.Compares {
			return pixel
		}
		reference := at.Reference
		if image.normalized {
			reference = min(max(reference, 0), 1)
		}
		if s.Compare.Holds(reference, math.Float32frombits(pixel[0])) {
			return Pixel(launch.Floats(1, 1, 1, 1))
		}
		return Pixel{}
	}
	if m.Dim.IsCube() {
		return image.acrossSeams(position, load)
	}
	return load(position)
}

// Fetch reads the texel at position plus offset, which leaves the layer alone. Outside the texture it gives zeros.
func (m *Mipmap) Fetch(position, offset [3]int32, level int32) Pixel {
	if level < 0 || int(level) >= len(m.levels) {
		return Pixel{}
	}
	image := m.levels[level]
	for i := range image.Shape.Dimensions() {
		position[i] += offset[i]
	}
	if image.bytes(position) == nil {
		return Pixel{}
	}
	return image.Load(position)
}

// Store writes a pixel of the first level. Outside it nothing happens, as Vulkan and OpenGL promise.
func (m *Mipmap) Store(position [3]int32, pixel Pixel) {
	m.Writable()
	_ = m.levels[0].Store(position, pixel)
}

// Writable returns the memory that Store writes, which from then on is the texture's own.
func (m *Mipmap) Writable() *launch.Block {
	block := m.levels[0].block
	if !m.written {
		m.written, block.Data = true, slices.Clone(block.Data)
	}
	return block
}

// Keeps reports whether the texture has a channel for a component that is written.
func (m *Mipmap) Keeps(component int) bool { return m.levels[0].Stores(component) }

// CanUpdate reports whether the pixels are what an atomic operation takes: one channel of 32 bits.
func (m *Mipmap) CanUpdate() bool {
	return len(m.levels[0].order.Holds) == 1 && m.levels[0].element.Size() == 4
}

// size is that of a level along each coordinate, and last the number of levels.
func (m *Mipmap) size(level uint32) Pixel {
	size := Pixel{3: uint32(len(m.levels))}
	for i, extent := range m.levels[0].size {
		size[i] = uint32(extent)
		if i < m.Dim.Axes() {
			size[i] = max(size[i]>>(level%32), 1)
		}
	}
	size[2] /= uint32(m.samples)
	if m.Dim.IsCube() {
		size[2] /= sampling.CubeFaces
	}
	return size
}
