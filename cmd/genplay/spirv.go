package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/run"
	"github.com/genplay-dev/genplay/core/spirv"
)

// decodeSPIRV gives a binary's text, in which its errors count their lines.
func decodeSPIRV(name string, binary []byte) (source, error) {
	text, err := spirv.Disassemble(binary)
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", name, err)
	}
	return source{name: name, text: text, language: language.Named(language.SPIRVName)}, nil
}

// translateSPIRV is the front end of SPIR-V.
func translateSPIRV(_ *languageFlags, input source, options core.Options) (translation, error) {
	made := spirv.Translate(options)
	t := translation{ir: made.IR, options: options, diagnostics: diagnosticsOf(made.Fault)}
	return t, input.report(t.diagnostics)
}

func diagnosticsOf(f *spirv.Fault) []core.Diagnostic {
	if f == nil {
		return nil
	}
	return []core.Diagnostic{{Severity: core.Error, Line: f.Line, Column: f.Column, Message: f.Message, Note: f.Note}}
}

var errSpecNeedsSPIRV = errors.New("--spec is for SPIR-V and GLSL, and this input's constants are fixed; " +
	"for the SPIR-V in a zebin, add -x spirv")

func (f *languageFlags) isSPIRV(path string, data []byte) bool {
	if run.IsBinary(data) {
		return f.Language == language.SPIRVName
	}
	return spirv.IsBinary(data) || f.languageOf(source{name: path}).Name == language.SPIRVName
}

// readInput reads a file. Under -x spirv a zebin stands for the SPIR-V in it, and gives the options that the user has not.
func readInput(path string, languages *languageFlags, flags *compileFlags) ([]byte, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	isGLSL := !run.IsBinary(data) && languages.isGLSL(path, data)
	if flags.ShaderStage != "auto" && !isGLSL {
		return nil, usageError{errStageNeedsGLSL}
	}
	if flags.Spec != "" && !isGLSL && !languages.isSPIRV(path, data) {
		return nil, usageError{errSpecNeedsSPIRV}
	}
	if languages.Language != language.SPIRVName || !run.IsBinary(data) {
		return data, nil
	}
	zebin, err := pickZebin(data, flags.namedTarget())
	if err != nil {
		return nil, err
	}
	binary, own, err := run.SPIRV(zebin)
	if !flags.namesTarget {
		flags.Target = own.Target
	}
	flags.CLOptions, flags.Spec = cmp.Or(flags.CLOptions, own.CLOptions), cmp.Or(flags.Spec, own.Spec)
	return binary, err
}
