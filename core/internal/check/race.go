package check

import (
	"bytes"
	"slices"
)

// Each cell of memory remembers two accesses of each kind: the latest, and the oldest that is not ordered before it.
// Whoever comes next differs from one of the two, so a race is seen in whatever order the members ran.
//
// Cells come in pages, which are made when first touched, one kind at a time. A cell is four bytes until an access
// to its page needs less.

// Operation is what an access does.
type Operation uint8

// The operations.
const (
	Read Operation = iota
	Write
	AtomicRead
	AtomicWrite // or a read and a write at once
	numOperations
)

// Verb is for a message, as in "work-item 3 reads it".
func (op Operation) Verb() string {
	return [...]string{"reads", "writes", "atomically reads", "atomically updates"}[op]
}

// conflicting lists what each operation races with.
var conflicting = [numOperations][]Operation{
	Read:        {Write, AtomicWrite},
	Write:       {Write, Read, AtomicWrite, AtomicRead},
	AtomicRead:  {Write},
	AtomicWrite: {Write, Read},
}

// column is the part of a moment that orders an operation.
func (op Operation) column(space Space) int {
	if op == Read || op == AtomicRead {
		return readsColumn
	}
	return int(space)
}

// Access is one member's access to a Region.
type Access struct {
	Operation    Operation
	Offset, Size int
	// Member makes the access. It is remembered as Owner's, who is another only for an asynchronous copy.
	Member, Owner int
	// Site is the engine's number for the place in the code. It is below 1<<31.
	Site uint32
	// Before and After are the bytes that a Write finds and leaves.
	Before, After []byte
}

// Conflict is the earlier access of a race.
type Conflict struct {
	Operation     Operation
	Offset        int
	Group, Member int
	Site          uint32
	// Unfenced says that a barrier lies between the two, but does not order this memory.
	Unfenced bool
}

// record is an access as a cell remembers it. An actor is a member of some group, numbered through the launch.
type record struct{ actor, time, site uint32 }

const (
	nobody = 0
	// agreed, in a write's site, says that several members wrote this value with nothing to order them. In a read's,
	// it says that the reader had written the value.
	agreed = 1 << 31

	pageBytes   = 1024
	wordShift   = 2
	cellBytes   = 24
	momentBytes = 12
)

type cell struct{ latest, oldest record }

type page struct {
	// shift is the logarithm of the bytes in a cell.
	shift uint
	cells [numOperations][]cell
}

// Region is a buffer, a variable, or all of local memory.
type Region struct {
	space Space
	pages []*page
}

// NewRegion gives one that nobody has touched.
func NewRegion(space Space, size int) *Region {
	return &Region{space, make([]*page, (size+pageBytes-1)/pageBytes)}
}

// Detector finds the races of one launch.
type Detector struct {
	members []member
	// firstActor is member 0 of the running group.
	firstActor uint32
	// released has what each group has published through global atomics, and releasedInGroup what the running one
	// has through local ones. isPassedOn says that the first has all of the second.
	released        map[uint32]*Gathering
	releasedInGroup Gathering
	isPassedOn      bool
	// writers has, for a cell whose write is agreed, a bit for each member of the running group that took part.
	writers map[*cell][]uint64
	held    int
}

// NewDetector is for groups of so many members.
func NewDetector(members int) *Detector {
	return &Detector{members: make([]member, members), released: map[uint32]*Gathering{}, writers: map[*cell][]uint64{}}
}

// HeldBytes is about how much memory the detector has taken.
func (d *Detector) HeldBytes() int { return d.held }

// StartGroup begins the group with this number.
func (d *Detector) StartGroup(number int) {
	clear(d.members)
	clear(d.writers)
	d.releasedInGroup = Gathering{known: make([]moment, len(d.members))}
	d.firstActor = 1 + uint32(number*len(d.members))
}

func (d *Detector) split(actor uint32) (group, member int) {
	return int(actor-1) / len(d.members), int(actor-1) % len(d.members)
}

// Observe remembers an access, and gives an earlier one that it races with, or nil.
func (d *Detector) Observe(r *Region, a *Access) (found *Conflict) {
	for offset, end := a.Offset, a.Offset+a.Size; offset < end; {
		p := r.pages[offset/pageBytes]
		if p == nil || p.cells[a.Operation] == nil || (offset|end)&(1<<p.shift-1) != 0 {
			p = d.prepare(r, a, offset)
		}
		if conflict := d.observeCell(r.space, p, a, offset); found == nil {
			found = conflict
		}
		offset += 1 << p.shift
	}
	return found
}

// prepare gives the page at an offset, with cells that suit the access.
func (d *Detector) prepare(r *Region, a *Access, offset int) *page {
	p := r.pages[offset/pageBytes]
	if p == nil {
		p = &page{shift: wordShift}
		r.pages[offset/pageBytes] = p
	}
	if (a.Offset|a.Size)&(1<<p.shift-1) != 0 {
		d.splitIntoBytes(p)
	}
	if p.cells[a.Operation] == nil {
		p.cells[a.Operation] = make([]cell, pageBytes>>p.shift)
		d.held += cellBytes * len(p.cells[a.Operation])
	}
	return p
}

func (d *Detector) splitIntoBytes(p *page) {
	for op, words := range p.cells {
		if words == nil {
			continue
		}
		split := make([]cell, pageBytes)
		for i := range split {
			word := &words[i>>wordShift]
			split[i] = *word
			if Operation(op) == Write && word.latest.site&agreed != 0 {
				d.writers[&split[i]] = slices.Clone(d.writers[word])
			}
		}
		p.cells[op] = split
		d.held += cellBytes * (len(split) - len(words))
	}
	p.shift = 0
}

func (d *Detector) observeCell(space Space, p *page, a *Access, offset int) (found *Conflict) {
	index := offset % pageBytes >> p.shift
	now := record{d.firstActor + uint32(a.Owner), d.members[a.Owner].now, a.Site}

	// Members that write one value do not race, nor does one of them that reads it back.
	ignoresWrites := false
	if writes := p.cells[Write]; writes != nil {
		written := &writes[index]
		switch a.Operation {
		case Write:
			from, to := offset-a.Offset, offset-a.Offset+1<<p.shift
			ignoresWrites = bytes.Equal(a.Before[from:to], a.After[from:to])
			if ignoresWrites {
				now.site |= d.agree(space, written, a)
			}
		case Read:
			isOwn := written.latest.actor == now.actor
			ignoresWrites = isOwn || written.latest.site&agreed != 0 && d.isWriter(written, a.Owner)
			isFresh := ignoresWrites && written.latest.time == now.time
			if isFresh && p.cells[AtomicWrite] == nil {
				return nil // whatever races with this read races with the write too
			}
			if ignoresWrites {
				now.site |= agreed
			}
		}
	}

	for _, op := range conflicting[a.Operation] {
		if p.cells[op] == nil || op == Write && ignoresWrites || found != nil {
			continue
		}
		remembered := &p.cells[op][index]
		for _, earlier := range [...]*record{&remembered.oldest, &remembered.latest} {
			isHarmless := ignoresWrites && op == Read && earlier.site&agreed != 0
			if !isHarmless && !d.isOrdered(*earlier, op, space, a) {
				found = d.conflict(*earlier, op, space, a, offset)
			}
		}
	}

	own := &p.cells[a.Operation][index]
	if own.latest.actor != now.actor && d.isOrdered(own.oldest, a.Operation, space, a) {
		own.oldest = own.latest
	}
	own.latest = now
	return found
}

func (d *Detector) isOrdered(earlier record, op Operation, space Space, a *Access) bool {
	return earlier.actor == nobody || earlier.actor == d.firstActor+uint32(a.Owner) ||
		d.happensBefore(earlier, op.column(space), space, a.Member)
}

// agree notes that a member has written the value that a cell had, and gives the mark for its record.
func (d *Detector) agree(space Space, written *cell, a *Access) uint32 {
	previous := written.latest
	if previous.actor == d.firstActor+uint32(a.Owner) {
		return previous.site & agreed
	}
	if d.isOrdered(previous, Write, space, a) {
		return 0
	}
	writers := d.writers[written]
	if writers == nil || previous.site&agreed == 0 {
		writers = make([]uint64, (len(d.members)+63)/64)
		d.writers[written] = writers
	}
	for _, who := range [...]uint32{previous.actor - d.firstActor, uint32(a.Owner)} {
		if who < uint32(len(d.members)) {
			writers[who/64] |= 1 << (who % 64)
		}
	}
	return agreed
}

func (d *Detector) isWriter(written *cell, who int) bool {
	writers := d.writers[written]
	return writers != nil && writers[who/64]>>(who%64)&1 != 0
}

func (d *Detector) conflict(earlier record, op Operation, space Space, a *Access, offset int) *Conflict {
	c := &Conflict{Operation: op, Offset: offset, Site: earlier.site &^ agreed}
	c.Group, c.Member = d.split(earlier.actor)
	c.Unfenced = earlier.actor >= d.firstActor && d.happensBefore(earlier, readsColumn, space, a.Member)
	return c
}
