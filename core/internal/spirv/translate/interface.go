package translate

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// The inputs and outputs of the stages that draw are variables in SPIR-V, and calls in the dialect. Each variable is
// taken apart into a tree of ports (ports.go), whose leaves know where the hardware has them. Then:
//
//   - An input is read where the shader loads it (port_reads.go), so one that is not used costs nothing.
//   - A hull shader's output is written where the shader stores it (port_writes.go), since the other invocations of
//     its patch can read it.
//   - Any other output is a variable of the invocation, which is handed on at the end, or with each vertex emitted.
//
// stages.go has the execution modes, and stage_instructions.go and kill.go the instructions that only these stages have.

// varying is an Input or an Output variable.
type varying struct {
	id    spirv.ID
	stage program.StageKind
	root  *port
	// isArrayed says that the variable is an array with an element for each vertex, of which root is one.
	isOutput, isArrayed bool
	// object is the variable's whole type.
	object *typ

	// used has a bit for each member of root that the code may reach, and all bits if it may reach the whole.
	used uint64
	// vertices is one more than the highest constant that picks a vertex, and picksAny says that one is computed.
	vertices uint64
	picksAny bool
}

const allMembers = ^uint64(0)

// interfaceVariable declares the Input or Output variable at hand.
func (t *translator) interfaceVariable(pointer, object *typ, initializer *value) {
	v := &varying{id: t.inst.Result, isOutput: pointer.class == spirv.StorageClassOutput, object: object}
	for _, e := range t.shaders {
		if slices.Contains(e.variables, v.id) {
			t.need(v.stage == "" || v.stage == e.stage, "entry points of only one stage to list it")
			v.stage = e.stage
		}
	}
	if v.stage == "" {
		t.setConstant(&value{typ: pointer, at: unlisted{v.id}})
		return
	}
	t.findPorts(v)
	if t.stages.varyings == nil {
		t.stages.varyings = map[spirv.ID]*varying{}
	}
	t.stages.varyings[v.id] = v
	t.stages.order = append(t.stages.order, v)
	if !v.isOutput || v.stage == program.Hull {
		t.need(initializer == nil, "no initializer for an input, or for the output of a tessellation control shader")
		t.setConstant(&value{typ: pointer, at: portReference{varying: v, choices: []choice{{port: v.root}}}})
		return
	}
	if initializer != nil {
		v.used = allMembers
	} else {
		initializer = zero(object)
	}
	t.invocationVariable(pointer, initializer)
}

// unlisted is a variable that belongs to no entry point, and so to no stage.
type unlisted struct{ id spirv.ID }

func (u unlisted) member(*translator, *value) reference { return u }
func (u unlisted) store(t *translator, _ *value)        { u.load(t) }

func (u unlisted) load(t *translator) *value {
	t.fail("%s is an input or an output, so the OpEntryPoint must list it", t.spell(u.id))
	return nil
}

// noteUses records what the instruction at hand reaches of any varying. glslang declares all of gl_PerVertex in every
// shader, and a vertex is to have room only for what is used.
func (t *translator) noteUses() {
	isChain := t.inst.Op == spirv.OpAccessChain || t.inst.Op == spirv.OpInBoundsAccessChain
	for id := range t.m.IDs(t.inst) {
		v := t.stages.varyings[id]
		if v == nil {
			continue
		}
		var indexes []uint32
		if isChain {
			indexes = t.inst.Args[1:]
		}
		constant := func(i int) (uint64, bool) {
			if i >= len(indexes) || t.values[indexes[i]] == nil || !t.values[indexes[i]].isNumber {
				return 0, false
			}
			return t.values[indexes[i]].bits, true
		}
		first := 0
		if v.isArrayed {
			first = 1
			if vertex, isConstant := constant(0); isConstant {
				v.vertices = max(v.vertices, min(vertex, maxPatchPoints-1)+1)
			} else {
				v.picksAny = true
			}
		}
		if member, isConstant := constant(first); isConstant && member < 64 {
			v.used |= 1 << member
		} else {
			v.used = allMembers
		}
	}
}

// isUsed reports whether the code may reach member i of the root. Only in a block of built-ins are they told apart.
func (v *varying) isUsed(i int) bool {
	if v.root.typ.kind == structKind && v.root.members[i].isBuiltIn && i < 64 {
		return v.used>>i&1 != 0
	}
	return v.used != 0
}

// eachUsedLeaf visits the scalars that the code may reach.
func (v *varying) eachUsedLeaf(visit func(*port)) {
	if v.root.members == nil && v.used != 0 {
		visit(v.root)
	}
	for i, member := range v.root.members {
		if v.isUsed(i) {
			member.eachLeaf(visit)
		}
	}
}

// outputsOf lists those that an entry point keeps in variables, and may have written.
func (t *translator) outputsOf(e *entryPoint) (outputs []*varying) {
	for _, id := range e.variables {
		if v := t.stages.varyings[id]; v != nil && v.used != 0 && t.ownVariables[id] != nil {
			outputs = append(outputs, v)
		}
	}
	return outputs
}

// collectOutputs loads the variables that an entry point's outputs are kept in.
func (t *translator) collectOutputs(e *entryPoint) *outputs {
	o := &outputs{stage: e.stage}
	for _, v := range t.outputsOf(e) {
		whole := t.loadFrom(t.values[v.id], access{})
		if v.root.members == nil {
			o.add(t, v.root, whole)
		}
		for i, member := range v.root.members {
			if v.isUsed(i) {
				o.add(t, member, t.part(whole, i))
			}
		}
	}
	return o
}

// endStage writes what an entry point does before each of its returns.
func (t *translator) endStage(e *entryPoint) {
	if e.stage == program.Vertex || e.stage == program.Domain || e.stage == program.Pixel {
		t.collectOutputs(e).handOn(t, nil)
	}
}
