package glsl

// This file rewrites global declarations until glslang takes them for Vulkan. What has no location or binding gets a
// stand-in here, and its real one in the SPIR-V, where the sizes of types are known.

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// The stand-ins for locations are far enough apart for any array, since glslang refuses an overlap. Its limit is 4,094.
	firstOpenLocation, openLocationStep, maxOpenLocations = 1024, 48, 63
	// openBinding stands in for a binding, and looseBinding marks a block that wraps one loose uniform.
	openBinding, looseBinding = 65000, 65001
	// initialPrefix starts the name of the variable that holds a uniform's initializer.
	initialPrefix = ownPrefix + "initial_"
)

type rewriter struct {
	*shader
	out []token
	// opened counts the stand-ins among the inputs and among the outputs, and made the types that we have named.
	opened map[string]int
	made   int
	// targets counts the locations that the stand-ins of a fragment shader's outputs take.
	targets int
	// samplersOf has the samplers that were members of each struct.
	samplersOf map[string][]declaration
	// hoisted has the names that those got, as variables of their own.
	hoisted map[string]bool
	// areEmpty has the structs that had nothing but samplers.
	areEmpty []string
}

func (s *shader) rewriteDeclarations() {
	r := rewriter{shader: s, opened: map[string]int{}, samplersOf: map[string][]declaration{}, hoisted: map[string]bool{}}
	r.out = make([]token, 0, 2*len(s.code))
	for _, st := range statements(s.code) {
		d, isDeclaration := st.declaration()
		switch {
		case isDeclaration:
			r.declare(d)
		case st.body > 0 && s.version.suitsWebGL():
			r.out = append(r.out, withZeroedVariables(r.withHoistedSamplers(st.tokens))...)
		default:
			r.out = append(r.out, r.withHoistedSamplers(st.tokens)...)
		}
	}
	s.code = r.out
}

func (r *rewriter) emit(d declaration) { r.out = append(r.out, d.tokens()...) }

func (r *rewriter) declare(d declaration) {
	r.modernizeQualifiers(d)
	if d.isStruct() && d.hasMembers() {
		d.typ = r.declareStruct(d)
		if len(d.declarators) == 0 {
			return
		}
	}
	isUniform := has(d.qualifiers, "uniform")
	switch {
	case has(d.qualifiers, "in"):
		// Old versions repeat this on the input that an invariant output goes to.
		d.qualifiers = slices.DeleteFunc(d.qualifiers, func(t token) bool { return t.text == "invariant" })
		r.declareVarying(d, "in")
	case has(d.qualifiers, "out"):
		r.declareVarying(d, "out")
	case isUniform && !d.isBlock() && !isOpaque(d.typ[0].text):
		for _, v := range d.declarators {
			r.declareLoose(d, v)
		}
	case isUniform, has(d.qualifiers, "buffer"):
		r.declareResource(d)
	default:
		r.emit(d)
	}
}

func (r *rewriter) modernizeQualifiers(d declaration) {
	for i, t := range d.qualifiers {
		switch {
		case t.text == "attribute" && r.stage != Vertex:
			t.fail("only a vertex shader has attributes, and this is compiled as a %s shader", r.stage)
		case t.text == "varying" && r.stage == Vertex:
			d.qualifiers[i].text = "out"
		case t.text == "varying", t.text == "attribute":
			d.qualifiers[i].text = "in"
		}
	}
	// These leave the layout of a block to the compiler.
	for i, t := range d.layout {
		if t.text == "shared" || t.text == "packed" {
			d.layout[i].text = "std140"
		}
	}
	if i := indexOf(d.layout, "origin_upper_left"); i >= 0 {
		r.upperLeft = d.layout[i].place
	}
}

func isOpaque(typ string) bool {
	for kind := range strings.FieldsSeq("sampler image texture subpassInput") {
		before, shape, found := strings.Cut(typ, kind)
		const wordShapes = "Cube CubeArray CubeShadow CubeArrayShadow Buffer Shadow MS"
		hasShape := shape == "" || isDigit(rune(shape[0])) || isAmong(shape, wordShapes)
		if found && hasShape && (before == "" || isAmong(before, "i u f16 i64 u64")) {
			return shape != "" || before == "" && kind == "sampler" || kind == "subpassInput"
		}
	}
	return isAmong(typ, "atomic_uint accelerationStructureEXT")
}

// ownType gives a name for a struct or a block.
func (r *rewriter) ownType(kind string, at token) token {
	r.made++
	return at.renamed(fmt.Sprintf("%s%s%d", ownPrefix, kind, r.made))
}

func (r *rewriter) declareVarying(d declaration, direction string) {
	isBuiltIn := strings.HasPrefix(d.typ[0].text, "gl_") ||
		len(d.declarators) > 0 && strings.HasPrefix(d.declarators[0].name.text, "gl_")
	if isBuiltIn || has(d.layout, "location") || has(d.typ, "location") {
		r.emit(d)
		return
	}
	each := []declaration{d}
	if !d.isBlock() {
		each = nil
		for _, v := range d.declarators {
			each = append(each, d.only(v))
		}
	}
	for _, d := range each {
		if r.opened[direction] == maxOpenLocations {
			d.typ[0].fail("a shader may have %d inputs and as many outputs without a location", maxOpenLocations)
		}
		location := firstOpenLocation + openLocationStep*r.opened[direction]
		r.opened[direction]++
		if r.stage == Fragment && direction == "out" && !d.isBlock() {
			location = r.openTarget(d.declarators[0], d.typ)
		}
		d.layout = append(written(fmt.Sprintf("layout(location = %d)", location), d.typ[0].place), d.layout...)
		r.emit(d)
	}
	r.needsOpenGL = true
}

// openTarget gives the stand-in for an output of a fragment shader, which glslang wants below 32. It lies beyond the
// render targets that a GPU has.
func (r *rewriter) openTarget(v declarator, typ []token) int {
	const renderTargets = 8
	location := renderTargets + r.targets
	r.targets++
	if len(v.arrays) > 0 || len(typ) > 1 {
		r.targets += renderTargets - 1
	}
	r.openTargets = append(r.openTargets, asWritten(v.name.text))
	return location
}

func (r *rewriter) declareResource(d declaration) {
	if !has(d.layout, "binding") && !has(d.layout, "push_constant") && !has(d.layout, "buffer_reference") {
		d.layout = append(written(fmt.Sprintf("layout(binding = %d)", openBinding), d.typ[0].place), d.layout...)
		r.needsOpenGL = true
	}
	r.emit(d)
}

// declareLoose wraps a uniform in a block of its own, in its place, so that it can use the types and the constants
// that come before it. uniforms.go merges these blocks.
func (r *rewriter) declareLoose(d declaration, v declarator) {
	r.needsOpenGL = true
	if r.hoistSamplers(d, v) {
		return
	}
	member := declaration{typ: d.typ, declarators: []declarator{{name: v.name, arrays: v.arrays}}}
	if len(v.value) > 0 {
		initial := v
		initial.name.text = initialPrefix + v.name.text
		r.emit(declaration{typ: d.typ, declarators: []declarator{initial}})
		// The initializer may be all that gives an array its length.
		length := written("["+initial.name.text+".length()]", v.name.place)
		if textAt(v.arrays, 1) == "]" {
			member.declarators[0].arrays = slices.Concat(length, v.arrays[2:])
		} else if textAt(d.typ, 2) == "]" {
			member.typ = slices.Concat(d.typ[:1], length, d.typ[3:])
		}
	}
	head := fmt.Sprintf("layout(std140, column_major, binding = %d) uniform %s {", looseBinding, r.ownType("loose", v.name).text)
	r.out = append(r.out, slices.Concat(written(head, v.name.place), member.tokens(), written("};", v.name.place))...)
}
