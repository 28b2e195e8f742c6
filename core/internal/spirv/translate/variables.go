package translate

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// variable reads an OpVariable or an OpUntypedVariableKHR. Its initializer may be nil.
func (t *translator) variable() (pointer, object *typ, initializer *value) {
	pointer, rest := t.resultType(), t.inst.Args[1:]
	t.need(pointer.kind == pointerKind && pointer.space == t.storageSpace(t.inst.Args[0]),
		"a pointer to its storage class as its type")
	object = pointer.elem
	if t.inst.Op == spirv.OpUntypedVariableKHR && len(rest) > 0 {
		object, rest = t.typ(rest[0]), rest[1:]
	}
	t.need(object != nil, "the type of its data")
	if len(rest) > 0 {
		initializer = t.expect(t.value(rest[0]), object)
	}
	return pointer, t.sized(object), initializer
}

func (t *translator) localVariable() {
	pointer, object, initializer := t.variable()
	t.need(pointer.space == privateSpace, "the storage class Function inside a function")
	t.define("alloca %s%s", object, align(t.alignmentOf(t.inst.Result)))
	switch {
	case initializer == nil:
	case t.isShader:
		t.storeTo(t.values[t.inst.Result], initializer, access{})
	default:
		t.emit("store %s, %s", initializer, t.values[t.inst.Result])
	}
}

func (t *translator) variableLengthArray() {
	pointer, last := t.resultType(), len(t.inst.Args)-1
	t.need(pointer.ir == "ptr", "a pointer to the storage class Function as its result")
	object := pointer.elem
	if t.inst.Op == spirv.OpUntypedVariableLengthArrayINTEL {
		object = t.typ(t.inst.Args[0])
	}
	t.need(object != nil, "a typed pointer as its result")
	t.define("alloca %s, %s%s", t.sized(object), t.scalarArg(last, intKind), align(t.alignmentOf(t.inst.Result)))
}

func (t *translator) globalVariable() {
	id := t.inst.Result
	pointer, object, initializer := t.variable()
	if builtIn, isBuiltIn := t.decoration(id, spirv.DecorationBuiltIn); isBuiltIn {
		t.setConstant(t.builtInVariable(builtIn[0], pointer, object))
		return
	}
	name, linkage := t.linkage(id)
	isImported := name != "" && linkage == spirv.LinkageTypeImport
	t.need(isImported || t.inst.Args[0] != spirv.StorageClassInput, "the decoration BuiltIn in the storage class Input")
	// No variable may be Generic, but some of SYCL's constants are.
	space := pointer.space
	if space == genericSpace {
		space = globalSpace
	}
	visibility, kind, content := "", "global", ""
	switch {
	case isImported:
		visibility = "external "
	case name == "":
		visibility = "internal "
	}
	if pointer.space == constantSpace || t.has(id, spirv.DecorationConstant) {
		kind = "constant"
	}
	switch {
	case isImported:
	case initializer != nil:
		content = " " + initializer.ref
	case pointer.space == localSpace:
		content = " undef"
	default:
		content = " " + zero(object).ref
	}
	address := &value{typ: pointerTo(object, space), ref: "@" + identifier(t.symbolOf[id])}
	t.write(&t.globalText, "%s = %saddrspace(%d) %s %s%s%s%s\n",
		address.ref, visibility, space, kind, object, content, align(t.alignmentOf(id)), t.variableAttributes(id))
	t.setConstant(t.inSpaceOf(pointer, address))
}

// variableAttributes marks a variable of explicit SIMD that lives in registers.
func (t *translator) variableAttributes(id spirv.ID) string {
	if !t.has(id, spirv.DecorationVectorComputeVariableINTEL) {
		return ""
	}
	if t.has(id, spirv.DecorationVolatile) {
		return ` "VCGlobalVariable" "VCVolatile"`
	}
	return ` "VCGlobalVariable"`
}

func builtInVariableName(builtIn uint32) string {
	return "__spirv_BuiltIn" + spirv.KindBuiltIn.Name(builtIn)
}

// builtInVariable declares the variable that the package builtins turns loads of into work-item functions.
func (t *translator) builtInVariable(builtIn uint32, pointer, object *typ) *value {
	t.need(object.of(intKind), "an integer or a vector of them for a built-in variable")
	if known := t.builtIns[builtIn]; known != nil {
		t.need(known.typ.ir == pointer.ir && known.typ.elem.ir == object.ir, "the type that this built-in variable had before")
		return known
	}
	name := builtInVariableName(builtIn)
	if t.symbols.unique(name) != name {
		t.fail("%q is a built-in variable, but is also the name of something else in this module", name)
	}
	t.builtIns[builtIn] = &value{typ: pointerTo(object, pointer.space), ref: fmt.Sprint("@", name)}
	t.write(&t.globalText, "@%s = external addrspace(%d) constant %s\n", name, pointer.space, object)
	return t.builtIns[builtIn]
}
