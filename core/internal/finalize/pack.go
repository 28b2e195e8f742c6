package finalize

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Packing gives each variable a place that is free whenever its cells are live. It is like laying rectangles in a strip,
// with time along it and registers across. A timetable says what is taken when (regfile.go), so variables can be
// placed in any order, each in the first place that fits.
//
// The first order is that in which they start, which makes this a linear scan. If all were of one size, it would never
// fail while there is room. But a small variable that lives long may take the middle of what a large one needs later.
// So where the file is nearly full, packing is tried again:
//
//   - with the variables that cover the most area first, which leaves the small and brief ones to fill the holes;
//   - and then a few times more, each time with those that found no place moved to the front.
//
// Small variables share a register with others where they can. Flags are packed likewise, in a file of their own.
// They live within one block, and the scheduler keeps them few, so they always fit.
//
// The first two attempts also keep apart the variables that would make each other wait, as far as there is room (pack_delays.go).

// maxPackings bounds the attempts, and maxMisfits the variables without a place for which another is worthwhile.
const maxPackings, maxMisfits = 9, 48

type packer struct {
	*liveness
	general, flags *registerFile
	// usable counts the general registers on offer, and roomy those that it costs nothing to spread over.
	usable, roomy int32
	// lowest has the first register that each variable may have, and address its place.
	lowest  []int
	address []int32
	delays  *delays
}

// pack returns the address of each variable, or nil if it finds no way to place them all.
func pack(l *liveness, usable, roomy int) []int32 {
	p := &packer{
		liveness: l, usable: int32(usable), roomy: int32(min(roomy, usable)),
		lowest: lowestRegisters(l.Kernel, l.intervals), address: make([]int32, len(l.Vars)),
	}
	p.delays = newDelays(l)
	order := p.inOrderOfStart()
	for attempt := range maxPackings {
		misfits := p.placeAll(order)
		switch {
		case len(misfits) == 0:
			return p.address
		case attempt == 0:
			slices.SortStableFunc(order, func(a, b visa.VarID) int { return cmp.Compare(p.area(b), p.area(a)) })
		case p.roomy > 0:
			p.roomy = 0
		case len(misfits) > maxMisfits:
			return nil
		default:
			others := slices.DeleteFunc(order, func(id visa.VarID) bool { return slices.Contains(misfits, id) })
			order = append(misfits, others...)
		}
	}
	return nil
}

// area is the bytes of a variable times the length of its life. Flags have none, and so keep their order.
func (p *packer) area(id visa.VarID) int64 {
	v, iv := &p.Vars[id], &p.intervals[id]
	if v.Kind == visa.Flag {
		return 0
	}
	return int64(max(v.Size, int32(p.Target.GRFBytes))) * int64(iv.end-iv.start+1)
}

// inOrderOfStart lists the variables that need a place, by a counting sort.
func (p *packer) inOrderOfStart() []visa.VarID {
	needsPlace := func(id int) bool { return p.intervals[id].used() && p.Vars[id].Kind != visa.Fixed }
	next := make([]int32, 2*p.count()+2)
	for id, iv := range p.intervals {
		if needsPlace(id) {
			next[iv.start+1]++
		}
	}
	for at := 1; at < len(next); at++ {
		next[at] += next[at-1]
	}
	order := make([]visa.VarID, next[len(next)-1])
	for id, iv := range p.intervals {
		if needsPlace(id) {
			order[next[iv.start]] = visa.VarID(id)
			next[iv.start]++
		}
	}
	return order
}

// placeAll starts from an empty file, and returns the variables for which it found no place.
func (p *packer) placeAll(order []visa.VarID) (misfits []visa.VarID) {
	t, points := p.Target, 2*p.count()
	p.general = newRegisterFile(t.GRFCount, t.GRFBytes, points)
	p.flags = newRegisterFile(t.FlagRegisters, flagRegisterBytes, points)
	p.delays.clear()
	for id := range p.Vars {
		if v := &p.Vars[id]; v.Kind == visa.Fixed && p.intervals[id].used() {
			p.put(visa.VarID(id), v.Address)
		}
	}
	for _, id := range order {
		if p.Vars[id].Kind == visa.Flag {
			p.placeFlag(id)
		} else if address, found := p.find(id); found {
			p.put(id, address)
		} else {
			misfits = append(misfits, id)
		}
	}
	return misfits
}

func (p *packer) placeFlag(id visa.VarID) {
	v, iv, count := &p.Vars[id], &p.intervals[id], int32(p.Target.FlagRegisters)
	address, found := int32(0), false
	for r := int32(0); r < count && !found; r++ {
		address, found = p.flags.findBeside(r, v, iv)
	}
	for r := int32(0); r < count && !found; r++ {
		address, found = r*flagRegisterBytes, p.flags.taken.isFree(r, iv.start, iv.end)
	}
	if !found {
		panic("more flags are live at once than the hardware has")
	}
	p.address[id] = address
	p.flags.take(address, v.Size, iv)
}

func (p *packer) put(id visa.VarID, address int32) {
	p.address[id] = address
	grf := p.general.registerBytes
	for i, end := p.allCells(id); i < end; i++ {
		c := &p.cells[i]
		if c.used() {
			p.general.take(address, c.size, &c.interval)
			for r := address / grf; r*grf < address+c.size; r++ {
				p.delays.addCell(i, r)
			}
		}
		address += c.size
	}
}

// find chooses a place for a variable.
func (p *packer) find(id visa.VarID) (address int32, found bool) {
	isSmall := p.Vars[id].Size < p.general.registerBytes
	if isSmall {
		address, found = p.findShared(id, p.roomy > 0)
	}
	// A scalar that lives long is written seldom, and is not worth a register of its own.
	iv := &p.intervals[id]
	if !found && isSmall && !iv.isLocal() && p.delays.writes(id) == 1 {
		address, found = p.findShared(id, false)
	}
	if !found {
		address, found = p.findEmpty(id, &p.delays.busy, p.roomy)
	}
	if !found && isSmall {
		address, found = p.findShared(id, false)
	}
	if !found {
		address, found = p.findEmpty(id, &p.general.taken, p.usable)
	}
	return address, found
}

// findShared looks for a register that a small variable can share with others, and if it is choosy, without delays.
func (p *packer) findShared(id visa.VarID, choosy bool) (address int32, found bool) {
	for r := int32(p.lowest[id]); r < p.usable; r++ {
		address, found = p.general.findBeside(r, &p.Vars[id], &p.intervals[id])
		if found && (!choosy || !p.delays.disturbs(id, r)) {
			return address, true
		}
	}
	return 0, false
}

// findEmpty looks below the register end for some that are all free in a table. A single register goes beside one that is
// taken before it breaks into an empty pair, because most variables need a whole aligned pair.
func (p *packer) findEmpty(id visa.VarID, table *timetable, end int32) (address int32, found bool) {
	v, grf, start := &p.Vars[id], p.general.registerBytes, p.intervals[id].start
	count, step := int32(registersFor(p.Kernel, v.Size)), max(v.Align/grf, 1)
	for r := int32(p.lowest[id]); r+count <= end; r += step {
		if !p.fits(id, r, table) {
			continue
		}
		if count > 1 || step > 1 || table.isTakenAt(r^1, start) {
			return r * grf, true
		}
		// The last register has no partner, but a file that is to shrink must be filled from the bottom.
		if r^1 == p.usable && !p.Target.HasVariableRegisters() {
			return r * grf, true
		}
		if !found {
			address, found = r*grf, true
		}
	}
	return address, found
}

// fits reports whether a table has room for a variable from register r on.
func (p *packer) fits(id visa.VarID, r int32, table *timetable) bool {
	for i, end := p.allCells(id); i < end; i++ {
		c := &p.cells[i]
		for left := c.size; left > 0; left -= p.general.registerBytes {
			if c.used() && !table.isFree(r, c.start, c.end) {
				return false
			}
			r++
		}
	}
	return true
}
