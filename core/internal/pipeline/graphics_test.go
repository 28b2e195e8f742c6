package pipeline_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
	"github.com/genplay-dev/genplay/core/internal/testkit/mesa"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

var (
	shaders        = flag.Int("shaders", 84, "how many random graphics modules to try")
	drawingTargets = mesa.Targets
	randomStages   = []program.StageKind{
		program.Pixel, program.Hull, program.Pixel, program.Domain, program.Pixel, program.Geometry, program.Vertex,
	}
)

// Each file gives the assembly for its options. One with a launch must also draw right on every target at every width.
func TestGraphicsCodeGeneration(t *testing.T) {
	irtest.Golden(t, "testdata/graphics/*.txtar", func(t *testing.T, files map[string]string) (string, string) {
		t.Helper()
		options := goldenOptions(t, files)
		u, fault := pipeline.Compile(files["input.ll"], options)
		if fault != nil {
			t.Fatal(fault)
		}
		if text, ok := files["launch.json"]; ok {
			drawEverywhere(t, files["input.ll"], text, options)
		}
		return "output.asm", u.Assembly()
	})
}

func drawEverywhere(t *testing.T, source, launchText string, options pipeline.Options) {
	t.Helper()
	l, err := launch.Parse([]byte(launchText))
	if err != nil {
		t.Fatal(err)
	}
	for _, options.Target = range drawingTargets {
		for _, options.SIMD = range options.Target.Widths {
			options.Flags.OptDisable = options.SIMD == options.Target.Widths[0]
			if err := drawsAlike(source, l, options, 1e-5); err != nil {
				t.Errorf("%s, SIMD%d: %v", options.Target.Name, options.SIMD, err)
			}
		}
	}
}

func TestRandomShadersAgreeBetweenInterpreterAndSimulator(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*shaders; seed++ {
		gpu := drawingTargets[seed/len(randomStages)%len(drawingTargets)]
		widths := append([]int{0}, gpu.Widths...)
		options := pipeline.Options{Target: gpu, SIMD: widths[seed%len(widths)], Check: true}
		options.Flags.OptDisable = seed%23 == 0
		pipelinetest.VaryFloatMode(&options, seed)
		stage := randomStages[seed%len(randomStages)]
		p := randprog.Shaders(uint64(seed), stage)
		if err := drawsAlike(p.Source, p.Launch, options, 0); err != nil {
			t.Errorf("seed %d, %s, %s, SIMD%d: %v", seed, stage, options.Target.Name, options.SIMD, err)
			pipelinetest.KeepFailure(t, seed, p.Source)
		}
	}
}

func TestShadersAssembleToOurBytes(t *testing.T) {
	oracle.Need(t, "iga64", "llvm-as-19")
	sources := shaderSources(t)
	for seed, stage := range randomStages {
		sources = append(sources, randprog.Shaders(uint64(seed), stage).Source)
	}
	for i, source := range sources {
		for n, gpu := range drawingTargets {
			if (i+n)%2 != 0 {
				continue
			}
			u, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu, SIMD: gpu.Widths[(i+n)/2%len(gpu.Widths)]})
			pipelinetest.CheckAssembly(t, u, p)
			if n == i%len(drawingTargets) {
				oracle.Run(t, []byte(u.PrintIR()), "llvm-as-19", "-disable-output")
			}
		}
	}
}

// Intel's finalizer must make of our vISA the same kinds of message as ours does.
func TestIntelsFinalizerTakesTheVISAOfShaders(t *testing.T) {
	oracle.Need(t, "GenX_IR")
	for _, source := range shaderSources(t) {
		for _, gpu := range []*target.Target{target.SKL, target.TGLLP, target.DG2} { // it is of 2022, and knows no later GPU
			u, fault := pipeline.Compile(source, pipeline.Options{Target: gpu})
			if fault != nil {
				t.Fatal(fault)
			}
			text, _ := u.Kernels[0].VISA()
			cmd := exec.CommandContext(t.Context(), "GenX_IR", "k.visaasm",
				"-platform", strings.ToUpper(gpu.Name), "-binary", "-noLoadPayload", "-foldEOT")
			cmd.Dir = t.TempDir()
			if err := os.WriteFile(filepath.Join(cmd.Dir, "k.visaasm"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s on %s: %v\n%s", u.KernelNames[0], gpu.Name, err, out)
			}
			code, err := os.ReadFile(filepath.Join(cmd.Dir, "k.dat"))
			if err != nil {
				t.Fatal(err)
			}
			theirs, _, err := gen.Decode(gpu, code)
			got, want := stageMessages(gpu, theirs), stageMessages(gpu, u.Kernels[0].Finished.Insts)
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s on %s: %v\n got %q\nwant %q", u.KernelNames[0], gpu.Name, err, got, want)
			}
		}
	}
}

func stageMessages(gpu *target.Target, code []gen.Inst) (messages []string) {
	for _, in := range code {
		switch r, _ := in.Request(gpu); {
		case !in.Op.IsSend():
		case in.Message.DescInA0: // of which decoded code says no more
			messages = append(messages, fmt.Sprint(in.Message.Unit, in.ExecSize, " from a0"))
		case r.Kind == gen.MsgURB, r.Kind == gen.MsgRenderTarget, r.Kind == gen.MsgSample:
			messages = append(messages, fmt.Sprint(
				r.Kind, r.Write, r.Surface, r.Lanes, r.Offset, r.Count, r.Masked,
				r.SlotOffsets, r.Sample, r.Coordinates, r.LastTarget))
		}
	}
	slices.Sort(messages)
	return messages
}

// drawsAlike compares the interpreter on the source with the simulator on the code.
func drawsAlike(source string, l *launch.Launch, options pipeline.Options, tolerance float64) error {
	u, p, err := pipelinetest.Build(source, options)
	if err != nil {
		return err
	}
	m, _ := parser.Parse(source)
	for _, f := range m.Funcs {
		f.FloatMode = u.Settings().FloatMode()
	}
	want, err := interp.Draw(m, u.StageSettings, l, interp.Options{})
	if err != nil {
		return fmt.Errorf("interpreting the source: %w", err)
	}
	for _, fused := range []bool{false, true} {
		if fused && !options.Target.HasFusedEUs {
			break
		}
		got, err := sim.RunDraw(p, l, sim.Options{Fused: fused, Backward: fused})
		for i := 0; err == nil && i < len(got.Shaders); i++ {
			if warnings := got.Shaders[i].Warnings; len(warnings) > 0 {
				err = warnings[0]
			}
		}
		if err == nil {
			inBuffers := pipelinetest.Difference(&launch.Result{Args: want.Buffers}, &launch.Result{Args: got.Buffers})
			err = cmp.Or(drawnDifference(want.Result, got.Result, tolerance), inBuffers)
		}
		if err != nil {
			return fmt.Errorf("simulating (fused: %t): %w", fused, err)
		}
	}
	return nil
}

// flatten names each dword of a result that is not zero, since engines may differ in how many zeros they list.
func flatten(r *draw.Result) map[string]uint32 {
	dwords := map[string]uint32{}
	add := func(name string, vectors ...launch.Vec) {
		for i, vector := range vectors {
			for c, bits := range vector {
				if bits<<1 != 0 {
					dwords[fmt.Sprintf("%s[%d].%c", name, i, "xyzw"[c])] = bits
				}
			}
		}
	}
	vertex := func(name string, v draw.Vertex) {
		add(name, append([]launch.Vec{v.Header, v.Position, v.Clip[0], v.Clip[1]}, v.Attributes...)...)
	}
	for i, pixels := range r.Targets {
		add(fmt.Sprint("target ", i), pixels...)
	}
	for i, depth := range r.Depth {
		add(fmt.Sprint("depth ", i), launch.Floats(depth, 0, 0, 0))
	}
	for i, v := range r.Vertices {
		vertex(fmt.Sprint("vertex ", i), v)
	}
	for i, patch := range r.Patches {
		factors := []launch.Vec{launch.Vec(patch.Factors[:]), launch.Vec(patch.Factors[2:])}
		add(fmt.Sprint("patch ", i), append(factors, patch.Constants...)...)
		for n, point := range patch.Points {
			add(fmt.Sprint("patch ", i, " point ", n), append(point.Attributes, point.Position)...)
		}
	}
	for i, primitive := range r.Primitives {
		for n, v := range primitive {
			name := fmt.Sprint("primitive ", i, " vertex ", n)
			vertex(name, v.Vertex)
			dwords[fmt.Sprint(name, " with cut ", v.Cut, " in stream ", v.Stream)] = 1
		}
	}
	return dwords
}

func drawnDifference(wanted, drawn *draw.Result, tolerance float64) error {
	want, got := flatten(wanted), flatten(drawn)
	for _, side := range []map[string]uint32{want, got} {
		for name := range side {
			x, y := math.Float32frombits(got[name]), math.Float32frombits(want[name])
			// Small integers look like subnormal floats, and must be exact.
			if got[name] != want[name] && (max(got[name], want[name]) < 1<<23 || !(math.Abs(float64(x-y)) <= tolerance)) {
				return fmt.Errorf("%s is %v, want %v", name, x, y)
			}
		}
	}
	return nil
}

// The pictures are drawn at a tenth of their width and height.
func TestTheGallerysShadersDrawAlikeOnEveryGPU(t *testing.T) {
	type example struct {
		Name   string
		Launch json.RawMessage
		dir    string
	}
	var examples []example
	for _, dir := range []string{"../../../web/examples/", "../../testdata/dialect/"} {
		var listed []example
		if err := json.Unmarshal(must(os.ReadFile(dir+"gallery.json")), &listed); err != nil {
			t.Fatal(err)
		}
		for _, e := range listed {
			e.dir = dir
			examples = append(examples, e)
		}
	}
	drawn := 0
	for _, example := range examples {
		// Those in GLSL leave most of their draws to the page, and are drawn by the tests of its runner.
		text, err := os.ReadFile(example.dir + example.Name + ".ll")
		if !bytes.Contains(example.Launch, []byte(`"draw"`)) || err != nil {
			continue
		}
		drawn++
		source, l := string(text), must(launch.Parse(example.Launch))
		l.Draw.Size[0], l.Draw.Size[1] = l.Draw.Size[0]/10, l.Draw.Size[1]/10
		// A fractal magnifies the rounding that a fused multiply and add leaves out.
		unfused := strings.ReplaceAll(source, " fast ", " ")
		t.Run(example.Name, func(t *testing.T) {
			for _, gpu := range drawingTargets {
				options := pipeline.Options{Target: gpu, Check: true}
				if err := drawsAlike(unfused, l, options, 1e-5); err != nil {
					t.Errorf("%s: %v", gpu.Name, err)
				}
				u, p := pipelinetest.MustBuild(t, source, options)
				pipelinetest.CheckAssembly(t, u, p)
			}
		})
	}
	if drawn < len(graphics.Stages) {
		t.Errorf("the gallery has only %d draws", drawn)
	}
}
