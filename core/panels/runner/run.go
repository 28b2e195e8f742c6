package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/panels"
)

type result struct {
	Buffers  []buffer `json:"buffers"`
	Stdout   string   `json:"stdout"`
	Executed int64    `json:"executed"`
	Faults   []fault  `json:"faults"`
	// Counts has one for each instruction.
	Counts []count `json:"counts"`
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
}

func run(programJSON string, f *form.Form) (*result, error) {
	var runnable panels.Runnable
	if err := json.Unmarshal([]byte(programJSON), &runnable); err != nil {
		return nil, err
	}
	p := &runnable.Program
	if p.Target = target.Lookup(runnable.Target); p.Target == nil {
		return nil, fmt.Errorf("there is no target named %q", runnable.Target)
	}
	l, wrong := f.Launch()
	if wrong != nil {
		return nil, wrong
	}
	outcome, err := sim.Run(p, l, sim.Options{})
	if outcome == nil {
		return nil, blameField(err)
	}

	r := &result{
		Buffers: slices.Concat(argumentBuffers(l, outcome), variableBuffers(&runnable, outcome)),
		Stdout:  outcome.Stdout, Executed: outcome.InstructionsExecuted, Faults: faults(p, l, outcome, err),
	}
	if r.Buffers == nil {
		r.Buffers = []buffer{}
	}
	for i, c := range outcome.Counts {
		r.Counts = append(r.Counts, count{c.Executions, c.Channels, c.Width, !outcome.Code[i].Options.Has(gen.NoMask)})
	}
	return r, nil
}

// faults lists the one that ended the run, if any did, and then the warnings.
func faults(p *program.Program, l *launch.Launch, outcome *sim.Outcome, err error) []fault {
	list := []fault{}
	add := func(fatal bool, f *sim.Fault) {
		thread := fmt.Sprintf("thread %d of work-group %v", f.Thread, f.Group[:len(l.Global)])
		list = append(list, fault{fatal, f.Message, f.Index, thread})
	}
	if f, ok := errors.AsType[*sim.Fault](err); ok {
		add(true, f)
	}
	// The simulator would run most illegal instructions as if they were legal.
	if invalid, ok := errors.AsType[*gen.InstError](gen.Validate(p.Target, outcome.Instructions())); ok {
		list = append(list, fault{Message: "an instruction breaks a rule: " + invalid.Problem, Index: invalid.Index})
	}
	for _, warning := range outcome.Warnings {
		add(false, warning)
	}
	return list
}

var launchError = regexp.MustCompile(`(?s)^launch (global|local|offset|args\[\d+\])\S*: (.*)`)

// blameField ties an error of [launch.Launch.Check] to the field of the form that it names.
func blameField(err error) error {
	match := launchError.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	if strings.HasPrefix(match[1], "args") {
		match[1] += ".values"
	}
	return &form.Error{Field: match[1], Message: match[2]}
}
