// Package visa is machine-like code over virtual registers: what the code generators write and
// the finalizer reads. Instructions are Gen's, but may be wider than the hardware allows and may
// have any operands; a few stand for short sequences.
package visa

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Kernel is the code of one hardware thread, or of a function that it calls.
//
// Blocks are in the order of the final code. Loops are contiguous and properly nested, and each has
// one backward branch, at its very end. Within a loop, a variable that carries a value from one
// iteration to the next must also be written before the loop.
type Kernel struct {
	Name   string
	Pos    diag.Pos
	Target *target.Target
	SIMD   int
	// Vars is indexed by VarID, so its first entry is unused.
	Vars   []Var
	Blocks []*Block
	// R0 is the thread's header, which the hardware puts in the first register.
	R0 VarID
	// The rest of the payload is the local IDs that the code reads, from the second register on, and the cross-thread data.
	LocalIDBytes, CrossThreadAddress, CrossThreadBytes int
	// LocalIDStride is the bytes of local IDs that the driver makes for each thread, read or not.
	LocalIDStride int
	// LocalPointers lists the inputs that the prologue must turn into offsets in local memory.
	LocalPointers []LocalPointer
	// PlacesLocalArguments says that the code moves those past its own local memory, so that the prologue must not.
	PlacesLocalArguments bool

	// Graphics marks a graphics shader. Quads has the registers that place each 16 pixels of one that writes them.
	Graphics bool
	Quads    [2]VarID

	// Linkage is nil for a kernel that makes no calls.
	Linkage *Linkage
	// IsFunction marks what is called rather than launched. It is a subroutine unless its frame is OnStack.
	IsFunction, OnStack bool
	// PrivateBytes is the private memory in a function's frame, for the whole thread.
	PrivateBytes int
	// SpillStart is where spills begin in scratch. Below it lies what the code reaches at fixed offsets, as Intel's does.
	SpillStart int
	// Clobbers bounds the registers that an allocated subroutine and its callees write.
	Clobbers int

	slab []Inst
}

// LocalPointer is a local argument. The driver passes its offset among the arguments, at Address in the
// registers. The code expects that plus Add, rounded up to Align if that is not 0.
type LocalPointer struct {
	Address, Add, Align int
}

// Block is a run of instructions that only its last may leave. It falls through to the next
// block unless that one is an unpredicated branch or ends the thread.
type Block struct {
	Name  string
	Insts []*Inst
	// FallbackOrder, if not nil, is the order that Insts had before it was scheduled for latency. The
	// allocator goes back to it if the new one does not fit.
	FallbackOrder []*Inst
}

// Branch is the goto or jmpi that ends b, or nil.
func (b *Block) Branch() *Inst {
	if n := len(b.Insts); n > 0 && (b.Insts[n-1].Op == gen.Goto || b.Insts[n-1].Op == gen.Jmpi) {
		return b.Insts[n-1]
	}
	return nil
}

// VarID names a variable. Zero is none.
type VarID int32

// Var is a virtual register.
type Var struct {
	Name string
	Kind VarKind
	// Type is only a hint for the printer: each operand says how it reads the bytes.
	Type gen.Type
	// Size and Align are in bytes. A variable of a register or less never straddles two.
	Size, Align int32
	// Address is where a Fixed variable lies, in bytes from the start of the register file.
	Address int32
	// PieceOf is set if the variable stands in for another, which is spilled. It then holds that one's bytes from
	// PieceAt on, for a while.
	PieceOf VarID
	PieceAt int32
	// RepeatOf is set if it has the value of another, computed again.
	RepeatOf VarID
}

// VarKind says what may be done with a variable.
type VarKind uint8

// The kinds of variable.
const (
	General VarKind = iota
	// Phi variables exist only to be copied to or from, and should share a register with the other side.
	Phi
	// Fixed variables have a place that the hardware dictates, as the payload has.
	Fixed
	// Resident variables are never spilled.
	Resident
	// Flag variables hold a bit for each channel, and live within one block.
	Flag
)

// NewKernel returns a kernel with no code.
func NewKernel(name string, t *target.Target, simd int) *Kernel {
	k := &Kernel{Name: name, Target: t, SIMD: simd, Vars: make([]Var, 1, 64)}
	k.R0 = k.NewFixed("r0", gen.UD, 0, t.GRFBytes)
	return k
}

// NewVar adds a variable. Its size decides its alignment, up to a pair of registers, so that the
// operands of a two-register instruction either coincide or are disjoint.
func (k *Kernel) NewVar(name string, t gen.Type, size int) VarID {
	align := 2
	for align < size && align < 2*k.Target.GRFBytes {
		align *= 2
	}
	k.Vars = append(k.Vars, Var{Name: name, Type: t, Size: int32(size), Align: int32(align)})
	return VarID(len(k.Vars) - 1)
}

// NewLanes adds a variable with an element for each of n channels, and returns it as an operand.
// One channel makes a scalar.
func (k *Kernel) NewLanes(name string, t gen.Type, n int) Operand {
	if n == 1 {
		return Scalar(k.NewVar(name, t, t.Size()), t, 0)
	}
	return Packed(k.NewVar(name, t, max(n*t.Size(), k.Target.GRFBytes)), t, 0)
}

// NewFixed adds a variable at a given byte of the register file.
func (k *Kernel) NewFixed(name string, t gen.Type, address, size int) VarID {
	id := k.NewVar(name, t, size)
	v := &k.Vars[id]
	v.Kind, v.Address = Fixed, int32(address)
	v.Align = int32((address | k.Target.GRFBytes) & -(address | k.Target.GRFBytes))
	return id
}

// IsLastMessage reports whether v is fixed at the top of the file, from where a thread's last message must come.
func (k *Kernel) IsLastMessage(v *Var) bool {
	return v.Kind == Fixed && int(v.Address) >= (k.Target.GRFCount-gen.EndOfThreadRegisters)*k.Target.GRFBytes
}

// Resize gives a kernel and its functions the register file of t. The variables of the last message stay at its top.
func (k *Kernel) Resize(t *target.Target) {
	for _, part := range k.WithFunctions() {
		for id := range part.Vars {
			if v := &part.Vars[id]; part.IsLastMessage(v) {
				v.Address += int32((t.GRFCount - part.Target.GRFCount) * t.GRFBytes)
			}
		}
		part.Target = t
	}
}

// NewFlag adds a flag for n channels.
func (k *Kernel) NewFlag(n int) VarID {
	t := gen.UW
	if n > 16 {
		t = gen.UD
	}
	id := k.NewVar("", t, t.Size())
	k.Vars[id].Kind = Flag
	return id
}

// WholeFlag is all the bits of a flag, as an integer operand.
func (k *Kernel) WholeFlag(flag VarID) Operand {
	o := Scalar(flag, k.Vars[flag].Type, 0)
	o.File = gen.FlagFile
	return o
}

// NewInst returns a copy of in that the kernel owns.
func (k *Kernel) NewInst(in Inst) *Inst {
	if len(k.slab) == cap(k.slab) {
		k.slab = make([]Inst, 0, min(2*cap(k.slab)+32, 512))
	}
	k.slab = append(k.slab, in)
	return &k.slab[len(k.slab)-1]
}

// GroupIDDwords says where r0 has the work-group's ID.
var GroupIDDwords = [3]int{1, 6, 7}
