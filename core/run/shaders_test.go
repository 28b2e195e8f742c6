package run_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/run"
)

func translateGLSL(t *testing.T, text string) string {
	t.Helper()
	oracle.Need(t, "glslangValidator")
	made, err := glsl.Translate(core.Options{Original: text}, glslang.Run, nil)
	if err != nil || made.Fault != nil {
		t.Fatal(err, made.Fault)
	}
	return made.IR
}

func drawGLSL(t *testing.T, text, ir, keys string, options run.Options) *run.Result {
	t.Helper()
	options.Original = text
	result, err := run.Source(ir, []byte(`{"draw": {`+keys+`}}`), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const (
	computePrelude = `#version 450
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer Numbers { int total; int numbers[]; };
#define own gl_LocalInvocationID.x
#define id gl_GlobalInvocationID.x
`
	computeKeys     = `"groups": [2], "bindings": [{"set": 0, "binding": 0, "type": "int", "count": 33}]`
	fragmentPrelude = "#version 430\nout vec4 colour;\n"
)

func TestEachPlantedBugOfAShaderIsFoundAtItsLines(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/checks/shaders.txtar")
	if err != nil || len(archive.Files) < 20 {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			text, keys := string(file.Data), `"size": [4, 4]`
			switch stage, _, _ := strings.Cut(file.Name, ":"); stage {
			case "compute":
				text, keys = computePrelude+text, computeKeys
			case "fragment":
				text = fragmentPrelude + text
			}
			var kind, words string
			var line, other int
			for i, source := range strings.Split(text, "\n") {
				if own, found := strings.CutPrefix(source, "// draw: "); found {
					keys = own
				}
				if _, mark, found := strings.Cut(source, "// finds "); found {
					line = i + 1
					kind, words, _ = strings.Cut(mark, ": ")
				}
				if strings.HasSuffix(source, "// other") {
					other = i + 1
				}
			}
			if kind == "race" || kind == "uninitialized" {
				other = cmp.Or(other, line)
			}
			ir := translateGLSL(t, text)
			for _, options := range []run.Options{{Options: core.Options{Target: "bmg"}}, {Engine: run.Interpreter}} {
				result := drawGLSL(t, text, ir, keys, options)
				got := result.Findings
				if line == 0 {
					if got == nil || len(got) > 0 || strings.Contains(fmt.Sprint(result.Diagnostics), "the checks") {
						t.Fatalf("got %+v and %v, want no findings", got, result.Diagnostics)
					}
					continue
				}
				if len(got) != 1 || string(got[0].Kind) != kind || got[0].Line != line || got[0].OtherLine != other ||
					!strings.Contains(got[0].Message+got[0].Note, words) {
					t.Fatalf("got %+v and %v, want %s on line %d, with line %d: %s",
						got, result.Diagnostics, kind, line, other, words)
				}
			}
			if got := drawGLSL(t, text, ir, keys, run.Options{Checks: run.NoChecks}).Findings; got != nil {
				t.Errorf("with no checks: %v", got)
			}
		})
	}
}

func TestTheProfileOfADrawHasBothShadersAtTheirLines(t *testing.T) {
	t.Parallel()
	const text = `#version 330
#pragma shader_stage(vertex)
in vec2 position;
void main() { gl_Position = vec4(position * position.x * position.x, 0.0, 1.0); }
#pragma shader_stage(fragment)
out vec4 colour;
void main() {
  float x = gl_FragCoord.x;
  while (x < 20.0) x += sin(x) + 2.0;
  colour = vec4(x);
}`
	const keys = `"size": [16, 16], "vertices": [[[-1, -1]], [[2, -0.25]], [[-1, 3]]]`
	ir, options := translateGLSL(t, text), run.Options{Options: core.Options{Target: "bmg", SIMD: 16}, Profile: true}
	result := drawGLSL(t, text, ir, keys, options)
	p := result.Profile
	var cycles, costliest int64
	var ran []int
	for _, line := range p.Lines {
		cycles += line.Cycles
		ran = append(ran, line.Line)
		if line.Line == 9 && line.Divergent > 0 {
			costliest = line.Cycles
		}
	}
	if cycles != p.Cycles || p.Executed != result.InstructionsExecuted || !slices.Contains(ran, 4) || 2*costliest < cycles {
		t.Errorf("of %d instructions and %d cycles, the lines are %+v", result.InstructionsExecuted, p.Cycles, p.Lines)
	}
	first, last := p.Instructions[0], p.Instructions[len(p.Instructions)-1]
	if first.Shader != "vertex" || last.Shader != "fragment" {
		t.Errorf("the instructions run from %+v to %+v", first, last)
	}
	// 256 pixels take 16 threads, and a core holds 8 for each of its 8 units.
	if o := p.Occupancy; o.Stage != "pixel" || o.Launched != 16 || o.Groups != 64 || o.Threads != 8 || o.Limit != "none" {
		t.Errorf("the occupancy is %+v", o)
	}

	for thread, want := range map[int]string{0: `// "vertex": `, 16: `// "fragment": `} {
		options.Trace = &thread
		trace := drawGLSL(t, text, ir, keys, options).Trace
		if !strings.HasPrefix(trace, want) || strings.Count(trace, "// \"") != 1 {
			t.Errorf("thread %d has the trace %.200s", thread, trace)
		}
	}
	options.Trace, options.Original = new(17), text
	if _, err := run.Source(ir, []byte(`{"draw": {`+keys+`}}`), options); !strings.Contains(fmt.Sprint(err), "threads 0 to 16") {
		t.Errorf("a thread too many gives %v", err)
	}
}

func TestADrawThatCoversNothingHasAnEmptyProfile(t *testing.T) {
	const text = fragmentPrelude + "void main() { colour = vec4(1.0); }"
	const keys = `"size": [4, 4], "vertices": [[[2, 2, 0, 1]], [[3, 2, 0, 1]], [[2, 3, 0, 1]]]`
	p := drawGLSL(t, text, translateGLSL(t, text), keys, run.Options{Profile: true}).Profile
	if _, err := json.Marshal(p); err != nil || p.Cycles != 0 || len(p.Lines) != 0 {
		t.Errorf("got %+v and %v", p, err)
	}
}

func TestAComputeShaderHasAKernelsProfileAndRemarks(t *testing.T) {
	t.Parallel()
	const text = computePrelude + `shared int tile[256];
void main() {
  tile[16u * own] = int(id);
  barrier();
  numbers[16u * id] = tile[16u * (15u - own)];
}`
	const keys = `"groups": [2], "bindings": [{"set": 0, "binding": 0, "type": "int", "count": 512}]`
	ir, options := translateGLSL(t, text), core.Options{Target: "bmg", SIMD: 16, Original: text}
	p := drawGLSL(t, text, ir, keys, run.Options{Options: options, Profile: true}).Profile
	if p.CacheLines != 32 || p.BankConflicts != 4*15 || p.BytesWritten != 128 ||
		p.Occupancy.Launched != 2 || p.Occupancy.Stage != "" {
		t.Errorf("got %+v, %d bytes and %+v", p.Activity, p.BytesWritten, p.Occupancy)
	}
	remarks, err := core.Remarks(ir, options)
	for _, want := range []string{
		"this store to tile has bank conflicts", "this store to Numbers is not coalesced: neighbouring invocations are 64 bytes",
	} {
		if !strings.Contains(fmt.Sprint(remarks), want) {
			t.Errorf("got %+v and %v, want %q", remarks, err, want)
		}
	}
}
