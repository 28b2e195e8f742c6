package debugger

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// windowElements is how much of a memory is shown at once.
const windowElements = 256

// MemoryView asks for a part of some memory.
type MemoryView struct {
	// Name and Offset, in bytes, say which. If Follow is set they count only where the instruction touches no memory.
	Name   string `json:"name,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Follow bool   `json:"follow,omitempty"`
	// Type is "hex", or one of a launch's. By default it is the buffer's own.
	Type string `json:"type,omitempty"`
}

// Memory is a window on a buffer, or on the local or private memory of the present thread.
type Memory struct {
	// Names lists all that there are.
	Names []string `json:"names"`
	Name  string   `json:"name"`
	Type  string   `json:"type"`
	// Size is the bytes of an element, and Count the elements of the whole.
	Size  int `json:"size"`
	Count int `json:"count"`
	// Cells has the elements from Start on.
	Start int      `json:"start"`
	Cells []string `json:"cells"`
	// Read and Written list the cells that the instruction does that to.
	Read    []int `json:"read,omitempty"`
	Written []int `json:"written,omitempty"`
}

// argumentOf finds what the launch says of a block, or nil.
func (d *Debugger) argumentOf(block *launch.Block) *launch.Arg {
	if bound := d.run.Arguments; bound != nil {
		if i := slices.Index(bound.Blocks, block); i >= 0 {
			return &d.launch.Args[i]
		}
	}
	if given := d.launch.Draw; given != nil {
		for i := range given.Bindings {
			if block.Name == draw.BlockName(given.Bindings[i].Name, i) {
				return &given.Bindings[i].Buffer
			}
		}
		for kind, list := range map[string][]launch.Arg{"buffer": given.Buffers, "constant buffer": given.ConstantBuffers} {
			for i := range list {
				if block.Name == fmt.Sprint(kind, " ", i) {
					return &list[i]
				}
			}
		}
	}
	return nil
}

// typeOf is the type to show accesses of some size in. Only the launch's buffers have one of their own.
func (d *Debugger) typeOf(block *launch.Block, size int) launch.Type {
	arg := d.argumentOf(block)
	switch {
	case arg != nil && arg.Kind != launch.Same && size%arg.Type.Size() == 0:
		return arg.Type
	case size%4 == 0:
		return launch.Int
	case size%2 == 0:
		return launch.Short
	}
	return launch.Char
}

// offsetIn finds an access in a block, of which it may name only a view. It gives false if it lies elsewhere.
func (a *access) offsetIn(block *launch.Block) (offset int, isThere bool) {
	if a.Block == block {
		return a.Offset, true
	}
	// Only the blocks that have addresses of 64 bits have views.
	offset = int(a.Block.Base-block.Base) + a.Offset
	return offset, block.Base>>32 != 0 && 0 <= offset && offset < len(block.Data)
}

// blocksOf lists all that a thread can see, with its own last.
func (d *Debugger) blocksOf(thread sim.Thread) []*launch.Block {
	own := thread.OwnMemory()
	shared := slices.DeleteFunc(slices.Clone(d.run.Blocks()), func(block *launch.Block) bool {
		return len(block.Data) == 0 || slices.Contains(own, block)
	})
	return append(shared, own...)
}

// window shows what is there before a thread makes these accesses. It is nil if the view is.
func (d *Debugger) window(thread sim.Thread, view *MemoryView, accesses []access) *Memory {
	if view == nil {
		return nil
	}
	m, all := &Memory{Names: []string{}, Cells: []string{}}, d.blocksOf(thread)
	if len(all) == 0 {
		return m
	}
	shown, offset := all[0], 0
	for _, each := range all {
		m.Names = append(m.Names, d.run.NameOf(each))
		if d.run.NameOf(each) == view.Name {
			shown, offset = each, view.Offset
		}
	}
	for _, each := range all {
		if len(accesses) == 0 || !view.Follow {
			break
		}
		if at, isThere := accesses[0].offsetIn(each); isThere {
			shown, offset = each, at
		}
	}
	m.Name, m.Type = d.run.NameOf(shown), view.Type
	t, isChosen := viewType(view.Type)
	if !isChosen {
		t = d.typeOf(shown, len(shown.Data))
		m.Type = t.String()
	}
	m.Size, m.Count = t.Size(), len(shown.Data)/t.Size()
	m.Start = max(min(offset/m.Size, m.Count-1), 0) / windowElements * windowElements
	for i := m.Start; i < min(m.Start+windowElements, m.Count); i++ {
		at := i * m.Size
		m.Cells = append(m.Cells, formatCell(m.Type, t, shown.Data[at:], thread.Unknown(shown, at, m.Size), 0))
	}
	for _, a := range accesses {
		at, isThere := a.offsetIn(shown)
		for i := at / m.Size; isThere && i*m.Size < at+a.Size; i++ {
			switch cell := i - m.Start; {
			case cell < 0 || cell >= len(m.Cells):
			case a.Kind == sim.Load:
				m.Read = append(m.Read, cell)
			default:
				m.Written = append(m.Written, cell)
			}
		}
	}
	return m
}
