package sim

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// This file is what a debugger can see of a thread, beyond what any listener needs.

// Dispatched has a bit for each channel that the thread started with.
func (t Thread) Dispatched() uint32 { return le.Uint32(t.t.regs[atState+12:]) }

// CallDepth counts the calls that have not returned.
func (t Thread) CallDepth() int { return t.t.depth }

// Barriers counts the times that its work-group's barrier has opened.
func (t Thread) Barriers() int { return int(t.t.group.barriers[0].opened) }

// LocalArgument gives the offset in local memory at which the memory of a local argument starts.
func (t Thread) LocalArgument(param int) int {
	if param < 0 || param >= len(t.t.localStarts) {
		return 0
	}
	return t.t.localStarts[param]
}

// Parked is channels that wait for their thread to reach an instruction.
type Parked struct {
	Index    int
	Channels uint32
}

// Parked lists them in the order of the code.
func (t Thread) Parked() (list []Parked) {
	for _, p := range t.t.parked {
		list = append(list, Parked{p.pc, p.channels})
	}
	slices.SortFunc(list, func(a, b Parked) int { return a.Index - b.Index })
	return list
}

// Flag reads 32 bits of the flags, from the start of one of their words on.
func (t Thread) Flag(f gen.Flag) (set, undefined uint32) {
	at := atFlags + 2*int(f)
	return le.Uint32(t.t.regs[at:]), le.Uint32(t.t.undefined[at:])
}

// Token is one of the scoreboard's that has not been waited for.
type Token struct {
	Number int
	// Owner is the instruction that set it. Reading says that it may not yet have read its sources.
	Owner   int
	Reading bool
}

// Tokens lists those in flight. At an [Issue] the instruction's own waits are yet to come.
func (t Thread) Tokens() (list []Token) {
	b := &t.t.board
	for rest := b.reading | b.writing; rest != 0; rest &= rest - 1 {
		n := bits.TrailingZeros32(rest)
		list = append(list, Token{Number: n, Owner: b.tokens[n].pc, Reading: b.reading>>n&1 != 0})
	}
	return list
}

// Unknown has a bit for each of some bytes of memory that was never written, or was given an undefined value.
// It is nil for memory that the host has filled. The run must be a recording.
func (t Thread) Unknown(block *launch.Block, offset, size int) []byte {
	whole, start := t.t.areaOf(block)
	if whole.undefined == nil {
		return nil
	}
	unknown := slices.Clone(whole.undefined[start+offset:][:size])
	for i := range unknown {
		if !t.t.recording.written.has(whole.Block, start+offset+i) {
			unknown[i] = 0xFF
		}
	}
	return unknown
}

// OwnMemory lists what only the thread or its work-group can see: local memory, and then private memory of any kind.
func (t Thread) OwnMemory() (list []*launch.Block) {
	for _, a := range []area{t.t.local, t.t.scratch, t.t.secondScratch, t.t.private} {
		if a.Block != nil && len(a.Data) > 0 {
			list = append(list, a.Block)
		}
	}
	return list
}

// Operand is one of a running instruction, with any indirect addresses followed.
type Operand struct {
	// Type is that of one element, even for an immediate that is a vector.
	Type gen.Type

	t       *thread
	x       *operand
	enabled uint32
}

// Operands gives the destination, and then the sources.
func (e *Issue) Operands() []Operand {
	o := e.op
	list := []Operand{{o.dst.Type, e.Thread.t, &o.dst, e.Enabled >> o.Channel}}
	for s := range o.src {
		list = append(list, Operand{o.src[s].Type, e.Thread.t, &o.src[s], e.Enabled >> o.Channel})
	}
	return list
}

// HasElements reports whether the instruction's operands have an element for each channel, and are not runs of bytes.
func (e *Issue) HasElements() bool {
	return e.Inst.Op.IsALU() && !e.Inst.Op.IsSystolic() && e.Inst.Op != gen.Pln
}

// Exists is false for null, and for an operand that the instruction does not have.
func (o Operand) Exists() bool { return o.x.File != gen.Absent && o.x.File != gen.Null }

// Element reads element i as it is now, before any modifier. It gives false if the element is undefined.
func (o Operand) Element(i int) (value uint64, defined bool) {
	switch {
	case o.x.constant != nil:
		return o.x.constant[i], true
	case o.x.File == gen.Indirect && o.enabled>>i&1 == 0:
		return 0, false
	}
	return o.Bytes(o.x.at(i)-o.x.start, o.x.size)
}

// Bytes reads up to eight, at an offset from the operand's start.
func (o Operand) Bytes(offset, size int) (value uint64, defined bool) {
	p := o.t.registers(o.x.start+offset, size)
	return littleEndian(p.data), littleEndian(p.undefined) == 0
}

// Size is the bytes from the operand's start to its end.
func (o Operand) Size() int { return o.x.end - o.x.start }

// Touched lists the bytes of the general registers that the operand has for the enabled channels, counted from r0.
func (o Operand) Touched(hasElements bool) (spans []gen.Span) {
	x := o.x
	switch {
	case x.File != gen.GRF && x.File != gen.Indirect || o.enabled == 0:
		return nil
	case !hasElements:
		return []gen.Span{{Start: x.start - atGRF, End: x.end - atGRF}}
	}
	for rest := o.enabled; rest != 0; rest &= rest - 1 {
		at := x.at(bits.TrailingZeros32(rest)) - atGRF
		spans = append(spans, gen.Span{Start: at, End: at + x.size})
	}
	return spans
}

// ScalarType is the type of a launch that has the same bits as one of an instruction, if there is one.
func ScalarType(t gen.Type) (launch.Type, bool) {
	scalar, exists := scalarTypes[t]
	return scalar, exists
}

var scalarTypes = map[gen.Type]launch.Type{
	gen.B: launch.Char, gen.UB: launch.UChar, gen.W: launch.Short, gen.UW: launch.UShort,
	gen.D: launch.Int, gen.UD: launch.UInt, gen.Q: launch.Long, gen.UQ: launch.ULong,
	gen.HF: launch.Half, gen.BF: launch.BFloat, gen.F: launch.Float, gen.DF: launch.Double,
}
