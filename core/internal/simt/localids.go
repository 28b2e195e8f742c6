package simt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// In the IR a sub-group is a run of work-items in linear order, and the built-ins for sub-groups and
// work-groups rely on that. Intel's driver deals work-items to threads in another order in two cases:
//
//   - a kernel that takes only images gets a tile of pixels in each thread, such as 4 by 4
//     (generateLocalIDsWithLayoutForImages in the driver's sources);
//   - from Xe-HP on, driver 22.43 lets y or z change fastest if the size in x is not a power of two
//     (isRuntimeLocalIdsGenerationRequired).
//
// Work-items differ only in their IDs. So a kernel that could tell the difference works out each channel's
// place in the driver's order, and takes the IDs that this place has in linear order.

// tileRows is what the height of a work-group must be a multiple of for the driver to use tiles.
const tileRows = 4

// threadTile is the width and height of the pixels that the driver gives one thread.
func threadTile(simd int) (width, height int) {
	if simd == 8 {
		return 2, 4
	}
	return 4, simd / 4
}

// needsLinearIDs reports whether the driver's order may not be linear, and the kernel could tell.
func (c *compute) needsLinearIDs() bool {
	size := c.GroupSize
	anySize := size == [3]int{}
	if c.dimensions == 0 || !anySize && size[1]*size[2] == 1 {
		return false
	}
	tileWidth, _ := threadTile(c.k.SIMD)
	fitsTiles := size[0]%tileWidth == 0 && size[1]%tileRows == 0 && size[2] == 1
	mayTile := c.takesOnlyImages() && (anySize || fitsTiles)
	if !c.t.GeneratesLocalIDs {
		return mayTile && c.crossesChannels
	}
	if bits.OnesCount(uint(size[0])) == 1 && bits.OnesCount(uint(size[1])) == 1 {
		return false // the hardware makes these IDs, and in linear order
	}
	// A kernel that reads only x is taken for one of a single dimension, where every order is linear.
	return c.crossesChannels && (mayTile || c.dimensions > 1)
}

func (c *compute) takesOnlyImages() bool {
	handles := analysis.Handles(c.f)
	isBuffer := func(param *ir.Value) bool {
		isPointer := param.Type.IsPointer() && param.ParamAttrs().ByVal == nil && !handles[param.Imm].Exists()
		return isPointer && param.Type.Space != ir.LocalSpace
	}
	isImage := func(h analysis.Handle) bool { return h.Exists() && !h.IsSampler }
	return slices.ContainsFunc(handles, isImage) && !slices.ContainsFunc(c.f.Params, isBuffer)
}

// crossesChannels reports whether an intrinsic's result depends on which work-items share a thread.
func crossesChannels(id ir.Intrinsic) bool {
	asksOfThread := id == ir.LaneID || id == ir.SIMDWidth || id == ir.FirstLocalID || id == ir.SubGroupID
	return asksOfThread || id != ir.Barrier && id.Info().Effects&ir.Convergent != 0
}

// makeIDsLinear replaces the local IDs of the payload.
func (c *compute) makeIDsLinear() {
	var index place
	if c.t.GeneratesLocalIDs {
		index = c.indexByThread()
	} else {
		index = c.indexInTiles()
	}
	for dimension := range min(c.dimensions, 2) {
		quotient := c.divideSmall(index, c.groupSize(dimension))
		whole := c.compute16(gen.Mul, quotient, c.groupSize(dimension))
		c.op(gen.Add, c.newLocalID(dimension), index, whole.as(gen.W).negated())
		index = quotient
	}
	// Tiles lie in one layer, so there z stays as it is.
	if c.dimensions == 3 && c.t.GeneratesLocalIDs {
		c.op(gen.Mov, c.newLocalID(2), index)
	}
}

// newLocalID is where a dimension's ID goes. Functions look for it in the payload, and a kernel without
// any may have it anywhere.
func (c *compute) newLocalID(dimension int) place {
	if len(c.functions) == 0 {
		c.localIDs[dimension] = c.k.NewLanes("linear_id_"+"xyz"[dimension:dimension+1], gen.UW, c.k.SIMD)
	}
	return c.spread(c.localIDs[dimension])
}

func (c *compute) groupSize(dimension int) place {
	return broadcast(c.launch[ir.LocalSize]).shifted(4 * dimension).as(gen.UW)
}

// compute16 emits an operation on words, which hold any local ID or size.
func (c *compute) compute16(op gen.Op, x, y place) place {
	result := c.temp("", gen.UW)
	c.op(op, result, x, y)
	return result
}

func (c *compute) minimum16(x, y place) place {
	result := c.temp("", gen.UW)
	c.emit(visa.Inst{Op: gen.Sel, Cond: gen.CondLT}, result, x, y)
	return result
}

func word(n int) place { return imm(gen.UW, int64(n)) }

// threadNumberByte is where r0 has the thread's number in its work-group, from Xe-HP on.
// Source: IGC's PayloadLoader, in visa/PrologEpilog.cpp.
const threadNumberByte = 8

// indexByThread counts a channel's place from that number.
func (c *compute) indexByThread() place {
	c.scalar = true
	thread := c.compute16(gen.And, broadcast(visa.Scalar(c.k.R0, gen.UW, threadNumberByte)), word(0xFF))
	first := c.compute16(gen.Mul, thread, word(c.k.SIMD))
	c.scalar = false
	return c.compute16(gen.Add, c.spread(c.laneIDs), first)
}

// indexInTiles counts a channel's place from its x and y. Tiles fill one band of rows after another, and the
// last band may be lower than the others. Where the driver uses no tiles, the same sum holds for tiles of 1 by 1.
func (c *compute) indexInTiles() place {
	width, height := threadTile(c.k.SIMD)
	c.scalar = true
	// tiled is 1 if the driver uses tiles, which needs one layer of whole ones. If it is 0, so are both masks.
	oddWidth := c.compute16(gen.And, c.groupSize(0), word(width-1))
	oddHeight := c.compute16(gen.And, c.groupSize(1), word(tileRows-1))
	moreLayers := c.compute16(gen.Xor, c.groupSize(2), word(1))
	misfit := c.compute16(gen.Or, c.compute16(gen.Or, oddWidth, oddHeight), moreLayers)
	tiled := c.compute16(gen.Xor, c.minimum16(misfit, word(1)), word(1))
	columnMask := c.compute16(gen.Mul, tiled, word(width-1))
	rowMask := c.compute16(gen.Mul, tiled, word(height-1))
	fullHeight := c.compute16(gen.Add, rowMask, word(1))
	c.scalar = false

	x, y := c.spread(c.localIDs[0]), c.spread(c.localIDs[1])
	// (left, top) is the corner of the channel's tile. Before it come the bands above, and the tiles to its left.
	column, row := c.compute16(gen.And, x, columnMask), c.compute16(gen.And, y, rowMask)
	left, top := c.compute16(gen.Xor, x, column), c.compute16(gen.Xor, y, row)
	bandHeight := c.minimum16(c.compute16(gen.Add, top.as(gen.W).negated(), c.groupSize(1)), fullHeight)
	before := c.compute16(gen.Add, c.compute16(gen.Mul, top, c.groupSize(0)), c.compute16(gen.Mul, left, bandHeight))
	inTile := c.compute16(gen.Add, c.compute16(gen.Mul, row, word(width)), column)
	return c.compute16(gen.Add, before, inTile)
}

// divideSmall divides numbers of at most 1,024 as floats, since not every GPU divides integers. With a half
// added to the dividend, the quotient is too far from any whole number for a rounding error to cross one.
func (c *compute) divideSmall(dividend, divisor place) place {
	c.scalar = true
	inverse := c.temp("", gen.F)
	c.op(gen.Mov, inverse, divisor)
	c.emit(visa.Inst{Op: gen.Math, Math: gen.MathInv}, inverse, inverse)
	c.scalar = false

	exact, quotient := c.temp("", gen.F), c.temp("", gen.D)
	c.op(gen.Mov, exact, dividend)
	c.op(gen.Add, exact, exact, imm(gen.F, int64(math.Float32bits(0.5))))
	c.op(gen.Mul, exact, exact, inverse)
	c.op(gen.Mov, quotient, exact)
	return quotient.piece(gen.UW, 0)
}
