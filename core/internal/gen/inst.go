// Package gen is the instruction set: it validates, prints, encodes and decodes machine code.
package gen

// Inst is one machine instruction, with the fields that its assembly text shows.
type Inst struct {
	Op Op
	// Math, Sync and Table complete the opcodes math, sync and bfn.
	Math  MathFunc
	Sync  SyncFunc
	Table uint8

	// ExecSize is the number of channels, and Channel the first of them: (ExecSize|MChannel).
	ExecSize, Channel uint8
	Options           Options

	// Flag serves both the predicate and the condition modifier.
	Flag Flag
	Pred Predicate
	Cond Cond

	Dst Operand
	Src [3]Operand

	Message Message
	// JIP and UIP are branch targets, as indexes into the same list of instructions.
	JIP, UIP int32
	SWSB     SWSB
}

// Options is a set of one-bit instruction controls.
type Options uint16

// The instruction controls.
const (
	NoMask     Options = 1 << iota // (W): ignore the execution mask
	Saturate                       // (sat)
	AccWrEn                        // also write the accumulator
	BranchCtrl                     // the ".b" of a backward goto
	EOT                            // this send ends the thread
	Compacted                      // takes 8 bytes rather than 16
	Switch
	Atomic
	NoDDClr
	NoDDChk
)

// Has reports whether any of the options in mask is set.
func (o Options) Has(mask Options) bool { return o&mask != 0 }

// Flag numbers the 16-bit flag sub-registers: fN.S is 2*N + S.
type Flag uint8

// Predicate says how flag bits enable channels. The zero value is no predicate.
type Predicate struct {
	Mode   PredMode
	Invert bool
}

// PredMode says which flag bits a channel looks at.
type PredMode uint8

// The predicate modes.
const (
	PredNone PredMode = iota
	PredEach          // the channel's own bit
	PredAnyV
	PredAllV
	PredAny2H
	PredAll2H
	PredAny4H
	PredAll4H
	PredAny8H
	PredAll8H
	PredAny16H
	PredAll16H
	PredAny32H
	PredAll32H
	PredAny // Xe-HPC: over the instruction's channels
	PredAll
)

// Cond is a condition modifier.
type Cond uint8

// The condition modifiers.
const (
	CondNone Cond = iota
	CondEQ
	CondNE
	CondGT
	CondGE
	CondLT
	CondLE
	CondOverflow
	CondUnordered
	CondEarlyOut
)

// SWSB is a software scoreboard annotation. The zero value waits for nothing.
type SWSB struct {
	// Distance, from 1 to 7, waits for that many instructions back in Pipe.
	Distance uint8
	Pipe     Pipe
	Token    uint8
	Use      TokenUse
}

// Pipe is the letter before the @ of a distance.
type Pipe uint8

// The pipes.
const (
	PipeImplied Pipe = iota // a bare @n
	PipeAll
	PipeFloat
	PipeInt
	PipeLong
	PipeMath
)

// TokenUse says what an instruction does with its token.
type TokenUse uint8

// The uses of a token.
const (
	TokenNone TokenUse = iota
	TokenSet           // $n
	TokenSrc           // $n.src
	TokenDst           // $n.dst
)
