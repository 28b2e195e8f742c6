package sim

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// A launch or a draw is one stream of events, which no fast path skips. Runs are deterministic, so [Issue.Step] names
// a moment of a run, and running again to that step comes back to it. Dry runs (endless.go) give no events.
//
// A draw's shaders run one after another: all the vertex shader's threads, and then all the pixel shader's. Each has
// a Start, unless it gets no thread. Outside a compute shader a group is the threads that share a barrier, as those
// of a patch do, or else a single thread.

// Listener is told what a launch does, in the order in which the simulator does it.
// An event is only valid during the call, since the next one reuses it.
type Listener interface {
	// Start comes first. If it comes again, then unless [Start.NextShader] is set the run has begun afresh (overrun.go),
	// and what was heard is void.
	Start(*Start)
	// StartGroup says that the previous work-group has ended, and that local memory is new.
	StartGroup(id [3]int)
	// Issue comes before an instruction has any effect.
	Issue(*Issue)
	// Access comes once a channel's part of a message is done. It belongs to the latest Issue, as a Sync does.
	Access(*Access)
	Sync(*Sync)
}

// Start has what stays the same throughout the run of a kernel or a shader.
type Start struct {
	// NextShader says that another shader of the same draw has run before this one. The steps count on.
	NextShader bool

	Target *target.Target
	Kernel *program.Kernel
	Range  launch.Range
	// Threads counts those of a work-group.
	Threads int
	// Code is the instructions, and Offsets their positions in bytes.
	Code    []gen.Inst
	Offsets []int
	// Arguments has the launch's buffers, and is nil in a draw. Buffers has the program's own by name.
	Arguments *launch.Bound
	Buffers   map[string]*launch.Block
	// LocalBytes is all of a group's local memory: the kernel's arrays, and then its arguments'.
	LocalBytes int
}

// HasWorkGroups reports whether it is a kernel or a compute shader. Only then does Range say how many groups will run.
func (s *Start) HasWorkGroups() bool {
	return s.Kernel.Stage == nil || s.Kernel.Stage.Kind == program.Compute
}

// NameOf gives an argument's buffer the name of its parameter, if that has one.
func (s *Start) NameOf(block *launch.Block) string {
	if s.Arguments == nil {
		return block.Name
	}
	params := s.Kernel.Params
	if i := slices.Index(s.Arguments.Blocks, block); 0 <= i && i < len(params) && params[i].Name != "" {
		return params[i].Name
	}
	return block.Name
}

// Thread is a view of a running thread.
type Thread struct{ t *thread }

// Index is the thread's position in its work-group.
func (t Thread) Index() int { return t.t.index }

// Group is the ID of its work-group.
func (t Thread) Group() [3]int { return t.t.group.id }

// GroupSerial counts the groups that the kernel or the shader has run before the thread's.
func (t Thread) GroupSerial() int { return t.t.group.serial }

// Place says in a few words what a graphics thread works on. It is empty where there are work-groups.
func (t Thread) Place() string {
	if t.t.place == nil {
		return ""
	}
	return t.t.place(t.t.group.id[0] + t.t.index)
}

// Pixel is what a channel of a pixel shader works on.
type Pixel struct {
	// X and Y count from the corner at clip position (-1, -1).
	X, Y int
	// Helper marks one outside the triangle, which runs only for the sake of its quad's derivatives.
	Helper bool
}

// Pixel gives false for a channel that has none, as in any other stage.
func (t Thread) Pixel(channel int) (Pixel, bool) {
	if channel < 0 || channel >= 4*len(t.t.quads) {
		return Pixel{}, false
	}
	quad, corner := &t.t.quads[channel/4], channel%4
	return Pixel{quad.X + corner%2, quad.Y + corner/2, !quad.Pixels[corner].Covered}, true
}

// Active is the execution mask.
func (t Thread) Active() uint32 { return t.t.active }

// LocalID is that of the work-item in a channel. It means something only where there are work-groups.
func (t Thread) LocalID(channel int) [3]int {
	return t.t.walk.localID(t.t.index*t.t.kernel.SIMD+channel, t.t.space.Local)
}

// Registers gives the general registers, and a bit for each of theirs that was never written. Neither may be changed.
func (t Thread) Registers() (data, undefined []byte) {
	p := t.t.registers(atGRF, t.t.kernel.GRFCount*t.t.target.GRFBytes)
	return p.data, p.undefined
}

// Issue is one execution of an instruction.
type Issue struct {
	Thread Thread
	// Step counts the instructions of all threads before this one.
	Step int64
	// Index is the instruction's number in [Start.Code]. Inst has any descriptors from a0 filled in.
	Index int
	Inst  *gen.Inst
	// Request is what a send asks for, and otherwise nil. It is all that is heard of images, textures,
	// render targets, the URB and prefetches.
	Request *gen.Request
	// Enabled has a bit for each of the thread's channels that the mask and the predicate let run.
	Enabled uint32

	op *op
}

// Diverges reports whether the instruction is a branch that sends the active channels both ways.
func (e *Issue) Diverges() bool {
	in := e.Inst
	if !in.Op.IsBranch() || in.ExecSize <= 1 || in.Options.Has(gen.NoMask) {
		return false
	}
	covered := e.Thread.Active() & (lowBits(int(in.ExecSize)) << in.Channel)
	return e.Enabled != 0 && e.Enabled != covered
}

// Space is a kind of memory.
type Space uint8

// The kinds of memory.
const (
	// Global is the launch's buffers and the program's, constant ones included.
	Global Space = iota
	Local
	// Private is scratch, for spills and private variables, and the buffer that some kernels have in its place.
	Private
	// Payload is where a prologue loads the arguments and local IDs from.
	Payload
)

// AccessKind is what an access does to memory.
type AccessKind uint8

// The kinds of access. An atomic both reads and writes, and [gen.Request.Atomic] has its operation.
const (
	Load AccessKind = iota
	Store
	Atomic
)

// Access is one channel's access to contiguous bytes. One that faults gives no event.
type Access struct {
	Issue *Issue
	// Channel is -1 if the message is the whole thread's: a block, or one that ignores the mask.
	Channel int
	Kind    AccessKind
	Space   Space
	// The bytes are Size at Offset in Block, whose address is Block.Base. A widened load may run past its end.
	Block        *launch.Block
	Offset, Size int
	// Before is what those bytes held before a store or an atomic. Block.Data has what they hold now.
	Before []byte
}

// SyncKind is a step in ordering threads.
type SyncKind uint8

// The kinds of Sync. A barrier is three steps: each thread arrives, it opens after the last, and each thread leaves.
const (
	Fence SyncKind = iota
	BarrierArrive
	BarrierOpen
	BarrierLeave
)

// Sync is a fence, whose scope is in the issue's request, or a step of a barrier.
type Sync struct {
	Issue *Issue
	Kind  SyncKind
	// Barrier is the number of a named barrier, or 0 for the work-group's own.
	Barrier int
}

// stream holds the events that are being told. A dispatch has none if no one listens.
type stream struct {
	listeners []Listener
	issue     Issue
	sync      Sync
	// access is begun and not yet told if its Block is set. lane is the message's lane that is being served.
	access Access
	lane   int
	before []byte
	// A message may skip some of a lane's elements, which are this long. present then has a bit for each that it moves.
	element int
	present uint64
}

// startStream does nothing if it has started already.
func (d *dispatch) startStream() {
	if len(d.Listeners) == 0 || d.events != nil {
		return
	}
	d.events = &stream{listeners: d.Listeners}
	start := &Start{
		Target: d.target, Kernel: d.kernel, Range: d.space, Threads: d.threads, Code: d.code, Offsets: d.offsets,
		NextShader: d.steps > 0, Arguments: d.arguments, Buffers: d.buffers, LocalBytes: len(d.local.Data),
	}
	for _, l := range d.Listeners {
		l.Start(start)
	}
}

func (s *stream) tellGroup(id [3]int) {
	for _, l := range s.listeners {
		l.StartGroup(id)
	}
}

func (s *stream) tellIssue(t *thread, o *op, mask uint32) {
	s.issue = Issue{Thread: Thread{t}, Step: t.steps - 1, Index: t.pc, Inst: o.Inst, Enabled: mask << o.Channel, op: o}
	if o.Op.IsSend() {
		s.issue.Request = &o.request
		s.lane, s.element, s.present = -1, o.layout.element, o.layout.present
	}
	for _, l := range s.listeners {
		l.Issue(&s.issue)
	}
}

// tellSync may be called when no one listens.
func (s *stream) tellSync(kind SyncKind, barrier int) {
	if s == nil {
		return
	}
	s.sync = Sync{&s.issue, kind, barrier}
	for _, l := range s.listeners {
		l.Sync(&s.sync)
	}
}

// serveLane says whose the next access is. It may be called when no one listens.
func (s *stream) serveLane(lane int) {
	if s != nil {
		s.endAccess()
		s.lane = lane
	}
}

// beginAccess notes an access before its bytes move. It is told when the next begins, or the message ends.
func (s *stream) beginAccess(block *launch.Block, offset, size int) {
	s.endAccess()
	t, in, r := s.issue.Thread.t, s.issue.Inst, s.issue.Request
	a := &s.access
	a.Issue, a.Channel, a.Kind, a.Before = &s.issue, -1, Load, nil
	a.Space, a.Block, a.Offset, a.Size = t.spaceOf(block), block, offset, size
	if s.lane >= 0 && !in.Options.Has(gen.NoMask) {
		a.Channel = int(in.Channel) + s.lane
	}
	switch {
	case r.Atomic != 0:
		a.Kind = Atomic
	case r.Write:
		a.Kind = Store
	default:
		return
	}
	if t.recording != nil {
		t.recording.beforeWrite(t, block, offset, size)
	}
	s.before = append(s.before[:0], block.Data[offset:][:size]...)
	a.Before = s.before
}

// abandonAccess takes back a store that a fast path has begun and cannot finish. It may be called when no one listens.
func (s *stream) abandonAccess() {
	if s != nil {
		copy(s.access.Block.Data[s.access.Offset:], s.access.Before)
		s.access.Block = nil
	}
}

func (s *stream) endAccess() {
	a := &s.access
	if a.Block == nil {
		return
	}
	if hasGaps := s.lane >= 0 && s.present&(s.present+1) != 0; hasGaps {
		s.tellElements()
	} else {
		s.tellAccess()
	}
	a.Block = nil
}

// tellElements tells each element of the access that the message moves as an access of its own.
func (s *stream) tellElements() {
	whole := s.access
	for rest := s.present; rest != 0; rest &= rest - 1 {
		at := s.element * bits.TrailingZeros64(rest)
		s.access.Offset, s.access.Size = whole.Offset+at, s.element
		if whole.Before != nil {
			s.access.Before = whole.Before[at:][:s.element]
		}
		s.tellAccess()
	}
}

func (s *stream) tellAccess() {
	for _, l := range s.listeners {
		l.Access(&s.access)
	}
}

func (t *thread) spaceOf(block *launch.Block) Space {
	switch block {
	case t.local.Block:
		return Local
	case t.scratch.Block, t.secondScratch.Block, t.private.Block, t.part.Block:
		return Private
	case t.payload.Block:
		return Payload
	}
	return Global
}
