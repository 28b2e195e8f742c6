package runner

import (
	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

type checksRequest struct {
	// FromIR says that the page can have the source checked, which shows more, unless it is explicit SIMD.
	FromIR bool `json:"fromIR"`
	// Origins has the source line of each instruction.
	Origins []int `json:"origins"`
}

const maxHistoryBytes = 160 << 20

// listeners gives none unless the machine code is to be checked. c may be nil.
func (c *checksRequest) listeners(p *program.Program, races *sim.RaceFinder) []sim.Listener {
	if c == nil || c.FromIR && p.Kernels[0].SIMD > 1 {
		return nil
	}
	return []sim.Listener{races}
}

// report leaves out a fault, which the page lists as such.
func (c *checksRequest) report(r *result, races *sim.RaceFinder) {
	findings := races.Findings(nil, func(index int) int {
		if index < len(c.Origins) {
			return c.Origins[index]
		}
		return 0
	})
	r.Findings = check.Place(findings)
	if races.Overflowed {
		r.Faults = append(r.Faults, fault{Message: sim.OverflowWarning, Index: -1})
	}
}
