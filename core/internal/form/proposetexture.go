package form

import (
	"strings"

	"github.com/genplay-dev/genplay/core/report"
)

// proposedSizes has one for each shape of texture.
var proposedSizes = [...]struct{ shape, size string }{
	{"1D texture", "32"}, {"texel buffer", "1024"}, {"1D array", "32 × 4"}, {"3D texture", "16 × 16 × 16"},
	{"2D array", "32 × 32 × 4"}, {"cube map", "32 × 32 × 6"}, {"cube array", "32 × 32 × 12"},
}

// ProposeTexture gives a test picture that suits a binding.
func ProposeTexture(b *report.Binding) Resource {
	t := b.Texture
	r := Resource{Argument: Argument{Kind: Image, Type: t.Scalar + " rgba", Count: "32 × 32", Values: patternValues}, More: object{}}
	for _, row := range proposedSizes {
		if row.shape == t.Shape {
			r.Count = row.size
		}
	}
	if strings.HasSuffix(t.Shape, "array") {
		r.More["array"] = true
	}
	if strings.HasPrefix(t.Shape, "cube") {
		r.More["cube"] = true
	}
	switch {
	case t.Multisampled:
		r.Count, r.More["samples"] = "32 × 32 × 4", 4
	case b.Kind != report.StorageImage && t.Shape != "texel buffer":
		r.More["mipmaps"] = true
	}
	return r
}
