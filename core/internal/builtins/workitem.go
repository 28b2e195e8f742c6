package builtins

import "github.com/genplay-dev/genplay/core/internal/ir"

// The payload holds sizes, IDs and offsets in 32 bits, and so does all arithmetic on them here.
// Only the result widens to size_t, which lets addresses that are made of it stay narrow.

const dimensions = 3

func addWorkItem(t table) {
	perDimension := func(name string, beyond int, get func(c *call, d int) *ir.Value) {
		t.add(name, takes(scalarInt), func(c *call) *ir.Value {
			v, dimension := int32Of(beyond), c.word(0)
			for d := range dimensions {
				if dimension.IsInt(int64(d)) {
					v = get(c, d)
				} else if dimension.Op != ir.OpConst {
					v = c.Select(c.CompareInt(ir.EQ, dimension, int64(d)), get(c, d), v)
				}
			}
			return c.asResult(v)
		})
	}
	perDimension("get_global_id", 0, (*call).globalID)
	perDimension("get_local_id", 0, query(ir.LocalID))
	perDimension("get_group_id", 0, query(ir.GroupID))
	perDimension("get_global_offset", 0, query(ir.GlobalOffset))
	perDimension("get_global_size", 1, query(ir.GlobalSize))
	perDimension("get_local_size", 1, query(ir.LocalSize))
	perDimension("get_enqueued_local_size", 1, query(ir.EnqueuedLocalSize))
	perDimension("get_num_groups", 1, query(ir.GroupCount))

	count := func(name string, get builder) {
		t.add(name, takes(), func(c *call) *ir.Value { return c.asResult(get(c)) })
	}
	count("get_work_dim", func(c *call) *ir.Value { return c.Intrinsic(ir.WorkDim, ir.I32) })
	count("get_local_linear_id", (*call).localLinearID)
	count("get_global_linear_id", (*call).globalLinearID)
	count("get_sub_group_local_id", (*call).laneID)
	count("get_max_sub_group_size", (*call).simdWidth)
	count("get_sub_group_id", func(c *call) *ir.Value { return c.Intrinsic(ir.SubGroupID, ir.I32) })
	count("get_sub_group_size", (*call).subGroupSize)
	count("get_num_sub_groups", func(c *call) *ir.Value { return c.subGroupCount(ir.LocalSize) })
	count("get_enqueued_num_sub_groups", func(c *call) *ir.Value { return c.subGroupCount(ir.EnqueuedLocalSize) })
}

func query(id ir.Intrinsic) func(c *call, d int) *ir.Value {
	return func(c *call, d int) *ir.Value { return c.query(id, d) }
}

func (c *call) query(id ir.Intrinsic, d int) *ir.Value { return c.Intrinsic(id, ir.I32, int32Of(d)) }

// multiplyAdd is x*y + z, for counts that cannot wrap.
func (c *call) multiplyAdd(x, y, z *ir.Value) *ir.Value {
	product := c.Binary(ir.OpMul, x, y)
	sum := c.Binary(ir.OpAdd, product, z)
	product.Flags, sum.Flags = ir.NoUnsignedWrap, ir.NoUnsignedWrap
	return sum
}

// gridIndex is the global ID without the offset.
func (c *call) gridIndex(d int) *ir.Value {
	return c.multiplyAdd(c.query(ir.GroupID, d), c.query(ir.EnqueuedLocalSize, d), c.query(ir.LocalID, d))
}

func (c *call) globalID(d int) *ir.Value {
	id := c.Binary(ir.OpAdd, c.gridIndex(d), c.query(ir.GlobalOffset, d))
	id.Flags = ir.NoUnsignedWrap
	return id
}

func (c *call) localLinearID() *ir.Value { return c.linearID(ir.LocalID) }

func (c *call) linearID(id ir.Intrinsic) *ir.Value {
	row := c.multiplyAdd(c.query(id, 2), c.query(ir.LocalSize, 1), c.query(id, 1))
	return c.multiplyAdd(row, c.query(ir.LocalSize, 0), c.query(id, 0))
}

func (c *call) globalLinearID() *ir.Value {
	wide := func(v *ir.Value) *ir.Value { return c.Cast(ir.OpZExt, v, ir.I64) }
	row := c.multiplyAdd(wide(c.gridIndex(2)), wide(c.query(ir.GlobalSize, 1)), wide(c.gridIndex(1)))
	return c.multiplyAdd(row, wide(c.query(ir.GlobalSize, 0)), wide(c.gridIndex(0)))
}

// volume multiplies the three dimensions of a size.
func (c *call) volume(size ir.Intrinsic) *ir.Value {
	return c.Binary(ir.OpMul, c.Binary(ir.OpMul, c.query(size, 0), c.query(size, 1)), c.query(size, 2))
}

// A sub-group is one hardware thread: a run of SIMD-width work-items in linear order.

func (c *call) laneID() *ir.Value    { return c.Intrinsic(ir.LaneID, ir.I32) }
func (c *call) simdWidth() *ir.Value { return c.Intrinsic(ir.SIMDWidth, ir.I32) }

// overWidth divides by the SIMD width, which is a power of two but is not chosen until after optimization.
func (c *call) overWidth(n *ir.Value) *ir.Value {
	return c.Binary(ir.OpLShr, n, c.Intrinsic(ir.Cttz, ir.I32, c.simdWidth(), ir.ConstBool(false)))
}

// subGroupID reads the IDs of all dimensions, which holds the threads to linear order whatever else the kernel reads.
func (c *call) subGroupID() *ir.Value { return c.overWidth(c.linearID(ir.FirstLocalID)) }

func (c *call) subGroupCount(size ir.Intrinsic) *ir.Value {
	return c.BinaryInt(ir.OpAdd, c.overWidth(c.BinaryInt(ir.OpSub, c.volume(size), 1)), 1)
}

func (c *call) subGroupSize() *ir.Value {
	first := c.linearID(ir.FirstLocalID)
	return c.Intrinsic(ir.UMin, ir.I32, c.simdWidth(), c.Binary(ir.OpSub, c.volume(ir.LocalSize), first))
}
