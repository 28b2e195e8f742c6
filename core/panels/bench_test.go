package panels_test

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/genplay-dev/genplay/core/panels"
)

var benchFile = flag.String("file", "../../scripts/page/bench.ll", "the IR that BenchmarkKeyPress compiles")

// BenchmarkKeyPress does natively what the page's worker does for each edit that scripts/page/bench.ts makes.
func BenchmarkKeyPress(b *testing.B) {
	source, err := os.ReadFile(*benchFile)
	if err != nil {
		b.Fatal(err)
	}
	request, err := json.Marshal(map[string]any{"source": string(source), "panels": []string{"assembly", "metadata", "buffers"}})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		panels.Call("panels", request)
	}
}
