package mesa

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/parser"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/option"
	"github.com/genplay-dev/genplay/core/report"
)

// Module is what our front end for GLSL makes of a case.
type Module struct {
	IR     string
	Layout *report.PipelineLayout
	// Draw is the case's, with each resource where the layout wants it.
	Draw *launch.Draw
	// buffers has the index among the bindings of each of the case's writable buffers.
	buffers map[int]int
}

var glslStages = map[program.StageKind]glsl.Stage{
	program.Vertex: "vertex", program.Hull: "tesscontrol", program.Domain: "tesseval",
	program.Geometry: "geometry", program.Pixel: "fragment", program.Compute: "compute",
}

// version starts each shader of a case. Ours is OpenGL's by a version before 4.50, the first that Vulkan takes.
func (c *Case) version() string {
	if c.IsVulkan {
		return "#version 460\n"
	}
	return "#version 440\n#extension GL_ARB_derivative_control : enable\n"
}

// Translate takes one stage, or a vertex and a pixel shader. With no stages it takes all that the case has.
func (c *Case) Translate(stages ...program.StageKind) (*Module, error) {
	if stages == nil {
		stages = graphics.Stages[:]
	}
	text := c.version()
	for _, stage := range stages {
		if c.Shaders[stage] == "" {
			continue
		}
		text += fmt.Sprintf("#pragma shader_stage(%s)\n", glslStages[stage])
		if !c.IsVulkan {
			text += preludes[stage] + "\n"
		}
		text += c.Shaders[stage]
	}
	// OpenGL's compiler takes no specialization constants.
	text = strings.Replace(text, patchPointsDeclaration, "layout(constant_id = 0) "+patchPointsDeclaration, 1)
	translation, err := glsl.Translate(option.Set{Original: text}, rememberedGlslang, nil)
	if err != nil {
		return nil, err
	}
	if fault := translation.Fault; fault != nil {
		return nil, fmt.Errorf("%s, line %d: %s", c.Name, fault.Line, fault.Message)
	}
	m := &Module{IR: translation.IR, buffers: map[int]int{}}
	parsed, fault := parser.Parse(m.IR)
	if fault == nil {
		fault = diag.Catch(func() { m.Layout = graphics.Read(parsed, metadata.Read(parsed)).Layout })
	}
	if fault != nil {
		return nil, fault
	}
	return m, m.bind(c, text)
}

// rememberedGlslang saves most of the tests' time, since glslang takes long to start.
func rememberedGlslang(stage glsl.Stage, text string) (binary []byte, log string, err error) {
	path, err := corpus.Remember("glslangValidator", fmt.Append(nil, stage, text), func(work string) error {
		made, log, err := glslang.Run(stage, text)
		if made == nil {
			return errors.Join(err, errors.New(log))
		}
		return os.WriteFile(filepath.Join(work, corpus.Product), made, 0o644)
	})
	if err != nil {
		return nil, "", err
	}
	binary, err = os.ReadFile(path)
	return binary, "", err
}

// bind gives each binding the case's resource. OpenGL numbers each kind apart, so the front end may have changed a
// binding's number, and the text is asked for it.
func (m *Module) bind(c *Case, text string) error {
	d := *c.Draw
	d.ConstantBuffers, d.Buffers, d.Textures, d.Samplers, d.RuntimeValues = nil, nil, nil, nil, launch.Arg{}
	m.Draw = &d
	for _, b := range m.Layout.Bindings {
		declared := fmt.Sprintf(`binding = (\d+)\) (?:(?:uniform|buffer) %s \{|uniform \w+ %s;)`,
			regexp.QuoteMeta(b.Type), regexp.QuoteMeta(b.Name))
		number, given := numbersIn(text, declared), launch.Binding{Set: b.Set, Binding: b.Binding}
		switch {
		case b.Kind == report.PushConstants:
			d.PushConstants = c.Draw.RuntimeValues
			continue
		case b.Kind == report.UniformBuffer && number == nil:
			given.Buffer = c.Draw.RuntimeValues
		case number == nil:
			return fmt.Errorf("%s: the %s %s has no binding", c.Name, b.Kind, b.Name)
		case b.Kind == report.UniformBuffer:
			given.Buffer = c.Draw.ConstantBuffers[number[0]]
		case b.Kind == report.StorageBuffer:
			given.Buffer, m.buffers[number[0]] = c.Draw.Buffers[number[0]], len(d.Bindings)
		default:
			given.Texture, given.Sampler = c.Draw.Textures[number[0]], c.Draw.Samplers[number[0]]
		}
		d.Bindings = append(d.Bindings, given)
	}
	return nil
}

// Buffers picks from the bindings that a draw leaves the writable buffers, in the case's order.
func (m *Module) Buffers(bindings []*launch.Contents) []*launch.Contents {
	buffers := make([]*launch.Contents, len(m.buffers))
	for number, i := range m.buffers {
		buffers[number] = bindings[i]
	}
	return buffers
}
