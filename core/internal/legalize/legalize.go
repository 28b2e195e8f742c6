// Package legalize turns an ALU instruction with any operands into instructions that the hardware can run.
// The scalar back end, the vector back end and the vISA reader all use it, and differ only in the fields
// of their [Legalizer].
//
// It does not know the ISA's rules. It shows a candidate to the validator in package gen, which names the first
// rule that is broken, and the table in repairs.go says what may help against that rule. There are two main repairs:
//
//   - Split the channels among narrower instructions. From the first channel on, each piece is the widest that is
//     legal (split.go).
//   - Move a source or the destination through a temporary that starts a register (temporaries.go).
//
// The search (search.go) starts from splitting alone, and moves one more operand at a time, as long as the rules
// that it meets suggest it. The plan with the fewest instructions wins. The moves that it adds are legalized in
// their turn, and end in plain copies, which can be split down to single elements (copy.go).
//
// Registers are not yet allocated, so an instruction must be legal wherever its variables are put. A plan may
// count on every variable starting a register. Once one is chosen, alignments are raised only as far as it needs.
//
// For example, dg2 is asked to convert the odd dwords of x:
//
//	mov (16) y:f  x.1<2>:d
//
// The source touches four registers (RuleTwoRegisters), so the search splits it. Down to 2 channels it finds that a
// float instruction cannot move data between channels (RuleChannelAlignment), and single channels cannot start
// anywhere under a mask (RuleChannels). Splitting alone has failed, and those rules suggest temporaries. One for the
// source costs two moves and leaves one legal instruction, which nothing betters:
//
//	mov (8|M0) t.0:ud  x.1<2>:ud
//	mov (8|M8) t.8:ud  x.17<2>:ud
//	mov (16)   y:f     t:d
package legalize

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Legalizer serves one kernel or function. It needs Kernel and Emit, and the other fields may be left out.
type Legalizer struct {
	Kernel *visa.Kernel
	// Emit takes each legal instruction, in order.
	Emit func(in visa.Inst)
	// Constant gives a scalar that holds an immediate, for a caller that keeps a pool of them.
	Constant func(imm visa.Operand, user diag.Pos) visa.Operand
	// Refuse is told of an instruction that has no legal form, and must not return. Without it, that is a panic.
	Refuse func(in visa.Inst, broken gen.Rule)

	// Lockstep says that all of the thread's channels are on or off together, as in explicit SIMD.
	// Any channel can then stand in for any other, unless it has a bit of a flag.
	Lockstep bool
	// AnyFlagBit says that Emit takes a predicate that starts at any bit, and spends an instruction to shift it.
	AnyFlagBit bool
}

// Add emits the legal instructions for one whose operands are regions.
func (l *Legalizer) Add(in visa.Inst) {
	o := Operation{Inst: in}
	for i := range visa.NumOperands {
		if operand := o.Operand(i); operand.File == gen.Indirect {
			o.IndirectAlign, operand.Imm = int32(operand.Imm), 0
		}
	}
	l.AddOperation(o)
}

// AddOperation is Add for operands whose lanes may lie anywhere. If those overlap the destination, the
// caller must see to it that no lane overwrites what a later one reads.
func (l *Legalizer) AddOperation(o Operation) {
	o.canonicalize()
	if o.Op == visa.MulHigh {
		l.multiplyInAccumulator(&o)
		return
	}
	for i := 1; i < visa.NumOperands; i++ {
		if o.clobbers(i) && !l.runsInOneStep(&o) {
			l.moveSource(&o, i, o.standIn(i, layout{}))
		}
	}
	whole, broken := l.checkPiece(&o, 0, o.lanes(), asDeclared)
	if broken == gen.NoRule {
		l.emit(whole)
		return
	}
	l.repair(&o)
}

// IsLegal reports whether the hardware can run an instruction as it stands.
func (l *Legalizer) IsLegal(in visa.Inst) bool {
	o := Operation{Inst: in}
	_, broken := l.checkPiece(&o, 0, o.lanes(), asDeclared)
	return broken == gen.NoRule
}

// RunsInOneStep reports whether o is sure to read all of its sources before it writes anything.
// The hardware runs an instruction of two registers as two halves.
func (l *Legalizer) RunsInOneStep(o Operation) bool { return l.runsInOneStep(&o) }

func (l *Legalizer) runsInOneStep(o *Operation) bool {
	t := l.Kernel.Target
	whole, broken := l.checkPiece(o, 0, o.lanes(), asDeclared)
	if broken != gen.NoRule || o.widestType() == 8 || o.lanes()*o.widestType() > t.GRFBytes {
		return false
	}
	whole.Dst.Offset += l.Kernel.Vars[whole.Dst.Var].Address
	first, last := whole.Dst.Span(o.lanes()).Registers(t)
	return first == last
}

func (l *Legalizer) emit(in visa.Inst) {
	in.Conformed = true
	l.Emit(in)
}

func (l *Legalizer) refuse(o *Operation, broken gen.Rule) {
	if l.Refuse != nil {
		l.Refuse(o.Inst, broken)
	}
	panic(fmt.Sprintf("no legal form of %s exists for %s from %s: %s", o.Op, o.Dst.Type, o.Src[0].Type, broken))
}
