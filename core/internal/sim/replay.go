package sim

import (
	"slices"
	"sort"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Watcher hears the events of a replay.
type Watcher struct {
	// Issue ends the replay by giving false. The instruction then has no effect.
	Issue func(*Issue) (goOn bool)
	// Access may be nil.
	Access func(*Access)
}

// replay is one in progress.
type replay struct {
	Watcher
	// from is the first step that is told, and until the first that is not run.
	from, until int64
	// nextNearby is the step from which on another checkpoint is wanted.
	nextNearby int64
}

// stopped is what a replay panics with to leave the simulator, whose state stays as it is.
type stopped struct{}

func (p *replay) issue(e *Issue) {
	if e.Step >= p.until {
		panic(stopped{})
	}
	if e.Step < p.from {
		return
	}
	if goOn := p.Issue(e); !goOn {
		panic(stopped{})
	}
}

// Play runs the steps from one to just before another again. Afterwards threads and memory stay as it left them.
func (r *Recording) Play(from, until int64, w Watcher) {
	r.play(&replay{Watcher: w, from: from, until: until, nextNearby: r.End})
}

// Approach readies the recording for replays near a step, if its checkpoint is far away.
func (r *Recording) Approach(step int64) {
	distance := step - r.StretchAt(step).Start
	if distance <= 4*closestCheckpoint {
		return
	}
	// Stopping at the step, it tells nothing.
	r.play(&replay{from: step, until: step, nextNearby: step - max(distance/nearbyRatio, 2*closestCheckpoint)})
	if extra := len(r.nearby) - maxNearby; extra > 0 {
		r.drop(func(i int) bool { return slices.Contains(r.nearby[:extra], r.checkpoints[i]) })
		r.nearby = slices.Delete(r.nearby, 0, extra)
	}
}

func (r *Recording) play(p *replay) {
	c := r.checkpoints[r.indexAt(p.from)]
	r.replay = p
	r.journal.restore(c.step)
	r.d.restore(c)
	defer func() {
		if raised := recover(); raised != nil && raised != (stopped{}) {
			panic(raised)
		}
	}()
	r.resume(c)
}

// addNearby takes a checkpoint in the stretch that a replay has started in, if one is due.
func (r *Recording) addNearby() {
	p, step := r.replay, r.d.steps
	before := r.indexAt(step)
	if step < p.nextNearby || step == r.checkpoints[before].step || step >= r.End || !r.d.canSave() {
		return
	}
	c := r.save()
	c.ran = r.checkpoints[before].ran
	r.checkpoints = slices.Insert(r.checkpoints, before+1, c)
	r.nearby = append(r.nearby, c)
	p.nextNearby = r.End
	if distance := p.until - step; distance > 4*closestCheckpoint {
		p.nextNearby = p.until - max(distance/nearbyRatio, 2*closestCheckpoint)
	}
}

// indexAt finds the checkpoint that a replay of a step starts from.
func (r *Recording) indexAt(step int64) int {
	restorable := r.checkpoints[:len(r.checkpoints)-1]
	after := sort.Search(len(restorable), func(i int) bool { return restorable[i].step > step })
	return max(after-1, 0)
}

// Stretch is the steps from one checkpoint to just before the next. It is good until the next Approach.
type Stretch struct {
	Start, End int64

	ran     *activity
	journal *journal
}

// StretchAt is the one that has a step.
func (r *Recording) StretchAt(step int64) Stretch {
	i := r.indexAt(step)
	return Stretch{r.checkpoints[i].step, r.checkpoints[i+1].step, r.checkpoints[i].ran, &r.journal}
}

// MayRunGroup is false if the group with this serial does not run in the stretch.
func (s Stretch) MayRunGroup(serial int) bool {
	return s.ran.firstGroup <= serial && serial <= s.ran.lastGroup
}

// MayRunThread is false if a thread of a group does not.
func (s Stretch) MayRunThread(serial, index int) bool {
	return s.MayRunGroup(serial) && s.ran.threads.has(index)
}

// MayRunInstruction is false if no thread runs it there.
func (s Stretch) MayRunInstruction(index int) bool { return s.ran.instructions.has(index) }

// MayWrite is false if nothing there writes these bytes of one of [Recording.Blocks].
func (s Stretch) MayWrite(block *launch.Block, offset, size int) bool {
	return s.journal.mayWrite(block, offset, size, s.End)
}

// Blocks lists the memory that has addresses: the buffers of the launch or the draw, and those of the program.
func (r *Recording) Blocks() []*launch.Block { return r.d.memory.Blocks() }
