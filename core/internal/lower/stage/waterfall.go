package stage

import "github.com/genplay-dev/genplay/core/internal/ir"

// A message has one texture, one sampler and one set of offsets for all its channels. Where those may differ, they are
// packed into a key, and a "waterfall" loop sends the message once for each key that some channel has:
//
//	current = the least key
//	do {
//	    reply = send(current)
//	    if (key == current) result = reply
//	    current = the least key above current
//	} while (there is one)
//
// All channels stay in the loop to its end, and all take part in each sample. So a pixel's level of detail is right
// even if its neighbours read other textures. A storage image is written only by the channels that name it.

// keyFields places the operands from ir.MessageSurface on.
var keyFields = [...]struct{ shift, mask int64 }{
	ir.MessageSurface: {0, 0xFF}, ir.MessageSampler: {8, 0xFF}, ir.MessageOffsets: {16, 0xFFF},
}

// varyingFields lists the operands of v that must be the same in all channels, and may not be.
func varyingFields(v *ir.Value) (fields []int) {
	count := 0
	switch {
	case v.IsIntrinsic(ir.SampleTexture):
		count = len(keyFields)
	case v.IsIntrinsic(ir.ReadImage), v.IsIntrinsic(ir.WriteImage), v.IsIntrinsic(ir.UpdateImage):
		count = 1
	}
	for i := range count {
		budget := maxUniformSteps
		if !isPlainlyUniform(v.Args[i], &budget) {
			fields = append(fields, i)
		}
	}
	return fields
}

// maxUniformSteps bounds the values that isPlainlyUniform looks at.
const maxUniformSteps = 64

// isPlainlyUniform reports whether v is computed, with no phi on the way, from what is constant for a whole draw or
// a whole group. The full analysis needs the blocks in their last order.
func isPlainlyUniform(v *ir.Value, budget *int) bool {
	*budget--
	switch {
	case v.IsConstant():
		return true
	case *budget < 0, v.Op == ir.OpPhi, v.Op == ir.OpAlloca, v.Op == ir.OpCall, v.Op == ir.OpAtomicRMW, v.Op == ir.OpCmpXchg:
		return false
	case v.Op == ir.OpParam:
		return !v.ParamAttrs().Varying
	case v.Op == ir.OpLoad && v.Args[0].Type.Space != ir.ConstantSpace:
		return false
	case v.Op == ir.OpIntrinsic:
		id := v.Intrinsic()
		if id != ir.RuntimeValue && id != ir.GroupID && (id < ir.SMin || id > ir.UMax) {
			return false
		}
	}
	for _, operand := range v.Args {
		if !isPlainlyUniform(operand, budget) {
			return false
		}
	}
	return true
}

func loopOverIndexes(f *ir.Func) (changed bool) {
	return f.ExpandWithBranches(func(v *ir.Value) bool { return varyingFields(v) != nil }, waterfall)
}

func waterfall(b *ir.Builder, v *ir.Value) *ir.Value {
	fields, key := varyingFields(v), int32Const(0)
	for _, i := range fields {
		key = b.Binary(ir.OpOr, key, b.BinaryInt(ir.OpShl, v.Args[i], keyFields[i].shift))
	}
	// Of no channels at all, the least is all ones.
	least := func(among *ir.Value) *ir.Value {
		return b.Intrinsic(ir.WaveAll, ir.I32, key, ir.ConstInt(ir.I8, int64(ir.WaveUMin)), among, int32Const(0))
	}
	first := least(ir.ConstBool(true))
	loop, done := b.Func.NewBlock("index"), b.Func.NewBlock("indexed")
	b.Br(loop)
	b.Block = loop

	// Each phi gets its second operand at the end of the loop.
	current := b.Emit(ir.OpPhi, ir.I32, first, first)
	var kept []*ir.Value
	if v.Type != ir.Void {
		zero := ir.Zero(v.Type.Scalar())
		for range v.Type.Lanes() {
			kept = append(kept, b.Emit(ir.OpPhi, zero.Type, zero, zero))
		}
	}
	for _, i := range fields {
		v.Args[i] = b.BinaryInt(ir.OpAnd, b.BinaryInt(ir.OpLShr, current, keyFields[i].shift), keyFields[i].mask)
	}
	isServed := b.Compare(ir.EQ, key, current)
	results := sendFor(b, v, isServed)
	for c, earlier := range kept {
		results[c] = b.Select(isServed, results[c], earlier)
		earlier.Args[1] = results[c]
	}
	current.Args[1] = least(b.Compare(ir.UGT, key, current))
	b.CondBr(b.CompareInt(ir.NE, current.Args[1], -1), loop, done)
	b.Block = done

	switch {
	case v.Type == ir.Void:
		return nil
	case v.Type.IsVector():
		return b.Compose(v.Type, results...)
	}
	return results[0]
}

// sendFor repeats the message v, and lists the dwords of its reply. Only a read goes out for channels that it
// does not serve.
func sendFor(b *ir.Builder, v, isServed *ir.Value) (dwords []*ir.Value) {
	if !v.Type.IsVector() {
		return []*ir.Value{guard(b, v, isServed)}
	}
	reply := b.Like(v, v.Type, v.Args...)
	for c := range v.Type.Lanes() {
		dwords = append(dwords, b.Extract(reply, c))
	}
	return dwords
}
