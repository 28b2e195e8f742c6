package metadata

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// RegistersAskedFor is the size of register file that a kernel is told to have, or 0. Its own annotation, which gives
// the threads of an execution unit, wins over the options.
func (md *Metadata) RegistersAskedFor(kernel *ir.Func, t *target.Target, options Options) (count int) {
	isRegular := md.namesKernel(option.SetsRegularKernel, kernel)
	if options.LargeGRF && !isRegular || md.namesKernel(option.SetsLargeKernel, kernel) {
		count = target.LargeGRFCount
	}
	if i, ok := md.records[kernel.Address]; ok {
		for _, mode := range t.Modes {
			if mode.Threads == md.Functions[i].Value.AnnotatedThreads() {
				count = mode.GRFCount
			}
		}
	}
	return count
}

// MayDoubleRegisters reports whether the compiler is free to give a kernel the large register file. That halves the
// largest work-group that it can be launched with. So the kernel must require its size, or an option must allow it.
func (md *Metadata) MayDoubleRegisters(kernel *ir.Func, t *target.Target, options Options) bool {
	build := option.Build{Options: md.buildOptions}
	isRegular := build.Sets(option.SetsRegularGRF) || md.namesKernel(option.SetsRegularKernel, kernel)
	if isRegular || md.RegistersAskedFor(kernel, t, options) != 0 {
		return false
	}
	return build.Sets(option.SetsAutoGRF) || md.Entry(kernel).GroupSize != [3]int{}
}
