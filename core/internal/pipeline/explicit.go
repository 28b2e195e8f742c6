package pipeline

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/lower/explicit"
	"github.com/genplay-dev/genplay/core/internal/lower/memory"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// The small passes for explicit SIMD. The rest are in whole.go.
var (
	applyFloatControls = &Pass{
		Name: "apply-float-controls", Doc: "Gives functions the float mode that their kernels' attributes state.",
		Do: keepsCode(func(w *Work) { explicit.ApplyFloatControls(w.Module) }),
	}
	markExplicit = &Pass{
		Name: "mark-explicit", Doc: "Marks the functions that only explicit-SIMD kernels call.",
		Path: ExplicitOnly, Do: markExplicitFunctions,
	}
	refuseExplicitIntrinsics = &Pass{
		Name: "refuse-explicit-intrinsics", Doc: "Reports the intrinsics of explicit SIMD in code for one work-item.",
		Do: checkEachFunc(refuseIntrinsics),
	}
	simplifyAtomics = &Pass{
		Name: "simplify-atomics", Doc: "Spells out the rarer atomics.",
		Do: eachFuncFor(memory.SimplifyAtomics),
	}
)

// expandAddresses keeps vectors of pointers for explicit SIMD, where a gather takes one as it is.
func expandAddresses(f *ir.Func) (changed bool) {
	if pathOf(f) == ExplicitOnly {
		return opt.ExpandScalarGEP(f)
	}
	return opt.ExpandGEP(f)
}

// markExplicitKernels makes kernels of the entry points of C for Metal, which have only an attribute to show it.
func markExplicitKernels(m *ir.Module) {
	for _, f := range m.Funcs {
		_, isMain := f.Attrs.Get("CMGenxMain")
		f.Kernel = f.Kernel || isMain
		switch {
		case !f.Kernel || !ExplicitOnly.has(f):
		case lean.Build:
			lean.HandOver()
		default:
			explicit.PointToBuffers(f)
		}
	}
}

// markExplicitFunctions sends a function the way of the explicit-SIMD kernels if only they may call it.
func markExplicitFunctions(w *Work) (changed bool) {
	shared := w.reachedFrom(SIMTOnly.has)
	for _, f := range w.reachedFrom(ExplicitOnly.has) {
		if pathOf(f) == SIMTOnly && !slices.Contains(shared, f) {
			f.Attrs = append(slices.Clip(f.Attrs), ir.Attr{Key: "VCFunction", Quoted: true})
			changed = true
		}
	}
	return changed
}

// inlinesExplicit is Unit.inlines for a function of this path, whose own attributes can ask for a call.
func (u *Unit) inlinesExplicit(f *ir.Func) bool {
	_, noInline := f.Attrs.Get("noinline")
	asksForCall := noInline || f.UsesStack()
	return u.Calls == InlineCalls || u.Calls == AutoCalls && !asksForCall || !lean.Build && explicit.WantsInlining(f, u.Target)
}

func refuseIntrinsics(_ *Unit, f *ir.Func) {
	for v := range f.Instructions {
		if v.Op == ir.OpIntrinsic && v.Intrinsic().IsExplicitSIMD() {
			diag.Fail(v.Pos, `%s needs an explicit-SIMD kernel: give %s the attribute "VCFunction"`, v.Intrinsic(), f.Name)
		}
	}
}
