package randprog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

func (g *generator) label(name string) { fmt.Fprintf(&g.code, "%s:\n", name) }

func (g *generator) jump(to string) { g.line("br label %%%s", to) }

func (g *generator) enter(name string) {
	g.jump(name)
	g.label(name)
}

func (g *generator) branch(cond value, ifTrue, ifFalse string) {
	g.line("br %s, label %%%s, label %%%s", cond, ifTrue, ifFalse)
}

func (g *generator) condition() value { return g.steering(g.expression(ir.I1, g.oneIn(3), 2)) }

// sequence emits a few statements, with control flow nested at most so deep.
func (g *generator) sequence(depth int) {
	for range 1 + g.IntN(3) {
		if g.Statements != 0 && g.statements >= g.Statements {
			return
		}
		g.statements++
		switch {
		case g.Tiles && g.oneIn(4):
			g.tiled(2)
		case depth > 0 && g.oneIn(2):
			pick(g, g.ifElse, g.ifElse, g.loop, g.loop, g.choice, g.tangle)(depth - 1)
		case g.SubGroups && g.oneIn(2):
			g.crossChannels()
		default:
			pick(g, g.assign, g.assign, g.assign, g.assign, g.write, g.count, g.leave)()
		}
	}
}

func (g *generator) assign() {
	v := pick(g, g.variables...)
	g.line("store %s, ptr %s", g.expression(v.t, v.uniform, 1+g.IntN(3)), v.name)
}

// leave may jump out of any number of enclosing statements.
func (g *generator) leave() {
	if len(g.exits) > 0 {
		stay := g.name("stay")
		g.branch(g.condition(), pick(g, g.exits...), stay)
		g.label(stay)
	}
}

// nested emits a sequence that may jump to exits.
func (g *generator) nested(depth int, exits ...string) {
	outer := g.exits
	g.exits = slices.Concat(outer, exits)
	g.sequence(depth)
	g.exits = outer
}

func (g *generator) ifElse(depth int) {
	then, otherwise, end := g.name("then"), g.name("else"), g.name("end")
	g.branch(g.condition(), then, otherwise)
	g.label(then)
	g.nested(depth, otherwise, end)
	g.jump(end)
	g.label(otherwise)
	if g.oneIn(2) {
		g.nested(depth, end)
	}
	g.enter(end)
}

func (g *generator) choice(depth int) {
	cases, end := make([]string, 2+g.IntN(4)), g.name("end")
	var table strings.Builder
	for i := range cases {
		cases[i] = g.name("case")
		fmt.Fprintf(&table, " i32 %d, label %%%s", 2*i+g.IntN(2), cases[i])
	}
	g.line("switch %s, label %%%s [%s ]", g.below(16, g.oneIn(3)), pick(g, end, cases[0]), &table)
	for i, name := range cases {
		g.label(name)
		g.nested(depth/2, end)
		g.jump(pick(g, end, end, append(cases, end)[i+1]))
	}
	g.label(end)
}

// counter returns a new variable that starts at zero, and a function that adds one to it.
func (g *generator) counter() (v variable, step func() value) {
	v = variable{g.alloca(ir.I32), ir.I32, true}
	g.line("store i32 0, ptr %s", v.name)
	return v, func() value {
		next := g.emit(ir.I32, "add %s, 1", g.emit(ir.I32, "load i32, ptr %s", v.name))
		g.line("store %s, ptr %s", next, v.name)
		return next
	}
}

// loop emits a counted loop, and then may keep the count at which each work-item left it.
func (g *generator) loop(depth int) {
	head, body, next, end := g.name("head"), g.name("body"), g.name("next"), g.name("end")
	trips := g.below(4, g.oneIn(2))
	counter, step := g.counter()
	test := func(again string) { g.branch(g.emit(ir.I1, "icmp ule %s, %s", step(), trips.text), again, end) }
	atTop := g.oneIn(2)
	g.enter(head)
	if atTop {
		test(body)
		g.label(body)
	}
	g.nested(depth, next, end, end)
	g.enter(next)
	if atTop {
		g.jump(head)
	} else {
		test(head)
	}
	g.label(end)
	if v := pick(g, g.variables...); v.t == ir.I32 {
		g.line("store %s, ptr %s", g.emit(ir.I32, "load i32, ptr %s", counter.name), v.name)
	}
}

// tangle emits blocks that branch to one another at random, which is seldom reducible. Fuel ends it.
func (g *generator) tangle(depth int) {
	blocks, end := make([]string, 2+g.IntN(3)), g.name("end")
	for i := range blocks {
		blocks[i] = g.name("knot")
	}
	_, burn := g.counter()
	g.branch(g.condition(), blocks[0], pick(g, blocks...))
	for _, name := range blocks {
		g.label(name)
		g.nested(depth/2, end)
		onward := g.name("onward")
		g.branch(g.emit(ir.I1, "icmp ult %s, %d", burn(), 3+g.IntN(4)), onward, end)
		g.label(onward)
		g.branch(g.condition(), pick(g, blocks...), pick(g, blocks...))
	}
	g.label(end)
}

// count changes a shared counter by an operation whose order does not matter.
func (g *generator) count() {
	i := g.IntN(counterCount)
	op := [counterCount]string{"add", "sub", "and", "or", "xor", "max", "umin", "min"}[i]
	at := g.emit(nil, "getelementptr i32, ptr addrspace(1) %%counters, i32 %d", i)
	g.emit(ir.I32, "atomicrmw %s ptr addrspace(1) %s, %s seq_cst", op, at.text, g.expression(ir.I32, g.oneIn(4), 1))
}

// write stores to memory that is the work-item's own, or updates it atomically and keeps the old value.
func (g *generator) write() {
	v := pick(g, g.variables...)
	if v.t != ir.I32 || v.uniform {
		x := g.storable(g.expression(v.t, false, 1))
		pointer, align := g.ownPointer(x.t)
		g.line("store %s, %s, align %d", x, pointer, align)
		return
	}
	pointer := g.inside(pick(g, "addrspace(1) %global", "addrspace(3) %local"), ownBytes, 4, 4, false)
	x := g.expression(ir.I32, false, 1)
	var old value
	if g.oneIn(3) {
		both := g.emit(nil, "cmpxchg %s, %s, %s seq_cst seq_cst", pointer, g.constant(ir.I32), x)
		old = g.emit(ir.I32, "extractvalue { i32, i1 } %s, 0", both.text)
	} else {
		old = g.emit(ir.I32, "atomicrmw %s %s, %s seq_cst", pick(g, "xchg", "add", "umax", "nand"), pointer, x)
	}
	g.line("store %s, ptr %s", old, v.name)
}

// exchange may pass a value to the next work-item through local memory. All must reach it.
func (g *generator) exchange() {
	v := pick(g, g.variables...)
	if v.t != ir.I32 || v.uniform {
		return
	}
	box := func(index string) string {
		return g.emit(nil, "getelementptr i32, ptr addrspace(3) @mailbox, i32 %s", index).text
	}
	barrier := func() {
		g.line("call void @gen.fence(i32 1)")
		g.line("call void @gen.barrier()")
	}
	g.line("store %s, ptr addrspace(3) %s", g.expression(ir.I32, false, 1), box("%lid"))
	barrier()
	next := g.emit(ir.I32, "urem %s, %d", g.emit(ir.I32, "add i32 %%lid, 1"), g.groupSize)
	g.line("store %s, ptr %s", g.emit(ir.I32, "load i32, ptr addrspace(3) %s", box(next.text)), v.name)
	barrier()
}

// below is a number under n, a power of two, that a branch may depend on.
func (g *generator) below(n int, uniform bool) value {
	return g.emit(ir.I32, "and %s, %d", g.steering(g.expression(ir.I32, uniform, 1)), n-1)
}

// inside is a typed pointer to size bytes somewhere in an array.
func (g *generator) inside(array string, arrayBytes, size, align int, uniform bool) string {
	offset := g.emit(ir.I32, "and %s, %d", g.leaf(ir.I32, uniform), (arrayBytes-1)&^(align-1))
	offset = g.intrinsic(ir.I32, "umin", offset, value{fmt.Sprint((arrayBytes - size) &^ (align - 1)), ir.I32})
	space, _, _ := strings.Cut(array, ")")
	if space == array {
		return "ptr " + g.emit(nil, "getelementptr i8, ptr %s, %s", array, offset).text
	}
	return "ptr " + space + ") " + g.emit(nil, "getelementptr i8, ptr %s, %s", array, offset).text
}

func (g *generator) alignFor(t *ir.Type) int { return min(pick(g, 1, 2, 4, 16, 16, 16), t.Align()) }

// ownPointer leads into one of the work-item's own arrays, which may be chosen only at run time.
func (g *generator) ownPointer(t *ir.Type) (pointer string, align int) {
	align = g.alignFor(t)
	array := func() string { return pick(g, "%private", "addrspace(1) %global", "addrspace(3) %local") }
	chosen := array()
	if g.oneIn(8) {
		generic := func() string { return g.emit(nil, "addrspacecast ptr %s to ptr addrspace(4)", array()).text }
		either := g.emit(nil, "select %s, ptr addrspace(4) %s, ptr addrspace(4) %s", g.leaf(ir.I1, false), generic(), generic())
		chosen = "addrspace(4) " + either.text
	}
	return g.inside(chosen, ownBytes, t.Size(), align, g.oneIn(3)), align
}
