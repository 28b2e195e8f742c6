package interp

// A shader's buffers are objects as a kernel's are. If it came from SPIR-V, its layout has the names of their members.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// declareBindings names the buffers as the shaders do.
func (p *pipeline) declareBindings() {
	for i := 0; p.Layout != nil && i < len(p.Layout.Bindings); i++ {
		b := &p.Layout.Bindings[i]
		for element := range b.Count {
			var block *launch.Block
			switch b.Kind {
			case report.StorageBuffer:
				block, _ = p.resources.Buffer(b.Slot + element)
			case report.UniformBuffer:
				block, _ = p.resources.ConstantBuffer(b.Slot + element)
			case report.PushConstants:
				block, _ = p.resources.ConstantBuffer(p.Layout.DriverBuffer)
			}
			if block == nil {
				continue
			}
			name := cmp.Or(b.Name, b.Type, block.Name)
			if b.Count > 1 {
				name = fmt.Sprintf("%s[%d]", name, element)
			}
			o := p.globalAt(block.Base)
			o.declaration = p.checker.newVariable(name, nil, 0)
			o.binding = b
			if b.Kind != report.StorageBuffer {
				o.region = nil
			}
		}
	}
}

// blockOf gives the buffer that a pointer's type names, or nil if the checks leave it alone: in the dialect, a
// constant buffer is zeros past its end.
func (in *invocation) blockOf(v, pointer *ir.Value, write bool) *launch.Block {
	var block *launch.Block
	switch r := graphics.ResourceOf(v, pointer); {
	case r.Kind == program.WritableBuffer:
		block, _ = in.resources.Buffer(r.Number)
	case r.Kind == program.ConstantBuffer && !write && in.Layout != nil:
		block, _ = in.resources.ConstantBuffer(r.Number)
	}
	return block
}

// buffer returns the bytes at an offset in the buffer that a pointer's type names.
func (it *item) buffer(v, pointer *ir.Value, offset uint64, size int, write bool) []byte {
	if it.checker == nil {
		return it.stage.buffer(v, pointer, offset, size, write)
	}
	block := it.stage.blockOf(v, pointer, write)
	if block == nil || it.isHelper() {
		data := it.stage.buffer(v, pointer, offset, size, write)
		it.checker.touched = append(it.checker.touched, place{data: data, write: write})
		return data
	}
	// However wild an offset is, the address must stay in the block's slot.
	const farthest = slotMiddle / 2
	return it.checkedBytes(block.Base+uint64(min(max(int64(offset), -farthest), farthest)), size, write)
}

// memberName is how the shader writes a member of the block, with a pair of brackets for each of its arrays.
func (v *declaration) memberName(m *report.Member) string {
	if v.binding.Name == "" {
		return m.Name
	}
	return v.name + "." + m.Name
}

func endsWithTheBuffer(m *report.Member) bool { return len(m.Arrays) > 0 && m.Arrays[0].Length == 0 }

// memberAt names what lies at an offset of a block, as in "lights[2].color". It gives nil for padding.
func (v *declaration) memberAt(offset int) (found *report.Member, text string) {
	for i := range v.binding.Members {
		m := &v.binding.Members[i]
		text, within := v.memberName(m), offset-m.Offset
		for _, array := range m.Arrays {
			index := within / max(array.Stride, 1)
			if within < 0 || array.Length > 0 && index >= array.Length {
				within = -1
				break
			}
			text, within = strings.Replace(text, "[]", fmt.Sprintf("[%d]", index), 1), within-index*array.Stride
		}
		if lastScalar := (m.Columns-1)*m.ColumnStride + (m.Rows-1)*m.RowStride; 0 <= within && within <= lastScalar {
			return m, text
		}
	}
	return nil, fmt.Sprintf("byte %d of %s", offset, v.name)
}

// describeStrayMember is empty if the offset is no member's.
func (o *object) describeStrayMember(offset int) string {
	m, text := o.memberAt(offset)
	switch {
	case m == nil:
		return ""
	case !endsWithTheBuffer(m):
		return fmt.Sprintf("%s, but the buffer of %s has only %d bytes", text, o.name, o.size)
	}
	start := m.Offset
	for i := range o.binding.Members {
		if other := &o.binding.Members[i]; endsWithTheBuffer(other) {
			start = min(start, other.Offset)
		}
	}
	array, _, _ := strings.Cut(o.memberName(m), "[]")
	return fmt.Sprintf("%s, but %s has %s", text, array, countElements(max(o.size-start, 0)/max(m.Arrays[0].Stride, 1)))
}

// isLaidOutArray reports whether t is how the front end for SPIR-V spells an array in a block: so many strides of bytes.
func isLaidOutArray(t *ir.Type) bool {
	return t.Kind == ir.ArrayKind && t.Elem.Kind == ir.ArrayKind && t.Elem.Elem == ir.I8
}

// arrayLike names the block's array of this shape, if it has just one.
func (v *declaration) arrayLike(shape report.Array) string {
	var names []string
	for i := range v.binding.Members {
		m := &v.binding.Members[i]
		pieces := strings.Split(v.memberName(m), "[]")
		for depth, array := range m.Arrays {
			if array == shape && depth < len(pieces) {
				names = append(names, strings.Join(pieces[:depth+1], "[]"))
			}
		}
	}
	names = slices.Compact(names)
	if len(names) == 1 {
		return names[0]
	}
	return "an array within " + v.name
}

// checkMemberSubscript is for an index that is outside an array in a binding, and reports whether v has such an array.
func (it *item) checkMemberSubscript(v *ir.Value, base uint64, index int64) bool {
	t := v.ElemType()
	if it.stage == nil || len(v.Args) != 3 || !isLaidOutArray(t) {
		return false
	}
	if graphics.IsResource(v.Type) {
		base = cmp.Or(it.stage.blockOf(v, v, false), &launch.Block{}).Base
	}
	o := it.globalAt(base)
	if o == nil || o.binding == nil {
		return false
	}
	c, pos := it.checker, it.position()
	if c.isNew(check.OutOfBounds, pos, diag.Pos{}, o.declaration) {
		message := fmt.Sprintf("out of bounds: %s uses the index %d in %s",
			it.spell(), index, o.arrayLike(report.Array{Length: t.Len, Stride: t.Elem.Len}))
		if t.Len > 1 {
			message += ", which has " + countElements(t.Len)
		}
		c.add(check.OutOfBounds, it.who(), pos, diag.Pos{}, message, "")
	}
	return true
}
