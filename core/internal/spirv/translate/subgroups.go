package translate

import "github.com/genplay-dev/genplay/core/internal/spirv"

// Most of a shader's sub-group instructions are the built-ins that kernels have. These are the ones that differ.

func addSubGroupInstructions(table handlers) {
	// The built-in takes scalars, as OpenCL C's does.
	table[spirv.OpGroupNonUniformAllEqual] = func(t *translator) {
		all := boolean(true)
		for _, part := range t.parts(t.arg(1)) {
			all = t.binary("and", all, t.builtIn(boolType, builtInName(t.inst.Op), t.arg(0), part))
		}
		t.setResult(all)
	}
	// The built-ins for these three ask how many work-items the sub-group has, which only a work-group can say.
	table[spirv.OpGroupNonUniformBallotBitCount] = func(t *translator) {
		const reduce = 0
		if t.inst.Args[1] != reduce {
			t.callOwnBuiltIn()
			return
		}
		t.setResult(t.asIndex(t.llvm("ctpop", t.ballotArg(2))))
	}
	table[spirv.OpGroupNonUniformBallotFindLSB] = func(t *translator) {
		t.setResult(t.asIndex(t.llvm("cttz", t.ballotArg(1), boolean(false))))
	}
	table[spirv.OpGroupNonUniformBallotFindMSB] = func(t *translator) { t.setResult(t.highestBit(t.ballotArg(1))) }
}

// ballotArg gives the bits of an operand that stand for channels.
func (t *translator) ballotArg(i int) *value {
	return t.binary("and", t.part(t.argOf(i, vectorOf(wordType, 4)), 0), t.allChannels())
}

func (t *translator) subGroupSize() *value { return t.intrinsic(wordType, "gen.simd.width") }

// overWidth divides by the size of a sub-group, which is a power of two.
func (t *translator) overWidth(n *value) *value {
	return t.binary("lshr", n, t.llvm("cttz", t.subGroupSize(), boolean(false)))
}

// allChannels has a bit for each.
func (t *translator) allChannels() *value {
	return t.binary("lshr", word(1<<32-1), t.binary("sub", word(32), t.subGroupSize()))
}

// subGroupMask is one dword of a mask of channels. No sub-group has more than the first dword's.
func (t *translator) subGroupMask(builtIn uint32, dword int) *value {
	if dword > 0 {
		return word(0)
	}
	own := t.binary("shl", word(1), t.intrinsic(wordType, "gen.lane.id"))
	below := t.binary("sub", own, word(1))
	switch builtIn {
	case spirv.BuiltInSubgroupLtMask:
		return below
	case spirv.BuiltInSubgroupLeMask:
		return t.binary("or", below, own)
	case spirv.BuiltInSubgroupGeMask:
		return t.binary("xor", t.allChannels(), below)
	case spirv.BuiltInSubgroupGtMask:
		return t.binary("xor", t.allChannels(), t.binary("or", below, own))
	}
	return own
}
