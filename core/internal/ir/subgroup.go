package ir

import "math"

// Precision is the type of a matrix's elements, several of which share a channel's integer.
type Precision uint8

// The precisions that MatrixMad multiplies.
const (
	U8 Precision = iota
	S8
	U4
	S4
	U2
	S2
	Float16
	BFloat16
	TFloat32
	NumPrecisions
)

// Bits is the width of one element.
func (p Precision) Bits() int { return [...]int{8, 8, 4, 4, 2, 2, 16, 16, 32}[p] }

// IsFloat reports whether p is one of the floating-point formats.
func (p Precision) IsFloat() bool { return p >= Float16 }

// IsSigned reports whether p is a signed integer.
func (p Precision) IsSigned() bool { return p == S8 || p == S4 || p == S2 }

// MatrixShape describes sum + left*right, where a sub-group of Columns channels holds the matrices.
//
// Each channel has one column of sum, an element for each row, and one column of right, packed in
// dwords. Each row of left is cut into as many pieces as there are channels, and each has one piece.
// A row of tf32 has too few elements for that, so the pieces are those of two rows.
type MatrixShape struct {
	Left, Right Precision
	Columns     int
	// Split says that the sub-group has only half of the rows of left. See SplitMatrixMad.
	Split bool
}

// IsMatrixMad reports whether v is a MatrixMad or a SplitMatrixMad.
func (v *Value) IsMatrixMad() bool { return v.IsIntrinsic(MatrixMad) || v.IsIntrinsic(SplitMatrixMad) }

// MatrixShape is that of a MatrixMad or a SplitMatrixMad.
func (v *Value) MatrixShape() MatrixShape {
	return MatrixShape{Precision(v.Args[3].Imm), Precision(v.Args[4].Imm), int(v.Args[5].Imm), v.IsIntrinsic(SplitMatrixMad)}
}

// Inner is the number of products in each sum. The hardware takes eight steps, of up to eight each.
func (s MatrixShape) Inner() int { return 8 * min(32/max(s.Left.Bits(), s.Right.Bits()), 8) }

// PieceBits is how much of each row of left a channel has. A piece of tf32 is a whole element.
func (s MatrixShape) PieceBits() int {
	if s.Left == TFloat32 {
		return 32
	}
	return s.Inner() * s.Left.Bits() / s.Columns
}

// Pieces is how many pieces of left each channel has, for so many rows of the sum.
func (s MatrixShape) Pieces(rows int) int {
	if s.Split || s.Left == TFloat32 {
		return (rows + 1) / 2
	}
	return rows
}

// Takes reports whether the operands may have these types. A piece of one byte comes in an i16,
// and so does a sum in bfloat16.
func (s MatrixShape) Takes(sum, left, right *Type) bool {
	mixesFloats := (s.Left.IsFloat() || s.Right.IsFloat()) && s.Left != s.Right
	if s.Columns != 8 && s.Columns != 16 || s.PieceBits() < 8 || mixesFloats {
		return false
	}
	// Two threads share whole registers, which hold eight dwords where they can share at all.
	sharesEvenly := s.Columns == 8 && sum.Lanes()*s.PieceBits()%64 == 0
	if s.Split && !sharesEvenly || s.Left == TFloat32 && s.Columns != 16 {
		return false
	}
	var sumFits bool
	switch sum.Scalar() {
	case I32:
		sumFits = !s.Left.IsFloat()
	case Float:
		sumFits = s.Left.IsFloat()
	case Half:
		sumFits = s.Left == Float16 && s.Columns == 16
	case I16:
		sumFits = s.Left == BFloat16 && s.Columns == 16
	}
	leftFits := left.Scalar() == IntType(max(s.PieceBits(), 16)) && left.Lanes() == s.Pieces(sum.Lanes())
	return sumFits && sum.Lanes() <= 8 && leftFits && right == VectorType(I32, s.Inner()*s.Right.Bits()/32)
}

// BlockElement is the bytes that each channel moves for each row of a block, in memory or in an image.
func (v *Value) BlockElement() int {
	switch {
	case v.isImageBlockAccess():
		return int(v.Args[4].Imm & 0xFF)
	case v.IsBlock2D():
		return int(v.Args[block2DPiece].Imm)
	}
	return int(v.Args[2].Imm)
}

// MediaBlock is the operand of an image's block that moves a rectangle of so many bytes by so many rows, whatever the
// size of the sub-group. The channels share its bytes as they would those of a block in memory, once each row has
// been padded to a power of two.
func MediaBlock(element, width, height int) int { return element | width<<8 | height<<16 }

// MediaRectangle undoes MediaBlock. It gives zeros for a block whose rows have one element for each channel.
func (v *Value) MediaRectangle() (width, height int) {
	return int(v.Args[4].Imm >> 8 & 0xFF), int(v.Args[4].Imm >> 16)
}

// IsMediaRectangle reports whether one message moves so many bytes by so many rows.
func IsMediaRectangle(width, height int) bool {
	const mostWidth, mostBytes = 32, 256
	return 0 < width && width <= mostWidth && width%4 == 0 && height > 0 && CeilPower(width)*height <= mostBytes
}

// BlockData is the type of what the load or store of a block moves.
func (v *Value) BlockData() *Type {
	if v.Type == Void {
		return v.Args[len(v.Args)-1].Type
	}
	return v.Type
}

// GivesRows reports whether v's result has, row after row, one element for each channel.
func (v *Value) GivesRows() bool {
	return v.IsIntrinsic(BlockLoad) || v.IsIntrinsic(ImageBlockLoad) || v.IsIntrinsic(Block2DLoad) || v.IsMatrixMad()
}

func (c *verifier) blockShape(v *Value, element int64) {
	if t := v.BlockData(); BlockType(int(element), t.Lanes()/max(int(element)/4, 1)) != t {
		c.fail("%s cannot move elements of %d bytes as %s", v.Intrinsic(), element, t)
	}
}

// BlockAlign is what the address of a BlockLoad or a BlockStore must be a multiple of.
func (v *Value) BlockAlign() int {
	// A buffer's surface may start at any dword.
	if v.IsIntrinsic(BlockLoad) && v.Surface() == FlatSurface || v.Surface() >= 0 {
		return 4
	}
	return 16
}

// BlockType is the type that carries rows of elements of so many bytes, or nil if no block has that
// shape. A byte comes in an i16, and a qword as its low and then its high i32.
func BlockType(element, rows int) *Type {
	isPowerOfTwo := func(n, most int) bool { return n > 0 && n <= most && n&(n-1) == 0 }
	if !isPowerOfTwo(element, 8) || !isPowerOfTwo(rows, 16) || element*rows > 64 {
		return nil
	}
	return RowsType(element, rows)
}

// RowsType is BlockType for any number of rows.
func RowsType(element, rows int) *Type {
	word := IntType(8 * min(max(element, 2), 4))
	if count := rows * max(element/4, 1); count > 1 {
		return VectorType(word, count)
	}
	return word
}

// IsBlockAccess reports whether v is a BlockLoad or a BlockStore.
func (v *Value) IsBlockAccess() bool { return v.IsIntrinsic(BlockLoad) || v.IsIntrinsic(BlockStore) }

// WaveOp is the operation of a reduction or a scan across channels.
type WaveOp uint8

// The operations across channels.
const (
	WaveSum WaveOp = iota
	WaveProduct
	WaveUMin
	WaveUMax
	WaveSMin
	WaveSMax
	WaveOr
	WaveXor
	WaveAnd
	WaveFSum
	WaveFProduct
	WaveFMin
	WaveFMax
)

// Identity returns the bits of the scalar of type t that changes nothing under op.
func (op WaveOp) Identity(t *Type) uint64 {
	switch op {
	case WaveProduct:
		return 1
	case WaveUMin, WaveAnd:
		return Mask(t.Bits)
	case WaveSMin:
		return Mask(t.Bits - 1)
	case WaveSMax:
		return 1 << (t.Bits - 1)
	case WaveFProduct:
		return FloatBits(t, 1)
	case WaveFMin:
		return FloatBits(t, math.Inf(1))
	case WaveFMax:
		return FloatBits(t, math.Inf(-1))
	}
	return 0
}
