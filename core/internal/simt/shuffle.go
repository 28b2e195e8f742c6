package simt

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A shuffle takes the cheapest of these forms that fits its index:
//
//	a constant               no instruction: its users read that channel as a scalar, x(0,3)<0;1,0>
//	the lane, with a bit     a few moves that swap the halves of each run of channels
//	flipped
//	the lane and a constant  one move from a table of the operands, at an offset
//	anything else            an indirect move from that table

// shuffle emits a WaveShuffle or a ShuffleDown.
func (g *generator) shuffle(v *ir.Value) {
	uniform := g.scalar
	g.scalar = false
	if v.IsIntrinsic(ir.ShuffleDown) {
		g.shuffleDown(v)
		return
	}
	x, index := g.place(v.Args[0]), v.Args[1]
	switch gap := g.flippedBit(index); {
	case x[0].IsScalar():
		g.scalar = uniform
		g.aliasBriefly(v, x)
	case index.Op == ir.OpConst:
		g.scalar = uniform
		g.aliasBriefly(v, broadcast(g.lanes(x, int(index.Imm)%g.k.SIMD).WithStride(0)))
	case gap != 0 && gap < g.k.SIMD && !uniform && x[0].IsPacked() && x.typ().Size() <= 4:
		g.aliasBriefly(v, g.swapNeighbours(v.Name, x, gap))
	default:
		table := g.shuffleTable(v.Args[:1])
		g.pickIndirectly(v, uniform, table, g.k.SIMD, g.integer(index, false))
	}
}

func (g *generator) shuffleDown(v *ir.Value) {
	table, delta := g.shuffleTable(v.Args[:2]), v.Args[2]
	if delta.Op == ir.OpConst && delta.Imm <= uint64(g.k.SIMD) {
		g.op(gen.Mov, g.define(v), g.spread(table.From(int(delta.Imm))))
		return
	}
	from := g.temp("", gen.UD)
	g.op(gen.Add, from, g.integer(delta, false), g.spread(g.laneIDs))
	g.pickIndirectly(v, false, table, 2*g.k.SIMD, from)
}

// aliasBriefly makes p the place of v if v dies in its block, and otherwise copies it under the mask. Other channels
// write p too: the one that owns the element, or all of them if the write is unmasked. They may do that again while a
// channel that needs v is parked.
func (g *generator) aliasBriefly(v *ir.Value, p place) {
	if g.diesInBlock(v, maxViews) {
		g.alias(v, p)
	} else {
		g.op(gen.Mov, g.define(v), p)
	}
}

// maxViews bounds how far diesInBlock follows values that may share their operand's place.
const maxViews = 4

// diesInBlock reports whether nothing reads v's place once its block has ended.
func (s *Shader) diesInBlock(v *ir.Value, depth int) bool {
	for _, user := range s.users.Of(v) {
		if user.Block != v.Block || user.Op == ir.OpPhi {
			return false
		}
		if s.mayShareOperand(user) && (depth == 0 || !s.diesInBlock(user, depth-1)) {
			return false
		}
	}
	return true
}

// mayShareOperand reports whether the users of v may read the place of one of its operands.
func (s *Shader) mayShareOperand(v *ir.Value) bool {
	switch v.Op {
	case ir.OpTrunc, ir.OpBitcast, ir.OpZExt, ir.OpSExt, ir.OpFreeze, ir.OpInsertElement:
		return true
	}
	return s.folded[v.ID] || v.IsIntrinsic(ir.Low) || v.IsIntrinsic(ir.High)
}

// flippedBit gives the bit in which an index differs from each channel's own number, if it is one constant bit, or else 0.
func (g *generator) flippedBit(index *ir.Value) int {
	if index.Op == ir.OpAnd && g.isLaneMask(index.Args[1]) {
		index = index.Args[0]
	}
	if index.Op != ir.OpXor || !index.Args[0].IsIntrinsic(ir.LaneID) || index.Args[1].Op != ir.OpConst {
		return 0
	}
	if bit := index.Args[1].Imm; bit < 32 && bit&(bit-1) == 0 {
		return int(bit)
	}
	return 0
}

// isLaneMask reports whether v is one less than the SIMD width.
func (g *generator) isLaneMask(v *ir.Value) bool {
	return v.IsInt(int64(g.k.SIMD-1)) || v.Op == ir.OpAdd && v.Args[0].IsIntrinsic(ir.SIMDWidth) && v.Args[1].IsInt(-1)
}

// swapNeighbours gives each channel the element that lies gap channels away, in the same run of twice that many.
func (g *generator) swapNeighbours(name string, x place, gap int) place {
	bits := gen.IntType(x.typ().Size(), false) // the float pipe of some GPUs cannot move data between channels
	result := g.k.NewLanes(name, bits, g.k.SIMD)
	from := x.as(bits)
	if gap >= 4 {
		for first := 0; first < g.k.SIMD; first += gap {
			g.unmasked(gap, gen.Mov, result.From(first), g.lanes(from, first^gap))
		}
		return g.spread(result).as(x.typ())
	}
	// Short runs are many, so each move takes one element of them all.
	run := 2 * gap
	for first := 0; first < g.k.SIMD; first += g.width {
		for i := range run {
			g.unmasked(g.width/run, gen.Mov, result.From(first+i).WithStride(run), g.lanes(from, first+(i^gap)).WithStride(run))
		}
	}
	return g.spread(result).as(x.typ())
}

// shuffleTable lays the channels of the operands end to end.
func (g *generator) shuffleTable(operands []*ir.Value) visa.Operand {
	table := g.k.NewLanes("", typeOf(operands[0].Type), g.k.SIMD*len(operands))
	g.k.Vars[table.Var].Kind = visa.Resident
	for i, operand := range operands {
		g.op(gen.Mov, g.spread(table.From(i*g.k.SIMD)), g.place(operand))
	}
	return table
}

// pickIndirectly gives each channel the element that index picks from a table of count.
func (g *generator) pickIndirectly(v *ir.Value, uniform bool, table visa.Operand, count int, index place) {
	t := table.Type
	g.scalar = uniform
	dst := g.define(v)
	if index[0].IsImm() {
		g.op(gen.Mov, dst, broadcast(table.From(int(index[0].Imm)%count).WithStride(0)))
		return
	}
	// The addresses are made unmasked, so that even a disabled channel's lies within the table.
	lanes, total := min(g.width, 16), g.k.SIMD
	if uniform {
		lanes, total = 1, 1
	}
	bits := gen.IntType(min(t.Size(), 4), false)
	for first := 0; first < total; first += lanes {
		offsets := g.offsetsOf(tableIndex{g.lanes(index, first), lanes, count, t.Size()})
		g.unmasked(lanes, gen.Add, visa.AddressWords(), offsets, visa.ByteAddress(table.Var, 0))
		for piece := range t.Size() / bits.Size() {
			in := visa.Inst{Op: gen.Mov, ExecSize: uint8(lanes), Channel: uint8(first)}
			in.Dst = g.lanes(dst, first).Piece(bits, piece)
			in.Src[0] = visa.Operand{
				File: gen.Indirect, Type: bits, Var: table.Var, Offset: int32(4 * piece),
				Region: gen.Region{V: gen.PerRow, W: 1},
			}
			if uniform {
				in.Options, in.Src[0].Region = gen.NoMask, gen.Scalar
			}
			if t.Size() != 4 { // words and halves of qwords may lie where an indirect move cannot put them
				final := in.Dst
				in.Dst = g.k.NewLanes("", bits, lanes)
				g.append(in)
				in.Dst, in.Src[0] = final, in.Dst
			}
			g.append(in)
		}
	}
}

// tableIndex is the indexes of some channels into a table of count elements of a size.
type tableIndex struct {
	indexes            visa.Operand
	lanes, count, size int
}

// offsetsOf turns indexes into bytes. The shuffles of a vector's elements follow each other, and share the result.
func (g *generator) offsetsOf(index tableIndex) visa.Operand {
	if offsets := g.tableOffsets[index]; offsets.Var >= g.firstVar {
		return offsets
	}
	offsets := g.k.NewLanes("", gen.UW, index.lanes)
	g.unmasked(index.lanes, gen.And, offsets, index.indexes.Piece(gen.UW, 0), visa.Imm(gen.UW, uint64(index.count-1)))
	g.unmasked(index.lanes, gen.Mul, offsets, offsets, visa.Imm(gen.UW, uint64(index.size)))
	const mostKept = 4
	if g.tableOffsets == nil || len(g.tableOffsets) == mostKept {
		g.tableOffsets = map[tableIndex]visa.Operand{}
	}
	g.tableOffsets[index] = offsets
	return offsets
}
