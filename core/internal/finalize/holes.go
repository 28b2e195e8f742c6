package finalize

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A variable is often dead for part of its interval: from its last read in a loop until the next value is written, or in the
// arm of a branch that does not need it. No other variable may simply have its registers there, since channels that are
// parked may need them. But one that is only written under the mask, and gives each channel the same bytes, cannot reach
// those channels. So where registers are short, such a guest is renamed to its host.
//
//	loop: xor t a b              loop: xor a a b       a is dead until the end of the loop
//	      xor b t c        →           xor b a c
//	      mul a b 3                    mul a b 3
//
// That ties instructions together that were independent, so it is done only for guests that live where the code is over
// its limit, the longest first. A guest lives within one block.

// hole is the points start..end, at which no channel that is there needs the host.
type hole struct {
	host       visa.VarID
	start, end point
}

// lanes says which bytes of a variable belong to which channel, in the same way for all that can share registers.
type lanes struct {
	size, stride, firstChannel int32
}

// unfit marks a variable that cannot take part.
var unfit = lanes{size: -1}

// and is what two mentions of a variable agree on. Lanes that are zero agree with any.
func (l lanes) and(other lanes) lanes {
	switch {
	case l == lanes{} || l == other:
		return other
	case other == lanes{}:
		return l
	}
	return unfit
}

// holeMention is a read or a write. One that kills gives every enabled channel a new value.
type holeMention struct {
	block int32
	at    point
	kills bool
}

type holeFiller struct {
	*liveness
	// These are indexed by variable.
	lanes    []lanes
	mentions [][]holeMention
	preds    [][]int
	// liveIn and liveOut have, for each block, the latest variable that was found to be so.
	// killedIn does the same for the blocks that kill it.
	liveIn, liveOut, killedIn []visa.VarID
}

// fillHoles tries to keep the code within so many bytes of registers, and reports whether it changed anything. It changes
// nothing if the code would still need more than the most that is worthwhile.
func fillHoles(l *liveness, limit, most int32) (changed bool) {
	excess := l.liveBytes()
	addToEach(excess, -limit)
	need, blocks := l.weighExcess(excess), len(l.Blocks)
	h := &holeFiller{
		liveness: l, lanes: make([]lanes, len(l.Vars)), mentions: make([][]holeMention, len(l.Vars)),
		preds:  predecessors(l.Kernel),
		liveIn: make([]visa.VarID, blocks), liveOut: make([]visa.VarID, blocks), killedIn: make([]visa.VarID, blocks),
	}
	h.survey()
	var guests []visa.VarID
	holes := map[lanes][]hole{}
	for i, iv := range l.intervals {
		switch id := visa.VarID(i); {
		case h.lanes[id].size <= 0 || need[iv.end/2+1] == need[iv.start/2]:
		case iv.isLocal():
			guests = append(guests, id)
		default:
			holes[h.lanes[id]] = h.appendHoles(holes[h.lanes[id]], id)
		}
	}
	length := func(id visa.VarID) point { return l.intervals[id].end - l.intervals[id].start }
	slices.SortStableFunc(guests, func(a, b visa.VarID) int { return cmp.Compare(length(b), length(a)) })
	hosts := make([]visa.VarID, len(l.Vars))
	for _, id := range guests {
		iv, free := &l.intervals[id], holes[h.lanes[id]]
		covered := excess[iv.start/2 : iv.end/2+1]
		if i := smallestAround(free, iv); i >= 0 && slices.Max(covered) > 0 {
			host := free[i].host
			holes[h.lanes[id]] = append(free, hole{host, iv.end + 1, free[i].end})
			holes[h.lanes[id]][i].end = iv.start - 1
			addToEach(covered, -l.Vars[id].Size)
			hosts[id], changed = host, true
		}
	}
	if !changed || limit+slices.Max(excess) > most {
		return false
	}
	for guest, host := range hosts {
		if host != 0 {
			l.Vars[host].Align = max(l.Vars[host].Align, l.Vars[guest].Align)
		}
	}
	for _, b := range l.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				o := in.Operand(i)
				o.Var = cmp.Or(hosts[o.Var], o.Var)
			}
		}
	}
	return changed
}

// smallestAround indexes a hole that holds an interval, or is -1.
func smallestAround(holes []hole, iv *interval) (best int) {
	best = -1
	for i, h := range holes {
		if h.start <= iv.start && iv.end <= h.end && (best < 0 || h.end-h.start < holes[best].end-holes[best].start) {
			best = i
		}
	}
	return best
}

// survey finds the lanes of each variable, and the mentions of those that may be hosts.
func (h *holeFiller) survey() {
	for block, b := range h.Blocks {
		for index, in := range b.Insts {
			read := h.start[block] + 2*point(index)
			for i := visa.NumOperands - 1; i >= 0; i-- {
				o := in.Operand(i)
				if o.Var == 0 || h.lanes[o.Var] == unfit {
					continue
				}
				found := h.lanesOf(in, i)
				h.lanes[o.Var] = h.lanes[o.Var].and(found)
				if !h.intervals[o.Var].isLocal() {
					writesAll := !in.Conditional() && int32(in.ExecSize)*int32(o.Type.Size()) == found.size
					kills := i == 0 && (writesAll || h.mentions[o.Var] == nil)
					at := neededUntil(h.Kernel, in, i, read)
					h.mentions[o.Var] = append(h.mentions[o.Var], holeMention{int32(block), at, kills})
				}
			}
		}
	}
}

// lanesOf gives those that operand i has. They are zero for a payload, whose message gives each channel its own.
func (h *holeFiller) lanesOf(in *visa.Inst, i int) lanes {
	o := in.Operand(i)
	v, stride := &h.Vars[o.Var], int32(o.ByteStride())
	isPlain := o.File == gen.GRF && v.Kind <= visa.Phi && in.Masked() && !in.Begins && !in.Op.IsSystolic()
	switch {
	case isPlain && in.Op == gen.Send && i > 0:
		return lanes{}
	case !isPlain || in.Op == gen.Send || stride == 0 || o.Region.W != 1:
		return unfit
	}
	return lanes{v.Size, stride, int32(in.Channel) - o.Offset/stride}
}

// appendHoles adds those of a variable, in order.
func (h *holeFiller) appendHoles(holes []hole, id visa.VarID) []hole {
	h.findLiveBlocks(id)
	iv, mentions := &h.intervals[id], h.mentions[id]
	// The variable has been dead since open.
	open := iv.start
	liveAt := func(first, last point) {
		if first > open {
			holes = append(holes, hole{id, open, first - 1})
		}
		open = max(open, last+1)
	}
	first, _ := slices.BinarySearch(h.start, iv.start+1)
	for block := first - 1; h.start[block] <= iv.end; block++ {
		since := h.start[block]
		for ; len(mentions) > 0 && int(mentions[0].block) == block; mentions = mentions[1:] {
			if mentions[0].kills {
				since = mentions[0].at
			}
			liveAt(since, mentions[0].at)
		}
		if h.liveOut[block] == id {
			liveAt(since, h.start[block+1]-1)
		}
	}
	liveAt(iv.end+1, iv.end)
	return holes
}

// findLiveBlocks walks back along the logical graph, from each block that needs an old value to those that kill it.
func (h *holeFiller) findLiveBlocks(id visa.VarID) {
	var work []int
	for _, m := range h.mentions[id] {
		if m.kills {
			h.killedIn[m.block] = id
		} else if h.killedIn[m.block] != id && h.liveIn[m.block] != id {
			h.liveIn[m.block] = id
			work = append(work, int(m.block))
		}
	}
	for len(work) > 0 {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pred := range h.preds[block] {
			h.liveOut[pred] = id
			if h.killedIn[pred] != id && h.liveIn[pred] != id {
				h.liveIn[pred] = id
				work = append(work, pred)
			}
		}
	}
}
