package sim

import "github.com/genplay-dev/genplay/core/internal/launch"

// writtenBytes says which bytes of local and private memory a recorded run has written. The shadow of an area cannot,
// since it takes the others for defined: see [area.reset].
type writtenBytes struct {
	// journal keeps the marks as it does any memory, so they go back with the run.
	journal *journal
	// marks has a byte for each of a block's, which is 0 until that is written.
	marks map[*launch.Block]area
}

func (w writtenBytes) mark(block *launch.Block, offset, size int) {
	marks, exists := w.marks[block]
	if !exists {
		marks = area{Block: &launch.Block{Data: make([]byte, len(block.Data))}}
		w.marks[block] = marks
	}
	w.journal.beforeWrite(marks, offset, size)
	fill(marks.Data[offset:][:size], 1)
}

func (w writtenBytes) reset(block *launch.Block) {
	if marks, exists := w.marks[block]; exists {
		w.journal.beforeWrite(marks, 0, len(marks.Data))
		clear(marks.Data)
	}
}

func (w writtenBytes) has(block *launch.Block, offset int) bool {
	marks, exists := w.marks[block]
	return exists && marks.Data[offset] != 0
}
