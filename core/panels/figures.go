package panels

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// figure is one measure of several kernels.
type figure struct {
	Name string `json:"name"`
	Help string `json:"help"`
	// Cost says that less is better.
	Cost bool `json:"cost"`
	// Values has an entry for each kernel, which is nil where there is none.
	Values []*float64 `json:"values"`
}

// measured is a kernel with what is found by going through its instructions.
type measured struct {
	*pipeline.Kernel
	cycles                          []int
	totalCycles, codeBytes          int
	messages, spillMoves, peakInUse int
}

func measure(t *target.Target, k *pipeline.Kernel) *measured {
	if k == nil {
		return nil
	}
	m := &measured{Kernel: k}
	m.cycles, m.totalCycles = gen.EstimateCycles(t, k.Finished.Insts)
	for i := range k.Finished.Insts {
		in := &k.Finished.Insts[i]
		m.codeBytes += in.Size()
		m.peakInUse = max(m.peakInUse, int(k.Finished.Pressure[i].InUse))
		if isSpill(k, i) {
			m.spillMoves++
		} else if in.Op.IsSend() {
			m.messages++
		}
	}
	return m
}

var measures = []struct {
	name, help string
	cost       bool
	of         func(*measured) float64
}{
	{"SIMD width", "The work-items that one hardware thread runs.", false,
		func(m *measured) float64 { return float64(m.SIMD) }},
	{"Instructions", "Machine instructions, each counted once.", true,
		func(m *measured) float64 { return float64(len(m.Finished.Insts)) }},
	{"Code bytes", "The size of the machine code.", true,
		func(m *measured) float64 { return float64(m.codeBytes) }},
	{"Estimated cycles", "For a lone thread that runs each instruction once, with every access a cache hit.", true,
		func(m *measured) float64 { return float64(m.totalCycles) }},
	{"Cycles per work-item", "The estimate, divided by the SIMD width.", true,
		func(m *measured) float64 { return float64(m.totalCycles) / float64(m.SIMD) }},
	{"Messages", "Sends, other than those for spills.", true,
		func(m *measured) float64 { return float64(m.messages) }},
	{"Registers used", "The general registers that the code touches.", true,
		func(m *measured) float64 { return float64(m.Finished.Registers) }},
	{"Peak pressure", "The most registers in use at once, after any spilling.", true,
		func(m *measured) float64 { return float64(m.peakInUse) }},
	{"Spills and fills", "Sends that move values between registers and scratch.", true,
		func(m *measured) float64 { return float64(m.spillMoves) }},
	{"Scratch bytes", "For each thread: spilled values and private memory.", true,
		func(m *measured) float64 { return float64(m.SpillBytes + m.PrivateBytes) }},
	{"Local memory bytes", "Shared by a work-group. Local arguments come on top.", true,
		func(m *measured) float64 { return float64(m.LocalBytes) }},
}

func figuresOf(kernels ...*measured) []figure {
	figures := make([]figure, len(measures))
	for i, measure := range measures {
		figures[i] = figure{measure.name, measure.help, measure.cost, make([]*float64, len(kernels))}
		for j, k := range kernels {
			if k != nil {
				value := measure.of(k)
				figures[i].Values[j] = &value
			}
		}
	}
	return figures
}
