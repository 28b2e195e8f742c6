package remarks

import "github.com/genplay-dev/genplay/core/internal/ir"

// stride is how a value changes from one channel to the next, within a row of the work-group.
type stride struct {
	kind strideKind
	// by is the difference. For a scaled stride it is the constant factor of that.
	by int64
}

type strideKind uint8

const (
	// unvisited is a value that a phi takes from later in its loop.
	unvisited strideKind = iota
	constant
	// scaled is a multiple of a value that only the run knows, such as the width of a matrix.
	scaled
	irregular
)

var (
	same    = stride{kind: constant}
	unknown = stride{kind: irregular}
)

// largestStride keeps products of strides from overflowing. It leaves room for an extension by two shifts of 32.
const largestStride = 1 << 52

func (s stride) plus(other stride) stride {
	switch {
	case s.kind == irregular || other.kind == irregular:
		return unknown
	case s.kind == constant && other.kind == constant:
		return stride{constant, s.by + other.by}.times(1)
	case s.kind == scaled && other.kind == scaled && s.by == -other.by:
		return unknown // they may cancel
	case s.kind == scaled:
		return s
	}
	return other
}

func (s stride) times(factor int64) stride {
	switch {
	case s.kind == irregular || s == same:
		return s
	case factor == 0:
		return same
	case factor < -largestStride || factor > largestStride || abs(s.by) > largestStride/abs(factor):
		return unknown
	}
	return stride{s.kind, s.by * factor}
}

func (s stride) shiftedRight(bits int64) stride {
	if s.kind == irregular || s.by>>bits<<bits != s.by {
		return unknown
	}
	return stride{s.kind, s.by >> bits}
}

func abs(n int64) int64 { return max(n, -n) }

// strides has one for each value of a kernel, by its ID.
type strides struct {
	byID []stride
	// dimension is the one in which neighbouring channels differ.
	dimension int64
}

// mostRounds bounds the walks down a kernel. A change takes one to get round each loop of a nest.
const mostRounds = 8

// findStrides gives nil if they do not settle.
func findStrides(kernel *ir.Func, groupSize [3]int) *strides {
	kernel.SortBlocks()
	s := &strides{byID: make([]stride, kernel.NumValues())}
	for s.dimension < 2 && groupSize[s.dimension] == 1 {
		s.dimension++
	}
	for _, param := range kernel.Params {
		s.byID[param.ID] = same
		if kernel.IsShader() && !param.Type.IsPointer() {
			s.byID[param.ID] = unknown
		}
	}
	for range mostRounds {
		changed := false
		for v := range kernel.Instructions {
			found := s.derive(v)
			changed = changed || found != s.byID[v.ID]
			s.byID[v.ID] = found
		}
		if !changed {
			return s
		}
	}
	return nil
}

func (s *strides) of(v *ir.Value) stride {
	if v.IsConstant() {
		return same
	}
	return s.byID[v.ID]
}

func (s *strides) derive(v *ir.Value) stride {
	switch {
	case v.IsIntrinsic(ir.LaneID), v.IsIntrinsic(ir.LocalID) && v.Args[0].IsInt(s.dimension):
		return stride{constant, 1}
	case v.IsIntrinsic(ir.LocalID) && v.Args[0].Op == ir.OpConst:
		return same
	case v.Op == ir.OpPhi:
		return s.merge(v.Args)
	case v.Op == ir.OpAlloca || v.Op == ir.OpCall || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
		return unknown
	case v.Op == ir.OpIntrinsic && (v.Effects() != 0 || v.Intrinsic().IsStageOperation()):
		return unknown
	case s.allSame(v.Args):
		return same
	case v.Type.IsVector():
		return unknown
	}
	return s.deriveArithmetic(v)
}

func (s *strides) deriveArithmetic(v *ir.Value) stride {
	first, last := s.of(v.Args[0]), v.Args[len(v.Args)-1]
	isShiftCount := last.Op == ir.OpConst && 0 <= last.Int() && last.Int() < 63
	switch {
	case v.Op == ir.OpTrunc, v.Op == ir.OpZExt, v.Op == ir.OpSExt, v.Op == ir.OpFreeze, v.Op == ir.OpAddrSpaceCast:
		return first
	case v.Op == ir.OpAnd && last.IsInt(1<<32-1): // an extension, as LLVM may spell it
		return first
	// LLVM turns an addition into an or where no bits overlap.
	case v.Op == ir.OpAdd, v.IsPtrAdd(), v.Op == ir.OpOr && last.Op == ir.OpConst:
		return first.plus(s.of(last))
	case v.Op == ir.OpSub:
		return first.plus(s.of(last).times(-1))
	case v.Op == ir.OpMul && first == same:
		return s.product(last, v.Args[0])
	case v.Op == ir.OpMul:
		return s.product(v.Args[0], last)
	case v.Op == ir.OpShl && isShiftCount:
		return first.times(1 << last.Int())
	case (v.Op == ir.OpAShr || v.Op == ir.OpLShr) && isShiftCount:
		return first.shiftedRight(last.Int())
	case v.Op == ir.OpSelect && first == same:
		return s.merge(v.Args[1:])
	}
	return unknown
}

func (s *strides) product(varying, factor *ir.Value) stride {
	switch {
	case factor.Op == ir.OpConst:
		return s.of(varying).times(factor.Int())
	case s.of(factor) != same || s.of(varying).kind == irregular:
		return unknown
	}
	return stride{scaled, s.of(varying).by}
}

func (s *strides) merge(values []*ir.Value) stride {
	var merged stride
	for _, v := range values {
		switch found := s.of(v); {
		case found.kind == unvisited || found == merged:
		case merged.kind == unvisited:
			merged = found
		default:
			return unknown
		}
	}
	return merged
}

func (s *strides) allSame(values []*ir.Value) bool {
	for _, v := range values {
		if s.of(v) != same {
			return false
		}
	}
	return true
}
