package mesa

import (
	"testing"

	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

func expectNoFindings(t *testing.T, source string, l *launch.Launch) {
	t.Helper()
	checked := checksource.Run(checksource.Request{
		Source: source, Options: pipeline.Options{Target: target.BMG}, Launch: l,
		MaxHistoryBytes: 1 << 30, PictureSteps: 1_000_000,
	})
	if checked == nil {
		t.Fatal("nothing was checked")
	}
	if len(checked.Findings) > 0 || checked.Stopped != nil || checked.InstructionsExecuted == 0 {
		t.Errorf("got %+v and %v, after %d instructions", checked.Findings, checked.Stopped, checked.InstructionsExecuted)
	}
}

func TestTheChecksFindNothingInRightShaders(t *testing.T) {
	for _, kind := range drawnCases {
		eachCase(t, kind.directory, func(t *testing.T, c *Case) {
			m := must(c.Translate())(t)
			expectNoFindings(t, m.IR, &launch.Launch{Draw: m.Draw})
		})
	}
	eachCase(t, "stages", func(t *testing.T, c *Case) {
		for _, stage := range []program.StageKind{program.Hull, program.Domain, program.Geometry} {
			if c.Shaders[stage] != "" {
				m := must(c.Translate(stage))(t)
				m.Draw.PatchConstants = append(make([]launch.Vec, firstPatchLocation), m.Draw.PatchConstants...)
				expectNoFindings(t, m.IR, &launch.Launch{Draw: m.Draw})
			}
		}
	})
	eachCase(t, "textures", func(t *testing.T, c *Case) {
		withTexels(c)
		source := throughSPIRV(t, c)
		unit, fault := pipeline.Optimize(source, pipeline.SourcePasses(), pipeline.Options{Target: target.BMG})
		if fault != nil {
			t.Fatal(fault)
		}
		expectNoFindings(t, source, byBindings(c.Draw, unit.StageSettings.Layout))
	})
}
