// Package sim runs machine code from its bytes, as a driver and a GPU would. It knows nothing of
// the compiler, and earns trust by running the binaries of Intel's.
//
// An execution unit (EU) runs threads. A thread has its own registers and one instruction pointer, and
// each of its instructions works on up to 32 channels at once. To follow one instruction, read:
//
//  1. group.go, whose loop fetches it and gives the threads their turns;
//  2. op.go and operand.go, which turn its regions into offsets in the register file, once;
//  3. thread.go, which finds its enabled channels from the execution mask and the predicate;
//  4. alu.go if it computes, send.go if it is a message to memory or another unit, or else branch.go.
//
// Work-groups run one after another. A group's threads take turns, and each instruction completes
// at once. That order would hide faults that hardware exposes, so the simulator looks for them:
//
//   - scoreboard.go follows what would still be in flight, and reports a missing wait;
//   - undefined.go shadows every bit, and reports a result that depends on one never written;
//   - memory.go checks every access against its buffer, and private.go against its work-item's variables;
//   - branch.go reports channels that are left behind, and barrier.go a barrier that cannot open;
//   - endless.go proves that a loop will never end, without waiting for the step limit.
//
// Whatever else follows a run listens to its events (events.go). A debugger needs any moment of it again, and
// takes that from a recording (recording.go).
//
// A launch is set up as Intel's driver does it (payload.go, walk.go), and package neo tests that against the driver.
// Binaries from its later compilers also need bindless.go, implicit.go, services.go and dummies.go.
//
// A draw runs graphics shaders in the same way. Package draw stands in for the fixed-function units,
// and stages.go and pixel.go turn what it hands over into payloads.
package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// DefaultGroupSteps stops an endless loop within seconds.
const DefaultGroupSteps = 64_000_000

// groupsAtLimit is how many work-groups' worth of steps a whole run may take.
const groupsAtLimit = 25

// Options adjusts a run. The zero value is the usual one.
type Options struct {
	// GroupSteps bounds the instructions of one work-group. Zero means [DefaultGroupSteps].
	GroupSteps int64
	// Fused runs a group's threads in pairs that share an instruction pointer, if the target's EUs
	// do. A thread is then dragged, with every channel off, through what only its partner needs.
	Fused bool
	// Backward takes work-groups, and the threads of each, from last to first. A result that this
	// changes comes of a race.
	Backward bool
	// Errata makes it a fault to do what only a workaround would have kept the hardware from getting wrong.
	// It is for testing this compiler: other binaries may be meant for another stepping.
	Errata bool
	// Listeners hear the events of a launch or a draw.
	Listeners []Listener
}

// forTarget fills in the defaults, and drops what the target does not do.
func (o Options) forTarget(t *target.Target) Options {
	o.GroupSteps = cmp.Or(o.GroupSteps, DefaultGroupSteps)
	o.Fused = o.Fused && t.HasFusedEUs
	return o
}

// Outcome is what a run leaves.
type Outcome struct {
	*launch.Result
	*Profile
	// GlobalsBefore and Globals are the buffer of program-scope variables, as loaded and as the run leaves it.
	GlobalsBefore, Globals []byte
	// DriverWarnings says where this run was more lenient than Intel's driver would be.
	DriverWarnings []string
}

// Profile is what a run shows about the code of a kernel or a shader.
type Profile struct {
	Kernel *program.Kernel
	// Code is the kernel's instructions, followed by those of any shared functions. Counts has an entry for each.
	Code   []gen.Inst
	Counts []Count
	// Warnings lists, once for each instruction, the stores of which only a part was defined.
	// Correct code does that with padding.
	Warnings []*Fault
}

func (d *dispatch) profile() *Profile { return &Profile{d.kernel, d.code, d.counts, d.warnings} }

// Instructions is Code without the illegal ones at its end, which are not meant to run: they only give
// functions their addresses.
func (p *Profile) Instructions() []gen.Inst {
	code := p.Code
	for len(code) > 0 && code[len(code)-1].Op == gen.Illegal {
		code = code[:len(code)-1]
	}
	return code
}

// Count says how much one instruction ran, over all threads.
type Count struct {
	// Offset is the instruction's position in bytes, and Width its execution size.
	Offset, Width int
	// Channels sums the enabled channels over the executions.
	Executions, Channels int64
}

// Fault is something wrong that an instruction did.
type Fault struct {
	Kind    FaultKind
	Message string
	// Offset is the instruction's position in bytes, and Index its number.
	Offset, Index int
	Group         [3]int
	Thread        int
	// Shader names the graphics shader, if it is one. Place then stands in for Group and Thread, if it is not empty.
	Shader, Place string
}

// FaultKind sorts faults.
type FaultKind uint8

// The kinds of fault.
const (
	// Illegal is an instruction that hardware does not define, or that is not simulated.
	Illegal FaultKind = iota
	MissingWait
	Undefined
	BadAccess
	LostChannels
	StuckBarrier
	StepLimit
	// Exception is one that the code raises on purpose, as a failed assert does.
	Exception
)

// Where says which thread of a launch went wrong.
func (f *Fault) Where(l *launch.Launch) string {
	group := f.Group[:cmp.Or(len(l.Global), len(f.Group))]
	return cmp.Or(f.Place, fmt.Sprintf("thread %d of work-group %v", f.Thread, group))
}

func (f *Fault) Error() string {
	where := fmt.Sprintf("at byte %d", f.Offset)
	if f.Shader != "" {
		where += " of " + f.Shader
	}
	return fmt.Sprintf("%s, in %s: %s", where, f.Where(&launch.Launch{}), f.Message)
}

// Run executes a launch. If the code goes wrong the error is a [*Fault], and the outcome holds
// the state at that moment. With any other error nothing ran, and the outcome is nil.
func Run(p *program.Program, l *launch.Launch, options Options) (*Outcome, error) {
	outcome, overruns, err := runOnce(p, l, options, blameOverruns)
	if overruns.mayBePadding {
		if whole := runIfOnlyPadding(p, l, options); whole != nil {
			return whole, nil
		}
	}
	return outcome, err
}

func runOnce(p *program.Program, l *launch.Launch, options Options, mode overrunMode) (*Outcome, overrunState, error) {
	d, err := newDispatch(p, l, &launch.Memory{})
	if err != nil {
		return nil, overrunState{}, err
	}
	d.configure(options, mode)
	var globals []byte
	if block := d.buffers[program.Globals]; block != nil {
		globals = block.Data
	}
	loaded := slices.Clone(globals)
	fault := d.runKernel()
	outcome := &Outcome{Result: d.arguments.Result(), Profile: d.profile(), GlobalsBefore: loaded, Globals: globals}
	outcome.InstructionsExecuted = d.steps
	outcome.Stdout = d.memory.Printed()
	// This comes last, since only printing shows where printf's strings lie.
	outcome.DriverWarnings = d.driverWarnings(l)
	if fault != nil {
		return outcome, d.overruns, fault
	}
	return outcome, d.overruns, nil
}

func (d *dispatch) configure(options Options, mode overrunMode) {
	d.overruns.mode = mode
	d.Options = options.forTarget(d.target)
	// A dpasw reads the registers of both threads of a pair.
	d.Fused = d.Fused || slices.ContainsFunc(d.code, func(in gen.Inst) bool { return in.Op == gen.Dpasw })
}

func (d *dispatch) runKernel() *Fault {
	d.watchAsserts()
	d.startStream()
	fault := catchFault(d.runGroups)
	// Any other fault may only follow from what the assert found.
	return cmp.Or(d.failedAssert(), fault)
}

// catchFault returns the fault that [thread.fail] raises.
func catchFault(work func()) (fault *Fault) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case *Fault:
			fault = raised
		default:
			panic(raised)
		}
	}()
	work()
	return nil
}

// runGroups takes the work-groups with x changing fastest.
func (d *dispatch) runGroups() {
	counts := d.space.Groups()
	if slices.Contains(counts[:], 0) {
		return
	}
	d.runBatch(func(position int) (id [3]int, exists bool) {
		for dimension, count := range counts {
			id[dimension] = d.inOrder(position%count, count)
			position /= count
		}
		return id, position == 0
	})
}

// inOrder says which of count things is taken i-th.
func (d *dispatch) inOrder(i, count int) int {
	if d.Backward {
		return count - 1 - i
	}
	return i
}
