package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// maxThreadGroup bounds the work-items in a compute shader's group.
const maxThreadGroup = 1024

// shaderState is what a driver sets up for a graphics shader, beyond what a kernel gets.
type shaderState struct {
	*program.Stage
	draw      *launch.Draw
	resources *draw.Resources
	// table is the binding table, with nil for an empty entry.
	table [256]*program.Resource
	urb   urb
}

// bindShader is what [newDispatch] does for a kernel. The pushed constants are the cross-thread data.
func (d *dispatch) bindShader(p *program.Program, l *launch.Draw, resources *draw.Resources) error {
	d.shader = &shaderState{Stage: d.kernel.Stage, draw: l, resources: resources}
	d.space = launch.Range{Dimensions: 3, Local: [3]int{1, 1, 1}}
	if d.shader.Kind == program.Compute {
		d.walk.order = walkOrders[0]
		d.space.Local = d.kernel.RequiredGroupSize
		d.load = (*thread).loadPayload
	}
	size := d.space.Local
	if slices.Min(size[:]) < 1 || slices.Max(size[:]) > maxThreadGroup || d.space.GroupSize() > maxThreadGroup {
		return fmt.Errorf("a thread group of %v does not have 1 to %d members", size, maxThreadGroup)
	}
	return inTurn(
		d.checkResources,
		d.checkStage,
		d.bindResources,
		d.pushConstants,
		func() error { return d.placeBuffers(p.Buffers) },
		func() error { return d.bindArguments(nil) },
		func() error { return d.link(p) },
	)
}

// Limits on a stage's state, which are the hardware's or above them.
const (
	maxEntrySlots     = 64
	maxPatchPoints    = 32
	maxInstances      = 32
	maxOutputVertices = 1024
)

func (d *dispatch) checkStage() error {
	s := d.shader
	simd, narrowest := d.kernel.SIMD, d.target.NativeWidth()
	isOutsideHeader := func(dword int) bool { return dword < 0 || dword >= 4*patchHeaderSlots }
	switch factors := s.Patch.FactorDwords; {
	case !d.target.CanDraw():
		return errors.New(d.target.Name + " has no graphics pipeline")
	case simd < narrowest || simd > narrowest && !s.HasChoiceOfWidth():
		return fmt.Errorf("the stage does not run at SIMD%d", simd)
	case s.Kind == program.Hull && !s.Patch.MultiPatch && !d.target.HasSinglePatch:
		return errors.New("a hull shader on " + d.target.Name + " has a patch in each channel")
	case factors != nil && len(factors) != len(usualFactorDwords) || slices.ContainsFunc(factors, isOutsideHeader):
		return fmt.Errorf("the tessellation factors cannot lie in the dwords %v", factors)
	}
	return checkBounds([]bound{
		{"the first register of constants", s.ConstantStart, 0, d.kernel.GRFCount},
		{"the number of constant registers", s.ConstantRegisters, 0, d.kernel.GRFCount - s.ConstantStart},
		{"the size of an input vertex", len(s.InputEntry), 0, maxEntrySlots},
		{"the size of an output vertex", len(s.OutputEntry), 0, maxEntrySlots},
		{"the number of input control points", s.Patch.InputPoints, 0, maxPatchPoints},
		{"the number of output control points", s.Patch.OutputPoints, 0, maxPatchPoints},
		{"the number of patch constants", s.Patch.Constants, 0, maxEntrySlots},
		{"the pushed part of a patch", s.Patch.PushedSlots, 0, 2 * d.kernel.GRFCount},
		{"the number of input vertices", s.Geometry.InputVertices, 0, maxPatchPoints},
		{"the number of output vertices", s.Geometry.MaxOutputVertices, 0, maxOutputVertices},
		{"the static number of output vertices", s.Geometry.StaticVertices, 0, s.Geometry.MaxOutputVertices},
		{"the number of instances", s.Geometry.Instances, 0, maxInstances},
		{"the size of the control header", s.Geometry.ControlSlots, 0, maxEntrySlots},
	})
}

// bindResources fills the binding table. A resource that the draw lacks is a fault only if it is used.
func (d *dispatch) bindResources() error {
	s := d.shader
	for i := range s.Resources {
		r := &s.Resources[i]
		noSuchTarget := r.Kind == program.RenderTarget && r.Number >= draw.MaxTargets
		if r.Index < 0 || r.Index >= len(s.table) || r.Number < 0 || noSuchTarget {
			return fmt.Errorf("the binding table ties entry %d to resource %d", r.Index, r.Number)
		}
		s.table[r.Index] = r
		d.surfaces[r.Index], _ = s.buffer(r)
	}
	return nil
}

// buffer gives nil for a resource of another kind.
func (s *shaderState) buffer(r *program.Resource) (*launch.Block, error) {
	switch r.Kind {
	case program.ConstantBuffer:
		return s.resources.ConstantBuffer(r.Number)
	case program.WritableBuffer:
		return s.resources.Buffer(r.Number)
	}
	return nil, nil
}

// resourceAt returns a shader's entry of the binding table if it has this kind, or else nil.
func (d *dispatch) resourceAt(index uint8, kind program.ResourceKind) *program.Resource {
	if d.shader == nil || d.shader.table[index] == nil || d.shader.table[index].Kind != kind {
		return nil
	}
	return d.shader.table[index]
}

// failUnbound reports a message to an entry of the binding table that has no buffer.
func (t *thread) failUnbound(index uint8) {
	if t.shader != nil && t.shader.table[index] != nil {
		_, err := t.shader.buffer(t.shader.table[index])
		t.failIf(err)
	}
	t.fail(BadAccess, "entry %d of the binding table names no buffer", index)
}

func (t *thread) failIf(err error) {
	if err != nil {
		t.fail(BadAccess, "%v", err)
	}
}

func (d *dispatch) pushConstants() error {
	s := d.shader
	d.crossThread = make([]byte, s.ConstantRegisters*d.target.GRFBytes)
	for _, r := range s.Pushed {
		if r.At < 0 || r.Size < 0 || r.At > len(d.crossThread)-r.Size {
			return fmt.Errorf("%d bytes are pushed at byte %d of %d registers", r.Size, r.At, s.ConstantRegisters)
		}
		if r.Buffer == program.Literals {
			copy(d.crossThread[r.At:][:r.Size], s.Literals)
			continue
		}
		if err := s.resources.ReadConstants(d.crossThread[r.At:][:r.Size], r.Buffer, int64(r.Offset)); err != nil {
			return err
		}
	}
	return nil
}

// payloadWriter writes a graphics thread's payload, one register after another.
type payloadWriter struct {
	*thread
	// next is the byte to write, counted from r0.
	next int
}

// startPayload enables some channels, and returns the bytes of r0 for the stage to complete.
func (t *thread) startPayload(active uint32) (payloadWriter, []byte) {
	t.setMasks(active, active)
	t.handles = t.handles[:0]
	f := payloadWriter{thread: t}
	return f, f.header()
}

// header takes a register with what r0 has in every stage.
func (f *payloadWriter) header() []byte {
	header := f.register()
	le.PutUint32(header[4*r0ScratchDword:], f.scratchPointer())
	if f.target.SamplerPointerHasFlags {
		// These bits are the size of scratch. They are set so that code which passes them to the sampler is caught.
		le.PutUint32(header[4*gen.SamplerPointerDword:], 1)
	}
	return header
}

// bytes takes so many bytes of the payload.
func (f *payloadWriter) bytes(size int) []byte {
	f.next += size
	if f.next > f.kernel.GRFCount*f.target.GRFBytes {
		f.fail(Illegal, "the payload does not fit in %d registers", f.kernel.GRFCount)
	}
	return f.define(atGRF+f.next-size, size)
}

// register takes a register of zeros.
func (f *payloadWriter) register() []byte {
	data := f.bytes(f.target.GRFBytes)
	clear(data)
	return data
}

// dwords writes n values, and leaves the rest of the last register undefined.
func (f *payloadWriter) dwords(n int, value func(i int) uint32) {
	data := f.bytes(4 * n)
	for i := range n {
		le.PutUint32(data[4*i:], value(i))
	}
	f.next = alignUp(f.next, f.target.GRFBytes)
}

// constants ends the fixed registers, and writes the pushed constants.
func (f *payloadWriter) constants() {
	start := f.shader.ConstantStart * f.target.GRFBytes
	if f.next > start {
		f.fail(Illegal, "the constants start at r%d, among the %d fixed registers",
			f.shader.ConstantStart, f.next/f.target.GRFBytes)
	}
	f.next = start
	copy(f.bytes(f.shader.ConstantRegisters*f.target.GRFBytes), f.crossThread)
}

// maxVertexLanes is the most vertices, patches or primitives that a thread takes on any GPU.
const maxVertexLanes = 16

// slotsByLane writes a register for each component of the pushed slots, with a vertex in each lane.
func (f *payloadWriter) slotsByLane(lanes int, slot func(lane int, v program.Varying) launch.Vec) {
	for _, v := range f.shader.Inputs {
		var values [maxVertexLanes]launch.Vec
		for lane := range lanes {
			values[lane] = slot(lane, v)
		}
		for c := range 4 {
			f.dwords(lanes, func(lane int) uint32 { return values[lane][c] })
		}
	}
}

// packedSlots writes the pushed slots of vertices that all lanes share, a dword for each component.
func (f *payloadWriter) packedSlots(vertices []draw.Vertex) {
	inputs := f.shader.Inputs
	f.dwords(4*len(inputs)*len(vertices), func(i int) uint32 {
		return vertices[i/4/len(inputs)].Read(inputs[i/4%len(inputs)])[i%4]
	})
}
