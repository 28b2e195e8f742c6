package main

import (
	"fmt"
	"os"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core"
)

type linkCommand struct {
	File string `arg:"" help:"LLVM IR or OpenCL C, or - for standard input."`
	compileFlags
	languageFlags
	Base string `placeholder:"URL" default:"http://${default_addr}/" help:"Where the playground is (default: ${default})."`
}

func (c *linkCommand) Run() error {
	input, err := readSource(c.File)
	if err != nil {
		return err
	}
	session := link.Session{Source: input.text, Target: c.Target, SIMD: c.SIMD, Kernel: c.Kernel}
	session.Options = link.OptionsOf(c.options())
	switch {
	case !c.isOpenCL(input):
	case c.standsAlone(input):
		session.Language = openCL
	default:
		t, err := c.translate(input, core.Options{Target: c.Target})
		if err != nil {
			return err
		}
		session.Source = t.ir
		fmt.Fprintln(os.Stderr, "note: the page has neither your headers nor your flags, so the link holds the IR that clang made")
	}
	url, err := link.To(c.Base, session)
	if err != nil {
		return err
	}
	_, err = fmt.Println(url)
	return err
}
