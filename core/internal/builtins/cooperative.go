package builtins

// SPIR-V's cooperative matrices, which SYCL's joint matrices are made of.
//
// Which work-item has which element is the compiler's choice, and ours is the one that dpas takes. A matrix is cut into
// strips of columns. A strip is dealt out row by row, a piece to each work-item in turn, and then the next strip is:
//
//	the left factor        strips of 32 bytes, and pieces that make one row of a strip go once round the sub-group
//	the right factor, sum  strips as wide as the sub-group, and pieces of one element: each work-item has a column
//
// A matrix that does not divide so is one strip, with pieces of one element.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
)

// dealt is a matrix as a sub-group of some size holds it.
type dealt struct {
	ir.Cooperative
	typ      *ir.Type
	subGroup int
	// strip and piece count columns.
	strip, piece int
}

// dpasRowBytes is the width of the left factor of one dpas.
const dpasRowBytes = 32

func (c *call) dealt(t *ir.Type) (m dealt, isMatrix bool) {
	shape, isMatrix := t.Cooperative()
	if !isMatrix {
		return m, false
	}
	m = dealt{shape, t, c.subGroup, c.subGroup, 1}
	if m.Use == ir.LeftFactor {
		m.strip = dpasRowBytes / m.Elem.Size()
		m.piece = max(m.strip/m.subGroup, 1)
	}
	if m.Columns%m.strip != 0 || m.Rows*m.strip%(m.subGroup*m.piece) != 0 {
		m.strip, m.piece = m.Columns, 1
	}
	return m, true
}

// rounds counts the pieces that a work-item has of each strip, and length its elements in all.
func (m dealt) rounds() int {
	return (m.Rows*m.strip + m.subGroup*m.piece - 1) / (m.subGroup * m.piece)
}
func (m dealt) length() int { return m.Columns / m.strip * m.rounds() * m.piece }

// hasSpare reports whether the last round runs out, which leaves some work-items an element beyond the last row.
func (m dealt) hasSpare() bool { return m.length()*m.subGroup != m.Rows*m.Columns }

// placeOf gives the row and the column of the work-item's element with some index.
func (c *call) placeOf(m dealt, index *ir.Value) (row, column *ir.Value) {
	divide := func(x *ir.Value, by int) (quotient, rest *ir.Value) {
		if x.Op == ir.OpConst {
			return int32Of(int(x.Imm) / by), int32Of(int(x.Imm) % by)
		}
		return c.BinaryInt(ir.OpUDiv, x, int64(by)), c.BinaryInt(ir.OpURem, x, int64(by))
	}
	piece, inPiece := divide(index, m.piece)
	strip, row := divide(piece, m.rounds())
	column = c.timesPlus(c.laneID(), m.piece, inPiece)
	if m.strip != m.subGroup*m.piece {
		row, column = divide(c.timesPlus(row, m.subGroup*m.piece, column), m.strip)
	}
	return row, c.timesPlus(strip, m.strip, column)
}

func (c *call) timesPlus(x *ir.Value, factor int, addend *ir.Value) *ir.Value {
	return c.Binary(ir.OpAdd, c.BinaryInt(ir.OpMul, x, int64(factor)), addend)
}

// elements gives the work-item's share of a matrix.
func (c *call) elements(m dealt, matrix *ir.Value) []*ir.Value {
	share, elements := c.Extract(matrix, 0), make([]*ir.Value, m.length())
	for i := range elements {
		elements[i] = c.Extract(share, i)
	}
	return elements
}

// matrixOf makes a matrix of its elements. It is nil if one is missing or has the wrong type.
func (c *call) matrixOf(m dealt, element func(i int) *ir.Value) *ir.Value {
	share := ir.Undef(m.Share())
	for i := range m.length() {
		v := element(i)
		if v == nil || v.Type != m.Elem {
			return nil
		}
		share = c.Insert(share, i, v)
	}
	return c.Compose(m.typ, share)
}

// spirvInstruction reads the start of a name, such as _Z19__spirv_AccessChainI, whose templates say nothing that the types
// do not. It gives "" for any other function, and for one that the module defines.
func spirvInstruction(f *ir.Func) string {
	if f == nil || f.Defined() {
		return ""
	}
	name := f.Name
	if rest, isMangled := strings.CutPrefix(name, "_Z"); isMangled {
		name = strings.TrimLeft(rest, "0123456789")
		length, _ := strconv.Atoi(rest[:len(rest)-len(name)])
		name = name[:min(max(length, 0), len(name))]
	}
	if name, ok := strings.CutPrefix(name, spirvPrefix); ok {
		return name
	}
	return ""
}

func isMatrix(t *ir.Type) bool {
	_, ok := t.Cooperative()
	return ok
}

// worksOnMatrices reports whether f is one of SPIR-V's instructions on cooperative matrices.
func worksOnMatrices(f *ir.Func) bool {
	name := spirvInstruction(f)
	return name != "" && (isMatrix(f.Type.Elem) || slices.ContainsFunc(f.Type.Fields, isMatrix) ||
		strings.HasPrefix(name, accessChain) || name == matrixPrefetch)
}

func hasMatrices(m *ir.Module) bool { return slices.ContainsFunc(m.Funcs, worksOnMatrices) }

func isMatrixCall(v *ir.Value) bool {
	return worksOnMatrices(v.Callee()) && v.Aux.(*ir.CallInfo).Type == v.Callee().Type
}

const requiredSubGroup = "intel_reqd_sub_group_size"

// RequireSubGroups gives a size of sub-group to each kernel that has cooperative matrices and requires none, since their
// elements are dealt out before a SIMD width is chosen.
func RequireSubGroups(m *ir.Module, size int) {
	if !hasMatrices(m) {
		return
	}
	if lean.Build {
		lean.HandOver()
		return
	}
	calls := analysis.Calls(m)
	for _, kernel := range m.Kernels() {
		if subGroupOf(kernel) == 0 && slices.ContainsFunc(calls.Reachable(kernel), hasMatrixCall) {
			node := &ir.Node{Items: []*ir.Node{{Value: int32Of(size)}}}
			kernel.Metadata = append(kernel.Metadata, ir.NamedMetadata{Name: requiredSubGroup, Node: node})
		}
	}
}

func hasMatrixCall(f *ir.Func) bool {
	for v := range f.Instructions {
		if isMatrixCall(v) {
			return true
		}
	}
	return false
}

// subGroupOf is the size that a kernel requires, or 0.
func subGroupOf(kernel *ir.Func) int {
	node := ir.FindMetadata(kernel.Metadata, requiredSubGroup)
	if node == nil || len(node.Items) != 1 || node.Items[0] == nil || node.Items[0].Value == nil {
		return 0
	}
	return int(node.Items[0].Value.Imm)
}

// expandMatrices writes out each instruction on cooperative matrices in its place.
func (l *linker) expandMatrices() {
	if lean.Build || !hasMatrices(l.module) {
		return
	}
	users := slices.DeleteFunc(slices.Clone(l.module.Funcs), func(f *ir.Func) bool { return !hasMatrixCall(f) })
	if len(users) == 0 {
		return
	}
	resizeMatrixStorage(l.module)
	calls, sizes := analysis.Calls(l.module), map[*ir.Func]int{}
	for _, kernel := range l.module.Kernels() {
		for _, f := range calls.Reachable(kernel) {
			size := subGroupOf(kernel)
			if cmp.Or(sizes[f], size) != size && slices.Contains(users, f) {
				diag.Fail(f.Pos, "%s has cooperative matrices, so the kernels that call it must have one size of sub-group",
					f.Name)
			}
			sizes[f] = size
		}
	}
	for _, f := range users {
		resolveAccessChains(f)
		f.ExpandWithBranches(isMatrixCall, func(b *ir.Builder, v *ir.Value) *ir.Value {
			// A size that no GPU has is refused with its kernel.
			l.site = site{subGroup: min(max(sizes[f], 8), wideSubGroup)}
			return l.expandMatrixCall(b, v)
		})
	}
}

func (l *linker) expandMatrixCall(b *ir.Builder, v *ir.Value) *ir.Value {
	c := &call{Builder: b, linker: l, result: v.Type}
	for _, arg := range v.Args[1:] {
		c.args = append(c.args, signed(arg))
	}
	name, _, _ := strings.Cut(spirvInstruction(v.Callee()), "_")
	if result := c.matrixInstruction(name); result != nil && result.Type == v.Type {
		if result == done {
			return nil
		}
		return result
	}
	l.noteRefusal(v.Callee())
	return b.Like(v, v.Type, v.Args...)
}

const matrixPrefetch = "CooperativeMatrixPrefetchINTEL"

// matrixArithmetic has the instructions that work on each element by itself.
var matrixArithmetic = [...]struct {
	name string
	op   ir.Op
}{
	{"IAdd", ir.OpAdd}, {"ISub", ir.OpSub}, {"IMul", ir.OpMul}, {"SDiv", ir.OpSDiv}, {"UDiv", ir.OpUDiv},
	{"FAdd", ir.OpFAdd}, {"FSub", ir.OpFSub}, {"FMul", ir.OpFMul}, {"FDiv", ir.OpFDiv},
}

func (c *call) matrixInstruction(name string) *ir.Value {
	if access, isAccess := matrixAccessNamed(name); isAccess {
		return access.build(c)
	}
	switch name {
	case matrixPrefetch:
		return done
	case "CooperativeMatrixMulAddKHR":
		return c.cooperativeProduct()
	case "CompositeConstruct", "CooperativeMatrixConstructCheckedINTEL":
		return c.fillMatrix()
	case "CompositeInsert":
		if len(c.args) == 3 {
			c.args[0], c.args[1] = c.args[1], c.args[0]
		}
	}
	if len(c.args) == 0 {
		return nil
	}
	m, ok := c.dealt(c.args[0].Type)
	switch {
	case !ok:
		return nil
	case name == "CooperativeMatrixLengthKHR":
		// Work-items from this one on have a spare element, or none has.
		spareFrom := int32Of(m.Rows*m.Columns - (m.length()-1)*m.subGroup)
		if !m.hasSpare() {
			return c.asResult(int32Of(m.length()))
		}
		return c.asResult(c.Select(c.Compare(ir.ULT, c.laneID(), spareFrom), int32Of(m.length()), int32Of(m.length()-1)))
	case name == "JointMatrixGetElementCoordINTEL" && c.has(anyValue, scalarInt):
		row, column := c.placeOf(m, c.word(1))
		return c.Compose(ir.VectorType(ir.I32, 2), row, column)
	case (name == "CompositeExtract" || name == "VectorExtractDynamic") && c.has(anyValue, scalarInt):
		picked := ir.Undef(m.Elem)
		for i, element := range c.elements(m, c.args[0].Value) {
			picked = c.Select(c.CompareInt(ir.EQ, c.args[1].Value, int64(i)), element, picked)
		}
		return picked
	}
	return c.mapMatrix(name, m)
}

// mapMatrix emits an instruction whose result has an element for each of its first operand.
func (c *call) mapMatrix(name string, m dealt) *ir.Value {
	result, ok := c.dealt(c.result)
	if !ok || result.Rows != m.Rows || result.Columns != m.Columns {
		return nil
	}
	xs, hasScalar := c.elements(m, c.args[0].Value), len(c.args) > 1 && c.args[1].Type == m.Elem
	if result.strip != m.strip || result.piece != m.piece {
		if len(c.args) > 1 {
			return nil
		}
		xs = c.redealt(xs, m, result)
	}
	for _, row := range matrixArithmetic {
		if row.name == name && c.has(anyValue, likeFirst) && m.Elem.IsFloat() == (name[0] == 'F') {
			ys := c.elements(m, c.args[1].Value)
			return c.matrixOf(result, func(i int) *ir.Value { return c.Binary(row.op, xs[i], ys[i]) })
		}
	}
	return c.matrixOf(result, func(i int) *ir.Value {
		switch isFloat := m.Elem.IsFloat(); {
		case name == "FNegate" && isFloat:
			return c.Emit(ir.OpFNeg, m.Elem, xs[i])
		case name == "SNegate" && !isFloat:
			return c.Binary(ir.OpSub, ir.Zero(m.Elem), xs[i])
		case name == "MatrixTimesScalar" && hasScalar && isFloat:
			return c.Binary(ir.OpFMul, xs[i], c.args[1].Value)
		case name == "MatrixTimesScalar" && hasScalar:
			return c.Binary(ir.OpMul, xs[i], c.args[1].Value)
		case strings.Contains(name, "Insert") && hasScalar && c.has(anyValue, anyValue, scalarInt):
			return c.Select(c.CompareInt(ir.EQ, c.args[2].Value, int64(i)), c.args[1].Value, xs[i])
		case name == "Bitcast" && m.Elem.Bits == result.Elem.Bits:
			return c.Cast(ir.OpBitcast, xs[i], result.Elem)
		case strings.Contains(name, "Convert"):
			return c.with(result.Elem, signed(xs[i])).invoke(spirvPrefix + name)
		}
		return nil
	})
}

// fillMatrix takes a value. Before that may stand the row and the column where the matrix lies in a larger one, and
// the height and the width of that. Elements outside it are zero.
func (c *call) fillMatrix() *ir.Value {
	m, ok := c.dealt(c.result)
	isChecked := c.has(scalarInt, scalarInt, scalarInt, scalarInt, anyValue)
	if !ok || !isChecked && !c.has(anyValue) {
		return nil
	}
	value := c.args[len(c.args)-1].Value
	// SYCL has its 16-bit floats in structs, and passes those by their address.
	switch {
	case value.Type.IsPointer():
		value = c.Load(m.Elem, value, m.Elem.Align())
	case value.Type.Kind == ir.StructKind && len(value.Type.Fields) == 1:
		value = c.Extract(value, 0)
	}
	return c.matrixOf(m, func(i int) *ir.Value {
		if !isChecked || value.Type != m.Elem {
			return value
		}
		row, column := c.placeOf(m, int32Of(i))
		row, column = c.Binary(ir.OpAdd, row, c.word(0)), c.Binary(ir.OpAdd, column, c.word(1))
		return c.Select(c.isWithin(row, column, c.word(2), c.word(3)), value, ir.Zero(m.Elem))
	})
}

// isWithin is false for a negative row or column too.
func (c *call) isWithin(row, column, height, width *ir.Value) *ir.Value {
	return c.Binary(ir.OpAnd, c.Compare(ir.ULT, row, height), c.Compare(ir.ULT, column, width))
}

// The bits of a product's last operand. The last is Intel's.
const (
	leftIsSigned      = 0x1
	rightIsSigned     = 0x2
	saturatingSum     = 0x10
	factorsAreBFloats = 0x40
)

// precision says how dpas is to read a factor. Intel's GPUs multiply no whole floats, so those can only be tf32.
func (m dealt) precision(operands, signBit uint64) (precision ir.Precision, ok bool) {
	switch {
	case m.Elem == ir.I8 && operands&signBit != 0:
		return ir.S8, true
	case m.Elem == ir.I8:
		return ir.U8, true
	case m.Elem == ir.Half:
		return ir.Float16, true
	case m.Elem == ir.BFloat, m.Elem == ir.I16 && operands&factorsAreBFloats != 0:
		return ir.BFloat16, true
	}
	return ir.TFloat32, m.Elem == ir.Float
}

// cooperativeProduct is one dpas for each eight rows, each strip of the sum and each strip of the left factor.
func (c *call) cooperativeProduct() *ir.Value {
	var operands uint64
	if c.has(anyValue, anyValue, anyValue, scalarInt) && c.args[3].Op == ir.OpConst {
		operands = c.args[3].Imm
	} else if len(c.args) != 3 {
		return nil
	}
	a, isA := c.dealt(c.args[0].Type)
	b, isB := c.dealt(c.args[1].Type)
	sum, isSum := c.dealt(c.args[2].Type)
	result, isResult := c.dealt(c.result)
	if !isA || !isB || !isSum || !isResult || a.Use != ir.LeftFactor || b.Use != ir.RightFactor ||
		sum.Use != ir.Accumulator || result.Use != ir.Accumulator || a.Columns != b.Rows ||
		[4]int{a.Rows, b.Columns, a.Rows, b.Columns} != [4]int{sum.Rows, sum.Columns, result.Rows, result.Columns} {
		return c.refuse("the shapes and uses of its matrices do not fit each other")
	}
	left, isLeft := a.precision(operands, leftIsSigned)
	right, isRight := b.precision(operands, rightIsSigned)
	inner := dpasRowBytes / a.Elem.Size()
	switch {
	case !isLeft || !isRight || a.Elem.Size() != b.Elem.Size() || operands&saturatingSum != 0:
		return c.refuse("the GPU multiplies 8-bit integers, half, bfloat16 and tf32, and does not saturate")
	case c.subGroup == wideSubGroup:
		return c.refuse("genplay multiplies matrices in sub-groups of 8 on dg2, and of 16 on the later GPUs")
	case a.strip != inner && (a.Columns != c.subGroup || a.Columns > inner) || b.strip != c.subGroup:
		return c.refuse("the left factor's rows must be a multiple of 32 bytes or as long as the sub-group, " +
			"and the right one's a multiple of the sub-group's size")
	}
	as, bs, sums := c.elements(a, c.args[0].Value), c.elements(b, c.args[1].Value), c.elements(sum, c.args[2].Value)
	if a.strip != inner {
		// Each work-item has one column of the left factor. Zeros after each of those, and after each row of the right
		// one, make the inner dimension that of a dpas.
		spread := inner / a.Columns
		as, bs = withZeros(as, spread), withZeros(bs, spread)
		a.Columns, a.strip, a.piece, b.Rows = inner, inner, spread, inner
	}
	shape, pieceType := ir.MatrixShape{Left: left, Right: right}, ir.IntType(a.piece*a.Elem.Bits)
	const dpasRows = 8
	var results []*ir.Value
	for strip := range b.Columns / b.strip {
		for top := 0; top < a.Rows; top += dpasRows {
			rows := min(dpasRows, a.Rows-top)
			tile, summed := c.packed(sums[strip*a.Rows+top:][:rows], sum.Elem), result.Elem
			if summed == ir.Half && c.subGroup < usualSubGroup {
				summed = ir.Float // the narrower unit has no sums of halves
			}
			for step := range a.Columns / inner {
				// A round of tf32 covers two rows.
				first := step*a.rounds()*a.piece + top*inner/c.subGroup
				x := c.packed(as[first:][:(rows*inner+c.subGroup-1)/c.subGroup], pieceType)
				y := c.packed(bs[strip*b.Rows+step*inner:][:inner], ir.I32)
				tile = c.with(shaped(summed, rows)).matrixMad(shape, x, y, tile)
				if tile == nil || tile.Type.Scalar() != summed {
					return c.refuse("no GPU multiplies matrices of these types in sub-groups of this size")
				}
			}
			tile = c.Nearest().Cast(ir.OpFPTrunc, tile, shaped(result.Elem, rows))
			for row := range rows {
				results = append(results, c.lane(tile, row))
			}
		}
	}
	return c.matrixOf(result, func(i int) *ir.Value { return results[i] })
}

// withZeros makes a list so many times as long, by zeros after each element.
func withZeros(elements []*ir.Value, times int) []*ir.Value {
	spread := slices.Repeat([]*ir.Value{ir.Zero(elements[0].Type)}, times*len(elements))
	for i, element := range elements {
		spread[i*times] = element
	}
	return spread
}

// packed puts the bits of some elements side by side in pieces of a type.
func (c *call) packed(elements []*ir.Value, piece *ir.Type) *ir.Value {
	t := elements[0].Type
	whole := c.compose(shaped(t, len(elements)), func(i int) *ir.Value { return elements[i] })
	return c.Cast(ir.OpBitcast, whole, shaped(piece, len(elements)*t.Bits/piece.Bits))
}
