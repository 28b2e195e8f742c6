package run_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/run"
)

// checkedFile is a text of OpenCL C with its IR, as the command would make that.
type checkedFile struct {
	options run.Options
	ir      string
	kernels []markedKernel
}

// markedKernel is a kernel with what its comments say. Those of a helper count for the kernel after it.
type markedKernel struct {
	name        string
	kind        string
	line, other int
	needed      []int
}

func readChecked(t testing.TB, name, gpu string) checkedFile {
	t.Helper()
	oracle.Need(t, "clang-19")
	text, err := os.ReadFile("testdata/checks/" + name)
	if err != nil {
		t.Fatal(err)
	}
	f := checkedFile{options: run.Options{Options: core.Options{Target: gpu, Original: string(text)}}}
	translate := func(options core.Options) string {
		flags, _ := core.ClangFlags(options, "3.0")
		input, _ := core.ClangInput(options, "3.0")
		return string(oracle.Run(t, []byte(input), "clang-19", append(flags, "-w", "-o", "-", "-")...))
	}
	unoptimized := f.options.Options
	unoptimized.NoOptimize = true
	f.ir, f.options.Unoptimized = translate(f.options.Options), translate(unoptimized)

	var k markedKernel
	for i, line := range strings.Split(string(text), "\n") {
		if name := regexp.MustCompile(`^KERNEL\((\w+)`).FindStringSubmatch(line); name != nil {
			k.name = name[1]
		}
		if _, kind, found := strings.Cut(line, "; // finds "); found {
			k.kind, k.line = kind, i+1
		}
		switch {
		case strings.HasSuffix(line, "; // other"):
			k.other = i + 1
		case strings.Contains(line, "  NEEDED("):
			k.needed = append(k.needed, i+1)
		case line == "}" && k.name != "":
			f.kernels, k = append(f.kernels, k), markedKernel{}
		}
	}
	return f
}

func checkedLaunch(kernel string, skip int) []byte {
	numbers := make([]string, 128)
	for i := range numbers {
		numbers[i] = fmt.Sprint(i + 1)
	}
	return fmt.Appendf(nil, `{"kernel": %q, "global": [128], "local": [64], "args": [{"type": "int", "count": 128},
		{"type": "int", "data": [%s]}, {"type": "int", "value": %d}]}`, kernel, strings.Join(numbers, ","), skip)
}

func (f checkedFile) run(t testing.TB, kernel string, skip int) *run.Result {
	t.Helper()
	result, err := run.Source(f.ir, checkedLaunch(kernel, skip), f.options)
	if err != nil {
		t.Fatal(kernel, err)
	}
	return result
}

func TestEachPlantedBugIsFoundAtItsLinesAtEveryWidth(t *testing.T) {
	t.Parallel()
	f := readChecked(t, "bugs.cl", "tgllp")
	if len(f.kernels) < 40 {
		t.Fatalf("only %d kernels were read", len(f.kernels))
	}
	f.findPlantedBugs(t)
	readChecked(t, "extended.cl", "tgllp").findPlantedBugs(t)
}

func (f checkedFile) findPlantedBugs(t *testing.T) {
	t.Helper()
	for _, k := range f.kernels {
		if k.other == 0 && (k.kind == "race" || k.kind == "uninitialized") {
			k.other = k.line
		}
		var first []run.Finding
		for i, mode := range []struct {
			target string
			simd   int
			engine run.Engine
		}{{"tgllp", 8, run.Simulator}, {"bmg", 32, run.Simulator}, {"tgllp", 16, run.Interpreter}} {
			f.options.Target, f.options.SIMD, f.options.Engine = mode.target, mode.simd, mode.engine
			result := f.run(t, k.name, 0)
			if got := result.Findings; i == 0 {
				first = got
			} else if !slices.Equal(got, first) {
				t.Errorf("%s with %v: got %+v, and at first %+v", k.name, mode, got, first)
			}
			if len(result.Args) != 3 {
				t.Errorf("%s with %v leaves no buffers: %v", k.name, mode, result.Diagnostics)
			}
		}
		if len(first) != 1 || string(first[0].Kind) != k.kind || first[0].Line != k.line || first[0].OtherLine != k.other {
			t.Errorf("%s: got %+v, want %s on line %d, with line %d", k.name, first, k.kind, k.line, k.other)
		}
	}
}

func TestFindingsSpeakOfVariablesAndWorkItems(t *testing.T) {
	t.Parallel()
	f := readChecked(t, "bugs.cl", "tgllp")
	for kernel, want := range map[string]string{
		"reverse":      "data race on s[32]: work-item 31 reads it, and work-item 32 writes it on line 10",
		"groups":       "different work-groups",
		"localfence":   "give it CLK_GLOBAL_MEM_FENCE",
		"copyearly":    "an asynchronous copy writes it",
		"lane":         "is stored in o[0]: work-item 0 reads v.s3",
		"halo":         "work-item 0 reads s[0]",
		"pastconstant": "work-item 4 reads primes[4], but primes has 4 elements",
		"beforelocal":  "work-item 0 writes a[-1]",
		"pastbuffer":   "work-item 127 writes o[128], but o has 128 elements",
		"wraps":        "has wrapped around",
		"returns":      "only 63 of the work-group's 64 work-items reach this barrier: work-item 127 ends without it",
	} {
		if got := fmt.Sprint(f.run(t, kernel, 0).Findings); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", kernel, got, want)
		}
	}
	f.options.Checks = run.NoChecks
	if got := f.run(t, "reverse", 0).Findings; got != nil {
		t.Errorf("with no checks: %v", got)
	}
}

func TestRightKernelsHaveNoFindingsUntilABarrierIsRemoved(t *testing.T) {
	t.Parallel()
	f := readChecked(t, "right.cl", "pvc")
	f.options.SIMD = 16
	optimized := f
	optimized.options.Unoptimized = ""
	for _, k := range f.kernels {
		for _, form := range []checkedFile{f, optimized} {
			result := form.run(t, k.name, 0)
			stoppedEarly := strings.Contains(fmt.Sprint(result.Diagnostics), "the checks")
			if result.Findings == nil || len(result.Findings) > 0 || stoppedEarly {
				t.Errorf("%s: got %+v and %v", k.name, result.Findings, result.Diagnostics)
			}
		}
		for _, line := range k.needed {
			got := f.run(t, k.name, line).Findings
			if !slices.ContainsFunc(got, func(f run.Finding) bool { return f.Kind == "race" }) {
				t.Errorf("%s without line %d: got %+v, want a race", k.name, line, got)
			}
		}
	}
}

func TestABinaryShowsRacesBetweenThreadsAndNoFalseOnes(t *testing.T) {
	t.Parallel()
	findings := func(f checkedFile, kernel string) []run.Finding {
		options := f.options.Options
		options.Kernel, options.SIMD = kernel, 16
		compiled, err := core.Compile(f.ir, options)
		if err != nil || compiled.Failed() {
			t.Fatal(kernel, err, compiled)
		}
		zebin, err := compiled.Emit(core.Zebin)
		if err != nil {
			t.Fatal(kernel, err)
		}
		result, err := run.Binary(zebin, checkedLaunch(kernel, 0), run.Options{})
		if err != nil {
			t.Fatal(kernel, err)
		}
		return result.Findings
	}
	bugs, right := readChecked(t, "bugs.cl", "tgllp"), readChecked(t, "right.cl", "pvc")
	for kernel, want := range map[string]string{
		"reverse": "race", "counter": "race", "groups": "race", "histogramend": "race",
		"pastbuffer": "out-of-bounds", "half_": "barrier",
	} {
		if got := findings(bugs, kernel); !slices.ContainsFunc(got, func(f run.Finding) bool { return string(f.Kind) == want }) {
			t.Errorf("%s: got %+v, want %s", kernel, got, want)
		}
	}
	for _, k := range right.kernels {
		if got := findings(right, k.name); len(got) > 0 {
			t.Errorf("%s: got %+v", k.name, got)
		}
	}
}
