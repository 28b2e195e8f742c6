package visa

import "github.com/genplay-dev/genplay/core/internal/gen"

// The address register, a0, holds the addresses of indirect operands, or the surface of a message.

// AddressWords is a0 as the destination of an address for each channel.
func AddressWords() Operand { return Arch(gen.Address, gen.UW).WithStride(1) }

// ByteAddress is an immediate that register allocation will make the address of a variable's byte.
func ByteAddress(id VarID, offset int32) Operand {
	return Operand{File: gen.Immediate, Type: gen.UW, Region: gen.Scalar, Var: id, Offset: offset}
}

// MaxResidentBytes bounds a variable that is indexed, since that cannot be spilled to make room for others.
func (k *Kernel) MaxResidentBytes() int { return k.Target.GRFCount * k.Target.GRFBytes / 2 }

// MakeResident keeps a variable in registers so that it can be indexed, and reports whether it is small enough.
func (k *Kernel) MakeResident(id VarID) bool {
	v := &k.Vars[id]
	if v.Kind == General {
		v.Kind = Resident
	}
	return int(v.Size) <= k.MaxResidentBytes()
}

// SurfaceInA0 makes a message of the load/store cache take its surface from a0, and returns the dword that must hold it.
func SurfaceInA0(m *gen.Message) Operand {
	const dword = 2
	m.ExDescInA0, m.ExDescDword, m.Bindless = true, dword, true
	a0 := Arch(gen.Address, gen.UD)
	a0.Offset = 4 * dword
	return a0
}

// ExtendedDescriptorInA0 makes a message take all of that from a0. It returns the dword that must hold it, and what
// belongs there besides the surface: the unit and the second payload's length, as in Mesa's code.
func ExtendedDescriptorInA0(m *gen.Message) (a0, rest Operand) {
	const lengthShift = 6
	a0 = SurfaceInA0(m)
	m.Bindless = false
	return a0, Imm(gen.UD, uint64(m.Src1Len)<<lengthShift|uint64(m.Unit))
}

// NameScratch makes the thread's scratch the surface of a message, and returns the instruction that must precede it.
func (k *Kernel) NameScratch(m *gen.Message) Inst {
	const scratchDword, surfaceShift = 5, 4
	a0 := SurfaceInA0(m)
	surface := Scalar(k.R0, gen.UD, 4*scratchDword)
	return Inst{Op: gen.Shr, ExecSize: 1, Options: gen.NoMask, Dst: a0, Src: [3]Operand{surface, Imm(gen.UW, surfaceShift)}}
}
