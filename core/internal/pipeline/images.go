package pipeline

import (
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
	},
}

// usesImages reports whether f must be inlined: only a kernel knows where its images are bound.
func usesImages(f *ir.Func) bool {
	for v := range f.Instructions {
		if v.UsesImage() {
			return true
		}
	}
	return false
}
