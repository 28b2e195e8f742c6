package gen

// Op is an opcode.
type Op uint8

// The opcodes.
const (
	Illegal Op = iota
	Nop
	Mov
	Movi
	Sel
	Csel
	Not
	And
	Or
	Xor
	Bfn
	Shr
	Shl
	Asr
	Ror
	Rol
	Cmp
	Cmpn
	Bfrev
	Bfe
	Bfi1
	Bfi2
	Add
	Add3
	Addc
	Subb
	Avg
	Mul
	Mac
	Mach
	Macl
	Mad
	Madm
	Dp4a
	Dpas
	Frc
	Rndu
	Rndd
	Rnde
	Rndz
	Lzd
	Fbh
	Fbl
	Cbit
	Math
	Send // also Gen9's sends, which is a send with a second source
	Sync
	Wait
	Jmpi
	Goto
	Join
	If
	Else
	Endif
	While
	Break
	Cont
	Halt
	Call
	Calla
	Ret
)

// MathFunc is the function of a math instruction.
type MathFunc uint8

// The math functions.
const (
	MathNone MathFunc = iota
	MathInv
	MathLog
	MathExp
	MathSqrt
	MathRsqt
	MathSin
	MathCos
	MathFdiv
	MathPow
	MathIdiv
	MathIqot
	MathIrem
	MathInvm
	MathRsqtm
)

// SyncFunc is the function of a sync instruction.
type SyncFunc uint8

// The sync functions.
const (
	SyncNop SyncFunc = iota
	SyncAllRd
	SyncAllWr
	SyncBar
)
