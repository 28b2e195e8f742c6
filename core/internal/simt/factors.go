package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// The factor of a matrix product is often put together row by row, from loads. Each row is then computed straight
// into the factor's variable, and all the products that take the factor share that.

// factorRows is that variable. isComplete says that the rows which were computed elsewhere have been copied in.
type factorRows struct {
	rows
	isComplete bool
}

// isBlockFactor reports whether a vector is put together only to be a factor of products in its own block.
func (s *Shader) isBlockFactor(vector *ir.Value) bool {
	takesOtherwise := func(user *ir.Value) bool {
		return !user.IsMatrixMad() || user.Block != vector.Block || user.Args[0] == vector
	}
	isPutTogether := vector.Op == ir.OpInsertElement && len(s.users.Of(vector)) > 0
	return isPutTogether && !slices.ContainsFunc(s.users.Of(vector), takesOtherwise)
}

// factorElement is the bytes that each channel has in a row of a product's operand.
func factorElement(product, factor *ir.Value) int {
	if product.Args[1] == factor {
		return product.MatrixShape().PieceBits() / 8
	}
	return 4
}

// placeInFactor returns v's row in the factor that is all that needs it, if there is one.
func (g *generator) placeInFactor(v *ir.Value) place {
	onlyUser := func(x *ir.Value) *ir.Value {
		if users := g.users.Of(x); len(users) == 1 && users[0].Block == v.Block {
			return users[0]
		}
		return nil
	}
	row, insert := v, onlyUser(v)
	if insert != nil && insert.Op == ir.OpBitcast {
		row, insert = insert, onlyUser(insert)
	}
	if insert == nil || insert.Op != ir.OpInsertElement || v.Op == ir.OpPhi || g.scalar || g.Uniform(v) {
		return place{}
	}
	factor := insert
	for next := onlyUser(factor); next != nil && next.Op == ir.OpInsertElement; next = onlyUser(factor) {
		factor = next
	}
	i := int(insert.Args[2].Imm)
	if !g.isBlockFactor(factor) || element(factor, i) != row {
		return place{}
	}
	size := factorElement(g.users.Of(factor)[0], factor)
	if size != v.Type.Size() {
		return place{}
	}
	return g.row(g.variableOfFactor(factor, size).rows, i).as(typeOf(v.Type))
}

func (g *generator) variableOfFactor(factor *ir.Value, element int) *factorRows {
	if g.factors[factor] == nil {
		g.factors[factor] = &factorRows{rows: g.newRows(factor.Name, factor.Type, element)}
	}
	return g.factors[factor]
}

// factorOf gives operand i of a product as rows.
func (g *generator) factorOf(product *ir.Value, i, element int) rows {
	factor := product.Args[i]
	r := g.factors[factor]
	if r == nil || r.element != element {
		made, _ := g.asRows(factor, element)
		if r == nil && g.isBlockFactor(factor) {
			g.factors[factor] = &factorRows{made, true}
		}
		return made
	}
	for row := 0; !r.isComplete && row < factor.Type.Lanes(); row++ {
		if from, to := g.placeOfRow(factor, row), g.row(r.rows, row); from != to {
			g.op(gen.Mov, to, from)
		}
	}
	r.isComplete = true
	return r.rows
}
