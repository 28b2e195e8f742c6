// Package check has what both engines need to find bugs in a kernel: a detector of data races (race.go), the
// ordering that it judges by (order.go), a shadow of which bits of memory are defined (shadow.go), and the findings.
//
// It knows neither IR nor machine code. The interpreter feeds it work-items, and the simulator hardware threads.
package check

import (
	"cmp"
	"slices"
)

// Kind is a class of bug.
type Kind string

// The kinds of finding.
const (
	Race          Kind = "race"
	Uninitialized Kind = "uninitialized"
	OutOfBounds   Kind = "out-of-bounds"
	Barrier       Kind = "barrier"
	Trap          Kind = "trap"
)

// Finding is a bug that a run has shown.
type Finding struct {
	Kind Kind `json:"kind"`
	// Line counts from 1, and is 0 for a binary that has no lines.
	Line   int `json:"line"`
	Column int `json:"column,omitempty"`
	// OtherLine is the second access of a race, the read where an undefined value began, or a second barrier.
	OtherLine int    `json:"otherLine,omitempty"`
	Message   string `json:"message"`
	// Note, if not empty, suggests the next step.
	Note string `json:"note,omitempty"`
	// Who met the bug on Line, and OtherWho on OtherLine. Only the debugger needs them: see [Placed].
	Who, OtherWho Who `json:"-"`
}

// Who is a work-item, a thread or a pixel.
type Who struct {
	// Group counts the work-groups that run before its own.
	Group int `json:"group"`
	// Item is its position in the work-group, with x changing fastest. In machine code it is -1.
	Item int `json:"item"`
	// Barriers counts those that its work-group had passed, and Element is what it touched.
	// They tell a loop's passes apart.
	Barriers int     `json:"barriers,omitempty"`
	Element  Element `json:"element,omitzero"`
	// Thread and Instruction are then known, and perhaps the very Step.
	Thread      int   `json:"thread"`
	Instruction int   `json:"instruction,omitempty"`
	Step        int64 `json:"step,omitempty"`
	// Shader names one whose stage has no work-groups, and the above then say nothing. A pixel is at X and Y.
	Shader  string `json:"shader,omitempty"`
	IsPixel bool   `json:"isPixel,omitempty"`
	X       int    `json:"x,omitempty"`
	Y       int    `json:"y,omitempty"`
}

// Element is a byte of memory that a work-item reads or writes.
type Element struct {
	// Memory is the name of a buffer's block, or LocalMemory. It is empty if the place in machine code is not known.
	Memory string `json:"memory,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Writes bool   `json:"writes,omitempty"`
	// LocalArgument, unless it is 0, is the one that Offset is in, counted from 1.
	LocalArgument int `json:"localArgument,omitempty"`
	// LocalVariable is the IR's name for one that Offset is in, while only the compiler knows where that lies.
	LocalVariable string `json:"-"`
}

// LocalMemory is all that a work-group has.
const LocalMemory = "local memory"

// Placed is a finding as the page gets it.
type Placed struct {
	Finding
	By      Who `json:"by"`
	OtherBy Who `json:"otherBy"`
}

// Place gives an empty list for none.
func Place(findings []Finding) []Placed {
	placed := []Placed{}
	for _, f := range findings {
		placed = append(placed, Placed{f, f.Who, f.OtherWho})
	}
	return placed
}

// MaxFindings bounds those of one run.
const MaxFindings = 100

// Sort puts findings in the order of the source.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.OtherLine, b.OtherLine))
	})
}
