// Package language declares the languages that a source may be in, for the command, the page, links and demos.
// `make generate` writes the page's copy of the table.
package language

import (
	"path"
	"slices"
	"strings"
)

// Language describes one kind of source.
type Language struct {
	// Name is how flags, links and demos spell it, and may never change. Label is how people do.
	Name  string `json:"name"`
	Label string `json:"label"`
	// Extensions are those of its files, the usual one first.
	Extensions []string `json:"extensions"`
	// Aliases may stand for Name in a demo.
	Aliases  []string `json:"aliases"`
	FrontEnd FrontEnd `json:"frontEnd"`
	// Implies gives the build options that an extension stands for.
	Implies map[string]string `json:"implies,omitempty"`
	// Stages gives the shader stage that an extension stands for.
	Stages map[string]string `json:"stages,omitempty"`
	// Sign matches a text that is plainly in this language. It is a regular expression that means the same in Go and
	// in JavaScript, where ^ is the start of any line.
	Sign string `json:"sign"`
	// KernelHead is one for JavaScript alone. It captures the name of a kernel or a shader, for a text that does not compile.
	KernelHead string `json:"kernelHead"`
}

// FrontEnd names the program that turns a source into text that the compiler reads.
type FrontEnd string

// The front ends.
const (
	// None is for what the compiler reads itself.
	None  FrontEnd = "none"
	Clang FrontEnd = "clang"
	SPIRV FrontEnd = "spirv"
	// Glslang is followed by the front end for SPIR-V.
	Glslang FrontEnd = "glslang"
)

// SPIRVName is the Name of SPIR-V, whose binaries are known by their first bytes and stand for their text.
const SPIRVName = "spirv"

// All lists the languages. The first is the default. A text that has the signs of several is taken for
// the earliest that is not for clang, since its comments or its debug information may quote the source that it was made from.
var All = []Language{
	{
		Name: "llvm", Label: "LLVM IR", Extensions: []string{".ll"}, Aliases: []string{"ll"}, FrontEnd: None,
		Sign:       `^[ \t]*(?:(?:define|declare) [^\n;{]*@|target (?:triple|datalayout) =)`,
		KernelHead: `^[ \t]*define\b(?=.*(?:spir_kernel|"genplay-stage"))[^@\n]*@(?:"([^"\n]+)"|([-\w$.]+))`,
	},
	{
		Name: "opencl", Label: "OpenCL C", Extensions: []string{".cl", ".clcpp"}, Aliases: []string{"c"}, FrontEnd: Clang,
		Implies:    map[string]string{".clcpp": "-cl-std=CLC++2021"},
		Sign:       `^[^;\n]*?\b(?:__)?kernel\s+(?:void|__attribute__)\b`,
		KernelHead: `\b(?:__)?kernel\s+(?:__attribute__\s*\(\(.{0,200}?\)\)\s*){0,4}void\s+(\w+)`,
	},
	{
		Name: SPIRVName, Label: "SPIR-V", Extensions: []string{".spvasm", ".spv"}, Aliases: []string{"spvasm"}, FrontEnd: SPIRV,
		Sign:       `^[ \t]*Op(?:Capability|MemoryModel)[ \t]`,
		KernelHead: `^[ \t]*OpEntryPoint[ \t]+\w+[ \t]+%\S+[ \t]+"([^"\n]+)"`,
	},
	{
		Name: "glsl", Label: "GLSL", Aliases: []string{}, FrontEnd: Glslang,
		Extensions: []string{".glsl", ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".vs", ".fs", ".vsh", ".fsh"},
		Stages: map[string]string{
			".vert": "vertex", ".tesc": "tesscontrol", ".tese": "tesseval", ".geom": "geometry", ".frag": "fragment",
			".comp": "compute", ".vs": "vertex", ".fs": "fragment", ".vsh": "vertex", ".fsh": "fragment",
		},
		Sign:       `^[ \t]*(?:#version\s+\d|#pragma shader_stage|void\s+main *\( *(?:void *)?\))|(?:void|define)\s+mainImage\b`,
		KernelHead: `^void\s+(main)(?:Image)?\s*\(`,
	},
	{
		Name: "visa", Label: "vISA", Extensions: []string{".visaasm"}, FrontEnd: None,
		Sign:       `^[ \t]*\.(?:version|kernel)\s`,
		KernelHead: `^[ \t]*\.kernel[ \t]+"?([^"\s]+)`,
	},
	{
		Name: Gen, Label: "Gen assembly", Extensions: []string{".asm"}, Aliases: []string{"asm"}, FrontEnd: None,
		Sign:       `^[ \t]*(?:\([^)\n]{1,24}\)[ \t]*)?[a-z][\w.]*[ \t]*\(\d+\|M\d+\)`,
		KernelHead: `^//\.kernel[ \t]+(\S+)|^// (\S+): [\w-]+, SIMD\d+$`,
	},
}

// Gen is the Name of machine code as text. No compiler runs on it: package run reads it, as it does a zebin.
const Gen = "gen"

// Default is the language of a source that names none.
func Default() *Language { return &All[0] }

// Names lists the Name of each language.
func Names() []string {
	var names []string
	for _, l := range All {
		names = append(names, l.Name)
	}
	return names
}

// Named finds a language by its name or an alias, in any case. It returns nil if there is none.
func Named(name string) *Language {
	name = strings.ToLower(name)
	for i, l := range All {
		if l.Name == name || slices.Contains(l.Aliases, name) {
			return &All[i]
		}
	}
	return nil
}

// OfFile finds a language by a file's extension, or else returns the default.
func OfFile(name string) *Language {
	extension := strings.ToLower(path.Ext(name))
	for i, l := range All {
		if slices.Contains(l.Extensions, extension) {
			return &All[i]
		}
	}
	return Default()
}

// StageOfFile gives the shader stage that the name of a file states, as sky.frag and sky.frag.glsl do, or "".
func (l *Language) StageOfFile(name string) string {
	return l.Stages[path.Ext(strings.TrimSuffix(strings.ToLower(name), l.Extensions[0]))]
}

// InLink is the value of "language" in a link or a demo, which leave out the default.
func (l *Language) InLink() string {
	if l == Default() {
		return ""
	}
	return l.Name
}
