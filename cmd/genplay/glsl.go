package main

import (
	"errors"
	"path"
	"path/filepath"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
)

// emitSPIRV is the one value of --emit that the compiler has no part in.
const emitSPIRV core.Format = "spirv"

var errStageNeedsGLSL = errors.New("--stage is for GLSL; if this is GLSL, add -x glsl")

func (f *languageFlags) isGLSL(name string, data []byte) bool {
	return f.languageOf(source{name: name, text: string(data)}).FrontEnd == language.Glslang
}

// withShaderOptions adds what the flags and the file's extension say.
func (f *languageFlags) withShaderOptions(input source, options core.Options) core.Options {
	options = f.withBuildOptions(input, options)
	if options.ShaderStage == "auto" {
		options.ShaderStage = f.languageOf(input).StageOfFile(input.name)
	}
	return options
}

// shaderHeaders finds a shader's headers beside the file that includes them, or else in the directory of the
// source or of a -I. It knows each by its path from one of those, as the page would.
type shaderHeaders struct {
	dirs []string
	// texts has those that were found, and files where they are.
	texts map[string]string
	files []string
}

// newShaderHeaders also gives the build options without any -I.
func newShaderHeaders(input source, buildOptions string) (h *shaderHeaders, others string) {
	h = &shaderHeaders{dirs: []string{filepath.Dir(input.name)}, texts: map[string]string{}}
	build, _ := option.ParseBuild(buildOptions)
	var words []string
	for _, o := range build.Options {
		if o.Clang == "-I" {
			h.dirs = append(h.dirs, o.Value)
		} else {
			words = append(words, o.Words...)
		}
	}
	return h, option.JoinBuild(words...)
}

func (h *shaderHeaders) find(name, from string) (found, text string, ok bool) {
	for _, candidate := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
		for _, dir := range h.dirs {
			file := filepath.FromSlash(candidate)
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			if file == "-" {
				continue // That would be standard input.
			}
			if header, err := readSource(file); err == nil {
				h.texts[candidate], h.files = header.text, append(h.files, file)
				return candidate, header.text, true
			}
		}
	}
	return "", "", false
}

// runGlslang is the front end of GLSL.
func (f *languageFlags) runGlslang(input source, options core.Options) (translation, error) {
	own := f.withShaderOptions(input, options)
	headers, _ := newShaderHeaders(input, own.CLOptions)
	made, err := glsl.Translate(own, glslang.Run, headers.find)
	t := translation{ir: made.IR, options: options, diagnostics: diagnosticsOf(made.Fault), headers: headers.files}
	if err != nil {
		return t, err
	}
	t.spirv = made.SPIRV
	return t, input.report(t.diagnostics)
}

// packGLSL puts in a session the stage, the macros and the headers. It runs no glslang, so a link can be made without one.
func (f *languageFlags) packGLSL(input source, options core.Options, session *link.Session) bool {
	options = f.withShaderOptions(input, options)
	options.Original = input.text
	headers, others := newShaderHeaders(input, options.CLOptions)
	glsl.FindHeaders(options, headers.find)
	session.Options.CLOptions, session.Options.ShaderStage = others, options.ShaderStage
	for name, text := range headers.texts {
		session.AddHeader(name, text)
	}
	return true
}

// printSPIRV prints the text of what glslang made, even if the compiler could not take it.
func (c *compileCommand) printSPIRV(input source) error {
	if c.languageOf(input).FrontEnd != language.Glslang {
		return usageError{errors.New("--emit spirv is for GLSL")}
	}
	t, err := c.translate(input, c.Options)
	if t.spirv == nil || t.spirv() == nil {
		return err
	}
	if err := c.spare(t.headers...); err != nil {
		return err
	}
	return errors.Join(c.write([]byte(t.spirv().Text+"\n"), highlight.SPIRV), err)
}
