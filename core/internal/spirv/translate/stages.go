package translate

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// stageState is what a module says of the stages that draw. The dialect has one set of settings for all of them.
type stageState struct {
	varyings map[spirv.ID]*varying
	order    []*varying
	// settings has the dialect's variables that have been written.
	settings map[string]int

	// isOpenGL says that a fragment shader has the origin that only OpenGL allows.
	isOpenGL, hasWholePixelCentres bool
	// earlyKills has the instruction of each block that only ends the invocation, and lies in no loop.
	earlyKills map[spirv.ID]*spirv.Inst

	geometry *entryPoint
	// emitsPoints says that the geometry shader has no strips to end.
	emitsPoints bool

	// domain is the execution mode Triangles, Quads or Isolines.
	domain                    uint32
	inputPoints, outputPoints int
	// guessesInputs and guessesOutputs say that the module leaves that number to the pipeline.
	guessesInputs, guessesOutputs bool
	// A patch's entry has so many slots of constants, and each control point so many built-in ones and attributes.
	patchConstants, pointHeader, pointAttributes int
}

// set writes one of the dialect's settings.
func (t *translator) set(name string, n int) {
	earlier, isSet := t.stages.settings[name]
	switch {
	case isSet && earlier != n:
		t.fail("the shaders of a module must agree on %s, and these have %d and %d", name, earlier, n)
	case isSet:
		return
	case t.symbols.unique(name) != name:
		t.fail("%q is a setting of the stage, but is also the name of something else in this module", name)
	case t.stages.settings == nil:
		t.stages.settings = map[string]int{}
	}
	t.stages.settings[name] = n
	t.write(&t.globalText, "@%s = global i32 %d\n", name, n)
}

// inputPrimitives has Direct3D's number for each mode, which the dialect takes, and its vertices.
var inputPrimitives = [...]struct{ number, vertices int }{
	spirv.ExecutionModeInputPoints: {1, 1}, spirv.ExecutionModeInputLines: {2, 2}, spirv.ExecutionModeTriangles: {3, 3},
	spirv.ExecutionModeInputLinesAdjacency: {6, 4}, spirv.ExecutionModeInputTrianglesAdjacency: {7, 6},
}

// stageMode reads an execution mode that is not about work-groups or floats. Those that it passes over promise
// something, or concern the tessellator or transform feedback, which a draw does not run.
func (t *translator) stageMode(e *entryPoint, mode uint32, operands []uint32) {
	s, isGeometry := &t.stages, e.stage == program.Geometry
	count := func(what string, most uint32) int {
		if operands[0] > most {
			t.fail("a %s shader has at most %d %s, not %d", e.stage, most, what, operands[0])
		}
		return max(int(operands[0]), 1)
	}
	switch {
	case mode == spirv.ExecutionModeOriginLowerLeft:
		s.isOpenGL = true
	case mode == spirv.ExecutionModePixelCenterInteger:
		s.hasWholePixelCentres = true
	case mode == spirv.ExecutionModeOutputVertices && isGeometry:
		t.set("GsMaxOutputVertices", count("output vertices", 256))
	case mode == spirv.ExecutionModeOutputVertices:
		s.outputPoints = count("control points", maxPatchPoints)
		t.set("HSOutputControlPointCount", s.outputPoints)
	case mode == spirv.ExecutionModeInvocations:
		t.set("GsInstanceCount", count("invocations", 32))
	case mode == spirv.ExecutionModeOutputPoints:
		s.emitsPoints = true
	case isGeometry && int(mode) < len(inputPrimitives) && inputPrimitives[mode].number != 0:
		t.set("GsInputPrimitiveType", inputPrimitives[mode].number)
	case mode == spirv.ExecutionModeTriangles, mode == spirv.ExecutionModeQuads, mode == spirv.ExecutionModeIsolines:
		t.need(s.domain == 0 || s.domain == mode, "the same domain in all tessellation shaders of the module")
		s.domain = mode
	}
}

func (e *entryPoint) hasMode(mode uint32) bool {
	return slices.ContainsFunc(e.modes, func(inst *spirv.Inst) bool { return inst.Args[1] == mode })
}

// prepareStages settles where the inputs and outputs lie. It runs when the modes have been read.
func (t *translator) prepareStages() {
	for _, f := range t.order {
		for _, i := range f.code {
			t.inst = &t.m.Insts[i]
			t.noteUses()
		}
	}
	t.settleKills()
	hasPatches, hasEarlyTests := false, false
	for _, e := range t.shaders {
		hasPatches = hasPatches || e.stage == program.Hull || e.stage == program.Domain
		hasEarlyTests = hasEarlyTests || e.hasMode(spirv.ExecutionModeEarlyFragmentTests)
	}
	for _, e := range t.shaders {
		t.inst = e.inst
		switch e.stage {
		case program.Pixel:
			if !t.stages.isOpenGL {
				t.set("VulkanViewport", 1)
			}
			if hasEarlyTests {
				t.need(e.hasMode(spirv.ExecutionModeEarlyFragmentTests), "EarlyFragmentTests, as another shader has it")
				t.set("EarlyDepthTest", 1)
			}
		case program.Geometry:
			t.placePrimitiveID(e)
		}
	}
	t.settleDistances()
	if hasPatches {
		t.settlePatches()
	}
}

// placePrimitiveID makes a geometry shader's output of that name an attribute, after all others.
func (t *translator) placePrimitiveID(e *entryPoint) {
	var next program.Varying
	var id *port
	for _, v := range t.outputsOf(e) {
		v.eachUsedLeaf(func(p *port) {
			next = max(next, p.slot+1)
			if p.is(spirv.BuiltInPrimitiveId) {
				id = p
			}
		})
	}
	if id == nil {
		return
	}
	t.need(next < maxLocations, "a free location for the output PrimitiveId")
	id.slot = next
	t.layout.Variables = append(t.layout.Variables, report.StageVariable{
		Shader: e.name, IsOutput: true, Name: "gl_PrimitiveID", Location: int(next), Scalar: "int", Rows: 1, Columns: 1,
	})
}

// settleDistances makes room in a vertex for clip and cull distances, if any shader uses them.
func (t *translator) settleDistances() {
	type location struct {
		stage    program.StageKind
		isOutput bool
		slot     program.Varying
		dword    int
	}
	culls, holders := 0, map[location]uint32{}
	for _, v := range t.stages.order {
		t.inst = t.m.Definition(v.id)
		v.eachUsedLeaf(func(p *port) {
			if p.slot != program.ClipLow && p.slot != program.ClipHigh {
				return
			}
			at := location{v.stage, v.isOutput, p.slot, p.dword}
			if holder, isTaken := holders[at]; isTaken && holder != p.builtIn {
				t.fail("a vertex has at most %d clip and cull distances together", maxDistances)
			}
			holders[at] = p.builtIn
			if v.stage == program.Pixel {
				return
			}
			t.set("VertexHeaderSlots", entrySlot(program.ClipHigh)+1)
			if p.is(spirv.BuiltInCullDistance) && v.stage == program.Vertex {
				culls |= 1 << (4*int(program.ClipLow-p.slot) + p.dword)
			}
		})
	}
	if culls != 0 {
		t.set("CullDistanceMask", culls)
	}
}

// isInPatch reports whether the variable lies in the entry that a hull shader writes and a domain shader reads.
func (v *varying) isInPatch() bool {
	return v.stage == program.Hull && v.isOutput || v.stage == program.Domain && !v.isOutput
}

func (t *translator) settlePatches() {
	s := &t.stages
	for _, v := range s.order {
		if !v.isInPatch() {
			continue
		}
		v.root.eachLeaf(func(p *port) {
			if p.isPatch {
				s.patchConstants = max(s.patchConstants, int(p.slot)+1)
			} else {
				s.pointAttributes = max(s.pointAttributes, int(p.slot)+1)
			}
		})
		v.eachUsedLeaf(func(p *port) {
			if p.isInVertex() {
				s.pointHeader = max(s.pointHeader, entrySlot(p.slot)+1)
			}
		})
	}
	s.domain = cmp.Or(s.domain, s.impliedDomain())
	t.countControlPoints()
	t.set("TessInputControlPointCount", s.inputPoints)
	t.set("HSOutputControlPointCount", s.outputPoints)
	t.set("MaxNumOfOutputSignatureEntries", s.pointAttributes)
	t.set("MaxNumOfPatchConstantSignatureEntries", s.patchConstants)
	t.set("ControlPointHeaderSlots", s.pointHeader)
}

// impliedDomain goes by the factors that a hull shader writes. GLSL names the domain only in the next stage.
func (s *stageState) impliedDomain() uint32 {
	var outer, inner uint64
	for _, v := range s.order {
		if v.root.is(spirv.BuiltInTessLevelOuter) {
			outer |= v.used
		} else if v.root.is(spirv.BuiltInTessLevelInner) {
			inner |= v.used
		}
	}
	switch {
	case inner>>1 != 0:
		return spirv.ExecutionModeQuads
	case inner != 0 || outer>>2 != 0 && outer != allMembers:
		return spirv.ExecutionModeTriangles
	}
	return spirv.ExecutionModeIsolines
}

// countControlPoints settles the sizes of patches. GLSL leaves that of a stage's input to the pipeline, and declares
// arrays of the largest size. So a shader may state it in a specialization constant, by the name of Vulkan's state.
func (t *translator) countControlPoints() {
	s, stated := &t.stages, 0
	for i := range t.m.Insts {
		if inst := &t.m.Insts[i]; inst.Op == spirv.OpSpecConstant && t.names[inst.Result] == "patchControlPoints" {
			t.inst = inst
			stated = int(min(t.integer(inst.Result), maxPatchPoints+1))
			t.need(stated >= 1 && stated <= maxPatchPoints, "from 1 to 32 patchControlPoints")
		}
	}
	inputsOf := func(stage program.StageKind, usual int) (count int, isGuess bool) {
		for _, v := range s.order {
			switch {
			case v.stage != stage || !v.isArrayed || v.isOutput:
			case v.object.length < maxPatchPoints:
				return max(int(v.object.length), 1), false
			case v.picksAny && stage == program.Domain:
				usual = maxPatchPoints
			default:
				usual = max(usual, int(v.vertices))
			}
		}
		return usual, true
	}
	corners := [...]int{spirv.ExecutionModeTriangles: 3, spirv.ExecutionModeQuads: 4, spirv.ExecutionModeIsolines: 2}
	s.inputPoints, s.outputPoints = stated, cmp.Or(s.outputPoints, stated)
	if s.outputPoints == 0 {
		s.outputPoints, s.guessesOutputs = inputsOf(program.Domain, corners[s.domain])
	}
	if s.inputPoints == 0 {
		s.inputPoints, s.guessesInputs = inputsOf(program.Hull, s.outputPoints)
	}
}

// patchVertices is the built-in of that name. A shader that asks for it gets no guess.
func (t *translator) patchVertices(stage program.StageKind) *value {
	count, isGuess := t.stages.outputPoints, t.stages.guessesOutputs
	if stage == program.Hull {
		count, isGuess = t.stages.inputPoints, t.stages.guessesInputs
	}
	if isGuess {
		t.errorf("this shader reads the size of its patch, which only a pipeline would give it").
			WithNote("state it, as in: layout(constant_id = 0) const int patchControlPoints = 4;").Raise()
	}
	return word(uint32(count))
}

// verticesOf counts those that an arrayed variable really has.
func (s *stageState) verticesOf(v *varying) int {
	switch {
	case v.isInPatch():
		return s.outputPoints
	case v.stage == program.Hull:
		return s.inputPoints
	}
	return int(v.object.length)
}

// factorDword says where a patch's header has a tessellation level (Mesa's remap_tess_levels). Those that the domain
// lacks get the dwords that it leaves free, since a shader may read them back.
func (s *stageState) factorDword(p *port) int {
	outer, inner := [...]int{7, 6, 5, 4}, [...]int{3, 2}
	switch s.domain {
	case spirv.ExecutionModeTriangles:
		outer[3], inner[0] = inner[0], outer[3]
	case spirv.ExecutionModeIsolines:
		outer[0], outer[1] = outer[1], outer[0]
	}
	if p.is(spirv.BuiltInTessLevelInner) {
		return inner[p.dword]
	}
	return outer[p.dword]
}

// slotInPatch is where the patch's entry has a leaf. After two slots of factors come the constants, and then the points.
func (t *translator) slotInPatch(p *port, point *value) *value {
	const header = 2
	s := &t.stages
	within := s.pointHeader + int(p.slot)
	switch {
	case p.isTessLevel():
		return word(0)
	case p.isPatch:
		return word(uint32(header + p.slot))
	case p.slot < 0:
		within = entrySlot(p.slot)
	}
	start := t.binary("mul", point, word(uint32(s.pointHeader+s.pointAttributes)))
	return t.binary("add", start, word(uint32(header+s.patchConstants+within)))
}
