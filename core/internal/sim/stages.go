package sim

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// This file has the payloads and the URB entries of the four stages that work on vertices. Mesa reads the same
// layouts in brw_thread_payload.cpp, and testkit/mesa runs its code on them.

const (
	// patchHeaderSlots holds the tessellation factors.
	patchHeaderSlots = 2
	// vertexCountSlots starts a geometry shader's entry.
	vertexCountSlots = 2
)

var usualFactorDwords = []int{2, 3, 4, 5, 6, 7}

func (s *shaderState) factorDwords() []int {
	if s.Patch.FactorDwords == nil {
		return usualFactorDwords
	}
	return s.Patch.FactorDwords
}

// lanesOf gives the first of the things that the n-th thread takes, one in each channel, and how many they are.
func (d *dispatch) lanesOf(n, things int) (first, lanes int) {
	return n * d.kernel.SIMD, min(d.kernel.SIMD, things-n*d.kernel.SIMD)
}

// series writes a register with first in lane 0, and step more in each further lane.
func (f *payloadWriter) series(lanes, first, step int) {
	f.dwords(lanes, func(lane int) uint32 { return uint32(first + lane*step) })
}

// entryHandles is series for the handles of the entries with those numbers.
func (f *payloadWriter) entryHandles(lanes, first, step int) {
	f.dwords(lanes, func(lane int) uint32 { return f.handleOf(first + lane*step) })
}

// byChannels is a batch with one of so many things in each channel.
func (d *dispatch) byChannels(things int, what string, load func(t *thread, first, lanes int)) batch {
	return batch{
		threads: divideUp(things, d.kernel.SIMD),
		load: func(t *thread, n int) {
			first, lanes := d.lanesOf(n, things)
			load(t, first, lanes)
		},
		place: func(n int) string { return fmt.Sprintf("the thread that starts at %s %d", what, n*d.kernel.SIMD) },
	}
}

func (s *shaderState) outputVertices(first, count int) []draw.Vertex {
	vertices := make([]draw.Vertex, count)
	for i := range vertices {
		vertices[i] = loadVertex(s.urb.entries[first+i].written, s.OutputEntry)
	}
	return vertices
}

func (e *engine) Vertices(attributes [][]launch.Vec) ([]draw.Vertex, error) {
	d := e.stages[program.Vertex]
	s := d.shader
	s.urb.reset()
	entries, err := s.urb.add(len(attributes), len(s.InputEntry), len(s.OutputEntry))
	if err != nil {
		return nil, err
	}
	input := func(id int, v program.Varying) launch.Vec {
		if v == program.VertexIDs {
			return launch.Vec{2: uint32(id)}
		}
		return (&draw.Vertex{Attributes: attributes[id]}).Read(v)
	}
	for id := range attributes {
		for slot, v := range s.InputEntry {
			s.urb.entries[entries+id].given[slot] = input(id, v)
		}
	}
	err = e.run(d, d.byChannels(len(attributes), "vertex", func(t *thread, first, lanes int) {
		f, _ := t.startPayload(lowBits(lanes))
		f.entryHandles(lanes, entries+first, 1)
		f.constants()
		f.slotsByLane(lanes, func(lane int, v program.Varying) launch.Vec { return input(first+lane, v) })
	}))
	return s.outputVertices(entries, len(attributes)), err
}

// hullControls is r0.2 of a hull shader's thread.
func (t *thread) hullControls(instance int) uint32 {
	return uint32(instance<<t.target.HullInstance.Shift | t.barrierField()<<t.target.HullBarrier.Shift)
}

// Patches runs an instance of the shader for each output point of a thread's patches, or for eight points of one.
func (e *engine) Patches(patches [][]draw.Vertex) ([]draw.Patch, error) {
	d := e.stages[program.Hull]
	s, points := d.shader, len(patches[0])
	s.urb.reset()
	inputs, err := s.urb.addVertices(patches, s.InputEntry)
	if err != nil {
		return nil, err
	}
	outputs, err := s.urb.add(len(patches), 0, s.pointSlot(s.Patch.OutputPoints, s.OutputEntry))
	if err != nil {
		return nil, err
	}
	each, instances := 1, max(divideUp(s.Patch.OutputPoints, d.kernel.SIMD), 1)
	if s.Patch.MultiPatch {
		each, instances = d.kernel.SIMD, max(s.Patch.OutputPoints, 1)
	}
	load := func(t *thread, n int) {
		first, lanes := n/instances, d.kernel.SIMD
		if s.Patch.MultiPatch {
			first, lanes = d.lanesOf(n/instances, len(patches))
		}
		f, header := t.startPayload(lowBits(lanes))
		le.PutUint32(header[4*2:], t.hullControls(n%instances))
		if s.Patch.MultiPatch {
			f.entryHandles(lanes, outputs+first, 1)
			f.primitivesByLane(patches, first, lanes, inputs, true)
			return
		}
		le.PutUint32(header, t.handleOf(outputs+first))
		le.PutUint32(header[4:], uint32(first))
		f.entryHandles(points, inputs+first*points, 1)
		f.constants()
		f.packedSlots(patches[first])
	}
	err = e.run(d, batch{divideUp(len(patches), each) * instances, instances, load, func(n int) string {
		return fmt.Sprintf("instance %d of the thread that starts at patch %d", n%instances, n/instances*each)
	}})
	result := make([]draw.Patch, len(patches))
	for i := range result {
		result[i] = s.loadPatch(s.urb.entries[outputs+i].written)
	}
	return result, err
}

// primitivesByLane ends a payload that has a patch or a primitive in each lane. inputs is the entry
// of the first vertex of all.
func (f *payloadWriter) primitivesByLane(primitives [][]draw.Vertex, first, lanes, inputs int, withHandles bool) {
	vertices := len(primitives[0])
	if f.shader.PrimitiveID {
		f.series(lanes, first, 1)
	}
	for i := 0; withHandles && i < vertices; i++ {
		f.entryHandles(lanes, inputs+first*vertices+i, vertices)
	}
	f.constants()
	for i := range vertices {
		f.slotsByLane(lanes, func(lane int, v program.Varying) launch.Vec { return primitives[first+lane][i].Read(v) })
	}
}

// pointSlot is where a control point starts in a patch's entry.
func (s *shaderState) pointSlot(point int, layout []program.Varying) int {
	return patchHeaderSlots + s.Patch.Constants + point*len(layout)
}

func (s *shaderState) loadPatch(slots []launch.Vec) draw.Patch {
	patch := draw.Patch{Constants: slots[patchHeaderSlots:][:s.Patch.Constants:s.Patch.Constants]}
	for i, dword := range s.factorDwords() {
		patch.Factors[i] = slots[dword/4][dword%4]
	}
	for point := range s.Patch.OutputPoints {
		patch.Points = append(patch.Points, loadVertex(slots[s.pointSlot(point, s.OutputEntry):], s.OutputEntry))
	}
	return patch
}

func (s *shaderState) storePatch(slots []launch.Vec, patch *draw.Patch) {
	for i, dword := range s.factorDwords() {
		slots[dword/4][dword%4] = patch.Factors[i]
	}
	copy(slots[patchHeaderSlots:][:s.Patch.Constants], patch.Constants)
	for point := range patch.Points {
		storeVertex(slots[s.pointSlot(point, s.InputEntry):], &patch.Points[point], s.InputEntry)
	}
}

func (e *engine) DomainPoints(patch *draw.Patch, points []launch.Vec) ([]draw.Vertex, error) {
	d := e.stages[program.Domain]
	s := d.shader
	s.urb.reset()
	size := s.pointSlot(max(len(patch.Points), s.Patch.InputPoints, s.Patch.OutputPoints), s.InputEntry)
	input, err := s.urb.add(1, max(size, s.Patch.PushedSlots), 0)
	if err != nil {
		return nil, err
	}
	slots := s.urb.entries[input].given
	s.storePatch(slots, patch)
	outputs, err := s.urb.add(len(points), 0, len(s.OutputEntry))
	if err != nil {
		return nil, err
	}
	err = e.run(d, d.byChannels(len(points), "domain point", func(t *thread, first, lanes int) {
		f, header := t.startPayload(lowBits(lanes))
		le.PutUint32(header, t.handleOf(input))
		for c := range 3 {
			f.dwords(lanes, func(lane int) uint32 { return points[first+lane][c] })
		}
		f.entryHandles(lanes, outputs+first, 1)
		f.constants()
		f.dwords(4*s.Patch.PushedSlots, func(i int) uint32 { return slots[i/4][i%4] })
	}))
	return s.outputVertices(outputs, len(points)), err
}

// Primitives puts a primitive in each channel or, if the shader is instanced, an instance.
func (e *engine) Primitives(primitives [][]draw.Vertex) ([][]draw.Emitted, error) {
	d := e.stages[program.Geometry]
	s, instances := d.shader, max(d.shader.Geometry.Instances, 1)
	s.urb.reset()
	inputs, err := s.urb.addVertices(primitives, s.InputEntry)
	if err != nil {
		return nil, err
	}
	outputs, err := s.urb.add(len(primitives)*instances, 0, s.emittedSlot(s.Geometry.MaxOutputVertices))
	if err != nil {
		return nil, err
	}
	threads := d.byChannels(len(primitives), "primitive", func(t *thread, first, lanes int) {
		f, _ := t.startPayload(lowBits(lanes))
		f.entryHandles(lanes, outputs+first, 1)
		f.primitivesByLane(primitives, first, lanes, inputs, s.Geometry.InputHandles)
	})
	if instances > 1 {
		threads = d.instancedPrimitives(primitives, inputs, outputs)
	}
	err = e.run(d, threads)
	result := make([][]draw.Emitted, len(primitives)*instances)
	for i := range result {
		result[i] = s.loadEmitted(s.urb.entries[outputs+i].written)
	}
	return result, err
}

func (d *dispatch) instancedPrimitives(primitives [][]draw.Vertex, inputs, outputs int) batch {
	s := d.shader
	instances, vertices := s.Geometry.Instances, len(primitives[0])
	each := divideUp(instances, d.kernel.SIMD)
	load := func(t *thread, n int) {
		id := n / each
		first, lanes := d.lanesOf(n%each, instances)
		f, _ := t.startPayload(lowBits(lanes))
		f.dwords(lanes, func(lane int) uint32 {
			instance := first + lane
			return t.handleOf(outputs+id*instances+instance) | uint32(instance)<<instanceShift
		})
		if s.PrimitiveID {
			f.series(lanes, id, 0)
		}
		if s.Geometry.InputHandles {
			f.entryHandles(vertices, inputs+id*vertices, 1)
		}
		f.constants()
		f.packedSlots(primitives[id])
	}
	return batch{threads: len(primitives) * each, load: load, place: func(n int) string {
		return fmt.Sprintf("the thread that starts at instance %d of primitive %d", n%each*d.kernel.SIMD, n/each)
	}}
}

// controlSlot is where a geometry shader's entry has its cut bits or stream numbers.
func (s *shaderState) controlSlot() int {
	if s.Geometry.StaticVertices > 0 {
		return 0
	}
	return vertexCountSlots
}

// emittedSlot is where a geometry shader's entry has its n-th vertex.
func (s *shaderState) emittedSlot(n int) int {
	return s.controlSlot() + s.Geometry.ControlSlots + n*alignUp(len(s.OutputEntry), 2)
}

func (s *shaderState) loadEmitted(slots []launch.Vec) []draw.Emitted {
	g := &s.Geometry
	count := g.StaticVertices
	if count == 0 {
		count = int(min(slots[0][0], uint32(g.MaxOutputVertices)))
	}
	control := func(bit, width int) uint32 {
		if bit/128 >= g.ControlSlots {
			return 0
		}
		return slots[s.controlSlot()+bit/128][bit/32%4] >> (bit % 32) & lowBits(width)
	}
	emitted := make([]draw.Emitted, count)
	for n := range emitted {
		emitted[n].Vertex = loadVertex(slots[s.emittedSlot(n):], s.OutputEntry)
		if g.Streams {
			emitted[n].Stream = int(control(2*n, 2))
		} else {
			emitted[n].Cut = control(n, 1) != 0
		}
	}
	return emitted
}
