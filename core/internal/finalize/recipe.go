package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A recipe is the instructions that can compute a variable again: those that write it, and those that write the
// temporaries which only they read. What else they read are its leaves.
//
//	shl t id 2          the recipe of x, with the leaves id and base
//	add x t base
//
// To repeat them at a later use gives the same value if:
//
//   - each depends on nothing but its operands, and a load on memory that nothing writes;
//   - nothing writes a leaf while the variable is live. That covers what the thread runs while a channel is parked;
//   - each channel reads only its own part of what is written under a mask, since fewer may be enabled at the use.
type recipe struct {
	// steps has the indexes of the instructions, in order.
	steps  []int32
	leaves []visa.VarID
}

// maxSteps bounds a recipe. A longer one costs more than a fill.
const maxSteps = 6

// cookbook finds recipes.
type cookbook struct {
	*liveness
	insts []*visa.Inst
	// readers and writers have, for each variable, the indexes of those instructions. One that reads what it
	// writes is only a writer.
	readers, writers [][]int32
	// lastModeChange is the index of the last instruction that sets how floats are rounded, or -1.
	lastModeChange int32
}

func newCookbook(l *liveness) *cookbook {
	c := &cookbook{liveness: l, readers: make([][]int32, len(l.Vars)), writers: make([][]int32, len(l.Vars)), lastModeChange: -1}
	for _, b := range l.Blocks {
		c.insts = append(c.insts, b.Insts...)
	}
	for i, in := range c.insts {
		at := int32(i)
		for _, src := range in.Src {
			known := c.readers[src.Var]
			if src.Var != 0 && src.Var != in.Dst.Var && (len(known) == 0 || known[len(known)-1] != at) {
				c.readers[src.Var] = append(known, at)
			}
		}
		if id := in.Dst.Var; id != 0 {
			c.writers[id] = append(c.writers[id], at)
		}
		if in.Dst.File == gen.Control {
			c.lastModeChange = at
		}
	}
	return c
}

// recipeFor has no steps if the variable cannot be computed again.
func (c *cookbook) recipeFor(id visa.VarID) (r recipe) {
	if !c.isRepeatable(id) {
		return recipe{}
	}
	r.steps = slices.Clone(c.writers[id])
	cooked, end := []visa.VarID{id}, c.intervals[id].end/2
	for next := 0; next < len(r.steps); next++ {
		at := r.steps[next]
		for _, src := range c.insts[at].Src {
			source := src.Var
			switch {
			case source == 0 || slices.Contains(cooked, source):
			case len(r.steps)+len(c.writers[source]) <= maxSteps && c.isTemporaryOf(source, c.insts[at].Dst.Var):
				cooked = append(cooked, source)
				r.steps = append(r.steps, c.writers[source]...)
			case c.isWrittenBetween(source, at, end):
				return recipe{}
			case !slices.Contains(r.leaves, source):
				r.leaves = append(r.leaves, source)
			}
		}
	}
	slices.Sort(r.steps)
	return r
}

// isTemporaryOf reports whether a variable serves only to compute another, in the same block, and could do so again.
func (c *cookbook) isTemporaryOf(id, user visa.VarID) bool {
	if !c.intervals[id].isLocal() || !c.isRepeatable(id) {
		return false
	}
	return !slices.ContainsFunc(c.readers[id], func(at int32) bool { return c.insts[at].Dst.Var != user })
}

func (c *cookbook) isWrittenBetween(id visa.VarID, first, last int32) bool {
	i, _ := slices.BinarySearch(c.writers[id], first)
	return i < len(c.writers[id]) && c.writers[id][i] <= last
}

// isRepeatable reports whether a variable gets its one value in one block, from instructions that may run again.
func (c *cookbook) isRepeatable(id visa.VarID) bool {
	writers, readers, iv := c.writers[id], c.readers[id], &c.intervals[id]
	if c.Vars[id].Kind != visa.General || len(writers) == 0 || len(writers) > maxSteps || len(readers) == 0 {
		return false
	}
	// The interval of one that leaves a loop starts sooner, and its leaves are written again meanwhile.
	last := writers[len(writers)-1]
	if iv.start != 2*writers[0]+1 || 2*last >= c.start[iv.firstBlock+1] || readers[0] < last {
		return false
	}
	for _, at := range writers {
		write := c.insts[at]
		isCrossed := func(reader int32) bool { return !c.readsOwnChannels(c.insts[reader], write) }
		crossesChannels := slices.ContainsFunc(readers, isCrossed) || slices.ContainsFunc(writers, isCrossed)
		if !c.isPure(at) || write.Masked() && crossesChannels {
			return false
		}
	}
	return true
}

// isPure reports whether an instruction depends on nothing but variables and constants, and writes nothing but a variable.
func (c *cookbook) isPure(at int32) bool {
	in := c.insts[at]
	if in.Flag != 0 || in.Fixup != nil || in.Dst.File != gen.GRF || in.Options.Has(gen.AccWrEn) {
		return false
	}
	usesFloats := in.Dst.Type.IsFloat()
	for _, src := range in.Src {
		isVariable := src.File == gen.GRF && src.Var != 0
		isConstant := src.Var == 0 && (src.IsImm() || src.File == gen.Absent || src.File == gen.Null)
		if !isVariable && !isConstant {
			return false
		}
		usesFloats = usesFloats || src.File != gen.Absent && src.Type.IsFloat()
	}
	switch in.Op {
	case gen.Send:
		// A shader's sampler may read the neighbouring pixels' channels.
		// A load that is unmasked might need a guard at its new place.
		usesA0 := in.Message.DescInA0 || in.Message.ExDescInA0
		return in.Access.Memory == visa.ConstantMemory && !c.Graphics && !usesA0 && (in.Masked() || in.Harmless)
	case gen.Mov, gen.Add, gen.Add3, gen.Mul, gen.Mad, gen.Sel,
		gen.And, gen.Or, gen.Xor, gen.Not, gen.Bfn, gen.Shl, gen.Shr, gen.Asr:
		isCopy := in.Op == gen.Mov && in.Src[0].Type == in.Dst.Type && in.Src[0].Mod == 0 && !in.Options.Has(gen.Saturate)
		return !usesFloats || isCopy || at > c.lastModeChange
	}
	return false
}

// readsOwnChannels reports whether each channel of reader takes from the result of write only what it has put there itself.
func (c *cookbook) readsOwnChannels(reader, write *visa.Inst) bool {
	for i := 1; i < visa.NumOperands; i++ {
		src := reader.Operand(i)
		if src.Var != write.Dst.Var || src.File == gen.GRF && !c.Extent(reader, i).Overlaps(c.Extent(write, 0)) {
			continue
		}
		if !reader.Masked() || src.File != gen.GRF || reader.Op.IsSystolic() {
			return false
		}
		var agree bool
		switch {
		case reader.Op == gen.Send && write.Op == gen.Send:
			agree = reader.Channel == write.Channel && reader.ExecSize == write.ExecSize
		case reader.Op == gen.Send:
			agree = c.suitsMessage(write, &write.Dst, reader, src)
		case write.Op == gen.Send:
			agree = c.suitsMessage(reader, src, write, &write.Dst)
		default:
			stride := int32(write.Dst.ByteStride())
			apart := src.Offset - write.Dst.Offset - (int32(reader.Channel)-int32(write.Channel))*stride
			inElement := src.Offset/max(stride, 1) == (src.Offset-apart)/max(stride, 1) && -stride < apart && apart < stride
			agree = src.Region.W == 1 && int32(src.ByteStride()) == stride && inElement
		}
		if !agree {
			return false
		}
	}
	return true
}

// suitsMessage reports whether operand o of in gives each channel the same bytes as does a payload or a reply of send, which
// has a component after another.
func (c *cookbook) suitsMessage(in *visa.Inst, o *visa.Operand, send *visa.Inst, raw *visa.Operand) bool {
	stride := o.ByteStride()
	component := stride * int(send.ExecSize)
	if o.Region.W != 1 || stride < 4 || component < c.Target.GRFBytes || o.Offset < raw.Offset {
		return false
	}
	channel := int(send.Channel) + int(o.Offset-raw.Offset)%component/stride
	return channel == int(in.Channel) && in.Channel+in.ExecSize <= send.Channel+send.ExecSize
}
