package opt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

const (
	// maxNewVectors bounds the varying counters that a loop gains. Most take the place of a value that LICM would hoist.
	maxNewVectors = 12
	// maxFamilies bounds those that an address is compared with.
	maxFamilies = 64
	// productCost is the instructions of a product of two dwords.
	productCost = 3
)

// ReduceStrength gives the addresses that a loop computes from its counters an induction variable of their own.
// It runs on lowered memory, where an address is an integer, and before LICM.
//
// Addresses that step alike, and lie a uniform distance apart, are a family. They share one variable, which takes one
// addition in each iteration, and each of the others takes one more:
//
//	for (i = 0; i < n; i++)                  p = 4*x; step = 4*w; d = 4*s
//	  a[i*w + x] + a[i*w + x + s]      →     for (i = 0; i < n; i++, p += step)
//	                                           load(p) + load(p + d)
//
// All of that is exact in arithmetic that wraps, so it needs no promise about overflow.
func ReduceStrength(f *ir.Func) (changed bool) {
	before := f.Edits()
	if !hasLoops(f) {
		return f.Edits() > before
	}
	addPreheaders(f)
	r := &reducer{
		nest: analysis.Loops(f), known: analysis.FindKnownBits(f), varying: analysis.FindVarying(f), uses: f.UseCounts(),
		changes: make([]bool, f.NumValues()), reduced: map[*ir.Value][3]*ir.Value{},
	}
	defer r.known.Recycle()
	for _, loop := range r.nest.Loops {
		if entry, latch := r.nest.EntryAndLatch(loop); entry != nil && len(entry.Succs) == 1 && loop.Depth <= maxHoistDepth {
			r.loop, r.entry, r.latch = loop, entry, latch
			r.reduceLoop()
		}
	}
	if len(r.reduced) == 0 {
		return f.Edits() > before
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if terms, found := r.reduced[v]; found {
			v.SetArg(addressOperand, b.Binary(ir.OpAdd, b.Binary(ir.OpAdd, terms[0], terms[1]), terms[2]))
		}
		return v
	})
	// LICM is to spend no register on what has died.
	Simplify(f)
	DCE(f)
	return true
}

type reducer struct {
	nest    *analysis.LoopNest
	known   *analysis.KnownBits
	varying analysis.Varying
	uses    []int32
	// reduced has, for an access, the terms of its new address.
	reduced map[*ir.Value][3]*ir.Value

	loop         *analysis.Loop
	entry, latch *ir.Block
	// changes marks, by ID, the loop's values that cannot be computed before it.
	changes []bool
	// firsts has the copies that atFirst has made.
	firsts map[*ir.Value]*ir.Value
}

// family is the addresses that can share an induction variable, which will be equal to the first.
type family struct {
	members []member
	// saved estimates the instructions that an iteration will no longer run.
	saved float64
}

type member struct {
	recurrence
	access *ir.Value
}

// addressOperand is the place of the address among the operands of a lowered access.
const addressOperand = 1

func (m member) address() *ir.Value { return m.access.Args[addressOperand] }

func (r *reducer) reduceLoop() {
	r.firsts = map[*ir.Value]*ir.Value{}
	for _, b := range r.loop.Blocks {
		r.changes = padded(r.changes, b.Func.NumValues())
		for _, v := range b.Instrs {
			r.changes[v.ID] = !isSpeculable(v) || slices.ContainsFunc(v.Args, r.isChanging)
		}
	}
	vectors := 0
	for _, fam := range r.findFamilies() {
		isVector := r.varying.Has(fam.members[0].address())
		if fam.saved < 1 || isVector && vectors == maxNewVectors {
			continue
		}
		if isVector {
			vectors++
		}
		r.rewrite(fam)
	}
}

func (r *reducer) isChanging(v *ir.Value) bool {
	return r.nest.Defines(r.loop, v) && (int(v.ID) >= len(r.changes) || r.changes[v.ID])
}

func (r *reducer) findFamilies() (families []*family) {
	for _, b := range r.loop.Blocks {
		if r.nest.Innermost(b) != r.loop {
			continue
		}
		for _, v := range b.Instrs {
			m := member{access: v}
			if !analysis.HasAddress(v) || !r.isChanging(m.address()) {
				continue
			}
			var isLinear bool
			m.recurrence, isLinear = r.recurrenceOf(m.address())
			if !isLinear {
				continue
			}
			i := slices.IndexFunc(families, func(fam *family) bool { return r.areRelated(fam.members[0], m) })
			if i < 0 && len(families) == maxFamilies {
				continue
			}
			if i < 0 {
				i = len(families)
				families = append(families, &family{})
			}
			families[i].members = append(families[i].members, m)
			families[i].saved += r.shareOfWork(m.address(), maxRecurrenceDepth) - 1/float64(r.usesOf(m.address()))
		}
	}
	return families
}

func (r *reducer) usesOf(v *ir.Value) int32 {
	if int(v.ID) >= len(r.uses) {
		return 1
	}
	return max(r.uses[v.ID], 1)
}

// shareOfWork estimates the instructions in each iteration that one use of v is to blame for.
func (r *reducer) shareOfWork(v *ir.Value, depth int) float64 {
	if depth == 0 || v.Op == ir.OpPhi || !r.isChanging(v) {
		return 0
	}
	work := 1.0
	if v.Op == ir.OpMul && !v.Args[1].IsConstant() {
		work = productCost
	}
	for _, arg := range v.Args {
		work += r.shareOfWork(arg, depth-1)
	}
	return work / float64(r.usesOf(v))
}

func (r *reducer) areRelated(a, b member) bool {
	if a.address().Type != b.address().Type || len(a.step.minus(b.step).terms) > 0 {
		return false
	}
	varies := func(term product) bool {
		return slices.ContainsFunc(term.values[:], func(v *ir.Value) bool { return v != nil && r.varying.Has(v) })
	}
	return !slices.ContainsFunc(a.start.minus(b.start).terms, varies)
}

func (r *reducer) rewrite(fam *family) {
	first, header := fam.members[0], r.loop.Header
	t := first.address().Type
	counter := header.Func.NewValue(ir.OpPhi, t, nil, nil)
	counter.Name, counter.Pos = "address", first.access.Pos
	var step *ir.Value
	distances := make([]*ir.Value, len(fam.members))
	constants := make([]uint64, len(fam.members))
	atEnd(r.entry, func(b *ir.Builder) {
		b.Pos = counter.Pos
		counter.Args[header.PredIndex(r.entry)] = r.atFirst(b, first.address())
		step = r.build(b, first.step)
		for i, m := range fam.members {
			// The constant stays outermost, where a message may add it.
			distance := m.start.minus(first.start)
			constants[i] = distance.takeConstant()
			distances[i] = r.build(b, distance)
		}
	})
	header.Insert(0, counter)
	atEnd(r.latch, func(b *ir.Builder) {
		b.Pos = counter.Pos
		counter.Args[header.PredIndex(r.latch)] = b.Binary(ir.OpAdd, counter, step)
	})
	for i, m := range fam.members {
		r.reduced[m.access] = [...]*ir.Value{counter, distances[i], ir.ConstBits(t, constants[i])}
	}
}

// atFirst builds before the loop what v is in its first iteration. It depends on no phi but the header's.
func (r *reducer) atFirst(b *ir.Builder, v *ir.Value) *ir.Value {
	// Operands come first. An invariant may stand on a chain of any length, hence the stack.
	isPending := func(v *ir.Value) bool { return r.nest.Defines(r.loop, v) && r.firsts[v] == nil }
	first := func(v *ir.Value) *ir.Value {
		if r.nest.Defines(r.loop, v) {
			return r.firsts[v]
		}
		return v
	}
	for stack := []*ir.Value{v}; len(stack) > 0; {
		top := stack[len(stack)-1]
		switch i := slices.IndexFunc(top.Args, isPending); {
		case !isPending(top):
			pop(&stack)
		case top.Op == ir.OpPhi:
			r.firsts[top] = top.Args[top.Block.PredIndex(r.entry)]
		case i >= 0:
			stack = append(stack, top.Args[i])
		default:
			clone := b.Like(top, top.Type, top.Args...)
			clone.Flags &^= wrapFlags // the first iteration might never have run it
			for i, arg := range clone.Args {
				clone.Args[i] = first(arg)
			}
			r.firsts[top] = clone
		}
	}
	return first(v)
}

func (r *reducer) build(b *ir.Builder, p polynomial) *ir.Value {
	sum := ir.Zero(p.t)
	for _, term := range p.terms {
		value := ir.ConstInt(p.t, 1)
		for _, v := range term.values {
			if v != nil {
				value = b.Binary(ir.OpMul, value, r.atFirst(b, v))
			}
		}
		sum = b.Binary(ir.OpAdd, sum, b.Binary(ir.OpMul, value, ir.ConstBits(p.t, term.factor)))
	}
	return sum
}
