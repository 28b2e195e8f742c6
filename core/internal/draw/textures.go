package draw

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/texture"
	"github.com/genplay-dev/genplay/core/report"
)

// shapeKeys says how a draw gives a texture of each dimensionality.
var shapeKeys = [...]string{
	sampling.Buffer: `"image": [WIDTH]`, sampling.Dim1D: `"image": [WIDTH]`,
	sampling.Array1D:   `"image": [WIDTH, LAYERS], "array": true`,
	sampling.Dim2D:     `"image": [WIDTH, HEIGHT]`,
	sampling.Array2D:   `"image": [WIDTH, HEIGHT, LAYERS], "array": true`,
	sampling.Dim3D:     `"image": [WIDTH, HEIGHT, DEPTH]`,
	sampling.Cube:      `"image": [SIDE, SIDE, 6], "cube": true`,
	sampling.CubeArray: `"image": [SIDE, SIDE, FACES], "cube": true, "array": true`,
}

// textureMisfit gives the end of a sentence if a texture is not of the type that a shader declares.
func textureMisfit(declared report.TextureType, given *launch.Texture) string {
	first, dim := given.Levels[0], sampling.DimNamed(declared.Shape)
	isInteger := !first.Type.IsFloat() && !first.Image.Normalized
	switch {
	case declared.Multisampled && given.Samples == 0:
		return `is multisampled, so it needs keys such as "image": [WIDTH, HEIGHT, 4], "samples": 4`
	case !declared.Multisampled && given.Samples != 0:
		return `is not multisampled, so it takes no "samples"`
	case !dim.Fits(given.Dim):
		return fmt.Sprintf("is a %s, which takes %s, and this is a %s", dim, shapeKeys[dim], given.Dim)
	case declared.Scalar == "float" && isInteger:
		return `holds floats, so it needs the type float or half, or "normalized": true`
	case declared.Scalar != "float" && !isInteger:
		return fmt.Sprintf(`holds integers, so it needs a type such as %s, and no "normalized"`, declared.Scalar)
	}
	return ""
}

// isHalfOfPair reports whether b is a texture or a sampler that shares its binding with one of the other kind. That is
// how HLSL and Slang declare a combined image sampler.
func (r *Resources) isHalfOfPair(b *report.Binding) bool {
	other := map[report.BindingKind]report.BindingKind{report.Sampler: report.SampledImage, report.SampledImage: report.Sampler}
	return slices.ContainsFunc(r.layout.Bindings, func(partner report.Binding) bool {
		return partner.Set == b.Set && partner.Binding == b.Binding && partner.Kind == other[b.Kind]
	})
}

// isForOtherHalf reports whether such a binding can take nothing of what a draw gives.
func isForOtherHalf(b *report.Binding, given *launch.Binding) bool {
	if b.Kind == report.Sampler {
		return given.Sampler == nil || given.Texture != nil && given.Element >= b.Count
	}
	return given.Texture == nil && given.Sampler != nil
}

// boundTexture makes the texture of the draw's binding i.
func (r *Resources) boundTexture(b *report.Binding, i int) *texture.Mipmap {
	image := texture.NewMipmap(r.draw.Bindings[i].Texture)
	if b.Kind != report.StorageImage {
		return image
	}
	if image.Dim.IsCube() {
		image.Dim = sampling.Array2D // of its faces, as a driver describes it
	}
	if r.boundImages == nil {
		r.boundImages = map[int]*texture.Mipmap{}
	}
	r.boundImages[i] = image
	return image
}

// WrittenTextures gives the contents of the draw's numbered textures, and nil for one that no shader wrote.
// The list ends with the last that one did.
func (r *Resources) WrittenTextures() (contents []*launch.Contents) {
	for n, t := range r.textures {
		if r.layout == nil && t != nil && t.IsWritten() {
			put(&contents, n, t.Contents())
		}
	}
	return contents
}
