package translate

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// binding is a variable that a descriptor or the push constants stand behind. Those that name one binding share
// one record.
type binding struct {
	*report.Binding
	id    spirv.ID
	block *typ
	// index is that of the record among the layout's.
	index int
	// spare counts the slots after an array without a length. They stay empty, so that an index beyond its room is a fault.
	spare int
}

const (
	// The address spaces of the dialect's first constant buffer and first writable one.
	firstResourceSpace = 1 << 16
	firstWritableSpace = 2 << 16
	// unsizedCount is the room of an array of descriptors that has no length.
	unsizedCount = 16
	maxSlots     = 4096
	// runtimeBytes bounds the dialect's runtime values.
	runtimeBytes = 1024
	maxPushBytes = 4096
)

// innermost gives the element of an array of descriptors, and how many of those it has.
func innermost(y *typ) (elem *typ, count uint64) {
	for count = 1; y.kind == arrayKind; y = y.elem {
		count = min(count*min(cmp.Or(y.length, unsizedCount), maxSlots+1), maxSlots+1)
	}
	return y, count
}

func (t *translator) descriptorVariable(pointer, object *typ) {
	id, class := t.inst.Result, t.inst.Args[0]
	elem, count := innermost(object)
	b := &binding{Binding: &report.Binding{Name: t.names[id], Count: int(count), Slot: -1, SamplerSlot: -1}, id: id}
	if object.kind == arrayKind && object.length == 0 {
		b.spare = b.Count / unsizedCount
	}
	switch {
	case class == spirv.StorageClassUniformConstant:
		t.imageBinding(b.Binding, elem)
	case class == spirv.StorageClassPushConstant:
		t.need(elem == object, "one block of push constants, and no array")
		b.Kind = report.PushConstants
	case class == spirv.StorageClassStorageBuffer || t.has(elem.id, spirv.DecorationBufferBlock):
		b.Kind = report.StorageBuffer
	default:
		b.Kind = report.UniformBuffer
	}
	if class != spirv.StorageClassUniformConstant {
		b.block, b.Type = elem, t.names[elem.id]
	}
	if set, isStated := t.decoration(id, spirv.DecorationDescriptorSet); isStated && b.Kind != report.PushConstants {
		b.Set = int(set[0])
	}
	number, isBound := t.decoration(id, spirv.DecorationBinding)
	t.need(isBound || b.Kind == report.PushConstants, "the decoration Binding")
	if b.Kind != report.PushConstants {
		b.Binding.Binding = int(number[0])
	}
	t.bindings = append(t.bindings, b)
	t.setConstant(&value{typ: pointer, at: descriptors{b, object, word(0)}.settled(t)})
}

// descriptors is a reference to the elements of a binding from first on.
type descriptors struct {
	binding *binding
	typ     *typ
	first   *value
}

// settled gives the block itself once no array is left.
func (d descriptors) settled(t *translator) reference {
	b := d.binding
	if d.typ != b.block {
		return d
	}
	how := access{isVolatile: t.has(b.id, spirv.DecorationVolatile), isCoherent: t.has(b.id, spirv.DecorationCoherent)}
	return place{typ: d.typ, binding: b, element: d.first, align: blockAlign}.accessed(how)
}

func (d descriptors) member(t *translator, index *value) reference {
	index, each := t.descriptorIndex(d.typ, index)
	return descriptors{d.binding, d.typ.elem, t.offsetBy(d.first, index, each)}.settled(t)
}

// descriptorIndex checks an index into an array of descriptors, and counts the slots of each element.
func (t *translator) descriptorIndex(array *typ, index *value) (checked *value, each uint64) {
	t.need(array.kind == arrayKind, "no index into an image or a sampler")
	switch room := cmp.Or(array.length, unsizedCount); {
	case index.isNumber && index.bits >= room:
		t.fail("this array has room for %d descriptors, and none with the index %d", room, index.signed())
	case !index.isNumber && array.length == 0:
		index = t.llvm("umin", t.resize("zext", index, wordType), word(unsizedCount))
	}
	_, each = innermost(array.elem)
	return index, each
}

// offsetBy is base + index*step, as a constant if it can be.
func (t *translator) offsetBy(base, index *value, step uint64) *value {
	index = t.resize("zext", index, wordType)
	switch {
	case base.isNumber && index.isNumber:
		return word(uint32(base.bits + index.bits*step))
	case step != 1:
		index = t.binary("mul", index, word(uint32(step)))
	}
	if base.isNumber && base.bits == 0 {
		return index
	}
	return t.binary("add", index, base)
}

func (d descriptors) address(t *translator) *value {
	b := d.binding
	t.need(b.block == nil, "one buffer, and not an array of them")
	descriptor, _ := innermost(d.typ)
	slots := slices.DeleteFunc([]int{b.Slot, b.SamplerSlot}, func(slot int) bool { return slot < 0 })
	slot := func(i int) *value { return t.offsetBy(word(uint32(slots[i])), d.first, 1) }
	if descriptor.kind == vectorKind && d.first.isNumber {
		return t.composite(descriptor, []*value{slot(0), slot(1)})
	}
	return t.compose(descriptor, slot)
}

func (d descriptors) load(t *translator) *value { return handles{d.typ, d.address(t)}.load(t) }

func (d descriptors) store(t *translator, v *value) { handles{}.store(t, v) }

// handles is a reference to images or samplers of which only the first one's slot is known.
type handles struct {
	typ   *typ
	first *value
}

func (h handles) member(t *translator, index *value) reference {
	index, each := t.descriptorIndex(h.typ, index)
	next := t.compose(h.first.typ, func(i int) *value { return t.offsetBy(t.part(h.first, i), index, each) })
	return handles{h.typ.elem, next}
}

func (h handles) address(*translator) *value { return h.first }

// load recurses as deep as the arrays nest.
func (h handles) load(t *translator) *value {
	if h.typ.kind != arrayKind {
		return h.first
	}
	return t.compose(h.typ, func(i int) *value { return h.member(t, word(uint32(i))).load(t) })
}

func (handles) store(t *translator, _ *value) { t.fail("%s cannot write to a descriptor", t.inst.Op) }

// assignSlots numbers the resources that the shaders use, in the order of their sets and bindings.
func (t *translator) assignSlots() {
	isLast := func(b *binding) int { return int(bit(b.Kind == report.PushConstants)) }
	order := func(a, b *binding) int {
		return cmp.Or(isLast(a)-isLast(b), a.Set-b.Set, a.Binding.Binding-b.Binding.Binding, cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortStableFunc(t.bindings, order)
	var distinct []*binding
	for _, b := range t.bindings {
		t.inst = t.m.Definition(b.id)
		users := t.usersOf(b.id)
		if users == nil {
			continue
		}
		if b.block != nil {
			t.describeBlock(b)
		}
		if len(distinct) == 0 || order(distinct[len(distinct)-1], b) != 0 {
			distinct = append(distinct, b)
		}
		b.index = len(distinct) - 1
		b.share(distinct[b.index].Binding, users)
		distinct[b.index].spare = max(distinct[b.index].spare, b.spare)
	}
	var constantBuffers, buffers, textures, samplers int
	for _, b := range distinct {
		t.inst = t.m.Definition(b.id)
		take := func(taken *int) int {
			first := *taken
			*taken += b.Count + b.spare
			if *taken > maxSlots {
				t.fail("a module may use at most %d descriptors of one kind", maxSlots)
			}
			return first
		}
		switch b.Kind {
		case report.UniformBuffer:
			b.Slot = take(&constantBuffers)
		case report.StorageBuffer:
			b.Slot = take(&buffers)
		case report.SampledImage, report.StorageImage:
			b.Slot = take(&textures)
		case report.Sampler:
			b.SamplerSlot = take(&samplers)
		case report.CombinedSampler:
			b.Slot, b.SamplerSlot = take(&textures), take(&samplers)
		case report.PushConstants:
			if b.Size > maxPushBytes {
				t.fail("push constants may have at most %d bytes, and these have %d", maxPushBytes, b.Size)
			}
			t.driverBytes = b.Size
		}
		if textures > sampling.MaxTextures || samplers > sampling.MaxSamplers {
			t.fail("a module may use at most %d images and %d samplers", sampling.MaxTextures, sampling.MaxSamplers)
		}
		t.layout.Bindings, t.spareOf = append(t.layout.Bindings, *b.Binding), append(t.spareOf, b.spare)
	}
	t.layout.DriverBuffer = constantBuffers
}

// usersOf names the entry points that use a variable.
func (t *translator) usersOf(id spirv.ID) (names []string) {
	for _, e := range t.shaders {
		if _, isUsed := slices.BinarySearch(e.uses, id); isUsed {
			names = append(names, e.name)
		}
	}
	t.spend(len(t.shaders))
	return names
}

// share makes b another view of a binding, which must then be large enough for both.
func (b *binding) share(record *report.Binding, users []string) {
	record.Count, record.Size = max(record.Count, b.Count), max(record.Size, b.Size)
	for _, member := range b.Members {
		// Each stage declares the push constants that it reads.
		isKnown := func(known report.Member) bool { return known.Offset == member.Offset }
		if b.Kind == report.PushConstants && !slices.ContainsFunc(record.Members, isKnown) {
			record.Members = append(record.Members, member)
		}
	}
	for _, user := range users {
		if !slices.Contains(record.Shaders, user) {
			record.Shaders = append(record.Shaders, user)
		}
	}
	b.Binding = record
}

// spaceOf is the address space of one of a binding's buffers.
func (t *translator) spaceOf(b *binding, element int) int {
	switch b.Kind {
	case report.PushConstants:
		return firstResourceSpace + t.layout.DriverBuffer
	case report.UniformBuffer:
		return firstResourceSpace + b.Slot + element
	}
	return firstWritableSpace + b.Slot + element
}

// driverValue reads one of a list of values, to which it gives room after the push constants. b may be nil.
func (t *translator) driverValue(kind report.DriverValueKind, b *binding, index *value, y *typ) *value {
	wanted, count := report.DriverValue{Kind: kind, Binding: -1}, 3
	if b != nil {
		wanted.Binding, count = b.index, b.Count+t.spareOf[b.index]
	}
	offset, isPlaced := t.driverOffsets[wanted]
	if !isPlaced {
		offset = (t.driverBytes + int(y.size) - 1) &^ int(y.size-1)
		t.driverOffsets[wanted], t.driverBytes = offset, offset+count*int(y.size)
		wanted.Offset = offset
		t.layout.DriverValues = append(t.layout.DriverValues, wanted)
	}
	constants := &binding{Binding: &report.Binding{Kind: report.PushConstants}}
	return place{typ: y, binding: constants, element: word(0), offset: int64(offset)}.advanced(t, index, y.size).load(t)
}

// isRuntimeValue reports whether a scalar at this offset lies among the runtime values, and is aligned there.
func isRuntimeValue(offset int64, y *typ) bool {
	size := int64(y.size)
	isWhole := y.kind == pointerKind || int64(y.format.Bits) == 8*size && size&(size-1) == 0 && size <= 8
	return isWhole && offset >= 0 && offset+size <= runtimeBytes && offset%min(size, 4) == 0
}

// runtimeValue reads a scalar, which is in a register when the thread starts.
func (t *translator) runtimeValue(offset int64, y *typ) *value {
	dword := word(uint32(offset / 4))
	switch {
	case y.kind == pointerKind:
		return t.cast("inttoptr", t.genISA(longType, "RuntimeValue", dword), y)
	case y.size >= 4:
		return t.genISA(y, "RuntimeValue", dword)
	}
	shifted := t.binary("lshr", t.genISA(wordType, "RuntimeValue", dword), word(uint32(offset%4*8)))
	return t.cast("bitcast", t.cast("trunc", shifted, integerOf(y.format.Bits)), y)
}
