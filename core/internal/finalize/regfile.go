package finalize

import (
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/visa"
)

const (
	// flagRegisterBytes is the size of f0 and its like, each of which has two halves of 16 channels.
	flagRegisterBytes = 4
	// wordBytes is the smallest part of a register that is handed out.
	wordBytes = 2
)

// timetable has a bit for each of some things at each point, which says whether it is taken then. The bits of 64 points
// make a word, and the words of all the things lie side by side, so a search for one that is free reads memory in order.
type timetable struct {
	things int32
	words  []uint64
}

// timetables hands out those of one attempt at packing, from memory that all attempts share. In a short run of the
// command, memory that is touched for the first time costs more than the work that is done in it.
type timetables struct{ words []uint64 }

var recycledTimetables = sync.Pool{New: func() any { return new(timetables) }}

// reset takes back all that were handed out.
func (ts *timetables) reset() { ts.words = ts.words[:0] }

func (ts *timetables) newTimetable(things int32, points point) timetable {
	used, n := len(ts.words), int(things*(points/64+1))
	if used+n > cap(ts.words) {
		used, ts.words = 0, make([]uint64, 0, max(2*cap(ts.words), 4*n))
	}
	ts.words = ts.words[:used+n]
	clear(ts.words[used:])
	return timetable{things, ts.words[used:]}
}

// bitsBetween has those of the points start..end that lie in a word.
func bitsBetween(word int32, start, end point) uint64 {
	bits := ^uint64(0)
	if word == start>>6 {
		bits <<= start & 63
	}
	if word == end>>6 {
		bits &= ^uint64(0) >> (63 - end&63)
	}
	return bits
}

// at gives the word of each thing that has a point, and the point's bit in it.
func (t *timetable) at(p point) (row []uint64, bit uint64) {
	return t.words[(p>>6)*t.things:][:t.things], 1 << (p & 63)
}

func (t *timetable) isTakenAt(thing int32, at point) bool {
	return t.words[(at>>6)*t.things+thing]>>(at&63)&1 != 0
}

func (t *timetable) isFree(thing int32, start, end point) bool {
	for word := start >> 6; word <= end>>6; word++ {
		if t.words[word*t.things+thing]&bitsBetween(word, start, end) != 0 {
			return false
		}
	}
	return true
}

func (t *timetable) take(thing int32, start, end point) {
	for word := start >> 6; word <= end>>6; word++ {
		t.words[word*t.things+thing] |= bitsBetween(word, start, end)
	}
}

// registerFile says when each byte of a file of registers is taken.
type registerFile struct {
	tables        *timetables
	registerBytes int32
	points        point
	// taken says when any byte of a register is, and filled when one variable has all of it.
	taken, filled timetable
	// words has, for each register that small variables share, when each of its words is taken.
	words []timetable
	// shared lists those registers, in order.
	shared []int32
}

func newRegisterFile(tables *timetables, count, registerBytes int, points point) *registerFile {
	return &registerFile{
		tables: tables, registerBytes: int32(registerBytes), points: points, words: make([]timetable, count),
		taken: tables.newTimetable(int32(count), points), filled: tables.newTimetable(int32(count), points),
	}
}

// take reserves some bytes for an interval.
func (f *registerFile) take(address, size int32, iv *interval) {
	for size > 0 {
		r, offset := address/f.registerBytes, address%f.registerBytes
		n := min(size, f.registerBytes-offset)
		f.taken.take(r, iv.start, iv.end)
		if n == f.registerBytes {
			f.filled.take(r, iv.start, iv.end)
		} else {
			f.takeWords(r, offset, n, iv)
		}
		address += n
		size -= n
	}
}

func (f *registerFile) takeWords(r, offset, size int32, iv *interval) {
	if f.words[r].words == nil {
		f.words[r] = f.tables.newTimetable(f.registerBytes/wordBytes, f.points)
		at, _ := slices.BinarySearch(f.shared, r)
		f.shared = slices.Insert(f.shared, at, r)
	}
	for word := offset / wordBytes; word*wordBytes < offset+size; word++ {
		f.words[r].take(word, iv.start, iv.end)
	}
}

// findBeside looks for room for a small variable in a register that has others during its life.
func (f *registerFile) findBeside(r int32, v *visa.Var, iv *interval) (address int32, found bool) {
	if f.words[r].words == nil || !f.filled.isFree(r, iv.start, iv.end) || f.taken.isFree(r, iv.start, iv.end) {
		return 0, false
	}
	for offset := int32(0); offset+v.Size <= f.registerBytes; offset += max(v.Align, wordBytes) {
		if f.areWordsFree(r, offset, v.Size, iv) {
			return r*f.registerBytes + offset, true
		}
	}
	return 0, false
}

func (f *registerFile) areWordsFree(r, offset, size int32, iv *interval) bool {
	for word := offset / wordBytes; word*wordBytes < offset+size; word++ {
		if !f.words[r].isFree(word, iv.start, iv.end) {
			return false
		}
	}
	return true
}
