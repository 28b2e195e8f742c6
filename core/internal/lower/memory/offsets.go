package memory

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// OffsetAddresses spells addresses as a base and a constant, for a GPU whose messages can add the constant.
//
// The hardware checks a 32-bit base against the surface's bounds before it adds (IGC's MatchImmOffsetLSC). So the sum
// must not wrap, which "nuw" tells the back end. That holds if the base is known not to be negative, or if it is the
// lowest of several addresses that one block accesses:
//
//	gen.load (i+1) << 2          %base = (i+1) << 2 - 8
//	gen.load (i-1) << 2    →     gen.load (add nuw %base, 8)
//	gen.load i << 2              gen.load %base
//	                             gen.load (add nuw %base, 4)
//
// Runs after the last simplify, cse and licm, which would merge the sums or move them away from their messages.
func OffsetAddresses(f *ir.Func, t *target.Target) (changed bool) {
	if !t.HasAddressOffsets {
		return false
	}
	before := f.Edits()
	z := &linearizer{f: f}
	known := z.knownBits()
	defer z.recycle()
	members := make([]*runMember, f.NumValues())
	for _, block := range f.Blocks {
		for _, neighbours := range z.neighboursIn(block) {
			formRuns(neighbours, members)
		}
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if int(v.ID) < len(members) && members[v.ID] != nil {
			members[v.ID].readdress(b, known)
		}
		return v
	})
	if f.Edits() == before {
		return false
	}
	opt.DCE(f)
	return true
}

// runMember is an access in a run: those of one block that share a base.
type runMember struct {
	access  *ir.Value
	address linear
	// offset is the distance from the run's lowest address.
	offset int64
	run    *run
}

type run struct {
	members int
	// base is nil until the first member is met.
	base *ir.Value
}

// maxNeighbourhoods bounds the search for an address's neighbours, to keep the time linear.
const maxNeighbourhoods = 32

// neighboursIn sorts a block's accesses into lists whose addresses differ by constants.
func (z *linearizer) neighboursIn(block *ir.Block) (lists [][]*runMember) {
	for _, v := range block.Instrs {
		if !analysis.TakesOffset(v, 0) || v.Args[1].IsConstant() {
			continue
		}
		m := &runMember{access: v, address: z.linearize(v.Args[1])}
		recent := lists[max(len(lists)-maxNeighbourhoods, 0):]
		i := slices.IndexFunc(recent, func(list []*runMember) bool {
			return list[0].access.Surface() == v.Surface() && list[0].address.hasTermsOf(&m.address)
		})
		if i < 0 {
			lists = append(lists, []*runMember{m})
			continue
		}
		m.offset = ir.SignExtend(m.address.constant-recent[i][0].address.constant, v.Args[1].Type.Bits)
		recent[i] = append(recent[i], m)
	}
	return lists
}

// formRuns cuts neighbours, from the lowest up, into runs that an offset can span, and files them by ID.
func formRuns(neighbours, byID []*runMember) {
	slices.SortStableFunc(neighbours, func(a, b *runMember) int { return cmp.Compare(a.offset, b.offset) })
	var lowest int64
	var current *run
	for _, m := range neighbours {
		if distance := m.offset - lowest; current == nil || distance < 0 || !analysis.TakesOffset(m.access, distance) {
			lowest, current = m.offset, &run{}
		}
		current.members++
		m.offset -= lowest
		m.run = current
		byID[m.access.ID] = m
	}
}

func (m *runMember) readdress(b *ir.Builder, known *analysis.KnownBits) {
	address := m.access.Args[1]
	term, constant := address, int64(0)
	if address.Op == ir.OpAdd && address.Args[1].Op == ir.OpConst {
		term, constant = address.Args[0], address.Args[1].Int()
	}
	base, offset := term, constant
	if m.run.members > 1 {
		if m.run.base == nil {
			m.run.base = address
			if m.offset != 0 {
				m.run.base = add(b, term, ir.ConstInt(address.Type, constant-m.offset))
			}
		}
		base, offset = m.run.base, m.offset
	} else if cannotWrap := constant > 0 && known.Of(term).Min >= 0; !cannotWrap && address.Type != ir.I64 {
		return
	}
	if !analysis.TakesOffset(m.access, offset) {
		return
	}
	sum := add(b, base, ir.ConstInt(address.Type, offset))
	if sum != base && address.Type != ir.I64 {
		sum.Flags |= ir.NoUnsignedWrap
	}
	if sum != address {
		m.access.SetArgs(slices.Replace(slices.Clone(m.access.Args), 1, 2, sum)...)
	}
}
