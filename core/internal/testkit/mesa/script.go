package mesa

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/testkit/lavapipe"
)

var le = binary.LittleEndian

// script is the input of gldraw: commands, each followed by its words and blobs.
type script []byte

// The commands, as gldraw.c numbers them.
const (
	commandShader = iota
	commandLink
	commandBlock
	commandStorage
	commandRuntime
	commandTexture
	commandTargets
	commandDraw
	commandDispatch
	commandReadTexture
)

func (s *script) words(values ...int) *script {
	for _, v := range values {
		*s = le.AppendUint32(*s, uint32(v))
	}
	return s
}

func (s *script) blob(data []byte) { *s = append(*s.words(len(data)), data...) }

// OpenGL's numbers.
const glLess, glAlways, glPatches = 0x201, 0x207, 14

var (
	glStages = map[program.StageKind]struct{ shader, bit int }{
		program.Vertex: {0x8B31, 1}, program.Hull: {0x8E88, 8}, program.Domain: {0x8E87, 16},
		program.Geometry: {0x8DD9, 4}, program.Pixel: {0x8B30, 2}, program.Compute: {0x91B9, 32},
	}
)

// preludes declares what separate programs must.
var preludes = map[program.StageKind]string{
	program.Vertex: "out gl_PerVertex { vec4 gl_Position; };",
	program.Hull: "in gl_PerVertex { vec4 gl_Position; } gl_in[gl_MaxPatchVertices];" +
		"out gl_PerVertex { vec4 gl_Position; } gl_out[];",
	program.Domain: "in gl_PerVertex { vec4 gl_Position; } gl_in[gl_MaxPatchVertices];" +
		"out gl_PerVertex { vec4 gl_Position; };",
	program.Geometry: "in gl_PerVertex { vec4 gl_Position; } gl_in[];" +
		"out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[8]; };",
}

// coarseDerivatives stands in for those of llvmpipe, which are always fine. A pixel in a quad's
// second row or column steps back to the first.
const coarseDerivatives = `
#define dFdxCoarse(v) (dFdxFine(v) - float(int(gl_FragCoord.y) & 1) * dFdyFine(dFdxFine(v)))
#define dFdyCoarse(v) (dFdyFine(v) - float(int(gl_FragCoord.x) & 1) * dFdxFine(dFdyFine(v)))`

// fillers completes the pipeline of a case that is about another stage.
var fillers = map[program.StageKind]string{
	program.Vertex: "void main() { gl_Position = vec4(1); }",
	program.Pixel:  "layout(location = 0) out vec4 colour; void main() { colour = vec4(1); }",
}

// targets counts the pixel shader's colours.
func (c *Case) targets() int {
	return 1 + slices.Max(append(c.numbers(program.Pixel, `location = (\d+)\) out`), 0))
}

// script draws the case. For the Intel driver, which computes nothing, constants are replaced by tags.
func (c *Case) script(intel bool) (s script) {
	isCompute := c.Shaders[program.Compute] != ""
	for _, stage := range graphics.Stages {
		text, prelude := c.Shaders[stage], preludes[stage]
		if text == "" && !isCompute {
			text = fillers[stage]
		}
		if !intel {
			prelude += coarseDerivatives
		}
		if text != "" {
			source := fmt.Appendf(nil, "#version 450\n%s\n#line 1\n%s", prelude, text)
			s.words(commandShader, glStages[stage].shader, glStages[stage].bit).blob(source)
		}
	}
	s.resources(c.Draw, intel)
	d := c.Draw
	if isCompute {
		return *s.words(commandDispatch).words(d.Groups[:]...)
	}
	depthTest, mode := glAlways, drawModes[c.primitive()]
	if d.DepthTest {
		depthTest = glLess
	}
	if c.Shaders[program.Domain] != "" {
		mode = glPatches
	}
	s.words(commandTargets, d.Size[0], d.Size[1], c.targets(), depthTest)
	vertices, _ := binary.Append(nil, le, slices.Concat(d.Vertices...)) // it fails only for types of no fixed size
	s.words(commandDraw, mode, c.patchPoints(), len(d.Vertices), len(d.Vertices[0])).blob(vertices)
	return s
}

func (s *script) resources(d *launch.Draw, tagged bool) {
	constants := func(buffer int, data []byte) []byte {
		if tagged {
			return tags(buffer, len(data))
		}
		return data
	}
	for n, buffer := range d.ConstantBuffers {
		s.words(commandBlock, n).blob(constants(n, buffer.Data))
	}
	s.words(commandRuntime).blob(constants(program.RuntimeValues, d.RuntimeValues.Data))
	for _, buffer := range d.Buffers {
		s.words(commandStorage).blob(buffer.Data)
	}
	for n, texture := range d.Textures {
		s.texture(n, texture, d.Samplers[n])
	}
}

// The log has the constants that the driver pushes, but not where they came from. So each dword is given
// a tag that says so. It is too large a float to be one of Mesa's own.
const tagMark, tagMask = 0x7E000001, 0xFF000003

func tags(buffer, size int) (data []byte) {
	for offset := 0; offset < size; offset += 4 {
		data = le.AppendUint32(data, uint32(tagMark|(buffer-program.RuntimeValues)<<16|offset))
	}
	return data
}

func untag(value uint32) (buffer, offset int, isTag bool) {
	return int(value>>16&0xFF) + program.RuntimeValues, int(value & 0xFFFC), value&tagMask == tagMark
}

// Picture is what llvmpipe draws, laid out as in a draw's result.
type Picture struct {
	Targets [][]launch.Vec
	Depth   []float32
	Buffers [][]byte
}

func (c *Case) renderedBytes() ([]byte, error) {
	if !c.IsVulkan {
		return render(c.script(false))
	}
	var shaders [2]lavapipe.Shader
	for i, stage := range [...]program.StageKind{program.Vertex, program.Pixel} {
		binary, _, err := rememberedGlslang(glslStages[stage], c.version()+c.Shaders[stage])
		if err != nil {
			return nil, err
		}
		shaders[i] = lavapipe.Shader{Binary: binary, Entry: "main"}
	}
	m, err := c.Translate()
	if err != nil {
		return nil, err
	}
	picture, bindings, err := lavapipe.Stable.Draw(shaders[0], shaders[1], c.targets(), m.Layout, m.Draw)
	for number := range len(m.buffers) {
		if err == nil {
			picture = append(picture, bindings[m.buffers[number]]...)
		}
	}
	return picture, err
}

// Render draws the case with llvmpipe, or with lavapipe if it is for Vulkan.
func (c *Case) Render() (*Picture, error) {
	data, err := c.renderedBytes()
	if err != nil {
		return nil, err
	}
	p := &Picture{}
	var parts []any
	if pixels := c.Draw.Size[0] * c.Draw.Size[1]; c.Shaders[program.Compute] == "" {
		for i := range c.targets() {
			p.Targets = append(p.Targets, make([]launch.Vec, pixels))
			parts = append(parts, p.Targets[i])
		}
		p.Depth = make([]float32, pixels)
		parts = append(parts, p.Depth)
	}
	for i, buffer := range c.Draw.Buffers {
		p.Buffers = append(p.Buffers, make([]byte, len(buffer.Data)))
		parts = append(parts, p.Buffers[i])
	}
	for _, part := range parts {
		size, err := binary.Decode(data, le, part)
		if err != nil {
			return nil, err
		}
		data = data[size:]
	}
	return p, nil
}
