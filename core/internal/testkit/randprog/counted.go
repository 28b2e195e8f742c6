package randprog

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxCounter bounds the counters of counted loops, which never go below 0 either.
const maxCounter = 24

// tile is a private array that is only reached by whole elements, so that it may end up in registers.
type tile struct {
	name   string
	t      *ir.Type
	length int
}

// tiled fills a new array, runs a nest of counted loops over it, and sums it into a variable. These are the loops that
// are unrolled, and the addresses that are reduced in strength.
func (g *generator) tiled(depth int) {
	t := pick(g, ir.I32, ir.I32, ir.I32, ir.I16, ir.I8, ir.I64, ir.VectorType(ir.I32, 2))
	a := tile{t: t, length: pick(g, 4, 8, 16, 32)}
	a.name = g.alloca(ir.ArrayType(a.t, a.length))
	eachElement := func(body func(i value, element string)) {
		g.counted(loopShape{number(ir.I32, 0), number(ir.I32, int64(a.length)), 1, "slt"}, func(i value) {
			body(i, g.element(a, i))
		})
	}
	first := g.leaf(ir.I32, g.oneIn(4))
	eachElement(func(i value, element string) {
		g.line("store %s, ptr %s", g.spreadTo(g.emit(ir.I32, "xor %s, %s", first, i.text), a.t), element)
	})
	sum := g.alloca(ir.I32)
	g.line("store i32 0, ptr %s", sum)
	g.nest(a, sum, depth, nil)
	eachElement(func(_ value, element string) { g.accumulate(sum, g.emit(a.t, "load %s, ptr %s", a.t, element)) })
	at := g.inside("addrspace(1) %global", ownBytes, 4, 4, true)
	g.line("store %s, %s", g.emit(ir.I32, "load i32, ptr %s", sum), at)
}

func (g *generator) element(a tile, index value) string {
	return g.emit(nil, "getelementptr %s, ptr %s, %s", a.t, a.name, index).text
}

// spreadTo makes a t of an i32.
func (g *generator) spreadTo(x value, t *ir.Type) value {
	if t.IsVector() {
		return g.emit(t, "bitcast %s to %s", g.emit(ir.I64, "mul %s, 4294967299", g.convert(x, ir.I64)), t)
	}
	return g.convert(x, t)
}

// accumulate mixes x into the i32 variable sum, in a way that depends on the order.
func (g *generator) accumulate(sum string, x value) {
	if x.t.IsVector() {
		x = g.emit(ir.I32, "extractelement %s, i32 %d", x, g.IntN(x.t.Len))
	}
	scaled := g.emit(ir.I32, "mul %s, 3", g.emit(ir.I32, "load i32, ptr %s", sum))
	g.line("store %s, ptr %s", g.emit(ir.I32, "add %s, %s", scaled, g.convert(x, ir.I32).text), sum)
}

// nest emits a loop that uses its counter and those around it as indexes.
func (g *generator) nest(a tile, sum string, depth int, outer []value) {
	after := g.name("after")
	g.counted(g.anyShape(outer), func(i value) {
		counters := append([]value{i}, outer...)
		for range 1 + g.IntN(3) {
			switch choice := g.IntN(12); {
			case choice < 3:
				g.accumulate(sum, g.emit(a.t, "load %s, ptr %s", a.t, g.element(a, g.indexInto(a, counters))))
			case choice < 5:
				x := g.spreadTo(g.emit(ir.I32, "load i32, ptr %s", sum), a.t)
				g.line("store %s, ptr %s", x, g.element(a, g.indexInto(a, counters)))
			case choice < 8:
				g.accumulate(sum, g.stridedInput(counters))
			case choice < 10 && depth > 0 && len(counters) < 3:
				g.nest(a, sum, depth-1, counters)
			case choice == 10:
				stay := g.name("stay")
				g.branch(g.emit(ir.I1, "icmp eq %s, %s", i, g.below(16, g.oneIn(2)).text), after, stay)
				g.label(stay)
			default:
				g.accumulate(sum, i)
			}
		}
	})
	g.enter(after)
}

func (g *generator) indexInto(a tile, counters []value) value {
	index := g.emit(ir.I32, "mul %s, %d", pick(g, counters...), pick(g, 1, 1, 2, 3))
	index = g.emit(ir.I32, "add %s, %s", index, pick(g, pick(g, counters...), number(ir.I32, g.Int64N(4))).text)
	if g.oneIn(6) {
		index = g.emit(ir.I32, "add %s, %s", index, g.seed(g.oneIn(2)).text)
	}
	return g.emit(ir.I32, "and %s, %d", index, a.length-1)
}

// stridedInput loads a few dwords of the input, at addresses that are linear in a counter.
func (g *generator) stridedInput(counters []value) value {
	stride := pick(g, number(ir.I32, 1+g.Int64N(3)), g.emit(ir.I32, "and %s, 3", g.seed(!g.oneIn(4))))
	column := g.emit(ir.I32, "and %s, 7", g.seed(g.oneIn(3)))
	total := number(ir.I32, 0)
	for range 1 + g.IntN(3) {
		row := g.emit(ir.I32, "add nsw %s, %d", counters[0], g.IntN(4))
		index := g.emit(ir.I32, "add nsw %s, %s", g.emit(ir.I32, "mul nsw %s, %s", row, stride.text), column.text)
		index = g.emit(ir.I32, "add nsw %s, %s", index, pick(g, pick(g, counters...), number(ir.I32, g.Int64N(8))).text)
		at := g.emit(nil, "getelementptr i32, ptr addrspace(1) %%in, %s", index)
		total = g.emit(ir.I32, "add %s, %s", g.emit(ir.I32, "load i32, ptr addrspace(1) %s", at.text), total.text)
	}
	return total
}

// loopShape is "for (i = start; i pred bound; i += step)".
type loopShape struct {
	start, bound value
	step         int
	pred         string
}

func (g *generator) anyShape(outer []value) loopShape {
	end := func(limit int) value {
		if g.oneIn(2) {
			return number(ir.I32, g.Int64N(int64(limit)))
		}
		// A launch has one dimension, so this is the limit. But the compiler cannot tell how small the remainder is.
		modulus := g.emit(ir.I32, "add %s, %d", g.emit(ir.I32, "call i32 @gen.group.id(i32 1)"), limit)
		x := g.seed(!g.oneIn(3))
		return pick(g, g.emit(ir.I32, "urem %s, %s", x, modulus.text), g.emit(ir.I32, "urem %s, %d", x, limit))
	}
	// The counter stays at 0 or above even after its last step down.
	const maxStep = 4
	low := g.emit(ir.I32, "add %s, %d", end(4), maxStep)
	high := end(maxCounter)
	if len(outer) > 0 && g.oneIn(3) {
		high = outer[0]
	}
	step := pick(g, 1, 1, 1, 2, 3, maxStep)
	pred := pick(g, "s", "u") + pick(g, "lt", "lt", "le")
	if step == 1 && g.oneIn(2) {
		high, pred = g.intrinsic(ir.I32, "umax", low, high), "ne"
	}
	if g.oneIn(3) {
		downward := map[string]string{"slt": "sgt", "ult": "ugt", "sle": "sge", "ule": "uge", "ne": "ne"}
		return loopShape{high, low, -step, downward[pred]}
	}
	return loopShape{low, high, step, pred}
}

// counted emits a loop whose counter has one of several widths, and which may have a hint for the unroller.
func (g *generator) counted(shape loopShape, body func(i value)) {
	head, inside, end := g.name("head"), g.name("body"), g.name("end")
	t := pick(g, ir.I32, ir.I32, ir.I32, ir.I32, ir.I64, ir.I16)
	counter, bound := g.alloca(t), g.convert(shape.bound, t)
	g.line("store %s, ptr %s", g.convert(shape.start, t), counter)
	g.enter(head)
	i := g.emit(t, "load %s, ptr %s", t, counter)
	g.branch(g.emit(ir.I1, "icmp %s %s, %s", shape.pred, i, bound.text), inside, end)
	g.label(inside)
	body(g.convert(i, ir.I32))
	g.line("store %s, ptr %s", g.emit(t, "add %s%s, %d", pick(g, "", "nsw "), i, shape.step), counter)
	hint := ""
	if g.oneIn(4) {
		asked := pick(g, `!"never"`, `!"never"`, "i32 2", "i32 3", "i32 4", `!"fully"`)
		hint = fmt.Sprintf(", !%s !{%s}", ir.UnrollAttachment, asked)
	}
	g.line("br label %%%s%s", head, hint)
	g.label(end)
}
