package lower

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// The operations across channels work on i16, i32 and floats, and on i64 where the target has it.
// Narrower integers are extended. Wider ones are shuffled and combined limb by limb where that is
// possible, and otherwise in a loop over the channels.

func isWave(id ir.Intrinsic) bool { return id >= ir.WaveAll && id <= ir.ShuffleDown }

func isShuffle(id ir.Intrinsic) bool { return id == ir.WaveShuffle || id == ir.ShuffleDown }

// waveValues counts the leading operands that have the type of the result.
func waveValues(id ir.Intrinsic) int {
	if id == ir.ShuffleDown {
		return 2
	}
	return 1
}

func hasKnownWaveOp(v *ir.Value) bool {
	if isShuffle(v.Intrinsic()) {
		return true
	}
	op := v.Args[1]
	isKnown := op.Op == ir.OpConst && op.Imm <= uint64(ir.WaveFMax)
	isForFloats := op.Imm >= uint64(ir.WaveFSum)
	return isKnown && isForFloats == v.Type.Scalar().IsFloat()
}

func waveOp(v *ir.Value) ir.WaveOp { return ir.WaveOp(v.Args[1].Imm) }

// wavePredicate says whether a channel's value takes part.
func wavePredicate(v *ir.Value) *ir.Value {
	switch v.Intrinsic() {
	case ir.WaveAll:
		return v.Args[2]
	case ir.WavePrefix:
		return v.Args[3]
	}
	return ir.ConstBool(true)
}

func isScan(id ir.Intrinsic) bool { return id == ir.WavePrefix || id == ir.QuadPrefix }

// waveNeed is the form in which v needs a narrow value.
func waveNeed(v *ir.Value) form {
	if !isShuffle(v.Intrinsic()) {
		switch waveOp(v) {
		case ir.WaveUMin, ir.WaveUMax:
			return zeroExtended
		case ir.WaveSMin, ir.WaveSMax:
			return signExtended
		}
	}
	return dirty
}

// leaksIdentity reports whether v is a signed minimum or maximum that may have nothing to combine
// in some channel: the first of an exclusive scan, or any when predicates are false. The result is
// then the identity of the wide type, whose low bits are not the identity of the narrow one.
func leaksIdentity(v *ir.Value) bool {
	if !isWave(v.Intrinsic()) || waveNeed(v) != signExtended {
		return false
	}
	return !wavePredicate(v).IsInt(1) || isScan(v.Intrinsic()) && !v.Args[2].IsInt(1)
}

// widenWave builds v on values that were extended as waveNeed says.
func widenWave(b *ir.Builder, v *ir.Value, args []*ir.Value) (*ir.Value, form) {
	t := args[0].Type
	wide := b.Like(v, t, args...)
	if leaksIdentity(v) {
		identity, _ := extendLiteral(waveIdentity(waveOp(v), v.Type), signExtended)
		wide = waveCombiners[waveOp(v)].apply(b, wide, identity)
	}
	return wide, waveNeed(v) & signExtended
}

var waveCombiners = [...]combiner{
	ir.WaveSum: {op: ir.OpAdd}, ir.WaveProduct: {op: ir.OpMul},
	ir.WaveUMin: {id: ir.UMin}, ir.WaveUMax: {id: ir.UMax}, ir.WaveSMin: {id: ir.SMin}, ir.WaveSMax: {id: ir.SMax},
	ir.WaveOr: {op: ir.OpOr}, ir.WaveXor: {op: ir.OpXor}, ir.WaveAnd: {op: ir.OpAnd},
}

func waveIdentity(op ir.WaveOp, t *ir.Type) *ir.Value {
	switch op {
	case ir.WaveProduct:
		return ir.ConstInt(t, 1)
	case ir.WaveUMin, ir.WaveAnd:
		return ir.ConstInt(t, -1)
	case ir.WaveSMin:
		return signedMax(t)
	case ir.WaveSMax:
		return signedMin(t)
	}
	return ir.Zero(t)
}

// waveLike builds v on other values.
func waveLike(b *ir.Builder, v *ir.Value, values ...*ir.Value) *ir.Value {
	return b.Like(v, values[0].Type, slices.Concat(values, v.Args[len(values):])...)
}

// waveArgs returns v's operands, with convert applied to the values among them.
func waveArgs(v *ir.Value, convert func(x *ir.Value) *ir.Value) []*ir.Value {
	args := slices.Clone(v.Args)
	for i := range waveValues(v.Intrinsic()) {
		args[i] = convert(args[i])
	}
	return args
}

func (e *expander) wave(b *ir.Builder, v *ir.Value) *ir.Value {
	through := func(to, back ir.Op) *ir.Value {
		args := waveArgs(v, func(x *ir.Value) *ir.Value { return b.Cast(to, x, ir.I64) })
		return b.Cast(back, b.Like(v, ir.I64, args...), v.Type)
	}
	switch t, shuffles := v.Type, isShuffle(v.Intrinsic()); {
	case !hasKnownWaveOp(v):
		return v
	case t.IsPointer() && shuffles:
		return through(ir.OpPtrToInt, ir.OpIntToPtr)
	case t == ir.Double && shuffles && !e.target.HasDouble:
		return through(ir.OpBitcast, ir.OpBitcast)
	case t == ir.I1 || isOdd(t):
		args := waveArgs(v, func(x *ir.Value) *ir.Value { return b.Cast(waveNeed(v).extension(), x, roomFor(t)) })
		wide, _ := widenWave(b, v, args)
		return b.Cast(ir.OpTrunc, wide, t)
	case e.needsLimbs(t):
		return waveByLimbs(b, v)
	}
	return v
}

func (e *expander) needsLimbs(t *ir.Type) bool {
	return isWide(t) || t.IsInt() && t.Bits > limbBits && !e.target.HasInt64
}

// needsWaveLoop reports whether no operation on v's limbs gives its result.
func (e *expander) needsWaveLoop(v *ir.Value) bool {
	if v.Op != ir.OpIntrinsic || !isWave(v.Intrinsic()) || isShuffle(v.Intrinsic()) || !hasKnownWaveOp(v) {
		return false
	}
	if waveOp(v) == ir.WaveProduct {
		return v.Type.IsInt() && v.Type.Bits > limbBits
	}
	return e.needsLimbs(v.Type) && isScan(v.Intrinsic()) && waveNeed(v) != dirty
}

func waveByLimbs(b *ir.Builder, v *ir.Value) *ir.Value {
	x := toLimbs(b, ir.OpZExt, v.Args[0])
	switch {
	case v.IsIntrinsic(ir.ShuffleDown):
		for i, next := range toLimbs(b, ir.OpZExt, v.Args[1]) {
			x[i] = waveLike(b, v, x[i], next)
		}
	case waveNeed(v) != dirty:
		x = waveExtreme(b, v, x)
	case !v.IsIntrinsic(ir.WaveShuffle) && waveOp(v) == ir.WaveSum:
		x = waveSum(b, v, x)
	default:
		for i := range x {
			x[i] = waveLike(b, v, x[i])
		}
	}
	return x.join(b, v.Type)
}

// waveSum adds up 16 bits at a time, which 32 channels cannot overflow. The top limb may wrap.
func waveSum(b *ir.Builder, v *ir.Value, x limbs) limbs {
	lows, highs := zeroLimbs(len(x)), zeroLimbs(len(x))
	for i, limb := range x[:len(x)-1] {
		lows[i] = waveLike(b, v, b.BinaryInt(ir.OpAnd, limb, 0xffff))
		highs[i] = waveLike(b, v, shiftBy(b, ir.OpLShr, limb, 16))
	}
	lows[len(x)-1] = waveLike(b, v, x.top())
	return addLimbs(folder{b}, ir.OpAdd, lows, shiftLimbs(folder{b}, ir.OpShl, highs, constantLimb(16)))
}

// waveExtreme finds a minimum or maximum from the top limb down. A channel that has lost on a
// higher limb offers the identity from then on.
func waveExtreme(b *ir.Builder, v *ir.Value, x limbs) limbs {
	unsigned := ir.WaveUMax
	if waveOp(v) == ir.WaveUMin || waveOp(v) == ir.WaveSMin {
		unsigned = ir.WaveUMin
	}
	result, op, inRace := make(limbs, len(x)), v.Args[1], ir.ConstBool(true)
	for i, limb := range slices.Backward(x) {
		result[i] = waveLike(b, v, folder{b}.choose(inRace, limb, waveIdentity(unsigned, ir.I32)), op)
		inRace = folder{b}.binary(ir.OpAnd, inRace, b.Compare(ir.EQ, limb, result[i]))
		op = ir.ConstInt(ir.I8, int64(unsigned))
	}
	return result
}

// waveLoop has each active channel in turn show its value to all. Every channel goes round equally
// often, so they stay together.
func waveLoop(b *ir.Builder, v *ir.Value) *ir.Value {
	op, noHelpers := waveOp(v), constantLimb(0)
	identity := waveIdentity(op, v.Type)
	offered := folder{b}.choose(wavePredicate(v), v.Args[0], identity)
	self := b.Intrinsic(ir.LaneID, ir.I32)
	active := b.Intrinsic(ir.WaveAll, ir.I32,
		b.Binary(ir.OpShl, constantLimb(1), self), ir.ConstInt(ir.I8, int64(ir.WaveOr)), ir.ConstBool(true), noHelpers)
	return buildLoop(b, "channels", []*ir.Value{identity, active}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
		total, left := state[0], state[1]
		channel := countZeros(b, ir.Cttz, left)
		shown := b.Intrinsic(ir.WaveShuffle, v.Type, offered, channel, noHelpers)
		total = folder{b}.choose(waveReaches(b, v, channel, self), waveCombiners[op].apply(b, total, shown), total)
		left = b.Binary(ir.OpAnd, left, b.BinaryInt(ir.OpAdd, left, -1))
		return []*ir.Value{total, left}, b.CompareInt(ir.NE, left, 0)
	})[0]
}

// waveReaches tests whether the value of channel from counts towards the result of channel to.
func waveReaches(b *ir.Builder, v, from, to *ir.Value) *ir.Value {
	reaches := ir.ConstBool(true)
	if isScan(v.Intrinsic()) {
		reaches = b.Compare(ir.ULT, from, folder{b}.binary(ir.OpAdd, to, b.Resize(ir.OpZExt, v.Args[2], ir.I32)))
	}
	var cluster *ir.Value
	switch v.Intrinsic() {
	case ir.QuadPrefix:
		cluster = constantLimb(4)
	case ir.WaveClustered:
		cluster = v.Args[2]
	default:
		return reaches
	}
	return folder{b}.binary(ir.OpAnd, reaches, b.Compare(ir.ULT, b.Binary(ir.OpXor, from, to), cluster))
}

// SubGroupFromIDs works out a thread's number in its work-group, where the payload lacks it. groupSize is zeros if the
// launch decides that.
func SubGroupFromIDs(b *ir.Builder, groupSize [3]int) *ir.Value {
	query := func(id ir.Intrinsic, dimension int) *ir.Value {
		return b.Intrinsic(id, ir.I32, ir.ConstInt(ir.I32, int64(dimension)))
	}
	linear := query(ir.FirstLocalID, 2)
	for _, dimension := range [...]int{1, 0} {
		size := ir.ConstInt(ir.I32, int64(groupSize[dimension]))
		if size.IsInt(0) {
			size = query(ir.LocalSize, dimension)
		}
		linear = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, linear, size), query(ir.FirstLocalID, dimension))
	}
	return b.Binary(ir.OpLShr, linear, countZeros(b, ir.Cttz, b.Intrinsic(ir.SIMDWidth, ir.I32)))
}
