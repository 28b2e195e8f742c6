package pipeline_test

import (
	"encoding/json"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/irtest"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

var drawingTargets = []*target.Target{target.SKL, target.TGLLP, target.DG2}

// Each file gives the assembly for its options. One with a launch must also draw right on every target at every width.
func TestGraphicsCodeGeneration(t *testing.T) {
	irtest.Golden(t, "testdata/graphics/*.txtar", func(t *testing.T, files map[string]string) (string, string) {
		t.Helper()
		var request pipeline.Request
		if err := json.Unmarshal([]byte(files["options.json"]), &request); err != nil {
			t.Fatal(err)
		}
		options, err := request.Options()
		if err != nil {
			t.Fatal(err)
		}
		options.Check = true
		u, fault := pipeline.Compile(files["input.ll"], options)
		if fault != nil {
			t.Fatal(fault)
		}
		for _, options.Target = range drawingTargets {
			for _, options.SIMD = range options.Target.Widths {
				if _, fault := pipeline.Compile(files["input.ll"], options); fault != nil {
					t.Errorf("%s, SIMD%d: %v", options.Target.Name, options.SIMD, fault)
				}
			}
		}
		return "output.asm", u.Assembly()
	})
}
