package translate

import (
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addStageInstructions(table handlers) {
	table[spirv.OpKill] = (*translator).kill
	table[spirv.OpTerminateInvocation] = (*translator).kill
	table[spirv.OpFunctionCall] = (*translator).callAndLeaveIfKilled
	table[spirv.OpBranchConditional] = (*translator).branchOrKill
	table[spirv.OpDemoteToHelperInvocation] = func(t *translator) { t.discardIf(boolean(true)) }
	table[spirv.OpIsHelperInvocationEXT] = func(t *translator) { t.setResult(t.isHelper()) }

	// A derivative that names no precision is the cheaper one, as with Intel's drivers.
	for op, gradients := range map[spirv.Op][]string{
		spirv.OpDPdx: {"GradientX"}, spirv.OpDPdxCoarse: {"GradientX"}, spirv.OpDPdxFine: {"GradientXfine"},
		spirv.OpDPdy: {"GradientY"}, spirv.OpDPdyCoarse: {"GradientY"}, spirv.OpDPdyFine: {"GradientYfine"},
		spirv.OpFwidth: {"GradientX", "GradientY"}, spirv.OpFwidthCoarse: {"GradientX", "GradientY"},
		spirv.OpFwidthFine: {"GradientXfine", "GradientYfine"},
	} {
		table[op] = func(t *translator) { t.derivative(gradients) }
	}

	table[spirv.OpEmitVertex] = (*translator).emitVertex
	table[spirv.OpEmitStreamVertex] = (*translator).emitVertex
	table[spirv.OpEndPrimitive] = (*translator).endPrimitive
	table[spirv.OpEndStreamPrimitive] = (*translator).endPrimitive

	table[spirv.OpControlBarrier] = func(t *translator) {
		const buffersAndImages = 0x40 | 0x800 // UniformMemory and ImageMemory
		if e := t.f.entry; e != nil && e.stage == program.Hull && t.integer(t.inst.Args[2])&buffersAndImages == 0 {
			t.genISA(voidType, "threadgroupbarrier")
		} else {
			t.callOwnBuiltIn()
		}
	}
}

// derivative gives one gradient, or the sum of the sizes of two.
func (t *translator) derivative(gradients []string) {
	x := t.argOf(0, t.resultOf(floatKind))
	t.need(x.typ.scalar().format.Bits <= 32, "floats of at most 32 bits")
	t.setResult(t.compose(x.typ, func(i int) *value {
		component := t.part(x, i)
		first := t.genISA(component.typ, gradients[0], component)
		if len(gradients) == 1 {
			return first
		}
		return t.binary("fadd", t.llvm("fabs", first), t.llvm("fabs", t.genISA(component.typ, gradients[1], component)))
	}))
}

// The dialect has no instruction that emits a vertex: each output names the vertex's number. So a geometry shader
// counts them in a variable, which has no ID in SPIR-V and goes by that of the entry point.

// geometryShader finds the module's one, and declares its counter.
func (t *translator) geometryShader() *entryPoint {
	if t.stages.geometry != nil {
		return t.stages.geometry
	}
	for _, e := range t.shaders {
		if e.stage == program.Geometry {
			t.need(t.stages.geometry == nil, "a module with only one geometry shader")
			t.stages.geometry = e
		}
	}
	e := t.stages.geometry
	t.need(e != nil, "a geometry shader")
	t.ownVariables[e.head.Result] = &ownVariable{
		inst: e.head, pointer: &value{typ: t.shaderPointer(wordType, spirv.StorageClassPrivate), ref: "%$emitted"},
		initial: func(*entryPoint) *value { return word(0) },
	}
	return e
}

func (t *translator) vertexCounter() *value {
	return t.ownVariables[t.geometryShader().head.Result].pointer
}

func (t *translator) emitVertex() {
	vertex, o := t.loadFrom(t.vertexCounter(), access{}), t.collectOutputs(t.geometryShader())
	if o.slots == nil {
		// Only an output makes a vertex count.
		o.slots = []*outputSlot{{leaf: &port{slot: program.Position}, dwords: [8]*value{single(0)}}}
	}
	o.handOn(t, vertex)
	if t.inst.Op == spirv.OpEmitStreamVertex && t.integer(t.inst.Args[0]) != 0 {
		t.genISA(voidType, "SetStream", t.resize("zext", t.scalarArg(0, intKind), wordType), vertex)
	}
	t.storeTo(t.vertexCounter(), t.binary("add", vertex, word(1)), access{})
}

func (t *translator) endPrimitive() {
	if !t.stages.emitsPoints {
		t.genISA(voidType, "EndPrimitive", t.loadFrom(t.vertexCounter(), access{}))
	}
}
