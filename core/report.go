package core

import (
	"encoding/hex"
	"encoding/json"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// Package report documents these.
type (
	// Report is all of a result but the binary.
	Report = report.Report
	// Buffer is a block of program-scope data.
	Buffer = report.Buffer
	// Symbol is a variable's place in its buffer.
	Symbol = report.Symbol
	// Relocation is a pointer in a buffer.
	Relocation = report.Relocation
	// Kernel is one kernel's code.
	Kernel = report.Kernel
	// Variant is a SIMD width, and why it was or was not chosen.
	Variant = report.Variant
	// SourceLine places some instructions in the source.
	SourceLine = report.SourceLine
)

// Report describes the result. After an error it holds only the diagnostics.
func (r *Result) Report() *Report {
	made := &Report{Diagnostics: r.Diagnostics, Metadata: json.RawMessage("{}"), Buffers: []Buffer{}, Kernels: []Kernel{}}
	if r.Failed() {
		return made
	}
	made.Metadata, made.Layout = r.unit.Metadata().JSON(), r.unit.StageSettings.Layout
	for _, buffer := range r.unit.Buffers {
		made.Buffers = append(made.Buffers, describeBuffer(buffer))
	}
	for _, k := range r.unit.Kernels {
		made.Kernels = append(made.Kernels, describeKernel(k))
	}
	return made
}

func describeKernel(k *pipeline.Kernel) Kernel {
	figures := k.Figures()
	described := Kernel{
		Name: k.Name, SIMD: k.SIMD, Instructions: len(k.Finished.Insts), GRFUsed: k.Finished.Registers, Cycles: figures.Cycles,
		SpillBytes: k.SpillBytes, ScratchBytes: k.SpillBytes + k.PrivateBytes, StackBytes: k.Finished.StackBytes,
		BindingTableCount: len(k.BindingTable), BindingTableBitmap: figures.BindingTableBitmap,
		StatelessAccesses: figures.StatelessAccesses, Atomics: figures.Atomics, Barriers: figures.Barriers,
		Variants: []Variant{}, SourceLines: []SourceLine{}, Asm: k.Assembly().Text,
	}
	for _, variant := range k.Variants {
		described.Variants = append(described.Variants, Variant(variant))
	}
	for _, line := range k.SourceLines() {
		described.SourceLines = append(described.SourceLines,
			SourceLine{Instruction: line.Inst, File: line.File, Line: line.Line})
	}
	return described
}

func describeBuffer(buffer *program.Buffer) Buffer {
	described := Buffer{
		Name: buffer.Name, Data: hex.EncodeToString(buffer.Data), AllocSize: buffer.AllocSize,
		Symbols: []Symbol{}, Relocations: []Relocation{},
	}
	for _, symbol := range buffer.Symbols {
		described.Symbols = append(described.Symbols, Symbol(symbol))
	}
	for _, r := range buffer.Relocations {
		described.Relocations = append(described.Relocations,
			Relocation{Offset: r.Offset, Size: r.Kind.Size(), Symbol: r.Symbol, Addend: r.Addend})
	}
	return described
}
