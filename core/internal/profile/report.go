package profile

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// Report sums up the run, which may have ended in a fault. linesOf gives the source line of each instruction of the
// kernel or of a shader, as far as any is known. It may be nil.
func (p *Profiler) Report(linesOf func(*program.Kernel) []int32) *report.Profile {
	r := &report.Profile{Occupancy: report.Occupancy{Limit: "none"}, Instructions: []report.InstructionProfile{}}
	byLine := map[int]*report.LineProfile{}
	for _, shader := range p.shaders() {
		var lines []int32
		if linesOf != nil {
			lines = linesOf(shader.run.Kernel)
		}
		shader.addTo(r, byLine, lines)
	}
	addLines(r, byLine)
	moved, roofline := r.CacheLines*lineBytes, &r.Roofline
	roofline.FlopsPerByte = ratio(r.Flops, moved)
	roofline.FlopsPerCycle, roofline.BytesPerCycle = ratio(r.Flops, r.Cycles), ratio(moved, r.Cycles)
	return r
}

// addTo adds the kernel or one shader. The occupancy is the last one's.
func (p *Profiler) addTo(r *report.Profile, byLine map[int]*report.LineProfile, lines []int32) {
	t := p.run.Target
	occupancy, resident := p.occupancy()
	r.Occupancy = occupancy
	r.BytesRead += p.bytesRead
	r.BytesWritten += p.bytesWritten
	busyEUs := min(resident, t.XeCore.EUs)
	peakFlops := multiplyAddFlops * t.NativeWidth()
	shader := ""
	if p.run.Kernel.Stage != nil {
		shader = p.run.Kernel.Name
	}
	for i, tally := range p.tallies {
		if tally == nil {
			continue
		}
		parts := report.CycleParts{
			Issue:  float64(tally.Executed*int64(tally.busy)) / float64(busyEUs),
			Memory: float64(tally.passes*lineBytes) / float64(t.XeCore.PortBytes),
			Stall:  float64(tally.stalled) / float64(resident),
		}
		line := 0
		if i < len(lines) {
			line = int(lines[i])
		}
		r.Instructions = append(r.Instructions, report.InstructionProfile{
			Offset: p.run.Offsets[i], Line: line, Cycles: hundredths(total(parts)), Parts: rounded(parts),
			Text:     strings.Join(strings.Fields(string(gen.AppendInst(nil, t, &p.run.Code[i]))), " "),
			Activity: tally.Activity, Sample: tally.sample, Shader: shader,
		})
		if byLine[line] == nil {
			byLine[line] = &report.LineProfile{Line: line}
		}
		addParts(&byLine[line].Parts, parts)
		addActivity(&byLine[line].Activity, tally.Activity)
		r.Flops += tally.flops
		peakFlops = max(peakFlops, tally.peakFlops)
	}
	r.Roofline.PeakFlopsPerCycle = max(r.Roofline.PeakFlopsPerCycle, peakFlops*t.XeCore.EUs)
	r.Roofline.PeakBytesPerCycle = t.XeCore.PortBytes / lineTurns
}

// addLines lists the lines, and sums them. It rounds the running total, so that their whole cycles add up to the run's.
func addLines(r *report.Profile, byLine map[int]*report.LineProfile) {
	r.Lines = []report.LineProfile{}
	for _, number := range slices.Sorted(maps.Keys(byLine)) {
		line := byLine[number]
		addParts(&r.Parts, line.Parts)
		addActivity(&r.Activity, line.Activity)
		line.Cycles = int64(math.Round(total(r.Parts))) - r.Cycles
		line.Parts = rounded(line.Parts)
		r.Cycles += line.Cycles
		r.Lines = append(r.Lines, *line)
	}
	r.Parts = rounded(r.Parts)
}

func addParts(sum *report.CycleParts, p report.CycleParts) {
	sum.Issue += p.Issue
	sum.Memory += p.Memory
	sum.Stall += p.Stall
}

func addActivity(sum *report.Activity, a report.Activity) {
	sum.Executed += a.Executed
	sum.Channels += a.Channels
	sum.ChannelSlots += a.ChannelSlots
	sum.Divergent += a.Divergent
	sum.Messages += a.Messages
	sum.CacheLines += a.CacheLines
	sum.LeastCacheLines += a.LeastCacheLines
	sum.LocalMessages += a.LocalMessages
	sum.BankConflicts += a.BankConflicts
	sum.PrivateLines += a.PrivateLines
}

func total(p report.CycleParts) float64 { return p.Issue + p.Memory + p.Stall }

func rounded(p report.CycleParts) report.CycleParts {
	return report.CycleParts{Issue: hundredths(p.Issue), Memory: hundredths(p.Memory), Stall: hundredths(p.Stall)}
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

// ratio is 0 where there is nothing to divide by, since JSON has no infinity.
func ratio(n, by int64) float64 {
	if by == 0 {
		return 0
	}
	return float64(n) / float64(by)
}
