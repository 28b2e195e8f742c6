package runner

import (
	"fmt"
	"testing"
)

const everyKindOfImage = `#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform samplerCubeArrayShadow skies;
layout(binding = 1) uniform usampler1DArray lines;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerBuffer texels;
layout(binding = 4) uniform sampler2DMS samples;
layout(binding = 5, rgba8) uniform writeonly imageCube faces;
layout(binding = 6, r32ui) uniform uimage2D counts[2];
layout(binding = 7, rg16f) uniform readonly image2DArray layers;
void main() {
  ivec3 i = ivec3(gl_GlobalInvocationID);
  vec4 sum = vec4(textureGather(skies, vec4(1, 2, 3, 1), 0.5) + texture(lines, vec2(i)) + texture(volume, vec3(i)));
  imageStore(faces, i, sum + texelFetch(texels, i.x) + texelFetch(samples, i.xy, 3) + imageLoad(layers, i));
  imageAtomicAdd(counts[i.x & 1], ivec2(i.y, 0), 1u);
}`

func TestEachKindOfImageGetsAProposalThatRuns(t *testing.T) {
	var got string
	data := compileGLSL(t, everyKindOfImage, "bmg", "").Panels.Run
	if groups := data.Proposal.Draw.Fields["groups"]; groups != "8 × 8" {
		t.Errorf("%s groups of 4 × 4 do not cover an image", groups)
	}
	for _, b := range drawProposal(t, data, "").Buffers {
		got += fmt.Sprintln(b.Name, b.Type, b.Changed > 0, b.Picture.Width, len(b.Picture.RGBA)/4/b.Picture.Width)
	}
	const want = "counts uint true 32 32\ncounts[1] uint true 32 32\nfaces uchar true 32 192\nlayers half false 32 128\n"
	if got != want {
		t.Errorf("the result has\n%swant\n%s", got, want)
	}
}
