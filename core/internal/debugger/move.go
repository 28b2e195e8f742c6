package debugger

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// Way is a kind of move.
type Way string

// The ways to move. The first three may go backwards, and the others ignore where they start.
const (
	// ByInstruction and ByLine keep to the thread, whatever others run in between.
	ByInstruction Way = "instruction"
	ByLine        Way = "line"
	ToBreakpoint  Way = "breakpoint"

	ToStep Way = "step"
	// ToLine goes to where a line first runs: for a work-item or a thread if Who is set, and otherwise for any.
	ToLine Way = "reach"
	// ToThread goes to where another thread first runs the present instruction, or else to its start.
	ToThread Way = "thread"
	ToFault  Way = "fault"
	// ToWrite goes to the last write of an element.
	ToWrite Way = "write"
	// ToPixel goes to the start of the thread that gave a pixel its colour.
	ToPixel Way = "pixel"
)

// Move is a request to go somewhere. It has the members that its way needs.
type Move struct {
	Way Way `json:"way"`
	// Step is where the move starts, and for "step" where it ends.
	Step int64 `json:"step,omitempty"`
	Back bool  `json:"back,omitempty"`

	// BreakLines and BreakInstructions are the breakpoints. OneThread ignores them in other threads.
	BreakLines        []int32 `json:"breakLines,omitempty"`
	BreakInstructions []int   `json:"breakInstructions,omitempty"`
	OneThread         bool    `json:"oneThread,omitempty"`

	Line int32      `json:"line,omitempty"`
	Who  *check.Who `json:"who,omitempty"`

	// The element is Size bytes at Offset in the memory of that name.
	Memory string `json:"memory,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Size   int    `json:"size,omitempty"`

	X int `json:"x,omitempty"`
	Y int `json:"y,omitempty"`
}

// stop is where a move ends.
type stop struct {
	position
	// channel is the one that the move was about, or -1.
	channel int
	// note says why the move did not get where it was meant to.
	note string
}

func arrive(at position) stop { return stop{position: at, channel: -1} }

func fallShort(at position, format string, args ...any) stop {
	return stop{at, -1, fmt.Sprintf(format, args...)}
}

func (d *Debugger) move(m Move) (stop, error) {
	from := d.positionAt(m.Step)
	switch m.Way {
	case ToStep:
		return arrive(from), nil
	case ByInstruction:
		return d.stepTo(from, m.Back, goal{}), nil
	case ByLine:
		return d.stepByLine(from, m.Back), nil
	case ToBreakpoint:
		return d.runToBreakpoint(from, m), nil
	case ToLine:
		return d.reachLine(from, m.Line, m.Who), nil
	case ToThread:
		if m.Who != nil {
			return d.changeThread(from, threadID{m.Who.Group, m.Who.Thread}), nil
		}
	case ToFault:
		if d.run.Fault == nil {
			return fallShort(from, "This run has no fault."), nil
		}
		return arrive(d.fault), nil
	case ToWrite:
		return d.findWrite(from, m), nil
	case ToPixel:
		return d.findPixel(from, m.X, m.Y), nil
	}
	return stop{}, fmt.Errorf("there is no move %q", m.Way)
}

func (d *Debugger) search(from position, back bool, g goal) (position, bool) {
	if back {
		return d.backward(from.step, g)
	}
	return d.forward(from.step+1, g)
}

// stepTo goes to the thread's nearest step that meets a goal, or else to its first or its last.
func (d *Debugger) stepTo(from position, back bool, g goal) stop {
	if at, found := d.search(from, back, g.in(from.threadID)); found {
		return arrive(at)
	}
	if back {
		first, _ := d.forward(d.run.First, goal{}.in(from.threadID))
		return fallShort(first, "This is the thread's first instruction.")
	}
	last, _ := d.backward(d.run.End, goal{}.in(from.threadID))
	return fallShort(last, "This is the thread's last instruction.")
}

// stepByLine goes to the start of the next or the previous run of instructions that share a line.
func (d *Debugger) stepByLine(from position, back bool) stop {
	leaving := func(line int32) goal {
		return d.atAny(func(index int) bool { return d.lineAt(index) > 0 && d.lineAt(index) != line })
	}
	at := d.stepTo(from, back, leaving(d.lineAt(from.index)))
	if !back || at.note != "" {
		return at
	}
	line, start := d.lineAt(at.index), d.run.First
	if before, found := d.backward(at.step, leaving(line).in(at.threadID)); found {
		start = before.step
	}
	onLine := d.atAny(func(index int) bool { return d.lineAt(index) == line })
	first, _ := d.forward(start, onLine.in(at.threadID))
	return arrive(first)
}

func (d *Debugger) runToBreakpoint(from position, m Move) stop {
	breakpoints := d.atAny(func(index int) bool {
		startsBreakLine := d.startsLine[index] && slices.Contains(m.BreakLines, d.origins[index])
		return startsBreakLine || slices.Contains(m.BreakInstructions, index)
	})
	if m.OneThread {
		return d.stepTo(from, m.Back, breakpoints)
	}
	at, found := d.search(from, m.Back, breakpoints)
	switch {
	case found:
		return arrive(at)
	case m.Back:
		return fallShort(d.positionAt(d.run.First), "This is the start of the run.")
	case d.run.Fault != nil && from.step <= d.fault.step:
		return arrive(d.fault)
	}
	return fallShort(d.positionAt(d.run.End-1), "This is the end of the run.")
}

func (d *Debugger) changeThread(from position, id threadID) stop {
	start, exists := d.forward(d.run.First, goal{}.in(id))
	if !exists {
		return fallShort(from, "There is no such thread in this run.")
	}
	same := d.atAny(func(index int) bool { return index == from.index })
	if at, found := d.forward(start.step, same.in(id)); found {
		return arrive(at)
	}
	return arrive(start)
}

// reachLine is about someone if it comes from a finding.
func (d *Debugger) reachLine(from position, line int32, who *check.Who) stop {
	onLine := d.atAny(func(index int) bool { return line > 0 && d.lineAt(index) == line })
	if who == nil || who.Shader != "" && !who.IsPixel {
		if at, found := d.forward(d.run.First, onLine); found {
			return arrive(at)
		}
		return fallShort(from, "No instruction of line %d runs.", line)
	}
	if who.Step > 0 {
		return arrive(d.positionAt(who.Step))
	}
	id, channel, exists := d.findWorkItem(*who)
	if !exists && d.run.Fault != nil {
		return fallShort(d.fault, "That work-item does not start.")
	}
	if !exists {
		return fallShort(from, "This run has no such work-item.")
	}
	if at, found := d.findBug(id, channel, line, *who); found {
		return at
	}
	if d.run.Fault != nil && !d.ends(id) {
		return fallShort(d.fault, "That work-item does not reach line %d.", line)
	}
	start, _ := d.forward(d.run.First, goal{}.in(id))
	const note = "The optimized code has nothing of line %d for this work-item. Turn optimization off to stop there."
	return stop{start, channel, fmt.Sprintf(note, line)}
}

// runningFor has a bit for each channel on whose behalf an instruction runs.
func runningFor(e *sim.Issue) uint32 {
	switch {
	case e.Inst.Op.IsBranch():
		return e.Thread.Active()
	case e.Inst.Options.Has(gen.NoMask) && e.Enabled != 0:
		return e.Thread.Active()
	}
	return e.Enabled
}

// findWorkItem gives the channel -1 if who is a whole thread.
func (d *Debugger) findWorkItem(who check.Who) (id threadID, channel int, exists bool) {
	if who.IsPixel {
		start := d.findPixel(position{}, who.X, who.Y)
		return start.threadID, start.channel, start.note == ""
	}
	channel = -1
	wanted := d.run.Range.LocalID(max(who.Item, 0))
	at, exists := d.forward(d.run.First, goal{
		mayBeIn: func(s sim.Stretch) bool { return s.MayRunGroup(who.Group) },
		isAt: func(e *sim.Issue) bool {
			switch {
			case e.Thread.GroupSerial() != who.Group:
				return false
			case who.Item < 0:
				return e.Thread.Index() == who.Thread
			}
			for c := range d.run.Kernel.SIMD {
				if e.Thread.Dispatched()>>c&1 != 0 && e.Thread.LocalID(c) == wanted {
					channel = c
					return true
				}
			}
			return false
		},
	})
	return at.threadID, channel, exists
}

func (d *Debugger) findWrite(from position, m Move) stop {
	if m.Memory == "" {
		return fallShort(from, "The writes to a shader's storage image are not traced.")
	}
	blocks := d.run.Blocks()
	i := slices.IndexFunc(blocks, func(b *launch.Block) bool { return b.Name == m.Memory })
	if i < 0 || m.Offset < 0 || m.Size < 1 || m.Offset > len(blocks[i].Data)-m.Size {
		return fallShort(from, "This run has no such element.")
	}
	for before := d.run.End; before > d.run.First; {
		stretch := d.run.StretchAt(before - 1)
		before = stretch.Start
		if !stretch.MayWrite(blocks[i], m.Offset, m.Size) {
			continue
		}
		if last, found := d.lastWriteIn(stretch, blocks[i], m.Offset, m.Size); found {
			return last
		}
	}
	return fallShort(from, "Nothing in this run changes that element.")
}

// lastWriteIn hears of a write to a buffer, whatever its value. One to an image shows only by what it changes.
func (d *Debugger) lastWriteIn(stretch sim.Stretch, block *launch.Block, offset, size int) (last stop, found bool) {
	element, address := block.Data[offset:][:size], block.Base+uint64(offset)
	var running position
	var before []byte
	noteChange := func() {
		if before != nil && !bytes.Equal(before, element) && (!found || last.step != running.step) {
			last, found = arrive(running), true
		}
		before = append(before[:0], element...)
	}
	d.run.Play(stretch.Start, stretch.End, sim.Watcher{
		Issue: func(e *sim.Issue) bool {
			noteChange()
			running = positionOf(e)
			return true
		},
		Access: func(a *sim.Access) {
			start := a.Block.Base + uint64(a.Offset)
			overlaps := start < address+uint64(size) && address < start+uint64(a.Size)
			if a.Kind != sim.Load && a.Space == sim.Global && overlaps {
				last, found = stop{position: running, channel: a.Channel}, true
			}
		},
	})
	noteChange()
	return last, found
}

func (d *Debugger) findPixel(from position, x, y int) stop {
	picture := d.run.Picture
	if picture == nil || picture.Threads == nil || x < 0 || x >= picture.Width || y < 0 || y >= picture.Height {
		return fallShort(from, "This shader has no pixel (%d, %d).", x, y)
	}
	shader := picture.Threads[y*picture.Width+x]
	if !shader.Shaded {
		return fallShort(from, "The shader does not run for pixel (%d, %d).", x, y)
	}
	channel := -1
	hasPixel := goal{isAt: func(e *sim.Issue) bool {
		for c := range d.run.Kernel.SIMD {
			if pixel, exists := e.Thread.Pixel(c); exists && pixel == (sim.Pixel{X: x, Y: y}) {
				channel = c
			}
		}
		return true
	}}
	at, _ := d.forward(d.run.First, hasPixel.in(threadID{int(shader.Thread), 0}))
	return stop{position: at, channel: channel}
}
