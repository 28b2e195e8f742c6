package spirv_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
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

// blockShader is a compute shader with a buffer of four integers, a matrix by rows, and four integers 8 bytes apart.
// Its body leaves the result in %x.
func blockShader(declarations, body string) string {
	return `OpCapability Shader OpCapability VariablePointers OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %counts
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %counts BuiltIn NumWorkgroups OpDecorate %buffer Binding 0 OpDecorate %block Block
OpDecorate %words ArrayStride 4 OpDecorate %spaced ArrayStride 8 OpDecorate %toSpaced ArrayStride 8
OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 16 OpMemberDecorate %block 2 Offset 32
OpMemberDecorate %block 1 RowMajor OpMemberDecorate %block 1 MatrixStride 8
%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
%c0 = OpConstant %uint 0 %c1 = OpConstant %uint 1 %c2 = OpConstant %uint 2 %c4 = OpConstant %uint 4
%uvec3 = OpTypeVector %uint 3 %vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2
%words = OpTypeArray %uint %c4 %spaced = OpTypeArray %uint %c4 %block = OpTypeStruct %words %mat2 %spaced
%toBlock = OpTypePointer StorageBuffer %block %toWord = OpTypePointer StorageBuffer %uint
%toSpaced = OpTypePointer StorageBuffer %uint %toColumn = OpTypePointer StorageBuffer %vec2
%toCounts = OpTypePointer Input %uvec3 %signature = OpTypeFunction %void
%buffer = OpVariable %toBlock StorageBuffer %counts = OpVariable %toCounts Input
` + declarations + `
%main = OpFunction %void None %signature %entry = OpLabel
%first = OpAccessChain %toWord %buffer %c0 %c0
%one = OpLoad %uint %first
` + body + `
OpStore %first %x OpReturn OpFunctionEnd`
}

// GLSL has no way to say these.
func TestWhatOtherCompilersWriteInAShader(t *testing.T) {
	// Each has twice the members of the one before, and none has any bytes.
	empties := "%e0 = OpTypeStruct"
	for i := 1; i <= 60; i++ {
		empties += fmt.Sprintf(" %%e%d = OpTypeStruct %%e%d %%e%[2]d", i, i-1) +
			fmt.Sprintf(" OpMemberDecorate %%e%d 0 Offset 0 OpMemberDecorate %%e%[1]d 1 Offset 0", i)
	}
	for _, test := range []struct{ name, declarations, body, want string }{
		{"a computed component of a built-in", "",
			"%all = OpLoad %uvec3 %counts %n = OpVectorExtractDynamic %uint %all %one %x = OpIAdd %uint %n %c2", `"data":[3,`},
		{"pointers are as far apart as their stride says", "", `%a = OpAccessChain %toSpaced %buffer %c2 %c2
			%b = OpAccessChain %toSpaced %buffer %c2 %c0 %x = OpPtrDiff %uint %a %b`, `"data":[2,`},
		{"integers are copied to Booleans and back",
			"%flags = OpTypeArray %bool %c4 %given = OpConstantComposite %words %c0 %c4 %c0 %c0",
			`%f = OpCopyLogical %flags %given
			%w = OpCopyLogical %words %f %second = OpCompositeExtract %uint %w 1 %x = OpIAdd %uint %second %c4`, `"data":[5,`},
		{"reassociation alone keeps a NaN", `OpDecorate %product FPFastMathMode NSZ|AllowContract|AllowReassoc
			%f0 = OpConstant %float 0 %infinity = OpConstant %uint 0x7F7FFFFF`, `%bits = OpIAdd %uint %infinity %one
			%huge = OpBitcast %float %bits %product = OpFMul %float %huge %f0 %is = OpIsNan %bool %product
			%x = OpSelect %uint %is %c4 %c2`, `"data":[4,`},
		{"a pointer cannot carry a matrix's layout", "", `%a = OpAccessChain %toColumn %buffer %c1 %c0
			%is = OpIEqual %bool %one %c1 %either = OpSelect %toColumn %is %a %a %x = OpCopyObject %uint %one`, "lies by rows"},
		{"a type of countless parts", empties + ` %far = OpTypePointer PhysicalStorageBuffer %e60
			%nothing = OpConstantNull %e60 %nowhere = OpUndef %far`,
			"OpStore %nowhere %nothing %x = OpCopyObject %uint %one", "passes the limit"},
	} {
		options := core.Options{Original: blockShader(test.declarations, test.body)}
		made := spirv.Translate(options)
		if made.Fault != nil {
			if made.Fault.Line == 0 || !strings.Contains(made.Fault.Message, test.want) {
				t.Errorf("%s: the fault is %+v, want %s", test.name, made.Fault, test.want)
			}
			continue
		}
		const launch = `{"draw": {"groups": [1], "bindings": [{"binding": 0, "type": "uint", "data": [1, 0]}]}}`
		for _, engine := range []run.Engine{run.Simulator, run.Interpreter} {
			result, err := run.Source(made.IR, []byte(launch), run.Options{Options: options, Engine: engine})
			if got, _ := json.Marshal(result); err != nil || !strings.Contains(string(got), test.want) {
				t.Errorf("%s: %s gives %s and %v, want %s", test.name, engine, got, err, test.want)
			}
		}
	}
}
