package translate

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addMemory(table handlers) {
	table[spirv.OpVariable] = (*translator).localVariable
	table[spirv.OpUntypedVariableKHR] = (*translator).localVariable
	table[spirv.OpVariableLengthArrayINTEL] = (*translator).variableLengthArray
	table[spirv.OpUntypedVariableLengthArrayINTEL] = (*translator).variableLengthArray
	table[spirv.OpSaveMemoryINTEL] = func(t *translator) {
		t.need(t.resultType().ir == "ptr", "a pointer to the storage class Function as its result")
		t.callIntrinsic("llvm.stacksave.p0")
	}
	table[spirv.OpRestoreMemoryINTEL] = func(t *translator) {
		t.need(t.arg(0).typ.ir == "ptr", "the result of an OpSaveMemoryINTEL")
		t.callIntrinsic("llvm.stackrestore.p0", t.arg(0))
	}

	table[spirv.OpLoad] = (*translator).load
	table[spirv.OpStore] = (*translator).store
	table[spirv.OpCopyMemory] = (*translator).copyObject
	table[spirv.OpCopyMemorySized] = (*translator).copyBytes
	table[spirv.OpMaskedGatherINTEL] = (*translator).gather
	table[spirv.OpMaskedScatterINTEL] = (*translator).scatter

	for op, how := range map[spirv.Op]chain{
		spirv.OpAccessChain:            {},
		spirv.OpInBoundsAccessChain:    {inBounds: true},
		spirv.OpPtrAccessChain:         {hasElement: true},
		spirv.OpInBoundsPtrAccessChain: {inBounds: true, hasElement: true},

		spirv.OpUntypedAccessChainKHR:            {untyped: true},
		spirv.OpUntypedInBoundsAccessChainKHR:    {untyped: true, inBounds: true},
		spirv.OpUntypedPtrAccessChainKHR:         {untyped: true, hasElement: true},
		spirv.OpUntypedInBoundsPtrAccessChainKHR: {untyped: true, inBounds: true, hasElement: true},
	} {
		table[op] = how.translate
	}
	table[spirv.OpPtrDiff] = (*translator).pointerDifference
	table[spirv.OpSizeOf] = func(t *translator) {
		t.need(t.resultType().kind == intKind, "an integer as its result")
		pointer := &value{typ: t.typeOrTypeOf(0), spelling: t.spell(t.inst.Args[0])}
		t.need(pointer.typ.kind == pointerKind, "a pointer")
		t.defineAs(t.resize("zext", t.sizeOf(t.pointee(pointer)), t.resultType()))
	}
}

// pointee is the type that a typed pointer points to, which must have a size.
func (t *translator) pointee(pointer *value) *typ {
	elem := pointer.typ.scalar().elem
	if elem == nil {
		t.fail("%s needs a typed pointer, and %s is untyped", t.inst.Op, pointer.spelling)
	}
	return t.sized(elem)
}

// access is what a memory operand says.
type access struct {
	isVolatile bool
	// isCoherent says that other invocations are to see a store, or that a load is to see theirs.
	isCoherent bool
	alignment  uint64
}

// memoryAccess reads the memory operand that words start with, if there is one, and returns the words after it.
func (t *translator) memoryAccess(words []uint32) (a access, rest []uint32) {
	if len(words) == 0 {
		return a, nil
	}
	const withOperands = spirv.MemoryAccessAligned | spirv.MemoryAccessMakePointerAvailable |
		spirv.MemoryAccessMakePointerVisible |
		spirv.MemoryAccessAliasScopeINTELMask | spirv.MemoryAccessNoAliasINTELMask
	a.isVolatile = words[0]&spirv.MemoryAccessVolatile != 0
	a.isCoherent = words[0]&(spirv.MemoryAccessMakePointerAvailable|spirv.MemoryAccessMakePointerVisible) != 0
	if words[0]&spirv.MemoryAccessAligned != 0 {
		a.alignment = t.checkAlignment(uint64(words[1]))
	}
	return a, words[1+bits.OnesCount32(words[0]&withOperands):]
}

func (a access) volatile() string {
	if a.isVolatile {
		return " volatile"
	}
	return ""
}

func align(bytes uint64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprint(", align ", bytes)
}

func (t *translator) load() {
	pointer := t.scalarArg(0, pointerKind)
	if pointer.typ.elem != nil {
		t.expectResult(pointer.typ.elem)
	}
	a, _ := t.memoryAccess(t.inst.Args[1:])
	t.define("load%s %s, %s%s", a.volatile(), t.resultType(), pointer, align(a.alignment))
}

func (t *translator) store() {
	pointer, object := t.scalarArg(0, pointerKind), t.arg(1)
	if pointer.typ.elem != nil {
		t.expect(object, pointer.typ.elem)
	}
	a, _ := t.memoryAccess(t.inst.Args[2:])
	t.emit("store%s %s, %s%s", a.volatile(), object, pointer, align(a.alignment))
}

// copyAccesses reads the memory operands of a copy. A lone one is for both sides.
func (t *translator) copyAccesses(words []uint32) (target, source access) {
	target, rest := t.memoryAccess(words)
	if len(rest) == 0 {
		return target, target
	}
	source, _ = t.memoryAccess(rest)
	return target, source
}

func (t *translator) copyObject() {
	target, source := t.scalarArg(0, pointerKind), t.scalarArg(1, pointerKind)
	typed := target
	if target.typ.elem == nil {
		typed = source
	}
	y := t.pointee(typed)
	t.need(cmp.Or(source.typ.elem, y).ir == y.ir, "pointers to one type")
	written, read := t.copyAccesses(t.inst.Args[2:])
	if y.kind == arrayKind || y.kind == structKind {
		t.copyMemory(target, source, t.sizeOf(y), written, read)
		return
	}
	object := t.temporary(y, "load%s %s, %s%s", read.volatile(), y, source, align(read.alignment))
	t.emit("store%s %s, %s%s", written.volatile(), object, target, align(written.alignment))
}

func (t *translator) copyBytes() {
	written, read := t.copyAccesses(t.inst.Args[3:])
	size := t.resize("zext", t.scalarArg(2, intKind), longType)
	t.copyMemory(t.scalarArg(0, pointerKind), t.scalarArg(1, pointerKind), size, written, read)
}

func (t *translator) copyMemory(target, source, size *value, written, read access) {
	name := fmt.Sprintf("llvm.memcpy.%s.%s.i64", overload(target.typ), overload(source.typ))
	t.declareExternal(name, voidType, fmt.Sprintf("%s, %s, i64, i1", target.typ, source.typ))
	t.emit("call void @%s(%s align %d %s, %s align %d %s, %s, i1 %t)", name, target.typ, max(written.alignment, 1), target.ref,
		source.typ, max(read.alignment, 1), source.ref, size, written.isVolatile || read.isVolatile)
}

// sizeOf leaves the layout to the compiler: the size is the address of the second element of an array at 0.
func (t *translator) sizeOf(y *typ) *value {
	return &value{typ: longType, ref: fmt.Sprintf("ptrtoint (ptr getelementptr (%s, ptr null, i64 1) to i64)", y)}
}

func (t *translator) pointerDifference() {
	y, a := t.resultType(), t.scalarArg(0, pointerKind)
	t.need(y.kind == intKind, "an integer as its result")
	b := t.argOf(1, a.typ)
	difference := t.temporary(longType, "sub %s, %s", t.cast("ptrtoint", a, longType), t.cast("ptrtoint", b, longType).ref)
	// Untyped pointers count in bytes.
	if isLaidOut(a.typ.class) {
		difference = t.binary("sdiv", difference, number(longType, t.pointerStride(a)))
	} else if a.typ.elem != nil {
		difference = t.temporary(longType, "sdiv exact %s, %s", difference, t.sizeOf(t.pointee(a)).ref)
	}
	t.defineAs(t.resize("sext", difference, y))
}

func (t *translator) gather() {
	y := t.resultType()
	t.need(y.kind == vectorKind, "a vector as its result")
	pointers, fill := t.shapedArg(0, pointerKind, y), t.arg(3)
	if fill.typ.kind != vectorKind {
		first := t.temporary(y, "insertelement %s, %s, i32 0", undefined(y), t.expect(fill, y.elem))
		fill = t.temporary(y, "shufflevector %s, %s, %s", first, undefined(y), zero(y.withScalar(wordType)))
	}
	t.callIntrinsic("llvm.masked.gather."+overload(y)+"."+overload(pointers.typ),
		pointers, t.alignmentArg(1), t.shapedArg(2, boolKind, y), t.expect(fill, y))
}

func (t *translator) scatter() {
	data := t.vectorArg(0)
	pointers := t.shapedArg(1, pointerKind, data.typ)
	t.callIntrinsic("llvm.masked.scatter."+overload(data.typ)+"."+overload(pointers.typ),
		data, pointers, t.alignmentArg(2), t.shapedArg(3, boolKind, data.typ))
}

func (t *translator) alignmentArg(i int) *value {
	return number(wordType, t.checkAlignment(uint64(t.inst.Args[i])))
}

// chain describes one of the access chains.
type chain struct {
	inBounds bool
	// hasElement says that the first index steps over whole objects, and untyped that their type is an operand.
	hasElement, untyped bool
}

func (c chain) translate(t *translator) {
	first := 0
	if c.untyped {
		first = 1
	}
	base, y := t.arg(first), t.resultOf(pointerKind)
	t.need(base.typ.of(pointerKind) && base.typ.scalar().space == y.scalar().space, "a base in the storage class of its result")
	var object *typ
	if c.untyped {
		object = t.sized(t.typ(t.inst.Args[0]))
	} else {
		object = t.pointee(base)
	}
	if object.kind == cooperativeKind && !c.hasElement && t.f != nil {
		t.need(len(t.inst.Args) == first+2, "one index into a cooperative matrix")
		t.callBuiltIn("__spirv_AccessChain", base, t.scalarArg(first+1, intKind))
		return
	}
	var indexes []*value
	if !c.hasElement {
		indexes = append(indexes, number(longType, 0))
	}
	reached, isVector := object, base.typ.kind == vectorKind
	t.need(!isVector || base.typ.lanes() == y.lanes(), "as many pointers in its base as in its result")
	for i := first + 1; i < len(t.inst.Args); i++ {
		index := t.arg(i)
		if index.typ.kind != intKind {
			t.shapedArg(i, intKind, y)
			isVector = true
		}
		if len(indexes) > 0 {
			index, reached = t.step(reached, index)
		}
		indexes = append(indexes, index)
	}
	t.need(isVector == (y.kind == vectorKind), "a vector among its operands to give one")
	flags := ""
	if c.inBounds {
		flags = " inbounds"
	}
	t.defineAddress(flags, object, base, indexes)
}

// step gives an index as LLVM takes it, and the member that it reaches.
func (t *translator) step(y *typ, index *value) (*value, *typ) {
	switch {
	case y.kind == arrayKind || y.kind == vectorKind:
		return index, y.elem
	case y.kind != structKind:
		t.fail("%s has too many indexes: %s has no members", t.inst.Op, y.spelling)
	case !index.isNumber:
		t.fail("a member of %s must be picked by a constant, and %s is none", y.spelling, index.spelling)
	case index.bits >= y.count():
		t.fail("%s has no member %d", y.spelling, index.bits)
	}
	return number(wordType, index.bits), y.members[index.bits]
}

func (t *translator) defineAddress(flags string, object *typ, base *value, indexes []*value) {
	operands := fmt.Sprintf("%s, %s, %s", object, base, join(t, indexes))
	if t.f != nil {
		t.define("getelementptr%s %s%s", flags, operands, t.cacheControls())
		return
	}
	t.expression = &value{ref: fmt.Sprintf("getelementptr%s (%s)", flags, operands), depth: base.depth + object.depth + 1}
	for _, index := range indexes {
		t.expression.depth = max(t.expression.depth, index.depth+1)
	}
	t.spend(len(operands))
}

func (t *translator) hasCacheControls() bool {
	return t.has(t.inst.Result, spirv.DecorationCacheControlLoadINTEL) ||
		t.has(t.inst.Result, spirv.DecorationCacheControlStoreINTEL)
}

// cacheControls is the attachment in which LLVM's translator leaves those decorations of a pointer, or "".
func (t *translator) cacheControls() string {
	var nodes []string
	for _, d := range t.decorations[t.inst.Result] {
		if d[0] == spirv.DecorationCacheControlLoadINTEL || d[0] == spirv.DecorationCacheControlStoreINTEL {
			nodes = append(nodes, t.node("!{i32 %d, %s, i32 %d}", d[0], word(d[1]), d[2]))
		}
	}
	if nodes == nil {
		return ""
	}
	return ", !spirv.Decorations " + t.node("!{%s}", strings.Join(nodes, ", "))
}
