package run

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/profile"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// checkListeners refuses a profile or a trace of a run that gives no events.
func (o Options) checkListeners() error {
	if o.Engine == Interpreter && (o.Profile || o.Trace != nil) {
		return fmt.Errorf("%w: a profile or a trace is of machine code, which only the simulator runs", ErrOptions)
	}
	return nil
}

// listen gives the listeners that the options ask for, and a function that adds what they heard to the result.
func (s simulation) listen() (listeners []sim.Listener, finish func(*Result) error) {
	var profiler profile.Profiler
	if s.options.Profile {
		listeners = append(listeners, &profiler)
	}
	trace := tracer{linesOf: s.sourceLines}
	if s.options.Trace != nil {
		trace.wanted = *s.options.Trace
		listeners = append(listeners, &trace)
	}
	return listeners, func(r *Result) (err error) {
		if s.options.Profile {
			r.Profile = profiler.Report(s.sourceLines)
		}
		if s.options.Trace != nil {
			r.Trace, err = trace.finish()
		}
		return err
	}
}

// sourceLines gives the line of each of a kernel's instructions, as far as any is known.
func (s simulation) sourceLines(k *program.Kernel) (lines []int32) {
	if s.origins == nil {
		return s.debugLines(k)
	}
	for _, origin := range s.origins(k) {
		lines = append(lines, origin.Line)
	}
	return lines
}
