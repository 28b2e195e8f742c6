package sim

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// turnSteps is how long a thread runs before the others get a turn, so that one may spin on a lock.
const turnSteps = 1 << 13

// group is the state of the running work-group. It has all that decides whose turn is next, so that a run
// can be taken up again in its middle (recording.go).
type group struct {
	id [3]int
	// serial counts the groups that the kernel or the shader has run before, and position those of the same batch.
	serial, position int
	// barriers starts with the work-group's own.
	barriers [maxBarriers]arrivals

	started int
	// unfinished has the teams that have started. They take turns in rounds, and next indexes the one that is due.
	unfinished []team
	next       int
	// These are steps of the run: where the group and the round began, and where the group must have ended.
	start, roundStart, limit int64
	// turnEnd is the step at which the present turn ends, or 0 between two.
	turnEnd int64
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
		id: id, serial: d.groups, position: position, nextDryRun: firstDryRun, unfinished: d.group.unfinished[:0],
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
	for g.started < d.threads || len(g.unfinished) > 0 {
		d.recording.offerCheckpoint()
		if g.turnEnd == 0 {
			d.startTurn()
		}
		d.continueTurn()
	}
}

// startTurn gives each thread its first before any has a second. One that ends in it leaves its registers to the
// next, so most groups need only one set.
func (d *dispatch) startTurn() {
	g := &d.group
	switch {
	case g.started < d.threads:
		g.unfinished = append(g.unfinished, d.startTeam())
	case g.next == len(g.unfinished):
		d.startRound()
	}
	g.turnEnd = min(d.steps+turnSteps, g.limit)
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

// continueTurn runs the team that is due to the end of its turn, or in a recording to the next chance of a checkpoint.
func (d *dispatch) continueTurn() {
	g := &d.group
	m, until := g.unfinished[g.next], g.turnEnd
	if d.recording != nil {
		until = min(until, d.steps+closestCheckpoint)
		for _, t := range m {
			t.saved = nil
		}
	}
	switch status := m.run(until); {
	case status == finished:
		d.idle = append(d.idle, m...)
		g.unfinished, g.turnEnd = slices.Delete(g.unfinished, g.next, g.next+1), 0
	case d.steps >= g.limit:
		m[0].failAtLimit()
	case status == blocked || d.steps >= g.turnEnd:
		g.next, g.turnEnd = g.next+1, 0
	}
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
