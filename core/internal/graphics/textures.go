package graphics

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Form says what an intrinsic does with a texture, and what each of its operands means.
// The source is IGC's Intrinsic_definitions.yml.
type Form struct {
	Action sampling.Action
	Params []sampling.Param
}

// Short names, which keep a row of the table on one line.
const (
	pu, pv, pr, cube       = sampling.U, sampling.V, sampling.R, sampling.CubeIndex
	ux, vx, rx             = sampling.DUDX, sampling.DVDX, sampling.DRDX
	uy, vy, ry             = sampling.DUDY, sampling.DVDY, sampling.DRDY
	lod, bias, minLOD      = sampling.Level, sampling.Bias, sampling.MinLevel
	ref, tex, smp, comp    = sampling.Reference, sampling.Texture, sampling.Sampler, sampling.Component
	su, sv, sr, offU, offV = sampling.ShiftU, sampling.ShiftV, sampling.ShiftR, sampling.OffsetU, sampling.OffsetV
)

type params = []sampling.Param

// first is the intrinsic that the table starts with.
const first = ir.Sample

var forms = [...]Form{
	ir.Sample - first:     {sampling.SampleImplicit, params{pu, pv, pr, cube, minLOD, tex, smp, su, sv, sr}},
	ir.SampleBias - first: {sampling.SampleImplicit, params{bias, pu, pv, pr, cube, minLOD, tex, smp, su, sv, sr}},
	ir.SampleLOD - first:  {sampling.SampleExplicit, params{lod, pu, pv, pr, cube, tex, smp, su, sv, sr}},
	ir.SampleGradients - first: {
		sampling.SampleGradients, params{pu, ux, uy, pv, vx, vy, pr, rx, ry, cube, minLOD, tex, smp, su, sv, sr},
	},
	ir.SampleCompare - first:     {sampling.SampleImplicit, params{ref, pu, pv, pr, cube, minLOD, tex, smp, su, sv, sr}},
	ir.SampleCompareBias - first: {sampling.SampleImplicit, params{ref, bias, pu, pv, pr, cube, tex, smp, su, sv, sr}},
	ir.SampleCompareBiasClamped - first: {
		sampling.SampleImplicit, params{ref, bias, pu, pv, pr, cube, minLOD, tex, smp, su, sv, sr},
	},
	ir.SampleCompareLOD - first: {sampling.SampleExplicit, params{ref, lod, pu, pv, pr, cube, tex, smp, su, sv, sr}},
	ir.SampleCompareGradients - first: {
		sampling.SampleGradients, params{ref, pu, ux, uy, pv, vx, vy, pr, rx, ry, cube, tex, smp, su, sv, sr},
	},
	ir.SampleCompareGradientsClamped - first: {
		sampling.SampleGradients, params{ref, pu, ux, uy, pv, vx, vy, pr, rx, ry, cube, minLOD, tex, smp, su, sv, sr},
	},
	ir.TexelGather - first:        {sampling.Gather, params{pu, pv, pr, cube, tex, smp, su, sv, sr, comp}},
	ir.TexelGatherCompare - first: {sampling.Gather, params{ref, pu, pv, pr, cube, tex, smp, su, sv, sr, comp}},
	ir.TexelGatherOffsets - first: {sampling.Gather, params{pu, pv, offU, offV, pr, tex, smp, su, sv, sr, comp}},
	ir.TexelGatherCompareOffsets - first: {
		sampling.Gather, params{ref, pu, pv, offU, offV, pr, tex, smp, su, sv, sr, comp},
	},
	ir.TexelFetch - first:   {sampling.Fetch, params{pu, pv, pr, lod, tex, su, sv, sr}},
	ir.ControlFetch - first: {sampling.FetchControl, params{pu, pv, pr, lod, tex, su, sv, sr}},
	ir.SampleFetch - first: {
		sampling.FetchSample,
		params{sampling.SampleIndex, sampling.ControlLow, sampling.ControlHigh, pu, pv, pr, lod, tex, su, sv, sr},
	},
	ir.QueryLOD - first:     {sampling.QueryLevel, params{pu, pv, pr, cube, tex, smp}},
	ir.QuerySize - first:    {sampling.QuerySize, params{tex, lod}},
	ir.QuerySamples - first: {sampling.QuerySamples, params{tex}},
	ir.TypedRead - first:    {sampling.Read, params{tex, pu, pv, pr, lod}},
	ir.TypedWrite - first: {
		sampling.Write, params{tex, pu, pv, pr, lod, sampling.Red, sampling.Green, sampling.Blue, sampling.Alpha},
	},
	ir.TypedAtomic - first:  {sampling.Update, params{tex, pu, pv, pr, sampling.Red, sampling.Operation}},
	ir.TypedCmpXchg - first: {sampling.Update, params{tex, pu, pv, pr, sampling.Red, sampling.Green}},
}

// FormOf describes an intrinsic that UsesTexture.
func FormOf(id ir.Intrinsic) *Form { return &forms[id-first] }

// Index is the position of an operand, or -1.
func (f *Form) Index(p sampling.Param) int { return slices.Index(f.Params, p) }

// Has reports whether the intrinsic has such an operand.
func (f *Form) Has(p sampling.Param) bool { return f.Index(p) >= 0 }

// Operand is one that the call v has.
func (f *Form) Operand(v *ir.Value, p sampling.Param) *ir.Value { return v.Args[f.Index(p)] }

// Handle is what the address space of a pointer says of a texture or a sampler.
type Handle struct {
	Number int
	// Indexed says that the pointer's value is the number.
	Indexed bool
	Dim     sampling.Dim
}

// The fields of an address space that only textures and samplers use (GFXResourceAddrSpace in IGC).
const (
	dimShift, dimMask = 13, 7
	statesDim         = 1 << 23
)

// HandleOf reads the address space of a pointer to a texture or a sampler.
func HandleOf(pointer *ir.Value) Handle {
	space := pointer.Type.Space
	h := Handle{Indexed: space&indirect != 0}
	if !h.Indexed {
		h.Number = int(space & indexMask)
	}
	if space&statesDim != 0 {
		h.Dim = sampling.Buffer + sampling.Dim(space>>dimShift&dimMask)
	}
	return h
}

// updates has the operation that each of IGC's numbers stands for (its AtomicOp).
var updates = [...]struct {
	number uint64
	op     ir.AtomicOp
}{
	{0, ir.AtomicAdd}, {1, ir.AtomicSub}, {6, ir.AtomicXchg}, {8, ir.AtomicAnd}, {9, ir.AtomicOr}, {10, ir.AtomicXor},
	{11, ir.AtomicMin}, {12, ir.AtomicMax}, {13, ir.AtomicUMax}, {14, ir.AtomicUMin},
}

// UpdateOf is the operation of an ir.TypedAtomic.
func UpdateOf(v *ir.Value) ir.AtomicOp {
	number := FormOf(ir.TypedAtomic).Operand(v, sampling.Operation)
	for _, update := range updates {
		if number.Op == ir.OpConst && number.Imm == update.number {
			return update.op
		}
	}
	panic(diag.Errorf(v.Pos, "the operation of %s must be one of the constants 0, 1, 6, and 8 to 14", v.Intrinsic()))
}

func checkTextureAccess(v *ir.Value) {
	id := v.Intrinsic()
	form := FormOf(id)
	for _, operand := range v.Args {
		if operand.Type.IsVector() {
			diag.Fail(v.Pos, "%s takes scalars", id)
		}
	}
	if v.Type.Lanes() > 4 {
		diag.Fail(v.Pos, "%s gives at most four components, not %s", id, v.Type)
	}
	texture := form.Operand(v, sampling.Texture)
	kind := kindOf(v, texture)
	// IGC counts a storage image among the writable buffers.
	isImage := kind == program.WritableBuffer && form.Action >= sampling.QuerySize
	if kind != program.Texture && !isImage || HandleOf(texture).Number >= sampling.MaxTextures {
		diag.Fail(v.Pos, "%s needs a texture from 0 to %d, whose address space is 196608 and its number",
			id, sampling.MaxTextures-1)
	}
	for i, p := range form.Params {
		switch operand := v.Args[i]; {
		case p == sampling.Sampler:
			kindOf(v, operand)
			if HandleOf(operand).Number >= sampling.MaxSamplers {
				diag.Fail(v.Pos, "there are only %d samplers", sampling.MaxSamplers)
			}
		case p == sampling.Operation:
			UpdateOf(v)
		case p == sampling.Component && (operand.Op != ir.OpConst || operand.Imm > 3):
			diag.Fail(v.Pos, "the component of %s must be written as a constant from 0 to 3", id)
		case p == sampling.Level && form.Action >= sampling.Read && !operand.IsInt(0):
			diag.Fail(v.Pos, "a storage image has one level, so that of %s must be written as 0", id)
		case p >= sampling.ShiftU && p <= sampling.ShiftR && form.Action.UsesSampler() && operand.Op == ir.OpConst:
			if offset := operand.Int(); offset < -8 || offset > 7 {
				diag.Fail(v.Pos, "an offset in texels must be from -8 to 7, not %d", offset)
			}
		}
	}
}

// Textures counts those among which a number that is computed at run time may choose. With a layout the last is
// one that no binding has, so that an index which is too high ends there, and is a fault.
func (s *Settings) Textures() int {
	if s.Layout == nil {
		return sampling.MaxTextures
	}
	count := 1
	for _, b := range s.Layout.Bindings {
		if b.Texture.Shape != "" {
			count = max(count, b.Slot+b.Count+1)
		}
	}
	return min(count, sampling.MaxTextures)
}
