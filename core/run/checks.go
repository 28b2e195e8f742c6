package run

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Checks says whether a run looks for bugs in the kernel or the shaders.
type Checks string

// The choices.
const (
	AllChecks Checks = "all"
	NoChecks  Checks = "none"
)

// Finding is a bug in the kernel. Its Kind is "race", "uninitialized", "out-of-bounds", "barrier" or "trap".
type Finding = check.Finding

// maxHistoryBytes bounds what the race detector remembers, which is 6 to 12 times the bytes that a kernel touches.
const maxHistoryBytes = 2 << 30

// pictureSteps keeps the checks of a large picture to some seconds.
const pictureSteps = 100_000_000

func (c Checks) validate() error {
	if c != "" && c != AllChecks && c != NoChecks {
		return fmt.Errorf("%w: the checks are %s or %s, not %q", ErrOptions, AllChecks, NoChecks, c)
	}
	return nil
}

func interpretAndCheck(source string, l *launch.Launch, resolved pipeline.Options, o Options) (*Result, error) {
	r, err := interpret(source, l, resolved)
	if err == nil && o.Checks != NoChecks {
		r.checkSource(source, l, resolved, o)
	}
	return r, err
}

// simulateAndCheck looks for bugs in the IR if it can, and otherwise in the machine code.
func simulateAndCheck(source string, unit *pipeline.Unit, p *program.Program, l *launch.Launch, o Options) (*Result, error) {
	// In vISA and in explicit SIMD a work-item is a whole thread, so the simulator sees all that there is to see.
	hasChannels := unit.HasShaders() || len(p.Kernels) == 1 && p.Kernels[0].SIMD > 1 && !visa.IsAssembly(source)
	if o.Checks == NoChecks || !hasChannels {
		return simulate(p, l, unit.Kernels, o)
	}
	unchecked := o
	unchecked.Checks = NoChecks
	r, err := simulate(p, l, unit.Kernels, unchecked)
	if err == nil {
		asCompiled := unit.Options
		for _, k := range p.Kernels {
			if k.Stage == nil || k.Stage.Kind == program.Compute && (l.Kernel == "" || l.Kernel == k.Name) {
				asCompiled.SIMD = k.SIMD
			}
		}
		r.checkSource(source, l, asCompiled, o)
	}
	return r, err
}

func (r *Result) checkSource(source string, l *launch.Launch, resolved pipeline.Options, o Options) {
	checked := checksource.Run(checksource.Request{
		Source: source, Unoptimized: o.Unoptimized, Options: resolved, Launch: l,
		MaxHistoryBytes: maxHistoryBytes, PictureSteps: pictureSteps, Faulted: r.Failed(),
	})
	if checked == nil {
		return
	}
	r.Findings = append([]Finding{}, checked.Findings...)
	if len(r.Findings) > 0 && r.Failed() && o.Engine == Interpreter {
		// A fault in the interpreter leaves no output.
		r.Args, r.Stdout, r.InstructionsExecuted = buffersOf(checked.Args), checked.Stdout, checked.InstructionsExecuted
		if drawn := checked.Drawing; drawn != nil {
			r.Args, r.Drawing = nil, drawnResult(drawn.Result, drawn.Buffers, drawn.Bindings, drawn.Textures, 0).Drawing
		}
	}
	if checked.SkippedPixels > 0 {
		r.add(core.Warning, diag.Errorf(diag.Pos{}, "the checks took only %d of the %d pixels, from all over the picture",
			checked.Pixels-checked.SkippedPixels, checked.Pixels).WithNote("draw a smaller one to have all checked"))
	}
	if checked.Stopped != nil && !r.Failed() {
		r.add(core.Warning, checksource.Unfinished(checked))
	}
}

// addFindings adds what the machine code has shown. The fault may be nil.
func (s simulation) addFindings(r *Result, races *sim.RaceFinder, k *program.Kernel, fault *sim.Fault) {
	lines := s.sourceLines(k)
	r.Findings = races.Findings(fault, func(index int) int {
		if index < len(lines) {
			return int(lines[index])
		}
		return 0
	})
	if races.Overflowed {
		r.add(core.Warning, diag.Errorf(diag.Pos{}, "%s", sim.OverflowWarning))
	}
}

// DiagnosticsWithFindings has an error for each finding, and then the diagnostics. It says nothing twice.
func (r *Result) DiagnosticsWithFindings() []core.Diagnostic {
	var list []core.Diagnostic
	for _, f := range r.Findings {
		if !slices.ContainsFunc(r.Diagnostics, func(d core.Diagnostic) bool { return d.Message == f.Message }) {
			list = append(list, core.Diagnostic{
				Severity: core.Error, Line: f.Line, Column: f.Column, Message: f.Message, Note: f.Note,
			})
		}
	}
	return append(list, r.Diagnostics...)
}
