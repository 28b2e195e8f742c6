package stage

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Each use of a texture becomes a message in three steps. What the GPU has no message for is restated by those that it
// has (texture_forms.go). The operands are put in the message's order (here). And a message whose texture, sampler or
// offsets may differ between channels is sent once for each combination (waterfall.go).

// textureTable ties a shader's textures to the binding table.
type textureTable struct {
	*Shader
	// firstIndexed is the entry of texture 0 if some are chosen at run time. All then lie in a row.
	firstIndexed int
	// written says which storage images the shader may write.
	written [sampling.MaxTextures]bool
}

func (s *Shader) lowerTextures() {
	table := &textureTable{Shader: s}
	if uses := table.survey(); !uses {
		return
	}
	s.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpIntrinsic || !v.Intrinsic().UsesTexture() {
			return v
		}
		return table.newAccess(b, v).lower()
	})
	promoteVariables(s.f)
	if loopOverIndexes(s.f) {
		promoteVariables(s.f)
	}
}

// survey finds the images that are written, and binds the textures that an index may choose.
func (t *textureTable) survey() (uses bool) {
	isIndexed := false
	for v := range t.f.Instructions {
		if v.Op != ir.OpIntrinsic || !v.Intrinsic().UsesTexture() {
			continue
		}
		uses = true
		form := graphics.FormOf(v.Intrinsic())
		number, isKnown := knownNumber(form.Operand(v, sampling.Texture))
		isIndexed = isIndexed || !isKnown
		if form.Action < sampling.Write {
			continue
		}
		t.State.WritesImages = true
		for n := range t.written {
			t.written[n] = t.written[n] || !isKnown || n == number
		}
	}
	if isIndexed {
		t.firstIndexed = len(t.State.Resources)
		for n := range t.settings.Textures() {
			t.State.Bind(program.Texture, n)
		}
	}
	return uses
}

// knownNumber is that of a texture or a sampler, unless it is chosen at run time.
func knownNumber(pointer *ir.Value) (number int, isKnown bool) {
	handle := graphics.HandleOf(pointer)
	if !handle.Indexed {
		return handle.Number, true
	}
	if pointer.Op == ir.OpIntToPtr {
		pointer = pointer.Args[0]
	}
	return int(uint32(pointer.Imm)), pointer.Op == ir.OpConst && pointer.Imm < sampling.MaxTextures
}

// runTimeNumber is that of a texture or a sampler, of which there are so many. It is kept among them, since a
// helper pixel may compute any.
func runTimeNumber(b *ir.Builder, pointer *ir.Value, count int) *ir.Value {
	var number *ir.Value
	if pointer.Op == ir.OpIntToPtr {
		number = b.Resize(ir.OpZExt, pointer.Args[0], ir.I32)
	} else {
		number = b.Cast(ir.OpPtrToInt, pointer, ir.I32)
	}
	return b.Intrinsic(ir.UMin, ir.I32, number, int32Const(max(count, 1)-1))
}

// access is one use of a texture on its way to a message.
type access struct {
	*textureTable
	b      *ir.Builder
	v      *ir.Value
	action sampling.Action
	dim    sampling.Dim
	// surface is an index of the binding table.
	surface, sampler *ir.Value
	// operands has a float or an i32 for each parameter that the access has, and nil for the others.
	operands [sampling.NumParams]*ir.Value
}

func (t *textureTable) newAccess(b *ir.Builder, v *ir.Value) *access {
	form := graphics.FormOf(v.Intrinsic())
	a := &access{textureTable: t, b: b, v: v, action: form.Action, sampler: int32Const(0)}
	for i, p := range form.Params {
		a.operands[p] = v.Args[i]
		if v.Args[i].Type.IsFloat() {
			a.operands[p] = floats(b, v, v.Args[i])[0]
		}
	}
	texture := a.operands[sampling.Texture]
	a.dim = graphics.HandleOf(texture).Dim
	if number, isKnown := knownNumber(texture); isKnown {
		a.surface = int32Const(t.State.Bind(program.Texture, number))
	} else {
		a.surface = b.BinaryInt(ir.OpAdd, runTimeNumber(b, texture, t.settings.Textures()), int64(t.firstIndexed))
	}
	if sampler := a.operands[sampling.Sampler]; sampler != nil {
		number, isKnown := knownNumber(sampler)
		a.sampler = int32Const(number)
		if !isKnown {
			a.sampler = runTimeNumber(b, sampler, sampling.MaxSamplers)
		}
	}
	return a
}

// has reports whether a parameter is there and may matter.
func (a *access) has(p sampling.Param) bool {
	return a.operands[p] != nil && !isZeroOrUndef(a.operands[p])
}

// operand is a parameter as a float or an i32.
func (a *access) operand(p sampling.Param, t *ir.Type) *ir.Value {
	if !a.has(p) {
		return ir.Zero(t)
	}
	return reinterpret(a.b, a.operands[p], t)
}

// take is operand, and removes the parameter from the access.
func (a *access) take(p sampling.Param, t *ir.Type) *ir.Value {
	x := a.operand(p, t)
	a.operands[p] = nil
	return x
}

func (a *access) lower() *ir.Value {
	var reply [4]*ir.Value
	switch a.action {
	case sampling.Write:
		a.typed(ir.WriteImage, ir.Void, a.v.Args[len(a.v.Args)-4:]...)
		return nil
	case sampling.Update:
		return a.update()
	case sampling.Read:
		reply = a.read()
	case sampling.QuerySize:
		reply = a.sizeOfLevel()
	default:
		a.restate()
		reply = a.send(a.operation())
	}
	return result(a.b, a.v, reply[:a.v.Type.Lanes()]...)
}

// operation picks the sampler's for an access that has been restated.
func (a *access) operation() sampling.Op {
	either := func(plain, comparing sampling.Op) sampling.Op {
		if a.operands[sampling.Reference] != nil {
			return comparing
		}
		return plain
	}
	isAtZero := !a.has(sampling.Level) && a.t.HasSampleZero
	switch a.action {
	case sampling.SampleImplicit:
		if a.has(sampling.Bias) {
			return either(sampling.OpSampleBias, sampling.OpCompareBias)
		}
		return either(sampling.OpSample, sampling.OpCompare)
	case sampling.SampleExplicit:
		if isAtZero {
			return either(sampling.OpSampleZero, sampling.OpCompareZero)
		}
		return either(sampling.OpSampleLevel, sampling.OpCompareLevel)
	case sampling.SampleGradients:
		return either(sampling.OpSampleGradients, sampling.OpCompareGradients)
	case sampling.Gather:
		if a.has(sampling.OffsetU) || a.has(sampling.OffsetV) {
			return either(sampling.OpGatherOffsets, sampling.OpGatherCompareOffsets)
		}
		return either(sampling.OpGather, sampling.OpGatherCompare)
	case sampling.Fetch:
		if isAtZero {
			return sampling.OpLoadZero
		}
		return sampling.OpLoad
	case sampling.FetchControl:
		return sampling.OpLoadControl
	case sampling.FetchSample:
		return sampling.OpLoadSample
	case sampling.QueryLevel:
		return sampling.OpLevel
	}
	return sampling.OpSampleCount
}

// send asks the sampler, and gives the four dwords of its reply.
func (a *access) send(op sampling.Op) [4]*ir.Value {
	message := op.On(a.t)
	packed := *a
	packed.pack(message)
	operands := []*ir.Value{
		ir.MessageSurface: a.surface, ir.MessageSampler: a.sampler, ir.MessageOffsets: a.headerOffsets(),
		ir.MessageComponent: a.operand(sampling.Component, ir.I32), ir.MessageOp: int32Const(int(op)),
		ir.MessageCount: nil,
	}
	count := packed.parametersNeeded(message)
	operands[ir.MessageCount] = int32Const(count)
	for _, p := range message.Params[:count] {
		operands = append(operands, packed.operand(p, ir.Float))
	}
	for len(operands) < len(ir.SampleTexture.Info().Params) {
		operands = append(operands, ir.Undef(ir.Float))
	}
	return a.components(a.b.Intrinsic(ir.SampleTexture, ir.VectorType(ir.Float, 4), operands...))
}

// parametersNeeded counts those of a message but for the zeros at the end, which the sampler assumes. It always needs u,
// both gradients of a coordinate, and all three of a cube's (Wa_14012688258). Source: IGC's ValidateNumberofSources.
func (a *access) parametersNeeded(message sampling.Message) int {
	count := min(len(message.Params), 1)
	for i, p := range message.Params {
		if a.has(p) || p == sampling.U || a.dim.IsCube() && p <= sampling.R {
			count = i + 1
		}
	}
	for count < len(message.Params) && message.Params[count] >= sampling.DUDX && message.Params[count] <= sampling.DRDY {
		count++
	}
	return count
}

func (a *access) components(reply *ir.Value) (dwords [4]*ir.Value) {
	for c := range dwords {
		dwords[c] = a.b.Extract(reply, c)
	}
	return dwords
}

// headerOffsets packs the offsets that a message's header has.
func (a *access) headerOffsets() *ir.Value {
	const bits = 4
	packed := int32Const(0)
	for p := sampling.ShiftU; p <= sampling.ShiftR; p++ {
		field := a.b.BinaryInt(ir.OpAnd, a.operand(p, ir.I32), 1<<bits-1)
		packed = a.b.Binary(ir.OpOr, packed, a.b.BinaryInt(ir.OpShl, field, bits*int64(sampling.ShiftR-p)))
	}
	return packed
}

// pack makes the parameters that are parts of others, or are put together from them.
func (a *access) pack(message sampling.Message) {
	b := a.b
	if message.Has(sampling.Control0) {
		for word := range sampling.Param(4) {
			dword := a.operand(sampling.ControlLow+word/2, ir.I32)
			a.operands[sampling.Control0+word] = b.BinaryInt(ir.OpLShr, dword, 16*int64(word%2))
		}
	}
	carrier := sampling.Level
	if message.Has(sampling.Bias) {
		carrier = sampling.Bias
	}
	if !a.has(sampling.CubeIndex) || message.Has(sampling.CubeIndex) || !message.Has(carrier) {
		return
	}
	// The sampler's levels of detail are too coarse to miss the lowest bits. Source: Mesa's pack_lod_and_array_index.
	const field = 1<<sampling.CubeIndexBits - 1
	atLeastZero := a.call(ir.MaxNum, a.take(sampling.CubeIndex, ir.Float), ir.Zero(ir.Float))
	clamped := a.call(ir.MinNum, atLeastZero, ir.ConstFloat(ir.Float, field))
	whole := b.Cast(ir.OpFPToUI, a.call(ir.RoundEven, clamped), ir.I32)
	a.operands[carrier] = b.Binary(ir.OpOr, b.BinaryInt(ir.OpAnd, a.operand(carrier, ir.I32), ^field), whole)
}

// typed sends a message to a storage image. rest follows its coordinates.
func (a *access) typed(id ir.Intrinsic, t *ir.Type, rest ...*ir.Value) *ir.Value {
	var position [3]*ir.Value
	count := min(a.dim.Coordinates(), len(position))
	for i := range position {
		position[i] = a.operand(sampling.U+sampling.Param(i), ir.I32)
	}
	return a.b.Intrinsic(id, t, slices.Concat([]*ir.Value{a.surface, int32Const(count)}, position[:], rest)...)
}

// read gives a pixel of a storage image. Where a typed read lacks some formats, the sampler reads in its place.
// For an image that is also written the back end sees to that, since it takes fences.
func (a *access) read() [4]*ir.Value {
	number, isKnown := knownNumber(a.operands[sampling.Texture])
	isWritten := isKnown && a.written[number] || !isKnown && a.State.WritesImages
	if a.t.ReadsNormalizedImages || isWritten {
		return a.components(a.typed(ir.ReadImage, ir.VectorType(ir.Float, 4)))
	}
	a.action = sampling.Fetch
	return a.send(a.operation())
}

func (a *access) update() *ir.Value {
	op := ir.ImageCmpXchg
	if a.v.IsIntrinsic(ir.TypedAtomic) {
		op = graphics.UpdateOf(a.v)
	}
	first, second := a.operand(sampling.Red, ir.I32), a.operand(sampling.Green, ir.I32)
	return a.typed(ir.UpdateImage, ir.I32, int32Const(int(op)), first, second)
}

// guardImageWrites keeps helper pixels from writing to storage images.
func (p *pixel) guardImageWrites() {
	writes := func(v *ir.Value) bool {
		return v.Op == ir.OpIntrinsic && v.Intrinsic().UsesTexture() && v.Effects()&ir.Writes != 0
	}
	p.f.ExpandWithBranches(writes, func(b *ir.Builder, v *ir.Value) *ir.Value { return guard(b, v, p.isNoHelper(b)) })
}
