package debugger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// RegistersView asks for the general registers.
type RegistersView struct {
	// Type is "hex", or one of a launch's. If it is empty, each register gets the type that the code last used for it.
	Type string `json:"type,omitempty"`
}

// Register is a general one that has been written, or is about to be.
type Register struct {
	Number int      `json:"number"`
	Type   string   `json:"type"`
	Cells  []string `json:"cells"`
	// Read and Written list the cells that the instruction does that to.
	Read    []int `json:"read,omitempty"`
	Written []int `json:"written,omitempty"`
}

// hex is the type of a view that shows dwords as their bits.
const hex = "hex"

// viewType reads the type of a view. It gives false if there is none of that name.
func viewType(name string) (launch.Type, bool) {
	if name == hex {
		return launch.UInt, true
	}
	return launch.LookupType(name)
}

func formatCell(typeName string, t launch.Type, data, shadow []byte, at int) string {
	text := formatMemory(t, data, shadow, at)
	if typeName == hex && text != undefined {
		return fmt.Sprintf("%08x", t.Bits(data[at:], 0))
	}
	return text
}

func (d *Debugger) registers(e *sim.Issue, view *RegistersView) []Register {
	if view == nil {
		return nil
	}
	grf := d.run.Target.GRFBytes
	data, shadow := e.Thread.Registers()
	types := d.registerTypes(e)
	read, written := make([]bool, len(data)), make([]bool, len(data))
	for i, o := range e.Operands() {
		touched := read
		if i == 0 {
			touched = written
		}
		for _, span := range o.Touched(e.HasElements()) {
			for at := span.Start; at < span.End; at++ {
				touched[at] = true
			}
		}
	}
	list := []Register{}
	for number := range len(data) / grf {
		start := number * grf
		isInUse := slices.Min(shadow[start:][:grf]) != 0xFF || slices.Contains(written[start:][:grf], true)
		if !isInUse {
			continue
		}
		r := Register{Number: number, Type: view.Type}
		t, isChosen := viewType(view.Type)
		if !isChosen {
			r.Type = cmp.Or(types[number], hex)
			t, _ = viewType(r.Type)
		}
		for at := start; at < start+grf; at += t.Size() {
			if slices.Contains(read[at:][:t.Size()], true) {
				r.Read = append(r.Read, len(r.Cells))
			}
			if slices.Contains(written[at:][:t.Size()], true) {
				r.Written = append(r.Written, len(r.Cells))
			}
			r.Cells = append(r.Cells, formatCell(r.Type, t, data, shadow, at))
		}
		list = append(list, r)
	}
	return list
}

// registerTypes gives each register the type of the nearest operand in it, up to the present instruction in the
// listing. A message has no types, so its reply takes that of the next operand there, as does what a loop carries.
func (d *Debugger) registerTypes(e *sim.Issue) []string {
	target := d.run.Target
	types := make([]string, d.run.Kernel.GRFCount)
	for index := range d.run.Code {
		in := &d.run.Code[index]
		note := func(o *gen.Operand, span gen.Span) {
			scalar, isTyped := sim.ScalarType(o.Type)
			if o.File != gen.GRF || span.End <= span.Start {
				return
			}
			first, last := span.Registers(target)
			for r := max(first, 0); r <= min(last, len(types)-1); r++ {
				switch {
				case index > e.Index && types[r] != "":
				case isTyped && in.Op.IsALU():
					types[r] = scalar.String()
				case o == &in.Dst:
					types[r] = ""
				}
			}
		}
		// The registers are shown before the present instruction runs, so there its sources have the last word.
		if index == e.Index {
			note(&in.Dst, in.DstSpan(target))
		}
		for s := range in.NumSources() {
			note(&in.Src[s], in.SrcSpan(target, s))
		}
		if index != e.Index {
			note(&in.Dst, in.DstSpan(target))
		}
	}
	return types
}
