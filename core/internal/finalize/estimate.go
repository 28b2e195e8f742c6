package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// timingOf gives the cycles until the next instruction can start, and until the result of in is there. They are the
// estimates in package gen.
func timingOf(k *visa.Kernel, in *visa.Inst) (issue, latency int32) {
	machine := gen.Inst{Op: in.Op, Math: in.Math, Cond: in.Cond, Message: in.Message, ExecSize: in.ExecSize, Repeat: in.Repeat}
	machine.Dst.File, machine.Dst.Type = in.Dst.File, in.Dst.Type
	issue = int32(machine.IssueCycles(k.Target))
	if in.Op == gen.Send && in.Dst.Var == 0 {
		return issue, issue // nothing waits for a store
	}
	return issue, int32(machine.Latency(k.Target))
}

// cacheLineBytes is the least that a message moves. As in the profile, a line takes lineTurns at the port, unless
// it is of local memory.
const cacheLineBytes, lineTurns = 64, 3

func turnsAtPort(k *visa.Kernel, send *visa.Inst) int32 {
	bytes := (send.Message.DstLen() + int(send.Message.Src1Len)) * k.Target.GRFBytes
	lines := int32((bytes + cacheLineBytes - 1) / cacheLineBytes)
	if send.Access.Memory == visa.LocalMemory {
		return lines
	}
	return lineTurns * lines
}

// EstimateTime gives the cycles of an execution unit that one thread of a kernel accounts for, when the GPU is full.
// It serves to choose between two versions of the same code, before either has run.
//
// It has the three parts of the profile's model: issue, the port to memory that the units of a core share, and stalls, which the
// unit's other threads partly fill. Each block counts by the loops around it, and both arms of a branch count. Addresses
// are not known, so a message is taken to move the fewest cache lines that it could.
func EstimateTime(k *visa.Kernel) (cycles float64) {
	t, f := k.Target, newFlow(k)
	turnCycles := float64(cacheLineBytes*t.XeCore.EUs) / float64(t.XeCore.PortBytes)
	readyAt := make([]int32, len(k.Vars))
	var now int32
	for block, b := range k.Blocks {
		var issued, stalled, turns int32
		for _, in := range b.Insts {
			start := max(now, readyAt[in.Src[0].Var], readyAt[in.Src[1].Var], readyAt[in.Src[2].Var], readyAt[in.Flag])
			issue, latency := timingOf(k, in)
			if written := in.Written(); written != 0 {
				readyAt[written] = start + latency
			}
			if in.Op == gen.Send {
				turns += turnsAtPort(k, in)
			}
			issued += issue
			stalled += start - now
			now = start + issue
		}
		// The conversions keep a product from being fused with a sum, which some machines would round otherwise.
		each := float64(issued) + float64(float64(turns)*turnCycles) + float64(stalled)/float64(t.ThreadsPerEU())
		cycles += float64(float64(f.weight(block)) * each)
	}
	return cycles
}
