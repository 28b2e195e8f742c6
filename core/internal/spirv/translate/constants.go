package translate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// declaresConstant makes a handler of a function that computes a constant of the result's type.
func declaresConstant(compute func(t *translator, y *typ) *value) handler {
	return func(t *translator) { t.setConstant(compute(t, t.resultType())) }
}

func (t *translator) setConstant(computed *value) {
	v := *computed
	v.typ, v.spelling = t.resultType(), t.spell(t.inst.Result)
	if v.depth > maxDepth {
		t.fail("constants nest at most %d deep", maxDepth)
	}
	t.values[t.inst.Result] = &v
}

func addConstants(table handlers) {
	for op, compute := range map[spirv.Op]func(*translator, *typ) *value{
		spirv.OpConstantTrue:      (*translator).booleanConstant,
		spirv.OpConstantFalse:     (*translator).booleanConstant,
		spirv.OpSpecConstantTrue:  (*translator).booleanConstant,
		spirv.OpSpecConstantFalse: (*translator).booleanConstant,
		spirv.OpConstant:          (*translator).numberConstant,
		spirv.OpSpecConstant:      (*translator).numberConstant,

		spirv.OpConstantComposite:                 (*translator).compositeConstant,
		spirv.OpSpecConstantComposite:             (*translator).compositeConstant,
		spirv.OpConstantCompositeReplicateEXT:     (*translator).compositeConstant,
		spirv.OpSpecConstantCompositeReplicateEXT: (*translator).compositeConstant,
		spirv.OpSpecConstantOp:                    (*translator).computedConstant,

		spirv.OpConstantNull: func(_ *translator, y *typ) *value { return zero(y) },
		spirv.OpUndef:        func(_ *translator, y *typ) *value { return undefined(y) },
		spirv.OpPoisonKHR:    func(_ *translator, y *typ) *value { return &value{typ: y, ref: "poison"} },

		spirv.OpConstantSampler:              (*translator).samplerConstant,
		spirv.OpConstantFunctionPointerINTEL: (*translator).functionPointer,
	} {
		table[op] = declaresConstant(compute)
	}
}

const zeroRef = "zeroinitializer"

func undefined(y *typ) *value { return &value{typ: y, ref: "undef"} }

func zero(y *typ) *value {
	switch {
	case y.kind == pointerKind:
		return &value{typ: y, ref: "null"}
	case y.format.Bits > 0 && y.format.Bits <= 64:
		return number(y, 0)
	}
	return &value{typ: y, ref: zeroRef}
}

// number makes a scalar of at most 64 bits.
func number(y *typ, bits uint64) *value {
	v := &value{typ: y, isNumber: true, bits: bits & (math.MaxUint64 >> (64 - y.format.Bits))}
	switch {
	case y.kind == boolKind:
		v.ref = strconv.FormatBool(v.bits != 0)
	case y.kind == intKind:
		v.ref = strconv.FormatInt(v.signed(), 10)
	case y.ir == "half":
		v.ref = fmt.Sprintf("0xH%04X", v.bits)
	case y.ir == "bfloat":
		v.ref = fmt.Sprintf("0xR%04X", v.bits)
	default:
		// LLVM takes a decimal only if it is exact, and otherwise the bits of the same number as a double.
		v.ref = strconv.FormatFloat(v.float(), 'e', 6, 64)
		if back, _ := strconv.ParseFloat(v.ref, 64); back != v.float() || math.IsInf(back, 0) {
			v.ref = fmt.Sprintf("0x%016X", math.Float64bits(v.float()))
		}
	}
	return v
}

func word(n uint32) *value { return number(wordType, uint64(n)) }

func boolean(holds bool) *value { return number(boolType, bit(holds)) }

func (v *value) signed() int64 {
	unused := 64 - v.typ.format.Bits
	return int64(v.bits) << unused >> unused
}

// float is 0 for an integer.
func (v *value) float() float64 {
	if v.typ.kind != floatKind {
		return 0
	}
	return v.typ.format.Float(v.bits)
}

// integer gives the number that an ID stands for, which must be a constant.
func (t *translator) integer(id spirv.ID) uint64 {
	v := t.value(id)
	if !v.isNumber || v.typ.kind != intKind {
		t.fail("%s needs a constant integer here, and %s is none", t.inst.Op, v.spelling)
	}
	return v.bits
}

func (t *translator) booleanConstant(y *typ) *value {
	t.need(y.kind == boolKind, "a Boolean type")
	isTrue := t.inst.Op == spirv.OpConstantTrue || t.inst.Op == spirv.OpSpecConstantTrue
	if given := t.specialization(); given != nil {
		isTrue = given.boolean(t)
	}
	return number(y, bit(isTrue))
}

func bit(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

func (t *translator) numberConstant(y *typ) *value {
	words := t.inst.Args
	if given := t.specialization(); given != nil {
		words = given.number(t, y)
	}
	return literal(y, words)
}

func literal(y *typ, words []uint32) *value {
	if y.format.Bits > 64 {
		return &value{typ: y, ref: spirv.Format{Bits: y.format.Bits, Signed: true}.Integer(words).String()}
	}
	return number(y, y.format.Low(words))
}

func (t *translator) compositeConstant(y *typ) *value {
	members := make([]*value, len(t.inst.Args))
	for i := range members {
		members[i] = t.arg(i)
	}
	if y.kind == cooperativeKind {
		t.need(len(members) == 1, "one number for all of a cooperative matrix")
		name := mangle(builtInName(spirv.OpCompositeConstruct)+resultSuffix(y, false), []*typ{y.elem})
		return &value{call: &constantCall{name, t.expect(members[0], y.elem)}}
	}
	t.need(y.kind == vectorKind || y.kind == arrayKind || y.kind == structKind, "a vector, an array or a struct as its type")
	if t.inst.Op == spirv.OpConstantCompositeReplicateEXT || t.inst.Op == spirv.OpSpecConstantCompositeReplicateEXT {
		t.checkRoom(int(y.count()) * len(members[0].String()))
		members = slices.Repeat(members, int(y.count()))
	}
	t.checkMembers(y, members)
	return t.composite(y, members)
}

func (t *translator) checkMembers(y *typ, members []*value) {
	if uint64(len(members)) != y.count() {
		t.fail("%s has %d members, and this gives %d", y.spelling, y.count(), len(members))
	}
	for i, member := range members {
		t.expect(member, y.member(uint64(i)))
	}
}

func (t *translator) composite(y *typ, members []*value) *value {
	v := &value{typ: y, members: members}
	for _, member := range members {
		v.depth = max(v.depth, member.depth+1)
	}
	switch {
	case y.kind == vectorKind:
		v.ref = "<" + join(t, members) + ">"
	case y.kind == structKind:
		v.ref = braces(y, join(t, members))
	case y.elem.ir == "i8" && !slices.ContainsFunc(members, func(member *value) bool { return !member.isNumber }):
		var text strings.Builder
		for _, member := range members {
			text.WriteByte(byte(member.bits))
		}
		v.ref = "c" + quote(text.String())
	default:
		v.ref = "[" + join(t, members) + "]"
	}
	t.spend(len(v.ref))
	return v
}

// splat is a constant vector of one number, or for a scalar type that number.
func splat(y *typ, scalar *value) *value {
	if y.kind != vectorKind {
		return scalar
	}
	return &value{typ: y, ref: fmt.Sprintf("splat (%s)", scalar)}
}

// constantCall is a function of one constant that makes another: a sampler, or a cooperative matrix.
type constantCall struct {
	name     string
	argument *value
}

// samplerConstant packs a sampler's operands into the bits of OpenCL C's CLK_ constants.
func (t *translator) samplerConstant(y *typ) *value {
	t.need(y.name == "__spirv_Sampler", "the type of a sampler")
	addressing, normalized, filter := t.inst.Args[0], t.inst.Args[1], t.inst.Args[2]
	bits := word(normalized&1 | addressing<<1 | (filter+1)<<4)
	return &value{call: &constantCall{"__translate_sampler_initializer", bits}}
}

// makeAtEntry makes a constant by its call, at the top of the function, where it serves phis too.
func (t *translator) makeAtEntry(constant *value) *value {
	if t.f == nil {
		t.fail("%s is not supported as part of another constant", constant.spelling)
	}
	if t.f.made[constant] == nil {
		name, argument := constant.call.name, constant.call.argument
		t.declareExternal(name, constant.typ, argument.typ.ir)
		v := &value{typ: constant.typ, ref: "%$constant" + strconv.Itoa(len(t.f.made)), spelling: constant.spelling, owner: t.f}
		t.write(&t.f.prologue, "  %s = call spir_func %s @%s(%s), !dbg !%d\n", v.ref, v.typ, name, argument, t.location())
		t.f.made[constant] = v
	}
	return t.f.made[constant]
}

var functionAddress = &typ{kind: pointerKind, spelling: "that of a function's address", ir: "ptr", size: 8}

func (t *translator) addressOf(id spirv.ID) *value {
	f := t.function(id)
	return &value{typ: functionAddress, ref: f.ref(), spelling: t.spell(id), function: f}
}

func (t *translator) functionPointer(y *typ) *value {
	t.need(y.kind == pointerKind, "a pointer type")
	address := t.addressOf(t.inst.Args[0])
	if y.space == privateSpace {
		return address
	}
	return t.constantCast("addrspacecast", address, y)
}

func (t *translator) constantCast(op string, v *value, to *typ) *value {
	if op == "bitcast" && v.typ.ir == to.ir {
		return v
	}
	cast := &value{typ: to, ref: fmt.Sprintf("%s (%s to %s)", op, v, to), depth: v.depth + 1}
	t.spend(len(cast.ref))
	return cast
}
