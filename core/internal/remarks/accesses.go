package remarks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/report"
)

// The same figures as the profile's, where docs/profile.md has their sources.
const (
	lineBytes = 64
	banks     = 16
	bankBytes = 4
)

// record is a block's loads, or its stores, that walk one buffer at one stride. They are taken to be of neighbouring
// bytes, such as a struct's members, which share their cache lines and often one message.
type record struct {
	block  *ir.Block
	op     ir.Op
	object *ir.Value
	stride stride
}

// explainAccesses finds the loads and stores whose neighbouring channels lie far apart.
func (f *finder) explainAccesses(kernel *ir.Func, groupSize [3]int) {
	strides := findStrides(kernel, groupSize)
	if strides == nil {
		return
	}
	var accesses []*ir.Value
	bytesOf := map[record]int64{}
	for v := range kernel.Instructions {
		if v.Op == ir.OpLoad || v.Op == ir.OpStore {
			accesses = append(accesses, v)
			bytesOf[strides.recordOf(v)] += accessBytes(v)
		}
	}
	for _, v := range accesses {
		pointer := addressOf(v)
		switch s := strides.of(pointer); pointer.Type.Space {
		case ir.GlobalSpace, ir.ConstantSpace:
			f.explainCoalescing(v, s, bytesOf[strides.recordOf(v)], strides.dimension)
		case ir.LocalSpace:
			f.explainConflicts(v, s)
		}
	}
}

func (f *finder) explainCoalescing(access *ir.Value, s stride, used, dimension int64) {
	var distance string
	switch apart := abs(s.by); {
	case s.kind == scaled:
		distance = "a multiple of a run-time value"
	case s.kind == constant && apart >= 2*min(used, lineBytes/2) && apart > accessBytes(access):
		distance = fmt.Sprintf("%d bytes", apart)
	default:
		return
	}
	f.add(access.Pos,
		fmt.Sprintf("%s is not coalesced: neighbouring %s are %s apart", f.describe(access), itemsOf(access), distance),
		fmt.Sprintf("memory moves in cache lines of %d bytes: let the ID in dimension %d step through adjacent elements",
			lineBytes, dimension))
}

func (f *finder) explainConflicts(access *ir.Value, s stride) {
	if s.kind != constant || s.by == 0 || s.by%bankBytes != 0 {
		return
	}
	// Sixteen channels at a stride of n dwords share their banks in groups of gcd(n, 16).
	dwords := abs(s.by) / bankBytes
	sharing := min(dwords&-dwords, banks)
	least := (accessBytes(access) + bankBytes - 1) / bankBytes
	if sharing >= 2*least {
		f.add(access.Pos,
			fmt.Sprintf("%s has bank conflicts: neighbouring %s are %d bytes apart, so %d of %d use the same bank",
				f.describe(access), itemsOf(access), abs(s.by), sharing, banks),
			"make the distance an odd number of dwords, as by adding an element to each row")
	}
}

// nameBuffers gives the shaders' own names for the parameters that bind-buffers has made. layout may be nil.
func nameBuffers(layout *report.PipelineLayout) map[string]string {
	names := map[string]string{}
	for i := 0; layout != nil && i < len(layout.Bindings); i++ {
		switch b := &layout.Bindings[i]; b.Kind {
		case report.StorageBuffer:
			names[fmt.Sprint("buffer", b.Slot)] = cmp.Or(b.Name, b.Type)
		case report.UniformBuffer:
			names[fmt.Sprint("cb", b.Slot)] = cmp.Or(b.Name, b.Type)
		}
	}
	return names
}

// itemsOf is the language's word for those that make an access.
func itemsOf(access *ir.Value) string {
	if access.Block.Func.IsShader() {
		return "invocations"
	}
	return "work-items"
}

func addressOf(access *ir.Value) *ir.Value {
	if access.Op == ir.OpStore {
		return access.Args[1]
	}
	return access.Args[0]
}

func accessBytes(access *ir.Value) int64 {
	if access.Op == ir.OpStore {
		return int64(access.Args[0].Type.StoreSize())
	}
	return int64(access.Type.StoreSize())
}

func (s *strides) recordOf(access *ir.Value) record {
	pointer := addressOf(access)
	return record{access.Block, access.Op, objectOf(pointer), s.of(pointer)}
}

// objectOf follows a pointer back to what it was made from.
func objectOf(pointer *ir.Value) *ir.Value {
	for pointer.Op == ir.OpGetElementPtr || pointer.Op == ir.OpAddrSpaceCast {
		pointer = pointer.Args[0]
	}
	return pointer
}

func (f *finder) describe(access *ir.Value) string {
	kind, preposition := "this load", " from "
	if access.Op == ir.OpStore {
		kind, preposition = "this store", " to "
	}
	name := ""
	switch object := objectOf(addressOf(access)); object.Op {
	case ir.OpParam:
		name = cmp.Or(f.bufferNames[object.Name], object.Name)
	case ir.OpGlobal:
		// Clang puts the kernel's name before that of a local array.
		name = strings.TrimPrefix(object.Global().Name, access.Block.Func.Name+".")
	}
	if name == "" {
		return kind
	}
	return kind + preposition + name
}
