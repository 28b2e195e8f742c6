package translate

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// This file has the instructions that take no sampler: fetches, the accesses to storage images, and queries.

func addTexelAccess(table handlers) {
	table[spirv.OpImageFetch] = (*translator).readTexel
	table[spirv.OpImageRead] = (*translator).readTexel
	table[spirv.OpImageWrite] = (*translator).writeTexel
	table[spirv.OpImageTexelPointer] = func(t *translator) {
		pointer := t.pointerArg(0)
		handle := *t.loadFrom(pointer, access{})
		handle.typ = t.pointee(pointer)
		m := t.imageOfValue(&handle, spirv.OpTypeImage)
		t.setReference(texel{m, t.position(m, t.arg(1))})
	}
	table[spirv.OpImageQuerySize] = func(t *translator) { t.querySize(word(0)) }
	table[spirv.OpImageQuerySizeLod] = func(t *translator) { t.querySize(t.components(t.arg(1), wordType, 1, 1)[0]) }
	table[spirv.OpImageQueryLevels] = func(t *translator) {
		t.setComponents(t.part(t.sizeOfImage(t.imageArg(0, spirv.OpTypeImage), word(0)), 3), 1)
	}
	table[spirv.OpImageQuerySamples] = func(t *translator) {
		m := t.imageArg(0, spirv.OpTypeImage)
		t.setComponents(t.callOn(m, vectorOf(wordType, 4), "sampleinfoptr", []*value{m.texture}), 1)
	}
}

// position is the three coordinates of a texel. A cube's third counts faces, through all the cubes of an array.
func (t *translator) position(m image, coordinate *value) []*value {
	return t.components(coordinate, wordType, min(m.dim.Coordinates(), 3), 3)
}

// packedFormats are those that a typed read cannot convert before Xe-HPG (Mesa's isl_lower_storage_image_format).
var packedFormats = []string{"R11fG11fB10f", "Rgb10A2", "Rgb10a2ui"}

func (t *translator) readTexel() {
	m, o := t.imageArg(0, spirv.OpTypeImage), t.imageOperands(2)
	position, texture := t.position(m, t.arg(1)), []*value{m.texture}
	level, offset := t.optional(o.lod, wordType, 1, 1), t.optional(o.offset, wordType, m.dim.Axes(), 3)
	t.need(m.isMultisampled == (o.sample != nil), "the operand Sample if, and only if, the image is multisampled")
	// A subpass input counts from the pixel itself, whose position is system values 0 and 1.
	for i := 0; m.isSubpass && i < 2; i++ {
		own := t.cast("fptosi", t.genISA(floatType, "DCL.SystemValue", word(uint32(i))), wordType)
		position[i] = t.binary("add", own, position[i])
	}
	var reply *value
	switch {
	case m.isStorage && slices.Contains(packedFormats, m.format):
		t.fail("reading a storage image of the format %s is not supported", m.format)
	case m.isStorage:
		t.needPlainAccess(o)
		reply = t.callOn(m, m.texelType(), "typedread", texture, position, level)
	case m.isMultisampled:
		control := t.callOn(m, vectorOf(wordType, 2), "ldmcsptr", position, level, texture, offset)
		sample := append(t.components(o.sample, wordType, 1, 1), t.part(control, 0), t.part(control, 1))
		reply = t.callOn(m, m.texelType(), "ldmsptr", sample, position, level, texture, offset)
	default:
		reply = t.callOn(m, m.texelType(), "ldptr", position, level, texture, offset)
	}
	t.setComponents(reply, 4)
}

func (t *translator) needPlainAccess(o imageOperands) {
	if o.lod != nil || o.offset != nil {
		t.fail("a level of detail or an offset is not supported for a storage image")
	}
}

func (t *translator) writeTexel() {
	m, o, data := t.imageArg(0, spirv.OpTypeImage), t.imageOperands(3), t.arg(2)
	t.need(m.isStorage, "a storage image")
	t.need(data.typ.of(m.scalar.kind) && data.typ.lanes() <= 4, "a texel of up to four components, of the image's kind of number")
	t.needPlainAccess(o)
	extension := "zext"
	if o.signExtends || data.typ.scalar().format.Signed {
		extension = "sext"
	}
	components := t.optional(nil, floatType, 0, 4)
	for i := range int(max(data.typ.lanes(), 1)) {
		components[i] = t.cast("bitcast", t.withWidthOf(t.part(data, i), m.texelType().elem, extension), floatType)
	}
	t.callOn(m, voidType, "typedwrite", []*value{m.texture}, t.position(m, t.arg(1)), []*value{word(0)}, components)
}

// sizeOfImage has a level's size along each coordinate, and last the number of levels.
func (t *translator) sizeOfImage(m image, level *value) *value {
	return t.callOn(m, vectorOf(wordType, 4), "resinfoptr", []*value{m.texture, level})
}

func (t *translator) querySize(level *value) {
	m := t.imageArg(0, spirv.OpTypeImage)
	size := t.sizeOfImage(m, level)
	if m.isStorage && m.dim == sampling.CubeArray {
		cubes := t.binary("udiv", t.part(size, 2), word(sampling.CubeFaces))
		size = t.temporary(size.typ, "insertelement %s, %s, i32 2", size, cubes)
	}
	t.setComponents(size, m.dim.Axes()+int(bit(m.dim.IsArray())))
}

// texel is the reference that an OpImageTexelPointer makes.
type texel struct {
	image    image
	position []*value
}

func (x texel) member(t *translator, _ *value) reference { panic(x.misuse(t)) }
func (x texel) load(t *translator) *value                { panic(x.misuse(t)) }
func (x texel) store(t *translator, _ *value)            { panic(x.misuse(t)) }

func (texel) misuse(t *translator) *diag.Error {
	return t.errorf("%s cannot use a pointer to a texel, which is for atomic operations", t.inst.Op)
}

// texelUpdate gives IGC's number for an atomic operation, and its operand if the instruction has none.
func (t *translator) texelUpdate() (operation uint32, implied *value) {
	const add, subtract, exchange, and, or, xor = 0, 1, 6, 8, 9, 10
	const signedMin, signedMax, unsignedMax, unsignedMin = 11, 12, 13, 14
	switch t.inst.Op {
	case spirv.OpAtomicLoad:
		return or, word(0)
	case spirv.OpAtomicIIncrement:
		return add, word(1)
	case spirv.OpAtomicIDecrement:
		return subtract, word(1)
	}
	operation, isKnown := map[spirv.Op]uint32{
		spirv.OpAtomicStore: exchange, spirv.OpAtomicExchange: exchange, spirv.OpAtomicIAdd: add, spirv.OpAtomicISub: subtract,
		spirv.OpAtomicAnd: and, spirv.OpAtomicOr: or, spirv.OpAtomicXor: xor, spirv.OpAtomicSMin: signedMin,
		spirv.OpAtomicSMax: signedMax, spirv.OpAtomicUMin: unsignedMin, spirv.OpAtomicUMax: unsignedMax,
	}[t.inst.Op]
	if !isKnown {
		t.fail("atomic arithmetic on an image of floats is not supported, and %s belongs to it", t.inst.Op)
	}
	return operation, nil
}

func (x texel) atomic(t *translator) {
	m := x.image
	t.need(m.isStorage && m.scalar.format.Bits == 32, "a storage image with components of 32 bits")
	operand := func(i int) *value { return t.cast("bitcast", t.argOf(i, m.scalar), wordType) }
	// An operation that orders other accesses gets a fence on either side.
	const ordering = 0x1E // Acquire, Release, AcquireRelease and SequentiallyConsistent
	fence := func() {
		if t.integer(t.inst.Args[2])&ordering != 0 {
			t.builtIn(voidType, builtInName(spirv.OpMemoryBarrier), t.arg(1), t.arg(2))
		}
	}
	fence()
	name := "icmpxchgatomictyped"
	var operands []*value
	if t.inst.Op == spirv.OpAtomicCompareExchange {
		operands = []*value{operand(5), operand(4)}
	} else {
		operation, data := t.texelUpdate()
		if data == nil {
			data = operand(3)
		}
		name, operands = "intatomictyped", []*value{data, word(operation)}
	}
	old := t.callOn(m, wordType, name, []*value{m.texture}, x.position, operands)
	fence()
	if t.inst.Op != spirv.OpAtomicStore {
		t.setResult(t.cast("bitcast", old, m.scalar))
	}
}
