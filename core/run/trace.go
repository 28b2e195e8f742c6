package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// maxTraced keeps the trace of an endless loop to some megabytes.
const maxTraced = 100_000

// tracer is a [sim.Listener] that writes down what one thread does.
type tracer struct {
	// wanted numbers the thread in the whole launch.
	wanted  int
	linesOf func(*program.Kernel) []int32

	run   *sim.Start
	lines []int32
	text  []byte
	// earlier counts the threads of the groups that have ended, and present those of the running one.
	earlier, present int
	// traced counts the thread's instructions.
	traced int
	// running is the latest instruction if that is the thread's, and otherwise has no Inst.
	running sim.Issue
	// reached has what the running instruction's channels accessed.
	reached []sim.Access
}

func (t *tracer) Start(run *sim.Start) {
	if !run.NextShader {
		*t = tracer{wanted: t.wanted, linesOf: t.linesOf}
	}
	t.run, t.lines = run, t.linesOf(run.Kernel)
}

func (t *tracer) StartGroup([3]int) {
	t.earlier += t.present
	t.present = 0
}

func (t *tracer) Issue(e *sim.Issue) {
	t.appendEffects()
	t.present = max(t.present, e.Thread.Index()+1)
	if t.earlier+e.Thread.Index() != t.wanted {
		return
	}
	t.traced++
	if t.traced > maxTraced {
		return
	}
	if t.traced == 1 {
		place := cmp.Or(e.Thread.Place(), fmt.Sprintf("thread %d of work-group %v", e.Thread.Index(), e.Thread.Group()))
		t.text = fmt.Appendf(t.text, "// %q: %s\n", t.run.Kernel.Name, place)
	}
	line := "-"
	if e.Index < len(t.lines) && t.lines[e.Index] > 0 {
		line = strconv.Itoa(int(t.lines[e.Index]))
	}
	instruction := strings.Join(strings.Fields(string(gen.AppendInst(nil, t.run.Target, e.Inst))), " ")
	t.text = fmt.Appendf(t.text, "%7d %4s %08x  %s\n", e.Step, line, e.Enabled, instruction)
	t.running = *e
}

func (t *tracer) Access(a *sim.Access) {
	if t.running.Inst != nil {
		t.reached = append(t.reached, *a)
	}
}

func (t *tracer) Sync(*sim.Sync) {}

// effectIndent sets an effect a little further in than its instruction.
const effectIndent = "                         "

// appendEffects says what the running instruction did, now that it is done.
func (t *tracer) appendEffects() {
	switch in := t.running.Inst; {
	case in == nil:
	case len(t.reached) > 0:
		t.appendAccesses()
	case in.Op.IsALU() && !in.Op.IsSystolic() && !in.IsMacro() && in.Dst.File == gen.GRF:
		t.appendResult()
	}
	t.running, t.reached = sim.Issue{}, t.reached[:0]
}

var accessVerbs = [...]string{sim.Load: "reads", sim.Store: "writes", sim.Atomic: "updates"}

func (t *tracer) appendAccesses() {
	for i, a := range t.reached {
		if i == 0 || a.Block != t.reached[i-1].Block || a.Size != t.reached[i-1].Size {
			if i > 0 {
				t.text = append(t.text, '\n')
			}
			t.text = fmt.Appendf(t.text, "%s%s %d bytes of %s at", effectIndent, accessVerbs[a.Kind], a.Size, a.Block.Name)
		}
		t.text = fmt.Appendf(t.text, " %d", a.Offset)
	}
	t.text = append(t.text, '\n')
}

func (t *tracer) appendResult() {
	in := t.running.Inst
	typ, known := sim.ScalarType(in.Dst.Type)
	if !known {
		return
	}
	data, undefined := t.running.Thread.Registers()
	t.text = append(t.text, effectIndent+"="...)
	for i := range int(in.ExecSize) {
		at := in.Dst.Start(t.run.Target) + in.Dst.DstOffset(i)
		switch end := at + typ.Size(); {
		case t.running.Enabled>>(int(in.Channel)+i)&1 == 0 || end > len(data):
			t.text = append(t.text, " ."...)
		case slices.Max(undefined[at:end]) != 0:
			t.text = append(t.text, " ?"...)
		default:
			t.text = fmt.Appendf(t.text, " %v", valueOf(typ, typ.Bits(data[at:end], 0)))
		}
	}
	t.text = append(t.text, '\n')
}

func valueOf(typ launch.Type, bits uint64) any {
	switch {
	case typ == launch.Double:
		return typ.Float(bits)
	case typ.IsFloat():
		return float32(typ.Float(bits))
	case typ.IsSigned():
		return typ.Int(bits)
	}
	return bits
}

// finish gives the trace. It leaves out the effects of the run's last instruction, which ended a thread or faulted.
func (t *tracer) finish() (string, error) {
	threads := t.earlier + t.present
	if t.run != nil && t.run.HasWorkGroups() {
		// A fault may have kept some from starting.
		groups := t.run.Range.Groups()
		threads = groups[0] * groups[1] * groups[2] * t.run.Threads
	}
	if threads == 0 {
		return "", fmt.Errorf("%w: there is no thread to trace: the draw covers no pixel", ErrOptions)
	}
	if t.wanted < 0 || t.wanted >= threads {
		return "", fmt.Errorf("%w: there is no thread %d to trace: the launch has threads 0 to %d",
			ErrOptions, t.wanted, threads-1)
	}
	if t.traced > maxTraced {
		t.text = fmt.Appendf(t.text, "// %d more instructions are left out\n", t.traced-maxTraced)
	}
	return string(t.text), nil
}
