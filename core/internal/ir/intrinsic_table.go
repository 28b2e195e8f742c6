package ir

// IntrinsicInfo describes an intrinsic.
type IntrinsicInfo struct {
	// Name lacks the suffixes that spell overloaded types.
	Name string
	// Result and Params say what types a call may have.
	Result  TypePattern
	Params  []TypePattern
	Effects Effects
	// Elementwise says that on vectors it works on each element alone.
	Elementwise bool
}

// GenISA starts the names of IGC's own intrinsics.
const GenISA = "llvm.genx.GenISA."

// Info describes id.
func (id Intrinsic) Info() *IntrinsicInfo { return &intrinsics[id] }

func (id Intrinsic) String() string { return intrinsics[id].Name }

// Names for the columns of the table.
const (
	pure        Effects = 0
	elementwise         = true
	whole               = false
)

type params = []TypePattern

// The parameters that families of intrinsics share.
var (
	// vector, row stride, width, stride, offset, and the width of the parent vector
	regionRead = params{anyType2, i32, i32, i32, anyInt, i32}
	// old vector, new elements, the region as for a read, mask
	regionWrite = params{anyType, anyType2, i32, i32, i32, anyInt, i32, anyInt2}
	// mask, addresses, operand, and what the lanes that are masked off give
	svmAtomic      = params{anyInt, anyInt2, anyType, anyType}
	svmFloatAtomic = params{anyInt, anyInt2, anyFloat, anyFloat}
	// mask, surface, offsets, operand, and what the lanes that are masked off give
	dwordAtomic      = params{anyInt, i32, anyInt2, anyType, anyType}
	dwordFloatAtomic = params{anyInt, i32, anyInt2, anyFloat, anyFloat}
	// mask, log2 of the bytes, scale, surface, base, offsets, data
	scaledAccess = params{anyInt, i32, i16, i32, i32, anyInt2, anyType}
	// see Block2D
	block2DStore = params{anyInt, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, anyType}
)

var intrinsics = [NumIntrinsics]IntrinsicInfo{
	FAbs:         {"llvm.fabs", anyFloat, params{anyFloat}, pure, elementwise},
	Sqrt:         {"llvm.sqrt", anyFloat, params{anyFloat}, pure, elementwise},
	FMA:          {"llvm.fma", anyFloat, params{anyFloat, anyFloat, anyFloat}, pure, elementwise},
	FMulAdd:      {"llvm.fmuladd", anyFloat, params{anyFloat, anyFloat, anyFloat}, pure, elementwise},
	Floor:        {"llvm.floor", anyFloat, params{anyFloat}, pure, elementwise},
	Ceil:         {"llvm.ceil", anyFloat, params{anyFloat}, pure, elementwise},
	Trunc:        {"llvm.trunc", anyFloat, params{anyFloat}, pure, elementwise},
	Rint:         {"llvm.rint", anyFloat, params{anyFloat}, pure, elementwise},
	NearbyInt:    {"llvm.nearbyint", anyFloat, params{anyFloat}, pure, elementwise},
	Round:        {"llvm.round", anyFloat, params{anyFloat}, pure, elementwise},
	RoundEven:    {"llvm.roundeven", anyFloat, params{anyFloat}, pure, elementwise},
	CopySign:     {"llvm.copysign", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	MinNum:       {"llvm.minnum", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	MaxNum:       {"llvm.maxnum", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	Minimum:      {"llvm.minimum", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	Maximum:      {"llvm.maximum", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	Sin:          {"llvm.sin", anyFloat, params{anyFloat}, pure, elementwise},
	Cos:          {"llvm.cos", anyFloat, params{anyFloat}, pure, elementwise},
	Tan:          {"llvm.tan", anyFloat, params{anyFloat}, pure, elementwise},
	Exp:          {"llvm.exp", anyFloat, params{anyFloat}, pure, elementwise},
	Exp2:         {"llvm.exp2", anyFloat, params{anyFloat}, pure, elementwise},
	Exp10:        {"llvm.exp10", anyFloat, params{anyFloat}, pure, elementwise},
	Log:          {"llvm.log", anyFloat, params{anyFloat}, pure, elementwise},
	Log2:         {"llvm.log2", anyFloat, params{anyFloat}, pure, elementwise},
	Log10:        {"llvm.log10", anyFloat, params{anyFloat}, pure, elementwise},
	Pow:          {"llvm.pow", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	PowI:         {"llvm.powi", anyFloat, params{anyFloat, anyInt}, pure, elementwise},
	Ldexp:        {"llvm.ldexp", anyFloat, params{anyFloat, anyInt}, pure, elementwise},
	Canonicalize: {"llvm.canonicalize", anyFloat, params{anyFloat}, pure, elementwise},
	IsFPClass:    {"llvm.is.fpclass", itsMask, params{anyFloat, i32}, pure, elementwise},
	FPToSISat:    {"llvm.fptosi.sat", anyInt, params{anyFloat}, pure, elementwise},
	FPToUISat:    {"llvm.fptoui.sat", anyInt, params{anyFloat}, pure, elementwise},

	SMin:         {"llvm.smin", anyInt, params{anyInt, anyInt}, pure, elementwise},
	SMax:         {"llvm.smax", anyInt, params{anyInt, anyInt}, pure, elementwise},
	UMin:         {"llvm.umin", anyInt, params{anyInt, anyInt}, pure, elementwise},
	UMax:         {"llvm.umax", anyInt, params{anyInt, anyInt}, pure, elementwise},
	Abs:          {"llvm.abs", anyInt, params{anyInt, i1}, pure, elementwise},
	Ctlz:         {"llvm.ctlz", anyInt, params{anyInt, i1}, pure, elementwise},
	Cttz:         {"llvm.cttz", anyInt, params{anyInt, i1}, pure, elementwise},
	Ctpop:        {"llvm.ctpop", anyInt, params{anyInt}, pure, elementwise},
	BSwap:        {"llvm.bswap", anyInt, params{anyInt}, pure, elementwise},
	BitReverse:   {"llvm.bitreverse", anyInt, params{anyInt}, pure, elementwise},
	FShl:         {"llvm.fshl", anyInt, params{anyInt, anyInt, anyInt}, pure, elementwise},
	FShr:         {"llvm.fshr", anyInt, params{anyInt, anyInt, anyInt}, pure, elementwise},
	SAddSat:      {"llvm.sadd.sat", anyInt, params{anyInt, anyInt}, pure, elementwise},
	UAddSat:      {"llvm.uadd.sat", anyInt, params{anyInt, anyInt}, pure, elementwise},
	SSubSat:      {"llvm.ssub.sat", anyInt, params{anyInt, anyInt}, pure, elementwise},
	USubSat:      {"llvm.usub.sat", anyInt, params{anyInt, anyInt}, pure, elementwise},
	SCmp:         {"llvm.scmp", anyInt2, params{anyInt, anyInt}, pure, elementwise},
	UCmp:         {"llvm.ucmp", anyInt2, params{anyInt, anyInt}, pure, elementwise},
	SAddOverflow: {"llvm.sadd.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},
	UAddOverflow: {"llvm.uadd.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},
	SSubOverflow: {"llvm.ssub.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},
	USubOverflow: {"llvm.usub.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},
	SMulOverflow: {"llvm.smul.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},
	UMulOverflow: {"llvm.umul.with.overflow", itAndItsMask, params{anyInt, anyInt}, pure, elementwise},

	ReduceAdd:  {"llvm.vector.reduce.add", itsElement, params{anyInt}, pure, whole},
	ReduceMul:  {"llvm.vector.reduce.mul", itsElement, params{anyInt}, pure, whole},
	ReduceAnd:  {"llvm.vector.reduce.and", itsElement, params{anyInt}, pure, whole},
	ReduceOr:   {"llvm.vector.reduce.or", itsElement, params{anyInt}, pure, whole},
	ReduceXor:  {"llvm.vector.reduce.xor", itsElement, params{anyInt}, pure, whole},
	ReduceSMin: {"llvm.vector.reduce.smin", itsElement, params{anyInt}, pure, whole},
	ReduceSMax: {"llvm.vector.reduce.smax", itsElement, params{anyInt}, pure, whole},
	ReduceUMin: {"llvm.vector.reduce.umin", itsElement, params{anyInt}, pure, whole},
	ReduceUMax: {"llvm.vector.reduce.umax", itsElement, params{anyInt}, pure, whole},
	ReduceFAdd: {"llvm.vector.reduce.fadd", itsElement, params{itsElement, anyFloat}, pure, whole},
	ReduceFMul: {"llvm.vector.reduce.fmul", itsElement, params{itsElement, anyFloat}, pure, whole},
	ReduceFMin: {"llvm.vector.reduce.fmin", itsElement, params{anyFloat}, pure, whole},
	ReduceFMax: {"llvm.vector.reduce.fmax", itsElement, params{anyFloat}, pure, whole},

	MemCopy: {"llvm.memcpy", void, params{anyPtr, anyPtr2, anyInt, i1}, Reads | Writes, whole},
	MemMove: {"llvm.memmove", void, params{anyPtr, anyPtr2, anyInt, i1}, Reads | Writes, whole},
	MemSet:  {"llvm.memset", void, params{anyPtr, i8, anyInt, i1}, Writes, whole},
	Trap:    {"llvm.trap", void, nil, Writes, whole},

	LocalID:           {"gen.local.id", i32, params{i32}, pure, whole},
	FirstLocalID:      {"gen.first.local.id", i32, params{i32}, pure, whole},
	GroupID:           {"gen.group.id", i32, params{i32}, pure, whole},
	LocalSize:         {"gen.local.size", i32, params{i32}, pure, whole},
	EnqueuedLocalSize: {"gen.enqueued.local.size", i32, params{i32}, pure, whole},
	GlobalSize:        {"gen.global.size", i32, params{i32}, pure, whole},
	GroupCount:        {"gen.group.count", i32, params{i32}, pure, whole},
	GlobalOffset:      {"gen.global.offset", i32, params{i32}, pure, whole},
	WorkDim:           {"gen.work.dim", i32, nil, pure, whole},
	SubGroupID:        {"gen.subgroup.id", i32, nil, pure, whole},
	LaneID:            {"gen.lane.id", i32, nil, pure, whole},
	SIMDWidth:         {"gen.simd.width", i32, nil, pure, whole},

	Barrier:  {"gen.barrier", void, nil, Reads | Writes | Convergent, whole},
	MemFence: {"gen.fence", void, params{i32}, Reads | Writes, whole},

	BarrierArrive:      {"gen.barrier.arrive", void, nil, Reads | Writes | Convergent, whole},
	BarrierWait:        {"gen.barrier.wait", void, nil, Reads | Writes | Convergent, whole},
	NewNamedBarrier:    {"gen.named.barrier.new", i32, params{i32}, Writes, whole},
	NamedBarrierSignal: {"gen.named.barrier.signal", void, params{i32, i32, i32, i32}, Reads | Writes | Convergent, whole},
	NamedBarrierWait:   {"gen.named.barrier.wait", void, params{i32}, Reads | Writes | Convergent, whole},

	RoundToBFloat: {"gen.round.bfloat", anyInt, params{anyFloat}, pure, elementwise},
	RoundToTF32:   {"gen.round.tfloat", anyFloat, params{anyFloat}, pure, elementwise},
	DotOfBytes:    {"gen.dot.bytes", anyInt, params{anyInt, anyInt, anyInt, i32}, pure, elementwise},

	HWInv:   {"gen.inv", anyFloat, params{anyFloat}, pure, elementwise},
	HWSqrt:  {"gen.sqrt", anyFloat, params{anyFloat}, pure, elementwise},
	HWRsqrt: {"gen.rsqrt", anyFloat, params{anyFloat}, pure, elementwise},
	HWExp2:  {"gen.exp2", anyFloat, params{anyFloat}, pure, elementwise},
	HWLog2:  {"gen.log2", anyFloat, params{anyFloat}, pure, elementwise},
	HWSin:   {"gen.sin", anyFloat, params{anyFloat}, pure, elementwise},
	HWCos:   {"gen.cos", anyFloat, params{anyFloat}, pure, elementwise},
	HWDiv:   {"gen.div", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},

	SMulHigh: {"gen.smul.high", anyInt, params{anyInt, anyInt}, pure, whole},
	UMulHigh: {"gen.umul.high", anyInt, params{anyInt, anyInt}, pure, whole},
	Carry:    {"gen.carry", i32, params{i32, i32}, pure, whole},
	Borrow:   {"gen.borrow", i32, params{i32, i32}, pure, whole},
	Pair:     {"gen.pair", anyType, params{i32, i32}, pure, whole},
	Low:      {"gen.low", i32, params{anyType}, pure, whole},
	High:     {"gen.high", i32, params{anyType}, pure, whole},

	SurfaceLoad:    {"gen.load", anyType, params{i32, anyInt}, Reads, whole},
	SurfaceStore:   {"gen.store", void, params{i32, anyInt, anyType}, Writes, whole},
	SurfaceAtomic:  {"gen.atomic", anyType, params{i32, anyInt, i32, anyType}, Reads | Writes, whole},
	SurfaceCmpXchg: {"gen.cmpxchg", anyType, params{i32, anyInt, anyType, anyType}, Reads | Writes, whole},

	ImageSample: {
		"gen.image.sample", anyType,
		params{i32, i32, anyType2, anyType2, anyType2, i32}, Reads, whole,
	},
	ImageLoad: {"gen.image.load", anyType, params{i32, i32, i32, i32, i32}, Reads, whole},
	ImageStore: {
		"gen.image.store", void,
		params{i32, i32, i32, i32, i32, anyType, anyType, anyType, anyType}, Writes, whole,
	},
	ImageBlockLoad: {"gen.image.block.load", anyType, params{i32, i32, i32, i32, i32}, Reads | Convergent, whole},
	ImageBlockStore: {
		"gen.image.block.store", void,
		params{i32, i32, i32, i32, i32, anyType}, Writes | Convergent, whole,
	},
	ImageFact:   {"gen.image.fact", i32, params{i32, i32, i32}, pure, whole},
	SamplerFact: {"gen.sampler.fact", i32, params{i32, i32}, pure, whole},

	ReadRegionI:         {"llvm.genx.rdregioni", anyType, regionRead, pure, whole},
	ReadRegionF:         {"llvm.genx.rdregionf", anyType, regionRead, pure, whole},
	WriteRegionI:        {"llvm.genx.wrregioni", anyType, regionWrite, pure, whole},
	WriteRegionF:        {"llvm.genx.wrregionf", anyType, regionWrite, pure, whole},
	WriteConstRegion:    {"llvm.genx.wrconstregion", anyType, regionWrite, pure, whole},
	ReadPredRegion:      {"llvm.genx.rdpredregion", anyInt, params{anyInt2, i32}, pure, whole},
	WritePredRegion:     {"llvm.genx.wrpredregion", anyInt, params{anyInt, anyInt2, i32}, pure, whole},
	WritePredPredRegion: {"llvm.genx.wrpredpredregion", anyInt, params{anyInt, anyInt2, i32, anyInt}, pure, whole},
	AllOf:               {"llvm.genx.all", i1, params{anyInt}, pure, whole},
	AnyOf:               {"llvm.genx.any", i1, params{anyInt}, pure, whole},

	MixedAddSatSS:   {"llvm.genx.ssadd.sat", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedAddSatSU:   {"llvm.genx.suadd.sat", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedAddSatUS:   {"llvm.genx.usadd.sat", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedAddSatUU:   {"llvm.genx.uuadd.sat", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedTruncSatSS: {"llvm.genx.sstrunc.sat", anyInt, params{anyInt2}, pure, whole},
	MixedTruncSatSU: {"llvm.genx.sutrunc.sat", anyInt, params{anyInt2}, pure, whole},
	MixedTruncSatUS: {"llvm.genx.ustrunc.sat", anyInt, params{anyInt2}, pure, whole},
	MixedTruncSatUU: {"llvm.genx.uutrunc.sat", anyInt, params{anyInt2}, pure, whole},
	MixedMulSS:      {"llvm.genx.ssmul", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedMulSU:      {"llvm.genx.sumul", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedMulUS:      {"llvm.genx.usmul", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedMulUU:      {"llvm.genx.uumul", anyInt, params{anyInt2, anyInt2}, pure, whole},
	MixedMadSS:      {"llvm.genx.ssmad", anyInt, params{anyInt2, anyInt2, anyInt}, pure, whole},
	MixedMadSU:      {"llvm.genx.sumad", anyInt, params{anyInt2, anyInt2, anyInt}, pure, whole},
	MixedMadUS:      {"llvm.genx.usmad", anyInt, params{anyInt2, anyInt2, anyInt}, pure, whole},
	MixedMadUU:      {"llvm.genx.uumad", anyInt, params{anyInt2, anyInt2, anyInt}, pure, whole},
	VectorSMulHigh:  {"llvm.genx.smulh", anyInt, params{anyInt2, anyInt2}, pure, whole},
	VectorUMulHigh:  {"llvm.genx.umulh", anyInt, params{anyInt2, anyInt2}, pure, whole},
	RotateLeft:      {"llvm.genx.rol", anyInt, params{anyInt2, anyInt2}, pure, whole},
	RotateRight:     {"llvm.genx.ror", anyInt, params{anyInt2, anyInt2}, pure, whole},
	IntAbs:          {"llvm.genx.absi", anyInt, params{anyInt}, pure, whole},
	LeadingZeros:    {"llvm.genx.lzd", anyInt, params{anyInt}, pure, whole},
	ThreadMatrixMad: {
		"llvm.genx.dpas2", anyType,
		params{anyType2, anyInt, anyInt2, i32, i32, i32, i32, i32, i32}, pure, whole,
	},
	ThreadMatrixMadPacked: {"llvm.genx.dpas", anyType, params{anyType, anyInt, anyInt2, i32}, pure, whole},
	Saturate:              {"llvm.genx.sat", anyFloat, params{anyFloat}, pure, whole},

	GroupIDX:    {"llvm.genx.group.id.x", i32, nil, pure, whole},
	GroupIDY:    {"llvm.genx.group.id.y", i32, nil, pure, whole},
	GroupIDZ:    {"llvm.genx.group.id.z", i32, nil, pure, whole},
	LocalIDs:    {"llvm.genx.local.id", anyInt, nil, pure, whole},
	LocalIDs16:  {"llvm.genx.local.id16", anyInt, nil, pure, whole},
	LocalSizes:  {"llvm.genx.local.size", anyInt, nil, pure, whole},
	GroupCounts: {"llvm.genx.group.count", anyInt, nil, pure, whole},

	ThreadFence:           {"llvm.genx.fence", void, params{i8}, Reads | Writes, whole},
	VectorLoad:            {"llvm.genx.vload", anyType, params{anyPtr}, Reads, whole},
	VectorStore:           {"llvm.genx.vstore", void, params{anyType, anyPtr}, Writes, whole},
	SVMBlockLoad:          {"llvm.genx.svm.block.ld", anyType, params{anyInt}, Reads, whole},
	SVMBlockLoadUnaligned: {"llvm.genx.svm.block.ld.unaligned", anyType, params{anyInt}, Reads, whole},
	SVMBlockStore:         {"llvm.genx.svm.block.st", void, params{anyInt, anyType}, Writes, whole},
	OwordLoad:             {"llvm.genx.oword.ld", anyType, params{i32, i32, i32}, Reads, whole},
	OwordLoadUnaligned:    {"llvm.genx.oword.ld.unaligned", anyType, params{i32, i32, i32}, Reads, whole},
	OwordStore:            {"llvm.genx.oword.st", void, params{i32, i32, anyType}, Writes, whole},

	Gather:        {"llvm.genx.svm.gather", anyType, params{anyInt, i32, anyInt2, anyType}, Reads, whole},
	Scatter:       {"llvm.genx.svm.scatter", void, params{anyInt, i32, anyInt2, anyType}, Writes, whole},
	GatherScaled:  {"llvm.genx.gather.scaled", anyType, scaledAccess, Reads, whole},
	ScatterScaled: {"llvm.genx.scatter.scaled", void, scaledAccess, Writes, whole},
	SVMAtomicAdd:  {"llvm.genx.svm.atomic.add", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicSub:  {"llvm.genx.svm.atomic.sub", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicMin:  {"llvm.genx.svm.atomic.min", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicMax:  {"llvm.genx.svm.atomic.max", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicIMin: {"llvm.genx.svm.atomic.imin", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicIMax: {"llvm.genx.svm.atomic.imax", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicXchg: {"llvm.genx.svm.atomic.xchg", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicAnd:  {"llvm.genx.svm.atomic.and", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicOr:   {"llvm.genx.svm.atomic.or", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicXor:  {"llvm.genx.svm.atomic.xor", anyType, svmAtomic, Reads | Writes, whole},
	SVMAtomicFAdd: {"llvm.genx.svm.atomic.fadd", anyFloat, svmFloatAtomic, Reads | Writes, whole},
	SVMAtomicFSub: {"llvm.genx.svm.atomic.fsub", anyFloat, svmFloatAtomic, Reads | Writes, whole},
	SVMAtomicFMin: {"llvm.genx.svm.atomic.fmin", anyFloat, svmFloatAtomic, Reads | Writes, whole},
	SVMAtomicFMax: {"llvm.genx.svm.atomic.fmax", anyFloat, svmFloatAtomic, Reads | Writes, whole},
	SVMAtomicFCmpWr: {
		"llvm.genx.svm.atomic.fcmpwr", anyFloat,
		params{anyInt, anyInt2, anyFloat, anyFloat, anyFloat}, Reads | Writes, whole,
	},
	SVMAtomicInc: {"llvm.genx.svm.atomic.inc", anyType, params{anyInt, anyInt2, anyType}, Reads | Writes, whole},
	SVMAtomicDec: {"llvm.genx.svm.atomic.dec", anyType, params{anyInt, anyInt2, anyType}, Reads | Writes, whole},
	SVMAtomicCmpXchg: {
		"llvm.genx.svm.atomic.cmpxchg", anyType,
		params{anyInt, anyInt2, anyType, anyType, anyType}, Reads | Writes, whole,
	},
	DwordAtomicAdd:  {"llvm.genx.dword.atomic.add", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicSub:  {"llvm.genx.dword.atomic.sub", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicMin:  {"llvm.genx.dword.atomic.min", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicMax:  {"llvm.genx.dword.atomic.max", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicIMin: {"llvm.genx.dword.atomic.imin", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicIMax: {"llvm.genx.dword.atomic.imax", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicXchg: {"llvm.genx.dword.atomic.xchg", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicAnd:  {"llvm.genx.dword.atomic.and", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicOr:   {"llvm.genx.dword.atomic.or", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicXor:  {"llvm.genx.dword.atomic.xor", anyType, dwordAtomic, Reads | Writes, whole},
	DwordAtomicFAdd: {"llvm.genx.dword.atomic.fadd", anyFloat, dwordFloatAtomic, Reads | Writes, whole},
	DwordAtomicFSub: {"llvm.genx.dword.atomic.fsub", anyFloat, dwordFloatAtomic, Reads | Writes, whole},
	DwordAtomicFMin: {"llvm.genx.dword.atomic.fmin", anyFloat, dwordFloatAtomic, Reads | Writes, whole},
	DwordAtomicFMax: {"llvm.genx.dword.atomic.fmax", anyFloat, dwordFloatAtomic, Reads | Writes, whole},
	DwordAtomicFCmpWr: {
		"llvm.genx.dword.atomic.fcmpwr", anyFloat,
		params{anyInt, i32, anyInt2, anyFloat, anyFloat, anyFloat}, Reads | Writes, whole,
	},
	DwordAtomicInc: {
		"llvm.genx.dword.atomic.inc", anyType,
		params{anyInt, i32, anyType, anyType}, Reads | Writes, whole,
	},
	DwordAtomicDec: {
		"llvm.genx.dword.atomic.dec", anyType,
		params{anyInt, i32, anyType, anyType}, Reads | Writes, whole,
	},
	DwordAtomicCmpXchg: {
		"llvm.genx.dword.atomic.cmpxchg", anyType,
		params{anyInt, i32, anyType, anyType, anyType, anyType}, Reads | Writes, whole,
	},

	PrivateAddress: {"gen.private", i32, params{i32, i32}, pure, whole},
	ArrayLoad:      {"gen.array.load", i32, params{i32, i32, i32, i32}, Reads, whole},
	ArrayStore:     {"gen.array.store", void, params{i32, i32, i32, i32, i32}, Writes, whole},
	ArgumentWord:   {"gen.argument", anyType, params{anyPtr, i32}, pure, whole},
	BufferOffset:   {"gen.buffer.offset", i32, params{anyPtr}, pure, whole},
	ConstantBase:   {"gen.constant.base", anyInt, nil, pure, whole},
	GlobalBase:     {"gen.global.base", anyInt, nil, pure, whole},
	PrintfBuffer:   {"gen.printf.buffer", anyInt, nil, pure, whole},
	HostAddress:    {"gen.host.address", anyInt, params{anyPtr}, pure, whole},

	WaveAll:       {"llvm.genx.GenISA.WaveAll", anyType, params{anyType, i8, i1, i32}, Convergent, whole},
	WavePrefix:    {"llvm.genx.GenISA.WavePrefix", anyType, params{anyType, i8, i1, i1, i32}, Convergent, whole},
	WaveClustered: {"llvm.genx.GenISA.WaveClustered", anyType, params{anyType, i8, i32, i32}, Convergent, whole},
	QuadPrefix:    {"llvm.genx.GenISA.QuadPrefix", anyType, params{anyType, i8, i1}, Convergent, whole},
	WaveShuffle:   {"llvm.genx.GenISA.WaveShuffleIndex", anyType, params{anyType, i32, i32}, Convergent, whole},
	ShuffleDown: {
		"llvm.genx.GenISA.simdShuffleDown", anyType,
		params{anyType, anyType, i32}, Convergent, whole,
	},

	BlockLoad:      {"gen.block.load", anyType, params{i32, anyInt, i32}, Reads | Convergent, whole},
	BlockStore:     {"gen.block.store", void, params{i32, anyInt, i32, anyType}, Writes | Convergent, whole},
	MatrixMad:      {"gen.dpas", anyType, params{anyType, anyInt, anyInt2, i32, i32, i32}, Convergent, whole},
	SplitMatrixMad: {"gen.dpasw", anyType, params{anyType, anyInt, anyInt2, i32, i32, i32}, Convergent, whole},
	Block2DLoad:    {"gen.block2d.load", anyType, block2DStore[:block2DData], Reads | Convergent, whole},
	Block2DStore:   {"gen.block2d.store", void, block2DStore, Writes | Convergent, whole},
	// A prefetch counts as a write, so that it stays where it was put.
	Block2DPrefetch: {"gen.block2d.prefetch", void, block2DStore[:block2DPiece], Writes | Convergent, whole},
	BlockPrefetch:   {"gen.block.prefetch", void, params{anyInt, i32}, Writes | Convergent, whole},
	Prefetch:        {"gen.prefetch", void, params{anyInt, i32}, Writes, whole},

	InputComponent: {GenISA + "DCL.inputVec", anyFloat, params{i32, i32}, pure, whole},
	InputAttribute: {GenISA + "DCL.ShaderInputVec", anyType, params{i32, i32}, pure, whole},
	SystemValue:    {GenISA + "DCL.SystemValue", anyType, params{i32}, pure, whole},
	RuntimeValue:   {GenISA + "RuntimeValue", anyType, params{i32}, pure, whole},
	Output: {
		GenISA + "OUTPUT", void,
		params{anyType, anyType, anyType, anyType, i32, i32, i32}, Writes, whole,
	},
	URBRead:       {GenISA + "URBRead", v8f32, params{i32, i32}, pure, whole},
	URBReadOutput: {GenISA + "URBReadOutput", v8f32, params{i32}, Reads, whole},
	URBWrite: {
		GenISA + "URBWrite", void,
		params{i32, i32, f32, f32, f32, f32, f32, f32, f32, f32}, Writes, whole,
	},
	RTWrite: {
		GenISA + "RTWrite", void,
		params{anyFloat, f32, i1, anyFloat, anyFloat, anyFloat, anyFloat, f32, f32, i32, i32, i1, i1, i1, i1, i32},
		Writes, whole,
	},
	Discard:              {GenISA + "discard", void, params{i1}, Reads | Writes, whole},
	IsHelper:             {GenISA + "IsHelperInvocation", i1, nil, Reads, whole},
	GradientX:            {GenISA + "GradientX", anyFloat, params{anyFloat}, Convergent, whole},
	GradientY:            {GenISA + "GradientY", anyFloat, params{anyFloat}, Convergent, whole},
	GradientXFine:        {GenISA + "GradientXfine", anyFloat, params{anyFloat}, Convergent, whole},
	GradientYFine:        {GenISA + "GradientYfine", anyFloat, params{anyFloat}, Convergent, whole},
	Interpolate:          {GenISA + "Interpolate", f32, params{i32, v2f32}, pure, whole},
	PullCentroidBarys:    {GenISA + "PullCentroidBarys", v2f32, params{i1}, pure, whole},
	PullSampleIndexBarys: {GenISA + "PullSampleIndexBarys", v2f32, params{i32, i1}, pure, whole},
	PullSnappedBarys:     {GenISA + "PullSnappedBarys", v2f32, params{i32, i32, i1}, pure, whole},
	Sample: {
		GenISA + "sampleptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		Convergent, whole,
	},
	SampleBias: {
		GenISA + "sampleBptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		Convergent, whole,
	},
	SampleLOD: {
		GenISA + "sampleLptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		pure, whole,
	},
	TexelFetch: {GenISA + "ldptr", anyType, params{i32, i32, i32, i32, anyPtr, i32, i32, i32}, pure, whole},
	SampleGradients: {
		GenISA + "sampleDptr", anyType,
		params{
			anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat,
			anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32,
		},
		pure, whole,
	},
	SampleCompare: {
		GenISA + "sampleCptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		Convergent, whole,
	},
	SampleCompareBias: {
		GenISA + "sampleBCptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		Convergent, whole,
	},
	SampleCompareBiasClamped: {
		GenISA + "sampleBCMlodptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		Convergent, whole,
	},
	SampleCompareLOD: {
		GenISA + "sampleLCptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32},
		pure, whole,
	},
	SampleCompareGradients: {
		GenISA + "sampleDCptr", anyType,
		params{
			anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat,
			anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32,
		},
		pure, whole,
	},
	SampleCompareGradientsClamped: {
		GenISA + "sampleDCMlodptr", anyType,
		params{
			anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyFloat,
			anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32,
		},
		pure, whole,
	},
	TexelGather: {
		GenISA + "gather4ptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32, i32},
		pure, whole,
	},
	TexelGatherCompare: {
		GenISA + "gather4Cptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2, i32, i32, i32, i32},
		pure, whole,
	},
	TexelGatherOffsets: {
		GenISA + "gather4POptr", anyType,
		params{anyFloat, anyFloat, i32, i32, anyFloat, anyPtr, anyPtr2, i32, i32, i32, i32},
		pure, whole,
	},
	TexelGatherCompareOffsets: {
		GenISA + "gather4POCptr", anyType,
		params{anyFloat, anyFloat, anyFloat, i32, i32, anyFloat, anyPtr, anyPtr2, i32, i32, i32, i32},
		pure, whole,
	},
	ControlFetch: {GenISA + "ldmcsptr", anyType, params{i32, i32, i32, i32, anyPtr, i32, i32, i32}, pure, whole},
	SampleFetch: {
		GenISA + "ldmsptr", anyType,
		params{i32, i32, i32, i32, i32, i32, i32, anyPtr, i32, i32, i32},
		pure, whole,
	},
	QueryLOD: {
		GenISA + "lodptr", anyType,
		params{anyFloat, anyFloat, anyFloat, anyFloat, anyPtr, anyPtr2},
		Convergent, whole,
	},
	QuerySize:    {GenISA + "resinfoptr", anyType, params{anyPtr, i32}, pure, whole},
	QuerySamples: {GenISA + "sampleinfoptr", anyType, params{anyPtr}, pure, whole},
	TypedRead:    {GenISA + "typedread", anyType, params{anyPtr, i32, i32, i32, i32}, Reads, whole},
	TypedWrite: {
		GenISA + "typedwrite", void,
		params{anyPtr, i32, i32, i32, i32, f32, f32, f32, f32},
		Writes, whole,
	},
	TypedAtomic: {GenISA + "intatomictyped", i32, params{anyPtr, i32, i32, i32, i32, i32}, Reads | Writes, whole},
	TypedCmpXchg: {
		GenISA + "icmpxchgatomictyped", i32,
		params{anyPtr, i32, i32, i32, i32, i32},
		Reads | Writes, whole,
	},

	RawLoad:            {GenISA + "ldraw.indexed", anyType, params{anyPtr, i32, i32, i1}, Reads, whole},
	RawStore:           {GenISA + "storeraw.indexed", void, params{anyPtr, i32, anyType, i32, i1}, Writes, whole},
	HullInput:          {GenISA + "DCL.HSinputVec", anyType, params{i32, i32}, pure, whole},
	ControlPointInput:  {GenISA + "DCL.DSCntrlPtInputVec", anyType, params{i32, i32}, pure, whole},
	GeometryInput:      {GenISA + "DCL.GSinputVec", anyType, params{i32, i32}, pure, whole},
	PatchConstantInput: {GenISA + "DCL.DSPatchConstInputVec", anyType, params{i32}, pure, whole},
	ControlPointID:     {GenISA + "DCL.HSControlPointID", i32, nil, pure, whole},
	ControlPointOutput: {
		GenISA + "OutputTessControlPoint", void,
		params{f32, f32, f32, f32, i32, i32, i32}, Writes, whole,
	},
	PatchConstantOutput: {GenISA + "PatchConstantOutput", void, params{f32, f32, f32, f32, i32, i32}, Writes, whole},
	TessFactorsOutput:   {GenISA + "OutputTessFactors", void, params{f32, f32, f32, f32, f32, f32}, Writes, whole},
	GeometryOutput:      {GenISA + "OUTPUTGS", void, params{f32, f32, f32, f32, i32, i32, i32, i32}, Writes, whole},
	EndPrimitive:        {GenISA + "EndPrimitive", void, params{i32}, Writes, whole},
	SetStream:           {GenISA + "SetStream", void, params{i32, i32}, Writes, whole},
	CutHeader: {
		GenISA + "GsCutControlHeader", void,
		params{i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32},
		Writes, whole,
	},

	HWPow:         {"gen.pow", anyFloat, params{anyFloat, anyFloat}, pure, elementwise},
	ConstantBlock: {"gen.constant.block", anyType, params{i32, i32}, Reads, whole},
	Plane:         {"gen.plane", f32, params{f32, f32}, pure, whole},
	SampleTexture: {
		"gen.sample", v4f32,
		params{i32, i32, i32, i32, i32, i32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32}, Convergent, whole,
	},
	ReadImage:   {"gen.typed.read", v4f32, params{i32, i32, i32, i32, i32}, Reads, whole},
	WriteImage:  {"gen.typed.write", void, params{i32, i32, i32, i32, i32, f32, f32, f32, f32}, Writes, whole},
	UpdateImage: {"gen.typed.atomic", i32, params{i32, i32, i32, i32, i32, i32, i32, i32}, Reads | Writes, whole},
	ReadEntry:   {"gen.urb.read", v8f32, params{i32, i32, i32}, Reads, whole},
	WriteEntry: {
		"gen.urb.write", void,
		params{i32, i32, i32, i32, f32, f32, f32, f32, f32, f32, f32, f32}, Writes, whole,
	},
	StoreEntry: {
		"gen.urb.store", void,
		params{i32, i32, i1, i32, f32, f32, f32, f32, f32, f32, f32, f32}, Writes, whole,
	},
	WriteTarget: {"gen.target.write", void, params{i32, i32, i1, f32, f32, f32, f32, f32, f32}, Writes, whole},
}
