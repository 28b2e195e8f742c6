package mesa

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/lavapipe"
)

// tolerance bounds the difference between two results: absolutely up to 1, and relatively beyond.
// It is not zero because GLSL lets each compiler reorder and fuse, and interpolate in its own way.
const tolerance = 1e-5

// sceneTolerance is half a step of an 8-bit picture. A long shader feeds its roundings back through loops, and divides by
// differences of nearly equal numbers.
const sceneTolerance = 1.0 / 512

func isClose(a, b float32, tolerance float64) bool {
	return math.Abs(float64(a)-float64(b)) <= tolerance*max(1, math.Abs(float64(b)))
}

func floats(v launch.Vec) (f [4]float32) {
	for i, bits := range v {
		f[i] = math.Float32frombits(bits)
	}
	return f
}

func areClose(a, b launch.Vec, tolerance float64) bool {
	x, y := floats(a), floats(b)
	return slices.EqualFunc(x[:], y[:], func(a, b float32) bool { return isClose(a, b, tolerance) })
}

// differenceFrom describes the first thing in a draw's result that is not as llvmpipe has it.
func (p *Picture) differenceFrom(got *draw.Result, buffers []*launch.Contents, tolerance float64) error {
	if len(got.Targets) != len(p.Targets) {
		return fmt.Errorf("there are %d targets, want %d", len(got.Targets), len(p.Targets))
	}
	for n, target := range p.Targets {
		for at, want := range target {
			if pixel := got.Targets[n][at]; !areClose(pixel, want, tolerance) {
				return fmt.Errorf("pixel (%d, %d) of target %d is %v, want %v",
					at%got.Width, at/got.Width, n, floats(pixel), floats(want))
			}
		}
	}
	for at, depth := range got.Depth {
		if !isClose(depth, p.Depth[at], tolerance) {
			return fmt.Errorf("the depth at (%d, %d) is %v, want %v", at%got.Width, at/got.Width, depth, p.Depth[at])
		}
	}
	for n, want := range p.Buffers {
		if !bytes.Equal(buffers[n].Data, want) {
			return fmt.Errorf("buffer %d is\n%x, want\n%x", n, buffers[n].Data, want)
		}
	}
	return nil
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// mustRender refuses a picture that is nearly blank, since too much would agree with that.
func mustRender(t *testing.T, c *Case) *Picture {
	t.Helper()
	if c.IsVulkan {
		lavapipe.Stable.Need(t)
	}
	p := must(c.Render())(t)
	if p.Targets == nil {
		return p
	}
	isBlank := func(v launch.Vec) bool { return v == launch.Vec{} }
	if drawn := len(slices.DeleteFunc(slices.Clone(p.Targets[0]), isBlank)); drawn < 100 {
		t.Fatalf("only %d pixels are drawn", drawn)
	}
	return p
}

func eachCase(t *testing.T, directory string, test func(t *testing.T, c *Case)) {
	Need(t)
	for _, c := range must(Cases(directory))(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

var everyGPU = flag.Bool("every-gpu", false, "try each case on all GPUs, and not on a sample")

// sampleOfGPUs gives a case three of them, so that each has its turn. The cases of other stages are few, and get all.
func sampleOfGPUs(c *Case) (sample []*target.Target) {
	if *everyGPU || c.Shaders[program.Pixel] == "" {
		return Targets
	}
	first := int(crc32.ChecksumIEEE([]byte(c.Name)) % uint32(len(Targets)))
	for _, step := range []int{0, 2, 4} {
		sample = append(sample, Targets[(first+step)%len(Targets)])
	}
	return sample
}

// validate holds Mesa's code to our rules, and counts its instructions.
func validate(gpu *target.Target, code []byte) (int, error) {
	insts, _, err := gen.Decode(gpu, code)
	if err != nil {
		return 0, err
	}
	return len(insts), gen.Validate(gpu, insts)
}

// validated compiles a case with Mesa, and holds the code to our rules.
func validated(t *testing.T, c *Case) (all []*Compiled) {
	NeedDriver(t)
	for _, gpu := range sampleOfGPUs(c) {
		compiled := must(c.Compile(gpu))(t)
		for _, k := range compiled.Shaders {
			if _, err := validate(gpu, k.Code); err != nil {
				t.Errorf("%s, %s shader at SIMD%d: %v", gpu.Name, k.Name, k.SIMD, err)
			}
		}
		all = append(all, compiled)
	}
	return all
}

func TestMesasCodeDrawsWhatLLVMPipeDoes(t *testing.T) {
	eachCase(t, "pairs", func(t *testing.T, c *Case) {
		want := mustRender(t, c)
		for _, compiled := range validated(t, c) {
			vertex, pixels := compiled.Shaders[0], compiled.Shaders[1:]
			if len(pixels) < len(compiled.Target.Widths)-1 {
				t.Errorf("%s: Mesa made %d pixel shaders", compiled.Target.Name, len(pixels))
			}
			for _, pixel := range pixels {
				p := &program.Program{Target: compiled.Target, Kernels: []*program.Kernel{vertex, pixel}}
				outcome, err := sim.RunDraw(p, &launch.Launch{Draw: compiled.Draw}, sim.Options{})
				if err == nil {
					err = want.differenceFrom(outcome.Result, outcome.Buffers, tolerance)
				}
				if err != nil {
					t.Errorf("%s at SIMD%d: %v", p.Target.Name, pixel.SIMD, err)
				}
			}
		}
	})
}
