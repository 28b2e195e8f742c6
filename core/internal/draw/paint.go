package draw

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/program"
)

// batchQuads is how many quads an engine gets at once: a whole number of threads at any width.
const batchQuads = 64

// painter shades triangles, and merges their fragments into the targets.
type painter struct {
	*Result
	program.RasterState
	engine    Shaders
	depthTest bool
	batch     []Quad
	// onlyShades leaves the targets alone, and toSkip counts the quads that are yet to be passed over.
	onlyShades bool
	toSkip     int
}

// PixelThread says what ran for a pixel: the [Quad.Thread] whose colour it has or, if none painted it, the last to try.
type PixelThread struct {
	Thread          int32
	Shaded, Painted bool
}

// paintAll counts the fragments before it shades any, so that a draw with too many is refused at once.
func (p *painter) paintAll(triangles []Triangle) error {
	fragments := 0
	for i := range triangles {
		shape, _ := p.setUp(&triangles[i])
		fragments += 4 * shape.quads()
		if fragments > MaxFragments {
			return ErrTooManyFragments
		}
	}
	for i := range triangles {
		if err := p.paint(&triangles[i]); err != nil {
			return err
		}
	}
	return nil
}

// setUp gives a triangle that is seen edge on an empty outline.
func (p *painter) setUp(t *Triangle) (outline, weights) {
	weights, solid := newWeights(t, p.Width, p.Height)
	if !solid {
		return outline{}, weights
	}
	if !p.Vulkan {
		weights.near = -1
	}
	isClockwise := weights.determinant < 0
	t.Back = isClockwise != p.Vulkan
	return newOutline(clip(t, weights.near, p.Culls), isClockwise, p.Width, p.Height), weights
}

func (p *painter) paint(t *Triangle) error {
	shape, weights := p.setUp(t)
	for y := shape.firstRow &^ 1; y < shape.endRow; y += 2 {
		rows := [2]span{shape.row(y), shape.row(y + 1)}
		both := rows[0].union(rows[1])
		for x := both.first &^ 1; x < both.end; x += 2 {
			covered, isSeen := p.cover(&weights, rows, x, y)
			if !isSeen {
				continue
			}
			if p.toSkip > 0 {
				p.toSkip--
				continue
			}
			p.batch = append(p.batch, Quad{X: x, Y: y})
			for i := range 4 {
				pixel := &p.batch[len(p.batch)-1].Pixels[i]
				pixel.Covered = covered[i]
				weights.interpolate(pixel, x+i%2, y+i/2)
			}
			if len(p.batch) == batchQuads {
				if err := p.flush(t); err != nil {
					return err
				}
			}
		}
	}
	return p.flush(t)
}

// cover says which pixels of a quad are to be shaded: those in the triangle that pass the early depth test, if any.
func (p *painter) cover(weights *weights, rows [2]span, x, y int) (covered [4]bool, isSeen bool) {
	for i := range covered {
		column, row := x+i%2, y+i/2
		covered[i] = rows[i/2].meets(column, column+1)
		if covered[i] && p.EarlyDepth {
			var pixel Pixel
			weights.interpolate(&pixel, column, row)
			covered[i] = p.testDepth(pixel.Depth, row*p.Width+column)
		}
	}
	return covered, covered != [4]bool{}
}

func (p *painter) flush(t *Triangle) error {
	quads := p.batch
	p.batch = p.batch[:0]
	if len(quads) == 0 {
		return nil
	}
	if err := p.engine.Pixels(t, quads); err != nil || p.onlyShades {
		return err
	}
	for q := range quads {
		for i := range 4 {
			pixel, at := &quads[q].Pixels[i], (quads[q].Y+i/2)*p.Width+quads[q].X+i%2
			if !pixel.Covered {
				continue
			}
			painted := p.merge(pixel, at)
			if p.Threads != nil && (painted || !p.Threads[at].Painted) {
				p.Threads[at] = PixelThread{int32(quads[q].Thread), true, painted}
			}
		}
	}
	return nil
}

// merge stores what a pixel's shader wrote, unless that is nothing or the depth test fails.
func (p *painter) merge(pixel *Pixel, at int) (painted bool) {
	if pixel.Written == 0 && !pixel.DepthWritten {
		return false
	}
	depth := pixel.Depth
	if pixel.DepthWritten {
		depth = pixel.OutputDepth
		p.addDepth()
	}
	if !p.EarlyDepth && !p.testDepth(depth, at) {
		return false
	}
	p.addTargets(bits.Len8(pixel.Written))
	for i, target := range p.Targets {
		if pixel.Written>>i&1 != 0 {
			target[at] = pixel.Colors[i]
		}
	}
	return true
}

// testDepth reports whether a pixel passes the depth test, and if so keeps its depth.
func (p *painter) testDepth(depth float32, at int) bool {
	depth = min(depth, 1)
	if !(depth > 0) { // a NaN too
		depth = 0
	}
	if p.depthTest && depth >= p.Depth[at] {
		return false
	}
	if p.Depth != nil {
		p.Depth[at] = depth
	}
	return true
}
