package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// kernel is what makes a function an entry point.
type kernel struct {
	// id is the function that the module names, which may be a wrapper.
	id    spirv.ID
	modes []*spirv.Inst
}

func (t *translator) findKernels() {
	for _, t.inst = range t.entryPoints {
		if model := t.inst.Args[0]; model != spirv.ExecutionModelKernel {
			t.fail("a %s shader cannot share a module with kernels", spirv.KindExecutionModel.Name(model))
		}
		id := t.inst.Args[1]
		name, _ := spirv.String(t.inst.Args[2:])
		f := t.function(id)
		t.need(name != "" && !strings.HasPrefix(name, "llvm."), "a name, which may not start with llvm.")
		t.need(f.kernel == nil, "a function that is no other entry point's")
		if t.symbols.unique(name) != name {
			t.fail("there are two entry points named %q", name)
		}
		f.name, f.kernel = name, &kernel{id: id}
	}
	for _, t.inst = range t.modes {
		f := t.function(t.inst.Args[0])
		t.need(f.kernel != nil, "a function that is an entry point")
		f.kernel.modes = append(f.kernel.modes, t.inst)
	}
	for _, f := range t.order {
		if inner := t.wrappedBy(f); inner != nil {
			inner.name, inner.kernel, f.wrapped = f.name, f.kernel, inner
		}
	}
}

// wrappedBy finds the function that a kernel only passes its parameters to. LLVM's translator wraps each kernel so,
// since SPIR-V may not call an entry point. Without the wrapper, the kernel has its own code and its parameters' names.
func (t *translator) wrappedBy(f *function) *function {
	if f.kernel == nil || f.kernel.id != f.head.Result || len(f.code) != 3 {
		return nil
	}
	label, call, end := &t.m.Insts[f.code[0]], &t.m.Insts[f.code[1]], &t.m.Insts[f.code[2]]
	if label.Op != spirv.OpLabel || call.Op != spirv.OpFunctionCall || end.Op != spirv.OpReturn {
		return nil
	}
	inner := t.functions[call.Args[0]]
	isPassedOn := slices.EqualFunc(f.params, call.Args[1:],
		func(param *spirv.Inst, id spirv.ID) bool { return param.Result == id })
	if inner == nil || inner.kernel != nil || inner.code == nil || inner.head.Args[1] != f.head.Args[1] || !isPassedOn {
		return nil
	}
	if name, _ := t.linkage(inner.head.Result); name != f.name && t.names[inner.head.Result] != f.name {
		return nil
	}
	return inner
}

func (t *translator) checkAddressing() {
	switch model := t.inst.Args[0]; {
	case t.isShader:
		t.need(model == spirv.AddressingModelLogical || model == spirv.AddressingModelPhysicalStorageBuffer64,
			"the addressing model Logical or PhysicalStorageBuffer64 for a shader")
	case model != spirv.AddressingModelPhysical64:
		t.errorf("the addressing model %s is not supported: kernels for Intel's GPUs have Physical64",
			spirv.KindAddressingModel.Name(model)).WithNote("compile for spir64 or spirv64").Raise()
	}
}

// kernelAttributes has a blank before each attribute and attachment that an entry point's modes and parameters give it.
func (t *translator) kernelAttributes(f *function, isExplicit bool) string {
	t.need(f.typ.elem.kind == voidKind, "the result type void to be an entry point")
	var attributes, attachments []string
	var floats floatModes
	for _, t.inst = range f.kernel.modes {
		switch mode, operands := t.inst.Args[1], t.inst.Args[2:]; mode {
		case spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId:
			size := t.groupSize(mode == spirv.ExecutionModeLocalSizeId, true)
			attachments = append(attachments, " !reqd_work_group_size "+size)
		case spirv.ExecutionModeLocalSizeHint, spirv.ExecutionModeLocalSizeHintId:
			size := t.groupSize(mode == spirv.ExecutionModeLocalSizeHintId, false)
			attachments = append(attachments, " !work_group_size_hint "+size)
		case spirv.ExecutionModeSubgroupSize:
			// DPC++ writes -1 for a size that it leaves to the GPU.
			if int32(operands[0]) >= 0 {
				attachments = append(attachments, " !intel_reqd_sub_group_size "+t.node("!{i32 %d}", operands[0]))
			}
		case spirv.ExecutionModeSharedLocalMemorySizeINTEL:
			attributes = append(attributes, fmt.Sprintf(` "VCSLMSize"="%d"`, operands[0]))
		case spirv.ExecutionModeNamedBarrierCountINTEL:
			attributes = append(attributes, fmt.Sprintf(` "VCNamedBarrierCount"="%d"`, operands[0]))
		case spirv.ExecutionModeMaximumRegistersINTEL:
			t.settings.allowRegisters(uint64(operands[0]))
		case spirv.ExecutionModeMaximumRegistersIdINTEL:
			t.settings.allowRegisters(t.integer(operands[0]))
		case spirv.ExecutionModeInitializer, spirv.ExecutionModeFinalizer, spirv.ExecutionModeFloatingPointModeALTINTEL,
			spirv.ExecutionModeSubgroupsPerWorkgroup, spirv.ExecutionModeSubgroupsPerWorkgroupId:
			t.fail("the execution mode %s is not supported", spirv.KindExecutionMode.Name(mode))
		default:
			// The rest promise something, or permit it.
			floats.read(mode, operands)
		}
	}
	t.inst = f.head
	if isExplicit {
		attributes = append(attributes, floats.control(t))
	} else {
		t.settings.adopt(t, floats)
	}
	return strings.Join(slices.Concat(attributes, attachments), "") + t.describeParameters(f)
}

func (t *translator) groupSize(isByID, isRequired bool) string {
	var size [3]int
	for i, operand := range t.inst.Args[2:] {
		n := uint64(operand)
		if isByID {
			n = t.integer(operand)
		}
		size[i] = int(min(n, diag.MaxGroupSize+1))
	}
	if isRequired && (slices.Min(size[:]) < 1 || !diag.FitsGroup(size)) {
		t.fail("a work-group holds from 1 to %d work-items", diag.MaxGroupSize)
	}
	return t.node("!{i32 %d, i32 %d, i32 %d}", size[0], size[1], size[2])
}

// noteArgumentTypes keeps a string in which LLVM's translator gives the types of a kernel's parameters as the source
// spelled them, such as "kernel_arg_type.saxpy.float*,uint,".
func (t *translator) noteArgumentTypes() {
	text, _ := spirv.String(t.inst.Args)
	rest, isList := strings.CutPrefix(text, "kernel_arg_type.")
	if name, types, _ := strings.Cut(rest, "."); isList {
		t.argumentTypes[name] = strings.TrimSuffix(types, ",")
	}
}

// describeParameters writes the attachments in which clang gives the names and types of a kernel's parameters.
func (t *translator) describeParameters(f *function) string {
	stated := strings.Split(t.argumentTypes[f.name], ",")
	isStated := len(stated) == len(f.params) && stated[0] != ""
	var names, types, baseTypes, qualifiers []string
	hasUntyped := false
	for i, param := range f.params {
		y := t.typ(param.Type)
		hasUntyped = hasUntyped || y.kind == pointerKind && y.elem == nil
		base := t.parameterType(param)
		spelled := base
		if isStated {
			spelled = stated[i]
		}
		if spelled == "u"+base {
			base = spelled
		}
		names, qualifiers = append(names, t.names[param.Result]), append(qualifiers, t.qualifiers(param.Result))
		types, baseTypes = append(types, spelled), append(baseTypes, base)
	}
	text := " !kernel_arg_name " + t.stringsNode(names) + " !kernel_arg_type_qual " + t.stringsNode(qualifiers)
	// Without types, the compiler goes by how each pointer is used.
	if isStated || !hasUntyped {
		text += " !kernel_arg_type " + t.stringsNode(types) + " !kernel_arg_base_type " + t.stringsNode(baseTypes)
	}
	return text
}

// imageDimensions is by SPIR-V's Dim.
var imageDimensions = [...]string{0: "1d", 1: "2d", 2: "3d", 5: "1d_buffer"}

func (t *translator) parameterType(param *spirv.Inst) string {
	y, definition := t.typ(param.Type), t.m.Definition(param.Type)
	switch {
	case definition.Op == spirv.OpTypeSampler:
		return "sampler_t"
	case definition.Op == spirv.OpTypeImage && int(definition.Args[1]) < len(imageDimensions):
		name := "image" + imageDimensions[definition.Args[1]]
		if isArrayed := definition.Args[3] != 0; isArrayed {
			name += "_array"
		}
		return name + "_t"
	case t.hasAttribute(param.Result, spirv.FunctionParameterAttributeByVal):
		return openCLName(y.elem)
	}
	return openCLName(y)
}

func (t *translator) qualifiers(param spirv.ID) string {
	var words []string
	if t.hasAttribute(param, spirv.FunctionParameterAttributeNoWrite) {
		words = append(words, "const")
	}
	if t.hasAttribute(param, spirv.FunctionParameterAttributeNoAlias) {
		words = append(words, "restrict")
	}
	if t.has(param, spirv.DecorationVolatile) {
		words = append(words, "volatile")
	}
	return strings.Join(words, " ")
}
