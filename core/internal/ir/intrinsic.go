package ir

// Intrinsic is an operation that is written as a call. Those named gen.* are our own: the built-in
// library and the lowering passes use them to reach the hardware.
type Intrinsic uint16

// The intrinsics.
const (
	NoIntrinsic Intrinsic = iota

	// LLVM's floating-point intrinsics.

	FAbs
	Sqrt
	FMA
	FMulAdd
	Floor
	Ceil
	Trunc
	Rint
	NearbyInt
	Round
	RoundEven
	CopySign
	MinNum
	MaxNum
	Minimum
	Maximum
	Sin
	Cos
	Tan
	Exp
	Exp2
	Exp10
	Log
	Log2
	Log10
	Pow
	PowI
	Ldexp
	Canonicalize
	IsFPClass
	FPToSISat
	FPToUISat

	// LLVM's integer intrinsics.

	SMin
	SMax
	UMin
	UMax
	Abs
	Ctlz
	Cttz
	Ctpop
	BSwap
	BitReverse
	FShl
	FShr
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SCmp
	UCmp
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow

	// LLVM's reductions.

	ReduceAdd
	ReduceMul
	ReduceAnd
	ReduceOr
	ReduceXor
	ReduceSMin
	ReduceSMax
	ReduceUMin
	ReduceUMax
	ReduceFAdd
	ReduceFMul
	ReduceFMin
	ReduceFMax

	// LLVM's memory intrinsics.

	MemCopy
	MemMove
	MemSet
	Trap

	// What a work-item knows of itself. The operand is a constant dimension from 0 to 2.

	LocalID
	FirstLocalID // that of its sub-group's first work-item, which is uniform
	GroupID
	LocalSize
	EnqueuedLocalSize
	GlobalSize
	GroupCount
	GlobalOffset
	WorkDim
	SubGroupID // its thread's number: the linear local ID over the SIMD width
	LaneID     // its channel: the linear local ID modulo the SIMD width
	SIMDWidth

	// Synchronization.

	Barrier  // waits for the work-group, and orders no memory
	MemFence // a set of FenceLocal and FenceGlobal

	// The halves of a barrier, between which a sub-group goes on working.
	BarrierArrive
	BarrierWait
	// Barriers for some of a work-group's sub-groups. See barrier.go.
	NewNamedBarrier    // the sub-groups that it waits for; gives a handle
	NamedBarrierSignal // the barrier's number, a BarrierRole, and the numbers of producers and of consumers
	NamedBarrierWait   // the barrier's number

	// The number formats of machine learning. Both conversions round to nearest even in any mode.
	RoundToBFloat // of a float; gives the bits of a bfloat in an i16
	RoundToTF32   // of a float, to ten bits of fraction; a subnormal number becomes zero
	DotOfBytes    // a sum, two dwords of four factors each, and DotFlags

	// The hardware's approximate math on half and float.

	HWInv
	HWSqrt
	HWRsqrt
	HWExp2
	HWLog2
	HWSin
	HWCos
	HWDiv // only with HasFloatDivide

	// The pieces of wide arithmetic.

	SMulHigh // the upper half of the product
	UMulHigh
	Carry  // 1 if the unsigned sum wraps, else 0
	Borrow // 1 if the unsigned difference wraps, else 0
	Pair   // the 64-bit value with these low and high halves
	Low    // the low half of a 64-bit value
	High

	// Memory as messages see it. The first two operands are a Surface and an address in it.

	SurfaceLoad
	SurfaceStore
	SurfaceAtomic  // then an AtomicOp and its operand; gives the old value
	SurfaceCmpXchg // then the expected and the new value; gives the old one

	// Images and samplers, by the handles that package images describes. An access starts with an
	// image, its constant shape and three coordinates.

	ImageSample // then a sampler; gives four components
	ImageLoad
	ImageStore // then four components
	// A block of a 2D image is at a byte's x and a y, and has the rows of a BlockLoad. In place of
	// the third coordinate come the bytes of an element.
	ImageBlockLoad
	ImageBlockStore // then the data
	ImageFact       // an image, its shape and a constant fact
	SamplerFact     // a sampler and a constant fact

	// Explicit SIMD: regions. See Region.

	ReadRegionI
	ReadRegionF
	WriteRegionI
	WriteRegionF
	WriteConstRegion
	ReadPredRegion
	WritePredRegion
	WritePredPredRegion
	AllOf
	AnyOf

	// Explicit SIMD: arithmetic. S and U say whether the result, and then the operands, are signed.

	MixedAddSatSS
	MixedAddSatSU
	MixedAddSatUS
	MixedAddSatUU
	MixedTruncSatSS
	MixedTruncSatSU
	MixedTruncSatUS
	MixedTruncSatUU
	MixedMulSS
	MixedMulSU
	MixedMulUS
	MixedMulUU
	MixedMadSS
	MixedMadSU
	MixedMadUS
	MixedMadUU
	VectorSMulHigh
	VectorUMulHigh
	RotateLeft
	RotateRight
	IntAbs
	LeadingZeros
	Saturate
	ThreadMatrixMad // see ThreadMatrixShape
	ThreadMatrixMadPacked

	// Explicit SIMD: what a thread knows of itself.

	GroupIDX
	GroupIDY
	GroupIDZ
	LocalIDs
	LocalIDs16
	LocalSizes
	GroupCounts

	// Explicit SIMD: fences, and contiguous memory. See BlockAccess.

	ThreadFence
	VectorLoad
	VectorStore
	SVMBlockLoad
	SVMBlockLoadUnaligned
	SVMBlockStore
	OwordLoad
	OwordLoadUnaligned
	OwordStore

	// Explicit SIMD: memory at an address for each lane. See ScatteredAccess.

	Gather
	Scatter
	GatherScaled
	ScatterScaled
	SVMAtomicAdd
	SVMAtomicSub
	SVMAtomicMin
	SVMAtomicMax
	SVMAtomicIMin
	SVMAtomicIMax
	SVMAtomicXchg
	SVMAtomicAnd
	SVMAtomicOr
	SVMAtomicXor
	SVMAtomicFAdd
	SVMAtomicFSub
	SVMAtomicFMin
	SVMAtomicFMax
	SVMAtomicFCmpWr
	SVMAtomicInc
	SVMAtomicDec
	SVMAtomicCmpXchg
	DwordAtomicAdd
	DwordAtomicSub
	DwordAtomicMin
	DwordAtomicMax
	DwordAtomicIMin
	DwordAtomicIMax
	DwordAtomicXchg
	DwordAtomicAnd
	DwordAtomicOr
	DwordAtomicXor
	DwordAtomicFAdd
	DwordAtomicFSub
	DwordAtomicFMin
	DwordAtomicFMax
	DwordAtomicFCmpWr
	DwordAtomicInc
	DwordAtomicDec
	DwordAtomicCmpXchg

	// Where memory lies.

	PrivateAddress // the work-item's copy of the variable at this offset and of this size in its frame
	ArrayLoad      // of an array in registers; see ArrayAccess
	ArrayStore     // the same, then the dword
	ArgumentWord   // what lies at this constant offset in a kernel's byval parameter
	BufferOffset   // how far into its surface a pointer parameter points
	ConstantBase   // the address of the constant buffer, with patch tokens
	GlobalBase     // the address of the global buffer, with patch tokens
	PrintfBuffer   // the address of the buffer that printf writes to
	HostAddress    // the address at which the host, which formats for printf, finds this string

	// Operations across the channels of a thread, as IGC names them.

	WaveAll       // value, WaveOp, predicate, helper mode
	WavePrefix    // value, WaveOp, inclusive, predicate, helper mode
	WaveClustered // value, WaveOp, cluster size, helper mode
	QuadPrefix    // value, WaveOp, inclusive
	WaveShuffle   // value, channel, helper mode
	ShuffleDown   // current, next, delta

	// What a whole sub-group does as one. Element i of a channel's data lies at place i*SIMD + channel of a block.

	BlockLoad  // Surface, address, the bytes of an element; see BlockType
	BlockStore // the same, then the data
	MatrixMad  // sum, left, right, then the fields of MatrixShape
	// Two sub-groups multiply one left matrix, of which the even one has the upper rows and the odd one the lower.
	SplitMatrixMad
	// A rectangle of a matrix in global memory. See Block2D.
	Block2DLoad
	Block2DStore
	Block2DPrefetch
	BlockPrefetch // a flat address, and the bytes for each channel
	Prefetch      // a flat address for each channel, and the bytes there

	// Graphics, as IGC's dialect has it. Package graphics gives the operands their meanings.

	InputComponent // 4*attribute + component, interpolation mode
	InputAttribute // attribute, interpolation mode
	SystemValue    // usage
	RuntimeValue   // dword index
	Output         // x, y, z, w, type, index, mask
	URBRead        // vertex, slot
	URBReadOutput  // slot
	URBWrite       // slot, mask, eight dwords
	RTWrite        // see graphics.WriteSourceAlpha
	Discard        // condition
	IsHelper
	GradientX
	GradientY
	GradientXFine
	GradientYFine
	Interpolate          // 4*attribute + component, barycentrics
	PullCentroidBarys    // perspective
	PullSampleIndexBarys // sample, perspective
	PullSnappedBarys     // x and y in sixteenths of a pixel, perspective
	// Textures and storage images. graphics.FormOf names their operands.
	Sample
	SampleBias
	SampleLOD
	SampleGradients
	SampleCompare
	SampleCompareBias
	SampleCompareBiasClamped
	SampleCompareLOD
	SampleCompareGradients
	SampleCompareGradientsClamped
	TexelGather
	TexelGatherCompare
	TexelGatherOffsets
	TexelGatherCompareOffsets
	TexelFetch
	ControlFetch
	SampleFetch
	QueryLOD
	QuerySize
	QuerySamples
	TypedRead
	TypedWrite
	TypedAtomic
	TypedCmpXchg

	RawLoad            // buffer, byte offset, alignment, volatile
	RawStore           // buffer, byte offset, value, alignment, volatile
	HullInput          // vertex, attribute
	ControlPointInput  // control point, attribute
	GeometryInput      // vertex, attribute
	PatchConstantInput // attribute
	ControlPointID
	ControlPointOutput  // x, y, z, w, attribute, control point, mask
	PatchConstantOutput // x, y, z, w, attribute, mask
	TessFactorsOutput   // dwords 2 to 7 of the patch's header
	GeometryOutput      // x, y, z, w, type, index, vertex number, mask
	EndPrimitive        // the vertices so far
	SetStream           // stream, the number of the vertex that goes to it
	CutHeader           // sixteen words of cut bits, the count of vertices

	// What the dialect is lowered to.

	HWPow         // only with HasFloatDivide
	ConstantBlock // a constant buffer's surface, and an offset that is a multiple of the result's size
	Plane         // the first coefficient of a component's setup data, and the first barycentric
	SampleTexture // see MessageSurface
	ReadImage     // a surface, a count, and three coordinates of which so many are sent
	WriteImage    // the same, then four components
	UpdateImage   // as ReadImage, then an AtomicOp or ImageCmpXchg, and two operands
	ReadEntry     // URB handle, slots to add, slot
	WriteEntry    // the same, then a mask and eight dwords
	StoreEntry    // with AddressesURB: addresses, bytes to add, enabled, a count, and eight dwords of which so many are sent
	WriteTarget   // render target, blend index, live, source alpha, colour, depth

	// NumIntrinsics is one past the last intrinsic.
	NumIntrinsics
)
