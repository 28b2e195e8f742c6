// Package debuginfo says where a kernel's machine code has the values of its source.
//
// DWARF gives each variable a list of the places that hold it, and optimized code then has little to show: most
// registers are reused a few instructions after their last use. A debugger that can replay a thread needs less, and
// shows more. It is told at which instructions a value passes through an operand, and remembers what it saw there.
// So nothing here depends on how long a register keeps a value, or on where it is spilled.
package debuginfo

// Values is all that is known of one kernel.
type Values struct {
	// Code is the kernel's bytes, which the rest is true of and of no others.
	Code []byte `json:"code"`
	// Variables is in the order of their lines.
	Variables []Variable `json:"variables"`
	Results   []Result   `json:"results"`
	// Sightings is in the order of the instructions.
	Sightings []Sighting `json:"sightings"`
}

// Variable is a value of the IR, or what one line assigns to a variable of the source.
type Variable struct {
	Name string `json:"name"`
	Line int32  `json:"line"`
	// Type is "bool", or that of a launch's numbers. It is empty if the code never has the value as such.
	Type string `json:"type"`
}

// Result is a value that the code computes. Several may stand for one variable, as in an unrolled loop.
type Result struct {
	// Size is in bytes. A variable that is wider is an extension of it.
	Size int `json:"size"`
	// Uses has the variables that it is.
	Uses []Use `json:"uses"`
}

// Speculated has an entry for each variable, which is set if any use of it is.
func (v *Values) Speculated() []bool {
	speculated := make([]bool, len(v.Variables))
	for _, result := range v.Results {
		for _, use := range result.Uses {
			speculated[use.Variable] = speculated[use.Variable] || use.Speculated
		}
	}
	return speculated
}

// Use ties a result to a variable.
type Use struct {
	Variable int  `json:"variable"`
	Signed   bool `json:"signed,omitempty"`
	// Speculated says that the code may compute the result before the variable's line is reached, or though it never is.
	Speculated bool `json:"speculated,omitempty"`
}

// Sighting says that an operand has some bytes of a result: a source before its instruction runs, and a destination after.
type Sighting struct {
	Instruction int `json:"instruction"`
	// Operand is 0 for the destination, and counts the sources from 1.
	Operand int `json:"operand"`
	Result  int `json:"result"`
	// Channels has a bit for each whose value is there. It counts only if the instruction runs for that channel or,
	// where it ignores the mask, if the channel is active.
	Channels uint32 `json:"channels"`
	// The first of those has Size bytes at Offset from the operand's start, and each further one Stride bytes on.
	Offset int `json:"offset"`
	Stride int `json:"stride"`
	Size   int `json:"size"`
	// Byte is where they go in the result.
	Byte int `json:"byte"`
	// Completes has the channels to which no later instruction adds anything.
	Completes uint32 `json:"completes"`
}
