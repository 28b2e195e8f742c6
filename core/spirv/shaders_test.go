package spirv_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

// twoShaders has entry points with groups of their own sizes, and with one binding that both use.
const twoShaders = `OpCapability Shader
OpCapability GroupNonUniform
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %count "count" %groups
OpEntryPoint GLCompute %copy "copy"
OpExecutionMode %count LocalSize 20 1 1
OpExecutionMode %copy LocalSize 1 1 1
OpName %out "out"
OpName %in "in"
OpDecorate %groups BuiltIn NumSubgroups
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 4
OpDecorate %out DescriptorSet 1
OpDecorate %out Binding 2
OpDecorate %in Binding 0
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%block = OpTypeStruct %uint
%blocks = OpTypeRuntimeArray %block
%storage = OpTypePointer StorageBuffer %block
%uniforms = OpTypePointer Uniform %blocks
%pushes = OpTypePointer PushConstant %block
%stored = OpTypePointer StorageBuffer %uint
%uniform = OpTypePointer Uniform %uint
%pushed = OpTypePointer PushConstant %uint
%input = OpTypePointer Input %uint
%signature = OpTypeFunction %void
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%groups = OpVariable %input Input
%out = OpVariable %storage StorageBuffer
%in = OpVariable %uniforms Uniform
%constants = OpVariable %pushes PushConstant
%count = OpFunction %void None %signature
%l1 = OpLabel
%n = OpLoad %uint %groups
%p1 = OpAccessChain %stored %out %zero
OpAtomicStore %p1 %one %zero %n
OpReturn
OpFunctionEnd
%copy = OpFunction %void None %signature
%l2 = OpLabel
%p2 = OpAccessChain %uniform %in %one %zero
%p3 = OpAccessChain %pushed %constants %zero
%x = OpLoad %uint %p2
%y = OpLoad %uint %p3
%sum = OpIAdd %uint %x %y
%p4 = OpAccessChain %stored %out %zero
OpStore %p4 %sum
OpReturn
OpFunctionEnd`

func TestADrawNamesResourcesAsTheShaderDoes(t *testing.T) {
	const (
		out    = `{"set": 1, "binding": 2, "type": "uint", "count": 2}`
		in     = `{"binding": 0, "element": 1, "type": "uint", "data": [0, 30]}`
		pushed = `"pushConstants": {"type": "uint", "data": [0, 12]}, `
	)
	bindings := func(list ...string) string { return `"bindings": [` + strings.Join(list, ", ") + `]` }
	for _, test := range []struct{ shader, draw, want string }{
		// Twenty invocations are three sub-groups of eight.
		{"count", bindings(out), `[{"type":"uint","data":[0,3]}]`},
		{"copy", pushed + bindings(out, `{"binding": 7, "sampler": {}}`, in),
			`[{"type":"uint","data":[0,42]},null,{"type":"uint","data":[0,30]}]`},
		{"copy", pushed + bindings(in), "draw.bindings: has nothing for the storage buffer out (set 1, binding 2)"},
		{"copy", bindings(in, out), "draw.pushConstants: is missing; the push constants have 8 bytes"},
		{"copy", `"pushConstants": {"type": "uint", "count": 1}, ` + bindings(in, out),
			"has 4 bytes, and the push constants have 8"},
		{"copy", pushed + bindings(out, `{"binding": 0, "type": "uint", "count": 2}`), "uses element 1 of the uniform buffer in"},
		{"count", bindings(`{"set": 1, "binding": 2, "type": "float", "image": [2, 2]}`), "(set 1, binding 2) needs a buffer"},
		{"count", bindings(`{"set": 1, "binding": 2, "element": 1, "type": "uint", "count": 2}`), "has no element 1"},
		{"count", bindings(`{"set": 1, "binding": 2, "type": "uint", "count": 1}`),
			"offset 4 of out in bindings[0], which has 4 bytes"},
		{"count", bindings(out, out), "draw.bindings[1]: has the same set, binding and element as bindings[0]"},
		{"count", bindings(`{"set": 1, "type": "uint", "count": 2}`), "draw.bindings[0].binding: is missing"},
		{"count", bindings(`{"binding": 1}`), `needs a buffer's "type" and "data"`},
		{"count", bindings(`{"binding": 1, "type": "uint", "cuont": 2}`), `unknown key "cuont"`},
		{"count", bindings(out, `{"type": "ulong", "count": 1, "addresses": [{"offset": 0, "of": 2}]}`),
			"bindings[2] is no buffer"},
		{"count", `"buffers": [{"type": "uint", "count": 2}]`, `takes its resources as "bindings"`},
	} {
		for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
			options := run.Options{Options: core.Options{Original: twoShaders, SIMD: 8}, Engine: engine}
			launch := `{"kernel": "` + test.shader + `", "draw": {"groups": [1], ` + test.draw + `}}`
			var got string
			switch result, err := run.Source(translate(t, options.Options), []byte(launch), options); {
			case err != nil:
				got = err.Error()
			case result.Failed():
				got = result.Diagnostics[0].Message
			default:
				text, _ := json.Marshal(result.Bindings)
				got = string(text)
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("%s on %s gives %s, want %s", launch, engine, got, test.want)
			}
		}
	}
}

func TestAShadersFaultIsToldAtItsInstruction(t *testing.T) {
	for _, test := range []struct{ old, replacement, at, want string }{
		{"GLCompute %copy", "MeshEXT %copy", "", "mesh and task shaders are not supported, and this is a MeshEXT shader"},
		{"GLCompute %copy", "TaskEXT %copy", "", "this is a TaskEXT shader"},
		{"GLCompute %copy", "ClosestHitKHR %copy", "", "ray-tracing stages are not supported, and this is a ClosestHit"},
		{"GLCompute %copy", "Kernel %copy", "", "a kernel cannot share a module with shaders"},
		{"%void =", "%scene = OpTypeAccelerationStructureKHR %void =", "", "ray tracing is not supported"},
		{"LocalSize 20 1 1", "LocalSize 64 32 1", `"count"`, "a work-group holds from 1 to 1024 invocations"},
		{"OpDecorate %in Binding 0", "", "%in =", "needs the decoration Binding"},
		{"OpMemberDecorate %block 0 Offset 4", "", "%in =", "its member 0 needs an Offset"},
		{"OpStore %p4", "OpStore %p2", "", "cannot write to the uniform buffer in"},
		{"%n = OpLoad %uint %groups", "%r = OpFunctionCall %void %copy %n = OpLoad %uint %groups", "", "no entry point"},
	} {
		text := strings.Replace(twoShaders, test.old, test.replacement, 1)
		at := test.at
		if at == "" {
			at = test.replacement
		}
		if line, message := firstError(t, text); !strings.Contains(message, test.want) || line != lineOf(text, at) {
			t.Errorf("%s gives %q on line %d, want %q on line %d", test.replacement, message, line, test.want, lineOf(text, at))
		}
	}
}

func TestMutantsOfShadersBecomeValidIROrAreRefused(t *testing.T) {
	const folder = "../internal/testkit/lavapipe/testdata/compute/"
	pointers, err := os.ReadFile(folder + "pointers.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{twoShaders, string(pointers)}
	for _, name := range []string{"functions", "layouts", "groups", "addresses", "constants"} {
		path := filepath.Join(t.TempDir(), "shader.spv")
		oracle.Run(t, nil, "glslangValidator", "--target-env", "vulkan1.2", "-o", path, folder+name+".comp")
		binary, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text, err := spirv.Disassemble(binary)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, text)
	}
	for _, text := range texts {
		for seed := range *mutants {
			checkTranslation(t, swapWords(text, uint64(seed)))
		}
	}
}

func TestAGroupOfOneThreadWaitsAtNoBarrier(t *testing.T) {
	text := strings.NewReplacer("%one =", "%two = OpConstant %uint 2 %one =", "%n =", "OpControlBarrier %two %two %zero %n =").
		Replace(twoShaders)
	// The group has twenty invocations.
	for simd, waits := range map[int]bool{16: true, 32: false} {
		options := core.Options{Original: text, Kernel: "count", SIMD: simd}
		result, err := core.Compile(translate(t, options), options)
		if err != nil || result.Failed() {
			t.Fatal(err, result)
		}
		if assembly := result.Report().Kernels[0].Asm; strings.Contains(assembly, "sync.bar") != waits {
			t.Errorf("at SIMD%d:\n%s", simd, assembly)
		}
	}
}
