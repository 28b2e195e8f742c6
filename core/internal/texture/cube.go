package texture

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// face is one of a cube's six: twice the axis that it faces, and one more if it is on the negative side.
type face int

// faceAxes says which coordinates of a direction run along each face's x and y, and which way.
// Source: Vulkan's table "Cube map face and coordinate selection".
var faceAxes = [sampling.CubeFaces][2]struct {
	axis int
	sign float32
}{
	{{2, -1}, {1, -1}}, {{2, 1}, {1, -1}},
	{{0, 1}, {2, 1}}, {{0, 1}, {2, -1}},
	{{0, 1}, {1, -1}}, {{0, -1}, {1, -1}},
}

func magnitude(x float32) float32 { return float32(math.Abs(float64(x))) }

// faceOf is the face that a direction points at. A tie goes to z, and then to y.
func faceOf(direction [4]float32) face {
	axis := 0
	for other := 1; other < 3; other++ {
		if magnitude(direction[other]) >= magnitude(direction[axis]) {
			axis = other
		}
	}
	if direction[axis] < 0 {
		return face(2*axis + 1)
	}
	return face(2 * axis)
}

// project finds where a direction meets the plane of a face, on which the face runs from 0 to 1.
func (f face) project(direction [4]float32) (point [4]float32) {
	for i, along := range faceAxes[f] {
		point[i] = float32(0.5*along.sign*direction[along.axis]/magnitude(direction[f/2])) + 0.5
	}
	return point
}

// towards is the inverse of project, for the centre of a texel on a face of some size.
func (f face) towards(x, y int32, size int) (direction [4]float32) {
	direction[f/2] = float32(1 - f%2*2)
	for i, texel := range [...]int32{x, y} {
		along := faceAxes[f][i]
		direction[along.axis] = along.sign * (float32(2*texel+1)/float32(size) - 1)
	}
	return direction
}

// stepOnFace is how far a step of the direction moves its projection: the derivative of that quotient.
func stepOnFace(direction, step [4]float32) (moved [4]float32) {
	f := faceOf(direction)
	major := direction[f/2]
	for i, along := range faceAxes[f] {
		moved[i] = 0.5 * (step[along.axis] - direction[along.axis]*step[f/2]/major) / major
	}
	return moved
}

// acrossSeams loads a texel that may lie just beyond its face, from the next face. Beyond a corner there is none, and
// the average of the three that meet there stands for it.
func (m *Image) acrossSeams(position [3]int32, load func([3]int32) Pixel) Pixel {
	size := m.size[0]
	x, y := clampTo(position[0], int32(size)), clampTo(position[1], int32(size))
	onNextFace := func(x, y int32) Pixel {
		own := position[2] % sampling.CubeFaces
		direction := face(own).towards(x, y, size)
		next := faceOf(direction)
		point := next.project(direction)
		texel := func(i int) int32 { return clampTo(toInteger(float64(point[i])*float64(size)), int32(size)) }
		return load([3]int32{texel(0), texel(1), position[2] - own + int32(next)})
	}
	switch {
	case x == position[0] && y == position[1]:
		return load(position)
	case x == position[0] || y == position[1]:
		return onNextFace(position[0], position[1])
	}
	corner := load([3]int32{x, y, position[2]})
	if m.IsInteger() {
		return corner
	}
	beside, above := onNextFace(position[0], y), onNextFace(x, position[1])
	for c := range corner {
		sum := math.Float32frombits(corner[c]) + math.Float32frombits(beside[c]) + math.Float32frombits(above[c])
		corner[c] = math.Float32bits(sum / 3)
	}
	return corner
}
