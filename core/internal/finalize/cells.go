package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A cell is the unit of liveness. Most variables are one cell. But the components of a loaded vector die one by
// one, and those of a payload are written one by one. So a variable of which some operand takes only a part has a
// cell for each of its registers, and holds each register only for as long as that cell is live.
//
//	                    v0  v1  v2  v3
//	send v address      ┬   ┬   ┬   ┬
//	add  a v0 v1        ┴   ┴   │   │     the first two registers are free again
//	add  b v2 v3                ┴   ┴
//
// A cell ends with its own last mention. It starts with its own first only if the variable lives within one block.
// Otherwise it starts with the variable, as it might carry a value round a loop in which it is first written.
type cell struct {
	interval
	owner  visa.VarID
	size   int32
	isFlag bool
}

// cellID indexes liveness.cells. A variable that is one cell has that of its own number.
type cellID = int32

// liveness says when each cell of a function is live, in the present order of its instructions.
type liveness struct {
	*visa.Kernel
	*flow
	// intervals and divisions are indexed by variable.
	intervals []interval
	divisions []division
	cells     []cell
}

// division describes a variable that has several cells.
type division struct {
	// first is 0 if it has only one.
	first, end cellID
	// opener, if not nil, is the instruction at which all the cells start.
	opener *visa.Inst
}

func newLiveness(k *visa.Kernel) *liveness {
	l := &liveness{Kernel: k, flow: newFlow(k), divisions: make([]division, len(k.Vars))}
	l.intervals = liveIntervals(k, l.flow)
	// Spills need the header, and so does the end of the thread.
	l.intervals[k.R0].start, l.intervals[k.R0].end = 0, 2*l.count()-1

	l.cells = make([]cell, l.divide())
	for id := range k.Vars {
		v, d := &k.Vars[id], &l.divisions[id]
		if d.first == 0 {
			l.cells[id] = cell{l.intervals[id], visa.VarID(id), v.Size, v.Kind == visa.Flag}
		}
		for c := d.first; c < d.end; c++ {
			l.cells[c] = cell{owner: visa.VarID(id), size: int32(k.Target.GRFBytes)}
		}
	}
	if len(l.cells) > len(k.Vars) {
		l.measureDivided()
	}
	return l
}

// count is the number of instructions.
func (l *liveness) count() int32 { return l.start[len(l.Blocks)] / 2 }

// divide gives cells to the variables that are mentioned in part, and returns the number of all cells.
func (l *liveness) divide() (count cellID) {
	count = cellID(len(l.Vars))
	grf := l.Target.GRFBytes
	for _, b := range l.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				id := in.Operand(i).Var
				v := &l.Vars[id]
				if int(v.Size) <= grf || v.Kind > visa.Phi || l.divisions[id].first != 0 {
					continue
				}
				if extent := l.Extent(in, i); extent.Start >= grf || int(v.Size)-extent.End >= grf {
					l.divisions[id] = division{first: count, end: count + cellID(registersFor(l.Kernel, v.Size))}
					count = l.divisions[id].end
				}
			}
		}
	}
	return count
}

// measureDivided finds the intervals of the cells of the variables that have several.
func (l *liveness) measureDivided() {
	seen := make([]bool, len(l.Vars))
	for block, b := range l.Blocks {
		for at, in := range b.Insts {
			for i := range visa.NumOperands {
				id := in.Operand(i).Var
				if l.divisions[id].first == 0 {
					continue
				}
				if !seen[id] && (in.Begins || !l.intervals[id].isLocal()) {
					l.divisions[id].opener = in
				}
				seen[id] = true
				until := neededUntil(l.Kernel, in, i, l.start[block]+2*point(at))
				for c, end := l.cellsOf(in, i); c < end; c++ {
					l.cells[c].mention(block, until)
				}
			}
		}
	}
	for id := len(l.Vars); id < len(l.cells); id++ {
		c := &l.cells[id]
		if whole := &l.intervals[c.owner]; !whole.isLocal() {
			c.extendOverLoops(l.flow)
			c.start = whole.start
		}
	}
}

// allCells gives the cells of a variable, as first..end-1.
func (l *liveness) allCells(id visa.VarID) (first, end cellID) {
	if d := &l.divisions[id]; d.first != 0 {
		return d.first, d.end
	}
	return cellID(id), cellID(id) + 1
}

// cellsOf gives the cells that must be live for operand i, if it is a variable.
func (l *liveness) cellsOf(in *visa.Inst, i int) (first, end cellID) {
	if id := in.Operand(i).Var; id != 0 && l.divisions[id].opener == in {
		return l.allCells(id)
	}
	return l.cellsTouched(in, i)
}

// cellsTouched gives those that operand i reads or writes.
func (l *liveness) cellsTouched(in *visa.Inst, i int) (first, end cellID) {
	id := in.Operand(i).Var
	if id == 0 {
		return 0, 0
	}
	d := &l.divisions[id]
	if d.first == 0 {
		return cellID(id), cellID(id) + 1
	}
	extent := l.Extent(in, i)
	if extent.Empty() || in.Message.DescInA0 { // an address may lead anywhere, and a0 may give any length
		return d.first, d.end
	}
	low, high := extent.Registers(l.Target)
	return d.first + cellID(low), min(d.first+cellID(high)+1, d.end)
}

// offsetOf is where a cell starts in its variable.
func (l *liveness) offsetOf(id cellID) int32 {
	first, _ := l.allCells(l.cells[id].owner)
	return (id - first) * int32(l.Target.GRFBytes)
}

// liveBytes has the bytes of general registers in use at each instruction.
func (l *liveness) liveBytes() []int32 {
	delta := make([]int32, 2*l.count()+1)
	for i := range l.cells {
		if c := &l.cells[i]; c.used() && !c.isFlag {
			delta[c.start] += c.size
			delta[c.end+1] -= c.size
		}
	}
	live := make([]int32, l.count())
	var total int32
	for at := range 2 * len(live) {
		total += delta[at]
		live[at/2] = max(live[at/2], total)
	}
	return live
}

func registersFor(k *visa.Kernel, bytes int32) int {
	return (int(bytes) + k.Target.GRFBytes - 1) / k.Target.GRFBytes
}
