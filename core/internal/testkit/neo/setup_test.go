package neo_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/neo"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/zebin"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openCL(text string) corpus.Source {
	return corpus.Source{Text: []byte(text), Options: []string{"-cl-std=CL2.0", "-cl-kernel-arg-info"}}
}

// readSource gives a file as the compiler takes it, and so OpenCL C as IR.
func readSource(t *testing.T, path string) string {
	t.Helper()
	text := string(must(os.ReadFile(path))(t))
	if filepath.Ext(path) == ".cl" {
		return toIR(t, text)
	}
	return text
}

func toIR(t *testing.T, text string) string {
	t.Helper()
	return string(must(openCL(text).Clang("clang-19", "-O2"))(t))
}

func ours(t *testing.T, source string, options pipeline.Options) []byte {
	t.Helper()
	_, p := pipelinetest.MustBuild(t, source, options)
	return zebin.Write(p)
}

func intels(t *testing.T, path string, gpu *target.Target) []byte {
	t.Helper()
	oracle.Need(t, "ocloc")
	source := openCL(string(must(os.ReadFile(path))(t)))
	source.Options[0] = "-cl-std=CL3.0"
	return must(source.StableOcloc(gpu))(t)
}

func onEachTarget(t *testing.T, test func(t *testing.T, gpu *target.Target)) {
	t.Helper()
	neo.Need(t)
	for _, gpu := range neo.Targets {
		t.Run(gpu.Name, func(t *testing.T) {
			t.Parallel()
			test(t, gpu)
		})
	}
}

// launchFor gives every parameter a value that nothing else has.
func launchFor(k *program.Kernel, group [3]int) *launch.Launch {
	if k.RequiredGroupSize != [3]int{} {
		group = k.RequiredGroupSize
	}
	l := &launch.Launch{
		Kernel: k.Name, Local: group[:], Global: []int{2 * group[0], 3 * group[1], group[2]}, Offset: []int{5, 6, 7},
	}
	random := rand.NewChaCha8([32]byte{})
	noise := func(size int) []byte {
		data := make([]byte, size)
		_, _ = random.Read(data)
		return data
	}
	for i, param := range launch.Signature(k) {
		arg := launch.Arg{Kind: launch.Buffer, Type: launch.UChar, Data: noise(1000 + 4*i)}
		switch param.Space {
		case program.ByValue:
			arg.Kind, arg.Data = launch.Value, noise(max(param.Size, 1))
			if scalar, known := launch.LookupType(strings.TrimRight(param.TypeName, "0123456789")); known {
				arg.Type = scalar
			}
		case program.LocalSpace:
			arg = launch.Arg{Kind: launch.Local, LocalBytes: 100*i + 1}
		case program.SamplerSpace:
			arg = launch.Arg{Kind: launch.Sampler, Sampler: images.NewSampler(images.Clamp, false, false)}
		case program.ImageSpace:
			shape, _ := images.ShapeInInfo(param.ImageType)
			size := []int{10 + i, 3, 2}[:shape.Coordinates()]
			arg = launch.Arg{Kind: launch.Image, Type: launch.Float, Image: &launch.Layout{Size: size, Channels: "rgba"}}
		}
		l.Args = append(l.Args, arg)
	}
	return l
}

// usualGroup takes more than one thread at any width, and does not fill the last.
var usualGroup = [3]int{20, 2, 1}

// moreGroups reach the driver's other ways to make local IDs: by hardware or not, in another order, and in tiles.
var moreGroups = map[string][][3]int{
	"only_x":       {{64, 1, 1}},
	"x_and_y":      {{3, 5, 3}, {4, 4, 3}},
	"whole_range":  {{3, 5, 2}, {2, 3, 4}, {3, 2, 4}},
	"only_images":  {{8, 12, 1}, {12, 4, 1}, {12, 12, 1}},
	"narrow_tiles": {{6, 12, 1}},
	"square_tiles": {{12, 12, 1}},
}

// compareAll enqueues each kernel of a zebin, and checks the simulator's set-up against the driver's.
func compareAll(t *testing.T, binary []byte) {
	t.Helper()
	p := must(reader.Read(binary))(t)
	var launches []*launch.Launch
	for _, k := range p.Kernels {
		// Only later drivers read this attribute.
		k.Attributes.LinearWalk = false
		for _, group := range append([][3]int{usualGroup}, moreGroups[k.Name]...) {
			launches = append(launches, launchFor(k, group))
		}
	}
	for i, d := range must(neo.Enqueue(binary, p, launches...))(t) {
		if err := neo.Compare(d, p, launches[i]); err != nil {
			t.Errorf("%s in groups of %v: %v", launches[i].Kernel, launches[i].Local, err)
		}
	}
}

func TestSignaturesAreSetUpAsTheDriverDoes(t *testing.T) {
	const path = "testdata/signatures.cl"
	onEachTarget(t, func(t *testing.T, gpu *target.Target) {
		t.Run("ours", func(t *testing.T) { compareAll(t, ours(t, readSource(t, path), pipeline.Options{Target: gpu})) })
		t.Run("ocloc", func(t *testing.T) { compareAll(t, intels(t, path, gpu)) })
	})
}

func TestTheGalleryIsSetUpAsTheDriverDoes(t *testing.T) {
	isOther := func(path string) bool {
		return slices.Contains([]string{".json", ".spvasm", ".glsl"}, filepath.Ext(path))
	}
	paths := slices.DeleteFunc(oracle.Glob(t, "../../../../web/examples/*"), isOther)
	onEachTarget(t, func(t *testing.T, gpu *target.Target) {
		kernels := 0
		for _, path := range paths {
			_, p := pipelinetest.MustBuild(t, readSource(t, path), pipeline.Options{Target: gpu})
			if p.Kernels[0].Needs.StackCalls {
				// The capture holds a stack for each channel of the GPU.
				_, p = pipelinetest.MustBuild(t, readSource(t, path), pipeline.Options{Target: gpu, SIMD: 8})
			}
			if isGraphics := p.Kernels[0].Stage != nil; !isGraphics {
				t.Run(filepath.Base(path), func(t *testing.T) { compareAll(t, zebin.Write(p)) })
				kernels++
			}
		}
		if kernels < 15 {
			t.Errorf("only %d examples have kernels", kernels)
		}
	})
}

func TestAHostCanAskForTheAttributes(t *testing.T) {
	neo.Need(t)
	const path = "testdata/signatures.cl"
	ask := func(binary []byte) []string {
		return strings.Fields(strings.ReplaceAll(must(neo.Load(target.TGLLP, binary, "attributes"))(t).Attributes, ", ", ","))
	}
	got := ask(ours(t, readSource(t, path), pipeline.Options{Target: target.TGLLP}))
	want := slices.Insert(ask(intels(t, path, target.TGLLP)), 1, "intel_reqd_workgroup_walk_order(0,1,2)")
	if len(want) != 5 || !slices.Equal(got, want) {
		t.Errorf("the driver reports %q, want %q", got, want)
	}
}

func TestNeedsAndQualifiersAreThoseThatOclocStates(t *testing.T) {
	const path = "testdata/signatures.cl"
	describe := func(k *program.Kernel) string {
		needs := k.Needs
		needs.StatelessAccesses = 0         // this release of ocloc does not count them
		needs.NoMidThreadPreemption = false // ocloc decides it for a whole module
		text := fmt.Sprintf("%+v", needs)
		for _, param := range k.Params {
			text += fmt.Sprintf(" %q", param.Qualifiers)
		}
		return text
	}
	onEachTarget(t, func(t *testing.T, gpu *target.Target) {
		want := map[string]string{}
		for _, k := range must(reader.Read(intels(t, path, gpu)))(t).Kernels {
			want[k.Name] = describe(k)
		}
		for _, k := range must(reader.Read(ours(t, readSource(t, path), pipeline.Options{Target: gpu})))(t).Kernels {
			if got := describe(k); got != want[k.Name] {
				t.Errorf("%s:\n got %s\nwant %s", k.Name, got, want[k.Name])
			}
			if k.Name == "pointers" && k.Needs.StatelessAccesses == 0 {
				t.Error("an access through either of two buffers is not counted as stateless")
			}
		}
	})
}
