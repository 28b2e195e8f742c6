package translate

import "github.com/genplay-dev/genplay/core/internal/spirv"

// conversion says what an instruction converts, and what LLVM calls that.
type conversion struct {
	from, to typeKind
	// widen is the cast, or for two types of one kind the cast to the wider. narrow is then the other.
	widen, narrow string
	// unsigned is the result's sign, as the built-in's name gives it.
	unsigned bool
}

func addConversions(table handlers) {
	for op, how := range map[spirv.Op]conversion{
		spirv.OpConvertFToU: {floatKind, intKind, "fptoui", "", true},
		spirv.OpConvertFToS: {floatKind, intKind, "fptosi", "", false},
		spirv.OpConvertUToF: {intKind, floatKind, "uitofp", "", false},
		spirv.OpConvertSToF: {intKind, floatKind, "sitofp", "", false},
		spirv.OpUConvert:    {intKind, intKind, "zext", "trunc", true},
		spirv.OpSConvert:    {intKind, intKind, "sext", "trunc", false},
		spirv.OpFConvert:    {floatKind, floatKind, "fpext", "fptrunc", false},

		spirv.OpConvertPtrToU: {pointerKind, intKind, "ptrtoint", "", true},
		spirv.OpConvertUToPtr: {intKind, pointerKind, "inttoptr", "", true},
	} {
		table[op] = orCooperative(how.translate)
	}
	for _, op := range []spirv.Op{
		spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtr,
		spirv.OpPtrCastToCrossWorkgroupALTERA, spirv.OpCrossWorkgroupCastToPtrALTERA,
	} {
		table[op] = func(t *translator) { t.castPointer(t.shapedArg(0, pointerKind, t.resultOf(pointerKind))) }
	}
	table[spirv.OpBitcast] = orCooperative((*translator).bitcast)
}

func (how conversion) translate(t *translator) {
	y := t.resultOf(how.to)
	v := t.shapedArg(0, how.from, y)
	from, to := v.typ.scalar(), y.scalar()
	switch suffix := t.conversionSuffix(); {
	case suffix != "" && how.from != pointerKind && how.to != pointerKind:
		t.need(t.f != nil, "no rounding mode and no saturation in OpSpecConstantOp")
		t.callBuiltIn(builtInName(t.inst.Op)+resultSuffix(y, how.unsigned)+suffix, v)
	case from.ir == to.ir:
		t.defineAs(v)
	case how.narrow == "" || from.format.Bits < to.format.Bits:
		t.defineCast(how.widen, v)
	case from.format.Bits > to.format.Bits:
		t.defineCast(how.narrow, v)
	default:
		// A float holds any half and any bfloat16.
		wide := y.withScalar(floatType)
		t.defineCast(how.narrow, t.temporary(wide, "fpext %s to %s", v, wide))
	}
}

func (t *translator) conversionSuffix() (suffix string) {
	if t.has(t.inst.Result, spirv.DecorationSaturatedConversion) {
		suffix = "_sat"
	}
	if mode, isStated := t.decoration(t.inst.Result, spirv.DecorationFPRoundingMode); isStated {
		suffix += roundings[mode[0]].suffix
	}
	return suffix
}

func (t *translator) defineCast(op string, v *value) {
	if t.f == nil {
		t.expression = t.constantCast(op, v, t.resultType())
		return
	}
	t.define("%s %s to %s", op, v, t.resultType())
}

// cast is a step on the way to the result.
func (t *translator) cast(op string, v *value, to *typ) *value {
	if t.f == nil {
		return t.constantCast(op, v, to)
	}
	return t.temporary(to, "%s %s to %s", op, v, to)
}

// resize gives integers another width. widen is zext or sext.
func (t *translator) resize(widen string, v *value, to *typ) *value {
	switch from := v.typ.scalar().format.Bits; {
	case from == to.scalar().format.Bits:
		return v
	case v.isNumber && widen == "zext" && to.format.Bits <= 64:
		return number(to, v.bits)
	case from < to.scalar().format.Bits:
		return t.cast(widen, v, to)
	}
	return t.cast("trunc", v, to)
}

func (t *translator) castPointer(v *value) {
	switch {
	case t.hasCacheControls() && t.f != nil:
		t.defineAddress("", byteType, t.inSpaceOf(t.resultType(), v), []*value{number(longType, 0)})
	case v.typ.ir == t.resultType().ir:
		t.defineAs(v)
	default:
		t.defineCast("addrspacecast", v)
	}
}

func (t *translator) inSpaceOf(y *typ, pointer *value) *value {
	if pointer.typ.ir == y.ir {
		return pointer
	}
	return t.cast("addrspacecast", pointer, y)
}

// totalBits is 0 for a type that is no number, no pointer and no vector of those.
func totalBits(y *typ) uint64 {
	bits := uint64(y.scalar().format.Bits)
	if y.of(pointerKind) {
		bits = 64
	}
	return bits * max(y.lanes(), 1)
}

func (t *translator) bitcast() {
	v, y := t.arg(0), t.resultType()
	// Early compilers had pointers to opaque structs for handles, and cast between those and other pointers.
	if v.typ.ir == y.ir && totalBits(y) == 0 && t.f != nil {
		t.defineAs(v)
		return
	}
	if totalBits(y) == 0 || totalBits(y) != totalBits(v.typ) {
		t.fail("OpBitcast needs numbers or pointers with the same number of bits, unlike %s and %s", v.typ.spelling, y.spelling)
	}
	if v.typ.of(pointerKind) && y.of(pointerKind) && v.typ.lanes() == y.lanes() {
		t.castPointer(v)
		return
	}
	// LLVM's bitcast takes a pointer only to a pointer.
	if v.typ.of(pointerKind) {
		v = t.cast("ptrtoint", v, v.typ.withScalar(longType))
	}
	if y.of(pointerKind) {
		t.defineCast("inttoptr", t.cast("bitcast", v, y.withScalar(longType)))
	} else {
		t.defineCast("bitcast", v)
	}
}
