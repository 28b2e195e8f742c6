package simt

import (
	"math"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// From Xe-HP on, add3 sums three integers, and bfn is any bitwise function of three, given by its
// truth table. Each stands for a tree of operations whose inner nodes have no other user.
//
// So (a & b) | ^c is one bfn. Its table is that same expression on the tables of the sources: (0xAA & 0xCC) | ^0xF0.

// treeDepths lists how far to look into an operation's two operands, best first.
var treeDepths = [...][2]int{{3, 3}, {1, 1}, {3, 0}, {0, 3}, {1, 0}, {0, 1}}

// findTernaryFolds runs after the other folds, since it must know the form of each leaf.
func (s *Shader) findTernaryFolds() {
	for _, b := range slices.Backward(s.f.Blocks) {
		for _, root := range slices.Backward(b.Instrs) {
			if s.folded[root.ID] || !s.mayBeInner(root, 0) && !s.mayBeInner(root, 1) {
				continue
			}
			for _, depths := range treeDepths {
				var t tree
				for i, depth := range depths {
					s.grow(&t, root, i, depth)
				}
				if len(t.inner) > 0 && s.fitsTernary(t.leaves) {
					for _, v := range t.inner {
						s.folded[v.ID] = true
					}
					break
				}
			}
		}
	}
}

type tree struct{ inner, leaves []*ir.Value }

func isSum(v *ir.Value) bool { return v.Op == ir.OpAdd || v.Op == ir.OpSub }

func isLogic(v *ir.Value) bool { return v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor }

func sameFamily(v, w *ir.Value) bool { return isSum(v) && isSum(w) || isLogic(v) && isLogic(w) }

// mayBeInner reports whether operand i of user may be an inner node of user's tree.
func (s *Shader) mayBeInner(user *ir.Value, i int) bool {
	if user.Type != ir.I32 || !isSum(user) && !isLogic(user) {
		return false
	}
	v := user.Args[i]
	if !sameFamily(user, v) || v.IsConstant() || s.subDwords[v.ID] {
		return false
	}
	return s.isOnlyUse(user, v) && s.Uniform(user) == s.Uniform(v)
}

// grow adds operand i of user to t. A bitwise tree needs no leaf for all ones, nor a second for one value.
func (s *Shader) grow(t *tree, user *ir.Value, i, depth int) {
	switch v := user.Args[i]; {
	case depth > 0 && s.mayBeInner(user, i):
		t.inner = append(t.inner, v)
		s.grow(t, v, 0, depth-1)
		s.grow(t, v, 1, depth-1)
	case isSum(user) || !v.IsInt(-1) && indexOfSame(t.leaves, v) < 0:
		t.leaves = append(t.leaves, v)
	}
}

func indexOfSame(values []*ir.Value, v *ir.Value) int {
	return slices.IndexFunc(values, func(other *ir.Value) bool { return ir.Same(other, v) })
}

// fitsTernary reports whether one instruction can read the leaves with no copy, which would undo the
// gain. It takes packed registers, and one immediate of 16 bits.
func (s *Shader) fitsTernary(leaves []*ir.Value) bool {
	constants := 0
	for _, v := range leaves {
		switch {
		case v.Op == ir.OpConst && v.Imm <= math.MaxInt16:
			constants++
		case v.IsConstant():
			return false
		case s.folded[v.ID] && !v.IsIntrinsic(ir.Carry) && !v.IsIntrinsic(ir.Borrow):
			return false // it is narrower than a dword
		case !s.Uniform(v) && (v.Op == ir.OpTrunc || v.IsIntrinsic(ir.Low) || v.IsIntrinsic(ir.High)):
			return false // it is strided over a wider value
		}
	}
	return len(leaves) <= 3 && constants <= 1 && constants < len(leaves)
}

// isInner reports whether operand i of user was chosen as an inner node.
func (s *Shader) isInner(user *ir.Value, i int) bool {
	return sameFamily(user, user.Args[i]) && s.isFolded(user.Args[i]) && !s.subDwords[user.Args[i].ID]
}

func (s *Shader) isTernaryRoot(v *ir.Value) bool {
	return s.t.HasTernaryIntegers && v.Type == ir.I32 && (isSum(v) || isLogic(v)) && (s.isInner(v, 0) || s.isInner(v, 1))
}

// ternary emits the tree whose root is v. An immediate goes last, since the middle source cannot be one.
func (g *generator) ternary(v *ir.Value) {
	if isSum(v) {
		terms := g.appendTerms(nil, v, false)
		if i := slices.IndexFunc(terms, func(p place) bool { return p[0].IsImm() }); i >= 0 {
			terms[i], terms[2] = terms[2], terms[i]
		}
		g.op(gen.Add3, g.define(v), terms...)
		return
	}
	// A leaf that is missing is never looked at, so any register will do.
	leaves := g.appendLeaves(nil, v)
	for len(leaves) < 3 {
		leaves = append(leaves, leaves[slices.IndexFunc(leaves, func(x *ir.Value) bool { return !x.IsConstant() })])
	}
	if i := slices.IndexFunc(leaves, (*ir.Value).IsConstant); i >= 0 {
		leaves[i], leaves[2] = leaves[2], leaves[i]
	}
	g.emit(visa.Inst{Op: gen.Bfn, Table: g.truthTable(v, leaves)}, g.define(v).signed(false),
		g.integer(leaves[0], false), g.integer(leaves[1], false), g.integer(leaves[2], false))
}

func (g *generator) appendTerms(terms []place, sum *ir.Value, negate bool) []place {
	for i, v := range sum.Args {
		isSubtracted := i == 1 && sum.Op == ir.OpSub
		negate := negate != isSubtracted
		switch {
		case g.isInner(sum, i):
			terms = g.appendTerms(terms, v, negate)
		case negate:
			terms = append(terms, g.integer(v, true).negated())
		default:
			terms = append(terms, g.integer(v, true))
		}
	}
	return terms
}

func (s *Shader) appendLeaves(leaves []*ir.Value, node *ir.Value) []*ir.Value {
	for i, v := range node.Args {
		if s.isInner(node, i) {
			leaves = s.appendLeaves(leaves, v)
		} else if !v.IsInt(-1) && indexOfSame(leaves, v) < 0 {
			leaves = append(leaves, v)
		}
	}
	return leaves
}

// sourceTables are the truth tables of the functions that just give one of bfn's sources.
var sourceTables = [...]uint8{0xAA, 0xCC, 0xF0}

func (s *Shader) truthTable(node *ir.Value, leaves []*ir.Value) uint8 {
	operand := func(i int) uint8 {
		switch {
		case s.isInner(node, i):
			return s.truthTable(node.Args[i], leaves)
		case node.Args[i].IsInt(-1):
			return 0xFF
		}
		return sourceTables[indexOfSame(leaves, node.Args[i])]
	}
	switch node.Op {
	case ir.OpAnd:
		return operand(0) & operand(1)
	case ir.OpOr:
		return operand(0) | operand(1)
	}
	return operand(0) ^ operand(1)
}
