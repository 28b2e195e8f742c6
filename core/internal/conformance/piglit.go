package main

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/piglit"
	"github.com/genplay-dev/genplay/core/internal/program"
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
	case f.NeedsImages && !r.target.HasImages:
		return nil, verdict{status: unsupported, reason: "no images"}
	case slices.Contains(f.Extensions, "cl_khr_fp64") && !r.target.HasDouble:
		return nil, verdict{status: unsupported, reason: "no double"}
	}
	p, err := r.compiler.build(f.Source, r.target)
	if err != nil {
		return nil, buildVerdict(err)
	}
	return p, verdict{}
}

func runCase(p *program.Program, c *piglit.Case) verdict {
	if len(c.Launch.Local) > 0 && c.Launch.Local[0] > launch.MaxGroupSize {
		return verdict{status: unsupported, reason: "meant to be skipped"}
	}
	if err := runBothWays(p, &c.Launch, c.Check); err != nil {
		return failure(err)
	}
	return verdict{}
}
