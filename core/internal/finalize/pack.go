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
// A message reads its payload and writes its reply long after it is issued, and whatever overwrites either before that
// must wait. So the first attempt leaves those registers alone for a while, if it can find others.

const (
	// maxPackings bounds the attempts, and maxMisfits the variables without a place for which another is worthwhile.
	maxPackings, maxMisfits = 8, 48
	// inFlightPoints is how long a message is taken to use its registers, unless its reply is read sooner.
	inFlightPoints = 2 * 48
)

type packer struct {
	*liveness
	general, flags *registerFile
	// usable counts the general registers on offer, and roomy those that it costs nothing to spread over.
	usable, roomy int32
	// lowest has the first register that each variable may have, and address its place.
	lowest  []int
	address []int32
	// quietAt has, for each cell, the point by which messages are taken to be done with it. busy is the file's own table
	// of what is taken, with each cell kept until then.
	quietAt []point
	busy    timetable
}

// pack returns the address of each variable, or nil if it finds no way to place them all.
func pack(l *liveness, usable, roomy int) []int32 {
	p := &packer{
		liveness: l, usable: int32(usable), roomy: int32(min(roomy, usable)),
		lowest: lowestRegisters(l.Kernel, l.intervals), address: make([]int32, len(l.Vars)),
	}
	p.findQuietPoints()
	order := p.inOrderOfStart()
	for attempt := range maxPackings {
		misfits := p.placeAll(order)
		switch {
		case len(misfits) == 0:
			return p.address
		case attempt == 0:
			p.roomy = 0
			slices.SortStableFunc(order, func(a, b visa.VarID) int { return cmp.Compare(p.area(b), p.area(a)) })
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

// findQuietPoints goes backwards, so as to know where each reply is first read.
func (p *packer) findQuietPoints() {
	p.quietAt = make([]point, len(p.cells))
	nextRead := make([]point, len(p.Vars))
	at := 2 * p.count()
	for _, b := range slices.Backward(p.Blocks) {
		for _, in := range slices.Backward(b.Insts) {
			at -= 2
			if in.HasRawOperands() {
				quiet := min(at+inFlightPoints, 2*p.count())
				if read := nextRead[in.Dst.Var]; in.Dst.Var != 0 && read != 0 {
					quiet = min(quiet, read)
				}
				for i := range visa.NumOperands {
					for c, end := p.cellsTouched(in, i); c < end; c++ {
						p.quietAt[c] = max(p.quietAt[c], quiet)
					}
				}
			}
			for s := range in.Src {
				nextRead[in.Src[s].Var] = at
			}
		}
	}
}

// placeAll starts from an empty file, and returns the variables for which it found no place.
func (p *packer) placeAll(order []visa.VarID) (misfits []visa.VarID) {
	t, points := p.Target, 2*p.count()
	p.general = newRegisterFile(t.GRFCount, t.GRFBytes, points)
	p.flags = newRegisterFile(t.FlagRegisters, flagRegisterBytes, points)
	p.busy = newTimetable(int32(t.GRFCount), points)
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
	address, found := p.flags.findShared(0, count, v.Size, v.Align, iv)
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
				p.busy.take(r, c.start, max(c.end, p.quietAt[i]))
			}
		}
		address += c.size
	}
}

// find chooses a place for a variable.
func (p *packer) find(id visa.VarID) (address int32, found bool) {
	v := &p.Vars[id]
	if v.Size < p.general.registerBytes {
		address, found = p.general.findShared(int32(p.lowest[id]), p.usable, v.Size, v.Align, &p.intervals[id])
	}
	if !found {
		address, found = p.findEmpty(id, &p.busy, p.roomy)
	}
	if !found {
		address, found = p.findEmpty(id, &p.general.taken, p.usable)
	}
	return address, found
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
