package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxHoistedLive bounds the varying scalars that hoisting may add to those that live throughout a loop. At
	// SIMD16 each takes two of the 128 registers, so a loop has room for about roomyLoop before it has temporaries.
	// One that has nearly so many gets only leastHoistedLive more.
	maxHoistedLive   = 16
	leastHoistedLive = 4
	roomyLoop        = 48
	// uniformsPerVector is the uniform scalars that take the room of a varying one. More would fit, but the payload
	// or the reply of a message has a register to itself.
	uniformsPerVector = 4
	// maxLoopWrites bounds the writes that are told apart. Further ones count as writing anywhere.
	maxLoopWrites = 32
	// maxLoopExits bounds the exits that each block is compared with. Past it, no block is taken as sure to run.
	maxLoopExits = 32
	// maxHoistDepth bounds how deep in a nest loops are looked at, since each looks at all inside it.
	maxHoistDepth = 8
)

// LICM computes before a loop what is the same in every iteration: instructions without effects, and
// loads that the first iteration is sure to reach and that nothing in the loop overwrites. It also
// regroups sums, so that more of them is the same.
func LICM(f *ir.Func) (changed bool) {
	before := f.Edits()
	if !hasLoops(f) {
		return f.Edits() > before
	}
	addPreheaders(f)
	h := &hoister{nest: analysis.Loops(f), dom: analysis.Dominators(f), uses: f.UseCounts(), varying: analysis.FindVarying(f)}
	for _, loop := range slices.Backward(h.nest.Loops) {
		if !loop.Irreducible && loop.Depth <= maxHoistDepth {
			h.hoist(loop)
			h.splitSums(f, h.dom.Parent(loop.Header))
		}
	}
	return f.Edits() > before
}

// addPreheaders gives each loop that has one entry a block on the edge into it, where code runs only if the loop will.
func addPreheaders(f *ir.Func) {
	dom := analysis.Dominators(f)
	isHeader := findHeaders(f)
	for _, b := range f.Blocks {
		if parent := dom.Parent(b); isHeader[b.ID] && len(parent.Succs) > 1 && b.PredIndex(parent) >= 0 {
			parent.SplitEdge(slices.Index(parent.Succs, b), "")
		}
	}
}

type hoister struct {
	nest    *analysis.LoopNest
	dom     *analysis.DomTree
	uses    []int32
	varying analysis.Varying

	loop   *analysis.Loop
	writes []analysis.Location
	// exits are the blocks that can end an iteration.
	exits []*ir.Block
	// live is the weight of the hoisted values that the loop still uses, and room what that may grow to.
	// usesLeft counts those uses for each.
	live, room int
	usesLeft   map[*ir.Value]int32
}

func (h *hoister) hoist(loop *analysis.Loop) {
	h.survey(loop)
	above := h.dom.Parent(loop.Header)
	var hoisted []*ir.Value
	isPreheader := len(above.Succs) == 1 && above.Succs[0] == loop.Header
	for _, b := range loop.Blocks {
		canSkip := func(exit *ir.Block) bool { return !h.dom.Dominates(b, exit) }
		certain := isPreheader && len(h.exits) <= maxLoopExits && !slices.ContainsFunc(h.exits, canSkip)
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool {
			if !h.isInvariant(v, certain) || h.liveAfter(v) > h.room {
				return false
			}
			h.countHoisted(v)
			v.Block = above
			hoisted = append(hoisted, v)
			return true
		})
	}
	above.Insert(len(above.Instrs)-1, hoisted...)
}

// survey starts on a loop: it collects what that writes, and where its iterations end.
func (h *hoister) survey(loop *analysis.Loop) {
	h.loop = loop
	h.writes = h.writes[:0]
	h.exits = h.exits[:0]
	h.live = 0
	h.usesLeft = map[*ir.Value]int32{}
	throughout, isLive := 0, map[*ir.Value]bool{}
	for _, phi := range loop.Header.Phis() {
		throughout += h.weight(phi)
	}
	endsIteration := func(succ *ir.Block) bool { return succ == loop.Header || !h.nest.Contains(loop, succ) }
	for _, b := range loop.Blocks {
		if slices.ContainsFunc(b.Succs, endsIteration) {
			h.exits = append(h.exits, b)
		}
		for _, v := range b.Instrs {
			for _, arg := range v.Args {
				if !arg.IsConstant() && !h.isInside(arg) && v.Op != ir.OpPhi && !isLive[arg] {
					isLive[arg] = true
					throughout += h.weight(arg)
				}
			}
			switch {
			case v.Effects()&ir.Writes == 0:
			case len(h.writes) < maxLoopWrites:
				h.writes = append(h.writes, analysis.Locate(v))
			default:
				h.writes[0] = analysis.Location{Memory: h.writes[0].Memory | analysis.Locate(v).Memory}
			}
		}
	}
	h.room = uniformsPerVector * min(max(roomyLoop-throughout/uniformsPerVector, leastHoistedLive), maxHoistedLive)
}

// weight is the room that v takes in registers, counted in uniform scalars.
func (h *hoister) weight(v *ir.Value) int {
	if h.varying.Has(v) {
		return uniformsPerVector * v.Type.Lanes()
	}
	return v.Type.Lanes()
}

func (h *hoister) isInside(v *ir.Value) bool {
	return v.Block != nil && h.nest.Contains(h.loop, v.Block)
}

// isInvariant reports whether v may run once before the loop. certain says that each iteration runs it.
func (h *hoister) isInvariant(v *ir.Value, certain bool) bool {
	if slices.ContainsFunc(v.Args, h.isInside) {
		return false
	}
	if v.Effects() == ir.Reads {
		return certain && !slices.ContainsFunc(h.writes, analysis.Locate(v).MayOverlap)
	}
	return isSpeculable(v) || certain && v.Op.IsBinary() // a division may move only if it was sure to run
}

// liveAfter is the weight of the hoisted values that the loop would use if v left it too. An operand that only v still uses
// there no longer counts.
func (h *hoister) liveAfter(v *ir.Value) int {
	live := h.live + h.weight(v)
	for _, arg := range v.Args {
		if h.usesLeft[arg] == 1 {
			live -= h.weight(arg)
		}
	}
	return live
}

func (h *hoister) countHoisted(v *ir.Value) {
	h.live = h.liveAfter(v)
	for _, arg := range v.Args {
		if h.usesLeft[arg] > 0 {
			h.usesLeft[arg]--
		}
	}
	h.usesLeft[v] = h.uses[v.ID]
}
