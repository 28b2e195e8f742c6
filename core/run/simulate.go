package run

import (
	"errors"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// simulation is a program and its launch.
type simulation struct {
	*program.Program
	launch  *launch.Launch
	options Options
	// origins, if set, leads from a kernel's instructions to the user's text.
	origins func(*program.Kernel) []diag.Pos
	// sourceOf, if set, says where DWARF places an instruction.
	sourceOf func(k *program.Kernel, index int) string
	// debugLines stands in for origins in a binary.
	debugLines func(*program.Kernel) []int32
}

func simulate(p *program.Program, l *launch.Launch, compiled []*pipeline.Kernel, options Options) (*Result, error) {
	return simulation{Program: p, launch: l, options: options, origins: func(k *program.Kernel) []diag.Pos {
		if i := slices.IndexFunc(compiled, func(c *pipeline.Kernel) bool { return c.Kernel == k }); i >= 0 {
			return compiled[i].Finished.Origins
		}
		return nil
	}}.run()
}

func (s simulation) run() (*Result, error) {
	p, l := s.Program, s.launch
	if slices.ContainsFunc(p.Kernels, func(k *program.Kernel) bool { return k.Stage != nil }) {
		return s.draw()
	}
	listeners, finish := s.listen()
	races := sim.RaceFinder{MaxHistoryBytes: maxHistoryBytes}
	if s.options.Checks != NoChecks {
		listeners = append(listeners, &races)
	}
	outcome, err := sim.Run(p, l, sim.Options{Listeners: listeners})
	if outcome == nil {
		return nil, err
	}
	r := newResult(outcome.Result)
	fault, _ := errors.AsType[*sim.Fault](err)
	for _, warning := range outcome.DriverWarnings {
		r.add(core.Warning, diag.Errorf(diag.Pos{}, "%s", warning))
	}
	s.report(r, outcome.Profile, fault)
	if s.options.Checks != NoChecks {
		s.addFindings(r, &races, outcome.Kernel, fault)
	}
	if err := finish(r); err != nil {
		return nil, err
	}
	return r, nil
}

func (s simulation) draw() (*Result, error) {
	listeners, finish := s.listen()
	outcome, err := sim.RunDraw(s.Program, s.launch, sim.Options{Listeners: listeners})
	fault, faulted := errors.AsType[*sim.Fault](err)
	if err != nil && !faulted {
		return nil, err
	}
	r := drawnResult(outcome.Result, outcome.Buffers, outcome.Bindings, outcome.Textures, outcome.InstructionsExecuted)
	for _, shader := range outcome.Shaders {
		s.report(r, shader, fault)
	}
	if err := finish(r); err != nil {
		return nil, err
	}
	return r, nil
}

// report adds the counts and the diagnostics of one kernel or shader. The fault may be nil, or another shader's.
func (s simulation) report(r *Result, ran *sim.Profile, fault *sim.Fault) {
	origins := make([]diag.Pos, len(ran.Code))
	if s.origins != nil {
		copy(origins, s.origins(ran.Kernel))
	}
	shader, first := "", len(r.Instructions)
	if ran.Kernel.Stage != nil {
		shader = ran.Kernel.Name
	}
	for i, count := range ran.Counts {
		text := strings.Join(strings.Fields(string(gen.AppendInst(nil, s.Target, &ran.Code[i]))), " ")
		r.Instructions = append(r.Instructions,
			Instruction{count.Offset, text, int(origins[i].Line), count.Width, count.Executions, count.Channels, shader})
	}
	add := func(severity core.Severity, f *sim.Fault) {
		where := f.Where(s.launch)
		if s.sourceOf != nil {
			if source := s.sourceOf(ran.Kernel, f.Index); source != "" {
				where = source + ", in " + where
			}
		}
		r.add(severity, diag.Errorf(origins[f.Index], "%s", f.Message).
			WithNote("in %s, at byte %d: %s", where, f.Offset, r.Instructions[first+f.Index].Text))
	}
	// The simulator would run most illegal instructions as if they were legal.
	gpu := s.Target.WithRegisters(ran.Kernel.GRFCount)
	if invalid, ok := errors.AsType[*gen.InstError](gen.Validate(gpu, ran.Instructions())); ok {
		r.add(core.Warning, diag.Errorf(origins[invalid.Index], "an instruction breaks a rule: %s", invalid.Problem).
			WithNote("at byte %d: %s", ran.Counts[invalid.Index].Offset, invalid.Text))
	}
	for _, warning := range ran.Warnings {
		add(core.Warning, warning)
	}
	if fault != nil && fault.Shader == shader {
		add(core.Error, fault)
	}
}
