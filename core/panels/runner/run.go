package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
)

type result struct {
	Buffers  []buffer `json:"buffers"`
	Printed  *printed `json:"printed,omitempty"`
	Executed int64    `json:"executed"`
	Faults   []fault  `json:"faults"`
	// SIMD is the width that a kernel or a compute shader ran at, which is the size of its sub-groups.
	SIMD int `json:"simd,omitempty"`
	// Findings is absent unless the machine code was checked.
	Findings []check.Placed `json:"findings,omitzero"`
	// Counts has one for each instruction.
	Counts []count `json:"counts"`
	// Surfaces and Tables are a draw's.
	Surfaces []surface `json:"surfaces,omitempty"`
	Tables   []table   `json:"tables,omitempty"`
	// Costs, if it was asked for, is laid out as a surface with two channels: the instructions that ran for the pixel,
	// and those that its thread ran.
	Costs []byte `json:"costs,omitempty"`
}

type count struct {
	Executions int64 `json:"executions"`
	// Channels sums those that were enabled, of Width in each execution.
	Channels int64 `json:"channels"`
	Width    int   `json:"width"`
	// Masked is false if the instruction runs whichever channels are enabled.
	Masked bool `json:"masked"`
}

type fault struct {
	// Fatal is false for a warning.
	Fatal   bool   `json:"fatal"`
	Message string `json:"message"`
	// Index is the number of the instruction, and Thread says who ran it.
	Index  int    `json:"index"`
	Thread string `json:"thread"`
	// Line and Instruction stand in for Index, which is then -1, in a shader that the page does not list.
	Line        int32  `json:"line,omitempty"`
	Instruction string `json:"instruction,omitempty"`
}

// readRun reads the program and the launch of a request.
func readRun(programJSON string, f *form.Form) (*paneldata.Runnable, *launch.Launch, error) {
	var runnable paneldata.Runnable
	if err := json.Unmarshal([]byte(programJSON), &runnable); err != nil {
		return nil, nil, err
	}
	p := &runnable.Program
	p.Target = target.Lookup(runnable.Target)
	if p.Target == nil {
		return nil, nil, fmt.Errorf("there is no target named %q", runnable.Target)
	}
	l, wrong := f.Launch()
	if wrong != nil {
		return nil, nil, wrong
	}
	return &runnable, l, nil
}

func run(request runRequest) (*result, error) {
	listings = nil
	checks := request.Checks
	runnable, l, err := readRun(request.Program, &request.Launch)
	if err != nil {
		return nil, err
	}
	if l.Draw != nil {
		return runDraw(runnable, l, request.Costs)
	}
	p := &runnable.Program
	races := sim.RaceFinder{MaxHistoryBytes: maxHistoryBytes}
	listeners := checks.listeners(p, &races)
	outcome, err := sim.Run(p, l, sim.Options{Listeners: listeners})
	if outcome == nil {
		return nil, form.Blame(err)
	}

	r := &result{
		Buffers: slices.Concat(argumentBuffers(l, outcome), variableBuffers(runnable, outcome)),
		Printed: keepPrinted(outcome.Stdout), Executed: outcome.InstructionsExecuted,
	}
	if r.Buffers == nil {
		r.Buffers = []buffer{}
	}
	fatal, _ := errors.AsType[*sim.Fault](err)
	r.report(runnable, l, []*sim.Profile{outcome.Profile}, fatal)
	r.SIMD = outcome.Kernel.SIMD
	if listeners != nil {
		checks.report(r, &races)
	}
	for _, warning := range outcome.DriverWarnings {
		r.Faults = append(r.Faults, fault{Message: warning, Index: -1})
	}
	return r, nil
}

// report adds the counts of the kernel that the page lists. It lists the fault that ended the run,
// if any did, and then the warnings.
func (r *result) report(p *paneldata.Runnable, l *launch.Launch, profiles []*sim.Profile, fatal *sim.Fault) {
	r.Faults, r.Counts = []fault{}, []count{}
	for _, ran := range profiles {
		locate := func(f fault) fault {
			if origins := p.Origins[ran.Kernel.Name]; f.Index < len(origins) {
				f.Line = origins[f.Index]
				f.Instruction = string(gen.AppendInst(nil, p.Program.Target, &ran.Code[f.Index]))
				f.Index = -1
			}
			return f
		}
		if fatal != nil && (fatal.Shader == "" || fatal.Shader == ran.Kernel.Name) {
			ending := fault{Fatal: true, Message: fatal.Message, Index: fatal.Index, Thread: fatal.Where(l)}
			r.Faults = slices.Insert(r.Faults, 0, locate(ending))
		}
		// The simulator would run most illegal instructions as if they were legal.
		gpu := p.Program.Target.WithRegisters(ran.Kernel.GRFCount)
		if invalid, ok := errors.AsType[*gen.InstError](gen.Validate(gpu, ran.Instructions())); ok {
			illegal := fault{Message: "an instruction breaks a rule: " + invalid.Problem, Index: invalid.Index}
			r.Faults = append(r.Faults, locate(illegal))
		}
		for _, warning := range ran.Warnings {
			r.Faults = append(r.Faults, locate(fault{Message: warning.Message, Index: warning.Index, Thread: warning.Where(l)}))
		}
		for i, c := range ran.Counts {
			if ran.Kernel.Name == p.Kernel {
				r.Counts = append(r.Counts, count{c.Executions, c.Channels, c.Width, !ran.Code[i].Options.Has(gen.NoMask)})
			}
		}
	}
}
