package pipeline

import (
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Figures describes a kernel together with its functions. Operations are counted in the lowered IR,
// once each, so that the counts do not depend on the SIMD width.
type Figures struct {
	// BindingTableBitmap has a bit for each of the first 32 entries that the kernel uses.
	BindingTableBitmap uint32
	// StatelessAccesses counts the loads, stores and atomics that go by a 64-bit address.
	StatelessAccesses int
	Atomics, Barriers int
	// Cycles is gen.EstimateCycles of the code.
	Cycles int
}

// Figures measures the kernel.
func (k *Kernel) Figures() (f Figures) {
	for _, binding := range k.BindingTable {
		f.BindingTableBitmap |= 1 << binding.Index
	}
	for v := range k.Reach {
		isAtomic := v.IsIntrinsic(ir.SurfaceAtomic) || v.IsIntrinsic(ir.SurfaceCmpXchg)
		if isAtomic {
			f.Atomics++
		}
		if (isAtomic || v.IsIntrinsic(ir.SurfaceLoad) || v.IsIntrinsic(ir.SurfaceStore)) && v.Surface() == ir.FlatSurface {
			f.StatelessAccesses++
		}
		if access, scattered := v.ScatteredAccess(); scattered {
			f.countScattered(access)
		}
		if v.IsIntrinsic(ir.Barrier) {
			f.Barriers++
		}
	}
	if k.Text != nil {
		f.countMessages(k)
	}
	_, f.Cycles = gen.EstimateCycles(k.target, k.Finished.Insts)
	return f
}

// SourceLine says that debug info puts the instructions from Inst up to the next SourceLine on a
// line of a file. Line is 0 where it says nothing.
type SourceLine struct {
	Inst int
	File string
	Line int
}

// SourceLines is empty unless the IR has debug info.
func (k *Kernel) SourceLines() (lines []SourceLine) {
	var last ir.Origin
	for i, pos := range k.Finished.Origins {
		if origin := k.debugInfo[pos.Line]; origin.File != last.File || origin.Line != last.Line {
			lines, last = append(lines, SourceLine{i, origin.File, origin.Line}), origin
		}
	}
	return lines
}

// appendSourceLine adds a line's name to the comment that starts at b[start].
func appendSourceLine(b []byte, start int, line SourceLine) []byte {
	if line.Line == 0 {
		return b
	}
	if len(b) > start {
		b = append(b, "; "...)
	}
	return strconv.AppendInt(append(appendName(b, line.File), ':'), int64(line.Line), 10)
}
