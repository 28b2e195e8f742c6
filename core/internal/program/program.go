// Package program is a compiled program as a driver sees it: code, data, and how to call each
// kernel. The compiler makes one, a zebin stores one, and the simulator runs one.
package program

import (
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/report"
)

// Program is everything needed to launch its kernels.
type Program struct {
	Target  *target.Target
	Kernels []*Kernel
	Buffers []*Buffer
	// Functions, if not nil, is code that cannot be launched: kernels call it through its symbols.
	Functions *Kernel
	// Undefined lists the symbols that the program names and does not define.
	Undefined []string
	// Layout is nil unless the kernels are shaders for Vulkan.
	Layout *report.PipelineLayout
}

// The names of the program-scope buffers. The driver uploads the constants and the globals. The strings stay
// on the host, where it formats what printf has recorded.
const (
	Constants = "constants"
	Strings   = "strings"
	Globals   = "globals"
)

// PageBytes is the alignment that the driver gives a program-scope buffer. So one of at most this size never
// crosses a multiple of 4 GiB, and all its addresses have the same upper half.
const PageBytes = 4096

// Buffer is a block of program-scope data.
type Buffer struct {
	Name string
	// Data may be shorter than AllocSize: the rest is zeros.
	Data        []byte
	AllocSize   int
	Align       int
	Symbols     []Symbol
	Relocations []Relocation
	// Patches takes the place of the relocations between buffers, with patch tokens.
	Patches []PointerPatch
}

// PointerPatch asks the loader to add the address of the buffer with this name to the 8 bytes at Offset.
type PointerPatch struct {
	Offset int
	Buffer string
}

// Symbol names a range of a buffer, or of a kernel's code.
type Symbol struct {
	Name         string
	Offset, Size int
}

// Relocation asks the loader to write a symbol's address, plus Addend, at Offset.
type Relocation struct {
	Offset int
	Kind   RelocationKind
	Symbol string
	Addend int64
}

// RelocationKind says which part of an address is written. The values are those of a zebin.
type RelocationKind uint8

// The kinds of relocation.
const (
	Address64 RelocationKind = iota + 1
	AddressLow
	AddressHigh
	PerThreadPayloadOffset
	// GlobalImmediate writes a value of 32 bits that is no address, and SendSurface the surface of the send at Offset.
	// Intel's compiler has these for other drivers than OpenCL's.
	GlobalImmediate
	SendSurface
	Address16
)

// Size is the number of bytes that a relocation of this kind writes.
func (k RelocationKind) Size() int {
	switch k {
	case Address64:
		return 8
	case Address16:
		return 2
	}
	return 4
}

// CodeOf lists the code that a launch of k can reach: k itself, then any shared functions.
func (p *Program) CodeOf(k *Kernel) []*Kernel {
	if p.Functions == nil {
		return []*Kernel{k}
	}
	return []*Kernel{k, p.Functions}
}
