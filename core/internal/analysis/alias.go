package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// Memory is a set of kinds of writable memory. Constant memory is the empty set.
type Memory uint8

// The kinds of memory, which never overlap.
const (
	PrivateMemory Memory = 1 << iota
	GlobalMemory
	LocalMemory

	AnyMemory = PrivateMemory | GlobalMemory | LocalMemory
)

// Location is the memory that an instruction touches.
//
// Alias analysis keeps no state. Locate describes an access by walking a bounded way up its address, and
// MayOverlap compares two descriptions with three tests, like those of LLVM's basic alias analysis:
//
//  1. Different kinds of memory never overlap, and nothing writes constant memory.
//  2. Two accesses of known size at constant offsets from one base overlap only if their bytes do.
//  3. Two different objects are apart if both are global variables, or if one is an alloca or a noalias or
//     byval parameter. Plain pointer parameters may be the same buffer.
//
// With global pointers %p and %q, and a noalias one %r, a store of an i32 to %p + 4 stands to these loads so:
//
//	i32 at %p + 8   apart, by the second test
//	i64 at %p       overlaps, by the second test
//	i32 at %r + %i  apart, by the third test
//	i32 at %q       may overlap
//
// Types play no part, so type punning is always safe.
type Location struct {
	Memory Memory
	// Object is the variable or the parameter that the address comes from, or nil if that is unknown.
	Object *ir.Value
	// Size bytes lie Offset bytes past Base, which is nil for a constant address in a surface.
	// Size is 0 if the extent is unknown.
	Base         *ir.Value
	Offset, Size int64
	// Surface is that of a gen.load or its like, and notSurface for an access through a pointer.
	Surface ir.Surface
}

const (
	notSurface   ir.Surface = -128
	arraySurface ir.Surface = -127
	// maxAddressSteps bounds a walk up a chain of pointer arithmetic.
	maxAddressSteps = 32
)

// Locate says what v reads if it only reads, and otherwise what it writes.
func Locate(v *ir.Value) Location {
	switch {
	case v.Flags.HasAny(ir.Volatile | ir.Atomic):
		// Other work-items' writes may come into view here.
	case v.Op == ir.OpLoad:
		return locatePointer(v.Args[0], v.Type.StoreSize())
	case v.Op == ir.OpStore:
		return locatePointer(v.Args[1], v.Args[0].Type.StoreSize())
	case v.IsIntrinsic(ir.SurfaceLoad):
		return locateSurface(v, v.Type)
	case v.IsIntrinsic(ir.SurfaceStore):
		return locateSurface(v, v.Args[2].Type)
	case v.IsArrayAccess():
		return locateElement(v.ArrayAccess())
	case v.IsIntrinsic(ir.ImageSample):
		return Location{} // only an image that is never written can be sampled
	case v.IsPrefetch():
		return Location{}
	case v.UsesImage(), v.IsBlock2D():
		return Location{Memory: GlobalMemory}
	case IsBulkWrite(v):
		return locatePointer(v.Args[0], 0)
	case v.IsBarrier(), v.IsIntrinsic(ir.MemFence), v.Op == ir.OpFence:
		return Location{Memory: GlobalMemory | LocalMemory}
	}
	return Location{Memory: AnyMemory}
}

// IsBulkWrite reports whether v is a memcpy, a memmove or a memset that is not volatile.
func IsBulkWrite(v *ir.Value) bool {
	return (v.IsIntrinsic(ir.MemCopy) || v.IsIntrinsic(ir.MemMove) || v.IsIntrinsic(ir.MemSet)) && v.Args[3].IsInt(0)
}

func memoryOf(space ir.Space) Memory {
	switch space {
	case ir.PrivateSpace:
		return PrivateMemory
	case ir.GlobalSpace:
		return GlobalMemory
	case ir.ConstantSpace:
		return 0
	case ir.LocalSpace:
		return LocalMemory
	}
	return AnyMemory
}

func locatePointer(pointer *ir.Value, size int) Location {
	l := Location{Memory: memoryOf(pointer.Type.Space), Object: ObjectOf(pointer), Size: int64(size), Surface: notSurface}
	l.Base, l.Offset = SplitOffset(pointer)
	if l.Object != nil {
		l.Memory = memoryOf(l.Object.Type.Space)
	}
	return l
}

func locateSurface(v *ir.Value, t *ir.Type) Location {
	l := Location{Base: v.Args[1], Size: int64(t.StoreSize()), Surface: v.Surface()}
	switch l.Surface {
	case ir.FlatSurface:
		l.Memory = GlobalMemory
	case ir.LocalSurface:
		l.Memory = LocalMemory
	case ir.PrivateSurface:
		l.Memory = PrivateMemory
	default:
		l.Object = v.Block.Func.Params[l.Surface]
		l.Memory = memoryOf(l.Object.Type.Space)
	}
	switch address := l.Base; {
	case address.Op == ir.OpConst:
		l.Base, l.Offset = nil, address.Int()
	case address.Op == ir.OpAdd && address.Args[1].Op == ir.OpConst:
		l.Base = address.Args[0]
		l.Offset = address.Args[1].Int()
	}
	return l
}

// locateElement puts the arrays in registers far apart in one surface. Only a constant index tells the element.
func locateElement(a ir.ArrayAccess) Location {
	l := Location{Memory: PrivateMemory, Surface: arraySurface}
	if a.Limit == 0 {
		l.Offset, l.Size = int64(a.Array*ir.MaxArrayElements+a.Offset), 1
	}
	return l
}

// SplitOffset takes the constant steps off the end of a pointer's arithmetic.
func SplitOffset(pointer *ir.Value) (base *ir.Value, offset int64) {
	for range maxAddressSteps {
		if !pointer.IsPtrAdd() || pointer.Args[1].Op != ir.OpConst {
			break
		}
		offset += pointer.Args[1].Int()
		pointer = pointer.Args[0]
	}
	return pointer, offset
}

// ObjectOf is the alloca, the global or the parameter that pointer is plainly derived from, or nil.
func ObjectOf(pointer *ir.Value) *ir.Value {
	for range maxAddressSteps {
		switch pointer.Op {
		case ir.OpAlloca, ir.OpGlobal, ir.OpParam:
			return pointer
		case ir.OpGetElementPtr, ir.OpAddrSpaceCast:
			pointer = pointer.Args[0]
		case ir.OpBitcast:
			if !pointer.Args[0].Type.IsPointer() {
				return nil
			}
			pointer = pointer.Args[0]
		default:
			return nil
		}
	}
	return nil
}

// MayOverlap reports whether a write to one location can change what the other holds.
func (l Location) MayOverlap(other Location) bool {
	switch {
	case l.Memory&other.Memory == 0:
		return false
	case l.Size > 0 && other.Size > 0 && l.Surface == other.Surface && l.Base == other.Base:
		// Offsets into a surface wrap at 32 bits.
		distance := int64(int32(other.Offset - l.Offset))
		return -other.Size < distance && distance < l.Size
	case l.Object == nil || other.Object == nil || l.Object == other.Object:
		return true
	}
	bothGlobals := l.Object.Op == ir.OpGlobal && other.Object.Op == ir.OpGlobal
	return !bothGlobals && !isUnshared(l.Object) && !isUnshared(other.Object)
}

// isUnshared reports whether no other variable or parameter leads to object's memory.
func isUnshared(object *ir.Value) bool {
	if object.Op == ir.OpParam {
		return object.ParamAttrs().NoAlias || object.ParamAttrs().ByVal != nil
	}
	return object.Op == ir.OpAlloca
}

// Within reports whether each byte of l surely lies in other.
func (l Location) Within(other Location) bool {
	start := l.Offset - other.Offset
	return l.Size > 0 && l.Surface == other.Surface && l.Base == other.Base && start >= 0 && start <= other.Size-l.Size
}
