package glsl

// This file asks and edits a linked program.

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func (p *program) newID() spirv.ID {
	p.bound++
	return p.bound - 1
}

// declare gives a type or a constant, which it adds unless the program has it.
func (p *program) declare(op spirv.Op, typ spirv.ID, args ...uint32) spirv.ID {
	return p.addGlobal(&spirv.Inst{Op: op, Type: typ, Result: p.newID(), Args: args}, nil, true)
}

// note adds a name or a decoration.
func (p *program) note(inst *spirv.Inst) {
	target := inst.Args[0]
	p.notes[target] = append(p.notes[target], inst)
	switch inst.Op {
	case spirv.OpName:
		p.names[target], _ = spirv.String(inst.Args[1:])
		p.labels = append(p.labels, inst)
	case spirv.OpMemberName:
		p.labels = append(p.labels, inst)
	default:
		p.decorations = append(p.decorations, inst)
	}
}

// decoration finds an OpDecorate, whose third argument is its value. It gives nil if there is none.
func (p *program) decoration(id spirv.ID, kind uint32) *spirv.Inst {
	for _, note := range p.notes[id] {
		if note.Op == spirv.OpDecorate && note.Args[1] == kind {
			return note
		}
	}
	return nil
}

// memberDecoration gives the value of one.
func (p *program) memberDecoration(structure spirv.ID, member int, kind uint32) (value uint32, found bool) {
	for _, note := range p.notes[structure] {
		if note.Op == spirv.OpMemberDecorate && note.Args[1] == uint32(member) && note.Args[2] == kind {
			return note.Args[len(note.Args)-1], true
		}
	}
	return 0, false
}

func (p *program) pointee(variable *spirv.Inst) *spirv.Inst {
	return p.definitions[p.definitions[variable.Type].Args[1]]
}

// element is the type of those of an array, a matrix or a vector.
func (p *program) element(typ *spirv.Inst) *spirv.Inst { return p.definitions[typ.Args[0]] }

// innermost strips all arrays from a type.
func (p *program) innermost(typ *spirv.Inst) *spirv.Inst {
	for typ.Op == spirv.OpTypeArray || typ.Op == spirv.OpTypeRuntimeArray {
		typ = p.element(typ)
	}
	return typ
}

// length is that of an array. For a specialization constant it is the default.
func (p *program) length(array *spirv.Inst) uint32 {
	constant := p.definitions[array.Args[1]]
	if constant.Op == spirv.OpSpecConstantOp {
		place{Pos: array.Pos}.fail("an array whose length is computed from specialization constants needs a layout")
	}
	return constant.Args[0]
}

// nameOf is what the other stage knows a variable by: for a block, the name of its type.
func (p *program) nameOf(variable *spirv.Inst) string {
	if typ := p.innermost(p.pointee(variable)); p.decoration(typ.Result, spirv.DecorationBlock) != nil {
		return p.names[typ.Result]
	}
	return p.names[variable.Result]
}

// isUsed reports whether the code loads a variable or reaches into it.
func (p *program) isUsed(variable *spirv.Inst) bool {
	return slices.ContainsFunc(p.code, func(inst *spirv.Inst) bool {
		return (inst.Op == spirv.OpLoad || inst.Op == spirv.OpAccessChain) && inst.Args[0] == variable.Result
	})
}

// remove takes out global instructions, with their notes. An entry point that listed one lists what replaces it, if anything.
func (p *program) remove(replacements map[spirv.ID]spirv.ID) {
	isGone := func(id spirv.ID) bool {
		_, found := replacements[id]
		return found
	}
	isOrphan := func(note *spirv.Inst) bool { return isGone(note.Args[0]) }
	p.globals = slices.DeleteFunc(p.globals, func(inst *spirv.Inst) bool { return isGone(inst.Result) })
	p.labels = slices.DeleteFunc(p.labels, isOrphan)
	p.decorations = slices.DeleteFunc(p.decorations, isOrphan)
	for _, entry := range p.entryPoints {
		_, listed := spirv.String(entry.Args[2:])
		var kept []spirv.ID
		for _, id := range listed {
			if isGone(id) {
				id = replacements[id]
			}
			if id != 0 && !slices.Contains(kept, id) {
				kept = append(kept, id)
			}
		}
		entry.Args = append(entry.Args[:len(entry.Args)-len(listed)], kept...)
	}
}

func (p *program) renameEntryPoint(entry *spirv.Inst, name string) {
	_, listed := spirv.String(entry.Args[2:])
	entry.Args = append(spirv.AppendString(slices.Clone(entry.Args[:2]), name), listed...)
	for _, note := range p.notes[entry.Args[1]] {
		if note.Op == spirv.OpName {
			note.Args = spirv.AppendString(note.Args[:1], name)
		}
	}
}

// module lays the program out, with the header of another.
func (p *program) module(like *spirv.Module) *spirv.Module {
	m := &spirv.Module{Version: like.Version, Generator: like.Generator, Bound: p.bound}
	all := slices.Concat(p.capabilities, p.extensions, p.imports, p.models[:1], p.entryPoints, p.modes,
		p.texts, p.labels, p.decorations, p.globals, p.code)
	m.Insts = make([]spirv.Inst, 0, len(all))
	for _, inst := range all {
		m.Add(*inst)
	}
	return m
}
