package run

import (
	"errors"
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// interpret runs the source as it is written, with only the built-ins added, so that its results
// owe as little as they can to the compiler.
func interpret(source string, l *launch.Launch, options pipeline.Options) (*Result, error) {
	if visa.IsAssembly(source) {
		return nil, fmt.Errorf("%w: the interpreter runs IR, and this is vISA", ErrOptions)
	}
	unit, fault := pipeline.Optimize(source, pipeline.SourcePasses(), options)
	if fault != nil {
		return failedResult(fault), nil
	}
	execute := interpretKernel
	if unit.HasShaders() {
		execute = interpretDraw
	}
	result, err := execute(unit, l)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return failedResult(fault), nil
	}
	return result, err
}

func interpretDraw(unit *pipeline.Unit, l *launch.Launch) (*Result, error) {
	drawn, err := interp.Draw(unit.Module, unit.StageSettings, l, checksource.DrawOptions(unit, l))
	if err != nil {
		return nil, err
	}
	return drawnResult(drawn.Result, drawn.Buffers, drawn.Bindings, drawn.Textures, drawn.InstructionsExecuted), nil
}

func interpretKernel(unit *pipeline.Unit, l *launch.Launch) (*Result, error) {
	chosen, err := l.Choose(unit.KernelNames)
	if err != nil {
		return nil, err
	}
	kernel := unit.Module.Kernels()[chosen]
	if fault := unit.LostSubGroupSize(kernel); fault != nil {
		return nil, fault
	}
	result, err := interp.Run(unit.Module, l, checksource.InterpreterOptions(unit, kernel))
	if err != nil {
		return nil, err
	}
	return newResult(result), nil
}
