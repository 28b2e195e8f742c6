package stage

import (
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// vertices lowers the four stages that pass vertices through the URB, eight channels at a time.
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

type locatedVertex struct {
	address
	fits *ir.Value
}

// survey is what the layout of the payload and of the entries depends on.
type survey struct {
	calls [ir.NumIntrinsics]bool
	usage map[graphics.Usage]bool
	// The slots of an input vertex that are read at constant places lie from firstRead up to endRead.
	firstRead, endRead int
	// readsAnywhere and writesAnywhere say that a place is computed.
	readsAnywhere, writesAnywhere bool
	// endWritten bounds the slots of an output vertex, and writesEarly says that not all writes are in the last block.
	endWritten  int
	writesEarly bool
	// runtimeRegisters is the size of the driver's constants.
	runtimeRegisters int
}

func (s *Shader) lowerVertices() {
	l := &vertices{Shader: s, writer: writer{held: map[int][4]*ir.Value{}}, located: map[*ir.Value]locatedVertex{}}
	l.takeSurvey()
	state := &s.State
	state.InputEntry = vertexEntry(s.settings.InputHeader, l.endRead, l.readsAnywhere)
	state.OutputEntry = vertexEntry(s.settings.OutputHeader, l.endWritten, l.writesAnywhere)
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
	if (state.Kind == program.Vertex || state.Kind == program.Domain) && l.writesEarly && !l.writesAnywhere {
		l.gathered = map[int]*ir.Value{}
	}
	s.f.Rewrite(l.visit)
	if l.gathered != nil {
		l.writeGathered()
	}
}

func (l *vertices) takeSurvey() {
	l.usage, l.firstRead = map[graphics.Usage]bool{}, maxEntrySlots
	in, out := l.settings.InputHeader, l.settings.OutputHeader
	read := func(vertex, slot *ir.Value, first, count int) {
		if l.readsAnywhere = l.readsAnywhere || vertex.Op != ir.OpConst || slot.Op != ir.OpConst; slot.Op == ir.OpConst {
			first += int(min(slot.Imm, maxEntrySlots))
			l.firstRead, l.endRead = min(l.firstRead, first), max(l.endRead, first+count)
		}
	}
	write := func(v, slot *ir.Value, first, count int) {
		if l.writesAnywhere = l.writesAnywhere || slot.Op != ir.OpConst; slot.Op == ir.OpConst {
			l.endWritten = max(l.endWritten, first+int(min(slot.Imm, maxEntrySlots))+count)
		}
		l.writesEarly = l.writesEarly || v.Block != l.exit
	}
	for v := range l.f.Instructions {
		if v.Op != ir.OpIntrinsic {
			continue
		}
		switch l.calls[v.Intrinsic()] = true; v.Intrinsic() {
		case ir.InputComponent, ir.InputAttribute:
			if v.IsIntrinsic(ir.InputAttribute) && v.Args[0].Op != ir.OpConst {
				l.readsAnywhere = true
				break
			}
			first, _ := inputComponents(v)
			l.State.Inputs = append(l.State.Inputs, program.Varying(first/4))
		case ir.SystemValue:
			l.usage[graphics.Usage(constant(v, 0, "usage"))] = true
		case ir.RuntimeValue:
			l.runtimeRegisters = max(l.runtimeRegisters, constant(v, 0, "index")*dword/registerBytes+1)
		case ir.URBRead:
			read(v.Args[0], v.Args[1], 0, 2)
		case ir.HullInput, ir.GeometryInput:
			read(v.Args[0], v.Args[1], in, 1)
		case ir.Output, ir.GeometryOutput:
			if constant(v, 4, "type") == int(graphics.Attribute) {
				write(v, v.Args[5], out, 1)
			} else {
				write(v, number(0), 0, 0)
			}
		case ir.URBWrite:
			if mask := v.Args[1]; l.State.Kind == program.Geometry {
				l.endWritten = max(l.endWritten, out+l.settings.PointAttributes)
			} else if mask.Op == ir.OpConst && mask.Imm&0xF0 == 0 {
				write(v, v.Args[0], 0, 1)
			} else {
				write(v, v.Args[0], 0, 2)
			}
		}
	}
}

// vertexEntry lists the slots of a vertex, up to end or to the last that it can have.
func vertexEntry(header, end int, whole bool) []program.Varying {
	if whole || end > header+graphics.MaxAttributes {
		end = header + graphics.MaxAttributes
	}
	return append([]program.Varying{program.Header, program.Position, program.ClipLow, program.ClipHigh}[:header], attributes(end-header)...)
}

func attributes(count int) (list []program.Varying) {
	for n := range count {
		list = append(list, program.Varying(n))
	}
	return list
}

func (l *vertices) layOutVertex() {
	const spare = 10 // more than maxPushed still leaves the last message its registers
	state, most := &l.State, min(maxPushed, maxPushed+spare-l.runtimeRegisters)/4
	slices.Sort(state.Inputs)
	state.Inputs, state.InputEntry = slices.Compact(state.Inputs), nil
	if len(state.Inputs) > most || l.readsAnywhere {
		// The rest is read from the entry that the outputs overwrite, so those must wait for the end.
		state.Inputs, state.InputEntry, l.writesEarly = state.Inputs[:min(len(state.Inputs), most)], attributes(graphics.MaxAttributes), true
		for v := range l.f.Instructions {
			if l.writesAnywhere && v.IsIntrinsic(ir.InputAttribute) && v.Args[0].Op != ir.OpConst {
				diag.Fail(v.Pos, "a vertex shader cannot compute the numbers of both its inputs and its outputs")
			}
		}
	}
	if l.usage[graphics.VertexID] || l.usage[graphics.InstanceID] {
		state.Inputs = append(state.Inputs, program.VertexIDs)
	}
	state.ConstantStart, l.handle = 2, l.fixedLanes(program.OutputHandle, ir.I32, 1)
}

// attribute is a component of a vertex shader's input.
func (l *vertices) attribute(slot program.Varying, c int) (offset int) {
	return (4*slices.Index(l.State.Inputs, slot) + c) * registerBytes
}

func (l *vertices) readAttribute(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Args[0].Op != ir.OpConst {
		return results(b, v, 0, 4, readURB(b, l.handle, address{offset: v.Args[0]}))
	}
	first, count := inputComponents(v)
	if slot := first / 4; !slices.Contains(l.State.Inputs, program.Varying(slot)) {
		if l.gathered == nil {
			b = l.prologue
		}
		return results(b, v, first%4, count, readURB(b, l.handle, address{slot: slot}))
	}
	return results(b, v, first, count, func(c int) *ir.Value {
		return l.input(componentName("in", c), c, l.attribute(program.Varying(c/4), c%4), graphics.PerVertex, true)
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
		return results(b, v, 0, 8, l.read(b, v, address{}.plus(b, v.Args[1], 1), 2))
	case ir.HullInput, ir.GeometryInput:
		return results(b, v, 0, 4, l.read(b, v, address{slot: l.settings.InputHeader}.plus(b, v.Args[1], 1), 1))
	case ir.ControlPointInput:
		return results(b, v, 0, 4, l.read(b, v, l.inPoint(b, v, v.Args[0], v.Args[1]), 1))
	case ir.PatchConstantInput:
		return results(b, v, 0, 4, l.read(b, v, l.inConstants(b, v, v.Args[0]), 1))
	case ir.URBReadOutput:
		l.flush(b)
		return results(b, v, 0, 8, readURB(b, l.handle, address{}.plus(b, v.Args[0], 1)))
	case ir.Barrier, ir.MemFence:
		if l.flush(b); v.IsIntrinsic(ir.MemFence) || l.State.Patch.Threads() > 1 {
			return v
		}
	case ir.URBWrite:
		l.output(b, address{}.plus(b, v.Args[0], 1), v.Args[2:], v.Args[1], nil)
	case ir.Output:
		l.writeVertex(b, v, locatedVertex{})
	case ir.GeometryOutput:
		l.writeVertex(b, v, l.emit(b, v))
	case ir.ControlPointOutput:
		l.output(b, l.inPoint(b, v, v.Args[5], v.Args[4]), v.Args[:4], v.Args[6], nil)
	case ir.PatchConstantOutput:
		l.output(b, l.inConstants(b, v, v.Args[4]), v.Args[:4], v.Args[5], nil)
	case ir.TessFactorsOutput:
		l.output(b, address{}, append([]*ir.Value{nil, nil}, v.Args...), number(0xFC), nil)
	case ir.EndPrimitive, ir.SetStream, ir.CutHeader:
		l.control(b, v)
	default:
		return v
	}
	return nil
}

func (l *vertices) systemValue(b *ir.Builder, usage graphics.Usage) *ir.Value {
	const instanceShift = 27
	switch kind := l.State.Kind; {
	case kind == program.Vertex:
		name, c := "vertex.id", 2
		if usage == graphics.InstanceID {
			name, c = "instance.id", 3
		}
		return l.param(name, ir.I32, program.StageArgument{Area: program.InputArea, Offset: l.attribute(program.VertexIDs, c), Varying: true})
	case usage == graphics.InstanceID:
		return b.BinaryInt(ir.OpLShr, l.handle, instanceShift)
	case usage == graphics.ControlPoint:
		return l.controlPoint(b)
	case usage != graphics.PrimitiveID:
		d := int(usage - graphics.DomainU)
		return l.fixedLanes("uvw"[d:d+1], ir.Float, 1+d)
	case kind == program.Geometry || l.State.Patch.EightPatches:
		return l.fixedLanes("primitive.id", ir.I32, 2)
	}
	return l.fixedDword("primitive.id", 1)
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
		return readURB(b, l.inputHandle(b, vertex), from)
	}
	return func(i int) *ir.Value {
		component := 4*(int(vertex.Imm)*pushed+from.slot-l.firstRead) + i
		name := numbered("vertex", int(vertex.Imm)) + componentName(".slot", 4*from.slot+i)
		return l.input(name, component, component*registerBytes, graphics.PerVertex, true)
	}
}

// inputHandle picks a vertex's handle from the payload, where each has a register or only a dword.
func (l *vertices) inputHandle(b *ir.Builder, vertex *ir.Value) *ir.Value {
	shared := l.State.Geometry.Instances > 1 || l.State.Kind == program.Hull && !l.State.Patch.EightPatches
	of := func(n int) *ir.Value {
		if shared {
			return l.fixedDword(numbered("vertex", n), l.handles*registerBytes/dword+n)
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

// headerDwords says where a vertex's first slot has the outputs that are scalars.
var headerDwords = [...]int{graphics.Layer: 1, graphics.Viewport: 2, graphics.PointSize: 3}

func (l *vertices) writeVertex(b *ir.Builder, v *ir.Value, vertex locatedVertex) {
	to, data, mask := vertex.address, v.Args[:4], v.Args[len(v.Args)-1]
	switch kind := graphics.OutputType(v.Args[4].Imm); {
	case kind == graphics.Attribute:
		to.slot += l.settings.OutputHeader
		to = to.plus(b, v.Args[5], 1)
	case kind > graphics.ClipHigh:
		data, mask = slices.Repeat(data[:1], 4), number(1<<headerDwords[kind])
	case int(kind) >= l.settings.OutputHeader:
		diag.Fail(v.Pos, "the type of an output of clip distances must be written as a constant")
	default:
		to.slot += int(kind)
	}
	l.output(b, to, floats(b, v, data...), mask, vertex.fits)
}

func (l *vertices) output(b *ir.Builder, to address, data []*ir.Value, mask, condition *ir.Value) {
	if l.gathered == nil || to.offset != nil {
		l.write(b, to, data, mask, condition)
		return
	}
	for i, x := range data {
		at := 4*to.slot + i
		if mask.Op == ir.OpConst && mask.Imm>>i&1 == 0 {
			continue
		}
		if l.gathered[at] == nil {
			l.gathered[at] = l.variable(componentName("slot", at), ir.Zero(ir.Float))
		}
		b.Store(b.Select(b.CompareInt(ir.NE, b.BinaryInt(ir.OpAnd, mask, 1<<i), 0), x, load(b, l.gathered[at])), l.gathered[at], dword)
	}
}

func (l *vertices) writeGathered() {
	ret := l.exit.Terminator()
	l.exit.Instrs = l.exit.Instrs[:len(l.exit.Instrs)-1]
	b := ir.NewBuilder(l.exit, ret.Pos)
	for dwords := slices.Sorted(maps.Keys(l.gathered)); len(dwords) > 0; {
		slot, data, mask := dwords[0]/4, make([]*ir.Value, 4), 0
		for ; len(dwords) > 0 && dwords[0]/4 == slot; dwords = dwords[1:] {
			data[dwords[0]%4], mask = load(b, l.gathered[dwords[0]]), mask|1<<(dwords[0]%4)
		}
		l.write(b, address{slot: slot}, data, number(mask), nil)
	}
	l.flush(b)
	l.exit.Instrs = append(l.exit.Instrs, ret)
}
