package profile

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/report"
)

// occupancyOf finds how many whole work-groups an Xe-core has the threads, local memory and barriers for.
// Those are the limits that Intel's GPU Occupancy Calculator applies.
func occupancyOf(run *sim.Start) report.Occupancy {
	t, k := run.Target, run.Kernel
	core, perEU := t.XeCore, t.WithRegisters(k.GRFCount).ThreadsPerEU()
	groups := run.Range.Groups()
	o := report.Occupancy{
		Of: t.Modes[0].Threads, Limit: "none",
		Groups: core.EUs * perEU / run.Threads, Launched: groups[0] * groups[1] * groups[2],
	}
	switch {
	case perEU < o.Of:
		o.Limit = "registers"
	case core.EUs*perEU%run.Threads != 0:
		o.Limit = "work-group size"
	}
	limitBy := func(resource string, available, needed int) {
		if needed > 0 && available/needed < o.Groups {
			o.Limit, o.Groups = resource, available/needed
		}
	}
	limitBy("local memory", core.LocalBytes, allocatedLocalBytes(t, run.LocalBytes))
	limitBy("barriers", core.Barriers, k.Barriers)
	// The simulator runs some work-groups that a driver would refuse.
	o.Groups = max(o.Groups, 1)
	o.Threads = float64(min(o.Groups*run.Threads, core.EUs*perEU)) / float64(core.EUs)
	return o
}

// occupancy counts threads in place of work-groups for a stage that has none. It also gives the threads that the core holds
// at once in this run.
func (p *Profiler) occupancy() (o report.Occupancy, resident int) {
	o = occupancyOf(p.run)
	if p.run.HasWorkGroups() {
		return o, min(o.Groups, o.Launched) * p.run.Threads
	}
	o.Stage, o.Groups, o.Launched = string(p.run.Kernel.Stage.Kind), o.Groups*p.run.Threads, p.threadsRun
	if o.Limit == "work-group size" {
		o.Limit = "patch size"
	}
	return o, max(min(o.Groups, o.Launched), 1)
}

// allocatedLocalBytes rounds a work-group's local memory up to a size that the hardware can give.
func allocatedLocalBytes(t *target.Target, needed int) int {
	const least, leastFine = 1 << 10, 24 << 10
	if needed == 0 {
		return 0
	}
	size := max(1<<bits.Len(uint(needed-1)), least)
	if between := size / 4 * 3; t.XeCore.HasFineLocalSizes && between >= max(needed, leastFine) {
		return between
	}
	return size
}
