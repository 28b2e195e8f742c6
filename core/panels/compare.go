package panels

import (
	"cmp"
	"fmt"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/language"
)

// baseline is what the request is compared with. A zero field follows the request.
type baseline struct {
	Target string `json:"target,omitzero"`
	SIMD   *int   `json:"simd,omitzero"`
	Kernel string `json:"kernel,omitzero"`
	// Options replaces all of the request's, other than those that have a field here.
	Options *core.Options `json:"options,omitzero"`
	Source  *string       `json:"source,omitzero"`
	// Original goes with Source, as in core.Options.
	Original string `json:"original,omitzero"`
	// Problem is clang's error, if it made no Source.
	Problem string `json:"problem,omitzero"`
	// Profile says that the page runs both sides, and so needs the baseline's program.
	Profile bool `json:"profile,omitzero"`
}

// appliedTo gives the version that the baseline stands for.
func (b baseline) appliedTo(current version) version {
	v := version{*cmp.Or(b.Source, &current.source), *cmp.Or(b.Options, &current.options)}
	v.options.Target = cmp.Or(b.Target, current.options.Target)
	v.options.SIMD = *cmp.Or(b.SIMD, &current.options.SIMD)
	v.options.Kernel = cmp.Or(b.Kernel, current.options.Kernel)
	v.options.Original = current.options.Original
	if b.Source != nil || b.Problem != "" {
		v.options.Original = b.Original
	}
	return v
}

func comparePanel(q query) any {
	current := q.version
	current.options.Target, current.options.Kernel = q.unit.Target.Name, q.unit.Kernel
	pinned := q.request.Compare.appliedTo(current)

	other, problem := q, q.request.Compare.Problem
	if problem == "" && pinned != current {
		other = q.session.compareWith(pinned, q.request)
		problem = problemOf(other.fault)
	}
	before := pinned.withoutCode(problem)
	if problem == "" {
		before = pinned.describe(other.unit, other.kernel)
	}
	if problem == "" && q.request.Compare.Profile {
		run := describeLaunch(other)
		before.Run = &run
	}
	return paneldata.Compare(before, current.describe(q.unit, q.kernel), pinned.text() == current.text())
}

func problemOf(fault *diag.Error) string {
	switch {
	case fault == nil:
		return ""
	case fault.Pos.Known():
		return fmt.Sprintf("line %d: %s", fault.Pos.Line, fault.Message)
	}
	return fault.Message
}

func (v version) withoutCode(problem string) paneldata.Side {
	s := paneldata.NewSide(v.options, problem)
	if v.options.Original != "" {
		s.Language, s.Options.Original = "opencl", ""
	}
	if pipeline.IsSPIRV(v.options.Original) {
		s.Language = language.SPIRVName
	}
	return s
}

func (v version) describe(u *pipeline.Unit, k *pipeline.Kernel) paneldata.Side {
	if k == nil {
		return v.withoutCode("there is no kernel")
	}
	s := v.withoutCode("")
	if u.Text != nil {
		s.Language = "visa"
	}
	s.Language = cmp.Or(s.Language, "llvm")
	s.Kernels = u.KernelNames
	code, _ := tiedAssembly(k)
	s.SetCode(codeOf(u.Target, k), code)
	return s
}
