package glsl

// This file joins the modules that glslang has made into one, and gives each instruction its place in the text.

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// program is a module in the sections of the specification's "Logical Layout of a Module".
type program struct {
	capabilities, extensions, imports, models, entryPoints, modes []*spirv.Inst
	texts, labels, decorations, globals, code                     []*spirv.Inst

	bound       spirv.ID
	definitions map[spirv.ID]*spirv.Inst
	names       map[spirv.ID]string
	// notes has the names and the decorations of each ID.
	notes map[spirv.ID][]*spirv.Inst
	// shared has the result of each instruction that is needed only once, by its keyOf.
	shared map[string]spirv.ID
	// variables has each shader's global ones, in the order of their declarations.
	variables map[Stage][]*spirv.Inst
}

func link(shaders []*shader, isForOpenGL bool) *spirv.Module {
	p := &program{
		bound: 1, definitions: map[spirv.ID]*spirv.Inst{}, names: map[spirv.ID]string{},
		notes: map[spirv.ID][]*spirv.Inst{}, shared: map[string]spirv.ID{}, variables: map[Stage][]*spirv.Inst{},
	}
	for _, s := range shaders {
		if isForOpenGL && s.upperLeft.Known() {
			s.upperLeft.fail("origin_upper_left is not supported")
		}
		s.placeInstructions()
		p.add(s)
	}
	p.gatherUniforms()
	p.assignBindings()
	p.assignLocations(shaders)
	if slices.ContainsFunc(shaders, func(s *shader) bool { return s.version.suitsWebGL() }) {
		p.zeroVariables()
	}
	for i, entry := range p.entryPoints {
		if len(shaders) > 1 {
			p.renameEntryPoint(entry, string(shaders[i].stage))
		}
	}
	for _, mode := range p.modes {
		if isForOpenGL && mode.Args[1] == spirv.ExecutionModeOriginUpperLeft {
			mode.Args[1] = spirv.ExecutionModeOriginLowerLeft
		}
	}
	return p.module(shaders[0].module)
}

// placeInstructions gives an instruction the place of its OpLine, of its declaration, or of its first use.
func (s *shader) placeInstructions() {
	m := s.module
	declared := map[spirv.ID]diag.Pos{}
	var current diag.Pos
	inFunction := false
	for i := range m.Insts {
		inst := &m.Insts[i]
		switch inst.Op {
		case spirv.OpName:
			name, _ := spirv.String(inst.Args[1:])
			name, _, _ = strings.Cut(name, "(")
			name, _, _ = strings.Cut(name, ownDot)
			declared[inst.Args[0]] = s.declared[name].Pos
		case spirv.OpMemberName:
			if name, _ := spirv.String(inst.Args[2:]); !declared[inst.Args[0]].Known() {
				declared[inst.Args[0]] = s.declared[name].Pos
			}
		case spirv.OpLine:
			if line := int(inst.Args[1]); 0 < line && line <= len(s.code) {
				current = s.code[line-1].Pos
			}
		case spirv.OpFunction:
			inFunction, current = true, declared[inst.Result]
		case spirv.OpTypePointer:
			// A block without a name is known by its type.
			declared[inst.Result] = declared[inst.Args[1]]
		}
		switch {
		case inFunction:
			inst.Pos = current
		case inst.Op == spirv.OpVariable && declared[inst.Result].Known():
			inst.Pos = declared[inst.Result]
		case inst.Op == spirv.OpVariable:
			inst.Pos = declared[inst.Type]
		}
	}
	hasOwn := make([]bool, m.Bound)
	for _, inst := range m.Insts {
		hasOwn[inst.Result] = inst.Pos.Known()
	}
	var operands []spirv.ID
	for i := range slices.Backward(m.Insts) {
		user := &m.Insts[i]
		operands = append(slices.AppendSeq(operands[:0], m.IDs(user)), user.Type)
		for _, id := range operands {
			definition := m.Definition(id)
			switch {
			case definition == nil:
			case user.Pos.Known() && !hasOwn[id]:
				definition.Pos = user.Pos
			case !user.Pos.Known() && user.Result == 0:
				user.Pos = definition.Pos
			}
		}
	}
}

func isNote(op spirv.Op) bool {
	switch op {
	case spirv.OpName, spirv.OpMemberName, spirv.OpDecorate, spirv.OpMemberDecorate, spirv.OpDecorateId,
		spirv.OpDecorateString, spirv.OpMemberDecorateString:
		return true
	}
	return false
}

// add takes in a shader's module. A type, a constant or a resource that the program has already is not added again.
func (p *program) add(s *shader) {
	m := s.module
	renumbered := make([]spirv.ID, m.Bound)
	for id := range renumbered[1:] {
		renumbered[id+1] = p.bound + spirv.ID(id)
	}
	p.bound += m.Bound - 1
	copyOf := func(inst *spirv.Inst) *spirv.Inst {
		made := &spirv.Inst{Op: inst.Op, Type: renumbered[inst.Type], Result: renumbered[inst.Result], Pos: inst.Pos}
		made.Args = make([]uint32, 0, len(inst.Args))
		for kind, words := range m.Operands(inst) {
			if kind.IsID() {
				made.Args = append(made.Args, renumbered[words[0]])
			} else {
				made.Args = append(made.Args, words...)
			}
		}
		return made
	}

	notes := map[spirv.ID][]*spirv.Inst{}
	isForward := map[spirv.ID]bool{}
	var late []*spirv.Inst
	var file spirv.ID
	inFunction := false
	for i := range m.Insts {
		inst := &m.Insts[i]
		inFunction = inFunction || inst.Op == spirv.OpFunction
		switch op := inst.Op; {
		case op == spirv.OpSource && len(inst.Args) > 2:
			file = renumbered[inst.Args[2]]
		case op == spirv.OpSource, op == spirv.OpSourceContinued, op == spirv.OpSourceExtension,
			op == spirv.OpModuleProcessed, op == spirv.OpLine, op == spirv.OpNoLine:
			// These speak of the rewritten text.
		case op == spirv.OpEntryPoint, op == spirv.OpExecutionMode, op == spirv.OpExecutionModeId:
			late = append(late, inst)
		case isNote(op):
			notes[inst.Args[0]] = append(notes[inst.Args[0]], inst)
		default:
			made := copyOf(inst)
			var madeNotes []*spirv.Inst
			for _, note := range notes[inst.Result] {
				madeNotes = append(madeNotes, withNameAsWritten(copyOf(note)))
			}
			if op == spirv.OpTypeForwardPointer {
				isForward[inst.Args[0]] = true
			}
			if inFunction {
				p.define(&p.code, made, madeNotes)
				continue
			}
			renumbered[inst.Result] = p.addGlobal(made, madeNotes, isShareable(inst) && !isForward[inst.Result])
			if op == spirv.OpVariable {
				p.variables[s.stage] = append(p.variables[s.stage], p.definitions[renumbered[inst.Result]])
			}
		}
	}
	for _, inst := range late {
		if inst.Op == spirv.OpEntryPoint {
			p.entryPoints = append(p.entryPoints, copyOf(inst))
		} else {
			p.modes = append(p.modes, copyOf(inst))
		}
	}
	p.texts = slices.DeleteFunc(p.texts, func(inst *spirv.Inst) bool { return inst.Result == file })
	// glslang lists variables as it meets their uses.
	slices.SortStableFunc(p.variables[s.stage], func(a, b *spirv.Inst) int {
		return int(truth(b.Pos.Before(a.Pos)) - truth(a.Pos.Before(b.Pos)))
	})
}

// withNameAsWritten undoes our renaming, and takes the types of parameters off the name of a function.
// The variable that holds an initializer keeps its mark for gatherUniforms.
func withNameAsWritten(note *spirv.Inst) *spirv.Inst {
	if note.Op == spirv.OpName || note.Op == spirv.OpMemberName {
		start := 1 + truth(note.Op == spirv.OpMemberName)
		name, _ := spirv.String(note.Args[start:])
		name, _, isFunction := strings.Cut(name, "(")
		if isFunction || strings.Contains(name, ownPrefix) && !strings.HasPrefix(name, initialPrefix) {
			note.Args = spirv.AppendString(note.Args[:start], asWritten(name))
		}
	}
	return note
}

// isShareable reports whether two shaders that have the same global instruction mean the same thing by it.
func isShareable(inst *spirv.Inst) bool {
	switch inst.Op {
	case spirv.OpVariable:
		return isResource(inst) || inst.Args[0] == spirv.StorageClassPushConstant
	case spirv.OpString:
		return false
	}
	return true
}

func (p *program) addGlobal(inst *spirv.Inst, notes []*spirv.Inst, mayShare bool) spirv.ID {
	if mayShare {
		key := keyOf(inst, notes)
		if id, exists := p.shared[key]; exists {
			return id
		}
		p.shared[key] = inst.Result
	}
	section := &p.globals
	switch inst.Op {
	case spirv.OpCapability:
		section = &p.capabilities
	case spirv.OpExtension:
		section = &p.extensions
	case spirv.OpExtInstImport:
		section = &p.imports
	case spirv.OpMemoryModel:
		section = &p.models
	case spirv.OpString:
		section = &p.texts
	}
	p.define(section, inst, notes)
	return inst.Result
}

// keyOf spells all of an instruction and its notes, but for its result.
func keyOf(inst *spirv.Inst, notes []*spirv.Inst) string {
	words := append([]uint32{uint32(inst.Op), inst.Type, uint32(len(inst.Args))}, inst.Args...)
	for _, note := range notes {
		words = append(append(words, uint32(note.Op), uint32(len(note.Args))), note.Args[1:]...)
	}
	key := make([]byte, 0, 4*len(words))
	for _, word := range words {
		key = binary.LittleEndian.AppendUint32(key, word)
	}
	return string(key)
}

func (p *program) define(section *[]*spirv.Inst, inst *spirv.Inst, notes []*spirv.Inst) {
	*section = append(*section, inst)
	if inst.Result != 0 {
		p.definitions[inst.Result] = inst
	}
	for _, note := range notes {
		p.note(note)
	}
}
