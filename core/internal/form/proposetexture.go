package form

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/report"
)

// ImageSide is the width and the height that proposedSizes gives a picture.
const ImageSide = 32

// proposedSizes has one for each dimensionality. A multisampled 2D texture is as large as an array.
var proposedSizes = [...]string{
	sampling.Unstated: "32 × 32", sampling.Buffer: "1024", sampling.Dim1D: "32", sampling.Array1D: "32 × 4",
	sampling.Dim2D: "32 × 32", sampling.Array2D: "32 × 32 × 4", sampling.Dim3D: "16 × 16 × 16",
	sampling.Cube: "32 × 32 × 6", sampling.CubeArray: "32 × 32 × 12",
}

// ProposeTexture gives a test picture that suits a texture, or a storage image.
func ProposeTexture(t report.TextureType, isStorage bool) Resource {
	const samples = 4
	dim := sampling.DimNamed(t.Shape)
	r := Resource{Argument: Argument{Kind: Image, Type: formatOf(t), Count: proposedSizes[dim], Values: patternValues}}
	r.More = object{}
	if dim.IsArray() {
		r.More["array"] = true
	}
	if dim.IsCube() {
		r.More["cube"] = true
	}
	switch {
	case t.Multisampled:
		r.Count, r.More["samples"] = proposedSizes[sampling.Array2D], samples
	case !isStorage && dim != sampling.Buffer:
		r.More["mipmaps"] = true
	}
	return r
}

// formatElements has the element for each end of the name of a format, which starts with its channels.
var formatElements = [...][2]string{
	{"32f", "float"}, {"16f", "half"}, {"16", "unorm16"}, {"8", "unorm8"}, {"16Snorm", "snorm16"}, {"8Snorm", "snorm8"},
	{"32i", "int"}, {"16i", "short"}, {"8i", "char"}, {"32ui", "uint"}, {"16ui", "ushort"}, {"8ui", "uchar"},
}

// formatOf is the Type of an image with the declared format, or else with four channels of 32 bits.
func formatOf(t report.TextureType) string {
	for _, row := range formatElements {
		if channels, _ := strings.CutSuffix(t.Format, row[0]); channels == "R" || channels == "Rg" || channels == "Rgba" {
			return row[1] + " " + strings.ToLower(channels)
		}
	}
	return t.Scalar + " rgba"
}
