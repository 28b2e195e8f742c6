package translate

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// These core instructions are written out for a shader, where a kernel's would call the library.

func addShaderArithmetic(table handlers) {
	table[spirv.OpExtInst] = (*translator).glslInstruction
	table[spirv.OpFMod] = func(t *translator) { t.floatRemainder("floor") }
	table[spirv.OpFRem] = func(t *translator) { t.floatRemainder("trunc") }
	table[spirv.OpSMod] = (*translator).signedModulo
	table[spirv.OpIsNan] = func(t *translator) {
		x := t.shapedArg(0, floatKind, t.resultOf(boolKind))
		t.setResult(t.compare("uno", x, x))
	}
	table[spirv.OpIsInf] = func(t *translator) {
		x := t.shapedArg(0, floatKind, t.resultOf(boolKind))
		t.setResult(t.compare("oeq", t.llvm("fabs", x), t.floatLike(x, math.Inf(1))))
	}
	for op, name := range map[spirv.Op]string{spirv.OpAny: "or", spirv.OpAll: "and"} {
		table[op] = func(t *translator) {
			parts := t.parts(t.shapedArg(0, boolKind, t.vectorArg(0).typ))
			for _, part := range parts[1:] {
				parts[0] = t.binary(name, parts[0], part)
			}
			t.setResult(parts[0])
		}
	}
	table[spirv.OpCompositeConstruct] = func(t *translator) {
		instructions()[t.inst.Op](t)
		// glslang spreads a constant so, as in mod(v, 2.0).
		v, constants := t.values[t.inst.Result], t.operandValues(0)
		if v.typ.kind == vectorKind && !slices.ContainsFunc(constants, func(c *value) bool { return !c.isNumber }) {
			v.members = constants
		}
	}
	table[spirv.OpCompositeExtract] = func(t *translator) {
		v := t.arg(0)
		if v.members == nil {
			instructions()[t.inst.Op](t)
			return
		}
		t.placeIn(v.typ, t.inst.Args[1:])
		for _, index := range t.inst.Args[1:] {
			v = t.part(v, int(index))
		}
		t.setResult(v)
	}
}

// floatRemainder is x - y*round(x/y). A quotient may fall just short of a whole number, unless y is a power of two, and
// that leaves all of y over. Vulkan allows it, but mod(6.0, 3.0) is to be 0.
func (t *translator) floatRemainder(round string) {
	y := t.resultOf(floatKind)
	x, divisor := t.argOf(0, y), t.argOf(1, y)
	rest := t.sub(x, t.mul(divisor, t.llvm(round, t.div(x, divisor))))
	isPowerOfTwo := func(v *value) bool {
		fraction, _ := math.Frexp(v.float())
		return math.Abs(fraction) == 0.5
	}
	if !divisor.isAlways(isPowerOfTwo) {
		isWhole := t.compare("oeq", t.llvm("fabs", rest), t.llvm("fabs", divisor))
		rest = t.pick(isWhole, t.floatLike(rest, 0), rest)
	}
	t.setResult(rest)
}

// isAlways reports whether v is a constant number, or a vector of them, and something holds of each.
func (v *value) isAlways(holds func(number *value) bool) bool {
	if v.members == nil {
		return v.isNumber && holds(v)
	}
	return !slices.ContainsFunc(v.members, func(member *value) bool { return !member.isAlways(holds) })
}

// signedModulo has a short form for the usual divisor, a positive constant: a negative remainder is too small by that.
func (t *translator) signedModulo() {
	y := t.resultOf(intKind)
	x, divisor, sign := t.argOf(0, y), t.argOf(1, y), y.scalar().format.Bits-1
	if !divisor.isAlways(func(v *value) bool { return v.signed() > 0 }) {
		instructions()[spirv.OpSMod](t)
		return
	}
	remainder := t.binary("srem", x, divisor)
	shortfall := t.binary("and", t.binary("ashr", remainder, t.integerLike(x, int64(sign))), divisor)
	t.setResult(t.binary("add", remainder, shortfall))
}
