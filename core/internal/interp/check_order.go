package interp

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// ordering is what a checked run knows of who may see whose accesses.
type ordering struct {
	races *check.Detector
	// copier is a member of the group beyond its work-items. It makes the asynchronous copies, and it comes only to
	// the barrier in wait_group_events. unawaited is the last copy since then.
	copier        int
	unawaited     diag.Pos
	groupsStarted int
	// barriersOpened counts those of the running group.
	barriersOpened int
	// gatherings has the coming opening of the split barrier and of each named one.
	gatherings map[int]gathering
}

type gathering struct {
	*check.Gathering
	opening int
}

// splitBarrierNumber is one that no named barrier has.
const splitBarrierNumber = -1

// spinPolls is how many atomic or volatile accesses in a row must change nothing before the item lets others run.
const spinPolls = 256

// observe shows an access to the race detector.
func (it *item) observe(p *place, op check.Operation, site uint32) {
	if p.object == nil || p.region == nil {
		return
	}
	c := it.checker
	access := check.Access{
		Operation: op, Offset: p.offset, Size: len(p.data), Member: it.number, Owner: it.number, Site: site,
		Before: p.before, After: p.data,
	}
	switch plan := it.top().plan; {
	case plan.copies:
		access.Owner, c.unawaited = c.copier, c.sites[site]
	case plan.retries && op == check.Read:
		access.Operation = check.AtomicRead
	}
	if conflict := c.races.Observe(p.region, &access); conflict != nil {
		it.reportRace(p, &access, conflict)
	}
}

func (it *item) reportRace(p *place, a *check.Access, earlier *check.Conflict) {
	c := it.checker
	type party struct {
		site          uint32
		group, member int
		op            check.Operation
		barriers      int
	}
	first := party{a.Site, c.groupsStarted - 1, a.Owner, a.Operation, c.barriersOpened}
	second := party{earlier.Site, earlier.Group, earlier.Member, earlier.Operation, c.barriersOpened}
	switch {
	case second.group != first.group:
		second.barriers = 0
	case earlier.Unfenced:
		second.barriers = max(c.barriersOpened-1, 0)
	}
	// The finding is at the later line, whichever access ran first.
	if c.sites[first.site].Before(c.sites[second.site]) {
		first, second = second, first
	}
	c.racing[first.site], c.racing[second.site] = true, true
	pos, other := c.sites[first.site], c.sites[second.site]
	if !c.isNew(check.Race, pos, other, p.declaration) {
		return
	}
	spell := func(who party) string {
		if who.member == c.copier {
			return "an asynchronous copy " + who.op.Verb() + " it"
		}
		groups := it.Groups()
		group := [3]int{who.group % groups[0], who.group / groups[0] % groups[1], who.group / groups[0] / groups[1]}
		return it.spellItem(group, it.LocalID(who.member)) + " " + who.op.Verb() + " it"
	}
	message := fmt.Sprintf("data race on %s: %s, and %s on line %d",
		p.spellElement(earlier.Offset-p.start), spell(first), spell(second), other.Line)
	note := "no barrier lies between the two"
	switch {
	case first.group != second.group:
		note = "they are in different work-groups, which no barrier orders"
	case earlier.Member == c.copier:
		note = "a copy is not over until wait_group_events"
	case earlier.Unfenced && c.drawing != nil && p.block != nil:
		note = "the barrier between them does not order buffers: put memoryBarrierBuffer() before it"
	case earlier.Unfenced && c.drawing != nil:
		note = "the barrier between them does not order shared memory: put memoryBarrierShared() before it"
	case earlier.Unfenced && p.block != nil:
		note = "the barrier between them does not order global memory: give it CLK_GLOBAL_MEM_FENCE"
	case earlier.Unfenced:
		note = "the barrier between them does not order local memory: give it CLK_LOCAL_MEM_FENCE"
	}
	// Any work-item has a part in an asynchronous copy, so the first stands for the copier.
	who := func(by party) check.Who {
		who := it.whoAt(p, earlier.Offset, by.op == check.Write || by.op == check.AtomicWrite)
		who.Group, who.Item, who.Barriers = by.group, by.member%c.copier, by.barriers
		return who
	}
	c.add(check.Race, who(first), pos, other, message, note).OtherWho = who(second)
}

// order tells the race detector what an instruction has done.
func (it *item) order(fr *frame, v *ir.Value) {
	c := it.checker
	switch {
	case v.Op == ir.OpFence:
		c.races.FenceAll(it.number)
	case v.IsIntrinsic(ir.MemFence):
		it.fence(it.slot(fr, fr.operands[v.ID][0])[0])
	case v.IsIntrinsic(ir.Barrier):
		it.fenceIfBare()
	case v.IsIntrinsic(ir.BarrierArrive):
		it.arriveAt(splitBarrierNumber, it.arrivals)
	case isAtomic(v) && len(c.touched) == 1:
		it.orderAtomic(v, &c.touched[0])
	case len(c.touched) > 0 && !fr.explicitSIMD:
		site := it.site()
		// A copy reads before it writes, and is listed the other way round.
		for i := range slices.Backward(c.touched) {
			op := check.Read
			if c.touched[i].write {
				op = check.Write
			}
			it.observe(&c.touched[i], op, site)
		}
		if p := &c.touched[0]; v.Flags.Has(ir.Volatile) && p.object != nil && p.region != nil {
			it.poll(p)
		}
	}
}

func isAtomic(v *ir.Value) bool {
	return v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg || v.Flags.Has(ir.Atomic) ||
		v.IsIntrinsic(ir.SurfaceAtomic) || v.IsIntrinsic(ir.SurfaceCmpXchg)
}

func (it *item) orderAtomic(v *ir.Value, p *place) {
	if p.object == nil || p.region == nil {
		return
	}
	races, reads, op := it.checker.races, v.Op != ir.OpStore, check.AtomicRead
	if p.write {
		op = check.AtomicWrite
	}
	// The IR keeps no order for an atomic load or store, so each is taken as the strongest.
	if p.write && v.Flags.HasAny(ir.Release|ir.Atomic) {
		races.FenceAll(it.number)
	}
	races.Synchronize(p.region, it.number, reads, p.write)
	if reads && v.Flags.HasAny(ir.Acquire|ir.Atomic) {
		races.FenceAll(it.number)
	}
	it.observe(p, op, it.site())
	it.poll(p)
}

// poll follows an atomic or a volatile access. An item that spins on one may be waiting for another that has yet to
// run, so it steps aside.
func (it *item) poll(p *place) {
	it.idlePolls++
	if p.write && !bytes.Equal(p.before, p.data) {
		it.idlePolls = 0
	}
	if it.isSpinning() {
		it.await(func() bool {
			it.idlePolls = 0
			return true
		})
	}
}

func (it *item) isSpinning() bool { return it.idlePolls >= spinPolls }

func (it *item) fence(flags uint64) {
	if flags&ir.FenceLocal != 0 {
		it.checker.races.Fence(it.number, check.Local)
	}
	if flags&ir.FenceGlobal != 0 {
		it.checker.races.Fence(it.number, check.Global)
	}
}

// fenceIfBare is for a barrier that is not a built-in's. It comes from a compiler, which drops fences that the
// hardware does not need.
func (it *item) fenceIfBare() {
	if !it.top().Library {
		it.checker.races.FenceAll(it.number)
	}
}

// arriveAt signals some opening of the split barrier or a named one.
func (it *item) arriveAt(number, opening int) {
	c := it.checker
	g := c.gatherings[number]
	if g.Gathering == nil || g.opening != opening {
		g = gathering{&check.Gathering{}, opening}
		c.gatherings[number] = g
	}
	it.fenceIfBare()
	c.races.Arrive(g.Gathering, it.number)
	if it.arrivedAt == nil {
		it.arrivedAt = map[int]*check.Gathering{}
	}
	it.arrivedAt[number] = g.Gathering
}

// leavePartialBarrier is for an item whose condition has come true.
func (it *item) leavePartialBarrier() {
	fr, v, number := it.top(), it.current(), splitBarrierNumber
	switch {
	case v.IsIntrinsic(ir.NamedBarrierWait):
		number = int(it.slot(fr, fr.operands[v.ID][0])[0])
	case !v.IsIntrinsic(ir.BarrierWait):
		return
	}
	if g := it.arrivedAt[number]; g != nil {
		it.checker.races.LeaveLater(g, it.number)
	}
}

// checkWave is for the items of a sub-group that have met at v.
func checkWave(items []*item, v *ir.Value) {
	followWave(items, v)
	if v.IsIntrinsic(ir.NamedBarrierSignal) {
		fr := items[0].top()
		number := items[0].slot(fr, fr.operands[v.ID][0])[0] % ir.MaxNamedBarriers
		for _, it := range items {
			it.arriveAt(int(number), it.namedBarriers[number].opened)
		}
		return
	}
	// Any meeting orders the reads before it, and the writes that have been fenced.
	var flags uint64
	if isSubGroupBarrier(v) {
		reportAbsentLanes(items)
		for inner := range v.Callee().Instructions {
			if inner.IsIntrinsic(ir.MemFence) {
				flags |= inner.Args[0].Imm
			}
		}
	}
	races, g := items[0].checker.races, &check.Gathering{}
	for _, it := range items {
		it.fence(flags)
		races.Arrive(g, it.number)
	}
	for _, it := range items {
		races.Leave(g, it.number)
	}
}

// openCheckedBarrier lets the items that wait at a barrier go on, even if others are missing. It reports whether
// there were any.
func (d *dispatch) openCheckedBarrier() bool {
	c := d.checker
	index := slices.IndexFunc(d.items, func(it *item) bool { return it.state == atBarrier })
	if index < 0 {
		d.reportUnawaited()
		return false
	}
	first, g := d.items[index], &check.Gathering{}
	first.reportAbsent()
	c.barriersOpened++
	if first.top().plan.awaitsCopies {
		c.races.FenceAll(c.copier)
		c.races.Arrive(g, c.copier)
		c.unawaited = diag.Pos{}
	}
	// Those that have ended count as well, or a barrier that they miss would be blamed for races too.
	for _, it := range d.items {
		if it.state != atBarrier {
			c.races.FenceAll(it.number)
		}
		c.races.Arrive(g, it.number)
	}
	for _, it := range d.items {
		if it.state == atBarrier {
			c.races.Leave(g, it.number)
			it.resume()
		}
	}
	return true
}

// reportAbsent looks for items that are not at the barrier where this one waits.
func (it *item) reportAbsent() {
	var absent *item
	present := 0
	for _, other := range it.items {
		isHere := other.state == atBarrier && slices.EqualFunc(other.frames, it.frames, func(a, b frame) bool {
			return a.block == b.block && a.index == b.index
		})
		if isHere {
			present++
		} else if absent == nil && other.state != trapped {
			absent = other
		}
	}
	if absent == nil {
		return
	}
	pos, other, instead := it.position(), diag.Pos{}, "ends without it"
	if absent.state == atBarrier {
		other = absent.position()
		instead = fmt.Sprintf("waits at another, on line %d", other.Line)
	}
	if it.checker.isNew(check.Barrier, pos, other, nil) {
		word := it.checker.itemWord()
		message := fmt.Sprintf("only %d of the work-group's %d %ss reach this barrier: %s %s",
			present, len(it.items), word, absent.spell(), instead)
		note := "every " + word + " of a work-group must reach the same barrier"
		it.checker.add(check.Barrier, it.who(), pos, other, message, note).OtherWho = absent.who()
	}
}

// reportAbsentLanes is for the items that have met at a sub-group's barrier. A shader's waits only for those that are active.
func reportAbsentLanes(present []*item) {
	it := present[0]
	first := it.number - it.lane
	subGroup := it.items[first:min(first+it.simd, len(it.items))]
	if len(present) == len(subGroup) || it.kernel.IsShader() {
		return
	}
	absent := slices.IndexFunc(subGroup, func(other *item) bool {
		return other.state != trapped && !slices.Contains(present, other)
	})
	if absent >= 0 && it.checker.isNew(check.Barrier, it.position(), diag.Pos{}, nil) {
		message := fmt.Sprintf("%s reaches this barrier without %s", it.spell(), subGroup[absent].spell())
		const note = "every work-item of a sub-group must reach the same barrier"
		it.checker.add(check.Barrier, it.who(), it.position(), diag.Pos{}, message, note)
	}
}

func (d *dispatch) reportUnawaited() {
	c, pos := d.checker, d.checker.unawaited
	c.unawaited = diag.Pos{}
	anyTrapped := slices.ContainsFunc(d.items, func(it *item) bool { return it.state == trapped })
	if pos.Known() && !anyTrapped && c.isNew(check.Barrier, pos, diag.Pos{}, nil) {
		const message = "the work-group ends without waiting for this copy"
		c.add(check.Barrier, d.items[0].who(), pos, diag.Pos{}, message, "call wait_group_events")
	}
}

// reportDeadlock ends the run.
func (it *item) reportDeadlock() {
	message := it.spell() + " waits at this barrier for others that never come"
	it.checker.add(check.Barrier, it.who(), it.position(), diag.Pos{}, message, "")
	errEnough.Raise()
}
