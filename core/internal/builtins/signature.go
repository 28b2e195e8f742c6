package builtins

import (
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Signature is what a mangled name says of a function.
type Signature struct {
	Name   string
	Params []Type
}

// Type is the type of a parameter.
type Type struct {
	// Text is its spelling in OpenCL C, such as "const global float4*".
	Text string
	// Number is the scalar or vector that it is or points to. It is nil for any other type.
	Number   *ir.Type
	Unsigned bool
	Pointer  bool
}

// String spells the signature as OpenCL C does, for messages.
func (s Signature) String() string { return s.Name + "(" + spell(s.Params, ", ") + ")" }

func spell(types []Type, separator string) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = t.Text
	}
	return strings.Join(texts, separator)
}

// numberType describes an IR scalar or vector as OpenCL C would.
func numberType(t *ir.Type, unsigned bool) Type {
	for _, s := range scalarTypes {
		if s.number == t.Scalar() && (s.unsigned == unsigned || s.number.IsFloat()) {
			text := s.text
			if t.IsVector() {
				text += strconv.Itoa(t.Len)
			}
			return Type{Text: text, Number: t, Unsigned: s.unsigned}
		}
	}
	return Type{}
}

// cutNumberType reads a type such as "uchar4" from the start of text.
func cutNumberType(text string) (t Type, rest string, ok bool) {
	for _, s := range scalarTypes {
		if rest, ok := strings.CutPrefix(text, s.text); ok && s.number != nil {
			lanes, rest := cutLanes(rest)
			return numberType(shaped(s.number, lanes), s.unsigned), rest, true
		}
	}
	return Type{}, text, false
}

// cutLanes reads a vector length from the start of text. Where there is none, it is 1.
func cutLanes(text string) (lanes int, rest string) {
	for _, n := range [...]int{2, 3, 4, 8, 16} {
		if rest, ok := strings.CutPrefix(text, strconv.Itoa(n)); ok {
			return n, rest
		}
	}
	return 1, text
}

func shaped(scalar *ir.Type, lanes int) *ir.Type {
	if lanes == 1 {
		return scalar
	}
	return ir.VectorType(scalar, lanes)
}
