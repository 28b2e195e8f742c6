package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lower/memory"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

var bindImages = &Pass{
	Name: "bind-images", Doc: "Ties each use of an image or a sampler to an argument, and works round the sampler's faults.",
	Func: func(u *Unit, f *ir.Func) {
		// A handle cannot be traced through memory, so this much optimization is never off.
		if u.Settings().OptDisable && usesImages(f) {
			opt.SROA(f)
		}
		memory.BindImages(f)
		if u.Target.OffersImages || u.imageWarning != nil {
			return
		}
		if use := firstImageUse(f); use != nil {
			u.imageWarning = diag.Errorf(use.Pos, "no driver offers images on %s, so only the simulator can run this", u.Target.Name).
				WithNote("the messages are those that Intel's compiler makes with its flag EnableSamplerSupport")
		}
	},
}

// usesImages reports whether f must be inlined: only a kernel knows where its images are bound.
func usesImages(f *ir.Func) bool { return firstImageUse(f) != nil }

func firstImageUse(f *ir.Func) *ir.Value {
	for v := range f.Instructions {
		if v.UsesImage() {
			return v
		}
	}
	return nil
}
