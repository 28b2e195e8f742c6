package panels

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// drawPanel is the Run panel of a graphics shader.
func drawPanel(q query) paneldata.Run {
	u, k := q.unit, q.kernel
	shaders := q.survey.drawnWith(k.Name)
	if len(shaders) > 1 {
		whole := q.session.wholeModule(q.version)
		if whole.fault != nil {
			return paneldata.Run{Problem: fmt.Sprintf("Line %d: %s.", whole.fault.Pos.Line, whole.fault.Message)}
		}
		u = whole.unit
		k = u.Kernels[slices.Index(u.KernelNames, k.Name)]
	}
	data := describeRun(u, k, nil)
	data.Proposal = form.Form{Args: []form.Argument{}}
	data.Proposal.Draw, data.Names = q.survey.propose(shaders)
	for _, partner := range shaders {
		if slices.Equal(q.survey.drawnWith(partner.name), shaders) {
			data.DrawnAlike = append(data.DrawnAlike, partner.name)
		}
	}
	return data
}

// drawnWith lists a shader and those that a draw can run with it, a pixel shader last.
func (survey *runSurvey) drawnWith(name string) []surveyedShader {
	own := survey.shaders[slices.IndexFunc(survey.shaders, func(s surveyedShader) bool { return s.name == name })]
	pixelShaders := survey.ofKind(program.Pixel)
	switch {
	case own.kind == program.Pixel:
		return append(survey.ofKind(program.Vertex), own)
	case own.kind == program.Vertex && len(pixelShaders) == 1:
		return []surveyedShader{own, pixelShaders[0]}
	}
	return []surveyedShader{own}
}

func (survey *runSurvey) ofKind(kind program.StageKind) []surveyedShader {
	return slices.DeleteFunc(slices.Clone(survey.shaders), func(s surveyedShader) bool { return s.kind != kind })
}
