package vector

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// derive makes the view of a rearrangement, an extension or a modifier from that of its operand.
func (g *generator) derive(v *ir.Value) view {
	x := v.Args[0]
	t, lanes := shape(v.Type)
	switch {
	case v.ReadsRegion():
		return directRegion(g.source(x), v)
	case v.Op == ir.OpShuffleVector:
		mask := definedMask(v.Indexes(), x.Type.Len)
		return g.source(x).pick(lanes, func(i int) int { return mask[i] })
	case isExtension(v):
		return g.integer(x, v.Op == ir.OpSExt)
	case isModifier(v):
		return modified(g.source(x), v.Op == ir.OpFNeg)
	case v.Op == ir.OpTrunc:
		return g.value(x).piece(t, 0)
	}
	whole := g.value(x)
	if regrouped, ok := whole.regrouped(t); ok && g.isAligned(regrouped) {
		return g.inWholeRegisters(regrouped)
	}
	temp := g.temp(t, lanes)
	parts, _ := temp.regrouped(whole.typ)
	g.copy(parts, whole)
	return temp
}

// isAligned reports whether the variable's own place keeps v's elements aligned.
func (g *generator) isAligned(v view) bool { return int(g.k.Vars[v.id].Address)%v.typ.Size() == 0 }

// isSmall reports whether v lies in a scalar's variable, whose place in its register is not known.
func (g *generator) isSmall(v view) bool {
	return v.id != 0 && g.k.Vars[v.id].Kind != visa.Fixed && int(g.k.Vars[v.id].Size) < g.t.GRFBytes
}

// modified is minus x, or else its absolute value.
func modified(x view, negate bool) view {
	switch {
	case !x.isConstant() && negate:
		x.mod ^= gen.Negate
	case !x.isConstant():
		x.mod = gen.Abs
	default:
		c, sign := x, uint64(1)<<(8*x.typ.Size()-1)
		x.bits = make([]uint64, len(c.bits))
		for i, bits := range c.bits {
			if x.bits[i] = bits; negate || bits&sign != 0 {
				x.bits[i] = c.element(i).Negated().Imm
			}
		}
	}
	return x
}

// definedMask fills in a shuffle's undefined lanes so that they continue the run before them.
func definedMask(mask []int, length int) []int {
	filled := make([]int, len(mask))
	for i, from := range mask {
		switch {
		case from >= 0:
			filled[i] = from
		case i >= 2:
			filled[i] = max(2*filled[i-1]-filled[i-2], 0) % length
		case i == 1:
			filled[i] = (filled[0] + 1) % length
		}
	}
	return filled
}

// directRegion is the part of whole that v reads or writes.
func directRegion(whole view, v *ir.Value) view {
	r, size := v.Region(), v.Args[0].Type.Elem.Size()
	return whole.pick(r.Lanes, func(lane int) int {
		offset, _ := r.ConstantOffset(lane)
		i := offset/size + r.Step(lane)
		if i < 0 || i >= whole.lanes() {
			diag.Fail(v.Pos, "the region lies outside its vector: its element %d would be element %d of %s", lane, i, v.Args[0].Type)
		}
		return i
	})
}

// shuffle copies from two vectors, one after the other. Lanes that are in place already cost nothing.
func (g *generator) shuffle(v *ir.Value, dst view) {
	length := v.Args[0].Type.Len
	var lanes [2][]int
	for lane, from := range v.Indexes() {
		if from >= 0 {
			lanes[from/length] = append(lanes[from/length], lane)
		}
	}
	var to, from [2]view
	for side, list := range lanes {
		to[side] = dst.pick(len(list), func(i int) int { return list[i] })
		from[side] = g.value(v.Args[side]).pick(len(list), func(i int) int { return v.Indexes()[list[i]] % length })
	}
	if from[1].id == dst.id {
		from[1] = g.copyOf(from[1])
	}
	for side := range lanes {
		if len(lanes[side]) > 0 {
			g.copy(to[side], from[side])
		}
	}
}

// startFrom makes dst a copy of old, unless that is undefined.
func (g *generator) startFrom(dst view, old *ir.Value) {
	if old.Op != ir.OpUndef {
		g.copy(dst, g.value(old))
	} else if int(dst.id) < len(g.begun) {
		g.begun[dst.id] = false
	}
}

func maskOf(v *ir.Value) *ir.Value {
	if mask := conditionOf(v); !isTrue(mask) {
		return mask
	}
	return nil
}

func (g *generator) writeRegion(v *ir.Value, dst view) {
	g.startFrom(dst, v.Args[ir.RegionOld])
	part, mask := v.Args[ir.RegionNew], maskOf(v)
	switch {
	case !isDirect(v.Region()):
		g.writeIndirect(v, dst)
	case g.is(part, deferred):
		g.pos = part.Pos
		g.compute(part, sink{directRegion(dst, v), mask})
	default:
		g.move(sink{directRegion(dst, v), mask}, g.source(part))
	}
}

// An indirect operand counts from a0, with an immediate from -512 to 511.
const indirectReach = 512

// knownAlign is a power of two that a scalar is sure to be a multiple of.
func knownAlign(v *ir.Value, depth int) int32 {
	const most = 64
	switch {
	case v.Op == ir.OpConst:
		return 1 << bits.TrailingZeros64(v.Imm|most)
	case depth == 0 || v.IsConstant():
	case v.Op == ir.OpTrunc || isExtension(v):
		return knownAlign(v.Args[0], depth-1)
	case v.Op == ir.OpShl && v.Args[1].Op == ir.OpConst:
		return min(knownAlign(v.Args[0], depth-1)<<min(v.Args[1].Imm, 6), most)
	case v.Op == ir.OpMul:
		return min(knownAlign(v.Args[0], depth-1)*knownAlign(v.Args[1], depth-1), most)
	case v.Op == ir.OpAnd:
		return max(knownAlign(v.Args[0], depth-1), knownAlign(v.Args[1], depth-1))
	case v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpOr:
		return min(knownAlign(v.Args[0], depth-1), knownAlign(v.Args[1], depth-1))
	}
	return 1
}

// addressable returns whole as a run of registers that will stay where they are.
func (g *generator) addressable(whole view) view {
	if whole.isConstant() {
		whole = g.pooled(whole)
	}
	if g.enlarge(whole.id, g.t.GRFBytes); !whole.hasStride(whole.typ.Size()) || !g.startsRegister(whole) {
		temp := spaced(g.newVariable("", whole.typ, whole.lanes()*whole.typ.Size(), true), whole.typ, whole.lanes(), whole.typ.Size())
		g.copy(temp, whole)
		whole = temp
	}
	variable := &g.k.Vars[whole.id]
	if most := g.t.GRFCount * g.t.GRFBytes / 2; int(variable.Size) > most {
		diag.Fail(g.pos, "a vector that is indexed by a variable must fit in half of the registers, which is %d bytes on %s", most, g.t.Name)
	}
	if variable.Kind == visa.General {
		variable.Kind = visa.Resident
	}
	return whole
}

// loadAddresses sets the first words of a0 to some offsets past a byte of a variable.
func (g *generator) loadAddresses(offsets view, id visa.VarID, bytes int32) {
	n := offsets.lanes()
	src, ok := offsets.as(gen.UW).operand(false)
	if !ok || n > 1 && (!offsets.hasStride(2) || int(offsets.at[0])%(2*n) != 0 || g.isSmall(offsets)) {
		src, _ = g.copyOf(offsets.as(gen.UW)).operand(false)
	}
	base := visa.Operand{File: gen.Immediate, Type: gen.UW, Region: gen.Scalar, Var: id, Offset: bytes}
	g.scalar(gen.Add, visa.Arch(gen.Address, gen.UW).WithStride(1), src, base).ExecSize = uint8(n)
}

// eachWindow calls visit for runs of the lanes of v's indirect region, each with a0 set for it.
func (g *generator) eachWindow(v *ir.Value, whole view, visit func(first int, lanes view)) {
	r, size := v.Region(), int32(whole.typ.Size())
	offsets, run := g.value(r.Offset), r.Lanes
	if offsets.isConstant() {
		offsets = g.pooled(offsets)
	} else if v.WritesRegion() && offsets.id == whole.id {
		offsets = g.copyOf(offsets)
	}
	if r.Offset.Type.IsVector() {
		run = r.Width
	}
	for first := 0; first < r.Lanes; {
		start := int32(r.Step(first)) * size
		lanes := view{id: whole.id, typ: whole.typ, indirectAlign: max(size, knownAlign(r.Offset, maxDepth))}
		origin := max(start, 0) &^ (indirectReach/2 - 1)
		if start < -indirectReach {
			diag.Fail(v.Pos, "an indirect region that reaches over %d bytes before its offset is not supported", indirectReach)
		}
		for lane := first; lane < (first/run+1)*run && (lane == first || lane%flagLanes != 0); lane++ {
			at := int32(r.Step(lane))*size - origin
			if at < -indirectReach || at+size > indirectReach {
				break
			}
			lanes.at = append(lanes.at, at)
		}
		g.loadAddresses(offsets.slice(first/run, 1), whole.id, whole.at[0]+origin)
		visit(first, lanes)
		first += lanes.lanes()
	}
}

func (g *generator) readIndirect(v *ir.Value, dst view) {
	whole := g.addressable(g.value(v.Args[0]))
	if r := v.Region(); r.Offset.Type.IsVector() && r.Width == 1 {
		g.readScattered(dst, whole, g.value(r.Offset))
		return
	}
	g.eachWindow(v, whole, func(first int, lanes view) { g.copy(dst.slice(first, lanes.lanes()), lanes) })
}

// readScattered reads an element at each of the offsets, with an address in a0 for each channel.
func (g *generator) readScattered(dst, whole, offsets view) {
	part := gen.IntType(min(whole.typ.Size(), 4), false)
	if offsets.isConstant() {
		offsets = g.pooled(offsets)
	}
	for first := 0; first < dst.lanes(); {
		n := floorPower(min(dst.lanes()-first, 16))
		g.loadAddresses(offsets.slice(first, n), whole.id, whole.at[0])
		for i := range whole.typ.Size() / part.Size() {
			to := dst.slice(first, n).piece(part, i)
			read := to
			if whole.typ.Size() != 4 {
				read = g.temp(gen.UD, n)
			}
			operand, _ := read.operand(true)
			each := visa.Operand{File: gen.Indirect, Type: part, Var: whole.id, Offset: int32(4 * i), Region: gen.Region{V: gen.PerRow, W: 1}}
			g.scalar(gen.Mov, operand, each).ExecSize = uint8(n)
			g.copy(to, read.piece(part, 0))
		}
		first += n
	}
}

func (g *generator) writeIndirect(v *ir.Value, dst view) {
	part, mask := g.value(v.Args[ir.RegionNew]), maskOf(v)
	if part.isConstant() && !part.isSplat() {
		part = g.pooled(part)
	} else if part.id == dst.id {
		part = g.copyOf(part)
	}
	if mask != nil {
		g.test(mask, 0, part.lanes()) // a compare must read the vector before any of it changes
	}
	g.eachWindow(v, g.addressable(dst), func(first int, lanes view) {
		move := operation{Inst: visa.Inst{Op: gen.Mov}, operands: []view{lanes, part.slice(first, lanes.lanes())}}
		if mask != nil {
			move.Inst, move.channel = g.test(mask, first/flagLanes*flagLanes, part.lanes()).predicate(move.Inst), first%flagLanes
		}
		g.moveBits(move)
	})
}
