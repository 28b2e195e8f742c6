package launch

// This file has what a draw gives by the names that a shader in GLSL or SPIR-V uses.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/report"
)

// maxUniformNumbers bounds those that are given for one name.
const maxUniformNumbers = 1 << 16

// Uniform gives numbers to a member of a uniform block or of the push constants. They are still text, since only
// the shader knows their type.
type Uniform struct {
	Name    string
	Numbers []string
}

// uniforms reads them in the order of their names, which puts a whole array before its elements.
func (f field) uniforms() (list []Uniform) {
	if !f.given() {
		return nil
	}
	members := f.members()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value := field{f.path + "." + name, members[name]}
		if !value.given() {
			continue
		}
		// A matrix may be a list of columns, and an array a list of vectors.
		isSeparator := func(r rune) bool { return strings.ContainsRune("[], \t\r\n", r) }
		u := Uniform{name, strings.FieldsFunc(strings.ReplaceAll(string(value.raw), `"`, ""), isSeparator)}
		if len(u.Numbers) == 0 || len(u.Numbers) > maxUniformNumbers || strings.Contains(string(value.raw), "{") {
			value.fail(`must be a number or a list of them, not %.40s; a texture goes in "bindings", with its "name"`, value.raw)
		}
		list = append(list, u)
	}
	return list
}

// BindingName is what a draw may call a binding: its variable, or else its block. One that has no name of its own goes
// by its numbers.
func BindingName(layout *report.PipelineLayout, b *report.Binding) string {
	nameOf := func(b *report.Binding) string {
		if b.Name == "" && len(b.Members) > 0 {
			return b.Type
		}
		return b.Name
	}
	name, holders := nameOf(b), 0
	for i := range layout.Bindings {
		if nameOf(&layout.Bindings[i]) == name {
			holders++
		}
	}
	switch {
	case name != "" && holders == 1:
		return name
	case b.Kind == report.PushConstants:
		return string(b.Kind)
	}
	return fmt.Sprintf("set %d, binding %d", b.Set, b.Binding)
}

// HasUniforms reports whether a draw may give a binding's members by their names.
func HasUniforms(b *report.Binding) bool {
	return b.Kind == report.PushConstants || b.Kind == report.UniformBuffer && b.Count == 1
}

// UniformName is how the shader's code names a member, with empty brackets for its arrays: "scene.lights[].color".
func UniformName(layout *report.PipelineLayout, b *report.Binding, m *report.Member) string {
	// SPIR-V without names has only the numbers of members.
	isNameless := strings.HasPrefix(m.Name, "_") && len(m.Name) > 1 && '0' <= m.Name[1] && m.Name[1] <= '9'
	if b.Name == "" && !isNameless {
		return m.Name
	}
	return cmp.Or(b.Name, BindingName(layout, b)) + "." + m.Name
}

// Select gives the part of a member that a uniform's name means, if it means any. The name may leave out the brackets,
// or have indices in the first few.
func (u Uniform) Select(name string, m report.Member) (part report.Member, found bool) {
	wanted := u.Name
	for len(m.Arrays) > 0 {
		before, after, _ := strings.Cut(name, "[]")
		rest, isIndexed := strings.CutPrefix(wanted, before+"[")
		digits, rest, _ := strings.Cut(rest, "]")
		index, err := strconv.Atoi(digits)
		if !isIndexed || err != nil || index < 0 || index >= m.Arrays[0].Length {
			break
		}
		m.Offset += index * m.Arrays[0].Stride
		m.Arrays, name, wanted = m.Arrays[1:], after, rest
	}
	return m, strings.ReplaceAll(name, "[]", "") == strings.ReplaceAll(wanted, "[]", "")
}

// ScalarOf is the type of a member's numbers.
func ScalarOf(m *report.Member) Type {
	if t, known := LookupType(m.Scalar); known {
		return t
	}
	return ULong // an address
}

// Write puts the numbers into a member of a block. Too few are repeated, as one matrix may be for a whole array of them.
// As in a constructor of GLSL, one number for a matrix is its diagonal.
func (u Uniform) Write(block []byte, m *report.Member) error {
	offsets, t := m.Offsets(), ScalarOf(m)
	numbers := u.Numbers
	if m.Columns > 1 && len(numbers) == 1 {
		numbers = slices.Repeat([]string{"0"}, m.Columns*m.Rows)
		for i := range min(m.Columns, m.Rows) {
			numbers[i*m.Rows+i] = u.Numbers[0]
		}
	}
	fits := len(numbers) == 1 || len(numbers)%(m.Columns*m.Rows) == 0
	if len(numbers) == 0 || len(numbers) > len(offsets) || !fits {
		return fmt.Errorf("is a %s, and has %d numbers", m.TypeName(), len(numbers))
	}
	for i, offset := range offsets {
		text := numbers[i%len(numbers)]
		if truth := slices.Index([]string{"false", "true"}, text); truth >= 0 {
			text = strconv.Itoa(truth)
		}
		bits, err := t.Parse(text)
		if err != nil {
			return err
		}
		if offset < 0 || offset+t.Size() > len(block) {
			return fmt.Errorf("lies beyond the %d bytes of its buffer", len(block))
		}
		copy(block[offset:], t.Append(nil, bits)[:t.Size()])
	}
	return nil
}
