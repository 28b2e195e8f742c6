package launch

import (
	"encoding/json"
	"maps"
	"slices"
)

// MaxBindings bounds a draw's bindings.
const MaxBindings = 1024

// Binding is a resource under the set and the number that a shader for Vulkan knows it by.
type Binding struct {
	// Binding is Unbound for a buffer that is reached only by its address. Element is an index in an array of descriptors.
	Set, Binding, Element int
	// Name, unless it is empty, stands for Set and Binding, which is then Unbound.
	Name string
	// It holds a buffer, or else a texture, a sampler or both.
	Buffer  Arg
	Texture *Texture
	Sampler *TextureSampler
	// Addresses are written over the buffer's data.
	Addresses []Address
}

// Unbound stands in the place of a binding's number.
const Unbound = -1

// Address puts the address of the buffer of Draw.Bindings[Of] into the eight bytes at Offset.
type Address struct{ Offset, Of int }

// without is the object f less some keys, which it returns too.
func (f field) without(keys ...string) (rest field, taken map[string]field) {
	members := f.members()
	taken = map[string]field{}
	for _, key := range keys {
		taken[key] = field{f.path + "." + key, members[key]}
	}
	maps.DeleteFunc(members, func(key string, _ json.RawMessage) bool { return slices.Contains(keys, key) })
	rest.path = f.path
	if len(members) > 0 {
		// The members have been parsed, so they can be written.
		rest.raw, _ = json.Marshal(members)
	}
	return rest, taken
}

// binding reads one, and takes its bytes from room.
func (f field) binding(room *int) Binding {
	resource, fields := f.without("name", "set", "binding", "element", "sampler", "addresses")
	optional := func(key string) int {
		if !fields[key].given() {
			return 0
		}
		return fields[key].integer(0, maxID)
	}
	b := Binding{Set: optional("set"), Binding: optional("binding"), Element: optional("element")}
	b.Sampler = fields["sampler"].textureSampler()
	switch {
	case resource.has("image"):
		b.Texture = resource.texture(room)
	case b.Sampler != nil && resource.given():
		fields["sampler"].fail("goes with a texture, or stands alone, but this is a buffer")
	case b.Sampler == nil && !resource.given():
		f.fail(`needs a buffer's "type" and "data", a texture's "image", or a "sampler"`)
	default:
		b.Buffer = resource.drawBuffer(room)
	}
	b.Addresses = fields["addresses"].addresses(b.Buffer)
	if name := fields["name"]; name.given() {
		name.decode(&b.Name, "the name of a resource")
		if b.Name == "" || fields["set"].given() || fields["binding"].given() {
			name.fail(`must name a resource, in place of "set" and "binding"`)
		}
		b.Binding = Unbound
	} else if !fields["binding"].given() {
		if b.Buffer.Kind != Buffer || fields["set"].given() || fields["element"].given() {
			fields["binding"].fail("is missing")
		}
		b.Binding = Unbound
	}
	return b
}

func (f field) addresses(in Arg) []Address {
	const addressBytes = 8
	if f.given() && len(in.Data) < addressBytes {
		f.fail("needs a buffer of at least %d bytes to write an address into", addressBytes)
	}
	return each(f, MaxBindings, func(f field) Address {
		fields := f.object("offset", "of")
		return Address{fields["offset"].integer(0, len(in.Data)-addressBytes), fields["of"].integer(0, MaxBindings-1)}
	})
}

// parseBindings reads a draw's bindings and its push constants.
func (d *Draw) parseBindings(list, pushed field, room *int) {
	d.Bindings = each(list, MaxBindings, func(f field) Binding { return f.binding(room) })
	checkAddresses := func(holder field, addresses []Address) {
		for i, a := range addresses {
			if a.Of >= len(d.Bindings) || d.Bindings[a.Of].Buffer.Kind != Buffer {
				field{path: holder.path + ".addresses"}.element(i, nil).fail("bindings[%d] is no buffer", a.Of)
			}
		}
	}
	if pushed.given() {
		buffer, fields := pushed.without("addresses")
		if !buffer.given() {
			pushed.fail(`needs "type", and "data" or "count"`)
		}
		d.PushConstants = buffer.drawBuffer(room)
		d.PushAddresses = fields["addresses"].addresses(d.PushConstants)
		checkAddresses(pushed, d.PushAddresses)
	}
	first := map[[4]int]int{}
	for i, b := range d.Bindings {
		checkAddresses(list.element(i, nil), b.Addresses)
		// A sampler may be given apart from the texture that it shares a binding with.
		for part, isGiven := range [...]bool{b.Texture != nil || b.Sampler == nil, b.Sampler != nil} {
			if !isGiven || b.Binding == Unbound {
				continue
			}
			place := [4]int{b.Set, b.Binding, b.Element, part}
			if earlier, isTaken := first[place]; isTaken {
				list.element(i, nil).fail("has the same set, binding and element as bindings[%d]", earlier)
			}
			first[place] = i
		}
	}
}

// DefaultSampler is that of a texture which a binding gives without one.
func DefaultSampler() *TextureSampler { return field{raw: []byte("{}")}.textureSampler() }
