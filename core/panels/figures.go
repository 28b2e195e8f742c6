package panels

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/remarks"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// codeOf adds to a kernel's instructions what the finalizer knows of them. It is nil if there is no kernel.
func codeOf(t *target.Target, k *pipeline.Kernel) *paneldata.Code {
	if k == nil {
		return nil
	}
	m := k.Finished
	c := &paneldata.Code{Target: t, Kernel: k.Kernel, Insts: m.Insts, Registers: m.Registers}
	c.Notes = make([]paneldata.Note, len(m.Insts))
	for i := range c.Notes {
		isSpill := m.Pressure[i].Spill && m.Insts[i].Op.IsSend()
		c.Notes[i] = paneldata.Note{Origin: m.Origins[i].Line, InUse: m.Pressure[i].InUse, IsSpill: isSpill}
	}
	return c
}

func pressurePanel(q query) any {
	u, k := q.unit, q.kernel
	if k == nil {
		return paneldata.NoPressure(u.Target)
	}
	listing, lines := tiedAssembly(k)
	return paneldata.Pressure(codeOf(u.Target, k), listing, lines)
}

func statisticsPanel(q query) any {
	u, k := q.unit, q.kernel
	if k == nil {
		return paneldata.StatisticsData{}
	}
	var variants []paneldata.Variant
	var codes []*paneldata.Code
	for _, simd := range u.Target.Widths {
		v, other := paneldata.Variant{SIMD: simd, Chosen: simd == k.SIMD, Outcome: u.Outcome(k, simd)}, k
		if !v.Chosen {
			var fault *diag.Error
			other, fault = u.AtWidth(k, simd)
			if fault != nil {
				v.Outcome = "does not compile: " + fault.Message
			}
		}
		variants, codes = append(variants, v), append(codes, codeOf(u.Target, other))
	}
	return paneldata.Statistics(codeOf(u.Target, k), variants, codes)
}

func remarksPanel(q query) any {
	if lean.Build {
		lean.HandOver()
		return nil
	}
	options := q.unit.Options
	options.Observe, options.DropOthers = nil, true
	return remarks.Find(q.source, options)
}
