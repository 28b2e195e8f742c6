package finalize

import (
	"sync"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
)

// withRoom is a capacity for n instructions that workarounds and waits will rarely outgrow.
func withRoom(n int) int { return n + n/4 + 16 }

// spareInsts has the memory that some code had before an expansion, for the next one to use.
var spareInsts = sync.Pool{New: func() any { return new([]gen.Inst) }}

// expand replaces each instruction by the sequence that replace appends to out, and moves labels,
// entries and fixups along. A label leads to the start of its instruction's sequence, and an
// instruction with a fixup must come last in its own.
func (code *Code) expand(replace func(out []gen.Inst, i int) []gen.Inst) {
	old := *code
	n := withRoom(len(old.Insts))
	spare := spareInsts.Get().(*[]gen.Inst)
	insts := (*spare)[:0]
	if cap(insts) <= len(old.Insts) {
		insts = make([]gen.Inst, 0, n)
	}
	origins := make([]diag.Pos, 0, n)
	pressures := make([]Pressure, 0, n)
	// start has the new index of each old instruction's sequence.
	start := make([]int32, len(old.Insts)+1)
	for i := range old.Insts {
		insts = replace(insts, i)
		for len(origins) < len(insts) {
			origins = append(origins, old.Origins[i])
			pressures = append(pressures, old.Pressure[i])
		}
		start[i+1] = int32(len(insts))
	}
	for i := range insts {
		if in := &insts[i]; in.Op.IsBranch() {
			in.JIP, in.UIP = start[in.JIP], start[in.UIP]
		}
	}
	for i := range code.Functions {
		code.Functions[i].Inst = int(start[code.Functions[i].Inst])
	}
	for i := range code.Fixups {
		code.Fixups[i].Inst = int(start[code.Fixups[i].Inst+1] - 1)
	}
	code.Insts, code.Origins, code.Pressure = insts, origins, pressures
	code.SecondEntry = int(start[old.SecondEntry])
	code.prologueEnd = int(start[old.prologueEnd])
	*spare = old.Insts
	spareInsts.Put(spare)
}
