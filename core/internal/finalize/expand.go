package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// expand replaces an operation that only vISA has by the machine's sequence for it.
func (c *conformer) expand(in *visa.Inst) {
	switch in.Op {
	case visa.Barrier:
		c.signalBarrier(in)
		c.awaitBarrier(in, visa.Operand{})
	case visa.BarrierSignal:
		c.signalBarrier(in)
	case visa.BarrierWait:
		c.awaitBarrier(in, in.Src[0])
	case visa.LocalFence:
		if !c.t.OrdersLocalMemory {
			c.fence(in, message.LocalFence(c.t))
		}
	case visa.GlobalFence:
		c.fence(in, message.GlobalFence(c.t))
	case visa.ImageFence:
		for _, fence := range message.ImageFences(c.t) {
			c.fence(in, fence)
		}
	case visa.EndThread:
		c.endThread(in)
	}
}

// request returns an unmasked send for n channels.
func (r *rewriter) request(origin *visa.Inst, n int, request gen.Request, dst visa.Operand, payloads ...visa.Operand) *visa.Inst {
	send := r.unmasked(origin, n, gen.Send, dst, payloads...)
	send.Message = request.Message(r.Target)
	return send
}

func (r *rewriter) header() visa.Operand { return visa.Packed(r.R0, gen.UD, 0) }

func null() visa.Operand { return visa.Arch(gen.Null, gen.UD) }

// signalBarrier tells the gateway that the thread has come.
// Source: IGC's generateBarrierSend and generateSingleBarrier.
func (c *conformer) signalBarrier(in *visa.Inst) {
	isHull := in.Op == visa.Barrier && in.Src[0].IsImm()
	if isHull && c.t.HasURBFence { // the others of the patch may go on to read its entry
		c.fence(in, message.Send{Request: gen.Request{Kind: gen.MsgURBFence}, ExecSize: 1})
	}
	lanes := c.t.NativeWidth()
	payload := c.NewLanes("barrier", gen.UD, lanes)
	switch {
	case in.Op == visa.BarrierSignal && in.Src[0].File != gen.Absent:
		c.namedBarrier(in, payload)
	case c.t.BarrierCountsThreads:
		// The message gives the number of threads that signal and that wait, both of which r0 has.
		const countsByte, threadsByte, skipEnded = 10, 11, 1 << 8
		var flags uint64
		if c.t.BarrierSkipsEnded && !c.Graphics {
			flags = skipEnded // as Intel's compiler does, so that a kernel that returns before a barrier does not hang
		}
		c.keep(c.unmasked(in, lanes, gen.Mov, payload, visa.Imm(gen.UD, flags)))
		c.keep(c.unmasked(in, 2, gen.Mov, visa.Packed(payload.Var, gen.UB, countsByte), visa.Scalar(c.R0, gen.UB, threadsByte)))
	case in.Src[0].IsImm():
		c.hullBarrier(in, payload)
	default:
		id := visa.Scalar(c.R0, gen.UD, 4*barrierDword)
		c.keep(c.unmasked(in, lanes, gen.And, payload, id, visa.Imm(gen.UD, uint64(c.t.BarrierIDMask))))
	}
	// A thread that its fused partner drags here, its own work-items having trapped, waits too. So it must signal.
	signal := c.request(in, 1, gen.Request{Kind: gen.MsgBarrier}, null(), payload)
	signal.Harmless = true
	c.keep(signal)
}

// namedBarrier fills the message of a named barrier, whose dword has a byte for each number and the role in between.
// Source: IGC's generateNamedBarrier.
func (c *conformer) namedBarrier(in *visa.Inst, payload visa.Operand) {
	const roleShift = 14
	bytes := [...]int{0, 2, 3} // of the barrier's number, the producers and the consumers
	known := uint64(in.Table) << roleShift
	for i, number := range in.Src {
		if number.IsImm() {
			known |= (number.Imm & 0xFF) << (8 * bytes[i])
		}
	}
	c.add(c.unmasked(in, c.t.NativeWidth(), gen.Mov, payload, visa.Imm(gen.UD, known)))
	for i, number := range in.Src {
		if !number.IsImm() {
			c.add(c.unmasked(in, 1, gen.Mov, visa.Scalar(payload.Var, gen.UB, 4*barrierDword+bytes[i]), number.Piece(gen.UB, 0)))
		}
	}
}

// awaitBarrier waits for the named barrier with this number, or with none for the work-group's.
// Source: IGC's generateBarrierWait and translateVISANamedBarrierWait.
func (c *conformer) awaitBarrier(in *visa.Inst, number visa.Operand) {
	if number.File == gen.GRF { // sync takes it only from a flag
		flag := c.WholeFlag(c.NewFlag(32))
		c.add(c.unmasked(in, 1, gen.Mov, flag, number.Piece(gen.UB, 0)))
		number = flag
	} else {
		number = visa.Imm(gen.UD, number.Imm)
	}
	if c.t.HasScoreboard {
		wait := c.unmasked(in, 1, gen.Sync, visa.Operand{}, null())
		wait.Sync = gen.SyncBar
		if c.t.HasNamedBarriers {
			wait.Src[0] = number
		}
		c.keep(wait)
		return
	}
	c.keep(c.unmasked(in, 1, gen.Wait, visa.Operand{}, visa.Arch(gen.Notification, gen.UD)))
}

// barrierDword is where r0 has the ID of the thread's barrier.
const barrierDword = 2

// hullBarrier fills the message of a hull shader's barrier, which must say how many threads will come.
// Source: Mesa's emit_tcs_barrier.
func (c *conformer) hullBarrier(in *visa.Inst, payload visa.Operand) {
	const countEnable, idShift = 1 << 15, 24
	id, place := visa.Scalar(c.R0, gen.UD, 4*barrierDword), c.t.HullBarrier
	field := payload.From(barrierDword).WithStride(0)
	c.keep(c.unmasked(in, c.t.NativeWidth(), gen.Mov, payload, visa.Imm(gen.UD, 0)))
	if place.Shift != idShift {
		c.keep(c.unmasked(in, 1, gen.Shl, field, id, visa.Imm(gen.UD, uint64(idShift-place.Shift))))
		id = field
	}
	count := in.Src[0].Imm<<c.t.HullCountShift | countEnable
	c.keep(c.unmasked(in, 1, gen.And, field, id, visa.Imm(gen.UD, uint64(place.Max())<<idShift)))
	c.keep(c.unmasked(in, 1, gen.Or, field, field, visa.Imm(gen.UD, count)))
}

// fence waits until earlier accesses are visible, by reading the reply that says so.
func (c *conformer) fence(in *visa.Inst, fence message.Send) {
	lanes := c.t.NativeWidth()
	reply := c.NewLanes("fence", gen.UD, lanes)
	c.Vars[reply.Var].Kind = visa.Resident
	c.keep(c.request(in, fence.ExecSize, fence.Request, reply, c.header()))
	c.keep(c.unmasked(in, lanes, gen.Mov, null().WithStride(1), reply))
}

// endThread hands r0 back from the last register, as the message must come from the top of the file:
// r112 and up (Mesa's brw_reg_alloc::setup_inst_interference).
func (c *conformer) endThread(in *visa.Inst) {
	lanes := c.t.NativeWidth()
	payload := visa.Packed(c.NewFixed("eot", gen.UD, (c.t.GRFCount-1)*c.t.GRFBytes, c.t.GRFBytes), gen.UD, 0)
	c.keep(c.unmasked(in, lanes, gen.Mov, payload, c.header()))
	send := c.request(in, 8, gen.Request{Kind: gen.MsgEndThread}, null(), payload)
	send.Options |= gen.EOT
	c.keep(send)
}
