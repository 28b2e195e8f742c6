package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core/run"
)

type linkCommand struct {
	File string `arg:"" help:"LLVM IR, OpenCL C or vISA, or - for standard input."`
	compileFlags
	languageFlags
	Base string `placeholder:"URL" default:"http://${default_addr}/" help:"Where the playground is (default: ${default})."`
}

func (c *linkCommand) Run() error {
	input, err := readSource(c.File)
	if err != nil {
		return err
	}
	if run.IsBinary([]byte(input.text)) {
		return errors.New("a link is made from a source: to share a zebin, open it in the page and press Share")
	}
	session := link.Session{Source: input.text, Target: c.Target, SIMD: c.SIMD, Kernel: c.Kernel}
	session.Options = link.OptionsOf(c.options())
	switch {
	case !c.isOpenCL(input):
		if strings.EqualFold(filepath.Ext(input.name), ".visaasm") {
			session.Language = "visa"
		}
	case c.standsAlone(input):
		session.Language = openCL
	default:
		t, err := c.translate(input, c.options())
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
