package pipeline_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/builtins"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// The kernels of testdata/selection must give the interpreter's results, in the instructions that their comments ask for.
func TestIdiomsTakeTheirInstructionsAndKeepTheirResults(t *testing.T) {
	oracle.Need(t, "clang-19")
	checkIdioms(t, "integers.cl", target.SKL, target.TGLLP, target.DG2, target.BMG)
	checkIdioms(t, "doubles.cl", target.SKL, target.MTL, target.BMG)
	checkIdioms(t, "factors.cl", target.DG2)
	checkIdioms(t, "powers.cl", target.TGLLP, target.BMG)
}

func checkIdioms(t *testing.T, file string, gpus ...*target.Target) {
	t.Helper()
	text := append(must(os.ReadFile("testdata/selection/common.h")), must(os.ReadFile("testdata/selection/"+file))...)
	source := string(must(corpus.Source{Text: text}.FrontEnd("clang-19", gpus[len(gpus)-1])))
	module, fault := parser.Parse(source)
	if fault != nil {
		t.Fatal(fault)
	}
	builtins.Link(module)
	commentsAndName := regexp.MustCompile(`(?m)((?:^//.*\n|^__attribute__.*\n)*)kernel void (\w+)`)
	kernels := commentsAndName.FindAllStringSubmatch(string(text), -1)
	for _, gpu := range gpus {
		for _, simd := range gpu.Widths {
			u, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu, SIMD: simd})
			for _, kernel := range kernels {
				comments, name := kernel[1], kernel[2]
				l := must(launch.Parse([]byte(`{"kernel": "` + name + `", "global": [16, 3], "local": [16, 3], "args": [
					{"type": "uint", "count": 1100}, {"type": "uint", "count": 1100}, {"type": "int", "value": 5}]}`)))
				pipelinetest.FillBuffers(l, rand.New(rand.NewPCG(1, 2)))
				want, err := interp.Run(module, l, interp.Options{SIMD: u.Kernels[0].SIMD})
				if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				got, err := pipelinetest.Simulate(p, l)
				if err == nil {
					err = pipelinetest.Difference(want, got.Result)
				}
				if err != nil {
					t.Errorf("%s on %s at SIMD%d: %v", name, gpu.Name, simd, err)
				}
				if simd == 16 {
					checkCounts(t, comments, gpu, assemblyOf(u, name))
				}
			}
		}
	}
}

// assemblyOf is the code of one of a unit's kernels, from its heading on.
func assemblyOf(u *pipeline.Unit, name string) string {
	heading := "// " + name + ": "
	_, code, _ := strings.Cut(u.Assembly(), heading)
	code, _, _ = strings.Cut(code, "end of thread")
	return heading + code
}

func checkCounts(t *testing.T, comments string, gpu *target.Target, assembly string) {
	t.Helper()
	for _, wanted := range regexp.MustCompile(`// `+gpu.Name+`: (\d+) (.*)`).FindAllStringSubmatch(comments, -1) {
		if count := strings.Count(assembly, wanted[2]); strconv.Itoa(count) != wanted[1] {
			t.Errorf("%q is there %d times, want %s:\n%s", wanted[2], count, wanted[1], assembly)
		}
	}
}
