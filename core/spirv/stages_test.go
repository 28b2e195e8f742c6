package spirv_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

// These are what the cases of testkit/mesa cannot have Mesa judge.

// stageText is the SPIR-V of a shader. The stage is the extension of its file.
func stageText(t testing.TB, stage, source string) string {
	t.Helper()
	return glslText(t, stage, "#version 460\n"+source, "vulkan1.1")
}

func glslText(t testing.TB, stage, source, environment string) string {
	t.Helper()
	oracle.Need(t, "glslangValidator")
	output := filepath.Join(t.TempDir(), "shader.spv")
	oracle.Run(t, []byte(source), "glslangValidator", "--target-env", environment, "--stdin", "-S", stage, "-o", output)
	binary, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	text, err := spirv.Disassemble(binary)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

const smallTypes = `#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
`

const (
	ballots    = "#extension GL_KHR_shader_subgroup_ballot : require\n"
	nonUniform = "#extension GL_EXT_nonuniform_qualifier : require\n"
)

func TestStagesGiveWhatTheirSourcesSay(t *testing.T) {
	const onePixel = `"size": [1, 1], "vertices": [[[-1, -1], [0]], [[3, -1], [4]], [[-1, 3], [8]]]`
	// One quad is drawn, and its left pixels are discarded.
	const quad, colour = `"size": [2, 2]`, "layout(location = 0) out vec4 colour;\n"
	for _, test := range []struct{ name, stage, source, draw, want string }{
		{"a pixel that a function kills leaves its caller's loop, and its sub-group", "frag", ballots + colour + `
			bool check(float x) { if (x == 0) discard; return true; }
			bool keeps(float x) { return check(x); }
			void main() {
				float x = floor(gl_FragCoord.x);
				while (x < 9 && keeps(x)) x *= 2;
				uvec4 alive = subgroupBallot(true);
				colour = vec4(x, subgroupBallotBitCount(alive), subgroupBallotFindLSB(alive), subgroupBallotFindMSB(alive));
			}`, quad, `"data":[0,0,0,0,16,2,1,3,0,0,0,0,16,2,1,3]`},
		{"a discarded pixel does not count from afar", "frag", colour + `
			void main() {
				int first = int(gl_FragCoord.x) * 1000000000 - 1000000000;
				if (first < 0) discard;
				for (int i = first; i < 2; i++) colour = colour / 2 + 1;
				colour.w += dFdyFine(gl_FragCoord.y);
			}`, quad, `"data":[0,0,0,0,1.5,1.5,1.5,2.5,0,0,0,0,1.5,1.5,1.5,2.5]`},
		{"a discarded pixel does not count to a limit that is never meant to be reached", "frag", colour + `
			void main() {
				float x = floor(gl_FragCoord.x);
				if (x == 0) discard;
				for (int i = 0; i < 1000000000; i++) { x *= 3; if (x > 9) break; }
				colour = vec4(x + dFdyFine(gl_FragCoord.y));
			}`, quad, `"data":[0,0,0,0,28,28,28,28,0,0,0,0,28,28,28,28]`},
		{"a multiple leaves no remainder", "vert", `
			layout(location = 0) in vec4 n;
			void main() { gl_Position = vec4(mod(n.xz, n.y), mod(n.w, 41.0), mod(n.z + 1, -n.y)); }`,
			`"vertices": [[[6, 3, -9, 41]]]`, `"position":[0,0,0,-2]`},
		{"numbers of 16 bits have a dword each", "vert", smallTypes + `
			layout(location = 0) in f16vec2 small;
			layout(location = 1) in int16_t whole;
			layout(location = 0) out f16vec2 doubled;
			layout(location = 0, component = 2) out float widened;
			layout(location = 1) out int16_t negative;
			void main() { doubled = small + small; widened = float(whole); negative = whole; }`,
			// The integer -3, widened by its sign, has the bits of a NaN.
			`"vertices": [[[1.5, 2049], {"type": "int", "data": [-3]}]]`, `"attributes":[[3,4096,-3,0],["nan",0,0,0]]`},
		{"cull distances fill the places from the end", "vert",
			`void main() { gl_ClipDistance[0] = 1.0; gl_CullDistance[0] = 2.0; gl_CullDistance[1] = 3.0; gl_PointSize = 4.0; }`,
			`"vertices": [[]]`, `"clipDistances":[1,0,0,0,0,0,3,2],"pointSize":[4]`},
		{"barycentrics", "frag", `#extension GL_EXT_fragment_shader_barycentric : require
			layout(location = 0) out vec4 colour;
			void main() { colour = vec4(gl_BaryCoordEXT, gl_BaryCoordNoPerspEXT.x); }`,
			onePixel, `"data":[0.5,0.25,0.25,0.5],"topDown":true`},
		{"what a draw has only one of", "frag", `#extension GL_EXT_multiview : require
			layout(location = 1) sample in float height;
			layout(location = 0) out vec4 colour;
			void main() {
				colour = vec4(gl_ViewIndex + gl_Layer + gl_ViewportIndex + gl_PrimitiveID, gl_PointCoord.x, gl_SampleMaskIn[0],
					height + interpolateAtSample(height, 0));
			}`, onePixel, `"data":[0,0,1,6]`},
		{"a geometry shader's primitive ID follows its attributes", "geom", `
			layout(points) in;
			layout(points, max_vertices = 1) out;
			layout(location = 0) out float size;
			void main() { size = gl_in[0].gl_Position.y; gl_PrimitiveID = floatBitsToInt(8.0); EmitVertex(); }`,
			`"vertices": [[[1, 2]]], "positions": [[5, 6]]`, `"attributes":[[6,0,0,0],[8,0,0,0]]`},
		{"a vertex without outputs counts", "geom", `
			layout(points) in;
			layout(line_strip, max_vertices = 2) out;
			void main() { EmitVertex(); EndPrimitive(); }`,
			`"vertices": [[[1]]]`, `"primitives":[[{"position":[0,0,0,0],"attributes":[],"cut":true}]]`},
		{"a function emits to a stream", "geom", `
			layout(points) in;
			layout(points, max_vertices = 2) out;
			layout(location = 0, stream = 2, xfb_buffer = 0, xfb_offset = 0) out float size;
			void mark(float x) {
				size = x;
				if (x > gl_in[0].gl_Position.x) EmitStreamVertex(2); else EmitStreamVertex(0);
			}
			void main() { mark(3.0); mark(1.0); }`,
			`"vertices": [[[2]]]`, `"attributes":[[3,0,0,0]],"stream":2},{"position":[0,0,0,0],"attributes":[[1,0,0,0]]}]`},
		{"a patch's size may be stated", "tesc", `
			layout(vertices = 1) out;
			layout(constant_id = 3) const int patchControlPoints = 2;
			void main() {
				gl_out[gl_InvocationID].gl_Position = gl_in[gl_PatchVerticesIn - 1].gl_Position;
				for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = float(i + 1);
				gl_TessLevelInner = float[](5.0, 6.0);
			}`, `"vertices": [[[1]], [[2]]]`, `"positions":[[2,0,0,1]],"patchConstants":[],"factors":[6,5,4,3,2,1]}]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			options := core.Options{Original: stageText(t, test.stage, test.source)}
			for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
				launch := []byte(`{"draw": {` + test.draw + `}}`)
				result, err := run.Source(translate(t, options), launch, run.Options{Options: options, Engine: engine})
				if err != nil {
					t.Fatal(err)
				}
				if got, _ := json.Marshal(result); !strings.Contains(string(got), test.want) {
					t.Errorf("%s gives %s, want %s", engine, got, test.want)
				}
			}
		})
	}
}

func TestTheLayoutNamesEachInputAndOutput(t *testing.T) {
	options := core.Options{Original: stageText(t, "tese", `
		layout(quads) in;
		struct Light { vec3 at; uint kinds[2]; };
		layout(location = 1) in mat2x3 frame[];
		layout(location = 4) patch in Light light;
		out Surface { layout(location = 3, component = 1) vec2 uv; layout(location = 0) dvec3 far; } surface;
		void main() { surface.uv = frame[0][1].xy + light.at.xy; }`)}
	result, err := core.Compile(translate(t, options), options)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range result.Report().Layout.Variables {
		got = append(got, fmt.Sprintf("%s %s %dx%d%v at %d.%d output=%t patch=%t",
			v.Name, v.Scalar, v.Columns, v.Rows, v.Lengths, v.Location, v.Component, v.IsOutput, v.IsPatch))
	}
	const want = `surface.uv float 1x2[] at 3.1 output=true patch=false
surface.far double 1x3[] at 0.0 output=true patch=false
frame float 2x3[] at 1.0 output=false patch=false
light.at float 1x3[] at 4.0 output=false patch=true
light.kinds uint 1x1[2] at 5.0 output=false patch=true`
	if text := strings.Join(got, "\n"); text != want {
		t.Errorf("the variables are\n%s\nwant\n%s", text, want)
	}
}

func TestWhatAStageCannotHaveIsNamed(t *testing.T) {
	text := stageText(t, "frag", `
		layout(location = 2) in vec4 tint[2];
		layout(location = 0) out vec4 colour;
		void main() { colour = tint[1]; gl_FragDepth = gl_FragCoord.x; }`)
	for _, test := range []struct{ from, to, want string }{
		{"%tint Location 2", "%tint Location 31", "%tint needs location 32, and the last is 31"},
		{"%colour Location 0", "%colour Location 8", "the last render target is 7"},
		{"%tint Location 2", "%tint Flat", "needs the decoration Location or BuiltIn"},
		{"%colour Location 0", "%colour Index 1", "dual-source blending is not supported"},
		{"%tint Location 2", "%tint PerVertexKHR", "(PerVertexKHR) are not supported"},
		{"BuiltIn FragCoord", "BuiltIn Position", "the built-in input Position is not supported in a pixel shader"},
		{"BuiltIn FragCoord", "BuiltIn FrontFacing", "the built-in FrontFacing is not supported with the type %v4float"},
		{"BuiltIn FragDepth", "BuiltIn PointSize", "the built-in output PointSize is not supported in a pixel shader"},
		{`"main" %colour`, `"main"`, "%colour is an input or an output, so the OpEntryPoint must list it"},
	} {
		if !strings.Contains(text, test.from) {
			t.Fatalf("there is no %q in\n%s", test.from, text)
		}
		fault := spirv.Translate(core.Options{Original: strings.Replace(text, test.from, test.to, 1)}).Fault
		if fault == nil || fault.Line == 0 || !strings.Contains(fault.Message, test.want) {
			t.Errorf("with %s the fault is %+v, want %q", test.to, fault, test.want)
		}
	}
}

func TestWhatAShaderLeavesToChanceIsAFault(t *testing.T) {
	const (
		index   = "layout(location = 0) in int n;\n"
		past    = `"vertices": [[{"type": "int", "data": [16]}]], `
		texture = `"type": "float", "image": [1, 1]}`
	)
	for _, test := range []struct{ stage, source, draw, want string }{
		// Index 16 would otherwise reach the next binding, or the last texture.
		{"vert", nonUniform + index + `layout(binding = 0) uniform sampler2D many[]; layout(binding = 1) uniform sampler2D one;
			void main() { gl_Position = texture(many[n], vec2(0)) + texture(one, vec2(0)); }`,
			past + `"bindings": [{"binding": 0, ` + texture + `, {"binding": 1, ` + texture + `]`, "has room for 16"},
		{"vert", nonUniform + index + `layout(binding = 0) uniform sampler2D many[];
			void main() { gl_Position = texture(many[n], vec2(0)); }`,
			past + `"bindings": [{"binding": 0, "element": 15, ` + texture + `]`, "has room for 16"},
		{"vert", nonUniform + index + `layout(binding = 0) uniform A { float x; } a[];
			layout(binding = 1) uniform B { float x; } b[];
			void main() { gl_Position.x = a[n].x; gl_Position.y = b[n - 16].x; }`,
			past + `"bindings": [{"binding": 0, "type": "float", "count": 4}, {"binding": 1, "type": "float", "count": 4}]`,
			"null"},
		{"tese", `layout(quads) in; void main() { gl_Position = gl_in[gl_PatchVerticesIn - 1].gl_Position; }`, "",
			"reads the size of its patch"},
		{"tesc", `layout(vertices = 1) out; void main() { gl_TessLevelOuter[0] = gl_PatchVerticesIn; }`, "",
			"reads the size of its patch"},
		{"vert", `void main() { gl_ClipDistance[5] = 1; gl_CullDistance[1] = 2; }`, "", "at most 8 clip and cull distances"},
	} {
		text := stageText(t, test.stage, test.source)
		// glslang itself refuses so many distances.
		text = strings.Replace(text, "OpTypeArray %float %uint_2", "OpTypeArray %float %uint_6", 1)
		options := core.Options{Original: text}
		made := spirv.Translate(options)
		if made.Fault != nil {
			if made.Fault.Line == 0 || !strings.Contains(made.Fault.Message, test.want) {
				t.Errorf("the fault is %+v, want %q", made.Fault, test.want)
			}
			continue
		}
		for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
			result, err := run.Source(made.IR, []byte(`{"draw": {`+test.draw+`}}`), run.Options{Options: options, Engine: engine})
			if err != nil || !result.Failed() || !strings.Contains(result.Diagnostics[0].Message, test.want) {
				t.Errorf("%s gives %v and %+v, want %q", engine, err, result, test.want)
			}
		}
	}
}

func TestAPixelHasNoWorkGroupToAskAbout(t *testing.T) {
	const source = `define void @p() "genplay-stage"="pixel" {
		%n = call i32 @_Z18get_sub_group_sizev()
		store i32 %n, ptr addrspace(131072) null
		ret void
	}
	declare i32 @_Z18get_sub_group_sizev()`
	const launch = `{"draw": {"size": [1, 1], "vertices": [[[-1, -1]], [[3, -1]], [[-1, 3]]],
		"buffers": [{"type": "int", "count": 1}]}}`
	for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
		result, err := run.Source(source, []byte(launch), run.Options{Engine: engine})
		if err != nil || !result.Failed() || !strings.Contains(result.Diagnostics[0].Message, "work-item functions") {
			t.Errorf("%s gives %v and %+v", engine, err, result)
		} else if result.Diagnostics[0].Line == 0 {
			t.Errorf("%s names no line", engine)
		}
	}
}
