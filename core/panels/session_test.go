package panels

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// reply is the JSON of a response, without the times of the stages.
func (s *Session) reply(t *testing.T, r request) string {
	t.Helper()
	requestJSON, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return stageTimes.ReplaceAllString(string(s.Call("panels", requestJSON)), "")
}

var stageTimes = regexp.MustCompile(`"milliseconds":[^,]*`)

func TestPanelsAreQueriesOnTheLastCompilation(t *testing.T) {
	var s Session
	r := request{Source: twoKernels}
	open := func(names ...string) func() { return func() { r.Panels = names } }
	pinned := twoKernels + "\n; pinned"
	for _, step := range []struct {
		action       string
		do           func()
		compilations int
	}{
		{"type", open("assembly"), 1},
		{"open panels", open("metadata", "buffers", "visa", "pressure", "clang", "statistics", "compare"), 0},
		{"name the kernel that is shown", func() { r.Kernel = "first" }, 0},
		{"open Control flow", open("flow"), 1},
		{"open Run", open("run"), 0},
		{"open Pipeline", open("pipeline"), 1},
		{"pick a stage", func() { r.Stage = stageChoice{ID: "coalesce@32", Whole: true} }, 0},
		{"close Pipeline", open("assembly"), 0},
		{"open all three", open("pipeline", "run", "flow"), 0},
		{"check the module", func() { r.Check = true }, 1},
		{"download it", func() { r.Check, r.Download = false, true }, 0},
		{"pick another kernel", func() { r.Kernel = "second" }, 1},
		{"edit", func() { r.Source, r.Download = r.Source+"\n", false }, 1},
		{"close all three", open("assembly"), 0},
		{"pin a text", func() { r.Panels, r.Compare.Source = []string{"compare"}, &pinned }, 1},
		{"edit beside it", func() { r.Source += "\n" }, 1},
		{"change an option of both", func() { r.FastMath = true }, 2},
	} {
		before := compilationsOf(&s)
		step.do()
		if reply := s.respond(r); len(reply.Diagnostics) > 0 {
			t.Fatalf("%s: %+v", step.action, reply.Diagnostics)
		}
		if got := compilationsOf(&s) - before; got != step.compilations {
			t.Errorf("%s: %d compilations, want %d", step.action, got, step.compilations)
		}
	}
}

func TestASessionAnswersAsANewOneDoes(t *testing.T) {
	// Only the Pipeline panel takes the third kernel far enough to find its error.
	const faulty = twoKernels + `
define spir_kernel void @third(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  call void @missing()
  ret void
}
declare void @missing()`
	names := slices.Sorted(maps.Keys(panels))
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var s Session
	sources := []string{twoKernels, faulty, "nonsense"}
	for _, name := range []string{"collatz", "globals", "regions", "julia"} {
		sources = append(sources, example(t, name))
	}
	for _, source := range sources {
		r := request{Source: source}
		for range 16 {
			r.Panels = []string{pick(names...), pick(names...), pick("pipeline", "assembly", "run")}
			r.Stage = stageChoice{pick("", finalIR, "simplify.2", "emit@32"), random.IntN(2) == 0}
			r.Compare.Target = pick("", "skl")
			r.Download, r.Check = random.IntN(4) == 0, random.IntN(8) == 0
			if random.IntN(6) == 0 {
				r.Kernel, r.Target = pick("", "first", "second"), pick("", "dg2")
			}
			if got, want := s.reply(t, r), new(Session).reply(t, r); got != want {
				t.Fatalf("%+v:\n%s", r, cmp.Diff(want, got))
			}
		}
	}
}

func TestASessionKeepsNothingOfEarlierEdits(t *testing.T) {
	var s Session
	names := slices.Sorted(maps.Keys(panels))
	liveBytesAfter := func(firstEdit, edits int) int64 {
		for edit := firstEdit; edit < firstEdit+edits; edit++ {
			source := strings.Replace(twoKernels, "xor i32 %a, %b", fmt.Sprintf("udiv i32 %d, %%b", edit), 1)
			// Each panel comes round in turn, and the last edit has them all open.
			r := request{Source: source, Panels: []string{names[edit%len(names)]}, Compare: baseline{Target: "skl"}}
			if edit == firstEdit+edits-1 {
				r.Panels, r.Download = names, true
			}
			if reply := s.respond(r); reply.Output == nil {
				t.Fatal(reply.Diagnostics)
			}
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := liveBytesAfter(1000, 20)
	if grown := liveBytesAfter(2000, 1000) - before; grown > 200<<10 {
		t.Errorf("1,000 edits left %d more bytes alive", grown)
	}
	runtime.KeepAlive(&s)
}

func compilationsOf(s *Session) int {
	if s.baseline == nil {
		return s.compilations
	}
	return s.compilations + s.baseline.compilations
}
