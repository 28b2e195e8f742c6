package stage

import (
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// survey is what the layout of the payload and of the entries depends on.
type survey struct {
	calls [ir.NumIntrinsics]bool
	usage map[graphics.Usage]bool
	// The slots of an input vertex that are read at constant places lie from firstRead up to endRead.
	firstRead, endRead int
	// readsIndirectly and writesIndirectly say that a place is computed.
	readsIndirectly, writesIndirectly bool
	// endWritten bounds the slots of an output vertex, and writesEarly says that not all writes are in the last block.
	endWritten  int
	writesEarly bool
	// readsSecondSlot marks each URBRead of which more than the first four dwords may be used.
	readsSecondSlot map[*ir.Value]bool
	// runtimeRegisters is the size of the driver's constants.
	runtimeRegisters int
}

func (s *survey) findWideReads(f *ir.Func) {
	s.readsSecondSlot = map[*ir.Value]bool{}
	for v := range f.Instructions {
		isInFirstSlot := v.Op == ir.OpExtractElement && v.Args[1].Op == ir.OpConst && v.Args[1].Imm < 4
		for _, arg := range v.Args {
			if arg.IsIntrinsic(ir.URBRead) && !isInFirstSlot {
				s.readsSecondSlot[arg] = true
			}
		}
	}
}

func (s *survey) slotsRead(read *ir.Value) int {
	if s.readsSecondSlot[read] {
		return 2
	}
	return 1
}

func (l *vertices) takeSurvey() {
	l.findWideReads(l.f)
	l.usage = map[graphics.Usage]bool{}
	l.firstRead = maxEntrySlots
	in, out := l.settings.InputHeader, l.settings.OutputHeader
	read := func(vertex, slot *ir.Value, first, count int) {
		if vertex.Op != ir.OpConst || slot.Op != ir.OpConst {
			l.readsIndirectly = true
		}
		if slot.Op == ir.OpConst {
			first += int(min(slot.Imm, maxEntrySlots))
			l.firstRead, l.endRead = min(l.firstRead, first), max(l.endRead, first+count)
		}
	}
	write := func(v, slot *ir.Value, first, count int) {
		if slot.Op == ir.OpConst {
			l.endWritten = max(l.endWritten, first+int(min(slot.Imm, maxEntrySlots))+count)
		} else {
			l.writesIndirectly = true
		}
		if v.Block != l.exit {
			l.writesEarly = true
		}
	}
	for v := range l.f.Instructions {
		if v.Op != ir.OpIntrinsic {
			continue
		}
		l.calls[v.Intrinsic()] = true
		switch v.Intrinsic() {
		case ir.InputComponent, ir.InputAttribute:
			if v.IsIntrinsic(ir.InputAttribute) && v.Args[0].Op != ir.OpConst {
				l.readsIndirectly = true
				break
			}
			first, _ := inputComponents(v)
			l.State.Inputs = append(l.State.Inputs, program.Varying(first/4))
		case ir.SystemValue:
			l.usage[graphics.Usage(constantOperand(v, 0, "usage"))] = true
		case ir.RuntimeValue:
			l.runtimeRegisters = max(l.runtimeRegisters, l.registersFor((constantOperand(v, 0, "index")+1)*dword))
		case ir.URBRead:
			read(v.Args[0], v.Args[1], 0, l.slotsRead(v))
		case ir.HullInput, ir.GeometryInput:
			read(v.Args[0], v.Args[1], in, 1)
		case ir.Output, ir.GeometryOutput:
			if constantOperand(v, 4, "type") == int(graphics.Attribute) {
				write(v, v.Args[5], out, 1)
			} else {
				write(v, int32Const(0), 0, 0)
			}
		case ir.URBWrite:
			if mask := v.Args[1]; l.State.Kind == program.Geometry {
				l.endWritten = max(l.endWritten, out+l.settings.PointAttributes)
			} else if mask.Op == ir.OpConst && mask.Imm&0xF0 == 0 {
				write(v, v.Args[0], 0, 1)
			} else {
				write(v, v.Args[0], 0, 2)
			}
		}
	}
}
