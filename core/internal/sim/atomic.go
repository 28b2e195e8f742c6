package sim

import (
	"math"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// atomicResult is what an atomic operation on size bytes leaves in place of old.
func atomicResult(operation gen.AtomicOp, size int, old, a, b uint64) uint64 {
	signed := gen.IntType(size, true)
	switch operation {
	case gen.AtomicAnd:
		return old & a
	case gen.AtomicOr:
		return old | a
	case gen.AtomicXor:
		return old ^ a
	case gen.AtomicExchange:
		return a
	case gen.AtomicInc:
		return old + 1
	case gen.AtomicDec, gen.AtomicPreDec:
		return old - 1
	case gen.AtomicAdd:
		return old + a
	case gen.AtomicSub:
		return old - a
	case gen.AtomicReverseSub:
		return a - old
	case gen.AtomicSMax:
		return uint64(max(int64(extend(old, signed)), int64(extend(a, signed))))
	case gen.AtomicSMin:
		return uint64(min(int64(extend(old, signed)), int64(extend(a, signed))))
	case gen.AtomicUMax:
		return max(old, a)
	case gen.AtomicUMin:
		return min(old, a)
	case gen.AtomicCompareExchange:
		if old == a {
			return b
		}
		return old
	case gen.AtomicLoad:
		return old
	}
	return floatAtomicResult(operation, [...]gen.Type{1: gen.HF, 2: gen.HF, 4: gen.F, 8: gen.DF}[size], old, a, b)
}

func floatAtomicResult(operation gen.AtomicOp, typ gen.Type, old, a, b uint64) uint64 {
	switch x, y := unpack(old, typ), unpack(a, typ); {
	case operation == gen.AtomicFAdd:
		return pack(x+y, typ, toNearest)
	case operation == gen.AtomicFSub:
		return pack(x-y, typ, toNearest)
	case operation == gen.AtomicFCompareExchange && x == y:
		return b
	case operation == gen.AtomicFMax && (y > x || math.IsNaN(x)), operation == gen.AtomicFMin && (y < x || math.IsNaN(x)):
		return a
	}
	return old
}
