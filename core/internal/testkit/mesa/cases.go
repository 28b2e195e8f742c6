package mesa

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Case is some GLSL shaders and a draw. Its file is a txtar archive with a section for each stage,
// and perhaps a "draw" whose keys replace those of testdata/scene.json.
//
// A stage declares its textures from binding 0 on, and uses every block and buffer that it declares. Its one loose
// uniform is `vec4 runtime[]`. Patch constants start at location 8.
type Case struct {
	Name    string
	Shaders map[program.StageKind]string
	Draw    *launch.Draw
	// IsVulkan says that the shaders are for Vulkan, and not for OpenGL.
	IsVulkan bool
}

// Cases reads the cases in a directory of testdata:
//
//	pairs    a vertex and a pixel shader that try one thing
//	scenes   longer ones, as programmers write them
//	vulkan   pairs for Vulkan
//	stages   hull, domain or geometry shaders
//	compute  a compute shader
func Cases(directory string) ([]*Case, error) {
	paths, err := fs.Glob(testdata, "testdata/"+directory+"/*.txtar")
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("testdata/%s has no cases", directory)
	}
	cases := make([]*Case, len(paths))
	for i, name := range paths {
		cases[i], err = readCase(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return cases, nil
}

func readCase(name string) (*Case, error) {
	text, err := testdata.ReadFile(name)
	if err != nil {
		return nil, err
	}
	scene, err := testdata.ReadFile("testdata/scene.json")
	if err != nil {
		return nil, err
	}
	c := &Case{Name: strings.TrimSuffix(path.Base(name), ".txtar"), Shaders: map[program.StageKind]string{}}
	c.IsVulkan = path.Base(path.Dir(name)) == "vulkan"
	draw, layers := randomResources(), [][]byte{scene}
	for _, section := range txtar.Parse(text).Files {
		if section.Name == "draw" {
			layers = append(layers, section.Data)
		} else {
			c.Shaders[program.StageKind(section.Name)] = string(section.Data)
		}
	}
	for _, layer := range layers {
		var keys map[string]any
		if err := json.Unmarshal(layer, &keys); err != nil {
			return nil, err
		}
		maps.Copy(draw, keys)
	}
	text, err = json.Marshal(map[string]any{"draw": draw})
	if err != nil {
		return nil, err
	}
	l, err := launch.Parse(text)
	if err != nil {
		return nil, err
	}
	c.Draw = l.Draw
	return c, nil
}

// randomResources makes three constant buffers, the driver's constants and two textures with all
// their levels. Every number is a multiple of 1/64, from 0 to 1.
func randomResources() map[string]any {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(count int) []float64 {
		data := make([]float64, count)
		for i := range data {
			data[i] = float64(random.IntN(65)) / 64
		}
		return data
	}
	buffer := func(count int) any { return map[string]any{"type": "float", "data": numbers(count)} }
	texture := func(width, height int) any {
		var levels [][]float64
		for level := 0; max(width, height)>>level > 0; level++ {
			levels = append(levels, numbers(4*max(width>>level, 1)*max(height>>level, 1)))
		}
		return map[string]any{"type": "float", "image": []int{width, height}, "data": levels[0], "mipmaps": levels[1:]}
	}
	return map[string]any{
		"constantBuffers": []any{buffer(512), buffer(512), buffer(512)}, "runtimeValues": buffer(16),
		"textures": []any{texture(16, 16), texture(8, 4)},
	}
}

// numbers lists what the first group of a pattern matches in a stage's text.
func (c *Case) numbers(stage program.StageKind, pattern string) []int {
	return numbersIn(c.Shaders[stage], pattern)
}

func numbersIn(text, pattern string) (found []int) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		found = append(found, n)
	}
	return found
}

// drawModes has OpenGL's mode for each input of a geometry shader.
var drawModes = map[string]int{"points": 0, "lines": 1, "triangles": 4, "lines_adjacency": 10, "triangles_adjacency": 12}

var inputPrimitive = regexp.MustCompile(`layout\((\w+)[^)]*\) in;`)

func (c *Case) primitive() string {
	if match := inputPrimitive.FindStringSubmatch(c.Shaders[program.Geometry]); match != nil {
		return match[1]
	}
	return "triangles"
}

const patchPointsDeclaration = "const int patchControlPoints = "

// patchPoints is the size of an input patch, which GLSL leaves to the draw. A case states it as a constant.
func (c *Case) patchPoints() int {
	return append(c.numbers(program.Hull, patchPointsDeclaration+`(\d+);`), 3)[0]
}
