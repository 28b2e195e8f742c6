package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/mesa"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// The goals for the instructions of vertex and pixel shaders, over Mesa's.
const meanShaderGoal, worstShaderGoal = 0.95, 1.5

// shaderRatio is our instructions over Mesa's, for one shader at one width.
type shaderRatio struct {
	name         string
	kind         program.StageKind
	ours, theirs int
}

func (r shaderRatio) value() float64 { return float64(r.ours) / float64(r.theirs) }

// compareShaders sets our code beside Mesa's for the same GLSL, at every width that Mesa makes.
func compareShaders(wantTarget *regexp.Regexp, worst int) error {
	if err := mesa.Installed(); err != nil {
		return fmt.Errorf("comparing with Mesa: %w", err)
	}
	version, err := mesa.DriverVersion()
	if err != nil {
		return fmt.Errorf("comparing with Mesa: %w", err)
	}
	fmt.Printf("Mesa %s\n\n", version)
	fmt.Println("| Target | Shaders | Instructions over Mesa's (worst) | Vertex | Pixel | Scenes run | Executed (worst) | " +
		"Other stages (worst) |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, t := range mesa.Targets {
		if !wantTarget.MatchString(t.Name) {
			continue
		}
		if err := compareShadersOn(t, worst); err != nil {
			return err
		}
	}
	return nil
}

func compareShadersOn(t *target.Target, worst int) error {
	drawn, drawnErr := shaderRatios(t, codeRatios, "pairs", "scenes")
	executed, executedErr := shaderRatios(t, executedRatios, "scenes")
	others, othersErr := shaderRatios(t, codeRatios, "stages")
	if err := errors.Join(drawnErr, executedErr, othersErr); err != nil {
		return err
	}
	mean := func(ratios []shaderRatio) float64 { return geometricMean(ratios, shaderRatio.value) }
	meanOf := func(kind program.StageKind) float64 {
		return mean(slices.DeleteFunc(slices.Clone(drawn), func(r shaderRatio) bool { return r.kind != kind }))
	}
	withWorst := func(ratios []shaderRatio) string { return fmt.Sprintf("%.2f (%.2f)", mean(ratios), ratios[0].value()) }
	fmt.Printf("| %s | %d | %s | %.2f | %.2f | %d | %s | %s |\n", t.Name, len(drawn), withWorst(drawn),
		meanOf(program.Vertex), meanOf(program.Pixel), len(executed), withWorst(executed), withWorst(others))
	if mean(drawn) > meanShaderGoal || drawn[0].value() > worstShaderGoal {
		fmt.Fprintf(os.Stderr, "%s misses the goal of %v in the mean and %v at worst\n", t.Name, meanShaderGoal, worstShaderGoal)
	}
	for _, ratios := range [][]shaderRatio{drawn, executed, others} {
		for _, r := range ratios[:min(worst, len(ratios))] {
			fmt.Fprintf(os.Stderr, "%s: %d instructions, and Mesa has %d\n", r.name, r.ours, r.theirs)
		}
	}
	return nil
}

// shaderRatios measures some directories of cases, and puts the worst shader first.
func shaderRatios(
	t *target.Target, measure func(*mesa.Case, *mesa.Compiled) ([]shaderRatio, error), directories ...string,
) (all []shaderRatio, err error) {
	for _, directory := range directories {
		cases, err := mesa.Cases(directory)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			compiled, err := c.Compile(t)
			if err != nil {
				return nil, err
			}
			ratios, err := measure(c, compiled)
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", c.Name, t.Name, err)
			}
			all = append(all, ratios...)
		}
	}
	if all == nil {
		return nil, fmt.Errorf("nothing in %v could be measured on %s", directories, t.Name)
	}
	slices.SortStableFunc(all, func(a, b shaderRatio) int { return cmp.Compare(b.value(), a.value()) })
	return all, nil
}

// codeRatios counts the instructions of each shader. Both compilers take each stage alone.
func codeRatios(c *mesa.Case, compiled *mesa.Compiled) (ratios []shaderRatio, err error) {
	for _, k := range compiled.Shaders {
		theirs, _, err := gen.Decode(compiled.Target, k.Code)
		if err != nil {
			return nil, err
		}
		m, err := c.Translate(k.Stage.Kind)
		if err != nil {
			return nil, err
		}
		u, fault := pipeline.Compile(m.IR, pipeline.Options{Target: compiled.Target, SIMD: k.SIMD})
		if fault != nil {
			return nil, fault
		}
		name := fmt.Sprintf("%s %s, SIMD%d", c.Name, k.Name, k.SIMD)
		ratios = append(ratios, shaderRatio{name, k.Stage.Kind, len(u.Kernels[0].Finished.Insts), len(theirs)})
	}
	return ratios, nil
}

// executedRatios counts what the pixel shader executes in the case's draw, at SIMD16. A loop that is not unrolled makes
// short code, but shows here. The result is empty if the simulator cannot run Mesa's code, as when that has tables.
func executedRatios(c *mesa.Case, compiled *mesa.Compiled) ([]shaderRatio, error) {
	const simd = 16
	isWanted := func(k *program.Kernel) bool { return k.Stage.Kind == program.Pixel && k.SIMD == simd }
	at := slices.IndexFunc(compiled.Shaders, isWanted)
	if at < 0 {
		return nil, nil
	}
	mesas := &program.Program{Target: compiled.Target, Kernels: []*program.Kernel{compiled.Shaders[0], compiled.Shaders[at]}}
	theirs, err := executedByPixels(mesas, compiled.Draw)
	if err != nil {
		fmt.Fprintf(os.Stderr, "Mesa's %s does not run on %s: %v\n", c.Name, compiled.Target.Name, err)
		return nil, nil
	}
	m, err := c.Translate()
	if err != nil {
		return nil, err
	}
	_, p, err := pipelinetest.Build(m.IR, pipeline.Options{Target: compiled.Target, SIMD: simd})
	if err != nil {
		return nil, err
	}
	ours, err := executedByPixels(p, m.Draw)
	return []shaderRatio{{c.Name + " as it runs", program.Pixel, ours, theirs}}, err
}

func executedByPixels(p *program.Program, d *launch.Draw) (executed int, err error) {
	outcome, err := sim.RunDraw(p, &launch.Launch{Draw: d}, sim.Options{})
	if err != nil {
		return 0, err
	}
	for _, count := range outcome.Shaders[len(outcome.Shaders)-1].Counts {
		executed += int(count.Executions)
	}
	return executed, nil
}
