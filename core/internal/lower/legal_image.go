package lower

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// imageCheck returns the check that each use of an image or a sampler in f names one that f has.
func (c legality) imageCheck(f *ir.Func) func(*ir.Value) *diag.Error {
	var handles []analysis.Handle
	described := func(handle *ir.Value) analysis.Handle {
		if handles == nil {
			handles = analysis.Handles(f)
		}
		if handle.Op != ir.OpConst || handle.Imm >= uint64(len(handles)) {
			return analysis.Handle{}
		}
		return handles[handle.Imm]
	}
	return func(v *ir.Value) *diag.Error {
		sampler := v.SamplerHandle()
		if !v.UsesImage() && sampler == nil {
			return nil
		}
		const reason = "a message holds its table index as a constant, so it cannot come from memory or from arithmetic"
		if sampler != nil && !described(sampler).IsSampler {
			if _, isInline := images.InlineSampler(sampler.Imm); !isInline || sampler.Op != ir.OpConst || !v.UsesImage() {
				return illegal("this sampler is neither a constant nor a sampler argument of the kernel").WithNote(reason)
			}
		}
		if !v.UsesImage() {
			return nil
		}
		switch image := described(v.Args[0]); {
		case !image.IsImage:
			return illegal("this image cannot be traced to an image argument of the kernel").WithNote(reason)
		case image.Shape != v.ImageShape():
			return illegal("argument %d is an %s, and is used here as an %s", v.Args[0].Imm, image.Shape, v.ImageShape())
		case image.Access == images.ReadOnly && v.ImageAccess() == images.WriteOnly:
			return illegal("argument %d is a read_only image, and is written here", v.Args[0].Imm)
		case image.Access == images.WriteOnly && v.ImageAccess() == images.ReadOnly:
			return illegal("argument %d is a write_only image, and is read here", v.Args[0].Imm)
		}
		return nil
	}
}
