package memory

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A filter reads one image many times. If that image is chosen at run time, the reads share one set of branches.

// maxBatch bounds the reads whose results are held at once, and batchReach the instructions that they may span.
const maxBatch, batchReach = 16, 256

// batchReads puts side by side the reads of a block that have the same choice of image.
func (m *imageBinder) batchReads(block *ir.Block) {
	for i := 0; i < len(block.Instrs); i++ {
		first := block.Instrs[i]
		if !first.IsImageRead() || m.lastOfBatch[first] != nil || !m.isTraced(first) || len(m.choices[first.Args[0]]) < 2 {
			continue
		}
		span := block.Instrs[i:min(i+batchReach, len(block.Instrs))]
		if batch, end := m.findBatch(span); len(batch) > 1 {
			last := batch[len(batch)-1]
			m.batches[last] = batch
			for _, read := range batch {
				m.lastOfBatch[read] = last
			}
			gather(span[:end], batch)
			i-- // what has moved up to here may start a batch too
		}
	}
}

// findBatch lists the reads like the first of span that need nothing of each other, and that no write parts. end is
// just past the last.
func (m *imageBinder) findBatch(span []*ir.Value) (batch []*ir.Value, end int) {
	first, dependent := span[0], map[*ir.Value]bool{}
	for i, v := range span {
		if v.Effects()&^ir.Reads != 0 || v.Flags.HasAny(ir.Volatile|ir.Atomic) || v.Op.IsTerminator() || len(batch) == maxBatch {
			break
		}
		if m.lastOfBatch[v] != nil { // which must stay together
			break
		}
		dependent[v] = slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return dependent[arg] })
		if !dependent[v] && v.IsImageRead() && v.Args[0] == first.Args[0] && v.Type == first.Type && m.isTraced(v) {
			batch, end, dependent[v] = append(batch, v), i+1, true
		}
	}
	return batch, end
}

// gather reorders span: what is independent of the batch, the batch, and then what needs it.
func gather(span, batch []*ir.Value) {
	var before, after []*ir.Value
	needsBatch := func(arg *ir.Value) bool { return slices.Contains(batch, arg) || slices.Contains(after, arg) }
	for _, v := range span {
		switch {
		case slices.Contains(batch, v):
		case slices.ContainsFunc(v.Args, needsBatch):
			after = append(after, v)
		default:
			before = append(before, v)
		}
	}
	copy(span, slices.Concat(before, batch, after))
}

// bindBatch replaces all the reads of a batch, and returns the result of the last.
func (m *imageBinder) bindBatch(b *ir.Builder, batch []*ir.Value) (result *ir.Value) {
	all := m.each(b, batch[0].Args[0], func(image *ir.Value) *ir.Value {
		results := make([]*ir.Value, len(batch))
		for i, read := range batch {
			b.Pos = read.Pos
			results[i] = m.bindTo(b, read, image)
		}
		return b.Compose(ir.ArrayType(batch[0].Type, len(batch)), results...)
	})
	for i, read := range batch {
		result = b.Extract(all, i)
		if i < len(batch)-1 {
			read.ReplaceWith(result)
		}
	}
	return result
}
