package ir

import (
	"math"
	"slices"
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
	return m.FlushHalf && t == Half || m.FlushFloat && t == Float || m.FlushDouble && t == Double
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
		return id.Info().Elementwise && v.Args[0].Type.Scalar().IsFloat() && !slices.Contains([]Intrinsic{FAbs, CopySign, IsFPClass}, id)
	}
	return false
}

// MayRound reports whether v's result depends on the rounding mode.
func (v *Value) MayRound() bool {
	switch v.Op {
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFPTrunc, OpSIToFP, OpUIToFP:
		return true
	}
	return v.IsIntrinsic(FMA) || v.IsIntrinsic(FMulAdd)
}
