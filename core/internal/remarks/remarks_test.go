package remarks

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/pipeline/openclc"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/option"
)

func remarksOn(t *testing.T, text string, gpu *target.Target) []Explanation {
	t.Helper()
	oracle.Need(t, "clang-19")
	setup := openclc.For(gpu, openclc.Versions(option.Set{})[0], option.Set{})
	flags := slices.Concat(setup.Flags, []string{"-w", "-o", "-", "-"})
	source := oracle.Run(t, []byte(setup.Input(text)), "clang-19", flags...)
	return Find(string(source), pipeline.Options{Target: gpu, Original: text})
}

func TestEachRemarkStandsAtItsLine(t *testing.T) {
	text, err := os.ReadFile("testdata/remarks.cl")
	if err != nil {
		t.Fatal(err)
	}
	got := map[int][]string{}
	for _, r := range remarksOn(t, string(text), target.TGLLP) {
		got[r.Line] = append(got[r.Line], r.Message)
	}
	for i, line := range strings.Split(string(text), "\n") {
		_, pattern, isWanted := strings.Cut(line, "// remark: ")
		messages := got[i+1]
		matches := len(messages) == 1 && regexp.MustCompile(pattern).MatchString(messages[0])
		if isWanted && !matches || !isWanted && len(messages) > 0 {
			t.Errorf("line %d: got %q, want %q", i+1, messages, pattern)
		}
	}
}

// manyValues keeps some vectors alive at once.
func manyValues(count, subGroupSize int) string {
	text := fmt.Sprintf("__attribute__((intel_reqd_sub_group_size(%d)))", subGroupSize)
	if subGroupSize == 0 {
		text = ""
	}
	text += "kernel void k(volatile global float *p) { p += get_global_id(0);"
	for i := range count {
		text += fmt.Sprintf("float v%d = p[%d];", i, 64*i)
	}
	for i := range count {
		text += fmt.Sprintf("p[%d] = v%d;", 64*i+32, count-1-i)
	}
	return text + "}"
}

func TestWhatMoreRegistersWouldChange(t *testing.T) {
	for _, c := range []struct {
		gpu          *target.Target
		values, simd int
		want         []string
	}{
		{target.DG2, 2, 0, []string{"with 256 registers, k would gain nothing"}},
		{target.DG2, 80, 16, []string{`k spills \d+ bytes at SIMD16`, "with 256 registers, k would not spill"}},
		{target.DG2, 80, 0, []string{"with 256 registers, k would run at SIMD16 in place of SIMD8"}},
		{target.TGLLP, 80, 16, []string{`k spills \d+ bytes`}},
	} {
		got := remarksOn(t, manyValues(c.values, c.simd), c.gpu)
		matches := func(r Explanation, pattern string) bool { return regexp.MustCompile(pattern).MatchString(r.Message) }
		if !slices.EqualFunc(got, c.want, matches) {
			t.Errorf("%d values on %s: got %+v, want %q", c.values, c.gpu.Name, got, c.want)
		}
	}
}
