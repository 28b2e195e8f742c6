package translate

import (
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addStageInstructions(table handlers) {
	table[spirv.OpKill] = (*translator).kill
	table[spirv.OpTerminateInvocation] = (*translator).kill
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

	usualBarrier := table[spirv.OpControlBarrier]
	if usualBarrier == nil {
		usualBarrier = (*translator).callOwnBuiltIn
	}
	table[spirv.OpControlBarrier] = func(t *translator) {
		const buffersAndImages = 0x40 | 0x800 // UniformMemory and ImageMemory
		if e := t.f.entry; e != nil && e.stage == program.Hull && t.integer(t.inst.Args[2])&buffersAndImages == 0 {
			t.genISA(voidType, "threadgroupbarrier")
		} else {
			usualBarrier(t)
		}
	}
}

func (t *translator) discardIf(condition *value) { t.genISA(voidType, "discard", condition) }

// kill leaves the function. If that is not the entry point the pixel runs on, but as a helper, which changes nothing.
func (t *translator) kill() {
	t.discardIf(boolean(true))
	if result := t.f.typ.elem; result.kind != voidKind {
		t.emit("ret %s", zero(result))
	} else {
		t.emit("ret void")
	}
}

// settleKills lets a pixel that is killed run on as a helper, unless the shader could tell: by a sub-group operation, or
// because it also demotes pixels, which must then finish their loops.
func (t *translator) settleKills() {
	kills, couldTell := false, false
	for _, f := range t.order {
		for _, i := range f.code {
			op := t.m.Insts[i].Op
			kills = kills || op == spirv.OpKill || op == spirv.OpTerminateInvocation
			isOfSubGroup := op >= spirv.OpGroupNonUniformElect && op <= spirv.OpGroupNonUniformQuadSwap
			couldTell = couldTell || isOfSubGroup || op == spirv.OpDemoteToHelperInvocation
		}
	}
	if !kills || couldTell {
		return
	}
	t.set("DiscardEndsLoops", 1)
	for _, f := range t.order {
		t.findEarlyKills(f)
	}
}

// findEarlyKills counts on the order in which compilers write blocks: a loop's come before the one that it merges at.
func (t *translator) findEarlyKills(f *function) {
	var loopEnd spirv.ID
	for n, i := range f.code {
		inst := &t.m.Insts[i]
		switch before := &t.m.Insts[max(i-1, 0)]; {
		case inst.Op == spirv.OpLabel && inst.Result == loopEnd:
			loopEnd = 0
		case loopEnd != 0:
		case before.Op == spirv.OpLoopMerge:
			loopEnd = before.Args[0]
		case (inst.Op == spirv.OpKill || inst.Op == spirv.OpTerminateInvocation) && n > 0:
			if label := &t.m.Insts[f.code[n-1]]; label.Op == spirv.OpLabel {
				if t.stages.earlyKills == nil {
					t.stages.earlyKills = map[spirv.ID]*spirv.Inst{}
				}
				t.stages.earlyKills[label.Result] = inst
			}
		}
	}
}

// branchOrKill makes `if (condition) discard;` one call, after which the pixel goes on as a helper. That needs no branch,
// and keeps its neighbours' derivatives defined, which many shaders count on although the language does not promise it.
func (t *translator) branchOrKill() {
	branch := t.inst
	for i, target := range branch.Args[1:3] {
		kill, other := t.stages.earlyKills[target], branch.Args[2-i]
		if kill == nil || other == target {
			continue
		}
		isKilled := t.scalarArg(0, boolKind)
		if i == 1 {
			isKilled = t.binary("xor", isKilled, boolean(true))
		}
		t.inst = kill
		t.discardIf(isKilled)
		t.inst = branch
		t.emit("br label %s", t.local(other))
		return
	}
	instructions()[branch.Op](t)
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

// impliedUses lists the variables that an instruction uses without naming them.
func (t *translator) impliedUses(inst *spirv.Inst) []spirv.ID {
	switch inst.Op {
	case spirv.OpEmitVertex, spirv.OpEmitStreamVertex, spirv.OpEndPrimitive, spirv.OpEndStreamPrimitive:
		e := t.geometryShader()
		return append([]spirv.ID{e.head.Result}, e.variables...)
	}
	return nil
}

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
