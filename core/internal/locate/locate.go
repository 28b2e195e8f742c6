// Package locate finds where machine code has the values of its source, for the debugger.
//
// It follows a compilation of its own from pass to pass, so an ordinary one pays nothing, and no pass knows of it:
//
//  1. variables.go reads from the text which values there are to show, and what the source calls them;
//  2. values.go follows those through the passes on IR;
//  3. operands.go follows them from the code generator's vISA to the operands of machine instructions.
//
// Passes keep an instruction's name and its position when they copy or split it, and neither has any effect on the
// code. So this compilation overwrites both with numbers of its own. The debugger makes sure that the code is the same.
//
// Whatever is in doubt is dropped, and shows as optimized away. locate_test.go compares the rest with the interpreter.
package locate

import (
	"github.com/genplay-dev/genplay/core/internal/debuginfo"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// The passes before which something is done.
const (
	readsMetadata = "read-metadata"
	splitsVectors = "scalarize"
	generates     = "generate-visa"
	legalizes     = "conform"
	emits         = "emit"
)

type locator struct {
	text string
	// hasFrontEnd says that the text was made from another, whose lines and variables are the ones to show.
	hasFrontEnd bool
	variables   []debuginfo.Variable
	*valueTracker
	*operandTracker
	// previous is the pass that has just run.
	previous string
}

// Values compiles the kernel that options names, or else the first. For a source in vISA it finds none.
func Values(text string, options pipeline.Options) (*debuginfo.Values, *diag.Error) {
	l := &locator{text: text, hasFrontEnd: options.Original != ""}
	l.valueTracker = newValueTracker()
	l.operandTracker = newOperandTracker(l.valueTracker)
	// Positions stay those of the IR, by which its lines are found.
	options.Original, options.OneKernel = "", true
	options.BeforePass, options.Placed = l.beforePass, l.placed
	unit, fault := pipeline.Compile(text, options)
	if fault != nil {
		return nil, fault
	}
	values := &debuginfo.Values{}
	if len(unit.Kernels) == 0 {
		return values, nil
	}
	if _, fault := unit.Program(); fault != nil {
		return nil, fault
	}
	k := unit.Kernels[0]
	values.Code = k.Code
	values.Results, values.Sightings = l.sightingsIn(k.Finished.Insts, k.Finished.Origins)
	l.describeVariables(values)
	return values, nil
}

func (l *locator) beforePass(name string, stage pipeline.Stage) {
	u := stage.Unit
	switch {
	case name == readsMetadata && l.variables == nil:
		l.findVariables(u)
	case stage.Kernel == "" && l.variables != nil:
		l.review(u.Module, l.previous)
	}
	if l.previous == legalizes {
		l.findPieces(stage.Code)
	}
	switch name {
	case splitsVectors:
		l.extractLanes(u.Module)
	case generates:
		l.markValues(u.Module)
	case legalizes:
		l.markSites(stage.Code)
	case emits:
		l.markPieces(stage.Code)
	}
	l.previous = name
}

// describeVariables takes the type from those that no result stands for.
func (l *locator) describeVariables(values *debuginfo.Values) {
	isSeen := make([]bool, len(l.variables))
	for _, result := range values.Results {
		for _, use := range result.Uses {
			isSeen[use.Variable] = true
		}
	}
	for i, v := range l.variables {
		if !isSeen[i] {
			v.Type = ""
		}
		values.Variables = append(values.Variables, v)
	}
}
