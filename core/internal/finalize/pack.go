package finalize

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Packing gives each variable a place that is free whenever its cells are live. It is like laying rectangles in a strip,
// with time along it and registers across. A timetable says what is taken when (regfile.go), so variables can be
// placed in any order, each in the first place that fits.
//
// The first order is that in which they start, which makes this a linear scan. If all were of one size, it would never
// fail while there is room. But a small variable that lives long may take the middle of what a large one needs later.
// So where the file is nearly full, packing is tried again with the largest first, and the small ones fill the holes. If
// a few are still left over, they move to the front for the last attempts.
//
// Small variables share a register with others where they can. Flags are packed likewise, in a file of their own.
// They live within one block, and the scheduler keeps them few, so they always fit.
//
// The first attempts also keep apart the variables that would make each other wait, as far as there is room
// (pack_delays.go and pack_banks.go).

// maxMisfits bounds the variables without a place for which it is worthwhile to try again with those first, and
// maxRetries how often that is done.
const maxMisfits, maxRetries = 4, 2

const unplaced = -1

type packer struct {
	*liveness
	tables         *timetables
	general, flags *registerFile
	// usable counts the general registers on offer, and roomy those that it costs nothing to spread over.
	usable, roomy int32
	// lowest has the first register that each variable may have, and address its place.
	lowest  []int
	address []int32
	delays  *delays
	banks   *bankPricer
	// staggers allows a variable that is aligned to a pair of registers to start at an odd one (pack_banks.go).
	staggers bool
}

// pack returns the address of each variable, or nil if it finds no way to place them all.
func pack(l *liveness, usable, roomy, demand int) []int32 {
	p := &packer{
		liveness: l, usable: int32(usable), roomy: int32(min(roomy, usable)),
		lowest: lowestRegisters(l.Kernel, l.intervals), address: make([]int32, len(l.Vars)),
	}
	p.tables = recycledTimetables.Get().(*timetables)
	defer recycledTimetables.Put(p.tables)
	p.delays, p.banks = newDelays(l, p.tables), newBankPricer(l)
	byStart := p.inOrderOfStart()
	isRoomy := demand+roomToMove <= usable
	if isRoomy && l.Target.Banks.Run == 1 && l.Target.Banks.Bundles > 0 {
		p.staggers = true
		if misfits := p.placeAll(byStart, 0); misfits == nil {
			p.noteStaggered()
			return p.address
		}
		p.staggers = false
	}
	if isRoomy {
		if misfits := p.placeAll(byStart, 0); misfits == nil {
			return p.address
		}
	}
	bySize := p.sorted(byStart, func(registers, _ int64) int64 { return registers })
	if misfits := p.placeAll(bySize, 0); misfits == nil {
		return p.address
	}
	p.roomy = 0
	if misfits := p.placeAll(bySize, 0); misfits == nil {
		return p.address
	}
	// A vector whose registers die one by one may be better placed after a smaller variable that lives much longer.
	order := p.sorted(byStart, func(registers, length int64) int64 { return registers * registers * length })
	for retries := 0; ; retries++ {
		misfits := p.placeAll(order, maxMisfits)
		if misfits == nil {
			return p.address
		}
		if len(misfits) > maxMisfits || retries == maxRetries {
			return nil
		}
		others := slices.DeleteFunc(order, func(id visa.VarID) bool { return slices.Contains(misfits, id) })
		order = slices.Concat(misfits, others)
	}
}

// sorted has the variables of the greatest rank first. Flags come last, and keep their order.
func (p *packer) sorted(ids []visa.VarID, rank func(registers, length int64) int64) []visa.VarID {
	// A key has the rank above the position, which makes the quicker unstable sort keep equals in order.
	const mostRank = math.MaxInt32
	keys := make([]int64, len(ids))
	for i, id := range ids {
		keys[i] = int64(i)
		if v, iv := &p.Vars[id], &p.intervals[id]; v.Kind != visa.Flag {
			keys[i] -= min(rank(int64(registersFor(p.Kernel, v.Size)), int64(iv.end-iv.start+1)), mostRank) << 32
		}
	}
	slices.Sort(keys)
	order := make([]visa.VarID, len(ids))
	for i, key := range keys {
		order[i] = ids[uint32(key)]
	}
	return order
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

// placeAll starts from an empty file, and returns the variables for which it found no place. It stops once they are more
// than are tolerated.
func (p *packer) placeAll(order []visa.VarID, tolerated int) (misfits []visa.VarID) {
	t, points := p.Target, 2*p.count()
	p.tables.reset()
	p.general = newRegisterFile(p.tables, t.GRFCount, t.GRFBytes, points)
	p.flags = newRegisterFile(p.tables, t.FlagRegisters, flagRegisterBytes, points)
	p.delays.clear()
	for _, id := range order {
		p.address[id] = unplaced
	}
	for id := range p.Vars {
		if v := &p.Vars[id]; v.Kind == visa.Fixed && p.intervals[id].used() {
			p.put(visa.VarID(id), v.Address)
		}
	}
	for _, id := range order {
		if len(misfits) > tolerated {
			break
		}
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
	isStaggered := p.isStaggered(id, address/grf)
	for i, end := p.allCells(id); i < end; i++ {
		c := &p.cells[i]
		if c.used() {
			held := c.held(isStaggered)
			p.general.take(address, c.size, &held)
			for r := address / grf; r*grf < address+c.size; r++ {
				p.delays.addCell(i, r, held)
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
	for _, r := range p.general.shared {
		if r < int32(p.lowest[id]) || r >= p.usable {
			continue
		}
		address, found = p.general.findBeside(r, &p.Vars[id], &p.intervals[id])
		if found && (!choosy || !p.delays.disturbs(id, r)) {
			return address, true
		}
	}
	return 0, false
}

// findEmpty looks below the register end for some that are all free in a table, and takes the first at the lowest price.
// A single register goes beside one that is taken before it breaks into an empty pair, because most variables need a whole
// aligned pair.
func (p *packer) findEmpty(id visa.VarID, table *timetable, end int32) (address int32, found bool) {
	const breaksPair = 0.25 // less than any conflict
	v, grf := &p.Vars[id], p.general.registerBytes
	count, step := int32(registersFor(p.Kernel, v.Size)), max(v.Align/grf, 1)
	isSingle, isPaired := count == 1 && step == 1, step > 1
	if step == 2 && p.staggers && p.banks.mayStagger(id) {
		step = 1
	}
	prices := p.banks.price(id, p.address, p.roomy > 0)
	least := slices.Min(prices)
	// Most registers are ruled out by one look at when the first cell starts.
	first, _ := p.allCells(id)
	row, bit := table.at(p.cells[first].start)
	if !p.cells[first].used() {
		bit = 0
	}
	lowest := float32(math.MaxFloat32)
	for r := int32(p.lowest[id]); r+count <= end && lowest > least; r += step {
		if row[r]&bit != 0 {
			continue
		}
		price := prices[int(r)&(len(prices)-1)]
		// The last register has no partner, but a file that is to shrink must be filled from the bottom.
		if isSingle && row[r^1]&bit == 0 && (r^1 != p.usable || p.Target.HasVariableRegisters()) || isPaired && r%2 == 1 {
			price += breaksPair
		}
		if price < lowest && p.fits(id, r, table) {
			address, found, lowest = r*grf, true, price
		}
	}
	return address, found
}

// fits reports whether a table has room for a variable from register r on.
func (p *packer) fits(id visa.VarID, r int32, table *timetable) bool {
	isStaggered := p.isStaggered(id, r)
	for i, end := p.allCells(id); i < end; i++ {
		c := &p.cells[i]
		held := c.held(isStaggered)
		for left := c.size; left > 0; left -= p.general.registerBytes {
			if c.used() && !table.isFree(r, held.start, held.end) {
				return false
			}
			r++
		}
	}
	return true
}
