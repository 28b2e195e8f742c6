// Package run executes a kernel or graphics shaders without a GPU: the machine code on a simulator, or
// the IR on an interpreter. It is apart from core so that a program that only compiles does not link it.
package run

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/inspect"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// Engine says what executes a kernel.
type Engine string

// The engines.
const (
	// Simulator runs the machine code, and checks it as it goes.
	Simulator Engine = "sim"
	// Interpreter runs the IR.
	Interpreter Engine = "interp"
)

// Options says how to compile and run. The zero value is a good default.
type Options struct {
	core.Options
	// Checks is AllChecks if empty.
	Checks Checks
	// Unoptimized is what a front end makes of Options.Original with no optimization. If it is set, the checks
	// look at that in place of the source, in which a bug may have been optimized away.
	Unoptimized string
	// Engine is Simulator if empty.
	Engine Engine
	// Profile asks for [Output.Profile]. It takes the simulator.
	Profile bool
	// Trace asks likewise for [Result.Trace], of the thread with this number. Threads count from 0 through the
	// work-groups, or through the shaders of a draw.
	Trace *int
}

// ErrOptions is wrapped by the errors for options that make no sense.
var ErrOptions = errors.New("wrong options")

// Source compiles LLVM IR or vISA, and runs the launch that a JSON text describes. Faults in the source and
// in the run are the result's diagnostics. The error is for wrong options, or for a launch that
// does not fit the kernel.
func Source(source string, launchJSON []byte, options Options) (*Result, error) {
	resolved, err := pipeline.Request(options.Options).Options()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOptions, err)
	}
	l, err := options.parse(launchJSON)
	if err != nil {
		return nil, err
	}
	resolved.Kernel = l.Kernel
	if l.Draw != nil {
		resolved.Kernel = "" // a shader may take another with it
	}
	if options.Engine == Interpreter {
		return interpretAndCheck(source, l, resolved, options)
	}
	unit, fault := pipeline.Compile(source, resolved)
	if fault != nil {
		return failedResult(fault), nil
	}
	p, fault := unit.Program()
	if fault != nil {
		return failedResult(fault), nil
	}
	for i, k := range p.Kernels {
		fault := cmp.Or(unit.Unresolved(p, k), unit.LostSubGroupSize(unit.Kernels[i].Func))
		if fault != nil && (len(p.Kernels) == 1 || l.Draw != nil) {
			return failedResult(fault), nil
		}
	}
	return simulateAndCheck(source, unit, p, l, options)
}

// IsBinary reports whether data starts as a zebin does, or an archive of them, which is for [PickZebin].
func IsBinary(data []byte) bool { return reader.IsELF(data) || reader.IsArchive(data) }

// PickZebin takes a target's zebin from an archive that ocloc made for several devices, with a note that says what the
// archive holds. Without a target it takes the default one's, or else the first that it can read. Any other binary
// comes back as it is, with no note.
func PickZebin(binary []byte, target string) (zebin []byte, note string, err error) {
	return reader.Pick(binary, target)
}

// Binary is like Source for a zebin, whether genplay or Intel's compiler made it. Of the options for
// compiling only Kernel applies. The error also reports a damaged binary.
func Binary(zebin, launchJSON []byte, options Options) (*Result, error) {
	l, err := options.parseForBinary(launchJSON)
	if err != nil {
		return nil, err
	}
	b, err := inspect.Open(zebin)
	if err != nil {
		return nil, err
	}
	return simulation{Program: b.Program, launch: l, options: options, sourceOf: b.SourceOf, debugLines: b.SourceLines}.run()
}

func (o Options) parseForBinary(launchJSON []byte) (*launch.Launch, error) {
	if o.Engine == Interpreter {
		return nil, fmt.Errorf("%w: the interpreter runs IR, and this is a zebin", ErrOptions)
	}
	return o.parse(launchJSON)
}

// parse reads a launch, whose kernel the options may name instead.
func (o Options) parse(launchJSON []byte) (*launch.Launch, error) {
	if o.Engine != "" && o.Engine != Simulator && o.Engine != Interpreter {
		return nil, fmt.Errorf("%w: the engines are %s and %s, not %q", ErrOptions, Simulator, Interpreter, o.Engine)
	}
	if err := o.Checks.validate(); err != nil {
		return nil, err
	}
	l, err := launch.Parse(launchJSON)
	if err != nil {
		return nil, err
	}
	l.Kernel = cmp.Or(l.Kernel, o.Kernel)
	if o.Kernel != "" && l.Kernel != o.Kernel {
		return nil, launch.Errorf("kernel", "is %q, but the options ask for %q", l.Kernel, o.Kernel)
	}
	return l, o.checkListeners()
}
