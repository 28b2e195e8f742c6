package vector_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/target"
)

type value struct {
	t    *ir.Type
	name string
}

func (v value) String() string { return v.t.String() + " " + v.name }

type writer struct {
	*rand.Rand
	text         strings.Builder
	elements     []*ir.Type
	pool         []value
	names, saved int
	block        string
	calls        bool
	functions    strings.Builder
}

func randomKernel(seed uint64, gpu *target.Target, statements int) (string, *launch.Launch) {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 7)), elements: []*ir.Type{ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.Half, ir.Float}, block: "entry"}
	if w.calls = seed%3 == 0; gpu.HasDouble {
		w.elements = append(w.elements, ir.Double)
	}
	in := make([]byte, 2*inBytes)
	for i := range in {
		in[i] = byte(w.Uint32())
	}
	fmt.Fprintf(&w.text, `define spir_kernel void @k(ptr addrspace(1) %%ins, ptr addrspace(1) %%outs) "VCFunction" {
entry:
  %%ids = call <3 x i32> @llvm.genx.local.id()
  %%id = extractelement <3 x i32> %%ids, i32 0
  %%in = getelementptr [%d x i8], ptr addrspace(1) %%ins, i32 %%id
  %%out = getelementptr [%d x i8], ptr addrspace(1) %%outs, i32 %%id
`, inBytes, outBytes)
	for range statements {
		if v := w.statement(w.vectorType(), 3); w.IntN(4) > 0 {
			w.save(v)
		}
	}
	w.save(w.pool[len(w.pool)-1])
	w.save(pick(w, w.pool...))
	return w.text.String() + "  ret void\n}\n" + w.functions.String(), &launch.Launch{Global: []int{2}, Local: []int{2}, Args: []launch.Arg{
		{Kind: launch.Buffer, Type: launch.UChar, Data: in}, {Kind: launch.Buffer, Type: launch.UChar, Data: make([]byte, 2*outBytes)},
	}}
}

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *writer) length() int {
	return pick(w, 1, 2, 4, 8, 8, 16, 16, 32, 64, 1+w.IntN(12), 1+w.IntN(70))
}

func (w *writer) vectorType() *ir.Type {
	if len(w.pool) > 0 && w.IntN(2) == 0 {
		if t := pick(w, w.pool...).t; t.IsVector() && t.Elem != ir.I1 {
			return t
		}
	}
	return ir.VectorType(pick(w, w.elements...), w.length())
}

func (w *writer) emit(t *ir.Type, format string, args ...any) value {
	w.names++
	v := value{t, fmt.Sprintf("%%v%d", w.names)}
	fmt.Fprintf(&w.text, "  %s = %s\n", v.name, fmt.Sprintf(format, args...))
	return v
}

func (w *writer) call(t *ir.Type, name string, args ...any) value {
	return w.emit(t, "call %s @llvm.%s(%s)", t, name, strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v, ", len(args)), args...), ", "))
}

func (w *writer) cast(op string, x value, t *ir.Type) value {
	return w.emit(t, "%s %s to %s", op, x, t)
}

func (w *writer) binary(op string, x, y value) value { return w.emit(x.t, "%s %s, %s", op, x, y.name) }

func (w *writer) constant(t *ir.Type, lane func(int) int) value {
	spell := func(i int) string {
		if t.Scalar().IsFloat() {
			return fmt.Sprint(lane(i)%100, ".5")
		}
		return fmt.Sprint(ir.SignExtend(uint64(lane(i)), t.Scalar().Bits))
	}
	if !t.IsVector() {
		return value{t, spell(0)}
	}
	members := make([]string, t.Len)
	for i := range members {
		members[i] = t.Elem.String() + " " + spell(i)
	}
	return value{t, "<" + strings.Join(members, ", ") + ">"}
}

func (w *writer) splat(t *ir.Type, n int) value { return w.constant(t, func(int) int { return n }) }

func (w *writer) pointer(base string, offset int) value {
	return w.emit(ir.PointerType(ir.GlobalSpace), "getelementptr i8, ptr addrspace(1) %s, i32 %d", base, offset)
}

func (w *writer) save(v value) {
	if v.t.Scalar() == ir.I1 {
		v = w.cast("zext", v, v.t.WithScalar(ir.I8))
	}
	align := pick(w, 1, 2, 4, 16, 16, 16)
	w.saved = ir.AlignUp(w.saved, align)
	fmt.Fprintf(&w.text, "  store %s, %s, align %d\n", v, w.pointer("%out", w.saved), align)
	w.saved += v.t.StoreSize()
}

// load reads random bits. Floats are made from small integers, so that none is a NaN, whose bits may differ.
func (w *writer) load(t *ir.Type) value {
	if t.Scalar().IsFloat() {
		return w.cast("sitofp", w.load(t.WithScalar(ir.I8)), t)
	}
	align := pick(w, 1, 4, 16, 16, 16)
	return w.emit(t, "load %s, %s, align %d", t, w.pointer("%in", w.IntN(2048/align)*align), align)
}

// operand is a value of type t: an old one, a constant, a load or a new statement.
func (w *writer) operand(t *ir.Type, depth int) value {
	old := slices.DeleteFunc(slices.Clone(w.pool), func(v value) bool { return v.t != t })
	switch step, start := pick(w, 0, 0, 1, 3, -2, 300), pick(w, 0, 1, -1, 70000, int(w.Uint64())); {
	case len(old) > 0 && w.IntN(2) == 0:
		return pick(w, old[len(old)-1], pick(w, old...))
	case w.IntN(8) == 0:
		return w.constant(t, pick(w, func(i int) int { return start + i*step }, func(int) int { return w.IntN(1 + step*step) }))
	case t.Scalar() == ir.I1:
		return w.keep(w.mask(t, depth-1))
	case depth > 0 && t.IsVector() && w.IntN(3) > 0:
		return w.statement(t, depth-1)
	}
	return w.keep(w.load(t))
}

func (w *writer) keep(v value) value {
	w.pool = append(w.pool, v)
	return v
}

func (w *writer) mask(t *ir.Type, depth int) value {
	other := ir.VectorType(ir.I1, t.Lanes()+w.IntN(20))
	switch choice := w.IntN(14); {
	case depth < 0:
	case choice < 3:
		return w.binary(pick(w, "and", "or", "xor"), w.operand(t, depth), w.operand(t, depth))
	case choice == 3:
		return w.binary("xor", w.operand(t, depth), w.splat(t, 1))
	case !t.IsVector() && choice < 8:
		return w.call(t, pick(w, "genx.any", "genx.all"), w.operand(ir.VectorType(ir.I1, w.length()), depth))
	case !t.IsVector():
	case choice == 4:
		return w.call(t, "genx.rdpredregion", w.operand(other, depth), w.splat(ir.I32, w.IntN(other.Len-t.Len+1)))
	case choice == 5:
		part := ir.VectorType(ir.I1, 1+w.IntN(t.Len))
		return w.call(t, "genx.wrpredregion", w.operand(t, depth), w.operand(part, depth), w.splat(ir.I32, w.IntN(t.Len-part.Len+1)))
	case choice == 6 && t.Len <= 64:
		packed := ir.IntType(t.Len)
		if t.Len == 64 || t.Len == 1 {
			return w.cast("bitcast", w.operand(packed, depth), t)
		}
		return w.cast("bitcast", w.binary(pick(w, "add", "xor"), w.cast("bitcast", w.operand(t, depth), packed), w.cast("trunc", w.load(ir.I64), packed)), t)
	case choice == 7:
		return w.shuffle(t, depth)
	}
	compared := t.WithScalar(pick(w, w.elements...))
	x, y := w.operand(compared, depth), w.operand(compared, depth)
	if compared.Scalar().IsFloat() {
		return w.emit(t, "fcmp %s %s, %s", pick(w, "oeq", "olt", "oge", "one", "ord", "une", "ugt", "ueq"), x, y.name)
	}
	return w.emit(t, "icmp %s %s, %s", pick(w, "eq", "ne", "slt", "sge", "ult", "ule", "ugt", "sgt"), x, y.name)
}

func (w *writer) statement(t *ir.Type, depth int) value {
	if w.calls && w.IntN(10) == 0 {
		return w.keep(w.function(t, depth))
	}
	return w.keep(pick(w,
		w.readRegion, w.readRegion, w.writeRegion, w.writeRegion, w.writeRegion, w.shuffle, w.arithmetic, w.arithmetic, w.arithmetic,
		w.convert, w.choose, w.element, w.branch, w.loop, w.gather, w.update, w.update,
	)(t, depth))
}

// region spells a random one of so many lanes, if it fits in a vector with room for so many.
func (w *writer) region(element *ir.Type, lanes, room int) (operands []any, ok bool) {
	width := lanes
	for w.IntN(2) == 0 || lanes%width != 0 {
		width = 1 + w.IntN(lanes)
	}
	stride, rows := pick(w, 0, 1, 1, 1, 2, 3, 4, -1), lanes/width
	rowStride, offsets := pick(w, 0, 1, width, 2*width, 8, w.IntN(9)), ir.I16
	if w.IntN(6) == 0 {
		rowStride, offsets = 0, ir.VectorType(ir.I16, rows)
	}
	least, slack := max(-stride*(width-1), 0), room-1-(rows-1)*rowStride-max(stride, -stride)*(width-1)
	if slack < 0 {
		return nil, false
	}
	offset := w.constant(offsets, func(int) int { return (least + pick(w, 0, slack, w.IntN(slack+1))) * element.Size() })
	if w.IntN(4) == 0 || offsets.IsVector() && w.IntN(3) > 0 {
		bounded := w.call(offsets, "umin", w.binary("and", w.load(offsets), w.splat(offsets, pick(w, 7, 63, 24))), w.splat(offsets, slack))
		shift := pick(w, 0, 0, 3, -5, 200, -300)
		moved := w.call(offsets, "smax", w.binary("sub", bounded, w.splat(offsets, shift)), w.splat(offsets, -1000))
		offset = w.binary("mul", w.binary("add", moved, w.splat(offsets, least+shift)), w.splat(offsets, element.Size()))
	}
	return []any{w.splat(ir.I32, rowStride), w.splat(ir.I32, width), w.splat(ir.I32, stride), offset, "i32 undef"}, true
}

func suffix(t *ir.Type) string {
	if t.Scalar().IsFloat() {
		return "f"
	}
	return "i"
}

func (w *writer) readRegion(t *ir.Type, depth int) value {
	for {
		whole := ir.VectorType(t.Scalar(), w.vectorType().Len)
		if region, ok := w.region(whole.Elem, t.Lanes(), whole.Len); ok {
			return w.call(t, "genx.rdregion"+suffix(t), append([]any{w.operand(whole, depth)}, region...)...)
		}
	}
}

func (w *writer) writeRegion(t *ir.Type, depth int) value {
	for {
		part := ir.VectorType(t.Elem, min(w.length(), t.Len))
		if region, ok := w.region(t.Elem, part.Len, t.Len); ok {
			old, mask := w.operand(t, depth), value{ir.I1, "true"}
			if w.IntN(2) == 0 {
				mask = w.operand(pick(w, part.WithScalar(ir.I1), part.WithScalar(ir.I1), ir.I1), depth)
			}
			return w.call(t, "genx.wrregion"+suffix(t), append(append([]any{old, w.operand(part, depth)}, region...), mask)...)
		}
	}
}

// update reads a region, changes it or a part of it, and puts it back.
func (w *writer) update(t *ir.Type, depth int) value {
	outer := ir.VectorType(t.Elem, min(w.length(), t.Len))
	inner := ir.VectorType(t.Elem, min(w.length(), outer.Len))
	there, outerFits := w.region(t.Elem, outer.Len, t.Len)
	within, innerFits := w.region(t.Elem, inner.Len, outer.Len)
	if !outerFits || !innerFits {
		return w.update(t, depth)
	}
	whole, mask := w.operand(t, depth), pick(w, value{ir.I1, "true"}, w.operand(inner.WithScalar(ir.I1), 0))
	part := w.call(outer, "genx.rdregion"+suffix(t), append([]any{whole}, there...)...)
	if !t.Elem.IsFloat() && w.IntN(2) == 0 {
		other := w.operand(outer, depth)
		part = w.binary(pick(w, "add", "sub", "xor"), pick(w, part, part, other), pick(w, part, other, other))
		return w.call(t, "genx.wrregioni", append(append([]any{whole, part}, there...), pick(w, value{ir.I1, "true"}, w.operand(outer.WithScalar(ir.I1), 0)))...)
	}
	part = w.call(outer, "genx.wrregion"+suffix(t), append(append([]any{part, w.operand(inner, depth)}, within...), mask)...)
	return w.call(t, "genx.wrregion"+suffix(t), append(append([]any{whole, part}, there...), "i1 true")...)
}

// function calls a new one, as a subroutine or on the stack.
func (w *writer) function(t *ir.Type, depth int) value {
	callee, name := &writer{Rand: w.Rand, elements: w.elements, calls: true, block: "entry"}, "@f"+fmt.Sprint(w.Uint32())
	args, params := "ptr addrspace(1) %in, i32 %id", "ptr addrspace(1) %in, i32 %id"
	for i, passed := range []*ir.Type{t, pick(w, ir.I8, ir.I64, ir.I1, t.WithScalar(ir.I1)), w.vectorType()} {
		args, params = args+", "+w.operand(passed, depth).String(), params+", "+callee.keep(value{passed, fmt.Sprintf("%%p%d", i)}).String()
	}
	result := callee.statement(t, depth)
	fmt.Fprintf(&w.functions, "define %s %s(%s) %s {\nentry:\n%s  ret %s\n}\n%s",
		t, name, params, pick(w, "noinline", `"VCStackCall"`), &callee.text, result, &callee.functions)
	return w.emit(t, "call %s %s(%s)", t, name, args)
}

func (w *writer) shuffle(t *ir.Type, depth int) value {
	from := ir.VectorType(t.Elem, pick(w, t.Len, w.length()))
	reach, start, step, width := from.Len*pick(w, 1, 2), w.IntN(from.Len), pick(w, 0, 1, 1, 2, 5), pick(w, 2, 4, 1000)
	mask := w.constant(t.WithScalar(ir.I32), pick(w,
		func(int) int { return w.IntN(reach) },
		func(i int) int { return (start + i%width*step) % reach },
		func(i int) int { return (i ^ width/2) % reach },
		func(i int) int { return (i + i/width%2*from.Len) % (2 * from.Len) },
	))
	return w.emit(t, "shufflevector %s, %s, %s", w.operand(from, depth), w.operand(from, depth), mask)
}

func (w *writer) arithmetic(t *ir.Type, depth int) value {
	x, y := w.operand(t, depth), w.operand(t, depth)
	if t.Elem.IsFloat() {
		return w.floatArithmetic(x, y)
	}
	signs := pick(w, "genx.ss", "genx.su", "genx.us", "genx.uu")
	switch other := t.WithScalar(pick(w, ir.I8, ir.I16, ir.I32)); w.IntN(14) {
	case 0, 1:
		count := pick(w, w.splat(t, w.IntN(t.Elem.Bits)), w.binary("and", y, w.splat(t, t.Elem.Bits-1)))
		return w.binary(pick(w, "shl", "lshr", "ashr"), x, count)
	case 2:
		return w.call(t, pick(w, "smin", "umin", "smax", "umax", "usub.sat", "genx.rol", "genx.ror"), x, y)
	case 3:
		return w.call(t, signs+pick(w, "add.sat", "mul"), w.operand(other, depth), w.operand(other, depth))
	case 4:
		return w.call(t, signs+"trunc.sat", w.operand(pick(w, other, t.WithScalar(ir.I64)), depth))
	case 5:
		return w.call(t, pick(w, "ctpop", "bitreverse", "genx.absi"), w.call(t, pick(w, "ssub.sat", "sadd.sat", "uadd.sat"), x, y))
	case 6:
		divisor := w.binary("or", w.binary("lshr", y, w.splat(t, 3+w.IntN(t.Elem.Bits-3))), w.splat(t, 1))
		return w.binary(pick(w, "udiv", "sdiv", "urem", "srem"), x, pick(w, divisor, w.splat(t, 1+w.IntN(100))))
	case 7:
		return w.emit(t, "insertelement %s, %s, i32 0", y, w.call(t.Elem, "vector.reduce."+pick(w, "add", "xor", "smax"), x))
	}
	return w.binary(pick(w, "add", "add", "sub", "mul", "and", "or", "xor"), x, y)
}

// floatArithmetic bounds its result, so that no infinity can lead to a NaN.
func (w *writer) floatArithmetic(x, y value) value {
	t := x.t
	x = pick(w, x, x, w.emit(t, "fneg %s", x), w.call(t, "fabs", x))
	switch w.IntN(5) {
	case 0:
		return x
	case 1:
		return w.call(t, "genx.sat", w.binary("fsub", w.binary("fadd", x, w.splat(t, 0)), y))
	case 2:
		x = w.call(t, "fma", x, y, pick(w, x, w.splat(t, 3)))
	default:
		x = w.binary(pick(w, "fadd", "fsub", "fmul"), x, y)
	}
	return w.call(t, "minnum", w.call(t, "maxnum", x, w.splat(t, -99)), w.splat(t, 99))
}

func (w *writer) convert(t *ir.Type, depth int) value {
	from := t.WithScalar(pick(w, append(w.elements, ir.I1)...))
	wider := from.Elem.Bits < t.Elem.Bits
	switch {
	case from.Elem.IsFloat() && t.Elem.IsFloat() && wider:
		return w.cast("fpext", w.operand(from, depth), t)
	case from.Elem.IsFloat() && t.Elem.IsFloat() && from != t:
		return w.cast("fptrunc", w.operand(from, depth), t)
	case t.Elem.IsFloat():
		small := t.WithScalar(pick(w, ir.I8, ir.I16, ir.I32))
		return w.cast(pick(w, "sitofp", "uitofp"), w.binary("and", w.operand(small, depth), w.splat(small, 63)), t)
	case from.Elem.IsFloat() && w.IntN(2) == 0:
		return w.cast("fptosi", w.operand(from, depth), t)
	case !from.Elem.IsFloat() && wider:
		return w.cast(pick(w, "zext", "sext"), w.operand(from, depth), t)
	case !from.Elem.IsFloat() && from != t && w.IntN(2) == 0:
		return w.cast("trunc", w.operand(from, depth), t)
	case t.TotalBits()%from.Elem.Bits == 0 && t.TotalBits()/from.Elem.Bits <= 128 && from.Elem != ir.I1:
		return w.cast("bitcast", w.operand(ir.VectorType(from.Elem, t.TotalBits()/from.Elem.Bits), depth), t)
	}
	return w.load(t)
}

func (w *writer) choose(t *ir.Type, depth int) value {
	return w.emit(t, "select %s, %s, %s", w.operand(pick(w, ir.I1, t.WithScalar(ir.I1), t.WithScalar(ir.I1)), depth), w.operand(t, depth), w.operand(t, depth))
}

func (w *writer) element(t *ir.Type, depth int) value {
	index := func() value {
		return pick(w, w.splat(ir.I32, w.IntN(t.Len)), w.call(ir.I32, "umin", w.binary("and", w.load(ir.I32), w.splat(ir.I32, 15)), w.splat(ir.I32, t.Len-1)))
	}
	moved := w.emit(t.Elem, "extractelement %s, %s", w.operand(t, depth), index())
	return w.emit(t, "insertelement %s, %s, %s", w.operand(t, depth), moved, index())
}

func (w *writer) gather(t *ir.Type, depth int) value {
	if t.Elem != ir.I32 && t.Elem != ir.I64 {
		return w.shuffle(t, depth)
	}
	blocks := w.IntN(3)
	for t.Len%(1<<blocks) != 0 {
		blocks--
	}
	wide := ir.VectorType(ir.I64, t.Len>>blocks)
	base := w.emit(wide, "insertelement %s undef, %s, i32 0", wide, w.emit(ir.I64, "ptrtoint ptr addrspace(1) %%in to i64"))
	base = w.emit(wide, "shufflevector %s, %s undef, %s", base, wide, w.splat(wide.WithScalar(ir.I32), 0))
	addresses := w.binary("add", base, w.binary("and", w.operand(wide, depth), w.splat(wide, 0x3F8)))
	return w.call(t, "genx.svm.gather", w.operand(wide.WithScalar(ir.I1), depth), w.splat(ir.I32, blocks), addresses, w.operand(t, depth))
}

func (w *writer) label() string {
	w.names++
	return fmt.Sprint("b", w.names)
}

func (w *writer) start(format string, args ...any) {
	fmt.Fprintf(&w.text, "  br "+format+"\n%s:\n", args...)
	w.block = args[len(args)-1].(string)
}

func (w *writer) branch(t *ir.Type, depth int) value {
	old, cond, then, join := w.operand(t, depth), w.operand(ir.I1, depth), w.label(), w.label()
	before, visible := w.block, len(w.pool)
	w.start("%s, label %%%s, label %%%s", cond, then, join, then)
	changed := w.operand(t, depth)
	last := w.block
	w.start("label %%%s", join, join)
	w.pool = w.pool[:visible]
	return w.emit(t, "phi %s [%s, %%%s], [%s, %%%s]", t, old.name, before, changed.name, last)
}

// loop carries two vectors, which may swap, for a number of rounds that differs between the threads.
func (w *writer) loop(t *ir.Type, depth int) value {
	first, head, latch, exit := [2]value{w.operand(t, depth), w.operand(t, depth)}, w.label(), w.label(), w.label()
	before := w.block
	w.start("label %%%s", head, head)
	count := w.emit(ir.I32, "phi i32 [%%id, %%%s], [%%%s.count, %%%s]", before, head, latch)
	for i, v := range first {
		w.keep(w.emit(t, "phi %s [%s, %%%s], [%%%s.%d, %%%s]", t, v.name, before, head, i, latch))
	}
	next := [2]value{w.operand(t, depth), w.operand(t, depth)}
	w.start("label %%%s", latch, latch)
	for i, v := range next {
		fmt.Fprintf(&w.text, "  %%%s.%d = bitcast %s to %s\n", head, i, v, t)
	}
	fmt.Fprintf(&w.text, "  %%%s.count = add %s, 1\n", head, count)
	w.start("%s, label %%%s, label %%%s", w.emit(ir.I1, "icmp ult %s, 2", count), head, exit, exit)
	return w.combine(next[0], next[1])
}

func (w *writer) combine(x, y value) value {
	if x.t.Elem.IsFloat() {
		return w.call(x.t, "maxnum", w.binary("fadd", x, w.splat(x.t, 0)), w.binary("fadd", y, w.splat(x.t, 0)))
	}
	return w.binary("sub", x, y)
}
