package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/finalize"
)

// The passes of Table.EachKernel. They find what does not depend on the SIMD width, and give a kernel its Source.
var (
	uniformity = &Pass{
		Name: "uniformity", Doc: "Finds the values that are the same in every channel, and where channels park.",
		Path: SIMTOnly, Unlisted: true, Do: keepsCode(prepareSIMT),
	}
)

// The passes of Table.EachWidth, on vISA.
var (
	generateVISA = &Pass{
		Name: "generate-visa",
		Doc:  "Selects instructions over virtual registers: scalars for uniform values, and messages for memory.",
		Path: FromIR, Do: rewritesCode(generateCode),
	}
	readVISA = &Pass{
		Name: "read-visa", Doc: "Reads the text, and rewrites each instruction into ones that the GPU has.",
		Path: FromVISA, Do: rewritesCode(generateCode),
	}
	coalesce = &Pass{
		Name: "coalesce", Doc: "Gives a phi and its operands one variable where their values never clash, and drops the copies.",
		Do: eachPart(finalize.Coalesce),
	}
	fillPayloads = &Pass{
		Name: "fill-payloads", Doc: "Computes a value straight into the payload of a message, where that is all that needs it.",
		Do: eachPart(finalize.FillPayloads),
	}
	tidyBranches = &Pass{
		Name: "tidy-branches", Doc: "Merges branches that only jump over one another.",
		Do: eachPart(finalize.TidyBranches),
	}
	guard = &Pass{
		Name: "guard", Doc: "Keeps unmasked instructions from doing harm when a fused thread runs with every channel off.",
		Do: eachPart(finalize.Guard),
	}
	conform = &Pass{
		Name: "conform", Doc: "Splits and rewrites instructions until they obey the ISA's rules on regions and types.",
		Do: rewritesCode(func(w *Work) {
			for _, part := range w.code.WithFunctions() {
				finalize.Conform(part)
			}
		}),
	}
	schedule = &Pass{
		Name: "schedule",
		Doc: "Reorders each block: to need fewer registers if there are too few, " +
			"and then to start loads early and fill waits.",
		Optional: true, Do: func(w *Work) bool { return finalize.Schedule(w.code, w.maySpill, w.kernel.choosesRegisters) },
	}
	allocateRegisters = &Pass{
		Name: "allocate-registers",
		Doc:  "Gives each variable its registers. Where they run short, it computes values again or keeps them in scratch.",
		Do:   allocateOrGiveUp,
	}
)

// The passes of Table.EachWidth, on machine code.
var (
	emit = &Pass{
		Name: "emit",
		Doc: "Writes machine instructions, with joins, workarounds and scoreboard waits, " +
			"and in their compacted forms where they have one.",
		Do: rewritesCode(emitCode),
	}
	addressSpills = &Pass{
		Name: "address-spills", Doc: "Gives spills their address and their surface, where the message needs those.",
		Do: func(w *Work) bool { return finalize.AddressSpills(w.code.Target, w.machine) },
	}
	loopOverA64 = &Pass{
		Name: "loop-over-a64", Doc: "Sends a message once for each high half of its addresses, where the GPU needs that.",
		Do: rewritesCode(func(w *Work) { finalize.LoopOverA64(w.code.Target, w.machine, w.code.SIMD) }),
	}
	workAround = &Pass{
		Name: "work-around", Doc: "Adds the instructions that the GPU's workarounds call for.",
		Do: rewritesCode(func(w *Work) { finalize.WorkAround(w.code.Target, w.machine) }),
	}
	scoreboard = &Pass{
		Name: "scoreboard", Doc: "States what each instruction waits for, on a GPU that leaves this to software.",
		Do: func(w *Work) bool {
			if !w.code.Target.HasScoreboard {
				return false
			}
			finalize.Scoreboard(w.code.Target, w.machine)
			return true
		},
	}
	compact = &Pass{
		Name: "compact", Doc: "Gives instructions their 8-byte forms.",
		Do: rewritesCode(func(w *Work) { finalize.Compact(w.code.Target, w.machine) }),
	}
	layOutScratch = &Pass{
		Name: "lay-out-scratch", Doc: "Places spills, private memory and the stack in a thread's scratch.",
		Do: keepsCode(placeInScratch),
	}
)

func generateCode(w *Work) {
	w.code, w.info = w.kernel.Generate(w.simd)
	w.code.Resize(w.file)
	w.info.GRFCount = w.file.GRFCount
}

// emitCode makes this attempt the kernel's.
func emitCode(w *Work) {
	w.machine = finalize.Emit(w.code, w.allocation)
	k := w.kernel
	k.Kernel, k.Finished = w.info, w.machine
	k.target = w.code.Target
	k.spilled = w.allocation.Spilled
	if w.Original == "" {
		k.debugInfo = w.Module.Origins
	}
}

func placeInScratch(w *Work) {
	k, t := w.kernel, w.Target
	k.SpillBytes = k.Finished.SpillBytes
	k.placeFrames()
	k.PrivateBytes += k.Finished.StackBytes
	if scratch := k.SpillBytes + k.PrivateBytes; scratch > t.ScratchBytes {
		diag.Errorf(w.at, "SIMD%d needs %d KiB of scratch for each thread, and %s has %d",
			k.SIMD, scratch>>10, t.Name, t.ScratchBytes>>10).WithNote("%s", finalize.LessScratch(t, k.SIMD)).Raise()
	}
}
