package panels

import (
	"cmp"
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// runSurvey is what a launch or a draw is proposed from. It is taken before lowering, which hides how much of a
// buffer the code reads.
type runSurvey struct {
	// params is for a kernel, and the rest for graphics shaders.
	params   []form.ParamUsage
	settings graphics.Settings
	shaders  []surveyedShader
}

type surveyedShader struct {
	*graphics.Survey
	name      string
	kind      program.StageKind
	groupSize [3]int
}

// The stages after which the survey is taken.
const (
	// Shaders are taken as they were written.
	shadersSurveyedAfter = "parse"
	// This is the last at which addresses are still sums of parameters, and accesses have their source's types.
	kernelsSurveyedAfter = "bind-images"
)

func (survey *runSurvey) observe(stage pipeline.Stage) {
	u := stage.Unit
	switch {
	case !lean.Build && u.HasShaders() && stage.Name == shadersSurveyedAfter:
		survey.settings = u.StageSettings
		for _, f := range u.Module.Kernels() {
			found := graphics.SurveyOf(u.Module, f, survey.settings)
			shader := surveyedShader{found, f.Name, graphics.StageOf(f), survey.settings.GroupSizeOf(f)}
			survey.shaders = append(survey.shaders, shader)
		}
	case !u.HasShaders() && stage.Name == kernelsSurveyedAfter:
		for _, f := range u.Module.Kernels() {
			if f.Name == u.Kernel {
				survey.params = surveyParams(u, f)
			}
		}
	}
}

func runPanel(q query) any { return describeLaunch(q) }

func describeLaunch(q query) paneldata.Run {
	switch {
	case q.kernel == nil:
		return paneldata.NoKernelToRun
	case !lean.Build && q.kernel.Stage != nil:
		return drawPanel(q)
	}
	return describeRun(q.unit, q.kernel, q.survey.params)
}

func describeRun(u *pipeline.Unit, k *pipeline.Kernel, params []form.ParamUsage) paneldata.Run {
	p, fault := u.Program()
	if fault != nil {
		return paneldata.Run{Problem: fault.Message}
	}
	if fault := cmp.Or(u.Unresolved(p, k.Kernel), u.LostSubGroupSize(k.Func)); fault != nil {
		return paneldata.Run{Problem: fmt.Sprintf("Line %d: %s; %s.", fault.Pos.Line, fault.Message, fault.Note)}
	}
	runnable := paneldata.Runnable{Program: *p, VariableTypes: variableTypes(u), Origins: map[string][]int32{}}
	for _, partner := range u.Kernels {
		if partner != k {
			runnable.Origins[partner.Name] = originLines(partner)
		}
	}
	var usage form.Usage
	if k.Stage == nil {
		usage = usageOf(k, params)
	}
	data := paneldata.DescribeRun(runnable, k.Kernel, usage)
	assembly := k.Assembly()
	data.Assembly = paneldata.ListingText(assembly.Text)
	data.Lines = assembly.Lines
	data.Origins = originLines(k)
	return data
}

func originLines(k *pipeline.Kernel) (lines []int32) {
	for _, origin := range k.Finished.Origins {
		lines = append(lines, origin.Line)
	}
	return lines
}

func variableTypes(u *pipeline.Unit) map[string]string {
	types := map[string]string{}
	for _, g := range u.Module.Globals {
		t := g.Type
		for t.Kind == ir.ArrayKind || t.IsVector() {
			t = t.Elem
		}
		types[g.Name] = scalarNames[t]
	}
	return types
}
