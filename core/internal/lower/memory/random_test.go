package memory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Loads and stores of all types crowd into a few bytes, so that they merge, split and overlap.
func TestRandomAccessesMoveTheRightBytes(t *testing.T) {
	for seed := range 240 {
		source, a, b := randomAccesses(rand.New(rand.NewPCG(uint64(seed), 1)))
		expect(t, source, configurations[seed%len(configurations)], 1, a, b)
	}
}

var accessTypes = []struct {
	elem        string
	size, lanes int
}{
	{"i32", 4, 1}, {"i8", 1, 1}, {"i16", 2, 1}, {"float", 4, 1}, {"i64", 8, 1}, {"i8", 1, 2}, {"i8", 1, 3}, {"i8", 1, 4},
	{"i16", 2, 3}, {"half", 2, 2}, {"float", 4, 3}, {"double", 8, 2}, {"i8", 1, 16}, {"i32", 4, 8},
}

// With n = 1, %alias is 4 bytes into %b and %flat is %b, though the compiler can know neither.
const randomPrologue = signature + ` {
  %own = alloca [64 x i8], align 4
  %alias = getelementptr i32, ptr addrspace(1) %b, i32 %n
  %first = icmp eq i32 %n, 0
  %flat = select i1 %first, ptr addrspace(1) %a, ptr addrspace(1) %b
  %initial = load <16 x i32>, ptr addrspace(1) %b, align 4
  store <16 x i32> %initial, ptr %own, align 4
  store <16 x i32> %initial, ptr addrspace(3) %l, align 4
`

const randomEpilogue = `  %private = load <16 x i32>, ptr %own, align 4
  %local = load <16 x i32>, ptr addrspace(3) %l, align 4
  %out = getelementptr i8, ptr addrspace(1) %a, i32 128
  %out2 = getelementptr i8, ptr addrspace(1) %a, i32 192
  store <16 x i32> %private, ptr addrspace(1) %out, align 4
  store <16 x i32> %local, ptr addrspace(1) %out2, align 4
  ret void
}`

// operand is a typed name, and the bytes that it points to or holds.
type operand struct {
	typ, name string
	bytes     []byte
}

// randomAccesses writes a kernel, and works out what it leaves in its buffers.
func randomAccesses(r *rand.Rand) (source string, a, b []byte) {
	const global = "ptr addrspace(1)"
	a, b = counting(0), counting(128)
	private, local := counting(128)[:64], counting(128)[:64]
	bases := []operand{
		{global, "%a", a}, {global, "%b", b}, {global, "%alias", b[4:]}, {global, "%flat", b},
		{"ptr addrspace(3)", "%l", local}, {"ptr", "%own", private},
	}
	r.Shuffle(len(bases), func(i, j int) { bases[i], bases[j] = bases[j], bases[i] })
	bases, types := bases[:1+r.IntN(3)], accessTypes[:1+r.IntN(len(accessTypes))]
	var text strings.Builder
	var loaded []operand
	for i := range 24 {
		base, offset := bases[r.IntN(len(bases))], r.IntN(6)<<r.IntN(3)
		align := min((offset|4)&-(offset|4), 1<<r.IntN(5))
		fmt.Fprintf(&text, "  %%p%d = getelementptr i8, %s %s, i32 %d\n", i, base.typ, base.name, offset)
		if len(loaded) > 0 && r.IntN(2) == 0 {
			value := loaded[r.IntN(len(loaded))]
			fmt.Fprintf(&text, "  store %s %s, %s %%p%d, align %d\n", value.typ, value.name, base.typ, i, align)
			copy(base.bytes[offset:], value.bytes)
			continue
		}
		t := types[r.IntN(len(types))]
		value := operand{t.elem, fmt.Sprintf("%%v%d", i), slices.Clone(base.bytes[offset:][:t.size*t.lanes])}
		if t.lanes > 1 {
			value.typ = fmt.Sprintf("<%d x %s>", t.lanes, t.elem)
		}
		fmt.Fprintf(&text, "  %s = load %s, %s %%p%d, align %d\n", value.name, value.typ, base.typ, i, align)
		if lane := r.IntN(t.lanes); t.lanes > 1 && r.IntN(3) == 0 {
			fmt.Fprintf(&text, "  %s.lane = extractelement %s %[1]s, i32 %[3]d\n", value.name, value.typ, lane)
			value = operand{t.elem, value.name + ".lane", value.bytes[lane*t.size:][:t.size]}
		}
		loaded = append(loaded, value)
	}
	copy(a[128:], private)
	copy(a[192:], local)
	return randomPrologue + text.String() + randomEpilogue, a, b
}
