package run

import (
	"errors"
	"strings"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// simulate runs a program. If it was compiled here, compiled leads from its instructions to the source.
func simulate(p *program.Program, l *launch.Launch, compiled []*pipeline.Kernel) (*Result, error) {
	outcome, err := sim.Run(p, l, sim.Options{})
	if outcome == nil {
		return nil, err
	}
	origins := make([]diag.Pos, len(outcome.Code))
	for _, k := range compiled {
		if k.Kernel == outcome.Kernel {
			copy(origins, k.Finished.Origins)
		}
	}

	r := newResult(outcome.Result)
	for i, count := range outcome.Counts {
		text := strings.Join(strings.Fields(string(gen.AppendInst(nil, p.Target, &outcome.Code[i]))), " ")
		r.Instructions = append(r.Instructions,
			Instruction{count.Offset, text, int(origins[i].Line), count.Width, count.Executions, count.Channels})
	}
	report := func(severity core.Severity, f *sim.Fault) {
		r.add(severity, diag.Errorf(origins[f.Index], "%s", f.Message).
			WithNote("in thread %d of work-group %v, at byte %d: %s", f.Thread, f.Group[:len(l.Global)], f.Offset, r.Instructions[f.Index].Text))
	}
	// The simulator would run most illegal instructions as if they were legal.
	if invalid, ok := errors.AsType[*gen.InstError](gen.Validate(p.Target, outcome.Instructions())); ok {
		r.add(core.Warning, diag.Errorf(origins[invalid.Index], "an instruction breaks a rule: %s", invalid.Problem).
			WithNote("at byte %d: %s", outcome.Counts[invalid.Index].Offset, invalid.Text))
	}
	for _, warning := range outcome.Warnings {
		report(core.Warning, warning)
	}
	if fault, ok := errors.AsType[*sim.Fault](err); ok {
		report(core.Error, fault)
	}
	return r, nil
}
