package paneldata

import (
	"cmp"
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

// costliestLines is how many source lines the statistics name.
const costliestLines = 8

// StatisticsData is the Statistics panel.
type StatisticsData struct {
	// Variants has each of the target's widths, or the one of machine code that was read, and
	// Figures a value for each of those.
	Variants []Variant `json:"variants"`
	Figures  []Figure  `json:"figures"`
	// Mix and Lines split up the chosen variant, by kind of instruction and by source line.
	Mix   []kindShare `json:"mix"`
	Lines []lineShare `json:"lines"`
}

// Variant is a SIMD width, and why it was or was not chosen.
type Variant struct {
	SIMD    int    `json:"simd"`
	Chosen  bool   `json:"chosen"`
	Outcome string `json:"outcome"`
}

// Share is a part of the instructions of a kernel, and of its cycles.
type Share struct {
	Instructions int `json:"instructions"`
	Cycles       int `json:"cycles"`
}

type kindShare struct {
	Share
	Kind string `json:"kind"`
	// Opcodes counts the instructions of each.
	Opcodes map[string]int `json:"opcodes"`
}

type lineShare struct {
	Share
	Line int32 `json:"line"`
}

// Statistics takes the code of each variant, which is nil where there is none.
func Statistics(chosen *Code, variants []Variant, codes []*Code) StatisticsData {
	var values [][]float64
	for _, c := range codes {
		values = append(values, Measure(c))
	}
	figures := Figures(values...)[1:] // the columns are the widths
	return StatisticsData{variants, figures, instructionMix(chosen), costliest(chosen)}
}

func instructionMix(c *Code) []kindShare {
	mix := []kindShare{}
	for i := range c.Insts {
		in := &c.Insts[i]
		kind := kindOf(in, isSpill(c, i))
		at := slices.IndexFunc(mix, func(s kindShare) bool { return s.Kind == kind })
		if at < 0 {
			at = len(mix)
			mix = append(mix, kindShare{Kind: kind, Opcodes: map[string]int{}})
		}
		mix[at].Instructions++
		mix[at].Cycles += c.cyclesOf(i)
		mix[at].Opcodes[in.Op.String()]++
	}
	sorting.Stable(mix, func(a, b kindShare) int { return cmp.Compare(b.Instructions, a.Instructions) })
	return mix
}

func kindOf(in *gen.Inst, spill bool) string {
	switch {
	case spill:
		return "Spills and fills"
	case in.Op.IsSend():
		return "Messages"
	case in.Op.IsBranch():
		return "Control flow"
	case !in.Op.IsALU():
		return "Waits"
	case in.Op == gen.Math:
		return "Math unit"
	case in.Op == gen.Mov || in.Op == gen.Movi:
		return "Moves and conversions"
	case in.Op == gen.Cmp || in.Op == gen.Cmpn || in.Op == gen.Sel || in.Op == gen.Csel:
		return "Compare and select"
	case in.Dst.Type.IsFloat():
		return "Float arithmetic"
	}
	return "Integer and logic"
}

func costliest(c *Code) []lineShare {
	byLine := map[int32]lineShare{}
	for i, note := range c.Notes {
		if s := byLine[note.Origin]; note.Origin > 0 {
			byLine[note.Origin] = lineShare{Share{s.Instructions + 1, s.Cycles + c.cyclesOf(i)}, note.Origin}
		}
	}
	lines := slices.AppendSeq([]lineShare{}, maps.Values(byLine))
	sorting.Unstable(lines, func(a, b lineShare) int {
		return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), cmp.Compare(a.Line, b.Line))
	})
	return lines[:min(len(lines), costliestLines)]
}
