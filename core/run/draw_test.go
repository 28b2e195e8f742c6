package run_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/run"
)

// drawCase is a shader, a launch, and a part of the result's JSON or of the fault.
type drawCase struct{ name, source, launch, want string }

// readDraws reads a case from each file: three parts, with blank lines between them.
func readDraws(t testing.TB) (cases []drawCase) {
	t.Helper()
	var files []txtar.File
	for _, name := range []string{"testdata/draws.txtar", "testdata/textures.txtar"} {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	for _, file := range files {
		parts := strings.Split(strings.ReplaceAll(string(file.Data), "@G.", "@llvm.genx.GenISA."), "\n\n")
		cases = append(cases, drawCase{file.Name, parts[0], parts[1], strings.Join(strings.Fields(parts[2]), "")})
	}
	return cases
}

func drawn(source, launch string, options run.Options) string {
	result, err := run.Source(source, []byte(launch), options)
	if err != nil {
		return err.Error()
	}
	if len(result.Diagnostics) > 0 {
		return fmt.Sprintf("line %d: %s", result.Diagnostics[0].Line, result.Diagnostics[0].Message)
	}
	text, _ := json.Marshal(result.Drawing)
	return string(text)
}

var engines = []run.Options{
	{Engine: run.Interpreter},
	{Options: core.Options{Target: "skl"}}, {Options: core.Options{Target: "tgllp"}}, {Options: core.Options{Target: "dg2"}},
	{Options: core.Options{Target: "bmg"}},
}

func TestDraws(t *testing.T) {
	for _, c := range readDraws(t) {
		for _, options := range engines {
			if got := drawn(c.source, c.launch, options); !strings.Contains(strings.ReplaceAll(got, " ", ""), c.want) {
				t.Errorf("%s on %s%s:\n got %s\nwant %s", c.name, options.Engine, options.Target, got, c.want)
			}
		}
	}
}

func TestEachShaderOfADrawHasItsCounts(t *testing.T) {
	source, err := os.ReadFile("../testdata/dialect/vertex.ll")
	if err != nil {
		t.Fatal(err)
	}
	result, err := run.Source(string(source), []byte(`{"draw": {"size": [8, 8], "vertices": [[[-1, -1]], [[1, -1]], [[-1, 1]]],
		"runtimeValues": {"type": "float", "data": [0]}, "textures": [{"type": "float", "image": [1, 1]}],
		"samplers": [{}]}}`), run.Options{})
	if err != nil || result.Failed() {
		t.Fatal(err, result)
	}
	executions := map[string]int64{}
	for _, inst := range result.Instructions {
		executions[inst.Shader] += inst.Executions
	}
	vertex, pixel := executions["tilt"], executions["paint"]
	if vertex == 0 || pixel == 0 || vertex+pixel != result.InstructionsExecuted {
		t.Errorf("%v, of %d in all", executions, result.InstructionsExecuted)
	}
}
