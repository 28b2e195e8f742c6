package translate

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// The dialect's modes of interpolation. The centroid of each follows it.
const (
	flatMode        = 1
	perspectiveMode = 2
	linearMode      = 4
	perVertexMode   = 8
)

// The dialect's system values. One that has components is followed by the others.
const (
	positionUsage     = 0
	faceUsage         = 4
	primitiveIDUsage  = 5
	instanceIDUsage   = 6
	coverageUsage     = 8
	controlPointUsage = 20
	domainPointUsage  = 21
	vertexIDUsage     = 24
)

func single(x float64) *value {
	return number(floatType, uint64(math.Float32bits(float32(x))))
}

// portReader makes the calls for one load.
type portReader struct {
	*translator
	portReference
	// atCentroid, and offset unless it is nil, move the point at which a pixel's inputs are interpolated.
	atCentroid bool
	offset     []*value
	// slots has those that have been read of the vertex.
	slots map[program.Varying]*value
}

func (r portReference) load(t *translator) *value {
	if !r.isWholeArray() {
		return (&portReader{translator: t, portReference: r}).chosen()
	}
	last := t.stages.verticesOf(r.varying) - 1
	return t.compose(r.object, func(i int) *value { return r.member(t, word(uint32(min(i, last)))).load(t) })
}

// chosen reads all the ports that the reference may lead to, and picks among them scalar by scalar.
func (r *portReader) chosen() *value {
	r.slots = map[program.Varying]*value{}
	return r.picked(r.choices)
}

// picked recurses as deep as the type nests.
func (r *portReader) picked(choices []choice) *value {
	first := choices[0]
	if first.members == nil {
		v := r.scalar(first.port)
		for _, c := range choices[1:] {
			v = r.pick(c.condition, r.scalar(c.port), v)
		}
		return v
	}
	return r.compose(first.typ, func(i int) *value {
		members := slices.Clone(choices)
		for n, c := range choices {
			members[n].port = c.members[i]
		}
		return r.picked(members)
	})
}

// scalar reads a leaf. The hardware has only dwords, and a float stands for the bits of any.
func (r *portReader) scalar(p *port) *value {
	if p.slot == program.Unused && !p.isTessLevel() {
		return r.builtInValue(p)
	}
	switch y := p.typ; {
	case y.dwords() == 2:
		pair := r.compose(vectorOf(floatType, 2), func(i int) *value { return r.dword(p, p.dword+i) })
		return r.cast("bitcast", pair, y)
	case y.kind == intKind:
		return r.resize("zext", r.cast("bitcast", r.dword(p, p.dword), wordType), y)
	case y.format.Bits < 32:
		return r.cast("fptrunc", r.dword(p, p.dword), y)
	}
	return r.dword(p, p.dword)
}

func (r *portReader) dword(p *port, dword int) *value {
	switch {
	case r.stage == program.Pixel:
		return r.interpolated(p, dword)
	case r.stage == program.Vertex && p.slot >= 0:
		return r.genISA(floatType, "DCL.inputVec", word(uint32(4*int(p.slot)+dword)), word(perVertexMode))
	case p.isTessLevel() && (r.isOutput || r.stage == program.Domain):
		return r.part(r.slot(p, r.patchSlots), r.stages.factorDword(p))
	case !p.isPatch && r.vertex != nil || p.slot >= 0 && (r.isOutput || r.stage == program.Domain):
		return r.part(r.slot(p, r.readSlot), dword)
	}
	return r.refuse(p)
}

func (r *portReader) refuse(p *port) *value {
	if !p.isBuiltIn {
		r.fail("a %s shader cannot have the input %s", r.stage, r.spell(r.id))
	}
	r.fail("the built-in input %s is not supported in a %s shader", spirv.KindBuiltIn.Name(p.builtIn), r.stage)
	return nil
}

// slot reads the one that a leaf is in, unless this load has done so.
func (r *portReader) slot(p *port, read func(*port) *value) *value {
	if r.slots[p.slot] == nil {
		r.slots[p.slot] = read(p)
	}
	return r.slots[p.slot]
}

// readSlot gives a vector that starts with the slot of a leaf, in a stage that reads the URB.
func (r *portReader) readSlot(p *port) *value {
	attribute, four := word(uint32(p.slot)), vectorOf(floatType, 4)
	switch {
	case r.isOutput || r.stage == program.Domain && p.slot < 0:
		return r.patchSlots(p)
	case p.slot < 0:
		return r.genISA(vectorOf(floatType, 8), "URBRead", r.vertex, word(uint32(entrySlot(p.slot))))
	case r.stage == program.Hull:
		return r.genISA(four, "DCL.HSinputVec", r.vertex, attribute)
	case r.stage == program.Geometry:
		return r.genISA(four, "DCL.GSinputVec", r.vertex, attribute)
	case p.isPatch:
		return r.genISA(four, "DCL.DSPatchConstInputVec", attribute)
	}
	return r.genISA(four, "DCL.DSCntrlPtInputVec", r.vertex, attribute)
}

// patchSlots reads two slots of the patch's entry.
func (r *portReader) patchSlots(p *port) *value {
	slot, eight := r.slotInPatch(p, r.vertex), vectorOf(floatType, 8)
	if r.isOutput {
		return r.genISA(eight, "URBReadOutput", slot)
	}
	return r.genISA(eight, "URBRead", word(0), slot)
}

// pixelBuiltIns is what a pixel shader reads as the attributes from maxLocations on.
var pixelBuiltIns = [...]program.Varying{program.Header, program.ClipLow, program.ClipHigh, program.PointCoord}

// interpolated reads a pixel's input. A pixel has one sample, which is its centre.
func (r *portReader) interpolated(p *port, dword int) *value {
	attribute := int(p.slot)
	if p.slot == program.Position || p.isTessLevel() {
		r.refuse(p)
	} else if p.slot < 0 {
		attribute = maxLocations + slices.Index(pixelBuiltIns[:], p.slot)
	}
	input, mode := word(uint32(4*attribute+dword)), uint32(perspectiveMode)
	if p.isLinear {
		mode = linearMode
	}
	switch {
	case p.isFlat:
		mode = flatMode
	case r.offset != nil:
		weights := r.genISA(vectorOf(floatType, 2), "PullSnappedBarys", r.offset[0], r.offset[1], boolean(!p.isLinear))
		return r.genISA(floatType, "Interpolate", input, weights)
	case p.isCentroid || r.atCentroid:
		mode++
	}
	return r.genISA(floatType, "DCL.inputVec", input, word(mode))
}

// builtInValue reads a built-in that is no part of a vertex.
func (r *portReader) builtInValue(p *port) *value {
	system := func(usage int) *value { return r.genISA(p.typ, "DCL.SystemValue", word(uint32(usage))) }
	switch builtIn, stage := p.builtIn, r.stage; {
	case r.isOutput:
	case builtIn == spirv.BuiltInViewIndex:
		return word(0) // a draw has one view
	case builtIn == spirv.BuiltInPrimitiveId && stage != program.Vertex:
		return system(primitiveIDUsage)
	case builtIn == spirv.BuiltInInvocationId && stage == program.Hull:
		return system(controlPointUsage)
	case builtIn == spirv.BuiltInInvocationId && stage == program.Geometry:
		return system(instanceIDUsage)
	case builtIn == spirv.BuiltInTessCoord && stage == program.Domain:
		return system(domainPointUsage + p.dword)
	case builtIn == spirv.BuiltInPatchVertices && (stage == program.Hull || stage == program.Domain):
		return r.patchVertices(stage)
	case stage == program.Pixel:
		return r.pixelBuiltIn(p)
	case stage != program.Vertex:
	case builtIn == spirv.BuiltInVertexIndex, builtIn == spirv.BuiltInVertexId:
		return system(vertexIDUsage)
	case builtIn == spirv.BuiltInInstanceIndex, builtIn == spirv.BuiltInInstanceId:
		return system(instanceIDUsage)
	case builtIn == spirv.BuiltInBaseVertex, builtIn == spirv.BuiltInBaseInstance, builtIn == spirv.BuiltInDrawIndex:
		return word(0) // a draw stands alone, and starts at its first vertex and instance
	}
	return r.refuse(p)
}

func (r *portReader) pixelBuiltIn(p *port) *value {
	switch p.builtIn {
	case spirv.BuiltInFragCoord:
		return r.fragCoord(p.dword)
	case spirv.BuiltInFrontFacing:
		return r.compare("sge", r.genISA(wordType, "DCL.SystemValue", word(faceUsage)), word(0))
	case spirv.BuiltInHelperInvocation:
		return r.isHelper()
	case spirv.BuiltInSampleMask:
		return r.genISA(wordType, "DCL.SystemValue", word(coverageUsage))
	case spirv.BuiltInSampleId, spirv.BuiltInShadingRateKHR:
		return word(0) // the shader runs once for each pixel, which has one sample
	case spirv.BuiltInSamplePosition:
		return single(0.5)
	case spirv.BuiltInBaryCoordKHR, spirv.BuiltInBaryCoordNoPerspKHR:
		return r.barycentric(p)
	}
	return r.refuse(p)
}

func (t *translator) isHelper() *value { return t.genISA(boolType, "IsHelperInvocation") }

// fragCoord differs from the dialect's position, which counts whole pixels and has w itself.
func (r *portReader) fragCoord(i int) *value {
	const z, w = 2, 3
	switch position := r.genISA(floatType, "DCL.SystemValue", word(uint32(positionUsage+i))); {
	case i == w:
		return r.temporary(floatType, "fdiv %s, %s", single(1), position.ref)
	case i == z || r.stages.hasWholePixelCentres:
		return position
	default:
		return r.temporary(floatType, "fadd contract %s, %s", position, single(0.5).ref)
	}
}

// barycentric is the weight of a vertex. The hardware gives those of the second and the third.
func (r *portReader) barycentric(p *port) *value {
	pair, hasPerspective := vectorOf(floatType, 2), boolean(p.builtIn == spirv.BuiltInBaryCoordKHR)
	var weights *value
	if r.offset != nil {
		weights = r.genISA(pair, "PullSnappedBarys", r.offset[0], r.offset[1], hasPerspective)
	} else {
		weights = r.genISA(pair, "PullCentroidBarys", hasPerspective)
	}
	if p.dword > 0 {
		return r.part(weights, p.dword-1)
	}
	return r.binary("fsub", r.binary("fsub", single(1), r.part(weights, 0)), r.part(weights, 1))
}

// stageExtended translates the instruction of GLSL.std.450 at hand if it is one that reads an input.
func (t *translator) stageExtended(name string) bool {
	if name != "InterpolateAtCentroid" && name != "InterpolateAtSample" && name != "InterpolateAtOffset" {
		return false
	}
	const interpolant, operand = 2, 3
	input, isInput := t.pointerArg(interpolant).at.(portReference)
	if !isInput || input.stage != program.Pixel {
		t.fail("%s needs a pointer to an input of a fragment shader", name)
	}
	r := &portReader{translator: t, portReference: input, atCentroid: name == "InterpolateAtCentroid"}
	if name == "InterpolateAtOffset" {
		offset := t.shapedArg(operand, floatKind, vectorOf(floatType, 2))
		r.offset = []*value{t.sixteenths(t.part(offset, 0)), t.sixteenths(t.part(offset, 1))}
	}
	t.setResult(r.chosen())
	return true
}

// sixteenths snaps an offset within a pixel to the hardware's grid.
func (t *translator) sixteenths(offset *value) *value {
	const least, most = -8, 7
	steps := t.llvm("floor", t.binary("fmul", offset, t.floatLike(offset, 16)))
	steps = t.llvm("minnum", t.llvm("maxnum", steps, t.floatLike(offset, least)), t.floatLike(offset, most))
	return t.cast("fptosi", steps, wordType)
}
