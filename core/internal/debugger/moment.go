package debugger

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// Outline is what stays the same throughout a run.
type Outline struct {
	// The steps go from First to Last.
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	// Groups counts the work-groups that ran, and Threads those of each. Most shaders have groups of one thread.
	Groups  int `json:"groups"`
	Threads int `json:"threads"`
	// Grid has the work-groups of the launch in each dimension, if there are work-groups.
	Grid []int `json:"grid,omitempty"`
	// Fault is the message of one that ended the run.
	Fault string `json:"fault,omitempty"`
	// Arguments has a row for each of a kernel's that is a number or a vector.
	Arguments []Row `json:"arguments,omitempty"`
}

// Outline describes the run.
func (d *Debugger) Outline() Outline {
	run := d.run
	o := Outline{First: run.First, Last: run.End - 1, Groups: run.Groups, Threads: run.Threads}
	if d.hasWorkGroups() {
		groups := run.Range.Groups()
		o.Grid = groups[:run.Range.Dimensions]
	}
	if run.Fault != nil {
		o.Fault = run.Fault.Message
	}
	o.Arguments = d.arguments()
	return o
}

func (d *Debugger) arguments() (rows []Row) {
	for i, arg := range d.launch.Args {
		if arg.Kind != launch.Value {
			continue
		}
		name := fmt.Sprint("argument ", i)
		if params := d.run.Kernel.Params; i < len(params) && params[i].Name != "" {
			name = params[i].Name
		}
		numbers := make([]string, len(arg.Data)/arg.Type.Size())
		for lane := range numbers {
			numbers[lane] = arg.Type.Format(arg.Type.Bits(arg.Data, lane))
		}
		rows = append(rows, Row{Role: "arg", Name: name, Cells: []string{}, Text: strings.Join(numbers, ", ")})
	}
	return rows
}

// View says which of the larger parts of a moment are wanted.
type View struct {
	// AllVariables asks for more than those around the present line.
	AllVariables bool           `json:"allVariables,omitempty"`
	Registers    *RegistersView `json:"registers,omitempty"`
	Memory       *MemoryView    `json:"memory,omitempty"`
}

// Moment is a thread that is about to run an instruction.
type Moment struct {
	Step int64 `json:"step"`
	// Index is the number of the instruction, and Line its source line or 0.
	Index int   `json:"index"`
	Line  int32 `json:"line"`
	// Group is the serial of the thread's group, and Thread its index there.
	Group  int `json:"group"`
	Thread int `json:"thread"`
	// Place says in words which thread it is.
	Place string `json:"place"`
	// Channel is the one that the move was about, or -1.
	Channel int `json:"channel"`
	// Note says why the move ended here, if that is not where it was meant to. Fault is set at the step that is
	// blamed for one, and at the last.
	Note  string `json:"note,omitempty"`
	Fault string `json:"fault,omitempty"`

	// Subject says what a channel works on, and is empty if the channels have no names.
	Subject  string    `json:"subject,omitempty"`
	Channels []Channel `json:"channels"`
	// Operands has what the instruction reads, and then what it will have written.
	Operands []Row `json:"operands"`
	Flags    []Row `json:"flags"`
	// Variables is absent until the compiler has said where they are.
	Variables []Row `json:"variables,omitzero"`
	// MoreVariables counts those that are left out.
	MoreVariables int `json:"moreVariables,omitempty"`

	Parked []Parking `json:"parked"`
	// Tokens is absent on a GPU without a software scoreboard.
	Tokens []Token `json:"tokens,omitzero"`
	// Depth counts the calls that have not returned.
	Depth int `json:"depth"`

	Registers []Register `json:"registers,omitzero"`
	Memory    *Memory    `json:"memory,omitempty"`
}

// Channel is a column of the table.
type Channel struct {
	// Name is a work-item's global ID, or a pixel.
	Name  string       `json:"name"`
	State ChannelState `json:"state"`
	// Helper marks a pixel outside its triangle.
	Helper bool `json:"helper,omitempty"`
}

// ChannelState is a channel's place in the execution mask.
type ChannelState string

// The states of a channel.
const (
	Active ChannelState = "active"
	Parked ChannelState = "parked"
	// Absent has no work-item.
	Absent ChannelState = "absent"
)

// Row has a cell for each channel. One is empty if there is nothing, and "?" if its bits were never written.
type Row struct {
	// Role is such as "src0", or a variable's line. Name is the operand, or the variable.
	Role  string   `json:"role"`
	Name  string   `json:"name"`
	Cells []string `json:"cells"`
	// Read and Written have a bit for each cell that the instruction does that to.
	Read    uint32 `json:"read,omitempty"`
	Written uint32 `json:"written,omitempty"`
	// Before has what the cells of a result hold now.
	Before []string `json:"before,omitempty"`
	// Line is a variable's. Text stands in for the cells of a row that has none.
	Line int32  `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
	// Speculated marks a variable that the code may compute before its line is reached, or though it never is.
	Speculated bool `json:"speculated,omitempty"`
}

// Parking is channels that wait for the thread to reach an instruction.
type Parking struct {
	Channels string `json:"channels"`
	Index    int    `json:"index"`
}

// Token is one of the scoreboard's that is in flight.
type Token struct {
	Number int `json:"number"`
	// Index is the instruction that set it.
	Index int `json:"index"`
	// Doing says what that may still be doing.
	Doing string `json:"doing"`
	// Awaited says that the present instruction waits for it.
	Awaited bool `json:"awaited,omitempty"`
}

// Go makes a move, and describes where it ends.
func (d *Debugger) Go(m Move, view View) (*Moment, error) {
	at, err := d.move(m)
	if err != nil {
		return nil, err
	}
	d.latest = at.position
	d.run.Approach(at.step)
	moment := &Moment{
		Step: at.step, Index: at.index, Line: d.origins[at.index], Group: at.group, Thread: at.thread,
		Channel: at.channel, Note: at.note,
	}
	if d.run.Fault != nil && (at.step == d.fault.step || at.step == d.run.End-1) {
		moment.Fault = d.run.Fault.Message
	}

	start := d.run.StretchAt(at.step).Start
	values := d.values.follow(at.threadID, start)
	var effects *effects
	d.run.Play(start, at.step+1, sim.Watcher{
		Issue: func(e *sim.Issue) bool {
			values.issue(e, e.Step < at.step)
			if e.Step == at.step {
				d.describeThread(moment, e)
				values.describe(moment, view.AllVariables)
				moment.Registers = d.registers(e, view.Registers)
				effects = d.beginEffects(e, len(moment.Channels))
			}
			return true
		},
		Access: func(a *sim.Access) {
			if effects != nil {
				effects.add(a)
			}
		},
	})
	// The run's last instruction has done nothing if it faulted.
	effects.noteResults(d.run.Fault == nil || at.step < d.run.End-1)
	// Memory is shown as it was before the step, but only the step has told which part.
	if view.Memory != nil || len(effects.accesses) > 0 {
		d.run.Play(at.step, at.step+1, sim.Watcher{Issue: func(e *sim.Issue) bool {
			effects.noteOverwritten(e.Thread)
			moment.Memory = d.window(e.Thread, view.Memory, effects.accesses)
			return false
		}})
	}
	moment.Operands = effects.rows()
	return moment, nil
}

func (d *Debugger) hasWorkGroups() bool {
	return d.run.Kernel.Stage == nil || d.run.Kernel.Stage.Kind == program.Compute
}

func (d *Debugger) describeThread(m *Moment, e *sim.Issue) {
	t := e.Thread
	m.Place, m.Depth = t.Place(), t.CallDepth()
	if d.hasWorkGroups() {
		group := t.Group()
		m.Place = fmt.Sprintf("thread %d of work-group %v", t.Index(), group[:d.run.Range.Dimensions])
	}
	m.Subject, m.Channels = d.channels(e)
	m.Flags = d.flagRows(e, len(m.Channels))
	m.Parked = []Parking{}
	for _, p := range t.Parked() {
		m.Parked = append(m.Parked, Parking{spellChannels(p.Channels), p.Index})
	}
	if d.run.Target.HasScoreboard {
		m.Tokens = []Token{}
	}
	for _, token := range t.Tokens() {
		m.Tokens = append(m.Tokens, Token{token.Number, token.Owner, d.doing(token), awaits(e.Inst, token.Number)})
	}
}

// channels lists those of the kernel's width. In explicit SIMD, which has none, each instruction has its own.
func (d *Debugger) channels(e *sim.Issue) (subject string, list []Channel) {
	const leastInExplicitSIMD = 16
	t, width := e.Thread, d.run.Kernel.SIMD
	if width == 1 {
		width = leastInExplicitSIMD
	}
	if e.HasElements() || e.Inst.Op.IsSend() {
		width = max(width, int(e.Inst.Channel+e.Inst.ExecSize))
	}
	list = make([]Channel, width)
	for c := range list {
		channel := &list[c]
		switch {
		case t.Active()>>c&1 != 0:
			channel.State = Active
		case t.Dispatched()>>c&1 != 0:
			channel.State = Parked
		default:
			channel.State = Absent
			continue
		}
		if pixel, exists := t.Pixel(c); exists {
			subject, channel.Name, channel.Helper = "pixel", fmt.Sprintf("%d,%d", pixel.X, pixel.Y), pixel.Helper
		} else if d.hasWorkGroups() && d.run.Kernel.SIMD > 1 {
			subject, channel.Name = "work-item", d.globalID(t, c)
		}
	}
	return subject, list
}

func (d *Debugger) globalID(t sim.Thread, channel int) string {
	r, group, local := d.run.Range, t.Group(), t.LocalID(channel)
	parts := make([]string, r.Dimensions)
	for i := range parts {
		parts[i] = strconv.Itoa(r.Offset[i] + group[i]*r.Local[i] + local[i])
	}
	return strings.Join(parts, ",")
}

// spellChannels writes such as "0–3, 7".
func spellChannels(mask uint32) string {
	var runs []string
	for mask != 0 {
		first := bits.TrailingZeros32(mask)
		count := bits.TrailingZeros32(^(mask >> first))
		run := strconv.Itoa(first)
		if count > 1 {
			run += "–" + strconv.Itoa(first+count-1)
		}
		runs = append(runs, run)
		mask &^= uint32(uint64(1)<<(first+count) - 1)
	}
	return strings.Join(runs, ", ")
}

// doing names the later of the two things that a token's owner does.
func (d *Debugger) doing(token sim.Token) string {
	switch dst := &d.run.Code[token.Owner].Dst; {
	case dst.File == gen.GRF:
		return "writing r" + strconv.Itoa(int(dst.Reg))
	case token.Reading:
		return "reading"
	}
	return "running"
}

// awaits counts an instruction that sets a token, since that waits for its last owner.
func awaits(in *gen.Inst, token int) bool {
	if in.Op == gen.Sync && (in.Sync == gen.SyncAllRd || in.Sync == gen.SyncAllWr) {
		if in.Src[0].File != gen.Immediate || in.Src[0].Imm>>token&1 != 0 {
			return true
		}
	}
	return in.SWSB.Use != gen.TokenNone && int(in.SWSB.Token) == token
}

func usesFlag(in *gen.Inst) bool { return in.Pred.Mode != gen.PredNone || setsFlag(in) }

// setsFlag is false for the minimum and the maximum, whose conditions only choose.
func setsFlag(in *gen.Inst) bool {
	return in.Cond != gen.CondNone && in.Op != gen.Sel && in.Op != gen.Csel
}

func (d *Debugger) findFlags() {
	for i := range d.run.Code {
		if in := &d.run.Code[i]; usesFlag(in) && int(in.Flag) < 2*d.run.Target.FlagRegisters {
			d.flags = append(d.flags, in.Flag)
		}
	}
	slices.Sort(d.flags)
	d.flags = slices.Compact(d.flags)
}

func flagName(f gen.Flag) string { return fmt.Sprintf("f%d.%d", f/2, f%2) }

func flagCells(t sim.Thread, f gen.Flag, width int) []string {
	set, unknown := t.Flag(f)
	cells := make([]string, width)
	for c := range cells {
		cells[c] = strconv.Itoa(int(set >> c & 1))
		if unknown>>c&1 != 0 {
			cells[c] = undefined
		}
	}
	return cells
}

func (d *Debugger) flagRows(e *sim.Issue, width int) []Row {
	rows := []Row{}
	for _, f := range d.flags {
		row := Row{Role: "flag", Name: flagName(f), Cells: flagCells(e.Thread, f, width)}
		if in := e.Inst; in.Pred.Mode != gen.PredNone && in.Flag == f {
			row.Read = elementMask(in)
			if !in.Options.Has(gen.NoMask) {
				row.Read &= e.Thread.Active()
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// elementMask has a bit for each channel that an instruction has an element for.
func elementMask(in *gen.Inst) uint32 {
	return uint32((uint64(1)<<max(in.ExecSize, 1) - 1) << in.Channel)
}
