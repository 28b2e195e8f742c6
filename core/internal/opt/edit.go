package opt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// pop takes the top off a worklist.
func pop[T any](stack *[]T) T {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}

func appendTo(b *ir.Block, v *ir.Value) {
	v.Block = b
	b.Instrs = append(b.Instrs, v)
}

// atEnd runs build with a builder that adds instructions just before block's terminator.
func atEnd(block *ir.Block, build func(b *ir.Builder)) {
	terminator := pop(&block.Instrs)
	build(ir.NewBuilder(block, terminator.Pos))
	block.Instrs = append(block.Instrs, terminator)
}

// convertPhiOperands passes each operand of phi through convert, which builds at the end of its predecessor.
func convertPhiOperands(phi *ir.Value, convert func(*ir.Builder, *ir.Value) *ir.Value) {
	converted := map[*ir.Block]*ir.Value{}
	for i, pred := range phi.Block.Preds {
		if converted[pred] == nil {
			atEnd(pred, func(b *ir.Builder) { converted[pred] = convert(b, phi.Args[i]) })
		}
		phi.Args[i] = converted[pred]
	}
}

// takenEdge is the index of the successor that a conditional branch on a constant goes to.
func takenEdge(cond *ir.Value) int { return 1 - int(cond.Imm) }

// keepOnlySucc turns b's terminator into a jump along edge i.
func keepOnlySucc(b *ir.Block, i int) {
	for j := len(b.Succs) - 1; j >= 0; j-- {
		if j != i {
			b.RemoveSucc(j)
		}
	}
	b.Terminator().Op, b.Terminator().Args = ir.OpBr, nil
}

// newAlloca returns a variable that is in no block yet.
func newAlloca(f *ir.Func, t *ir.Type, align int, pos diag.Pos) *ir.Value {
	v := f.NewValue(ir.OpAlloca, ir.PointerType(ir.PrivateSpace))
	v.Aux, v.Imm, v.Pos = t, uint64(align), pos
	return v
}

// isFixedAlloca reports whether v is a variable that exists once in each call of its function.
func isFixedAlloca(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && len(v.Args) == 0 && v.Block == v.Block.Func.Entry()
}

// isPlainAccess reports whether v is a load or a store that is neither volatile nor atomic.
func isPlainAccess(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && !v.Flags.HasAny(ir.Volatile|ir.Atomic)
}

// isIntegerDivision counts remainders too.
func isIntegerDivision(op ir.Op) bool { return ir.OpUDiv <= op && op <= ir.OpSRem }

// addressIndex is the place of the pointer among the operands of a load or a store.
func addressIndex(access *ir.Value) int { return len(access.Args) - 1 }

// pointersOf lists the operands that may be addresses, of a plain load or store or of a memory intrinsic.
func pointersOf(v *ir.Value) []*ir.Value {
	switch {
	case isPlainAccess(v):
		return v.Args[addressIndex(v):]
	case analysis.IsBulkWrite(v):
		return v.Args[:2]
	}
	return nil
}

// accessType is what a load gives or a store takes.
func accessType(access *ir.Value) *ir.Type {
	if access.Op == ir.OpStore {
		return access.Args[0].Type
	}
	return access.Type
}

// hasPlainBits reports whether reinterpret can handle t.
func hasPlainBits(t *ir.Type) bool {
	return t.Scalar().IsInt() || t.Scalar().IsFloat() || t.IsPointer()
}

// reinterpret gives v's bits the type t, which is as wide.
func reinterpret(b *ir.Builder, v *ir.Value, t *ir.Type) *ir.Value {
	if v.Type == t {
		return v
	}
	if v.Type.IsPointer() {
		v = b.Cast(ir.OpPtrToInt, v, ir.I64)
	}
	if t.IsPointer() {
		return b.Cast(ir.OpIntToPtr, b.Cast(ir.OpBitcast, v, ir.I64), t)
	}
	return b.Cast(ir.OpBitcast, v, t)
}

// offsetBy appends the address a constant number of bytes past pointer.
func offsetBy(b *ir.Builder, pointer *ir.Value, offset int) *ir.Value {
	return b.PtrAdd(pointer, ir.ConstInt(ir.I64, int64(offset)))
}
