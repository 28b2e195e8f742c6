package glsl

// This file gives a binding to each resource that lacks one of its own.

import "github.com/genplay-dev/genplay/core/internal/spirv"

func isResource(inst *spirv.Inst) bool {
	if inst.Op != spirv.OpVariable {
		return false
	}
	switch inst.Args[0] {
	case spirv.StorageClassUniform, spirv.StorageClassUniformConstant, spirv.StorageClassStorageBuffer:
		return true
	}
	return false
}

// resourceKind tells apart what OpenGL numbers apart: uniform blocks, storage blocks, samplers and images.
type resourceKind struct {
	class   uint32
	isImage bool
}

// assignBindings hands out the lowest free numbers of the set, in the order of the declarations. A resource whose
// number is also that of an earlier one of another kind moves too.
func (p *program) assignBindings() {
	type slot struct{ set, binding uint32 }
	taken := map[slot]resourceKind{}
	var open []*spirv.Inst
	slotOf := func(v *spirv.Inst) slot {
		set, binding := p.decoration(v.Result, spirv.DecorationDescriptorSet), p.decoration(v.Result, spirv.DecorationBinding)
		return slot{set.Args[2], binding.Args[2]}
	}
	kindOf := func(v *spirv.Inst) resourceKind {
		const storageImage = 2
		typ := p.innermost(p.pointee(v))
		return resourceKind{v.Args[0], typ.Op == spirv.OpTypeImage && typ.Args[5] == storageImage}
	}
	for _, v := range p.resources() {
		kind, isTaken := taken[slotOf(v)]
		if slotOf(v).binding == openBinding || isTaken && kind != kindOf(v) {
			open = append(open, v)
		} else {
			taken[slotOf(v)] = kindOf(v)
		}
	}
	for _, v := range open {
		free := slot{set: slotOf(v).set}
		for _, isTaken := taken[free]; isTaken; _, isTaken = taken[free] {
			free.binding++
		}
		taken[free] = kindOf(v)
		p.decoration(v.Result, spirv.DecorationBinding).Args[2] = free.binding
	}
}

// resources lists each once, though both shaders may have it.
func (p *program) resources() (list []*spirv.Inst) {
	seen := map[*spirv.Inst]bool{}
	for _, stage := range stages {
		for _, v := range p.variables[stage] {
			if isResource(v) && !seen[v] && p.decoration(v.Result, spirv.DecorationBinding) != nil {
				list = append(list, v)
			}
			seen[v] = true
		}
	}
	return list
}
