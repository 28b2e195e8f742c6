package glsl

// This file starts variables at zero. WebGL requires that (WebGL 1.0, section 6, "Initial values for GLSL local and
// global variables"), and short Shadertoy shaders count on it, as in `for (float i; i < 9.; i++)`.

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func isNumericType(name string) bool {
	base := strings.TrimRight(name, "234x")
	if base == name {
		return isAmong(name, "float int uint bool")
	}
	return isAmong(base, "vec ivec uvec bvec mat")
}

// withZeroedVariables gives an initializer to each scalar, vector and matrix that a function declares without one.
// One in a loop is then zero in each trip.
func withZeroedVariables(function []token) []token {
	out := make([]token, 0, len(function))
	for i := 0; i < len(function); i++ {
		end := i
		before := textAt(function, i-1)
		startsStatement := isAmong(before, "{ } ; :") || before == "(" && textAt(function, i-2) == "for"
		switch {
		case function[i].text == "struct":
			end = closing(function, i+max(indexOf(function[i:], "{"), 0))
		case startsStatement && isNumericType(function[i].text) && isWordAt(function, i+1):
			end = i + max(indexOf(function[i:], ";"), 0)
			if d, ok := parseDeclaration(function[i:end]); ok {
				out = append(out, zeroed(d).tokens()...)
				i = end
				continue
			}
		}
		out = append(out, function[i:end+1]...)
		i = end
	}
	return out
}

func zeroed(d declaration) declaration {
	for i, v := range d.declarators {
		if len(v.value) == 0 && len(v.arrays) == 0 {
			d.declarators[i].value = written(d.typ[0].text+"(0)", v.name.place)
		}
	}
	return d
}

// zeroVariables does the rest, in the SPIR-V: global variables, arrays, structs and `out` parameters.
func (p *program) zeroVariables() {
	// glslang passes a parameter in a variable, which it first stores to unless the parameter is `out`.
	isSet := map[spirv.ID]bool{}
	inputs := map[spirv.ID]bool{}
	for _, inst := range p.code {
		if inst.Op == spirv.OpStore {
			isSet[inst.Args[0]] = true
		}
		if inst.Op == spirv.OpFunctionCall {
			for _, argument := range inst.Args[1:] {
				inputs[argument] = isSet[argument]
			}
		}
	}
	var globals []*spirv.Inst
	for _, v := range slices.Concat(p.globals, p.code) {
		if v.Op != spirv.OpVariable || len(v.Args) > 1 {
			continue
		}
		typ, name := p.pointee(v), p.names[v.Result]
		isAggregate := typ.Op == spirv.OpTypeArray || typ.Op == spirv.OpTypeStruct
		isLocal := isAggregate && name != "indexable"
		if name == "param" {
			isLocal = !inputs[v.Result]
		}
		switch {
		case v.Args[0] == spirv.StorageClassPrivate:
			globals = append(globals, v)
		case v.Args[0] != spirv.StorageClassFunction || !isLocal:
			continue
		}
		v.Args = append(v.Args, p.declare(spirv.OpConstantNull, typ.Result))
	}
	// A variable must follow its initializer.
	p.globals = slices.DeleteFunc(p.globals, func(inst *spirv.Inst) bool { return slices.Contains(globals, inst) })
	p.globals = append(p.globals, globals...)
}
