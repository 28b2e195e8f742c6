//go:build !lean

package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/igcir"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lower/explicit"
	"github.com/genplay-dev/genplay/core/internal/lower/stage"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// The passes that take explicit SIMD to the vector back end.
var (
	expandAssembly = &Pass{
		Name: "expand-assembly", Doc: "Restates inline vISA as region reads, operations and region writes.",
		Path: ExplicitOnly, Do: eachFuncFor(explicit.ExpandAssembly),
	}
	restateIntrinsics = &Pass{
		Name: "restate-intrinsics", Doc: "Restates the rarer llvm.genx and llvm.masked intrinsics with the common ones.",
		Path: ExplicitOnly, Do: wholeModule(explicit.CanonicalizeIntrinsics),
	}
	promoteVolatile = &Pass{
		Name: "promote-volatile", Doc: "Keeps volatile globals in the thread's registers.",
		Path: WantedExplicit, Do: func(w *Work) bool { return explicit.PromoteVolatile(w.funcs) },
	}
	inlineChoices = &Pass{
		Name: "inline-choices",
		Doc:  "Inlines the targets of indirect calls that cannot be called, and makes the others copy their byval parameters.",
		Path: ExplicitOnly, Do: inlineUncallable,
	}
	copyByVal = &Pass{
		Name: "copy-byval", Doc: "Makes a function copy its byval parameters.",
		Do: EachFunc(explicit.CopyByVal),
	}
	checkVectorInput = &Pass{
		Name: "check-vector-input", Doc: "Reports the types and calls that explicit SIMD cannot have.",
		Do: checkEachFunc(func(_ *Unit, f *ir.Func) { explicit.CheckInput(f) }),
	}
	expandOverflow = &Pass{
		Name: "expand-overflow", Doc: "Spells out overflow checks.",
		Do: eachFuncFor(explicit.ExpandOverflow),
	}
	splitAggregates = &Pass{
		Name: "split-aggregates",
		Doc:  "Splits the phis, selects, loads and stores of structs, and spells out overflow checks and the rarer atomics.",
		Path: WantedExplicit, Do: EachFunc(explicit.SplitAggregates),
	}
	expandVectorIntrinsics = &Pass{
		Name: "expand-vector-intrinsics", Doc: "Rewrites the operations on vectors that no instruction does.",
		Path: WantedExplicit, Do: eachFuncFor(explicit.ExpandIntrinsics),
	}
	placePrivate = &Pass{
		Name: "place-private", Doc: "Lays out the variables that are left in the thread's part of a private buffer.",
		Path: WantedExplicit, Do: func(w *Work) bool { return explicit.PlacePrivate(w.funcs, w.Target) },
	}
	formMessages = &Pass{
		Name: "form-messages", Doc: "Cuts loads and stores into block messages, gathers and scatters.",
		Path: WantedExplicit, Do: func(w *Work) bool { return explicit.LowerMemory(w.funcs, w.Target) },
	}
	splitInt64 = &Pass{
		Name: "split-int64", Doc: "Computes 64-bit integers in the regions of their low and high halves.",
		Path: WantedExplicit, Do: eachFuncFor(explicit.SplitInt64),
	}
	formRegions = &Pass{
		Name: "form-regions",
		Doc:  "Turns element accesses into regions, collapses their chains, and leaves predicates only what flags can do.",
		Path: WantedExplicit, Do: EachFunc(explicit.FormRegions),
	}
	collapseRegions = &Pass{
		Name: "collapse-regions", Doc: "Makes one region of a region of a region.",
		Optional: true, Do: EachFunc(explicit.CollapseRegions),
	}
	checkVectorLegal = &Pass{
		Name: "check-vector-legal", Doc: "Reports whatever the vector back end cannot take.",
		Do: checkEachFunc(func(u *Unit, f *ir.Func) { explicit.CheckLegal(f, u.Target) }),
	}
	bale = &Pass{
		Name: "bale",
		Doc: "Groups region reads, an operation and a region write into one instruction, " +
			"and finds the writes that happen in place.",
		Path: ExplicitOnly, Do: rewritesCode(prepareExplicit),
	}
)

func inlineUncallable(w *Work) bool {
	return opt.Inline(w.Module, func(call *ir.Value) bool {
		return pathOf(call.Callee()) == ExplicitOnly && explicit.WantsInlining(call.Callee(), w.Target)
	})
}

// The passes for graphics shaders.
var (
	bindBuffers = &Pass{
		Name: "bind-buffers", Doc: "Makes a parameter of each buffer that an address space names.",
		Path: GraphicsOnly, Do: eachShader((*stage.Shader).BindBuffers),
	}
	lowerStage = &Pass{
		Name: "lower-stage", Doc: "Turns a shader's inputs into parameters, and its outputs and samples into messages.",
		Path: GraphicsOnly, Do: eachShader((*stage.Shader).Lower),
	}
	simplifyShader = &Pass{
		Name: "simplify-shader", Doc: "Rearranges a shader's inexact arithmetic, and merges its selects.",
		Path: GraphicsOnly, Optional: true,
		Do: eachFuncOf(func(u *Unit, f *ir.Func) bool { return u.stages[f].Simplify() }),
	}
	pushLiterals = &Pass{
		Name: "push-literals", Doc: "Pushes the constants that no instruction of a shader can hold.",
		Path: GraphicsOnly, Optional: true, Do: eachShader((*stage.Shader).PushLiterals),
	}
	pushAnalysis = &Pass{
		Name: "push-analysis", Doc: "Turns into parameters the constants that can be in registers when a thread starts.",
		Path: GraphicsOnly, Do: eachShader((*stage.Shader).Push),
	}
)

// eachShader makes the Do of a pass on shaders, all of which record something in the metadata.
func eachShader(do func(*stage.Shader) (changed bool)) func(*Work) bool {
	return eachFuncOf(func(u *Unit, f *ir.Func) bool {
		u.recorded = true
		return do(u.stages[f])
	})
}

var restateDump = &Pass{
	Name: "restate-dump", Doc: "Restates the implicit arguments, layouts and GenISA intrinsics in the IR of Intel's compiler.",
	Do: func(w *Work) bool {
		if !igcir.IsIn(w.Module) {
			return false
		}
		igcir.Restate(w.Module, w.Target)
		return true
	},
}

var parseVISA = &Pass{
	Name: "parse-visa", Doc: "Splits a text of vISA into its kernels and its data.", Path: FromVISA, Unlisted: true,
	Do: rewritesCode(parseText),
}
