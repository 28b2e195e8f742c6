// Package profile listens to a run of the simulator, and says where its time would go on a GPU.
//
// It counts what happened (message.go), and estimates the cycles that one Xe-core would take over the whole launch.
// Those are the sum of three parts, so that each cycle belongs to one instruction:
//
//   - issue: the cycles for which instructions hold an execution unit, shared among the core's units (cost.go, banks.go);
//   - memory: the cycles for which messages hold the core's one port to memory (message.go);
//   - stall: the cycles that each thread waits for a result, a branch or a barrier (timeline.go), shared among the
//     threads that the core holds at once (occupancy.go), since those wait at the same time.
//
// The shaders of a draw are taken to have the core one after another.
//
// Hardware overlaps the three, and misses its caches, which the model never does. The figure is for comparing code.
package profile

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/report"
)

// Profiler is a [sim.Listener]. Its memory grows with the code and a work-group's threads, and not with the steps.
type Profiler struct {
	run *sim.Start
	// tallies has one for each instruction, once that has run.
	tallies []*tally
	// conflicts has the cycles that each instruction loses to the banks of registers.
	conflicts []int
	group     groupTimeline
	// message gathers the accesses of the latest instruction.
	message message

	bytesRead, bytesWritten int64
	// threadsRun counts those that have started, and earlier has the shaders of the draw that ran before this one.
	threadsRun int
	earlier    []Profiler
}

// tally is the sum of an instruction's executions.
type tally struct {
	cost
	report.Activity
	flops int64
	// passes counts its turns at the memory port, and stalled the cycles that threads have waited for it.
	passes, stalled int64
	sample          *report.MessageSample
}

// Start forgets any earlier run, but not an earlier shader of this one.
func (p *Profiler) Start(run *sim.Start) {
	var earlier []Profiler
	if run.NextShader {
		earlier = p.shaders()
	}
	*p = Profiler{run: run, tallies: make([]*tally, len(run.Code)), earlier: earlier}
	p.conflicts = registerConflicts(run.Target, run.Code)
	p.group.threads = make([]timeline, run.Threads)
}

// shaders has a profiler for each that has run, or the kernel's.
func (p *Profiler) shaders() []Profiler {
	if p.run == nil {
		return nil
	}
	p.endMessage()
	return append(slices.Clip(p.earlier), *p)
}

// StartGroup starts the clocks of a work-group's threads.
func (p *Profiler) StartGroup([3]int) {
	p.endMessage()
	p.group.restart()
}

// Issue counts an instruction, and moves its thread's clock on.
func (p *Profiler) Issue(e *sim.Issue) {
	p.endMessage()
	t := p.tallies[e.Index]
	if t == nil {
		t = &tally{cost: costOf(p.run.Target, e.Inst)}
		t.busy += p.conflicts[e.Index]
		p.tallies[e.Index] = t
	}
	enabled := int64(bits.OnesCount32(e.Enabled))
	t.Executed++
	t.flops += enabled * int64(t.channelFlops)
	if e.Inst.Op.HasExecSize() && !e.Inst.Options.Has(gen.NoMask) {
		t.countChannels(e, enabled)
	}
	thread := &p.group.threads[e.Thread.Index()]
	if thread.previous == nil {
		p.threadsRun++
	}
	thread.issue(t, e.Index)
	p.message.sender, p.message.thread = t, thread
}

func (t *tally) countChannels(e *sim.Issue, enabled int64) {
	in := e.Inst
	if in.Op.IsBranch() {
		// A branch's predicate says where each channel goes, and disables none.
		covered := uint32(uint64(1)<<in.ExecSize-1) << in.Channel
		enabled = int64(bits.OnesCount32(e.Thread.Active() & covered))
	}
	t.Channels += enabled
	t.ChannelSlots += int64(in.ExecSize)
	if e.Diverges() {
		t.Divergent++
	}
}

// Access adds to the running message.
func (p *Profiler) Access(a *sim.Access) {
	p.message.add(a)
	if a.Space != sim.Global {
		return
	}
	if a.Kind != sim.Store {
		p.bytesRead += int64(a.Size)
	}
	if a.Kind != sim.Load {
		p.bytesWritten += int64(a.Size)
	}
}

// Sync makes threads wait for the last to reach a barrier.
func (p *Profiler) Sync(s *sim.Sync) {
	p.group.sync(s, p.tallies[s.Issue.Index])
}

// endMessage accounts for the latest instruction's accesses, now that all are known.
func (p *Profiler) endMessage() {
	m := &p.message
	if len(m.accesses) == 0 {
		return
	}
	passes := m.count(p.run)
	m.sender.passes += int64(passes)
	m.thread.delayReply(m.sender, passes*lineBytes/p.run.Target.XeCore.PortBytes)
	m.accesses = m.accesses[:0]
}
