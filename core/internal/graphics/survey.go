package graphics

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/report"
)

// Survey is what a shader, as it was written, takes from a draw and gives to it.
type Survey struct {
	// Inputs and Outputs count the attributes up to the last that is named by a constant.
	Inputs, Outputs int
	// Targets has a bit for each render target that an ir.Output names.
	Targets       uint8
	Depth         bool
	Cuts, Streams bool
	// Resources counts the runtime values as the constant buffer program.RuntimeValues.
	Resources map[Resource]Use
	Samplers  [sampling.MaxSamplers]bool
}

// Use says how a shader uses a resource.
type Use struct {
	// Bytes is the end of the furthest access at a constant offset, and Stride the size of the largest other one.
	Bytes, Stride int
	Floats        bool
	// Dim is a texture's. The others say that it is multisampled, written, or written by atomics.
	Dim                           sampling.Dim
	Multisampled, Stored, Updated bool
}

// With covers both uses.
func (u Use) With(other Use) Use {
	return Use{
		max(u.Bytes, other.Bytes), max(u.Stride, other.Stride), u.Floats || other.Floats, max(u.Dim, other.Dim),
		u.Multisampled || other.Multisampled, u.Stored || other.Stored, u.Updated || other.Updated,
	}
}

// TextureType is what a shader that uses a texture so would declare.
func (u Use) TextureType() report.TextureType {
	t := report.TextureType{Shape: u.Dim.String(), Scalar: "int", Multisampled: u.Multisampled}
	if u.Updated {
		t.Format = "R32i"
	} else if u.Floats {
		t.Scalar = "float"
	}
	return t
}

// SurveyOf looks through a shader and all that it can call.
func SurveyOf(m *ir.Module, shader *ir.Func, settings Settings) *Survey {
	s := &Survey{Resources: map[Resource]Use{}}
	stage := StageOf(shader)
	for _, f := range analysis.Calls(m).Reachable(shader) {
		for v := range f.Instructions {
			switch v.Op {
			case ir.OpLoad:
				s.access(v, v.Args[0], v.Type)
			case ir.OpStore:
				s.access(v, v.Args[1], v.Args[0].Type)
			case ir.OpAtomicRMW, ir.OpCmpXchg:
				s.access(v, v.Args[0], v.Args[1].Type)
			case ir.OpIntrinsic:
				s.varyings(v, stage, settings)
				s.resources(v)
			}
		}
	}
	return s
}

// WritesImage reports whether the shader writes a storage image that may have two dimensions or more.
func (s *Survey) WritesImage() bool {
	for _, use := range s.Resources {
		if use.Stored && use.Dim.Axes() > 1 {
			return true
		}
	}
	return false
}

// varyings notes the attributes and the other outputs that the intrinsic v names.
func (s *Survey) varyings(v *ir.Value, stage program.StageKind, settings Settings) {
	cover := func(count *int, index *ir.Value, perAttribute uint64, first int) {
		if index.Op == ir.OpConst {
			*count = max(*count, min(int(index.Imm/perAttribute)-first+1, MaxAttributes))
		}
	}
	switch id := v.Intrinsic(); id {
	case ir.InputComponent, ir.Interpolate:
		if v.Args[0].Imm < 4*MaxAttributes {
			cover(&s.Inputs, v.Args[0], 4, 0)
		}
	case ir.InputAttribute:
		if v.Args[0].Imm < MaxAttributes {
			cover(&s.Inputs, v.Args[0], 1, 0)
		}
	case ir.HullInput, ir.ControlPointInput, ir.GeometryInput:
		cover(&s.Inputs, v.Args[1], 1, 0)
	case ir.URBRead:
		if stage != program.Domain {
			cover(&s.Inputs, v.Args[1], 1, settings.InputHeader-1)
		}
	case ir.Output, ir.GeometryOutput:
		switch index := v.Args[5]; {
		case v.Args[4].IsInt(int64(Depth)):
			s.Depth = true
		case v.Args[4].IsInt(int64(Attribute)):
			cover(&s.Outputs, index, 1, 0)
			if index.Op == ir.OpConst {
				s.Targets |= 1 << index.Imm
			}
		}
	case ir.RTWrite:
		cover(&s.Outputs, v.Args[WriteTarget], 1, 0)
	case ir.EndPrimitive, ir.CutHeader:
		s.Cuts = true
	case ir.SetStream:
		s.Streams = true
	}
}

// resources notes the buffer, or the texture and the sampler, that the intrinsic v uses.
func (s *Survey) resources(v *ir.Value) {
	switch id := v.Intrinsic(); id {
	case ir.RuntimeValue:
		index := v.Args[0]
		s.note(Resource{program.ConstantBuffer, program.RuntimeValues}, 4*int64(index.Imm), index.Op == ir.OpConst, v.Type)
	case ir.RawLoad:
		s.note(ResourceOf(v, v.Args[0]), int64(v.Args[1].Imm), v.Args[1].Op == ir.OpConst, v.Type)
	case ir.RawStore:
		s.note(ResourceOf(v, v.Args[0]), int64(v.Args[1].Imm), v.Args[1].Op == ir.OpConst, v.Args[2].Type)
	default:
		if id.UsesTexture() {
			s.texture(v)
		}
	}
}

// texture notes a texture and its sampler. One that is chosen at run time is taken to be the first.
func (s *Survey) texture(v *ir.Value) {
	form := FormOf(v.Intrinsic())
	handle := HandleOf(form.Operand(v, sampling.Texture))
	use := Use{
		Floats: v.Type.Scalar().IsFloat() || form.Action == sampling.Write, Dim: handle.Dim,
		Multisampled: form.Action == sampling.FetchSample,
		Stored:       form.Action >= sampling.Write, Updated: form.Action == sampling.Update,
	}
	r := Resource{program.Texture, handle.Number}
	s.Resources[r] = use.With(s.Resources[r])
	if form.Action.UsesSampler() {
		s.Samplers[HandleOf(form.Operand(v, sampling.Sampler)).Number%sampling.MaxSamplers] = true
	}
}

func (s *Survey) access(v, pointer *ir.Value, t *ir.Type) {
	if IsResource(pointer.Type) {
		offset, known := fixedOffset(pointer)
		s.note(ResourceOf(v, pointer), offset, known, t)
	}
}

func (s *Survey) note(r Resource, offset int64, known bool, t *ir.Type) {
	use := Use{Stride: t.StoreSize(), Floats: t.Scalar().IsFloat()}
	if known && offset >= 0 && offset < 1<<32 {
		use.Bytes, use.Stride = int(offset)+use.Stride, 0
	}
	s.Resources[r] = use.With(s.Resources[r])
}

// fixedOffset is the value of a pointer into a resource, if that is plainly a constant.
func fixedOffset(pointer *ir.Value) (offset int64, known bool) {
	// Unreachable code can hold a cycle, and no real address has so many steps.
	for steps := 0; pointer.Op == ir.OpGetElementPtr && steps < 100; steps++ {
		t := pointer.ElemType()
		for i, index := range pointer.Args[1:] {
			if index.Op != ir.OpConst {
				return 0, false
			}
			if n := ir.SignExtend(index.Imm, index.Type.Bits); i == 0 {
				offset += n * int64(t.Size())
			} else {
				offset += int64(t.Offset(int(n)))
				t = t.Member(int(n))
			}
		}
		pointer = pointer.Args[0]
	}
	if pointer.Op == ir.OpIntToPtr {
		pointer = pointer.Args[0]
	}
	return offset + int64(pointer.Imm), pointer.Op == ir.OpConst || pointer.Op == ir.OpZero
}
