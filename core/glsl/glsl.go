// Package glsl is the front end for GLSL. With a way to run glslang, it makes the IR that the package core compiles:
//
//	options.Original = text
//	translation, err := glsl.Translate(options, glslang, nil)
//	...
//	result, err := core.Compile(translation.IR, options)
//
// Every line and column that is reported counts in the GLSL.
package glsl

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/glsl"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/internal/spirv/translate"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
	front "github.com/genplay-dev/genplay/core/spirv"
)

type (
	// Stage is "vertex", "tesscontrol", "tesseval", "geometry", "fragment" or "compute".
	Stage = glsl.Stage
	// Glslang compiles one shader, as `glslang -g --target-env vulkan1.2` does. It gives no binary if the shader has a
	// fault, and then what it printed. The error is for a glslang that cannot be run.
	Glslang = glsl.Glslang
	// Includer finds the header that an #include names. from is the path of the header that has the #include, or empty.
	Includer = glsl.Includer
)

// ErrNoSuchStage is for a [Glslang] that has only vertex, fragment and compute shaders. It becomes a fault of the text.
var ErrNoSuchStage = glsl.ErrNoSuchStage

// Translation is what became of a text.
type Translation struct {
	// IR is empty if there is a Fault.
	IR    string
	Fault *front.Fault

	module *spirv.Module
}

// Headers finds headers among texts that are given by their names, such as "lib/noise.glsl".
func Headers(texts map[string]string) Includer {
	return func(name, from string) (string, string, bool) {
		for _, candidate := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
			if text, found := texts[candidate]; found {
				return candidate, text, true
			}
		}
		return "", "", false
	}
}

// Translate makes IR of the text in options.Original. Of the other options, ShaderStage, Spec and the -D and -U in
// CLOptions have a bearing on it. include may be nil. The error is for a wrong option, or is that of glslang.
func Translate(options option.Set, glslang Glslang, include Includer) (t Translation, err error) {
	source, err := sourceOf(options)
	if err != nil {
		return t, err
	}
	source.Glslang, source.Include = glslang, include
	if include == nil {
		source.Include = Headers(nil)
	}
	defer func() {
		if cause := recover(); cause != nil {
			t.Fault = &front.Fault{Message: fmt.Sprint("internal compiler error in the front end for GLSL: ", cause)}
		}
	}()
	module, err := source.Compile()
	var fault *diag.Error
	if err != nil && !errors.As(err, &fault) {
		return t, err
	}
	if fault == nil {
		t.module = module
		module.SpellIDs()
		t.IR, fault = translate.ToIR(module, options.Spec)
	}
	if fault != nil {
		t.Fault = &front.Fault{Line: int(fault.Pos.Line), Column: int(fault.Pos.Column), Message: fault.Message, Note: fault.Note}
	}
	return t, nil
}

// FindHeaders only asks include for each header that a text needs, up to its first fault.
func FindHeaders(options option.Set, include Includer) {
	if source, err := sourceOf(options); err == nil {
		source.Include = include
		source.Preprocess()
	}
}

func sourceOf(options option.Set) (glsl.Source, error) {
	source := glsl.Source{Text: options.Original}
	choice, err := option.Named("ShaderStage").Index(options.ShaderStage)
	if err != nil {
		return source, err
	}
	if choice > 0 {
		source.Stage = Stage(options.ShaderStage)
	}
	build, err := option.ParseBuild(options.CLOptions)
	for _, o := range build.Options {
		name, value, hasValue := strings.Cut(o.Value, "=")
		if !hasValue {
			value = "1"
		}
		switch o.Clang {
		case "-D":
			source.Macros += "#define " + name + " " + value + "\n"
		case "-U":
			source.Macros += "#undef " + name + "\n"
		}
	}
	return source, err
}

// SPIRV gives the text of the module that lies between the GLSL and the IR. It is nil if the fault is in the GLSL.
func (t Translation) SPIRV() *language.Intermediate {
	if t.module == nil {
		return nil
	}
	text, fault := spirv.Print(t.module)
	if fault != nil {
		text = "; " + fault.Message + "\n"
	}
	// The last lines are each one instruction. Before them are the header, and strings that may have several.
	origins := make([]int32, strings.Count(text, "\n"))
	for i := 1; fault == nil && i <= len(t.module.Insts); i++ {
		origins[len(origins)-i] = t.module.Insts[len(t.module.Insts)-i].Pos.Line
	}
	return &language.Intermediate{Text: strings.TrimSuffix(text, "\n"), Origins: origins}
}
