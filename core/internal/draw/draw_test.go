package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// shadeWith is an engine whose pixel shader is a Go function.
type shadeWith struct {
	Shaders
	shade func(t *Triangle, x, y int, p *Pixel)
}

func (s shadeWith) Pixels(t *Triangle, quads []Quad) error {
	for q := range quads {
		for i := range 4 {
			if p := &quads[q].Pixels[i]; p.Covered {
				s.shade(t, quads[q].X+i%2, quads[q].Y+i/2, p)
			}
		}
	}
	return nil
}

func paint(t *testing.T, d launch.Draw, positions [][4]float32, shade func(t *Triangle, x, y int, p *Pixel)) *Result {
	t.Helper()
	for _, p := range positions {
		d.Vertices = append(d.Vertices, []launch.Vec{launch.Floats(p[0], p[1], p[2], p[3])})
	}
	r, err := Run(&d, Plan{Shaders: []Shader{{Kind: program.Pixel}}}, shadeWith{shade: shade})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// coverage draws into four by four pixels, and gives the rows with each pixel's triangle, in upper case if it faces back.
func coverage(t *testing.T, positions ...[4]float32) string {
	t.Helper()
	rows := []byte(".... .... .... ....")
	paint(t, launch.Draw{Size: [2]int{4, 4}}, positions, func(t *Triangle, x, y int, _ *Pixel) {
		rows[5*y+x] = 'a' + byte(t.ID)
		if t.Back {
			rows[5*y+x] = 'A' + byte(t.ID)
		}
	})
	return string(rows)
}

func TestCoverage(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		name      string
		positions [][4]float32
		want      string
	}{
		{"full screen", [][4]float32{{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}}, "aaaa aaaa aaaa aaaa"},
		{"clockwise", [][4]float32{{-1, -1, 0, 1}, {-1, 1, 0, 1}, {1, -1, 0, 1}}, "AAA. AA.. A... ...."},
		{"centres on the edges", [][4]float32{
			{-.75, -.75, 0, 1}, {.25, -.75, 0, 1}, {-.75, .25, 0, 1}, {.25, -.75, 0, 1}, {.25, .25, 0, 1}, {-.75, .25, 0, 1},
		}, "aa.. ab.. .... ...."},
		{"through the far plane", [][4]float32{{-1, -1, 0, 1}, {3, -1, 4, 1}, {-1, 3, 0, 1}}, "aa.. aa.. aa.. aa.."},
		{"on the far plane", [][4]float32{{-1, -1, 1, 1}, {9, -3, 3, 3}, {-7, 21, 7, 7}}, "aaaa aaaa aaaa aaaa"},
		{"a floor out to the horizon", [][4]float32{{-99, -.1, 0, -1}, {99, -.1, 0, -1}, {0, -.1, 0, 99}}, "aaaa aaaa .... ...."},
		{"behind the eye", [][4]float32{{1, 1, 0, -1}, {-3, 1, 0, -1}, {1, -3, 0, -1}}, ".... .... .... ...."},
		{"huge", [][4]float32{{-3e38, -3e38, 0, 1}, {3e38, -3e38, 0, 1}, {0, 3e38, 0, 1}}, "aaaa aaaa aaaa aaaa"},
		{"NaN", [][4]float32{{nan, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}}, ".... .... .... ...."},
		{"infinite", [][4]float32{{-1, -1, 0, 1}, {inf, -1, 0, 1}, {-1, 3, 0, 1}}, ".... .... .... ...."},
		{"flat", [][4]float32{{-1, -1, 0, 1}, {0, 0, 0, 1}, {1, 1, 0, 1}}, ".... .... .... ...."},
	} {
		if got := coverage(t, c.positions...); got != c.want {
			t.Errorf("%s: covers %s, want %s", c.name, got, c.want)
		}
	}
}

// The faces of a tetrahedron around the eye fill the view, and most of them cross w = 0.
func TestAClosedMeshCoversEachPixelOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const width, height = 13, 7
	for round := range 2000 {
		var v [4][4]float32
		for i := range 3 {
			for _, c := range []int{0, 1, 3} {
				v[i][c] = float32(random.NormFloat64())
				if round%2 == 0 {
					v[i][c] = float32(random.IntN(9) - 4) // edges through pixels' centres
				}
				v[3][c] -= v[i][c]
			}
		}
		var counts [width * height]int
		total := 0
		paint(t, launch.Draw{Size: [2]int{width, height}},
			[][4]float32{v[0], v[1], v[2], v[0], v[1], v[3], v[0], v[2], v[3], v[1], v[2], v[3]},
			func(_ *Triangle, x, y int, _ *Pixel) {
				counts[y*width+x]++
				total++
			})
		flat := total == 0 && round%2 == 0
		if !flat && slices.ContainsFunc(counts[:], func(n int) bool { return n != 1 }) {
			t.Fatalf("corners %v: pixels are covered %v times", v, counts)
		}
	}
}

func TestWeightsLeadBackToThePixel(t *testing.T) {
	v := [][4]float32{{-3, -2, 0.5, 2}, {4, -1, -0.25, 3}, {0.5, 3, 0, -1}}
	seen := 0
	paint(t, launch.Draw{Size: [2]int{16, 8}}, v, func(_ *Triangle, x, y int, p *Pixel) {
		seen++
		mix := func(b [2]float32, of func(v [4]float32) float32) float32 {
			return of(v[0]) + (of(v[1])-of(v[0]))*b[0] + (of(v[2])-of(v[0]))*b[1]
		}
		for c, want := range [...]float32{(float32(x)+0.5)/8 - 1, (float32(y)+0.5)/4 - 1, 2*p.Depth - 1, 1} {
			perspective := mix(p.Perspective, func(v [4]float32) float32 { return v[c] }) / p.W
			linear := mix(p.Linear, func(v [4]float32) float32 { return v[c] / v[3] })
			if math.Abs(float64(perspective-want)) > 1e-5 || math.Abs(float64(linear-want)) > 1e-5 {
				t.Errorf("pixel %d, %d, component %d: %v and %v, want %v", x, y, c, perspective, linear, want)
			}
		}
	})
	if seen < 32 {
		t.Errorf("only %d pixels were drawn", seen)
	}
}

func TestLaterTrianglesOverwriteUnlessDepthIsTested(t *testing.T) {
	var positions [][4]float32
	for _, z := range []float32{0.5, -0.5, 0} {
		positions = append(positions, [4]float32{-1, -1, z, 1}, [4]float32{3, -1, z, 1}, [4]float32{-1, 3, z, 1})
	}
	number := func(t *Triangle, _, _ int, p *Pixel) { p.Written, p.Colors[1][0] = 2, uint32(t.ID) }
	if r := paint(t, launch.Draw{Size: [2]int{1, 1}}, positions, number); r.Targets[1][0][0] != 2 || r.Depth != nil {
		t.Errorf("without the test: %+v", r)
	}
	r := paint(t, launch.Draw{Size: [2]int{1, 1}, DepthTest: true}, positions, number)
	if r.Targets[1][0][0] != 1 || r.Depth[0] != 0.25 {
		t.Errorf("with the test: %+v", r)
	}
}

// quadCounter is an engine that shades nothing.
type quadCounter struct {
	Shaders
	quads int
}

func (c *quadCounter) Pixels(_ *Triangle, quads []Quad) error {
	c.quads += len(quads)
	return nil
}

func TestQuadsAreCountedExactlyBeforeTheyAreShaded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	corner := func() *Vertex {
		return &Vertex{Position: launch.Floats(3*random.Float32()-1.5, 3*random.Float32()-1.5, 0, 1)}
	}
	for range 500 {
		engine, triangle := &quadCounter{}, &Triangle{Vertices: [3]*Vertex{corner(), corner(), corner()}}
		p := painter{Result: &Result{Width: 37, Height: 21}, engine: engine}
		shape, _ := p.setUp(triangle)
		if err := p.paint(triangle); err != nil || shape.quads() != engine.quads {
			t.Fatalf("counted %d quads and shaded %d: %v", shape.quads(), engine.quads, err)
		}
	}
}

func TestChoose(t *testing.T) {
	all := map[rune]Shader{
		'v': {Name: "v", Kind: program.Vertex}, 'w': {Name: "w", Kind: program.Vertex}, 'p': {Name: "p", Kind: program.Pixel},
		'g': {Name: "g", Kind: program.Geometry, InputVertices: 2}, 'c': {Name: "c", Kind: program.Compute},
	}
	const vertices = `"vertices": [[[0]], [[0]], [[0]]]`
	const picture = `"size": [1, 1], ` + vertices
	for _, c := range [][3]string{
		{"gpv", `{"draw": {` + picture + `}}`, "v p"},
		{"p", `{"draw": {` + picture + `}}`, "p"},
		{"vp", `{"kernel": "v", "draw": {` + picture + `}}`, "v p"},
		{"vp", `{"kernel": "v", "draw": {` + vertices + `}}`, "v"},
		{"vwp", `{"draw": {"vertexShader": "w", ` + picture + `}}`, "w p"},
		{"vwp", `{"draw": {` + picture + `}}`, "launch draw.vertexShader: is missing; the vertex shaders are v, w"},
		{"vg", `{"draw": {}}`, "launch kernel: is missing; the shaders are v, g"},
		{"vp", `{"draw": {` + vertices + `}}`, "launch draw.size: is missing"},
		{"g", `{"draw": {` + vertices + `}}`, "launch draw.vertices: has 3, but a primitive takes 2"},
		{"c", `{"draw": {}}`, "launch draw.groups: is missing"},
		{"c", `{"global": [8]}`, `launch: graphics shaders take a "draw"`},
	} {
		var module []Shader
		for _, name := range c[0] {
			module = append(module, all[name])
		}
		l, err := launch.Parse([]byte(c[1]))
		if err != nil {
			t.Fatal(err)
		}
		plan, err := Choose(l, module, nil)
		var names []string
		for _, s := range plan.Shaders {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); err == nil && got != c[2] || err != nil && !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s with %s: %q, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}
