package launch

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Texture is an image that a graphics shader samples, or writes.
type Texture struct {
	Dim sampling.Dim
	// Samples is how many each pixel has, or 0 if the texture is not multisampled. The image has a layer for each.
	Samples int
	// Levels starts with the image itself. Each further one is half as large, but keeps the layers.
	Levels []Arg
	// Pattern asks for a test picture in the first level, and Averaged for the others to be made from it.
	Pattern, Averaged bool
}

// Shape is that of the image which holds a level.
func (t *Texture) Shape() images.Shape {
	switch sizes := len(t.Levels[0].Image.Size); {
	case sizes == t.Dim.Axes():
		return [...]images.Shape{images.Image1D, images.Image2D, images.Image3D}[sizes-1]
	case sizes == 2:
		return images.Array1D
	}
	return images.Array2D
}

// TextureSampler is a sampler with normalized coordinates, and a way to choose among levels.
type TextureSampler struct {
	images.Sampler
	Mip     MipFilter
	Compare Comparison
}

// Comparison is how a sampler compares a reference with a texel. It has a bit for each outcome that passes, which
// makes its numbers Vulkan's.
type Comparison uint8

const whenLess, whenEqual, whenGreater Comparison = 1, 2, 4

var comparisonNames = [...]string{
	"never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always",
}

// Holds reports whether a reference passes.
func (c Comparison) Holds(reference, texel float32) bool {
	switch {
	case reference < texel:
		return c&whenLess != 0
	case reference == texel:
		return c&whenEqual != 0
	case reference > texel:
		return c&whenGreater != 0
	}
	return c&whenLess != 0 && c&whenGreater != 0 // a NaN differs from everything
}

// MipFilter says which levels of a texture a sample reads.
type MipFilter uint8

// The mip filters.
const (
	NearestLevel MipFilter = iota
	BlendLevels
	FirstLevel
)

var mipFilterNames = [...]string{NearestLevel: "nearest", BlendLevels: "linear", FirstLevel: "none"}

// texture reads a texture, and takes its bytes from room.
func (f field) texture(room *int) *Texture {
	if !f.given() {
		return nil
	}
	fields := f.object("type", "image", "channels", "normalized", "data", "array", "cube", "samples", "mipmaps")
	t := &Texture{Pattern: string(fields["data"].raw) == `"pattern"`}
	if t.Pattern {
		delete(fields, "data")
	}
	first := imageOf(fields, *room)
	t.Levels = []Arg{first}
	*room -= len(first.Data)

	t.readDim(fields)
	if mipmaps := fields["mipmaps"]; mipmaps.given() {
		mipmaps.levels(t, room)
	}
	return t
}

// maxSamples is the most that Intel's GPUs give a pixel.
const maxSamples = 16

// readDim reads what the sizes of the image mean.
func (t *Texture) readDim(fields map[string]field) {
	size, isArray := t.Levels[0].Image.Size, fields["array"].flag()
	// pictures counts those of two dimensions that make one layer.
	pictures, plain, arrayed := 0, sampling.Dim2D, sampling.Array2D
	key, what := "samples", "samples"
	switch samples := fields["samples"]; {
	case fields["cube"].flag():
		pictures, plain, arrayed, key, what = sampling.CubeFaces, sampling.Cube, sampling.CubeArray, "cube", "faces"
		if samples.given() || len(size) > 1 && size[0] != size[1] {
			fields["cube"].fail("needs faces that are as wide as they are high, with one sample for a pixel")
		}
	case samples.given():
		t.Samples = samples.integer(2, maxSamples)
		pictures = t.Samples
	case !isArray:
		t.Dim = [...]sampling.Dim{sampling.Dim1D, sampling.Dim2D, sampling.Dim3D}[len(size)-1]
		return
	case len(size) == 1:
		fields["array"].fail(`needs the number of layers at the end of "image"`)
	default:
		t.Dim = [...]sampling.Dim{sampling.Array1D, sampling.Array2D}[len(size)-2]
		return
	}
	if len(size) != 3 || size[2]%pictures != 0 || size[2] != pictures && !isArray {
		fields[key].fail(`needs "image": [WIDTH, HEIGHT, %d], whose last size counts the %s; in an array, a multiple of that`,
			pictures, what)
	}
	t.Dim = plain
	if isArray {
		t.Dim = arrayed
	}
}

// smallerSizes lists the sizes of the levels after the first, down to one pixel. Layers are not halved.
func (t *Texture) smallerSizes() (sizes [][]int) {
	size := t.Levels[0].Image.Size
	for slices.Max(size[:t.Dim.Axes()]) > 1 {
		size = slices.Clone(size)
		for i := range t.Dim.Axes() {
			size[i] = max(size[i]/2, 1)
		}
		sizes = append(sizes, size)
	}
	return sizes
}

// levels reads the data of the levels after the first, or a flag that asks for all of them.
func (f field) levels(t *Texture, room *int) {
	sizes := t.smallerSizes()
	given := make([]field, len(sizes))
	if f.raw[0] == '[' {
		given = each(f, len(sizes), func(data field) field { return data })
	} else {
		f.decode(&t.Averaged, "true, or a list with the data of each smaller level")
		if !t.Averaged {
			return
		}
	}
	for i, data := range given {
		level := t.Levels[0]
		layout := *level.Image
		layout.Size = sizes[i]
		level.Image = &layout
		bytes := len(layout.Order().Holds) * level.Type.Size()
		for _, size := range layout.Size {
			bytes *= size
		}
		*room -= bytes
		if *room < 0 {
			f.fail("a launch's buffers and images may hold %d MiB in all", MaxBytes>>20)
		}
		level.Data = data.pixels(level, bytes)
		t.Levels = append(t.Levels, level)
	}
}

func (f field) textureSampler() *TextureSampler {
	if !f.given() {
		return nil
	}
	fields := f.object("addressing", "filter", "mipFilter", "compare")
	const first = images.Clamp // a texture's coordinates are never promised to be inside
	addressing := first + images.Addressing(fields["addressing"].choice(images.AddressingNames[first:], int(images.Repeat-first)))
	filter := fields["filter"].choice(images.FilterNames[:], 0)
	return &TextureSampler{
		images.NewSampler(addressing, filter == 1, true),
		MipFilter(fields["mipFilter"].choice(mipFilterNames[:], filter)),
		Comparison(fields["compare"].choice(comparisonNames[:], int(whenLess|whenEqual))),
	}
}
