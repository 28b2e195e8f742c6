package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/builtins"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/lower"
	"github.com/genplay-dev/genplay/core/internal/lower/memory"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/programscope"
)

// The passes that remove what the target lacks, but for those on calls, images and explicit SIMD.
var (
	lowerBFloat = &Pass{
		Name: "lower-bfloat", Doc: "Keeps each bfloat in an i16, and computes with it as a float.",
		Do: wholeModule(lower.BFloat),
	}
	expandFormats = &Pass{
		Name: "expand-formats", Doc: "Spells out the roundings to bfloat and tf32, and dp4a, where no instruction does them.",
		Do: eachFuncFor(lower.ExpandFormats),
	}
	settleBarriers = &Pass{
		Name: "settle-barriers", Doc: "Numbers the named barriers, and joins the split ones of code that may trap.",
		Do: wholeModule(lower.SettleBarriers),
	}
	libraryCalls = &Pass{
		Name: "library-calls", Doc: "Calls the built-in library for arithmetic that no instruction does.",
		Do: func(w *Work) bool { return builtins.LibraryCalls(w.Module, w.Target, w.functionsOn(ExplicitOnly)) },
	}
	expandMemoryIntrinsics = &Pass{
		Name: "expand-memory-intrinsics", Doc: "Turns memcpy, memmove and memset into loads and stores.",
		Do: EachFunc(memory.ExpandIntrinsics),
	}
	scalarize = &Pass{
		Name: "scalarize", Doc: "Splits vectors, arrays and structs into scalars.",
		Path: SIMTOnly, Do: EachFunc(lower.Scalarize),
	}
	lowerSwitch = &Pass{
		Name: "lower-switch", Doc: "Turns each switch into comparisons and two-way branches.",
		Do: EachFunc(lower.Switches),
	}
	expandIntrinsics = &Pass{
		Name: "expand-intrinsics", Doc: "Rewrites intrinsics and conversions that no instruction does.",
		Do: eachFuncFor(lower.ExpandIntrinsics),
	}
	legalizeIntegers = &Pass{
		Name: "legalize-integers", Doc: "Computes integers of unusual widths in the usual ones.",
		Do: EachFunc(lower.LegalizeIntegers),
	}
	programScope = &Pass{
		Name: "program-scope", Doc: "Lays out the constant, string and global buffers.",
		Do: layOutProgramScope,
	}
	lowerMemory = &Pass{
		Name: "lower-memory", Doc: "Turns pointers into surfaces and offsets, and accesses into messages.",
		Do: lowerAndRecordLocals,
	}
	promoteInt8 = &Pass{
		Name: "promote-int8", Doc: "Computes bytes in 16 bits, which the ALUs take freely.", Path: SIMTOnly,
		Do: eachFuncOf(func(u *Unit, f *ir.Func) bool {
			remarks, changed := lower.PromoteInt8(f)
			u.Remarks = append(u.Remarks, remarks...)
			return changed
		}),
	}
	emulateInt64 = &Pass{
		Name: "emulate-int64", Doc: "Computes in 32-bit halves what the target cannot in 64 bits.",
		Path: SIMTOnly, Do: eachFuncFor(lower.EmulateInt64),
	}
	emulateLeftovers = &Pass{
		Name: "emulate-leftovers", Doc: "Does the same for what later passes have made of the 64-bit sums that stayed.",
		Path: SIMTOnly, Do: eachFuncFor(lower.EmulateLeftovers),
	}
	formByteDots = &Pass{
		Name: "form-byte-dots", Doc: "Makes one dp4a of the four products of two dwords' bytes.",
		Path: SIMTOnly, Optional: true, Do: eachFuncFor(lower.FormByteDots),
	}
	shareAddresses = &Pass{
		Name: "share-addresses", Doc: "Computes an address from an earlier one, where that takes fewer instructions.",
		Path: SIMTOnly, Optional: true, Do: EachFunc(memory.ShareAddresses),
	}
	narrowFactors = &Pass{
		Name: "narrow-factors", Doc: "Marks the factors that fit in 16 bits, since a product with one is one instruction.",
		Path: SIMTOnly, Optional: true, Do: EachFunc(lower.NarrowFactors),
	}
	mergeUniformLoads = &Pass{
		Name: "merge-uniform-loads", Doc: "Reads with one block message what a thread loads from neighbouring addresses.",
		Path: SIMTOnly, Optional: true, Do: eachFuncFor(memory.MergeUniformLoads),
	}
	offsetAddresses = &Pass{
		Name: "offset-addresses", Doc: "Gives neighbouring accesses one address, where a message can add a constant to it.",
		Path: SIMTOnly, Optional: true, Do: eachFuncFor(memory.OffsetAddresses),
	}
	checkLegal = &Pass{
		Name: "check-legal", Doc: "Reports whatever in a kernel the back end cannot take.",
		Path: SIMTOnly, Do: checkEachFunc(checkKernel),
	}
	layoutBlocks = &Pass{
		Name: "layout-blocks", Doc: "Orders the blocks as a thread will run them, each loop in one piece with one back edge.",
		Do: EachFunc(isel.Layout),
	}
)

func layOutProgramScope(w *Work) bool {
	options := programscope.Options{PatchTokens: w.PatchTokens, TakeGlobalAddress: w.Settings().TakeGlobalAddress}
	layout, changed := programscope.Build(w.Module, options)
	w.Layout, w.Buffers = layout, layout.Buffers
	w.Metadata().RecordLayout(layout)
	w.recorded = true
	return changed
}

func lowerAndRecordLocals(w *Work) bool {
	options := memory.Options{Target: w.Target, LargeBuffers: w.Settings().LargeBuffers}
	if w.Layout != nil {
		options.InOnePage = w.Layout.InOnePage
	}
	locals, changed := memory.Lower(w.Module, w.functionsOn(SIMTOnly), options)
	for _, f := range w.Module.Kernels() {
		if len(locals[f]) == 0 {
			continue
		}
		offsets := make([]metadata.LocalOffset, len(locals[f]))
		for i, v := range locals[f] {
			offsets[i] = metadata.LocalOffset{Offset: int32(v.Offset), Variable: v.Global.Address}
		}
		w.Metadata().Function(f).LocalOffsets = offsets
	}
	return changed
}

// checkKernel checks a kernel that code is wanted for, with the functions that it calls.
func checkKernel(u *Unit, f *ir.Func) {
	if !u.compiles(f) {
		return
	}
	if s := u.stages[f]; s != nil {
		s.CheckLegal()
	}
	for _, part := range append(u.functionsOf(f), f) {
		lower.CheckLegal(part, u.Target)
	}
}

// FunctionName spells f as the passes' errors do.
func FunctionName(f *ir.Func) string { return lower.FunctionName(f) }
