package main

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
)

// languageFlags say what a file is written in, and how its front end is to read it.
type languageFlags struct {
	Language string `short:"x" enum:"auto,${languages}" default:"auto" help:"One of ${enum}. auto goes by extension or text."`

	clangFlags `group:"OpenCL C and GLSL"`

	// keepsUncalled asks for the IR of headers' functions that nothing calls.
	keepsUncalled bool
}

// frontEnd turns the text of some language into IR.
type frontEnd struct {
	// translate finds the text in options.Original too, and prints its diagnostics.
	translate func(f *languageFlags, input source, options core.Options) (translation, error)
	// pack, if set, adds to a link what a text needs besides itself, and reports whether it then means the same in the page.
	pack func(f *languageFlags, input source, options core.Options, session *link.Session) bool
}

// frontEnds has a row for each front end that core/language names.
var frontEnds = map[language.FrontEnd]frontEnd{
	language.Clang:   {translate: (*languageFlags).runClang, pack: (*languageFlags).packOpenCL},
	language.SPIRV:   {translate: translateSPIRV},
	language.Glslang: {translate: (*languageFlags).runGlslang, pack: (*languageFlags).packGLSL},
}

// translation is an input as the compiler takes it.
type translation struct {
	ir      string
	options core.Options
	// diagnostics are the front end's, and have been printed. Those in a header have lost their place.
	diagnostics []core.Diagnostic
	// headers are the files that the front end read.
	headers []string
	// spirv gives the text of what glslang made, if it ran.
	spirv func() *language.Intermediate
}

func (f *languageFlags) languageOf(input source) *language.Language {
	if input.language != nil {
		return input.language
	}
	if f.Language == "auto" {
		return guessLanguage(input)
	}
	return language.Named(f.Language)
}

// guessedBytes bounds the text that is searched for signs. To search 64 MiB for all of them takes ten seconds.
const guessedBytes = 4 << 20

// guessLanguage goes by the extension, or else by the text, as the page does.
func guessLanguage(input source) *language.Language {
	named := language.OfFile(input.name)
	if slices.Contains(named.Extensions, strings.ToLower(path.Ext(input.name))) {
		return named
	}
	head := input.text[:min(len(input.text), guessedBytes)]
	// What a compiler has made may quote its source, and so goes first.
	for _, isForClang := range []bool{false, true} {
		for i, l := range language.All {
			if (l.FrontEnd == language.Clang) == isForClang && regexp.MustCompile("(?m)"+l.Sign).MatchString(head) {
				return &language.All[i]
			}
		}
	}
	return named
}

// translate passes an input through its front end, and leaves one that needs none as it is.
func (f *languageFlags) translate(input source, options core.Options) (translation, error) {
	if f.languageOf(input).Name == language.Gen {
		return translation{}, usageError{errNoIR}
	}
	front, needsOne := frontEnds[f.languageOf(input).FrontEnd]
	if !needsOne {
		return translation{ir: input.text, options: options}, nil
	}
	options.Original = input.text
	return front.translate(f, input, options)
}

// pack completes the session of an input, and reports whether a link may hold that.
func (f *languageFlags) pack(input source, options core.Options, session *link.Session) bool {
	pack := frontEnds[f.languageOf(input).FrontEnd].pack
	return pack == nil || pack(f, input, options, session)
}
