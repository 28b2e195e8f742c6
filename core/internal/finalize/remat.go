package finalize

import (
	"cmp"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Rematerialization computes a value again where it is needed, so that it takes no registers in between. It undoes
// the hoisting of addresses out of a loop that has no room for them, and moves a constant load down to its users.
//
//	      add a base 64
//	      add b base 128
//	loop: load x a          →      loop: add a' base 64
//	      ...                            load x a'
//	      load y b                       ...
//	                                     add b' base 128
//	                                     load y b'
//
// The readers of a variable fall into groups: a new one starts in each block, and after each long gap in which registers are
// short. Each group gets a variable of its own, from a copy of the variable's recipe (recipe.go). The old instructions go
// if nothing reads them any more.
//
// The leaves of the recipe must now live as long as the variable did, so it pays only if they do anyway, are small, or
// serve several recipes. Variables are taken in the order of their cost for the relief that they bring, for as long as
// they bring any. One that is a leaf of another waits for the next round.

const (
	// minRematGap is how many instructions must lie between two readers in a block for each to get a copy.
	minRematGap = 24
	// loadSteps is what a load counts for, in instructions.
	loadSteps = 6
)

type rematCandidate struct {
	recipe
	id visa.VarID
	// groups has the first reader of each but the one that the variable's own instructions still serve.
	groups []int32
	// gaps has the instructions at which it will not be live any more, as pairs of a first and an end.
	gaps [][2]int32
	// price is the cost for each byte and instruction of relief.
	price float64
}

type rematerializer struct {
	*cookbook
	// excess has the bytes by which each instruction is over the limit, and need sums those that are, by their weights.
	excess []int32
	need   []float64
	// blockOf is indexed by instruction.
	blockOf []int32
	// These are indexed by variable. neededTo is the index of the last instruction at which it is live, once it is a leaf too.
	neededTo       []int32
	isLeaf, isGone []bool
	chosen         []*rematCandidate
}

// chooseRemats picks variables to compute again, and takes what that frees off the excess.
func chooseRemats(l *liveness, excess []int32) *rematerializer {
	r := &rematerializer{
		cookbook: newCookbook(l), excess: excess, need: l.weighExcess(excess), blockOf: make([]int32, 0, l.count()),
		neededTo: make([]int32, len(l.Vars)), isLeaf: make([]bool, len(l.Vars)), isGone: make([]bool, len(l.Vars)),
	}
	for block, b := range l.Blocks {
		for range b.Insts {
			r.blockOf = append(r.blockOf, int32(block))
		}
	}
	var ids []visa.VarID
	candidates, served := make([]*rematCandidate, len(l.Vars)), make([]int32, len(l.Vars))
	for id, iv := range l.intervals {
		r.neededTo[id] = iv.end / 2
		if c := r.consider(visa.VarID(id)); c != nil {
			ids, candidates[id] = append(ids, c.id), c
			for _, leaf := range c.leaves {
				served[leaf]++
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b visa.VarID) int { return cmp.Compare(candidates[a].price, candidates[b].price) })
	for _, id := range ids {
		if c := candidates[id]; r.pays(c, served) {
			r.choose(c)
		}
	}
	return r
}

// consider gives nil for a variable that cannot be computed again, or would bring no relief.
func (r *rematerializer) consider(id visa.VarID) *rematCandidate {
	iv := &r.intervals[id]
	if !iv.used() || r.need[iv.end/2+1] == r.need[iv.start/2] || iv.isLocal() && iv.end-iv.start < 2*minRematGap {
		return nil
	}
	c := &rematCandidate{recipe: r.recipeFor(id), id: id}
	if c.steps == nil {
		return nil
	}
	steps := 0
	for _, at := range c.steps {
		steps++
		if r.insts[at].Op == gen.Send {
			steps += loadSteps
		}
	}
	var cost, relief float64
	addGap := func(first, end int32) {
		c.gaps = append(c.gaps, [2]int32{first, end})
		relief += r.need[end] - r.need[first]
	}
	last := c.steps[len(c.steps)-1]
	for _, at := range r.readers[id] {
		if r.blockOf[at] != r.blockOf[last] || at-last > minRematGap && r.need[at] > r.need[last+1] {
			c.groups = append(c.groups, at)
			cost += float64(r.weight(int(r.blockOf[at])) * float32(steps))
			addGap(last+1, at)
		}
		last = at
	}
	addGap(last+1, iv.end/2+1)
	if relief == 0 || c.groups == nil {
		return nil
	}
	if c.groups[0] == r.readers[id][0] { // the first copy only moves
		cost -= float64(r.weight(int(iv.firstBlock)) * float32(steps))
	}
	c.price = (cost + 1) / (relief * float64(r.Vars[id].Size))
	return c
}

// pays reports whether a candidate still brings relief, and more than its share of the leaves takes back.
func (r *rematerializer) pays(c *rematCandidate, served []int32) bool {
	var kept int32
	for _, leaf := range c.leaves {
		if r.isGone[leaf] {
			return false
		}
		if r.neededTo[leaf] < r.intervals[c.id].end/2 {
			kept += r.Vars[leaf].Size / served[leaf]
		}
	}
	if r.isLeaf[c.id] || r.isGone[c.id] || 4*kept >= 3*r.Vars[c.id].Size {
		return false
	}
	isStepOfAnother := func(at int32) bool { return r.isGone[r.insts[at].Dst.Var] || r.isLeaf[r.insts[at].Dst.Var] }
	isShort := func(gap [2]int32) bool { return gap[0] < gap[1] && slices.Max(r.excess[gap[0]:gap[1]]) > 0 }
	return !slices.ContainsFunc(c.steps, isStepOfAnother) && slices.ContainsFunc(c.gaps, isShort)
}

func (r *rematerializer) choose(c *rematCandidate) {
	r.chosen = append(r.chosen, c)
	for _, at := range c.steps {
		r.isGone[r.insts[at].Dst.Var] = true
	}
	for _, gap := range c.gaps {
		addToEach(r.excess[gap[0]:gap[1]], -r.Vars[c.id].Size)
	}
	end := r.intervals[c.id].end / 2
	for _, leaf := range c.leaves {
		r.isLeaf[leaf] = true
		if r.neededTo[leaf] < end {
			addToEach(r.excess[r.neededTo[leaf]+1:end+1], r.Vars[leaf].Size)
			r.neededTo[leaf] = end
		}
	}
}

// apply rewrites the code. It returns a copy of that with the old instructions still in it, for the checker.
func (r *rematerializer) apply() witness {
	startsGroup := map[int32][]*rematCandidate{}
	for _, c := range r.chosen {
		for _, at := range c.groups {
			startsGroup[at] = append(startsGroup[at], c)
		}
	}
	firstRepeat := visa.VarID(len(r.Vars))
	// latest has the repeat that stands for each variable by now.
	latest := make([]visa.VarID, len(r.Vars))
	w, at := &rewriter{Kernel: r.Kernel}, int32(0)
	w.rewrite(func(in *visa.Inst) {
		for _, c := range startsGroup[at] {
			latest[c.id] = r.repeat(w, c)
		}
		for s := range in.Src {
			in.Src[s].Var = cmp.Or(latest[in.Src[s].Var], in.Src[s].Var)
		}
		w.keep(in)
		at++
	})
	kept := witness{copyCode(r.Kernel), firstRepeat}

	isDead := map[*visa.Inst]bool{}
	for _, c := range r.chosen {
		for _, at := range c.steps {
			isDead[r.insts[at]] = c.groups[0] == r.readers[c.id][0]
		}
	}
	for _, b := range r.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(in *visa.Inst) bool { return isDead[in] })
	}
	return kept
}

// repeat adds a copy of a recipe, with a new variable for each that it writes, and returns that of the last.
func (r *rematerializer) repeat(w *rewriter, c *rematCandidate) visa.VarID {
	repeats := map[visa.VarID]visa.VarID{}
	for _, at := range c.steps {
		in := r.NewInst(*r.insts[at])
		if id := in.Dst.Var; repeats[id] == 0 {
			repeats[id] = visa.VarID(len(r.Vars))
			r.Vars = append(r.Vars, r.Vars[id])
			r.Vars[repeats[id]].RepeatOf = id
		}
		for i := range visa.NumOperands {
			o := in.Operand(i)
			o.Var = cmp.Or(repeats[o.Var], o.Var)
		}
		w.keep(in)
	}
	return repeats[c.id]
}

func copyCode(k *visa.Kernel) *visa.Kernel {
	copied := &visa.Kernel{Name: k.Name, Target: k.Target, SIMD: k.SIMD, Vars: slices.Clone(k.Vars)}
	for _, b := range k.Blocks {
		insts := make([]*visa.Inst, len(b.Insts))
		for i, in := range b.Insts {
			insts[i] = copied.NewInst(*in)
		}
		copied.Blocks = append(copied.Blocks, &visa.Block{Insts: insts})
	}
	return copied
}
