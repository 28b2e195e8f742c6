package check

// Two accesses race unless one happens before the other. This file keeps that relation, with vector clocks.
//
// Work-groups run one after another, and only the members of the running one have clocks. A member counts its own
// time, which moves on at each fence and barrier. A barrier gathers, for each member that arrives, the time up to which
// its accesses are published, and each member that leaves takes that list as its clock. They all share one list, so a
// barrier costs a step for each member, and not the square of that.
//
// A write is published by a fence on its memory, as the language has it. A read needs no fence: the kernel that copies
// a buffer to local memory, waits at barrier(CLK_LOCAL_MEM_FENCE) and overwrites the buffer is common, and safe.
//
// Atomics order other accesses if a fence comes before the one that writes, and another after the one that reads.
// Of the atomic variable that carried the news only the space is kept, since a local one tells nothing to other groups.
// That can miss a race, but it cannot invent one, and it keeps the memory that is needed from growing with the run.

// Space is a memory that fences name.
type Space uint8

// The spaces.
const (
	Local Space = iota
	Global
)

// spaces is a set of them.
type spaces uint8

func only(space Space) spaces { return 1 << space }

func (s spaces) has(space Space) bool { return s&only(space) != 0 }

// moment has a member's time for its writes to each Space, and then for its reads.
type moment [3]uint32

const readsColumn = 2

func (m *moment) include(other moment) {
	*m = moment{max(m[0], other[0]), max(m[1], other[1]), max(m[2], other[2])}
}

// member is a work-item or a thread of the running group.
type member struct {
	now uint32
	// fenced is its time at its last fences.
	fenced moment
	// clock is the last barrier that it left, or nil.
	clock *Gathering
	// observed has the spaces in which it has read an atomic variable, and acquired those for which a fence has followed.
	observed, acquired spaces
}

// Gathering is one opening of a barrier. The zero value is one at which nobody has arrived.
type Gathering struct {
	// known has, for each member, the time before which its accesses are ordered before whoever leaves.
	known    []moment
	acquired spaces
	// included is the latest clock that known has taken in.
	included *Gathering
}

func (g *Gathering) include(clock *Gathering) {
	if clock == nil || clock == g.included {
		return
	}
	for i, known := range clock.known {
		g.known[i].include(known)
	}
	g.included, g.acquired = clock, g.acquired|clock.acquired
}

// Fence publishes a member's earlier writes to a space, to whoever it next meets.
func (d *Detector) Fence(who int, space Space) {
	m := &d.members[who]
	m.now++
	m.fenced[space], m.fenced[readsColumn] = m.now, m.now
	m.acquired |= m.observed
}

// FenceAll is a Fence on every space.
func (d *Detector) FenceAll(who int) {
	d.Fence(who, Local)
	d.Fence(who, Global)
}

// Arrive counts a member in at a barrier.
func (d *Detector) Arrive(g *Gathering, who int) {
	m := &d.members[who]
	m.now++
	if g.known == nil {
		g.known = make([]moment, len(d.members))
	}
	g.include(m.clock)
	g.known[who].include(moment{m.fenced[Local], m.fenced[Global], m.now})
	g.acquired |= m.acquired
	if m.clock != nil {
		m.clock.included = nil // or each barrier would keep all the earlier ones alive
	}
}

// Leave lets a member go on from a barrier that has opened. It must have met no others since it arrived.
func (d *Detector) Leave(g *Gathering, who int) {
	m := &d.members[who]
	m.clock, m.acquired = g, m.acquired|g.acquired
}

// LeaveLater is Leave for a barrier in two halves, between which a member may have met others.
func (d *Detector) LeaveLater(g *Gathering, who int) {
	if clock := d.members[who].clock; clock != nil && clock != g.included {
		both := &Gathering{known: make([]moment, len(d.members))}
		both.include(g)
		both.include(clock)
		both.included = nil
		g = both
	}
	d.Leave(g, who)
}

// Synchronize follows an atomic operation on a region, which may order other accesses.
func (d *Detector) Synchronize(r *Region, who int, reads, writes bool) {
	m := &d.members[who]
	if reads {
		m.observed |= only(r.space)
		if r.space == Local {
			m.observed |= d.releasedInGroup.acquired
		}
	}
	hasNews := m.fenced[readsColumn] != 0 || m.clock != nil
	switch {
	case !writes || !hasNews:
	case r.space == Local:
		d.releaseInGroup(who)
	default:
		d.release(who)
	}
}

// publish adds what a member has fenced, and what it knows of others.
func (g *Gathering) publish(who int, m *member) {
	g.include(m.clock)
	g.known[who].include(m.fenced)
}

// releaseInGroup tells those of the member's own group who acquire later.
func (d *Detector) releaseInGroup(who int) {
	d.releasedInGroup.publish(who, &d.members[who])
	d.releasedInGroup.acquired |= d.members[who].acquired
	d.isPassedOn = false
}

// release tells all who acquire later.
func (d *Detector) release(who int) {
	m := &d.members[who]
	group := (d.firstActor - 1) / uint32(len(d.members))
	released := d.released[group]
	if released == nil {
		released = &Gathering{known: make([]moment, len(d.members))}
		d.released[group] = released
		d.held += momentBytes * len(d.members)
	}
	released.publish(who, m)
	if m.acquired.has(Local) && !d.isPassedOn {
		for i, known := range d.releasedInGroup.known {
			released.known[i].include(known)
		}
		d.isPassedOn = true
	}
}

// happensBefore reports whether an earlier access is ordered before what a member does now.
func (d *Detector) happensBefore(earlier record, column int, space Space, who int) bool {
	m := &d.members[who]
	switch other := earlier.actor - d.firstActor; {
	case other == uint32(who):
		return true
	case other < uint32(len(d.members)):
		if m.clock != nil && earlier.time < m.clock.known[other][column] {
			return true
		}
		if m.acquired.has(Local) && earlier.time < d.releasedInGroup.known[other][column] {
			return true
		}
	case earlier.actor == nobody || space == Local: // each group has local memory of its own
		return true
	}
	return m.acquired.has(Global) && d.isReleased(earlier, column)
}

func (d *Detector) isReleased(earlier record, column int) bool {
	group, who := d.split(earlier.actor)
	released := d.released[uint32(group)]
	return released != nil && earlier.time < released.known[who][column]
}
