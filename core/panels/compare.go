package panels

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// baseline says how what is compared with differs from the request. Zero fields do not differ.
type baseline struct {
	Target string
	SIMD   *int
	Source *string
	// Original goes with Source, as in core.Options.
	Original string
	// Problem is clang's error, if it made no Source.
	Problem string
}

type compareData struct {
	// Figures has two values each: the baseline's, and the current one.
	Figures  []figure `json:"figures"`
	Baseline side     `json:"baseline"`
	Current  side     `json:"current"`
}

type side struct {
	Target   string   `json:"target"`
	Kernel   string   `json:"kernel"`
	SIMD     int      `json:"simd"`
	GRFBytes int      `json:"grfBytes"`
	Code     tiedText `json:"code"`
	// Differing lists the lines of Code that the other side lacks, counted from 0. It is empty if
	// the targets or widths differ, since then nearly all would be in it.
	Differing []int `json:"differing"`
	// Problem says why there is no code.
	Problem string `json:"problem,omitempty"`
}

type comparer request

func (comparer) observe(pipeline.Stage) {}

func (c comparer) data(u *pipeline.Unit, k *pipeline.Kernel) any {
	var data compareData
	var before *measured
	data.Current = describeSide(u, k)
	if other, kernel, problem := c.compileBaseline(u, k); problem != "" {
		data.Baseline = side{Target: cmp.Or(c.Compare.Target, u.Target.Name), Problem: problem}
	} else {
		data.Baseline, before = describeSide(other, kernel), measure(other.Target, kernel)
	}
	data.Figures = figuresOf(before, measure(u.Target, k))

	a, b := &data.Baseline, &data.Current
	if a.Target == b.Target && a.SIMD == b.SIMD {
		for _, e := range edits(a.Code.Text+"\n", b.Code.Text+"\n") {
			switch e.line[0] {
			case '-':
				a.Differing = append(a.Differing, e.before)
			case '+':
				b.Differing = append(b.Differing, e.after)
			}
		}
	}
	if c.Compare.Source != nil && cmp.Or(c.Compare.Original, *c.Compare.Source) != cmp.Or(c.Original, c.Source) {
		// Its lines are not the editor's.
		clear(a.Code.Origins)
	}
	return data
}

func (c comparer) compileBaseline(u *pipeline.Unit, k *pipeline.Kernel) (_ *pipeline.Unit, _ *pipeline.Kernel, problem string) {
	if c.Compare.Problem != "" {
		return nil, nil, c.Compare.Problem
	}
	wanted, source := pipeline.Request(c.Options), *cmp.Or(c.Compare.Source, &c.Source)
	wanted.Target, wanted.SIMD = cmp.Or(c.Compare.Target, c.Target), *cmp.Or(c.Compare.SIMD, &c.SIMD)
	if c.Compare.Source != nil {
		wanted.Original = c.Compare.Original
	}
	if source == c.Source && wanted == pipeline.Request(c.Options) {
		return u, k, ""
	}
	options, err := wanted.Options()
	if err != nil {
		return nil, nil, err.Error()
	}
	options.OneKernel, options.Kernel = true, u.Kernel
	other, fault := pipeline.Compile(source, options)
	switch {
	case fault != nil && fault.Pos.Known():
		return nil, nil, fmt.Sprintf("line %d: %s", fault.Pos.Line, fault.Message)
	case fault != nil:
		return nil, nil, fault.Message
	case len(other.Kernels) == 0:
		return other, nil, ""
	}
	return other, other.Kernels[0], ""
}

func describeSide(u *pipeline.Unit, k *pipeline.Kernel) side {
	if k == nil {
		return side{Target: u.Target.Name, Problem: "there is no kernel"}
	}
	code, _ := tiedAssembly(k)
	code.Text = squeeze(code.Text)
	return side{Target: u.Target.Name, Kernel: k.Name, SIMD: k.SIMD, GRFBytes: u.Target.GRFBytes, Code: code.capped(), Differing: []int{}}
}

// squeeze drops the alignment of assembly, for which half a panel has no room.
func squeeze(assembly string) string {
	lines := strings.Split(assembly, "\n")
	for i, line := range lines {
		if lines[i] = strings.Join(strings.Fields(line), " "); strings.HasPrefix(line, " ") {
			lines[i] = "    " + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
