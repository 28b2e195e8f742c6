package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// interval is the stretch of the code in which a variable owns its register.
//
// It has no holes. A value that one arm of a branch does not need
// must still survive that arm, for the channels parked at the other; and a value that leaves a loop
// must survive the iterations that other channels have yet to run. So an interval runs from the
// first mention to the last, and takes in the whole of each loop that it enters or leaves. It follows that
// no write ends a live range, which is as it must be: a masked or predicated one leaves some of the old value.
type interval struct {
	// start and end are both included. A variable that is never mentioned has end 0.
	start, end            point
	firstBlock, lastBlock int32
}

func (iv *interval) used() bool { return iv.end > 0 }

// isLocal reports whether one block has all the mentions.
func (iv *interval) isLocal() bool { return iv.firstBlock == iv.lastBlock }

func (iv *interval) mention(block int, at point) {
	if !iv.used() {
		iv.start, iv.firstBlock = at, int32(block)
	}
	iv.start, iv.end = min(iv.start, at), max(iv.end, at, 1) // an end of 0 would mean unused
	iv.lastBlock = int32(block)
}

// liveIntervals is indexed by variable.
func liveIntervals(k *visa.Kernel, f *flow) []interval {
	intervals := make([]interval, len(k.Vars))
	for block, b := range k.Blocks {
		for i, in := range b.Insts {
			read := f.start[block] + 2*point(i)
			for s := range in.Src {
				src := &in.Src[s]
				if src.Var == 0 {
					continue
				}
				if !intervals[src.Var].used() && k.Vars[src.Var].Kind == visa.Fixed {
					// An input is live from the start of the thread.
					intervals[src.Var].mention(0, 0)
				}
				intervals[src.Var].mention(block, neededUntil(k, in, s+1, read))
			}
			intervals[in.Flag].mention(block, read+1)
			intervals[in.Dst.Var].mention(block, read+1)
		}
	}
	intervals[0] = interval{} // it has collected the operands that are no variable
	for i := range intervals {
		intervals[i].extendOverLoops(f)
	}
	return intervals
}

// neededUntil is the point at which an instruction that reads at the given one is done with operand i.
func neededUntil(k *visa.Kernel, in *visa.Inst, i int, read point) point {
	if i == 0 || isEarlyClobbered(k, in, in.Operand(i)) {
		return read + 1
	}
	return read
}

func (iv *interval) extendOverLoops(f *flow) {
	if iv.isLocal() {
		return
	}
	if left := f.outermostWithout(int(iv.firstBlock), int(iv.lastBlock)); left != nil {
		iv.start = f.start[left.head]
	}
	if entered := f.outermostWithout(int(iv.lastBlock), int(iv.firstBlock)); entered != nil {
		iv.end = f.start[entered.tail+1] - 1
	}
}

// isEarlyClobbered reports whether in may write before it has read all of src, which therefore must not
// share a register with the destination.
func isEarlyClobbered(k *visa.Kernel, in *visa.Inst, src *visa.Operand) bool {
	switch {
	case in.Op.IsSystolic():
		// It writes each row before it has read the next (Mesa's brw_inst_has_source_and_destination_hazard).
		return true
	case in.Op == gen.Send:
		return keepsReplyApart(k.Target, in)
	case in.Dst.File != gen.GRF || in.ExecSize == 1:
		return false
	case src.File != gen.GRF:
		return true
	}
	// An instruction that spans two registers runs as two halves, and the first must not overwrite what the
	// second reads (IGC's HWConformity::avoidInstDstSrcOverlap).
	return !runsInOnePass(k, in, src) && !coincidesOrIsDisjoint(k, src, &in.Dst)
}

// runsInOnePass reports whether in's destination and src each fit in a register. Bytes are computed as words,
// so even those of one register may run as two halves.
func runsInOnePass(k *visa.Kernel, in *visa.Inst, src *visa.Operand) bool {
	grf, n := k.Target.GRFBytes, int(in.ExecSize)
	return 2*n <= grf && registersIn(in.Dst.Span(n), grf) == 1 && registersIn(src.Span(n), grf) == 1
}

// coincidesOrIsDisjoint reports whether two operands can only overlap exactly, channel for channel.
func coincidesOrIsDisjoint(k *visa.Kernel, src, dst *visa.Operand) bool {
	pair := int32(2 * k.Target.GRFBytes)
	startsPair := func(o *visa.Operand) bool { return k.Vars[o.Var].Align == pair && o.Offset%pair == 0 }
	return startsPair(src) && startsPair(dst) && src.Region.W == 1 && src.ByteStride() == dst.ByteStride()
}

// keepsReplyApart reports whether a send must not write over its payloads: the workaround send-overlap forbids
// it, or uniform-a64-high may repeat the send.
func keepsReplyApart(t *target.Target, send *visa.Inst) bool {
	return t.Needs(target.SendOverlap) || needsA64Loop(t, send.Message, send.ExecSize)
}

// registersIn counts the registers that a span of a register-aligned variable touches.
func registersIn(s gen.Span, grfBytes int) int { return (s.End-1)/grfBytes - s.Start/grfBytes + 1 }
