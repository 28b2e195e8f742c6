package glsl

// This file gives a location to each input and output that lacks one, as OpenGL's linker would.

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// varying is an input or an output that is no built-in.
type varying struct {
	*spirv.Inst
	name string
	// location is its decoration, and size how many locations it takes.
	location *spirv.Inst
	size     uint32
}

func (v varying) isOpen() bool { return v.location.Args[2] >= firstOpenLocation }

func (p *program) assignLocations(shaders []*shader) {
	first, last := shaders[0].stage, shaders[len(shaders)-1].stage
	p.fill(first, spirv.StorageClassInput, nil)
	if len(shaders) > 1 {
		p.matchVaryings()
	}
	for _, v := range p.varyings(last, spirv.StorageClassOutput) {
		if slices.Contains(shaders[len(shaders)-1].openTargets, v.name) {
			v.location.Args[2] = firstOpenLocation
		}
	}
	p.fill(last, spirv.StorageClassOutput, nil)
}

func (p *program) varyings(stage Stage, class uint32) (list []varying) {
	for _, v := range p.variables[stage] {
		location := p.decoration(v.Result, spirv.DecorationLocation)
		if v.Args[0] != class || location == nil {
			continue
		}
		typ := p.pointee(v)
		// The outermost array of these stages counts vertices.
		isArrayed := stage == TessControl || class == spirv.StorageClassInput && (stage == TessEval || stage == Geometry)
		if isArrayed && typ.Op == spirv.OpTypeArray && p.decoration(v.Result, spirv.DecorationPatch) == nil {
			typ = p.element(typ)
		}
		list = append(list, varying{v, p.nameOf(v), location, p.locationsOf(typ)})
	}
	return list
}

// locationsOf counts those of a type, as section 4.4.1 of the GLSL specification does.
func (p *program) locationsOf(typ *spirv.Inst) (count uint32) {
	type part struct {
		typ   *spirv.Inst
		times uint32
	}
	for work := []part{{typ, 1}}; len(work) > 0; {
		typ, times := work[0].typ, work[0].times
		work = work[1:]
		switch {
		case typ.Op == spirv.OpTypeArray:
			work = append(work, part{p.element(typ), times * p.length(typ)})
		case typ.Op == spirv.OpTypeMatrix:
			work = append(work, part{p.element(typ), times * typ.Args[1]})
		case typ.Op == spirv.OpTypeStruct:
			for _, member := range typ.Args {
				work = append(work, part{p.definitions[member], times})
			}
		case typ.Op == spirv.OpTypeVector && typ.Args[1] > 2 && p.element(typ).Args[0] == 64:
			count += 2 * times
		default:
			count += times
		}
	}
	return count
}

// span is a run of locations.
type span struct{ first, size uint32 }

// spans has the locations that are settled, with those that members of blocks state.
func (p *program) spans(stage Stage, class uint32) (list []span) {
	for _, v := range p.varyings(stage, class) {
		if !v.isOpen() {
			list = append(list, span{v.location.Args[2], v.size})
		}
	}
	for _, v := range p.variables[stage] {
		if block := p.innermost(p.pointee(v)); v.Args[0] == class && block.Op == spirv.OpTypeStruct {
			for i, member := range block.Args {
				if first, found := p.memberDecoration(block.Result, i, spirv.DecorationLocation); found {
					list = append(list, span{first, p.locationsOf(p.definitions[member])})
				}
			}
		}
	}
	return list
}

// fill gives each open input or output of a stage the lowest locations that are free, there and in taken.
func (p *program) fill(stage Stage, class uint32, taken []span) {
	taken = append(taken, p.spans(stage, class)...)
	for _, v := range p.varyings(stage, class) {
		if !v.isOpen() {
			continue
		}
		own := span{0, v.size}
		overlaps := func(s span) bool { return s.first < own.first+own.size && own.first < s.first+s.size }
		for i := slices.IndexFunc(taken, overlaps); i >= 0; i = slices.IndexFunc(taken, overlaps) {
			own.first = taken[i].first + taken[i].size
		}
		v.location.Args[2] = own.first
		taken = append(taken, own)
	}
}

// matchVaryings gives the vertex shader's outputs and the fragment shader's inputs of one name one location, unless
// both state theirs.
func (p *program) matchVaryings() {
	const in, out = spirv.StorageClassInput, spirv.StorageClassOutput
	outputs := p.varyings(Vertex, out)
	var pairs [][2]varying
	for _, input := range p.varyings(Fragment, in) {
		at := place{Pos: input.Pos}
		i := slices.IndexFunc(outputs, func(output varying) bool {
			return output.name == input.name || slices.Contains(oldVaryings[:], [2]string{output.name, input.name})
		})
		switch {
		case i < 0 && input.isOpen() && p.isUsed(input.Inst):
			at.fail("the vertex shader has no output named %s", input.name)
		case i < 0, !input.isOpen() && !outputs[i].isOpen():
		case !p.areAlike(p.pointee(input.Inst), p.pointee(outputs[i].Inst)):
			at.errorf("%s has another type in the vertex shader", input.name).WithNote("see line %d", outputs[i].Pos.Line).Raise()
		case input.isOpen():
			pairs = append(pairs, [2]varying{outputs[i], input})
		default:
			outputs[i].location.Args[2] = input.location.Args[2]
		}
	}
	p.fill(Vertex, out, p.spans(Fragment, in))
	for _, pair := range pairs {
		pair[1].location.Args[2] = pair[0].location.Args[2]
	}
	p.fill(Fragment, in, p.spans(Vertex, out))
}

// areAlike compares types. Two blocks may differ in how their members are interpolated.
func (p *program) areAlike(a, b *spirv.Inst) bool {
	return a == b || a.Op == spirv.OpTypeStruct && b.Op == a.Op && slices.Equal(a.Args, b.Args)
}
