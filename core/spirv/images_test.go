package spirv_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

// imageShader is a compute shader with one image, of a type with these operands. Its body starts on line 22.
func imageShader(operands, body string) core.Options {
	return core.Options{Original: fmt.Sprintf(`OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %%main "main"
OpName %%picture "picture"
OpDecorate %%picture Binding 3
%%void = OpTypeVoid
%%bool = OpTypeBool
%%int = OpTypeInt 32 1
%%long = OpTypeInt 64 1
%%float = OpTypeFloat 32
%%ivec3 = OpTypeVector %%int 3
%%vec4 = OpTypeVector %%float 4
%%origin = OpConstantNull %%ivec3
%%zero = OpConstant %%int 0
%%signature = OpTypeFunction %%void
%%type = OpTypeImage %s
%%pointer = OpTypePointer UniformConstant %%type
%%picture = OpVariable %%pointer UniformConstant
%%main = OpFunction %%void None %%signature
%%entry = OpLabel
%%image = OpLoad %%type %%picture
%s
OpReturn
OpFunctionEnd`, operands, body)}
}

func TestWhatAnImageCannotDoIsNamedAndLocated(t *testing.T) {
	const read, fetch = "%x = OpImageRead %vec4 %image %origin", "%x = OpImageFetch %vec4 %image %origin"
	for _, c := range [][3]string{
		{"%float Rect 0 0 0 1 Unknown", fetch, "with the Dim Rect, is not supported"},
		{"%float 3D 0 1 0 1 Unknown", fetch, "with the Dim 3D, is not supported"},
		{"%long 2D 0 0 0 2 R64i", read, "images with components of 64 bits are not supported"},
		{"%float 2D 0 0 1 2 Rgba8", read, "multisampled storage images are not supported"},
		{"%float 2D 0 0 0 2 Rgb10A2", read, "reading a storage image of the format Rgb10A2 is not supported"},
		{"%float 2D 0 0 0 2 Rgba8", read + " Lod %zero", "a level of detail or an offset is not supported"},
		{"%float 2D 0 0 1 1 Unknown", fetch, "needs the operand Sample"},
		{"%int 2D 0 0 0 1 Unknown", fetch, "must be an integer or a vector of them, and not %vec4"},
		{"%float 2D 0 0 0 1 Unknown", "%x = OpImageFetch %vec4 %image %zero", "needs 2 components here"},
		{"%float 2D 0 0 0 1 Unknown", "%x = OpImageFetch %vec4 %zero %origin", "an operand whose type is an OpTypeImage"},
		{"%float 2D 0 0 0 1 Unknown", "%x = OpImageQuerySizeLod %ivec3 %image %zero", "gives at most 2 components"},
		{"%float 2D 0 0 0 1 Unknown", "%x = OpImageSampleImplicitLod %vec4 %image %origin", "is an OpTypeSampledImage"},
		{"%float 2D 0 0 0 1 Unknown", "%x = OpImageSparseTexelsResident %bool %zero", "sparse images are not supported"},
	} {
		fault := spirv.Translate(imageShader(c[0], c[1])).Fault
		if fault == nil || fault.Line != 22 || !strings.Contains(fault.Message, c[2]) {
			t.Errorf("%s of %s: got %+v, want %q", c[1], c[0], fault, c[2])
		}
	}
}

func TestATextureMustBeAsTheShaderDeclaresIt(t *testing.T) {
	for _, c := range [][3]string{
		{"%float Cube 0 0 0 1 Unknown", `"type": "float", "image": [2, 2]`,
			`is a cube map, which takes "image": [SIDE, SIDE, 6], "cube": true, and this is a 2D texture`},
		{"%float 2D 0 1 0 1 Unknown", `"type": "float", "image": [2, 2, 2]`, "is a 2D array"},
		{"%float 2D 0 0 1 1 Unknown", `"type": "float", "image": [2, 2]`, "is multisampled"},
		{"%float 2D 0 0 0 1 Unknown", `"type": "float", "image": [2, 2, 2], "samples": 2`, "is not multisampled"},
		{"%float 2D 0 0 0 2 Rgba8", `"type": "uchar", "image": [2, 2]`, "holds floats"},
		{"%int 2D 0 0 0 1 Unknown", `"type": "half", "image": [2, 2]`, "holds integers"},
	} {
		options := imageShader(c[0], "")
		launch := `{"draw": {"groups": [1], "bindings": [{"binding": 3, ` + c[1] + `}]}}`
		result, err := run.Source(spirv.Translate(options).IR, []byte(launch), run.Options{Options: options})
		if got := fmt.Sprint(result, err); !strings.Contains(got, "picture (set 0, binding 3) "+c[2]) {
			t.Errorf("%s for %s: got %s, want %q", c[1], c[0], got, c[2])
		}
	}
}

// This is how DXC and Slang declare a combined image sampler. The shader stores what it samples beyond the edge.
const sharedBinding = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpDecorate %textures Binding 0
OpDecorate %sampler Binding 0
OpDecorate %result Binding 1
%void = OpTypeVoid
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%level = OpConstant %float 0
%beyond = OpConstant %float 1.25
%signature = OpTypeFunction %void
%Texture = OpTypeImage %float 1D 2 0 0 1 Unknown
%Textures = OpTypeArray %Texture %two
%Sampler = OpTypeSampler
%Both = OpTypeSampledImage %Texture
%Image = OpTypeImage %float 1D 2 0 0 2 R32f
%toTexture = OpTypePointer UniformConstant %Texture
%toTextures = OpTypePointer UniformConstant %Textures
%toSampler = OpTypePointer UniformConstant %Sampler
%toImage = OpTypePointer UniformConstant %Image
%textures = OpVariable %toTextures UniformConstant
%sampler = OpVariable %toSampler UniformConstant
%result = OpVariable %toImage UniformConstant
%main = OpFunction %void None %signature
%entry = OpLabel
%second = OpAccessChain %toTexture %textures %one
%t = OpLoad %Texture %second
%s = OpLoad %Sampler %sampler
%both = OpSampledImage %Both %t %s
%texel = OpImageSampleExplicitLod %vec4 %both %beyond Lod %level
%i = OpLoad %Image %result
OpImageWrite %i %zero %texel
OpReturn
OpFunctionEnd`

func TestATextureAndASamplerMayShareABinding(t *testing.T) {
	const texture = `"binding": 0, "type": "float", "image": [2], "channels": "r", "data": [5, 6]`
	const clamps = `"sampler": {"addressing": "clamp_to_edge"}`
	options := core.Options{Original: sharedBinding}
	for bindings, want := range map[string]string{
		`{"element": 1, ` + texture + `}`:                                                    "[5]",
		`{"element": 1, ` + texture + `}, {"binding": 0, ` + clamps + `}`:                    "[6]",
		`{"element": 1, ` + texture + `}, {` + texture + `, ` + clamps + `}`:                 "[6]",
		`{` + texture + `}, {"binding": 0, ` + clamps + `}, {"element": 1, ` + texture + `}`: "[6]",
	} {
		launch := `{"draw": {"groups": [1], "bindings": [{"binding": 1, "type": "float", "image": [1], "channels": "r"}, ` +
			bindings + `]}}`
		result, err := run.Source(spirv.Translate(options).IR, []byte(launch), run.Options{Options: options})
		if err != nil || result.Failed() {
			t.Fatalf("%s: %v, %+v", bindings, err, result)
		}
		if got, _ := json.Marshal(result.Bindings[0]); !strings.Contains(string(got), `"data":`+want) {
			t.Errorf("%s: got %s, want %s", bindings, got, want)
		}
	}
}
