package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// Cooperative is the shape of a cooperative matrix, whose elements the work-items of a sub-group share out.
//
// LLVM's type for one is opaque. Here it is a named struct, whose name has the shape, and whose one member is an array
// with room for a work-item's share in the narrowest sub-group.
type Cooperative struct {
	Elem          *Type
	Rows, Columns int
	Use           CooperativeUse
}

// CooperativeUse says which operand of a product a matrix is. The values are SPIR-V's.
type CooperativeUse int

// The uses.
const (
	LeftFactor CooperativeUse = iota
	RightFactor
	Accumulator
)

const (
	cooperativePrefix = "spirv.CooperativeMatrixKHR."
	narrowestSubGroup = 8
	// OpaqueBytes is the size that LLVM gives to its type, as to a pointer. That of ours is a multiple.
	OpaqueBytes = 8
)

// IsValid reports whether there can be such a matrix.
func (m Cooperative) IsValid() bool {
	isNumber := m.Elem.IsFloat() || m.Elem == I8 || m.Elem == I16 || m.Elem == I32 || m.Elem == I64
	return isNumber && diag.FitsMatrix(m.Rows, m.Columns) && m.Use >= LeftFactor && m.Use <= Accumulator
}

// Name is that of the struct.
func (m Cooperative) Name() string {
	return fmt.Sprintf("%s%d.%d.%d.%s", cooperativePrefix, m.Rows, m.Columns, m.Use, m.Elem)
}

// Share is the struct's member.
func (m Cooperative) Share() *Type {
	count := (m.Rows*m.Columns + narrowestSubGroup - 1) / narrowestSubGroup
	perWord := OpaqueBytes / m.Elem.Size()
	return ArrayType(m.Elem, (count+perWord-1)/perWord*perWord)
}

// Cooperative gives the shape of a type that is a cooperative matrix.
func (t *Type) Cooperative() (m Cooperative, ok bool) {
	if t.Kind != StructKind || len(t.Fields) != 1 || t.Fields[0].Kind != ArrayKind {
		return m, false
	}
	shape, ok := strings.CutPrefix(t.Name, cooperativePrefix)
	if !ok {
		return m, false
	}
	m.Elem = t.Fields[0].Elem
	var numbers [3]int
	for i := range numbers {
		number, rest, _ := strings.Cut(shape, ".")
		parsed, err := strconv.Atoi(number)
		if err != nil {
			return m, false
		}
		numbers[i], shape = parsed, rest
	}
	m.Rows, m.Columns, m.Use = numbers[0], numbers[1], CooperativeUse(numbers[2])
	return m, m.IsValid() && m.Share() == t.Fields[0]
}
