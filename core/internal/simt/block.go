package simt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Block messages and dpas work on a vector that lies in one variable, row after row, where a row is
// one element of every channel. That is how memory holds a block, so one address moves it all.

// rows is such a variable.
type rows struct {
	start visa.Operand
	// element is the bytes that each channel has in a row. A qword is two of the vector's elements.
	element int
}

func (g *generator) newRows(name string, t *ir.Type, element int) rows {
	word := typeOf(t)
	if element == 1 {
		word = gen.UB
	}
	size := ir.AlignUp(t.Lanes()*word.Size()*g.k.SIMD, g.t.GRFBytes)
	return rows{visa.Packed(g.k.NewVar(name, word, size), word, 0), element}
}

// row finds element i of the vector.
func (g *generator) row(r rows, i int) place {
	size := r.start.Type.Size()
	perRow := r.element / size
	return g.spread(r.start.WithStride(perRow)).shifted(i/perRow*r.element*g.k.SIMD + i%perRow*size)
}

// rowsOf is the variable that has the result of a block load or of a matrix product.
func (g *generator) rowsOf(v *ir.Value) rows {
	start := g.places[v.ID][0]
	return rows{start.WithStride(1), start.ByteStride()}
}

// placeOfRow finds element i of what may be a scalar.
func (g *generator) placeOfRow(v *ir.Value, i int) place {
	if v.Type.IsVector() {
		return g.elementPlace(v, i)
	}
	return g.place(v)
}

// asRows returns v where it is if it has that form already, and otherwise a copy.
func (g *generator) asRows(v *ir.Value, element int) (r rows, copied bool) {
	r = rows{g.placeOfRow(v, 0)[0].WithStride(1), element}
	size := r.start.Type.Size()
	inPlace := size == min(element, 4) && g.isPayloadOf(r.start, v.Type.Lanes()*size*g.k.SIMD)
	for i := 0; inPlace && i < v.Type.Lanes(); i++ {
		inPlace = g.placeOfRow(v, i) == g.row(r, i)
	}
	if inPlace {
		return r, false
	}
	r = g.newRows("", v.Type, element)
	for i := range v.Type.Lanes() {
		from := g.placeOfRow(v, i)
		if element == 1 {
			// Xe-HPC packs bytes only from dwords.
			dwords := g.temp("", gen.D)
			g.op(gen.Mov, dwords, from)
			from = dwords.piece(gen.UB, 0)
		}
		g.op(gen.Mov, g.row(r, i), from)
	}
	return r, true
}

// isPayloadOf reports whether o starts whole registers that hold so many bytes.
func (g *generator) isPayloadOf(o visa.Operand, bytes int) bool {
	return o.File == gen.GRF && o.Mod == 0 && g.k.StartsRegisters(o, ir.AlignUp(bytes, g.t.GRFBytes))
}

func (g *generator) blockLoad(v *ir.Value) {
	data := g.rowsToLoad(v)
	g.moveBlock(v, data)
	g.placeLoadedRows(v, data)
}

// rowsToLoad is where the reply to a block load goes. It takes whole registers, so only such a row can be a factor's.
func (g *generator) rowsToLoad(v *ir.Value) rows {
	element := v.BlockElement()
	if g.factors != nil && !v.Type.IsVector() && element*g.k.SIMD%g.t.GRFBytes == 0 && element == v.Type.Size() {
		if row := g.placeInFactor(v); row.exists() {
			return rows{row[0], element}
		}
	}
	return g.newRows(v.Name, v.Type, element)
}

func (g *generator) placeLoadedRows(v *ir.Value, data rows) {
	if data.element == 1 {
		// Bytes are computed as words.
		bytes := data
		data = g.newRows(v.Name, v.Type, 2)
		for i := range v.Type.Lanes() {
			g.op(gen.Mov, g.row(data, i), g.row(bytes, i))
		}
	}
	g.places[v.ID] = g.row(data, 0)
}

func (g *generator) blockStore(v *ir.Value) {
	g.scalar = false
	data, _ := g.asRows(v.Args[len(v.Args)-1], v.BlockElement())
	g.moveBlock(v, data)
}

// blockRegisters is the most that one message moves.
const blockRegisters = 4

// moveBlock sends the messages of a block access. All channels must give one address, so the first's serves.
func (g *generator) moveBlock(v *ir.Value, data rows) {
	if v.UsesImage() {
		g.moveImageBlock(v, data)
		return
	}
	g.scalar = true
	base, added := g.splitAddress(v)
	address := broadcast(g.integer(base, false)[0].WithStride(0))
	total := v.BlockData().Lanes() * data.start.Type.Size() * g.k.SIMD
	block := message.Block{
		Surface: g.surfaceOf(v), Write: v.IsIntrinsic(ir.BlockStore),
		Bytes: min(total, blockRegisters*g.t.GRFBytes), Align: v.BlockAlign(),
	}
	for offset := 0; offset < total; offset += block.Bytes {
		part := visa.Packed(data.start.Var, gen.UD, int(data.start.Offset)+offset)
		if block.Largest(g.t) == 0 {
			g.moveTwoDwords(v, address, part)
		} else {
			g.sendBlockAt(v, block, address, added+offset, part)
		}
	}
	g.scalar = false
}

// sendBlockAt sends the part of v's access that lies some bytes past a uniform address.
func (g *generator) sendBlockAt(v *ir.Value, block message.Block, address place, bytes int, data visa.Operand) {
	send := block.Send(g.t)
	if g.t.HasAddressOffsets && analysis.TakesOffset(v, int64(bytes)) {
		send.Offset = bytes
	} else {
		address = g.advanced(address, bytes)
	}
	g.sendBlock(send, address, data).Harmless = !block.Write && block.Surface.IsBoundsChecked()
}

// loadUniformBlock emits a load that memory.MergeUniformLoads has made. Its dwords lie side by side.
func (g *generator) loadUniformBlock(v *ir.Value) {
	if !g.scalar {
		unsupported(v)
	}
	block := message.Block{Surface: g.surfaceOf(v), Bytes: v.Type.StoreSize(), Align: 4}
	if v.Surface() == ir.LocalSurface {
		block.Align = gen.OwordBytes
	}
	data := g.k.NewVar(v.Name, gen.UD, ir.AlignUp(block.Bytes, g.t.GRFBytes))
	base, added := g.splitAddress(v)
	g.sendBlockAt(v, block, g.integer(base, false), added, visa.Packed(data, gen.UD, 0))
	g.places[v.ID] = broadcast(visa.Scalar(data, typeOf(v.Type), 0))
}

func isUniformBlock(v *ir.Value) bool { return v.IsIntrinsic(ir.SurfaceLoad) && v.Type.Lanes() > 4 }

// advanced is a uniform address, some bytes further on.
func (g *generator) advanced(address place, bytes int) place {
	if bytes == 0 {
		return address
	}
	address = g.inRegister(address)
	sum, step := g.temp("", address.typ()), imm(gen.UD, int64(bytes))
	if address.typ().Size() == 4 || g.t.HasInt64Add {
		g.op(gen.Add, sum, address, step)
		return sum
	}
	// The low half has wrapped if it is below the step. The compare then gives -1, which negated is the carry.
	wrapped := g.temp("", gen.D)
	g.op(gen.Add, sum.piece(gen.UD, 0), address.piece(gen.UD, 0), step)
	g.compareToMask(gen.CondLT, wrapped, sum.piece(gen.UD, 0), step)
	g.op(gen.Add, sum.piece(gen.D, 1), address.piece(gen.D, 1), wrapped.negated())
	return sum
}

func (g *generator) sendBlock(block message.BlockSend, address place, data visa.Operand) *visa.Inst {
	if block.HasHeader {
		address = g.blockHeader(block, address)
	} else {
		address = g.asPayload(address)
	}
	var send *visa.Inst
	if block.Write {
		send = g.unmasked(block.ExecSize, gen.Send, visa.Arch(gen.Null, gen.UD), address[0], data)
	} else {
		send = g.unmasked(block.ExecSize, gen.Send, data, address[0])
	}
	send.Message = g.descriptors(block.Request)
	return send
}

// blockHeader is a register with the address. One for a surface needs nothing else, and Intel's compiler sets no more.
// So any register will do that has the address in the right place.
func (g *generator) blockHeader(block message.BlockSend, address place) place {
	header := visa.Packed(address[0].Var, gen.UD, int(address[0].Offset)-block.AddressOffset)
	isInPlace := address[0].File == gen.GRF && address[0].Mod == 0 && address.typ().Size() == 4 && header.Offset == 0
	if isInPlace && !block.A64 && block.AddressShift == 0 && g.isPayloadOf(header, g.t.GRFBytes) {
		return broadcast(header)
	}
	header = g.k.NewLanes("", gen.UD, g.t.NativeWidth())
	if block.A64 {
		g.unmasked(g.t.NativeWidth(), gen.Mov, header, visa.Imm(gen.UD, 0))
	}
	field := broadcast(visa.Scalar(header.Var, gen.IntType(address.typ().Size(), false), block.AddressOffset))
	if block.AddressShift == 0 {
		g.op(gen.Mov, field, address)
	} else {
		g.op(gen.Shr, field, address, imm(gen.UD, int64(block.AddressShift)))
	}
	return broadcast(header)
}

// moveTwoDwords stands in for a block of eight bytes, which is less than the data port can move as one.
func (g *generator) moveTwoDwords(v *ir.Value, address place, data visa.Operand) {
	a := g.access(v, ir.VectorType(ir.I32, 2))
	a.Write = v.IsIntrinsic(ir.BlockStore)
	payload := g.newPayload("", gen.UD, 2, true)
	component := func(i int) place { return payload.shifted(i * g.componentBytes(true)) }
	dword := func(i int) place { return broadcast(data.From(i).WithStride(0)) }
	if a.Write {
		g.op(gen.Mov, component(0), dword(0))
		g.op(gen.Mov, component(1), dword(1))
		g.send(a, place{}, g.asPayload(address), payload)
		return
	}
	g.send(a, payload, g.asPayload(address), place{})
	g.op(gen.Mov, dword(0), component(0))
	g.op(gen.Mov, dword(1), component(1))
}
