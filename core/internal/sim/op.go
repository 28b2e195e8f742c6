package sim

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// op is an instruction with everything worked out that does not change between executions.
type op struct {
	*gen.Inst
	// n is the number of elements, and all has a bit for each.
	n   int
	all uint32
	// skipped has a bit for each element that an smov leaves out.
	skipped uint32

	isBranch, waitsAtBarrier bool
	// isDynamic marks an instruction that [thread.resolve] must complete each time.
	isDynamic bool
	// execute runs the elements in mask. Those in unknown have an undefined predicate.
	execute func(t *thread, o *op, mask, unknown uint32)

	// src is followed by the accumulator that mac and mach read, and acc is the one written beside dst.
	src      []operand
	dst, acc operand
	// compute is the arithmetic of an ALU instruction, and taint its effect on undefined bits.
	compute, taint func(w *workspace, o *op)
	// isFloat says that compute takes and gives floats.
	isFloat bool

	// steps is the simpler instructions that this one runs as, if any.
	steps []*op

	// exDesc is a send's extended descriptor, from the instruction or from a0.
	exDesc uint32
	// indexed says that a send has a descriptor in a0, and so may choose its surface at run time.
	indexed bool
	// sent has the runs of registers that make a send's payload.
	sent    []operand
	request gen.Request
	layout  layout
	warned  bool

	hazards
}

// prepare makes the op for the thread's instruction.
func (t *thread) prepare() *op {
	in := &t.code[t.pc]
	o := &op{Inst: in, n: max(int(in.ExecSize), 1), isBranch: in.Op.IsBranch()}
	o.all = lowBits(o.n)
	if in.Op == gen.Smov {
		move := *in
		move.Op, move.Src[1] = gen.Mov, gen.Operand{}
		o.skipped = ^uint32(in.Src[1].Imm)
		o.Inst, in = &move, &move
	}
	if o.n+int(in.Channel) > maxChannels || int(in.Flag) >= 2*t.target.FlagRegisters {
		t.fail(Illegal, "the instruction names a channel or a flag that does not exist")
	}
	if in.Pred.Mode == gen.PredAnyV || in.Pred.Mode == gen.PredAllV {
		t.fail(Illegal, "the predicate .%s is not simulated", in.Pred.Mode)
	}
	o.dst = t.newOperand(o, &in.Dst, in.DstSpan(t.target), in.Dst.DstOffset)
	for s := range in.NumSources() {
		o.src = append(o.src, t.newOperand(o, &in.Src[s], in.SrcSpan(t.target, s), in.Src[s].SrcOffset))
	}

	switch {
	case in.Op == gen.Illegal:
		t.fail(Illegal, "the instruction is illegal")
	case in.Op == gen.Wait || in.Op == gen.Sync && in.Sync == gen.SyncBar:
		o.waitsAtBarrier, o.execute = true, leaveBarrier
	case in.Op.IsSend():
		o.execute, o.exDesc = (*thread).send, in.Message.ExDesc
		if in.Message.DescInA0 || in.Message.ExDescInA0 || in.Gathers() {
			o.isDynamic = true
		}
		if !o.isDynamic {
			o.sent = o.src
			t.decodeRequest(o)
		}
	case in.Op.IsSystolic() && t.target.Needs(target.DummyDpas) && isDummyDpas(t.code[t.pc:]):
		// It takes its place in the scoreboard, and computes nothing.
	case in.Op.IsSystolic():
		o.execute = (*thread).multiplyMatrices
	case in.Op == gen.Pln:
		t.preparePlane(o)
	case in.Op.IsALU():
		t.prepareALU(o)
	}
	o.hazards = t.hazardsOf(o, o.all)
	return o
}

// resolve completes an op from the thread's state, for the elements in mask.
func (t *thread) resolve(o *op, mask uint32) *op {
	le.PutUint32(t.regs[atEnable:], t.active)
	le.PutUint32(t.regs[atPointer:], uint32(t.offsets[t.pc]))
	resolved := *o
	if o.Op.IsSend() {
		t.resolveSend(&resolved)
	} else {
		resolved.src = append([]operand(nil), o.src...)
		for s := range o.NumSources() {
			t.locate(&resolved.src[s], o.n, mask, o.Src[s].SrcOffset)
		}
		t.locate(&resolved.dst, o.n, mask, o.Dst.DstOffset)
	}
	resolved.hazards = t.hazardsOf(&resolved, mask)
	return &resolved
}

// locate follows a0 to the elements of an indirect operand. One word of a0 usually gives the start of the
// whole region. With a vertical stride of PerRow (VxH), each row has a word of its own, as a shuffle needs.
func (t *thread) locate(x *operand, n int, mask uint32, offset func(int) int) {
	if x.File != gen.Indirect {
		return
	}
	x.offsets, x.start, x.end = new([maxChannels]int32), atGRF, atGRF
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask)
		word, within := int(x.Reg), offset(i)
		if width := max(int(x.Region.W), 1); x.Region.V == gen.PerRow {
			word, within = word+i/width, i%width*int(x.Region.H)*x.size
		}
		if word >= max(n, 16) {
			t.fail(Illegal, "a0 has no word %d", word)
		}
		base := t.definedValue(t.registers(atAddress+2*word, 2), 0, 2, "the indirect register address")
		at := int(uint16(int(base)+int(x.Offset))) + within
		if at+x.size > t.kernel.GRFCount*t.target.GRFBytes {
			t.fail(BadAccess, "out of bounds: a0.%d leads to byte %d, beyond the last register", word, at)
		}
		x.offsets[i] = int32(at)
		x.end = max(x.end, atGRF+at+x.size)
	}
}

// resolveSend reads descriptors from a0, and from s0 the registers to gather.
func (t *thread) resolveSend(o *op) {
	in := *o.Inst
	descriptor := func(dword uint8) uint32 {
		return uint32(t.definedValue(t.registers(atAddress+4*int(dword), 4), 0, 4, "the message descriptor"))
	}
	o.indexed = in.Message.DescInA0 || in.Message.ExDescInA0
	if in.Message.DescInA0 {
		in.Message.Desc, in.Message.DescInA0 = descriptor(0), false
	}
	if in.Message.ExDescInA0 {
		o.exDesc = descriptor(in.Message.ExDescDword)
		// What the instruction has beside a0 is an offset, and a0 then has only a surface state.
		if in.Message.ExDesc == 0 {
			in.Message.ExDesc, in.Message.ExDescInA0 = o.exDesc, false
		}
		if t.target.LengthInExDesc || !in.Message.Bindless {
			in.Message.Src1Len = uint8(o.exDesc >> 6 & 0x1F)
		}
	}
	o.Inst = &in
	o.dst = t.newOperand(o, &in.Dst, in.DstSpan(t.target), nil)
	o.src = []operand{
		t.newOperand(o, &in.Src[0], in.SrcSpan(t.target, 0), nil),
		t.newOperand(o, &in.Src[1], in.SrcSpan(t.target, 1), nil),
	}
	o.sent = o.src
	if in.Gathers() {
		o.src = append(o.src[:1], t.gatheredRegisters(o)...)
		o.sent = o.src[1:]
	}
	t.decodeRequest(o)
}

// gatheredRegisters follows the bytes of s0 that a gathering send names, each of which is the number of a register.
func (t *thread) gatheredRegisters(o *op) (registers []operand) {
	list, size := &o.src[0], t.target.GRFBytes
	for at := list.start; at < list.end; at++ {
		number := int(t.definedValue(t.registers(at, 1), 0, 1, "the list of registers in s0"))
		register := gen.Operand{File: gen.GRF, Reg: uint8(number)}
		registers = append(registers, t.newOperand(o, &register, gen.Span{Start: number * size, End: (number + 1) * size}, nil))
	}
	return registers
}
