package target

// Registers is what a thread has to keep values in.
type Registers struct {
	// GRFBytes is the size of a general register.
	GRFBytes int
	// GRFCount is the number of general registers. A row has the usual number, and [Target.WithRegisters] gives others.
	GRFCount int
	// FlagRegisters counts 32-bit flag registers.
	FlagRegisters int
	// HasScalarRegister says that s0 exists, and that a send can gather its payload from the registers that s0 lists.
	HasScalarRegister bool
	// Banks says which registers cannot be read in one cycle.
	Banks Banks
	// Modes lists the sizes of register file that a kernel can choose from, smallest first.
	Modes []RegisterMode
}

// Banks describes the two banks of general registers, each of which is divided into bundles. An instruction can read two
// registers of a bank at once, if they lie in different bundles. Source: IGC's G4_BB::getConflictTimesForTGL.
type Banks struct {
	// Run is how many registers in a row a bank has. The next run of the same bank lies in its next bundle.
	Run int
	// Bundles counts those of a bank. It is 0 for Gen9, whose rule is another, and is not modelled.
	Bundles int
}

// Bank is 0 or 1.
func (b Banks) Bank(register int) int { return register / b.Run % 2 }

// Bundle numbers those of both banks together.
func (b Banks) Bundle(register int) int { return register / b.Run % (2 * b.Bundles) }

// RegisterMode is one way to share an execution unit's registers among its threads. The numbers are those of
// GRFMode in IGC's G4_Kernel.cpp.
type RegisterMode struct {
	GRFCount int
	// Threads is how many an execution unit then runs.
	Threads int
	// Accumulators and Tokens count the accumulator registers and the scoreboard tokens of each.
	Accumulators, Tokens int
}

// Arithmetic is the operations and types that the GPU computes with.
type Arithmetic struct {
	// HasInt64 says that all arithmetic takes 64-bit integers.
	HasInt64 bool
	// HasInt64Add says that at least mov, add, the shifts and the rotations take 64-bit integers.
	HasInt64Add bool
	// HasDouble says that the type df exists.
	HasDouble bool
	// HasBFloat says that the type bf exists.
	HasBFloat bool
	// HasTF32 says that the type tf32 exists.
	HasTF32 bool
	// HasDwordMultiply says that one mul takes two 32-bit sources.
	HasDwordMultiply bool
	// HasQwordProduct says that one mul gives the whole 64-bit product of two 32-bit sources.
	HasQwordProduct bool
	// HasIntegerDivide says that math.iqot, math.irem and math.idiv exist.
	HasIntegerDivide bool
	// HasFloatDivide says that math.fdiv and math.pow exist.
	HasFloatDivide bool
	// HasMathMacros says that madm, math.invm and math.rsqtm exist, the steps of correctly rounded division and roots.
	HasMathMacros bool
	// HasRotate says that rol and ror exist.
	HasRotate bool
	// HasTernaryIntegers says that add3 and bfn exist.
	HasTernaryIntegers bool
	// HasPlane says that pln exists.
	HasPlane bool
	// HasByteDot says that dp4a exists.
	HasByteDot bool
	// HasMatrixUnit says that dpas exists.
	HasMatrixUnit bool
	// HasNarrowMatrixSums says that dpas can keep its sums as hf or bf, and not only as f.
	HasNarrowMatrixSums bool
	// HasAccWrEn says that an instruction writes the accumulator if it has that option. Without it, mach, addc
	// and subb always do, and macl gives the low half of a product.
	HasAccWrEn bool
	// MachIsAlwaysHigh says that mach gives a product's high half even without AccWrEn. The low half must then
	// come from HasDwordMultiply, or from macl.
	MachIsAlwaysHigh bool
}

// Operands is the restrictions on the types and regions of operands. Package gen has the rules that read them.
type Operands struct {
	// HasAlign16 says that three-source instructions and macros take their operands as 16-byte vectors, with
	// swizzles in place of regions. They then have no immediates, and cannot repeat one double in all channels.
	HasAlign16 bool
	// HasByteSecondSource says that any source may be a byte, and not only the first.
	HasByteSecondSource bool
	// HasARFSecondSource says that the second source may be an architecture register.
	HasARFSecondSource bool
	// HasByteALU says that any operation may write bytes. Without it, compilers leave that to mov where they can.
	HasByteALU bool
	// WritesAnyByteOfDword says that a byte made of a dword may go to any of the four places, and not only the lower two.
	WritesAnyByteOfDword bool
	// HasDwordMulModifiers says that a mul with a 32-bit integer source takes source modifiers.
	HasDwordMulModifiers bool
	// HasLzdModifiers says that lzd takes source modifiers.
	HasLzdModifiers bool
	// ConvertsScalarBytes says that one byte can be made a float in all channels at once.
	ConvertsScalarBytes bool
	// AddConvertsToFloat says that an add of integers may have an f destination.
	AddConvertsToFloat bool
	// HasMixedFloatMode says that other operations than mov may have hf beside f.
	HasMixedFloatMode bool
	// HasIndirectMixedFloat says that an instruction with hf beside f may have an indirect source.
	HasIndirectMixedFloat bool
	// HasWideHalfToFloat says that a mov from hf may write two registers of f.
	HasWideHalfToFloat bool
	// HasWideFloatToHalf says that a mov may read two registers of f, if the hf that it writes is not packed.
	HasWideFloatToHalf bool
	// AlignsChannels says that the float and 64-bit pipes, and mach, cannot move data between channels: a source
	// is a scalar, or lies in its registers as the destination does.
	AlignsChannels bool
	// AlignsSubDwords says that bytes and words can be packed more closely only from a matching offset.
	AlignsSubDwords bool
	// RestrictsSubDwordRegions says that closely packed bytes and words can be made from only a few regions of bytes
	// or words.
	RestrictsSubDwordRegions bool
	// HasFloatRowAddresses says that a source with an address for each row may be a float, or 64 bits wide.
	HasFloatRowAddresses bool
	// HasVectorFloats says that an immediate can be four 8-bit floats, the type vf, and that a vector of
	// integers can be made floats.
	HasVectorFloats bool
	// RestrictsQwordOperands says that an instruction with a 64-bit type has no indirect operand and no accumulator.
	RestrictsQwordOperands bool
	// AlignsFullMatrices says that even the last source of a dpas of eight rows must start a register.
	AlignsFullMatrices bool
	// CanOverlapHalves says that the second half of a two-register instruction may read what the first
	// overwrites, and gets the old value.
	CanOverlapHalves bool
	// CompactsPlainStride says that the compaction tables have a packed source as <1;1,0>, and not as <8;8,1>.
	CompactsPlainStride bool
}

// Control is how a thread branches, and how it waits for results.
type Control struct {
	// HasFusedEUs says that two threads share an instruction pointer, so that one may pass through
	// a block with every channel off, and that no branch can ignore the mask.
	HasFusedEUs bool
	// GotoJumpsOnFalse says that a forward goto is taken by the channels whose predicate is false.
	GotoJumpsOnFalse bool
	// JmpiCountsFromNext says that a jmpi's distance counts from the next instruction, and not from itself.
	JmpiCountsFromNext bool
	// HasGroupPredicates says that a predicate can join groups of channels: .any2h to .all32h.
	HasGroupPredicates bool
	// HasScoreboard says that code must state its dependencies.
	HasScoreboard bool
	// HasSeveralPipes says that integers, floats and doubles each have an in-order pipe, which a distance
	// names: I@1. With a single pipe it is a bare @1.
	HasSeveralPipes bool
	// HasMathPipe says that math has an in-order pipe too, and so takes no token.
	HasMathPipe bool
	// DoublesTakeTokens says that an instruction with a df operand runs in the math unit, out of order.
	DoublesTakeTokens bool
	// PairsInferPipe says that an ALU instruction's distance has no room to name a pipe beside a token, so that
	// code relies on the pipe that its sources' types imply.
	PairsInferPipe bool
	// WaitingSendsNeedToken says that a send can wait for something only if it also takes a token, even the last one.
	WaitingSendsNeedToken bool
	// ByteWritesMerge says that a write of bytes reads its register first, and so must wait for an earlier
	// write even in its own pipe.
	ByteWritesMerge bool
}

// Messages is what a send looks like, and what it can ask for.
type Messages struct {
	// UnitInExDesc says that a send's extended descriptor has the unit and the end of thread, and that a send
	// with two payloads has an opcode of its own. Otherwise the unit follows the opcode: send.dc1.
	UnitInExDesc bool
	// LengthInExDesc says that the extended descriptor has the second payload's length. Otherwise that follows
	// the payload, as in r10:2, and a0 can hold a bare surface: {ExBSO}.
	LengthInExDesc bool
	// RestrictsTopReply says that a reply which reaches the last register must not overlap its payloads.
	RestrictsTopReply bool
	// EndsThreadAtGateway says that a compute thread ends with a message to the gateway, not the thread spawner.
	EndsThreadAtGateway bool
	// EndsThreadFromTop says that the message which ends a thread must lie in the last sixteen registers.
	EndsThreadFromTop bool
	// HasDataPort says that the messages of dc0, dc1 and their like exist. Without them, images, scratch and the
	// URB are reached through the load/store cache too.
	HasDataPort bool
	// HasLSC says that memory is reached through the load/store cache's messages.
	HasLSC bool
	// HasAddressOffsets says that such a message can add an immediate offset to its addresses.
	HasAddressOffsets bool
	// ZeroExtendsLoads says that a byte or a word which is loaded into a dword has zeros above it, and not undefined
	// bits (LSC_D8U32 in iga's MessageDecoderLSC.cpp).
	ZeroExtendsLoads bool
	// HasLocalBlocks says that block messages reach shared local memory.
	HasLocalBlocks bool
	// Has2DBlocks says that a message can load, store or prefetch a rectangle of a matrix in global memory.
	Has2DBlocks bool
	// HasLocalCmpXchg64 says that a message can compare and exchange 64 bits of shared local memory.
	HasLocalCmpXchg64 bool
	// OrdersLocalMemory says that shared local memory needs no fence.
	OrdersLocalMemory bool
	// OffersImages says that the driver has images. If not, the messages are encoded all the same.
	OffersImages bool
	// HasSampleZero says that one message samples level 0 without being told the level.
	HasSampleZero bool
	// ImageFenceFlush has the caches that a data port fence must flush for the sampler to see a typed write.
	ImageFenceFlush uint8
	// BarrierCountsThreads says that r0.2 has the number of the work-group's threads, which a barrier message
	// repeats. Otherwise both have the barrier's ID.
	BarrierCountsThreads bool
	// BarrierIDMask picks that ID out of r0.2.
	BarrierIDMask uint32
	// HasNamedBarriers says that sync.bar names which of the work-group's barriers it waits for.
	HasNamedBarriers bool
	// BarrierSkipsEnded says that a barrier message can ask not to wait for the threads that have ended.
	BarrierSkipsEnded bool
}

// Dispatch is how the driver and the hardware start the threads of a kernel.
type Dispatch struct {
	// Widths lists the SIMD widths of a kernel, narrowest first.
	Widths []int
	// GroupItems bounds the work-items of a work-group. See [Target.MaxGroupSize].
	GroupItems int
	// GroupThreads bounds its threads.
	GroupThreads int
	// LocalBytes is the shared local memory of a work-group.
	LocalBytes int
	// ScratchBytes is the most scratch that a thread can have.
	ScratchBytes int
	// HasScratchSurface says that scratch is a surface, where a thread's addresses count from 0. Otherwise r0.5
	// has the address of the thread's part.
	HasScratchSurface bool
	// LoadsOwnPayload says that a kernel starts with a prologue that loads its arguments and local IDs from
	// memory. Otherwise a thread finds them in its registers.
	LoadsOwnPayload bool
	// LoadsPayloadByLSC says that the prologue uses the load/store cache, and not the data port's block reads.
	LoadsPayloadByLSC bool
	// GeneratesLocalIDs says that the hardware can make local IDs, and that the driver picks which dimension
	// changes fastest.
	GeneratesLocalIDs bool
	// CanSkipPreemption says that the driver saves time by not preempting the threads of a short kernel.
	CanSkipPreemption bool
	// ThreadIDMask picks the hardware thread's number out of r0.5. It is 0 if only sr0.0 has that.
	ThreadIDMask uint32
	// SubsliceBit places the number in sr0.0, which has it in pieces: bits 2:0, bits 5:4, and seven from here.
	SubsliceBit uint32
	// HasLogicalSubslice says that a preempted thread may move to another subslice, whose number in sr0.0 then
	// changes. Bits 7:0 of msg0.0 have one that does not, sr0.0 has the execution unit in bits 6:4 and the thread in
	// bits 3:0, and SubsliceBit is 0 (GetHWTID in IGC's CShader.cpp).
	HasLogicalSubslice bool
}

// XeCore is the part of a GPU that holds a work-group, which older ones call a subslice. Only the profile reads it.
// docs/profile.md gives the source of each figure.
type XeCore struct {
	// EUs counts its execution units.
	EUs int
	// LocalBytes is the local memory that its work-groups share out.
	LocalBytes int
	// HasFineLocalSizes says that a work-group can have 24, 48 or 96 KiB of that, and not only a power of two.
	HasFineLocalSizes bool
	// Barriers counts its barriers.
	Barriers int
	// PortBytes is what it moves to or from memory in a cycle.
	PortBytes int
}

// BitField is a run of bits in a dword.
type BitField struct{ Shift, Width int }

// Max is the greatest number that the field holds.
func (f BitField) Max() uint32 { return 1<<f.Width - 1 }
