package translate

import (
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/spirv"
)

type typeKind uint8

const (
	voidKind typeKind = iota
	boolKind
	intKind
	floatKind
	vectorKind
	arrayKind
	structKind
	pointerKind
	functionKind
	// An opaque struct has no size. A handle, such as an image or an event, is a value that has no parts.
	opaqueKind
	handleKind
	cooperativeKind
)

// typ is a SPIR-V type. Two are interchangeable here if their IR is the same, as %int and %uint are.
type typ struct {
	kind typeKind
	// id is 0 for a type that the module does not declare.
	id spirv.ID
	// spelling is its name in SPIR-V, and ir its text in IR.
	spelling, ir string
	// format is that of a number.
	format spirv.Format
	// elem is an element, what a pointer points to, or a function's result. It is nil for an untyped pointer.
	elem *typ
	// members has a struct's members, or a function's parameters.
	members  []*typ
	isPacked bool
	// isMatrix marks an array that is the columns of a matrix.
	isMatrix bool
	length   uint64
	space    int
	// class is the storage class of a shader's pointer.
	class uint32
	// name is a struct's name, or what a mangled name calls a handle.
	name string
	// depth counts the levels of nesting, and size is about its size in bytes. Both serve only the limits.
	depth int
	size  uint64
}

func (y *typ) String() string { return y.ir }

const (
	// maxDepth bounds the nesting of types and of constants. It leaves room below diag.MaxNesting for what is around them.
	maxDepth     = 64
	maxTypeBytes = 1 << 32
)

var (
	boolType = &typ{kind: boolKind, spelling: "a Boolean", ir: "i1", format: spirv.Format{Bits: 1}, size: 1}
	byteType = &typ{kind: intKind, ir: "i8", format: spirv.Format{Bits: 8}, size: 1}
	wordType = &typ{kind: intKind, ir: "i32", format: spirv.Format{Bits: 32}, size: 4}
	longType = &typ{kind: intKind, ir: "i64", format: spirv.Format{Bits: 64}, size: 8}
	halfType = &typ{kind: floatKind, ir: "half", format: spirv.Format{Bits: 16, Fraction: 10}, size: 2}
	voidType = &typ{kind: voidKind, spelling: "void", ir: "void"}

	floatType  = &typ{kind: floatKind, ir: "float", format: spirv.Format{Bits: 32, Fraction: 23}, size: 4}
	doubleType = &typ{kind: floatKind, ir: "double", format: spirv.Format{Bits: 64, Fraction: 52}, size: 8}
)

func integerOf(bits int) *typ {
	return &typ{kind: intKind, ir: fmt.Sprintf("i%d", bits), format: spirv.Format{Bits: bits}, size: uint64(bits+7) / 8}
}

// scalar is a vector's element, or any other type itself.
func (y *typ) scalar() *typ {
	if y.kind == vectorKind {
		return y.elem
	}
	return y
}

// lanes is 0 unless y is a vector.
func (y *typ) lanes() uint64 {
	if y.kind == vectorKind {
		return y.length
	}
	return 0
}

// of reports whether y is of a kind, or is a vector of that.
func (y *typ) of(kind typeKind) bool { return y.scalar().kind == kind }

// withScalar has the shape of y.
func (y *typ) withScalar(scalar *typ) *typ {
	if y.kind == vectorKind {
		return vectorOf(scalar, y.length)
	}
	return scalar
}

func vectorOf(elem *typ, length uint64) *typ {
	return &typ{kind: vectorKind, ir: fmt.Sprintf("<%d x %s>", length, elem), elem: elem, length: length,
		size: length * elem.size}
}

func pointerTo(elem *typ, space int) *typ {
	y := &typ{kind: pointerKind, ir: "ptr", elem: elem, space: space, size: 8}
	if space != privateSpace {
		y.ir = fmt.Sprintf("ptr addrspace(%d)", space)
	}
	return y
}

func (y *typ) isSized() bool {
	return y.kind != voidKind && y.kind != functionKind && y.kind != opaqueKind
}

// count is the number of a composite's members, and 0 for any other type.
func (y *typ) count() uint64 {
	switch y.kind {
	case vectorKind, arrayKind:
		return y.length
	case structKind:
		return uint64(len(y.members))
	}
	return 0
}

func (y *typ) member(i uint64) *typ {
	if y.kind == structKind {
		return y.members[i]
	}
	return y.elem
}

// LLVM's address spaces for SPIR.
const (
	privateSpace = iota
	globalSpace
	constantSpace
	localSpace
	genericSpace
)

func (t *translator) storageSpace(class uint32) int {
	if t.isShader {
		return t.shaderSpace(class)
	}
	switch class {
	case spirv.StorageClassFunction, spirv.StorageClassPrivate, spirv.StorageClassCodeSectionINTEL:
		return privateSpace
	case spirv.StorageClassCrossWorkgroup, spirv.StorageClassInput,
		spirv.StorageClassDeviceOnlyALTERA, spirv.StorageClassHostOnlyALTERA:
		return globalSpace
	case spirv.StorageClassUniformConstant:
		return constantSpace
	case spirv.StorageClassWorkgroup:
		return localSpace
	case spirv.StorageClassGeneric:
		return genericSpace
	}
	t.fail("kernels have no storage class %s", spirv.KindStorageClass.Name(class))
	return 0
}

// typ returns the type with an ID.
func (t *translator) typ(id spirv.ID) *typ {
	if y := t.types[id]; y != nil {
		return y
	}
	if strings.HasPrefix(t.m.Definition(id).Op.String(), "OpType") {
		t.fail("the type %s is used before it is defined", t.spell(id))
	}
	t.fail("%s is not a type", t.spell(id))
	return nil
}

// sized returns a type that a value or memory can have.
func (t *translator) sized(y *typ) *typ {
	if !y.isSized() {
		t.fail("%s needs a type that has a size, unlike %s", t.inst.Op, y.spelling)
	}
	return y
}

// declaresType makes a handler of a function that reads the instruction at hand.
func declaresType(read func(*translator) *typ) handler {
	return func(t *translator) {
		y := *read(t)
		y.id, y.spelling = t.inst.Result, t.spell(t.inst.Result)
		if y.depth > maxDepth {
			t.fail("types nest at most %d deep", maxDepth)
		}
		if y.size > maxTypeBytes {
			t.fail("%s is too large: a type has at most %d GiB", y.spelling, maxTypeBytes>>30)
		}
		t.spend(len(y.ir))
		// A forward pointer has been given out already.
		if forward := t.types[t.inst.Result]; forward != nil {
			t.need(forward.ir == y.ir, "the storage class that its OpTypeForwardPointer gave")
			*forward = y
			return
		}
		t.types[t.inst.Result] = &y
	}
}

func addTypes(table handlers) {
	for op, read := range map[spirv.Op]func(*translator) *typ{
		spirv.OpTypeVoid:  func(*translator) *typ { return voidType },
		spirv.OpTypeBool:  func(*translator) *typ { return boolType },
		spirv.OpTypeInt:   (*translator).intType,
		spirv.OpTypeFloat: (*translator).floatType,

		spirv.OpTypeVector: (*translator).vectorType,
		spirv.OpTypeArray:  (*translator).arrayType,
		spirv.OpTypeStruct: (*translator).structType,
		spirv.OpTypeOpaque: (*translator).opaqueType,

		spirv.OpTypePointer:           (*translator).pointerType,
		spirv.OpTypeUntypedPointerKHR: (*translator).pointerType,
		spirv.OpTypeFunction:          (*translator).functionType,

		spirv.OpTypeImage:                (*translator).imageType,
		spirv.OpTypeSampledImage:         (*translator).sampledImageType,
		spirv.OpTypeCooperativeMatrixKHR: (*translator).cooperativeType,
	} {
		table[op] = declaresType(read)
	}
	for _, op := range []spirv.Op{
		spirv.OpTypeSampler, spirv.OpTypeEvent, spirv.OpTypeDeviceEvent, spirv.OpTypeQueue, spirv.OpTypeReserveId,
		spirv.OpTypePipe, spirv.OpTypePipeStorage, spirv.OpTypeNamedBarrier, spirv.OpTypeBufferSurfaceINTEL,
	} {
		table[op] = declaresType(func(t *translator) *typ {
			return handleType(strings.TrimPrefix(op.String(), "OpType"), nil, t.inst.Args)
		})
	}
	table[spirv.OpTypeForwardPointer] = (*translator).forwardPointer
}

func (t *translator) intType() *typ {
	format := t.m.FormatOf(t.inst.Result)
	if format.Bits < 2 {
		t.fail("an integer must have from 2 to %d bits", diag.MaxIntegerBits)
	}
	return &typ{kind: intKind, ir: fmt.Sprintf("i%d", format.Bits), format: format, size: uint64(format.Bits+7) / 8}
}

// floatTypes is by the bits of the fraction.
var floatTypes = [...]string{7: "bfloat", 10: "half", 23: "float", 52: "double"}

func (t *translator) floatType() *typ {
	format := t.m.FormatOf(t.inst.Result)
	if format.Fraction == 0 {
		t.errorf("this floating-point type is not supported").
			WithNote("there are those of 16, 32 and 64 bits, and bfloat16").Raise()
	}
	t.settings.noteFloatType(format)
	return &typ{kind: floatKind, ir: floatTypes[format.Fraction], format: format, size: uint64(format.Bits / 8)}
}

func (t *translator) vectorType() *typ {
	elem, length := t.typ(t.inst.Args[0]), uint64(t.inst.Args[1])
	isScalar := elem.kind == boolKind || elem.kind == intKind || elem.kind == floatKind || elem.kind == pointerKind
	t.need(isScalar, "numbers, Booleans or pointers as components")
	if length < 1 || length > diag.MaxVectorLength {
		t.fail("a vector must have from 1 to %d components", diag.MaxVectorLength)
	}
	return vectorOf(elem, length)
}

func (t *translator) arrayType() *typ {
	elem, length := t.sized(t.typ(t.inst.Args[0])), t.integer(t.inst.Args[1])
	// Counting an empty element as a byte bounds the length too. The bound on that keeps the product from overflowing.
	size := min(length, maxTypeBytes+1) * min(max(elem.size, 1), maxTypeBytes/2)
	return &typ{
		kind: arrayKind, ir: fmt.Sprintf("[%d x %s]", length, elem), elem: elem, length: length,
		depth: elem.depth + 1, size: max(size, elem.size),
	}
}

func (t *translator) structType() *typ {
	y := &typ{kind: structKind, name: t.structNames.unique(t.ownName(t.inst.Result, "struct")), depth: 1}
	y.ir = "%" + identifier(y.name)
	for _, id := range t.inst.Args {
		member := t.sized(t.typ(id))
		y.members = append(y.members, member)
		y.depth, y.size = max(y.depth, member.depth+1), y.size+member.size
	}
	y.isPacked = t.has(t.inst.Result, spirv.DecorationCPacked)
	t.write(&t.typeText, "%s = type %s\n", y, braces(y, join(t, y.members)))
	return y
}

// braces encloses the members of a struct type or of a constant.
func braces(y *typ, members string) string {
	text := "{}"
	if members != "" {
		text = "{ " + members + " }"
	}
	if y.isPacked {
		return "<" + text + ">"
	}
	return text
}

// join writes a list with commas.
func join[T fmt.Stringer](t *translator, items []T) string {
	var text strings.Builder
	for i, item := range items {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(item.String())
		t.checkRoom(text.Len())
	}
	return text.String()
}

func (t *translator) opaqueType() *typ {
	name, _ := spirv.String(t.inst.Args)
	t.names[t.inst.Result] = name
	y := &typ{kind: opaqueKind, name: t.structNames.unique(t.ownName(t.inst.Result, "struct"))}
	y.ir = "%" + identifier(y.name)
	t.write(&t.typeText, "%s = type opaque\n", y)
	return y
}

func (t *translator) pointerType() *typ {
	var elem *typ
	if t.inst.Op == spirv.OpTypePointer {
		elem = t.typ(t.inst.Args[1])
	}
	return pointerTo(elem, t.storageSpace(t.inst.Args[0]))
}

func (t *translator) forwardPointer() {
	id := t.inst.Args[0]
	t.need(t.m.Definition(id).Op == spirv.OpTypePointer, "the result of an OpTypePointer")
	if t.types[id] == nil {
		t.types[id] = pointerTo(nil, t.storageSpace(t.inst.Args[1]))
		t.types[id].spelling = t.spell(id)
	}
}

func (t *translator) functionType() *typ {
	y := &typ{kind: functionKind, elem: t.typ(t.inst.Args[0])}
	if y.elem.kind != voidKind {
		t.sized(y.elem)
	}
	for _, id := range t.inst.Args[1:] {
		y.members = append(y.members, t.sized(t.typ(id)))
	}
	y.ir = fmt.Sprintf("%s (%s)", y.elem, join(t, y.members))
	return y
}

// handleType makes the type that LLVM's translator does, such as target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0).
func handleType(name string, elem *typ, operands []uint32) *typ {
	y := &typ{kind: handleKind, ir: `target("spirv.` + name + `"`, name: "__spirv_" + name, elem: elem, size: 8}
	if elem != nil {
		y.ir, y.name = y.ir+", "+elem.ir, y.name+"__"+openCLName(elem)
	}
	for _, operand := range operands {
		y.ir, y.name = fmt.Sprintf("%s, %d", y.ir, operand), fmt.Sprintf("%s_%d", y.name, operand)
	}
	y.ir += ")"
	return y
}

func (t *translator) imageType() *typ { return t.imageOf("Image", t.inst) }

func (t *translator) sampledImageType() *typ {
	image := t.m.Definition(t.inst.Args[0])
	t.need(image.Op == spirv.OpTypeImage, "the type of an image")
	return t.imageOf("SampledImage", image)
}

func (t *translator) imageOf(name string, image *spirv.Inst) *typ {
	sampled := t.typ(image.Args[0])
	t.need(sampled.kind == voidKind || sampled.kind == intKind || sampled.kind == floatKind,
		"void or a number as its sampled type")
	// The last is the access qualifier, and an image without one is read.
	var operands [7]uint32
	copy(operands[:], image.Args[1:])
	return handleType(name, sampled, operands[:])
}

func (t *translator) cooperativeType() *typ {
	elem := t.typ(t.inst.Args[0])
	name, _ := scalarName(elem)
	t.need(name != "" && elem.format.Bits >= 8, "numbers as components")
	var operands []uint32
	for _, id := range t.inst.Args[1:] {
		operands = append(operands, uint32(min(t.integer(id), diag.MaxMatrixElements+1)))
	}
	const lastUse = 2
	if operands[0] != spirv.ScopeSubgroup || !diag.FitsMatrix(int(operands[1]), int(operands[2])) || operands[3] > lastUse {
		t.fail("a cooperative matrix must belong to a sub-group, and have at most %d numbers", diag.MaxMatrixElements)
	}
	y := handleType("CooperativeMatrixKHR", elem, operands)
	y.kind, y.depth, y.size = cooperativeKind, 2, elem.size*diag.MaxMatrixElements
	return y
}
