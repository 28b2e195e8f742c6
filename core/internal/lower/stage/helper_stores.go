package stage

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A helper pixel must write no memory but its own variables. Those it must keep up, for its neighbours'
// derivatives. But an index that is good for every pixel that is shown may be out of bounds for it, and the next
// pixel's array lies there. So each write is of one of three kinds:
//
//   - to memory that outlives the pixel: a helper skips it;
//   - a plain store into a known variable: its offset is clamped, which costs no branch;
//   - any other: a helper skips it unless it lies within one of its own variables.

// write is the memory that an instruction changes.
type write struct{ pointer, bytes *ir.Value }

func writeOf(v *ir.Value) (write, bool) {
	sizeOf := func(data *ir.Value) *ir.Value { return ir.ConstInt(ir.I64, int64(data.Type.StoreSize())) }
	switch {
	case v.Op == ir.OpStore:
		return write{v.Args[1], sizeOf(v.Args[0])}, true
	case v.Op == ir.OpAtomicRMW, v.Op == ir.OpCmpXchg:
		return write{v.Args[0], sizeOf(v.Args[1])}, true
	case v.IsIntrinsic(ir.MemCopy), v.IsIntrinsic(ir.MemMove), v.IsIntrinsic(ir.MemSet):
		return write{v.Args[0], v.Args[2]}, true
	}
	return write{}, false
}

// place follows the pointer back to a variable with room for the write, and lists the offsets on the way.
// The variable is nil if there is no such.
func (w write) place() (variable *ir.Value, steps []*ir.Value) {
	for variable = w.pointer; variable.IsPtrAdd() || variable.Op == ir.OpAddrSpaceCast; variable = variable.Args[0] {
		steps = append(steps, variable.Args[1:]...)
	}
	if variable.Op != ir.OpAlloca || w.bytes.Op != ir.OpConst || w.bytes.Imm > uint64(variable.ElemType().Size()) {
		return nil, nil
	}
	return variable, steps
}

// isInBounds reports whether the write is sure to stay within its variable.
func (w write) isInBounds() bool {
	variable, steps := w.place()
	var offset int64
	for _, step := range steps {
		if step.Op != ir.OpConst {
			return false
		}
		offset += step.Int()
	}
	return variable != nil && offset >= 0 && offset <= int64(variable.ElemType().Size())-w.bytes.Int()
}

// confineHelpers rewrites every write that a helper could aim at memory that is not its own.
func (p *pixel) confineHelpers() {
	variables := addressedVariables(p.f)
	guarded := map[*ir.Value]bool{}
	p.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		w, writes := writeOf(v)
		if !writes || w.isInBounds() {
			return v
		}
		if variable, _ := w.place(); variable != nil && v.Op == ir.OpStore {
			clampStore(b, v, w)
		} else {
			guarded[v] = true
		}
		return v
	})
	p.f.ExpandWithBranches(func(v *ir.Value) bool { return guarded[v] }, func(b *ir.Builder, v *ir.Value) *ir.Value {
		w, _ := writeOf(v)
		allowed := p.isNoHelper(b)
		for _, variable := range w.candidates(variables) {
			allowed = b.Binary(ir.OpOr, allowed, w.liesWithin(b, variable))
		}
		return guard(b, v, allowed)
	})
}

// addressedVariables lists those that a pointer of unknown origin may lead to: all but the ones that are only
// loaded and stored.
func addressedVariables(f *ir.Func) (variables []*ir.Value) {
	listed := map[*ir.Value]bool{}
	for v := range f.Instructions {
		for i, arg := range v.Args {
			isAddress := v.Op == ir.OpLoad || v.Op == ir.OpStore && i == 1
			if arg.Op == ir.OpAlloca && arg.Block == f.Entry() && !isAddress && !listed[arg] {
				listed[arg] = true
				variables = append(variables, arg)
			}
		}
	}
	return variables
}

// candidates lists the variables that the write may be meant for.
func (w write) candidates(variables []*ir.Value) []*ir.Value {
	switch object, space := analysis.ObjectOf(w.pointer), w.pointer.Type.Space; {
	case object != nil && object.Op == ir.OpAlloca:
		return []*ir.Value{object}
	case object == nil && (space == ir.PrivateSpace || space == ir.GenericSpace):
		return variables
	}
	return nil
}

func (w write) liesWithin(b *ir.Builder, variable *ir.Value) *ir.Value {
	size := ir.ConstInt(ir.I64, int64(variable.ElemType().Size()))
	offset := b.Binary(ir.OpSub, b.Cast(ir.OpPtrToInt, w.pointer, ir.I64), b.Cast(ir.OpPtrToInt, variable, ir.I64))
	fits := b.Compare(ir.ULE, b.Resize(ir.OpZExt, w.bytes, ir.I64), b.Binary(ir.OpSub, size, offset))
	return b.Binary(ir.OpAnd, b.Compare(ir.ULE, offset, size), fits)
}

// guard runs v only where it is allowed. Elsewhere an atomic operation gives zero.
func guard(b *ir.Builder, v, allowed *ir.Value) *ir.Value {
	shown, after := b.Func.NewBlock("shown"), b.Func.NewBlock("next")
	b.CondBr(allowed, shown, after)
	b.Block = shown
	done := b.Like(v, v.Type, v.Args...)
	b.Br(after)
	b.Block = after
	if v.Type == ir.Void {
		return nil
	}
	return b.Emit(ir.OpPhi, v.Type, ir.Zero(v.Type), done)
}

// clampStore keeps a store inside the variable that its address is computed from.
func clampStore(b *ir.Builder, store *ir.Value, w write) {
	variable, steps := w.place()
	offset := int32Const(0)
	for _, step := range steps {
		offset = b.Binary(ir.OpAdd, offset, b.Resize(ir.OpSExt, step, ir.I32))
	}
	// The last offset at which the store fits must keep the alignment that the store claims.
	last := (variable.ElemType().Size() - int(w.bytes.Imm)) &^ (min(store.Align(), variable.Align()) - 1)
	clamped := b.Intrinsic(ir.UMin, ir.I32, offset, int32Const(last))
	store.Args[1] = b.PtrAdd(variable, b.Resize(ir.OpZExt, clamped, ir.I64))
}
