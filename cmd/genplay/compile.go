package main

import (
	"errors"
	"os"
	"slices"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/core"
)

type compileCommand struct {
	File string      `arg:"" help:"LLVM IR or OpenCL C, or - for standard input."`
	Emit core.Format `enum:"asm,visa,ir,metadata,buffers,zebin,json" default:"asm" help:"What to print: ${enum}."`
	outputFlag
	compileFlags
	languageFlags
}

var languages = map[core.Format]highlight.Language{
	core.Assembly: highlight.Gen, core.VISA: highlight.Gen, core.IR: highlight.LLVM,
}

func (c *compileCommand) Run() error {
	if c.Emit == core.Zebin && c.Output == "-" && isTerminal(os.Stdout) {
		return usageError{errors.New("a zebin is not text: name a file for it with -o")}
	}
	input, err := readSource(c.File)
	if err != nil {
		return err
	}
	result, fault := c.compile(input)
	if fault != nil && (c.Emit != core.JSON || !errors.Is(fault, errReported)) {
		return fault
	}
	if err := c.emit(result, c.Emit); err != nil {
		return err
	}
	return fault
}

// compile prints the diagnostics. With errReported there is still a result, which lists them.
func (c *compileCommand) compile(input source) (*core.Result, error) {
	t, err := c.translate(input, c.options())
	if err != nil {
		return &core.Result{Diagnostics: t.diagnostics}, err
	}
	result, err := core.Compile(t.ir, t.options)
	if err != nil {
		return nil, usageError{err}
	}
	err = input.report(result.Diagnostics)
	result.Diagnostics = slices.Insert(result.Diagnostics, 0, t.diagnostics...)
	return result, err
}

func (o outputFlag) emit(result *core.Result, format core.Format) error {
	data, err := result.Emit(format)
	if err != nil {
		return err
	}
	return o.write(data, languages[format])
}
