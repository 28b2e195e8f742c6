package report

import (
	"fmt"
	"strconv"
)

// maxOffsets bounds those that are listed of one member. A uniform block holds fewer scalars on any GPU.
const maxOffsets = 1 << 18

// LooseBlock is the type of the block in which the front end for GLSL gathers the uniforms that are in none.
const LooseBlock = "uniforms"

// IsLoose reports whether b is that block.
func (b *Binding) IsLoose() bool {
	return b.Kind == UniformBuffer && b.Name == "" && b.Type == LooseBlock
}

// Offsets has the byte of each scalar: element by element, and a matrix column by column. An array whose length is left
// to the buffer counts as one element.
func (m *Member) Offsets() []int {
	offsets := []int{m.Offset}
	dimensions := append(append([]Array{}, m.Arrays...), Array{m.Columns, m.ColumnStride}, Array{m.Rows, m.RowStride})
	for _, d := range dimensions {
		var finer []int
		for _, offset := range offsets {
			for i := 0; i < max(d.Length, 1) && len(finer) < maxOffsets; i++ {
				finer = append(finer, offset+i*d.Stride)
			}
		}
		offsets = finer
	}
	return offsets
}

// TypeName is as GLSL spells it, such as "vec3[4]".
func (m *Member) TypeName() string {
	name := typeName(m.Scalar, m.Rows, m.Columns)
	for _, a := range m.Arrays {
		if a.Length == 0 {
			name += "[]"
		} else {
			name += "[" + strconv.Itoa(a.Length) + "]"
		}
	}
	return name
}

// TypeName is as GLSL spells it.
func (v *StageVariable) TypeName() string {
	name := typeName(v.Scalar, v.Rows, v.Columns)
	for _, length := range v.Lengths {
		name += "[" + strconv.Itoa(length) + "]"
	}
	return name
}

// glslTypes has each scalar of a launch with its name in GLSL, and the prefix of its vectors.
var glslTypes = [...]struct{ scalar, name, prefix string }{
	{"float", "float", ""}, {"double", "double", "d"}, {"half", "float16_t", "f16"},
	{"int", "int", "i"}, {"uint", "uint", "u"}, {"long", "int64_t", "i64"}, {"ulong", "uint64_t", "u64"},
	{"short", "int16_t", "i16"}, {"ushort", "uint16_t", "u16"}, {"char", "int8_t", "i8"}, {"uchar", "uint8_t", "u8"},
}

func typeName(scalar string, rows, columns int) string {
	for _, t := range glslTypes {
		switch {
		case t.scalar != scalar:
		case columns > 1 && columns != rows:
			return fmt.Sprintf("%smat%dx%d", t.prefix, columns, rows)
		case columns > 1:
			return fmt.Sprintf("%smat%d", t.prefix, columns)
		case rows > 1:
			return fmt.Sprintf("%svec%d", t.prefix, rows)
		default:
			return t.name
		}
	}
	return scalar
}
