package builtins

import (
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A left factor is dealt out by bytes, so a conversion to another size of element moves elements between work-items.

// cell is what placeOf computes, for one work-item.
func (m dealt) cell(lane, index int) (row, column int) {
	piece := index / m.piece
	inStrip := (piece%m.rounds()*m.subGroup+lane)*m.piece + index%m.piece
	return inStrip / m.strip, piece/m.rounds()*m.strip + inStrip%m.strip
}

// indexOf says which element a cell is of the work-item that has it.
func (m dealt) indexOf(row, column int) int {
	inStrip := row*m.strip + column%m.strip
	round := inStrip / m.piece / m.subGroup
	return (column/m.strip*m.rounds()+round)*m.piece + inStrip%m.piece
}

// redealt gives each work-item the elements that it has in a matrix of the same shape which is dealt another way.
func (c *call) redealt(elements []*ir.Value, from, to dealt) []*ir.Value {
	moved := make([]*ir.Value, to.length())
	for i := range moved {
		row, column := c.placeOf(to, int32Of(i))
		inStrip := c.timesPlus(row, from.strip, c.BinaryInt(ir.OpURem, column, int64(from.strip)))
		owner := c.BinaryInt(ir.OpURem, c.BinaryInt(ir.OpUDiv, inStrip, int64(from.piece)), int64(from.subGroup))
		// takers has, for some of the owners' elements, a bit for each work-item that wants that one.
		takers := map[int]int64{}
		for lane := range to.subGroup {
			if row, column := to.cell(lane, i); row < to.Rows {
				takers[from.indexOf(row, column)] |= 1 << lane
			}
		}
		moved[i] = ir.Undef(from.Elem)
		for _, index := range slices.Sorted(maps.Keys(takers)) {
			isWanted := c.CompareInt(ir.NE, c.BinaryInt(ir.OpAnd, c.ownBit(), takers[index]), 0)
			taken := c.Cast(ir.OpBitcast, c.readLane(c.bits(elements[index]), owner), from.Elem)
			moved[i] = c.Select(isWanted, taken, moved[i])
		}
	}
	return moved
}
