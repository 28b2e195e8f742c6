package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Two variables that have the same register make instructions wait that do not depend on each other. Where it has the
// choice, packing avoids two kinds of that:
//
//   - A message reads its payload and writes its reply long after it is issued, and whatever overwrites either before that
//     must wait. So those registers are left alone for a while.
//   - Dependencies are tracked by whole registers, so to read a scalar is to wait for a write of its neighbour. So a scalar
//     shares a register only with others that are not read just after it is written, nor written just before it is read.

const (
	// inFlightPoints is how long a message is taken to use its registers, unless its reply is read sooner.
	inFlightPoints = 2 * 48
	// settlingPoints is how long an instruction is taken to write its result.
	settlingPoints = 2 * 10
)

// delays says where a variable would cause such a wait.
type delays struct {
	*liveness
	tables *timetables
	// quietAt has, for each cell, the point by which messages are taken to be done with it.
	quietAt []point
	// firstAccess starts, for each variable that is smaller than a register, a list in accesses.
	firstAccess []int32
	accesses    []smallAccess

	// The rest describes the variables that are placed so far. busy is when each register is taken, or not yet quiet.
	busy timetable
	// small has a table for each register that has had a small variable.
	small []timetable
}

// The things in such a table: when one of those variables is read, and when a write of one is under way.
const (
	beingRead = iota
	settling
	smallStates
)

// smallAccess is a read, or at an odd point a write.
type smallAccess struct {
	at   point
	next int32
}

// newDelays goes backwards, so as to know where each reply is first read.
func newDelays(l *liveness, tables *timetables) *delays {
	d := &delays{
		liveness: l, tables: tables, quietAt: make([]point, len(l.cells)),
		firstAccess: make([]int32, len(l.Vars)), accesses: make([]smallAccess, 1),
	}
	nextRead := make([]point, len(l.Vars))
	at := 2 * l.count()
	for _, b := range slices.Backward(l.Blocks) {
		for _, in := range slices.Backward(b.Insts) {
			at -= 2
			if in.HasRawOperands() {
				d.addMessage(in, at, nextRead[in.Dst.Var])
			}
			d.addAccess(in.Dst.Var, at+1)
			for s := range in.Src {
				if id := in.Src[s].Var; id != 0 {
					nextRead[id] = at
					d.addAccess(id, at)
				}
			}
		}
	}
	return d
}

// addMessage notes one whose reply is read at a point, or if that is 0 never.
func (d *delays) addMessage(in *visa.Inst, at, replyRead point) {
	quiet := min(at+inFlightPoints, 2*d.count())
	if replyRead != 0 {
		quiet = min(quiet, replyRead)
	}
	for i := range visa.NumOperands {
		for c, end := d.cellsTouched(in, i); c < end; c++ {
			d.quietAt[c] = max(d.quietAt[c], quiet)
		}
	}
}

func (d *delays) addAccess(id visa.VarID, at point) {
	if id != 0 && int(d.Vars[id].Size) < d.Target.GRFBytes {
		d.accesses = append(d.accesses, smallAccess{at, d.firstAccess[id]})
		d.firstAccess[id] = int32(len(d.accesses) - 1)
	}
}

// clear forgets all that was placed.
func (d *delays) clear() {
	d.busy = d.tables.newTimetable(int32(d.Target.GRFCount), 2*d.count())
	d.small = make([]timetable, d.Target.GRFCount)
}

// addCell notes that a cell has a register.
func (d *delays) addCell(id cellID, r int32, held interval) {
	d.busy.take(r, held.start, max(held.end, d.quietAt[id]))
	for i := d.firstAccess[d.cells[id].owner]; i != 0; i = d.accesses[i].next {
		if d.small[r].words == nil {
			d.small[r] = d.tables.newTimetable(smallStates, 2*d.count()+settlingPoints)
		}
		if at := d.accesses[i].at; at%2 == 0 {
			d.small[r].take(beingRead, at, at)
		} else {
			d.small[r].take(settling, at, at+settlingPoints)
		}
	}
}

// disturbs reports whether a small variable and those in a register would wait for each other.
func (d *delays) disturbs(id visa.VarID, r int32) bool {
	others := &d.small[r]
	for i := d.firstAccess[id]; i != 0 && others.words != nil; i = d.accesses[i].next {
		at := d.accesses[i].at
		if at%2 == 0 && others.isTakenAt(settling, at) || at%2 == 1 && !others.isFree(beingRead, at, at+settlingPoints) {
			return true
		}
	}
	return false
}

// writes counts those of a small variable.
func (d *delays) writes(id visa.VarID) (count int32) {
	for i := d.firstAccess[id]; i != 0; i = d.accesses[i].next {
		count += d.accesses[i].at % 2
	}
	return count
}
