package interp

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// entry is a vertex, a patch or a geometry shader's output as the URB holds it. A shader can name
// its parts by meaning or by slot, so the interpreter keeps the hardware's layout.
type entry struct {
	// slots grows as it is written, up to limit. Those beyond it are zeros.
	slots []launch.Vec
	limit int
}

const (
	// headerSlots come before a patch's constants, and before a geometry shader's control data.
	headerSlots = 2
	firstFactor = 2
)

func slotOf(slots []launch.Vec, i int) (v launch.Vec) {
	if i >= 0 && i < len(slots) {
		v = slots[i]
	}
	return v
}

// padded gives count slots from first on.
func padded(slots []launch.Vec, first, count int) []launch.Vec {
	part := make([]launch.Vec, count)
	copy(part, slots[min(first, len(slots)):])
	return part
}

// dword finds a dword for the instruction v to write, counting from the start of a slot.
func (e *entry) dword(v *ir.Value, slot, i int) *uint32 {
	slot += i / 4
	if slot >= e.limit {
		diag.Fail(v.Pos, "out of bounds: write of slot %d of a URB entry that has %d", slot, e.limit)
	}
	e.slots = append(e.slots, make([]launch.Vec, max(slot+1-len(e.slots), 0))...)
	return &e.slots[slot][i%4]
}

// write stores the operands that mask has a bit for, from dword first of a slot on.
func (e *entry) write(v *ir.Value, slot, first int, mask uint64, values []uint32) {
	for i, value := range values {
		if mask>>i&1 != 0 {
			*e.dword(v, slot, first+i) = value
		}
	}
}

// builtInSlots is what the slots before a vertex's attributes hold, as far as there are any.
var builtInSlots = [...]program.Varying{program.Header, program.Position, program.ClipLow, program.ClipHigh}

// vertexOf reads an entry that has so many built-in slots, and so many attributes after them.
func vertexOf(slots []launch.Vec, builtIns, attributes int) draw.Vertex {
	v := draw.Vertex{Attributes: padded(slots, builtIns, attributes)}
	for i, part := range builtInSlots[:builtIns] {
		*v.Slot(part) = slotOf(slots, i)
	}
	return v
}

// vertexIn reads a vertex's entry.
func (p *pipeline) vertexIn(slots []launch.Vec) draw.Vertex {
	return vertexOf(slots, p.OutputHeader, max(len(slots)-p.OutputHeader, p.current.Outputs))
}

// pointStart is where a patch's entry has a control point.
func (p *pipeline) pointStart(point int) int {
	return headerSlots + p.PatchConstants + point*p.PointSlots()
}

// pointSlot is where it has an attribute of that.
func (p *pipeline) pointSlot(point, attribute int) int {
	return p.pointStart(point) + p.PointHeader + attribute
}

func (p *pipeline) patchIn(e *entry) draw.Patch {
	header := padded(e.slots, 0, headerSlots)
	patch := draw.Patch{
		Factors:   [6]uint32(append(header[0][firstFactor:], header[1][:]...)),
		Constants: padded(e.slots, headerSlots, p.PatchConstants),
	}
	for i := range p.OutputPoints {
		point := padded(e.slots, p.pointStart(i), p.PointSlots())
		patch.Points = append(patch.Points, vertexOf(point, p.PointHeader, p.PointAttributes))
	}
	return patch
}

func (p *pipeline) entryOf(patch *draw.Patch) entry {
	f := patch.Factors
	slots := append([]launch.Vec{{firstFactor: f[0], f[1]}, launch.Vec(f[2:])}, padded(patch.Constants, 0, p.PatchConstants)...)
	for _, point := range patch.Points {
		for _, part := range builtInSlots[:p.PointHeader] {
			slots = append(slots, point.Read(part))
		}
		slots = append(slots, padded(point.Attributes, 0, p.PointAttributes)...)
	}
	return entry{slots: slots}
}

// controlBits is how many a geometry shader's entry has for each vertex: a cut, or a stream's number.
func (p *pipeline) controlBits() int {
	switch {
	case p.current.Streams:
		return 2
	case p.current.Cuts:
		return 1
	}
	return 0
}

// emittedSlot is where a geometry shader's entry has a vertex.
func (p *pipeline) emittedSlot(vertex int) int {
	const bitsInTwoSlots = 256
	control := 2 * ir.AlignUp(p.controlBits()*p.MaxOutputVertices, bitsInTwoSlots) / bitsInTwoSlots
	return headerSlots + control + vertex*ir.AlignUp(p.OutputHeader+p.emittedAttributes(), 2)
}

func (p *pipeline) emittedAttributes() int { return max(p.current.Outputs, p.PointAttributes) }

// emitted follows the count of a geometry shader's vertices.
type emitted struct {
	// highest is one past the last that was written, which counts unless the shader has stated a count.
	highest int
	stated  bool
}

func (in *invocation) emittedVertices() []draw.Emitted {
	slots, count := in.entry.slots, in.highest
	if in.stated {
		count = int(slotOf(slots, 0)[0])
	}
	vertices := make([]draw.Emitted, min(count, in.MaxOutputVertices))
	for i := range vertices {
		vertices[i].Vertex = in.vertexIn(padded(slots, in.emittedSlot(i), in.OutputHeader+in.emittedAttributes()))
		at := i * in.controlBits()
		control := slotOf(slots, headerSlots+at/128)[at/32%4] >> (at % 32)
		if in.current.Streams {
			vertices[i].Stream = int(control & 3)
		} else {
			vertices[i].Cut = in.current.Cuts && control&1 != 0
		}
	}
	return vertices
}

// setControl gives a vertex its control bits.
func (in *invocation) setControl(v *ir.Value, vertex int, value uint32) {
	if at := vertex * in.controlBits(); vertex >= 0 && vertex < in.MaxOutputVertices {
		*in.entry.dword(v, headerSlots, at/32) |= value & (1<<in.controlBits() - 1) << (at % 32)
	}
}

func (in *invocation) inputVertex(v *ir.Value, i int) *draw.Vertex {
	if i >= len(in.inputs) {
		diag.Fail(v.Pos, "out of bounds: read of input vertex %d, of %d", int32(i), len(in.inputs))
	}
	return &in.inputs[i]
}

// inputSlot reads a slot of the entry that a shader's input is in.
func (in *invocation) inputSlot(v *ir.Value, vertex, slot int) launch.Vec {
	if in.current.kind == program.Domain {
		return slotOf(in.patch.slots, slot)
	}
	from := in.inputVertex(v, vertex)
	if slot < in.InputHeader {
		return from.Read(builtInSlots[slot])
	}
	return slotOf(from.Attributes, slot-in.InputHeader)
}

// readVertex runs an intrinsic that reads the URB.
func (in *invocation) readVertex(v *ir.Value, n []uint32) []uint32 {
	var low, high launch.Vec
	switch first := int(n[0]); v.Intrinsic() {
	case ir.HullInput, ir.GeometryInput:
		low = slotOf(in.inputVertex(v, first).Attributes, int(n[1]))
	case ir.ControlPointInput:
		low = slotOf(in.patch.slots, in.pointSlot(first, int(n[1])))
	case ir.PatchConstantInput:
		low = slotOf(in.patch.slots, headerSlots+first)
	case ir.URBRead:
		low, high = in.inputSlot(v, first, int(n[1])), in.inputSlot(v, first, int(n[1])+1)
	case ir.URBReadOutput:
		low, high = slotOf(in.entry.slots, first), slotOf(in.entry.slots, first+1)
	}
	return slices.Concat(low[:], high[:])
}

// writeVertex runs an intrinsic that writes the URB.
func (in *invocation) writeVertex(v *ir.Value, n []uint32) {
	below := func(operand, count int, what string) int {
		if int(n[operand]) >= count {
			diag.Fail(v.Pos, "out of bounds: write of %s %d, of %d", what, int32(n[operand]), count)
		}
		return int(n[operand])
	}
	switch v.Intrinsic() {
	case ir.Output:
		in.output(v, 0, n, n[6])
	case ir.GeometryOutput:
		if vertex := int(n[6]); vertex < in.MaxOutputVertices {
			if graphics.OutputType(n[4]) == graphics.Attribute {
				below(5, in.emittedAttributes(), "attribute")
			}
			in.output(v, in.emittedSlot(vertex), n, n[7])
			in.highest = max(in.highest, vertex+1)
		}
	case ir.URBWrite:
		in.entry.write(v, int(n[0]), 0, uint64(n[1]), n[2:])
		in.stated = in.stated || n[0] == 0 && n[1]&1 != 0
	case ir.ControlPointOutput:
		point := below(5, in.OutputPoints, "control point")
		attribute := below(4, in.PointAttributes, "attribute")
		in.entry.write(v, in.pointSlot(point, attribute), 0, uint64(n[6]), n[:4])
	case ir.PatchConstantOutput:
		in.entry.write(v, headerSlots+below(4, in.PatchConstants, "patch constant"), 0, uint64(n[5]), n[:4])
	case ir.TessFactorsOutput:
		in.entry.write(v, 0, firstFactor, ir.Mask(len(n)), n)
	case ir.EndPrimitive:
		if !in.current.Streams {
			in.setControl(v, int(n[0])-1, 1)
		}
	case ir.SetStream:
		in.setControl(v, int(n[1]), n[0])
	case ir.CutHeader:
		if !in.current.Streams {
			in.entry.write(v, headerSlots, 0, ir.Mask((in.MaxOutputVertices+31)/32), n[:len(n)-1])
		}
		*in.entry.dword(v, 0, 0) = n[len(n)-1]
		in.stated = true
	}
}

// headerDwords places the outputs that are one number.
var headerDwords = map[graphics.OutputType]int{graphics.Layer: 1, graphics.Viewport: 2, graphics.PointSize: 3}

// output writes a part of the vertex that starts at a slot. n is x, y, z, w, type and index.
func (in *invocation) output(v *ir.Value, slot int, n []uint32, mask uint32) {
	switch kind := graphics.OutputType(n[4]); {
	case kind == graphics.Attribute:
		in.entry.write(v, slot+in.OutputHeader+int(n[5]), 0, uint64(mask), n[:4])
	case int(kind) < in.OutputHeader: // the position and the clip distances are numbered as their slots
		in.entry.write(v, slot+int(kind), 0, uint64(mask), n[:4])
	case headerDwords[kind] != 0:
		*in.entry.dword(v, slot, headerDwords[kind]) = n[0]
	default:
		diag.Fail(v.Pos, "a %s shader has no output of type %d", in.current.kind, kind)
	}
}
