package randprog

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Floats stay ordinary numbers of moderate size, or zero: the bits of a NaN are not specified, nor
// is the sign of the minimum of two zeros. Only comparisons see NaNs and infinities.
const floatLimit = 100

// expression computes a value of type t, with operations nested at most so deep.
func (g *generator) expression(t *ir.Type, uniform bool, depth int) value {
	if depth == 0 {
		return g.leaf(t, uniform)
	}
	operand := func(t *ir.Type) value { return g.expression(t, uniform, g.IntN(depth)) }
	switch {
	case g.SubGroups && !uniform && (t == ir.I32 || t == ir.I16) && g.oneIn(4):
		return g.shuffled(operand(t))
	case g.oneIn(8):
		return g.emit(t, "select %s, %s, %s", operand(pick(g, ir.I1, t.WithScalar(ir.I1))), operand(t), operand(t))
	case g.oneIn(8) && t.Scalar().Bits <= 64:
		return g.rearrangement(t, operand)
	case g.oneIn(5):
		return g.convert(operand(t.WithScalar(pick(g, g.types...))), t)
	case t.Scalar() == ir.I1 && !g.oneIn(3):
		return g.comparison(t, operand)
	case t.Scalar().IsFloat():
		return g.tame(g.floatOperation(t, operand))
	}
	return g.integerOperation(t, operand)
}

func (g *generator) leaf(t *ir.Type, uniform bool) value {
	for range 4 {
		if v := pick(g, append(g.variables, variable{})...); v.t == t && (v.uniform || !uniform) {
			return g.emit(t, "load %s, ptr %s", t, v.name)
		}
	}
	switch {
	case g.oneIn(3) && t != ir.I1:
		return g.constant(t)
	case t == ir.I32:
		return g.seed(uniform)
	case g.oneIn(4) && !uniform && storedType(t).Size() <= ownBytes:
		stored := storedType(t)
		pointer, align := g.ownPointer(stored)
		return g.convert(g.emit(stored, "load %s, %s, align %d", stored, pointer, align), t)
	}
	return g.fromInput(t, uniform)
}

// seed is an i32 that comes from the launch.
func (g *generator) seed(uniform bool) value {
	switch n := g.IntN(10); {
	case n >= 5 && !uniform:
		return g.emit(ir.I32, "mul i32 %s, %d", pick(g, "%id", "%lid"), pick(g, 1, 1, 3, 37, 0x1E3779B1))
	case n == 0:
		return g.convert(value{"%b", ir.I64}, ir.I32)
	case n == 1:
		return g.convert(g.emit(ir.I16, "extractelement <4 x i16> %%c, i32 %d", g.IntN(4)), ir.I32)
	case n == 2:
		i := g.IntN(4)
		t := [...]*ir.Type{ir.I8, ir.I32, ir.I16, ir.I64}[i]
		field := g.emit(nil, "getelementptr %%pair, ptr %%d, i32 0, i32 %d", i)
		return g.convert(g.emit(t, "load %s, ptr %s", t, field.text), ir.I32)
	}
	return value{pick(g, "%a", "%group"), ir.I32}
}

// storedType is the type of whole bytes that memory holds in place of t.
func storedType(t *ir.Type) *ir.Type {
	return t.WithScalar(ir.IntType(8 * t.Scalar().Align() * max(t.Scalar().Size()/8, 1)))
}

func (g *generator) fromInput(t *ir.Type, uniform bool) value {
	stored := storedType(t)
	align := g.alignFor(stored)
	pointer := g.inside("addrspace(1) %in", inputBytes, stored.Size(), align, uniform)
	if g.oneIn(4) && stored.Size() <= ownBytes {
		pointer = g.inside("addrspace(2) @table", ownBytes, stored.Size(), align, uniform)
	}
	return g.convert(g.emit(stored, "load %s, %s, align %d", stored, pointer, align), t)
}

// storable is x in a type with no unspecified bits.
func (g *generator) storable(x value) value {
	if x.t.Scalar().IsFloat() {
		return x
	}
	return g.convert(x, storedType(x.t))
}

func splat(t *ir.Type, element func() string) value {
	if !t.IsVector() {
		return value{element(), t}
	}
	elements := make([]string, t.Len)
	for i := range elements {
		elements[i] = t.Elem.String() + " " + element()
	}
	return value{"<" + strings.Join(elements, ", ") + ">", t}
}

func number(t *ir.Type, n int64) value {
	return splat(t, func() string {
		if t.Scalar().IsFloat() {
			return fmt.Sprintf("%d.0", n)
		}
		return fmt.Sprint(n)
	})
}

func (g *generator) constant(t *ir.Type) value {
	return splat(t, func() string {
		if t.Scalar().IsFloat() {
			return fmt.Sprintf("%.2f", float64(pick(g, 0, 4, -4, g.IntN(200)-100))/4)
		}
		bits := min(t.Scalar().Bits, 64)
		power := int64(1) << g.IntN(bits)
		n := pick(g, 0, 1, -1, power, power-1, -power, math.MinInt64>>(64-bits), g.Int64N(100), g.Int64())
		return fmt.Sprint(ir.SignExtend(uint64(n), bits))
	})
}

// intrinsic calls llvm.name, whose result has type t.
func (g *generator) intrinsic(t *ir.Type, name string, args ...value) value {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.String()
	}
	return g.emit(t, "call %s @llvm.%s(%s)", t, name, strings.Join(texts, ", "))
}

func (g *generator) binary(op string, x, y value) value {
	return g.emit(x.t, "%s %s, %s", op, x, y.text)
}

func (g *generator) cast(op string, x value, t *ir.Type) value {
	return g.emit(t, "%s %s to %s", op, x, t)
}

// convert gives a value of type t, which has as many elements as x.
func (g *generator) convert(x value, t *ir.Type) value {
	from, to := x.t.Scalar(), t.Scalar()
	switch {
	case from == to:
		return x
	case from.IsFloat() && to.IsFloat() && from.Bits < to.Bits:
		return g.cast("fpext", x, t)
	case from.IsFloat() && to.IsFloat():
		if g.oneIn(3) {
			x = g.emit(x.t, "fneg %s", x)
		}
		return g.tame(g.cast("fptrunc", x, t))
	case from.IsFloat():
		return g.convert(g.cast("fptosi", x, t.WithScalar(pick(g, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64))), t)
	case to.IsFloat():
		op := pick(g, "sitofp", "uitofp")
		integer := pick(g, ir.I8, ir.I16, ir.I32, ir.I64, ir.IntType(max(from.Bits, 64)))
		whole := g.cast(op, g.convert(x, t.WithScalar(integer)), t)
		return g.tame(g.binary("fmul", whole, g.factor(t)))
	case from.Bits > to.Bits:
		return g.cast("trunc", x, t)
	}
	return g.cast(pick(g, "zext", "sext"), x, t)
}

// factor is a power of two. The small ones bring a wide integer within the limit, so that its rounding
// shows, or make a subnormal number of a narrow one.
func (g *generator) factor(t *ir.Type) value {
	exponents := []int{0, -2, -7, -14}
	if t.Scalar() != ir.Half {
		exponents = append(exponents, -26, -58, -122, -140)
	}
	return splat(t, func() string { return fmt.Sprintf("0x%016X", math.Float64bits(math.Ldexp(1, pick(g, exponents...)))) })
}

// tame brings a float, even a NaN, within the limit, and makes a zero positive.
func (g *generator) tame(x value) value {
	x = g.intrinsic(x.t, "minnum", g.intrinsic(x.t, "maxnum", x, number(x.t, -floatLimit)), number(x.t, floatLimit))
	// Adding 0 would leave -0 as it is when rounding down.
	isZero := g.emit(x.t.WithScalar(ir.I1), "fcmp oeq %s, %s", x, number(x.t, 0).text)
	return g.emit(x.t, "select %s, %s, %s", isZero, number(x.t, 0), x)
}

func (g *generator) floatOperation(t *ir.Type, operand func(*ir.Type) value) value {
	signed := func() value {
		x := operand(t)
		if g.oneIn(4) {
			x = g.intrinsic(t, "fabs", x)
		}
		if g.oneIn(4) {
			x = g.emit(t, "fneg %s", x)
		}
		return x
	}
	if g.Divide && g.oneIn(4) {
		if g.oneIn(3) {
			return g.intrinsic(t, "sqrt", g.intrinsic(t, "fabs", signed()))
		}
		return g.binary("fdiv", signed(), pick(g, signed(), number(t, 1+g.Int64N(50))))
	}
	switch g.IntN(8) {
	case 0:
		return g.intrinsic(t, "fma", signed(), signed(), signed())
	case 1:
		return g.intrinsic(t, pick(g, "minnum", "maxnum", "copysign", "minimum"), signed(), signed())
	case 2:
		return g.intrinsic(t, pick(g, "floor", "ceil", "trunc", "rint", "round"), signed())
	case 3:
		return g.intrinsic(t, "minnum", g.intrinsic(t, "maxnum", signed(), number(t, 0)), number(t, 1))
	}
	return g.binary(pick(g, "fadd", "fsub", "fmul"), signed(), signed())
}

func (g *generator) comparison(t *ir.Type, operand func(*ir.Type) value) value {
	compared := t.WithScalar(pick(g, g.types...))
	x, y := operand(compared), operand(compared)
	if !compared.Scalar().IsFloat() {
		predicate := pick(g, ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE)
		return g.emit(t, "icmp %s %s, %s", predicate, x, y.text)
	}
	if g.oneIn(2) {
		const nan, minusInfinity = "0x7FF8000000000000", "0xFFF0000000000000"
		special := splat(compared, func() string { return pick(g, nan, nan, minusInfinity) })
		x = g.emit(compared, "select %s, %s, %s", operand(ir.I1), special, x)
	}
	return g.emit(t, "fcmp %s %s, %s", ir.Pred(g.IntN(int(ir.FTrue)+1)), x, y.text)
}

func (g *generator) integerOperation(t *ir.Type, operand func(*ir.Type) value) value {
	bits, x := t.Scalar().Bits, operand(t)
	switch n := g.IntN(16); {
	case bits == 1:
		return g.binary(pick(g, "and", "and", "or", "or", "xor", "add"), x, operand(t))
	case n < 3:
		count := g.intrinsic(t, "umin", g.binary("and", operand(t), number(t, int64(min(bits, 64))-1)), number(t, int64(bits-1)))
		return g.binary(pick(g, "shl", "lshr", "ashr"), x, pick(g, count, number(t, g.Int64N(int64(bits)))))
	case n == 3 && bits <= 64:
		// An odd divisor is not zero, and an odd dividend is not the one that overflows.
		odd := func(x value) value { return g.binary("or", x, number(t, 1)) }
		return g.binary(pick(g, "udiv", "urem", "sdiv", "srem"), odd(x), odd(operand(t)))
	case n == 4:
		name := pick(g, "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat")
		return g.intrinsic(t, name, x, operand(t))
	case n == 5:
		return g.intrinsic(t, pick(g, "abs", "ctlz", "cttz"), x, value{"false", ir.I1})
	case n == 6 && bits%16 == 0:
		return g.intrinsic(t, pick(g, "ctpop", "bitreverse", "bswap"), x)
	case n == 7:
		return g.intrinsic(t, pick(g, "fshl", "fshr"), x, pick(g, x, operand(t)), operand(t))
	case n == 8:
		pair := ir.StructType([]*ir.Type{t, t.WithScalar(ir.I1)}, false)
		both := g.intrinsic(pair, pick(g, "sadd", "uadd", "ssub", "usub", "smul", "umul")+".with.overflow", x, operand(t))
		result := g.emit(t, "extractvalue %s, 0", both)
		overflowed := g.emit(pair.Fields[1], "extractvalue %s, 1", both)
		return g.binary("xor", result, g.convert(overflowed, t))
	}
	return g.binary(pick(g, "add", "add", "sub", "mul", "mul", "and", "or", "xor"), x, operand(t))
}

// rearrangement makes a value by moving elements or bits about.
func (g *generator) rearrangement(t *ir.Type, operand func(*ir.Type) value) value {
	index := func(n int) value {
		return pick(g, number(ir.I32, g.Int64N(int64(n))), g.binary("urem", operand(ir.I32), number(ir.I32, int64(n))))
	}
	vector := ir.VectorType(t.Scalar(), pick(g, 2, 3, 4))
	switch isInteger := t.Scalar().IsInt(); {
	case isInteger && g.oneIn(3) && slices.Contains([]int{4, 16, 32, 64}, t.TotalBits()):
		return g.cast("bitcast", operand(ir.VectorType(ir.IntType(t.TotalBits()/4), 4)), t)
	case t.IsVector() && g.oneIn(2):
		return g.emit(t, "insertelement %s, %s, %s", operand(t), operand(t.Elem), index(t.Len))
	case t.IsVector():
		mask := splat(t.WithScalar(ir.I32), func() string { return fmt.Sprint(g.IntN(2 * vector.Len)) })
		return g.emit(t, "shufflevector %s, %s, %s", operand(vector), operand(vector), mask)
	case isInteger && g.oneIn(3):
		return g.intrinsic(t, "vector.reduce."+pick(g, "add", "mul", "xor", "smax", "umin"), operand(vector))
	}
	return g.emit(t, "extractelement %s, %s", operand(vector), index(vector.Len))
}
