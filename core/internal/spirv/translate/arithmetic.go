package translate

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addArithmetic(table handlers) {
	for kind, names := range map[typeKind]map[spirv.Op]string{
		intKind: {
			spirv.OpIAdd: "add", spirv.OpISub: "sub", spirv.OpIMul: "mul", spirv.OpUDiv: "udiv", spirv.OpSDiv: "sdiv",
			spirv.OpUMod: "urem", spirv.OpSRem: "srem",
			spirv.OpBitwiseAnd: "and", spirv.OpBitwiseOr: "or", spirv.OpBitwiseXor: "xor",
		},
		floatKind: {
			spirv.OpFAdd: "fadd", spirv.OpFSub: "fsub", spirv.OpFMul: "fmul", spirv.OpFDiv: "fdiv", spirv.OpFRem: "frem",
		},
		boolKind: {spirv.OpLogicalAnd: "and", spirv.OpLogicalOr: "or"},
	} {
		for op, name := range names {
			table[op] = orCooperative(func(t *translator) {
				y := t.resultOf(kind)
				t.defineBinary(name, t.argOf(0, y), t.argOf(1, y))
			})
		}
	}
	for op, name := range map[spirv.Op]string{
		spirv.OpShiftLeftLogical: "shl", spirv.OpShiftRightLogical: "lshr", spirv.OpShiftRightArithmetic: "ashr",
	} {
		table[op] = func(t *translator) {
			y := t.resultOf(intKind)
			t.defineBinary(name, t.argOf(0, y), t.resize("zext", t.shapedArg(1, intKind, y), y))
		}
	}
	table[spirv.OpSNegate] = orCooperative(func(t *translator) {
		y := t.resultOf(intKind)
		t.defineBinary("sub", zero(y), t.argOf(0, y))
	})
	table[spirv.OpFNegate] = orCooperative(func(t *translator) {
		t.define("fneg%s %s", t.fastMathFlags(), t.argOf(0, t.resultOf(floatKind)))
	})
	table[spirv.OpNot] = func(t *translator) { t.invert(t.resultOf(intKind), "-1") }
	table[spirv.OpLogicalNot] = func(t *translator) { t.invert(t.resultOf(boolKind), "true") }
	for op, kind := range map[spirv.Op]typeKind{spirv.OpSMod: intKind, spirv.OpFMod: floatKind} {
		table[op] = func(t *translator) {
			y := t.resultOf(kind)
			t.callBuiltIn(builtInName(op), t.argOf(0, y), t.argOf(1, y))
		}
	}
	table[spirv.OpSelect] = (*translator).choose
	table[spirv.OpFreezeKHR] = func(t *translator) { t.define("freeze %s", t.argOf(0, t.resultType())) }
	table[spirv.OpArithmeticFenceEXT] = func(t *translator) { t.define("freeze %s", t.argOf(0, t.resultOf(floatKind))) }
	addComparisons(table)
}

func addComparisons(table handlers) {
	for kind, predicates := range map[typeKind]map[spirv.Op]string{
		intKind: {
			spirv.OpIEqual: "eq", spirv.OpINotEqual: "ne",
			spirv.OpULessThan: "ult", spirv.OpULessThanEqual: "ule", spirv.OpUGreaterThan: "ugt",
			spirv.OpUGreaterThanEqual: "uge",
			spirv.OpSLessThan:         "slt", spirv.OpSLessThanEqual: "sle", spirv.OpSGreaterThan: "sgt",
			spirv.OpSGreaterThanEqual: "sge",
		},
		boolKind:    {spirv.OpLogicalEqual: "eq", spirv.OpLogicalNotEqual: "ne"},
		pointerKind: {spirv.OpPtrEqual: "eq", spirv.OpPtrNotEqual: "ne"},
		floatKind: {
			spirv.OpOrdered: "ord", spirv.OpUnordered: "uno", spirv.OpLessOrGreater: "one",
			spirv.OpFOrdEqual: "oeq", spirv.OpFOrdNotEqual: "one", spirv.OpFUnordEqual: "ueq", spirv.OpFUnordNotEqual: "une",
			spirv.OpFOrdLessThan: "olt", spirv.OpFOrdLessThanEqual: "ole",
			spirv.OpFOrdGreaterThan: "ogt", spirv.OpFOrdGreaterThanEqual: "oge",
			spirv.OpFUnordLessThan: "ult", spirv.OpFUnordLessThanEqual: "ule",
			spirv.OpFUnordGreaterThan: "ugt", spirv.OpFUnordGreaterThanEqual: "uge",
		},
	} {
		for op, predicate := range predicates {
			table[op] = func(t *translator) {
				a := t.shapedArg(0, kind, t.resultOf(boolKind))
				compare := "icmp"
				if kind == floatKind {
					compare = "fcmp" + t.fastMathFlags()
				}
				t.define("%s %s %s, %s", compare, predicate, a, t.argOf(1, a.typ).ref)
			}
		}
	}
}

// orCooperative leaves an operation on cooperative matrices to the built-in of its name.
func orCooperative(plain handler) handler {
	return func(t *translator) {
		if t.f != nil && t.resultType().kind == cooperativeKind {
			t.callOwnBuiltIn()
		} else {
			plain(t)
		}
	}
}

func (t *translator) defineBinary(name string, a, b *value) {
	var flags string
	switch name {
	case "add", "sub", "mul", "shl":
		if t.has(t.inst.Result, spirv.DecorationNoUnsignedWrap) {
			flags += " nuw"
		}
		if t.has(t.inst.Result, spirv.DecorationNoSignedWrap) {
			flags += " nsw"
		}
	case "fadd", "fsub", "fmul", "fdiv", "frem":
		if mode, isStated := t.decoration(t.inst.Result, spirv.DecorationFPRoundingMode); isStated {
			t.defineRounded(name, mode[0], a, b)
			return
		}
		flags = t.fastMathFlags()
	}
	t.define("%s%s %s, %s", name, flags, a, b.ref)
}

// roundings is by FPRoundingMode.
var roundings = [...]struct{ suffix, llvm string }{
	{"_rte", "round.tonearest"}, {"_rtz", "round.towardzero"}, {"_rtp", "round.upward"}, {"_rtn", "round.downward"},
}

func (t *translator) defineRounded(name string, mode uint32, a, b *value) {
	intrinsic := "llvm.experimental.constrained." + name + "." + overload(a.typ)
	t.declareExternal(intrinsic, a.typ, a.typ.ir+", "+b.typ.ir+", metadata, metadata")
	t.define(`call %s @%s(%s, %s, metadata !"%s", metadata !"fpexcept.ignore")`, a.typ, intrinsic, a, b, roundings[mode].llvm)
}

var fastMathFlags = [...]struct {
	bit  uint32
	flag string
}{
	{spirv.FPFastMathModeNotNaN, "nnan"}, {spirv.FPFastMathModeNotInf, "ninf"}, {spirv.FPFastMathModeNSZ, "nsz"},
	{spirv.FPFastMathModeAllowRecip, "arcp"}, {spirv.FPFastMathModeAllowContract, "contract"},
	{spirv.FPFastMathModeAllowReassoc, "reassoc"}, {spirv.FPFastMathModeFast, "fast"},
}

// shaderFreedoms is what Vulkan allows of a float operation by default. No pass is told to assume that there are no NaNs
// or infinities, since shaders test for them.
func (t *translator) shaderFreedoms() (mask uint32) {
	if t.has(t.inst.Result, spirv.DecorationNoContraction) || t.settings.forbidsContraction {
		return 0
	}
	if !t.settings.keepsSignedZeros {
		mask = spirv.FPFastMathModeNSZ | spirv.FPFastMathModeAllowReassoc
	}
	return mask | spirv.FPFastMathModeAllowContract
}

// fastMathFlags has a blank before each flag of the instruction at hand.
func (t *translator) fastMathFlags() string {
	mask, isStated := t.decoration(t.inst.Result, spirv.DecorationFPFastMathMode)
	const finite = spirv.FPFastMathModeNotNaN | spirv.FPFastMathModeNotInf
	switch {
	case !t.isShader:
	case !isStated:
		mask, isStated = []uint32{t.shaderFreedoms()}, true
	case mask[0]&finite != finite:
		// The dialect's reassociation makes x * 0 a zero, even of an infinity.
		mask = []uint32{mask[0] &^ spirv.FPFastMathModeAllowReassoc}
	}
	var flags strings.Builder
	for _, row := range fastMathFlags {
		if isStated && mask[0]&row.bit != 0 {
			flags.WriteString(" " + row.flag)
		}
	}
	return flags.String()
}

func (t *translator) invert(y *typ, ones string) {
	t.define("xor %s, %s", t.argOf(0, y), splat(y, &value{typ: y.scalar(), ref: ones}).ref)
}

func (t *translator) choose() {
	y, condition := t.resultType(), t.arg(0)
	if condition.typ.kind != boolKind {
		t.shapedArg(0, boolKind, y)
	}
	t.define("select %s, %s, %s", condition, t.argOf(1, y), t.argOf(2, y))
}
