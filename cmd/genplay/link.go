package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/docs"
	"github.com/genplay-dev/genplay/cmd/genplay/internal/link"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/panels"
	"github.com/genplay-dev/genplay/core/run"
)

const linkHoldsIR = "note: the page would not find the same headers, so the link holds the IR that the front end made"

type linkCommand struct {
	File string `arg:"" help:"A source, or - for standard input."`
	Emit string `enum:"url,element" default:"url" help:"What to print: url, or element for the HTML of a live demo."`
	Show string `placeholder:"OUTPUT" help:"What a demo shows: asm (default), visa, ir, metadata, buffers, or a pass's IR."`
	compileFlags
	languageFlags
	Base string `placeholder:"URL" default:"http://${default_addr}/" help:"Where the playground is (default: ${default})."`
}

// Validate is called by kong.
func (c *linkCommand) Validate() error {
	if c.Show != "" && c.Emit != "element" {
		return errors.New("--show is for a demo: add --emit element")
	}
	return c.compileFlags.Validate()
}

func (c *linkCommand) Run() error {
	data, err := readInput(c.File, &c.languageFlags, &c.compileFlags)
	if err != nil {
		return err
	}
	input, err := decodeSource(c.File, data)
	if err != nil {
		return err
	}
	if run.IsBinary([]byte(input.text)) {
		return errors.New("a link is made from a source: to share a zebin, open it in the page and press Share")
	}
	session := link.NewSession(input.text, c.languageOf(input), c.Options)
	suitsPage := c.pack(input, c.Options, &session)
	if !suitsPage {
		t, err := c.translate(input, c.Options)
		if err != nil {
			return err
		}
		session = link.NewSession(t.ir, language.Default(), c.Options)
		fmt.Fprintln(os.Stderr, linkHoldsIR)
	}
	// A source can include any file, and a link does not show what it gives away.
	if names := slices.Sorted(maps.Keys(session.Headers)); len(names) > 0 {
		fmt.Fprintf(os.Stderr, "note: the link also holds the text of %s\n", strings.Join(names, ", "))
	}
	if c.Emit == "element" {
		return c.printElement(input, session, suitsPage)
	}
	url, err := link.To(c.Base, session)
	if err != nil {
		return err
	}
	_, err = fmt.Println(url)
	return err
}

// printElement compiles the session as the page would, since a demo carries its output.
func (c *linkCommand) printElement(input source, session link.Session, suitsPage bool) error {
	t, list := translation{ir: session.Source, options: c.Options}, panels.List
	switch {
	case c.languageOf(input).Name == language.Gen:
		list = docs.ListAssembly
	case suitsPage:
		var err error
		t, err = c.translate(input, c.Options)
		if err != nil {
			return err
		}
	default:
		input = source{name: input.name + " as IR", text: session.Source}
	}
	listing, diagnostics := list(t.ir, t.options, panels.View{Show: c.Show})
	if err := input.report(diagnostics); err != nil {
		return err
	}
	_, err := fmt.Println(link.Element(c.Base, session, c.Show, listing))
	return err
}
