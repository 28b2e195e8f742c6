package memory

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// BindImages makes a constant of each handle of an image or a sampler in a kernel, and fits
// sampling to the hardware.
//
// Runs after inline and mem2reg. OpenCL C has no way to choose an image at run time, but an
// optimizer that merges the arms of a branch makes one. Such an access is split again, into one for
// each argument that it may mean. One whose handle comes from anywhere else is left for CheckLegal.
func BindImages(f *ir.Func) (changed bool) {
	if !f.Kernel {
		return false
	}
	before := f.Edits()
	binder := &imageBinder{
		choices: map[*ir.Value][]uint64{}, batches: map[*ir.Value][]*ir.Value{}, lastOfBatch: map[*ir.Value]*ir.Value{},
	}
	for _, block := range f.Blocks {
		binder.batchReads(block)
	}
	// The last read of a batch stands for all.
	isBound := func(v *ir.Value) bool { return binder.isTraced(v) && cmp.Or(binder.lastOfBatch[v], v) == v }
	f.ExpandWithBranches(isBound, binder.bind)
	numberHandles(f)
	return f.Edits() > before
}

type imageBinder struct {
	// choices lists the values that each handle may have.
	choices map[*ir.Value][]uint64
	// batches has the reads that share their branches, by the last of them, and lastOfBatch that for each.
	batches     map[*ir.Value][]*ir.Value
	lastOfBatch map[*ir.Value]*ir.Value
}

// isTraced reports whether v is an access whose image and sampler are among known choices.
func (m *imageBinder) isTraced(v *ir.Value) bool {
	sampler := v.SamplerHandle()
	return v.UsesImage() && m.trace(v.Args[0]) && (sampler == nil || m.trace(sampler))
}

// numberHandles makes each image and sampler parameter its handle, wherever it is still compared or passed on.
func numberHandles(f *ir.Func) {
	handles := analysis.Handles(f)
	if !slices.ContainsFunc(handles, analysis.Handle.Exists) {
		return
	}
	pointers := make([]*ir.Value, len(handles))
	for v := range f.Instructions {
		for i, arg := range v.Args {
			if arg.Op != ir.OpParam || !handles[arg.Imm].Exists() {
				continue
			}
			if pointers[arg.Imm] == nil {
				pointers[arg.Imm] = f.NewValue(ir.OpIntToPtr, arg.Type, ir.ConstBits(ir.I64, arg.Imm))
				pointers[arg.Imm].Pos = f.Pos
			}
			v.Args[i] = pointers[arg.Imm]
		}
	}
	f.Entry().Insert(0, slices.DeleteFunc(pointers, func(v *ir.Value) bool { return v == nil })...)
}

// trace finds the choices for a handle, and reports whether it could.
func (m *imageBinder) trace(handle *ir.Value) bool {
	// A step is one half of a value, since a sampled image holds two handles.
	type step struct {
		v    *ir.Value
		half int
	}
	var choices []uint64
	seen := map[step]bool{}
	for work := []step{{handle, 0}}; len(work) > 0; work = work[1:] {
		v, half := work[0].v, work[0].half
		if seen[work[0]] {
			continue
		}
		seen[work[0]] = true
		switch {
		case v.Op == ir.OpUndef:
		case v.Op == ir.OpConst || v.Op == ir.OpZero:
			choices = append(choices, v.Imm>>(32*half)&ir.Mask(32))
		case v.Op == ir.OpParam && v.Type.IsPointer() && v.ParamAttrs().ByVal == nil && half == 0:
			choices = append(choices, v.Imm)
		case v.IsIntrinsic(ir.Pair):
			work = append(work, step{v.Args[half], 0})
		case v.IsIntrinsic(ir.Low) && half == 0:
			work = append(work, step{v.Args[0], 0})
		case v.IsIntrinsic(ir.High) && half == 0:
			work = append(work, step{v.Args[0], 1})
		default:
			sources := copiedOperands(v)
			if sources == nil || v.Type.Bits < 32*(half+1) {
				return false
			}
			for _, source := range sources {
				work = append(work, step{source, half})
			}
		}
	}
	slices.Sort(choices)
	m.choices[handle] = slices.Compact(choices)
	return len(choices) > 0
}

// copiedOperands lists the operands of which v has the low bits of one.
func copiedOperands(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.OpSelect:
		return v.Args[1:]
	case ir.OpPhi, ir.OpFreeze, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpAddrSpaceCast, ir.OpBitcast, ir.OpTrunc, ir.OpZExt:
		return v.Args
	}
	return nil
}

// bind replaces the access v by one for each pair of an image and a sampler that it may use.
func (m *imageBinder) bind(b *ir.Builder, v *ir.Value) *ir.Value {
	if batch := m.batches[v]; batch != nil {
		return m.bindBatch(b, batch)
	}
	return m.each(b, v.Args[0], func(image *ir.Value) *ir.Value { return m.bindTo(b, v, image) })
}

// bindTo emits the access v for one image.
func (m *imageBinder) bindTo(b *ir.Builder, v, image *ir.Value) *ir.Value {
	if sampler := v.SamplerHandle(); sampler != nil {
		return m.each(b, sampler, func(sampler *ir.Value) *ir.Value { return sampling{b, v, image, sampler}.emit() })
	}
	return b.Like(v, v.Type, append([]*ir.Value{image}, v.Args[1:]...)...)
}

// each emits an access for each choice of a handle, and the tests that lead to them.
func (m *imageBinder) each(b *ir.Builder, handle *ir.Value, access func(constant *ir.Value) *ir.Value) *ir.Value {
	choices := m.choices[handle]
	return firstOf(b, len(choices),
		func(i int) *ir.Value { return b.CompareInt(ir.EQ, handle, int64(choices[i])) },
		func(i int) *ir.Value { return access(ir.ConstBits(ir.I32, choices[i])) })
}

// firstOf emits the first of count arms whose test holds, or else the last, and returns its result.
func firstOf(b *ir.Builder, count int, test, arm func(i int) *ir.Value) *ir.Value {
	if count == 1 {
		return arm(0)
	}
	join := b.Func.NewBlock("sampled")
	var results []*ir.Value
	for i := range count - 1 {
		then, otherwise := b.Func.NewBlock("image"), b.Func.NewBlock("other")
		b.CondBr(test(i), then, otherwise)
		b.Block = then
		results = append(results, arm(i))
		b.Br(join)
		b.Block = otherwise
	}
	last := arm(count - 1)
	b.Br(join)
	b.Block = join
	if last.Type == ir.Void {
		return nil
	}
	return b.Emit(ir.OpPhi, last.Type, append(results, last)...)
}
