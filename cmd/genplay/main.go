// Command genplay compiles LLVM IR for Intel GPUs, and serves the playground.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/genplay-dev/genplay/core"
)

// Each command is a struct of its flags, with a Run method, in a file of its own.
type commands struct {
	Compile compileCommand `cmd:"" help:"Compile LLVM IR or OpenCL C to Gen code."`
	Opt     optCommand     `cmd:"" help:"Run some passes on LLVM IR, and print the result."`
	Execute runCommand     `cmd:"" name:"run" help:"Run a kernel without a GPU, and print its buffers."`
	Link    linkCommand    `cmd:"" help:"Print a link that opens a file in the playground."`
	Docs    docsCommand    `cmd:"" help:"Turn Markdown into pages with live demos."`
	Serve   serveCommand   `cmd:"" help:"Serve the playground."`
}

const description = "A compiler from LLVM IR to machine code for Intel GPUs.\n\n" +
	"It is independent: its output is not Intel's, and has never run on hardware."

// The exit statuses.
const (
	exitFault = 1
	exitUsage = 2
)

// errReported ends a command whose diagnostics have been printed.
var errReported = errors.New("the input has errors")

// usageError is a wrong flag that only the command itself could notice.
type usageError struct{ error }

func main() {
	parser := kong.Must(&commands{},
		kong.Name("genplay"),
		kong.Description(description),
		kong.Vars{
			"targets":        targetNames(),
			"default_target": core.DefaultTarget,
			"default_opencl": core.DefaultOpenCL,
			"default_addr":   defaultAddr,
		})
	context, err := parser.Parse(os.Args[1:])
	if err != nil {
		err = usageError{err}
	} else {
		err = context.Run()
	}
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		parser.Errorf("%v", err)
	}
	if errors.As(err, &usageError{}) {
		fmt.Fprintln(os.Stderr, `Run "genplay --help" for usage.`)
		os.Exit(exitUsage)
	}
	os.Exit(exitFault)
}
