package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/corpus"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/piglit"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

func runPiglit(r row, path string) (verdicts []verdict) {
	f, err := piglit.Read(path)
	if err != nil {
		return []verdict{failure(err)}
	}
	p, whole := buildPiglit(r, f)
	for _, c := range f.Cases {
		v, name := whole, f.Name+": "+c.Name
		dispute := applyErrata(name, c, r.compiler)
		if p != nil {
			v = runCase(p, c)
		}
		if v.name = name; v.status == failed && dispute != "" {
			v.status, v.reason = disputed, dispute+":"
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// buildPiglit returns a file's program, or else the verdict on all its cases.
func buildPiglit(r row, f *piglit.File) (*program.Program, verdict) {
	switch {
	case f.ForOtherDevice:
		return nil, verdict{status: unsupported, reason: "AMD's assembly"}
	case f.NeedsImages:
		return nil, verdict{status: unsupported, reason: "images"}
	case slices.Contains(f.Extensions, "cl_khr_fp64") && !r.target.HasDouble:
		return nil, verdict{status: unsupported, reason: "no double"}
	}
	p, err := r.compiler.build(f.Source, r.target)
	if refusal, refused := errors.AsType[*corpus.Refusal](err); refused {
		return nil, verdict{status: unsupported, reason: "refused by " + refusal.Tool, detail: refusal.Output}
	}
	if err != nil {
		return nil, failure(err)
	}
	return p, verdict{}
}

// runCase runs a case with threads on their own and, where the target fuses them, in pairs.
func runCase(p *program.Program, c *piglit.Case) verdict {
	if len(c.Launch.Local) > 0 && c.Launch.Local[0] > launch.MaxGroupSize {
		return verdict{status: unsupported, reason: "meant to be skipped"}
	}
	for _, fused := range slices.Compact([]bool{false, p.Target.HasFusedEUs}) {
		outcome, err := sim.Run(p, &c.Launch, sim.Options{Fused: fused})
		if err == nil {
			err = c.Check(outcome.Result)
		}
		if err != nil && fused {
			err = fmt.Errorf("with fused threads: %w", err)
		}
		if err != nil {
			return failure(err)
		}
	}
	return verdict{}
}
