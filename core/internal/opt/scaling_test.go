package opt_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
)

// BenchmarkScaling optimizes a kernel that calls n different random functions, at two sizes.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range []struct {
		name  string
		depth int
	}{{"one-block", 0}, {"branches", 2}} {
		for _, n := range []int{10, 100} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					m := callerOfRandomFunctions(n, shape.depth)
					b.StartTimer()
					opt.Inline(m, opt.EveryCall)
					for _, name := range sequence {
						passes[name](m.Funcs[0])
					}
				}
			})
		}
	}
}

func callerOfRandomFunctions(n, depth int) *ir.Module {
	m := &ir.Module{}
	for seed := range uint64(n) {
		m.Funcs = append(m.Funcs, randomKernel(seed%10, 2, depth).Funcs[0])
		m.Funcs[seed].Kernel = false
	}
	kernel := ir.NewFunc("caller", m.Funcs[0].Type)
	kernel.Kernel = true
	b := ir.NewBuilder(kernel.NewBlock(""), kernel.Pos)
	for _, f := range m.Funcs {
		b.Call(f, kernel.Params...)
	}
	b.Emit(ir.OpRet, ir.Void)
	m.Funcs = append(m.Funcs, kernel)
	return m
}
