package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Each function is allocated on its own, callees first, from the lowest register that is not shared.
// A call may overwrite the flags, and all registers below its callee's Clobbers. So a variable that
// is live across a call, if only for a parked channel, must lie above them.
//
// A subroutine clobbers just what it and its callees use, and its callers keep their values in the
// registers that are left. Its spills and private memory have fixed places, since it never runs twice
// at once. A stack function clobbers everything, so its callers save what is live, as spills. Its
// frame, spills and then private memory, is on a stack that grows towards the end of scratch:
//
//	fixed spills | fixed private memory | frame | frame | ...
//	                                            ↑ fp    ↑ sp

// RecursionBytes is the stack that each work-item gets for recursion, if scratch has room.
const RecursionBytes = 16 << 10

// Function is where a function starts in its kernel's code.
type Function struct {
	Name    string
	Inst    int
	OnStack bool
	// SpillBytes come before its private variables: in its frame if it is on the stack, and otherwise in scratch.
	SpillBytes int
}

// allocateWithFunctions is Allocate for a kernel that makes calls.
func allocateWithFunctions(k *visa.Kernel, allowed Remedies) (*Allocation, bool) {
	parts := map[*visa.Kernel]*Allocation{}
	demand, spilled := 0, false
	withheld := dummyDpasRegisters(k)
	allowed.Reorder = false // the code for frames must stay where it is put
	for _, part := range append(slices.Clip(k.Linkage.Functions), k) {
		a := &Allocation{withheld: withheld}
		callees := calleesOf(part)
		// A function's fixed spills follow those of the subroutines that it calls.
		for _, callee := range callees {
			if !callee.OnStack {
				a.SpillBytes = max(a.SpillBytes, parts[callee].SpillBytes)
			}
		}
		addFrameCode(part, len(callees) > 0)
		a.SpillBytes = saveAcrossCalls(part, a.SpillBytes)
		_, fits := allocate(part, a, allowed)
		demand = max(demand, a.Demand)
		spilled = spilled || a.Spilled
		if !fits {
			return &Allocation{Demand: demand, Rewrote: true}, false
		}
		parts[part] = a
		part.Clobbers = registersBelow(part, a, callees)
	}
	whole := parts[k]
	whole.Demand, whole.Spilled, whole.Rewrote = demand, spilled, true
	for _, f := range k.Linkage.Functions {
		whole.functions = append(whole.functions, parts[f])
		if !f.OnStack {
			// Its private memory comes after all the fixed spills.
			parts[f].SpillBytes = whole.SpillBytes
		}
	}
	return whole, true
}

// calleesOf has an entry for each call in k.
func calleesOf(k *visa.Kernel) (callees []*visa.Kernel) {
	for _, b := range k.Blocks {
		for _, in := range b.Insts {
			if in.Op == gen.Call {
				callees = append(callees, k.Callee(in))
			}
		}
	}
	return callees
}

func clobbers(callee *visa.Kernel) int {
	if callee.OnStack {
		return callee.Target.GRFCount
	}
	return callee.Clobbers
}

// registersBelow is an even bound on the registers that k and its callees use.
func registersBelow(k *visa.Kernel, a *Allocation, callees []*visa.Kernel) (count int) {
	for id, address := range a.Address {
		if v := &k.Vars[id]; v.Kind != visa.Flag {
			count = max(count, registersFor(k, address+v.Size))
		}
	}
	for _, callee := range callees {
		count = max(count, clobbers(callee))
	}
	// A variable that was spilled whole may be larger than the file.
	return min(count+count%2, k.Target.GRFCount)
}

// lowestRegisters gives for each variable the first register that it may have.
func lowestRegisters(k *visa.Kernel, intervals []interval) []int {
	lowest := make([]int, len(k.Vars))
	if k.Linkage == nil {
		return lowest
	}
	// These have the point of each call, and the registers that it destroys.
	var points []point
	var clobbered []int
	eachCall(k, func(index int32, registers int) {
		points = append(points, 2*index)
		clobbered = append(clobbered, registers)
	})
	for id, iv := range intervals {
		if kind := k.Vars[id].Kind; kind == visa.Flag || kind == visa.Fixed {
			continue
		}
		lowest[id] = k.Linkage.SharedRegisters
		for i, _ := slices.BinarySearch(points, iv.start); i < len(points) && points[i] < iv.end; i++ {
			lowest[id] = max(lowest[id], clobbered[i])
		}
	}
	return lowest
}

// eachCall visits the calls of k, with the index of each among the instructions, and the registers that it destroys.
func eachCall(k *visa.Kernel, visit func(index int32, clobbered int)) {
	if k.Linkage == nil {
		return
	}
	var index int32
	for _, b := range k.Blocks {
		for _, in := range b.Insts {
			if in.Op == gen.Call {
				visit(index, clobbers(k.Callee(in)))
			}
			index++
		}
	}
}

// saveAcrossCalls spills what is live where a call leaves no register, and returns the new total of bytes.
func saveAcrossCalls(k *visa.Kernel, used int) int {
	l := newLiveness(k)
	excess := make([]int32, l.count())
	for i := range excess {
		excess[i] = -endless
	}
	eachCall(k, func(index int32, clobbered int) {
		if clobbered == k.Target.GRFCount {
			excess[index] = endless
		}
	})
	used, _ = spill(chooseSpills(l, excess, true), used)
	return used
}

// machineCall completes a call or a return. Until appendFunctions, a call's label is the index of its callee.
func (e *emitter) machineCall(out *gen.Inst, in *visa.Inst) {
	if in.Op == gen.Ret {
		out.Src[0] = e.operand(in.Src[0])
		out.Src[0].Region = gen.Scalar
		return
	}
	out.Dst, out.JIP = e.operand(in.Dst), in.Target
	out.Dst.Region = gen.Region{H: 1}
}

// appendFunctions puts the code of k's functions after its own, and aims the calls at them.
func appendFunctions(code *Code, k *visa.Kernel, a *Allocation) {
	frames := map[*visa.Kernel]int{}
	for i, f := range k.Linkage.Functions {
		start := len(code.Insts)
		part := emit(f, a.functions[i])
		code.Functions = append(code.Functions, Function{f.Name, start, f.OnStack, part.SpillBytes})
		for _, in := range part.Insts {
			if in.Op != gen.Call && in.NumLabels() > 0 {
				in.JIP += int32(start)
			}
			if in.NumLabels() > 1 {
				in.UIP += int32(start)
			}
			code.Insts = append(code.Insts, in)
		}
		for _, fixup := range part.Fixups {
			code.Fixups = append(code.Fixups, Fixup{start + fixup.Inst, fixup.Fixup})
		}
		code.Origins = append(code.Origins, part.Origins...)
		code.Pressure = append(code.Pressure, part.Pressure...)
		if f.OnStack {
			frames[f] = part.SpillBytes + f.PrivateBytes
		}
	}
	for i := range code.Insts {
		if in := &code.Insts[i]; in.Op == gen.Call {
			in.JIP = int32(code.Functions[in.JIP].Inst)
		}
	}
	code.StackBytes = stackBytes(k, frames, k.Target.ScratchBytes-code.SpillBytes-k.Linkage.FixedPrivateBytes)
}

// stackBytes is what the deepest chain of calls needs, and more, of what is free, if a chain can be endless.
func stackBytes(k *visa.Kernel, frames map[*visa.Kernel]int, free int) (need int) {
	chains, recursive := map[*visa.Kernel]int{}, false
	for _, f := range k.Linkage.Functions {
		var below int
		for _, callee := range calleesOf(f) {
			chain, known := chains[callee]
			below = max(below, chain)
			recursive = recursive || !known // callees come first, but for those in a cycle
		}
		chains[f] = frames[f] + below
		need = max(need, chains[f])
	}
	if recursive {
		need = max(need, min(need+RecursionBytes*k.SIMD, free))
	}
	return need
}
