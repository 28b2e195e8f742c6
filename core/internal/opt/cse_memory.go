package opt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// maxHistorySteps bounds the writes that one load looks back over, and the blocks that one join does.
const maxHistorySteps = 64

// memoryHistory knows what memory holds at the instruction that CSE has reached.
//
// It is a light form of memory SSA (Novillo, "Memory SSA", 2007). Each write is a definition that points to the one
// before it, so they form a tree that follows the dominator tree. In place of a memory phi, a join gets one
// definition that stands for all the kinds of memory that may have been written since its dominator.
//
// Each load or store makes its value available at its address, and notes the definition that was then the latest.
// A later load of that address walks back to that definition, and takes the value unless a write on the way may
// overlap it. With global pointers %p and %q, and a local one %l:
//
//	store i32 %a, ptr %p   definition 1; %a is available at %p as of 1
//	store i32 %b, ptr %l   definition 2
//	%x = load i32, ptr %p  passes 2, which is in other memory, and reaches 1: %x is %a
//	store i32 %c, ptr %q   definition 3
//	%y = load i32, ptr %p  stops at 3, which may overlap: the load stays, and %y is available as of 3
type memoryHistory struct {
	dom    *analysis.DomTree
	writes []memoryDef
	// last is, for each block, the index of the latest write at the point reached in it.
	last      []int32
	available map[addressKey]availableValue
	// written has the kinds of memory that each block writes, and writtenAnywhere those that any does.
	written         []analysis.Memory
	writtenAnywhere analysis.Memory
	// searchedFor marks blocks with the join whose search has passed them.
	searchedFor, queue []*ir.Block
}

// memoryDef is a write, or all those that lead to a join. previous indexes the one before it.
type memoryDef struct {
	location analysis.Location
	previous int32
}

type addressKey struct {
	base    *ir.Value
	offset  int64
	surface ir.Surface
	t       *ir.Type
}

// availableValue is what an address held in block, when the write with the index after was the latest.
type availableValue struct {
	value *ir.Value
	block *ir.Block
	after int32
}

func newMemoryHistory(f *ir.Func, dom *analysis.DomTree) *memoryHistory {
	h := &memoryHistory{
		dom: dom, writes: make([]memoryDef, 1), available: map[addressKey]availableValue{},
		last: make([]int32, f.NumBlocks()), written: make([]analysis.Memory, f.NumBlocks()),
		searchedFor: make([]*ir.Block, f.NumBlocks()),
	}
	for v := range f.Instructions {
		if v.Effects()&ir.Writes != 0 {
			h.written[v.Block.ID] |= analysis.Locate(v).Memory
			h.writtenAnywhere |= h.written[v.Block.ID]
		}
	}
	return h
}

func (h *memoryHistory) enter(b *ir.Block) {
	if parent := h.dom.Parent(b); parent != nil {
		h.last[b.ID] = h.last[parent.ID]
		h.record(b, analysis.Location{Memory: h.writtenBetween(parent, b)})
	}
}

// writtenBetween is what the paths from the end of a dominator to the start of join may write.
func (h *memoryHistory) writtenBetween(dominator, join *ir.Block) (written analysis.Memory) {
	h.queue = append(h.queue[:0], join)
	for i := 0; i < len(h.queue) && written != h.writtenAnywhere; i++ {
		for _, pred := range h.queue[i].Preds {
			if len(h.queue) > maxHistorySteps {
				return h.writtenAnywhere
			}
			if pred != dominator && h.searchedFor[pred.ID] != join {
				h.searchedFor[pred.ID] = join
				h.queue = append(h.queue, pred)
				written |= h.written[pred.ID]
			}
		}
	}
	return written
}

func (h *memoryHistory) record(b *ir.Block, l analysis.Location) {
	if l.Memory != 0 {
		h.writes = append(h.writes, memoryDef{l, h.last[b.ID]})
		h.last[b.ID] = int32(len(h.writes) - 1)
	}
}

func (h *memoryHistory) visit(v *ir.Value) {
	l := analysis.Locate(v)
	value := v // what the address holds after v
	if v.Effects()&ir.Writes != 0 {
		h.record(v.Block, l)
		value = storedValue(v)
	}
	if l.Size == 0 { // anything but a plain load or store
		return
	}
	key := addressKey{l.Base, l.Offset, l.Surface, value.Type}
	isLoad := value == v
	if seen, ok := h.available[key]; ok && isLoad && h.stillHolds(seen, l, v.Block) {
		v.ReplaceWith(seen.value)
		return
	}
	h.available[key] = availableValue{value, v.Block, h.last[v.Block.ID]}
}

// storedValue is what a store or a gen.store writes, and nil for any other instruction.
func storedValue(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpStore:
		return v.Args[0]
	case v.IsIntrinsic(ir.SurfaceStore):
		return v.Args[2]
	case v.IsIntrinsic(ir.ArrayStore):
		return v.Args[ir.ArrayValue]
	}
	return nil
}

func (h *memoryHistory) stillHolds(seen availableValue, l analysis.Location, b *ir.Block) bool {
	if !h.dom.Dominates(seen.block, b) {
		return false
	}
	if l.Memory&h.writtenAnywhere == 0 {
		return true
	}
	at := h.last[b.ID]
	for steps := 0; at != seen.after; steps++ {
		if steps == maxHistorySteps || h.writes[at].location.MayOverlap(l) {
			return false
		}
		at = h.writes[at].previous
	}
	return true
}
