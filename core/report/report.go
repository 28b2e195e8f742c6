// Package report has what genplay says of a source: its diagnostics, and the JSON of `genplay compile --emit json`.
// It is apart from core so that what reads machine code can say the same without linking the compiler.
package report

import "encoding/json"

// Severity says how much a diagnostic matters.
type Severity string

// The severities. Only an Error keeps a module from compiling.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Remark  Severity = "remark"
)

// Diagnostic is a message about the source.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// Line and Column count from 1, the column in characters. Both are 0 for the module as a whole.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Note, if not empty, suggests the next step.
	Note string `json:"note,omitempty"`
}

// Report is all of a result but the binary, in the shape of its JSON. No list is nil.
type Report struct {
	Diagnostics []Diagnostic    `json:"diagnostics"`
	Metadata    json.RawMessage `json:"metadata"`
	Buffers     []Buffer        `json:"buffers"`
	Kernels     []Kernel        `json:"kernels"`
	// Layout is nil unless the source is a shader for Vulkan.
	Layout *PipelineLayout `json:"layout,omitempty"`
}

// Buffer is a block of program-scope data: "constants", "strings" or "globals".
type Buffer struct {
	Name string `json:"name"`
	// Data is in hex. It may stop short of AllocSize: the rest is zeros.
	Data        string       `json:"data"`
	AllocSize   int          `json:"allocSize"`
	Symbols     []Symbol     `json:"symbols"`
	Relocations []Relocation `json:"relocations"`
}

// Symbol is a variable's place in its buffer.
type Symbol struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
}

// Relocation is a pointer in a buffer, which the loader completes with a symbol's address.
type Relocation struct {
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
	Symbol string `json:"symbol"`
	Addend int64  `json:"addend,omitempty"`
}

// Kernel is one kernel's code.
type Kernel struct {
	Name         string `json:"name"`
	SIMD         int    `json:"simd"`
	Instructions int    `json:"instructions"`
	GRFUsed      int    `json:"grfUsed"`
	SpillBytes   int    `json:"spillBytes"`
	// ScratchBytes is all that a thread needs: spills, private memory and StackBytes.
	ScratchBytes int `json:"scratchBytes"`
	StackBytes   int `json:"stackBytes"`
	// Cycles is an estimate for a lone thread, with each loop weighed by its trip count.
	Cycles int `json:"cycles"`
	// BindingTableBitmap has a bit for each of the first 32 entries that is used.
	BindingTableCount  int    `json:"bindingTableCount"`
	BindingTableBitmap uint32 `json:"bindingTableBitmap"`
	// These count operations in the kernel and its functions. A stateless access has a 64-bit address.
	StatelessAccesses int `json:"statelessAccesses"`
	Atomics           int `json:"atomics"`
	Barriers          int `json:"barriers"`
	// Variants has each width that was considered, widest first. The last is the one chosen.
	Variants []Variant `json:"variants"`
	// SourceLines is empty unless the IR has debug info.
	SourceLines []SourceLine `json:"sourceLines"`
	// Asm is a whole input for iga64, and assembles to the kernel's bytes in the zebin.
	Asm string `json:"asm"`
}

// Variant is a SIMD width, and why it was or was not chosen.
type Variant struct {
	SIMD    int    `json:"simd"`
	Outcome string `json:"outcome"`
}

// SourceLine places the instructions from Instruction, counted from 0, up to the next SourceLine.
// Line is 0 where the debug info says nothing.
type SourceLine struct {
	Instruction int    `json:"instruction"`
	File        string `json:"file"`
	Line        int    `json:"line"`
}
