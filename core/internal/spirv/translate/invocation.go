package translate

import (
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// ownVariable is one of which each invocation of a shader has a copy. The entry point allocates it, and passes it under
// the same name to the functions that use it. All of those are inlined, so it ends up in registers.
type ownVariable struct {
	inst    *spirv.Inst
	pointer *value
	// initial gives the value that it starts with. It may be nil.
	initial func(*entryPoint) *value
}

// invocationVariable makes such a variable of the OpVariable at hand. The initializer may be nil.
func (t *translator) invocationVariable(pointer *typ, initializer *value) *ownVariable {
	id := t.inst.Result
	t.setConstant(&value{typ: pointer, ref: t.local(id)})
	v := &ownVariable{inst: t.inst, pointer: t.values[id]}
	if initializer != nil {
		v.initial = func(*entryPoint) *value { return initializer }
	}
	t.ownVariables[id] = v
	return v
}

// findUses finds the functions that the entry points reach, and the variables that each uses, itself or through calls.
func (t *translator) findUses() {
	variables, callees := map[*function][]spirv.ID{}, map[*function][]*function{}
	for _, f := range t.order {
		for _, i := range f.code {
			t.inst = &t.m.Insts[i]
			variables[f] = append(variables[f], t.impliedUses(f)...)
			for id := range t.m.IDs(t.inst) {
				switch {
				case t.functions[id] != nil:
					t.need(t.functions[id].entry == nil, "a function that is no entry point")
					callees[f] = append(callees[f], t.functions[id])
				case t.values[id] != nil && t.m.Definition(id).Op == spirv.OpVariable:
					variables[f] = append(variables[f], id)
				}
			}
		}
	}
	for _, f := range t.order {
		t.inst = f.head
		used, seen := map[spirv.ID]bool{}, map[*function]bool{f: true}
		for work := []*function{f}; len(work) > 0; work = work[1:] {
			next := work[0]
			next.isReached = next.isReached || f.entry != nil
			t.spend(1 + len(variables[next]) + len(callees[next]))
			for _, id := range variables[next] {
				used[id] = true
			}
			for _, callee := range callees[next] {
				if !seen[callee] {
					seen[callee] = true
					work = append(work, callee)
				}
			}
		}
		f.uses = slices.Sorted(maps.Keys(used))
	}
}

// impliedUses lists the variables that the instruction at hand, which is in f, uses without naming them.
func (t *translator) impliedUses(f *function) []spirv.ID {
	switch t.inst.Op {
	case spirv.OpKill, spirv.OpTerminateInvocation:
		if f.entry == nil {
			t.declareKilled()
			return []spirv.ID{killedID}
		}
	case spirv.OpEmitVertex, spirv.OpEmitStreamVertex, spirv.OpEndPrimitive, spirv.OpEndStreamPrimitive:
		e := t.geometryShader()
		return append([]spirv.ID{e.head.Result}, e.variables...)
	}
	return nil
}

// passedTo has the variables that a function takes after its own parameters, or that an entry point allocates.
func (t *translator) passedTo(f *function) (variables []*ownVariable) {
	ids := f.uses
	if f.entry != nil {
		// What the entry point lists is part of the stage's interface, even if no code names it.
		ids = slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, f.entry.variables))))
	}
	for _, id := range ids {
		if v := t.ownVariables[id]; v != nil {
			variables = append(variables, v)
		}
	}
	return variables
}

// beginShader writes the top of an entry point.
func (t *translator) beginShader(e *entryPoint) {
	variables := t.passedTo(e.function)
	for _, v := range variables {
		t.inst = v.inst
		t.emit("%s = alloca %s", v.pointer.ref, v.pointer.typ.elem)
	}
	for _, v := range variables {
		if v.initial != nil {
			t.inst = v.inst
			t.storeTo(v.pointer, v.initial(e), access{})
		}
	}
	t.inst = e.head
	t.clearSharedVariables(e)
}
