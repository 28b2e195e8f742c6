package main

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/clang"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/option"
)

// clangFlags are shorthands for some of --cl-options.
type clangFlags struct {
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a macro."`
	Include []string `short:"I" sep:"none" type:"path" placeholder:"DIR" help:"Look for headers here too."`
	Std     string   `name:"cl-std" placeholder:"VERSION" help:"1.0, 1.1, 1.2, 2.0, 3.0, C++ or C++2021."`
}

// withBuildOptions adds what the file's extension and the flags say, of which the later wins. Clang runs in the
// file's directory, so each -I is made absolute.
func (f *languageFlags) withBuildOptions(input source, options core.Options) core.Options {
	build, _ := option.ParseBuild(options.CLOptions)
	var words []string
	if build.Version == "" && f.Std == "" {
		words = strings.Fields(f.languageOf(input).Implies[strings.ToLower(filepath.Ext(input.name))])
	}
	for _, o := range build.Options {
		if dir, err := filepath.Abs(o.Value); o.Clang == "-I" && err == nil {
			o.Words = []string{"-I", dir}
		}
		words = append(words, o.Words...)
	}
	for _, macro := range f.Define {
		words = append(words, "-D", macro)
	}
	for _, dir := range f.Include {
		words = append(words, "-I", dir)
	}
	if f.Std != "" {
		words = append(words, "-cl-std=CL"+strings.TrimPrefix(f.Std, "CL"))
	}
	options.CLOptions = option.JoinBuild(words...)
	return options
}

// runClang is the front end of OpenCL C.
func (f *languageFlags) runClang(input source, options core.Options) (translation, error) {
	job, err := clang.NewJob(f.withBuildOptions(input, options))
	if err != nil {
		return translation{}, usageError{err}
	}
	if f.keepsUncalled {
		job = job.Whole()
	}
	output, err := job.Run(filepath.Dir(input.name))
	if output.IR == "" && regexp.MustCompile("(?m)"+language.Named("llvm").Sign).MatchString(input.text) {
		output.Diagnostics = []clang.Diagnostic{{Diagnostic: core.Diagnostic{
			Severity: core.Error, Message: "this looks like LLVM IR, not OpenCL C", Note: "name the file .ll, or add -x llvm",
		}}}
	}
	t := translation{ir: output.IR, options: options, headers: output.Headers}
	for _, d := range output.Diagnostics {
		file := input
		if d.Header != "" {
			// A name that is no file, such as <command line>, has no line to show.
			file, _ = readSource(d.Header)
			if file.name == "" {
				file.name, d.Line = d.Header, 0
			}
		}
		if line := file.line(d.Line); d.Line > 0 {
			d.Column = d.ColumnIn(line)
		}
		if fault := file.report([]core.Diagnostic{d.Diagnostic}); fault != nil {
			err = fault
		}
		if d.Header != "" {
			d.Message = d.Header + ": " + d.Message
			d.Line, d.Column = 0, 0
		}
		t.diagnostics = append(t.diagnostics, d.Diagnostic)
	}
	return t, err
}

// unoptimized gives the IR of a text of OpenCL C as it is written, for the checks. It is empty for any other language,
// and if clang takes the text only with optimization.
func (f *languageFlags) unoptimized(input source, t translation) string {
	switch {
	case f.languageOf(input).FrontEnd != language.Clang:
		return ""
	case t.options.NoOptimize:
		return t.ir
	}
	options := t.options
	options.NoOptimize = true
	job, err := clang.NewJob(f.withBuildOptions(input, options))
	if err != nil {
		return ""
	}
	output, _ := job.Run(filepath.Dir(input.name)) // its diagnostics have been printed once
	return output.IR
}
