package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// shaderOf wraps instructions, in which G. stands for the start of an intrinsic's name.
func shaderOf(stage, body, settings string) string {
	body = strings.ReplaceAll(body, "@G.", "@llvm.genx.GenISA.")
	source := fmt.Sprintf("define void @s() \"genplay-stage\"=%q {\n%s\nret void\n}\n", stage, body)
	if settings != "" {
		source += "!IGCMetadata = !{!0}\n!0 = !{!\"ModuleMD\", " + settings + "}\n"
	}
	return source
}

// sumOf reads runtime value 2 and these dwords of constant buffers.
func sumOf(dwords [][2]int) string {
	body := "%s0 = call float @G.RuntimeValue(i32 2)\n"
	for i, d := range dwords {
		body += fmt.Sprintf("%%c%d = load float, ptr addrspace(%d) inttoptr (i32 %d to ptr addrspace(%[2]d))\n",
			i, 65536+d[0], 4*d[1])
		body += fmt.Sprintf("%%s%d = fadd float %%s%d, %%c%[2]d\n", i+1, i)
	}
	return body + fmt.Sprintf("store float %%s%d, ptr addrspace(131072) null", len(dwords))
}

func TestPushAnalysisKeepsToItsLimits(t *testing.T) {
	mode := func(n, buffers int) string {
		return fmt.Sprintf(`!{!"compOpt", !{!"ForcePushConstantMode", i32 %d}}, `+
			`!{!"pushInfo", !{!"MaxNumberOfPushedBuffers", i32 %d}}`, n, buffers)
	}
	var many [][2]int
	for i := range 200 {
		many = append(many, [2]int{0, i})
	}
	few := [][2]int{{1, 9}, {0, 30}, {1, 8}, {0, 1}, {16, 0}, {2, 1024}}
	for _, c := range []struct {
		name, stage, settings string
		dwords                [][2]int
		// want has buffer, offset, size and place of each range after the runtime values.
		want    [][4]int
		records int
	}{
		{"gathered in address order, from the first buffers and bytes", "vertex", "", few,
			[][4]int{{0, 4, 4, 32}, {0, 120, 4, 36}, {1, 32, 8, 40}}, 4},
		{"gathered up to the limit, by whole loads", "vertex", "", many, [][4]int{{0, 0, 4 * 116, 32}}, 116},
		{"the largest ranges", "vertex", mode(1, 2), few, [][4]int{{0, 0, 128, 32}, {1, 32, 32, 160}}, 4},
		{"a range up to the limit", "pixel", mode(1, 4), many, [][4]int{{0, 0, 14 * 32, 32}}, 112},
		{"no ranges unless the driver allows some", "vertex", mode(1, 0), few, nil, 0},
		{"pulled on request", "vertex", mode(3, 4), few, nil, 0},
		{"disabled", "vertex", `!{!"compOpt", !{!"PushConstantsEnable", i1 false}}`, few, nil, 0},
		{"not the shader's own table", "vertex", `!{!"pushInfo", !{!"inlineConstantBufferSlot", i32 0}}`, few,
			[][4]int{{1, 32, 8, 32}}, 2},
		{"never in a compute shader", "compute", "", few, nil, 0},
	} {
		source := shaderOf(c.stage, sumOf(c.dwords), c.settings)
		u, fault := pipeline.Compile(source, pipeline.Options{Target: target.SKL, Check: true})
		if fault != nil {
			t.Fatal(c.name, fault)
		}
		want := []program.PushedRange{{Buffer: program.RuntimeValues, Size: 12}}
		for _, r := range c.want {
			want = append(want, program.PushedRange{Buffer: r[0], Offset: r[1], Size: r[2], At: r[3]})
		}
		k, info := u.Kernels[0], u.Metadata().Push
		records := len(info.Constants)
		for _, r := range info.SimplePushInfoArr {
			records += len(r.SimplePushLoads)
		}
		if !slices.Equal(k.Stage.Pushed, want) || records != c.records || len(k.Stage.GatherMap)%2 != 0 {
			t.Errorf("%s: pushed %v with %d records and the map %v, want %v with %d",
				c.name, k.Stage.Pushed, records, k.Stage.GatherMap, want, c.records)
		}
		if len(info.ConstantReg) != 1 || info.ConstantReg[0].Key != 2 ||
			k.Func.Params[info.ConstantReg[0].Value].Name != "runtime2" {
			t.Errorf("%s: constantReg is %v", c.name, info.ConstantReg)
		}
	}
}

func TestAComputeShaderRecordsItsGroupSize(t *testing.T) {
	source := shaderOf("compute", "", "") + "\n@ThreadGroupSize_X = global i32 8\n@ThreadGroupSize_Z = global i32 3"
	u, fault := pipeline.Compile(source, pipeline.Options{Target: target.TGLLP})
	if fault != nil {
		t.Fatal(fault)
	}
	if got := u.Metadata().ComputeShader.MaxWorkGroupSize; got != 24 {
		t.Errorf("maxWorkGroupSize is %d, want 24", got)
	}
}

func TestPushAnalysisWorksAlone(t *testing.T) {
	source := shaderOf("pixel", `%a = load float, ptr addrspace(65536) inttoptr (i32 16 to ptr addrspace(65536))
		%p = getelementptr [4 x i32], ptr addrspace(65537) null, i32 1, i32 2
		%b = load <2 x i32>, ptr addrspace(65537) %p
		%c = call float @G.ldraw.indexed(ptr addrspace(65538) null, i32 8, i32 4, i1 false)
		%d = call <2 x i32> @G.RuntimeValue.v2i32(i32 3)
		%sum = add <2 x i32> %b, %d
		%i = extractelement <2 x i32> %sum, i32 1
		%varies = call float @G.RuntimeValue.f32(i32 %i)
		%written = load float, ptr addrspace(131072) null
		call void @G.OUTPUT.f32(float %a, float %c, float %varies, float %written, i32 0, i32 0)`, "")
	for _, names := range [][]string{{"push-analysis"}, {"expand-gep", "bind-buffers", "push-analysis"}} {
		passes, err := pipeline.LookupAll(names)
		if err != nil {
			t.Fatal(err)
		}
		u, fault := pipeline.Optimize(source, passes, pipeline.Options{Target: target.TGLLP, Check: true})
		if fault != nil {
			t.Fatal(names, fault)
		}
		var pushed []string
		for _, p := range u.Module.Funcs[0].Params {
			if !p.Type.IsPointer() {
				pushed = append(pushed, p.Name)
			}
		}
		if want := []string{"cb0.16", "cb1.24", "cb1.28", "cb2.8", "runtime3", "runtime4"}; !slices.Equal(pushed, want) {
			t.Errorf("%v: pushed %v, want %v", names, pushed, want)
		}
	}
}

func TestEachStageGetsItsWidth(t *testing.T) {
	const discard = "%x = call float @G.DCL.SystemValue(i32 0)\n%c = fcmp olt float %x, 1.0\ncall void @G.discard(i1 %c)"
	for _, c := range []struct {
		stage, body, settings string
		asked, want           int
	}{
		{"vertex", "", "", 32, 8},
		{"pixel", "", "", 0, 32},
		{"pixel", "", "", 8, 8},
		{"pixel", discard, `!{!"psInfo", !{!"DisableSimd32WithDiscard", i1 true}}`, 0, 16},
		{"pixel", discard, `!{!"psInfo", !{!"DisableSimd32WithDiscard", i1 true}, !{!"ForceEnableSimd32", i1 true}}`, 0, 32},
		{"compute", "", "", 0, 8},
		{"compute", "", `!{!"csInfo", !{!"forcedSIMDSize", i8 16}}`, 8, 16},
		{"compute", "", `!{!"csInfo", !{!"forcedSIMDSize", i8 16}, !{!"waveSize", i32 32}}`, 8, 32},
	} {
		source := shaderOf(c.stage, c.body, c.settings)
		u, fault := pipeline.Compile(source, pipeline.Options{Target: target.TGLLP, SIMD: c.asked, Check: true})
		if fault != nil || u.Kernels[0].SIMD != c.want {
			t.Errorf("%+v: %v, %v", c, fault, u.Kernels)
		}
	}
}

func TestWhatAShaderCannotDoIsNamedAndLocated(t *testing.T) {
	const zeros = "float 0.0, float 0.0, float 0.0, float 0.0"
	for _, c := range [][4]string{
		{"pixel", "call float @G.DCL.inputVec(i32 0, i32 6)", "", "2:1: multisampling is not supported"},
		{"pixel", "call i32 @G.DCL.SystemValue(i32 9)", "", "2:1: multisampling is not supported"},
		{"pixel", "call void @G.OUTPUT(" + zeros + ", i32 9, i32 0)", "", "2:1: multisampling is not supported"},
		{"pixel", "call <4 x float> @G.typedreadMS.v4f32()", "", "2:1: multisampling is not supported"},
		{"pixel", "", `!{!"psInfo", !{!"NumSamples", i8 4}}`, "1:1: multisampling is not supported"},
		{"pixel", "call void @G.RTDualBlendSource.f32()", "", "2:1: dual-source blending is not supported"},
		{"pixel", "load float, ptr addrspace(2162688) null", "", "2:1: bindless resources are not supported"},
		{"vertex", "", `!{!"pushInfo", !{!"bindlessPushInfo", !{!"bindlessPushInfoVec[0]", i32 0}}}`,
			"1:1: bindless push is not supported"},
		{"vertex", "%p = call ptr addrspace(2) @G.RuntimeValue(i32 0)\n%x = load volatile float, ptr addrspace(2) %p", "",
			"2:1: stateless push is not supported"},
		{"compute", "call void @G.TraceRayAsync()", "", "2:1: ray tracing is not supported"},
		{"mesh", "", "", "1:1: mesh and task shaders are not supported"},
		{"vertex", "call void @G.frobnicate()", "", "2:1: the intrinsic llvm.genx.GenISA.frobnicate is not supported"},
		{"vertex", "call void @G.discard(i1 true)", "", "2:1: a vertex shader cannot call llvm.genx.GenISA.discard"},
		{"vertex", "call float @G.DCL.SystemValue(i32 4)", "", "2:1: a vertex shader has no system value 4"},
		{"vertex", "store float 0.0, ptr addrspace(65537) null", "", "2:1: constant buffer 1 cannot be written"},
		{"vertex", "atomicrmw add ptr addrspace(131072) null, i64 1 monotonic", "", "2:1: a shader's buffer has no flat address"},
		{"vertex", "call void @s()", "", "2:1: a shader cannot make recursive or indirect calls"},
		{"hull", "call void @G.OutputTessControlPoint(" + zeros + ", i32 0, i32 3, i32 15)", "",
			"2:1: there is no control point 3"},
	} {
		_, fault := pipeline.Compile(shaderOf(c[0], c[1], c[2]), pipeline.Options{Target: target.TGLLP})
		if fault == nil || !strings.HasPrefix(fault.Error(), c[3]) {
			t.Errorf("%s: got %v, want %s", c[1], fault, c[3])
		}
	}
	_, fault := pipeline.Compile(shaderOf("pixel", "", ""), pipeline.Options{Target: target.PVC})
	if fault == nil || !strings.HasPrefix(fault.Error(), "1:1: graphics shaders are not supported on pvc") {
		t.Errorf("on pvc: %v", fault)
	}
}
