package ir

import (
	"math"
)

// Rounding is an IEEE rounding mode, numbered as in metadata and in the control register.
type Rounding uint8

// The rounding modes.
const (
	NearestEven Rounding = iota
	Upward
	Downward
	TowardZero
)

// FloatMode is the setting of the control register that arithmetic runs under. The zero value is the
// one that LLVM assumes: round to nearest even, and keep subnormal numbers.
type FloatMode struct {
	Rounding                           Rounding
	FlushHalf, FlushFloat, FlushDouble bool
}

// Flushes reports whether arithmetic takes and gives zero in place of a subnormal number of type t.
func (m FloatMode) Flushes(t *Type) bool {
	return m.FlushHalf && t == Half || m.FlushFloat && (t == Float || t == BFloat) || m.FlushDouble && t == Double
}

// Flush gives what arithmetic sees of a scalar of any type.
func (m FloatMode) Flush(t *Type, bits uint64) uint64 {
	if m.Flushes(t) && bits&FloatBits(t, math.Inf(1)) == 0 {
		return bits &^ Mask(t.Bits-1)
	}
	return bits
}

// ObeysFloatMode reports whether v computes with floats. Moving one, changing its sign and asking for
// its class all work on its bits.
func (v *Value) ObeysFloatMode() bool {
	switch v.Op {
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFCmp, OpFPTrunc, OpFPExt, OpSIToFP, OpUIToFP:
		return true
	case OpIntrinsic:
		id := v.Intrinsic()
		worksOnBits := id == FAbs || id == CopySign || id == IsFPClass || id == RoundToBFloat || id == RoundToTF32
		return id.Info().Elementwise && v.Args[0].Type.Scalar().IsFloat() && !worksOnBits
	}
	return false
}

// MayRound reports whether v's result depends on the rounding mode.
func (v *Value) MayRound() bool {
	switch v.Op {
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFPTrunc, OpSIToFP, OpUIToFP:
		return true
	}
	return v.IsIntrinsic(FMA) || v.IsIntrinsic(FMulAdd) || v.IsIntrinsic(Sqrt) || v.IsIntrinsic(Plane)
}

// Stricter gives a mode that forbids the folds that either does, for code that may run in both.
// Rounding down forbids most, since it alone makes x + -x negative.
func (m FloatMode) Stricter(other FloatMode) FloatMode {
	if m.Rounding == NearestEven || other.Rounding == Downward {
		m.Rounding = other.Rounding
	}
	m.FlushHalf = m.FlushHalf || other.FlushHalf
	m.FlushFloat = m.FlushFloat || other.FlushFloat
	m.FlushDouble = m.FlushDouble || other.FlushDouble
	return m
}

// A Mark makes one instruction round otherwise than its function does, or a message take any address. Marks lie in the
// upper half of Imm, and not among the Flags, because a pass may neither drop them nor merge instructions
// that differ in them.
type Mark uint64

const (
	// ToNearest rounds to nearest even in any mode. The built-in library's algorithms depend on that.
	// Nothing is marked so in a function that rounds to nearest anyway.
	ToNearest Mark = 1 << (32 + iota)
	// CorrectlyRounded denies a division or a square root the error that OpenCL allows a float.
	CorrectlyRounded
	// Unaligned lets the address of a gen.load or a gen.store of one dword be any byte's.
	Unaligned
)

// Marks spells each mark as the name of a metadata attachment.
var Marks = [...]struct {
	Mark Mark
	Name string
}{{ToNearest, "gen.nearest"}, {CorrectlyRounded, "gen.correctly_rounded"}, {Unaligned, "gen.unaligned"}}

// Mark gives v a mark, unless that means nothing for v.
func (v *Value) Mark(mark Mark) {
	if v.takes(mark) {
		v.Imm |= uint64(mark)
	}
}

// Marked reports whether v has a mark.
func (v *Value) Marked(mark Mark) bool { return v.Imm&uint64(mark) != 0 && v.takes(mark) }

func (v *Value) takes(mark Mark) bool {
	if mark == Unaligned {
		return v.IsIntrinsic(SurfaceLoad) || v.IsIntrinsic(SurfaceStore)
	}
	return v.MayRound()
}

// FloatMode is the mode that v runs in. A constant expression has the default one.
func (v *Value) FloatMode() FloatMode {
	if v.Block == nil {
		return FloatMode{}
	}
	mode := v.Block.Func.FloatMode
	if v.Marked(ToNearest) {
		mode.Rounding = NearestEven
	}
	return mode
}

// MustRoundCorrectly reports whether the division or square root v may not be approximated. Besides the mark,
// a directed mode asks for that, since an approximation could fall on the wrong side of the exact result.
func (v *Value) MustRoundCorrectly() bool {
	isRelaxed := v.Flags.HasAny(AllowReciprocal | ApproxFunc)
	return v.Marked(CorrectlyRounded) || v.FloatMode().Rounding != NearestEven && !isRelaxed
}

// Nearest returns a builder at the same place whose instructions round to nearest even in any mode.
func (b *Builder) Nearest() *Builder {
	nearest := *b
	nearest.ToNearest = b.Func.FloatMode.Rounding != NearestEven
	return &nearest
}
