package opt

import (
	"math/big"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// DivideByConstants multiplies by a reciprocal in place of dividing by a constant.
//
// Integers follow Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (PLDI 1994).
// With m as 2^k/d rounded up, x/d is x*m >> k for every x in range, if k is large enough that the rounding of m
// never carries the product past the next multiple. The hardware gives the upper half of a product, which
// does the first 32 or 64 bits of that shift. For an unsigned 32-bit x:
//
//	x / 10  k is 35 and m is 0xCCCCCCCD:   umulhigh(x, m) >> 3
//	x / 7   k is 35 and m is 0x124924925:  h = umulhigh(x, 0x24924925), then ((x-h)>>1 + h) >> 2
//
// The second multiplier has 33 bits, so its top bit is added apart. Where known bits show x to be small, a
// plain product is enough. A remainder is x - x/d*d. A divisor that is no constant, but surely a power of two, takes
// a shift (divide_powers.go).
//
// For a float the reciprocal and the product each round once, which stays within the 2.5 ulp that OpenCL allows
// a division. Double and half must round correctly, so only powers of two change.
func DivideByConstants(f *ir.Func) (changed bool) {
	before := f.Edits()
	found := false
	for v := range f.Instructions {
		found = found || dividesByConstant(v) || dividesByPowerOfTwo(v)
	}
	if !found {
		return false
	}
	known := analysis.FindKnownBits(f)
	defer known.Recycle()
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if dividesByPowerOfTwo(v) {
			return divideByShifting(b, known, v)
		}
		if !dividesByConstant(v) {
			return v
		}
		if !v.Type.IsVector() {
			return divideScalar(b, known, v, v.Args[0], v.Args[1])
		}
		elements := make([]*ir.Value, v.Type.Len)
		for i := range elements {
			elements[i] = divideScalar(b, known, v, b.Extract(v.Args[0], i), v.Args[1].Member(i))
		}
		return b.Compose(v.Type, elements...)
	})
	return f.Edits() > before
}

func dividesByConstant(v *ir.Value) bool {
	return (isIntegerDivision(v.Op) || v.Op == ir.OpFDiv) && isNumber(v.Args[1])
}

func divideScalar(b *ir.Builder, known *analysis.KnownBits, v, x, divisor *ir.Value) *ir.Value {
	if v.Op == ir.OpFDiv {
		inverse := exactReciprocal(divisor)
		if (x.Type == ir.Float || v.Flags.Has(ir.AllowReciprocal)) && !v.MustRoundCorrectly() {
			inverse = normalReciprocal(divisor)
		}
		if inverse == nil {
			return keepDivision(b, v, x, divisor)
		}
		product := b.Like(v, x.Type, x, inverse)
		product.Op = ir.OpFMul
		return product
	}
	if divisor.Imm == 0 {
		return keepDivision(b, v, x, divisor)
	}
	t := ir.I32
	if x.Type.Bits > 32 {
		t = ir.I64
	}
	var quotient *ir.Value
	if v.Op == ir.OpUDiv || v.Op == ir.OpURem {
		quotient = unsignedQuotient(b, b.Resize(ir.OpZExt, x, t), divisor.Imm, bits.Len64(known.Of(x).UMax()))
	} else {
		quotient = signedQuotient(b, b.Resize(ir.OpSExt, x, t), divisor.Int())
	}
	quotient = b.Resize(ir.OpZExt, quotient, x.Type)
	if v.Op == ir.OpUDiv || v.Op == ir.OpSDiv {
		return quotient
	}
	return b.Binary(ir.OpSub, x, b.Binary(ir.OpMul, quotient, divisor))
}

// keepDivision is the division v itself, or that of one of its elements.
func keepDivision(b *ir.Builder, v, x, divisor *ir.Value) *ir.Value {
	if !v.Type.IsVector() {
		return v
	}
	return b.Like(v, x.Type, x, divisor)
}

// reciprocal finds the least k from first on for which x*m >> k is x/d for every x below 2^size, with m
// as 2^k/d rounded up. That holds once m*d exceeds 2^k by no more than 2^(k-size).
func reciprocal(d uint64, size, first int) (m *big.Int, k int) {
	one := big.NewInt(1)
	divisor := new(big.Int).SetUint64(d)
	for k = max(first, size); ; k++ {
		m, rest := new(big.Int).QuoRem(new(big.Int).Lsh(one, uint(k)), divisor, new(big.Int))
		excess := rest.Sub(divisor, rest)
		excess.Sub(excess, one) // so that its length shows whether it was at most a power of two
		if excess.BitLen() <= k-size {
			return m.Add(m, one), k
		}
	}
}

// unsignedQuotient divides x, which has size significant bits.
func unsignedQuotient(b *ir.Builder, x *ir.Value, d uint64, size int) *ir.Value {
	width := x.Type.Bits
	twos := bits.TrailingZeros64(d)
	if d == 1<<twos {
		return b.BinaryInt(ir.OpLShr, x, int64(twos))
	}
	// A small x leaves room for the whole product in one word.
	if m, k := reciprocal(d, size, 0); m.BitLen()+size <= width && k < width {
		return b.BinaryInt(ir.OpLShr, b.Binary(ir.OpMul, x, ir.ConstBig(x.Type, m)), int64(k))
	}
	m, k := reciprocal(d, size, width)
	if m.BitLen() > width && twos > 0 {
		// Shifting out the divisor's factors of two leaves a smaller x, whose multiplier fits.
		return unsignedQuotient(b, b.BinaryInt(ir.OpLShr, x, int64(twos)), d>>twos, size-twos)
	}
	high := b.Intrinsic(ir.UMulHigh, x.Type, x, ir.ConstBig(x.Type, m))
	if m.BitLen() > width {
		// The multiplier's top bit adds x itself. Halving the difference keeps the sum from overflowing.
		high = b.Binary(ir.OpAdd, b.BinaryInt(ir.OpLShr, b.Binary(ir.OpSub, x, high), 1), high)
		k--
	}
	return b.BinaryInt(ir.OpLShr, high, int64(k-width))
}

func signedQuotient(b *ir.Builder, x *ir.Value, d int64) *ir.Value {
	width := x.Type.Bits
	magnitude := uint64(max(d, -d))
	quotient := x
	if twos := bits.TrailingZeros64(magnitude); magnitude != 1<<twos {
		m, k := reciprocal(magnitude, width-1, width)
		high := b.Intrinsic(ir.SMulHigh, x.Type, x, ir.ConstBig(x.Type, m))
		if m.BitLen() == width {
			// The multiplier was read as negative.
			high = b.Binary(ir.OpAdd, high, x)
		}
		// The shift rounds down, and a negative quotient must round up.
		floor := b.BinaryInt(ir.OpAShr, high, int64(k-width))
		isNegative := b.BinaryInt(ir.OpLShr, x, int64(width-1))
		quotient = b.Binary(ir.OpAdd, floor, isNegative)
	} else if twos > 0 {
		// Adding d-1 to a negative x makes the shift round towards zero.
		signs := x
		if twos > 1 {
			signs = b.BinaryInt(ir.OpAShr, x, int64(width-1))
		}
		bias := b.BinaryInt(ir.OpLShr, signs, int64(width-twos))
		quotient = b.BinaryInt(ir.OpAShr, b.Binary(ir.OpAdd, x, bias), int64(twos))
	}
	if d < 0 {
		return b.Binary(ir.OpSub, ir.Zero(x.Type), quotient)
	}
	return quotient
}
