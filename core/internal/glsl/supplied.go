package glsl

// This file declares what old OpenGL and Shadertoy give to a shader, and Vulkan does not.

import (
	"slices"
	"strconv"
	"strings"
)

// supplied has a declaration for each such name, which is at the $. An empty [] is as long as the shader needs.
// One may use those below it. The ones that start with gl_ are from section 7 of the GLSL 1.20 specification.
var supplied = [...]struct{ names, text string }{
	{"iResolution", "uniform vec3 $;"},
	{"iTime iGlobalTime iTimeDelta iFrameRate iSampleRate", "uniform float $;"},
	{"iFrame", "uniform int $;"},
	{"iMouse iDate", "uniform vec4 $;"},
	{"iChannelTime", "uniform float $[4];"},
	{"iChannelResolution", "uniform vec3 $[4];"},
	{channelNames, "uniform sampler2D $;"},

	{"ftransform", "vec4 $() { return gl_ModelViewProjectionMatrix * gl_Vertex; }"},
	{"shadow2D", "vec4 $(sampler2DShadow s, vec3 p) { return vec4(vec3(texture(s, p)), 1.0); }"},
	{"shadow2DProj", "vec4 $(sampler2DShadow s, vec4 p) { return vec4(vec3(textureProj(s, p)), 1.0); }"},
	{"gl_FragColor", "out vec4 $;"},
	{"gl_FragData", "out vec4 $[];"},
	{"gl_Vertex", "attribute vec4 $;"},
	{"gl_Normal", "attribute vec3 $;"},
	{"gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 gl_MultiTexCoord3", "in vec4 $;"},
	{"gl_FrontColor gl_FrontSecondaryColor gl_BackColor gl_BackSecondaryColor", "out vec4 $;"},
	{"gl_TexCoord", "varying vec4 $[];"},
	{"gl_FogFragCoord", "varying float $;"},
	{"gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_ModelViewMatrixInverse " +
		"gl_ProjectionMatrixInverse gl_ModelViewMatrixInverseTranspose", "uniform mat4 $;"},
	{"gl_TextureMatrix", "uniform mat4 $[];"},
	{"gl_NormalMatrix", "uniform mat3 $;"},
	{"gl_DepthRange", "const struct genplay_Range { float near, far, diff; } $ = genplay_Range(0.0, 1.0, 1.0);"},
	{"gl_LightSource", "uniform gl_LightSourceParameters $[];"},
	{"gl_FrontMaterial gl_BackMaterial", "uniform gl_MaterialParameters $;"},
	{"gl_LightSourceParameters", "struct $ { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; " +
		"float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; };"},
	{"gl_MaterialParameters", "struct $ { vec4 emission, ambient, diffuse, specular; float shininess; };"},
	{"gl_FrontLightProduct", "uniform struct { vec4 ambient, diffuse, specular; } $[];"},
	{"gl_FrontLightModelProduct", "uniform struct { vec4 sceneColor; } $;"},
	{"gl_LightModel", "uniform struct { vec4 ambient; } $;"},
	{"gl_Fog", "uniform struct { vec4 color; float density, start, end, scale; } $;"},
}

const channelNames = "iChannel0 iChannel1 iChannel2 iChannel3"

// shadertoyMain calls mainImage. Shadertoy shows every pixel as opaque.
const shadertoyMain = `
void main() {
	vec4 genplay_color = vec4(0.0, 0.0, 0.0, 1.0);
	mainImage(genplay_color, gl_FragCoord.xy);
	gl_FragColor = vec4(genplay_color.rgb, 1.0);
}`

// oldVaryings has what a fragment shader calls the outputs that a vertex shader has other names for.
var oldVaryings = [...][2]string{{"gl_FrontColor", "gl_Color"}, {"gl_FrontSecondaryColor", "gl_SecondaryColor"}}

// supply declares each name that the shader uses and does not declare. text has all the shaders, which
// must agree on the length of an array.
func (s *shader) supply(text []token) {
	used := wordSet{}
	used.add(s.code)
	s.dropTexCoordLength(used)
	s.clampColours(used)
	declared := declaredNames(s.code)
	var types, variables, functions []token
	for _, row := range supplied {
		for name := range strings.FieldsSeq(row.names) {
			at, isUsed := used[name]
			if _, isDeclared := declared[name]; !isUsed || isDeclared {
				continue
			}
			declaration := strings.Replace(row.text, "$", name, 1)
			declaration = strings.Replace(declaration, "[]", "["+strconv.Itoa(lengthNeeded(text, name))+"]", 1)
			if slices.Contains(s.cubeChannels, name) {
				declaration = strings.Replace(declaration, "sampler2D", "samplerCube", 1)
			}
			tokens := written(declaration, at)
			used.add(tokens)
			switch {
			case strings.HasPrefix(declaration, "struct"):
				types = append(types, tokens...)
			case strings.HasSuffix(declaration, "}"):
				functions = append(functions, tokens...)
			default:
				variables = append(variables, tokens...)
			}
			s.needsOpenGL = true
		}
	}
	s.code = slices.Concat(types, variables, functions, s.code)
	// glslang keeps the prefix gl_ to itself.
	for i, t := range s.code {
		if strings.HasPrefix(t.text, "gl_") && isSupplied(t.text) {
			s.code[i].text = ownPrefix + t.text
		}
	}
}

// dropTexCoordLength removes a declaration of gl_TexCoord, whose length need not be the same in both shaders.
func (s *shader) dropTexCoordLength(used wordSet) {
	if _, isUsed := used["gl_TexCoord"]; !isUsed {
		return
	}
	var kept []token
	for _, st := range statements(s.code) {
		if d, ok := st.declaration(); !ok || len(d.declarators) != 1 || d.declarators[0].name.text != "gl_TexCoord" {
			kept = append(kept, st.tokens...)
		}
	}
	s.code = kept
}

// clampColours keeps the colours that a vertex shader gives to the fixed pipeline between 0 and 1, as OpenGL does by default.
func (s *shader) clampColours(used wordSet) {
	clamps := ""
	for _, pair := range oldVaryings {
		if _, isUsed := used[pair[0]]; isUsed {
			clamps += pair[0] + " = clamp(" + pair[0] + ", 0.0, 1.0);"
		}
	}
	at, hasMain := used["main"]
	if s.stage != Vertex || clamps == "" || !hasMain {
		return
	}
	for i, t := range s.code {
		if t.text == "main" {
			s.code[i].text = ownPrefix + "unclamped"
		}
	}
	s.code = append(s.code, written("void main() { "+ownPrefix+"unclamped(); "+clamps+" }", at)...)
}

func isSupplied(name string) bool {
	for _, row := range supplied {
		if isAmong(name, row.names) {
			return true
		}
	}
	return false
}

// lengthNeeded is one more than the highest index of an array, or OpenGL's usual limit if an index is no number.
func lengthNeeded(tokens []token, name string) int {
	const usualLimit = 8
	length := 1
	for i, t := range tokens {
		if t.text == name {
			index, err := strconv.Atoi(textAt(tokens, i+2))
			if err != nil || textAt(tokens, i+3) != "]" || index >= usualLimit {
				return usualLimit
			}
			length = max(length, index+1)
		}
	}
	return length
}
