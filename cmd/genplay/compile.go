package main

import (
	"errors"
	"os"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/core"
)

type compileCommand struct {
	File string      `arg:"" help:"LLVM IR, or - for standard input."`
	Emit core.Format `enum:"asm,visa,ir,metadata,buffers,zebin,json" default:"asm" help:"What to print: ${enum}."`
	outputFlag
	compileFlags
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
	result, err := core.Compile(input.text, c.options())
	if err != nil {
		return usageError{err}
	}
	fault := input.report(result.Diagnostics)
	if fault != nil && c.Emit != core.JSON {
		return fault
	}
	if err := c.emit(result, c.Emit); err != nil {
		return err
	}
	return fault
}

func (o outputFlag) emit(result *core.Result, format core.Format) error {
	data, err := result.Emit(format)
	if err != nil {
		return err
	}
	return o.write(data, languages[format])
}
