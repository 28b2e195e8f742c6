package lower

import (
	"math/big"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// bitOperations does on any width what the hardware does on 32 bits.
var bitOperations = [...]func(b *ir.Builder, x *ir.Value) *ir.Value{
	ir.Ctlz: leadingZeros, ir.Cttz: trailingZeros, ir.Ctpop: populationCount, ir.BitReverse: reverseBits,
}

// padding is the number of bits that t leaves free in its top limb.
func padding(t *ir.Type) int { return limbCount(t)*limbBits - t.Bits }

// countZeros is Ctlz or Cttz, defined for zero.
func countZeros(b *ir.Builder, id ir.Intrinsic, x *ir.Value) *ir.Value {
	return b.Intrinsic(id, x.Type, x, ir.ConstBool(false))
}

// zeroRun counts zeros from the start of the first limb up to the first set bit.
func zeroRun(b *ir.Builder, id ir.Intrinsic, x limbs) (count *ir.Value) {
	for i, limb := range slices.Backward(x) {
		here := folder{b}.binary(ir.OpAdd, countZeros(b, id, limb), constantLimb(int64(i*limbBits)))
		if count != nil {
			here = b.Select(b.CompareInt(ir.NE, limb, 0), here, count)
		}
		count = here
	}
	return count
}

func leadingZeros(b *ir.Builder, x *ir.Value) *ir.Value {
	pieces := toLimbs(b, ir.OpZExt, x)
	slices.Reverse(pieces)
	count := folder{b}.binary(ir.OpAdd, zeroRun(b, ir.Ctlz, pieces), constantLimb(int64(-padding(x.Type))))
	return b.Resize(ir.OpZExt, count, x.Type)
}

func trailingZeros(b *ir.Builder, x *ir.Value) *ir.Value {
	pieces := toLimbs(b, ir.OpZExt, x)
	// A bit just past the end stops the count at the width.
	stop := constantLimb(1 << (limbBits - padding(x.Type)))
	pieces[len(pieces)-1] = folder{b}.binary(ir.OpOr, pieces.top(), stop)
	return b.Resize(ir.OpZExt, zeroRun(b, ir.Cttz, pieces), x.Type)
}

func populationCount(b *ir.Builder, x *ir.Value) *ir.Value {
	count := constantLimb(0)
	for _, limb := range toLimbs(b, ir.OpZExt, x) {
		count = folder{b}.binary(ir.OpAdd, count, b.Intrinsic(ir.Ctpop, ir.I32, limb))
	}
	return b.Resize(ir.OpZExt, count, x.Type)
}

// mirror reverses the order of x's limbs, and applies within to each.
func mirror(b *ir.Builder, x *ir.Value, within func(limb *ir.Value) *ir.Value) *ir.Value {
	pieces := toLimbs(b, ir.OpZExt, x)
	slices.Reverse(pieces)
	for i, limb := range pieces {
		pieces[i] = within(limb)
	}
	return shiftLimbs(folder{b}, ir.OpLShr, pieces, constantLimb(int64(padding(x.Type)))).join(b, x.Type)
}

func reverseBits(b *ir.Builder, x *ir.Value) *ir.Value {
	return mirror(b, x, func(limb *ir.Value) *ir.Value { return b.Intrinsic(ir.BitReverse, ir.I32, limb) })
}

func swapBytes(b *ir.Builder, x *ir.Value) *ir.Value {
	rotate := func(x *ir.Value, count int64) *ir.Value {
		return b.Intrinsic(ir.FShl, x.Type, x, x, ir.ConstInt(x.Type, count))
	}
	if x.Type == ir.I16 {
		return rotate(x, 8)
	}
	return mirror(b, x, func(limb *ir.Value) *ir.Value {
		return b.Binary(ir.OpOr,
			b.BinaryInt(ir.OpAnd, rotate(limb, 8), 0x00ff00ff), b.BinaryInt(ir.OpAnd, rotate(limb, 24), 0xff00ff00))
	})
}

// funnelShift shifts high and low as one number, and keeps the half that it shifts towards.
func funnelShift(b *ir.Builder, id ir.Intrinsic, high, low, count *ir.Value) *ir.Value {
	kept, other, along, against := high, low, ir.OpShl, ir.OpLShr
	if id == ir.FShr {
		kept, other, along, against = low, high, against, along
	}
	if kept.Type == ir.I1 {
		return kept
	}
	count = moduloWidth(b, count)
	return folder{b}.binary(ir.OpOr, folder{b}.binary(along, kept, count), shiftByRest(folder{b}, against, other, count))
}

// moduloWidth is x modulo its own width, without a division.
func moduloWidth(b *ir.Builder, x *ir.Value) *ir.Value {
	width := int64(x.Type.Bits)
	switch {
	case x.Op == ir.OpConst || x.Op == ir.OpWideConst:
		return ir.ConstBig(x.Type, new(big.Int).Mod(x.Big(), big.NewInt(width)))
	case width&(width-1) == 0:
		return b.BinaryInt(ir.OpAnd, x, width-1)
	}
	// Taking a byte at a time keeps the dividend under 2^18, where the rounded-up reciprocal is exact.
	reciprocal, rest := constantLimb(1<<32/width+1), constantLimb(0)
	for _, digit := range slices.Backward(repack(b, toLimbs(b, ir.OpZExt, x), ir.I8, x.Type.StoreSize())) {
		rest = folder{b}.binary(ir.OpOr, shiftBy(b, ir.OpShl, rest, 8), b.Resize(ir.OpZExt, digit, ir.I32))
		rest = b.Binary(ir.OpSub, rest, b.BinaryInt(ir.OpMul, folder{b}.mulHigh(rest, reciprocal), width))
	}
	return b.Resize(ir.OpZExt, rest, x.Type)
}
