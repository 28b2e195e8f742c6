package interp

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Drawing is what a draw leaves.
type Drawing struct {
	*draw.Result
	Buffers, Bindings, Textures []*launch.Contents
	// InstructionsExecuted counts IR instructions, over all runs of all shaders.
	InstructionsExecuted int64
}

// Draw is Run for the graphics shaders of a module that no pass has lowered. Options.GroupSteps
// bounds a thread group, a patch, or what one hardware thread would run.
func Draw(m *ir.Module, settings graphics.Settings, l *launch.Launch, options Options) (*Drawing, error) {
	p, err := newPipeline(m, settings, l, options, launch.Memory{})
	if err != nil {
		return nil, err
	}
	var result *draw.Result
	if fault := p.catch(func() { result, err = p.draw(l.Draw) }); fault != nil {
		return nil, fault
	}
	if err != nil {
		return nil, err
	}
	return p.drawing(result), nil
}

// newPipeline chooses a draw's shaders, and binds its resources in an empty memory.
func newPipeline(
	m *ir.Module, settings graphics.Settings, l *launch.Launch, options Options, memory launch.Memory,
) (p *pipeline, err error) {
	p = &pipeline{Settings: settings, shaders: map[string]*shader{}, dispatch: newDispatch(m, &launch.Launch{}, options)}
	var module []draw.Shader
	if fault := diag.Catch(func() { module = p.describe() }); fault != nil {
		return nil, fault
	}
	p.plan, err = draw.Choose(l, module, settings.Layout)
	if err != nil {
		return nil, err
	}
	p.resources, err = draw.BindIn(memory, l.Draw, settings.Layout, p.plan)
	if err != nil {
		return nil, err
	}
	// A shader may reach a buffer by its address.
	p.memory = p.resources.Memory
	return p, nil
}

func (p *pipeline) draw(d *launch.Draw) (*draw.Result, error) {
	p.kernel = p.shaders[p.plan.Last().Name].Func
	p.placeVariables()
	if p.checker != nil {
		p.declareShared()
		p.declareBindings()
	}
	return draw.Run(d, p.plan, p)
}

func (p *pipeline) drawing(result *draw.Result) *Drawing {
	return &Drawing{result, p.resources.Buffers(), p.resources.Bindings(), p.resources.WrittenTextures(), p.steps}
}

// pipeline is the interpreter's draw.Shaders. Its faults are raised, and never returned.
type pipeline struct {
	*dispatch
	graphics.Settings
	shaders   map[string]*shader
	plan      draw.Plan
	resources *draw.Resources
	// current is the shader that runs, and pool the items that it may use.
	current *shader
	pool    []*item
}

type shader struct {
	*ir.Func
	*graphics.Survey
	kind program.StageKind
}

// invocation is one run of a graphics shader: what its stage gives it, and what it has written.
type invocation struct {
	*pipeline
	// number is the vertex ID, the control point, the domain point or the geometry shader's instance.
	number, primitive int
	// inputs has a patch's or a primitive's vertices, or a vertex shader's own.
	inputs []draw.Vertex
	point  launch.Vec
	// entry is the URB entry that the shader writes, and patch the one that a domain shader reads.
	entry *entry
	patch entry
	emitted

	triangle *draw.Triangle
	quad     *draw.Quad
	// helper marks a pixel that runs only for its neighbours' derivatives.
	helper, discarded bool

	// storedAt is for a checked run: see noteStored.
	storedAt map[check.Origin]diag.Pos
}

func (p *pipeline) describe() (module []draw.Shader) {
	graphics.Check(p.module)
	for _, f := range p.module.Kernels() {
		s := &shader{f, graphics.SurveyOf(p.module, f, p.Settings), graphics.StageOf(f)}
		described := draw.Shader{Name: f.Name, Kind: s.kind, Targets: min(s.Outputs, draw.MaxTargets), Depth: s.Depth}
		described.Raster = p.Raster
		switch s.kind {
		case program.Hull:
			described.InputVertices, described.OutputVertices = p.InputPoints, p.OutputPoints
		case program.Geometry:
			described.InputVertices, described.OutputVertices = p.InputVertices, p.Instances*p.MaxOutputVertices
		}
		p.shaders[f.Name] = s
		module = append(module, described)
	}
	return module
}

// begin makes a stage's shader the current one, and returns count items for it.
func (p *pipeline) begin(kind program.StageKind, count int) []*item {
	i := slices.IndexFunc(p.plan.Shaders, func(s draw.Shader) bool { return s.Kind == kind })
	p.current = p.shaders[p.plan.Shaders[i].Name]
	p.kernel, p.floatMode = p.current.Func, p.current.FloatMode
	for len(p.pool) < count {
		p.pool = append(p.pool, &item{dispatch: p.dispatch, lane: len(p.pool) % p.simd, stage: &invocation{pipeline: p}})
	}
	return p.pool[:count]
}

// spread runs count invocations, a sub-group at a time.
func (p *pipeline) spread(
	kind program.StageKind, count int, prepare func(i int) invocation, collect func(i int, done *invocation),
) {
	for first := 0; first < count; first += p.simd {
		items := p.begin(kind, min(p.simd, count-first))
		for i, it := range items {
			*it.stage = prepare(first + i)
			it.stage.pipeline = p
		}
		p.runGroup(items)
		for i, it := range items {
			collect(first+i, it.stage)
		}
	}
}

// shadeVertices runs a stage that makes one vertex each time.
func (p *pipeline) shadeVertices(kind program.StageKind, count int, prepare func(i int) invocation) ([]draw.Vertex, error) {
	vertices := make([]draw.Vertex, count)
	p.spread(kind, count, func(i int) invocation {
		in := prepare(i)
		in.entry = &entry{limit: p.OutputHeader + graphics.MaxAttributes}
		return in
	}, func(i int, done *invocation) { vertices[i] = p.vertexIn(done.entry.slots) })
	return vertices, nil
}

func (p *pipeline) Vertices(attributes [][]launch.Vec) ([]draw.Vertex, error) {
	return p.shadeVertices(program.Vertex, len(attributes), func(i int) invocation {
		return invocation{number: i, inputs: []draw.Vertex{{Attributes: attributes[i]}}}
	})
}

func (p *pipeline) DomainPoints(patch *draw.Patch, points []launch.Vec) ([]draw.Vertex, error) {
	given := p.entryOf(patch)
	return p.shadeVertices(program.Domain, len(points), func(i int) invocation {
		return invocation{number: i, point: points[i], patch: given}
	})
}

func (p *pipeline) Patches(controlPoints [][]draw.Vertex) ([]draw.Patch, error) {
	patches := make([]draw.Patch, len(controlPoints))
	items := p.begin(program.Hull, p.OutputPoints)
	for id, inputs := range controlPoints {
		shared := &entry{limit: p.pointStart(p.OutputPoints)}
		for i, it := range items {
			*it.stage = invocation{pipeline: p, number: i, primitive: id, inputs: inputs, entry: shared}
			it.id = [3]int{i}
		}
		p.group = [3]int{id}
		p.runGroup(items)
		patches[id] = p.patchIn(shared)
	}
	return patches, nil
}

func (p *pipeline) Primitives(primitives [][]draw.Vertex) ([][]draw.Emitted, error) {
	results := make([][]draw.Emitted, len(primitives)*p.Instances)
	p.spread(program.Geometry, len(results), func(i int) invocation {
		return invocation{
			number: i % p.Instances, primitive: i / p.Instances, inputs: primitives[i/p.Instances],
			entry: &entry{limit: p.emittedSlot(p.MaxOutputVertices)},
		}
	}, func(i int, done *invocation) { results[i] = done.emittedVertices() })
	return results, nil
}

func (p *pipeline) Pixels(triangle *draw.Triangle, quads []draw.Quad) error {
	for together := range slices.Chunk(quads, max(p.simd/4, 1)) {
		isSkipped := false
		if p.checker != nil {
			isSkipped = p.checker.skips(together)
		}
		if !isSkipped {
			p.shadeQuads(triangle, together)
		}
	}
	return nil
}

func (p *pipeline) shadeQuads(triangle *draw.Triangle, quads []draw.Quad) {
	p.spread(program.Pixel, 4*len(quads), func(i int) invocation {
		pixel := &quads[i/4].Pixels[i%4]
		pixel.Fragment = draw.Fragment{Written: p.current.Targets, DepthWritten: p.current.Depth}
		return invocation{triangle: triangle, quad: &quads[i/4], helper: !pixel.Covered}
	}, func(i int, done *invocation) {
		if done.helper {
			done.quad.Pixels[i%4].Fragment = draw.Fragment{}
		}
	})
}

func (p *pipeline) Groups(count [3]int) error {
	size := p.GroupSizeOf(p.shaders[p.plan.Last().Name].Func)
	p.Range = launch.Range{Dimensions: 3, Local: size, Global: [3]int{size[0] * count[0], size[1] * count[1], size[2] * count[2]}}
	items := p.begin(program.Compute, p.Range.GroupSize())
	for i, it := range items {
		it.id = p.LocalID(i)
	}
	for p.group = range p.EachGroup {
		p.runGroup(items)
	}
	return nil
}
