package draw

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Two questions are answered apart: which pixels a triangle covers, and what its attributes are there.
//
// For coverage the triangle is clipped to a convex polygon, whose corners snap to a grid of 1/256
// pixel. From there on all is integer arithmetic, so two triangles that share an edge neither
// overlap nor leave a gap. A pixel's centre that lies on an edge belongs to the triangle on the side
// of higher x or, if the edge is level, of higher y: the top-left rule, with row 0 as the top.
//
// The weights come from the unclipped triangle, in homogeneous coordinates. Nothing is divided by a
// vertex's w, so they hold even if the triangle passes behind the eye, and no attribute is ever clipped.
//
// Products are converted to float64 throughout, which forbids fusing them: every machine draws the same.

const (
	subpixels = 256
	// guardBand is how many times the view a triangle may span before its sides are clipped.
	guardBand = 256
)

// corner is a clip position, followed by eight clip distances.
type corner [12]float64

// The planes that bound what is drawn: two each for x, y and z, then one for each clip distance.
const (
	viewPlanes = 6
	planes     = viewPlanes + 8
)

func floats(v launch.Vec) (f [4]float64) {
	for i, component := range v {
		f[i] = float64(math.Float32frombits(component))
	}
	return f
}

// volume says where each view plane cuts its axis, as a multiple of w. A lower bound comes before an upper one.
type volume [viewPlanes]float64

// distance is negative outside a plane.
func (v *volume) distance(c *corner, plane int) float64 {
	switch {
	case plane >= viewPlanes:
		return c[4+plane-viewPlanes]
	case plane%2 == 0:
		return c[plane/2] - float64(v[plane]*c[3])
	}
	return float64(v[plane]*c[3]) - c[plane/2]
}

// crossing is where an edge meets a plane. It starts from the end inside, so that it does not
// depend on which of two neighbours asks.
func (v *volume) crossing(inside, outside *corner, plane int) (c corner) {
	t := v.distance(inside, plane) / (v.distance(inside, plane) - v.distance(outside, plane))
	for i := range c {
		c[i] = inside[i] + float64(t*(outside[i]-inside[i]))
	}
	if plane < viewPlanes {
		c[plane/2] = v[plane] * c[3] // which rounding loses if the ends are far apart
	}
	return c
}

// clip cuts a triangle by each plane in turn, as Sutherland and Hodgman do. One with a NaN or an infinity leaves nothing.
// A plane with a bit in culls cuts nothing, but drops a triangle that is wholly outside it.
func clip(t *Triangle, near float64, culls uint8) []corner {
	view := &volume{-guardBand, guardBand, -guardBand, guardBand, near, 1}
	polygon := make([]corner, 3)
	for i, v := range t.Vertices {
		for j, part := range [...]launch.Vec{v.Position, v.Clip[0], v.Clip[1]} {
			for k, x := range floats(part) {
				polygon[i][4*j+k] = x
				if math.IsNaN(x) || math.IsInf(x, 0) {
					return nil
				}
			}
		}
	}
	isCulling := func(plane int) bool { return plane >= viewPlanes && culls>>(plane-viewPlanes)&1 != 0 }
	for plane := viewPlanes; plane < planes; plane++ {
		isInside := func(c corner) bool { return view.distance(&c, plane) >= 0 }
		if isCulling(plane) && !slices.ContainsFunc(polygon, isInside) {
			return nil
		}
	}
	var kept []corner
	for plane := range planes {
		if isCulling(plane) {
			continue
		}
		for i := range polygon {
			from, to := &polygon[i], &polygon[(i+1)%len(polygon)]
			switch fromInside, toInside := view.distance(from, plane) >= 0, view.distance(to, plane) >= 0; {
			case fromInside && toInside:
				kept = append(kept, *from)
			case fromInside:
				kept = append(kept, *from, view.crossing(from, to, plane))
			case toInside:
				kept = append(kept, view.crossing(to, from, plane))
			}
		}
		polygon, kept = kept, polygon[:0]
	}
	return polygon
}

// point is a position on the sub-pixel grid.
type point struct{ x, y int64 }

// outline is a clipped triangle, as a fan of counter-clockwise ones.
type outline struct {
	fan              [][3]point
	width            int
	firstRow, endRow int
}

func newOutline(polygon []corner, isClockwise bool, width, height int) (o outline) {
	snap := func(x float64, pixels int) int64 {
		return int64(math.RoundToEven((min(max(x, -guardBand), guardBand) + 1) * float64(pixels*subpixels/2)))
	}
	var points []point
	for _, c := range polygon {
		if c[3] > 0 { // else it is the eye itself, which has no place in the picture
			points = append(points, point{snap(c[0]/c[3], width), snap(c[1]/c[3], height)})
		}
	}
	low, high := int64(height*subpixels), int64(0)
	for i := 2; i < len(points); i++ {
		a, b, c := points[0], points[i-1], points[i]
		if isClockwise {
			b, c = c, b
		}
		// Snapping can flatten a sliver, or turn it over.
		if (b.x-a.x)*(c.y-a.y) > (c.x-a.x)*(b.y-a.y) {
			o.fan = append(o.fan, [3]point{a, b, c})
			low, high = min(low, a.y, b.y, c.y), max(high, a.y, b.y, c.y)
		}
	}
	o.width = width
	o.firstRow = int(max(low/subpixels, 0))
	o.endRow = min(int(high/subpixels)+1, height)
	return o
}

// span is the pixels of a row from first up to end. An empty one is the zero value.
type span struct{ first, end int }

func (s span) meets(first, end int) bool { return s.first < end && first < s.end }

func (s span) union(other span) span {
	if s == (span{}) {
		return other
	} else if other == (span{}) {
		return s
	}
	return span{min(s.first, other.first), max(s.end, other.end)}
}

// row finds the pixels whose centres the outline covers.
func (o *outline) row(y int) (covered span) {
	if y >= o.endRow {
		return covered
	}
	centre := int64(y*subpixels + subpixels/2)
	for _, triangle := range o.fan {
		first, end := int64(o.width), int64(0)
		for i, a := range triangle {
			// The inside lies to the left of an edge, so a falling one starts the span and a rising one ends it.
			if b := triangle[(i+1)%3]; b.y <= centre && centre < a.y {
				first = max(firstColumn(b, a, centre), 0)
			} else if a.y <= centre && centre < b.y {
				end = min(firstColumn(a, b, centre), int64(o.width))
			}
		}
		if first < end {
			covered = covered.union(span{int(first), int(end)})
		}
	}
	return covered
}

// quads counts the blocks of 2 by 2 pixels that the outline touches.
func (o *outline) quads() (count int) {
	halved := func(s span) span { return span{s.first / 2, (s.end + 1) / 2} }
	for y := o.firstRow &^ 1; y < o.endRow; y += 2 {
		a, b := halved(o.row(y)), halved(o.row(y+1))
		count += a.end - a.first + b.end - b.first - max(min(a.end, b.end)-max(a.first, b.first), 0)
	}
	return count
}

// firstColumn is the first pixel whose centre, at height y, is on or beyond the edge from low to high.
func firstColumn(low, high point, y int64) int64 {
	rise := high.y - low.y
	numerator, denominator := (low.x-subpixels/2)*rise+(high.x-low.x)*(y-low.y), subpixels*rise
	if numerator > 0 {
		numerator += denominator - 1 // division rounds only a negative quotient up
	}
	return numerator / denominator
}

// weights turns a pixel's position into the share that each vertex has in it.
type weights struct {
	// edges is the adjugate of the matrix of the vertices' x, y and w.
	edges         [3][3]float64
	determinant   float64
	z, w          [3]float64
	width, height float64
	// near is the z/w that has depth 0.
	near float64
}

// newWeights reports false for a triangle that is seen edge on.
func newWeights(t *Triangle, width, height int) (weights, bool) {
	s := weights{width: float64(width), height: float64(height)}
	for i, v := range t.Vertices {
		own, a, b := floats(v.Position), floats(t.Vertices[(i+1)%3].Position), floats(t.Vertices[(i+2)%3].Position)
		// The product of two floats is exact in a float64.
		s.edges[i] = [3]float64{a[1]*b[3] - a[3]*b[1], a[3]*b[0] - a[0]*b[3], a[0]*b[1] - a[1]*b[0]}
		s.z[i], s.w[i] = own[2], own[3]
		s.determinant += float64(own[3] * s.edges[i][2])
	}
	return s, s.determinant != 0
}

func (s *weights) interpolate(p *Pixel, column, row int) {
	x, y := float64(2*column+1)/s.width-1, float64(2*row+1)/s.height-1
	var share [3]float64
	var sum, z float64
	for i, edge := range &s.edges {
		share[i] = float64(edge[0]*x) + float64(edge[1]*y) + edge[2]
		sum += share[i]
		z += float64(share[i] * s.z[i])
	}
	for i := range 2 {
		p.Perspective[i] = float32(share[i+1] / sum)
		p.Linear[i] = float32(share[i+1] * s.w[i+1] / s.determinant)
	}
	p.Depth = float32((z/s.determinant - s.near) / (1 - s.near))
	p.W = float32(s.determinant / sum)
}
