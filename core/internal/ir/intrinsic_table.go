package ir

// IntrinsicInfo describes an intrinsic.
type IntrinsicInfo struct {
	// Name lacks the suffixes that spell overloaded types.
	Name string
	// Signature is the result, then the operands in brackets, a letter each. A capital stands for one
	// overloaded type, and adds a suffix to the name where it first appears: F is a float and I and J
	// are integers, or vectors of them; P and Q are pointers; T and U are anything. The small letters are
	// v void, b i1, c i8, d i32, e the overloaded type's element, m its shape in i1, and o the
	// struct of it and its m.
	Signature string
	Effects   Effects
	// Elementwise says that on vectors it works on each element alone.
	Elementwise bool
}

// Info describes id.
func (id Intrinsic) Info() *IntrinsicInfo { return &intrinsics[id] }

func (id Intrinsic) String() string { return intrinsics[id].Name }

var intrinsics = [NumIntrinsics]IntrinsicInfo{
	FAbs:         {"llvm.fabs", "F(F)", 0, true},
	Sqrt:         {"llvm.sqrt", "F(F)", 0, true},
	FMA:          {"llvm.fma", "F(FFF)", 0, true},
	FMulAdd:      {"llvm.fmuladd", "F(FFF)", 0, true},
	Floor:        {"llvm.floor", "F(F)", 0, true},
	Ceil:         {"llvm.ceil", "F(F)", 0, true},
	Trunc:        {"llvm.trunc", "F(F)", 0, true},
	Rint:         {"llvm.rint", "F(F)", 0, true},
	NearbyInt:    {"llvm.nearbyint", "F(F)", 0, true},
	Round:        {"llvm.round", "F(F)", 0, true},
	RoundEven:    {"llvm.roundeven", "F(F)", 0, true},
	CopySign:     {"llvm.copysign", "F(FF)", 0, true},
	MinNum:       {"llvm.minnum", "F(FF)", 0, true},
	MaxNum:       {"llvm.maxnum", "F(FF)", 0, true},
	Minimum:      {"llvm.minimum", "F(FF)", 0, true},
	Maximum:      {"llvm.maximum", "F(FF)", 0, true},
	Sin:          {"llvm.sin", "F(F)", 0, true},
	Cos:          {"llvm.cos", "F(F)", 0, true},
	Tan:          {"llvm.tan", "F(F)", 0, true},
	Exp:          {"llvm.exp", "F(F)", 0, true},
	Exp2:         {"llvm.exp2", "F(F)", 0, true},
	Exp10:        {"llvm.exp10", "F(F)", 0, true},
	Log:          {"llvm.log", "F(F)", 0, true},
	Log2:         {"llvm.log2", "F(F)", 0, true},
	Log10:        {"llvm.log10", "F(F)", 0, true},
	Pow:          {"llvm.pow", "F(FF)", 0, true},
	PowI:         {"llvm.powi", "F(FI)", 0, true},
	Ldexp:        {"llvm.ldexp", "F(FI)", 0, true},
	Canonicalize: {"llvm.canonicalize", "F(F)", 0, true},
	IsFPClass:    {"llvm.is.fpclass", "m(Fd)", 0, true},
	FPToSISat:    {"llvm.fptosi.sat", "I(F)", 0, true},
	FPToUISat:    {"llvm.fptoui.sat", "I(F)", 0, true},

	SMin:         {"llvm.smin", "I(II)", 0, true},
	SMax:         {"llvm.smax", "I(II)", 0, true},
	UMin:         {"llvm.umin", "I(II)", 0, true},
	UMax:         {"llvm.umax", "I(II)", 0, true},
	Abs:          {"llvm.abs", "I(Ib)", 0, true},
	Ctlz:         {"llvm.ctlz", "I(Ib)", 0, true},
	Cttz:         {"llvm.cttz", "I(Ib)", 0, true},
	Ctpop:        {"llvm.ctpop", "I(I)", 0, true},
	BSwap:        {"llvm.bswap", "I(I)", 0, true},
	BitReverse:   {"llvm.bitreverse", "I(I)", 0, true},
	FShl:         {"llvm.fshl", "I(III)", 0, true},
	FShr:         {"llvm.fshr", "I(III)", 0, true},
	SAddSat:      {"llvm.sadd.sat", "I(II)", 0, true},
	UAddSat:      {"llvm.uadd.sat", "I(II)", 0, true},
	SSubSat:      {"llvm.ssub.sat", "I(II)", 0, true},
	USubSat:      {"llvm.usub.sat", "I(II)", 0, true},
	SCmp:         {"llvm.scmp", "J(II)", 0, true},
	UCmp:         {"llvm.ucmp", "J(II)", 0, true},
	SAddOverflow: {"llvm.sadd.with.overflow", "o(II)", 0, true},
	UAddOverflow: {"llvm.uadd.with.overflow", "o(II)", 0, true},
	SSubOverflow: {"llvm.ssub.with.overflow", "o(II)", 0, true},
	USubOverflow: {"llvm.usub.with.overflow", "o(II)", 0, true},
	SMulOverflow: {"llvm.smul.with.overflow", "o(II)", 0, true},
	UMulOverflow: {"llvm.umul.with.overflow", "o(II)", 0, true},

	ReduceAdd:  {"llvm.vector.reduce.add", "e(I)", 0, false},
	ReduceMul:  {"llvm.vector.reduce.mul", "e(I)", 0, false},
	ReduceAnd:  {"llvm.vector.reduce.and", "e(I)", 0, false},
	ReduceOr:   {"llvm.vector.reduce.or", "e(I)", 0, false},
	ReduceXor:  {"llvm.vector.reduce.xor", "e(I)", 0, false},
	ReduceSMin: {"llvm.vector.reduce.smin", "e(I)", 0, false},
	ReduceSMax: {"llvm.vector.reduce.smax", "e(I)", 0, false},
	ReduceUMin: {"llvm.vector.reduce.umin", "e(I)", 0, false},
	ReduceUMax: {"llvm.vector.reduce.umax", "e(I)", 0, false},
	ReduceFAdd: {"llvm.vector.reduce.fadd", "e(eF)", 0, false},
	ReduceFMul: {"llvm.vector.reduce.fmul", "e(eF)", 0, false},
	ReduceFMin: {"llvm.vector.reduce.fmin", "e(F)", 0, false},
	ReduceFMax: {"llvm.vector.reduce.fmax", "e(F)", 0, false},

	MemCopy: {"llvm.memcpy", "v(PQIb)", Reads | Writes, false},
	MemMove: {"llvm.memmove", "v(PQIb)", Reads | Writes, false},
	MemSet:  {"llvm.memset", "v(PcIb)", Writes, false},
	Trap:    {"llvm.trap", "v()", Writes, false},

	LocalID:           {"gen.local.id", "d(d)", 0, false},
	GroupID:           {"gen.group.id", "d(d)", 0, false},
	LocalSize:         {"gen.local.size", "d(d)", 0, false},
	EnqueuedLocalSize: {"gen.enqueued.local.size", "d(d)", 0, false},
	GlobalSize:        {"gen.global.size", "d(d)", 0, false},
	GroupCount:        {"gen.group.count", "d(d)", 0, false},
	GlobalOffset:      {"gen.global.offset", "d(d)", 0, false},
	WorkDim:           {"gen.work.dim", "d()", 0, false},
	LaneID:            {"gen.lane.id", "d()", 0, false},
	SIMDWidth:         {"gen.simd.width", "d()", 0, false},

	Barrier:  {"gen.barrier", "v()", Reads | Writes | Convergent, false},
	MemFence: {"gen.fence", "v(d)", Reads | Writes, false},

	HWInv:   {"gen.inv", "F(F)", 0, true},
	HWSqrt:  {"gen.sqrt", "F(F)", 0, true},
	HWRsqrt: {"gen.rsqrt", "F(F)", 0, true},
	HWExp2:  {"gen.exp2", "F(F)", 0, true},
	HWLog2:  {"gen.log2", "F(F)", 0, true},
	HWSin:   {"gen.sin", "F(F)", 0, true},
	HWCos:   {"gen.cos", "F(F)", 0, true},
	HWDiv:   {"gen.div", "F(FF)", 0, true},

	SMulHigh: {"gen.smul.high", "I(II)", 0, false},
	UMulHigh: {"gen.umul.high", "I(II)", 0, false},
	Carry:    {"gen.carry", "d(dd)", 0, false},
	Borrow:   {"gen.borrow", "d(dd)", 0, false},
	Pair:     {"gen.pair", "T(dd)", 0, false},
	Low:      {"gen.low", "d(T)", 0, false},
	High:     {"gen.high", "d(T)", 0, false},

	SurfaceLoad:    {"gen.load", "T(dI)", Reads, false},
	SurfaceStore:   {"gen.store", "v(dIT)", Writes, false},
	SurfaceAtomic:  {"gen.atomic", "T(dIdT)", Reads | Writes, false},
	SurfaceCmpXchg: {"gen.cmpxchg", "T(dITT)", Reads | Writes, false},

	ImageSample: {"gen.image.sample", "T(ddUUUd)", Reads, false},
	ImageLoad:   {"gen.image.load", "T(ddddd)", Reads, false},
	ImageStore:  {"gen.image.store", "v(dddddTTTT)", Writes, false},
	ImageFact:   {"gen.image.fact", "d(ddd)", 0, false},
	SamplerFact: {"gen.sampler.fact", "d(dd)", 0, false},

	PrivateAddress: {"gen.private", "d(dd)", 0, false},
	ArgumentWord:   {"gen.argument", "T(Pd)", 0, false},
	BufferOffset:   {"gen.buffer.offset", "d(P)", 0, false},
	ConstantBase:   {"gen.constant.base", "I()", 0, false},
	GlobalBase:     {"gen.global.base", "I()", 0, false},
	PrintfBuffer:   {"gen.printf.buffer", "I()", 0, false},

	WaveAll:       {"llvm.genx.GenISA.WaveAll", "T(Tcbd)", Convergent, false},
	WavePrefix:    {"llvm.genx.GenISA.WavePrefix", "T(Tcbbd)", Convergent, false},
	WaveClustered: {"llvm.genx.GenISA.WaveClustered", "T(Tcdd)", Convergent, false},
	QuadPrefix:    {"llvm.genx.GenISA.QuadPrefix", "T(Tcb)", Convergent, false},
	WaveShuffle:   {"llvm.genx.GenISA.WaveShuffleIndex", "T(Tdd)", Convergent, false},
	ShuffleDown:   {"llvm.genx.GenISA.simdShuffleDown", "T(TTd)", Convergent, false},

	BlockLoad:  {"gen.block.load", "T(dId)", Reads | Convergent, false},
	BlockStore: {"gen.block.store", "v(dIdT)", Writes | Convergent, false},
	MatrixMad:  {"gen.dpas", "T(TIJddd)", Convergent, false},
}
