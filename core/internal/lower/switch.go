package lower

import (
	"math/big"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

// maxChainedRanges is the most ranges that are tested one after another. A thread whose channels
// disagree walks every side of a tree and pays for its inner nodes too, so a tree wins only when
// it is large and the channels mostly agree.
const maxChainedRanges = 8

// Switches turns each switch into two-way branches, the only kind that channels can take apart.
// Neighbouring cases with one destination become a range, and the ranges of one destination share
// a branch, since a comparison costs less than a goto and its join.
func Switches(f *ir.Func) (changed bool) {
	before := f.Edits()
	for _, block := range f.Blocks {
		if v := block.Terminator(); v.Op == ir.OpSwitch {
			s := &switchLowering{value: v.Args[0], fallback: block.Succs[0], operands: map[*ir.Block][]*ir.Value{}}
			ranges := caseRanges(v)
			s.detach(block)
			s.search(ir.NewBuilder(block, v.Pos), ranges)
		}
	}
	return f.Edits() > before
}

// A caseRange sends the values from first to last, as unsigned numbers, to one block.
type caseRange struct {
	first, last *big.Int
	to          *ir.Block
}

// continues reports whether r starts just after an earlier range, and leads to the same block.
func (r caseRange) continues(earlier caseRange) bool {
	return r.to == earlier.to && new(big.Int).Sub(r.first, earlier.last).BitLen() == 1
}

// caseRanges lists in order the ranges that do not lead to the default.
func caseRanges(v *ir.Value) []caseRange {
	var cases, ranges []caseRange
	for i, to := range v.Block.Succs {
		if to != v.Block.Succs[0] {
			n := v.Args[i].Big()
			cases = append(cases, caseRange{n, n, to})
		}
	}
	sorting.Unstable(cases, func(x, y caseRange) int { return x.first.Cmp(y.first) })
	for _, c := range cases {
		if last := len(ranges) - 1; last >= 0 && c.continues(ranges[last]) {
			ranges[last].last = c.last
		} else {
			ranges = append(ranges, c)
		}
	}
	return ranges
}

type switchLowering struct {
	value    *ir.Value
	fallback *ir.Block
	// operands has what the switch's edges gave to the phis of each destination.
	operands map[*ir.Block][]*ir.Value
	// exhaustive says that the default cannot be taken.
	exhaustive bool
}

// detach removes the switch and its edges.
func (s *switchLowering) detach(block *ir.Block) {
	s.exhaustive = s.fallback.Instrs[0].Op == ir.OpUnreachable
	for i, to := range slices.Backward(block.Succs) {
		if s.operands[to] == nil {
			edge := to.PredIndex(block)
			for _, phi := range to.Phis() {
				s.operands[to] = append(s.operands[to], phi.Args[edge])
			}
		}
		block.RemoveSucc(i)
	}
	block.Instrs = block.Instrs[:len(block.Instrs)-1]
}

// arrive gives the phis of a block their operands for an edge that was just added.
func (s *switchLowering) arrive(to *ir.Block) {
	for i, operand := range s.operands[to] {
		to.Instrs[i].Args = append(to.Instrs[i].Args, operand)
	}
}

// search halves the ranges by comparisons until a chain will do.
func (s *switchLowering) search(b *ir.Builder, ranges []caseRange) {
	if len(ranges) <= maxChainedRanges {
		s.chain(b, ranges)
		return
	}
	middle := len(ranges) / 2
	below, above := b.Func.NewBlock("switch.below"), b.Func.NewBlock("switch.above")
	b.CondBr(b.Compare(ir.ULT, s.value, ir.ConstBig(s.value.Type, ranges[middle].first)), below, above)
	s.search(ir.NewBuilder(below, b.Pos), ranges[:middle])
	s.search(ir.NewBuilder(above, b.Pos), ranges[middle:])
}

// chain tests for one destination after another.
func (s *switchLowering) chain(b *ir.Builder, ranges []caseRange) {
	var destinations []*ir.Block
	for _, r := range ranges {
		if !slices.Contains(destinations, r.to) {
			destinations = append(destinations, r.to)
		}
	}
	otherwise := s.fallback
	if last := len(destinations) - 1; s.exhaustive && last >= 0 {
		otherwise, destinations = destinations[last], destinations[:last]
	}
	if len(destinations) == 0 {
		b.Br(otherwise)
	}
	for i, to := range destinations {
		next := otherwise
		if i < len(destinations)-1 {
			next = b.Func.NewBlock("switch.next")
		}
		b.CondBr(s.leadsTo(b, ranges, to), to, next)
		s.arrive(to)
		b.Block = next
	}
	s.arrive(otherwise)
}

func (s *switchLowering) leadsTo(b *ir.Builder, ranges []caseRange, to *ir.Block) *ir.Value {
	t, matches := s.value.Type, ir.ConstBool(false)
	for _, r := range ranges {
		if r.to == to {
			matches = folder{b}.binary(ir.OpOr, matches, inRange(b, s.value, ir.ConstBig(t, r.first), ir.ConstBig(t, r.last)))
		}
	}
	return matches
}

// inRange tests whether x lies between two constants, both included, as unsigned numbers.
func inRange(b *ir.Builder, x, first, last *ir.Value) *ir.Value {
	span := new(big.Int).Sub(last.Big(), first.Big())
	if span.Sign() == 0 {
		return b.Compare(ir.EQ, x, first)
	}
	return b.Compare(ir.ULE, folder{b}.binary(ir.OpSub, x, first), ir.ConstBig(x.Type, span))
}
