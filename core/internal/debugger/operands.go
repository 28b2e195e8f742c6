package debugger

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// undefined stands for a value with bits that were never written.
const undefined = "?"

// maxDataRows bounds the rows for one operand of a message. The registers show the rest.
const maxDataRows = 8

// effects gathers the rows of one instruction: its sources before it runs, and its results after.
type effects struct {
	*Debugger
	issue    sim.Issue
	operands []sim.Operand
	width    int

	sources, results []Row
	accesses         []access
}

// access is a [sim.Access] with the bytes that it left in memory.
type access struct {
	sim.Access
	data, undefined []byte
	// undefinedBefore is the shadow of Before.
	undefinedBefore []byte
}

func (d *Debugger) beginEffects(e *sim.Issue, width int) *effects {
	x := &effects{Debugger: d, issue: *e, operands: e.Operands(), width: width}
	x.results = x.resultRows()
	for s, o := range x.operands[1:] {
		role := "src" + strconv.Itoa(s)
		switch {
		case !o.Exists():
		case e.HasElements() && s < e.Inst.NumSources():
			x.sources = append(x.sources, Row{Role: role, Name: x.spell(gen.PartSrc, s), Cells: x.elements(o), Read: e.Enabled})
		case e.HasElements(): // mac and mach also read the accumulator
			x.sources = append(x.sources, Row{Role: role, Name: "acc0", Cells: x.elements(o), Read: e.Enabled})
		case e.Request != nil && s < len(e.Inst.Src) && e.Inst.Src[s].File == gen.GRF:
			x.sources = append(x.sources, x.dataRows(role, o, &e.Inst.Src[s], s == 0)...)
		}
	}
	return x
}

// spell gives an operand as the listing has it, without any modifier, since its row has the register's own values.
func (x *effects) spell(kind gen.PartKind, index int) string {
	text, parts := gen.Parts(x.run.Target, x.issue.Inst)
	for _, part := range parts {
		if part.Kind == kind && part.Index == index {
			return text[part.From:part.To]
		}
	}
	return ""
}

func format(t gen.Type, value uint64, defined bool) string {
	scalar, exists := sim.ScalarType(t)
	switch {
	case !defined:
		return undefined
	case !exists:
		return fmt.Sprintf("%#x", value)
	}
	return scalar.Format(value & (1<<(8*scalar.Size()) - 1))
}

func (x *effects) elements(o sim.Operand) []string {
	in, cells := x.issue.Inst, make([]string, x.width)
	for i := range int(in.ExecSize) {
		value, defined := o.Element(i)
		cells[int(in.Channel)+i] = format(o.Type, value, defined)
	}
	return cells
}

// dataRows shows the registers of a message that has a dword for each lane and component, such as the sampler's.
func (x *effects) dataRows(role string, o sim.Operand, first *gen.Operand, mayHaveHeader bool) (rows []Row) {
	in, r, grf := x.issue.Inst, x.issue.Request, x.run.Target.GRFBytes
	typ, start := gen.F, 0
	switch {
	case r.Kind == gen.MsgTyped:
		typ = gen.UD
	case r.Kind != gen.MsgSample && r.Kind != gen.MsgRenderTarget && r.Kind != gen.MsgURB || r.HalfReturn || r.Replicated:
		return nil
	}
	if r.Kind == gen.MsgURB && mayHaveHeader { // the handles
		typ = gen.UD
	}
	if r.Header && mayHaveHeader {
		start = grf
		if r.Kind == gen.MsgRenderTarget {
			start = gen.TargetHeaderRegisters * grf
		}
	}
	lanes := min(r.Lanes, int(in.ExecSize))
	for at, pitch := start, max(4*r.Lanes, grf); at+4*lanes <= o.Size() && len(rows) < maxDataRows; at += pitch {
		row := Row{Role: role, Name: fmt.Sprintf("r%d:%s", int(first.Reg)+at/grf, typ), Cells: make([]string, x.width)}
		for lane := range lanes {
			value, defined := o.Bytes(at+4*lane, 4)
			row.Cells[int(in.Channel)+lane] = format(typ, value, defined)
		}
		row.Read = x.issue.Enabled
		rows = append(rows, row)
	}
	return rows
}

// resultRows has what the instruction's destination and flag hold at the time of the call.
func (x *effects) resultRows() (rows []Row) {
	e, dst := &x.issue, x.operands[0]
	switch {
	case !dst.Exists():
	case e.HasElements():
		rows = append(rows, Row{Role: "dst", Name: x.spell(gen.PartDst, 0), Cells: x.elements(dst)})
	case e.Request != nil:
		rows = x.dataRows("dst", dst, &e.Inst.Dst, false)
	}
	if setsFlag(e.Inst) {
		rows = append(rows, Row{Role: "sets", Name: flagName(e.Inst.Flag), Cells: flagCells(e.Thread, e.Inst.Flag, x.width)})
	}
	for i := range rows {
		rows[i].Read, rows[i].Written = 0, e.Enabled
	}
	return rows
}

func (x *effects) add(a *sim.Access) {
	end := min(a.Offset+a.Size, len(a.Block.Data))
	kept := access{Access: *a, data: slices.Clone(a.Block.Data[a.Offset:end])}
	kept.Before = slices.Clone(a.Before)
	kept.undefined = a.Issue.Thread.Unknown(a.Block, a.Offset, end-a.Offset)
	x.accesses = append(x.accesses, kept)
}

// noteResults must be called just after the instruction has run.
func (x *effects) noteResults(hasRun bool) {
	before := x.results
	x.results = nil
	// A thread that has ended may have left its registers to the next.
	if !hasRun || x.issue.Inst.Options.Has(gen.EOT) {
		return
	}
	x.results = x.resultRows()
	for i := range x.results {
		x.results[i].Before = before[i].Cells
	}
}

// noteOverwritten must be called before the instruction runs once more.
func (x *effects) noteOverwritten(t sim.Thread) {
	for i := range x.accesses {
		a := &x.accesses[i]
		a.undefinedBefore = t.Unknown(a.Block, a.Offset, len(a.Before))
	}
}

func (x *effects) rows() []Row {
	return append([]Row{}, slices.Concat(x.sources, x.accessRows(), x.results)...)
}

var accessRoles = [...]string{sim.Load: "loads", sim.Store: "stores", sim.Atomic: "leaves"}

// accessRows has the offset of each channel's access, and then its data.
func (x *effects) accessRows() (rows []Row) {
	if len(x.accesses) == 0 {
		return nil
	}
	first := &x.accesses[0]
	name, role := x.run.NameOf(first.Block), accessRoles[first.Kind]
	if first.Channel < 0 {
		size := 0
		for _, a := range x.accesses {
			size += a.Size
		}
		text := fmt.Sprintf("%d bytes from byte %d on, for the whole thread", size, first.Offset)
		return []Row{{Role: role, Name: name, Cells: []string{}, Text: text}}
	}
	rows = []Row{{Role: "byte", Name: name, Cells: make([]string, x.width)}}
	// filled counts the rows of data that each channel has.
	filled := make([]int, x.width)
	for _, a := range x.accesses {
		if a.Channel >= x.width {
			continue
		}
		if offset := &rows[0].Cells[a.Channel]; *offset == "" {
			*offset = strconv.Itoa(a.Offset)
			if a.Block != first.Block {
				*offset = x.run.NameOf(a.Block) + "+" + *offset
			}
			rows[0].Read |= 1 << a.Channel
		}
		typ := x.typeOf(a.Block, a.Size)
		for at := 0; at+typ.Size() <= len(a.data) && filled[a.Channel] < maxDataRows; at += typ.Size() {
			filled[a.Channel]++
			if filled[a.Channel] == len(rows) {
				rows = append(rows, Row{Role: role, Name: typ.String(), Cells: make([]string, x.width)})
			}
			row := &rows[filled[a.Channel]]
			row.Cells[a.Channel] = formatMemory(typ, a.data, a.undefined, at)
			if a.Kind == sim.Load {
				row.Read |= 1 << a.Channel
				continue
			}
			if row.Before == nil {
				row.Before = make([]string, x.width)
			}
			row.Written |= 1 << a.Channel
			row.Before[a.Channel] = formatMemory(typ, a.Before, a.undefinedBefore, at)
		}
	}
	return rows
}

func formatMemory(t launch.Type, data, shadow []byte, at int) string {
	if shadow != nil && t.Bits(shadow[at:], 0) != 0 {
		return undefined
	}
	return t.Format(t.Bits(data[at:], 0))
}
