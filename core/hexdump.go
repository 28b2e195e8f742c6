package core

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
)

// dumpBuffers lists each buffer's bytes by symbol, and then its pointers.
func dumpBuffers(buffers []*program.Buffer) (text []byte) {
	const rowBytes = 16
	for _, buffer := range buffers {
		text = fmt.Appendf(text, "%s: %d bytes\n", buffer.Name, buffer.AllocSize)
		for _, symbol := range buffer.Symbols {
			text = fmt.Appendf(text, "  %q: %d bytes\n", symbol.Name, symbol.Size)
			offset, end := symbol.Offset, symbol.Offset+symbol.Size
			for row := range slices.Chunk(buffer.Data[min(offset, len(buffer.Data)):min(end, len(buffer.Data))], rowBytes) {
				text = fmt.Appendf(text, "    %06x  % x\n", offset, row)
				offset += len(row)
			}
			if offset < end {
				text = fmt.Appendf(text, "    %06x  %d zeros, not stored\n", offset, end-offset)
			}
		}
		for _, relocation := range buffer.Relocations {
			text = fmt.Appendf(text, "  pointer at %06x to %q%+d\n", relocation.Offset, relocation.Symbol, relocation.Addend)
		}
		for _, patch := range buffer.Patches {
			text = fmt.Appendf(text, "  pointer at %06x into %s\n", patch.Offset, patch.Buffer)
		}
	}
	return text
}
