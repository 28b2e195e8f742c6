package pipeline_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/zebin"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openCL(path string) corpus.Source {
	source := must(corpus.Read(path))
	source.Dir, source.Options = "", []string{"-cl-std=CL2.0"}
	return source
}

// linked is a module as the interpreter takes it.
func linked(t *testing.T, source string) *ir.Module {
	t.Helper()
	passes := []*pipeline.Pass{pipeline.Lookup("link-builtins")}
	u, fault := pipeline.Optimize(source, passes, pipeline.Options{Target: target.Default})
	if fault != nil {
		t.Fatal(fault)
	}
	return u.Module
}

// viaZebin compiles a program, and keeps of it only what a driver would see.
func viaZebin(t *testing.T, source string, options pipeline.Options) *program.Program {
	t.Helper()
	_, p := pipelinetest.MustBuild(t, source, options)
	return must(reader.Read(zebin.Write(p)))
}

type pixelFormat struct {
	element    launch.Type
	channels   string
	normalized bool
}

// pixelFormats goes by the first letter of a kernel's name.
var pixelFormats = map[byte][]pixelFormat{
	'f': {{launch.Float, "rgba", false}, {launch.UChar, "bgra", true}, {launch.Half, "r", false}, {launch.Short, "rg", true}},
	'i': {{launch.Char, "rgba", false}, {launch.Int, "r", false}},
	'u': {{launch.UChar, "rgba", false}, {launch.UShort, "rg", false}},
}

// imageLaunches gives a kernel of images.cl each addressing mode, with formats and filters taking turns.
func imageLaunches(k *program.Kernel) (launches []*launch.Launch) {
	for turn := range 2 * len(images.AddressingNames) {
		random := rand.New(rand.NewPCG(uint64(turn), 0))
		formats, addressing := pixelFormats[k.Name[0]], images.Addressing(turn/2)
		format := formats[turn/2%len(formats)]
		l := &launch.Launch{Kernel: k.Name, Global: []int{64}}
		for _, param := range k.Params {
			arg, count := launch.Arg{Kind: launch.Buffer, Type: launch.Float}, 64*5*4
			switch param.Space {
			case program.SamplerSpace:
				linear, normalized := k.Name[0] == 'f' && turn%2 == 1, addressing >= images.Repeat || turn%4 == 0
				arg, count = launch.Arg{Kind: launch.Sampler, Sampler: images.NewSampler(addressing, linear, normalized)}, 0
			case program.ImageSpace:
				shape, _ := images.ShapeInInfo(param.ImageType)
				size := [][]int{{64}, {8, 8}, {4, 4, 4}}[shape.Coordinates()-1]
				layout := &launch.Layout{Size: size, Channels: format.channels, Normalized: format.normalized}
				if shape.IsDepth() {
					layout.Channels = "depth"
				}
				arg, count = launch.Arg{Kind: launch.Image, Type: format.element, Image: layout}, 64*len(layout.Order().Holds)
			}
			for range count {
				bits := random.Uint64()
				if arg.Type.IsFloat() {
					bits = arg.Type.FloatBits(float64(random.IntN(160)-24) / float64(int(16)<<(turn%2*2)))
				}
				arg.Data = arg.Type.Append(arg.Data, bits)
			}
			l.Args = append(l.Args, arg)
		}
		launches = append(launches, l)
	}
	return launches
}

func TestImagesAgreeWithTheInterpreterAndWithIntelsCompiler(t *testing.T) {
	oracle.Need(t, "clang-14", "clang-19", "llvm-as-19", "iga64", "ocloc")
	source := openCL("testdata/images.cl")
	module := linked(t, string(must(source.Clang("clang-19", "-O0"))))
	wanted := map[*launch.Launch]*launch.Result{}
	var launches []*launch.Launch
	for _, k := range must(reader.Read(must(source.StableOcloc(target.Default)))).Kernels {
		for _, l := range imageLaunches(k) {
			launches, wanted[l] = append(launches, l), must(interp.Run(module, l, interp.Options{}))
		}
	}
	agrees := func(t *testing.T, p *program.Program) {
		t.Helper()
		for i, l := range launches {
			got, err := sim.Run(p, l, sim.Options{Fused: i%2 == 0})
			if err != nil {
				t.Fatalf("%s: %v", l.Kernel, err)
			}
			for arg, want := range wanted[l].Args {
				if want != nil && !slices.Equal(got.Args[arg].Data, want.Data) {
					t.Fatalf("%s, launch %d, argument %d:\n%.1500s", l.Kernel, i, arg,
						cmp.Diff(strings.Split(string(must(json.Marshal(want))), ","),
							strings.Split(string(must(json.Marshal(got.Args[arg]))), ",")))
				}
			}
		}
	}
	for g, gpu := range oracle.Distinct() {
		if oracle.StableSupports(gpu) {
			t.Run(gpu.Name+"/ocloc 22.43", func(t *testing.T) { agrees(t, must(reader.Read(must(source.StableOcloc(gpu))))) })
		}
		if oracle.UnstableSupports(gpu) && gpu.OffersImages {
			t.Run(gpu.Name+"/ocloc", func(t *testing.T) { agrees(t, must(reader.Read(source.NeedOcloc(t, gpu)))) })
		}
		for w, simd := range gpu.Widths {
			frontEnd := frontEnds[(g+w)%len(frontEnds)]
			options := pipeline.Options{Target: gpu, SIMD: simd, Calls: pipeline.Calls(w + 1)}
			options.Flags.OptDisable = g == w
			t.Run(fmt.Sprint(gpu.Name, "/", simd), func(t *testing.T) {
				text := string(must(source.Clang(frontEnd[0], frontEnd[1])))
				agrees(t, viaZebin(t, text, options))
				if simd == 16 {
					checkWithTools(t, text, options)
				}
			})
		}
	}
}

func TestPrintfAgreesWithCAndWithIntelsCompiler(t *testing.T) {
	oracle.Need(t, "clang-14", "clang-19")
	source := openCL("testdata/printf.cl")
	l := must(launch.Parse([]byte(`{"kernel": "show", "global": [3],
		"args": [{"type": "float", "value": 1.5}, {"type": "long", "value": -5000000000}]}`)))
	want := []string{
		"", "-5000000000 fffffffed5fa0e00 100%", "0,1.5,2|1.500000,3.000000,4.500000,6.000000",
		"1,-2|ff,2,3,4|1,2,3|-5000000000,7",
		"a   0 odd? no  0.00 0.5 0", "b   1 odd? yes 1.50 2.5 1", "c   2 odd? no  3.00 0.5 2", "plain",
	}
	// The order of different work-items' lines is not defined.
	check := func(t *testing.T, result *launch.Result) {
		t.Helper()
		if diff := cmp.Diff(want, slices.Sorted(strings.SplitSeq(result.Stdout, "\n"))); diff != "" {
			t.Error(diff)
		}
	}
	simulate := func(t *testing.T, p *program.Program) {
		t.Helper()
		check(t, must(sim.Run(p, l, sim.Options{Fused: true})).Result)
	}
	for _, gpu := range oracle.Distinct() {
		t.Run(gpu.Name+"/ocloc", func(t *testing.T) {
			intel := source
			intel.Options = nil
			simulate(t, must(reader.Read(intel.NeedOcloc(t, gpu))))
		})
	}
	for f, frontEnd := range frontEnds {
		text := string(must(source.Clang(frontEnd[0], frontEnd[1])))
		t.Run(frontEnd[0]+frontEnd[1], func(t *testing.T) {
			check(t, must(interp.Run(linked(t, text), l, interp.Options{})))
			for g, gpu := range oracle.Distinct() {
				options := pipeline.Options{Target: gpu, Calls: pipeline.Calls(f)}
				options.Flags.OptDisable = f == g
				simulate(t, viaZebin(t, text, options))
			}
		})
	}
}

func TestAFullPrintfBufferIsReported(t *testing.T) {
	oracle.Need(t, "clang-19")
	source := string(must(openCL("testdata/printf.cl").Clang("clang-19", "-O2")))
	p := viaZebin(t, source, pipeline.Options{Target: target.Default})
	flood := must(launch.Parse([]byte(`{"kernel": "flood", "global": [32768], "args": [{"type": "int", "count": 1}]}`)))
	result := must(sim.Run(p, flood, sim.Options{}))
	const fit = (4<<20 - 4) / (8 + 8 + 16*8)
	lines := strings.Count(result.Stdout, "\n")
	if lines != fit+1 || !strings.HasSuffix(result.Stdout, "the buffer is full, and the rest is lost]\n") {
		t.Errorf("got %d lines that end in %q, want %d and a notice", lines, result.Stdout[len(result.Stdout)-80:], fit)
	}
	if failed := launch.Int.Int(launch.Int.Bits(result.Args[0].Data, 0)); failed != fit-32768 {
		t.Errorf("the calls' results sum to %d, want %d", failed, fit-32768)
	}
}

// chosenImage reads pixel 1 of %a in work-item 0, and of %b in work-item 1. IMAGE and SAMPLER are the parameters' types.
const chosenImage = `define spir_kernel void @k(IMAGE %a, IMAGE %b, ptr addrspace(1) %out) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %first = icmp eq i64 %i, 0
  %image = select i1 %first, IMAGE %a, IMAGE %b
  %s = call SAMPLER @__translate_sampler_initializer(i32 18)
  READ
  %red = extractelement <4 x float> %pixel, i32 0
  %p = getelementptr float, ptr addrspace(1) %out, i64 %i
  store float %red, ptr addrspace(1) %p
  ret void
}
`

const clangRead = `%pixel = call <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_samplerf(IMAGE %image, SAMPLER %s, float 1.5)`

func spellImages(image, sampler, read string) string {
	return strings.NewReplacer("IMAGE", image, "SAMPLER", sampler).Replace(strings.Replace(chosenImage, "READ", read, 1))
}

func TestEverySpellingOfAChosenImageRuns(t *testing.T) {
	const spirvImage, spirvSampler = `target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)`, `target("spirv.Sampler")`
	l := must(launch.Parse([]byte(`{"global": [2], "args": [{"type": "float", "image": [2], "channels": "r", "data": [1, 2]},
		{"type": "float", "image": [2], "channels": "r", "data": [3, 4]}, {"type": "float", "count": 2}]}`)))
	for name, source := range map[string]string{
		"bare pointers": spellImages("ptr addrspace(1)", "ptr addrspace(2)", clangRead),
		"llvm-spirv": spellImages(spirvImage, spirvSampler, `
  %both = call ptr addrspace(1) @_Z20__spirv_SampledImagePU3AS133__spirv_Image__void_0_0_0_0_0_0_0PU3AS215__spirv_Sampler(
    IMAGE %image, SAMPLER %s)
  %pixel = call <4 x float> @_Z38__spirv_ImageSampleExplicitLod_Rfloat4PU3AS140__spirv_SampledImage__void_0_0_0_0_0_0_0fif(
    ptr addrspace(1) %both, float 1.5, i32 2, float 0.0)`),
		"IGC": "%spirv.Image._void_0_0_0_0_0_0_0 = type opaque\n" +
			spellImages("%spirv.Image._void_0_0_0_0_0_0_0 addrspace(1)*", "i8 addrspace(2)*", `
  %both = call i8 addrspace(1)* @__builtin_spirv_OpSampledImage_img1d_ro_i64(IMAGE %image, SAMPLER %s)
  %pixel = call <4 x float> @__builtin_spirv_OpImageSampleExplicitLod_v4f32_img1d_ro_f32_i32_f32(
    i8 addrspace(1)* %both, float 1.5, i32 2, float 0.0)`),
	} {
		t.Run(name, func(t *testing.T) {
			simulated := must(sim.Run(viaZebin(t, source, pipeline.Options{Target: target.Default}), l, sim.Options{}))
			for _, result := range []*launch.Result{simulated.Result, must(interp.Run(linked(t, source), l, interp.Options{}))} {
				if got := string(must(json.Marshal(result.Args[2]))); got != `{"type":"float","data":[2,4]}` {
					t.Errorf("got %s", got)
				}
			}
		})
	}
}

// The third read needs the first, and so cannot be one of its batch.
func TestReadsOfAChosenImageShareTheirBranches(t *testing.T) {
	read := func(result, x string) string {
		return strings.NewReplacer("%pixel", result, "1.5", x).Replace(clangRead) + "\n"
	}
	source := spellImages("ptr addrspace(1)", "ptr addrspace(2)", read("%left", "0.5")+
		"%tens = fmul <4 x float> %left, splat (float 10.0)\n%x = extractelement <4 x float> %left, i32 0\n"+
		"%back = fsub float 3.5, %x\n"+read("%found", "%back")+read("%right", "1.5")+
		"%both = fadd <4 x float> %tens, %right\n%pixel = fmul <4 x float> %both, %found")
	l := must(launch.Parse([]byte(`{"global": [2], "args": [{"type": "float", "image": [2], "channels": "r", "data": [1, 2]},
		{"type": "float", "image": [2], "channels": "r", "data": [3, 4]}, {"type": "float", "count": 2}]}`)))
	u, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: target.BMG})
	if got := string(must(json.Marshal(must(sim.Run(p, l, sim.Options{})).Args[2]))); got != `{"type":"float","data":[24,102]}` {
		t.Errorf("got %s", got)
	}
	if branches := strings.Count(u.Assembly(), ") goto"); branches != 2 {
		t.Errorf("%d tests of the image, want 2:\n%s", branches, u.Assembly())
	}
}

func TestImagesAndPrintfThatCannotBeCompiledGetLocatedErrors(t *testing.T) {
	const pointer = "ptr addrspace(1)"
	instead := func(name string) string {
		return "%loaded = load ptr addrspace(1), ptr addrspace(1) %out\n" + strings.Replace(clangRead, name, "%loaded", 1)
	}
	for _, c := range []struct {
		gpu          *target.Target
		source, want string
	}{
		{target.SKL, spellImages(pointer, pointer, instead("%image")), "7: this image cannot be traced to an image argument"},
		{target.SKL, spellImages(pointer, pointer, instead("%s")),
			"7: this sampler is neither a constant nor a sampler argument"},
		{target.SKL, spellImages(`target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`, pointer, clangRead),
			"6: argument 0 is an image2d_t, and is used here as an image1d_t"},
		{target.SKL, `@f = addrspace(2) constant [6 x i8] c"%d %d\00"
define spir_kernel void @k() {
  %n = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @f, i32 1)
  ret void
}`, "3: the format of this printf converts 2 values, and the call gives 1"},
	} {
		_, fault := pipeline.Compile(c.source, pipeline.Options{Target: c.gpu})
		if fault == nil || !strings.HasPrefix(fmt.Sprint(fault.Pos.Line, ": ", fault.Message), c.want) {
			t.Errorf("got %v, want %s", fault, c.want)
		}
	}
}
