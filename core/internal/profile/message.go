package profile

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/report"
)

// Global memory moves in cache lines, and channels of one message that touch the same line share it (Intel's OpenCL
// Developer Guide for Processor Graphics, "Memory Access Overview"). Local memory deals its dwords to 16 banks in turn,
// and one pass serves one dword of each (oneAPI GPU Optimization Guide, "Shared Local Memory").
const (
	lineBytes = 64
	banks     = 16
	bankBytes = 4
)

// lineTurns is what a cache line costs, where a pass through local memory costs one turn at the core's port. A line that
// the core has cached would cost one too. But any other comes by a path that is no wider than the port, and that
// Xe-LP's six cores share (oneAPI GPU Optimization Guide, "Intel Xe GPU Architecture"). A launch that is small enough to
// simulate says nothing of how often that happens at full size, so the figure is an assumption between the two.
const lineTurns = 3

// message is the accesses of one execution of a send.
type message struct {
	sender *tally
	thread *timeline
	kind   sim.AccessKind
	space  sim.Space
	// accesses is in the order of the channels, and spans is room to sort them in.
	accesses []access
	spans    []span
}

// span is the addresses from start up to end.
type span struct{ start, end uint64 }

type access struct {
	span
	channel int
	block   *launch.Block
}

func (m *message) add(a *sim.Access) {
	start := a.Block.Base + uint64(a.Offset)
	end := start + uint64(a.Size)
	if len(m.accesses) == 0 {
		m.kind, m.space = a.Kind, a.Space
	} else if last := &m.accesses[len(m.accesses)-1]; last.channel == a.Channel && last.end == start {
		last.end = end // a 2D block comes element by element
		return
	}
	// A generic pointer may be global in one channel and private in the next. The message then counts as global.
	m.space = min(m.space, a.Space)
	m.accesses = append(m.accesses, access{span{start, end}, a.Channel, a.Block})
}

// count adds the message to its sender's tally, and returns its turns at the memory port.
func (m *message) count(run *sim.Start) (passes int) {
	t := m.sender
	if m.space == sim.Local {
		passes, least := m.bankPasses()
		t.LocalMessages++
		t.BankConflicts += int64(passes - least)
		m.keepIfWorst(run, passes, least)
		return passes
	}
	touched := m.cacheLines()
	switch m.space {
	case sim.Global:
		least := divideUp(touched.bytes, lineBytes)
		t.Messages++
		t.CacheLines += int64(touched.lines)
		t.LeastCacheLines += int64(least)
		m.keepIfWorst(run, touched.lines, least)
	case sim.Private:
		t.PrivateLines += int64(touched.lines)
	case sim.Local, sim.Payload:
	}
	// These two costs are assumptions, for which Intel gives no figure.
	switch m.kind {
	case sim.Store: // a line that is written in part must be read too
		return lineTurns * (2*touched.lines - touched.wholeLines)
	case sim.Atomic: // channels take turns
		return lineTurns * max(touched.lines, len(m.accesses))
	default:
		return lineTurns * touched.lines
	}
}

// sorted gives the accesses by rising address, widened to multiples of some bytes.
func (m *message) sorted(unit uint64) []span {
	m.spans = m.spans[:0]
	for _, a := range m.accesses {
		m.spans = append(m.spans, span{a.start &^ (unit - 1), (a.end + unit - 1) &^ (unit - 1)})
	}
	slices.SortFunc(m.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return m.spans
}

// merged joins, in place, sorted spans that overlap or meet.
func merged(spans []span) []span {
	joined := spans[:1]
	for _, s := range spans[1:] {
		if last := &joined[len(joined)-1]; s.start <= last.end {
			last.end = max(last.end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// footprint counts the distinct bytes of a message, the cache lines that they lie in, and those that they fill.
type footprint struct{ bytes, lines, wholeLines int }

func (m *message) cacheLines() (f footprint) {
	var uncounted uint64
	for _, s := range merged(m.sorted(1)) {
		first, end := max(s.start/lineBytes, uncounted), (s.end+lineBytes-1)/lineBytes
		f.bytes += int(s.end - s.start)
		f.lines += int(end - first)
		uncounted = end
		if firstWhole, endWhole := (s.start+lineBytes-1)/lineBytes, s.end/lineBytes; firstWhole < endWhole {
			f.wholeLines += int(endWhole - firstWhole)
		}
	}
	return f
}

// bankPasses gives the dwords of the busiest bank, and what that would be if they were spread evenly.
// Channels share a dword that they all load or store, but each has its own turn at an atomic.
func (m *message) bankPasses() (passes, least int) {
	spans := m.sorted(bankBytes)
	if m.kind != sim.Atomic {
		spans = merged(spans)
	}
	var inBank [banks]int
	dwords := 0
	for _, s := range spans {
		for address := s.start; address < s.end; address += bankBytes {
			inBank[address/bankBytes%banks]++
			dwords++
		}
	}
	return slices.Max(inBank[:]), divideUp(dwords, banks)
}

// keepIfWorst makes the message its sender's sample, if none before it has wasted as much.
func (m *message) keepIfWorst(run *sim.Start, passes, least int) {
	if kept := m.sender.sample; kept != nil && kept.Passes-kept.Least >= passes-least {
		return
	}
	sample := &report.MessageSample{Local: m.space == sim.Local, Atomic: m.kind == sim.Atomic, Passes: passes, Least: least}
	for _, a := range m.accesses {
		sample.Accesses = append(sample.Accesses, report.ChannelAccess{
			Channel: a.channel, Buffer: run.NameOf(a.block),
			Offset: int(a.start - a.block.Base&^(lineBytes-1)), Size: int(a.end - a.start),
		})
	}
	m.sender.sample = sample
}
