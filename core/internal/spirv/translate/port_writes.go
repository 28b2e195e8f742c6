package translate

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// The dialect's types of output. The position and the clip distances are numbered as their slots are.
const (
	attributeOutput = 0
	depthOutput     = 4
)

// headerOutputs has the type for each dword of a vertex's header.
var headerOutputs = [...]uint32{layerDword: 7, viewportDword: 6, pointSizeDword: 8}

// outputs collects values by the slots that they go to, so that each slot takes one call.
type outputs struct {
	stage program.StageKind
	slots []*outputSlot
}

type outputSlot struct {
	// leaf is the first that was added.
	leaf *port
	// dwords has nil for what is not written. Only the tessellation factors take more than four.
	dwords [8]*value
}

// add takes a value apart. It recurses as deep as the type nests.
func (o *outputs) add(t *translator, p *port, v *value) {
	for i, member := range p.members {
		o.add(t, member, t.part(v, i))
	}
	if p.members != nil {
		return
	}
	at := slices.IndexFunc(o.slots, func(s *outputSlot) bool {
		return s.leaf.slot == p.slot && (p.slot != program.Unused || s.leaf.builtIn == p.builtIn)
	})
	if at < 0 {
		at = len(o.slots)
		o.slots = append(o.slots, &outputSlot{leaf: p})
	}
	first := p.dword
	if p.isTessLevel() {
		first = t.stages.factorDword(p)
	}
	copy(o.slots[at].dwords[first:], t.dwordsOf(v, p.typ))
}

// dwordsOf widens or splits a scalar of the type y into floats, which stand for the bits of any dword.
func (t *translator) dwordsOf(v *value, y *typ) []*value {
	switch {
	case y.dwords() == 2:
		return t.parts(t.cast("bitcast", v, vectorOf(floatType, 2)))
	case y.kind != floatKind && y.format.Signed:
		v = t.cast("bitcast", t.resize("sext", v, wordType), floatType)
	case y.kind != floatKind:
		v = t.cast("bitcast", t.resize("zext", v, wordType), floatType)
	case y.format.Bits < 32:
		v = t.cast("fpext", v, floatType)
	}
	return []*value{v}
}

// operands gives the first dwords, with zeros for those that the mask leaves out.
func (s *outputSlot) operands(count int) (dwords []*value, mask *value) {
	var bits uint32
	for i, v := range s.dwords[:count] {
		if v == nil {
			v = single(0)
		} else {
			bits |= 1 << i
		}
		dwords = append(dwords, v)
	}
	return dwords, word(bits)
}

// handOn writes the outputs of a vertex or of a pixel. vertex is its number in a geometry shader, and otherwise nil.
func (o *outputs) handOn(t *translator, vertex *value) {
	call := func(dwords []*value, kind, index uint32, mask *value) {
		if vertex == nil {
			t.genISA(voidType, "OUTPUT", append(dwords, word(kind), word(index), mask)...)
		} else {
			t.genISA(voidType, "OUTPUTGS", append(dwords, word(kind), word(index), vertex, mask)...)
		}
	}
	alone := func(v *value, kind uint32) { call([]*value{v, single(0), single(0), single(0)}, kind, 0, word(1)) }
	for _, s := range o.slots {
		dwords, mask := s.operands(4)
		switch leaf, isPixel := s.leaf, o.stage == program.Pixel; {
		case leaf.slot >= 0:
			call(dwords, attributeOutput, uint32(leaf.slot), mask)
		case isPixel && leaf.is(spirv.BuiltInFragDepth):
			alone(dwords[0], depthOutput)
		case isPixel && leaf.is(spirv.BuiltInSampleMask):
			t.applySampleMask(dwords[0])
		case !isPixel && leaf.slot == program.Header:
			for i, v := range s.dwords[:4] {
				if v != nil {
					alone(v, headerOutputs[i])
				}
			}
		case !isPixel && leaf.isInVertex():
			call(dwords, uint32(entrySlot(leaf.slot)), 0, mask)
		case !isPixel && leaf.is(spirv.BuiltInPrimitiveShadingRateKHR):
			// A draw keeps the pipeline's rate, as Vulkan does unless it is told to combine them.
		default:
			t.refuseOutput(leaf, o.stage)
		}
	}
}

func (p *port) isInVertex() bool { return p.slot <= program.Header && p.slot >= program.ClipHigh }

func (t *translator) refuseOutput(p *port, stage program.StageKind) {
	t.fail("the built-in output %s is not supported in a %s shader", spirv.KindBuiltIn.Name(p.builtIn), stage)
}

// applySampleMask drops a pixel whose one sample is masked. OpenGL looks at the mask only if there are several.
func (t *translator) applySampleMask(mask *value) {
	if !t.stages.isOpenGL {
		t.discardIf(t.compare("eq", t.binary("and", t.cast("bitcast", mask, wordType), word(1)), word(0)))
	}
}

// store writes a hull shader's output. An index that is computed decides the masks.
func (r portReference) store(t *translator, v *value) {
	if !r.isOutput {
		t.fail("%s cannot write to the input %s", t.inst.Op, t.spell(r.id))
	}
	if r.isWholeArray() {
		for i := range min(int(r.object.length), t.stages.outputPoints) {
			r.member(t, word(uint32(i))).store(t, t.part(v, i))
		}
		return
	}
	for _, c := range r.choices {
		o := &outputs{stage: r.stage}
		o.add(t, c.port, v)
		for _, s := range o.slots {
			t.writePatch(s, r.vertex, c.condition)
		}
	}
}

func (t *translator) writePatch(s *outputSlot, point, condition *value) {
	dwords, mask := s.operands(len(s.dwords))
	if condition != nil {
		mask = t.pick(condition, mask, word(0))
	}
	switch leaf, attribute := s.leaf, word(uint32(s.leaf.slot)); {
	case leaf.slot >= 0 && leaf.isPatch:
		t.genISA(voidType, "PatchConstantOutput", append(dwords[:4], attribute, mask)...)
	case leaf.slot >= 0 && point != nil:
		t.genISA(voidType, "OutputTessControlPoint", append(dwords[:4], attribute, point, mask)...)
	case leaf.isTessLevel() || leaf.isInVertex() && point != nil:
		t.genISA(voidType, "URBWrite", append([]*value{t.slotInPatch(leaf, point), mask}, dwords...)...)
	default:
		t.refuseOutput(leaf, program.Hull)
	}
}
