package translate

import "github.com/genplay-dev/genplay/core/internal/spirv"

// This file has the instructions that take a sampler.

func addSampling(table handlers) {
	for op, form := range map[spirv.Op]sampleForm{
		spirv.OpImageSampleImplicitLod:         {},
		spirv.OpImageSampleExplicitLod:         {isExplicit: true},
		spirv.OpImageSampleDrefImplicitLod:     {compares: true},
		spirv.OpImageSampleDrefExplicitLod:     {compares: true, isExplicit: true},
		spirv.OpImageSampleProjImplicitLod:     {projects: true},
		spirv.OpImageSampleProjExplicitLod:     {projects: true, isExplicit: true},
		spirv.OpImageSampleProjDrefImplicitLod: {projects: true, compares: true},
		spirv.OpImageSampleProjDrefExplicitLod: {projects: true, compares: true, isExplicit: true},
	} {
		table[op] = func(t *translator) { t.sample(form) }
	}
	table[spirv.OpImageGather] = func(t *translator) { t.gatherTexels(false) }
	table[spirv.OpImageDrefGather] = func(t *translator) { t.gatherTexels(true) }
	table[spirv.OpImageQueryLod] = func(t *translator) {
		m := t.imageArg(0, spirv.OpTypeSampledImage)
		point := t.components(t.arg(1), floatType, m.moving(), 4)
		t.setComponents(t.callOn(m, vectorOf(floatType, 4), "lodptr", point, m.pointers()), 2)
	}
}

type sampleForm struct{ isExplicit, compares, projects bool }

func (m image) pointers() []*value { return []*value{m.texture, m.sampler} }

// moving counts the coordinates of a sample other than a layer.
func (m image) moving() int { return m.dim.Coordinates() - int(bit(m.dim.IsArray())) }

func (t *translator) sample(form sampleForm) {
	m := t.imageArg(0, spirv.OpTypeSampledImage)
	count := m.dim.Coordinates()
	var reference []*value
	if form.compares {
		reference = t.components(t.arg(2), floatType, 1, 1)
	}
	o := t.imageOperands(2 + len(reference))
	t.need(form.isExplicit == (o.lod != nil || o.dx != nil), "the operand Lod or Grad if, and only if, its name says ExplicitLod")
	t.need(!form.projects || !m.dim.IsArray() && !m.dim.IsCube(), "an image that is no array and no cube")
	point := t.components(t.arg(1), floatType, count+int(bit(form.projects)), 4)
	if form.projects {
		for i := range count {
			point[i] = t.binary("fdiv", point[i], point[count])
		}
		if form.compares {
			reference[0] = t.binary("fdiv", reference[0], point[count])
		}
		point[count] = number(floatType, 0)
	}

	// IGC's names have a letter for the source of the level, and then a C if they compare.
	var letters string
	switch {
	case o.lod != nil:
		letters, point = "L", append(t.components(o.lod, floatType, 1, 1), point...)
	case o.dx != nil:
		dx, dy := t.components(o.dx, floatType, m.moving(), 3), t.components(o.dy, floatType, m.moving(), 3)
		letters, point = "D", []*value{point[0], dx[0], dy[0], point[1], dx[1], dy[1], point[2], dx[2], dy[2], point[3]}
	case o.bias != nil:
		letters, point = "B", append(t.components(o.bias, floatType, 1, 1), point...)
	}
	if form.compares {
		letters += "C"
	}
	// Two of them have a place for the least level only under another name.
	switch lacksPlace := letters == "BC" || letters == "DC"; {
	case o.lod != nil:
		t.need(o.minLOD == nil, "no MinLod beside Lod")
	case lacksPlace && o.minLOD != nil:
		letters += "Mlod"
		fallthrough
	case !lacksPlace:
		point = append(point, t.optional(o.minLOD, floatType, 1, 1)...)
	}
	offset := t.optional(o.offset, wordType, m.dim.Axes(), 3)
	t.setComponents(t.callOn(m, m.texelType(), "sample"+letters+"ptr", reference, point, m.pointers(), offset), 4)
}

func (t *translator) gatherTexels(compares bool) {
	m, o := t.imageArg(0, spirv.OpTypeSampledImage), t.imageOperands(3)
	t.need(m.dim.Axes() == 2, "a 2D image or a cube")
	if o.bias != nil || o.lod != nil {
		t.fail("a gather with a bias or a level of detail is not supported")
	}
	var reference []*value
	var component uint64
	suffix := "ptr"
	if compares {
		reference, suffix = t.components(t.arg(2), floatType, 1, 1), "Cptr"
	} else {
		component = t.integer(t.inst.Args[2])
		t.need(component < 4, "a component from 0 to 3")
	}
	point := t.components(t.arg(1), floatType, m.dim.Coordinates(), 4)
	controls := append(m.pointers(), word(0), word(0), word(0), word(uint32(component)))
	movedBy := func(offset *value) *value {
		t.need(!m.dim.IsCube(), "no offset for a cube")
		moved := t.components(offset, wordType, 2, 2)
		return t.callOn(m, m.texelType(), "gather4PO"+suffix, reference, point[:2], moved, point[2:3], controls)
	}
	switch {
	case o.offsets != nil:
		// Each offset names one texel: the one with the lowest coordinates of its own four, which a gather gives last.
		t.need(o.offsets.typ.kind == arrayKind && o.offsets.typ.length == 4, "an array of four offsets")
		t.setComponents(t.compose(m.texelType(), func(i int) *value { return t.part(movedBy(t.part(o.offsets, i)), 3) }), 4)
	case o.offset != nil:
		t.setComponents(movedBy(o.offset), 4)
	default:
		t.setComponents(t.callOn(m, m.texelType(), "gather4"+suffix, reference, point, controls), 4)
	}
}
