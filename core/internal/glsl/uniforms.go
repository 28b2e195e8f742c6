package glsl

// This file merges the blocks that each wrap one loose uniform into one block, which both shaders share.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

func (p *program) gatherUniforms() {
	block := &spirv.Inst{Op: spirv.OpTypeStruct, Result: p.newID()}
	variable := &spirv.Inst{Op: spirv.OpVariable, Result: p.newID(), Args: []uint32{spirv.StorageClassUniform}}
	replacements := map[spirv.ID]spirv.ID{}
	initial := p.takeInitialValues(replacements)
	memberOf := map[spirv.ID]uint32{}
	var names []string
	var end uint32
	for _, v := range p.resources() {
		if p.decoration(v.Result, spirv.DecorationBinding).Args[2] != looseBinding {
			continue
		}
		wrapper := p.pointee(v)
		name := p.onlyMemberName(wrapper)
		if !slices.Contains(names, name) {
			names = append(names, name)
			end = p.addMember(block, wrapper, end, p.numbersOf(initial[name], place{Pos: v.Pos}))
		}
		member := slices.Index(names, name)
		if block.Args[member] != wrapper.Args[0] {
			place{Pos: v.Pos}.fail("the uniform %s has another type in the vertex shader", name)
		}
		memberOf[v.Result] = uint32(member)
		replacements[v.Result], replacements[v.Type], replacements[wrapper.Result] = variable.Result, 0, 0
		if !variable.Pos.Known() {
			variable.Pos, block.Pos = v.Pos, v.Pos
		}
	}
	if len(names) == 0 {
		return
	}
	p.define(&p.globals, block, []*spirv.Inst{
		{Op: spirv.OpName, Args: spirv.AppendString([]uint32{block.Result}, report.LooseBlock)},
		{Op: spirv.OpDecorate, Args: []uint32{block.Result, spirv.DecorationBlock}},
	})
	variable.Type = p.declare(spirv.OpTypePointer, 0, spirv.StorageClassUniform, block.Result)
	p.define(&p.globals, variable, []*spirv.Inst{
		{Op: spirv.OpName, Args: spirv.AppendString([]uint32{variable.Result}, "")},
		{Op: spirv.OpDecorate, Args: []uint32{variable.Result, spirv.DecorationDescriptorSet, 0}},
		{Op: spirv.OpDecorate, Args: []uint32{variable.Result, spirv.DecorationBinding, openBinding}},
	})
	// glslang reaches a member of a block only by an access chain from its variable.
	integer := p.declare(spirv.OpTypeInt, 0, 32, 1)
	for _, inst := range p.code {
		if inst.Op != spirv.OpAccessChain {
			continue
		}
		if member, isLoose := memberOf[inst.Args[0]]; isLoose {
			inst.Args[0], inst.Args[1] = variable.Result, p.declare(spirv.OpConstant, integer, member)
		}
	}
	p.remove(replacements)
	for stage, list := range p.variables {
		list = slices.DeleteFunc(list, func(v *spirv.Inst) bool { return replacements[v.Result] != 0 })
		p.variables[stage] = slices.Insert(list, 0, variable)
	}
}

func (p *program) onlyMemberName(structure *spirv.Inst) (name string) {
	for _, note := range p.notes[structure.Result] {
		if note.Op == spirv.OpMemberName {
			name, _ = spirv.String(note.Args[2:])
		}
	}
	return name
}

// addMember copies a wrapper's one member to the end of a block, and gives the block's new end. Its initial values, if
// any, become a decoration that the translator passes on.
func (p *program) addMember(block, wrapper *spirv.Inst, end uint32, initial string) uint32 {
	member := uint32(len(block.Args))
	block.Args = append(block.Args, wrapper.Args[0])
	size, alignment := p.std140(wrapper)
	offset := roundUp(end, alignment)
	for _, note := range p.notes[wrapper.Result] {
		if note.Op != spirv.OpMemberName && note.Op != spirv.OpMemberDecorate {
			continue
		}
		args := append([]uint32{block.Result, member}, note.Args[2:]...)
		if note.Op == spirv.OpMemberDecorate && args[2] == spirv.DecorationOffset {
			args[3] = offset
		}
		p.note(&spirv.Inst{Op: note.Op, Args: args, Pos: note.Pos})
	}
	if initial != "" {
		args := spirv.AppendString([]uint32{block.Result, member, spirv.DecorationUserSemantic}, spirv.InitialValues+initial)
		p.note(&spirv.Inst{Op: spirv.OpMemberDecorateString, Args: args, Pos: wrapper.Pos})
	}
	return offset + size
}

func roundUp(n, step uint32) uint32 { return (n + step - 1) / step * step }

// std140 gives the size and the alignment of a wrapper's member, from the offsets and strides that glslang has worked out.
func (p *program) std140(wrapper *spirv.Inst) (size, alignment uint32) {
	typ := p.definitions[wrapper.Args[0]]
	// A struct ends with its last member. 32 bytes is the alignment of a dvec4, which any aggregate might hold.
	alignment = 16
	if slices.ContainsFunc(p.globals, func(t *spirv.Inst) bool { return t.Op == spirv.OpTypeFloat && t.Args[0] == 64 }) {
		alignment = 32
	}
	parent, last := wrapper, typ
	for last.Op == spirv.OpTypeStruct {
		offset, _ := p.memberDecoration(last.Result, len(last.Args)-1, spirv.DecorationOffset)
		size += offset
		parent, last = last, p.definitions[last.Args[len(last.Args)-1]]
	}
	switch last.Op {
	case spirv.OpTypeArray:
		size += p.length(last) * p.decoration(last.Result, spirv.DecorationArrayStride).Args[2]
	case spirv.OpTypeMatrix:
		stride, _ := p.memberDecoration(parent.Result, len(parent.Args)-1, spirv.DecorationMatrixStride)
		// Either side may be the one that is strided.
		size += stride * max(last.Args[1], p.element(last).Args[1])
	case spirv.OpTypeVector:
		size += last.Args[1] * p.element(last).Args[0] / 8
	case spirv.OpTypeRuntimeArray:
		place{Pos: wrapper.Pos}.fail("a uniform array needs a length")
	default:
		size += last.Args[0] / 8
	}
	switch {
	case typ.Op == spirv.OpTypeStruct, typ.Op == spirv.OpTypeArray, typ.Op == spirv.OpTypeMatrix:
		return roundUp(size, alignment), alignment
	case typ.Op == spirv.OpTypeVector && typ.Args[1] == 3:
		return size, size / 3 * 4
	}
	return size, size
}

// takeInitialValues removes the stores that stand for the initializers of uniforms, and marks their variables as gone.
// It gives the value of each by the uniform's name.
func (p *program) takeInitialValues(gone map[spirv.ID]spirv.ID) map[string]spirv.ID {
	values := map[string]spirv.ID{}
	p.code = slices.DeleteFunc(p.code, func(inst *spirv.Inst) bool {
		if inst.Op != spirv.OpStore {
			return false
		}
		name, isInitial := strings.CutPrefix(p.names[inst.Args[0]], initialPrefix)
		if isInitial {
			values[asWritten(name)] = inst.Args[1]
			gone[inst.Args[0]] = 0
		}
		return isInitial
	})
	return values
}

// numbersOf spells the scalars of a constant, in their order. The ID 0 has none.
func (p *program) numbersOf(constant spirv.ID, at place) string {
	if constant == 0 {
		return ""
	}
	var numbers []string
	for work := []spirv.ID{constant}; len(work) > 0; {
		inst := p.definitions[work[len(work)-1]]
		work = work[:len(work)-1]
		switch inst.Op {
		case spirv.OpConstantComposite:
			for _, part := range slices.Backward(inst.Args) {
				work = append(work, part)
			}
		case spirv.OpConstantTrue, spirv.OpConstantFalse:
			numbers = append(numbers, strconv.FormatInt(truth(inst.Op == spirv.OpConstantTrue), 10))
		case spirv.OpConstant:
			numbers = append(numbers, spellNumber(p.definitions[inst.Type], inst.Args, at))
		default:
			at.fail("the initializer of a uniform must be a constant")
		}
	}
	return strings.Join(numbers, " ")
}

func spellNumber(typ *spirv.Inst, words []uint32, at place) string {
	isFloat, width := typ.Op == spirv.OpTypeFloat, typ.Args[0]
	switch {
	case isFloat && width == 32:
		return strconv.FormatFloat(float64(math.Float32frombits(words[0])), 'g', -1, 32)
	case isFloat && width == 64:
		return strconv.FormatFloat(math.Float64frombits(uint64(words[1])<<32|uint64(words[0])), 'g', -1, 64)
	case width != 32:
		at.fail("a uniform of this type cannot have an initializer")
	case typ.Args[1] == 1:
		return strconv.Itoa(int(int32(words[0])))
	}
	return strconv.FormatUint(uint64(words[0]), 10)
}
