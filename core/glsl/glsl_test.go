package glsl_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/run"
)

func cases(t *testing.T, name string) []txtar.File {
	t.Helper()
	oracle.Need(t, "glslangValidator")
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil || len(archive.Files) == 0 {
		t.Fatalf("%s has no cases: %v", name, err)
	}
	return archive.Files
}

func translate(t *testing.T, options core.Options, headers map[string]string) glsl.Translation {
	t.Helper()
	made, err := glsl.Translate(options, glslang.Run, glsl.Headers(headers))
	if err != nil {
		t.Fatal(err)
	}
	return made
}

// header gives the rest of the comment that starts with a key.
func header(text, key string) string {
	_, rest, _ := strings.Cut(text, "// "+key+": ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func draw(t *testing.T, options core.Options, made glsl.Translation, keys string, engine run.Engine) (*run.Result, error) {
	t.Helper()
	if made.Fault != nil {
		t.Fatalf("%+v", *made.Fault)
	}
	launch := `{"draw": {` + strings.TrimSuffix(`"size": [2, 2], `+keys, ", ") + `}}`
	return run.Source(made.IR, []byte(launch), run.Options{Options: options, Engine: engine})
}

func TestShadersOfEveryDialectDrawWhatTheirAuthorsExpect(t *testing.T) {
	for _, file := range cases(t, "pixels.txtar") {
		t.Run(file.Name, func(t *testing.T) {
			text := string(file.Data)
			options := core.Options{Original: text, Target: "bmg"}
			made := translate(t, options, nil)
			for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
				result, err := draw(t, options, made, header(text, "draw"), engine)
				if err != nil || len(result.Diagnostics) > 0 {
					t.Fatal(err, result)
				}
				target := result.Targets[0]
				for i, word := range strings.Fields(header(text, "want")) {
					want, _ := strconv.ParseFloat(word, 64)
					if !(math.Abs(float64(target.Data[i])-want) < 1e-4) {
						t.Fatalf("%s drew %v, want %s", engine, target.Data[:4], header(text, "want"))
					}
				}
				if target.TopDown != (file.Name == "Vulkan") {
					t.Errorf("TopDown is %v", target.TopDown)
				}
			}
			// The lower-left origin is the one thing that Vulkan would not take.
			oracle.Need(t, "spirv-as", "spirv-val")
			vulkan := strings.ReplaceAll(made.SPIRV().Text, "OriginLowerLeft", "OriginUpperLeft")
			binary := oracle.Run(t, []byte(vulkan), "spirv-as", "--target-env", "vulkan1.2", "-o", "-", "-")
			oracle.Run(t, binary, "spirv-val", "--target-env", "vulkan1.2", "-")
		})
	}
}

func TestErrorsPointIntoTheGLSL(t *testing.T) {
	for _, file := range cases(t, "errors.txtar") {
		want := regexp.MustCompile(`^// (\d+:\d+): (.*)`).FindStringSubmatch(string(file.Data))
		f := translate(t, core.Options{Original: string(file.Data)}, nil).Fault
		if f == nil || fmt.Sprintf("%d:%d", f.Line, f.Column) != want[1] || !strings.Contains(f.Message+"\n"+f.Note, want[2]) {
			t.Errorf("%s: got %+v, want %s", file.Name, f, want[0])
		}
	}
}

func TestCodeIsTiedToItsLinesThroughHeadersAndLineEnds(t *testing.T) {
	oracle.Need(t, "glslangValidator")
	const text = "#version 330\n#include \"lib/a.glsl\"\nuniform float x;\nout vec4 o;\nvoid main() {\n" +
		"  float y = sin(x);\n  /* a\n comment */\n  o = vec4(y, wave(x), N, 1);\n}"
	headers := map[string]string{
		"lib/a.glsl": "#include \"b.glsl\"\n#include \"b.glsl\"",
		"lib/b.glsl": "#pragma once\nfloat wave(float x) { return cos(x); }",
	}
	for _, text := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		made := translate(t, core.Options{Original: text, CLOptions: "-D N=2"}, headers)
		if made.Fault != nil {
			t.Fatal(made.Fault)
		}
		lines := strings.Split(made.SPIRV().Text, "\n")
		for word, want := range map[string]int32{" Sin ": 6, " Cos ": 2, "OpStore %o ": 9, "%o = OpVariable": 4} {
			i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, word) })
			if i < 0 || made.SPIRV().Origins[i] != want {
				t.Errorf("%q is not tied to line %d", word, want)
			}
		}
		if !strings.Contains(made.IR, "!DILocation(line: 6, column: ") || strings.Contains(made.IR, "!DILocation(line: 11,") {
			t.Errorf("the IR is not tied to the GLSL:\n%s", made.IR)
		}
	}
	headers["lib/b.glsl"] = "#pragma once\nfloat wave(float x) { return z; }"
	f := translate(t, core.Options{Original: text}, headers).Fault
	if f == nil || f.Line != 2 || !strings.HasPrefix(f.Message, "lib/b.glsl:2:30: 'z'") {
		t.Errorf("got %+v", f)
	}
}

func TestTheStageIsThePragmasOrTheOptionsOrGuessed(t *testing.T) {
	oracle.Need(t, "glslangValidator")
	for _, test := range []struct{ text, option, want string }{
		{"void main() {}", "", "Fragment"},
		{"void main() {}", "vertex", "Vertex"},
		{"#pragma shader_stage(compute)\nvoid main() {}", "vertex", "GLCompute"},
		{"layout(local_size_x = 4) in; void main() {}", "auto", "GLCompute"},
		{"void main() { gl_Position = vec4(1); }", "", "Vertex"},
		{"// gl_Position\nvoid main() {}", "", "Fragment"},
		{"layout(triangles) in; void main() { gl_Position = gl_TessCoord.xyzz; }", "", "TessellationEvaluation"},
		{"layout(vertices = 3) out; in vec4 a[]; " +
			"void main() { gl_out[gl_InvocationID].gl_Position = a[0]; }", "", "TessellationControl"},
		{"layout(points) in; layout(points, max_vertices = 1) out; " +
			"void main() { gl_Position.x = 1.; EmitVertex(); }", "", "Geometry"},
	} {
		made := translate(t, core.Options{Original: test.text, ShaderStage: test.option}, nil)
		if made.Fault != nil || !strings.Contains(made.SPIRV().Text, "OpEntryPoint "+test.want+" ") {
			t.Errorf("%q with %q is no %s shader: %+v", test.text, test.option, test.want, made.Fault)
		}
	}
}

func TestWrongNamesInADrawAreExplained(t *testing.T) {
	oracle.Need(t, "glslangValidator")
	const text = "uniform vec3 tint; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, tint.xy); }"
	options := core.Options{Original: text}
	made := translate(t, options, nil)
	const texture = `"type": "float", "image": [1, 1]`
	for _, test := range [][2]string{
		{`"uniforms": {"tin": 1}`, `no uniform named "tin"; it has tint`},
		{`"uniforms": {"tint": [1, 2]}`, "draw.uniforms.tint: is a vec3, and has 2 numbers"},
		{`"uniforms": {"tint": "red"}`, `"red" is not a number`},
		{`"uniforms": {"t": {` + texture + `}}`, `a texture goes in "bindings"`},
		{`"bindings": [{"name": "u", ` + texture + `}]`, `no resource named "u"; it has uniforms and t`},
		{`"bindings": [{"name": "t", "binding": 1, ` + texture + `}]`, `in place of "set" and "binding"`},
		{`"bindings": [{"name": "t", ` + texture + `}, {"binding": 1, ` + texture + `}]`, "t is also bindings[1]"},
	} {
		keys, want := test[0], test[1]
		if _, err := draw(t, options, made, keys, run.Simulator); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

// FuzzGLSL stands in for glslang, so that it tries all that comes before that.
func FuzzGLSL(f *testing.F) {
	for _, name := range []string{"pixels.txtar", "errors.txtar"} {
		archive, _ := txtar.ParseFile(filepath.Join("testdata", name))
		for _, file := range archive.Files {
			f.Add(string(file.Data), 9)
		}
	}
	f.Fuzz(func(t *testing.T, text string, line int) {
		refuse := func(glsl.Stage, string) ([]byte, string, error) {
			return nil, fmt.Sprintf("ERROR: 0:%d: 'texture' : no", line), nil
		}
		made, err := glsl.Translate(core.Options{Original: text}, refuse, nil)
		if err != nil || made.Fault == nil || strings.Contains(made.Fault.Message, "internal compiler error") {
			t.Fatal(err, made.Fault)
		}
	})
}

func BenchmarkTranslate(b *testing.B) {
	oracle.Need(b, "glslangValidator")
	text, err := os.ReadFile("../../web/examples/shadertoy.glsl")
	if err != nil {
		b.Fatal(err)
	}
	var binary []byte
	once := func(stage glsl.Stage, text string) ([]byte, string, error) {
		if binary == nil {
			binary, _, err = glslang.Run(stage, text)
		}
		return binary, "", err
	}
	for b.Loop() {
		if made, err := glsl.Translate(core.Options{Original: string(text)}, once, nil); err != nil || made.Fault != nil {
			b.Fatal(err, made.Fault)
		}
	}
}
