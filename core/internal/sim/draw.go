package sim

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// DrawOutcome is what a draw leaves.
type DrawOutcome struct {
	*draw.Result
	// Buffers has the final contents of the draw's writable buffers, and Bindings those of its bindings.
	Buffers, Bindings []*launch.Contents
	// Textures has those of the numbered textures that were written.
	Textures             []*launch.Contents
	InstructionsExecuted int64
	// Shaders has an entry for each shader that took part, in the pipeline's order.
	Shaders []*Profile
}

// RunDraw is [Run] for a program of graphics shaders. [Options.GroupSteps] bounds a compute shader's
// group, the threads that share a patch, or else one thread.
func RunDraw(p *program.Program, l *launch.Launch, options Options) (*DrawOutcome, error) {
	e, err := newEngine(p, l, options)
	if err != nil {
		return nil, err
	}
	result, err := draw.Run(l.Draw, e.plan, e)
	outcome := &DrawOutcome{Result: result, Buffers: e.resources.Buffers(), InstructionsExecuted: e.steps}
	outcome.Bindings, outcome.Textures = e.resources.Bindings(), e.resources.WrittenTextures()
	for _, chosen := range e.plan.Shaders {
		outcome.Shaders = append(outcome.Shaders, e.stages[chosen.Kind].profile())
	}
	return outcome, err
}

func newEngine(p *program.Program, l *launch.Launch, options Options) (*engine, error) {
	plan, err := draw.Choose(l, shadersOf(p), p.Layout)
	if err != nil {
		return nil, err
	}
	resources, err := draw.Bind(l.Draw, p.Layout, plan)
	if err != nil {
		return nil, err
	}
	e := &engine{plan: plan, resources: resources, stages: map[program.StageKind]*dispatch{}}
	for _, chosen := range plan.Shaders {
		k := p.Kernels[slices.IndexFunc(p.Kernels, func(k *program.Kernel) bool { return k.Name == chosen.Name })]
		d := &dispatch{Options: options.forTarget(p.Target), target: p.Target, kernel: k, memory: &resources.Memory}
		if err := d.bindShader(p, resources.Draw(), resources); err != nil {
			return nil, fmt.Errorf("%s shader %s: %w", chosen.Kind, k.Name, err)
		}
		e.stages[chosen.Kind] = d
	}
	return e, nil
}

func shadersOf(p *program.Program) (shaders []draw.Shader) {
	for _, k := range p.Kernels {
		if k.Stage == nil {
			continue
		}
		s := draw.Shader{Name: k.Name, Kind: k.Stage.Kind, Depth: k.Stage.Pixel.WritesDepth, Raster: k.Stage.Raster}
		if s.Kind == program.Hull {
			s.InputVertices, s.OutputVertices = k.Stage.Patch.InputPoints, k.Stage.Patch.OutputPoints
		} else {
			geometry := &k.Stage.Geometry
			s.InputVertices = geometry.InputVertices
			s.OutputVertices = max(geometry.Instances, 1) * geometry.MaxOutputVertices
		}
		for _, r := range k.Stage.Resources {
			if r.Kind == program.RenderTarget {
				s.Targets = max(s.Targets, min(r.Number+1, draw.MaxTargets))
			}
		}
		shaders = append(shaders, s)
	}
	return shaders
}

// engine runs the stages of one draw, as [draw.Shaders].
type engine struct {
	plan      draw.Plan
	resources *draw.Resources
	stages    map[program.StageKind]*dispatch
	// steps counts the instructions of all stages, which share one limit.
	steps int64
}

// batch is the threads that one call of a stage needs.
type batch struct {
	// threads counts them. Each run of together threads shares a barrier.
	threads, together int
	// load writes the payload of the n-th, and place says in a few words what it works on.
	load  func(t *thread, n int)
	place func(n int) string
}

func (e *engine) run(d *dispatch, b batch) error {
	d.load = func(t *thread) { b.load(t, d.group.id[0]+t.index) }
	size := max(b.together, 1)
	if d.Fused && size == 1 {
		size = 2
	}
	d.threads, d.place = size, b.place
	fault := e.guard(d, func() {
		groups := divideUp(b.threads, size)
		d.runBatch(func(position int) (id [3]int, exists bool) {
			first := d.inOrder(position, groups) * size
			d.threads = min(size, b.threads-first)
			return [3]int{first}, position < groups
		})
	})
	if fault == nil {
		return nil
	}
	fault.Place = b.place(fault.Group[0] + fault.Thread)
	return fault
}

// guard charges some work of a stage to the draw, and catches its fault.
func (e *engine) guard(d *dispatch, work func()) *Fault {
	d.steps = e.steps
	defer func() { e.steps = d.steps }()
	d.startStream()
	return catchFault(work)
}

// Groups runs a compute shader as it would a kernel.
func (e *engine) Groups(count [3]int) error {
	d := e.stages[program.Compute]
	for i, groups := range count {
		d.space.Global[i] = groups * d.space.Local[i]
	}
	if fault := e.guard(d, d.runGroups); fault != nil {
		return fault
	}
	return nil
}

func divideUp(n, by int) int { return (n + by - 1) / by }
