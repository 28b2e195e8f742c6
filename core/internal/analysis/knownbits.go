package analysis

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// KnownBits holds what is known of each integer of a function.
//
// It is abstract interpretation in two domains at once, known bits and a signed range. Learn applies an
// instruction's transfer function to the facts of its operands, and then lets each domain refine the other (a
// reduced product, in the terms of Cousot and Cousot). Neither is enough alone: bits see alignment and masks,
// and ranges see through sums.
//
//	%id = call i32 @gen.local.id(i32 0)  0 to 1023, so all but the low 10 bits are 0
//	%at = shl i32 %id, 2                 0 to 4092, and the low 2 bits are 0
//	%end = add i32 %at, 4                4 to 4096, and the low 2 bits are still 0
//	%ok = icmp sgt i32 %end, 0           Outcomes leaves only "greater", so this folds
//
// The table fills in one sweep, definitions before uses, so a pass can keep it current as it builds. There is no
// iteration to a fixed point: a value that has not been met is unknown, and knownphi.go recovers what matters
// about the counters of loops.
type KnownBits struct {
	facts []Known
	// groupSize is the kernel's reqd_work_group_size, or zeros.
	groupSize [3]int64
	// subGroupSize is the one that it requires, or 0.
	subGroupSize int64
	// hasWholeGroups says that no work-group is smaller than the others.
	hasWholeGroups bool
}

// NewKnownBits returns a table that knows nothing yet.
func NewKnownBits(f *ir.Func) *KnownBits {
	kb := recycled.Get().(*KnownBits)
	n := f.NumValues()
	*kb = KnownBits{facts: slices.Grow(kb.facts[:0], n*5/4)[:n]} // with room for what a pass will build
	clear(kb.facts)
	if sizes := ir.FindMetadata(f.Metadata, "reqd_work_group_size"); sizes != nil && len(sizes.Items) == len(kb.groupSize) {
		for i, size := range sizes.Items {
			if size != nil && size.Value != nil && size.Value.Op == ir.OpConst {
				kb.groupSize[i] = size.Value.Int()
			}
		}
	}
	size := ir.FindMetadata(f.Metadata, "intel_reqd_sub_group_size")
	if f.Kernel && size != nil && len(size.Items) == 1 && size.Items[0] != nil && size.Items[0].Value != nil {
		if n := size.Items[0].Value; n.IsInt(8) || n.IsInt(16) || n.IsInt(32) {
			kb.subGroupSize = n.Int()
		}
	}
	uniformSize, _ := f.Attrs.Get("uniform-work-group-size")
	kb.hasWholeGroups = uniformSize == "true"
	return kb
}

// Recycle offers the table's memory to the next one. It is the largest that the passes allocate.
func (kb *KnownBits) Recycle() { recycled.Put(kb) }

var recycled = sync.Pool{New: func() any { return new(KnownBits) }}

// FindKnownBits sorts f's blocks and fills a table for all its instructions.
func FindKnownBits(f *ir.Func) *KnownBits {
	f.SortBlocks()
	kb := NewKnownBits(f)
	for v := range f.Instructions {
		if Tracked(v.Type) {
			kb.Learn(v)
		}
	}
	return kb
}

// Of is what is known of v, whose type is Tracked.
func (kb *KnownBits) Of(v *ir.Value) Known {
	switch {
	case v.Op == ir.OpConst:
		return exactly(v.Type.Bits, v.Imm)
	case uint(v.ID) < uint(len(kb.facts)) && kb.facts[v.ID].width != 0:
		return kb.facts[v.ID]
	}
	return unknown(v.Type.Bits)
}

// Learn works out and records what is known of the instruction v, whose type is Tracked.
func (kb *KnownBits) Learn(v *ir.Value) Known {
	k := unknown(v.Type.Bits)
	switch {
	case v.Op.IsBinary():
		k = k.ofBinary(v, kb.Of(v.Args[0]), kb.Of(v.Args[1]))
	case v.Op == ir.OpTrunc && Tracked(v.Args[0].Type):
		k = kb.Of(v.Args[0]).truncated(k.width)
	case v.Op == ir.OpZExt:
		x := kb.Of(v.Args[0])
		k = k.withBits(^x.MaybeOnes(), x.Ones).withRange(int64(x.UMin()), int64(x.UMax()))
	case v.Op == ir.OpSExt:
		x := kb.Of(v.Args[0])
		k = k.withBits(x.Zeros, x.Ones).withRange(x.Min, x.Max)
	case v.Op == ir.OpSelect:
		k = kb.Of(v.Args[1]).union(kb.Of(v.Args[2]))
	case v.Op == ir.OpPhi:
		k = kb.ofPhi(v)
	case v.Op == ir.OpIntrinsic:
		k = kb.ofIntrinsic(k, v)
	}
	for int(v.ID) >= len(kb.facts) {
		kb.facts = append(kb.facts, Known{})
	}
	kb.facts[v.ID] = k.refined()
	return kb.facts[v.ID]
}

func (k Known) truncated(width int) Known {
	narrow := unknown(width).withBits(k.Zeros, k.Ones)
	if k.FitsSigned(width) {
		return narrow.withRange(k.Min, k.Max)
	}
	return narrow
}

// ofBinary is the transfer function of v for operands x and y. Here and below, k starts as unknown at the
// result's width.
func (k Known) ofBinary(v *ir.Value, x, y Known) Known {
	noWrap := v.Flags.Has(ir.NoSignedWrap)
	switch v.Op {
	case ir.OpAnd:
		return k.withBits(x.Zeros|y.Zeros, x.Ones&y.Ones).atMost(min(x.UMax(), y.UMax()))
	case ir.OpOr:
		return k.withBits(x.Zeros&y.Zeros, x.Ones|y.Ones)
	case ir.OpXor:
		return k.withBits(x.Zeros&y.Zeros|x.Ones&y.Ones, x.Zeros&y.Ones|x.Ones&y.Zeros)
	case ir.OpAdd:
		// Carries only go up, so low bits that are known in both operands are known in the result.
		low := ir.Mask(min(x.knownLowBits(), y.knownLowBits()))
		k = k.withBits(low&^(x.Ones+y.Ones), low&(x.Ones+y.Ones))
		return k.withRangeUnlessWrapped(addSat(x.Min, y.Min), addSat(x.Max, y.Max), noWrap)
	case ir.OpSub:
		low := ir.Mask(min(x.knownLowBits(), y.knownLowBits()))
		k = k.withBits(low&^(x.Ones-y.Ones), low&(x.Ones-y.Ones))
		return k.withRangeUnlessWrapped(subSat(x.Min, y.Max), subSat(x.Max, y.Min), noWrap)
	case ir.OpMul:
		return k.ofProduct(x, y, noWrap)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return k.ofShift(v.Op, x, y, noWrap)
	case ir.OpUDiv:
		return k.atMost(x.UMax() / max(y.UMin(), 1))
	case ir.OpURem:
		return k.atMost(min(x.UMax(), y.UMax()-1))
	case ir.OpSDiv:
		if y.Min > 0 {
			return k.withRange(min(x.Min/y.Min, 0), max(x.Max/y.Min, 0))
		}
	case ir.OpSRem:
		k = k.withRange(min(x.Min, 0), max(x.Max, 0))
		if y.Min > 0 {
			return k.withRange(1-y.Max, y.Max-1)
		}
	}
	return k
}

func (k Known) knownLowBits() int { return bits.TrailingZeros64(^(k.Zeros | k.Ones)) }

// withRangeUnlessWrapped adds the range of an exact result, unless the operation may have wrapped. Ends that
// have saturated count as wrapped.
func (k Known) withRangeUnlessWrapped(least, most int64, noWrap bool) Known {
	full := unknown(k.width)
	if noWrap || least >= full.Min && most <= full.Max && least != math.MinInt64 && most != math.MaxInt64 {
		return k.withRange(least, most)
	}
	return k
}

// saturated is the end of int64 at which addSat, subSat and mulSat stop, where they would overflow.
func saturated(negative bool) int64 {
	if negative {
		return math.MinInt64
	}
	return math.MaxInt64
}

func addSat(x, y int64) int64 {
	if sum := x + y; (sum < x) == (y < 0) {
		return sum
	}
	return saturated(y < 0)
}

func subSat(x, y int64) int64 {
	if difference := x - y; (difference < x) == (y > 0) {
		return difference
	}
	return saturated(y > 0)
}

func mulSat(x, y int64) int64 {
	high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y)))
	if high != 0 || low > math.MaxInt64 {
		return saturated((x < 0) != (y < 0))
	}
	return x * y
}

// ofProduct bounds a product by those of the ends of its factors' ranges. Their trailing zeros add up.
func (k Known) ofProduct(x, y Known, noWrap bool) Known {
	a := mulSat(x.Min, y.Min)
	b := mulSat(x.Min, y.Max)
	c := mulSat(x.Max, y.Min)
	d := mulSat(x.Max, y.Max)
	k = k.withBits(ir.Mask(x.TrailingZeros()+y.TrailingZeros()), 0)
	return k.withRangeUnlessWrapped(min(a, b, c, d), max(a, b, c, d), noWrap)
}

func (k Known) ofShift(op ir.Op, x, count Known, noWrap bool) Known {
	if count.UMax() >= uint64(k.width) {
		return k
	}
	least, most := int(count.UMin()), int(count.UMax())
	if op == ir.OpShl {
		if least == most {
			k = k.withBits(x.Zeros<<least, x.Ones<<least)
		}
		k = k.withBits(ir.Mask(x.TrailingZeros()+least), 0)
		if most == 63 { // the factor would not fit an int64
			return k
		}
		return k.ofProduct(x, Known{Min: 1 << least, Max: 1 << most}, noWrap)
	}
	if least == most {
		k = k.withBits(x.Zeros>>least, x.Ones>>least)
	}
	if op == ir.OpLShr {
		return k.atMost(x.UMax() >> least)
	}
	return k.withRange(min(x.Min>>least, x.Min>>most), max(x.Max>>least, x.Max>>most))
}

func (kb *KnownBits) ofIntrinsic(k Known, v *ir.Value) Known {
	switch id := v.Intrinsic(); id {
	case ir.LocalID, ir.FirstLocalID, ir.LocalSize, ir.EnqueuedLocalSize:
		if id == ir.LocalSize && kb.hasWholeGroups {
			id = ir.EnqueuedLocalSize
		}
		return k.ofGroupShape(id, kb.groupSize[v.Args[0].Imm])
	case ir.WorkDim:
		return k.withRange(1, 3)
	case ir.SubGroupID:
		items := cmp.Or(kb.groupSize[0]*kb.groupSize[1]*kb.groupSize[2], diag.MaxGroupSize)
		return k.withRange(0, (items-1)/cmp.Or(kb.subGroupSize, 8))
	case ir.LaneID:
		return k.withRange(0, cmp.Or(kb.subGroupSize, 32)-1)
	case ir.SIMDWidth:
		return k.withRange(cmp.Or(kb.subGroupSize, 8), cmp.Or(kb.subGroupSize, 32))
	case ir.Carry, ir.Borrow:
		return k.withRange(0, 1)
	case ir.Ctlz, ir.Cttz, ir.Ctpop:
		return k.atMost(uint64(k.width))
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.UMulHigh:
		return k.ofMinMaxOrHighProduct(id, kb.Of(v.Args[0]), kb.Of(v.Args[1]))
	case ir.Abs:
		if x := kb.Of(v.Args[0]); x.Min > k.Min {
			return k.withRange(0, max(-x.Min, x.Max))
		}
	case ir.Pair:
		low, high := kb.Of(v.Args[0]), kb.Of(v.Args[1])
		return k.withBits(high.Zeros<<32|low.Zeros, high.Ones<<32|low.Ones)
	case ir.Low, ir.High:
		if !Tracked(v.Args[0].Type) {
			break
		}
		x := kb.Of(v.Args[0])
		if id == ir.Low {
			return x.truncated(32)
		}
		return k.withBits(x.Zeros>>32, x.Ones>>32).withRange(x.Min>>32, x.Max>>32)
	}
	return k
}

func (k Known) ofGroupShape(id ir.Intrinsic, required int64) Known {
	least, most := int64(1), int64(diag.MaxGroupSize)
	if required > 0 {
		least, most = required, required
	}
	switch id {
	case ir.LocalID, ir.FirstLocalID:
		return k.withRange(0, most-1)
	case ir.LocalSize:
		// The last group may be short.
		return k.withRange(1, most)
	}
	return k.withRange(least, most)
}

func (k Known) ofMinMaxOrHighProduct(id ir.Intrinsic, x, y Known) Known {
	switch id {
	case ir.SMin:
		return x.union(y).withRange(k.Min, min(x.Max, y.Max))
	case ir.SMax:
		return x.union(y).withRange(max(x.Min, y.Min), k.Max)
	case ir.UMin:
		return x.union(y).atMost(min(x.UMax(), y.UMax()))
	case ir.UMax:
		return x.union(y)
	}
	high, low := bits.Mul64(x.UMax(), y.UMax())
	return k.atMost(high<<(64-k.width) | low>>k.width)
}
