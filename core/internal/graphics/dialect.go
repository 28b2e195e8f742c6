// Package graphics reads the dialect of LLVM IR in which Intel's compiler takes graphics shaders.
// The compiler and the interpreter both ask it what an operand, a setting or an address space means.
package graphics

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Mode says how an input is interpolated.
type Mode uint32

// The modes.
const (
	Flat Mode = iota + 1
	Perspective
	PerspectiveCentroid
	Linear
	LinearCentroid
	PerspectiveSample
	LinearSample
	PerVertex
)

// Usage names a system value.
type Usage uint32

// The system values. One that has components is followed by the others.
const (
	PositionX    Usage = 0
	Face         Usage = 4 // 1.0, or -1.0 for a back face
	PrimitiveID  Usage = 5
	InstanceID   Usage = 6
	Coverage     Usage = 8
	SampleIndex  Usage = 9
	GroupIDX     Usage = 14
	LocalIDX     Usage = 17
	ControlPoint Usage = 20
	DomainU      Usage = 21
	VertexID     Usage = 24
)

// OutputType says what an ir.Output writes.
type OutputType uint32

// The types of output.
const (
	// Attribute is a render target in a pixel shader.
	Attribute OutputType = iota
	Position
	ClipLow
	ClipHigh
	Depth
	Stencil
	Viewport
	Layer
	PointSize
	SampleMask
)

// The operands of ir.RTWrite. The colour's other components follow WriteRed.
const (
	WriteSourceAlpha = iota
	WriteMask
	WriteLive
	WriteRed
	WriteDepth = iota + 3
	WriteStencil
	WriteTarget
	WriteBlendIndex
	WriteHasMask
	WriteHasDepth
	WriteHasStencil
	WritePerSample
)

// The limits of the stages.
const (
	MaxAttributes = 32
	MaxTargets    = 8
)

// builtInInputs is what a pixel shader reads as the attributes from MaxAttributes on.
var builtInInputs = [...]program.Varying{program.Header, program.ClipLow, program.ClipHigh, program.PointCoord}

// PixelInput is what an attribute of a pixel shader holds.
func PixelInput(attribute int) program.Varying {
	switch builtIn := attribute - MaxAttributes; {
	case attribute < 0 || builtIn >= len(builtInInputs):
		return program.Unused
	case builtIn >= 0:
		return builtInInputs[builtIn]
	}
	return program.Varying(attribute)
}

// Resource is what an address space names. A pointer into a buffer is a byte offset.
type Resource struct {
	// Kind is ConstantBuffer, WritableBuffer or Texture. Releases number samplers differently, so
	// only an operand's position shows that it is one.
	Kind   program.ResourceKind
	Number int
}

// IsResource reports whether t is a pointer whose address space names a resource.
func IsResource(t *ir.Type) bool { return t.IsPointer() && t.Space >= 1<<16 }

// An address space has a resource's number in its low bits, and its kind plus one from bit 16 up.
const indirect, kindMask, indexMask = 1 << 21, 0x1F, 1<<13 - 1

// kindOf reads the kind from the address space of a pointer that the instruction v uses.
func kindOf(v, pointer *ir.Value) program.ResourceKind {
	if !IsResource(pointer.Type) {
		diag.Errorf(v.Pos, "%s names no resource", pointer.Type).
			WithNote("constant buffer n is address space 65536+n, writable buffer n 131072+n, " +
				"texture n 196608+n and sampler n 589824+n").Raise()
	}
	return program.ResourceKind(pointer.Type.Space>>16&kindMask - 1)
}

// ResourceOf reads the address space of a pointer into a buffer that the instruction v uses.
func ResourceOf(v, pointer *ir.Value) Resource {
	kind, space := kindOf(v, pointer), pointer.Type.Space
	if space&indirect != 0 {
		diag.Fail(v.Pos, "bindless resources are not supported: address space %d has no constant index", space)
	}
	return Resource{kind, int(space & indexMask)}
}
