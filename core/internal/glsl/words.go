package glsl

// This file renames the words that mean one thing to a shader's author and another in Vulkan's GLSL 4.50.

import "strings"

const (
	// ownPrefix starts each name that we make. It is taken off again in messages and in the SPIR-V.
	ownPrefix = "genplay_"
	// ownDot stands for the dot in the name of a sampler that was a member of a struct.
	ownDot = "_genplay_dot_"
)

func asWritten(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, ownDot, "."), ownPrefix, "")
}

// wordSet has the first place of each word of a text.
type wordSet map[string]place

func (w wordSet) add(tokens []token) {
	for _, t := range tokens {
		if _, known := w[t.text]; !known && t.isWord() {
			w[t.text] = t.place
		}
	}
}

func (w wordSet) firstOf(words string) (at place, found bool) {
	for word := range strings.FieldsSeq(words) {
		if at, found := w[word]; found {
			return at, true
		}
	}
	return place{}, false
}

// never is a version that none reaches.
const never = 1000

// laterWords has keywords and built-in functions with the versions that brought them, from the specifications of GLSL
// and of GLSL ES. An older shader may use such a word for something of its own.
var laterWords = [...]struct {
	desktop, es int
	words       string
}{
	{120, 300, "transpose outerProduct centroid mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
	{130, 100, "lowp mediump highp"},
	{130, 300, "round roundEven trunc modf sinh cosh tanh asinh acosh atanh isnan isinf smooth flat uint uvec2 uvec3 uvec4 " +
		"texture textureSize textureProj textureLod textureGrad textureOffset texelFetch"},
	{130, never, "noperspective"},
	{140, 300, "inverse layout"},
	{150, 300, "determinant"},
	{330, 300, "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"},
	{400, 310, "frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse uaddCarry usubBorrow " +
		"umulExtended imulExtended packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 textureGather"},
	{400, 320, "fma sample patch precise"},
	{400, never, "subroutine dmat2 dmat3 dmat4 dvec2 dvec3 dvec4"},
	{420, 300, "packHalf2x16 unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16"},
	{420, 310, "coherent restrict readonly writeonly image1D image2D image3D imageCube imageLoad imageStore imageSize"},
	{430, 310, "buffer shared barrier"},
	{never, never, "sampler samplerShadow texture1D texture2D texture3D textureCube textureBuffer texture2DArray " +
		"noise1 noise2 noise3 noise4 resource filter active common partition"},
}

// freeOwnWords renames what the shader declares under one of the laterWords.
func (s *shader) freeOwnWords() {
	type use struct {
		word   string
		isCall bool
	}
	taken := map[use]bool{}
	for i, t := range s.code {
		if u := (use{t.text, textAt(s.code, i+1) == "("}); isDeclaredAt(s.code, i) && s.version.leavesFree(u.word, u.isCall) {
			taken[u] = true
		}
	}
	for i, t := range s.code {
		// Before a word it is a type or a qualifier.
		if taken[use{t.text, textAt(s.code, i+1) == "("}] && !isWordAt(s.code, i+1) {
			s.code[i].text = ownPrefix + t.text
			s.needsOpenGL = true
		}
	}
}

func (v version) leavesFree(word string, isFunction bool) bool {
	// A variable may hide a function in any version, but texture2D is about to become texture.
	if !isFunction && isAmong(word, "texture textureLod textureProj") && !v.reaches(450, 310) {
		return true
	}
	for _, row := range laterWords {
		if strings.Contains(row.words, word) && isAmong(word, row.words) {
			return !v.reaches(row.desktop, row.es)
		}
	}
	return false
}

// isDeclaredAt reports whether a word stands where a declaration has its name.
func isDeclaredAt(tokens []token, i int) bool {
	before, after := textAt(tokens, i-1), textAt(tokens, i+1)
	if !tokens[i].isWord() || len(after) != 1 {
		return false
	}
	if before == "," {
		return after == ";" || after == "="
	}
	return isWordAt(tokens, i-1) && isAmong(after, "( ; = , ) [") && !isAmong(before, "return else case const in out uniform")
}

// newNames has the built-ins that Vulkan's GLSL spells otherwise.
var newNames = [...][2]string{
	{"gl_VertexID", "gl_VertexIndex"}, {"gl_InstanceID", "gl_InstanceIndex"}, {"gl_FragDepthEXT", "gl_FragDepth"},
	{"shadow2DEXT", "texture"}, {"shadow2DProjEXT", "textureProj"}, {"samplerExternalOES", "sampler2D"},
}

// modernize gives old built-ins their new names.
func (s *shader) modernize() {
	for i, t := range s.code {
		name := t.text
		if textAt(s.code, i+1) == "(" {
			name = newSamplingName(name)
		}
		for _, pair := range newNames {
			if pair[0] == name {
				name = pair[1]
			}
		}
		if name != t.text {
			s.code[i].text = name
			s.needsOpenGL = true
		}
	}
}

// newSamplingName takes the shape out of a name such as texture2DLodEXT, and leaves any other as it is.
func newSamplingName(name string) string {
	rest, samples := strings.CutPrefix(name, "texture")
	if !samples {
		return name
	}
	for shape := range strings.FieldsSeq("2DRect 2DArray 1DArray 1D 2D 3D Cube") {
		if variant, found := strings.CutPrefix(rest, shape); found {
			variant = strings.TrimSuffix(strings.TrimSuffix(variant, "EXT"), "ARB")
			if variant == "" || isAmong(variant, "Proj Lod Grad ProjLod ProjGrad") {
				return "texture" + variant
			}
		}
	}
	return name
}

// dropPrecision removes what allows a GPU to compute with fewer bits, which ours never does. glslang would
// hold the qualifiers to rules that differ between the versions.
func (s *shader) dropPrecision() {
	isQualifier := func(text string) bool { return text == "lowp" || text == "mediump" || text == "highp" }
	kept := make([]token, 0, len(s.code))
	for i := 0; i < len(s.code); i++ {
		if s.code[i].text == "precision" && isQualifier(textAt(s.code, i+1)) && textAt(s.code, i+3) == ";" {
			i += 3
		} else if !isQualifier(s.code[i].text) {
			kept = append(kept, s.code[i])
		}
	}
	s.code = kept
}
