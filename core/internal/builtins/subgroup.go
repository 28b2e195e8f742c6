package builtins

import "github.com/genplay-dev/genplay/core/internal/ir"

func addSubGroup(t table) {
	addSubGroupShuffles(t)
	addBallots(t)
	localID := takes(scalarNumber, scalarInt).
		or(scalarNumber, scalarInt, scalarInt).
		or(scalarNumber, scalarInt, scalarInt, scalarInt)
	t.add("work_group_broadcast", takes(anyMore), elementwise(only(localID, workGroupBroadcast)))
}

func addSubGroupShuffles(t table) {
	// Most shuffles differ only in which channel they read.
	from := func(o overloads, source builder, names ...string) {
		t.addAll(names, o, func(c *call) *ir.Value { return c.readLane(c.args[0].Value, source(c)) })
	}
	relative := func(op ir.Op) builder {
		return func(c *call) *ir.Value { return c.withinWidth(c.Binary(op, c.laneID(), c.word(len(c.args)-1))) }
	}
	valueAndIndex := takes(genNumber, scalarInt)
	from(valueAndIndex, func(c *call) *ir.Value { return c.word(1) },
		"sub_group_broadcast", "sub_group_non_uniform_broadcast", "sub_group_shuffle",
		"intel_sub_group_broadcast", "intel_sub_group_shuffle")
	from(takes(genNumber), (*call).firstActiveLane, "sub_group_broadcast_first")
	from(valueAndIndex, relative(ir.OpXor), "sub_group_shuffle_xor", "intel_sub_group_shuffle_xor")
	from(valueAndIndex, relative(ir.OpAdd), "sub_group_shuffle_down", "sub_group_rotate")
	from(valueAndIndex, relative(ir.OpSub), "sub_group_shuffle_up")
	from(takes(genNumber, scalarInt, scalarInt), (*call).rotatedInCluster, "sub_group_clustered_rotate")

	// Intel's two read from a pair of values that stand side by side.
	t.add("intel_sub_group_shuffle_down", takes(genNumber, likeFirst, scalarInt), func(c *call) *ir.Value {
		return c.shuffleDown(c.word(2))
	})
	t.add("intel_sub_group_shuffle_up", takes(genNumber, likeFirst, scalarInt), func(c *call) *ir.Value {
		return c.shuffleDown(c.Binary(ir.OpSub, c.simdWidth(), c.word(2)))
	})
}

// rotatedInCluster is the channel that lies operand 1 further on, within a cluster whose size is operand 2.
func (c *call) rotatedInCluster() *ir.Value {
	lane := c.laneID()
	inner := c.BinaryInt(ir.OpSub, c.word(2), 1)
	turned := c.Binary(ir.OpAnd, c.Binary(ir.OpAdd, lane, c.word(1)), inner)
	return c.Binary(ir.OpOr, c.Binary(ir.OpAnd, lane, c.Not(inner)), turned)
}

func (c *call) withinWidth(lane *ir.Value) *ir.Value {
	return c.Binary(ir.OpAnd, lane, c.BinaryInt(ir.OpSub, c.simdWidth(), 1))
}

func (c *call) firstActiveLane() *ir.Value {
	return c.acrossSubGroup(wholeGroup, ir.WaveUMin, c.laneID())
}

// readLane is the value that x has in another channel.
func (c *call) readLane(x, lane *ir.Value) *ir.Value {
	return c.moveWords(func(words []*ir.Value) *ir.Value {
		return c.Intrinsic(ir.WaveShuffle, words[0].Type, words[0], lane, int32Of(0))
	}, x)
}

func (c *call) shuffleDown(delta *ir.Value) *ir.Value {
	return c.moveWords(func(words []*ir.Value) *ir.Value {
		return c.Intrinsic(ir.ShuffleDown, words[0].Type, words[0], words[1], delta)
	}, c.args[0].Value, c.args[1].Value)
}

// moveWords applies a shuffle of 16-bit or 32-bit words to values of one type, which may be any scalar or vector.
func (c *call) moveWords(move func(words []*ir.Value) *ir.Value, values ...*ir.Value) *ir.Value {
	t := values[0].Type
	return c.compose(t, func(i int) *ir.Value {
		part := func(word func(bits *ir.Value) *ir.Value) *ir.Value {
			words := make([]*ir.Value, len(values))
			for j, v := range values {
				words[j] = word(c.bits(c.lane(v, i)))
			}
			return move(words)
		}
		bits := bitsType(t.Scalar())
		word := ir.I32
		if bits == ir.I16 {
			word = bits
		}
		moved := c.Resize(ir.OpZExt, part(func(x *ir.Value) *ir.Value { return c.Resize(ir.OpZExt, x, word) }), bits)
		if bits == ir.I64 {
			high := part(func(x *ir.Value) *ir.Value { return c.Cast(ir.OpTrunc, c.BinaryInt(ir.OpLShr, x, 32), ir.I32) })
			moved = c.Binary(ir.OpOr, moved, c.BinaryInt(ir.OpShl, c.Cast(ir.OpZExt, high, bits), 32))
		}
		return c.Cast(ir.OpBitcast, moved, t.Scalar())
	})
}

// A ballot is a uint4 with a bit for each channel. No thread has more than 32, so only its first word counts.
func addBallots(t table) {
	t.add("sub_group_elect", takes(), func(c *call) *ir.Value {
		return c.asResult(c.Compare(ir.EQ, c.laneID(), c.firstActiveLane()))
	})
	t.add("sub_group_non_uniform_all_equal", takes(scalarNumber), func(c *call) *ir.Value {
		x, equal := c.args[0].Value, ir.EQ
		if x.Type.IsFloat() {
			equal = ir.FOEQ
		}
		same := c.Cast(ir.OpZExt, c.Compare(equal, x, c.readLane(x, c.firstActiveLane())), ir.I32)
		return c.asResult(c.acrossSubGroup(wholeGroup, ir.WaveAnd, same))
	})
	t.add("sub_group_ballot", takes(scalarInt), func(c *call) *ir.Value {
		vote := c.Select(c.CompareInt(ir.NE, c.args[0].Value, 0), c.ownBit(), int32Of(0))
		return c.ballot(c.acrossSubGroup(wholeGroup, ir.WaveOr, vote))
	})

	mask := func(name string, bits builder) {
		t.add("get_sub_group_"+name+"_mask", takes(), func(c *call) *ir.Value { return c.ballot(bits(c)) })
	}
	mask("eq", (*call).ownBit)
	mask("lt", (*call).bitsBelow)
	mask("le", (*call).bitsThrough)
	mask("gt", func(c *call) *ir.Value { return c.Binary(ir.OpXor, c.allBits(), c.bitsThrough()) })
	mask("ge", func(c *call) *ir.Value { return c.Binary(ir.OpXor, c.allBits(), c.bitsBelow()) })

	// Each of these masks a ballot to the channels among which it looks, and answers from the bits that are left.
	reading := func(name string, o overloads, among builder, answer func(c *call, bits *ir.Value) *ir.Value) {
		t.add("sub_group_"+name, o, func(c *call) *ir.Value {
			bits := c.Resize(ir.OpZExt, c.lane(c.args[0].Value, 0), ir.I32)
			return c.asResult(answer(c, c.Binary(ir.OpAnd, bits, among(c))))
		})
	}
	isSet := func(c *call, bits *ir.Value) *ir.Value { return c.CompareInt(ir.NE, bits, 0) }
	count := func(c *call, bits *ir.Value) *ir.Value { return c.Intrinsic(ir.Ctpop, ir.I32, bits) }
	reading("inverse_ballot", takes(genInt), (*call).ownBit, isSet)
	namedBit := func(c *call) *ir.Value { return c.Binary(ir.OpShl, int32Of(1), c.word(1)) }
	reading("ballot_bit_extract", takes(genInt, scalarInt), namedBit, isSet)
	reading("ballot_bit_count", takes(genInt), (*call).allBits, count)
	reading("ballot_inclusive_scan", takes(genInt), (*call).bitsThrough, count)
	reading("ballot_exclusive_scan", takes(genInt), (*call).bitsBelow, count)
	reading("ballot_find_lsb", takes(genInt), (*call).allBits, func(c *call, bits *ir.Value) *ir.Value {
		return c.Intrinsic(ir.Cttz, ir.I32, bits, ir.ConstBool(false))
	})
	reading("ballot_find_msb", takes(genInt), (*call).allBits, func(c *call, bits *ir.Value) *ir.Value {
		return c.Binary(ir.OpSub, int32Of(31), c.Intrinsic(ir.Ctlz, ir.I32, bits, ir.ConstBool(false)))
	})
}

func (c *call) ballot(bits *ir.Value) *ir.Value {
	return c.Insert(ir.Zero(ir.VectorType(ir.I32, 4)), 0, bits)
}

func (c *call) ownBit() *ir.Value      { return c.Binary(ir.OpShl, int32Of(1), c.laneID()) }
func (c *call) bitsBelow() *ir.Value   { return c.BinaryInt(ir.OpSub, c.ownBit(), 1) }
func (c *call) bitsThrough() *ir.Value { return c.Binary(ir.OpOr, c.ownBit(), c.bitsBelow()) }

// allBits has a bit for each work-item of the sub-group.
func (c *call) allBits() *ir.Value {
	return c.Binary(ir.OpLShr, int32Of(-1), c.Binary(ir.OpSub, int32Of(32), c.subGroupSize()))
}
