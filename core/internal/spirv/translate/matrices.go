package translate

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// matrixType is an array of columns.
func (t *translator) matrixType() *typ {
	column, count := t.typ(t.inst.Args[0]), uint64(t.inst.Args[1])
	const most = 4
	t.need(column.kind == vectorKind && column.of(floatKind) && column.length <= most && count >= 2 && count <= most,
		"two to four columns, each a vector of up to four floats")
	return matrixOf(column, count)
}

func matrixOf(column *typ, count uint64) *typ {
	return &typ{
		kind: arrayKind, ir: fmt.Sprintf("[%d x %s]", count, column), elem: column, length: count, isMatrix: true,
		depth: 1, size: count * column.size,
	}
}

func addMatrixInstructions(table handlers) {
	gives := func(compute func(t *translator) *value) handler {
		return func(t *translator) { t.setResult(compute(t)) }
	}
	table[spirv.OpDot] = gives(func(t *translator) *value {
		t.resultOf(floatKind)
		return t.dot(t.vectorArg(0), t.argOf(1, t.arg(0).typ))
	})
	table[spirv.OpMatrixTimesScalar] = orCooperative(gives(func(t *translator) *value {
		m := t.matrixArg(0)
		factor := t.broadcast(t.argOf(1, m.typ.elem.elem), m.typ.elem)
		return t.compose(m.typ, func(i int) *value { return t.mul(t.part(m, i), factor) })
	}))
	table[spirv.OpMatrixTimesVector] = gives(func(t *translator) *value {
		m := t.matrixArg(0)
		return t.timesVector(t.parts(m), t.argOf(1, vectorOf(m.typ.elem.elem, m.typ.length)))
	})
	table[spirv.OpVectorTimesMatrix] = gives(func(t *translator) *value {
		m := t.matrixArg(1)
		v := t.argOf(0, m.typ.elem)
		return t.compose(vectorOf(v.typ.elem, m.typ.length), func(i int) *value { return t.dot(v, t.part(m, i)) })
	})
	table[spirv.OpMatrixTimesMatrix] = gives(func(t *translator) *value {
		left, right := t.matrixArg(0), t.matrixArg(1)
		t.need(right.typ.elem.ir == vectorOf(left.typ.elem.elem, left.typ.length).ir,
			"as many rows in its second matrix as columns in its first")
		columns := t.parts(left)
		return t.compose(matrixOf(left.typ.elem, right.typ.length), func(i int) *value {
			return t.timesVector(columns, t.part(right, i))
		})
	})
	table[spirv.OpOuterProduct] = gives(func(t *translator) *value {
		column, row := t.vectorArg(0), t.vectorArg(1)
		t.need(column.typ.of(floatKind) && t.resultType().isMatrix, "vectors of floats, and a matrix as its result")
		return t.compose(matrixOf(column.typ, row.typ.length), func(i int) *value { return t.mul(column, t.part(row, i)) })
	})
	table[spirv.OpTranspose] = gives(func(t *translator) *value {
		m := t.matrixArg(0)
		e, row := t.entries(m), vectorOf(m.typ.elem.elem, m.typ.length)
		return t.compose(matrixOf(row, m.typ.elem.length), func(i int) *value {
			return t.compose(row, func(j int) *value { return e[j][i] })
		})
	})
}

func (t *translator) matrixArg(i int) *value {
	v := t.arg(i)
	if !v.typ.isMatrix {
		t.fail("%s needs a matrix here, and %s has the type %s", t.inst.Op, v.spelling, v.typ.spelling)
	}
	return v
}

// parts lists the members of a composite, or a scalar alone.
func (t *translator) parts(v *value) []*value {
	parts := make([]*value, max(v.typ.count(), 1))
	for i := range parts {
		parts[i] = t.part(v, i)
	}
	return parts
}

// entries has a matrix's numbers, by column and then by row.
func (t *translator) entries(m *value) (columns [][]*value) {
	for _, column := range t.parts(m) {
		columns = append(columns, t.parts(column))
	}
	return columns
}

// sumOfProducts is a chain, of which each link can become one multiply-add.
func (t *translator) sumOfProducts(as, bs []*value) *value {
	sum := t.mul(as[0], bs[0])
	for i := 1; i < len(as); i++ {
		sum = t.add(t.mul(as[i], bs[i]), sum)
	}
	return sum
}

func (t *translator) dot(a, b *value) *value { return t.sumOfProducts(t.parts(a), t.parts(b)) }

// timesVector starts from the last column. A point's last coordinate is often 1, so that column needs no multiplication.
func (t *translator) timesVector(columns []*value, v *value) *value {
	columns, factors := slices.Clone(columns), t.parts(v)
	slices.Reverse(columns)
	slices.Reverse(factors)
	return t.sumOfProducts(columns, factors)
}

// minors computes determinants of parts of a square matrix, each only once.
type minors struct {
	t       *translator
	entries [][]*value
	known   map[[2]uint]*value
}

func (t *translator) minorsOf(m *value) minors {
	t.need(m.typ.isMatrix && m.typ.length == m.typ.elem.length, "a square matrix")
	return minors{t, t.entries(m), map[[2]uint]*value{}}
}

// without is the determinant that is left when some columns and as many rows, given as sets of bits, are struck out.
func (m minors) without(columns, rows uint) *value {
	if known := m.known[[2]uint{columns, rows}]; known != nil {
		return known
	}
	column := 0
	for columns>>column&1 != 0 {
		column++
	}
	var sum *value
	op := "fadd"
	for row, entry := range m.entries[column] {
		if rows>>row&1 != 0 {
			continue
		}
		term := entry
		if isLast := columns|1<<column == 1<<len(m.entries)-1; !isLast {
			term = m.t.mul(entry, m.without(columns|1<<column, rows|1<<row))
		}
		if sum != nil {
			term = m.t.binary(op, sum, term)
		}
		sum, op = term, map[string]string{"fadd": "fsub", "fsub": "fadd"}[op]
	}
	m.known[[2]uint{columns, rows}] = sum
	return sum
}

func (t *translator) inverse(matrix *value) *value {
	m := t.minorsOf(matrix)
	scale := t.reciprocal(m.without(0, 0))
	scales := [2]*value{scale, t.negate(scale)}
	return t.compose(matrix.typ, func(column int) *value {
		return t.compose(matrix.typ.elem, func(row int) *value {
			return t.mul(m.without(1<<row, 1<<column), scales[(column+row)%2])
		})
	})
}
