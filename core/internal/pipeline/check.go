package pipeline

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The passes that judge a kernel's machine code.
var (
	checkWritten = &Pass{
		Name: "check-written", Doc: "Blames a text of vISA for what the validator finds.",
		Path: FromVISA, Unlisted: true, Do: keepsCode(blameText),
	}
	// Written vISA is exempt, as it may read what it never wrote.
	checkAllocation = &Pass{
		Name: "check-allocation", Doc: "Makes sure that each register holds what its readers expect.",
		Path: FromIR, Unlisted: true, Do: keepsCode(func(w *Work) {
			// Only tests ask for it, so a first visit to the page need not fetch the checker.
			if w.Check && !lean.Build {
				must(finalize.Check(w.code, w.allocation))
			}
		}),
	}
	validate = &Pass{
		Name: "validate", Doc: "Makes sure that each instruction is legal, and that no workaround is missing.",
		Unlisted: true, Do: keepsCode(func(w *Work) {
			if w.Check {
				must(gen.Validate(w.code.Target, w.machine.Insts))
				checkWorkarounds(w)
			}
		}),
	}
)

// must makes an internal error of one that no input excuses.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// blameText reports an instruction that the GPU lacks, such as a raw send with the wrong lengths.
func blameText(w *Work) {
	t := w.code.Target
	for i := range w.machine.Insts {
		if rule := w.machine.Insts[i].Check(t); rule != gen.NoRule {
			diag.Fail(w.machine.Origins[i], "%s cannot do this: %s", t.Name, rule)
		}
	}
}

// checkWorkarounds blames the compiler for one that is missing, unless a text spelled out the message at fault.
func checkWorkarounds(w *Work) {
	t := w.code.Target
	for _, missing := range gen.MissingWorkarounds(t, w.machine.Insts) {
		i, workaround := missing.Index, missing.Workaround
		if w.isVISA && (workaround == target.SamplerReply || workaround == target.NarrowScratchLoad) {
			diag.Errorf(w.machine.Origins[i], "this message meets a fault of %s", t.Name).
				WithNote("%s: %s", workaround, target.Workarounds[workaround].Doc).Raise()
		}
		panic(fmt.Sprintf("instruction %d (%s) lacks the workaround %s", i, w.machine.Insts[i].Text(t), workaround))
	}
}
