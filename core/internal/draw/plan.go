package draw

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// Shader is what the pipeline must know of a shader.
type Shader struct {
	Name string
	Kind program.StageKind
	// InputVertices counts the vertices in a hull shader's patch or a geometry shader's primitive.
	// OutputVertices is the most that it makes of each, in all its instances.
	InputVertices, OutputVertices int
	// Targets counts a pixel shader's render targets. They and Depth are in the result even if no pixel is drawn.
	Targets int
	Depth   bool
	Raster  program.RasterState
}

// MaxOutputVertices bounds the vertices that a hull or a geometry shader could make in one draw.
const MaxOutputVertices = 1 << 18

// Plan is the shaders that take part in a draw.
type Plan struct {
	// Shaders is a pixel shader after an optional vertex shader, or any one other.
	Shaders []Shader
	// keepVertices adds the vertex shader's outputs to a picture.
	keepVertices bool
	// KeepThreads asks for [Result.Threads].
	KeepThreads bool
}

// Choose picks a launch's shaders among those of a module, and makes sure that its draw suits them.
//
// A pixel shader takes the module's vertex shader with it. So does a vertex shader the pixel
// shader, if the draw has a size. The other stages run alone. layout may be nil.
func Choose(l *launch.Launch, module []Shader, layout *report.PipelineLayout) (Plan, error) {
	if l.Draw == nil {
		return Plan{}, errors.New(`launch: graphics shaders take a "draw", such as ` +
			`{"draw": {"size": [8, 8], "vertices": [[[-1, -1, 0, 1]], [[3, -1, 0, 1]], [[-1, 3, 0, 1]]]}}, ` +
			`and no "global" or "args"`)
	}
	vertex, pixel := ofKind(module, program.Vertex), ofKind(module, program.Pixel)
	if l.Kernel == "" && len(pixel) == 1 {
		module = pixel
	}
	named, err := pick("kernel", l.Kernel, "shader", module)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Shaders: []Shader{named}}
	switch {
	case named.Kind == program.Vertex && len(pixel) == 1 && l.Draw.Size != [2]int{}:
		plan = Plan{Shaders: []Shader{named, pixel[0]}, keepVertices: true}
	case named.Kind == program.Pixel && (len(vertex) > 0 || l.Draw.VertexShader != ""):
		first, err := pick("draw.vertexShader", l.Draw.VertexShader, "vertex shader", vertex)
		if err != nil {
			return Plan{}, err
		}
		plan.Shaders = []Shader{first, named}
	}
	coverPicture(l.Draw, plan, layout)
	return plan, plan.check(l.Draw)
}

func ofKind(module []Shader, kind program.StageKind) []Shader {
	return slices.DeleteFunc(slices.Clone(module), func(s Shader) bool { return s.Kind != kind })
}

// pick finds the shader that a field of the launch names. A sole one need not be named.
func pick(field, name, what string, among []Shader) (Shader, error) {
	var names []string
	for _, s := range among {
		if s.Name == name || name == "" && len(among) == 1 {
			return s, nil
		}
		names = append(names, s.Name)
	}
	if len(among) == 0 {
		return Shader{}, launch.Errorf(field, "the module has no %s", what)
	}
	problem := fmt.Sprintf("there is no %s %q", what, name)
	if name == "" {
		problem = "is missing"
	}
	return Shader{}, launch.Errorf(field, "%s; the %ss are %s", problem, what, strings.Join(names, ", "))
}

// Last is the shader whose outputs are the draw's.
func (p Plan) Last() Shader { return p.Shaders[len(p.Shaders)-1] }

// check makes sure that the draw has what the shaders run on.
func (p Plan) check(d *launch.Draw) error {
	last := p.Last()
	missing := func(key, what string) error {
		return launch.Errorf("draw."+key, "is missing; %s shader %s needs %s", last.Kind, last.Name, what)
	}
	group, groupName := 1, ""
	switch last.Kind {
	case program.Compute:
		if d.Groups == [3]int{} {
			return missing("groups", "the number of thread groups, such as [4, 1, 1]")
		}
		return nil
	case program.Domain:
		if len(d.DomainPoints) == 0 {
			return missing("domainPoints", "the points to run at, such as [[0.5, 0.5, 0]]")
		}
		return nil
	case program.Pixel:
		if d.Size == [2]int{} {
			return missing("size", "the width and height of the picture, such as [64, 64]")
		}
		group, groupName = 3, "triangle"
	case program.Hull:
		group, groupName = max(last.InputVertices, 1), "patch"
	case program.Geometry:
		group, groupName = max(last.InputVertices, 1), "primitive"
	}
	switch {
	case len(d.Vertices) == 0:
		return missing("vertices", "a list of vertices, each a list of attributes")
	case len(d.Vertices)%group != 0:
		return launch.Errorf("draw.vertices", "has %d, but a %s takes %d", len(d.Vertices), groupName, group)
	case len(d.Vertices)/group*last.OutputVertices > MaxOutputVertices:
		return launch.Errorf("draw.vertices", "%s could make %d vertices of these, and the limit is %d",
			last.Name, len(d.Vertices)/group*last.OutputVertices, MaxOutputVertices)
	case p.Shaders[0].Kind == program.Pixel && len(d.Vertices[0]) == 0 && d.Positions == nil:
		return launch.Errorf("draw.vertices[0]", "is empty; with no vertex shader, the first attribute is the position")
	}
	return nil
}
