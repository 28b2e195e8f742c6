package runner

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/panels"
)

type shaderOutput struct {
	Launch *form.Form
	Panels struct {
		Run      paneldata.Run
		Metadata paneldata.Metadata
	}
}

func compileGLSL(t *testing.T, text, target, launch string) shaderOutput {
	t.Helper()
	oracle.Need(t, "glslangValidator")
	made, err := glsl.Translate(core.Options{Original: text}, glslang.Run, nil)
	if err != nil || made.Fault != nil {
		t.Fatal(err, made.Fault)
	}
	request := map[string]any{"source": made.IR, "original": text, "target": target, "panels": []string{"run", "metadata"}}
	if launch != "" {
		request["launch"] = json.RawMessage(launch)
	}
	answer := ask[struct {
		Output      shaderOutput
		Diagnostics []core.Diagnostic
	}](t, new(panels.Session).Call, "panels", request)
	if len(answer.Diagnostics) > 0 {
		t.Fatal(answer.Diagnostics)
	}
	return answer.Output
}

func drawProposal(t *testing.T, data paneldata.Run, size string) result {
	t.Helper()
	if data.Proposal.Draw.Fields["size"] != "" {
		data.Proposal.Draw.Fields["size"] = size
	}
	r := ask[reply[result]](t, Call, "run", runRequest{Program: data.Program, Launch: data.Proposal, Costs: true})
	if r.Refusal != nil || len(r.Answer.Faults) > 0 {
		t.Fatal(r.Refusal, r.Answer)
	}
	return r.Answer
}

func floatsOf(data []byte) (floats []float32) {
	for word := range slices.Chunk(data, 4) {
		floats = append(floats, math.Float32frombits(binary.LittleEndian.Uint32(word)))
	}
	return floats
}

const litPair = `#version 330
#pragma shader_stage(vertex)
in vec3 aNormal;
in vec3 aPos;
in vec2 aTexCoords;
in mat4 instanceMatrix;
uniform mat4 model, view, projection;
out vec3 normal, place;
out vec2 uv;
void main() {
  place = vec3(model * instanceMatrix * vec4(aPos, 1));
  normal = mat3(model) * aNormal;
  uv = aTexCoords;
  gl_Position = projection * view * vec4(place, 1);
}
#pragma shader_stage(fragment)
in vec3 normal, place;
in vec2 uv;
struct Light { vec3 position, color; };
uniform Light lights[2];
uniform sampler2D albedo;
uniform samplerCube sky;
out vec4 shaded;
void main() {
  float lit = max(dot(normalize(normal), normalize(lights[1].position - place)), 0.);
  shaded = vec4(lit * lights[1].color * texture(albedo, uv).rgb + texture(sky, normal).rgb / 8., 1);
}`

func TestTheProposalForGLSLGivesAPicture(t *testing.T) {
	texts := map[string]string{
		"a lit pair":                     litPair,
		"inputs without a vertex shader": "varying vec2 uv; void main() { gl_FragColor = vec4(uv, 0, 1); }",

		"a cube in Shadertoy": "void mainImage(out vec4 o, vec2 p) {" +
			"o = texture(iChannel0, vec3(p / iResolution.xy - .5, .2)); }",
	}
	for _, name := range []string{"shadertoy", "julia", "vertex"} {
		text, err := os.ReadFile("../../../web/examples/" + name + ".glsl")
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	for name, text := range texts {
		var first []float32
		for _, target := range []string{"skl", "dg2", "bmg"} {
			pixels := floatsOf(drawProposal(t, compileGLSL(t, text, target, "").Panels.Run, "16 × 9").Surfaces[0].Data)
			if shades := len(slices.Compact(slices.Sorted(slices.Values(pixels)))); shades < 20 {
				t.Errorf("%s on %s has only %d shades", name, target, shades)
			}
			if first == nil {
				first = pixels
			}
			// A fractal magnifies any difference in rounding.
			isNear := func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.02 }
			if name != "julia" && !slices.EqualFunc(first, pixels, isNear) {
				t.Errorf("%s differs between skl and %s", name, target)
			}
		}
	}
}

func TestProposedPositionsCoverThePictureUnderTheirUsualNames(t *testing.T) {
	for _, name := range []string{"aVertexPosition", "vertex", "coordinates"} {
		text := strings.ReplaceAll(`attribute vec2 NAME, vertexTexCoord;
void main() { gl_Position = vec4(NAME, vertexTexCoord.x, 1); }
#pragma shader_stage(fragment)
void main() { gl_FragColor = vec4(1); }`, "NAME", name)
		draw := compileGLSL(t, "#pragma shader_stage(vertex)\n"+text, "bmg", "").Panels.Run.Proposal.Draw
		if got := draw.Fields["vertices"]; got != "-1 -1 | 0 0\n3 -1 | 2 0\n-1 3 | 0 2" {
			t.Errorf("%s has the vertices %q", name, got)
		}
	}
}

func TestALinearFalloffIsNotTakenForANearPlane(t *testing.T) {
	const text = "uniform float linear, near; void main() { gl_FragColor = vec4(linear, near, 0, 1); }"
	got := compileGLSL(t, text, "bmg", "").Panels.Run.Proposal.Draw.Uniforms
	if got["linear"] != "0.05" || got["near"] != "0.1" {
		t.Errorf("got %v", got)
	}
}

func TestTheFormAndTheMetadataUseTheShadersNames(t *testing.T) {
	out := compileGLSL(t, litPair, "bmg", "")
	shown, _ := json.Marshal([]any{out.Panels.Run.Names, out.Panels.Run.Proposal.Draw.Uniforms, out.Panels.Metadata.Tables})
	for _, want := range []string{
		`{"name":"lights[].color","type":"vec3[2]"}`, `"model":"1 0 0 0, 0 1 0 0, 0 0 1 0, 0 0 0 1"`, `"name":"sky sampler"`,
		`"inputs":["aNormal","aPos","aTexCoords","instanceMatrix[0]",`,
		`["0","0","uniforms","uniform buffer","constant buffer 0`, `["uniforms","64","view","mat4"]`, `["out","2","uv","vec2"]`,
	} {
		if !strings.Contains(string(shown), want) {
			t.Errorf("%s is not in %s", want, shown)
		}
	}
	for _, fact := range out.Panels.Metadata.Facts {
		if fact.Name == "Group size" || fact.Name == "Local memory" || strings.Contains(fact.Help, "work-") {
			t.Errorf("a vertex shader has the fact %+v", fact)
		}
	}
	if name := drawProposal(t, out.Panels.Run, "2 2").Surfaces[0].Name; name != "shaded" {
		t.Errorf("the picture is named %q", name)
	}
	out.Panels.Run.Proposal.Draw.Uniforms["view"] = "1 2"
	r := ask[reply[result]](t, Call, "run", runRequest{Program: out.Panels.Run.Program, Launch: out.Panels.Run.Proposal})
	if r.Refusal == nil || r.Refusal.Field != "draw.uniforms.view" {
		t.Errorf("got the refusal %+v", r.Refusal)
	}
}

func TestALinksBindingsFillInTheFormByName(t *testing.T) {
	out := compileGLSL(t, `#version 450
layout(local_size_x = 2) in;
layout(push_constant) uniform P { float scale; int w[2]; };
layout(set = 1, binding = 3) buffer B { float data[]; };
void main() { data[gl_LocalInvocationID.x] *= scale + w[0] + w[1]; }`, "", `{"draw": {"groups": [1], "uniforms": {"w[1]": 4},
		"pushConstants": {"type": "int", "data": ["0x3F000000", 1, 2]},
		"bindings": [{"set": 1, "binding": 3, "type": "float", "data": [2, 4]}]}}`)
	data := out.Panels.Run
	data.Proposal = *out.Launch
	if got := drawProposal(t, data, "").Buffers[0]; got.Name != "data" || !slices.Equal(got.Page.Values, []string{"11", "22"}) {
		t.Errorf("got %+v from %+v", got, out.Launch.Draw)
	}
}

// The left half of each thread's pixels goes round a loop, and the right half waits for it.
func TestEachPixelHasItsCostAndItsWait(t *testing.T) {
	data := compileGLSL(t, `void main() {
  float x = gl_FragCoord.y;
  if (gl_FragCoord.x < 2.) while (x < 1e6) x = x * 1.25 + 1.;
  gl_FragColor = vec4(x);
}`, "bmg", "").Panels.Run
	r := drawProposal(t, data, "4 × 2")
	costs := floatsOf(r.Costs)
	left, right, thread := costs[0], costs[2*3], costs[1]
	if left < right+100 || left > thread || costs[2*3+1] != thread || int64(thread) != r.Executed {
		t.Errorf("the costs are %v, of %d instructions", costs, r.Executed)
	}
}
