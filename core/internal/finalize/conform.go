package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/legalize"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Conform rewrites each instruction into ones that gen.Validate accepts, wherever their variables
// are later put. Package legalize does that for the ALU. What is left here are the sequences that vISA has one name
// for, and the overlaps that coalescing may have made.
func Conform(k *visa.Kernel) {
	c := &conformer{rewriter: rewriter{Kernel: k}, t: k.Target, flow: newFlow(k), constants: map[visa.Operand]pooled{}}
	c.legalizer = legalize.Legalizer{Kernel: k, Emit: c.keepLegalized, Constant: c.constant}
	firstTemporary := visa.VarID(len(k.Vars))
	c.rewrite(c.add)
	reuseCopies(k, firstTemporary)
	entry := k.Blocks[0]
	entry.Insts = append(c.hoisted, entry.Insts...)
}

type conformer struct {
	rewriter
	t         *target.Target
	flow      *flow
	legalizer legalize.Legalizer
	// replaced is the instruction that the legalizer has taken, whose memory can hold the first that it gives back.
	replaced  *visa.Inst
	constants map[visa.Operand]pooled
	hoisted   []*visa.Inst
}

func (c *conformer) add(in *visa.Inst) {
	switch {
	case convertsHalfToSigned(in) && c.t.Needs(target.HalfThroughFloat):
		c.convertThroughFloat(in)
	case in.Conformed:
		c.keep(in)
	case in.Op >= gen.OpCount && in.Op != visa.MulHigh:
		c.expand(in)
	case in.Op == gen.Send:
		c.send(in)
	case in.Op.IsSystolic():
		c.matrixMad(in)
	case in.Op == gen.Goto:
		c.branch(in)
	case in.Op == visa.MulHigh || in.Op.IsALU():
		c.replaced = in
		c.legalizer.Add(*in)
	default:
		c.keep(in)
	}
}

func (c *conformer) keepLegalized(in visa.Inst) {
	slot := c.replaced
	if slot == nil {
		slot = c.NewInst(visa.Inst{})
	}
	*slot, c.replaced = in, nil
	c.keep(slot)
}

// align tries to make o start at a multiple of n bytes, by raising its variable's alignment.
func (c *conformer) align(o visa.Operand, n int) bool {
	v := &c.Vars[o.Var]
	if v.Kind == visa.Fixed {
		return c.IsAligned(o, n)
	}
	if int(o.Offset)%n != 0 {
		return false
	}
	v.Align = max(v.Align, int32(n))
	return true
}

// send copies a payload that overlaps what it must not: the other payload or, on some GPUs, the reply.
func (c *conformer) send(in *visa.Inst) {
	if c.overlap(in, 1, 2) {
		c.copyPayload(in, 1)
	}
	for s := range in.Src {
		if c.overlap(in, 0, s+1) && keepsReplyApart(c.t, in) {
			c.copyPayload(in, s)
		}
	}
	c.keep(in)
}

// overlap reports whether two operands of in share bytes, wherever their variables are put.
func (c *conformer) overlap(in *visa.Inst, i, j int) bool {
	a, b := in.Operand(i), in.Operand(j)
	if a.File != gen.GRF || b.File != gen.GRF {
		return false
	}
	x, y := c.Extent(in, i), c.Extent(in, j)
	if first, second := &c.Vars[a.Var], &c.Vars[b.Var]; first.Kind == visa.Fixed && second.Kind == visa.Fixed {
		apart := int(second.Address - first.Address)
		return x.Overlaps(gen.Span{Start: y.Start + apart, End: y.End + apart})
	}
	return a.Var == b.Var && x.Overlaps(y)
}

func (c *conformer) copyPayload(in *visa.Inst, s int) {
	payload, extent := in.Src[s], c.Extent(in, s+1)
	size := extent.End - extent.Start
	in.Src[s] = visa.Packed(c.NewVar("", payload.Type, size), payload.Type, 0)
	for offset := 0; offset < size; offset += c.t.GRFBytes {
		c.keep(c.unmasked(in, c.t.NativeWidth(), gen.Mov,
			visa.Packed(in.Src[s].Var, gen.UD, offset), visa.Packed(payload.Var, gen.UD, extent.Start+offset)))
	}
}

// matrixMad keeps a result off its factors. Only a single row can have been coalesced with one.
func (c *conformer) matrixMad(in *visa.Inst) {
	c.keep(in)
	if in.Dst.Var == in.Src[1].Var || in.Dst.Var == in.Src[2].Var {
		c.add(c.redirect(in, c.NewLanes("", in.Dst.Type, int(in.ExecSize))))
	}
}

// branch adapts a forward goto to Gen9, where it is the channels whose predicate fails that jump.
func (c *conformer) branch(in *visa.Inst) {
	if c.t.GotoJumpsOnFalse && int(in.Target) > c.block {
		if in.Conditional() {
			in.Pred.Invert = !in.Pred.Invert
		} else {
			in.Flag, in.Pred = c.clearedFlag(in, c.SIMD), gen.Predicate{Mode: gen.PredEach}
		}
	}
	c.keep(in)
}
