package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/corpus"
	"github.com/genplay-dev/genplay/core/internal/oracle"
)

// sample has loops, calls, barriers, atomics, private and constant arrays, division and a math table.
var sample = regexp.MustCompile(`/(tail-calls|for-loop|switch-case|local-memory|program-scope-arrays|i32-stack-array|` +
	`atomic_cmpxchg-local|scalar-arithmetic-ulong|binarize|cumsum|median|denoise|transpose)\.cl$`)

func TestSamplePasses(t *testing.T) {
	oracle.Need(t, "ocloc", "clang-14", "clang-19")
	corpus.Piglit.Need(t)
	corpus.UFO.Need(t)
	jobs, err := plan(func(string) bool { return true }, sample.MatchString)
	if err != nil {
		t.Fatal(err)
	}
	runAll(jobs, func() {})
	var text strings.Builder
	if anyFailed := report(&text, jobs, true); anyFailed || strings.Count(text.String(), "\n|") != 2+len(rows()) {
		t.Error(text.String())
	}
	if regexp.MustCompile(`\| 0 \| \d+ \| \d+ \| \d+ \|`).MatchString(text.String()) {
		t.Errorf("a row has nothing that passed:\n%s", &text)
	}
}
