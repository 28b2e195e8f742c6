package lower

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// NarrowFactors shows the back end which products have a factor of 16 bits. The multiplier takes 32 bits by 16, so
// such a product is one instruction, and any other up to three. The factor goes second, behind a mask that changes
// nothing and costs nothing.
//
// Runs after the last simplify, which would drop the mask.
func NarrowFactors(f *ir.Func) (changed bool) {
	isWideProduct := func(v *ir.Value) bool { return v.Op == ir.OpMul && v.Type == ir.I32 && !v.Args[1].IsConstant() }
	var known *analysis.KnownBits
	for v := range f.Instructions {
		if isWideProduct(v) {
			known = analysis.FindKnownBits(f)
			defer known.Recycle()
			break
		}
	}
	if known == nil {
		return false
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isWideProduct(v) {
			return v
		}
		for _, i := range [...]int{1, 0} {
			if factor := v.Args[i]; known.Of(factor).FitsUnsigned(16) {
				if !isPlainlyNarrow(factor) {
					factor = b.BinaryInt(ir.OpAnd, factor, 0xFFFF)
				}
				v.SetArgs(v.Args[1-i], factor)
				break
			}
		}
		return v
	})
}

// isPlainlyNarrow reports whether the back end sees by itself that v is a byte or a word.
func isPlainlyNarrow(v *ir.Value) bool {
	isMasked := v.Op == ir.OpAnd && (v.Args[1].IsInt(0xFF) || v.Args[1].IsInt(0xFFFF))
	return isMasked || v.Op == ir.OpZExt && v.Args[0].Type != ir.I1
}
