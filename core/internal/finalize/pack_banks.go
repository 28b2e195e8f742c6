package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// An instruction loses a cycle if two of its sources lie in one bundle of registers, or all three in one bank (target.Banks).
// So before a variable is placed, each place is priced by the conflicts that it would have with the sources that have theirs
// already, each weighed by the loops around it. Bundles repeat up the file, so a short table has all the prices.
//
// A source that the instruction before has read in the same position is not read again, and conflicts with nothing.
//
// Where the banks alternate, variables that are aligned to a pair all start in the same one, so every instruction with three
// of them has a conflict. The alignment serves only to let a result take the place of a source (see visa.Kernel.NewVar). So if
// there is room, a variable may be staggered: it starts at an odd register, and in return shares none with the other operands
// of its first and last instructions.

// maxBankPeriod bounds the registers after which the bundles repeat.
const maxBankPeriod = 64

// bankRead is a source that is read together with others.
type bankRead struct {
	id visa.VarID
	// register counts from the start of the variable.
	register int32
	// The reads of its instruction are those from first to end-1. next is the variable's next read, or 0.
	first, end, next int32
	weight           float32
}

type bankPricer struct {
	*visa.Kernel
	// reads starts with an unused one, and firstRead is indexed by variable.
	reads     []bankRead
	firstRead []int32
	// isMatrix marks the operands of systolic instructions, which keep their alignment.
	isMatrix []bool
	// prices is room for those of one variable.
	prices [maxBankPeriod]float32
}

func newBankPricer(l *liveness) *bankPricer {
	b := &bankPricer{Kernel: l.Kernel, reads: make([]bankRead, 1, 1+l.count()), firstRead: make([]int32, len(l.Vars))}
	b.isMatrix = make([]bool, len(l.Vars))
	if l.Target.Banks.Bundles == 0 {
		return b
	}
	for block := range l.Blocks {
		previous, weight := &visa.Inst{}, l.weight(block)
		for _, in := range l.Blocks[block].Insts {
			for i := 0; i < visa.NumOperands && in.Op.IsSystolic(); i++ {
				b.isMatrix[in.Operand(i).Var] = true
			}
			if !in.Op.IsALU() || in.Op == gen.Math || in.Op.IsSystolic() {
				previous = &visa.Inst{}
				continue
			}
			b.addReads(in, previous, weight)
			previous = in
		}
	}
	return b
}

func (b *bankPricer) addReads(in, previous *visa.Inst, weight float32) {
	first, grf := int32(len(b.reads)), int32(b.Target.GRFBytes)
	for s := range in.Src {
		src, before := &in.Src[s], &previous.Src[s]
		if src.File != gen.GRF || src.Var == 0 {
			continue
		}
		isRepeated := before.Var == src.Var && before.Offset/grf == src.Offset/grf && previous.Dst.Var != src.Var
		fitsCache := int32(in.ExecSize)*int32(src.ByteStride()) <= grf || s == 1 && src.Type == gen.F
		if !isRepeated || !fitsCache {
			b.reads = append(b.reads, bankRead{id: src.Var, register: src.Offset / grf, first: first, weight: weight})
		}
	}
	end := int32(len(b.reads))
	if end-first < 2 {
		b.reads = b.reads[:first]
		return
	}
	for i := first; i < end; i++ {
		read := &b.reads[i]
		read.end, read.next = end, b.firstRead[read.id]
		b.firstRead[read.id] = i
	}
}

// price gives the prices of a variable's first register, which repeat after a power of two. address is negative for the
// variables that have none yet. Unless conflicts matter, all are 0.
func (b *bankPricer) price(id visa.VarID, address []int32, matters bool) []float32 {
	banks, grf := b.Target.Banks, int32(b.Target.GRFBytes)
	run, period := int32(banks.Run), int32(2*banks.Run*banks.Bundles)
	if b.firstRead[id] == 0 || !matters {
		b.prices[0] = 0
		return b.prices[:1]
	}
	prices := b.prices[:period]
	clear(prices)
	// These prices repeat sooner: each bank has a run of registers in turn.
	var ofBanks [4]float32
	for i := b.firstRead[id]; i != 0; i = b.reads[i].next {
		read := &b.reads[i]
		var inBank [2]int
		for _, other := range b.reads[read.first:read.end] {
			if other.id == id || address[other.id] < 0 {
				continue
			}
			register := address[other.id]/grf + other.register
			inBank[banks.Bank(int(register))]++
			for r := register / run * run; r < (register/run+1)*run; r++ {
				prices[(r-read.register)&(period-1)] += read.weight
			}
		}
		if read.end-read.first < 3 || inBank[0] == inBank[1] {
			continue
		}
		// With one source yet to be placed, the conflict may or may not come about.
		for r := range 2 * run {
			ofBanks[r] += float32(read.weight*float32(inBank[banks.Bank(int(r+read.register))])) / 2
		}
	}
	for r := range period {
		prices[r] += ofBanks[r&(2*run-1)]
	}
	return prices
}

func (b *bankPricer) mayStagger(id visa.VarID) bool { return b.firstRead[id] != 0 && !b.isMatrix[id] }

// isStaggered reports whether a variable would be, at a register.
func (p *packer) isStaggered(id visa.VarID, r int32) bool {
	return r%2 == 1 && p.Vars[id].Align > p.general.registerBytes
}

// held is when a cell has its registers.
func (c *cell) held(isStaggered bool) interval {
	if !isStaggered {
		return c.interval
	}
	return interval{start: c.start &^ 1, end: c.end | 1}
}

// noteStaggered takes their alignment from the variables that are.
func (p *packer) noteStaggered() {
	for id, address := range p.address {
		if p.Vars[id].Kind != visa.Flag && p.isStaggered(visa.VarID(id), address/p.general.registerBytes) {
			p.Vars[id].Align = p.general.registerBytes
		}
	}
}
