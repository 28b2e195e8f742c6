package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// placeImmediates leaves an immediate only as the last source of an instruction that can hold one.
func (c *conformer) placeImmediates(in *visa.Inst) {
	if in.Src[0].IsImm() && in.Src[1].File == gen.GRF && in.Src[2].File == gen.Absent {
		commute(in)
	}
	for s := range in.Src {
		src := &in.Src[s]
		if !src.IsImm() {
			continue
		}
		switch src.Type.Size() {
		case 1:
			*src = visa.Imm(gen.IntType(2, src.Type.IsSigned()), uint64(src.Int()))
		case 8:
			*src, _ = narrowed(*src, 4)
		}
		if word, fits := narrowed(*src, 2); fits && s == 2 && (in.Op == gen.Add3 || in.Op == gen.Bfn) {
			*src = word
			continue
		}
		last := s == 2 || in.Src[s+1].File == gen.Absent
		if !last || s == 2 || in.Op == gen.Math || src.Type.Size() == 8 && in.Op != gen.Mov {
			*src = c.constant(in, *src)
		}
	}
}

var swappedConds = [...]gen.Cond{
	gen.CondEQ: gen.CondEQ, gen.CondNE: gen.CondNE,
	gen.CondGT: gen.CondLT, gen.CondGE: gen.CondLE, gen.CondLT: gen.CondGT, gen.CondLE: gen.CondGE,
}

// commute swaps in's two sources if it can do so without changing the result.
func commute(in *visa.Inst) {
	switch in.Op {
	case gen.Add, gen.And, gen.Or, gen.Xor:
	case gen.Mul:
		if in.Src[0].Type.Size() != in.Src[1].Type.Size() {
			return
		}
	case gen.Cmp:
		in.Cond = swappedConds[in.Cond]
	case gen.Sel:
		in.Pred.Invert = in.Pred.Mode != gen.PredNone && !in.Pred.Invert
	default:
		return
	}
	in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
}

// pooled is a scalar that holds a constant, and the block that may use it.
type pooled struct {
	visa.Operand
	block int
}

const (
	everyBlock = -1
	// maxHoisted bounds the registers that constants hold for the whole length of a kernel.
	maxHoisted = 32
)

// constant returns a scalar that holds imm. One that a loop needs is loaded at the kernel's start.
func (c *conformer) constant(user *visa.Inst, imm visa.Operand) visa.Operand {
	if p, ok := c.constants[imm]; ok && (p.block == c.block || p.block == everyBlock) {
		return p.Operand
	}
	p := pooled{c.NewLanes("", imm.Type, 1), c.block}
	load := c.unmasked(user, 1, gen.Mov, p.Operand, imm)
	if c.flow.depth(c.block) > 0 && len(c.hoisted) < maxHoisted {
		c.hoisted, p.block = append(c.hoisted, load), everyBlock
	} else {
		c.keep(load)
	}
	c.constants[imm] = p
	return p.Operand
}
