package paneldata

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Code is a kernel's decoded instructions, whether they were compiled here or read.
type Code struct {
	Target *target.Target
	Kernel *program.Kernel
	Insts  []gen.Inst
	// Notes has one for each instruction.
	Notes []Note
	// Registers counts those that the code touches.
	Registers int

	cycles      []int
	totalCycles int
}

// Note is what is known of an instruction.
type Note struct {
	// Origin is its source line, or 0.
	Origin int32
	// InUse counts the registers that hold a value meanwhile.
	InUse uint16
	// IsSpill says that it is a send that moves a spilled value, either way.
	IsSpill bool
}

// TotalCycles is the estimate for a lone thread.
func (c *Code) TotalCycles() int {
	if c.cycles == nil {
		c.cycles, c.totalCycles = gen.EstimateCycles(c.Target, c.Insts)
	}
	return c.totalCycles
}

func (c *Code) cyclesOf(i int) int {
	c.TotalCycles()
	return c.cycles[i]
}

func (c *Code) bytes() (size int) {
	for i := range c.Insts {
		size += c.Insts[i].Size()
	}
	return size
}

func (c *Code) peak() (registers uint16) {
	for _, note := range c.Notes {
		registers = max(registers, note.InUse)
	}
	return registers
}

func isSend(c *Code, i int) bool  { return c.Insts[i].Op.IsSend() }
func isSpill(c *Code, i int) bool { return c.Notes[i].IsSpill }

func (c *Code) count(is func(*Code, int) bool) (count int) {
	for i := range c.Insts {
		if is(c, i) {
			count++
		}
	}
	return count
}

// Figure is one measure of several kernels.
type Figure struct {
	Name string `json:"name"`
	Help string `json:"help"`
	// Cost says that less is better.
	Cost bool `json:"cost"`
	// Values has an entry for each kernel, which is nil where there is none.
	Values []*float64 `json:"values"`
}

var measures = []struct {
	name, help string
	cost       bool
	of         func(*Code) float64
}{
	{"SIMD width", "The work-items that one hardware thread runs.", false,
		func(c *Code) float64 { return float64(c.Kernel.SIMD) }},
	{"Instructions", "Machine instructions, each counted once.", true,
		func(c *Code) float64 { return float64(len(c.Insts)) }},
	{"Code bytes", "The size of the machine code.", true,
		func(c *Code) float64 { return float64(c.bytes()) }},
	{"Estimated cycles", "For a lone thread that always hits the cache, with loops weighed by their trip counts.", true,
		func(c *Code) float64 { return float64(c.TotalCycles()) }},
	{"Cycles per work-item", "The estimate, divided by the SIMD width.", true,
		func(c *Code) float64 { return float64(c.TotalCycles()) / float64(c.Kernel.SIMD) }},
	{"Messages", "Sends, other than those for spills.", true,
		func(c *Code) float64 { return float64(c.count(isSend) - c.count(isSpill)) }},
	{"Registers used", "The general registers that the code touches.", true,
		func(c *Code) float64 { return float64(c.Registers) }},
	{"Registers of a thread", "The size of its register file. With more, fewer threads run at once.", true,
		func(c *Code) float64 { return float64(c.Kernel.GRFCount) }},
	{"Threads on an EU", "How many an execution unit runs at once with that file.", false,
		func(c *Code) float64 { return float64(c.Target.WithRegisters(c.Kernel.GRFCount).ThreadsPerEU()) }},
	{"Peak pressure", "The most registers in use at once, after any spilling.", true,
		func(c *Code) float64 { return float64(c.peak()) }},
	{"Spills and fills", "Sends that move values between registers and scratch.", true,
		func(c *Code) float64 { return float64(c.count(isSpill)) }},
	{"Scratch bytes", "For each thread: spilled values and private memory.", true,
		func(c *Code) float64 { return float64(c.Kernel.SpillBytes + c.Kernel.PrivateBytes) }},
	{"Local memory bytes", "Shared by a work-group. Local arguments come on top.", true,
		func(c *Code) float64 { return float64(c.Kernel.LocalBytes) }},
}

// Measure gives the value of each figure. It is empty if there is no code.
func Measure(c *Code) []float64 {
	values := []float64{}
	for i := 0; c != nil && i < len(measures); i++ {
		values = append(values, measures[i].of(c))
	}
	return values
}

// Figures sets side by side what [Measure] gave for several kernels.
func Figures(kernels ...[]float64) []Figure {
	figures := make([]Figure, len(measures))
	for i, measure := range measures {
		figures[i] = Figure{measure.name, measure.help, measure.cost, make([]*float64, len(kernels))}
		for j, values := range kernels {
			if i < len(values) {
				figures[i].Values[j] = &values[i]
			}
		}
	}
	return figures
}
