package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// addFrameCode adds a function's prologue and epilogue, or the kernel's setting up of the stack.
// It needs no guard: a fused thread that is dragged into a function must keep its stack in step.
func addFrameCode(k *visa.Kernel, makesCalls bool) {
	r, l := &rewriter{Kernel: k}, k.Linkage
	entry, exit := k.Blocks[0], k.Blocks[len(k.Blocks)-1]
	last := exit.Insts[len(exit.Insts)-1]
	first := &visa.Inst{Pos: k.Pos}
	afterSpills := func(in *visa.Inst) *visa.Inst {
		in.Fixup = &visa.Fixup{} // Emit adds the bytes of the spills
		return in
	}
	var prologue, epilogue []*visa.Inst
	if !k.IsFunction && slices.ContainsFunc(l.Functions, func(f *visa.Kernel) bool { return f.OnStack }) {
		stackStart := visa.Imm(gen.UD, uint64(l.FixedPrivateBytes))
		entry.Insts = append(entry.Insts,
			r.unmasked(first, k.Target.NativeWidth(), gen.Mov, l.FrameHeader, r.header()),
			afterSpills(r.unmasked(first, 1, gen.Mov, l.StackPointer, stackStart)))
	}
	if k.OnStack {
		callersFrame := visa.Scalar(l.Link.Var, gen.UD, 8) // after what the call has saved
		privateBytes := visa.Imm(gen.UD, uint64(k.PrivateBytes))
		prologue = append(prologue,
			r.unmasked(first, 1, gen.Mov, callersFrame, l.FramePointer),
			r.unmasked(first, 1, gen.Mov, l.FramePointer, l.StackPointer),
			afterSpills(r.unmasked(first, 1, gen.Add, l.StackPointer, l.StackPointer, privateBytes)))
		epilogue = append(epilogue,
			r.unmasked(last, 1, gen.Mov, l.StackPointer, l.FramePointer),
			r.unmasked(last, 1, gen.Mov, l.FramePointer, callersFrame))
	}
	if k.IsFunction && makesCalls {
		// Its own calls overwrite the link.
		link := l.Link.WithStride(1)
		saved := visa.Packed(k.NewVar("saved_link", gen.UD, 16), gen.UD, 0)
		prologue = append(prologue, r.unmasked(first, 4, gen.Mov, saved, link))
		epilogue = slices.Insert(epilogue, 0, r.unmasked(last, 4, gen.Mov, link, saved))
	}
	entry.Insts = append(prologue, entry.Insts...)
	exit.Insts = slices.Insert(exit.Insts, len(exit.Insts)-1, epilogue...)
}

// transferInFrame does for a stack function what the scratch message would for another. That has its
// offset in the instruction, so it takes a block message to add the frame pointer.
func (s *spiller) transferInFrame(origin *visa.Inst, write bool, offset, bytes int, temp visa.Operand) {
	block := message.Block{Surface: message.Scratch, Write: write, Bytes: bytes, Align: message.SpillUnit}.Send(s.Target)
	header := s.Linkage.FrameHeader
	address := header.From(block.AddressOffset / 4).WithStride(0)
	dst, payloads := temp, []visa.Operand{header}
	if write {
		dst, payloads = null(), append(payloads, temp)
	}
	send := s.request(origin, block.ExecSize, block.Request, dst, payloads...)
	s.keep(s.unmasked(origin, 1, gen.Add, address, s.Linkage.FramePointer, visa.Imm(gen.UD, uint64(offset))))
	if block.AddressShift != 0 {
		s.keep(s.unmasked(origin, 1, gen.Shr, address, address, visa.Imm(gen.UW, uint64(block.AddressShift))))
	}
	if block.Addressing != gen.SurfaceState {
		s.keepSpill(send, offset)
		return
	}
	naming := s.NewInst(s.NameScratch(&send.Message))
	naming.Pos = origin.Pos
	if !s.indexesRegisters {
		s.keep(naming)
		s.keepSpill(send, offset)
		return
	}
	// a0 may hold the addresses of an indirect operand, so it waits in the header while it names the scratch surface.
	savedA0 := header.From(1).WithStride(0)
	save := s.unmasked(origin, 1, gen.Mov, savedA0, naming.Dst)
	restore := s.unmasked(origin, 1, gen.Mov, naming.Dst, savedA0)
	s.out = append(s.out, save, naming)
	s.keepSpill(send, offset)
	s.keep(restore)
}

// indexesRegisters reports whether k has an indirect operand, whose addresses are in a0.
func indexesRegisters(k *visa.Kernel) bool {
	isIndirect := func(o visa.Operand) bool { return o.File == gen.Indirect }
	indexes := func(in *visa.Inst) bool { return isIndirect(in.Dst) || slices.ContainsFunc(in.Src[:], isIndirect) }
	return slices.ContainsFunc(k.Blocks, func(b *visa.Block) bool {
		return slices.ContainsFunc(b.Insts, indexes)
	})
}
