package main

import (
	"path/filepath"
	"regexp"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/piglit"
	"github.com/genplay-dev/genplay/core/internal/testkit/ufo"
)

// trial is a launch that Intel's binary has run, and the test of a result.
type trial struct {
	launch *launch.Launch
	intel  *sim.Outcome
	check  func(*launch.Result) error
}

// launcher gives the launches of one of Intel's kernels.
type launcher func(intel *program.Program, k *program.Kernel) []trial

// guessLaunches gives the first valid launch of a kernel of ufo's.
func guessLaunches(intel *program.Program, k *program.Kernel) []trial {
	for t, err := range ufo.Trials(intel, k) {
		if err == nil {
			return []trial{{t.Launch, t.Intel, func(got *launch.Result) error { return ufo.SameBuffers(got, t.Intel.Result) }}}
		}
	}
	return nil
}

// maxSteps leaves out the cases that take the simulator minutes.
const maxSteps = 1 << 20

// casesOf gives those of a file's cases that Intel's binary passes.
func casesOf(f *piglit.File) launcher {
	return func(intel *program.Program, k *program.Kernel) (trials []trial) {
		for _, c := range f.Cases {
			if c.Launch.Kernel != k.Name {
				continue
			}
			outcome, err := sim.Run(intel, &c.Launch, sim.Options{GroupSteps: maxSteps})
			if err == nil && c.Check(outcome.Result) == nil {
				trials = append(trials, trial{&c.Launch, outcome, c.Check})
			}
		}
		return trials
	}
}

// loadLoops reads the tests in piglit's execute/ whose source has a loop.
func loadLoops(want *regexp.Regexp) (files []file, err error) {
	paths, err := corpus.Piglit.Files()
	if err != nil {
		return nil, err
	}
	loop := regexp.MustCompile(`\b(for|while)\s*\(`)
	for _, path := range paths {
		if filepath.Base(filepath.Dir(path)) != "execute" || !want.MatchString(path) {
			continue
		}
		f, err := piglit.Read(path)
		if err != nil {
			return nil, err
		}
		if f.ForOtherDevice || !loop.Match(f.Source.Text) {
			continue
		}
		if text, err := f.Source.Clang("clang-14", "-O2"); err == nil {
			files = append(files, file{path: path, source: f.Source, ir: text, launches: casesOf(f), onlyRun: true})
		} else if !isRefusal(err) {
			return nil, err
		}
	}
	return files, nil
}

// runCounts has how often each instruction of a kernel ran, over all threads and launches.
type runCounts []int64

func (p *runCounts) add(outcome *sim.Outcome) {
	if *p == nil {
		*p = make(runCounts, len(outcome.Counts))
	}
	for i, count := range outcome.Counts {
		(*p)[i] += count.Executions
	}
}

func (p runCounts) total() (sum float64) {
	for _, n := range p {
		sum += float64(n)
	}
	return sum
}

// execute runs our binary on the trials. Only a run that gives the right result counts.
func execute(ours *program.Program, trials []trial) (mine, theirs runCounts, err error) {
	for _, t := range trials {
		outcome, err := sim.Run(ours, t.launch, sim.Options{})
		if err == nil {
			err = t.check(outcome.Result)
		}
		if err != nil {
			return nil, nil, err
		}
		mine.add(outcome)
		theirs.add(t.intel)
	}
	return mine, theirs, nil
}
