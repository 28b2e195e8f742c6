package translate

import "github.com/genplay-dev/genplay/core/internal/spirv"

// A reference is a shader's pointer that is followed here, and not by the compiler: what it leads to is not laid out as
// IR's types are, or is no memory at all.
type reference interface {
	// member follows an index. For a struct that is a constant, and is in range.
	member(t *translator, index *value) reference
	load(t *translator) *value
	store(t *translator, v *value)
}

// addressable is a reference that can also be passed around as a value.
type addressable interface {
	address(t *translator) *value
}

func addReferences(table handlers) {
	table[spirv.OpLoad] = func(t *translator) {
		pointer := t.pointerArg(0)
		t.expectResult(t.pointee(pointer))
		a, _ := t.memoryAccess(t.inst.Args[1:])
		if r := t.referenceOf(pointer, a); r != nil {
			t.setResult(r.load(t))
		} else {
			t.load()
		}
	}
	table[spirv.OpStore] = func(t *translator) {
		pointer := t.pointerArg(0)
		a, _ := t.memoryAccess(t.inst.Args[2:])
		t.storeTo(pointer, t.argOf(1, t.pointee(pointer)), a)
	}
	table[spirv.OpCopyMemory] = func(t *translator) {
		target, source := t.pointerArg(0), t.pointerArg(1)
		written, read := t.copyAccesses(t.inst.Args[2:])
		if t.referenceOf(target, written) == nil && t.referenceOf(source, read) == nil {
			t.copyObject()
			return
		}
		t.storeTo(target, t.expect(t.loadFrom(source, read), t.pointee(target)), written)
	}
	table[spirv.OpCopyObject] = func(t *translator) {
		if v := t.values[t.inst.Args[0]]; v != nil && v.at != nil {
			t.expectResult(t.pointerArg(0).typ)
			t.setReference(v.at)
		} else {
			t.setResult(t.argOf(0, t.resultType()))
		}
	}
	for _, op := range []spirv.Op{spirv.OpAccessChain, spirv.OpInBoundsAccessChain} {
		table[op] = func(t *translator) { t.followChain(false) }
	}
	for _, op := range []spirv.Op{spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain} {
		table[op] = func(t *translator) { t.followChain(true) }
	}
}

// pointerArg is an operand that is a pointer. If it is a reference, it stays one.
func (t *translator) pointerArg(i int) *value {
	if v := t.values[t.inst.Args[i]]; v != nil && v.at != nil && (v.owner == nil || v.owner == t.f) {
		return v
	}
	return t.scalarArg(i, pointerKind)
}

// referenceOf gives nil for a pointer that IR's own instructions can follow.
func (t *translator) referenceOf(pointer *value, a access) reference {
	r := pointer.at
	switch class := pointer.typ.class; {
	case r != nil:
	case class == spirv.StorageClassUniformConstant:
		descriptor, _ := innermost(t.pointee(pointer))
		return handles{pointer.typ.elem, &value{typ: descriptor, ref: pointer.ref}}
	case isLaidOut(class):
		r = place{pointer: pointer}.at(t.pointee(pointer))
	}
	if p, isPlace := r.(place); isPlace {
		return p.accessed(a)
	}
	return r
}

// addressOfReference makes a value of one, at the instruction at hand.
func (t *translator) addressOfReference(v *value) *value {
	r, canBePassed := v.at.(addressable)
	if !canBePassed || t.f == nil {
		t.fail("%s is not supported on %s, which can only be loaded, stored and indexed", t.inst.Op, v.spelling)
	}
	// A phi may name a variable, so its address is made where the function starts.
	wasInPrologue := t.f.isInPrologue
	t.f.isInPrologue = wasInPrologue || v.owner == nil
	address := *r.address(t)
	t.f.isInPrologue = wasInPrologue
	address.typ, address.spelling = v.typ, v.spelling
	return &address
}

func (t *translator) loadFrom(pointer *value, a access) *value {
	if r := t.referenceOf(pointer, a); r != nil {
		return r.load(t)
	}
	return t.temporary(t.pointee(pointer), "load%s %s, %s%s", a.volatile(), pointer.typ.elem, pointer, align(a.alignment))
}

func (t *translator) storeTo(pointer, v *value, a access) {
	switch r := t.referenceOf(pointer, a); {
	case r != nil:
		r.store(t, v)
	case v.typ.kind == arrayKind && !v.typ.isMatrix && v.members != nil && v.ref[0] != '%':
		// glslang copies a table to a variable each time that it indexes it. The compiler sees through such a copy.
		t.copyMemory(pointer, t.tableOfConstant(v), t.sizeOf(v.typ), access{alignment: v.typ.scalarBytes()},
			access{alignment: blockAlign})
	default:
		t.emit("store%s %s, %s%s", a.volatile(), v, pointer, align(a.alignment))
	}
}

// tableOfConstant puts a constant in memory, once.
func (t *translator) tableOfConstant(v *value) *value {
	if t.tables[v.String()] == nil {
		table := &value{typ: pointerTo(v.typ, constantSpace), ref: "@" + identifier(t.symbols.unique("table"))}
		t.write(&t.globalText, "%s = internal addrspace(%d) constant %s, align %d\n", table.ref, constantSpace, v, blockAlign)
		t.tables[v.String()] = table
	}
	return t.tables[v.String()]
}

// setReference makes the instruction at hand stand for r.
func (t *translator) setReference(r reference) {
	id := t.inst.Result
	v := &value{typ: t.resultOf(pointerKind), spelling: t.spell(id), owner: t.f, at: r}
	if t.f.isNamed[id] {
		t.defineAs(t.addressOfReference(v))
		return
	}
	t.values[id] = v
}

func (t *translator) followChain(hasElement bool) {
	base, result := t.pointerArg(0), t.resultOf(pointerKind)
	t.need(result.class == base.typ.class, "a base in the storage class of its result")
	r, y, first := t.referenceOf(base, access{}), t.pointee(base), 1
	if r == nil && !t.reachesComponent(y, hasElement) {
		instructions()[t.inst.Op](t)
		return
	}
	if hasElement {
		p, isPlace := r.(place)
		t.need(isPlace, "a base that leads into a block")
		r, first = p.advanced(t, t.scalarArg(1, intKind), t.pointerStride(base)), 2
	} else if r == nil {
		r = inMemory{base}
	}
	for i := first; i < len(t.inst.Args); i++ {
		index := t.scalarArg(i, intKind)
		if y.kind == cooperativeKind {
			y = y.elem
		} else {
			_, y = t.step(y, index)
		}
		r = r.member(t, index)
	}
	t.need(t.pointee(&value{typ: result}).ir == y.ir, "a pointer to the member that it reaches as its result")
	if plain, isPlain := r.(inMemory); isPlain {
		t.setResult(plain.pointer)
	} else {
		t.setReference(r)
	}
}

// reachesComponent reports whether the access chain at hand leads into a vector of Booleans or a cooperative matrix.
func (t *translator) reachesComponent(y *typ, hasElement bool) bool {
	for i := 1; !hasElement && i < len(t.inst.Args); i++ {
		if y.kind == cooperativeKind || y.kind == vectorKind && y.elem.kind == boolKind {
			return true
		}
		_, y = t.step(y, t.scalarArg(i, intKind))
	}
	return false
}

// inMemory is an ordinary pointer, as a reference.
type inMemory struct{ pointer *value }

func (m inMemory) member(t *translator, index *value) reference {
	y := m.pointer.typ.elem
	if y.kind == cooperativeKind || y.kind == vectorKind && y.elem.kind == boolKind {
		return component{m, index}
	}
	index, member := t.step(y, index)
	pointer := t.shaderPointer(member, m.pointer.typ.class)
	return inMemory{t.temporary(pointer, "getelementptr %s, %s, i32 0, %s", y, m.pointer, index)}
}

func (m inMemory) load(t *translator) *value     { return t.loadFrom(m.pointer, access{}) }
func (m inMemory) store(t *translator, v *value) { t.storeTo(m.pointer, v, access{}) }

// component is a part that has no address in IR: a Boolean in a vector, or an element of a cooperative matrix.
type component struct {
	whole inMemory
	index *value
}

func (c component) member(*translator, *value) reference { return c }

func (c component) load(t *translator) *value {
	whole := c.whole.load(t)
	if whole.typ.kind == cooperativeKind {
		return t.builtIn(whole.typ.elem, builtInName(spirv.OpVectorExtractDynamic), whole, c.index)
	}
	return t.temporary(whole.typ.elem, "extractelement %s, %s", whole, c.index)
}

func (c component) store(t *translator, v *value) {
	if v.typ.kind == boolKind && c.whole.pointer.typ.space == localSpace {
		c.storeSharedBit(t, v)
		return
	}
	whole := c.whole.load(t)
	if whole.typ.kind == cooperativeKind {
		c.whole.store(t, t.builtIn(whole.typ, builtInName(spirv.OpVectorInsertDynamic), whole, v, c.index))
	} else {
		c.whole.store(t, t.temporary(whole.typ, "insertelement %s, %s, %s", whole, v, c.index))
	}
}

// storeSharedBit is atomic: the Booleans of a vector are bits of one byte, and other invocations may be writing the others.
func (c component) storeSharedBit(t *translator, v *value) {
	t.need(c.whole.pointer.typ.elem.length <= 8, "a vector of at most 8 Booleans")
	index := t.resize("zext", c.index, byteType)
	cleared := t.binary("shl", t.cast("zext", t.binary("xor", v, boolean(true)), byteType), index)
	kept, set := t.binary("xor", cleared, t.integerLike(cleared, -1)), t.binary("shl", t.cast("zext", v, byteType), index)
	t.temporary(byteType, "atomicrmw and %s, %s monotonic", c.whole.pointer, kept)
	t.temporary(byteType, "atomicrmw or %s, %s monotonic", c.whole.pointer, set)
}
