package main

import (
	"slices"

	"github.com/genplay-dev/genplay/core"
)

type optCommand struct {
	File    string   `arg:"" help:"LLVM IR, OpenCL C, SPIR-V, GLSL, or - for standard input."`
	Passes  []string `required:"" placeholder:"NAME" help:"The passes to run, in order."`
	Remarks bool     `help:"Print what the passes decided to standard error."`
	outputFlag
	compileFlags
	languageFlags
}

func (c *optCommand) Run() error {
	if err := c.spare(c.File); err != nil {
		return err
	}
	data, err := readInput(c.File, &c.languageFlags, &c.compileFlags)
	if err != nil {
		return err
	}
	input, err := decodeSource(c.File, data)
	if err != nil {
		return err
	}
	c.keepsUncalled = true
	t, err := c.translate(input, c.Options)
	if err != nil {
		return err
	}
	if err := c.spare(t.headers...); err != nil {
		return err
	}
	result, err := core.Optimize(t.ir, c.Passes, t.options)
	if err != nil {
		return usageError{err}
	}
	shown := slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d core.Diagnostic) bool {
		return d.Severity == core.Remark && !c.Remarks
	})
	if err := input.report(shown); err != nil {
		return err
	}
	return c.emit(result, core.IR)
}
