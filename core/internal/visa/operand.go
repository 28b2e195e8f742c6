package visa

import "github.com/genplay-dev/genplay/core/internal/gen"

// Operand is a source or a destination. Both spell a stride s as the region <s;1,0>, so that what
// one instruction writes can be handed to the next as it is.
//
// An indirect operand names in Var the variable that its addresses point into, and until it is legalized may
// have in Imm what those are a multiple of. An immediate with a Var is the address of that variable plus Offset.
type Operand struct {
	File   gen.File
	Type   gen.Type
	Mod    gen.Modifier
	Region gen.Region
	Var    VarID
	// Offset is in bytes from the start of the variable, or of the register file if there is none.
	Offset int32
	Imm    uint64
}

// Scalar is one element of a variable, the same for every channel.
func Scalar(v VarID, t gen.Type, offset int) Operand {
	return Operand{File: gen.GRF, Type: t, Region: gen.Scalar, Var: v, Offset: int32(offset)}
}

// Packed is consecutive elements of a variable.
func Packed(v VarID, t gen.Type, offset int) Operand { return Scalar(v, t, offset).WithStride(1) }

// Imm is an immediate with these bits, cut to the type's size.
func Imm(t gen.Type, bits uint64) Operand {
	if !t.IsVector() {
		bits &= 1<<(8*t.Size()) - 1
	}
	return Operand{File: gen.Immediate, Type: t, Region: gen.Scalar, Imm: bits}
}

// Arch is the first element of an architecture register, such as null or cr0.
func Arch(file gen.File, t gen.Type) Operand { return Operand{File: file, Type: t, Region: gen.Scalar} }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o.File == gen.Immediate }

// Int is the value of an integer immediate, read as its type says.
func (o Operand) Int() int64 {
	if unused := 64 - 8*o.Type.Size(); o.Type.IsSigned() {
		return int64(o.Imm) << unused >> unused
	}
	return int64(o.Imm)
}

// IsScalar reports whether every channel sees the same element.
func (o Operand) IsScalar() bool { return o.Region == gen.Scalar }

// IsPacked reports whether the channels' elements are consecutive.
func (o Operand) IsPacked() bool { return o.Region == gen.Region{V: 1, W: 1} }

// ByteStride is the distance between the elements of an operand with a plain stride.
func (o Operand) ByteStride() int { return int(o.Region.V) * o.Type.Size() }

// WithStride is o with another distance between its elements. A stride of 0 makes it scalar.
func (o Operand) WithStride(elements int) Operand {
	o.Region = gen.Region{V: uint8(elements), W: 1}
	return o
}

// As reads the bytes of o as a type of the same size.
func (o Operand) As(t gen.Type) Operand {
	o.Type = t
	return o
}

// Piece is part i of each element of o, when it is cut into parts of the narrower type t.
func (o Operand) Piece(t gen.Type, i int) Operand {
	if o.IsImm() {
		return Imm(t, o.Imm>>(8*t.Size()*i))
	}
	o.Offset += int32(i * t.Size())
	return o.WithStride(o.ByteStride() / t.Size()).As(t)
}

// From is o without its first n channels.
func (o Operand) From(n int) Operand {
	if o.File == gen.GRF {
		o.Offset += int32(o.Region.Index(n) * o.Type.Size())
	}
	return o
}

// Negated is minus o.
func (o Operand) Negated() Operand {
	switch {
	case !o.IsImm():
		o.Mod ^= gen.Negate
	case o.Type.IsFloat():
		o.Imm ^= 1 << (8*o.Type.Size() - 1)
	default:
		return Imm(o.Type, -o.Imm)
	}
	return o
}

// Span is the bytes that n channels of a direct operand reach.
func (o Operand) Span(n int) gen.Span {
	return gen.Span{Start: int(o.Offset), End: int(o.Offset) + (o.Region.Index(n-1)+1)*o.Type.Size()}
}
