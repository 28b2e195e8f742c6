package translate

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// undefinedComponent is the index with which OpVectorShuffle picks nothing.
const undefinedComponent = 0xFFFFFFFF

func addComposites(table handlers) {
	table[spirv.OpCopyObject] = func(t *translator) { t.defineAs(t.argOf(0, t.resultType())) }
	table[spirv.OpCopyLogical] = func(t *translator) { t.defineAs(t.copyAs(t.arg(0), t.resultType())) }
	table[spirv.OpCompositeConstruct] = orCooperative((*translator).construct)
	table[spirv.OpCompositeConstructReplicateEXT] = func(t *translator) {
		y, member := t.resultType(), t.arg(0)
		if y.kind == cooperativeKind {
			t.callBuiltIn(builtInName(spirv.OpCompositeConstruct), member)
			return
		}
		t.need(y.count() > 0, "a vector, an array or a struct as its result")
		t.defineAs(t.compose(y, func(int) *value { return member }))
	}
	table[spirv.OpCompositeExtract] = onCooperative(0, (*translator).extract)
	table[spirv.OpCompositeInsert] = onCooperative(1, (*translator).insert)
	table[spirv.OpVectorShuffle] = (*translator).shuffle
	table[spirv.OpVectorExtractDynamic] = onCooperative(0, (*translator).extractDynamic)
	table[spirv.OpVectorInsertDynamic] = onCooperative(0, func(t *translator) {
		vector := t.vectorArg(0)
		t.expectResult(vector.typ)
		t.define("insertelement %s, %s, %s", vector, t.argOf(1, vector.typ.elem), t.scalarArg(2, intKind))
	})
	table[spirv.OpVectorTimesScalar] = func(t *translator) {
		y := t.resultOf(floatKind)
		t.vectorArg(0)
		first := t.temporary(y, "insertelement %s, %s, i32 0", undefined(y), t.argOf(1, y.scalar()))
		all := t.temporary(y, "shufflevector %s, %s, %s", first, undefined(y), zero(y.withScalar(wordType)))
		t.defineBinary("fmul", t.argOf(0, y), all)
	}
}

// onCooperative leaves an instruction to the built-in of its name if some operand is a cooperative matrix.
func onCooperative(operand int, plain handler) handler {
	return func(t *translator) {
		if t.f != nil && t.arg(operand).typ.kind == cooperativeKind {
			t.callOwnBuiltIn()
		} else {
			plain(t)
		}
	}
}

func (t *translator) vectorArg(i int) *value {
	v := t.arg(i)
	if v.typ.kind != vectorKind {
		t.fail("%s needs a vector here, and %s has the type %s", t.inst.Op, v.spelling, v.typ.spelling)
	}
	return v
}

func (t *translator) construct() {
	y := t.resultType()
	t.need(y.count() > 0, "a vector, an array or a struct as its result")
	var members []*value
	for i := range t.inst.Args {
		part := t.arg(i)
		if y.kind != vectorKind || part.typ.kind != vectorKind {
			members = append(members, part)
			continue
		}
		for lane := range part.typ.length {
			member := t.temporary(part.typ.elem, "extractelement %s, i32 %d", part, lane)
			member.spelling = "a component of " + part.spelling
			members = append(members, member)
		}
	}
	t.checkMembers(y, members)
	format := "insertvalue %s, %s, %d"
	if y.kind == vectorKind {
		format = "insertelement %s, %s, i32 %d"
	}
	whole, last := undefined(y), len(members)-1
	for i, member := range members[:last] {
		whole = t.temporary(y, format, whole, member, i)
	}
	t.define(format, whole, members[last], last)
}

// copyAs copies a value member by member to a type of the same shape. It recurses as deep as the type nests.
func (t *translator) copyAs(v *value, y *typ) *value {
	// A block has integers in the place of Booleans, and glslang 12 copies arrays of the one to arrays of the other.
	switch isAlike := v.typ.lanes() == y.lanes(); {
	case v.typ.ir == y.ir:
		return v
	case isAlike && v.typ.of(intKind) && y.of(boolKind):
		return t.compare("ne", v, zero(v.typ))
	case isAlike && v.typ.of(boolKind) && y.of(intKind):
		return t.cast("zext", v, y)
	}
	t.need(v.typ.kind == y.kind && (y.kind == arrayKind || y.kind == structKind) && v.typ.count() == y.count(),
		"an operand with the same members as its result")
	whole := undefined(y)
	for i := range y.count() {
		member := t.copyAs(t.temporary(v.typ.member(i), "extractvalue %s, %d", v, i), y.member(i))
		whole = t.temporary(y, "insertvalue %s, %s, %d", whole, member, i)
	}
	return whole
}

// nesting is where a member of a composite is. LLVM reaches it in two steps: through structs and arrays, and then into a vector.
type nesting struct {
	// path has a comma before each index of the first step, and holder is the type that they lead to.
	path   string
	holder *typ
	// lane is the index of the second step, or -1.
	lane int
	typ  *typ
}

func (t *translator) placeIn(whole *typ, indexes []uint32) nesting {
	p := nesting{holder: whole, lane: -1, typ: whole}
	for _, index := range indexes {
		if uint64(index) >= p.typ.count() {
			t.fail("%s has no member %d", p.typ.spelling, index)
		}
		if p.typ.kind == vectorKind {
			p.lane, p.typ = int(index), p.typ.elem
			continue
		}
		p.path += fmt.Sprintf(", %d", index)
		p.typ = p.typ.member(uint64(index))
		p.holder = p.typ
	}
	return p
}

func (t *translator) extract() {
	whole := t.arg(0)
	p := t.placeIn(whole.typ, t.inst.Args[1:])
	t.expectResult(p.typ)
	switch {
	case p.lane >= 0:
		t.define("extractelement %s, i32 %d", t.holderOf(whole, p), p.lane)
	case p.path != "":
		t.define("extractvalue %s%s", whole, p.path)
	default:
		t.defineAs(whole)
	}
}

func (t *translator) extractDynamic() {
	vector, index := t.vectorArg(0), t.scalarArg(1, intKind)
	t.expectResult(vector.typ.elem)
	// LLVM's translator writes get_global_id(i) so, and counts on what OpenCL C defines for an i beyond the last.
	if load := t.m.Definition(t.inst.Args[0]); !t.isShader && load.Op == spirv.OpLoad && vector.typ.length == 3 {
		if builtIn, isBuiltIn := t.decoration(load.Args[0], spirv.DecorationBuiltIn); isBuiltIn {
			t.callBuiltIn(builtInVariableName(builtIn[0]), t.resize("zext", index, wordType))
			return
		}
	}
	t.define("extractelement %s, %s", vector, index)
}

func (t *translator) holderOf(whole *value, p nesting) *value {
	if p.path == "" {
		return whole
	}
	return t.temporary(p.holder, "extractvalue %s%s", whole, p.path)
}

func (t *translator) insert() {
	whole := t.argOf(1, t.resultType())
	p := t.placeIn(whole.typ, t.inst.Args[2:])
	switch part := t.argOf(0, p.typ); {
	case p.lane < 0 && p.path == "":
		t.defineAs(part)
	case p.lane < 0:
		t.define("insertvalue %s, %s%s", whole, part, p.path)
	case p.path == "":
		t.define("insertelement %s, %s, i32 %d", whole, part, p.lane)
	default:
		vector := t.temporary(p.holder, "insertelement %s, %s, i32 %d", t.holderOf(whole, p), part, p.lane)
		t.define("insertvalue %s, %s%s", whole, vector, p.path)
	}
}

func (t *translator) shuffle() {
	y, first, second, picks := t.resultType(), t.vectorArg(0), t.vectorArg(1), t.inst.Args[2:]
	t.need(y.kind == vectorKind && y.length == uint64(len(picks)), "a vector with a component for each index as its result")
	t.need(first.typ.elem.ir == y.elem.ir && second.typ.elem.ir == y.elem.ir, "vectors with one type of component")
	// LLVM's operands have one length.
	firstLength, length := first.typ.length, max(first.typ.length, second.typ.length)
	mask := make([]int64, len(picks))
	for i, pick := range picks {
		switch index := uint64(pick); {
		case pick == undefinedComponent:
			mask[i] = -1
		case index >= firstLength+second.typ.length:
			t.fail("the two vectors have no component %d", index)
		case index >= firstLength:
			mask[i] = int64(index - firstLength + length)
		default:
			mask[i] = int64(index)
		}
	}
	t.define("shufflevector %s, %s, %s", t.lengthen(first, length), t.lengthen(second, length), shuffleMask(mask))
}

func (t *translator) lengthen(vector *value, length uint64) *value {
	if vector.typ.length == length {
		return vector
	}
	mask := make([]int64, length)
	for i := range mask {
		mask[i] = int64(i) % int64(vector.typ.length)
	}
	return t.temporary(vectorOf(vector.typ.elem, length), "shufflevector %s, %s, %s", vector, undefined(vector.typ),
		shuffleMask(mask))
}

// shuffleMask writes a negative index as poison.
func shuffleMask(mask []int64) string {
	indexes := make([]string, len(mask))
	for i, index := range mask {
		indexes[i] = fmt.Sprint("i32 ", index)
		if index < 0 {
			indexes[i] = "i32 poison"
		}
	}
	return fmt.Sprintf("<%d x i32> <%s>", len(mask), strings.Join(indexes, ", "))
}
