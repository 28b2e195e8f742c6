// Package spirv is the front end for kernels and Vulkan's shaders in SPIR-V. It makes the IR that the package core compiles:
//
//	text, err := spirv.Disassemble(binary)
//	...
//	options.Original = text
//	translation := spirv.Translate(options)
//	...
//	result, err := core.Compile(translation.IR, options)
//
// Every line and column that is reported counts in the text. The package is apart from core so that the page
// fetches it only when it is needed.
package spirv

import (
	"errors"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/internal/spirv/translate"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
)

// IsBinary reports whether data starts as a SPIR-V binary does, in either byte order.
func IsBinary(data []byte) bool { return spirv.IsBinary(data) }

// Disassemble gives a binary's text, as spirv-dis prints it. It refuses only what cannot be cut into instructions.
func Disassemble(binary []byte) (string, error) {
	module, fault := spirv.Decode(binary)
	if fault != nil {
		return "", errors.New(fault.Message)
	}
	text, fault := spirv.Print(module)
	if fault != nil {
		return "", errors.New(fault.Message)
	}
	return text, nil
}

// Translation is what became of a text.
type Translation struct {
	// IR is empty if there is a Fault.
	IR    string `json:"ir,omitempty"`
	Fault *Fault `json:"fault,omitempty"`
	// Source is nil unless the module's debug information holds the text that it was compiled from.
	Source *language.EmbeddedSource `json:"source,omitempty"`
}

// Fault is what is wrong with a text. Line and Column count from 1, and are 0 if it has no place.
type Fault struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Note, if not empty, suggests the next step.
	Note string `json:"note,omitempty"`
}

// Translate makes IR of the text in options.Original. Of the other options only Spec has a bearing on it.
func Translate(options option.Set) (t Translation) {
	module, fault := spirv.Parse(options.Original)
	if fault == nil {
		t.IR, fault = translate.ToIR(module, options.Spec)
	}
	if fault != nil {
		return Translation{Fault: faultOf(fault)}
	}
	t.Source = spirv.FindSource(module)
	return t
}

func faultOf(e *diag.Error) *Fault {
	return &Fault{int(e.Pos.Line), int(e.Pos.Column), e.Message, e.Note}
}
