package memory

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// linear is an address as a sum of scaled values and a constant, modulo its width. Two addresses
// with the same terms lie a known distance apart, however the source spelled them.
// Both (i+1) << 2 and i*4 | 2 have the one term 4i, and their constants 4 and 2 put them two bytes apart.
type linear struct {
	terms    []term
	constant uint64
}

// term is scale * value, or with a factor scale * value * factor.
type term struct {
	value, factor *ir.Value
	scale         uint64
}

// linearizer takes apart the addresses of one function, whose blocks are sorted.
type linearizer struct {
	f *ir.Func
	// spreadsProducts multiplies out the product of two sums, so that (i+1) * n has the terms i*n and n.
	spreadsProducts bool
	// known is nil until an address needs it.
	known *analysis.KnownBits
	// steps is how many more operations of the current address may be taken apart.
	steps int
}

const (
	// linearSteps bounds the work for one address, and the number of its terms.
	linearSteps = 32
	// linearDepth bounds how far a term lies from the address. Constant terms do not count, so that p[i] and p[i+1] are
	// cut off at the same place.
	linearDepth = 7
)

func (z *linearizer) linearize(address *ir.Value) linear {
	var l linear
	z.steps = linearSteps
	z.add(&l, address, 1, linearDepth)
	return l
}

func (z *linearizer) knownBits() *analysis.KnownBits {
	if z.known == nil {
		z.known = analysis.FindKnownBits(z.f)
	}
	return z.known
}

func (z *linearizer) recycle() {
	if z.known != nil {
		z.known.Recycle()
	}
}

// add adds scale*v to l, and takes v apart as far as depth allows.
func (z *linearizer) add(l *linear, v *ir.Value, scale uint64, depth int) {
	byConstant := v.Op.IsBinary() && v.Args[1].Op == ir.OpConst
	z.steps--
	switch {
	case v.Op == ir.OpConst:
		l.constant += scale * v.Imm
	case z.steps < 0:
		l.addTerm(term{value: v, scale: scale})
	case byConstant && (v.Op == ir.OpAdd || v.Op == ir.OpOr && z.isDisjoint(v)):
		l.constant += scale * v.Args[1].Imm
		z.add(l, v.Args[0], scale, depth)
	case depth == 0:
		l.addTerm(term{value: v, scale: scale})
	case v.Op == ir.OpAdd:
		z.add(l, v.Args[0], scale, depth-1)
		z.add(l, v.Args[1], scale, depth-1)
	case v.Op == ir.OpSub:
		z.add(l, v.Args[0], scale, depth-1)
		z.add(l, v.Args[1], -scale, depth-1)
	case byConstant && v.Op == ir.OpMul:
		z.add(l, v.Args[0], scale*v.Args[1].Imm, depth-1)
	case byConstant && v.Op == ir.OpShl:
		z.add(l, v.Args[0], scale<<v.Args[1].Imm, depth-1)
	case v.Op == ir.OpMul && z.spreadsProducts:
		z.addProduct(l, v, scale)
	case (v.Op == ir.OpSExt || v.Op == ir.OpZExt) && z.extendsExactSum(v):
		sum := v.Args[0]
		// The term is a key to compare by, and never becomes code.
		l.addTerm(term{value: ir.NewConstant(v.Op, v.Type, sum.Args[0]), scale: scale})
		l.constant += scale * uint64(sum.Args[1].Int())
	default:
		l.addTerm(term{value: v, scale: scale})
	}
}

// addProduct multiplies out (x + c) * (y + d), where c and d are constants and x and y short sums.
func (z *linearizer) addProduct(l *linear, product *ir.Value, scale uint64) {
	const factorDepth = 2
	var x, y linear
	z.spreadsProducts = false
	z.add(&x, product.Args[0], 1, factorDepth)
	z.add(&y, product.Args[1], 1, factorDepth)
	z.spreadsProducts = true
	l.constant += scale * x.constant * y.constant
	for _, s := range x.terms {
		l.addTerm(term{value: s.value, scale: scale * s.scale * y.constant})
		for _, t := range y.terms {
			l.addTerm(term{value: s.value, factor: t.value, scale: scale * s.scale * t.scale})
		}
	}
	for _, t := range y.terms {
		l.addTerm(term{value: t.value, scale: scale * t.scale * x.constant})
	}
}

// extendsExactSum reports whether the extension's operand adds a small constant without wrapping.
func (z *linearizer) extendsExactSum(extension *ir.Value) bool {
	sum := extension.Args[0]
	if !sum.Op.IsBinary() || sum.Args[1].Op != ir.OpConst {
		return false
	}
	isPositive := sum.Args[1].Int() > 0
	switch {
	case sum.Op == ir.OpOr:
		return isPositive && z.isDisjoint(sum)
	case extension.Op == ir.OpSExt:
		return sum.Op == ir.OpAdd && sum.Flags.Has(ir.NoSignedWrap)
	}
	return sum.Op == ir.OpAdd && isPositive && sum.Flags.Has(ir.NoUnsignedWrap)
}

func (l *linear) addTerm(t term) {
	t.scale &= ir.Mask(t.value.Type.Bits)
	if i := slices.IndexFunc(l.terms, t.isLike); i >= 0 {
		l.terms[i].scale = (l.terms[i].scale + t.scale) & ir.Mask(t.value.Type.Bits)
	} else if t.scale != 0 {
		l.terms = append(l.terms, t)
	}
}

// isDisjoint reports whether the constant of an or lands on zero bits, which makes the or a sum.
func (z *linearizer) isDisjoint(or *ir.Value) bool {
	x, constant := or.Args[0], or.Args[1].Imm
	isShiftedClear := x.Op == ir.OpShl && x.Args[1].Op == ir.OpConst && uint64(bits.Len64(constant)) <= x.Args[1].Imm
	return isShiftedClear || analysis.Tracked(x.Type) && z.knownBits().Of(x).MaybeOnes()&constant == 0
}

// zeroBits counts the low bits that are zero in all terms.
func (l *linear) zeroBits() int {
	zeros := 64
	for _, t := range l.terms {
		zeros = min(zeros, bits.TrailingZeros64(t.scale)+lowZeroBits(t.value))
	}
	return zeros
}

func lowZeroBits(v *ir.Value) int {
	switch {
	case v.IsIntrinsic(ir.PrivateAddress), v.IsIntrinsic(ir.BufferOffset) && paramAlign(v.Args[0]) >= dword:
		return bits.TrailingZeros(dword)
	case v.Op == ir.OpAnd && v.Args[1].Op == ir.OpConst:
		return bits.TrailingZeros64(v.Args[1].Imm)
	}
	return 0
}

func (l *linear) hasTermsOf(other *linear) bool {
	if len(l.terms) != len(other.terms) {
		return false
	}
	for _, mine := range l.terms {
		if !slices.ContainsFunc(other.terms, mine.equals) {
			return false
		}
	}
	return true
}

func (t term) equals(other term) bool { return t.scale == other.scale && t.isLike(other) }

// isLike reports whether two terms differ only in their scales.
func (t term) isLike(other term) bool {
	if t.factor == nil || other.factor == nil {
		return t.factor == other.factor && sameValue(t.value, other.value)
	}
	return t.value == other.value && t.factor == other.factor || t.value == other.factor && t.factor == other.value
}

// sameValue sees through the conversions and base addresses that are built afresh for each use.
func sameValue(a, b *ir.Value) bool {
	if a == b {
		return true
	}
	isRepeatable := a.Op.IsCast() || a.IsIntrinsic(ir.PrivateAddress) || a.IsIntrinsic(ir.BufferOffset)
	sameOperation := a.Op == b.Op && a.Imm == b.Imm && a.Type == b.Type
	return isRepeatable && sameOperation && slices.EqualFunc(a.Args, b.Args, ir.Same)
}
