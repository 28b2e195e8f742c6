// Package glsl turns GLSL of any version, for OpenGL, WebGL, Shadertoy or Vulkan, into one module of Vulkan's SPIR-V.
//
// glslang does the compiling, but the build that runs in a browser takes only Vulkan's GLSL and has no options. So all
// else is done here, once for the page and the command:
//
//	text ─preprocess, rewrite→ Vulkan's GLSL 4.50 ─glslang→ SPIR-V of each shader ─link→ one module
//
// glslang is given one token on each line. The lines in its errors and its debug information are then indices of
// tokens, and each token knows its line and column in the user's text, whatever was rewritten around it.
package glsl

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// MaxBytes bounds a text, and each of its headers.
const MaxBytes = 2 << 20

// Glslang compiles one shader for Vulkan, to SPIR-V 1.5 with OpLine. It gives no binary if the shader has a fault, and
// then log is what it printed. The error is for a glslang that is missing, or that lacks the stage.
type Glslang func(stage Stage, text string) (binary []byte, log string, err error)

// Includer finds the header that an #include names. from is the path of the header that has the #include, or empty.
type Includer func(name, from string) (path, text string, found bool)

// Source is a text, with all that it needs.
type Source struct {
	Text string
	// Stage counts unless the text has a pragma. If it is empty, the text's words decide.
	Stage Stage
	// Macros has a #define or an #undef on each line.
	Macros  string
	Include Includer
	Glslang Glslang
}

// shader is one on its way to glslang.
type shader struct {
	stage   Stage
	version version
	code    []token
	// needsOpenGL says that it uses something that Vulkan's GLSL lacks.
	needsOpenGL bool
	// upperLeft is the place of layout(origin_upper_left), if it has that.
	upperLeft place
	remedies
	// openTargets names the outputs of a fragment shader that have no location.
	openTargets []string
	// declared has the place of each global name.
	declared wordSet
	module   *spirv.Module
}

// vulkanSigns are words that only Vulkan's GLSL has.
const vulkanSigns = "push_constant constant_id gl_VertexIndex gl_InstanceIndex subpassInput buffer_reference"

// Compile gives a module in which each instruction has its place in the text. The error is a *diag.Error, unless it is
// that of s.Glslang.
func (s Source) Compile() (module *spirv.Module, err error) {
	fault := diag.Catch(func() { module, err = s.compile() })
	if fault != nil {
		return nil, fault
	}
	return module, err
}

func checkSize(text string, at place) {
	if len(text) > MaxBytes {
		at.fail("the limit for a text of GLSL is %d MiB", MaxBytes>>20)
	}
}

// Preprocess goes no further than that, and passes over faults. It shows to s.Include which headers the text needs.
func (s Source) Preprocess() {
	_ = diag.Catch(func() {
		parts, _, isForVulkan := s.read()
		for _, part := range parts {
			s.preprocess(part, isForVulkan)
		}
	})
}

func (s Source) read() (parts []section, text []token, isForVulkan bool) {
	checkSize(s.Text, place{})
	lines := lex(s.Text)
	text = slices.Concat(lines...)
	words := wordSet{}
	words.add(text)
	_, hasSign := words.firstOf(vulkanSigns)
	return sections(lines, s.Stage, words), text, hasSign || namesASet(text)
}

func (s Source) compile() (*spirv.Module, error) {
	parts, text, isForVulkan := s.read()
	var shaders []*shader
	for _, part := range parts {
		made, err := s.compileShader(part.stage, s.preprocess(part, isForVulkan), text)
		if errors.Is(err, ErrNoSuchStage) {
			part.at.fail("%v", err)
		}
		if err != nil {
			return nil, err
		}
		shaders = append(shaders, made)
	}
	isForOpenGL := !isForVulkan && slices.ContainsFunc(shaders, func(s *shader) bool {
		return s.needsOpenGL || !s.version.reaches(450, 310)
	})
	return link(shaders, isForOpenGL), nil
}

// ErrNoSuchStage is the error of the page's glslang for the other three stages.
var ErrNoSuchStage = errors.New("the glslang that runs in a browser has only vertex, fragment and compute shaders: " +
	"compile this one with the command, or make SPIR-V of it")

// namesASet looks for layout(set = N).
func namesASet(tokens []token) bool {
	for i, t := range tokens {
		if t.text == "layout" && textAt(tokens, i+1) == "(" && has(tokens[i:closing(tokens, i+1)], "set") {
			return true
		}
	}
	return false
}

func (s Source) preprocess(part section, isForVulkan bool) *preprocessor {
	p := &preprocessor{include: s.Include, macros: map[string]*macro{}, once: map[string]bool{}}
	given := lex(s.Macros)
	if isForVulkan {
		given = append(given, lex("#define VULKAN 100")...)
	}
	for _, line := range given {
		for i := range line {
			line[i].place = place{}
		}
	}
	p.read(given, 0)
	isShadertoy := func(line []token) bool { return has(line, "mainImage") }
	if slices.ContainsFunc(part.lines, isShadertoy) {
		p.version = version{300, true}
	}
	p.read(part.lines, 0)

	declared := declaredNames(p.code)
	if _, hasMain := declared["main"]; hasMain {
		return p
	}
	at, hasMainImage := declared["mainImage"]
	if m := p.macros["mainImage"]; m != nil && len(m.body) > 0 {
		at, hasMainImage = m.body[0].place, true
	}
	// After an unfinished declaration, our main would get the blame.
	last := textAt(p.code, len(p.code)-1)
	if hasMainImage && (last == "}" || last == ";") {
		// The shader's other macros are not meant for our words.
		tokens := written(shadertoyMain, at)
		call := indexOf(tokens, "mainImage")
		end := closing(tokens, call+1) + 1
		p.code = slices.Concat(p.code, tokens[:call], p.expand(tokens[call:end], 0), tokens[end:])
	}
	return p
}

// maxTries bounds the runs of glslang for one shader.
const maxTries = 16

// compileShader runs glslang, and again after each error that [shader.remedy] has an answer to.
func (s Source) compileShader(stage Stage, p *preprocessor, text []token) (*shader, error) {
	var tried remedies
	// unmended has the error that each remedy was for. If that one comes up again, this is the one to tell.
	unmended := map[string]*diag.Error{}
	for {
		made := &shader{stage: stage, version: p.version, code: slices.Clone(p.code), remedies: tried}
		made.rewrite(p.directives, text)
		binary, log, err := s.Glslang(stage, made.text())
		if err != nil {
			return nil, err
		}
		if len(binary) > 0 {
			var fault *diag.Error
			made.module, fault = spirv.Decode(binary)
			if fault != nil {
				fault.Raise()
			}
			return made, nil
		}
		name := made.remedy(log)
		if name == "" || unmended[name] != nil || len(unmended) == maxTries {
			cmp.Or(unmended[name], made.fault(log)).Raise()
		}
		unmended[name], tried = made.fault(log), made.remedies
	}
}

// rewrite turns the preprocessed code into Vulkan's GLSL.
func (s *shader) rewrite(directives, text []token) {
	for _, t := range s.code {
		first, _ := utf8.DecodeRuneInString(t.text)
		if first < ' ' || first > '~' || strings.ContainsRune("#$@'`\\", first) || t.text == `"` {
			t.fail("GLSL has no place for %q (%U) here", first, first)
		}
	}
	s.hideBuiltIns()
	s.freeOwnWords()
	s.dropPrecision()
	s.modernize()
	s.supply(text)
	s.declared = declaredNames(s.code)
	s.rewriteDeclarations()
	head := token{text: "#version 450"}
	if s.version.reaches(460, never) {
		head.text = "#version 460"
	}
	s.code = slices.Concat([]token{head}, directives, s.code)
}

func (s *shader) text() string {
	var text strings.Builder
	for _, t := range s.code {
		text.WriteString(t.text)
		text.WriteByte('\n')
	}
	return text.String()
}
