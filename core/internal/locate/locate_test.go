package locate

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/debugger"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

var programs = flag.Int("programs", 24, "how many random programs to follow")

// history has the values that each work-item's variable takes, in turn, each as it is shown.
type history map[subject][]string

type subject struct {
	item, name string
	line       int32
	// speculated is false for what the interpreter computes.
	speculated bool
}

func (h history) add(s subject, value string) {
	if list := h[s]; len(list) == 0 || list[len(list)-1] != value {
		h[s] = append(list, value)
	}
}

// watch follows some threads of a run, and notes every value that the debugger would show.
func watch(t *testing.T, text string, options pipeline.Options, l *launch.Launch) (shown history, simd int) {
	t.Helper()
	values, fault := Values(text, options)
	if fault != nil {
		t.Fatal(fault)
	}
	_, p := pipelinetest.MustBuild(t, text, options)
	d, err := debugger.New(p, l, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Watch(values); err != nil {
		t.Fatal(err)
	}
	shown = history{}
	outline, speculated := d.Outline(), values.Speculated()
	for _, who := range [][2]int{{0, 0}, {outline.Groups - 1, outline.Threads - 1}} {
		d.EachValue(who[0], who[1], func(variable int, item, value string) {
			v := values.Variables[variable]
			shown.add(subject{item, v.Name, v.Line, speculated[variable]}, value)
		})
		if outline.Groups*outline.Threads == 1 {
			break
		}
	}
	return shown, p.Kernels[0].SIMD
}

// interpret notes the values of the source, before any pass that could change them.
func interpret(t *testing.T, text string, options pipeline.Options, l *launch.Launch) history {
	t.Helper()
	unit, fault := pipeline.Optimize(text, pipeline.SourcePasses(), options)
	if fault != nil {
		t.Fatal(fault)
	}
	computed, r, names := history{}, newReader(text, unit.Module), map[*ir.Value]string{}
	settings := checksource.InterpreterOptions(unit, unit.Module.Kernels()[0])
	settings.Computed = func(id [3]int, v *ir.Value, words []uint64) {
		if _, isKnown := names[v]; !isKnown {
			names[v] = r.nameOf(v)
		}
		name := typeName(v.Type.Scalar(), false)
		if names[v] == "" || name == "" {
			return
		}
		item := strings.ReplaceAll(strings.Trim(fmt.Sprint(id[:len(l.Global)]), "[]"), " ", ",")
		for lane, word := range words {
			value := strconv.FormatBool(word != 0)
			if number, isNumber := launch.LookupType(name); isNumber {
				value = number.Format(word)
			}
			computed.add(subject{item, laneName(names[v], lane, len(words)), v.Pos.Line, false}, value)
		}
	}
	if _, err := interp.Run(unit.Module, l, settings); err != nil {
		t.Fatal(err)
	}
	return computed
}

// tally counts the histories that were compared.
type tally struct{ agreeing, speculatedAgreeing int }

// compare requires that the debugger shows only values that the source has. Some may be missing, since copies of a
// loop are folded away. A speculated variable may also have one for a work-item that never reaches its line.
func (n *tally) compare(t *testing.T, computed, shown history) {
	t.Helper()
	wrong := map[string]bool{}
	for s, values := range shown {
		want := computed[subject{s.item, s.name, s.line, false}]
		agrees := !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(want, value) })
		switch {
		case s.speculated && want == nil:
		case s.speculated && agrees:
			n.speculatedAgreeing++
		case agrees:
			n.agreeing++
		case !wrong[s.name]:
			wrong[s.name] = true
			t.Errorf("%+v is shown as %q, and the interpreter has %q", s, values[:min(len(values), 8)], want[:min(len(want), 8)])
		}
	}
}

func TestEachValueThatIsShownIsTheInterpreters(t *testing.T) {
	var n tally
	// These have loops whose last pass is cut short, and one whose unrolled copies become selects.
	seeds := []int{55, 63, 408}
	for seed := range *programs {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		gpu := target.All[seed%len(target.All)]
		t.Run(fmt.Sprint(seed, gpu.Name), func(t *testing.T) {
			random := randprog.Generate(uint64(seed), randprog.Options{})
			options := pipeline.Options{Target: gpu}
			if seed%3 == 1 {
				options.SIMD = 32 // which spills, and on the older GPUs splits each instruction
			}
			options.Flags.OptDisable = seed%5 == 4
			shown, simd := watch(t, random.Source, options, random.Launch)
			options.SIMD = simd
			n.compare(t, interpret(t, random.Source, options, random.Launch), shown)
			if t.Failed() {
				pipelinetest.KeepFailure(t, seed, random.Source)
			}
		})
	}
	t.Logf("%+v", n)
	if n.agreeing < 500**programs || n.speculatedAgreeing < 50**programs {
		t.Errorf("too few values agree: %+v", n)
	}
}

// lastValues gives what a work-item's variables end up as, by name and line.
func lastValues(t *testing.T, text string, options pipeline.Options, launchJSON, item string) map[string]string {
	t.Helper()
	l, err := launch.Parse([]byte(launchJSON))
	if err != nil {
		t.Fatal(err)
	}
	shown, _ := watch(t, text, options, l)
	last := map[string]string{}
	for s, values := range shown {
		if s.item == item {
			last[fmt.Sprint(s.name, " ", s.line)] = values[len(values)-1]
		}
	}
	return last
}

func clangIR(t *testing.T, source, level string) string {
	t.Helper()
	oracle.Need(t, "clang-19")
	return string(oracle.Run(t, []byte(source), "clang-19", "-x", "cl", "-cl-std=CL2.0", "-target", "spir64", level, "-g",
		"-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops", "-S", "-emit-llvm", "-o", "-", "-"))
}

func TestVariablesOfOpenCLCHaveTheirNamesAndTypes(t *testing.T) {
	const source = `kernel void sum(global int *out, int rounds) {
  int id = get_global_id(0);
  uint sum = ~id;
  for (int i = 0; i < rounds; i++)
    sum = sum * 3 + i;
  float2 pair = (float2)(id, rounds) / 2;
  float2 swapped = pair * pair.yx;
  out[id] = sum + (int)(swapped.x + swapped.y * pair.y);
}`
	const launchJSON = `{"global": [16], "args": [{"type": "int", "count": 16}, {"type": "int", "value": 3}]}`
	want := map[string]string{
		"id 2": "5", "sum 3": "4294967290", "i 4": "3", "sum 5": "4294967139", "pair.x 6": "2.5", "swapped.y 7": "3.75",
	}
	for _, level := range []string{"-O0", "-O2"} {
		last := lastValues(t, clangIR(t, source, level), pipeline.Options{Target: target.BMG, Original: source}, launchJSON, "5")
		for name, value := range want {
			if last[name] != value {
				t.Errorf("at %s the variable %s is %q, want %s; all are %v", level, name, last[name], value, last)
			}
		}
	}
}

// Clang ties best to the value of x, which every work-item computes on each pass.
func TestAVariableDoesNotShowAValueThatItIsNeverGiven(t *testing.T) {
	const source = `kernel void largest(global int *xs, int n) {
  int best = 0;
  for (int i = 0; i < n; i++) {
    int x = xs[i];
    if (x > best) {
      best = x;
      xs[i] = 0;
    }
  }
  xs[0] = best;
}`
	const launchJSON = `{"global": [1], "args": [{"type": "int", "data": [4, 9, 2]}, {"type": "int", "value": 3}]}`
	last := lastValues(t, clangIR(t, source, "-O2"), pipeline.Options{Target: target.BMG, Original: source}, launchJSON, "0")
	if last["x 4"] != "2" {
		t.Errorf("x ends as %q, want 2; all are %v", last["x 4"], last)
	}
	for name, value := range last {
		if strings.HasPrefix(name, "best") && value == "2" {
			t.Errorf("%s ends as 2, which it never is", name)
		}
	}
}

// The debugger refuses the values of any other code, so this is what makes them available at all.
func TestFollowingValuesChangesNoCode(t *testing.T) {
	for _, path := range oracle.Glob(t, "../../../web/examples/*.ll", "../../../web/examples/*.visaasm") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		options := pipeline.Options{Target: target.TGLLP, OneKernel: true}
		values, fault := Values(string(text), options)
		if fault != nil {
			t.Fatalf("%s: %v", path, fault)
		}
		if _, p := pipelinetest.MustBuild(t, string(text), options); !bytes.Equal(values.Code, p.Kernels[0].Code) {
			t.Errorf("%s compiles to other code", path)
		}
	}
}
