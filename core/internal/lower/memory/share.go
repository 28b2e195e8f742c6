package memory

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// ShareAddresses computes an address from an earlier one of its block, where that takes fewer instructions. It is
// straight-line strength reduction, and matters most in unrolled code:
//
//	%a = %base + (%i * %n << 2)              %a = %base + (%i * %n << 2)
//	%b = %base + ((%i + 1) * %n << 2)   →    %b = %a + %n * 4      which is one mad
//	%c = %base + (%i * %n + 8 << 2)          %c = %a + 32
//
// Addresses have 32 bits and wrap, so that any such rearrangement is exact.
//
// Runs after the last simplify and licm: the first would spread the constants again, and an address that the second
// has taken out of a loop costs nothing there.
func ShareAddresses(f *ir.Func) (changed bool) {
	s := &sharer{linearizer: linearizer{f: f, spreadsProducts: true}, uses: f.UseCounts()}
	defer s.recycle()
	// Plans come first, since rewriting would hide from the linearizer what it has yet to see.
	plans := map[*ir.Value]sharing{}
	for _, block := range f.Blocks {
		s.bases = s.bases[:0]
		clear(s.seen)
		for _, v := range block.Instrs {
			if address := offsetOf(v); address != nil && !address.IsConstant() {
				s.plan(address, block, plans)
			}
		}
	}
	if len(plans) == 0 {
		return false
	}
	rebuilt := map[*ir.Value]*ir.Value{}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		address := offsetOf(v)
		if plan, isShared := plans[address]; isShared && address.Block == v.Block {
			if rebuilt[address] == nil {
				rebuilt[address] = plan.build(b, rebuilt)
			}
			v.SetArg(1, rebuilt[address])
		}
		return v
	})
	opt.DCE(f)
	return true
}

// offsetOf is the 32-bit address that v accesses, or nil.
func offsetOf(v *ir.Value) *ir.Value {
	if analysis.HasAddress(v) && v.Args[1].Type == ir.I32 {
		return v.Args[1]
	}
	return nil
}

type sharer struct {
	linearizer
	uses []int32
	// bases has the block's addresses that are no mere constant away from an earlier one, and seen all of them.
	bases []base
	seen  map[*ir.Value]bool
}

type base struct {
	value *ir.Value
	form  linear
}

// sharing is an address as base + step + constant. The step's value is nil if there is none.
type sharing struct {
	base     *ir.Value
	step     term
	constant int32
}

// maxBases bounds the search for a base, and how long one may have to stay in a register.
const maxBases = 24

func (s *sharer) plan(address *ir.Value, block *ir.Block, plans map[*ir.Value]sharing) {
	if s.seen == nil {
		s.seen = map[*ir.Value]bool{}
	}
	if s.seen[address] {
		return
	}
	s.seen[address] = true
	form := s.linearize(address)
	best, found := sharing{}, false
	for _, candidate := range s.bases[max(len(s.bases)-maxBases, 0):] {
		if plan, ok := candidate.reach(&form); ok && (!found || plan.cost() < best.cost()) {
			best, found = plan, true
		}
	}
	if found && address.Block == block && s.gains(address, best) {
		plans[address] = best
		if best.step.value == nil {
			return
		}
	}
	s.bases = append(s.bases, base{address, form})
}

// gains reports whether a plan is shorter than what computes the address now.
func (s *sharer) gains(address *ir.Value, plan sharing) bool {
	const depth = 4
	return plan.instructions() < s.ownCost(address, depth) || plan.instructions() == 0
}

// ownCost counts the instructions that are likely to die with v. An index often serves two arrays.
func (s *sharer) ownCost(v *ir.Value, depth int) int {
	cost := 1
	if v.Op == ir.OpMul && !v.Args[1].IsConstant() {
		cost++
	}
	for _, arg := range v.Args {
		isArithmetic := arg.Op.IsBinary() && arg.Block == v.Block
		if depth > 0 && isArithmetic && s.uses[arg.ID] <= 2 {
			cost += s.ownCost(arg, depth-1)
		}
	}
	return cost
}

// reach finds how far an address lies from b, if they differ in no more than one term and a constant. Every value
// in b must be one of the address's too, so that an address which is uniform stays so.
func (b base) reach(address *linear) (plan sharing, ok bool) {
	plan = sharing{base: b.value, constant: int32(address.constant - b.form.constant)}
	matched := 0
	for _, t := range address.terms {
		if i := slices.IndexFunc(b.form.terms, t.isLike); i >= 0 {
			t.scale -= b.form.terms[i].scale
			matched++
		}
		if int32(t.scale) == 0 {
			continue
		}
		isPlainValue := t.factor == nil && !t.value.IsConstant()
		if plan.step.value != nil || !isPlainValue || int32(t.scale) < math.MinInt16 || int32(t.scale) > math.MaxInt16 {
			return plan, false
		}
		plan.step = t
	}
	return plan, matched == len(b.form.terms)
}

func (p sharing) instructions() (count int) {
	if p.step.value != nil {
		count++
	}
	if p.constant != 0 {
		count++
	}
	return count
}

// cost ranks plans: a constant is the cheaper, since some messages add it themselves.
func (p sharing) cost() int {
	if p.step.value != nil {
		return p.instructions() + 1
	}
	return p.instructions()
}

func (p sharing) build(b *ir.Builder, rebuilt map[*ir.Value]*ir.Value) *ir.Value {
	address := p.base
	if shared := rebuilt[address]; shared != nil && shared.Block == b.Block {
		address = shared
	}
	if p.step.value != nil {
		address = add(b, address, multiply(b, p.step.value, uint32(p.step.scale)))
	}
	return add(b, address, int32Const(int(p.constant)))
}
