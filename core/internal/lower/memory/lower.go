// Package memory turns pointers into integers, and accesses into the messages that Gen can send.
//
// An execution unit has no load instruction. It sends a message that names a surface and an address in it.
// The surface is a kernel argument's buffer, shared local memory or scratch, each with 32-bit offsets, or else
// flat memory, with 64-bit addresses. Offsets are much the cheaper, since most targets have no 64-bit adder.
//
// # Narrow and wide pointers
//
// So a pointer has two integer forms. Its narrow form is a 32-bit offset into a surface, and is all that a message
// needs. Its wide form is the 64 bits that a program can observe, by storing, comparing or converting it. There null
// is zero, a global pointer is its flat address, and a local or private one carries a tag in its top bits. So no
// valid pointer is null, and a cast to or from the generic space changes no bit. Both forms are built. Most pointers
// are only dereferenced, so their wide form is dead code.
//
// # The steps
//
// lowerFunc takes each function through these:
//
//  1. Find each pointer's origin, the surface that it leads into (origin.go).
//  2. Where the origin is known only at run time, branch on the tag, with a copy of the access in each arm
//     (generic.go). Expand the atomics that are not one message (atomics.go, lock.go). Then every access has one surface.
//  3. Give local and private variables their offsets (place.go).
//  4. Address each access by its surface and its pointer's narrow form (address.go, narrow.go).
//  5. Replace the pointers that remain by their wide forms (widen.go).
//  6. Group neighbouring accesses (group.go), and cover each group with few messages (messages.go).
//
// # An example
//
// This kernel's parameter 0 is the buffer %in, aligned to 4, and @tile is in local memory:
//
//	%i = zext i32 %id to i64                    ; origins:
//	%p = getelementptr <2 x i32>, %in, %i       ; surface 0, as %in
//	%q = getelementptr i8, %p, 4                ; surface 0
//	%x = load i32, %p
//	%y = load i32, %q
//	%g = select %c, generic %p, generic @tile   ; surface 0 or local memory: mixed
//	store i32 %x + %y, %g
//
// The narrow form of %p is %id << 3, so the zext and the 64-bit arithmetic are not needed for the loads. Their
// addresses differ by the constant 4, so they become one message. Only %g needs the wide form:
//
//	%xy = gen.load <2 x i32> (surface 0, %id << 3)
//	%g = select %c, address of %in + %i * 8, LocalTag << TagShift | offset of @tile
//	if %g >> TagShift == LocalTag {
//		gen.store (local memory, low half of %g, %x + %y)
//	} else {
//		gen.store (flat memory, %g, %x + %y)
//	}
package memory

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The tag of a wide pointer is in its top three bits. Any other value there means global memory.
// The values are IGC's (EmitPass::emitAddrSpaceCast).
const (
	TagShift   = 61
	PrivateTag = 1
	LocalTag   = 2
)

// Options says how memory may be addressed.
type Options struct {
	Target *target.Target
	// LargeBuffers says that a buffer may exceed 4 GiB, so that no 32-bit offset can reach all of it.
	LargeBuffers bool
	// InOnePage, if not nil, finds the program-scope variables whose addresses all have one upper half.
	InOnePage func(*ir.Global) bool
}

// lowering is the state of the pass over one module.
type lowering struct {
	Options
	module *ir.Module
	// lock guards 64-bit atomics on local memory. It is nil until one needs it.
	lock *ir.Global
	// hasPrivateGlobals says that a private pointer may lead to a program-scope buffer.
	hasPrivateGlobals bool
	// tags lists the tags that a pointer of mixed origin can carry. Dispatch tests for no others.
	tags []int64
	// tagTested holds the casts that dispatchGeneric has proved right.
	tagTested map[*ir.Value]bool
	// sharedLocals holds the local variables that functions name. Each kernel's own follow them.
	sharedLocals localLayout
}

// Lower removes all pointer arithmetic, allocas, loads, stores, atomics and fences from funcs, which m defines.
//
// Runs after expand-gep, expand-memory-intrinsics, scalarize and legalize-integers, and leaves
// alone a function that still needs one of them. It returns the offsets of each kernel's local variables.
func Lower(m *ir.Module, funcs []*ir.Func, options Options) (locals map[*ir.Func][]LocalVariable, changed bool) {
	before := ir.Edits(m.Funcs)
	l := &lowering{Options: options, module: m, tagTested: map[*ir.Value]bool{}}
	l.survey(m)
	locals = map[*ir.Func][]LocalVariable{}
	for _, f := range funcs {
		if isReady(f) {
			locals[f] = l.lowerFunc(f)
		}
	}
	return locals, ir.Edits(m.Funcs) > before
}

// survey gathers, from the whole module, what one function's code must know of the others'.
func (l *lowering) survey(m *ir.Module) {
	for _, g := range m.Globals {
		l.hasPrivateGlobals = l.hasPrivateGlobals || g.Space() == ir.PrivateSpace && g.Section != "llvm.metadata"
	}
	l.sharedLocals.align = localBlockAlign(m)
	var hasPrivate, hasGenericLocal bool
	for _, f := range m.Funcs {
		if !f.Kernel {
			l.sharedLocals.addVariables(f, l.Target)
			if l.mayLock(f) {
				l.sharedLocals.add(l.lockVariable(), f, l.Target)
			}
		}
		for _, param := range f.Params {
			hasPrivate = hasPrivate || param.ParamAttrs().ByVal != nil
		}
		for v := range f.Instructions {
			hasPrivate = hasPrivate || v.Op == ir.OpAlloca
			hasGenericLocal = hasGenericLocal || exposesLocalPointer(v)
		}
	}
	if hasPrivate {
		l.tags = append(l.tags, PrivateTag)
	}
	if hasGenericLocal {
		l.tags = append(l.tags, LocalTag)
	}
}

// exposesLocalPointer reports whether v lets the bits of a local pointer go where they may come back as
// a generic one: through a cast, an integer, memory or an aggregate.
func exposesLocalPointer(v *ir.Value) bool {
	keepsType := v.Op == ir.OpCall || v.Op == ir.OpRet || len(pointerSources(v)) > 0 && v.Op != ir.OpAddrSpaceCast
	if keepsType || v.Op == ir.OpICmp {
		return false
	}
	for i, arg := range v.Args {
		if arg.Type.IsPointer() && arg.Type.Space == ir.LocalSpace && i != pointerIndex(v) {
			return true
		}
	}
	return false
}

// localBlockAlign is what block accesses need of local memory, if m has any. Kernels expect that of
// an array, whatever its type.
func localBlockAlign(m *ir.Module) int {
	for _, f := range m.Funcs {
		for v := range f.Instructions {
			if v.IsBlockAccess() && v.Surface() == ir.LocalSurface {
				return v.BlockAlign()
			}
		}
	}
	return 0
}

// lowerFunc runs the steps that the package's comment lists. A step that adds pointers outdates the origins.
func (l *lowering) lowerFunc(f *ir.Func) []LocalVariable {
	f.SortBlocks()
	if f.Kernel {
		lowerArguments(f, l.Target)
	}
	fenceOrderings(f)
	origins := l.findOrigins(f)
	dispatched := l.dispatchGeneric(f, origins)
	if dispatched {
		origins = l.findOrigins(f)
	}
	expanded := l.expandAtomics(f, origins)
	cleared := false
	if f.Kernel {
		cleared = l.clearLock(f)
	}
	if expanded || cleared {
		origins = l.findOrigins(f)
	}
	exposed := l.exposeBlockPointers(f, origins)
	if exposed {
		origins = l.findOrigins(f)
	}
	places := l.place(f)
	aligns := l.addressAccesses(f, origins, places)
	widenPointers(f, places)
	formMessages(f, aligns, l.Target)
	opt.DCE(f)
	return places.locals.variables
}

// isReady reports whether the passes that must come first have nothing left to do in f.
func isReady(f *ir.Func) bool {
	for v := range f.Instructions {
		switch {
		case v.Op == ir.OpGetElementPtr && !v.IsPtrAdd(), isMemoryIntrinsic(v), v.IsIntrinsic(ir.HostAddress):
			return false
		case pointerOf(v) != nil && !isMovable(dataType(v)):
			return false
		case v.Type.IsVector() && v.Type.Elem.IsPointer():
			return false
		}
		for _, arg := range v.Args {
			if isConstantExpression := arg.IsConstant() && arg.Op > ir.OpParam; isConstantExpression {
				return false
			}
		}
	}
	return true
}

// isMovable reports whether t is made of elements of 1, 2, 4 or 8 bytes.
func isMovable(t *ir.Type) bool {
	bits := t.Scalar().Bits
	return bits == 8 || bits == 16 || bits == 32 || bits == 64
}

// pointerOf is the address that v accesses, or nil if v is no access.
func pointerOf(v *ir.Value) *ir.Value {
	if i := pointerIndex(v); i >= 0 {
		return v.Args[i]
	}
	return nil
}

// pointerIndex says which of v's operands pointerOf is, or is -1.
func pointerIndex(v *ir.Value) int {
	switch v.Op {
	case ir.OpLoad, ir.OpAtomicRMW, ir.OpCmpXchg:
		return 0
	case ir.OpStore:
		return 1
	}
	if v.IsBlockAccess() && v.Args[1].Type.IsPointer() { // see exposeBlockPointers
		return 1
	}
	return -1
}

// dataType is the type of what the access v moves.
func dataType(v *ir.Value) *ir.Type {
	switch v.Op {
	case ir.OpStore:
		return v.Args[0].Type
	case ir.OpCmpXchg:
		return v.Args[1].Type
	}
	return v.Type
}

func int32Const(n int) *ir.Value { return ir.ConstInt(ir.I32, int64(n)) }
