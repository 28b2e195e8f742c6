// Package finalize turns vISA into machine instructions: it merges the variables of phis, repairs
// what breaks the ISA's rules, schedules, allocates registers, places joins, works around
// faults of the hardware, and states dependencies.
//
// The table in package pipeline runs these steps, and says why in that order. Those that rewrite vISA
// report whether they changed it.
//
// Start with flow.go, on which most steps rest. Most have small examples in testdata: see TestFiles.
//
// An instruction is masked if it runs only in the enabled channels, and unmasked, or (W), if it runs in all. To
// mention a variable is to read or write it. A spill writes it to scratch, and a fill reads it back.
package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Code is a finished kernel.
type Code struct {
	Insts []gen.Inst
	// Origins has the source position of each instruction.
	Origins []diag.Pos
	// Pressure has the state of the registers at each instruction.
	Pressure []Pressure
	Fixups   []Fixup
	// SecondEntry is the instruction to start at if the local IDs are already in their registers.
	SecondEntry int
	// Registers counts the general registers that the code touches.
	Registers  int
	SpillBytes int
	// Functions lists those that follow the kernel, and StackBytes is the scratch for their frames.
	Functions  []Function
	StackBytes int

	// prologueEnd is the first instruction after those that load the payload.
	prologueEnd int
}

// Pressure is the demand for registers at an instruction.
type Pressure struct {
	InUse uint16
	// Spill marks an instruction that carries a spilled value to or from scratch, and the waits put before it.
	Spill bool
}

// Fixup asks the loader to complete the immediate of an instruction.
type Fixup struct {
	Inst int
	visa.Fixup
}

// Emit writes out the machine instructions of an allocated kernel.
func Emit(k *visa.Kernel, a *Allocation) *Code {
	code := emit(k, a)
	code.Registers = countRegisters(k, a)
	if k.Linkage != nil {
		appendFunctions(code, k, a)
	}
	return code
}

// Compact gives instructions their 8-byte forms, except where a loader patches the full one, and
// before the second entry, which must stay aligned.
func Compact(t *target.Target, code *Code) {
	gen.Compact(t, code.Insts[code.SecondEntry:])
	for _, fixup := range code.Fixups {
		code.Insts[fixup.Inst].Options &^= gen.Compacted
	}
}

// rewriter rebuilds a kernel's blocks, one instruction at a time.
type rewriter struct {
	*visa.Kernel
	block int
	out   []*visa.Inst
}

// rewrite calls visit for each instruction, and keeps what it appends.
func (r *rewriter) rewrite(visit func(in *visa.Inst)) {
	for i, b := range r.Blocks {
		r.block = i
		r.out = make([]*visa.Inst, 0, len(b.Insts)+len(b.Insts)/4)
		for _, in := range b.Insts {
			visit(in)
		}
		b.Insts = r.out
		b.FallbackOrder = nil
	}
}

func (r *rewriter) keep(in *visa.Inst) { r.out = append(r.out, in) }

// beside returns a new instruction with the channels and the origin of in.
func (r *rewriter) beside(in *visa.Inst, op gen.Op, dst visa.Operand, srcs ...visa.Operand) *visa.Inst {
	made := r.NewInst(visa.Inst{
		Op: op, ExecSize: in.ExecSize, Channel: in.Channel, Options: in.Options & gen.NoMask, Pos: in.Pos, Dst: dst,
	})
	copy(made.Src[:], srcs)
	return made
}

// unmasked returns a new instruction for n channels, enabled or not, with the origin of in.
func (r *rewriter) unmasked(in *visa.Inst, n int, op gen.Op, dst visa.Operand, srcs ...visa.Operand) *visa.Inst {
	made := r.beside(in, op, dst, srcs...)
	made.ExecSize, made.Channel, made.Options = uint8(n), 0, gen.NoMask
	return made
}

// redirect makes in write to temp, and returns the move that completes it.
func (r *rewriter) redirect(in *visa.Inst, temp visa.Operand) *visa.Inst {
	move := r.beside(in, gen.Mov, in.Dst, temp)
	if in.Conditional() {
		move.Pred, move.Flag = in.Pred, in.Flag
	}
	in.Dst = temp
	return move
}
