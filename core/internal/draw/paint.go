package draw

import (
	"math/bits"
)

// batchQuads is how many quads an engine gets at once: a whole number of threads at any width.
const batchQuads = 64

// painter shades triangles, and merges their fragments into the targets.
type painter struct {
	*Result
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
	t.Back = weights.determinant < 0
	return newOutline(clip(t), t.Back, p.Width, p.Height), weights
}

func (p *painter) paint(t *Triangle) error {
	shape, weights := p.setUp(t)
	for y := shape.firstRow &^ 1; y < shape.endRow; y += 2 {
		rows := [2]span{shape.row(y), shape.row(y + 1)}
		both := rows[0].union(rows[1])
		for x := both.first &^ 1; x < both.end; x += 2 {
			if !rows[0].meets(x, x+2) && !rows[1].meets(x, x+2) {
				continue
			}
			if p.toSkip > 0 {
				p.toSkip--
				continue
			}
			p.batch = append(p.batch, Quad{X: x, Y: y})
			for i := range 4 {
				pixel, column := &p.batch[len(p.batch)-1].Pixels[i], x+i%2
				pixel.Covered = rows[i/2].meets(column, column+1)
				weights.interpolate(pixel, column, y+i/2)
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
	p.addTargets(bits.Len8(pixel.Written))
	for i, target := range p.Targets {
		if pixel.Written>>i&1 != 0 {
			target[at] = pixel.Colors[i]
		}
	}
	return true
}
