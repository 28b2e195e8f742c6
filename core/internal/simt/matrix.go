package simt

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// MultipliesMatrices reports whether the kernel, or a function that it calls, has a dpas.
// That works only where the sub-group is as wide as a register.
func (s *Shader) MultipliesMatrices() bool {
	for v := range s.Reach {
		if v.IsMatrixMad() {
			return true
		}
	}
	return false
}

func (g *generator) matrixMad(v *ir.Value) {
	shape, element := v.MatrixShape(), v.Type.Scalar().Size()
	if g.k.SIMD != shape.Columns {
		diag.Fail(v.Pos, "this matrix product needs sub-groups of %d, and the kernel requires %d", shape.Columns, g.k.SIMD)
	}
	left, right := g.factorOf(v, 1, shape.PieceBits()/8), g.factorOf(v, 2, 4)
	sum, copied := g.asRows(v.Args[0], element)
	result := sum
	// The product overwrites its sum, unless something else may need that.
	if !copied && !g.accumulates[v] && g.earlierProduct(v) == nil {
		result = g.newRows(v.Name, v.Type, element)
	}
	t := typeOf(v.Type)
	if t == gen.W {
		t = gen.BF
	}
	op := gen.Dpas
	if shape.Split {
		op = gen.Dpasw
	}
	g.append(visa.Inst{
		Op: op, Repeat: uint8(v.Type.Lanes()), ExecSize: uint8(g.k.SIMD), Dst: result.start.As(t),
		Src: [3]visa.Operand{
			sum.start.As(t),
			right.start.As(isel.PrecisionTypes[shape.Right]),
			left.start.As(isel.PrecisionTypes[shape.Left]),
		},
	})
	g.places[v.ID] = g.row(result, 0)
}

// unsharedRows lists the rows of the sum that a product adds to, if nothing else needs them.
func (s *Shader) unsharedRows(product *ir.Value) []*ir.Value {
	rows, user := make([]*ir.Value, product.Type.Lanes()), product
	for range rows {
		vector := user.Args[0]
		if vector.Op != ir.OpInsertElement || !s.isOnlyUse(user, vector) {
			return nil
		}
		row, i := vector.Args[1], vector.Args[2].Imm
		if row.IsConstant() || len(s.users.Of(row)) != 1 || rows[i] != nil {
			return nil
		}
		rows[i], user = row, vector
	}
	return rows
}

func isRowOf(v, product *ir.Value, i int) bool {
	return v.Op == ir.OpExtractElement && v.Args[0] == product && v.Args[1].IsInt(int64(i))
}

// earlierProduct is the product in v's block whose result only v needs, to add to, or nil.
func (s *Shader) earlierProduct(v *ir.Value) *ir.Value {
	earlier, uses := v.Args[0], 1
	if rows := s.unsharedRows(v); rows != nil && rows[0].Op == ir.OpExtractElement {
		earlier, uses = rows[0].Args[0], len(rows)
		for i, row := range rows {
			if !isRowOf(row, earlier, i) {
				return nil
			}
		}
	}
	isLikeProduct := earlier.IsMatrixMad() && earlier.Block == v.Block && earlier.Type == v.Type
	if !isLikeProduct || len(s.users.Of(earlier)) != uses {
		return nil
	}
	return earlier
}

// placeAccumulators finds the sums that go round a loop and through nothing but matrix products. Their phis
// become the rows of one variable, which the products update in place.
func (g *generator) placeAccumulators() {
	g.accumulates, g.fedBefore = map[*ir.Value]bool{}, map[*ir.Value]*ir.Block{}
	g.factors = map[*ir.Value]*factorRows{}
	// starts has the first product of the chain that each one ends.
	starts := map[*ir.Value]*ir.Value{}
	for last := range g.f.Instructions {
		if !last.IsMatrixMad() {
			continue
		}
		first := cmp.Or(starts[g.earlierProduct(last)], last)
		starts[last] = first
		if phis := g.unsharedRows(first); g.carriesSum(phis, last) {
			sum := g.newRows(last.Name, last.Type, last.Type.Scalar().Size())
			for i, phi := range phis {
				g.places[phi.ID], g.incoming[phi.ID] = g.row(sum, i), g.row(sum, i)
				g.shareWithExit(phi)
			}
			g.accumulates[first] = true
		}
	}
}

// shareWithExit gives the place of a loop's phi to the phi just after the loop, which chooses between the sum and
// its first value where the loop may be skipped. Otherwise every turn would copy the sum for it.
//
// The second phi is dead wherever the place is written, since its block follows all those writes and so dominates none.
func (g *generator) shareWithExit(phi *ir.Value) {
	header, back := phi.Block, 0
	if header.Preds[1].ID >= header.ID {
		back = 1
	}
	latch, entry, first := header.Preds[back], header.Preds[1-back], phi.Args[1-back]
	for _, exit := range g.users.Of(phi.Args[back]) {
		isJoin := exit.Op == ir.OpPhi && len(exit.Args) == 2 && exit.Block.ID > latch.ID &&
			slices.Contains(exit.Block.Preds, latch)
		if !isJoin || g.Uniform(exit) || g.places[exit.ID].exists() {
			continue
		}
		skipping := 1 - exit.Block.PredIndex(latch)
		guard := exit.Block.Preds[skipping]
		guardsEntry := guard == entry || len(entry.Preds) == 1 && entry.Preds[0] == guard
		if !guardsEntry || !ir.Same(exit.Args[skipping], first) || exit.Args[1-skipping] != phi.Args[back] {
			continue
		}
		g.places[exit.ID], g.incoming[exit.ID] = g.places[phi.ID], g.places[phi.ID]
		g.fedBefore[phi] = entry
		return
	}
}

// carriesSum reports whether rows are phis that take the result of a product round its loop.
func (s *Shader) carriesSum(rows []*ir.Value, product *ir.Value) bool {
	loop := s.loops.Innermost(product.Block)
	if loop == nil || loop.Irreducible {
		return false
	}
	for i, phi := range rows {
		isLoopPhi := phi.Op == ir.OpPhi && phi.Block == loop.Header && len(phi.Args) == 2
		if !isLoopPhi || s.Uniform(phi) {
			return false
		}
		if !isRowOf(phi.Args[0], product, i) && !isRowOf(phi.Args[1], product, i) {
			return false
		}
	}
	return rows != nil
}
