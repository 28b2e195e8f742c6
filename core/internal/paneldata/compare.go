package paneldata

import (
	"strings"

	"github.com/genplay-dev/genplay/core/option"
)

// CompareData is the Compare panel.
type CompareData struct {
	// Figures has two values each: the baseline's, and the current one.
	Figures  []Figure `json:"figures"`
	Baseline Side     `json:"baseline"`
	Current  Side     `json:"current"`
	SameText bool     `json:"sameText"`
}

// Side says what was compiled, which a baseline alone does not: its text may lack the kernel that it names.
type Side struct {
	Target string `json:"target"`
	Kernel string `json:"kernel"`
	// Kernels lists all that the side's text has.
	Kernels []string `json:"kernels,omitempty"`
	SIMD    int      `json:"simd"`
	// Language is a key of the page's languages, or empty if it is not known.
	Language string     `json:"language,omitempty"`
	Options  option.Set `json:"options"`
	Code     TiedText   `json:"code"`
	// Values has that of each figure, unless there is no code.
	Values []float64 `json:"values"`
	// File names a binary, and is empty for a text.
	File string `json:"file,omitempty"`
	// Differing lists the lines of Code that the other side lacks, counted from 0. It is empty if
	// the targets or widths differ, since then nearly all would be in it.
	Differing []int `json:"differing"`
	// Run has a baseline's program, if its profile is wanted.
	Run *Run `json:"run,omitempty"`
	// Problem says why there is no code.
	Problem string `json:"problem,omitempty"`
}

// NewSide gives one without code.
func NewSide(options option.Set, problem string) Side {
	return Side{Target: options.Target, Options: options, Values: []float64{}, Differing: []int{}, Problem: problem}
}

// SetCode takes a kernel and its listing.
func (s *Side) SetCode(c *Code, listing TiedText) {
	listing.Text = squeeze(listing.Text)
	s.Kernel, s.SIMD, s.Code, s.Values = c.Kernel.Name, c.Kernel.SIMD, listing.Capped(), Measure(c)
}

// Compare puts together two sides, each of which the compiler or the runner may have made. sameText says that the
// source lines of both are the editor's.
func Compare(baseline, current Side, sameText bool) CompareData {
	baseline.Differing, current.Differing = []int{}, []int{}
	markDifferences(&baseline, &current)
	if !sameText {
		clear(baseline.Code.Origins)
	}
	return CompareData{Figures(baseline.Values, current.Values), baseline, current, sameText}
}

func markDifferences(a, b *Side) {
	if a.Target != b.Target || a.SIMD != b.SIMD {
		return
	}
	for _, e := range Edits(a.Code.Text+"\n", b.Code.Text+"\n") {
		switch e.Line[0] {
		case '-':
			a.Differing = append(a.Differing, e.Before)
		case '+':
			b.Differing = append(b.Differing, e.After)
		}
	}
}

// squeeze drops the alignment of assembly, for which half a panel has no room.
func squeeze(assembly string) string {
	lines := strings.Split(assembly, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
		if strings.HasPrefix(line, " ") {
			lines[i] = "    " + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
