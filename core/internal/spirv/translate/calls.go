package translate

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addCalls(table handlers) {
	table[spirv.OpFunctionCall] = (*translator).callFunction
	table[spirv.OpFunctionPointerCallINTEL] = (*translator).callPointer
	table[spirv.OpAsmCallINTEL] = (*translator).callAssembly
	table[spirv.OpExtInst] = (*translator).callExtended
	table[spirv.OpAssumeTrueKHR] = func(t *translator) { t.callIntrinsic("llvm.assume", t.scalarArg(0, boolKind)) }
	table[spirv.OpExpectKHR] = func(t *translator) {
		t.argOf(1, t.resultType())
		t.defineAs(t.argOf(0, t.resultType()))
	}
	// A call can have a type as an operand only by way of a value.
	table[spirv.OpCooperativeMatrixLengthKHR] = func(t *translator) {
		matrix := t.typeOrTypeOf(0)
		t.need(matrix.kind == cooperativeKind, "the type of a cooperative matrix")
		t.callBuiltIn(builtInName(t.inst.Op), undefined(matrix))
	}
}

// callResult is void for an instruction that has no result.
func (t *translator) callResult() *typ {
	if t.inst.Type == 0 || t.typ(t.inst.Type).kind == voidKind {
		return voidType
	}
	return t.resultType()
}

// emitCall writes a call, whose text starts after the word.
func (t *translator) emitCall(format string, args ...any) {
	if t.callResult().kind == voidKind {
		t.emit("call "+format, args...)
	} else {
		t.define("call "+format, args...)
	}
}

// arguments checks the operands from the second on against a function's type, and writes them.
func (t *translator) arguments(y *typ, passing func(i int) string) string {
	if given := len(t.inst.Args) - 1; given != len(y.members) {
		t.fail("%s takes %d arguments, and this gives %d", t.spell(t.inst.Args[0]), len(y.members), given)
	}
	t.expectResult(y.elem)
	var text strings.Builder
	for i, param := range y.members {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(param.ir + passing(i) + " " + t.argOf(i+1, param).ref)
		t.checkRoom(text.Len())
	}
	return text.String()
}

func (t *translator) callFunction() {
	f := t.function(t.inst.Args[0])
	arguments := t.arguments(f.typ, func(i int) string { return t.passingOf(f.params[i]) })
	for _, v := range t.passedTo(f) {
		arguments = strings.TrimPrefix(arguments+", "+v.pointer.String(), ", ")
		t.checkRoom(len(arguments))
	}
	t.emitCall("%s%s %s(%s)", f.convention(), f.typ.elem, f.ref(), arguments)
}

// typeOfCall is the function type that the instruction's result and its operands from the second on make.
func (t *translator) typeOfCall() *typ {
	y := &typ{kind: functionKind, elem: t.callResult()}
	for i := 1; i < len(t.inst.Args); i++ {
		y.members = append(y.members, t.arg(i).typ)
	}
	return y
}

func (t *translator) callPointer() {
	t.need(len(t.inst.Args) > 0, "a pointer to a function")
	pointer, y := t.scalarArg(0, pointerKind), t.typeOfCall()
	if pointee := pointer.typ.elem; pointee != nil && pointee.kind == functionKind {
		y = pointee
	}
	if pointer.function != nil {
		y = pointer.function.typ
	}
	arguments := t.arguments(y, func(i int) string {
		return t.passing(y.members[i], func(attribute uint32) bool {
			for _, d := range t.decorations[t.inst.Result] {
				if d[0] == spirv.DecorationArgumentAttributeINTEL && int(d[1]) == i && d[2] == attribute {
					return true
				}
			}
			return false
		})
	})
	t.emitCall("spir_func %s %s(%s)", y.elem, t.inSpaceOf(pointerTo(nil, privateSpace), pointer).ref, arguments)
}

func (t *translator) callAssembly() {
	assembly := t.m.Definition(t.inst.Args[0])
	t.need(assembly.Op == spirv.OpAsmINTEL, "the result of an OpAsmINTEL")
	y := t.typ(assembly.Args[0])
	t.need(y.kind == functionKind, "assembly that has the type of a function")
	text, rest := spirv.String(assembly.Args[2:])
	constraints, _ := spirv.String(rest)
	effects := ""
	if t.has(assembly.Result, spirv.DecorationSideEffectsINTEL) {
		effects = "sideeffect "
	}
	t.emitCall("%s asm %s%s, %s(%s)", y.elem, effects, quote(text), quote(constraints),
		t.arguments(y, func(int) string { return "" }))
}

// mayDeclare reports whether a name is free, or is that of a declaration with this signature.
func (t *translator) mayDeclare(name string, result *typ, params string) bool {
	return !t.symbols.has(name) || t.signatures[name] == fmt.Sprintf("%s (%s)", result, params)
}

// declareExternal declares a function that the compiler provides, unless that has been done.
func (t *translator) declareExternal(name string, result *typ, params string) {
	if !t.mayDeclare(name, result, params) {
		t.fail("%s needs the function %q, but this module gives that name to something else", t.inst.Op, name)
	}
	if t.symbols.has(name) {
		return
	}
	f := function{name: t.symbols.unique(name)}
	t.signatures[name] = fmt.Sprintf("%s (%s)", result, params)
	t.write(&t.declarationText, "declare %s%s %s(%s)\n", f.convention(), result, f.ref(), params)
}

func typesOf(values []*value) []*typ {
	types := make([]*typ, len(values))
	for i, v := range values {
		types[i] = v.typ
	}
	return types
}

func (t *translator) callIntrinsic(name string, args ...*value) {
	t.declareExternal(name, t.callResult(), join(t, typesOf(args)))
	t.emitCall("%s @%s(%s)", t.callResult(), name, join(t, args))
}

// maxBuiltInOperands is more than any instruction has. It keeps a mangled name short.
const maxBuiltInOperands = 32

// callBuiltIn calls the overload of a __spirv_ function that takes these arguments.
func (t *translator) callBuiltIn(name string, args ...*value) {
	if t.f == nil {
		return
	}
	t.need(len(args) <= maxBuiltInOperands, "fewer operands")
	result, types := t.callResult(), typesOf(args)
	params, mangled := join(t, types), mangle(name, types)
	// Overloads that differ only in their results have that in their names.
	for tries := 0; !t.mayDeclare(mangled, result, params); tries++ {
		t.need(tries < maxBuiltInOperands, "a type of result that suits its operands")
		name += resultSuffix(result, false)
		mangled = mangle(name, types)
	}
	t.declareExternal(mangled, result, params)
	t.emitCall("spir_func %s @%s(%s)", result, identifier(mangled), join(t, args))
}

func builtInName(op spirv.Op) string {
	name := strings.TrimPrefix(op.String(), "Op")
	// Compilers know the split barriers by the names that they had before they became EXT.
	if op == spirv.OpControlBarrierArriveEXT || op == spirv.OpControlBarrierWaitEXT {
		name = strings.TrimSuffix(name, "EXT") + "INTEL"
	}
	return "__spirv_" + name
}

// operandValues gives the operands from the nth on, with an i32 for each literal.
func (t *translator) operandValues(n int) (values []*value) {
	for kind, words := range t.m.Operands(t.inst) {
		switch {
		case n > 0:
			n--
		case kind.IsID() && t.m.Definition(words[0]).Op == spirv.OpAliasScopeListDeclINTEL:
		case kind.IsID():
			values = append(values, t.value(words[0]))
		default:
			values = append(values, word(words[0]))
		}
	}
	return values
}

// callOwnBuiltIn translates an instruction to the function of its name. If the compiler lacks that, it says so at
// the instruction, but only of a kernel that reaches it.
func (t *translator) callOwnBuiltIn() {
	name := builtInName(t.inst.Op)
	if t.inst.Result != 0 && t.inst.Type == 0 {
		t.fail("%s is not supported", t.inst.Op)
	}
	switch t.inst.Op {
	case spirv.OpSatConvertSToU, spirv.OpSatConvertUToS:
		name += resultSuffix(t.callResult(), t.inst.Op == spirv.OpSatConvertSToU)
	case spirv.OpImageRead, spirv.OpImageSampleExplicitLod, spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod,
		spirv.OpSubgroupBlockReadINTEL, spirv.OpSubgroupImageBlockReadINTEL, spirv.OpSubgroupImageMediaBlockReadINTEL:
		name += resultSuffix(t.callResult(), false)
	}
	t.callBuiltIn(name, t.operandValues(0)...)
}

func (t *translator) callExtended() {
	set := t.inst.Args[0]
	if t.m.Set(set) != spirv.KindOpenCLStd {
		t.need(t.m.SetName(set) != "", "the result of an OpExtInstImport")
		t.fail("the instruction set %q is not supported: kernels use OpenCL.std", t.m.SetName(set))
	}
	name, args := spirv.KindOpenCLStd.Name(t.inst.Args[1]), t.operandValues(2)
	if name == "printf" {
		t.printf(args)
		return
	}
	for i, arg := range args {
		if arg.typ.kind == pointerKind && arg.typ.elem == nil {
			args[i] = &value{typ: pointerTo(t.impliedPointee(name, args[0].typ), arg.typ.space), ref: arg.ref}
		}
	}
	if strings.HasPrefix(name, "vload") {
		name += resultSuffix(t.callResult(), false)
	}
	t.callBuiltIn("__spirv_ocl_"+name, args...)
}

// impliedPointee is what an untyped pointer points to in an instruction of OpenCL.std, given its first operand.
func (t *translator) impliedPointee(name string, first *typ) *typ {
	switch {
	case strings.Contains(name, "_half"):
		return halfType
	case name == "vloadn":
		return t.callResult().scalar()
	case name == "vstoren":
		return first.scalar()
	case name == "frexp" || name == "lgamma_r" || name == "remquo":
		return first.withScalar(wordType)
	case name == "prefetch":
		return byteType
	}
	return first
}

func (t *translator) printf(args []*value) {
	format := args[0]
	t.need(format.typ.kind == pointerKind && t.callResult().ir == "i32", "a pointer to printf's format, and a result of 32 bits")
	name := mangle("__spirv_ocl_printf", []*typ{pointerTo(byteType, format.typ.space)}) + "z"
	t.declareExternal(name, wordType, format.typ.ir+", ...")
	t.emitCall("spir_func i32 (%s, ...) @%s(%s)", format.typ, name, join(t, args))
}
