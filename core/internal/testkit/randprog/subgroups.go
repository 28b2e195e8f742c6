package randprog

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A shuffle is defined only where the channel that it reads is enabled. So with Options.SubGroups, whatever steers
// control flow is the same throughout a quad of channels, and a shuffle's result is used only if it comes from the
// reader's own quad. Quads still part from one another as freely as channels otherwise do.

const (
	quad = 4
	// wholeSubGroups is a work-group size that fills its threads at every width.
	wholeSubGroups = 32
)

func (g *generator) lane() value { return g.emit(ir.I32, "call i32 @gen.lane.id()") }

func (g *generator) quadStart() value { return g.binary("and", g.lane(), number(ir.I32, -quad)) }

func (g *generator) shuffle(x, from value) value {
	return g.emit(x.t, "call %s @llvm.genx.GenISA.WaveShuffleIndex.%s(%s, %s, i32 0)", x.t, x.t, x, from)
}

// steering is an integer x, or one that a branch may depend on in its place.
func (g *generator) steering(x value) value {
	if !g.SubGroups {
		return x
	}
	return g.convert(g.shuffle(g.convert(x, ir.I32), g.quadStart()), x.t)
}

// shuffled is what an i32 or an i16 is in some channel of the same quad.
func (g *generator) shuffled(x value) value {
	switch g.IntN(4) {
	case 0:
		within := g.binary("and", g.leaf(ir.I32, false), number(ir.I32, quad-1))
		return g.shuffle(x, g.binary("or", g.quadStart(), within))
	case 1:
		from := g.Int64N(2 * quad)
		isNear := g.emit(ir.I1, "icmp eq %s, %d", g.quadStart(), from&-quad)
		return g.emit(x.t, "select %s, %s, %s", isNear, g.shuffle(x, number(ir.I32, from)), x)
	}
	return g.shuffle(x, g.binary("xor", g.lane(), number(ir.I32, 1+g.Int64N(quad-1))))
}

// crossChannels gives a variable what other channels have. Outside all control flow, those may be any of the thread's.
func (g *generator) crossChannels() {
	isOther := func(v variable) bool { return v.uniform || v.t != ir.I32 && v.t != ir.I16 }
	words := slices.DeleteFunc(slices.Clone(g.variables), isOther)
	if len(words) == 0 {
		return
	}
	v := pick(g, words...)
	x := g.binary("add", g.expression(v.t, false, g.IntN(2)), g.emit(v.t, "load %s, ptr %s", v.t, v.name))
	switch choice := g.IntN(5); {
	case len(g.exits) > 0 || choice == 0:
		x = g.shuffled(x)
	case choice == 1:
		x = g.shuffle(x, number(ir.I32, g.Int64N(2*quad)))
	case choice == 2:
		x = g.shuffle(x, g.binary("xor", g.lane(), number(ir.I32, quad)))
	case choice == 3:
		next := g.expression(x.t, false, 1)
		x = g.emit(x.t, "call %s @llvm.genx.GenISA.simdShuffleDown.%s(%s, %s, i32 %d)", x.t, x.t, x, next, g.IntN(2*quad))
	default:
		x = g.blockOfInput()
	}
	g.line("store %s, ptr %s", g.convert(x, v.t), v.name)
}

// blockOfInput is one of the rows of a block read.
func (g *generator) blockOfInput() value {
	const rows = 2
	offset := g.binary("and", value{pick(g, "%a", "%group"), ir.I32}, number(ir.I32, 0xFC))
	at := g.emit(nil, "getelementptr i8, ptr addrspace(1) %%in, %s", offset)
	address := g.emit(ir.I64, "ptrtoint ptr addrspace(1) %s to i64", at.text)
	t := ir.VectorType(ir.I32, rows)
	block := g.emit(t, "call %s @gen.block.load.v2i32.i64(i32 %d, %s, i32 4)", t, ir.FlatSurface, address)
	return g.emit(ir.I32, "extractelement %s, i32 %d", block, g.IntN(rows))
}
