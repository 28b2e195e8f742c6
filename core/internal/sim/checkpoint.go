package sim

import "slices"

// checkpoint is a run between two instructions, but for its memory, which the journal has.
type checkpoint struct {
	step    int64
	group   group
	groups  int
	threads []*savedThread
	idle    []*thread
	// quads counts those of a picture's batches before the one that is running.
	quads int
	// ran says what may run from here to the next checkpoint.
	ran *activity
}

// savedThread is a copy of a thread that has not finished. Checkpoints share it for as long as the thread does not run.
type savedThread struct {
	of *thread
	progress
	registers payload
}

// savedThreadBytes is about the size of a progress, nearly all of which is the scoreboard.
const savedThreadBytes = 26 << 10

func (s *savedThread) size() int { return savedThreadBytes + s.registers.size() }

// clone shares nothing that a running thread changes.
func (p *progress) clone() progress {
	copied := *p
	copied.quads, copied.handles = slices.Clone(p.quads), slices.Clone(p.handles)
	copied.parked, copied.activations = slices.Clone(p.parked), slices.Clone(p.activations)
	copied.deferred = slices.Clone(p.deferred)
	return copied
}

func (t *thread) allRegisters() payload {
	return t.registers(0, atGRF+t.kernel.GRFCount*t.target.GRFBytes)
}

// canSave is false while a thread has URB entries. Those are made anew for each replay, and the journal has none.
func (d *dispatch) canSave() bool {
	return !slices.ContainsFunc(d.group.unfinished, func(m team) bool { return len(m[0].handles) > 0 })
}

// save also gives the bytes of the threads that it had to copy.
func (d *dispatch) save() (c *checkpoint, copiedBytes int) {
	c = &checkpoint{step: d.steps, group: d.group, groups: d.groups, idle: slices.Clone(d.idle)}
	c.group.unfinished = slices.Clone(d.group.unfinished)
	for _, t := range slices.Concat(d.group.unfinished...) {
		if t.saved == nil {
			t.saved = &savedThread{t, t.clone(), t.allRegisters().clone()}
			copiedBytes += t.saved.size()
		}
		c.threads = append(c.threads, t.saved)
	}
	return c, copiedBytes
}

// restore makes the next batch take up the run from a checkpoint.
func (d *dispatch) restore(c *checkpoint) {
	d.steps, d.group, d.groups, d.resumes = c.step, c.group, c.groups, true
	d.group.unfinished = slices.Clone(c.group.unfinished)
	d.events.access.Block = nil
	for _, saved := range c.threads {
		if t := saved.of; t.saved != saved {
			t.progress, t.saved = saved.clone(), saved
			t.allRegisters().copyFrom(saved.registers)
		}
	}
	// The threads that were made later wait under the idle ones, so that each gets the slot that it had.
	d.idle = slices.Clone(d.slots[len(c.threads)+len(c.idle):])
	slices.Reverse(d.idle)
	d.idle = append(d.idle, c.idle...)
}

// activity is what ran in a stretch of a run. With it a search passes over the stretches that cannot hold its goal.
type activity struct {
	// firstGroup and lastGroup are serials.
	firstGroup, lastGroup int
	// threads has a bit for each index in a group, and instructions one for each of the code.
	threads, instructions bitSet
}

type bitSet []uint64

func (s bitSet) has(i int) bool { return i >= 0 && i/64 < len(s) && s[i/64]>>(i%64)&1 != 0 }

func (s *bitSet) add(i int) {
	for len(*s) <= i/64 {
		*s = append(*s, 0)
	}
	(*s)[i/64] |= 1 << (i % 64)
}

func (s bitSet) union(other bitSet) bitSet {
	if len(s) < len(other) {
		s, other = other, s
	}
	both := slices.Clone(s)
	for i, word := range other {
		both[i] |= word
	}
	return both
}

// followedBy is the activity of two stretches together.
func (a *activity) followedBy(next *activity) *activity {
	return &activity{
		firstGroup: min(a.firstGroup, next.firstGroup), lastGroup: max(a.lastGroup, next.lastGroup),
		threads: a.threads.union(next.threads), instructions: a.instructions.union(next.instructions),
	}
}
