package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// graph says which instructions of a block must keep their order. Its nodes are in the order of the
// block, so every edge points forward.
//
// Whatever is read or written is a resource: each cell of a variable, and after them the accumulator,
// the address register, each kind of memory and each slot for spills. A write follows the last write and the reads since,
// and a read follows the last write. An instruction that no resource describes is a scheduling boundary:
// nothing passes it.
type graph struct {
	*liveness
	nodes []node
	// mentioned has the cells of all the nodes.
	mentioned []cellID
	// edges are sorted by the node that they lead to. The first is unused.
	edges []edge

	resources []resource
	// reads holds the lists of readers. The first is unused.
	reads []read
	// builds counts the blocks so far, so that resources need no clearing between them.
	builds int32
}

type node struct {
	*visa.Inst
	// The edges into a node are firstIn..endIn-1, and those out of it a list that starts at firstOut.
	firstIn, endIn, firstOut int32
	// predsLeft counts the edges from nodes that are not yet scheduled.
	predsLeft int32
	// The cells that the instruction mentions, once each, are those of graph.mentioned from firstCell to endCell-1.
	firstCell, endCell    int32
	isBoundary, scheduled bool

	// These count cycles: until the next instruction can start, until the result is there, and to the end of
	// the longest path from here.
	issue, latency, height int32
	// readyAt is the cycle by which the operands that are scheduled so far have arrived.
	readyAt int32
	// leadsToLoad marks loads, and what they depend on.
	leadsToLoad bool
}

type edge struct {
	from, to, nextOut int32
	// isData marks a true dependence: a result passes along the edge, so that it has the latency of from.
	isData bool
}

type resource struct {
	// build is the graph that the rest describes.
	build int32
	// writer is one more than the last node to write, and readers the list of those that have read since.
	writer, readers int32
	// mentionsLeft counts the nodes that name a cell and are not yet scheduled. started says that one is.
	mentionsLeft int32
	// latest is one more than the last node to name it.
	latest  int32
	started bool
}

type read struct{ node, next int32 }

// The resources that are no variable.
const (
	accumulatorResource = iota
	addressResource
	flagOrderResource
	memoryResources
	slotResources = memoryResources + cellID(visa.ConstantMemory) + 1
)

func newGraph(l *liveness) graph {
	return graph{liveness: l, resources: make([]resource, len(l.cells)+int(slotResources))}
}

func (g *graph) special(n cellID) cellID { return cellID(len(g.cells)) + n }

func (g *graph) cellsOfNode(n *node) []cellID { return g.mentioned[n.firstCell:n.endCell] }

// build makes the graph of b. With flagsInOrder, all that use a flag keep their order.
func (g *graph) build(b *visa.Block, flagsInOrder bool) {
	g.builds++
	g.nodes = slices.Grow(g.nodes[:0], len(b.Insts))
	g.mentioned = g.mentioned[:0]
	g.edges = append(g.edges[:0], edge{})
	g.reads = append(g.reads[:0], read{})
	for i, in := range b.Insts {
		g.nodes = append(g.nodes, node{Inst: in, firstIn: int32(len(g.edges)), isBoundary: g.isBoundary(in)})
		n := &g.nodes[i]
		g.addOperands(n)
		g.addImplicit(in)
		if flagsInOrder && g.usesFlag(n) {
			g.write(g.special(flagOrderResource))
		}
		n.endIn = int32(len(g.edges))
		n.predsLeft = n.endIn - n.firstIn
	}
	// Gen9's unconditional goto is known by the clearing of its flag just before it.
	if takenByAll(b) {
		g.nodes[len(g.nodes)-2].isBoundary = true
	}
}

func (g *graph) usesFlag(n *node) bool {
	for _, id := range g.cellsOfNode(n) {
		if g.cells[id].isFlag {
			return true
		}
	}
	return false
}

// isBoundary reports whether in branches, waits, ends the thread, or names a register that is no variable.
func (g *graph) isBoundary(in *visa.Inst) bool {
	switch {
	case in.Op == gen.Send:
		if in.Options.Has(gen.EOT) {
			return true
		}
	case !in.Op.IsALU() && !in.Op.IsSystolic():
		return true
	case in.Dst.File == gen.Null && in.Cond == gen.CondNone:
		return true // it is there to wait for a reply
	}
	for i := range visa.NumOperands {
		switch o := in.Operand(i); o.File {
		case gen.Absent, gen.Immediate, gen.Null, gen.Address, gen.Accumulator:
		default:
			if o.Var == 0 {
				return true
			}
		}
	}
	// Fixed variables may overlap one another.
	return g.Vars[in.Dst.Var].Kind == visa.Fixed
}

func (g *graph) addOperands(n *node) {
	n.firstCell = int32(len(g.mentioned))
	for s := range n.Src {
		src := &n.Src[s]
		for id, end := g.cellsOf(n.Inst, s+1); id < end; id++ {
			g.read(id)
			g.mention(id)
		}
		switch src.File {
		case gen.Address, gen.Indirect:
			g.read(g.special(addressResource))
		case gen.Accumulator:
			g.read(g.special(accumulatorResource))
		}
	}
	if flag := cellID(n.Flag); flag != 0 {
		g.mention(flag)
		if n.Pred.Mode != gen.PredNone {
			g.read(flag)
		}
		if n.Cond != gen.CondNone {
			g.write(flag)
		}
	}
	for id, end := g.cellsOf(n.Inst, 0); id < end; id++ {
		g.write(id)
		g.mention(id)
	}
	n.endCell = int32(len(g.mentioned))
	switch n.Dst.File {
	case gen.Indirect:
		g.read(g.special(addressResource))
	case gen.Address:
		g.write(g.special(addressResource))
	case gen.Accumulator:
		g.write(g.special(accumulatorResource))
	}
}

// mention lists a cell among those of the latest node.
func (g *graph) mention(id cellID) {
	if r := g.resource(id); r.latest != int32(len(g.nodes)) {
		r.latest = int32(len(g.nodes))
		r.mentionsLeft++
		g.mentioned = append(g.mentioned, id)
	}
}

// addImplicit adds what an instruction touches without naming it.
func (g *graph) addImplicit(in *visa.Inst) {
	switch in.Op {
	case gen.Mac, gen.Mach, gen.Macl, gen.Madm:
		g.read(g.special(accumulatorResource))
		g.write(g.special(accumulatorResource))
	case gen.Addc, gen.Subb:
		g.write(g.special(accumulatorResource))
	case gen.Send:
		if in.Message.DescInA0 || in.Message.ExDescInA0 {
			g.read(g.special(addressResource))
		}
		if in.Spill {
			g.addSlots(in)
		} else {
			g.addMemory(in.Access)
		}
	default:
		if in.Options.Has(gen.AccWrEn) {
			g.write(g.special(accumulatorResource))
		}
	}
}

// addMemory orders a message among the others. Constant memory is no resource, since nothing writes it.
func (g *graph) addMemory(access visa.Access) {
	for m := visa.GlobalMemory; m < visa.ConstantMemory; m++ {
		if access.Memory != m && access.Memory != visa.AnyMemory {
			continue
		}
		id := g.special(memoryResources + cellID(m))
		if access.ReadOnly {
			g.read(id)
		} else {
			g.write(id)
		}
	}
}

// addSlots orders a spill or a fill among those of the same bytes of scratch, which no other message reaches.
func (g *graph) addSlots(in *visa.Inst) {
	first := g.special(slotResources + cellID(in.Slot))
	fills, stores := in.Message.DstLen(), int(in.Message.Src1Len)
	if missing := int(first) + fills + stores - len(g.resources); missing > 0 {
		g.resources = append(g.resources, make([]resource, missing)...)
	}
	for i := range cellID(fills) {
		g.read(first + i)
	}
	for i := range cellID(stores) {
		g.write(first + i)
	}
}

func (g *graph) resource(id cellID) *resource {
	r := &g.resources[id]
	if r.build != g.builds {
		*r = resource{build: g.builds}
	}
	return r
}

// addEdge makes the latest node follow an earlier one.
func (g *graph) addEdge(from int32, isData bool) {
	if to := int32(len(g.nodes) - 1); from != to {
		g.edges = append(g.edges, edge{from, to, g.nodes[from].firstOut, isData})
		g.nodes[from].firstOut = int32(len(g.edges) - 1)
	}
}

func (g *graph) read(id cellID) {
	r := g.resource(id)
	if r.writer != 0 {
		inRegisters := id < g.special(memoryResources) // a load may be sent right after a store
		g.addEdge(r.writer-1, inRegisters)
	}
	g.reads = append(g.reads, read{int32(len(g.nodes) - 1), r.readers})
	r.readers = int32(len(g.reads) - 1)
}

func (g *graph) write(id cellID) {
	r := g.resource(id)
	if r.writer != 0 {
		g.addEdge(r.writer-1, false)
	}
	for at := r.readers; at != 0; at = g.reads[at].next {
		g.addEdge(g.reads[at].node, false)
	}
	r.writer = int32(len(g.nodes))
	r.readers = 0
}
