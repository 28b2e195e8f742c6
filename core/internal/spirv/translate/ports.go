package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// The dialect's limits.
const (
	maxLocations   = 32
	maxTargets     = 8
	maxPatchPoints = 32
	maxDistances   = 8
)

// port is an input or an output, or a part of one. The leaves are scalars.
type port struct {
	typ     *typ
	members []*port
	qualifiers

	// A leaf starts at a dword of a slot, which is an attribute or a built-in part of a vertex. The slot is
	// program.Unused for any other built-in, and dword is then the leaf's index within that.
	slot  program.Varying
	dword int
}

// qualifiers is what a port's decorations say, or those of what it is a part of.
type qualifiers struct {
	isBuiltIn bool
	builtIn   uint32

	isPatch, isFlat, isLinear, isCentroid bool
}

func (p *port) eachLeaf(visit func(*port)) {
	if p.members == nil {
		visit(p)
	}
	for _, member := range p.members {
		member.eachLeaf(visit)
	}
}

func (q qualifiers) is(builtIn uint32) bool { return q.isBuiltIn && q.builtIn == builtIn }

func (q qualifiers) isTessLevel() bool {
	return q.is(spirv.BuiltInTessLevelOuter) || q.is(spirv.BuiltInTessLevelInner)
}

// dwords is how many a scalar takes. One of 16 bits or fewer is widened.
func (y *typ) dwords() int { return (y.format.Bits + 31) / 32 }

// decorated finds a decoration of a variable or of a struct's member.
type decorated func(kind uint32) (operands []uint32, found bool)

// portFinder gives out locations as Vulkan does in its chapter "Shader Interfaces".
type portFinder struct {
	*translator
	*varying
	// location is the next that is free, or -1 before any decoration has named one.
	location int
}

func (t *translator) findPorts(v *varying) {
	f := &portFinder{translator: t, varying: v, location: -1}
	decorations := func(kind uint32) ([]uint32, bool) { return t.decoration(v.id, kind) }
	y := v.object
	v.isArrayed = f.isForEachVertex()
	if v.isArrayed {
		t.need(y.kind == arrayKind && !y.isMatrix, "an array, with an element for each vertex")
		y = y.elem
	}
	v.root = f.qualified(y, t.names[v.id], qualifiers{}, decorations)
}

// isForEachVertex reports whether the stage has the variable once for each vertex of a patch or a primitive.
func (f *portFinder) isForEachVertex() bool {
	if f.stage == program.Pixel && f.has(f.id, spirv.DecorationPerVertexKHR) {
		f.fail("a pixel's inputs from single vertices (PerVertexKHR) are not supported")
	}
	if f.stage != program.Hull && (f.isOutput || f.stage != program.Domain && f.stage != program.Geometry) {
		return false
	}
	if builtIn, isBuiltIn := f.decoration(f.id, spirv.DecorationBuiltIn); isBuiltIn {
		return slices.Contains(vertexBuiltIns[:], builtIn[0])
	}
	block, _ := innermost(f.object)
	_, hasPatchMember := f.memberDecoration(block, 0, spirv.DecorationPatch)
	return !f.has(f.id, spirv.DecorationPatch) && !hasPatchMember
}

// vertexBuiltIns lists those that a later stage can read of each vertex.
var vertexBuiltIns = [...]uint32{
	spirv.BuiltInPosition, spirv.BuiltInPointSize, spirv.BuiltInClipDistance, spirv.BuiltInCullDistance,
}

// qualified makes the port of a variable or of a struct's member. It recurses as deep as the type nests.
func (f *portFinder) qualified(y *typ, name string, q qualifiers, decoration decorated) *port {
	has := func(kind uint32) bool {
		_, found := decoration(kind)
		return found
	}
	q.isPatch = q.isPatch || has(spirv.DecorationPatch)
	q.isFlat = q.isFlat || has(spirv.DecorationFlat)
	q.isLinear = q.isLinear || has(spirv.DecorationNoPerspective)
	q.isCentroid = q.isCentroid || has(spirv.DecorationCentroid)
	if builtIn, found := decoration(spirv.DecorationBuiltIn); found {
		q.isBuiltIn, q.builtIn = true, builtIn[0]
		return f.builtInPort(y, q)
	}
	if index, found := decoration(spirv.DecorationIndex); found && index[0] != 0 {
		f.fail("dual-source blending is not supported, and %s has the Index %d", f.spell(f.id), index[0])
	}
	if location, found := decoration(spirv.DecorationLocation); found {
		f.location = int(min(location[0], 1<<16))
	}
	component := 0
	if words, found := decoration(spirv.DecorationComponent); found {
		f.need(words[0] < 4, "a Component from 0 to 3")
		component = int(words[0])
	}
	return f.located(y, name, q, component)
}

func (f *portFinder) located(y *typ, name string, q qualifiers, component int) *port {
	p := &port{typ: y, qualifiers: q}
	switch elem, _ := innermost(y); {
	case elem.kind != structKind:
		f.describe(y, name, q, component)
		return f.numbers(y, q, component)
	case y.kind == arrayKind:
		for i := range y.length {
			p.members = append(p.members, f.located(y.elem, fmt.Sprintf("%s[%d]", name, i), q, component))
			f.need(f.location >= 0, "a Location")
		}
	default:
		for i, member := range y.members {
			own := cmp.Or(f.memberNames[memberKey{y.id, uint32(i)}], fmt.Sprint("_", i))
			decoration := func(kind uint32) ([]uint32, bool) { return f.memberDecoration(y, i, kind) }
			p.members = append(p.members, f.qualified(member, strings.TrimPrefix(name+"."+own, "."), q, decoration))
		}
	}
	f.need(p.members != nil, "at least one member in each struct and array")
	f.spend(memberCost*len(p.members) + len(name))
	return p
}

// numbers places a scalar or a vector at the next location, and each element of an array or a matrix at one of its own.
func (f *portFinder) numbers(y *typ, q qualifiers, component int) *port {
	p := &port{typ: y, qualifiers: q}
	if y.kind == arrayKind {
		f.need(y.length > 0, "arrays that have a length")
		for range y.length {
			p.members = append(p.members, f.numbers(y.elem, q, component))
		}
		return p
	}
	scalar := y.scalar()
	f.need((scalar.kind == intKind || scalar.kind == floatKind) && scalar.dwords() <= 2 && y.lanes() <= 4,
		"an input or an output that is made of numbers")
	f.need(f.location >= 0, "the decoration Location or BuiltIn")
	f.need(component%scalar.dwords() == 0, "an even Component for numbers of 64 bits")
	for range max(y.lanes(), 1) {
		leaf := &port{typ: scalar, qualifiers: q, slot: program.Varying(f.location + component/4), dword: component % 4}
		leaf.isFlat = q.isFlat || scalar.kind == intKind || scalar.dwords() > 1
		p.members = append(p.members, leaf)
		component += scalar.dwords()
	}
	f.location += (component + 3) / 4
	switch {
	case f.stage == program.Pixel && f.isOutput && f.location > maxTargets:
		f.fail("%s needs location %d, and the last render target is %d", f.spell(f.id), f.location-1, maxTargets-1)
	case f.location > maxLocations:
		f.fail("%s needs location %d, and the last is %d", f.spell(f.id), f.location-1, maxLocations-1)
	case y.kind != vectorKind:
		return p.members[0]
	}
	return p
}

// describe adds numbers that start at the next location to the reflection.
func (f *portFinder) describe(y *typ, name string, q qualifiers, component int) {
	v := report.StageVariable{
		IsOutput: f.isOutput, IsPatch: q.isPatch, Name: name, Location: f.location, Component: component, Columns: 1,
	}
	for ; y.kind == arrayKind && !y.isMatrix; y = y.elem {
		v.Lengths = append(v.Lengths, int(y.length))
	}
	if y.isMatrix {
		v.Columns, y = int(y.length), y.elem
	}
	v.Rows, v.Scalar = int(max(y.lanes(), 1)), launchType(y.scalar())
	for _, e := range f.shaders {
		if slices.Contains(e.variables, f.id) {
			v.Shader = e.name
			f.layout.Variables = append(f.layout.Variables, v)
		}
	}
}

// builtInShapes gives the type of the built-ins that are not one integer: their scalar, and the most that they have.
var builtInShapes = [...]struct {
	builtIn uint32
	scalar  string
	count   uint64
}{
	{spirv.BuiltInPosition, "float", 4}, {spirv.BuiltInPointSize, "float", 1},
	{spirv.BuiltInClipDistance, "float", maxDistances}, {spirv.BuiltInCullDistance, "float", maxDistances},
	{spirv.BuiltInTessLevelOuter, "float", 4}, {spirv.BuiltInTessLevelInner, "float", 2}, {spirv.BuiltInTessCoord, "float", 3},
	{spirv.BuiltInFragCoord, "float", 4}, {spirv.BuiltInPointCoord, "float", 2}, {spirv.BuiltInFragDepth, "float", 1},
	{spirv.BuiltInSamplePosition, "float", 2},
	{spirv.BuiltInBaryCoordKHR, "float", 3}, {spirv.BuiltInBaryCoordNoPerspKHR, "float", 3},
	{spirv.BuiltInFrontFacing, "i1", 1}, {spirv.BuiltInHelperInvocation, "i1", 1},
}

func (f *portFinder) builtInPort(y *typ, q qualifiers) *port {
	scalar, count := y, uint64(1)
	if y.kind == vectorKind || y.kind == arrayKind {
		scalar, count = y.elem, y.length
	}
	wanted, most := "i32", uint64(1)
	for _, shape := range builtInShapes {
		if shape.builtIn == q.builtIn {
			wanted, most = shape.scalar, shape.count
		}
	}
	if scalar.ir != wanted || count == 0 || count > most {
		f.fail("the built-in %s is not supported with the type %s", spirv.KindBuiltIn.Name(q.builtIn), y.spelling)
	}
	q.isPatch = q.isTessLevel()
	q.isFlat = scalar.kind == intKind
	p := &port{typ: y, qualifiers: q}
	f.spend(memberCost * int(count))
	for i := range int(count) {
		leaf := &port{typ: scalar, qualifiers: q}
		leaf.slot, leaf.dword = builtInSlot(q.builtIn, i)
		p.members = append(p.members, leaf)
	}
	if scalar == y {
		return p.members[0]
	}
	return p
}

// The dwords of a vertex's header.
const (
	layerDword = 1 + iota
	viewportDword
	pointSizeDword
)

// builtInSlot says where a vertex has number i of a built-in.
func builtInSlot(builtIn uint32, i int) (slot program.Varying, dword int) {
	distances := [...]program.Varying{program.ClipLow, program.ClipHigh}
	switch builtIn {
	case spirv.BuiltInPosition:
		return program.Position, i
	case spirv.BuiltInLayer:
		return program.Header, layerDword
	case spirv.BuiltInViewportIndex:
		return program.Header, viewportDword
	case spirv.BuiltInPointSize:
		return program.Header, pointSizeDword
	case spirv.BuiltInClipDistance:
		return distances[i/4], i % 4
	case spirv.BuiltInCullDistance:
		// The two kinds share eight places. Cull distances fill them from the end, so that a stage can find them without
		// knowing how many clip distances another one wrote.
		i = maxDistances - 1 - i
		return distances[i/4], i % 4
	case spirv.BuiltInPointCoord:
		return program.PointCoord, i
	}
	return program.Unused, i
}

// entrySlot numbers a built-in slot as a vertex's entry in the URB does.
func entrySlot(slot program.Varying) int { return int(program.Header - slot) }

// choice is a port that a pointer leads to if a condition holds. The condition is nil if it always does.
type choice struct {
	*port
	condition *value
}

// portReference is a pointer into a varying. An index that is computed multiplies the ports that it may lead to, of
// which there are few. Unrolling usually leaves one.
type portReference struct {
	*varying
	// vertex is the first index of an arrayed variable.
	vertex  *value
	choices []choice
}

func (r portReference) isWholeArray() bool { return r.isArrayed && r.vertex == nil }

func (r portReference) member(t *translator, index *value) reference {
	if r.isWholeArray() {
		r.vertex = t.resize("sext", index, wordType)
		return r
	}
	var choices []choice
	for _, c := range r.choices {
		if index.isNumber {
			choices = append(choices, choice{c.members[min(index.bits, uint64(len(c.members)-1))], c.condition})
			continue
		}
		for i, member := range c.members {
			isPicked := t.compare("eq", index, number(index.typ, uint64(i)))
			if c.condition != nil {
				isPicked = t.binary("and", c.condition, isPicked)
			}
			choices = append(choices, choice{member, isPicked})
		}
	}
	r.choices = choices
	return r
}
