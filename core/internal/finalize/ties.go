package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A sum that goes round an unrolled loop is a chain of values. The phi's variable holds the first and the last, and is
// dead in between. But an interval has no holes, so the chain would take a second register: twice the registers for a tile
// of sums. So each link of the chain is tied to the one before, and the coalescer merges them where they do not interfere.
//
//	loop: mad t1  sum a0 b0          loop: mad sum sum a0 b0
//	      mad t2  t1  a1 b1     →          mad sum sum a1 b1
//	      mad sum t2  a2 b2                mad sum sum a2 b2
//
// This is the one use of a hole that is safe while channels are parked: the writes are masked, and give each channel the
// bytes that it had.

// tie says that a result could take the place of a source of which its instruction is the last reader.
type tie struct{ result, source visa.VarID }

// channelLayout says which bytes of a variable belong to which channel. It is zero before the first write.
type channelLayout struct {
	first, count, stride uint8
	// isMixed says that the writes do not agree, or that one reaches other channels' bytes.
	isMixed bool
}

func layoutOf(in *visa.Inst) channelLayout {
	stride := in.Dst.ByteStride()
	isPlain := in.Masked() && in.Dst.File == gen.GRF && !in.Begins && !in.HasRawOperands() && int(in.Dst.Offset) < stride
	return channelLayout{in.Channel, in.ExecSize, uint8(stride), !isPlain}
}

// findTies lists the links of the chains that start at one side of a copy and end at another, and gives their variables classes.
func (c *coalescer) findTies(copies []phiCopy) (ties []tie) {
	before := c.findChains()
	for _, pc := range copies {
		for id := pc.Src[0].Var; before[id] != 0; {
			source := before[id]
			before[id] = 0
			ties = append(ties, tie{id, source})
			if c.classes[source] == nil {
				c.classes[source] = &class{id: source}
			}
			id = source
		}
	}
	return ties
}

// findChains has, for each variable that continues a chain, the one before it.
func (c *coalescer) findChains() []visa.VarID {
	layouts, lastReader := make([]channelLayout, len(c.Vars)), make([]*visa.Inst, len(c.Vars))
	for _, b := range c.Blocks {
		for _, in := range b.Insts {
			for s := range in.Src {
				lastReader[in.Src[s].Var] = in
			}
			known, layout := &layouts[in.Dst.Var], layoutOf(in)
			layout.isMixed = layout.isMixed || known.count != 0 && *known != layout
			*known = layout
		}
	}
	before := make([]visa.VarID, len(c.Vars))
	for _, b := range c.Blocks {
		for _, in := range b.Insts {
			result := in.Dst.Var
			if result == 0 || c.Vars[result].Kind != visa.General || layouts[result].isMixed {
				continue
			}
			for s := 0; s < len(in.Src) && before[result] == 0; s++ {
				source := in.Src[s].Var
				isInChain := c.classes[source] != nil || before[source] != 0
				isAlike := layouts[source] == layouts[result] && c.Vars[source].Size == c.Vars[result].Size
				isElementwise := in.Src[s].ByteStride() == in.Dst.ByteStride() && c.Vars[source].Kind == visa.General
				if isInChain && isAlike && isElementwise && lastReader[source] == in && source != result {
					before[result] = source
				}
			}
		}
	}
	return before
}
