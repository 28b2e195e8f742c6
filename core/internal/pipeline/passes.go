// Package pipeline holds the table of passes, and the driver that walks it.
//
// This file is the table, and order.go gives the reasons for its order. pass.go says what a row is, and compile.go
// is the driver, which names no pass. The other files define the passes, most of them in one line that calls
// another package.
package pipeline

import (
	"fmt"
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// Sections is the passes, by how often they run.
type Sections struct {
	// Read and IR run once for the module. A source in vISA skips IR.
	Read, IR []*Pass
	// EachKernel runs once for each kernel that code is wanted for.
	EachKernel []*Pass
	// EachWidth is the compiler's one loop. It runs for a kernel's widest SIMD width, and from its start again for
	// the next narrower one whenever a row gives up. See searchWidths.
	EachWidth []*Pass
}

// Table is all that the compiler does, from a text to machine code. A pass may appear more than once.
//
// A row is a pass, or a pass with others around it: p.after(q) runs q first, and p.then(q) runs q next, on the same
// functions. Either way the row goes by the name of p, in `genplay opt`, in demos and in the Pipeline panel.
var Table = sync.OnceValue(newTable)

func newTable() *Sections {
	return &Sections{
		Read: []*Pass{
			parse.then(restateDump, verifySource, findKernels, readStages),
			parseVISA,
		},

		IR: []*Pass{
			// Complete the source.
			readMetadata.then(applyFloatControls, fitAssembly),
			markExplicit, endAtTraps, expandAssembly, expandLaneAssembly, restateIntrinsics,
			linkBuiltins.then(roundCorrectly),

			// Optimize, whatever the target.
			inline.then(dropOthers),
			lowerBFloat, expandFormats, settleBarriers,
			expandGEP, bindBuffers,
			promoteVolatile.then(always(mem2reg)),
			mem2reg, sroa, inferAddressSpaces, dce, simplify, simplifyCFG,
			simplifyShader.after(refuseExplicitIntrinsics, scalarize, simplify).then(dce),
			// Folded indexes may free more variables, and loops show their counters only now.
			sroa, cse, rotateLoops, simplify, simplifyCFG, dce, unrollLoops, forwardConstantCopies, selectFromArrays,
			simplifyShader.after(simplify),
			inferAddressSpaces, cse, dse, narrowIntegers, simplify, formRotations, divideByConstants, dce,

			// Bind images, and the inputs and outputs of shaders.
			bindImages.after(exposeImages).then(warnOfImages),
			lowerStage,

			// Lower calls.
			libraryCalls,
			inline.then(dropOthers),
			chooseCalls.after(forbidCalls).then(markStackCalls),
			returnTraps,
			inlineChoices.then(copyByVal),
			drainBarriers, flattenSignatures, expandGEP, sroa,

			// Lower the types and operations that the target lacks.
			expandMemoryIntrinsics,
			scalarize.after(refuseExplicitIntrinsics),
			splitAggregates.after(checkVectorInput, expandOverflow, simplifyAtomics),
			lowerSwitch, expandIntrinsics, legalizeIntegers,
			simplify, cse, dce, simplifyCFG,
			simplifyShader.then(simplify, cse, dce, simplifyShader),

			// Lower memory.
			programScope,
			lowerMemory.then(dropOthersWithVariables),

			// Lower integer widths, and clean up.
			simplify, dce, narrowIntegers, simplify, pushAnalysis, cse, dce,
			formByteDots, expandIntrinsics, promoteInt8, emulateInt64,
			simplify, dce, simplifyCFG, reduceStrength, regroupSums, licm, cse, simplify, dce,
			skipCostlyChoices.after(emulateLeftovers), shareAddresses, offsetAddresses, narrowFactors,
			pushLiterals, checkLegal,

			// Explicit SIMD has kept its vectors so far, and has its own way to the back end.
			expandVectorIntrinsics, placePrivate,
			formMessages.then(splitAggregates),
			splitInt64.then(optional(simplify), cse, optional(dce), optional(expandVectorIntrinsics)),
			formRegions.then(dce, collapseRegions, cse, optional(dce), checkVectorLegal),

			layoutBlocks, copyForExits, mergeUniformLoads,
		},

		EachKernel: []*Pass{uniformity, bale},

		EachWidth: []*Pass{
			generateVISA.then(describeSource, fitToDriver),
			readVISA.then(fitToDriver),
			coalesce, fillPayloads, tidyBranches, guard, conform, schedule,
			allocateRegisters.then(shrinkRegisters), // which may give up
			emit.then(addressSpills, loopOverA64, workAround, scoreboard, compact, describeForDriver, layOutScratch),
			checkWritten, checkAllocation, validate,
		},
	}
}

// SourcePasses lists all that a module needs before it can be interpreted. None rewrites the source's own
// code, so the interpreter cannot borrow a mistake from the passes that it judges.
func SourcePasses() []*Pass {
	return []*Pass{Lookup(readMetadata.Name), Lookup(markExplicit.Name), Lookup(linkBuiltins.Name)}
}

// Lookup returns the first row of Table.IR with this name, or nil.
func Lookup(name string) *Pass {
	for _, row := range Table().IR {
		if row.Name == name {
			return row
		}
	}
	return nil
}

// LookupAll returns the rows with these names, in the same order.
func LookupAll(names []string) ([]*Pass, error) {
	rows := make([]*Pass, len(names))
	for i, name := range names {
		rows[i] = Lookup(name)
		if rows[i] == nil {
			return nil, fmt.Errorf("there is no pass named %q: the passes are %s", name, diag.List(Names()))
		}
	}
	return rows, nil
}

// Names lists the names that Lookup takes, in the order in which they first run.
func Names() (names []string) {
	for _, row := range Table().IR {
		if !slices.Contains(names, row.Name) {
			names = append(names, row.Name)
		}
	}
	return names
}
