package debugger

// A finding comes from a run of the source, and names a work-item and a line. In a loop that line runs many times, and
// the optimizer may have peeled, unrolled or merged its passes, so they cannot be counted. But two things survive
// optimization: the address that was touched, and how many barriers the work-group had passed.

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// visit is a step at which a work-item runs an instruction of the finding's line.
type visit struct {
	position
	barriers int
}

// visits keeps the one that comes closest to a count of barriers: the first with that many, or else the last with
// fewer, or else the first of all.
type visits struct {
	wanted int
	best   *visit
}

func (v *visits) add(next visit) {
	if v.best == nil || v.best.barriers < v.wanted && next.barriers <= v.wanted {
		v.best = &next
	}
}

func (v *visits) isSettled() bool { return v.best != nil && v.best.barriers >= v.wanted }

// findBug gives false if the work-item runs nothing of the line.
func (d *Debugger) findBug(id threadID, channel int, line int32, who check.Who) (at stop, found bool) {
	onLine := d.atAny(func(index int) bool { return line > 0 && d.lineAt(index) == line })
	// Most findings are about memory, so a message is the next best thing to the very access.
	messages := d.atAny(func(index int) bool { return d.lineAt(index) == line && d.run.Code[index].Op.IsSend() })
	if who.Item < 0 {
		messages = d.atAny(func(index int) bool { return index == who.Instruction })
	}
	if who.Element != (check.Element{}) {
		if access := d.findAccess(forChannel(messages, channel).in(id), channel, who); access != nil {
			return stop{position: access.position, channel: channel}, true
		}
		// An access that faults is never made.
		if d.run.Fault != nil && d.run.Fault.Kind == sim.BadAccess && d.lineAt(d.fault.index) == line && d.fault.threadID == id {
			return stop{position: d.fault, channel: channel}, true
		}
	}
	for _, g := range []goal{messages, onLine} {
		if first := d.findVisit(forChannel(g, channel).in(id), who); first != nil {
			at = stop{position: first.position, channel: channel}
			if d.repeats(*first, forChannel(onLine, channel).in(id)) {
				at.note = fmt.Sprintf("Line %d runs more than once for this work-item, and the bug may be in a later pass.", line)
			}
			return at, true
		}
	}
	return stop{}, false
}

// forChannel is the goal where it runs on behalf of a channel, or of any if that is -1.
func forChannel(g goal, channel int) goal {
	return goal{g.mayBeIn, func(e *sim.Issue) bool { return g.isAt(e) && (channel < 0 || runningFor(e)>>channel&1 != 0) }}
}

// playUntil replays the stretches that a goal may be in.
func (d *Debugger) playUntil(isDone func() bool, g goal, w sim.Watcher) {
	for from := d.run.First; from < d.run.End && !isDone(); {
		stretch := d.run.StretchAt(from)
		if g.allows(stretch) {
			d.run.Play(from, stretch.End, w)
		}
		from = stretch.End
	}
}

func (d *Debugger) findVisit(g goal, who check.Who) *visit {
	seen := visits{wanted: who.Barriers}
	d.playUntil(seen.isSettled, g, sim.Watcher{Issue: func(e *sim.Issue) bool {
		// Of the passes before the wanted one, none is better than another.
		if g.accepts(e) && (seen.best == nil || e.Thread.Barriers() == who.Barriers) {
			seen.add(visit{positionOf(e), e.Thread.Barriers()})
		}
		return !seen.isSettled()
	}})
	return seen.best
}

func (d *Debugger) findAccess(g goal, channel int, who check.Who) *visit {
	seen := visits{wanted: who.Barriers}
	blocks, element := d.run.Blocks(), who.Element
	buffer := slices.IndexFunc(blocks, func(b *launch.Block) bool { return b.Name == element.Memory })
	if buffer < 0 && element.Memory != check.LocalMemory {
		return nil
	}
	var running *visit
	d.playUntil(seen.isSettled, g, sim.Watcher{
		Issue: func(e *sim.Issue) bool {
			running = nil
			if g.accepts(e) {
				running = &visit{positionOf(e), e.Thread.Barriers()}
			}
			return !seen.isSettled()
		},
		Access: func(a *sim.Access) {
			if running == nil || a.Channel >= 0 && a.Channel != channel || element.Writes && a.Kind == sim.Load {
				return
			}
			space, start, wanted := sim.Local, a.Offset, element.Offset
			if buffer >= 0 {
				space, start = sim.Global, a.Offset+int(a.Block.Base-blocks[buffer].Base)
			} else if element.LocalArgument > 0 {
				wanted += a.Issue.Thread.LocalArgument(element.LocalArgument - 1)
			}
			if a.Space == space && start <= wanted && wanted < start+a.Size {
				seen.add(*running)
			}
		},
	})
	return seen.best
}

// repeats reports whether any instruction of a goal runs twice between a visit and the next barrier.
func (d *Debugger) repeats(first visit, g goal) bool {
	ran := map[int]bool{}
	isRepeated := false
	d.forward(first.step, goal{g.mayBeIn, func(e *sim.Issue) bool {
		if !g.accepts(e) {
			return false
		}
		if e.Thread.Barriers() != first.barriers {
			return true
		}
		isRepeated, ran[e.Index] = ran[e.Index], true
		return isRepeated
	}})
	return isRepeated
}

// ends reports whether a thread gets to its last instruction.
func (d *Debugger) ends(id threadID) bool {
	last, found := d.backward(d.run.End, goal{}.in(id))
	return found && d.run.Code[last.index].Options.Has(gen.EOT)
}
