package shader

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// PrecisionTypes has the operand type of each precision.
var PrecisionTypes = [ir.NumPrecisions]gen.Type{
	ir.U8: gen.UB, ir.S8: gen.B, ir.U4: gen.U4, ir.S4: gen.S4, ir.U2: gen.U2, ir.S2: gen.S2, ir.Float16: gen.HF, ir.BFloat16: gen.BF,
}

// MultipliesMatrices reports whether the kernel, or a function that it calls, has a dpas.
// That works only where the sub-group is as wide as a register.
func (s *Shader) MultipliesMatrices() bool {
	for _, part := range append([]*Shader{s}, s.functions...) {
		for v := range part.f.Instructions {
			if v.IsIntrinsic(ir.MatrixMad) {
				return true
			}
		}
	}
	return false
}

func (g *generator) matrixMad(v *ir.Value) {
	shape, element := v.MatrixShape(), v.Type.Scalar().Size()
	if g.k.SIMD != shape.Columns {
		diag.Fail(v.Pos, "this matrix product needs sub-groups of %d, and the kernel requires %d", shape.Columns, g.k.SIMD)
	}
	left, _ := g.asRows(v.Args[1], shape.PieceBits()/8)
	right, _ := g.asRows(v.Args[2], 4)
	sum, copied := g.asRows(v.Args[0], element)
	result := sum
	if !copied {
		result = g.newRows(v.Name, v.Type, element)
	}
	t := typeOf(v.Type)
	if t == gen.W {
		t = gen.BF
	}
	g.append(visa.Inst{
		Op: gen.Dpas, Repeat: uint8(v.Type.Lanes()), ExecSize: uint8(g.k.SIMD), Dst: result.start.As(t),
		Src: [3]visa.Operand{sum.start.As(t), right.start.As(PrecisionTypes[shape.Right]), left.start.As(PrecisionTypes[shape.Left])},
	})
	g.places[v.ID] = g.row(result, 0)
}
