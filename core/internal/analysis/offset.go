package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// TakesOffset reports whether v is a load, a store or an atomic whose message can add so many bytes to its address,
// on a GPU that has offsets at all. The limits are those of gen.Request.OffsetFits. Scratch could have one too, but
// its message takes the rest of that descriptor from a register, and vISA text cannot say both.
func TakesOffset(v *ir.Value, offset int64) bool {
	const flatLimit, boundLimit = 1 << 19, 1 << 11
	if !HasAddress(v) {
		return false
	}
	if v.Args[0].Op != ir.OpConst || v.Surface() == ir.PrivateSurface {
		return false
	}
	limit := int64(boundLimit)
	if v.Surface() == ir.FlatSurface || v.Surface() == ir.LocalSurface {
		limit = flatLimit
	}
	return offset%4 == 0 && -limit <= offset && offset < limit
}

// HasAddress reports whether v is a lowered access, whose first operands are a surface and an address in that.
func HasAddress(v *ir.Value) bool {
	if v.Op != ir.OpIntrinsic {
		return false
	}
	switch v.Intrinsic() {
	case ir.SurfaceLoad, ir.SurfaceStore, ir.SurfaceAtomic, ir.SurfaceCmpXchg, ir.BlockLoad, ir.BlockStore:
		return true
	}
	return false
}
