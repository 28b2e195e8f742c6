package remarks

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// explainRegisters says of each kernel whether it spills, and what the large register file would change.
func (f *finder) explainRegisters(u *pipeline.Unit, source string, options pipeline.Options) {
	var large *pipeline.Unit
	if u.Target.OffersRegisters(target.LargeGRFCount) && !u.Settings().LargeGRF {
		options.Flags.LargeGRF = true
		// A kernel may require a work-group that half the threads cannot hold.
		if unit, fault := pipeline.Compile(source, options); fault == nil {
			large = unit
		}
	}
	for i, k := range u.Kernels {
		if k.SpillBytes > 0 {
			f.add(k.Pos(), fmt.Sprintf("%s spills %d bytes at SIMD%d: its live values do not fit in %d registers",
				k.Name, k.SpillBytes, k.SIMD, k.GRFCount), "the page's Pressure panel shows the lines that spill most")
		}
		if large != nil && large.Kernels[i].GRFCount > k.GRFCount {
			f.compareFiles(u.Target, k, large.Kernels[i])
		}
	}
}

func (f *finder) compareFiles(t *target.Target, k, large *pipeline.Kernel) {
	change := "gain nothing"
	switch {
	case large.SIMD > k.SIMD && large.SpillBytes < k.SpillBytes:
		change = fmt.Sprintf("run at SIMD%d in place of SIMD%d, and %s", large.SIMD, k.SIMD, spilling(large.SpillBytes))
	case large.SIMD > k.SIMD:
		change = fmt.Sprintf("run at SIMD%d in place of SIMD%d", large.SIMD, k.SIMD)
	case large.SpillBytes < k.SpillBytes:
		change = spilling(large.SpillBytes)
	}
	threads := func(k *pipeline.Kernel) int { return t.WithRegisters(k.GRFCount).ThreadsPerEU() }
	f.add(k.Pos(), fmt.Sprintf("with %d registers, %s would %s", large.GRFCount, k.Name, change),
		fmt.Sprintf("an execution unit would hold %d threads in place of %d", threads(large), threads(k)))
}

func spilling(bytes int) string {
	if bytes == 0 {
		return "not spill"
	}
	return fmt.Sprintf("spill only %d bytes", bytes)
}
