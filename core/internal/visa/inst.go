package visa

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// The operations that stand for a sequence of machine instructions.
const (
	// MulHigh gives the upper half of a 32-bit product. The sources' type says whether it is signed.
	MulHigh gen.Op = gen.OpCount + iota
	// Barrier has a source only in a hull shader: the number of threads that share a patch.
	Barrier
	// BarrierSignal and BarrierWait are its halves. For a named barrier, each has the number as its first source. A
	// signal then has the numbers of producers and of consumers too, and in Table the hardware's number of its role.
	BarrierSignal
	BarrierWait
	LocalFence
	GlobalFence
	// ImageFence lets the sampler see what has been written to images.
	ImageFence
	EndThread
)

// Inst is one instruction. Fields that gen.Inst also has mean the same.
type Inst struct {
	Op                gen.Op
	Math              gen.MathFunc
	Sync              gen.SyncFunc
	Table, Repeat     uint8
	ExecSize, Channel uint8
	Pred              gen.Predicate
	Cond              gen.Cond
	Options           gen.Options
	// Harmless marks a send that may run with any address: it changes nothing and cannot fault.
	Harmless bool
	// Access says which other messages a send may pass.
	Access Access
	// Spill marks an instruction that carries a spilled value to or from scratch. If it is a send, Slot counts the
	// registers' worth of spills that lie before those which it moves.
	Spill bool
	Slot  uint16
	// Conformed marks an instruction that is known to obey the ISA's rules as it stands.
	Conformed bool
	// Begins marks a write before which no byte of its variable holds anything.
	Begins bool
	// Flag is read by Pred and written by Cond. The minimum and maximum forms of sel have none.
	Flag VarID
	// Target is the index of the block that a branch sends channels to when its predicate holds.
	Target  int32
	Pos     diag.Pos
	Dst     Operand
	Src     [3]Operand
	Message gen.Message
	// Fixup, if set, says what the instruction's immediate really is.
	Fixup *Fixup
}

// Access is what a send does to memory. The zero value may write anything, so it passes no other.
type Access struct {
	Memory   Memory
	ReadOnly bool
}

// Memory is a kind of storage that shares no byte with the others.
type Memory uint8

// The kinds of memory.
const (
	AnyMemory Memory = iota
	GlobalMemory
	LocalMemory
	PrivateMemory
	// ConstantMemory is whatever nothing writes while the kernel runs.
	ConstantMemory
)

// Fixup is an immediate that is not known when code is generated: half of a symbol's address, or,
// with no symbol, the bytes of scratch that spills take, to be added to what is there.
type Fixup struct {
	Symbol string
	Kind   program.RelocationKind
}

// Masked reports whether in runs only on the channels that are enabled.
func (in *Inst) Masked() bool { return !in.Options.Has(gen.NoMask) }

// Conditional reports whether a predicate may keep in from writing some channels.
func (in *Inst) Conditional() bool { return in.Pred.Mode != gen.PredNone && in.Op != gen.Sel }

// HasRawOperands reports whether in's operands are runs of bytes, which have no region.
func (in *Inst) HasRawOperands() bool { return in.Op == gen.Send || in.Op.IsSystolic() }

// Written is the variable of in's destination, or with none the flag that it sets.
func (in *Inst) Written() VarID {
	if in.Dst.Var == 0 && in.Cond != gen.CondNone {
		return in.Flag
	}
	return in.Dst.Var
}

// Operand returns the destination for 0, and a source for 1 to 3.
func (in *Inst) Operand(i int) *Operand {
	if i == 0 {
		return &in.Dst
	}
	return &in.Src[i-1]
}

// NumOperands bounds the argument of Inst.Operand.
const NumOperands = 4

// Extent is the bytes of its variable that operand i may touch.
func (k *Kernel) Extent(in *Inst, i int) gen.Span {
	o := in.Operand(i)
	switch {
	case o.File == gen.Indirect:
		return gen.Span{End: int(k.Vars[o.Var].Size)}
	case o.File == gen.Immediate:
		return gen.Span{}
	case in.Op == gen.Send:
		registers := [NumOperands]int{in.Message.DstLen(), in.Message.Src0Len(), int(in.Message.Src1Len)}[i]
		return gen.Span{Start: int(o.Offset), End: int(o.Offset) + registers*k.Target.GRFBytes}
	case in.Op == gen.Pln && i == 2:
		return o.Span(2 * int(in.ExecSize))
	case in.Op.IsSystolic():
		machine := gen.Inst{Op: in.Op, Depth: gen.SystolicDepth, Repeat: in.Repeat, ExecSize: in.ExecSize}
		for s, src := range in.Src {
			machine.Src[s] = gen.Operand{File: src.File, Type: src.Type}
		}
		// The result has the shape of the first source.
		return gen.Span{Start: int(o.Offset), End: int(o.Offset) + machine.SrcSpan(k.Target, max(i-1, 0)).End}
	}
	return o.Span(int(in.ExecSize))
}
