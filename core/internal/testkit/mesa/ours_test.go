package mesa

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

func withMetadata(source, items string) string {
	return source + `!IGCMetadata = !{!9000000}` + "\n" + `!9000000 = !{!"ModuleMD", ` + items + "}\n"
}

var pushModes = []struct{ name, metadata string }{
	{"gather", `!{!"compOpt", !{!"ForcePushConstantMode", i32 2}}`},
	{"simple push", `!{!"compOpt", !{!"ForcePushConstantMode", i32 1}}, !{!"pushInfo", !{!"MaxNumberOfPushedBuffers", i32 4}}`},
	{"no push", `!{!"compOpt", !{!"ForcePushConstantMode", i32 3}}`},
}

// build compiles with every check on. With assemble, iga64 must make the same bytes of our text.
func build(t *testing.T, source string, options pipeline.Options, assemble bool) *program.Program {
	t.Helper()
	u, p := pipelinetest.MustBuild(t, source, options)
	if assemble {
		pipelinetest.CheckAssembly(t, u, p)
	}
	return p
}

// pushesBuffers reports whether any constant buffer's data arrives in registers.
func pushesBuffers(p *program.Program) bool {
	for _, k := range p.Kernels {
		for _, r := range k.Stage.Pushed {
			if r.Buffer >= 0 {
				return true
			}
		}
	}
	return false
}

// checkOurCode runs a case on each GPU, at each width and, if it tries constant buffers, in each push mode.
// iga64 gets one variant in so many.
func checkOurCode(t *testing.T, c *Case, tolerance float64, assembleEvery int) {
	m, want, modes := must(c.Translate())(t), mustRender(t, c), pushModes
	if !strings.Contains(m.IR, "addrspace(6553") || tolerance == sceneTolerance {
		modes = modes[:1]
	}
	variant := len(c.Name)
	for _, gpu := range sampleOfGPUs(c) {
		for _, simd := range gpu.Widths {
			for i, mode := range modes {
				variant++
				t.Run(fmt.Sprintf("%s/SIMD%d/%s", gpu.Name, simd, mode.name), func(t *testing.T) {
					options := pipeline.Options{Target: gpu, SIMD: simd}
					p := build(t, withMetadata(m.IR, mode.metadata), options, variant%assembleEvery == 0)
					if last := p.Kernels[len(p.Kernels)-1]; last.SIMD != simd || i == 2 && pushesBuffers(p) {
						t.Errorf("the code is SIMD%d, and pushes %v", last.SIMD, last.Stage.Pushed)
					}
					outcome := must(sim.RunDraw(p, &launch.Launch{Draw: m.Draw}, sim.Options{Fused: true}))(t)
					if err := want.differenceFrom(outcome.Result, m.Buffers(outcome.Bindings), tolerance); err != nil {
						t.Error(err)
					}
					if outcome.TopDown != c.IsVulkan {
						t.Errorf("TopDown is %t", outcome.TopDown)
					}
					for _, shader := range outcome.Shaders {
						if len(shader.Warnings) > 0 {
							t.Error(shader.Warnings[0])
						}
					}
				})
			}
		}
	}
}

// drawnCases lists the directories of those that a software renderer judges.
var drawnCases = []struct {
	directory string
	tolerance float64
}{{"pairs", tolerance}, {"vulkan", tolerance}, {"compute", tolerance}, {"scenes", sceneTolerance}}

func checkOurCodeForAll(t *testing.T, assembleEvery int) {
	for _, kind := range drawnCases {
		eachCase(t, kind.directory, func(t *testing.T, c *Case) { checkOurCode(t, c, kind.tolerance, assembleEvery) })
	}
}

func TestOurCodeDrawsWhatMesaDoes(t *testing.T) { checkOurCodeForAll(t, 6) }

func interpret(t *testing.T, m *Module) *interp.Drawing {
	unit, fault := pipeline.Optimize(m.IR, pipeline.SourcePasses(), pipeline.Options{Target: target.BMG})
	if fault != nil {
		t.Fatal(fault)
	}
	return must(interp.Draw(unit.Module, unit.StageSettings, &launch.Launch{Draw: m.Draw}, interp.Options{}))(t)
}

func TestTheInterpreterDrawsWhatMesaDoes(t *testing.T) {
	for _, kind := range drawnCases {
		eachCase(t, kind.directory, func(t *testing.T, c *Case) {
			m := must(c.Translate())(t)
			drawing := interpret(t, m)
			if err := mustRender(t, c).differenceFrom(drawing.Result, m.Buffers(drawing.Bindings), kind.tolerance); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestMesasComputeShadersAreValid(t *testing.T) {
	eachCase(t, "compute", func(t *testing.T, c *Case) { validated(t, c) })
}
