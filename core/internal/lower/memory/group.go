package memory

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Accesses are grouped within one block, in one forward walk. Each joins the nearest earlier group that it
// lies beside, if moving it there (a load) or the group to it (a store) crosses no access that may conflict:
//
//	x = load a[i]      ; starts a group
//	store b[i]
//	y = load a[i+1]    ; joins x's, if a and b cannot overlap
//	store b[i+1]       ; joins the first store's, on the same condition
//
// Nothing crosses a volatile access, an atomic, a fence or any other instruction with an effect.

const (
	// messageBytes is the most that one message moves for a work-item: an untyped surface message has
	// a mask of four components.
	messageBytes = 4 * dword
	// groupReach is how many accesses back one may look for a neighbour. It bounds the search, and
	// how long a moved value occupies a register.
	groupReach = 32
)

// access is one load or store.
type access struct {
	instr       *ir.Value
	address     linear
	size, align int
	group       *group
}

func (a *access) isStore() bool { return a.instr.IsIntrinsic(ir.SurfaceStore) }

// distanceFrom is how many bytes past other a starts, if that is a small constant.
func (a *access) distanceFrom(other *access) (int, bool) {
	if a.instr.Surface() != other.instr.Surface() || !a.address.hasTermsOf(&other.address) {
		return 0, false
	}
	distance := ir.SignExtend(a.address.constant-other.address.constant, a.instr.Args[1].Type.Bits)
	return int(distance), distance == int64(int32(distance))
}

// group is loads, or stores, of neighbouring bytes that can be made at one point: loads at the
// first of them, and stores at the last.
type group struct {
	abilities
	members []*access
	// offsets places each member, and low and high bound them all, relative to the first.
	offsets   []int
	low, high int
	// start is the first member's index among the block's accesses.
	start int
}

// leader is the member in whose place the group's messages go.
func (g *group) leader() int {
	if g.members[0].isStore() {
		return len(g.members) - 1
	}
	return 0
}

// grouper puts the accesses of one function in groups.
type grouper struct {
	linearizer
	abilities
	// recent lists the accesses since the last instruction that none may cross.
	recent []*access
}

// groupAccesses returns the group of each access that aligns has an entry for, by ID.
func groupAccesses(f *ir.Func, aligns []int, can abilities) []*group {
	groups := make([]*group, len(aligns))
	g := &grouper{linearizer: linearizer{f: f}, abilities: can}
	defer g.recycle()
	for _, block := range f.Blocks {
		g.recent = g.recent[:0]
		for _, v := range block.Instrs {
			isAccess := int(v.ID) < len(aligns) && aligns[v.ID] > 0
			isBoundary := v.Effects() != 0 && (!isAccess || v.Flags.Has(ir.Volatile))
			if isBoundary {
				g.recent = g.recent[:0]
			}
			if isAccess {
				a := &access{instr: v, address: g.linearize(v.Args[1]), size: movedType(v).StoreSize(), align: aligns[v.ID]}
				groups[v.ID] = g.add(a)
			}
			if isBoundary {
				g.recent = g.recent[:0]
			}
		}
	}
	return groups
}

// movedType is the type of what a gen.load or a gen.store moves.
func movedType(v *ir.Value) *ir.Type {
	if v.IsIntrinsic(ir.SurfaceStore) {
		return v.Args[2].Type
	}
	return v.Type
}

// add puts a in the nearest group that can take it, or else in a new one.
func (g *grouper) add(a *access) *group {
	for i := len(g.recent) - 1; i >= max(0, len(g.recent)-groupReach) && a.group == nil; i-- {
		if candidate := g.recent[i].group; candidate.start == i {
			g.tryJoin(a, candidate)
		}
	}
	if a.group == nil {
		a.group = &group{abilities: g.abilities, members: []*access{a}, offsets: []int{0}, high: a.size, start: len(g.recent)}
	}
	g.recent = append(g.recent, a)
	return a.group
}

func (g *grouper) tryJoin(a *access, to *group) {
	if first := to.members[0]; a.isStore() != first.isStore() || a.instr.Caching() != first.instr.Caching() {
		return
	}
	offset, known := a.distanceFrom(to.members[0])
	low, high := min(to.low, offset), max(to.high, offset+a.size)
	if !known || high-low > messageBytes {
		return
	}
	crossed := g.recent[to.start:]
	if a.isStore() && !g.canSink(to, a, crossed) {
		return
	}
	if !a.isStore() && !g.canHoist(a, crossed) {
		return
	}
	to.members = append(to.members, a)
	to.offsets = append(to.offsets, offset)
	to.low, to.high = low, high
	a.group = to
}

// canHoist reports whether the load can go above the crossed accesses. A store among those
// brings its whole group, whose earlier members have sunk to it.
func (g *grouper) canHoist(load *access, crossed []*access) bool {
	return !slices.ContainsFunc(crossed, func(other *access) bool {
		return other.isStore() && g.overlapsAny(load, other.group.members)
	})
}

// canSink reports whether the group's stores can go down to last, past the crossed accesses.
func (g *grouper) canSink(stores *group, last *access, crossed []*access) bool {
	passed := 0
	for _, other := range crossed {
		if other.group == stores {
			passed++
		} else if g.overlapsAny(other, stores.members[:passed]) {
			return false
		}
	}
	return !g.overlapsAny(last, stores.members)
}

func (g *grouper) overlapsAny(a *access, others []*access) bool {
	return slices.ContainsFunc(others, func(other *access) bool { return g.mayOverlap(a, other) })
}

func (g *grouper) mayOverlap(a, b *access) bool {
	if distance, known := a.distanceFrom(b); known {
		return -a.size < distance && distance < b.size
	}
	s, t := a.instr.Surface(), b.instr.Surface()
	if s != t && isBuffer(s) && isBuffer(t) {
		return !isUnshared(g.f.Params[s]) && !isUnshared(g.f.Params[t])
	}
	return s == t || isGlobal(s) && isGlobal(t)
}

// isUnshared reports whether no other parameter's accesses can conflict with those through this one.
func isUnshared(param *ir.Value) bool {
	return param.ParamAttrs().NoAlias || param.Type.Space == ir.ConstantSpace
}
