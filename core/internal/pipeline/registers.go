package pipeline

import (
	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// This file chooses the size of a kernel's register file, on a GPU that has a choice. The fewer registers a
// thread has, the more threads run at once. So the search for a width starts from the usual size, takes a larger one
// only in place of spilling, and where the file comes in steps gives back at the end what the code does not use.

var shrinkRegisters = &Pass{
	Name: "shrink-registers", Doc: "Takes the smallest register file that holds the kernel, where the GPU has a choice.",
	Do: func(w *Work) bool {
		if !w.kernel.choosesRegisters || w.gaveUp != "" {
			return false
		}
		payload := 0
		if s := w.info.Stage; s != nil {
			payload = s.ConstantStart + s.ConstantRegisters + s.InputRegisters(w.code.Target)
		}
		changed := finalize.Shrink(w.code, w.allocation, payload)
		w.info.GRFCount = w.code.Target.GRFCount
		return changed
	},
}

// takeRegisters gives k its target, with the registers that it is asked to have, if any.
func (k *Kernel) takeRegisters(t *target.Target, asked int) {
	k.target, k.choosesRegisters = t, asked == 0 && t.HasVariableRegisters()
	if asked != 0 {
		k.target = t.WithRegisters(asked)
	}
	k.start = k.target
}

// attemptLast compiles a kernel at a width that is not to be given up. Where the file comes in steps, it spills only in
// the largest that it may have. To double the file halves the threads, which a few spills are not worth.
func (u *Unit) attemptLast(k *Kernel, simd int) {
	files := k.registerFiles(u, simd)
	planFor := func(i int) plan { return plan{simd, files[i], !k.choosesRegisters || i == len(files)-1} }
	demand := 0
	for i, t := range files[:len(files)-1] {
		if demand >= t.GRFCount {
			continue
		}
		rival := planFor(i + 1)
		w := u.attempt(k, planFor(i), &rival)
		if w.gaveUp == "" {
			return
		}
		demand = w.allocation.Demand
	}
	u.attempt(k, planFor(len(files)-1), nil)
}

// registerFiles lists those to try in turn. A larger one is of no use if the required work-group is then too large.
func (k *Kernel) registerFiles(u *Unit, simd int) []*target.Target {
	files := []*target.Target{k.start}
	if !k.choosesRegisters && !k.mayDouble {
		return files
	}
	var group [3]int
	if k.Func != nil {
		group = u.Metadata().Entry(k.Func).GroupSize
	} else {
		_, info := k.Generate(simd)
		group, simd = info.RequiredGroupSize, info.SIMD
	}
	for _, count := range k.start.RegisterCounts() {
		if t := k.start.WithRegisters(count); count > k.start.GRFCount && holdsGroup(t, simd, group) {
			files = append(files, t)
		}
	}
	return files
}
