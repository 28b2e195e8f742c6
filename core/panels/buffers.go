package panels

import (
	"encoding/hex"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/programscope"
)

// A buffer may hold many megabytes, so only the start of each symbol is spelled out. Once a buffer
// has used up its share, its other symbols get one row each.
const (
	symbolBytes = 1024
	bufferBytes = 8192
	rowBytes    = 8
)

type bufferData struct {
	Name      string       `json:"name"`
	AllocSize int          `json:"allocSize"`
	Align     int          `json:"align"`
	Symbols   []symbolData `json:"symbols"`
}

type symbolData struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Size   int    `json:"size"`
	// Padding counts the bytes between the previous symbol and this one.
	Padding int `json:"padding"`
	// Data is the first bytes in hex. Omitted more are stored after them, and then come Zeros that are not.
	Data    string `json:"data"`
	Omitted int    `json:"omitted"`
	Zeros   int    `json:"zeros"`
	// Fields has the values that start within Data. Bytes that none covers are padding.
	Fields []programscope.Field `json:"fields"`
}

func buffersPanel(u *pipeline.Unit, _ *pipeline.Kernel) any {
	buffers := []bufferData{}
	for _, buffer := range u.Buffers {
		buffers = append(buffers, describeBuffer(buffer, u.Layout.Fields(buffer)))
	}
	return buffers
}

// describeBuffer splits a buffer by symbol. Symbols and fields are both in the order of their offsets.
func describeBuffer(buffer *program.Buffer, fields []programscope.Field) bufferData {
	data := bufferData{Name: buffer.Name, AllocSize: buffer.AllocSize, Align: buffer.Align, Symbols: []symbolData{}}
	end, budget := 0, bufferBytes
	for _, symbol := range buffer.Symbols {
		stored := buffer.Data[min(symbol.Offset, len(buffer.Data)):min(symbol.Offset+symbol.Size, len(buffer.Data))]
		shown := stored[:min(len(stored), symbolBytes, max(budget, rowBytes))]
		budget -= len(shown)

		own := []programscope.Field{}
		for ; len(fields) > 0 && fields[0].Offset < symbol.Offset+len(shown); fields = fields[1:] {
			if fields[0].Offset >= symbol.Offset && !fields[0].Padding {
				own = append(own, fields[0])
			}
		}
		data.Symbols = append(data.Symbols, symbolData{
			Name: symbol.Name, Offset: symbol.Offset, Size: symbol.Size, Padding: symbol.Offset - end,
			Data: hex.EncodeToString(shown), Omitted: len(stored) - len(shown), Zeros: symbol.Size - len(stored),
			Fields: own,
		})
		end = symbol.Offset + symbol.Size
	}
	return data
}
