package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/simt"
)

// Variant is a SIMD width, and what became of it.
type Variant struct {
	SIMD    int
	Outcome string
}

// searchWidths makes a kernel's code at the widest SIMD width that fits in registers, unless that is slower (rivals.go).
//
// An attempt is given up as soon as its demand for registers is known. Half the width needs about half as many, which
// may rule out the next width without trying it. Only the narrowest may spill. With 128 registers, for example:
//
//	SIMD32  needs 300  given up
//	SIMD16  about 150  not tried
//	SIMD8              chosen, whether it spills or not
func (u *Unit) searchWidths(k *Kernel) {
	u.step, u.at = "the choice of a width", k.pos
	widths, reason := k.widths(u)
	available := k.start.GRFCount
	demand, outpaced := 0, false
	for i, simd := range slices.Backward(widths) {
		if isNarrowest := i == 0; isNarrowest {
			u.attemptLast(k, simd)
			break
		}
		demand /= 2
		if demand > available {
			k.Variants = append(k.Variants, Variant{simd, fmt.Sprintf("not tried: it would need about %d registers", demand)})
			continue
		}
		w := u.attempt(k, plan{simd: simd, file: k.start}, &plan{simd: widths[i-1], file: k.start})
		if w.gaveUp == "" {
			break
		}
		demand, outpaced = w.allocation.Demand, w.slowdown >= rivalMargin
		k.Variants = append(k.Variants, Variant{simd, w.whyGivenUp()})
	}
	switch {
	case outpaced:
		reason = "the fastest by estimate"
	case reason != "" && k.GRFCount > available:
		reason += fmt.Sprintf(", with %d registers in place of spilling", k.GRFCount)
	case reason != "":
	case k.spilled:
		reason = "the narrowest, as every width spills"
	case k.GRFCount > available:
		reason = fmt.Sprintf("the narrowest, with %d registers in place of spilling", k.GRFCount)
	default:
		reason = "the widest that fits in registers"
	}
	k.Variants = append(k.Variants, Variant{k.SIMD, "chosen: " + reason})
}

// AtWidth runs the back end again for another width, spilling if it must. It gives nil if the kernel would be
// wrong at that width, or could not be launched.
func (u *Unit) AtWidth(k *Kernel, simd int) (*Kernel, *diag.Error) {
	if !k.allows(u, simd) {
		return nil, nil
	}
	unobserved := *u
	unobserved.Observe = nil
	other := &Kernel{Source: k.Source, Func: k.Func, pos: k.pos, start: k.start, choosesRegisters: k.choosesRegisters}
	other.mayDouble = k.mayDouble
	fault := unobserved.protect(func() { unobserved.attemptLast(other, simd) })
	if fault != nil {
		return nil, fault
	}
	return other, nil
}

// Outcome says what became of any of the target's widths for a compiled kernel.
func (u *Unit) Outcome(k *Kernel, simd int) string {
	for _, v := range k.Variants {
		if v.SIMD == simd {
			return v.Outcome
		}
	}
	return k.whyNot(u, simd, k.SIMD)
}

func (s *simtSource) widths(u *Unit) (widths []int, reason string) {
	f, t := s.Func(), u.Target
	widths = t.Widths
	if f.IsShader() {
		widths, reason = s.stageWidths(u)
		if reason != "" {
			return widths, reason
		}
	}
	required := u.Metadata().Entry(f).SubGroupSize
	switch {
	case required != 0 && !slices.Contains(widths, required):
		diag.Fail(f.Pos, "%s requires sub-groups of %d, and the SIMD widths of %s are %s",
			f.Name, required, t.Name, diag.List(widths))
	case required != 0:
		// The kernel's results may depend on it, so it wins over a width that is asked for the whole module.
		return []int{required}, "the required sub-group size"
	case s.MultipliesMatrices():
		return []int{t.NativeWidth()}, "the only one that multiplies matrices"
	case s.MovesBlocks2D():
		return []int{t.NativeWidth()}, "the size of sub-group that its 2D blocks assume"
	case u.SIMD != 0:
		return []int{u.SIMD}, "asked for"
	case !f.IsShader() && !holdsGroup(s.target, widths[0], s.GroupSize):
		return widths[len(widths)-1:], "the only one that holds the required work-group"
	}
	return s.usefulWidths(widths)
}

// usefulWidths drops the widest for as long as the required work-group would leave half of its channels idle, or
// its private memory would leave no room for spills.
func (s *simtSource) usefulWidths(widths []int) (useful []int, reason string) {
	groupItems := s.GroupSize[0] * s.GroupSize[1] * s.GroupSize[2]
	privateBytes := 0
	for _, part := range s.WithFunctions() {
		privateBytes += simt.PrivateBytes(part.Func())
	}
	for len(widths) > 1 {
		widest, next := widths[len(widths)-1], widths[len(widths)-2]
		switch {
		case groupItems != 0 && groupItems <= next:
			reason = "the widest that the required work-group size can fill and that fits in registers"
		case privateBytes*widest > s.target.ScratchBytes-message.MaxSpillBytes:
			reason = "the widest whose private memory fits in scratch"
		default:
			return widths, reason
		}
		widths = widths[:len(widths)-1]
	}
	return widths, reason
}

// stageWidths narrows the widths of a graphics shader, and says why if that leaves no choice.
func (s *simtSource) stageWidths(u *Unit) (widths []int, reason string) {
	f, md := s.Func(), u.Metadata()
	kind := graphics.StageOf(f)
	forced := cmp.Or(int(md.ComputeShader.WaveSize), int(md.ComputeShader.ForcedSIMDSize))
	widths = u.Target.Widths
	switch {
	case !s.Stage.HasChoiceOfWidth():
		widths, reason = widths[:1], "the only one for a "+string(kind)+" shader"
	case kind == program.Compute && forced != 0:
		if !slices.Contains(widths, forced) {
			diag.Fail(f.Pos, "csInfo forces SIMD%d, and the widths of %s are %s", forced, u.Target.Name, diag.List(widths))
		}
		widths, reason = []int{forced}, "forced by csInfo"
		s.forced = true
	case md.Entry(f).SubGroupSize != 0:
		// The caller holds it to that, as it does a kernel.
	case u.SIMD != 0:
		widths, reason = []int{u.SIMD}, "asked for"
	case kind == program.Compute:
		// The rest is for pixel shaders.
	case md.PixelShader.ForceEnableSimd32:
		widths, reason = widths[len(widths)-1:], "forced by psInfo"
		s.forced = true
	case md.PixelShader.DisableSimd32WithDiscard && s.Stage.Pixel.Discards:
		widths = widths[:len(widths)-1]
	}
	if narrowest := widths[0]; !s.PayloadFits(narrowest) {
		diag.Fail(f.Pos, "at SIMD%d the inputs and constants of %s leave too few registers", narrowest, f.Name)
	}
	return slices.DeleteFunc(slices.Clone(widths), func(simd int) bool { return !s.PayloadFits(simd) }), reason
}

// stageAllows is false for a width that a graphics shader's stage lacks, or at which its payload is too large.
func (s *simtSource) stageAllows(simd int) bool {
	hasWidth := s.Stage.HasChoiceOfWidth() || simd == s.target.Widths[0]
	return hasWidth && s.PayloadFits(simd)
}

func (s *simtSource) allows(u *Unit, simd int) bool {
	switch {
	case u.Metadata().Entry(s.Func()).SubGroupSize != 0 || s.MultipliesMatrices() || s.MovesBlocks2D():
		return false
	case s.Stage != nil:
		return s.stageAllows(simd)
	}
	return holdsGroup(s.target, simd, s.GroupSize)
}

func (s *simtSource) whyNot(u *Unit, simd, chosen int) string {
	switch {
	case s.Stage != nil && !s.stageAllows(simd):
		return "not allowed: the stage lacks this width, or its payload would not fit"
	case u.Metadata().Entry(s.Func()).SubGroupSize != 0:
		return "not allowed: the kernel requires another sub-group size"
	case s.MultipliesMatrices():
		return "not allowed: matrices are multiplied at one width"
	case s.MovesBlocks2D():
		return "not allowed: its 2D blocks assume a size of sub-group"
	case u.SIMD != 0:
		return "not asked for"
	case s.forced:
		return "not allowed: the metadata forces another"
	case simd < chosen && holdsGroup(s.target, simd, s.GroupSize):
		return "not needed: a wider one fits"
	}
	return "ruled out by the work-group size or by private memory"
}
