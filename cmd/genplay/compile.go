package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/run"
)

type compileCommand struct {
	File    string      `arg:"" help:"A source, a zebin to disassemble, or - for standard input."`
	Emit    core.Format `enum:"asm,visa,ir,spirv,metadata,buffers,zebin,json" default:"asm" help:"What to print: ${enum}."`
	Remarks bool        `help:"Say on standard error what in the source costs time, and why."`
	intoFlag
	outputFlag
	compileFlags
	languageFlags
}

// highlighters has the outputs that are coloured on a terminal.
var highlighters = map[core.Format]highlight.Language{
	core.Assembly: highlight.Gen, core.VISA: highlight.Gen, core.IR: highlight.LLVM,
}

var errNoRemarks = usageError{errors.New("machine code is compiled already, and so has no remarks: use run --profile")}

func (c *compileCommand) Run() error {
	if c.Emit == core.Zebin && c.Output == "-" && isTerminal(os.Stdout) {
		return usageError{errors.New("a zebin is not text: name a file for it with -o")}
	}
	if c.Emit == core.Zebin && c.BinaryFormat != "zebin" {
		return usageError{errors.New("a zebin cannot hold patch tokens: leave out --binary-format, or use genplay run")}
	}
	if err := c.spare(c.inputs(c.File)...); err != nil {
		return err
	}
	data, err := readInput(c.File, &c.languageFlags, &c.compileFlags)
	if err != nil {
		return err
	}
	if c.Remarks && (run.IsBinary(data) || c.Into != "") {
		return errNoRemarks
	}
	if run.IsBinary(data) && c.Into == "" {
		return c.disassemble(data)
	}
	input, err := decodeSource(c.File, data)
	if err != nil {
		return err
	}
	input.warnIfEmpty()
	if c.Into != "" {
		return c.reassemble(input)
	}
	if c.languageOf(input).Name == language.Gen {
		if c.Remarks {
			return errNoRemarks
		}
		return c.assemble(input)
	}
	if c.Emit == emitSPIRV {
		return c.printSPIRV(input)
	}
	result, fault := c.compile(input)
	if fault != nil && (c.Emit != core.JSON || !errors.Is(fault, errReported)) {
		return fault
	}
	if fault != nil {
		c.spareGoodFile()
	}
	if err := c.emit(result, c.Emit); err != nil {
		return err
	}
	return fault
}

// spareGoodFile keeps a report of errors from replacing an earlier result.
func (c *compileCommand) spareGoodFile() {
	if c.holdsGoodFile() {
		fmt.Fprintf(os.Stderr, "note: %s is left as it was, and the report goes to standard output\n", c.Output)
		c.Output = "-"
	}
}

// compile prints the diagnostics. With errReported there is still a result, which lists them.
func (c *compileCommand) compile(input source) (*core.Result, error) {
	t, err := c.translate(input, c.Options)
	err = cmp.Or(c.spare(t.headers...), err)
	if err != nil {
		return &core.Result{Diagnostics: t.diagnostics}, err
	}
	result, err := core.Compile(t.ir, t.options)
	if err != nil {
		return nil, usageError{err}
	}
	if c.Remarks {
		remarks, _ := core.Remarks(t.ir, t.options) // Compile has taken these options
		result.Diagnostics = append(result.Diagnostics, remarks...)
	}
	err = input.report(result.Diagnostics)
	result.Diagnostics = slices.Insert(result.Diagnostics, 0, t.diagnostics...)
	return result, err
}

func (c *compileCommand) disassemble(binary []byte) error {
	list := run.Disassemble
	if c.Emit == core.VISA {
		list = run.Annotations
	} else if c.Emit != core.Assembly {
		return usageError{errors.New("a zebin is compiled already, and gives only --emit asm, " +
			"or with --emit visa the annotations of a dump")}
	}
	zebin, err := pickZebin(binary, c.namedTarget())
	if err != nil {
		return err
	}
	text, err := list(zebin, c.Kernel)
	if err != nil && (text == nil || c.holdsGoodFile()) {
		return err
	}
	return errors.Join(c.write(text, highlight.Gen), err)
}

// pickZebin also tells the user what an archive holds.
func pickZebin(binary []byte, target string) ([]byte, error) {
	zebin, note, err := run.PickZebin(binary, target)
	if note != "" {
		fmt.Fprintln(os.Stderr, "note:", note)
	}
	return zebin, err
}

func (o outputFlag) emit(result *core.Result, format core.Format) error {
	data, err := result.Emit(format)
	if err != nil {
		return err
	}
	return o.write(data, highlighters[format])
}
