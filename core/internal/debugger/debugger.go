// Package debugger moves about in a recorded run, and describes the moment at which it stops.
//
// A moment is a step: one instruction of one thread, just before it runs. A move (move.go) is a search for the next or
// the last step of some kind, and moment.go, operands.go, registers.go and memory.go say what is there. values.go adds
// the source's variables. Each of them replays a short stretch of the run, so no answer depends on an earlier one.
package debugger

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// Debugger has one run.
type Debugger struct {
	run    *sim.Recording
	launch *launch.Launch
	// origins has the source line of each instruction, or 0.
	origins []int32
	// startsLine marks the instructions at which a breakpoint on their line stops.
	startsLine []bool
	// flags lists those that the code names.
	flags []gen.Flag

	// fault is where the run's happened, if it had one.
	fault position
	// latest is the last stop, which the next move nearly always starts from.
	latest position
	values *valueWatcher
}

// position is a step, with who runs what at it.
type position struct {
	step int64
	threadID
	index int
}

// threadID tells a thread from all others of the run: by its group's serial, and its index there.
type threadID struct{ group, thread int }

func idOf(t sim.Thread) threadID { return threadID{t.GroupSerial(), t.Index()} }

func positionOf(e *sim.Issue) position { return position{e.Step, idOf(e.Thread), e.Index} }

// New records a run. origins has the source line of each instruction of the kernel that l names, and may be empty.
func New(p *program.Program, l *launch.Launch, origins []int32) (*Debugger, error) {
	run, err := sim.Record(p, l)
	if err != nil {
		return nil, err
	}
	d := &Debugger{run: run, launch: l, origins: make([]int32, len(run.Code)), latest: position{step: -1}}
	copy(d.origins, origins)
	d.findLineStarts()
	d.findFlags()
	d.fault = d.findFault()
	return d, nil
}

// findLineStarts marks each line's first instruction in each basic block. The scheduler interleaves lines, and a
// breakpoint would otherwise stop several times in one pass.
func (d *Debugger) findLineStarts() {
	code := d.run.Code
	startsBlock := make([]bool, len(code)+1)
	for i := range code {
		in := &code[i]
		if !in.Op.IsBranch() {
			continue
		}
		startsBlock[i+1] = true
		for _, label := range []int32{in.JIP, in.UIP}[:in.NumLabels()] {
			if 0 <= label && int(label) < len(code) {
				startsBlock[label] = true
			}
		}
	}
	d.startsLine = make([]bool, len(code))
	seen := map[int32]bool{}
	for i := range code {
		if startsBlock[i] {
			clear(seen)
		}
		if line := d.lineAt(i); line > 0 && !seen[line] {
			seen[line], d.startsLine[i] = true, true
		}
	}
}

// lineAt is the line that stepping takes an instruction to be on. A join only borrows that of what follows it.
func (d *Debugger) lineAt(index int) int32 {
	if op := d.run.Code[index].Op; op == gen.Join || op == gen.Endif {
		return 0
	}
	return d.origins[index]
}

// positionAt takes a step that lies outside the run for the nearest one.
func (d *Debugger) positionAt(step int64) position {
	step = min(max(step, d.run.First), d.run.End-1)
	if step == d.latest.step {
		return d.latest
	}
	d.run.Approach(step)
	found, _ := d.forward(step, goal{})
	return found
}

// goal is what a search looks for. Either function may be nil, and then allows anything.
type goal struct {
	// mayBeIn spares the replay of a stretch.
	mayBeIn func(sim.Stretch) bool
	isAt    func(*sim.Issue) bool
}

// in is the goal within one thread.
func (g goal) in(id threadID) goal {
	return goal{
		mayBeIn: func(s sim.Stretch) bool { return s.MayRunThread(id.group, id.thread) && g.allows(s) },
		isAt:    func(e *sim.Issue) bool { return idOf(e.Thread) == id && g.accepts(e) },
	}
}

func (g goal) allows(s sim.Stretch) bool { return g.mayBeIn == nil || g.mayBeIn(s) }

func (g goal) accepts(e *sim.Issue) bool { return g.isAt == nil || g.isAt(e) }

// forward finds the first step from one on.
func (d *Debugger) forward(from int64, g goal) (at position, found bool) {
	for !found && from < d.run.End {
		stretch := d.run.StretchAt(from)
		if g.allows(stretch) {
			d.run.Play(from, stretch.End, sim.Watcher{Issue: func(e *sim.Issue) bool {
				if g.accepts(e) {
					at, found = positionOf(e), true
				}
				return !found
			}})
		}
		from = stretch.End
	}
	return at, found
}

// backward finds the last step before one.
func (d *Debugger) backward(before int64, g goal) (at position, found bool) {
	for !found && before > d.run.First {
		stretch := d.run.StretchAt(before - 1)
		if g.allows(stretch) {
			d.run.Play(stretch.Start, before, sim.Watcher{Issue: func(e *sim.Issue) bool {
				if g.accepts(e) {
					at, found = positionOf(e), true
				}
				return true
			}})
		}
		before = stretch.Start
	}
	return at, found
}

// findFault gives the faulting thread's last step, or its last at the instruction that is blamed: an assert fails long
// before the run ends, and a read past an end is a fault only once its bytes are used. Without a fault the step is -1.
func (d *Debugger) findFault() position {
	f := d.run.Fault
	if f == nil {
		return position{step: -1}
	}
	last := d.positionAt(d.run.End - 1)
	id := threadID{last.group, f.Thread}
	if f.Place == "" {
		groups := d.run.Range.Groups()
		id.group = (f.Group[2]*groups[1]+f.Group[1])*groups[0] + f.Group[0]
	}
	// These are raised at an instruction that the thread has yet to run, though it may have run it before.
	isAhead := f.Kind == sim.StuckBarrier || f.Kind == sim.Illegal || f.Kind == sim.StepLimit
	if !isAhead {
		blamed := d.atAny(func(index int) bool { return index == f.Index })
		if at, found := d.backward(d.run.End, blamed.in(id)); found {
			return at
		}
	}
	if at, found := d.backward(d.run.End, goal{}.in(id)); found {
		return at
	}
	return last
}

// atAny is the goal of any instruction that passes a test.
func (d *Debugger) atAny(isWanted func(index int) bool) goal {
	var list []int
	wanted := make([]bool, len(d.run.Code))
	for index := range wanted {
		if isWanted(index) {
			list, wanted[index] = append(list, index), true
		}
	}
	return goal{
		mayBeIn: func(s sim.Stretch) bool { return slices.ContainsFunc(list, s.MayRunInstruction) },
		isAt:    func(e *sim.Issue) bool { return wanted[e.Index] },
	}
}
