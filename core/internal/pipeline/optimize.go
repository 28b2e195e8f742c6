package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// The passes of package opt. Most are in the Table several times.
var (
	inline = &Pass{
		Name: "inline", Doc: "Replaces calls by the callee's body, and drops the functions left unused.",
		Do: func(w *Work) bool { return opt.Inline(w.Module, w.inlines) },
	}
	expandGEP = &Pass{
		Name: "expand-gep", Doc: "Spells out addresses as byte offsets, and constant expressions as instructions.",
		Do: EachFunc(expandAddresses),
	}
	mem2reg = &Pass{
		Name: "mem2reg", Doc: "Turns variables that are only loaded and stored whole into SSA values.",
		Optional: true, Do: EachFunc(opt.Mem2Reg),
	}
	sroa = &Pass{
		Name: "sroa", Doc: "Cuts private structs and arrays into scalars, and turns those into SSA values.",
		Optional: true, Do: cleanEachFunc(opt.SROA),
	}
	simplify = &Pass{
		Name: "simplify", Doc: "Folds constants, and rewrites instructions into cheaper ones that give the same bits.",
		Do: cleanEachFunc(opt.Simplify),
	}
	simplifyCFG = &Pass{
		Name: "simplify-cfg", Doc: "Merges blocks, and turns short conditionals into selects.",
		Optional: true, Do: cleanEachFunc(opt.SimplifyCFG),
	}
	inferAddressSpaces = &Pass{
		Name: "infer-address-spaces", Doc: "Finds the one address space that a generic pointer leads into.",
		Optional: true, Do: EachFunc(opt.InferAddressSpaces),
	}
	cse = &Pass{
		Name: "cse", Doc: "Reuses values that have been computed, loaded or stored already.",
		Optional: true, Do: cleanEachFunc(opt.CSE),
	}
	dse = &Pass{
		Name: "dse", Doc: "Drops stores that are overwritten before anything reads them.",
		Optional: true, Do: EachFunc(opt.DSE),
	}
	forwardConstantCopies = &Pass{
		Name: "forward-constant-copies", Doc: "Reads a private table from the constant that it is a copy of.",
		Optional: true, Do: EachFunc(opt.ForwardConstantCopies),
	}
	dce = &Pass{
		Name: "dce", Doc: "Drops instructions that no effect depends on.",
		Do: cleanEachFunc(func(f *ir.Func) bool {
			changed := opt.DCE(f)
			f.Renumber() // so that the tables of later passes are no longer than the code
			return changed
		}),
	}
	rotateLoops = &Pass{
		Name: "rotate-loops", Doc: "Moves each loop's test from its top to its bottom.",
		Optional: true, Do: EachFunc(opt.RotateLoops),
	}
	unrollLoops = &Pass{
		Name: "unroll-loops", Doc: "Writes out the iterations of loops, in full or in part, where that pays.",
		Optional: true,
		Do:       eachFuncOf(func(u *Unit, f *ir.Func) bool { return opt.UnrollLoopsInSteps(f, u.announceStep) }),
	}
	selectFromArrays = &Pass{
		Name: "select-from-arrays", Doc: "Keeps small private arrays in registers, and indexes them with selects or indirectly.",
		Optional: true,
		Do:       eachFuncOf(func(u *Unit, f *ir.Func) bool { return opt.SelectFromArrays(f, u.ArrayRoom(f)) }),
	}
	narrowIntegers = &Pass{
		Name: "narrow-integers", Doc: "Computes in 32 bits the 64-bit values whose upper half adds nothing.",
		Optional: true, Do: EachFunc(opt.NarrowIntegers),
	}
	formRotations = &Pass{
		Name: "form-rotations", Doc: "Finds the rotations that are spelled as two shifts.",
		Optional: true, Do: EachFunc(opt.FormRotations),
	}
	divideByConstants = &Pass{
		Name: "divide-by-constants", Doc: "Multiplies by a reciprocal in place of dividing by a constant.",
		Optional: true, Do: EachFunc(opt.DivideByConstants),
	}
	regroupSums = &Pass{
		Name: "regroup-sums", Doc: "Adds up first the terms of a sum that all work-items share.",
		Optional: true, Do: EachFunc(opt.RegroupSums),
	}
	copyForExits = &Pass{
		Name: "copy-for-exits", Doc: "Copies the values that are read after a loop, so that they can stay uniform inside it.",
		Path: SIMTOnly, Optional: true, Do: EachFunc(opt.CopyForExits),
	}
	reduceStrength = &Pass{
		Name: "reduce-strength", Doc: "Steps a loop's addresses by additions, in place of computing each from a counter.",
		Path: SIMTOnly, Optional: true, Do: EachFunc(opt.ReduceStrength),
	}
	skipCostlyChoices = &Pass{
		Name: "skip-costly-choices", Doc: "Branches around a long computation that only some work-items, by their IDs, need.",
		Path: SIMTOnly, Optional: true, Do: EachFunc(opt.SkipCostlyChoices),
	}
	licm = &Pass{
		Name: "licm", Doc: "Computes before a loop what is the same in every iteration.",
		Optional: true, Do: EachFunc(opt.LICM),
	}
)
