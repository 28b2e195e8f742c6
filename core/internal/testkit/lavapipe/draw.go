package lavapipe

import (
	"encoding/binary"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

// These are VkShaderStageFlagBits.
const vertexStage, fragmentStage = 0x1, 0x10

// Draw draws triangles, with counter-clockwise fronts and a viewport of the draw's size. The picture is four floats for
// each pixel of each target, and then one for each pixel's depth. The bytes of each of the draw's bindings follow.
func (r Release) Draw(
	vertex, fragment Shader, targets int, layout *report.PipelineLayout, d *launch.Draw,
) (picture []byte, bindings [][]byte, err error) {
	var s script
	s.shader(vertexStage, vertex)
	s.shader(fragmentStage, fragment)
	s.resources(layout, d)
	data, err := binary.Append(nil, binary.LittleEndian, slices.Concat(d.Vertices...))
	if err != nil {
		return nil, nil, err
	}
	vertices := s.buffer(data, -1)
	pixels := s.buffer(make([]byte, 4*(4*targets+1)*d.Size[0]*d.Size[1]), len(d.Bindings))
	depthTest := 0
	if d.DepthTest {
		depthTest = 1
	}
	s.words(drawCommand, d.Size[0], d.Size[1], targets, depthTest, vertices, pixels, len(d.Vertices), len(d.Vertices[0]))
	output, err := r.execute(s.text)
	if err != nil {
		return nil, nil, err
	}
	results, err := s.cut(output, len(d.Bindings)+1)
	if err != nil {
		return nil, nil, err
	}
	return results[len(d.Bindings)], results[:len(d.Bindings)], nil
}
