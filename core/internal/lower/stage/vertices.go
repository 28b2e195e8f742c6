package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Stages hand vertices on through the URB (unified return buffer), a memory on the chip. A vertex is an entry
// there, a thread names an entry by a handle from its payload, and an entry is a row of 16-byte slots. Fixed-function
// units read the first slots, so those have a set layout (Mesa's brw_compute_vue_map):
//
//	slot 0     a reserved dword, layer, viewport, point size
//	slot 1     the position
//	slots 2-3  eight clip distances, only if the module has any
//	then       attribute 0, attribute 1 and so on
//
// An attribute's slot depends on nothing but its number, so stages that are compiled apart agree. A vertex shader
// that writes its position and attribute 1 fills slots 1 and 3 of an entry of four.
//
// An input is either pushed, which makes it a parameter with a register for each component, or read by a message.
// An output is always a message (urb.go). The pass first surveys which slots are used and whether any index is
// computed, then lays out the payload and the entries for the stage (here, in patches.go and in geometry.go), and
// then rewrites each call.

// The fixed registers that vertex, geometry and multi-patch hull shaders have alike (Mesa's brw_thread_payload.cpp).
const (
	outputHandleRegister = 1
	// primitiveIDRegister is there only if the state asks for it, which a vertex shader's cannot.
	primitiveIDRegister = 2
	// instanceShift finds a geometry shader's instance in the top bits of its output handle.
	instanceShift = 27
)

// vertices lowers the four stages that pass vertices through the URB.
type vertices struct {
	*Shader
	writer
	survey
	// gathered has a variable for each dword of output, if they are all written at the end.
	gathered map[int]*ir.Value
	// handles is the first register with the handles of input vertices, and vertexCount their number.
	handles, vertexCount int
	// located has the addresses that this block has computed, so that writes can see that they are neighbours.
	located map[*ir.Value]locatedVertex

	emitted emitted
}

// locatedVertex is where an output vertex starts. fits is nil if it is sure to lie within the entry.
type locatedVertex struct {
	address
	fits *ir.Value
}

func (s *Shader) lowerVertices() {
	l := &vertices{Shader: s, writer: writer{held: map[int][4]*ir.Value{}}, located: map[*ir.Value]locatedVertex{}}
	l.byAddress = s.t.AddressesURB
	l.takeSurvey()
	state := &s.State
	state.InputEntry = vertexEntry(s.settings.InputHeader, l.endRead, l.readsIndirectly)
	state.OutputEntry = vertexEntry(s.settings.OutputHeader, l.endWritten, l.writesIndirectly)
	state.PrimitiveID = l.usage[graphics.PrimitiveID]
	switch state.Kind {
	case program.Vertex:
		l.layOutVertex()
	case program.Hull:
		l.layOutHull()
	case program.Domain:
		l.layOutDomain()
	default:
		l.layOutGeometry()
	}
	// With all its writes at the end, a thread's last message can end it.
	if (state.Kind == program.Vertex || state.Kind == program.Domain) && l.writesEarly && !l.writesIndirectly {
		l.gathered = map[int]*ir.Value{}
	}
	s.f.Rewrite(l.visit)
	if l.gathered != nil {
		l.writeGathered()
	}
}

// vertexEntry lists the slots of a vertex, up to end or to the last that it can have.
func vertexEntry(header, end int, whole bool) []program.Varying {
	if whole || end > header+graphics.MaxAttributes {
		end = header + graphics.MaxAttributes
	}
	headerSlots := []program.Varying{program.Header, program.Position, program.ClipLow, program.ClipHigh}
	return append(headerSlots[:header], attributes(end-header)...)
}

func attributes(count int) (list []program.Varying) {
	for n := range count {
		list = append(list, program.Varying(n))
	}
	return list
}

// afterPrimitiveIDs is the first register after the output handles and the optional primitive IDs.
func (l *vertices) afterPrimitiveIDs() int {
	if l.State.PrimitiveID {
		return primitiveIDRegister + 1
	}
	return primitiveIDRegister
}

// layOutVertex pushes the attributes that are used, as many as fit at four registers each.
func (l *vertices) layOutVertex() {
	const spare = 10 // more than maxPushed still leaves the last message its registers
	state := &l.State
	most := min(maxPushed, maxPushed+spare-l.runtimeRegisters) / 4
	slices.Sort(state.Inputs)
	state.Inputs = slices.Compact(state.Inputs)
	state.InputEntry = nil
	if len(state.Inputs) > most || l.readsIndirectly {
		state.Inputs = state.Inputs[:min(len(state.Inputs), most)]
		state.InputEntry = attributes(graphics.MaxAttributes)
		// The rest is read from the entry that the outputs overwrite, so those must wait for the end.
		l.writesEarly = true
		for v := range l.f.Instructions {
			if l.writesIndirectly && v.IsIntrinsic(ir.InputAttribute) && v.Args[0].Op != ir.OpConst {
				diag.Fail(v.Pos, "a vertex shader cannot compute the numbers of both its inputs and its outputs")
			}
		}
	}
	if l.usage[graphics.VertexID] || l.usage[graphics.InstanceID] {
		state.Inputs = append(state.Inputs, program.VertexIDs)
	}
	l.handle = l.fixedLanes(program.OutputHandle, ir.I32, outputHandleRegister)
	state.ConstantStart = outputHandleRegister + 1
}

// attributeOffset says where a component of a vertex shader's input lies among the pushed ones.
func (l *vertices) attributeOffset(slot program.Varying, c int) int {
	return (4*slices.Index(l.State.Inputs, slot) + c) * l.t.GRFBytes
}

func (l *vertices) readAttribute(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Args[0].Op != ir.OpConst {
		return results(b, v, 0, 4, l.readURB(b, l.handle, address{offset: v.Args[0]}))
	}
	first, count := inputComponents(v)
	if slot := first / 4; !slices.Contains(l.State.Inputs, program.Varying(slot)) {
		if l.gathered == nil {
			b = l.prologue // before any output can overwrite it
		}
		return results(b, v, first%4, count, l.readURB(b, l.handle, address{slot: slot}))
	}
	return results(b, v, first, count, func(c int) *ir.Value {
		return l.input(componentName("in", c), c, l.attributeOffset(program.Varying(c/4), c%4), graphics.PerVertex, true)
	})
}

func (l *vertices) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op.IsTerminator() {
		if v.Op == ir.OpRet && l.State.Kind == program.Geometry {
			l.writeControlData(b)
		}
		l.flush(b)
		clear(l.located)
	}
	if v.Op != ir.OpIntrinsic {
		return v
	}
	switch v.Intrinsic() {
	case ir.InputComponent, ir.InputAttribute:
		return l.readAttribute(b, v)
	case ir.SystemValue:
		return result(b, v, l.systemValue(b, graphics.Usage(v.Args[0].Imm)))
	case ir.ControlPointID:
		return l.controlPoint(b)
	case ir.URBRead:
		slots := l.slotsRead(v)
		dwords := l.read(b, v, address{}.plus(b, v.Args[1], 1), slots)
		return results(b, v, 0, 8, func(i int) *ir.Value {
			if i >= 4*slots {
				return ir.Undef(ir.Float)
			}
			return dwords(i)
		})
	case ir.HullInput, ir.GeometryInput:
		return results(b, v, 0, 4, l.read(b, v, address{slot: l.settings.InputHeader}.plus(b, v.Args[1], 1), 1))
	case ir.ControlPointInput:
		return results(b, v, 0, 4, l.read(b, v, l.controlPointAddress(b, v, v.Args[0], v.Args[1]), 1))
	case ir.PatchConstantInput:
		return results(b, v, 0, 4, l.read(b, v, l.patchConstantAddress(b, v, v.Args[0]), 1))
	case ir.URBReadOutput:
		l.flush(b)
		return results(b, v, 0, 8, l.readURB(b, l.handle, address{}.plus(b, v.Args[0], 1)))
	case ir.Barrier, ir.MemFence:
		// A barrier is dropped if the patch has no other thread to wait for.
		l.flush(b)
		if v.IsIntrinsic(ir.MemFence) || l.State.Patch.Threads() > 1 {
			return v
		}
	case ir.URBWrite:
		l.output(b, address{}.plus(b, v.Args[0], 1), v.Args[2:], v.Args[1], nil)
	case ir.Output:
		l.writeVertex(b, v, locatedVertex{})
	case ir.GeometryOutput:
		l.writeVertex(b, v, l.emitVertex(b, v))
	case ir.ControlPointOutput:
		l.output(b, l.controlPointAddress(b, v, v.Args[5], v.Args[4]), v.Args[:4], v.Args[6], nil)
	case ir.PatchConstantOutput:
		l.output(b, l.patchConstantAddress(b, v, v.Args[4]), v.Args[:4], v.Args[5], nil)
	case ir.TessFactorsOutput:
		l.output(b, address{}, append([]*ir.Value{nil, nil}, v.Args...), int32Const(tessFactorsMask), nil)
	case ir.EndPrimitive, ir.SetStream, ir.CutHeader:
		l.setControlData(b, v)
	default:
		return v
	}
	return nil
}

func (l *vertices) systemValue(b *ir.Builder, usage graphics.Usage) *ir.Value {
	switch kind := l.State.Kind; {
	case kind == program.Vertex:
		name, c := "vertex.id", 2
		if usage == graphics.InstanceID {
			name, c = "instance.id", 3
		}
		offset := l.attributeOffset(program.VertexIDs, c)
		return l.param(name, ir.I32, program.StageArgument{Area: program.InputArea, Offset: offset, Varying: true})
	case usage == graphics.InstanceID:
		return b.BinaryInt(ir.OpLShr, l.fixedLanes(program.OutputHandle, ir.I32, outputHandleRegister), instanceShift)
	case usage == graphics.ControlPoint:
		return l.controlPoint(b)
	case usage != graphics.PrimitiveID:
		d := int(usage - graphics.DomainU)
		return l.fixedLanes("uvw"[d:d+1], ir.Float, domainPointRegister+d)
	case kind == program.Geometry || l.State.Patch.MultiPatch:
		return l.fixedLanes("primitive.id", ir.I32, primitiveIDRegister)
	}
	return l.fixedDword("primitive.id", patchPrimitiveIDDword)
}

// read gives the dwords of an input, which starts at a slot of the vertex that v names first.
func (l *vertices) read(b *ir.Builder, v *ir.Value, from address, slots int) func(int) *ir.Value {
	if l.State.Kind == program.Domain {
		return l.readPatch(b, from, slots)
	}
	vertex := v.Args[0]
	if vertex.Op == ir.OpConst && vertex.Imm >= uint64(l.vertexCount) {
		diag.Fail(v.Pos, "there is no input vertex %d: the shader gets %d", vertex.Int(), l.vertexCount)
	}
	pushed := len(l.State.Inputs)
	if pushed == 0 || vertex.Op != ir.OpConst || from.offset != nil || from.slot+slots > l.firstRead+pushed {
		return l.readURB(b, l.inputHandle(b, vertex), from)
	}
	return func(i int) *ir.Value {
		component := 4*(int(vertex.Imm)*pushed+from.slot-l.firstRead) + i
		name := numbered("vertex", int(vertex.Imm)) + componentName(".slot", 4*from.slot+i)
		return l.input(name, component, component*l.t.GRFBytes, graphics.PerVertex, true)
	}
}

// inputHandle picks a vertex's handle from the payload, where each has a register or only a dword.
func (l *vertices) inputHandle(b *ir.Builder, vertex *ir.Value) *ir.Value {
	shared := l.State.Geometry.Instances > 1 || l.State.Kind == program.Hull && !l.State.Patch.MultiPatch
	of := func(n int) *ir.Value {
		if shared {
			return l.fixedDword(numbered("vertex", n), l.handles*l.t.NativeWidth()+n)
		}
		return l.fixedLanes(numbered("vertex", n), ir.I32, l.handles+n)
	}
	switch {
	case vertex.Op == ir.OpConst:
		return of(int(vertex.Imm))
	case shared && vertex.IsIntrinsic(ir.LaneID):
		return l.fixedLanes("own.vertex", ir.I32, l.handles)
	}
	handle := of(0)
	for n := 1; n < l.vertexCount; n++ {
		handle = b.Select(b.CompareInt(ir.EQ, vertex, int64(n)), of(n), handle)
	}
	return handle
}
