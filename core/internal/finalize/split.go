package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// split keeps in as instructions that each stay within two registers of every operand.
func (c *conformer) split(in *visa.Inst) {
	lanes := c.widestPiece(in)
	if lanes == int(in.ExecSize) {
		c.keep(in)
		return
	}
	for first := 0; first < int(in.ExecSize); first += lanes {
		c.keep(c.piece(in, first, lanes))
	}
}

// piece is the part of in that runs these channels.
func (c *conformer) piece(in *visa.Inst, first, lanes int) *visa.Inst {
	p := c.NewInst(*in)
	p.ExecSize = uint8(lanes)
	if in.Masked() || in.Flag != 0 {
		p.Channel += uint8(first)
	}
	for i := range visa.NumOperands {
		*p.Operand(i) = p.Operand(i).From(first)
	}
	if lanes == 1 {
		p.Dst = p.Dst.WithStride(0)
	}
	return p
}

func (c *conformer) widestPiece(in *visa.Inst) int {
	lanes := int(in.ExecSize)
	const widestStride = 4
	if lanes == 1 || in.Dst.Region.V > widestStride {
		return 1
	}
	mixesHalf := in.Op == gen.Mov && (in.Dst.Type == gen.HF) != (in.Src[0].Type == gen.HF)
	if mixesHalf || in.Math.IsIntegerDivide() || in.Op == gen.Math && in.Dst.Type == gen.HF {
		lanes = min(lanes, c.t.NativeWidth())
	}
	for i := range visa.NumOperands {
		o := in.Operand(i)
		if o.File == gen.Absent {
			continue
		}
		lanes = min(lanes, 2*c.t.GRFBytes/o.Type.Size())
		for o.File == gen.GRF && !o.IsScalar() && !c.piecesFit(*o, int(in.ExecSize), lanes, i == 0) {
			lanes /= 2
		}
	}
	return lanes
}

// piecesFit reports whether each run of so many channels stays within two registers. A destination
// that takes two must give half its channels to each.
func (c *conformer) piecesFit(o visa.Operand, total, lanes int, isDst bool) bool {
	o.Offset += c.Vars[o.Var].Address
	for first := 0; first < total; first += lanes {
		registers := registersIn(o.From(first).Span(lanes), c.t.GRFBytes)
		if registers > 2 || isDst && registers == 2 && int(o.From(first).Offset)%c.t.GRFBytes >= o.ByteStride() {
			return false
		}
	}
	return true
}
