package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// BindBuffers makes each buffer a pointer parameter, and each access to it an ordinary one.
// It runs after expand-gep, before any pass can take a null pointer for a fault.
func (s *Shader) BindBuffers() (changed bool) {
	before := s.f.Edits()
	s.bound = true
	s.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		bind := func(i int, writes bool) {
			if graphics.IsResource(v.Args[i].Type) {
				v.Args[i] = s.rebased(b, v, v.Args[i], writes)
			}
		}
		switch {
		case v.Op == ir.OpLoad:
			bind(0, v.Flags.Has(ir.Atomic))
		case v.Op == ir.OpStore:
			bind(1, true)
		case v.Op == ir.OpAtomicRMW, v.Op == ir.OpCmpXchg, v.IsIntrinsic(ir.MemSet):
			bind(0, true)
		case v.IsIntrinsic(ir.MemCopy), v.IsIntrinsic(ir.MemMove):
			bind(0, true)
			bind(1, false)
		case v.Op == ir.OpAddrSpaceCast && (graphics.IsResource(v.Type) || graphics.IsResource(v.Args[0].Type)):
			diag.Fail(v.Pos, "a pointer cannot be cast to or from a resource's address space")
		case v.IsIntrinsic(ir.RawLoad), v.IsIntrinsic(ir.RawStore):
			return s.rawAccess(b, v)
		}
		return v
	})
	s.updateSignature()
	return s.f.Edits() > before
}

// rawAccess turns ldraw or storeraw into a load or a store. Their last operands are an alignment and "volatile".
func (s *Shader) rawAccess(b *ir.Builder, v *ir.Value) (access *ir.Value) {
	isStore, last := v.IsIntrinsic(ir.RawStore), len(v.Args)-1
	pointer := b.PtrAdd(s.buffer(v, v.Args[0], isStore), b.Resize(ir.OpZExt, v.Args[1], ir.I64))
	align := 1
	if stated := v.Args[last-1]; stated.Op == ir.OpConst && stated.Imm != 0 {
		align = ir.AlignAt(slotBytes, int(stated.Imm))
	}
	if isStore {
		access = b.Store(v.Args[2], pointer, align)
	} else {
		access = b.Load(v.Type, pointer, align)
	}
	if !v.Args[last].IsInt(0) {
		access.Flags = ir.Volatile
	}
	return access
}

// rebased is the pointer into a resource as an offset from the resource's parameter.
func (s *Shader) rebased(b *ir.Builder, v, pointer *ir.Value, writes bool) *ir.Value {
	base := s.buffer(v, pointer, writes)
	var steps []*ir.Value
	for ; pointer.IsPtrAdd(); pointer = pointer.Args[0] {
		steps = append(steps, pointer.Args[1])
	}
	switch pointer.Op {
	case ir.OpConst, ir.OpUndef:
		steps = append(steps, ir.ConstBits(ir.I64, pointer.Imm))
	case ir.OpIntToPtr:
		steps = append(steps, b.Resize(ir.OpZExt, pointer.Args[0], ir.I64))
	default:
		steps = append(steps, b.Cast(ir.OpPtrToInt, pointer, ir.I64))
	}
	for _, step := range slices.Backward(steps) {
		base = b.PtrAdd(base, step)
	}
	return base
}

// maxBuffers leaves room in the binding table for textures and render targets.
const maxBuffers = 96

// buffer is the parameter for the resource that pointer leads into. v is the access.
func (s *Shader) buffer(v, pointer *ir.Value, writes bool) *ir.Value {
	resource, name, space := graphics.ResourceOf(v, pointer), "buffer", ir.GlobalSpace
	switch {
	case resource.Kind > program.WritableBuffer:
		diag.Fail(v.Pos, "address space %d names no buffer", pointer.Type.Space)
	case resource.Kind == program.WritableBuffer:
	case writes:
		diag.Fail(v.Pos, "constant buffer %d cannot be written", resource.Number)
	default:
		name, space = "cb", ir.ConstantSpace
	}
	where := program.StageArgument{
		Area: program.BufferArea, Resource: program.Resource{Kind: resource.Kind, Number: resource.Number},
	}
	p := s.param(numbered(name, resource.Number), ir.PointerType(space), where)
	p.ParamAttrs().Align = slotBytes
	if len(s.f.Params) > maxBuffers {
		diag.Fail(v.Pos, "a shader can use at most %d buffers", maxBuffers)
	}
	return p
}

// lowerShared lowers what is alike in all stages.
func (s *Shader) lowerShared(b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case (v.Op == ir.OpFDiv || v.IsIntrinsic(ir.Sqrt)) && v.MustRoundCorrectly():
	case v.Op == ir.OpFDiv && (v.Type.Scalar() == ir.Float || v.Type.Scalar() == ir.Half):
		return quotient(b, v)
	case v.Op != ir.OpIntrinsic:
	case v.IsIntrinsic(ir.RuntimeValue):
		return runtimeValue(b, v)
	case v.Intrinsic().UsesTexture():
	case v.Type.Scalar() == ir.Float, v.Type.Scalar() == ir.Half && isOneInstruction(v.Intrinsic()):
		return s.approximate(b, v)
	}
	return v
}

// runtimeValue splits a driver's constant into dwords, which Push then finds.
func runtimeValue(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.Scalar().IsPointer() {
		diag.Fail(v.Pos, "stateless push is not supported: a runtime value cannot be a pointer")
	}
	first, bits := constantOperand(v, 0, "index"), v.Type.Scalar().Bits*v.Type.Lanes()
	count := (bits + 31) / 32
	if first < 0 || first+count > maxRuntimeValues {
		diag.Fail(v.Pos, "there are only %d dwords of runtime values", maxRuntimeValues)
	}
	if v.Type == ir.Float || v.Type == ir.I32 {
		return v
	}
	dwords := make([]*ir.Value, count)
	for i := range dwords {
		dwords[i] = b.Intrinsic(ir.RuntimeValue, ir.I32, int32Const(first+i))
	}
	whole := b.Compose(ir.VectorType(ir.I32, count), dwords...)
	if bits < 32*count {
		whole = b.Cast(ir.OpTrunc, b.Cast(ir.OpBitcast, whole, ir.IntType(32*count)), ir.IntType(bits))
	}
	return b.Cast(ir.OpBitcast, whole, v.Type)
}
