package translate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// maxMembers bounds those that are described of one block.
const maxMembers = 4096

func (t *translator) describeBlock(b *binding) {
	start := place{}.at(b.block)
	b.Size = int(min(t.extent(start), maxTypeBytes))
	t.describeMembers(b, start, "", nil)
}

// describeMembers recurses as deep as the type nests.
func (t *translator) describeMembers(b *binding, p place, name string, arrays []report.Array) {
	t.spend(1 + len(name))
	switch y := p.typ; {
	case len(b.Members) == maxMembers:
	case y.kind == structKind:
		for i := range y.members {
			own := cmp.Or(t.memberNames[memberKey{y.id, uint32(i)}], fmt.Sprint("_", i))
			first := len(b.Members)
			t.describeMembers(b, p.inner(t, word(uint32(i))), strings.TrimPrefix(name+"."+own, "."), arrays)
			if semantic, found := t.memberDecoration(y, i, spirv.DecorationUserSemantic); found {
				t.describeInitialValues(b.Members[first:], semantic)
			}
		}
	case y.kind == arrayKind && !y.isMatrix:
		dimension := report.Array{Length: int(y.length), Stride: int(t.stride(p))}
		t.describeMembers(b, p.inner(t, word(0)), name+"[]", append(slices.Clip(arrays), dimension))
	default:
		member := report.Member{Name: name, Rows: 1, Columns: 1, Offset: int(p.offset), Arrays: arrays}
		if y.isMatrix {
			member.Columns, member.ColumnStride = int(y.length), int(t.stride(p))
			p = p.inner(t, word(0))
		}
		if p.typ.kind == vectorKind {
			member.Rows, member.RowStride = int(p.typ.length), int(t.stride(p))
		}
		member.Scalar = launchType(p.typ.scalar())
		b.Members = append(b.Members, member)
	}
}

// describeInitialValues deals out the numbers of a uniform's initializer to its members. They are in the order of their bytes.
func (t *translator) describeInitialValues(members []report.Member, semantic []uint32) {
	text, _ := spirv.String(semantic)
	text, isInitial := strings.CutPrefix(text, spirv.InitialValues)
	if !isInitial {
		return
	}
	var all []int
	for _, m := range members {
		all = append(all, m.Offsets()...)
		t.checkRoom(8 * len(all))
	}
	slices.Sort(all)
	numbers := strings.Fields(text)
	for i := 0; len(numbers) == len(all) && i < len(members); i++ {
		var own []string
		for _, offset := range members[i].Offsets() {
			rank, _ := slices.BinarySearch(all, offset)
			own = append(own, numbers[rank])
		}
		members[i].Initial = strings.Join(own, " ")
	}
}

// launchType spells a scalar as a launch does.
func launchType(y *typ) string {
	switch {
	case y.kind == pointerKind:
		return "address"
	case y.kind == intKind && !y.format.Signed:
		return "u" + openCLName(y)
	}
	return openCLName(y)
}

// layoutMetadata records the layout for the compiler, whose package graphics reads it back.
func (t *translator) layoutMetadata() string {
	return "!genplay.layout = !{" + t.encode(reflect.ValueOf(t.layout)) + "}\n"
}

// encode writes a struct as a node of its fields, and a slice as a tuple.
func (t *translator) encode(v reflect.Value) string {
	var items []string
	switch v.Kind() {
	case reflect.String:
		return "!" + quote(v.String())
	case reflect.Bool:
		return fmt.Sprint("i1 ", v.Bool())
	case reflect.Int:
		return fmt.Sprint("i64 ", v.Int())
	case reflect.Slice:
		for i := range v.Len() {
			items = append(items, t.encode(v.Index(i)))
		}
		return "!{" + strings.Join(items, ", ") + "}"
	}
	for i := range v.NumField() {
		items = append(items, t.encode(v.Field(i)))
	}
	return t.node("!{%s}", strings.Join(items, ", "))
}
