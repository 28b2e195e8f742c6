package mesa

import (
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// OpenGL's numbers for textures and samplers.
const glNearest, glNearestMipmapNearest, glNever, glMultisampled = 0x2600, 0x2700, 0x200, 0x9100

var (
	glTargets = map[sampling.Dim]int{
		sampling.Buffer: 0x8C2A, sampling.Dim1D: 0x0DE0, sampling.Array1D: 0x8C18, sampling.Dim2D: 0x0DE1,
		sampling.Array2D: 0x8C1A, sampling.Dim3D: 0x806F, sampling.Cube: 0x8513, sampling.CubeArray: 0x9009,
	}
	// glFormats has the internal format, and the layout and the type of the data. Bytes are normalized.
	glFormats = map[string][]int{
		"float rgba": {0x8814, 0x1908, 0x1406}, "float r": {0x822E, 0x1903, 0x1406}, "float depth": {0x8CAC, 0x1902, 0x1406},
		"int rgba": {0x8D82, 0x8D99, 0x1404}, "int r": {0x8235, 0x8D94, 0x1404},
		"uint rgba": {0x8D70, 0x8D99, 0x1405}, "uint r": {0x8236, 0x8D94, 0x1405},
		"uchar rgba": {0x8058, 0x1908, 0x1401},
	}
	glWraps = map[images.Addressing]int{
		images.Clamp: 0x812D, images.ClampToEdge: 0x812F, images.Repeat: 0x2901, images.MirroredRepeat: 0x8370,
	}
	// glMinFilters are those for a nearest filter. The linear one follows each.
	glMinFilters = map[launch.MipFilter]int{
		launch.FirstLevel: glNearest, launch.NearestLevel: glNearestMipmapNearest, launch.BlendLevels: glNearestMipmapNearest + 2,
	}
)

// texture makes a texture with its sampler, as textures.h reads them.
func (s *script) texture(unit int, texture *launch.Texture, sampler *launch.TextureSampler) {
	first, target := texture.Levels[0], glTargets[texture.Dim]
	if texture.Samples != 0 {
		target = glMultisampled
	}
	s.words(commandTexture, unit, target).words(glFormats[first.Type.String()+" "+first.Image.Channels]...)
	s.words(len(texture.Levels))
	for _, level := range texture.Levels {
		size := [3]int{1, 1, 1}
		copy(size[:], level.Image.Size)
		s.words(size[:]...).blob(level.Data)
	}
	linear := 0
	if sampler.Linear() {
		linear = 1
	}
	s.words(glWraps[sampler.Addressing()], glNearest+linear, glMinFilters[sampler.Mip]+linear, glNever+int(sampler.Compare))
}

// storageImages lists the bindings of those that a stage declares. They follow its textures, with no gaps.
func (c *Case) storageImages(stage program.StageKind) []int {
	return c.numbers(stage, `binding = (\d+)[^)]*\) uniform [a-z ]*image`)
}
