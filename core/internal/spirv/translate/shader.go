package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// A shader for Vulkan becomes the graphics dialect (docs/graphics.md), whose entry points take no arguments:
//
//	Function, Workgroup      allocas and shared variables, as in a kernel
//	Private, Input, Output   allocas of the entry point, which each function that uses one takes as a parameter
//	buffers, push constants  bytes at the offsets that the decorations give (blocks.go)
//	images and samplers      the numbers of their slots (descriptors.go)

// shaderModule is what the translator keeps only for shaders.
type shaderModule struct {
	stages       stageState
	shaders      []*entryPoint
	ownVariables map[spirv.ID]*ownVariable
	// tables has the constants that were put in memory, by their text.
	tables map[string]*value

	bindings []*binding
	layout   report.PipelineLayout
	// spareOf has the spare slots of each of the layout's bindings.
	spareOf []int
	// driverOffsets has the place of each of the layout's driver values, and driverBytes is where the next may go.
	driverOffsets map[report.DriverValue]int
	driverBytes   int

	// groupSizeConstants has what is decorated as WorkgroupSize.
	groupSizeConstants []spirv.ID
	// sharedBlocks is the one variable in which all Workgroup blocks lie.
	sharedBlocks     *value
	sharedBlockBytes uint64
	// zeroed has the Workgroup variables that start as zeros, and clearer names the function that sees to it.
	zeroed  []spirv.ID
	clearer string
}

// entryPoint is what makes a function a shader.
type entryPoint struct {
	*function
	inst  *spirv.Inst
	stage program.StageKind
	modes []*spirv.Inst
	// variables has those that the OpEntryPoint lists.
	variables []spirv.ID
	groupSize [3]int
}

// shaderStages is by the execution model.
var shaderStages = [...]program.StageKind{
	spirv.ExecutionModelVertex: program.Vertex, spirv.ExecutionModelTessellationControl: program.Hull,
	spirv.ExecutionModelTessellationEvaluation: program.Domain, spirv.ExecutionModelGeometry: program.Geometry,
	spirv.ExecutionModelFragment: program.Pixel, spirv.ExecutionModelGLCompute: program.Compute,
}

// holdsShaders goes by the first entry point, or without one by the memory model.
func (t *translator) holdsShaders(memoryModel *spirv.Inst) bool {
	if len(t.entryPoints) > 0 {
		return t.entryPoints[0].Args[0] != spirv.ExecutionModelKernel
	}
	return memoryModel != nil && memoryModel.Args[0] == spirv.AddressingModelLogical
}

func (t *translator) stageOf(model uint32) program.StageKind {
	if int(model) < len(shaderStages) {
		return shaderStages[model]
	}
	switch name := spirv.KindExecutionModel.Name(model); {
	case model == spirv.ExecutionModelKernel:
		t.fail("a kernel cannot share a module with shaders")
	case strings.HasPrefix(name, "Mesh"), strings.HasPrefix(name, "Task"):
		t.fail("mesh and task shaders are not supported, and this is a %s shader", name)
	default:
		t.fail("ray-tracing stages are not supported, and this is a %s shader", name)
	}
	return ""
}

func (t *translator) findShaders() {
	named := map[string]int{}
	for _, inst := range t.entryPoints {
		name, _ := spirv.String(inst.Args[2:])
		named[name]++
	}
	for _, t.inst = range t.entryPoints {
		e := &entryPoint{inst: t.inst, stage: t.stageOf(t.inst.Args[0]), function: t.function(t.inst.Args[1])}
		name, variables := spirv.String(t.inst.Args[2:])
		t.need(name != "" && !strings.HasPrefix(name, "llvm."), "a name, which may not start with llvm.")
		t.need(e.entry == nil, "a function that is no other entry point's")
		t.need(e.code != nil && len(e.params) == 0, "a function that has a body and no parameters")
		// Entry points of different stages may share a name.
		if named[name] > 1 {
			name += "." + string(e.stage)
		}
		if t.symbols.unique(name) != name {
			t.fail("there are two entry points named %q", name)
		}
		e.name, e.entry, e.variables = name, e, variables
		t.shaders = append(t.shaders, e)
	}
	for _, t.inst = range t.modes {
		e := t.function(t.inst.Args[0]).entry
		t.need(e != nil, "a function that is an entry point")
		e.modes = append(e.modes, t.inst)
	}
}

// prepareShaders runs when all types and variables are known, and before any function is translated.
func (t *translator) prepareShaders() {
	t.findUses()
	t.order = slices.DeleteFunc(t.order, func(f *function) bool { return !f.isReached })
	t.assignSlots()
	for _, e := range t.shaders {
		t.inst = e.head
		t.need(e.typ.elem.kind == voidKind, "the result type void to be an entry point")
		t.readModes(e)
	}
	t.prepareStages()
}

func (t *translator) readModes(e *entryPoint) {
	e.groupSize = [3]int{1, 1, 1}
	var floats floatModes
	for _, t.inst = range e.modes {
		switch mode, operands := t.inst.Args[1], t.inst.Args[2:]; mode {
		case spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId:
			for d, operand := range operands {
				size := uint64(operand)
				if mode == spirv.ExecutionModeLocalSizeId {
					size = t.integer(operand)
				}
				e.groupSize[d] = int(min(size, maxGroupItems+1))
			}
		case spirv.ExecutionModeDenormPreserve:
			t.settings.keepsFloatSubnormals = t.settings.keepsFloatSubnormals || operands[0] == 32
		case spirv.ExecutionModeSignedZeroInfNanPreserve, spirv.ExecutionModeFPFastMathDefault:
			t.settings.keepsSignedZeros = true
			t.settings.forbidsContraction = t.settings.forbidsContraction ||
				mode == spirv.ExecutionModeFPFastMathDefault && t.integer(operands[1])&spirv.FPFastMathModeAllowContract == 0
		case spirv.ExecutionModeDenormFlushToZero, spirv.ExecutionModeRoundingModeRTZ, spirv.ExecutionModeRoundingModeRTE:
			floats.read(mode, operands)
		default:
			t.stageMode(e, mode, operands)
		}
	}
	t.inst = e.inst
	t.settings.adopt(t, floats)
	if e.stage == program.Compute {
		t.settleGroupSize(e)
	}
}

// shaderAttributes has a blank before each attribute and attachment of an entry point.
func (t *translator) shaderAttributes(e *entryPoint) string {
	text := fmt.Sprintf(` "genplay-stage"="%s"`, e.stage)
	if e.stage == program.Compute {
		text += " !reqd_work_group_size " + t.node("!{i32 %d, i32 %d, i32 %d}", e.groupSize[0], e.groupSize[1], e.groupSize[2])
	}
	return text
}

// shaderInstructions has those that only a shader has, or that mean something else there. Each may fall back on
// the handler in instructions.
var shaderInstructions func() handlers

// shaderDeclarations is the same for types.
var shaderDeclarations func() handlers

func init() {
	shaderInstructions = tableOf(addReferences, addBlockInstructions, addMatrixInstructions, addShaderArithmetic,
		addSubGroupInstructions, addStageInstructions, addImageInstructions)
	shaderDeclarations = tableOf(addShaderTypes, addImageTypes)
}

// handlerOf gives nil for an instruction that becomes a call.
func (t *translator) handlerOf(op spirv.Op) handler {
	if t.isShader && shaderInstructions()[op] != nil {
		return shaderInstructions()[op]
	}
	return instructions()[op]
}

// declarerOf gives nil for an instruction that makes no type and no constant.
func (t *translator) declarerOf(op spirv.Op) handler {
	if t.isShader && shaderDeclarations()[op] != nil {
		return shaderDeclarations()[op]
	}
	return declarations()[op]
}

func addShaderTypes(table handlers) {
	table[spirv.OpTypeMatrix] = declaresType((*translator).matrixType)
	table[spirv.OpTypeRuntimeArray] = declaresType(func(t *translator) *typ {
		elem := t.sized(t.typ(t.inst.Args[0]))
		return &typ{kind: arrayKind, ir: fmt.Sprintf("[0 x %s]", elem), elem: elem, depth: elem.depth + 1}
	})
	table[spirv.OpTypePointer] = declaresType(func(t *translator) *typ {
		return t.shaderPointer(t.typ(t.inst.Args[1]), t.inst.Args[0])
	})
	table[spirv.OpTypeForwardPointer] = func(t *translator) {
		t.need(t.inst.Args[1] == spirv.StorageClassPhysicalStorageBuffer, "the storage class PhysicalStorageBuffer")
		t.forwardPointer()
	}
	table[spirv.OpTypeUntypedPointerKHR] = func(t *translator) { t.fail("untyped pointers are not supported in a shader") }
	for _, op := range []spirv.Op{spirv.OpTypeAccelerationStructureKHR, spirv.OpTypeRayQueryKHR} {
		table[op] = func(t *translator) { t.fail("ray tracing is not supported, and %s belongs to it", op) }
	}
}

// shaderSpace is the address space of a pointer that is passed around as a value.
func (t *translator) shaderSpace(class uint32) int {
	switch class {
	case spirv.StorageClassFunction, spirv.StorageClassPrivate, spirv.StorageClassInput, spirv.StorageClassOutput,
		spirv.StorageClassUniformConstant, spirv.StorageClassImage:
		return privateSpace
	case spirv.StorageClassWorkgroup:
		return localSpace
	}
	if !isLaidOut(class) {
		t.fail("the storage class %s is not supported in a shader", spirv.KindStorageClass.Name(class))
	}
	return globalSpace
}

func (t *translator) shaderPointer(elem *typ, class uint32) *typ {
	y := pointerTo(elem, t.shaderSpace(class))
	y.class = class
	if class == spirv.StorageClassUniformConstant {
		// A pointer to a descriptor is the descriptor's slot, as what it points to is.
		descriptor, _ := innermost(elem)
		y.ir = descriptor.ir
	}
	return y
}

// shaderVariable declares a variable outside all functions.
func (t *translator) shaderVariable() {
	pointer, object, initializer := t.variable()
	switch class := t.inst.Args[0]; class {
	case spirv.StorageClassPrivate:
		t.invocationVariable(pointer, initializer)
	case spirv.StorageClassInput, spirv.StorageClassOutput:
		if !t.computedBuiltIn(pointer, object) {
			t.interfaceVariable(pointer, object, initializer)
		}
	case spirv.StorageClassWorkgroup:
		t.sharedVariable(pointer, object, initializer)
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPushConstant,
		spirv.StorageClassUniformConstant:
		t.descriptorVariable(pointer, object)
	default:
		t.fail("a variable outside a function cannot have the storage class %s", spirv.KindStorageClass.Name(class))
	}
}
