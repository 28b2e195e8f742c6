package isel

import "github.com/genplay-dev/genplay/core/internal/ir"

// The fields of cr0 that hold a floating-point mode. Subnormal numbers are flushed unless a bit keeps them.
const (
	roundingShift = 4
	keepsDouble   = 1 << 6
	keepsFloat    = 1 << 7
	keepsHalf     = 1 << 10
)

// ControlBits is what a kernel must set in cr0, which starts as zero, to compute in a mode.
func ControlBits(mode ir.FloatMode) uint64 {
	bits := uint64(mode.Rounding) << roundingShift
	if !mode.FlushDouble {
		bits |= keepsDouble
	}
	if !mode.FlushFloat {
		bits |= keepsFloat
	}
	if !mode.FlushHalf {
		bits |= keepsHalf
	}
	return bits
}

// ModeOf undoes ControlBits, and reports whether the mode accounts for all the bits.
func ModeOf(bits uint64) (ir.FloatMode, bool) {
	mode := ir.FloatMode{
		Rounding:  ir.Rounding(bits >> roundingShift & 3),
		FlushHalf: bits&keepsHalf == 0, FlushFloat: bits&keepsFloat == 0, FlushDouble: bits&keepsDouble == 0,
	}
	return mode, ControlBits(mode) == bits
}
