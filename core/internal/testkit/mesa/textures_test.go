package mesa

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/report"
	"github.com/genplay-dev/genplay/core/spirv"
)

// A case in testdata/textures is a pixel or a compute shader, and its textures without their data.
// A 1D texture with one level is a texel buffer.

// onlyStage is the case's own.
func onlyStage(c *Case) program.StageKind {
	if c.Shaders[program.Compute] != "" {
		return program.Compute
	}
	return program.Pixel
}

// withTexels completes a case. Floats are multiples of 1/64 from 0 to 1, and integers fit a byte.
func withTexels(c *Case) {
	if onlyStage(c) == program.Pixel {
		c.Shaders[program.Vertex] = "layout(location = 0) in vec4 position; void main() { gl_Position = position; }"
	}
	c.Draw.Size = [2]int{16, 8}
	if hasOwnTriangle := len(c.Draw.Vertices) == 3; !hasOwnTriangle {
		c.Draw.Vertices = [][]launch.Vec{
			{launch.Floats(-1, -1, 0, 1)}, {launch.Floats(3, -1, 0, 1)}, {launch.Floats(-1, 3, 0, 1)},
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for n, texture := range c.Draw.Textures {
		if n >= len(c.Draw.Samplers) {
			c.Draw.Samplers = append(c.Draw.Samplers, launch.DefaultSampler())
		}
		if texture.Dim == sampling.Dim1D && len(texture.Levels) == 1 {
			texture.Dim = sampling.Buffer
		}
		texture.Averaged = false
		for _, level := range texture.Levels {
			for data := level.Data[:0]; len(data) < len(level.Data); {
				bits := uint64(random.IntN(256))
				if level.Type.IsFloat() {
					bits = level.Type.FloatBits(float64(random.IntN(65)) / 64)
				} else if level.Type.IsSigned() {
					bits -= 128
				}
				data = level.Type.Append(data, bits)
			}
		}
	}
	// OpenGL has no sampler without a texture, so there one stands with a copy of the first.
	if strings.Contains(c.Shaders[program.Pixel], "uniform sampler ways[2]") {
		c.Draw.Textures[1], c.Draw.Textures[2] = c.Draw.Textures[0], c.Draw.Textures[0]
	}
}

// texturedPicture is what llvmpipe makes of such a case.
type texturedPicture struct {
	*Picture
	// images has the storage images by their numbers.
	images map[int][]byte
}

func renderWithImages(t *testing.T, c *Case) texturedPicture {
	want := texturedPicture{must(c.Render())(t), map[int][]byte{}}
	stored := c.storageImages(onlyStage(c))
	if stored == nil {
		return want
	}
	s := c.script(false)
	for n := stored[0]; n < len(c.Draw.Textures); n++ {
		s.words(commandReadTexture, n, len(c.Draw.Textures[n].Levels[0].Data))
	}
	data := bytes.NewBuffer(must(render(s))(t))
	for n := stored[0]; n < len(c.Draw.Textures); n++ {
		want.images[n] = data.Next(len(c.Draw.Textures[n].Levels[0].Data))
	}
	return want
}

// differenceFrom takes the contents of the textures by their numbers, with nil for one that stayed as it was.
func (p texturedPicture) differenceFrom(c *Case, got *draw.Result, textures []*launch.Contents) error {
	err := p.Picture.differenceFrom(got, nil, tolerance)
	for n, want := range p.images {
		data := c.Draw.Textures[n].Levels[0].Data
		if n < len(textures) && textures[n] != nil {
			data = textures[n].Data
		}
		if !bytes.Equal(data, want) {
			err = errors.Join(err, fmt.Errorf("image %d is\n%x, want\n%x", n, data, want))
		}
	}
	return err
}

// throughSPIRV makes IR of a case's shader.
func throughSPIRV(t *testing.T, c *Case) string {
	output, stage := filepath.Join(t.TempDir(), "shader.spv"), onlyStage(c)
	extension := map[program.StageKind]string{program.Pixel: "frag", program.Compute: "comp"}[stage]
	oracle.Run(t, []byte("#version 450\n"+c.Shaders[stage]), "glslangValidator", "-V", "--stdin", "-S", extension, "-o", output)
	made := spirv.Translate(core.Options{Original: must(spirv.Disassemble(must(os.ReadFile(output))(t)))(t)})
	if made.Fault != nil {
		t.Fatalf("%+v", made.Fault)
	}
	return made.IR
}

// byBindings gives a draw's textures as Vulkan does, in the order of their numbers. OpenGL gives each element of an
// array a binding of its own.
func byBindings(d *launch.Draw, layout *report.PipelineLayout) *launch.Launch {
	named := &launch.Draw{Size: d.Size, Vertices: d.Vertices, Groups: d.Groups}
	for _, b := range layout.Bindings {
		for element := range b.Count {
			n := b.Binding + element
			named.Bindings = append(named.Bindings,
				launch.Binding{Binding: b.Binding, Element: element, Texture: d.Textures[n], Sampler: d.Samplers[n]})
		}
	}
	return &launch.Launch{Draw: named}
}

func TestTexturesGiveLLVMPipesPixels(t *testing.T) {
	eachCase(t, "textures", func(t *testing.T, c *Case) {
		withTexels(c)
		want, source := renderWithImages(t, c), throughSPIRV(t, c)
		unit, fault := pipeline.Optimize(source, pipeline.SourcePasses(), pipeline.Options{Target: target.TGLLP, Check: true})
		if fault != nil {
			t.Fatal(fault)
		}
		l := byBindings(c.Draw, unit.StageSettings.Layout)
		drawing := must(interp.Draw(unit.Module, unit.StageSettings, l, interp.Options{}))(t)
		if err := want.differenceFrom(c, drawing.Result, drawing.Bindings); err != nil {
			t.Errorf("the interpreter: %v", err)
		}
		for _, gpu := range sampleOfGPUs(c) {
			// The compiler chooses the width of the last, which is not optimized.
			for _, simd := range append(slices.Clone(gpu.Widths), 0) {
				t.Run(fmt.Sprintf("%s/SIMD%d", gpu.Name, simd), func(t *testing.T) {
					options := pipeline.Options{Target: gpu, SIMD: simd}
					options.Flags.OptDisable = simd == 0
					u, p := pipelinetest.MustBuild(t, source, options)
					if simd == 16 {
						pipelinetest.CheckAssembly(t, u, p)
					}
					outcome := must(sim.RunDraw(p, l, sim.Options{Fused: true}))(t)
					if err := want.differenceFrom(c, outcome.Result, outcome.Bindings); err != nil {
						t.Error(err)
					}
					for _, warning := range outcome.Shaders[0].Warnings {
						t.Error(warning)
					}
				})
			}
		}
	})
}

// This is what shows that the simulator, and so our compiler, lays out each message as the hardware does.
func TestMesasTextureMessagesGiveLLVMPipesPixels(t *testing.T) {
	eachCase(t, "textures", func(t *testing.T, c *Case) {
		withTexels(c)
		want := renderWithImages(t, c)
		for _, compiled := range validated(t, c) {
			if onlyStage(c) == program.Compute {
				continue // of which the log has only the code
			}
			// There Mesa binds such an image as one of integers, and converts in its code.
			if strings.Contains(c.Shaders[program.Pixel], "rgba8") && !compiled.Target.ReadsNormalizedImages {
				continue
			}
			vertex, pixels := compiled.Shaders[0], compiled.Shaders[1:]
			if len(pixels) == 0 {
				t.Errorf("%s: Mesa made no pixel shader", compiled.Target.Name)
			}
			// Intel's compiler waits for a send before it writes a0 again, and so do we. Mesa does not.
			gpu := *compiled.Target
			gpu.Workarounds &^= target.SetOf(target.AddressWriteAfterRead)
			for _, pixel := range pixels {
				p := &program.Program{Target: &gpu, Kernels: []*program.Kernel{vertex, pixel}}
				outcome, err := sim.RunDraw(p, &launch.Launch{Draw: compiled.Draw}, sim.Options{})
				if err == nil {
					err = want.differenceFrom(c, outcome.Result, outcome.Textures)
				}
				if err != nil {
					t.Errorf("%s at SIMD%d: %v", p.Target.Name, pixel.SIMD, err)
				}
			}
		}
	})
}
