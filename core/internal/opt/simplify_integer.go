package opt

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

const wrapFlags = ir.NoSignedWrap | ir.NoUnsignedWrap

func (s *simplifier) simplifyInteger(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	// (a op c) op d is a op (c op d).
	if inner, c, ok := constantOperand(x, v.Op); ok && v.Op.IsCommutative() && y.Op == ir.OpConst {
		merged, _ := foldInteger(v.Op, v.Type.Bits, c, y.Imm)
		return s.flagged(v.Op, mergedAddFlags(v, x), inner, ir.ConstBits(v.Type, merged))
	}
	switch v.Op {
	case ir.OpAdd:
		return s.simplifyAdd(v, x, y)
	case ir.OpSub:
		return s.simplifySub(v, x, y)
	case ir.OpMul:
		return s.simplifyMul(v, x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.simplifyShift(v, x, y)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.simplifyLogic(v, x, y)
	}
	return s.simplifyDivision(v, x, y)
}

// mergedAddFlags is what still holds when the constants of (x + c) + d are added first.
func mergedAddFlags(outer, inner *ir.Value) ir.Flags {
	c := inner.Args[1].Int()
	d := outer.Args[1].Int()
	if outer.Op != ir.OpAdd || outer.Type.Bits > 32 || ir.SignExtend(uint64(c+d), outer.Type.Bits) != c+d {
		return 0
	}
	return outer.Flags & inner.Flags & ir.NoSignedWrap
}

func (s *simplifier) simplifyAdd(v, x, y *ir.Value) *ir.Value {
	switch {
	case y.IsInt(0):
		return x
	case y.IsInt(1) && complemented(x) != nil: // ~a + 1 is -a
		return s.negate(complemented(x))
	case y.Op == ir.OpConst && x.Op == ir.OpSub && x.Args[0].Op == ir.OpConst: // (c - a) + d is (c + d) - a
		return s.binary(ir.OpSub, ir.ConstBits(v.Type, x.Args[0].Imm+y.Imm), x.Args[1])
	case y.IsConstant():
		return nil
	case shiftAlike(x, y) && s.hasOneUse(x) && s.hasOneUse(y) && x.Block == y.Block: // (a << n) + (b << n) is (a + b) << n
		return s.binary(ir.OpShl, s.binary(ir.OpAdd, x.Args[0], y.Args[0]), x.Args[1])
	}
	for range 2 { // with the operands in each order
		switch inner, c, ok := constantOperand(x, ir.OpAdd); {
		case negated(y) != nil: // x + -a is x - a
			return s.binary(ir.OpSub, x, negated(y))
		case x.Op == ir.OpSub && x.Args[1] == y: // (a - y) + y is a
			return x.Args[0]
		case ok && s.hasOneUse(x) && s.isNoLater(y, inner): // (a + c) + y is (a + y) + c
			// With constants outermost, neighbouring addresses share the rest of their sum.
			return s.binaryConst(ir.OpAdd, s.binary(ir.OpAdd, inner, y), c)
		}
		x, y = y, x
	}
	return nil
}

// shiftAlike reports whether x and y are left shifts by one count.
func shiftAlike(x, y *ir.Value) bool {
	return x.Op == ir.OpShl && y.Op == ir.OpShl && ir.Same(x.Args[1], y.Args[1])
}

// isNoLater reports whether x is known in every block where y is, so that it is invariant in every loop where y is.
func (s *simplifier) isNoLater(x, y *ir.Value) bool {
	return x.Block == nil || y.Block != nil && s.dom.Dominates(x.Block, y.Block)
}

func (s *simplifier) simplifySub(v, x, y *ir.Value) *ir.Value {
	switch {
	case x == y:
		return ir.Zero(v.Type)
	case y.Op == ir.OpConst && y.Imm != signBit(v.Type): // x - c is x + -c
		return s.flagged(ir.OpAdd, v.Flags&ir.NoSignedWrap, x, ir.ConstBits(v.Type, -y.Imm))
	case negated(y) != nil: // x - -a is x + a
		return s.binary(ir.OpAdd, x, negated(y))
	case x.Op == ir.OpAdd && x.Args[1] == y: // (a + y) - y is a
		return x.Args[0]
	case x.Op == ir.OpAdd && x.Args[0] == y: // (y + a) - y is a
		return x.Args[1]
	case y.Op == ir.OpSub && y.Args[0] == x: // x - (x - a) is a
		return y.Args[1]
	case y.Op == ir.OpAdd && y.Args[0] == x: // x - (x + a) is -a
		return s.negate(y.Args[1])
	case x.IsInt(0) && y.Op == ir.OpSub && s.hasOneUse(y): // -(a - b) is b - a
		return s.binary(ir.OpSub, y.Args[1], y.Args[0])
	case x.IsInt(0) && y.Op == ir.OpZExt && y.Args[0].Type == ir.I1: // negating 0 or 1 gives 0 or -1
		return s.emit(ir.OpSExt, v.Type, y.Args[0])
	}
	if inner, mask, ok := constantOperand(y, ir.OpAnd); ok && inner == x { // x - (x & c) is x & ~c, as a remainder is
		return s.binaryConst(ir.OpAnd, x, ^mask)
	}
	if inner, c, ok := constantOperand(y, ir.OpAdd); ok && x.Op == ir.OpConst { // d - (a + c) is (d - c) - a
		return s.binary(ir.OpSub, ir.ConstBits(v.Type, x.Imm-c), inner)
	}
	return nil
}

// exactLog2 is n if the scalar constant v is 2 to the n, and else -1.
func exactLog2(v *ir.Value) int {
	if v.Op != ir.OpConst || bits.OnesCount64(v.Imm) != 1 {
		return -1
	}
	return bits.TrailingZeros64(v.Imm)
}

func (s *simplifier) simplifyMul(v, x, y *ir.Value) *ir.Value {
	switch n := exactLog2(y); {
	case y.Op != ir.OpConst:
		return nil
	case y.Imm == 0:
		return y
	case n == v.Type.Bits-1: // the factor is negative, so nsw would not mean the same of the shift
		return s.binaryConst(ir.OpShl, x, uint64(n))
	case n >= 0:
		return s.flagged(ir.OpShl, v.Flags&wrapFlags, x, ir.ConstInt(v.Type, int64(n)))
	case y.IsInt(-1):
		return s.negate(x)
	}
	if inner, n, ok := constantOperand(x, ir.OpShl); ok { // (a << n) * c is a * (c << n)
		return s.binaryConst(ir.OpMul, inner, y.Imm<<n)
	}
	if inner, c, ok := constantOperand(x, ir.OpAdd); ok && s.hasOneUse(x) && v.Type.Bits <= 32 { // (a + c) * d is a*d + c*d
		return s.binaryConst(ir.OpAdd, s.binary(ir.OpMul, inner, y), c*y.Imm)
	}
	return nil
}

func (s *simplifier) simplifyDivision(v, x, y *ir.Value) *ir.Value {
	signed := v.Op == ir.OpSDiv || v.Op == ir.OpSRem
	remainder := v.Op == ir.OpURem || v.Op == ir.OpSRem
	kx, ky := s.known.Of(x), s.known.Of(y)
	switch n := exactLog2(y); {
	case remainder && (y.IsInt(1) || signed && y.IsInt(-1)):
		return ir.Zero(v.Type)
	case y.IsInt(1):
		return x
	case signed && y.IsInt(-1):
		return s.negate(x)
	case signed && kx.Min >= 0 && ky.Min >= 0 && remainder:
		return s.binary(ir.OpURem, x, y)
	case signed && kx.Min >= 0 && ky.Min >= 0:
		return s.binary(ir.OpUDiv, x, y)
	case v.Op == ir.OpSDiv && n > 0 && ky.Min > 0 && (v.Flags.Has(ir.Exact) || kx.TrailingZeros() >= n):
		return s.binaryConst(ir.OpAShr, x, uint64(n))
	case signed:
		return nil
	case remainder && kx.UMax() < ky.UMin():
		return x
	case remainder && n >= 0:
		return s.binaryConst(ir.OpAnd, x, y.Imm-1)
	case n >= 0:
		return s.binaryConst(ir.OpLShr, x, uint64(n))
	}
	return nil
}

func (s *simplifier) simplifyShift(v, x, y *ir.Value) *ir.Value {
	width := uint64(v.Type.Bits)
	switch {
	case y.IsInt(0) || x.IsInt(0):
		return x
	case y.Op == ir.OpConst && y.Imm >= width:
		return ir.Zero(v.Type)
	case v.Op == ir.OpAShr && s.known.Of(x).Min >= 0:
		return s.binary(ir.OpLShr, x, y)
	case y.Op != ir.OpConst:
		return nil
	}
	if inner, n, ok := constantOperand(x, v.Op); ok && n < width { // two like shifts add their counts
		if v.Op == ir.OpAShr {
			return s.binaryConst(v.Op, inner, min(n+y.Imm, width-1))
		}
		return s.binaryConst(v.Op, inner, n+y.Imm)
	}
	if v.Op == ir.OpShl {
		return s.simplifyLeftShift(x, y.Imm)
	}
	return s.simplifyRightShift(v, x, y.Imm)
}

func (s *simplifier) simplifyLeftShift(x *ir.Value, n uint64) *ir.Value {
	if !x.Op.IsBinary() || x.Args[1].Op != ir.OpConst {
		return nil
	}
	switch inner, c := x.Args[0], x.Args[1].Imm; {
	case (x.Op == ir.OpLShr || x.Op == ir.OpAShr) && c == n: // (a >> n) << n clears the low bits
		return s.binaryConst(ir.OpAnd, inner, ^ir.Mask(int(n)))
	case x.Op == ir.OpMul && s.hasOneUse(x): // (a * c) << n is a * (c << n)
		return s.binaryConst(ir.OpMul, inner, c<<n)
	case x.Op == ir.OpAdd && s.hasOneUse(x) && x.Type.Bits <= 32: // (a + c) << n is (a << n) + (c << n)
		return s.binaryConst(ir.OpAdd, s.binaryConst(ir.OpShl, inner, n), c<<n)
	case x.Op == ir.OpAnd && ^c&ir.Mask(x.Type.Bits-int(n)) == 0: // the mask clears only bits that are shifted out
		return s.binaryConst(ir.OpShl, inner, n)
	}
	return nil
}

func (s *simplifier) simplifyRightShift(v, x *ir.Value, n uint64) *ir.Value {
	kept, extend := v.Type.Bits-int(n), ir.OpZExt
	if v.Op == ir.OpAShr {
		extend = ir.OpSExt
	}
	if inner, c, ok := constantOperand(x, ir.OpShl); ok && c == n { // (a << n) >> n extends the low bits of a
		if v.Op == ir.OpLShr {
			return s.binaryConst(ir.OpAnd, inner, ir.Mask(kept))
		}
		if s.known.Of(inner).FitsSigned(kept) {
			return inner
		}
	}
	// (a + c) >> n is (a >> n) + (c >> n), if c has no low bits and the sum cannot wrap. The copies of an unrolled loop
	// then share the shift.
	if inner, c, ok := constantOperand(x, ir.OpAdd); ok && v.Op == ir.OpLShr && c&ir.Mask(int(n)) == 0 &&
		x.Args[1].Int() > 0 && s.known.Of(inner).Min >= 0 {
		return s.binaryConst(ir.OpAdd, s.binaryConst(ir.OpLShr, inner, n), c>>n)
	}
	switch {
	case v.Type == ir.I64 && n <= 32 && isUpperHalfOnly(x, maxUpperHalfDepth):
		// This is how LLVM writes an int that it has cut from a size_t and then uses as an index.
		return s.binaryConst(ir.OpShl, s.emit(extend, ir.I64, s.upperHalf(x)), 32-n)
	case x.IsIntrinsic(ir.Pair) && n == 32:
		return s.emit(extend, ir.I64, x.Args[1])
	case x.Op == ir.OpOr && v.Op == ir.OpLShr: // drop an operand that is wholly shifted out
		for i, part := range x.Args {
			if s.known.Of(part).FitsUnsigned(int(n)) {
				return s.binaryConst(ir.OpLShr, x.Args[1-i], n)
			}
		}
	}
	return nil
}

// isUpperHalfOnly reports whether the i64 v is computed wholly above bit 32.
func isUpperHalfOnly(v *ir.Value, depth int) bool {
	switch v.Op {
	case ir.OpConst:
		return uint32(v.Imm) == 0
	case ir.OpShl:
		return v.Args[1].Op == ir.OpConst && v.Args[1].Imm >= 32
	case ir.OpMul:
		return depth > 0 && isUpperHalfOnly(v.Args[1], depth-1)
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor:
		return depth > 0 && isUpperHalfOnly(v.Args[0], depth-1) && isUpperHalfOnly(v.Args[1], depth-1)
	}
	return false
}

// upperHalf computes as an i32 what isUpperHalfOnly has accepted.
func (s *simplifier) upperHalf(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpConst:
		return ir.ConstBits(ir.I32, v.Imm>>32)
	case ir.OpShl:
		return s.binaryConst(ir.OpShl, s.emit(ir.OpTrunc, ir.I32, v.Args[0]), v.Args[1].Imm-32)
	case ir.OpMul:
		return s.binary(ir.OpMul, s.emit(ir.OpTrunc, ir.I32, v.Args[0]), s.upperHalf(v.Args[1]))
	}
	return s.binary(v.Op, s.upperHalf(v.Args[0]), s.upperHalf(v.Args[1]))
}
