package vector_test

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

func interpret(source string, l *launch.Launch, options pipeline.Options) (*launch.Result, error) {
	linked := slices.Index(pipeline.Passes, pipeline.Lookup("link-builtins"))
	u, fault := pipeline.Optimize(source, pipeline.Passes[:linked+1], options)
	if fault != nil {
		return nil, fault
	}
	return interp.Run(u.Module, l, interp.Options{})
}

// agree compiles a kernel with every check on, and compares its run with the interpreter's of the
// source. It returns the machine instructions that were executed.
func agree(source string, l *launch.Launch, options pipeline.Options) (int64, error) {
	want, err := interpret(source, l, options)
	if err != nil {
		return 0, fmt.Errorf("interpreting the source: %w", err)
	}
	options.Check = true
	u, fault := pipeline.Compile(source, options)
	if fault != nil {
		return 0, fault
	}
	p, fault := u.Program()
	if fault != nil {
		return 0, fault
	}
	if options.Target.HasFusedEUs {
		if _, err := simulate(p, l, sim.Options{Fused: true}, want); err != nil {
			return 0, fmt.Errorf("fused: %w", err)
		}
	}
	return simulate(p, l, sim.Options{}, want)
}

func simulate(p *program.Program, l *launch.Launch, options sim.Options, want *launch.Result) (int64, error) {
	got, err := sim.Run(p, l, options)
	if err != nil {
		return 0, err
	}
	if len(got.Warnings) > 0 {
		return 0, got.Warnings[0]
	}
	for i, buffer := range want.Args {
		if buffer == nil || bytes.Equal(buffer.Data, got.Args[i].Data) {
			continue
		}
		at := 0
		for buffer.Data[at] == got.Args[i].Data[at] {
			at++
		}
		return 0, fmt.Errorf("byte %d of argument %d is %#x, want %#x", at, i, got.Args[i].Data[at], buffer.Data[at])
	}
	return got.InstructionsExecuted, nil
}
