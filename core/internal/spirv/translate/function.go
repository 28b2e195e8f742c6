package translate

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// function is one that the module defines or declares.
type function struct {
	head *spirv.Inst
	// start is the index of head among the module's instructions.
	start  int
	params []*spirv.Inst
	// code has the indexes of the instructions that make blocks and values. A declaration has none.
	code []int
	name string
	typ  *typ
	// kernel or entry is set for an entry point.
	kernel *kernel
	entry  *entryPoint
	// In a shader, uses lists in order the variables outside functions that it uses, itself or through calls.
	uses      []spirv.ID
	isReached bool
	// wrapped is the function that stands for this one, if this only passes its parameters on.
	wrapped *function
}

func (f *function) ref() string { return "@" + identifier(f.name) }

func (f *function) convention() string {
	switch {
	case f.kernel != nil:
		return "spir_kernel "
	case f.entry != nil, strings.HasPrefix(f.name, "llvm."), strings.HasPrefix(f.name, "gen."):
		return ""
	}
	return "spir_func "
}

// body is a function that is being translated.
type body struct {
	*function
	// prologue goes at the top of the first block, before text.
	prologue, text strings.Builder
	isInPrologue   bool
	temporaries    int
	// isNamed has the results that a shader's code names before they are defined, as a phi does.
	isNamed map[spirv.ID]bool
	// made has the constants that the prologue makes.
	made map[*value]*value

	// block is the one at hand. edges has, for each block, a block for each edge that leads to it.
	block spirv.ID
	edges map[spirv.ID][]spirv.ID
	// lastLabels has the label of the last part of each block that calls have cut up (kill.go).
	lastLabels map[spirv.ID]string
	// unrollHints has the attachment for each block so far that has a loop control.
	unrollHints map[spirv.ID]string

	// scope is the function's debug node, and location that of the instruction located.
	scope, location int
	located         *spirv.Inst
}

func (t *translator) addFunction(f *function, insts []spirv.Inst) {
	for i := range insts {
		switch inst := &insts[i]; {
		case t.isAside(inst), declarations()[inst.Op] != nil:
		case inst.Op == spirv.OpFunctionParameter && f.code == nil:
			f.params = append(f.params, inst)
		default:
			f.code = append(f.code, f.start+1+i)
		}
	}
	t.functions[f.head.Result] = f
	t.order = append(t.order, f)
}

// function returns the function with an ID.
func (t *translator) function(id spirv.ID) *function {
	f := t.functions[id]
	if f == nil {
		t.fail("%s is not a function", t.spell(id))
	}
	if f.wrapped != nil {
		return f.wrapped
	}
	return f
}

func (t *translator) declareFunction(f *function) {
	t.inst = f.head
	f.typ = t.typ(f.head.Args[1])
	t.need(f.typ.kind == functionKind, "the type of a function as its last operand")
	t.expectResult(f.typ.elem)
	if len(f.params) != len(f.typ.members) {
		t.fail("%s has %d parameters, and this function has %d", f.typ.spelling, len(f.typ.members), len(f.params))
	}
	for i, param := range f.params {
		t.inst = param
		t.expectResult(f.typ.members[i])
	}
	if f.code == nil {
		t.signatures[f.name] = f.typ.ir
	}
}

func (t *translator) translateFunction(f *function) {
	if f.wrapped != nil {
		return
	}
	t.f = &body{function: f, made: map[*value]*value{}, isNamed: map[spirv.ID]bool{}}
	params := make([]string, len(f.params))
	for i, param := range f.params {
		t.inst = param
		params[i] = t.resultType().ir + t.parameterAttributes(param) + " " + t.addLocal().ref
	}
	if f.entry == nil {
		for _, v := range t.passedTo(f) {
			params = append(params, v.pointer.String())
		}
	}
	t.inst = f.head
	signature := fmt.Sprintf("%s%s %s(%s)", f.convention(), f.typ.elem, f.ref(), strings.Join(params, ", "))
	if f.code == nil {
		t.need(f.kernel == nil, "a body to be an entry point")
		t.write(&t.declarationText, "declare %s\n", signature)
		return
	}
	t.f.scope = t.subprogram(f)
	t.write(&t.functionText, "\ndefine %s%s%s !dbg !%d {\n", t.visibility(f), signature, t.attributes(f), t.f.scope)
	t.translateBlocks()
	firstLabel, rest, _ := strings.Cut(t.f.text.String(), "\n")
	t.functionText.WriteString(firstLabel + "\n" + t.f.prologue.String() + rest + "}\n")
}

// addLocal enters the result of the instruction at hand.
func (t *translator) addLocal() *value {
	id := t.inst.Result
	t.values[id] = &value{typ: t.typ(t.inst.Type), ref: t.local(id), spelling: t.spell(id), owner: t.f}
	return t.values[id]
}

func (t *translator) visibility(f *function) string {
	name, linkage := t.linkage(f.head.Result)
	switch {
	case f.kernel != nil, f.entry != nil:
		return ""
	case name == "":
		return "internal "
	case linkage == spirv.LinkageTypeLinkOnceODR:
		return "linkonce_odr "
	}
	return ""
}

// attributes has a blank before each of a function's attributes and attachments.
func (t *translator) attributes(f *function) (text string) {
	id, control := f.head.Result, f.head.Args[0]
	switch {
	case f.entry != nil:
		return t.shaderAttributes(f.entry)
	case t.isShader:
		return "" // all of a shader's functions are inlined
	case control&spirv.FunctionControlDontInline != 0:
		text = " noinline"
	case control&spirv.FunctionControlInline != 0:
		text = " alwaysinline"
	}
	isExplicit := t.has(id, spirv.DecorationVectorComputeFunctionINTEL) ||
		f.kernel != nil && t.has(f.kernel.id, spirv.DecorationVectorComputeFunctionINTEL)
	if isExplicit {
		text += ` "VCFunction"`
	}
	if t.has(id, spirv.DecorationStackCallINTEL) {
		text += ` "VCStackCall"`
	}
	if t.has(id, spirv.DecorationReferencedIndirectlyINTEL) {
		text += ` "referenced-indirectly"`
	}
	if f.kernel != nil {
		text += t.kernelAttributes(f, isExplicit)
	}
	return text
}

// passing has a blank before each attribute that both a parameter and its arguments carry.
func (t *translator) passing(y *typ, has func(attribute uint32) bool) string {
	var name string
	switch {
	case has(spirv.FunctionParameterAttributeByVal):
		name = "byval"
	case has(spirv.FunctionParameterAttributeSret) && y.elem != nil:
		name = "sret"
	default:
		return ""
	}
	if y.kind != pointerKind || y.elem == nil || !y.elem.isSized() {
		t.fail("ByVal and Sret belong on a pointer to a type that has a size, and not on %s", y.spelling)
	}
	return fmt.Sprintf(" %s(%s)", name, y.elem)
}

func (t *translator) passingOf(param *spirv.Inst) string {
	return t.passing(t.typ(param.Type), func(attribute uint32) bool { return t.hasAttribute(param.Result, attribute) })
}

func (t *translator) parameterAttributes(param *spirv.Inst) string {
	id, text := param.Result, t.passingOf(param)
	if t.typ(param.Type).kind == pointerKind {
		if t.hasAttribute(id, spirv.FunctionParameterAttributeNoAlias) {
			text += " noalias"
		}
		if t.hasAttribute(id, spirv.FunctionParameterAttributeNoWrite) {
			text += " readonly"
		}
		text += strings.TrimPrefix(align(t.alignmentOf(id)), ",")
	}
	if words, isDescribed := t.decoration(id, spirv.DecorationFuncParamDescINTEL); isDescribed {
		description, _ := spirv.String(words)
		text += ` "VCArgumentDesc"=` + quote(description)
	}
	return text
}
