package main

import (
	"fmt"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
)

type linkCommand struct {
	File string `arg:"" help:"LLVM IR, or - for standard input."`
	targetFlags
	Base string `placeholder:"URL" default:"http://${default_addr}/" help:"Where the playground is (default: ${default})."`
}

func (c *linkCommand) Run() error {
	input, err := readSource(c.File)
	if err != nil {
		return err
	}
	url, err := link.To(c.Base, link.Session{Source: input.text, Target: c.Target, SIMD: c.SIMD, Kernel: c.Kernel})
	if err != nil {
		return err
	}
	_, err = fmt.Println(url)
	return err
}
