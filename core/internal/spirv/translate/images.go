package translate

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// In a shader an image or a sampler is the number of its slot, and a sampled image is a vector of the two. So they pass
// through calls, variables and phis as any number does. Each use makes of them the pointers that the dialect takes.

func addImageTypes(table handlers) {
	table[spirv.OpTypeSampler] = declaresType(func(*translator) *typ { return wordType })
	table[spirv.OpTypeImage] = declaresType(func(t *translator) *typ {
		t.describeImage(t.inst)
		return wordType
	})
	table[spirv.OpTypeSampledImage] = declaresType(func(t *translator) *typ {
		t.need(t.m.Definition(t.inst.Args[0]).Op == spirv.OpTypeImage, "the type of an image")
		return vectorOf(wordType, 2)
	})
}

// shaderImage is what an OpTypeImage says in a shader.
type shaderImage struct {
	dim sampling.Dim
	// scalar is the type of a component, and format the name of an ImageFormat.
	scalar *typ
	format string
	// glsl is what follows "sampler" or "image" in GLSL's name for it.
	glsl                                           string
	isStorage, isSubpass, isMultisampled, isShadow bool
}

// imageDims has the dimensionality of each Dim, alone and in an array.
var imageDims = [...]struct {
	glsl           string
	plain, arrayed sampling.Dim
}{
	spirv.Dim1D: {"1D", sampling.Dim1D, sampling.Array1D}, spirv.Dim2D: {"2D", sampling.Dim2D, sampling.Array2D},
	spirv.Dim3D: {glsl: "3D", plain: sampling.Dim3D}, spirv.DimCube: {"Cube", sampling.Cube, sampling.CubeArray},
	spirv.DimBuffer: {glsl: "Buffer", plain: sampling.Buffer}, spirv.DimSubpassData: {plain: sampling.Dim2D},
}

func (t *translator) describeImage(inst *spirv.Inst) shaderImage {
	const forStorage = 2
	dim, isArrayed := inst.Args[1], inst.Args[3] != 0
	y := shaderImage{
		scalar: t.typ(inst.Args[0]), format: spirv.KindImageFormat.Name(inst.Args[6]),
		isSubpass: dim == spirv.DimSubpassData, isShadow: inst.Args[2] == 1, isMultisampled: inst.Args[4] != 0,
	}
	y.isStorage = inst.Args[5] == forStorage && !y.isSubpass
	t.need(y.scalar.kind == intKind || y.scalar.kind == floatKind, "a number as its sampled type")
	if int(dim) < len(imageDims) {
		y.glsl, y.dim = imageDims[dim].glsl, imageDims[dim].plain
		if isArrayed {
			y.dim = imageDims[dim].arrayed
		}
	}
	if y.isMultisampled {
		y.glsl += "MS"
	}
	if isArrayed {
		y.glsl += "Array"
	}
	return y
}

// supportedImage describes the type of an image or a sampled image that code uses.
func (t *translator) supportedImage(y *typ) shaderImage {
	definition := t.m.Definition(y.id)
	if definition.Op == spirv.OpTypeSampledImage {
		definition = t.m.Definition(definition.Args[0])
	}
	image := t.describeImage(definition)
	switch {
	case image.dim == sampling.Unstated:
		t.errorf("this kind of image, with the Dim %s, is not supported", spirv.KindDim.Name(definition.Args[1])).
			WithNote("Vulkan has 1D, 2D and Cube, each also in arrays, and 3D, Buffer and SubpassData").Raise()
	case image.scalar.format.Bits > 32:
		t.fail("images with components of 64 bits are not supported")
	case image.isMultisampled && image.isStorage:
		t.fail("multisampled storage images are not supported")
	}
	return image
}

// imageBinding says what kind of descriptor a variable of this type takes.
func (t *translator) imageBinding(b *report.Binding, y *typ) {
	definition, noun := t.m.Definition(y.id), "texture"
	switch definition.Op {
	case spirv.OpTypeSampler:
		b.Kind, b.Type = report.Sampler, "sampler"
		return
	case spirv.OpTypeSampledImage:
		b.Kind, noun, definition = report.CombinedSampler, "sampler", t.m.Definition(definition.Args[0])
	case spirv.OpTypeImage:
		b.Kind = report.SampledImage
	default:
		t.errorf("a UniformConstant variable must be an image or a sampler").
			WithNote("Vulkan has no loose uniforms: put this one in a block").Raise()
	}
	image := t.describeImage(definition)
	switch {
	case image.isStorage:
		b.Kind, noun = report.StorageImage, "image"
	case image.isSubpass:
		noun = "subpassInput"
	case image.isShadow && b.Kind == report.CombinedSampler:
		image.glsl += "Shadow"
	}
	b.Texture = report.TextureType{Shape: image.dim.String(), Scalar: "float", Multisampled: image.isMultisampled}
	if image.format != "Unknown" {
		b.Texture.Format = image.format
	}
	b.Type = noun + image.glsl
	if image.scalar.kind == intKind {
		b.Texture.Scalar = "uint"
		if image.scalar.format.Signed {
			b.Texture.Scalar = "int"
		}
		b.Type = b.Texture.Scalar[:1] + b.Type
	}
}

// The address spaces of the dialect's textures and samplers, and the fields that may be added to them.
const (
	firstTextureSpace = 3 << 16
	firstSamplerSpace = 9 << 16
	indexedSpace      = 1 << 21
	statedDimSpace    = 1 << 23
	dimSpaceShift     = 13
)

// slotPointer names a slot of a list whose first is at an address space.
func (t *translator) slotPointer(space int, slot *value) *value {
	if slot.isNumber && slot.bits < sampling.MaxTextures {
		return &value{typ: pointerTo(nil, space+int(slot.bits)), ref: "null"}
	}
	return t.cast("inttoptr", slot, pointerTo(nil, space|indexedSpace))
}

// image is an operand that is an image or a sampled image.
type image struct {
	shaderImage
	// texture and sampler are the dialect's pointers. The second is nil without a sampler.
	texture, sampler *value
}

// imageArg reads an operand whose type must have been declared by the instruction op.
func (t *translator) imageArg(i int, op spirv.Op) image { return t.imageOfValue(t.arg(i), op) }

func (t *translator) imageOfValue(v *value, op spirv.Op) image {
	t.need(v.typ.id != 0 && t.m.Definition(v.typ.id).Op == op, "an operand whose type is an "+op.String())
	m := image{shaderImage: t.supportedImage(v.typ)}
	dim := m.dim
	if m.isStorage && dim.IsCube() {
		dim = sampling.Array2D // of its faces
	}
	m.texture = t.slotPointer(firstTextureSpace|statedDimSpace|int(dim-sampling.Buffer)<<dimSpaceShift, t.part(v, 0))
	if op == spirv.OpTypeSampledImage {
		m.sampler = t.slotPointer(firstSamplerSpace, t.part(v, 1))
	}
	return m
}

// texelType is that of four components, as the dialect gives them.
func (m image) texelType() *typ {
	if m.scalar.kind == intKind {
		return vectorOf(wordType, 4)
	}
	return vectorOf(floatType, 4)
}

// callOn calls an intrinsic of the dialect, whose name gets the address spaces of the image.
func (t *translator) callOn(m image, result *typ, name string, operands ...[]*value) *value {
	args := slices.Concat(operands...)
	parts := []string{"llvm.genx.GenISA." + name}
	if result.kind != voidKind {
		parts = append(parts, overload(result))
	}
	for _, pointer := range []*value{m.texture, m.sampler} {
		if slices.Contains(args, pointer) {
			parts = append(parts, overload(pointer.typ))
		}
	}
	return t.intrinsic(result, strings.Join(parts, "."), args...)
}

// components gives the first count components of an operand as floats or integers of 32 bits, and then zeros up to room.
func (t *translator) components(v *value, y *typ, count, room int) []*value {
	if !v.typ.of(y.kind) || int(max(v.typ.lanes(), 1)) < count {
		t.fail("%s needs %d components here, each %s, and %s has the type %s",
			t.inst.Op, count, kindNames[y.kind], v.spelling, v.typ.spelling)
	}
	dwords := slices.Repeat([]*value{number(y, 0)}, room)
	for i := range count {
		dwords[i] = t.withWidthOf(t.part(v, i), y, "sext")
	}
	return dwords
}

// withWidthOf converts a scalar to another type of its kind. extension is how an integer grows.
func (t *translator) withWidthOf(v *value, y *typ, extension string) *value {
	switch {
	case v.typ.format == y.format || v.typ.ir == y.ir:
		return v
	case y.kind == intKind:
		return t.resize(extension, v, y)
	case v.typ.format.Bits > y.format.Bits:
		return t.cast("fptrunc", v, y)
	}
	return t.cast("fpext", v, y)
}

// setComponents makes the instruction's result of the first components of a reply, of which it may have up to most.
func (t *translator) setComponents(reply *value, most int) {
	result := t.resultType()
	y, isSparse := result, strings.HasPrefix(t.inst.Op.String(), "OpImageSparse")
	if isSparse {
		t.need(result.kind == structKind && len(result.members) == 2, "a struct of a status and a texel as its result")
		y = result.members[1]
	}
	if kind := reply.typ.scalar().kind; !y.of(kind) {
		t.fail("the result of this %s must be %s or a vector of them, and not %s", t.inst.Op, kindNames[kind], y.spelling)
	}
	if y.lanes() > uint64(most) {
		t.fail("this %s gives at most %d components, and %s has %d", t.inst.Op, most, y.spelling, y.lanes())
	}
	if y.ir != reply.typ.ir {
		whole := reply
		reply = t.compose(y, func(i int) *value { return t.withWidthOf(t.part(whole, i), y.scalar(), "zext") })
	}
	if isSparse {
		members := [...]*value{zero(result.members[0]), reply}
		reply = t.compose(result, func(i int) *value { return members[i] })
	}
	t.setResult(reply)
}

// imageOperands are the optional ones that end an instruction. Each is nil if it is absent.
type imageOperands struct {
	bias, lod, dx, dy, offset, offsets, sample, minLOD *value
	signExtends                                        bool
}

// imageOperands reads the mask at operand first, if there is one, and what it announces.
func (t *translator) imageOperands(first int) (o imageOperands) {
	if first >= len(t.inst.Args) {
		return o
	}
	mask, next := t.inst.Args[first], first+1
	var scope *value // of availability or visibility, which the fences of barriers see to
	for _, operand := range [...]struct {
		bit  uint32
		into **value
	}{
		{spirv.ImageOperandsBias, &o.bias}, {spirv.ImageOperandsLod, &o.lod},
		{spirv.ImageOperandsGrad, &o.dx}, {spirv.ImageOperandsGrad, &o.dy},
		{spirv.ImageOperandsConstOffset, &o.offset}, {spirv.ImageOperandsOffset, &o.offset},
		{spirv.ImageOperandsConstOffsets, &o.offsets}, {spirv.ImageOperandsSample, &o.sample},
		{spirv.ImageOperandsMinLod, &o.minLOD},
		{spirv.ImageOperandsMakeTexelAvailable, &scope}, {spirv.ImageOperandsMakeTexelVisible, &scope},
		{spirv.ImageOperandsOffsets, &o.offsets},
	} {
		if mask&operand.bit != 0 {
			*operand.into = t.arg(next)
			next++
		}
	}
	o.signExtends = mask&spirv.ImageOperandsSignExtend != 0
	return o
}

// optional is components for an operand that may be absent, and is then all zeros.
func (t *translator) optional(v *value, y *typ, count, room int) []*value {
	if v == nil {
		return slices.Repeat([]*value{number(y, 0)}, room)
	}
	return t.components(v, y, count, room)
}

func addImageInstructions(table handlers) {
	table[spirv.OpSampledImage] = func(t *translator) {
		t.setResult(t.compose(vectorOf(wordType, 2), func(i int) *value { return t.arg(i) }))
	}
	table[spirv.OpImage] = func(t *translator) { t.setResult(t.part(t.vectorArg(0), 0)) }
	addSampling(table)
	addTexelAccess(table)
	// DXC and Slang use these wherever HLSL passes a status, read or not. Only one instruction can read it.
	for sparse, plain := range map[spirv.Op]spirv.Op{
		spirv.OpImageSparseSampleImplicitLod:     spirv.OpImageSampleImplicitLod,
		spirv.OpImageSparseSampleExplicitLod:     spirv.OpImageSampleExplicitLod,
		spirv.OpImageSparseSampleDrefImplicitLod: spirv.OpImageSampleDrefImplicitLod,
		spirv.OpImageSparseSampleDrefExplicitLod: spirv.OpImageSampleDrefExplicitLod,
		spirv.OpImageSparseFetch:                 spirv.OpImageFetch,
		spirv.OpImageSparseGather:                spirv.OpImageGather,
		spirv.OpImageSparseDrefGather:            spirv.OpImageDrefGather,
		spirv.OpImageSparseRead:                  spirv.OpImageRead,
	} {
		table[sparse] = table[plain]
	}
	table[spirv.OpImageSparseTexelsResident] = func(t *translator) {
		t.fail("sparse images are not supported, so a shader cannot ask whether texels are resident")
	}
	for _, op := range []spirv.Op{spirv.OpImageQueryFormat, spirv.OpImageQueryOrder} {
		table[op] = func(t *translator) { t.fail("only a kernel can use %s", op) }
	}
}
