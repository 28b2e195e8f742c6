package translate

import (
	"cmp"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

// A block is laid out by the decorations Offset, ArrayStride, MatrixStride and RowMajor, and not by its types. So an
// access chain adds up bytes, and a load or a store is cut into the scalars and vectors that lie in one piece.

// blockAlign is what a buffer's start is a multiple of.
const blockAlign = 16

func isLaidOut(class uint32) bool {
	return class == spirv.StorageClassUniform || class == spirv.StorageClassStorageBuffer ||
		class == spirv.StorageClassPushConstant || class == spirv.StorageClassPhysicalStorageBuffer
}

// place is a reference to a part of a block.
type place struct {
	typ *typ
	// It lies offset bytes after pointer. If that is nil, it does after the start of an element of a binding.
	pointer *value
	offset  int64
	// binding is nil for a buffer that is known only by its address.
	binding *binding
	element *value
	// align is what pointer is known to be a multiple of, or 0.
	align uint64

	// matrixStride and isRowMajor come from the member that holds a matrix. rowStride is set for a row-major one's column.
	matrixStride, rowStride uint64
	isRowMajor              bool
	isVolatile              bool
}

func (p place) at(y *typ) place {
	p.typ = y
	return p
}

// accessed adds what a memory operand says.
func (p place) accessed(a access) place {
	isShared := p.pointer != nil && p.pointer.typ.space == localSpace
	p.isVolatile = p.isVolatile || a.isVolatile || a.isCoherent && !isShared
	if p.offset%int64(max(a.alignment, 1)) == 0 {
		p.align = max(p.align, a.alignment)
	}
	return p
}

// scalarBytes is the size of the first scalar in a type, which the type's address is a multiple of.
func (y *typ) scalarBytes() uint64 {
	for y.count() > 0 {
		y = y.member(0)
	}
	return max(y.size&-y.size, 1)
}

// stride is the distance between the members of an array, a matrix or a vector.
func (t *translator) stride(p place) uint64 {
	switch y := p.typ; {
	case y.kind == vectorKind:
		return cmp.Or(p.rowStride, y.elem.size)
	case y.isMatrix && p.matrixStride == 0:
		// naga leaves it out for arrays of arrays of matrices. In WGSL a column of three takes the room of four.
		return y.elem.elem.size * (y.elem.length + y.elem.length%2)
	case y.isMatrix && p.isRowMajor:
		return y.elem.elem.size
	case y.isMatrix:
		return p.matrixStride
	}
	stride, isStated := t.decoration(p.typ.id, spirv.DecorationArrayStride)
	if !isStated {
		t.fail("%s lies in a block, so it must be an array with an ArrayStride", p.typ.spelling)
	}
	return uint64(stride[0])
}

// pointerStride is the distance between the elements that a pointer into a block steps over.
func (t *translator) pointerStride(pointer *value) uint64 {
	stride, isStated := t.decoration(pointer.typ.id, spirv.DecorationArrayStride)
	t.need(isStated && stride[0] != 0, "a pointer whose type has an ArrayStride")
	return uint64(stride[0])
}

func (p place) member(t *translator, index *value) reference { return p.inner(t, index) }

func (p place) inner(t *translator, index *value) place {
	t.spend(memberCost)
	y := p.typ
	if y.kind != structKind {
		p = p.indexed(t, index)
		if y.isMatrix && p.isRowMajor {
			p.rowStride = p.matrixStride
		}
		return p.at(y.elem)
	}
	i := int(index.bits)
	offset, isPlaced := t.memberDecoration(y, i, spirv.DecorationOffset)
	if !isPlaced {
		t.fail("%s lies in a block, so its member %d needs an Offset", y.spelling, i)
	}
	p.offset += int64(offset[0])
	p.matrixStride = 0
	if stride, isStated := t.memberDecoration(y, i, spirv.DecorationMatrixStride); isStated {
		p.matrixStride = uint64(stride[0])
	}
	_, p.isRowMajor = t.memberDecoration(y, i, spirv.DecorationRowMajor)
	_, isVolatile := t.memberDecoration(y, i, spirv.DecorationVolatile)
	_, isCoherent := t.memberDecoration(y, i, spirv.DecorationCoherent)
	return p.at(y.members[i]).accessed(access{isVolatile: isVolatile, isCoherent: isCoherent})
}

// advanced steps over some elements. Constants are added last, where they can be part of a message.
func (p place) advanced(t *translator, count *value, stride uint64) place {
	if count.isNumber {
		p.offset += count.signed() * int64(stride)
		return p
	}
	base := p.base(t)
	p.pointer = t.temporary(base.typ, "getelementptr [%d x i8], %s, %s", stride, base, count)
	p.align = min(p.align, stride&-stride)
	return p
}

// indexed is advanced within an array, whose length it states for the sake of the checks.
func (p place) indexed(t *translator, index *value) place {
	stride := t.stride(p)
	if index.isNumber || p.typ.kind != arrayKind || p.typ.length > maxTypeBytes/max(stride, 1) {
		return p.advanced(t, index, stride)
	}
	base := p.base(t)
	p.pointer = t.temporary(base.typ, "getelementptr [%d x [%d x i8]], %s, i32 0, %s", p.typ.length, stride, base, index)
	p.align = min(p.align, stride&-stride)
	return p
}

func (p place) base(t *translator) *value {
	switch {
	case p.pointer != nil:
		return p.pointer
	case p.element.isNumber:
		return zero(pointerTo(byteType, t.spaceOf(p.binding, int(p.element.bits))))
	}
	// An address space names one buffer, so one that is picked at run time is reached by its address.
	return p.flatBase(t)
}

func (p place) flatBase(t *translator) *value {
	address := t.driverValue(report.BufferAddress, p.binding, p.element, longType)
	return t.cast("inttoptr", address, pointerTo(byteType, globalSpace))
}

// start points to the first byte, in the address space of the buffer if that is known.
func (p place) start(t *translator) *value {
	pointer := *p.base(t)
	pointer.typ = pointerTo(p.typ, pointer.typ.space)
	if p.offset == 0 {
		return &pointer
	}
	return t.temporary(pointer.typ, "getelementptr i8, %s, i64 %d", &pointer, p.offset)
}

// needsItsMember reports whether only the decorations of the member that holds it say how it is laid out.
func (p place) needsItsMember(t *translator) bool {
	y := p.typ
	for y.kind == arrayKind && !y.isMatrix {
		y = y.elem
	}
	if y.isMatrix {
		return p.isRowMajor || t.stride(p.at(y)) != t.stride(place{}.at(y))
	}
	return y.kind == vectorKind && p.rowStride != 0
}

// address is a flat one.
func (p place) address(t *translator) *value {
	if p.needsItsMember(t) {
		t.fail("%s is not supported on a pointer into a matrix that lies by rows or has its own MatrixStride", t.inst.Op)
	}
	pointer := p.start(t)
	if pointer.typ.space < firstResourceSpace {
		t.need(pointer.typ.space != localSpace, "a pointer that does not lead into a Workgroup block")
		return pointer
	}
	t.need(p.binding.Kind != report.PushConstants, "a pointer that does not lead into the push constants")
	offset := t.cast("ptrtoint", pointer, longType)
	return t.temporary(pointerTo(p.typ, globalSpace), "getelementptr i8, %s, %s", p.flatBase(t), offset)
}

// alignment is at least that of a scalar, which every layout of Vulkan's promises.
func (p place) alignment() uint64 {
	known := p.align
	if p.offset != 0 {
		known = min(known, 1<<bits.TrailingZeros64(uint64(p.offset)))
	}
	return max(known, p.typ.scalarBytes())
}

// isOnePiece reports whether one instruction of IR can move it.
func (p place) isOnePiece(t *translator) bool {
	y := p.typ
	if y.of(boolKind) || y.kind == cooperativeKind {
		t.fail("%s has no layout, and cannot lie in a block", y.spelling)
	}
	isPushed := p.pointer == nil && p.binding.Kind == report.PushConstants
	return y.kind != structKind && y.kind != arrayKind && (y.kind != vectorKind || p.rowStride == 0 && !isPushed)
}

// load and store recurse as deep as the type nests.
func (p place) load(t *translator) *value {
	switch {
	case !p.isOnePiece(t):
		return t.compose(p.typ, func(i int) *value { return p.inner(t, word(uint32(i))).load(t) })
	case p.pointer == nil && p.binding.Kind == report.PushConstants && isRuntimeValue(p.offset, p.typ):
		return t.runtimeValue(p.offset, p.typ)
	}
	volatile := access{isVolatile: p.isVolatile}.volatile()
	return t.temporary(p.typ, "load%s %s, %s%s", volatile, p.typ, p.start(t), align(p.alignment()))
}

func (p place) store(t *translator, v *value) {
	if p.binding != nil && p.binding.Kind != report.StorageBuffer {
		t.fail("%s cannot write to the %s %s", t.inst.Op, p.binding.Kind, cmp.Or(p.binding.Name, p.binding.Type))
	}
	if p.isOnePiece(t) {
		t.emit("store%s %s, %s%s", access{isVolatile: p.isVolatile}.volatile(), v, p.start(t), align(p.alignment()))
		return
	}
	for i := range int(p.typ.count()) {
		p.inner(t, word(uint32(i))).store(t, t.part(v, i))
	}
}

// extent is the offset of the byte after the last. It recurses as deep as the type nests.
func (t *translator) extent(p place) uint64 {
	switch y := p.typ; {
	case y.kind == structKind:
		end := uint64(p.offset)
		for i := range y.members {
			end = max(end, t.extent(p.inner(t, word(uint32(i)))))
		}
		return end
	case y.count() > 0:
		return t.extent(p.inner(t, number(longType, y.count()-1)))
	}
	return uint64(p.offset) + p.typ.size
}

func addBlockInstructions(table handlers) {
	table[spirv.OpArrayLength] = (*translator).arrayLength
	table[spirv.OpCooperativeMatrixLoadKHR] = func(t *translator) { t.moveCooperative(t.resultType(), 1) }
	table[spirv.OpCooperativeMatrixStoreKHR] = func(t *translator) { t.moveCooperative(t.arg(1).typ, 2) }
	table[spirv.OpCooperativeMatrixMulAddKHR] = func(t *translator) {
		// A kernel's would be taken for tf32.
		if left := t.arg(0).typ; left.kind == cooperativeKind && left.elem.size > 2 {
			t.fail("the GPU multiplies matrices of 8-bit integers, half and bfloat16, and not of %s", openCLName(left.elem))
		}
		t.callOwnBuiltIn()
	}
	for _, op := range []spirv.Op{
		spirv.OpAtomicLoad, spirv.OpAtomicStore, spirv.OpAtomicExchange, spirv.OpAtomicCompareExchange,
		spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement, spirv.OpAtomicIAdd, spirv.OpAtomicISub,
		spirv.OpAtomicSMin, spirv.OpAtomicUMin, spirv.OpAtomicSMax, spirv.OpAtomicUMax,
		spirv.OpAtomicAnd, spirv.OpAtomicOr, spirv.OpAtomicXor,
		spirv.OpAtomicFAddEXT, spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT,
	} {
		table[op] = (*translator).atomic
	}
}

func (t *translator) arrayLength() {
	p, isPlace := t.pointerArg(0).at.(place)
	member := uint64(t.inst.Args[1])
	t.need(isPlace && p.binding != nil && p.pointer == nil && p.binding.Kind != report.PushConstants,
		"a buffer that is bound to a descriptor")
	t.need(p.typ.kind == structKind && member < p.typ.count() && p.typ.members[member].kind == arrayKind,
		"a block whose member is a run-time array")
	array := p.inner(t, number(wordType, member))
	size := t.driverValue(report.BufferSize, p.binding, p.element, wordType)
	bytes := t.llvm("usub.sat", size, word(uint32(array.offset)))
	length := t.binary("udiv", bytes, word(uint32(max(t.stride(array), 1))))
	t.setResult(t.resize("zext", length, t.resultOf(intKind).scalar()))
}

// atomicReference is a reference that is no memory of IR's and has atomic operations of its own, as a texel has.
type atomicReference interface {
	// atomic translates the instruction at hand.
	atomic(t *translator)
}

func (t *translator) atomic() {
	pointer := t.pointerArg(0)
	switch r := t.referenceOf(pointer, access{}).(type) {
	case atomicReference:
		r.atomic(t)
		return
	case place:
		// Only the messages with flat addresses have atomics of 64 bits.
		if r.typ.size == 8 && r.binding != nil {
			pointer = r.address(t)
		} else {
			pointer = r.start(t)
		}
	default:
		pointer = t.arg(0)
	}
	t.callBuiltIn(builtInName(t.inst.Op), append([]*value{pointer}, t.operandValues(1)...)...)
}

// moveCooperative loads or stores a cooperative matrix. The operand at layout is followed by a stride, which in a
// shader counts what the pointer points to, and for the built-in the matrix's elements.
func (t *translator) moveCooperative(matrix *typ, layout int) {
	t.need(matrix.kind == cooperativeKind && len(t.inst.Args) > layout+1, "a cooperative matrix, a layout and a stride")
	pointer := t.pointerArg(0)
	unit := t.pointee(pointer)
	if p, isPlace := t.referenceOf(pointer, access{}).(place); isPlace {
		pointer = p.start(t)
	} else {
		pointer = t.arg(0)
	}
	stride := t.resize("zext", t.scalarArg(layout+1, intKind), wordType)
	if unit.size > matrix.elem.size {
		stride = t.binary("mul", stride, word(uint32(unit.size/matrix.elem.size)))
	} else if unit.size < matrix.elem.size {
		stride = t.binary("udiv", stride, word(uint32(matrix.elem.size/max(unit.size, 1))))
	}
	args := []*value{pointer}
	for i := 1; i <= layout; i++ {
		args = append(args, t.arg(i))
	}
	t.callBuiltIn(builtInName(t.inst.Op), append(args, stride)...)
}
