package sim

import (
	"bytes"
	"slices"
	"sort"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// A checkpoint cannot copy all memory, which may be hundreds of megabytes. So a journal keeps, for each page that the
// run writes, what that held at each checkpoint before which it was written:
//
//	checkpoints          0        4100       8300      12500
//	writes of the page      x  x                    x
//	its versions      original    4100                 12500
//
// At any checkpoint the page holds its latest version up to there. Memory that is only read costs nothing.

const journalPageBytes = 4096

// journal can put memory back as it was at a checkpoint.
type journal struct {
	// blocks has nil for each page that has not been written.
	blocks map[*launch.Block][]*page
	// written has every page that has been, and dirty those that have been since the last checkpoint.
	written, dirty []*page
	// pageBytes sums the sizes of the written pages, and heldBytes those of the copies that were made of them.
	pageBytes, heldBytes int
}

// page is a part of a block, with its shadow if it has one.
type page struct {
	live payload
	// versions is sorted by step.
	versions []version
	// holds is the copy that is equal to live, unless the page is dirty.
	holds   *payload
	isDirty bool
}

type version struct {
	step int64
	*payload
}

// beforeAll is the step of a page's original contents.
const beforeAll = -1

// zeros stands for each page that holds nothing else, as most results do at first.
var zeros = payload{data: zeroBytes[:]}

var zeroBytes [journalPageBytes]byte

func (p payload) size() int { return len(p.data) + len(p.undefined) }

func (p payload) equals(other payload) bool {
	return bytes.Equal(p.data, other.data) && bytes.Equal(p.undefined, other.undefined)
}

func (p payload) clone() payload { return payload{slices.Clone(p.data), slices.Clone(p.undefined)} }

// beforeWrite must be told of all bytes that are about to change.
func (j *journal) beforeWrite(a area, offset, size int) {
	if size == 0 {
		return
	}
	pages := j.blocks[a.Block]
	if pages == nil {
		pages = make([]*page, divideUp(len(a.Data), journalPageBytes))
		j.blocks[a.Block] = pages
	}
	for number := offset / journalPageBytes; number*journalPageBytes < offset+size; number++ {
		if pages[number] == nil {
			start := number * journalPageBytes
			pages[number] = j.newPage(payload{a.Data, a.undefined}.slice(start, min(journalPageBytes, len(a.Data)-start)))
		}
		if p := pages[number]; !p.isDirty {
			p.isDirty = true
			j.dirty = append(j.dirty, p)
		}
	}
}

func (j *journal) newPage(live payload) *page {
	p := &page{live: live, holds: &zeros}
	j.addVersion(p, beforeAll)
	j.written = append(j.written, p)
	j.pageBytes += live.size()
	return p
}

// addVersion shares the copy that the page had before, if its contents are the same.
func (j *journal) addVersion(p *page, step int64) {
	if !p.live.equals(*p.holds) {
		copied := p.live.clone()
		p.holds = &copied
		j.heldBytes += copied.size()
	}
	p.versions = slices.Insert(p.versions, p.after(step), version{step, p.holds})
}

// after indexes the first version that is later than a step.
func (p *page) after(step int64) int {
	return sort.Search(len(p.versions), func(i int) bool { return p.versions[i].step > step })
}

// commit gives each dirty page a version for a new checkpoint.
func (j *journal) commit(step int64) {
	for _, p := range j.dirty {
		j.addVersion(p, step)
		p.isDirty = false
	}
	j.dirty = j.dirty[:0]
}

// restore puts memory back as it was at a checkpoint.
func (j *journal) restore(step int64) {
	for _, p := range j.written {
		if wanted := p.versions[p.after(step)-1].payload; p.isDirty || p.holds != wanted {
			p.live.copyFrom(*wanted)
			p.holds, p.isDirty = wanted, false
		}
	}
	j.dirty = j.dirty[:0]
}

// keepOnly forgets all checkpoints but these, whose steps rise. A version moves on to the next that is left.
func (j *journal) keepOnly(steps []int64) {
	j.heldBytes = 0
	for _, p := range j.written {
		kept := p.versions[:1]
		for _, v := range p.versions[1:] {
			next, _ := slices.BinarySearch(steps, v.step)
			if kept[len(kept)-1].step == steps[next] {
				kept = kept[:len(kept)-1]
			}
			kept = append(kept, version{steps[next], v.payload})
		}
		clear(p.versions[len(kept):])
		p.versions = kept
		for i, v := range kept {
			if v.payload != &zeros && (i == 0 || v.payload != kept[i-1].payload) {
				j.heldBytes += v.size()
			}
		}
	}
}

// mayWrite reports whether some bytes of a block may be written between the checkpoint at end and the one before.
func (j *journal) mayWrite(block *launch.Block, offset, size int, end int64) bool {
	pages := j.blocks[block]
	for number := offset / journalPageBytes; number < len(pages) && number*journalPageBytes < offset+size; number++ {
		if p := pages[number]; p != nil && p.versions[p.after(end)-1].step == end {
			return true
		}
	}
	return false
}
