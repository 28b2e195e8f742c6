package debugger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// In each kernel the bug is in a late pass of a loop. n is 6.
const loopsWithBugs = `#define KERNEL(name) kernel void name(global int *out, local int *given, int n)
#define ME ((int)get_local_id(0))
KERNEL(buffer) {
  for (int i = 0; i < n; i++)
    out[ME == 3 && i == 4 ? 40 : ME + 64 * i] = 100 * i + ME;
}
KERNEL(variable) {
  local volatile int declaredFirst[100], usedFirst[64];
  usedFirst[ME] = n;
  for (int i = 0; i < n; i++)
    declaredFirst[ME == 3 && i == 4 ? 40 : ME] = 100 * i + ME;
  out[ME] = usedFirst[ME];
}
KERNEL(argument) {
  local volatile int own[64];
  own[ME] = n;
  for (int i = 0; i < n; i++)
    given[ME == 3 && i == 4 ? 40 : ME] = 100 * i + ME;
  out[ME] = own[ME];
}
KERNEL(betweenBarriers) {
  for (int i = 0; i < n; i++) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ME == 3 || ME == 40 && i == 4)
      out[0] = 100 * i + ME;
  }
}
KERNEL(stray) {
  for (int i = 0; i < n; i++)
    out[ME == 3 && i == 4 ? 999 : ME + 64 * i] = 100 * i + ME;
}
KERNEL(uninitialized) {
  int a[8];
  for (int i = 0; i < n - 2; i++) a[i] = i;
  for (int i = 0; i < n; i++)
    out[ME + 64 * i] = a[i];
}
KERNEL(privateArray) {
  volatile int a[5];
  for (int i = 0; i < n; i++)
    a[i] = i;
}
KERNEL(cutShort) {
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ME + 384] = n;
}`

func TestAFindingLeadsToThePassOfTheLoopThatHasTheBug(t *testing.T) {
	oracle.Need(t, "clang-19")
	translate := func(options core.Options) string {
		flags, _ := core.ClangFlags(options, "3.0")
		input, _ := core.ClangInput(options, "3.0")
		return string(oracle.Run(t, []byte(input), "clang-19", append(flags, "-w", "-o", "-", "-")...))
	}
	asked := core.Options{Target: "bmg", SIMD: 16, Original: loopsWithBugs}
	options, err := pipeline.Request(asked).Options()
	if err != nil {
		t.Fatal(err)
	}
	source := translate(asked)
	asked.NoOptimize = true
	unoptimized := translate(asked)

	// A stop is the work-item, then the byte and the value of its store, or else the start of a note.
	for kernel, stops := range map[string][]string{
		"buffer":          {"3 160 403", "40 160 40"},
		"variable":        {"3 416 403", "40 416 40"},
		"argument":        {"3 416 403", "40 416 40"},
		"betweenBarriers": {"3 0 403", "40 0 440"},
		"stray":           {"3 out of bounds: write of 4 bytes at offset 3996"},
		"uninitialized":   {"0 1024 "},
		"privateArray":    {"0 Line 41 runs more than once"},
		"cutShort":        {"That work-item does not reach line 45.out of bounds"},
	} {
		l, err := launch.Parse(fmt.Appendf(nil, `{"kernel": %q, "global": [64], "local": [64],
			"args": [{"type": "int", "count": 384}, {"local": 256}, {"type": "int", "value": 6}]}`, kernel))
		if err != nil {
			t.Fatal(err)
		}
		options.Kernel = kernel
		request := checksource.Request{
			Source: source, Unoptimized: unoptimized, Options: options, Launch: l, MaxHistoryBytes: 1 << 20,
		}
		findings := checksource.Run(request).Findings
		request.PlaceLocalVariables(findings)
		u, p := pipelinetest.MustBuild(t, source, options)
		var origins []int32
		for _, origin := range u.Kernels[0].Finished.Origins {
			origins = append(origins, origin.Line)
		}
		d, err := New(p, l, origins)
		if err != nil || len(findings) != 1 {
			t.Fatalf("%s: %v, and the findings %+v", kernel, err, findings)
		}
		s, f := &session{d, t, &Moment{}}, findings[0]
		s.expect("the arguments", d.Outline().Arguments, []Row{{Role: "arg", Name: "n", Cells: []string{}, Text: "6"}})
		var got []string
		for _, m := range []Move{{Line: int32(f.Line), Who: &f.Who}, {Line: int32(f.OtherLine), Who: &f.OtherWho}}[:len(stops)] {
			m.Way = ToLine
			at := s.move(m)
			text := at.Note + at.Fault
			if text == "" {
				text = s.row("byte").Cells[at.Channel] + " " + s.row("stores").Cells[at.Channel]
			}
			if at.Channel >= 0 {
				text = at.Channels[at.Channel].Name + " " + text
			}
			got = append(got, "\n"+text)
		}
		for _, want := range stops {
			if !strings.Contains(strings.Join(got, ""), "\n"+want) {
				t.Errorf("%s stops at %q, and not at %q", kernel, got, want)
			}
		}
	}
}
