package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

func workaroundKernels(t *testing.T) (source corpus.Source, ir string) {
	t.Helper()
	oracle.Need(t, "clang-19")
	source = must(corpus.Read("testdata/workarounds.cl"))
	source.Options = []string{"-cl-std=CL2.0"}
	return source, string(must(source.Clang("clang-19", "-O2")))
}

// visaKernel has these statements, with variables of 16 channels for them.
func visaKernel(statements string) string {
	return `.kernel k
		.decl p v_type=G type=uq num_elts=1
		.decl x v_type=G type=f num_elts=64 align=GRF
		.decl y v_type=G type=f num_elts=64 align=GRF
		.decl z v_type=G type=d num_elts=64 align=GRF
		.decl xd v_type=G type=d num_elts=64 alias=<x, 0>
		.decl yd v_type=G type=d num_elts=64 alias=<y, 0>
		.decl xq v_type=G type=uq num_elts=32 alias=<x, 0>
		.decl h v_type=G type=hf num_elts=128 alias=<y, 0>
		.decl g v_type=G type=hf num_elts=128 alias=<x, 0>
		.decl w v_type=G type=w num_elts=128 alias=<y, 0>
		.decl double v_type=G type=df num_elts=32 alias=<x, 0>
		.decl P v_type=P num_elts=16
		.decl A v_type=A num_elts=16
		.input p offset=32 size=8
		svm_block_ld (8) p(0,0)<0;1,0> x.0
		svm_block_ld (8) p(0,0)<0;1,0> y.0
		cmp.lt (M1, 16) P x(0,0)<1;1,0> 0.0:f
		` + statements + `
		svm_block_st (8) p(0,0)<0;1,0> y.0
		ret (M1, 1)`
}

const multiplies = `(P.any) jmp (M1, 1) end
	add (M1, 8) xd(0,0)<1> xd(0,0)<1;1,0> 1:d
	dpas.s8.s8.8.8 (M1, 8) yd.0 yd.0 xd.0 z(0,0)
	end:`

// provokers has a source for each workaround that the kernels in workarounds.cl do not need.
var provokers = map[target.Workaround]string{
	target.ReadFlags: visaKernel("cmp.eq (M1, 16) P y(0,0)<1;1,0> 0.0:f"),
	target.NopAfterPow: visaKernel("pow (M1, 16) y(0,0)<1> x(0,0)<1;1,0> y(0,0)<1;1,0>\n" +
		"add (M1, 16) y(0,0)<1> y(0,0)<1;1,0> 1.0:f"),
	target.CselBetweenFloatPaths: visaKernel(
		"min (M1, 16) h(0,0)<1> g(0,0)<1;1,0> h(0,0)<1;1,0>\nadd (M1, 16) h(0,0)<1> g(0,0)<1;1,0> h(0,0)<1;1,0>"),
	target.MixedModeSelect:   visaKernel("(P) sel (M1, 8) h(0,0)<1> x(0,0)<1;1,0> x(1,0)<1;1,0>"),
	target.AlignWordSelect:   visaKernel("(P) sel (M1, 8) w(0,2)<2> xd(0,0)<0;1,0> xd(0,1)<0;1,0>"),
	target.AlignHalfMath:     visaKernel("inv (M1, 1) h(0,3)<1> g(0,5)<0;1,0>"),
	target.BroadcastHalfMath: visaKernel("inv (M1, 16) h(0,0)<1> g(0,5)<0;1,0>"),
	target.HalfThroughFloat:  visaKernel("mov (M1, 16) yd(0,0)<1> g(0,0)<1;1,0>"),
	target.MovBeforeDpas:     visaKernel(multiplies),
	target.DummyDpas:         visaKernel(multiplies),
	target.FlagWriteAfterRead: visaKernel(`(P) svm_scatter.4.1 (M1, 16) xq.0 z.0
		fence_local.E
		cmp.eq (M1, 16) P y(0,0)<1;1,0> 0.0:f
		(P) mov (M1, 16) y(0,0)<1> 1.0:f`),
	target.AddBeforeMultiply: visaKernel(
		"mul (M1, 16) w(0,0)<1> w(0,0)<1;1,0> w(1,0)<0;1,0>\nmul (M1, 16) w(0,0)<1> w(0,0)<1;1,0> w(1,0)<1;1,0>"),
	target.AddressWriteAfterRead: `define spir_kernel void @k(ptr addrspace(1) %p, i32 %i, i32 %j) {
		%array = alloca [999 x i32]
		%a = getelementptr i32, ptr %array, i32 %i
		%b = getelementptr i32, ptr %array, i32 %j
		store i32 %j, ptr %a
		%x = load i32, ptr %b
		%y = call i32 @_Z23intel_sub_group_shuffleij(i32 %x, i32 %j)
		store i32 %y, ptr %a
		%z = call i32 @_Z23intel_sub_group_shuffleij(i32 %x, i32 %x)
		store i32 %z, ptr addrspace(1) %p
		%last = load i32, ptr %b
		store volatile i32 %last, ptr addrspace(1) %p
		ret void
	}
	declare i32 @_Z23intel_sub_group_shuffleij(i32, i32)`,
	target.SendOverlap: visaKernel("gather4_scaled.R (M1, 16) %slm 0:ud yd.0 yd.0"),
	target.UnmaskedEntry: `.kernel k
		.kernel_attr SimdSize=16
		.decl x v_type=G type=d num_elts=16
		mov (M1, 16) x(0,0)<1> 1:d
		ret (M1, 1)`,
	target.UnpredicatedIndirect: `define dllexport spir_kernel void @k(ptr addrspace(1) %p, i16 %at) "VCFunction" {
		%v = load <32 x i32>, ptr addrspace(1) %p, align 32
		%r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %v, i32 0, i32 8, i32 1, i16 %at, i32 undef)
		%old = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %v, i32 0, i32 8, i32 1, i16 0, i32 undef)
		%low = icmp slt <8 x i32> %old, zeroinitializer
		%sum = add <8 x i32> %r, splat (i32 1)
		%s = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.v8i1(<8 x i32> %old, <8 x i32> %sum,
			i32 0, i32 8, i32 1, i16 0, i32 undef, <8 x i1> %low)
		store <8 x i32> %s, ptr addrspace(1) %p, align 32
		ret void
	}
	declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
	declare <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.v8i1(<8 x i32>, <8 x i32>, i32, i32, i32, i16, i32, <8 x i1>)`,
}

// patterns has what the assembly shows of each workaround that no check of the code can ask for.
var patterns = map[target.Workaround]string{
	target.InvalidateL1:    `send.dc0 .* 0x0219E100`,
	target.EvictL1:         `send.ugm .* 0x02101[57]1F`,
	target.FenceAtTile:     `send.ugm .* 0x0210[12]51F`,
	target.AtomicLoadStore: `atomic.* or`,
}

// judgedElsewhere names the test of each workaround that depends on values, or that only written code can lack.
var judgedElsewhere = map[target.Workaround]string{
	target.GuardNoMask:         "testdata/fused-guard.txtar",
	target.SamplerHeader:       "TestSamplerMessagesHaveHeadersIfTheyMust",
	target.FilterHeader:        "TestSamplerMessagesHaveHeadersIfTheyMust",
	target.FetchHeader:         "TestShadersFetchWithHeadersIfTheyMust",
	target.InitializeAddresses: "TestDisabledChannelsHaveValidAddresses",
	target.WholeDpasSource:     "gen.TestWrittenCodeThatLacksAWorkaround",
	target.SamplerReply:        "gen.TestWrittenCodeThatLacksAWorkaround",
	target.ExDescNibble:        "gen.TestWrittenCodeThatLacksAWorkaround",
	target.NarrowScratchLoad:   "gen.TestWrittenCodeThatLacksAWorkaround",
}

// complaints lists what the checks say of a program's code, if it were to run on gpu.
func complaints(gpu *target.Target, p *program.Program) (all []string) {
	for _, k := range p.Kernels {
		judge := *gpu
		judge.GRFCount = k.GRFCount
		insts, _, err := gen.Decode(&judge, k.Code)
		if err != nil {
			panic(err)
		}
		for _, missing := range gen.MissingWorkarounds(&judge, insts) {
			all = append(all, missing.Workaround.String())
		}
		if err := gen.Validate(&judge, insts); err != nil {
			all = append(all, "an illegal instruction")
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestEachWorkaroundIsMissedIfLeftOut(t *testing.T) {
	_, kernels := workaroundKernels(t)
	for i, row := range target.Workarounds {
		w := target.Workaround(i)
		if judgedElsewhere[w] != "" {
			continue
		}
		source, want := kernels, w.String()
		if provokers[w] != "" {
			source = provokers[w]
		}
		if w == target.MixedModeSelect || w == target.AlignWordSelect || w == target.UnpredicatedIndirect {
			want = "an illegal instruction"
		}
		for _, gpu := range w.GPUs() {
			if w == target.WaitAtCalls && gpu == target.TGLLP {
				continue // with one pipe, waiting for all registers comes to the same
			}
			t.Run(row.Name+"/"+gpu.Name, func(t *testing.T) {
				options := pipeline.Options{Target: gpu, Calls: pipeline.SubroutineCalls}
				options.Flags.LargeGRF = w == target.CselBeforeEOT
				with, _ := pipelinetest.MustBuild(t, source, options)
				options.Target = gpu.Without(w)
				without, p := pipelinetest.MustBuild(t, source, options)
				if pattern := patterns[w]; pattern != "" {
					shows := regexp.MustCompile(pattern).MatchString
					if !shows(with.Assembly()) || shows(without.Assembly()) {
						t.Errorf("%s should show only with the workaround:\n%s", pattern, with.Assembly())
					}
				} else if got := complaints(gpu, p); !slices.Contains(got, want) {
					t.Errorf("the checks say %q of\n%s", got, without.Assembly())
				}
			})
		}
	}
}

func TestIntelsCodeHasTheWorkarounds(t *testing.T) {
	source, _ := workaroundKernels(t)
	for _, gpu := range target.All {
		p := must(reader.Read(source.NeedOcloc(t, gpu)))
		if got := complaints(gpu, p); len(got) > 0 {
			t.Errorf("%s: %q", gpu.Name, got)
		}
	}
}

// randomBuffers launches one work-group, with n buffers.
func randomBuffers(kernel string, n, workItems int) *launch.Launch {
	buffers := strings.Repeat(`,{"type":"int","count":512}`, n)[1:]
	l := must(launch.Parse(fmt.Appendf(nil, `{"kernel":%q,"global":[%d],"args":[%s]}`, kernel, workItems, buffers)))
	pipelinetest.FillBuffers(l, rand.New(rand.NewPCG(1, 2)))
	return l
}

func TestSimulatorRunsIntelsSmov(t *testing.T) {
	source, ir := workaroundKernels(t)
	p, l := must(reader.Read(source.NeedOcloc(t, target.SKL))), randomBuffers("insert", 1, 64)
	k := p.Kernels[slices.IndexFunc(p.Kernels, func(k *program.Kernel) bool { return k.Name == l.Kernel })]
	insts, _, _ := gen.Decode(target.SKL, k.Code)
	if !slices.ContainsFunc(insts, func(in gen.Inst) bool { return in.Op == gen.Smov }) {
		t.Fatal("the kernel has no smov")
	}
	got := must(sim.Run(p, l, sim.Options{}))
	if err := pipelinetest.Difference(must(interp.Run(linked(t, ir), l, interp.Options{})), got.Result); err != nil {
		t.Error(err)
	}
}

// failsWithout checks that the simulator misses a workaround in a source that is right with it.
func failsWithout(t *testing.T, w target.Workaround, gpu *target.Target, source string, l *launch.Launch) {
	t.Helper()
	_, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu})
	if _, err := pipelinetest.Simulate(p, l); err != nil {
		t.Errorf("%s: %v", gpu.Name, err)
	}
	_, p = pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu.Without(w)})
	p.Target = gpu
	if _, err := pipelinetest.Simulate(p, l); err == nil || !strings.Contains(err.Error(), w.String()) {
		t.Errorf("%s without %s: %v", gpu.Name, w, err)
	}
}

func TestA64MessagesKeepToOneUpperHalf(t *testing.T) {
	_, ir := workaroundKernels(t)
	l := randomBuffers("either", 2, 64)
	failsWithout(t, target.UniformA64High, target.TGLLP, ir, l)
	want := must(interp.Run(linked(t, ir), l, interp.Options{}))
	for _, simd := range target.TGLLP.Widths {
		if _, err := pipelinetest.Gives(ir, l, pipeline.Options{Target: target.TGLLP, SIMD: simd}, want); err != nil {
			t.Errorf("SIMD%d: %v", simd, err)
		}
	}
}

func TestDisabledChannelsHaveValidAddresses(t *testing.T) {
	const source = `.kernel k
		.kernel_attr SimdSize=16
		.decl id v_type=G type=uw num_elts=16
		.decl table v_type=G type=d num_elts=16
		.decl x v_type=G type=d num_elts=16
		.decl P v_type=P num_elts=16
		.decl A v_type=A num_elts=16
		.implicit_LOCAL_ID id offset=64 size=32
		mov (M1_NM, 16) table(0,0)<1> 1:d
		cmp.eq (M1, 16) P id(0,0)<1;1,0> 3:uw
		addr_add (M1, 16) A(0)<1> &table 0x7000:uw
		(P) goto (M1, 16) end
		addr_add (M1, 16) A(0)<1> &table 4:uw
		mov (M1, 16) x(0,0)<1> r[A(0),0]<1,0>:d
		end:
		ret (M1, 1)`
	l := must(launch.Parse([]byte(`{"global":[16],"local":[16],"args":[]}`)))
	for _, gpu := range target.InitializeAddresses.GPUs() {
		failsWithout(t, target.InitializeAddresses, gpu, source, l)
	}
}

// The operands here lie where only written code puts them. The result must be that of a GPU with no faults.
func TestMovedHalvesKeepTheirValues(t *testing.T) {
	l := randomBuffers("k", 1, 1)
	for _, statement := range []string{
		"inv (M1, 1) h(0,3)<1> (-)g(0,5)<0;1,0>",
		"(P) inv (M1, 16) h(0,16)<1> (abs)g(0,16)<1;1,0>",
		"(P) exp (M1, 8) h(0,8)<1> g(0,5)<0;1,0>",
		"sqrt (M1, 8) h(0,2)<2> g(0,7)<0;1,0>",
		"inv (M1, 32) h(0,0)<1> g(0,0)<1;1,0>",
		"inv (M1, 16) h(0,0)<1> 0x4200:hf",
		"(P) mov (M1, 8) w(0,2)<2> (-)g(0,2)<2;1,0>",
		"mov (M1, 8) yd(0,1)<1> g(0,3)<0;1,0>",
		"mov.sat (M1, 16) w(0,0)<1> g(0,1)<1;1,0>",
	} {
		plain := target.PVC.Without(target.AlignHalfMath).Without(target.BroadcastHalfMath).Without(target.HalfThroughFloat)
		_, p := pipelinetest.MustBuild(t, visaKernel(statement), pipeline.Options{Target: plain})
		want := must(pipelinetest.Simulate(p, l)).Result
		if _, err := pipelinetest.Gives(visaKernel(statement), l, pipeline.Options{Target: target.PVC}, want); err != nil {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestTheDummyDpasAssemblesAndChangesNothing(t *testing.T) {
	oracle.Need(t, "iga64")
	source := visaKernel(`mov (M1, 32) xd(4,0)<1> yd(0,0)<1;1,0>
		mov (M1, 32) yd(4,0)<1> 0:d
		mov (M1, 32) z(0,0)<1> xd(0,0)<1;1,0>
		mov (M1, 32) z(4,0)<1> 1:d
		dpas.s8.s8.8.8 (M1, 8) yd.0 yd.0 xd.0 z(0,0)
		dpas.s8.s8.8.8 (M1, 8) yd.0 yd.0 xd.0 z(0,0)`)
	l := randomBuffers("k", 1, 1)
	_, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: target.DG2.Without(target.DummyDpas)})
	want := must(pipelinetest.Simulate(p, l)).Result
	if _, err := pipelinetest.Gives(source, l, pipeline.Options{Target: target.DG2}, want); err != nil {
		t.Error(err)
	}
	u, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: target.DG2})
	if n := strings.Count(u.Assembly(), "workaround dummy-dpas"); n != 2 {
		t.Errorf("%d dummies, want 2", n)
	}
	pipelinetest.CheckAssembly(t, u, p)
}

func TestSamplerMessagesHaveHeadersIfTheyMust(t *testing.T) {
	oracle.Need(t, "clang-19")
	source := corpus.Source{Text: []byte(`kernel void k(read_only image2d_t image, sampler_t s, global float4 *p) {
		p[get_global_id(0)] = read_imagef(image, s, (float2)(get_global_id(0), 0));
	}`)}
	ir := string(must(source.Clang("clang-19", "-O2")))
	for gpu, want := range map[*target.Target]bool{
		target.SKL: true, target.SKL.Without(target.SamplerHeader): false,
		target.BMG: true, target.BMG.Without(target.FilterHeader): false,
	} {
		u, _ := pipelinetest.MustBuild(t, ir, pipeline.Options{Target: gpu})
		insts := u.Kernels[0].Finished.Insts
		sample := insts[slices.IndexFunc(insts, func(in gen.Inst) bool { return in.Message.Unit == gen.UnitSampler })]
		if got := must(sample.Request(gpu)).Header; got != want {
			t.Errorf("header: got %v, want %v", got, want)
		}
	}
}

func TestShadersFetchWithHeadersIfTheyMust(t *testing.T) {
	const source = `define void @p() "genplay-stage"="pixel" {
		%texel = call <4 x float> @llvm.genx.GenISA.ldptr.v4f32(i32 1, i32 2, i32 0, i32 0, ptr addrspace(196608) null,
			i32 0, i32 0, i32 0)
		%x = extractelement <4 x float> %texel, i32 0
		call void @llvm.genx.GenISA.OUTPUT.f32(float %x, float %x, float %x, float %x, i32 0, i32 0, i32 15)
		ret void
	}`
	for gpu, want := range map[*target.Target]bool{target.PTL: true, target.PTL.Without(target.FetchHeader): false} {
		u, _ := pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu})
		insts := u.Kernels[0].Finished.Insts
		fetch := insts[slices.IndexFunc(insts, func(in gen.Inst) bool { return in.Message.Unit == gen.UnitSampler })]
		if got := must(fetch.Request(gpu)).Header; got != want {
			t.Errorf("header: got %v, want %v", got, want)
		}
	}
}

func TestWorkaroundsAreNotDoubledByARoundTrip(t *testing.T) {
	_, ir := workaroundKernels(t)
	added := regexp.MustCompile(`csel|n0\.0<1>|acc0\.0<1>:f|fence|fbl|\bnop\n|Switch`)
	for _, gpu := range target.All {
		first, _ := pipelinetest.MustBuild(t, ir, pipeline.Options{Target: gpu, Calls: pipeline.SubroutineCalls})
		again, _ := pipelinetest.MustBuild(t, first.VISA(), pipeline.Options{Target: gpu})
		want, got := added.FindAllString(first.Assembly(), -1), added.FindAllString(again.Assembly(), -1)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", gpu.Name, got, want)
		}
	}
}

func TestTheManualListsEachWorkaround(t *testing.T) {
	var table strings.Builder
	for i, row := range target.Workarounds[1:] {
		var gpus []string
		for _, gpu := range target.Workaround(1 + i).GPUs() {
			gpus = append(gpus, gpu.Name)
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", row.Name, strings.Join(gpus, ", "), row.Doc, row.Source)
	}
	if page := must(os.ReadFile("../../../docs/workarounds.md")); !strings.Contains(string(page), "---|\n"+table.String()+"\n") {
		t.Errorf("docs/workarounds.md should have these rows:\n%s", &table)
	}
}
