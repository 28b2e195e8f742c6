package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/profile"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/tuned"
	"github.com/genplay-dev/genplay/core/internal/testkit/ufo"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// tunedChoice says which tuned kernels to measure, and how.
type tunedChoice struct {
	kernels, targets, listings              string
	heldOut, onlyCheck, ownWidth, listsEach bool
}

// measured is the run of one binary.
type measured struct {
	*sim.Outcome
	// cycles is the profile's figure for the launch, whose few threads hide little of each other's waiting.
	// fullCycles is the launch's share of the figure for one that fills an Xe-core.
	cycles, fullCycles float64
	// spills counts the executed messages to scratch memory, for spills or for private arrays.
	spills int64
}

// pair is one tuned kernel on one target, from both compilers.
type pair struct {
	kernel      *tuned.Kernel
	ours, intel measured
}

// compareTuned prints a table of the families. A kernel that fails is left out of it, and is an error at the end.
func compareTuned(c tunedChoice) error {
	wantKernel, err := regexp.Compile(c.kernels)
	if err != nil {
		return err
	}
	wantTarget, err := regexp.Compile(cmp.Or(c.targets, "tgllp|dg2|bmg"))
	if err != nil {
		return err
	}
	var failures []error
	var columns []column
	for _, t := range target.All {
		if !wantTarget.MatchString(t.Name) {
			continue
		}
		var pairs []pair
		for _, k := range tuned.All() {
			isWanted := wantKernel.MatchString(k.Name) || wantKernel.MatchString(k.Family)
			if !isWanted || k.HeldOut != c.heldOut || !k.Suits(t) {
				continue
			}
			if p, err := c.measurePair(&k, t); err != nil {
				failures = append(failures, fmt.Errorf("FAIL %s on %s: %w", k.Name, t.Name, err))
			} else {
				pairs = append(pairs, p)
			}
		}
		switch {
		case c.onlyCheck:
			fmt.Printf("%s: %d kernels give the results of Intel's binaries\n", t.Name, len(pairs))
		case len(pairs) > 0:
			columns = append(columns, column{t, pairs})
			if c.listsEach {
				printKernels(t, pairs)
			}
		}
	}
	printFamilies(columns)
	return errors.Join(failures...)
}

func (c tunedChoice) measurePair(k *tuned.Kernel, t *target.Target) (pair, error) {
	p := pair{kernel: k}
	source, err := k.Source()
	if err != nil {
		return p, err
	}
	l := k.Launch()
	p.intel, err = measureIntel(source, t, l)
	if err != nil {
		return p, fmt.Errorf("with Intel's compiler: %w", err)
	}
	ir, err := source.FrontEnd("clang-19", t)
	if err != nil {
		return p, err
	}
	request := pipeline.Request{Target: t.Name, Kernel: k.Entry, CLOptions: strings.Join(source.Options, " ")}
	if !c.ownWidth || k.AssumesWidth {
		request.SIMD = p.intel.Kernel.SIMD
		request.CLOptions += registersOption(p.intel.Kernel)
	}
	path := filepath.Join(c.listings, t.Name+"."+k.Name)
	if c.listings != "" {
		heading := fmt.Sprintf("; --target %s --kernel %s --simd %d --cl-options '%s'\n",
			t.Name, k.Entry, request.SIMD, request.CLOptions)
		if err := errors.Join(os.MkdirAll(c.listings, 0o755), os.WriteFile(path+".ll", append([]byte(heading), ir...), 0o644),
			p.intel.writeListing(path+".intel", t)); err != nil {
			return p, err
		}
	}
	p.ours, err = measureOurs(string(ir), request, l)
	if err != nil {
		return p, err
	}
	if c.listings != "" {
		err = p.ours.writeListing(path+".genplay", t)
	}
	return p, errors.Join(err, ufo.SameWithin(k.Tolerance(source), p.ours.Result, p.intel.Result))
}

// registersOption asks for the register file that Intel's kernel has.
func registersOption(k *program.Kernel) string {
	if k.GRFCount == target.LargeGRFCount {
		return " -cl-intel-large-grf-kernel " + k.Name
	}
	return " -cl-intel-regular-grf-kernel " + k.Name
}

func measureIntel(source corpus.Source, t *target.Target, l *launch.Launch) (measured, error) {
	binary, err := source.Ocloc(t)
	if err != nil {
		return measured{}, err
	}
	p, err := reader.Read(binary)
	if err != nil {
		return measured{}, err
	}
	m, err := profileRun(p, l)
	if err != nil {
		return m, err
	}
	return m, checkTelling(l, m.Result)
}

// checkTelling refuses a result that a wrong program might give too: no change, or a NaN.
func checkTelling(l *launch.Launch, result *launch.Result) error {
	changed := false
	for i, buffer := range result.Args {
		if buffer == nil {
			continue
		}
		changed = changed || !slices.Equal(buffer.Data, l.Args[i].Data)
		for at := 0; buffer.Type.IsFloat() && at < len(buffer.Data)/buffer.Type.Size(); at++ {
			if math.IsNaN(buffer.Type.Float(buffer.Type.Bits(buffer.Data, at))) {
				return fmt.Errorf("element %d of argument %d is not a number", at, i)
			}
		}
	}
	if !changed {
		return errors.New("no buffer changes")
	}
	return nil
}

func measureOurs(ir string, request pipeline.Request, l *launch.Launch) (measured, error) {
	options, err := request.Options()
	if err != nil {
		return measured{}, err
	}
	options.DropOthers = true
	u, fault := pipeline.Compile(ir, options)
	if fault != nil {
		return measured{}, fault
	}
	p, fault := u.Program()
	if fault != nil {
		return measured{}, fault
	}
	return profileRun(p, l)
}

func profileRun(p *program.Program, l *launch.Launch) (measured, error) {
	var profiler profile.Profiler
	outcome, err := sim.Run(p, l, sim.Options{Listeners: []sim.Listener{&profiler}})
	if err != nil {
		return measured{}, err
	}
	r := profiler.Report(nil)
	m := measured{Outcome: outcome, cycles: float64(r.Cycles)}
	for _, in := range r.Instructions {
		if in.PrivateLines > 0 {
			m.spills += in.Executed
		}
	}

	// The profile shares issue among the busy execution units, and stalls among the resident threads.
	groupSize := 1
	for _, size := range l.Local {
		groupSize *= size
	}
	threads, units := (groupSize+outcome.Kernel.SIMD-1)/outcome.Kernel.SIMD, p.Target.XeCore.EUs
	resident, full := min(r.Occupancy.Groups, r.Occupancy.Launched)*threads, r.Occupancy.Groups*threads
	m.fullCycles = r.Parts.Issue*float64(min(resident, units))/float64(min(full, units)) + r.Parts.Memory +
		r.Parts.Stall*float64(resident)/float64(full)
	return m, nil
}

func (m measured) writeListing(path string, t *target.Target) error {
	var runs runCounts
	runs.add(m.Outcome)
	return writeListing(path, t, m.Instructions(), runs)
}
