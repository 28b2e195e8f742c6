package translate

import (
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// In a shader an image or a sampler is the number of its slot, and a sampled image is a vector of the two.

func addImageTypes(table handlers) {
	slot := declaresType(func(*translator) *typ { return wordType })
	table[spirv.OpTypeImage], table[spirv.OpTypeSampler] = slot, slot
	table[spirv.OpTypeSampledImage] = declaresType(func(t *translator) *typ {
		t.need(t.m.Definition(t.inst.Args[0]).Op == spirv.OpTypeImage, "the type of an image")
		return vectorOf(wordType, 2)
	})
}

// imageBinding says what kind of descriptor a variable of this type takes, and what to call the type.
func (t *translator) imageBinding(y *typ) (kind report.BindingKind, name string) {
	const isForStorage = 2
	switch definition := t.m.Definition(y.id); {
	case definition.Op == spirv.OpTypeSampler:
		return report.Sampler, "sampler"
	case definition.Op == spirv.OpTypeSampledImage:
		return report.CombinedSampler, "sampled image"
	case definition.Op != spirv.OpTypeImage:
		t.errorf("a UniformConstant variable must be an image or a sampler").
			WithNote("Vulkan has no loose uniforms: put this one in a block").Raise()
	case definition.Args[5] == isForStorage:
		return report.StorageImage, "image"
	}
	return report.SampledImage, "texture"
}

func addImageInstructions(table handlers) {
	table[spirv.OpSampledImage] = func(t *translator) {
		t.setResult(t.compose(vectorOf(wordType, 2), func(i int) *value { return t.arg(i) }))
	}
	table[spirv.OpImage] = func(t *translator) { t.setResult(t.part(t.vectorArg(0), 0)) }
}
