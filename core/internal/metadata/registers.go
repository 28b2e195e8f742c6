package metadata

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// largeGRFOptions are the build options that ask Intel's compiler for the large register file.
var largeGRFOptions = []string{"-cl-intel-256-GRF-per-thread", "-ze-intel-256-GRF-per-thread", "-cl-opt-large-register-file", "-ze-opt-large-register-file"}

// An execution unit runs half as many threads when each has twice the registers.
const threadsWithLargeGRF, threadsWithSmallGRF = 4, 8

func asksForLargeGRF(m *ir.Module) bool {
	isOption := func(item *ir.Node) bool { return item != nil && slices.Contains(largeGRFOptions, item.String) }
	root := ir.FindMetadata(m.Metadata, "opencl.compiler.options")
	return root != nil && slices.ContainsFunc(root.Items, func(list *ir.Node) bool { return list != nil && slices.ContainsFunc(list.Items, isOption) })
}

// TargetFor is t in the register mode that a kernel runs in. Its own annotation wins over the options.
func (md *Metadata) TargetFor(kernel *ir.Func, t *target.Target, options Options) *target.Target {
	large := options.LargeGRF
	if i, ok := md.records[kernel.Address]; ok {
		threads := md.Functions[i].Value.AnnotatedThreads()
		large = threads == threadsWithLargeGRF || large && threads != threadsWithSmallGRF
	}
	if large {
		return t.WithLargeGRF()
	}
	return t
}
