package gen

import "github.com/genplay-dev/genplay/core/internal/target"

// Unit is the shared function that a message goes to.
type Unit uint8

// The shared functions, by their hardware numbers.
const (
	UnitSampler           Unit = 2
	UnitGateway           Unit = 3
	UnitDC2               Unit = 4
	UnitRenderCache       Unit = 5
	UnitURB               Unit = 6
	UnitThreadSpawner     Unit = 7
	UnitConstantCache     Unit = 9
	UnitDC0               Unit = 10
	UnitPixelInterpolator Unit = 11
	UnitDC1               Unit = 12
	UnitTGM               Unit = 13
	UnitSLM               Unit = 14
	UnitUGM               Unit = 15
)

var unitNames = [16]string{
	UnitSampler: "smpl", UnitGateway: "gtwy", UnitDC2: "dc2", UnitRenderCache: "rc", UnitURB: "urb",
	UnitThreadSpawner: "ts", UnitConstantCache: "dcro", UnitDC0: "dc0", UnitPixelInterpolator: "pixi", UnitDC1: "dc1",
	UnitTGM: "tgm", UnitSLM: "slm", UnitUGM: "ugm",
}

// String is what follows "send." in assembly, or nothing for a unit that is not listed above.
func (u Unit) String() string { return unitNames[u&0xF] }

// Message is what a send asks for.
type Message struct {
	Unit Unit
	// Src1Len is the length of the second payload, in registers.
	Src1Len uint8
	Desc    uint32
	// ExDesc is the extended descriptor without the unit, EOT and Src1Len, which some GPUs keep in it.
	ExDesc uint32
	// DescInA0 takes the descriptor from a0.0, and ExDescInA0 the extended one from dword
	// ExDescDword of a0. The field that the register replaces is zero, but from Xe2 on ExDesc may keep an offset.
	// And until it is encoded, the compiler's code keeps in Desc all but the surface and the sampler, for the lengths.
	DescInA0, ExDescInA0 bool
	ExDescDword          uint8
	// Bindless says that a0 holds only a surface's offset, and not Src1Len too: {ExBSO}.
	Bindless bool
}

// Src0Len is the length of the first payload, in registers.
func (m Message) Src0Len() int { return descSrc0Len.get(m.Desc) }

// DstLen is the length of the reply, in registers.
func (m Message) DstLen() int {
	registers := descDstLen.get(m.Desc)
	if registers == block2DRegisters-1 && m.isBlock2D() {
		return block2DRegisters
	}
	return registers
}

// SplitAfter is m with so many of its registers in the first payload, and the rest in the second.
func (m Message) SplitAfter(registers int) Message {
	m.Src1Len += uint8(m.Src0Len() - registers)
	m.Desc = m.Desc&^descSrc0Len.put(-1) | descSrc0Len.put(registers)
	return m
}

// Gathers reports whether the instruction is a gathering send. Its one payload is any [Message.Src0Len] registers,
// whose numbers are the bytes of s0 from Src[0].Offset on. Those bytes are what [Inst.SrcSpan] gives.
func (in *Inst) Gathers() bool { return in.Op.IsSend() && in.Src[0].File == ScalarFile }

// ImpliesBindless reports whether the message must have Bindless set, though neither its bits nor its text say so.
func (m Message) ImpliesBindless(t *target.Target) bool {
	return m.ExDescInA0 && m.Unit == UnitUGM && isaOf(t).send.keepsExDescBesideA0
}
