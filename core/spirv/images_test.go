package spirv_test

import (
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
