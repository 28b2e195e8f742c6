package sim

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/gen/dataflow"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The scoreboard covers two registers besides the general ones.
const (
	scalarRegister      = dataflow.ScalarRegister
	addressRegister     = dataflow.AddressRegister
	scoreboardRegisters = addressRegister + 1
)

// footprint lists bytes of those registers.
type footprint []registerBytes

// registerBytes is one register, with a bit for each of its bytes that is meant.
type registerBytes struct {
	reg   uint16
	bytes uint64
}

func (f footprint) overlaps(p registerBytes) bool {
	for _, other := range f {
		if other.reg == p.reg && other.bytes&p.bytes != 0 {
			return true
		}
	}
	return false
}

// hazards is what the checker needs to know of an op.
type hazards struct {
	pc            int
	pipe          pipe
	reads, writes footprint
	// Out-of-order instructions that share a queue read their sources in order.
	queue dataflow.Queue
	// awaited has a bit for each pipe that the op's distance applies to.
	awaited uint8
	// changesMode marks a write to cr0, which every instruction in flight may be reading.
	changesMode bool
}

// hazardsOf describes an op. For an indirect operand only the elements in mask count.
func (t *thread) hazardsOf(o *op, mask uint32) hazards {
	h := hazards{pc: t.pc, pipe: pipeOf(o, t.target), changesMode: o.Dst.File == gen.Control}
	if !t.target.HasScoreboard {
		return h
	}
	h.awaited, h.queue = awaitedPipes(o, t.target), dataflow.QueueOf(o.Inst, &o.request)
	h.writes = t.addFootprint(nil, o, &o.dst, mask)
	if o.acc.File == gen.GRF {
		h.writes = t.addFootprint(h.writes, o, &o.acc, mask)
	}
	if dataflow.IsDummyRead(t.code[:t.pc+1]) {
		return h
	}
	for s := range o.src {
		h.reads = t.addFootprint(h.reads, o, &o.src[s], mask)
	}
	if t.target.Needs(target.AddressWriteAfterRead) {
		h.addAddresses(&t.code[t.pc], &o.dst)
	}
	return h
}

// addAddresses notes the bytes of a0 that an instruction writes, and those that it takes addresses or descriptors from.
func (h *hazards) addAddresses(in *gen.Inst, dst *operand) {
	bytes := func(start, size int) uint64 { return (1<<size - 1) << start }
	if dst.File == gen.Address {
		h.writes = append(h.writes, registerBytes{addressRegister, bytes(dst.start-atAddress, dst.end-dst.start)})
	}
	if read := dataflow.AddressBytesRead(in); read != 0 {
		h.reads = append(h.reads, registerBytes{addressRegister, read})
	}
}

func (t *thread) addFootprint(f footprint, o *op, x *operand, mask uint32) footprint {
	add := func(at, size int) {
		for at -= atGRF; size > 0; {
			reg, first := at/t.target.GRFBytes, at%t.target.GRFBytes
			n := min(size, t.target.GRFBytes-first)
			if len(f) == 0 || int(f[len(f)-1].reg) != reg {
				f = append(f, registerBytes{reg: uint16(reg)})
			}
			f[len(f)-1].bytes |= (1<<n - 1) << first
			at, size = at+n, size-n
		}
	}
	switch {
	case x.File == gen.ScalarFile:
		add(atGRF+scalarRegister*t.target.GRFBytes+x.start-atScalar, x.end-x.start)
	case x.File == gen.GRF && (!o.Op.IsALU() || o.Op.IsSystolic()):
		add(x.start, x.end-x.start)
	case x.File == gen.GRF || x.File == gen.Indirect && x.offsets != nil:
		if x.File == gen.GRF {
			mask = o.all
		}
		for ; mask != 0; mask &= mask - 1 {
			add(x.at(bits.TrailingZeros32(mask)), x.size)
		}
	}
	return f
}

var pipes = [...]pipe{gen.PipeInt: integerPipe, gen.PipeLong: longPipe, gen.PipeMath: mathPipe, gen.PipeScalar: scalarPipe}

func pipeOf(o *op, t *target.Target) pipe {
	if p, inOrder := o.Pipe(t); inOrder {
		return pipes[p]
	}
	if o.UsesToken(t) {
		return outOfOrder
	}
	return noPipe
}

// awaitedPipes has a bit for each pipe that an instruction's distance counts in.
func awaitedPipes(o *op, t *target.Target) uint8 {
	awaited := dataflow.AwaitedPipe(t, o.Inst)
	if awaited == gen.PipeAll {
		return 1<<pipeCount - 1
	}
	return 1 << pipes[awaited]
}

func (o *op) touches(p registerBytes, byWriting bool) bool {
	if byWriting {
		return o.writes.overlaps(p)
	}
	return o.reads.overlaps(p)
}
