package core

import (
	"encoding/hex"
	"encoding/json"

	"github.com/genplay-dev/genplay/core/internal/program"
)

// Report is all of a result but the binary, in the shape of its JSON. No list is nil.
type Report struct {
	Diagnostics []Diagnostic    `json:"diagnostics"`
	Metadata    json.RawMessage `json:"metadata"`
	Buffers     []Buffer        `json:"buffers"`
	Kernels     []Kernel        `json:"kernels"`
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
	// Asm is a whole input for iga64, and assembles to the kernel's bytes in the zebin.
	Asm string `json:"asm"`
}

// Report describes the result. After an error it holds only the diagnostics.
func (r *Result) Report() *Report {
	report := &Report{Diagnostics: r.Diagnostics, Metadata: json.RawMessage("{}"), Buffers: []Buffer{}, Kernels: []Kernel{}}
	if r.Failed() {
		return report
	}
	report.Metadata = r.unit.Metadata().JSON()
	for _, buffer := range r.unit.Buffers {
		report.Buffers = append(report.Buffers, describeBuffer(buffer))
	}
	for _, k := range r.unit.Kernels {
		report.Kernels = append(report.Kernels, Kernel{
			Name: k.Name, SIMD: k.SIMD, Instructions: len(k.Finished.Insts), GRFUsed: k.Finished.Registers,
			SpillBytes: k.SpillBytes, Asm: k.Assembly().Text,
		})
	}
	return report
}

func describeBuffer(buffer *program.Buffer) Buffer {
	described := Buffer{buffer.Name, hex.EncodeToString(buffer.Data), buffer.AllocSize, []Symbol{}, []Relocation{}}
	for _, symbol := range buffer.Symbols {
		described.Symbols = append(described.Symbols, Symbol{symbol.Name, symbol.Offset, symbol.Size})
	}
	for _, relocation := range buffer.Relocations {
		size := 4
		if relocation.Kind == program.Address64 {
			size = 8
		}
		described.Relocations = append(described.Relocations, Relocation{relocation.Offset, size, relocation.Symbol, relocation.Addend})
	}
	return described
}
