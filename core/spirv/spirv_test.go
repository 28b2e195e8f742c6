package spirv_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

func saxpy(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/saxpy.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// lineOf is the number of the first line that has some text.
func lineOf(text, part string) int {
	before, _, _ := strings.Cut(text, part)
	return 1 + strings.Count(before, "\n")
}

func TestSpecializationConstantsTakeTheirValues(t *testing.T) {
	const launch = `{"global": [16], "args": [{"type": "float", "count": 16},
		{"type": "float", "data": [2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2]}, {"type": "float", "value": 3}]}`
	for spec, want := range map[string]float32{"": 6, "7=0.5f": 3, "7=!0x40000000": 12, "7 = -0x1p+2,": -24} {
		options := run.Options{Options: core.Options{Original: saxpy(t), Spec: spec}}
		if got := firstBuffer[float32](t, options, launch); got[0] != want {
			t.Errorf("%q gives %v, want %v", spec, got[0], want)
		}
	}
	for spec, want := range map[string]string{
		"7": "is given as ID=VALUE", "8=1": "no specialization constant with the SpecId 8", "7=1,7=2": "given two values",
		"7=true": `is a float of 32 bits, and "true" is none`, "7=1e39": "is a float of 32 bits",
	} {
		fault := spirv.Translate(core.Options{Original: saxpy(t), Spec: spec}).Fault
		if fault == nil || !strings.Contains(fault.Message, want) {
			t.Errorf("%q gives %v, want %s", spec, fault, want)
		}
	}
}

func TestSpecializationsAreLiteralsOfC(t *testing.T) {
	const module = `OpCapability Kernel OpMemoryModel Physical64 OpenCL OpDecorate %h SpecId 1 OpDecorate %n SpecId 2
		%half = OpTypeFloat 16 %ulong = OpTypeInt 64 0 %h = OpSpecConstant %half 1 %n = OpSpecConstant %ulong 1
		%pair = OpTypeStruct %half %ulong %both = OpSpecConstantComposite %pair %h %n
		%pointer = OpTypePointer CrossWorkgroup %pair %variable = OpVariable %pointer CrossWorkgroup %both`
	options := core.Options{Original: module, Spec: "1=0.3h,2=77UL"}
	made := spirv.Translate(options)
	if !strings.Contains(made.IR, "half 0xH34CD, i64 77") {
		t.Fatalf("got %s%v", made.IR, made.Fault)
	}
	compiled, err := core.Compile(made.IR, options)
	if err != nil || len(compiled.Diagnostics) != 1 || !strings.Contains(compiled.Diagnostics[0].Note, "OpEntryPoint") {
		t.Errorf("a module without kernels gives %v, %v", compiled.Diagnostics, err)
	}
}

func TestTheSourceIsTiedToItsInstructions(t *testing.T) {
	withOpLine := saxpy(t)
	withDebugLine := strings.NewReplacer(
		"OpMemoryModel", `%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" OpMemoryModel`,
		"OpSource OpenCL_C 120 %file", "%text = OpString", "OpSourceContinued", "%more = OpString",
		"%scale = ", "%uint = OpTypeInt 32 0 %2 = OpConstant %uint 2 %3 = OpConstant %uint 3 "+
			"%source = OpExtInst %void %debug DebugSource %file %text "+
			"%4 = OpExtInst %void %debug DebugSourceContinued %more %scale = ",
		"OpLine %file 2 14", "%5 = OpExtInst %void %debug DebugLine %source %2 %2 %2 %2",
		"OpLine %file 3 3", "%6 = OpExtInst %void %debug DebugLine %source %3 %3 %2 %2",
		"OpNoLine", "%7 = OpExtInst %void %debug DebugNoLine",
	).Replace(withOpLine)
	for _, text := range []string{withOpLine, withDebugLine} {
		translation := spirv.Translate(core.Options{Original: text})
		source := translation.Source
		if source == nil || source.Name != "saxpy.cl" || !strings.HasSuffix(source.Text, "y[i]);\n}") {
			t.Fatalf("%+v %+v", source, translation.Fault)
		}
		var lines []int32
		for _, part := range []string{"%entry =", "%id =", "%sum =", "OpReturn"} {
			lines = append(lines, source.Lines[lineOf(text, part)-1])
		}
		if !slices.Equal(lines, []int32{0, 2, 3, 0}) {
			t.Errorf("the lines are %v", lines)
		}
	}
}

// firstError is that of the front end or of the compiler.
func firstError(t testing.TB, text string) (line int, message string) {
	t.Helper()
	options := core.Options{Original: text}
	translation := spirv.Translate(options)
	if fault := translation.Fault; fault != nil {
		return fault.Line, fault.Message
	}
	result, err := core.Compile(translation.IR, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range result.Diagnostics {
		if d.Severity == core.Error {
			return d.Line, d.Message
		}
	}
	return 0, ""
}

func TestAFaultIsToldAtItsInstruction(t *testing.T) {
	// Each row replaces some text of saxpy, and the error is on the line of at, or else of the replacement.
	for _, test := range []struct{ old, replacement, at, want string }{
		{"Kernel %saxpy", "Fragment %saxpy", "", "a function that has a body and no parameters"},
		{"Physical64", "Physical32", "", "the addressing model Physical32 is not supported"},
		{"LocalSize 16", "LocalSize 0", "", "a work-group holds from 1 to 1024"},
		{"OpFMul %float", "OpFMull %float", "", "no SPIR-V instruction named OpFMull"},
		{"%scale %a", "%scale %b", "", "%b is not defined"},
		{"%scale %a", "%scale %i", "", "OpFMul needs the type %float here, and %i has %ulong"},
		{"%scale %a", "%scale %float", "", "OpFMul needs a value, and %float is the result of an OpTypeFloat"},
		{"%scale %a", "%scale %sum", "", "%sum is used before it is defined"},
		{"OpFMul %float", "OpIMul %float", "", "the result of OpIMul must be an integer"},
		{"%id 0", "%id 3", "", "%v3ulong has no member 3"},
		{"%floats %x %i", "%floats %x %i %i", "", "too many indexes: %float has no members"},
		{"%px Aligned 4", "%px Aligned 3", "", "an alignment must be a power of two"},
		{"%xi = OpLoad %float", "%xi = OpLoad %ulong", "", "this OpLoad gives %float, and not %ulong"},
		{"fma %factor", "fma %i", "", "SPIR-V's OpExtInst fma is not supported, or not with these operands"},
		{"OpFMul %float %scale %a", "OpDPdx %float %a", "", "SPIR-V's OpDPdx is not supported"},
		{"OpReturn", "OpBranch %entry", "", "another target than the function's first block"},
		{"OpReturn", "OpReturnValue %a", "", "needs the type %void here"},
		{"OpReturn", "OpBranch %next %next = OpLabel\n%p = OpPhi %float %a %next OpReturn", "%p =", "no value for %entry"},
		{"OpReturn", "", "OpStore", "last block must end with a branch"},
		{"OpFunctionEnd", "", "%saxpy =", "no OpFunctionEnd"},
		{"%a = OpFunctionParameter %float", "%a = OpUndef %float", "%saxpy =", "has 3 parameters, and this function has 2"},
		{"%scale = ", "%big = OpConstant %ulong 99999999999 %t = OpTypeArray %float %big %scale = ", "", "%t is too large"},
		{"%scale = ", "%t = OpTypeFloat 128 %scale = ", "", "this floating-point type is not supported"},
		{"%scale = ", "%t = OpTypeStruct %t %scale = ", "", "the type %t is used before it is defined"},
		{"OpReturn", "\x1B[34mOpReturn", "", "colour codes"},
		{"%factor = ", "OpDecorate %factor FPRoundingMode RTZ %factor = ", "", ""},
	} {
		text := strings.Replace(saxpy(t), test.old, test.replacement, 1)
		wantLine := lineOf(saxpy(t), test.old)
		if test.at != "" {
			wantLine = lineOf(text, test.at)
		}
		if line, message := firstError(t, text); !strings.Contains(message, test.want) || (message != "" && line != wantLine) ||
			test.want == "" && message != "" {
			t.Errorf("%q: got %d: %s, want %d: %s", test.replacement, line, message, wantLine, test.want)
		}
	}
}

// chain puts n declarations before saxpy's variable, each made of the one before by a format.
func chain(t testing.TB, first, format string, n int) string {
	var text strings.Builder
	text.WriteString(first + "\n")
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return strings.Replace(saxpy(t), "%ids = ", text.String()+"%ids = ", 1)
}

func TestShortTextsCannotAskForMuch(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	for want, text := range map[string]string{
		"types nest at most": chain(t, "%t0 = OpTypeStruct", "%%t%d = OpTypeStruct %%t%d", 100),
		"constants nest at most": chain(t, "%c0 = OpConstantNull %floats %1 = OpConstant %ulong 1",
			"%%c%d = OpSpecConstantOp %%floats PtrAccessChain %%c%d %%1", 100),
		"passes the limit of 64 MiB": chain(t, "%t0 = OpTypeStruct %c0 = OpConstantComposite %t0",
			"%%t%d = OpTypeStruct %%t%d %%t%[2]d %%c%[1]d = OpConstantComposite %%t%[1]d %%c%[2]d %%c%[2]d", 60),
		"": chain(t, "%t0 = OpTypePointer Function %float", "%%t%d = OpTypePointer Function %%t%d", 50_000),
	} {
		if _, message := firstError(t, text); !strings.Contains(message, want) || want == "" && message != "" {
			t.Errorf("got %q, want %q", message, want)
		}
	}
}

// Whatever the front end takes must be valid IR, or else have the one fault that the verifier tells in the module's names.
func FuzzSPIRVTranslation(f *testing.F) {
	for _, text := range append(seeds(f), shaderSeeds(f)...) {
		f.Add(text, uint64(0))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) { checkTranslation(t, swapWords(text, seed)) })
}

func seeds(t testing.TB) []string {
	texts := []string{saxpy(t), strings.NewReplacer("FACTOR", "OpTypeFloat 16", "SUM", "OpTypeFloat 32", "OPERANDS", "",
		"CONVERT", "OpConvertUToF", "ADD", "OpFAdd", "ROWS", "8", "INNER", "16", "COLUMNS", "16", "LAYOUT", "0", "STRIDE", "16",
	).Replace(product)}
	for _, r := range computable {
		texts = append(texts, module([]row{r}, true))
	}
	for _, r := range allRows() {
		texts = append(texts, module([]row{r}, false))
	}
	return texts
}

// shaderSeeds has modules for Vulkan, of every stage.
func shaderSeeds(t testing.TB) []string {
	read := func(name string) string {
		text, err := os.ReadFile("../internal/testkit/lavapipe/testdata/compute/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	texts := []string{twoShaders, read("pointers.spvasm")}
	for _, name := range []string{"functions", "layouts", "groups", "addresses", "constants", "booleans"} {
		texts = append(texts, glslText(t, "comp", read(name+".comp"), "vulkan1.2"))
	}
	for _, shader := range [][2]string{
		{"vert", `layout(location = 0) in dvec3 p; layout(location = 0) out Out { mat2 m; flat int n[2]; } o;
			void main() { gl_Position = vec4(p, gl_VertexIndex); o.n[gl_InstanceIndex] = 1; gl_CullDistance[1] = 2; }`},
		{"tesc", `layout(vertices = 2) out; layout(location = 0) in vec2 a[]; layout(location = 1) patch out float b[2];
			void main() { b[gl_InvocationID] = a[1].y; barrier(); gl_TessLevelOuter[gl_InvocationID] = b[0]; }`},
		{"tese", `layout(quads) in; void main() { gl_Position = gl_in[2].gl_Position * gl_TessCoord.x + gl_TessLevelInner[1]; }`},
		{"geom", `layout(lines) in; layout(line_strip, max_vertices = 2) out;
			void main() { gl_Position = gl_in[1].gl_Position; gl_PrimitiveID = 1; EmitVertex(); EndPrimitive(); }`},
		{"frag", nonUniform + `layout(location = 0) in vec4 p; layout(location = 0) out vec4 c;
			layout(binding = 0) uniform sampler2D t[]; layout(binding = 1) uniform samplerCubeShadow s;
			layout(binding = 2, r32i) uniform iimage2D i;
			float keep(float x) { while (x < 1) { if (x < 0) discard; x *= 2; } return x; }
			void main() {
				int n = p.x > 0 && keep(p.y) > 2 ? imageAtomicAdd(i, ivec2(p), 1) : textureSize(t[1], 0).x;
				c = textureGradOffset(t[n], p.xy, p.zw, dFdx(p.xy), ivec2(1)) + texture(s, p) + textureGather(t[0], p.xy, 1);
				c += texelFetch(t[n], ivec2(gl_FragCoord), n) + interpolateAtOffset(p, c.xy);
			}`},
	} {
		texts = append(texts, stageText(t, shader[0], shader[1]))
	}
	return texts
}

// swapWords puts other words of the text, each of the same sort, in the place of a few. Unlike changes of bytes, that
// mostly gets past the parser.
func swapWords(text string, seed uint64) string {
	words := strings.Split(strings.ReplaceAll(text, "\n", " \n "), " ")
	if seed == 0 || len(words) < 2 {
		return text
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for tries, swaps := 0, 1+random.IntN(3); tries < 1000 && swaps > 0; tries++ {
		i, other := random.IntN(len(words)-1), words[random.IntN(len(words))]
		if words[i] != "" && other != "" && words[i+1] != "=" && max(words[i][0], '9') == max(other[0], '9') &&
			(words[i][0] == '%') == (other[0] == '%') && words[i] != other {
			words[i] = other
			swaps--
		}
	}
	return strings.Join(words, " ")
}

var mutants = flag.Int("mutants", 50, "how many mutants of each module to translate")

func TestMutantsBecomeValidIROrAreRefused(t *testing.T) {
	for _, text := range append(seeds(t), shaderSeeds(t)...) {
		for seed := range *mutants {
			checkTranslation(t, swapWords(text, uint64(seed)))
		}
	}
}

func checkTranslation(t *testing.T, text string) {
	t.Helper()
	translation := spirv.Translate(core.Options{Original: text})
	if fault := translation.Fault; fault != nil {
		if fault.Line == 0 || strings.HasPrefix(fault.Message, "internal compiler error") {
			t.Errorf("%+v\n%s", *fault, text)
		}
		return
	}
	// A module that imports one of the compiler's intrinsics is told of a wrong call in its words.
	if strings.Contains(text, `"llvm.`) || strings.Contains(text, `"gen.`) {
		return
	}
	m, err := parser.Parse(translation.IR)
	if err == nil {
		err = ir.Verify(m)
	}
	isAllowed := func(part string) bool { return strings.Contains(err.Message, part) }
	allowed := []string{"is not defined on every path", "is used before it is", "uses its own result"}
	if err != nil && !slices.ContainsFunc(allowed, isAllowed) {
		t.Errorf("%v\n%s", err, strings.Split(translation.IR, "\n")[max(err.Pos.Line-1, 0)])
	}
}

// The time for each instruction must not grow with their number.
func BenchmarkTranslate(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		var code strings.Builder
		for i := range n / 4 {
			fmt.Fprintf(&code, "OpBranch %%b%d\n%%b%[1]d = OpLabel\n", i)
			fmt.Fprintf(&code, "%%v%d = OpExtInst %%float %%std sin %%a\nOpStore %%py %%v%[1]d\n", i)
		}
		options := core.Options{Original: strings.Replace(saxpy(b), "OpNoLine", code.String(), 1)}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				translate(b, options)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/instruction")
		})
	}
}
