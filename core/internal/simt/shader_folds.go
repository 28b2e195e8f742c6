package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
)

// These are the folds for what graphics shaders are full of.

func (s *Shader) isGraphics() bool { return !lean.Build && s.f.IsShader() }

func isSumOrProduct(v *ir.Value) bool {
	return v.Op == ir.OpFAdd || v.Op == ir.OpFSub || v.Op == ir.OpFMul
}

// takesFraction recognizes x - floor(x), which is frc. That never gives 1, as the subtraction does for a tiny negative x.
func (s *Shader) takesFraction(user, floor *ir.Value) bool {
	isFraction := user.Op == ir.OpFSub && user.Args[0] == floor.Args[0] && user.Args[1] == floor
	return isFraction && user.Type == ir.Float && user.Flags.Has(ir.AllowReassoc)
}

// fraction emits v if it is one. That also pays where the floor is needed anyway, since frc need not wait for it.
func (g *generator) fraction(v *ir.Value) bool {
	if floor := v.Args[1]; !floor.IsIntrinsic(ir.Floor) || !g.takesFraction(v, floor) {
		return false
	}
	g.op(gen.Frc, g.define(v), g.inRegister(g.place(v.Args[0])))
	return true
}

// saturateAtSource lets the instruction that computes x do the clamp v, if nothing else needs x.
func (g *generator) saturateAtSource(v, x *ir.Value) bool {
	isArithmetic := isSumOrProduct(x) || x.IsIntrinsic(ir.FMA) || x.IsIntrinsic(ir.FMulAdd)
	if !isArithmetic || x.Type != ir.Float || !g.isOnlyUse(v, x) || g.Uniform(x) != g.scalar {
		return false
	}
	// A clamp mostly follows its operand closely, and the bound keeps a long block from taking quadratic time.
	const nearby = 64
	p, found := g.place(x), 0
	recent := g.block.Insts[max(len(g.block.Insts)-nearby, 0):]
	var sources [2]int
	for i, in := range recent {
		if (in.Dst == p[0] || in.Dst == p[1]) && (in.Op == gen.Add || in.Op == gen.Mul || in.Op == gen.Mad) {
			sources[found%2] = i
			found++
		}
	}
	if isWhole := found == 2 && p[0] != p[1] || found == 1 && p[0] == p[1]; !isWhole {
		return false
	}
	for _, i := range sources[:found] {
		recent[i].Options |= gen.Saturate
	}
	g.places[v.ID] = p
	return true
}

// isOnlySent reports whether v is one instruction whose result only goes into a message. Even if it is uniform, each
// channel had better compute its own there than copy it.
func (s *Shader) isOnlySent(v *ir.Value) bool {
	if !isSumOrProduct(v) && v.Op != ir.OpSIToFP && v.Op != ir.OpUIToFP {
		return false
	}
	users := s.users.Of(v)
	if v.Type != ir.Float || v.Args[0].Type.Bits > 32 || len(users) != 1 || users[0].Block != v.Block {
		return false
	}
	return users[0].IsIntrinsic(ir.WriteTarget) || users[0].IsIntrinsic(ir.WriteEntry) || users[0].IsIntrinsic(ir.StoreEntry)
}

// isTestedInARow reports whether only selects use the condition v, with no other test between them. They then share
// one flag.
func (s *Shader) isTestedInARow(v *ir.Value) bool {
	const farthest = 32
	users := s.users.Of(v)
	first, last := users[0].ID, users[0].ID
	for _, user := range users {
		if user.Op != ir.OpSelect || user.Block != v.Block || s.Uniform(user) != s.Uniform(users[0]) || last-first > farthest {
			return false
		}
		first, last = min(first, user.ID), max(last, user.ID)
	}
	start := v.Block.Instrs[0].ID // instructions are numbered in order
	mayTest := func(between *ir.Value) bool {
		return !isSumOrProduct(between) && (between.Op != ir.OpSelect || between.Args[0] != v)
	}
	return last-first <= farthest && !slices.ContainsFunc(v.Block.Instrs[first-start:last-start], mayTest)
}
