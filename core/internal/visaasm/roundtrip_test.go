package visaasm_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

var (
	programs  = flag.Int("programs", 60, "how many random programs to try")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readsBack compiles the vISA that a source gives, and compares the two programs: what a driver sees, and what a launch leaves.
func readsBack(source string, l *launch.Launch, options pipeline.Options) error {
	u, original, err := pipelinetest.Build(source, options)
	if err != nil {
		return fmt.Errorf("the source: %w", err)
	}
	text := u.VISA()
	_, again, err := pipelinetest.Build(text, pipeline.Options{Target: options.Target})
	if err != nil {
		var line int
		_, _ = fmt.Sscanf(err.Error(), "%d:", &line) // without one, the first line is shown
		return fmt.Errorf("%w\n%s", err, strings.Split(text, "\n")[max(line-1, 0)])
	}
	if got, want := interfaceOf(again), interfaceOf(original); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("a driver sees\n%s\nwant\n%s", got, want)
	}
	if l == nil {
		return nil
	}
	want, err := pipelinetest.Simulate(original, l)
	if err != nil {
		return fmt.Errorf("the source: %w", err)
	}
	got, err := pipelinetest.Simulate(again, l)
	if err != nil {
		return err
	}
	return pipelinetest.Difference(want.Result, got.Result)
}

// interfaceOf spells all of a program that does not depend on its instructions.
func interfaceOf(p *program.Program) string {
	var text strings.Builder
	for _, k := range p.Kernels {
		registers := k.GRFCount
		if p.Target.HasVariableRegisters() {
			registers = 0 // they follow from the instructions
		}
		params := slices.Clone(k.Params)
		for i := range params {
			params[i].Members = nil // no driver sees them
		}
		fmt.Fprintf(&text, "%+v\n", []any{
			k.Name, k.SIMD, registers, params, k.LocalIDBytes, k.Payload, k.BindingTable,
			k.Barriers, k.LocalBytes, k.RequiredGroupSize, k.InlineSamplers,
		})
	}
	for _, b := range p.Buffers {
		fmt.Fprintf(&text, "%+v\n", *b)
	}
	return text.String() + fmt.Sprint(p.Undefined, p.Functions)
}

func randomLaunch(text []byte) *launch.Launch {
	l := must(launch.Parse(text))
	pipelinetest.FillBuffers(l, rand.New(rand.NewPCG(1, 2)))
	return l
}

func filesOf(path string) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range must(txtar.ParseFile(path)).Files {
		files[f.Name] = f.Data
	}
	return files
}

func TestGoldenKernelsReadBack(t *testing.T) {
	for _, path := range oracle.Glob(t, "../pipeline/testdata/*.txtar") {
		files := filesOf(path)
		var request pipeline.Request
		if files["output.asm"] == nil || json.Unmarshal(files["options.json"], &request) != nil {
			continue
		}
		options := must(request.Options())
		var l *launch.Launch
		targets := []*target.Target{options.Target}
		if files["launch.json"] != nil {
			l, targets = must(launch.Parse(files["launch.json"])), oracle.Distinct()
		}
		for _, options.Target = range targets {
			for _, options.SIMD = range options.Target.Widths {
				if err := readsBack(string(files["input.ll"]), l, options); err != nil {
					t.Errorf("%s, %s, SIMD%d: %v", path, options.Target.Name, options.SIMD, err)
				}
			}
		}
	}
}

func TestExplicitKernelsReadBack(t *testing.T) {
	for _, path := range oracle.Glob(t, "../vector/testdata/*.txtar", "../vector/testdata/features/*.txtar") {
		files := must(txtar.ParseFile(path)).Files
		for _, gpu := range oracle.Distinct() {
			if err := readsBack(string(files[0].Data), randomLaunch(files[1].Data), pipeline.Options{Target: gpu}); err != nil {
				t.Errorf("%s, %s: %v", path, gpu.Name, err)
			}
		}
	}
}

func TestMatrixProductsReadBack(t *testing.T) {
	files := must(txtar.ParseFile("../vector/testdata/matrix/dpas.txtar")).Files
	for _, gpu := range []*target.Target{target.DG2, target.PVC} {
		sizes := strings.NewReplacer("SUMS", fmt.Sprint(2*gpu.NativeWidth()), "RIGHT", fmt.Sprint(8*gpu.NativeWidth()))
		source := sizes.Replace(string(files[0].Data))
		if err := readsBack(source, randomLaunch(files[1].Data), pipeline.Options{Target: gpu}); err != nil {
			t.Errorf("%s: %v", gpu.Name, err)
		}
	}
}

func TestCallsReadBack(t *testing.T) {
	l := must(launch.Parse([]byte(`{"global": [61], "local": [61], "args": [{"type": "int", "count": 2048}]}`)))
	for i, path := range oracle.Glob(t, "../pipeline/testdata/calls/*.ll") {
		for j, gpu := range target.All {
			options := pipeline.Options{Target: gpu, SIMD: 16, Calls: pipeline.SubroutineCalls + pipeline.Calls((i+j)%2)}
			if err := readsBack(string(must(os.ReadFile(path))), l, options); err != nil {
				t.Errorf("%s, %s: %v", path, gpu.Name, err)
			}
		}
	}
}

func TestRandomProgramsReadBack(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		gpu := target.All[seed%len(target.All)]
		options := pipeline.Options{Target: gpu, SIMD: gpu.Widths[seed/len(target.All)%len(gpu.Widths)]}
		options.Flags.LargeBuffers, options.Flags.LargeGRF, options.Flags.OptDisable = seed%7 == 0, seed%5 == 0, seed%23 == 0
		p := randprog.Generate(uint64(seed), randprog.Options{Double: gpu.HasDouble, Tiles: seed%3 == 0})
		if err := readsBack(p.Source, p.Launch, options); err != nil {
			t.Errorf("seed %d, %s, SIMD%d: %v", seed, gpu.Name, options.SIMD, err)
		}
	}
}

const twoKernels = `@table = addrspace(2) constant [4 x i32] [i32 5, i32 6, i32 7, i32 8]
@where = addrspace(1) global ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @table, i32 1)
define spir_kernel void @"first kernel"(ptr addrspace(1) %p) {
  %id = call i32 @gen.local.id(i32 0)
  %from = getelementptr i32, ptr addrspace(2) @table, i32 %id
  %x = load i32, ptr addrspace(2) %from
  %to = getelementptr i32, ptr addrspace(1) %p, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @first.kernel(ptr addrspace(1) %p) {
  %from = load ptr addrspace(2), ptr addrspace(1) @where
  %x = load i32, ptr addrspace(2) %from
  store i32 %x, ptr addrspace(1) %p
  ret void
}`

func TestSeveralKernelsReadBackWithTheirData(t *testing.T) {
	for i, gpu := range target.All {
		for _, name := range []string{"first kernel", "first.kernel"} {
			const launchText = `{"kernel": %q, "global": [4], "args": [{"type": "int", "count": 4}]}`
			l := must(launch.Parse(fmt.Appendf(nil, launchText, name)))
			if err := readsBack(twoKernels, l, pipeline.Options{Target: gpu, PatchTokens: i%2 == 0}); err != nil {
				t.Errorf("%s, %s: %v", name, gpu.Name, err)
			}
		}
	}
}
