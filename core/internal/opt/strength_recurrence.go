package opt

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxRecurrenceDepth and maxRecurrenceSteps bound the work for one address.
	maxRecurrenceDepth = 12
	maxRecurrenceSteps = 96
	// maxFactors lets an index be multiplied by two strides, as one into three dimensions is.
	maxFactors = 3
)

// recurrence is a value that is start + n * step in iteration n, modulo its width. That is an affine add recurrence,
// in the terms of LLVM's scalar evolution.
type recurrence struct{ start, step polynomial }

// polynomial is a sum of products of type t. Each value in it stands for what that is in the first iteration.
type polynomial struct {
	t     *ir.Type
	terms []product
}

// product is a constant times some values, which are in the order of their IDs and followed by nils.
type product struct {
	factor uint64
	values [maxFactors]*ir.Value
}

// times needs a product that is not full.
func (p product) times(v *ir.Value) product {
	i := slices.Index(p.values[:], nil)
	for ; i > 0 && p.values[i-1].ID > v.ID; i-- {
		p.values[i] = p.values[i-1]
	}
	p.values[i] = v
	return p
}

func (p *polynomial) add(term product) {
	i := slices.IndexFunc(p.terms, func(other product) bool { return other.values == term.values })
	if i < 0 {
		i = len(p.terms)
		p.terms = append(p.terms, product{0, term.values})
	}
	p.terms[i].factor = (p.terms[i].factor + term.factor) & ir.Mask(p.t.Bits)
	if p.terms[i].factor == 0 {
		p.terms = slices.Delete(p.terms, i, i+1)
	}
}

func (p *polynomial) minus(other polynomial) polynomial {
	difference := polynomial{p.t, slices.Clone(p.terms)}
	for _, term := range other.terms {
		difference.add(product{-term.factor, term.values})
	}
	return difference
}

// takeConstant removes the constant term, and returns it.
func (p *polynomial) takeConstant() uint64 {
	for i, term := range p.terms {
		if term.values[0] == nil {
			p.terms = slices.Delete(p.terms, i, i+1)
			return term.factor
		}
	}
	return 0
}

// expansion takes a value apart into a recurrence.
type expansion struct {
	*reducer
	recurrence
	steps  int
	failed bool
}

func (r *reducer) newExpansion(t *ir.Type) *expansion {
	return &expansion{reducer: r, recurrence: recurrence{polynomial{t: t}, polynomial{t: t}}}
}

func (r *reducer) recurrenceOf(v *ir.Value) (_ recurrence, isLinear bool) {
	// Lowered IR has no product of 64 bits but those that the source had.
	if v.Type != ir.I32 {
		return recurrence{}, false
	}
	e := r.newExpansion(v.Type)
	e.expand(&e.start, v, product{factor: 1}, maxRecurrenceDepth)
	return e.recurrence, !e.failed
}

// expand adds v * scale to a polynomial, and its step to the recurrence's. The scale has room for one more value.
func (e *expansion) expand(sum *polynomial, v *ir.Value, scale product, depth int) {
	e.steps++
	byConstant := v.Op.IsBinary() && v.Args[1].Op == ir.OpConst
	scaled := func(factor uint64) product { return product{scale.factor * factor, scale.values} }
	switch {
	case v.Op == ir.OpConst:
		sum.add(scaled(v.Imm))
	case depth == 0 || e.steps > maxRecurrenceSteps:
		e.failed = e.failed || e.isChanging(v)
		sum.add(scale.times(v))
	case v.Op == ir.OpAdd, v.Op == ir.OpOr && byConstant && bits.Len64(v.Args[1].Imm) <= e.known.Of(v.Args[0]).TrailingZeros():
		e.expand(sum, v.Args[0], scale, depth-1)
		e.expand(sum, v.Args[1], scale, depth-1)
	case v.Op == ir.OpSub:
		e.expand(sum, v.Args[0], scale, depth-1)
		e.expand(sum, v.Args[1], scaled(^uint64(0)), depth-1)
	case v.Op == ir.OpMul && byConstant:
		e.expand(sum, v.Args[0], scaled(v.Args[1].Imm), depth-1)
	case v.Op == ir.OpShl && byConstant && v.Args[1].Imm < uint64(v.Type.Bits):
		e.expand(sum, v.Args[0], scaled(1<<v.Args[1].Imm), depth-1)
	case v.Op == ir.OpMul && scale.values[maxFactors-2] == nil && (!e.isChanging(v.Args[0]) || !e.isChanging(v.Args[1])):
		index, stride := v.Args[0], v.Args[1]
		if e.isChanging(stride) || !e.isChanging(index) && stride.Op == ir.OpAdd && index.Op != ir.OpAdd {
			index, stride = stride, index
		}
		e.expand(sum, index, scale.times(stride), depth-1)
	case !e.isChanging(v):
		sum.add(scale.times(v))
	case v.Op == ir.OpPhi:
		counter, isCounter := e.nest.InductionOf(e.loop, v)
		if !isCounter || e.isChanging(counter.Step) {
			e.failed = true
			return
		}
		e.expand(sum, counter.Start, scale, depth-1)
		e.expand(&e.step, counter.Step, scale, depth-1)
	default:
		step, isLinear := e.stepOfBits(v, depth)
		e.failed = e.failed || !isLinear
		sum.add(scale.times(v))
		e.step.add(scaled(step))
	}
}

// stepOfBits finds the step of some bits of a counter whose own step leaves the lower ones alone. That is how a loop over
// a tile finds its row and its column: as i steps by 64, i >> 4 steps by 4 and i & 15 stays.
func (e *expansion) stepOfBits(v *ir.Value, depth int) (step uint64, isLinear bool) {
	if v.Op != ir.OpLShr && v.Op != ir.OpAnd || v.Args[1].Op != ir.OpConst {
		return 0, false
	}
	inner := e.newExpansion(v.Type)
	inner.steps = e.steps
	inner.expand(&inner.start, v.Args[0], product{factor: 1}, depth-1)
	e.steps = inner.steps
	step = inner.step.takeConstant()
	if inner.failed || len(inner.step.terms) > 0 {
		return 0, false
	}
	n, zeros := v.Args[1].Imm, bits.TrailingZeros64(step)
	if v.Op == ir.OpAnd {
		return 0, bits.Len64(n) <= zeros
	}
	// A step under half the range cannot wrap from one number that is not negative to another.
	cannotWrap := e.known.Of(v.Args[0]).Min >= 0 && ir.SignExtend(step, v.Type.Bits) >= 0
	return step >> n, cannotWrap && n <= uint64(zeros)
}
