// Package translate turns a SPIR-V module into the text of LLVM IR.
//
// An instruction that LLVM has becomes that. Any other becomes a call of __spirv_ and its name, as in the bitcode of
// SYCL compilers, so the package builtins implements it once for both. A value keeps its name, and each line's debug
// location is that of its instruction in the SPIR-V text.
//
// The translator checks the types of what it writes, so that a fault is told in SPIR-V's words. Only the rule that a
// definition dominates its uses is left to the IR's verifier, which tells it with the same names at the same line.
//
// A module holds kernels (kernel.go and variables.go) or shaders for Vulkan (shader.go). The two differ in what an entry
// point takes and asks for, in what storage classes mean, and in the precision of their math.
package translate

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// ToIR translates a parsed module. spec gives values to specialization constants, as in "1=16,2=0.5".
func ToIR(m *spirv.Module, spec string) (ir string, err *diag.Error) {
	t := &translator{
		m: m, types: make([]*typ, m.Bound), values: make([]*value, m.Bound), decorations: make([][]decoration, m.Bound),
		names: map[spirv.ID]string{}, functions: map[spirv.ID]*function{},
		symbols: nameTable{}, structNames: nameTable{}, signatures: map[string]string{}, builtIns: map[uint32]*value{},
		memberNames: map[memberKey]string{}, memberDecorations: map[memberKey][]decoration{},
	}
	t.ownVariables, t.tables = map[spirv.ID]*ownVariable{}, map[string]*value{}
	t.driverOffsets = map[report.DriverValue]int{}
	defer func() {
		if cause := recover(); cause != nil {
			err = t.errorf("internal compiler error in the translation of SPIR-V: %v", cause)
		}
	}()
	err = diag.Catch(func() {
		t.readSpecializations(spec)
		t.survey()
		if t.isShader {
			t.findShaders()
		} else {
			t.findKernels()
		}
		t.nameSymbols()
		t.declare()
		t.checkSpecializationsUsed()
		if t.isShader {
			t.prepareShaders()
		}
		for _, f := range t.order {
			t.translateFunction(f)
		}
		ir = t.finish()
	})
	return ir, err
}

type translator struct {
	m *spirv.Module
	// inst is the instruction at hand, where errors are placed.
	inst *spirv.Inst
	// f is the function at hand. It is nil while a constant is computed.
	f *body
	// expression is the result of a cast or an access chain in a constant.
	expression *value

	// These are by ID.
	types       []*typ
	values      []*value
	decorations [][]decoration
	names       map[spirv.ID]string
	functions   map[spirv.ID]*function
	// symbolOf has the names of the program-scope variables.
	symbolOf map[spirv.ID]string

	memberNames       map[memberKey]string
	memberDecorations map[memberKey][]decoration

	isShader bool
	shaderModule

	order           []*function
	entryPoints     []*spirv.Inst
	modes           []*spirv.Inst
	argumentTypes   map[string]string
	specializations map[uint32]*specialization
	specIDs         []uint32
	settings        moduleSettings

	symbols, structNames nameTable
	// signatures has the type of each function that the IR declares and does not define, by its name.
	signatures map[string]string
	builtIns   map[uint32]*value

	typeText, globalText, functionText, declarationText, metadataText strings.Builder
	// nodes counts the metadata nodes, and spent the bytes of all text that was made.
	nodes, spent int
}

func (t *translator) errorf(format string, args ...any) *diag.Error {
	var pos diag.Pos
	if t.inst != nil {
		pos = t.inst.Pos
	}
	return diag.Errorf(pos, format, args...)
}

func (t *translator) fail(format string, args ...any) { t.errorf(format, args...).Raise() }

// need refuses the instruction unless something holds of it. what ends the sentence "OpName needs".
func (t *translator) need(holds bool, what string) {
	if !holds {
		t.fail("%s needs %s", t.inst.Op, what)
	}
}

// spell is how the SPIR-V text writes an ID.
func (t *translator) spell(id spirv.ID) string { return "%" + t.m.Spelling(id) }

// spend counts text against the limit. A constant is written out at each use, so a short module can ask for a lot.
func (t *translator) spend(bytes int) {
	t.checkRoom(bytes)
	t.spent += bytes
}

// memberCost is spent on each visit to a part of a type. A few short types can have billions, which need make no text.
const memberCost = 64

func (t *translator) checkRoom(bytes int) {
	if t.spent+bytes > diag.MaxSourceBytes {
		t.fail("here the IR that this SPIR-V makes passes the limit of %d MiB", diag.MaxSourceBytes>>20)
	}
}

func (t *translator) write(text *strings.Builder, format string, args ...any) {
	before := text.Len()
	fmt.Fprintf(text, format, args...)
	t.spend(text.Len() - before)
}

// survey finds the functions, and what the module says about its IDs.
func (t *translator) survey() {
	var open *function
	var model *spirv.Inst
	t.argumentTypes = map[string]string{}
	for i := range t.m.Insts {
		inst := &t.m.Insts[i]
		t.inst = inst
		switch inst.Op {
		case spirv.OpMemoryModel:
			model = inst
		case spirv.OpEntryPoint:
			t.entryPoints = append(t.entryPoints, inst)
		case spirv.OpExecutionMode, spirv.OpExecutionModeId:
			t.modes = append(t.modes, inst)
		case spirv.OpName:
			t.names[inst.Args[0]], _ = spirv.String(inst.Args[1:])
		case spirv.OpMemberName:
			t.memberNames[memberKey{inst.Args[0], inst.Args[1]}], _ = spirv.String(inst.Args[2:])
		case spirv.OpMemberDecorate, spirv.OpMemberDecorateString, spirv.OpGroupMemberDecorate:
			t.decorateMember()
		case spirv.OpString:
			t.noteArgumentTypes()
		case spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString, spirv.OpGroupDecorate:
			t.decorate()
		case spirv.OpFunction:
			t.need(open == nil, "an OpFunctionEnd before it, to end the last function")
			open = &function{head: inst, start: i}
		case spirv.OpFunctionEnd:
			t.need(open != nil, "an OpFunction before it")
			t.addFunction(open, t.m.Insts[open.start+1:i])
			open = nil
		}
	}
	t.isShader = t.holdsShaders(model)
	if open != nil {
		t.inst = open.head
		t.fail("this function has no OpFunctionEnd")
	}
	if len(t.m.Insts) > 0 && model == nil {
		t.inst = &t.m.Insts[0]
		t.errorf("this module has no OpMemoryModel").
			WithNote("a kernel's is OpMemoryModel Physical64 OpenCL, and a shader's OpMemoryModel Logical GLSL450").Raise()
	}
}

// declare translates all that is not code: types, constants and variables.
func (t *translator) declare() {
	inFunction := false
	for i := range t.m.Insts {
		t.inst = t.continued(i)
		switch op := t.inst.Op; {
		case op == spirv.OpFunction || op == spirv.OpFunctionEnd:
			inFunction = op == spirv.OpFunction
		case op == spirv.OpMemoryModel:
			t.checkAddressing()
		case t.isAside(t.inst):
		case t.declarerOf(op) != nil:
			t.declarerOf(op)(t)
		case strings.HasPrefix(op.String(), "OpType") || strings.Contains(op.String(), "Constant"):
			t.fail("%s is not supported", op)
		case inFunction:
		case op == spirv.OpVariable && t.isShader:
			t.shaderVariable()
		case op == spirv.OpVariable || op == spirv.OpUntypedVariableKHR:
			t.globalVariable()
		default:
			t.fail("%s is not supported outside a function", op)
		}
	}
	for _, f := range t.order {
		t.declareFunction(f)
	}
}

// continuation gives the instruction that holds the rest of an instruction with too many operands for one.
func continuation(op spirv.Op) spirv.Op {
	switch op {
	case spirv.OpTypeStruct:
		return spirv.OpTypeStructContinuedINTEL
	case spirv.OpConstantComposite:
		return spirv.OpConstantCompositeContinuedINTEL
	case spirv.OpSpecConstantComposite:
		return spirv.OpSpecConstantCompositeContinuedINTEL
	case spirv.OpCompositeConstruct:
		return spirv.OpCompositeConstructContinuedINTEL
	}
	return spirv.OpNop
}

// continued returns instruction i, with the operands of those that continue it.
func (t *translator) continued(i int) *spirv.Inst {
	inst := &t.m.Insts[i]
	more := continuation(inst.Op)
	for j := i + 1; more != spirv.OpNop && j < len(t.m.Insts) && t.m.Insts[j].Op == more; j++ {
		if j == i+1 {
			whole := *inst
			whole.Args = append([]uint32(nil), inst.Args...)
			inst = &whole
		}
		inst.Args = append(inst.Args, t.m.Insts[j].Args...)
	}
	return inst
}

// isAside reports whether an instruction makes nothing by itself: it is a hint, or says something about others.
func (t *translator) isAside(inst *spirv.Inst) bool {
	switch inst.Op {
	case spirv.OpNop, spirv.OpCapability, spirv.OpExtension, spirv.OpExtInstImport, spirv.OpMemoryModel,
		spirv.OpEntryPoint, spirv.OpExecutionMode, spirv.OpExecutionModeId,
		spirv.OpSource, spirv.OpSourceContinued, spirv.OpSourceExtension, spirv.OpString, spirv.OpName, spirv.OpMemberName,
		spirv.OpModuleProcessed, spirv.OpLine, spirv.OpNoLine,
		spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString, spirv.OpMemberDecorate, spirv.OpMemberDecorateString,
		spirv.OpDecorationGroup, spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate,
		spirv.OpTypeStructContinuedINTEL, spirv.OpConstantCompositeContinuedINTEL,
		spirv.OpSpecConstantCompositeContinuedINTEL, spirv.OpCompositeConstructContinuedINTEL,
		spirv.OpSelectionMerge, spirv.OpLoopMerge, spirv.OpLoopControlINTEL, spirv.OpLifetimeStart, spirv.OpLifetimeStop,
		spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL,
		spirv.OpAsmTargetINTEL, spirv.OpAsmINTEL:
		return true
	}
	return t.m.IsNonSemantic(inst)
}

func (t *translator) finish() string {
	t.inst = nil
	moduleMetadata := t.settings.metadata(t) + compileUnit
	if t.isShader {
		t.declareSharedBlocks()
		moduleMetadata = t.layoutMetadata() + moduleMetadata
	}
	var sections []string
	for _, section := range []string{
		"target triple = \"spir64-unknown-unknown\"\n", t.typeText.String(), t.globalText.String(),
		strings.TrimPrefix(t.functionText.String(), "\n"), t.declarationText.String(), moduleMetadata + t.metadataText.String(),
	} {
		if section != "" {
			sections = append(sections, section)
		}
	}
	return strings.Join(sections, "\n")
}
