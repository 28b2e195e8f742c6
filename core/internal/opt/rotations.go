package opt

import "github.com/genplay-dev/genplay/core/internal/ir"

// FormRotations finds the rotations that a source spells as two shifts, as hashes do in GLSL, which has no other way:
//
//	x << n | x >> (32 - n)   becomes   llvm.fshl(x, x, n)
//
// It is no rule of Simplify, which also runs after rotations are expanded for a GPU that lacks them.
func FormRotations(f *ir.Func) (changed bool) {
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpOr && v.Op != ir.OpXor && v.Op != ir.OpAdd || v.Type != ir.I32 && v.Type != ir.I64 {
			return v
		}
		left, right := v.Args[0], v.Args[1]
		if left.Op != ir.OpShl {
			left, right = right, left
		}
		if left.Op != ir.OpShl || right.Op != ir.OpLShr || left.Args[0] != right.Args[0] {
			return v
		}
		x, up, down := left.Args[0], left.Args[1], right.Args[1]
		width := uint64(v.Type.Bits)
		areConstant := up.Op == ir.OpConst && down.Op == ir.OpConst && max(up.Imm, down.Imm) < width && up.Imm+down.Imm == width
		// With counts of 0 both shifts give x, which only an "or" leaves as it is.
		if areConstant || v.Op == ir.OpOr && (isOppositeCount(up, down) || isOppositeCount(down, up)) {
			return b.Intrinsic(ir.FShl, v.Type, x, x, up)
		}
		return v
	})
}

// isOppositeCount reports whether one count of a shift is minus another, modulo the width.
func isOppositeCount(count, other *ir.Value) bool {
	mask := uint64(count.Type.Bits - 1)
	unmasked := func(v *ir.Value) *ir.Value {
		if x, c, ok := constantOperand(v, ir.OpAnd); ok && c == mask {
			return x
		}
		return v
	}
	count = unmasked(count)
	return count.Op == ir.OpSub && count.Args[0].Op == ir.OpConst && count.Args[0].Imm&mask == 0 &&
		unmasked(count.Args[1]) == unmasked(other)
}
