package interp

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// invocationFor returns the invocation that an intrinsic runs in. graphics.Check has seen that its stage has it.
func (it *item) invocationFor(v *ir.Value) *invocation {
	if it.stage == nil {
		diag.Fail(v.Pos, "%s is for graphics shaders, and %s is a kernel", v.Intrinsic(), it.kernel.Name)
	}
	return it.stage
}

// dwords lists the operands' elements as the fixed-function units take them, a half as a float.
func dwords(into []uint32, v *ir.Value, args [][]uint64) []uint32 {
	for i, arg := range args {
		for _, word := range arg {
			if v.Args[i].Type.Scalar() == ir.Half {
				word = ir.FloatBits(ir.Float, ir.FloatFromBits(ir.Half, word))
			}
			into = append(into, uint32(word))
		}
	}
	return into
}

// deliver is the reverse of dwords, for the result of v.
func deliver(v *ir.Value, out []uint64, values ...uint32) {
	t := v.Type.Scalar()
	if t.Bits > 32 || v.Type.IsAggregate() || len(out) > len(values) {
		diag.Fail(v.Pos, "%s cannot give %s", v.Intrinsic(), v.Type)
	}
	for i := range out {
		out[i] = uint64(values[i]) & ir.Mask(t.Bits)
		if t == ir.Half {
			out[i] = ir.FloatBits(t, float64(math.Float32frombits(values[i])))
		}
	}
}

// graphicsIntrinsic runs an intrinsic of the dialect that does not wait for the rest of a quad.
func (it *item) graphicsIntrinsic(v *ir.Value, out []uint64, args [][]uint64) {
	in, id := it.invocationFor(v), v.Intrinsic()
	var room [20]uint32
	n := dwords(room[:0], v, args)
	switch id {
	case ir.RuntimeValue:
		data := make([]byte, v.Type.StoreSize())
		failOnError(v, in.resources.ReadConstants(data, program.RuntimeValues, 4*int64(n[0])))
		decode(v.Type, data, out)
	case ir.RawLoad:
		decode(v.Type, it.buffer(v, v.Args[0], args[1][0], v.Type.StoreSize(), false), out)
	case ir.RawStore:
		encode(v.Args[2].Type, args[2], it.buffer(v, v.Args[0], args[1][0], v.Args[2].Type.StoreSize(), true))
	case ir.SystemValue:
		deliver(v, out, it.systemValue(v, graphics.Usage(n[0])))
	case ir.ControlPointID:
		deliver(v, out, uint32(in.number))
	case ir.HullInput, ir.GeometryInput, ir.ControlPointInput, ir.PatchConstantInput, ir.URBRead, ir.URBReadOutput:
		deliver(v, out, in.readVertex(v, n)...)
	default:
		switch {
		case id.UsesTexture():
			it.textureIntrinsic(v, out, slices.Clone(n), [3][]uint32{}) // a copy, so that room can stay on the stack
		case in.current.kind == program.Pixel:
			it.pixelIntrinsic(v, out, n)
		case id == ir.InputComponent:
			deliver(v, out, slotOf(in.inputs[0].Attributes, int(n[0]/4))[n[0]%4])
		case id == ir.InputAttribute:
			attribute := slotOf(in.inputs[0].Attributes, int(n[0]))
			deliver(v, out, attribute[:]...)
		default:
			in.writeVertex(v, n)
		}
	}
}

func failOnError(v *ir.Value, err error) {
	if err != nil {
		diag.Fail(v.Pos, "%v", err)
	}
}

// buffer returns the bytes at an offset in the buffer that a pointer's type names.
func (in *invocation) buffer(v, pointer *ir.Value, offset uint64, size int, write bool) []byte {
	r := graphics.ResourceOf(v, pointer)
	if size < 0 || size > diag.MaxBufferBytes {
		diag.Fail(v.Pos, "out of bounds: an access of %d bytes", size)
	}
	switch {
	case r.Kind == program.ConstantBuffer && !write:
		data := make([]byte, size)
		failOnError(v, in.resources.ReadConstants(data, r.Number, int64(uint32(offset))))
		return data
	case r.Kind == program.ConstantBuffer:
		diag.Fail(v.Pos, "a constant buffer cannot be written")
	case r.Kind != program.WritableBuffer:
		diag.Fail(v.Pos, "address space %d is not a buffer's", pointer.Type.Space)
	}
	block, err := in.resources.Buffer(r.Number)
	failOnError(v, err)
	data, err := block.Access(int64(uint32(offset)), size, write)
	if in.helper && (write || err != nil) { // a helper may lie outside the picture, and changes nothing
		return make([]byte, size)
	}
	failOnError(v, err)
	return data
}

func (it *item) systemValue(v *ir.Value, usage graphics.Usage) uint32 {
	in, kind := it.stage, it.stage.current.kind
	among := func(first graphics.Usage, count graphics.Usage) bool { return first <= usage && usage < first+count }
	switch {
	case kind == program.Pixel && (among(graphics.PositionX, 4) || usage == graphics.Face || usage == graphics.Coverage):
		return it.pixelValue(usage)
	case kind == program.Compute && among(graphics.GroupIDX, 3):
		return uint32(it.group[usage-graphics.GroupIDX])
	case kind == program.Compute && among(graphics.LocalIDX, 3):
		return uint32(it.id[usage-graphics.LocalIDX])
	case kind == program.Domain && among(graphics.DomainU, 3):
		return in.point[usage-graphics.DomainU]
	case kind == program.Vertex && usage == graphics.InstanceID:
		return 0
	case kind == program.Vertex && usage == graphics.VertexID,
		kind == program.Hull && usage == graphics.ControlPoint,
		kind == program.Geometry && usage == graphics.InstanceID:
		return uint32(in.number)
	case usage == graphics.PrimitiveID && kind == program.Pixel:
		return uint32(in.triangle.ID)
	case usage == graphics.PrimitiveID && (kind == program.Hull || kind == program.Domain || kind == program.Geometry):
		return uint32(in.primitive)
	case kind == program.Pixel && usage == graphics.SampleIndex:
		refuseMultisampling(v)
	}
	panic(diag.Errorf(v.Pos, "a %s shader has no system value %d", kind, usage))
}
