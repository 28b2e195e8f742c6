package ir

import "strconv"

// In explicit SIMD a program is one hardware thread, and its vectors are registers. Intel's front
// ends reach the hardware through the llvm.genx.* intrinsics, whose operands this file explains.

// ExplicitSIMD reports whether f is written for one hardware thread rather than for one channel.
func (f *Func) ExplicitSIMD() bool { return f.Attrs.hasAny("VCFunction", "CMGenxMain") }

// ReservedLocalBytes is the shared local memory, from offset 0, that an explicit-SIMD kernel addresses by number.
func (f *Func) ReservedLocalBytes() int {
	text, _ := f.Attrs.Get("VCSLMSize")
	n, _ := strconv.ParseInt(text, 10, 32)
	return max(int(n), 0)
}

// InRegisters reports whether g is a volatile variable, of which each thread has a copy in its registers.
func (g *Global) InRegisters() bool { return g.Attrs.hasAny("VCVolatile", "genx_volatile") }

func (a Attrs) hasAny(keys ...string) bool {
	for _, key := range keys {
		if _, ok := a.Get(key); ok {
			return true
		}
	}
	return false
}

// IsExplicitSIMD reports whether only explicit-SIMD code may call id.
func (id Intrinsic) IsExplicitSIMD() bool { return ReadRegionI <= id && id <= DwordAtomicCmpXchg }

// GenXSynonyms lists the llvm.genx.* names that are read as another intrinsic with the same operands.
func GenXSynonyms() map[string]Intrinsic {
	return map[string]Intrinsic{
		"absf": FAbs, "fmin": MinNum, "fmax": MaxNum,
		"rndd": Floor, "rndu": Ceil, "rndz": Trunc, "rnde": Rint, "fptosi.sat": FPToSISat, "fptoui.sat": FPToUISat,
		"inv": HWInv, "sqrt": HWSqrt, "rsqrt": HWRsqrt, "exp": HWExp2, "log": HWLog2, "sin": HWSin, "cos": HWCos,
		"bfrev": BitReverse, "barrier": Barrier,
	}
}

// Mixed splits an intrinsic that comes in four signednesses into the first of the four, and its own.
func (id Intrinsic) Mixed() (family Intrinsic, signedResult, signedOperands bool) {
	if id < MixedAddSatSS || id > MixedMadUU {
		return id, false, false
	}
	variant := (id - MixedAddSatSS) % 4
	return id - variant, variant < 2, variant%2 == 0
}

// Region is a grid of elements in a vector. Its strides count elements.
type Region struct {
	Lanes, RowStride, Width, Stride int
	// Offset is an i16 that counts bytes, or a vector with one for each row, which RowStride then does not move.
	Offset *Value
}

// The operands of a region write, other than those of the region itself.
const (
	RegionOld  = 0
	RegionNew  = 1
	RegionMask = 7
)

// ReadsRegion reports whether v gives a region of its first operand.
func (v *Value) ReadsRegion() bool { return v.IsIntrinsic(ReadRegionI) || v.IsIntrinsic(ReadRegionF) }

// WritesRegion reports whether v gives its first operand with its second put in a region, where a mask holds.
func (v *Value) WritesRegion() bool {
	return v.Op == OpIntrinsic && WriteRegionI <= v.Intrinsic() && v.Intrinsic() <= WriteConstRegion
}

func (v *Value) regionOperands() (operands []*Value, part *Type) {
	if v.WritesRegion() {
		return v.Args[2:], v.Args[RegionNew].Type
	}
	return v.Args[1:], v.Type
}

// Region is the one that v reads or writes.
func (v *Value) Region() Region {
	args, part := v.regionOperands()
	return Region{part.Lanes(), int(args[0].Int()), int(args[1].Int()), int(args[2].Int()), args[3]}
}

// Step is how many elements a lane lies past the offset that applies to it.
func (r Region) Step(lane int) int {
	if r.Offset.Type.IsVector() {
		return lane % r.Width * r.Stride
	}
	return lane/r.Width*r.RowStride + lane%r.Width*r.Stride
}

// ConstantOffset is the offset that applies to a lane, if that is a number.
func (r Region) ConstantOffset(lane int) (bytes int, ok bool) {
	offset := r.Offset
	if offset.Type.IsVector() {
		offset = offset.Member(lane / r.Width)
	}
	if offset == nil || offset.Op != OpConst {
		return 0, offset != nil && offset.Op == OpUndef
	}
	return int(offset.Int()), true
}

// LocalSurfaceIndex is the binding table's entry for shared local memory, the only one that explicit-SIMD code may name by number.
const LocalSurfaceIndex = 254

// BlockAccess describes an intrinsic that moves contiguous bytes. Its fields index the operands.
type BlockAccess struct {
	// Surface is -1 for a flat address, and Data for a load.
	Surface, Address, Data int
	// Unit is the bytes that the address counts in.
	Unit, Align int
}

var blockAccesses = [...]BlockAccess{
	{-1, 0, -1, 1, 16}, {-1, 0, -1, 1, 4}, {-1, 0, 1, 1, 16}, {1, 2, -1, 16, 16}, {1, 2, -1, 1, 4}, {0, 1, 2, 16, 16},
}

// BlockAccess describes v if it is one of SVMBlockLoad to OwordStore.
func (v *Value) BlockAccess() (BlockAccess, bool) {
	if v.Op != OpIntrinsic || v.Intrinsic() < SVMBlockLoad || v.Intrinsic() > OwordStore {
		return BlockAccess{}, false
	}
	return blockAccesses[v.Intrinsic()-SVMBlockLoad], true
}

// ScatteredAccess describes a gather, a scatter or an atomic. Its first operand is the mask, and
// the last of one with a result is what the lanes that are masked off give.
type ScatteredAccess struct {
	// These index the operands, or are -1. Addresses are flat without a Surface. Base is added to each.
	Surface, Base, Address int
	// Data to Data+Operands-1 are what a scatter or an atomic sends.
	Data, Operands int
	// Each lane moves Count values of Bytes, which take Slot bytes of a vector. All the lanes' first values come first.
	Bytes, Slot, Count int
	// Unaligned says that the addresses need not be multiples of four.
	Unaligned bool
	// An atomic with no operands has 1 for one, and one with two compares and exchanges: the new value comes first.
	IsAtomic bool
	Atomic   AtomicOp
}

var laneAtomics = [...]AtomicOp{
	AtomicAdd, AtomicSub, AtomicUMin, AtomicUMax, AtomicMin, AtomicMax, AtomicXchg, AtomicAnd, AtomicOr, AtomicXor,
	AtomicFAdd, AtomicFSub, AtomicFMin, AtomicFMax, AtomicXchg, AtomicAdd, AtomicSub, AtomicXchg,
}

// ScatteredAccess describes v if it is one of Gather to DwordAtomicCmpXchg.
func (v *Value) ScatteredAccess() (a ScatteredAccess, ok bool) {
	id := v.Intrinsic()
	if v.Op != OpIntrinsic || id < Gather || id > DwordAtomicCmpXchg {
		return a, false
	}
	size, blocks := v.Args[len(v.Args)-1].Type.Scalar().Size(), 1<<(v.Args[1].Imm&7)
	a = ScatteredAccess{Surface: -1, Base: -1, Address: 2, Bytes: size, Slot: max(size, 4), Count: 1}
	switch {
	case id >= DwordAtomicAdd:
		a.Surface, a.IsAtomic, a.Atomic = 1, true, laneAtomics[id-DwordAtomicAdd]
	case id >= SVMAtomicAdd:
		a.Address, a.IsAtomic, a.Atomic = 1, true, laneAtomics[id-SVMAtomicAdd]
	case id >= GatherScaled:
		a.Surface, a.Base, a.Address, a.Bytes, a.Unaligned = 3, 4, 5, blocks, true
	case size <= 2:
		a.Bytes, a.Unaligned = blocks*size, true
	default:
		a.Count = blocks
	}
	if a.Data, a.Operands = a.Address+1, len(v.Args)-a.Address-1; v.Type != Void {
		a.Operands--
	}
	return a, true
}

// genxPrecisions lists the precisions by Intel's numbers, from the third on.
var genxPrecisions = [...]Precision{U2, S2, U4, S4, U8, S8, BFloat16, Float16}

// ThreadMatrixShape describes llvm.genx.dpas or dpas2, whose operands are the sum, the right matrix and the
// left one. The sum and the left lie row by row. The right has a dword of each column in turn.
func (v *Value) ThreadMatrixShape() (shape MatrixShape, rows int, ok bool) {
	const firstPrecision, depth = 3, 8
	var fields [4]uint64 // the precisions of right and left, the depth, and the rows
	for i := range fields {
		if fields[i] = v.Args[3].Imm >> (8 * i) & 0xFF; v.IsIntrinsic(ThreadMatrixMad) {
			fields[i] = v.Args[3+i].Imm
		}
	}
	right, left := fields[0]-firstPrecision, fields[1]-firstPrecision
	if max(right, left) >= uint64(len(genxPrecisions)) || fields[2] != depth || fields[3] < 1 || fields[3] > depth {
		return shape, 0, false
	}
	rows = int(fields[3])
	return MatrixShape{Left: genxPrecisions[left], Right: genxPrecisions[right], Columns: v.Type.Lanes() / rows}, rows, true
}
