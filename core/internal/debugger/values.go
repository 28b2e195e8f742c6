package debugger

import (
	"bytes"
	"cmp"
	"errors"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/debuginfo"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// A variable's value is the one that was last seen for it (see package debuginfo), so it takes the thread's whole
// past. That is replayed once, and what was seen is kept at the checkpoints on the way.

const (
	maxChannels = 32
	// maxKeptBytes bounds what is kept, and maxKept the tables that it is in.
	maxKeptBytes = 32 << 20
	maxKept      = 256
)

// valueWatcher follows one thread at a time.
type valueWatcher struct {
	*debuginfo.Values
	run *sim.Recording
	// sightings has those of each instruction.
	sightings [][]debuginfo.Sighting

	thread threadID
	// kept is in the order of the steps, and starts with an empty table at the run's first.
	kept []*valueTable
}

// valueTable is what has been seen of a thread's values before a step. Its methods may be called if it is nil.
type valueTable struct {
	*valueWatcher
	step int64
	// variables has their bits, and results the parts that have been seen of those that are on their way.
	variables, results []channelValues
	// running is an instruction of the thread whose destination is yet to be looked at.
	running *sighted
	// onValue, if set, is called when a variable has been given a value in a channel.
	onValue func(variable, channel int)
}

type channelValues struct {
	bits [maxChannels]uint64
	// known has a bit for each byte that has been seen, and was defined. isSeen has one for each channel.
	known  [maxChannels]uint8
	isSeen uint32
}

type sighted struct {
	sightings []debuginfo.Sighting
	operands  []sim.Operand
	channels  uint32
}

var errOtherCode = errors.New("with debug info the source compiles to other code")

// Watch adds the source's values to each moment from now on.
func (d *Debugger) Watch(values *debuginfo.Values) error {
	if !bytes.Equal(values.Code, d.run.Kernel.Code) {
		return errOtherCode
	}
	w := &valueWatcher{Values: values, run: d.run, sightings: make([][]debuginfo.Sighting, len(d.run.Code))}
	for _, s := range values.Sightings {
		w.sightings[s.Instruction] = append(w.sightings[s.Instruction], s)
	}
	d.values = w
	return nil
}

// follow gives a table of its own for a thread at a step.
func (w *valueWatcher) follow(id threadID, step int64) *valueTable {
	if w == nil {
		return nil
	}
	if w.kept == nil || id != w.thread {
		w.thread, w.kept = id, []*valueTable{{
			valueWatcher: w, step: w.run.First,
			variables: make([]channelValues, len(w.Variables)), results: make([]channelValues, len(w.Results)),
		}}
	}
	t := w.kept[w.after(step)-1].clone()
	for t.step < step {
		stretch := w.run.StretchAt(t.step)
		from := t.step
		t.step = min(stretch.End, step)
		if !stretch.MayRunThread(id.group, id.thread) {
			continue
		}
		w.run.Play(from, t.step, sim.Watcher{Issue: func(e *sim.Issue) bool {
			t.issue(e, true)
			return true
		}})
		t.finishInstruction()
		w.keep(t.clone())
	}
	return t
}

// after indexes the first table that is later than a step.
func (w *valueWatcher) after(step int64) int {
	i, _ := slices.BinarySearchFunc(w.kept, step+1, func(t *valueTable, step int64) int { return cmp.Compare(t.step, step) })
	return i
}

// keep makes room by dropping every other table.
func (w *valueWatcher) keep(t *valueTable) {
	tableBytes := (len(t.variables) + len(t.results) + 1) * 10 * maxChannels
	if len(w.kept) >= min(maxKept, maxKeptBytes/tableBytes) {
		for i := 0; 2*i < len(w.kept); i++ {
			w.kept[i] = w.kept[2*i]
		}
		w.kept = slices.Delete(w.kept, (len(w.kept)+1)/2, len(w.kept))
	}
	w.kept = slices.Insert(w.kept, w.after(t.step), t)
}

func (t *valueTable) clone() *valueTable {
	copied := *t
	copied.variables, copied.results = slices.Clone(t.variables), slices.Clone(t.results)
	return &copied
}

// issue is told of each instruction of any thread. The one at which the debugger stops does not run.
func (t *valueTable) issue(e *sim.Issue, runs bool) {
	if t == nil {
		return
	}
	t.finishInstruction()
	if idOf(e.Thread) != t.thread || t.sightings[e.Index] == nil {
		return
	}
	now := &sighted{t.sightings[e.Index], e.Operands(), runningFor(e)}
	for _, s := range now.sightings {
		if s.Operand > 0 {
			t.see(s, now)
		}
	}
	if runs {
		t.running = now
	}
}

func (t *valueTable) finishInstruction() {
	if t.running == nil {
		return
	}
	for _, s := range t.running.sightings {
		if s.Operand == 0 {
			t.see(s, t.running)
		}
	}
	t.running = nil
}

func (t *valueTable) see(s debuginfo.Sighting, at *sighted) {
	result, parts := &t.Results[s.Result], &t.results[s.Result]
	first, all := bits.TrailingZeros32(s.Channels), uint8(1<<result.Size-1)
	for rest := s.Channels & at.channels; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		value, defined := at.operands[s.Operand].Bytes(s.Offset+(c-first)*s.Stride, s.Size)
		bytes, mask := uint8(1<<s.Size-1)<<s.Byte, (uint64(1)<<(8*s.Size)-1)<<(8*s.Byte)
		parts.bits[c] = parts.bits[c]&^mask | value<<(8*s.Byte)
		parts.known[c] &^= bytes
		if defined {
			parts.known[c] |= bytes
		}
		parts.isSeen |= 1 << c
	}
	// A predicate may have kept the last instruction from a channel that an earlier one served.
	for rest := parts.isSeen & s.Completes; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		for _, use := range result.Uses {
			v := &t.variables[use.Variable]
			v.bits[c], v.known[c] = parts.bits[c], 0
			if unused := 64 - 8*result.Size; use.Signed {
				v.bits[c] = uint64(int64(v.bits[c]) << unused >> unused)
			}
			if parts.known[c] == all {
				v.known[c] = all
			}
			v.isSeen |= 1 << c
			if t.onValue != nil {
				t.onValue(use.Variable, c)
			}
		}
		parts.known[c] = 0
	}
	parts.isSeen &^= s.Completes
}

// describe gives a moment its variables. Of many, it takes those up to the present line and a few after.
func (t *valueTable) describe(m *Moment, wantsAll bool) {
	const shown, shownAfter = 32, 6
	if t == nil {
		return
	}
	first, end := 0, len(t.Variables)
	if !wantsAll {
		after := sort.Search(end, func(i int) bool { return t.Variables[i].Line > m.Line })
		end = min(max(after+shownAfter, shown), end)
		first = max(end-shown, 0)
	}
	m.Variables, m.MoreVariables = []Row{}, len(t.Variables)-(end-first)
	speculated := t.Speculated()
	for i := first; i < end; i++ {
		v := t.Variables[i]
		row := Row{Role: v.Type, Name: v.Name, Line: v.Line, Cells: []string{}, Speculated: speculated[i]}
		switch values := &t.variables[i]; {
		case v.Type == "":
			row.Text = "optimized away"
		case values.isSeen == 0:
			row.Text = "not yet"
		default:
			row.Cells = values.cells(v.Type, len(m.Channels))
		}
		m.Variables = append(m.Variables, row)
	}
}

func (v *channelValues) cells(typeName string, width int) []string {
	cells := make([]string, width)
	for c := range cells {
		cells[c] = v.cell(typeName, c)
	}
	return cells
}

func (v *channelValues) cell(typeName string, channel int) string {
	switch t, isNumber := launch.LookupType(typeName); {
	case v.isSeen>>channel&1 == 0:
		return ""
	case v.known[channel] == 0:
		return undefined
	case isNumber:
		return t.Format(v.bits[channel] & (1<<(8*t.Size()) - 1))
	}
	return strconv.FormatBool(v.bits[channel] != 0)
}

// EachValue tells of every value that the moments of a thread would show, in one replay. It must follow Watch.
func (d *Debugger) EachValue(group, thread int, tell func(variable int, channelName, value string)) {
	id := threadID{group, thread}
	t := d.values.follow(id, d.run.First)
	var channels []Channel
	t.onValue = func(variable, c int) {
		tell(variable, channels[c].Name, t.variables[variable].cell(t.Variables[variable].Type, c))
	}
	d.run.Play(d.run.First, d.run.End, sim.Watcher{Issue: func(e *sim.Issue) bool {
		if channels == nil && idOf(e.Thread) == id {
			_, channels = d.channels(e)
		}
		t.issue(e, true)
		return true
	}})
}
