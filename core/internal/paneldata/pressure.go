package paneldata

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// PressureData is the Pressure panel.
type PressureData struct {
	Code   TiedText `json:"code"`
	Target string   `json:"target"`
	// Limit is the number of registers that a thread has.
	Limit int `json:"limit"`
	// Live has the registers in use at each line of Code, or 0 if it has no instruction.
	Live []uint16 `json:"live"`
	// Peak is the first line of Code with the most, counted from 0.
	Peak int32 `json:"peak"`
	// Stores and Fills list the lines of Code that move spilled values to and from scratch.
	Stores []int32 `json:"stores"`
	Fills  []int32 `json:"fills"`
	// Spills has the source lines that those come from, the worst first.
	Spills []SpillSite `json:"spills"`
}

// SpillSite counts the spills and fills of a source line.
type SpillSite struct {
	Line   int32 `json:"line"`
	Stores int   `json:"stores"`
	Fills  int   `json:"fills"`
}

// NoPressure is the Pressure panel of a program without kernels.
func NoPressure(t *target.Target) PressureData {
	return PressureData{Target: t.Name, Limit: t.GRFCount, Stores: []int32{}, Fills: []int32{}, Spills: []SpillSite{}}
}

// Pressure takes a listing of the code, and the line there of each instruction.
func Pressure(c *Code, code TiedText, lines []int32) PressureData {
	data := NoPressure(c.Target)
	data.Limit = c.Kernel.GRFCount
	data.Code, data.Live = code, make([]uint16, len(code.Origins))
	sites := map[int32]int{}
	for i, line := range lines {
		data.Live[line] = c.Notes[i].InUse
		if data.Live[line] > data.Live[data.Peak] {
			data.Peak = line
		}
		if !isSpill(c, i) {
			continue
		}
		origin := code.Origins[line]
		if _, seen := sites[origin]; !seen {
			sites[origin] = len(data.Spills)
			data.Spills = append(data.Spills, SpillSite{Line: origin})
		}
		if site := &data.Spills[sites[origin]]; c.Insts[i].Message.DstLen() == 0 {
			data.Stores = append(data.Stores, line)
			site.Stores++
		} else {
			data.Fills = append(data.Fills, line)
			site.Fills++
		}
	}
	sorting.Stable(data.Spills, func(a, b SpillSite) int { return cmp.Compare(b.Stores+b.Fills, a.Stores+a.Fills) })
	return data
}
