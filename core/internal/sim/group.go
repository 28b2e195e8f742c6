package sim

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// turnSteps is how long a thread runs before the others get a turn, so that one may spin on a lock.
const turnSteps = 1 << 13

// group is the state of the running work-group. It has all that decides whose turn is next, so that a run
// can be taken up again between any two turns (recording.go).
type group struct {
	id [3]int
	// serial counts the groups that the kernel or the shader has run before, and position those of the same batch.
	serial, position int
	// barriers starts with the work-group's own.
	barriers [maxBarriers]arrivals

	// started counts the threads that have had their first turn.
	started int
	// unfinished has the teams that need more turns. They take them in rounds, and next indexes the one that is due.
	unfinished []team
	next       int
	// These are steps of the run: where the group and the round began, and where the group must have ended.
	start, roundStart, limit int64
	// nextDryRun is the number of the group's steps after which its loops are looked at again.
	nextDryRun int64
}

// team is the threads that share an instruction pointer: one, or a fused pair.
type team []*thread

// status is why a team stopped running.
type status uint8

const (
	preempted status = iota
	blocked
	finished
)

// runBatch runs groups one after another. enter readies the one at a position, and gives its ID if there is one.
func (d *dispatch) runBatch(enter func(position int) (id [3]int, exists bool)) {
	position := 0
	if d.resumes {
		d.resumes = false
		enter(d.group.position)
		d.finishGroup()
		position = d.group.position + 1
	}
	for ; ; position++ {
		id, exists := enter(position)
		if !exists {
			return
		}
		d.startGroup(id, position)
		d.finishGroup()
	}
}

func (d *dispatch) startGroup(id [3]int, position int) {
	d.group = group{
		id: id, serial: d.groups, position: position, nextDryRun: firstDryRun,
		start: d.steps, roundStart: -1, limit: min(d.steps+d.GroupSteps, d.GroupSteps*groupsAtLimit),
	}
	d.groups++
	d.resetArea(d.local)
	if d.events != nil {
		d.events.tellGroup(id)
	}
}

func (d *dispatch) finishGroup() {
	g := &d.group
	// A thread that ends in its first turn leaves its registers to the next, so most groups need only one set.
	for g.started < d.threads {
		d.recording.betweenTurns()
		m := d.startTeam()
		if done := d.turn(m); !done {
			g.unfinished = append(g.unfinished, m)
			g.next++
		}
	}
	for len(g.unfinished) > 0 {
		d.recording.betweenTurns()
		if g.next == len(g.unfinished) {
			d.startRound()
		}
		if done := d.turn(g.unfinished[g.next]); done {
			g.unfinished = slices.Delete(g.unfinished, g.next, g.next+1)
		} else {
			g.next++
		}
	}
}

// startTeam starts the group's next thread, and its partner if it has one.
func (d *dispatch) startTeam() team {
	index, count := d.group.started, d.threads
	lead := d.startThread(d.inOrder(index, count))
	m := append(team(lead.members[:0]), lead)
	if d.Fused && index+1 < count {
		m = append(m, d.startThread(d.inOrder(index+1, count)))
		m[0].partner, m[1].partner = m[1], m[0]
	}
	d.group.started += len(m)
	return m
}

// startRound ends the run if the group can be seen never to finish.
func (d *dispatch) startRound() {
	g := &d.group
	if d.steps == g.roundStart { // every thread that is left waits at the barrier
		g.unfinished[0][0].failAtBarrier()
	}
	if steps := d.steps - g.start; steps >= g.nextDryRun {
		d.failIfEndless(g.unfinished, steps)
		g.nextDryRun = 4 * steps
	}
	g.roundStart, g.next = d.steps, 0
}

// turn lets a team run for a while, and reports whether it has finished.
func (d *dispatch) turn(m team) (done bool) {
	for _, t := range m {
		t.saved = nil
	}
	status := m.run(min(d.steps+turnSteps, d.group.limit))
	if status == finished {
		d.idle = append(d.idle, m...)
		return true
	}
	if d.steps >= d.group.limit {
		m[0].failAtLimit()
	}
	return false
}

func (t *thread) failAtLimit() {
	whole, part, advice := "run", "work-group", "a smaller range"
	if t.shader != nil {
		whole, part, advice = "draw", "shader", "a smaller one"
	}
	if t.steps >= t.GroupSteps*groupsAtLimit {
		t.fail(StepLimit, "the %s reached its step limit of %d instructions; try %s", whole, t.GroupSteps*groupsAtLimit, advice)
	}
	t.fail(StepLimit, "the %s reached its step limit of %d instructions; is this loop endless?", part, t.GroupSteps)
}

// run executes instructions until the team ends, has to wait, or the run's steps reach limit.
func (m team) run(limit int64) status {
	lead := m[0]
	d := lead.dispatch
	for d.steps < limit {
		pc := lead.pc
		o := d.ops[pc]
		if o == nil {
			o = lead.prepare()
			d.ops[pc] = o
		}
		if o.waitsAtBarrier && slices.ContainsFunc(m, func(t *thread) bool { return t.isHeld(o) }) {
			return blocked
		}
		for _, t := range m {
			t.step(o)
		}
		next := pc + 1
		if o.isBranch {
			next = m.branch(o)
		} else if o.Options.Has(gen.EOT) {
			return finished
		}
		if next < 0 || next >= len(d.ops) {
			lead.fail(Illegal, "the thread runs past the end of the code")
		}
		for _, t := range m {
			t.pc = next
			if next != pc+1 {
				t.board.drainPipes()
			}
		}
	}
	return preempted
}

// step does all of an instruction but its effect on the flow of control.
func (t *thread) step(o *op) {
	if len(t.parked) > 0 {
		t.wake(t.pc)
	}
	mask, unknown := t.enabled(o)
	count := &t.counts[t.pc]
	count.Executions++
	count.Channels += int64(bits.OnesCount32(mask))
	t.steps++

	if o.isDynamic {
		o = t.resolve(o, mask|unknown)
	}
	if t.events != nil {
		t.events.tellIssue(t, o, mask)
	}
	if t.Errata {
		t.checkErrata(o, mask)
	}
	if t.target.HasScoreboard {
		t.issue(o)
	}
	if o.execute != nil {
		o.execute(t, o, mask, unknown)
	}
}
