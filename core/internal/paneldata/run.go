package paneldata

import (
	"encoding/json"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Runnable is a program on its way to the runner, which therefore needs no compiler and
// runs the very bytes that the page lists. Unlike a zebin it can hold patch tokens and a zero tail.
type Runnable struct {
	program.Program
	// Target stands in for the program's own, which is left out.
	Target string
	// VariableTypes has the OpenCL scalar that each program-scope variable is made of, if it is one.
	VariableTypes map[string]string
	// Kernel is the one that the page lists. A shader can have partners, and Origins has the source
	// line of each of their instructions.
	Kernel  string
	Origins map[string][]int32
}

// Run is the Run panel before anything has run.
type Run struct {
	// Program is a Runnable in JSON, which the page passes on unread. It is empty if there is no kernel.
	Program  string     `json:"program"`
	Params   []RunParam `json:"params"`
	Proposal form.Form  `json:"proposal"`
	// Names is for shaders in GLSL or SPIR-V.
	Names *ShaderNames `json:"names,omitempty"`
	// DrawnAlike names the shaders whose draw is this one, such as a pixel shader and its sole vertex shader.
	DrawnAlike []string `json:"drawnAlike,omitempty"`
	// Assembly is the Assembly panel's text. Lines and Origins have each instruction's line there,
	// counted from 0, and its source line.
	Assembly string  `json:"assembly"`
	Lines    []int32 `json:"lines"`
	Origins  []int32 `json:"origins"`
	// Problem says why a kernel cannot be run.
	Problem string `json:"problem,omitempty"`
}

// RunParam is a parameter of the kernel, as the form shows it.
type RunParam struct {
	Name string `json:"name"`
	Type string `json:"type"`
	form.Param
}

// NoKernelToRun is the Run panel of a program without kernels.
var NoKernelToRun = Run{Problem: "There is no kernel to run."}

// DescribeRun packs a program for the runner, and proposes a launch of its kernel k.
func DescribeRun(r Runnable, k *program.Kernel, usage form.Usage) Run {
	r.Target, r.Kernel = r.Program.Target.Name, k.Name
	if k.Stage == nil {
		r.Kernels = []*program.Kernel{k}
	}
	// Strings and numbers always marshal.
	text, _ := json.Marshal(r)
	proposal, params := form.Propose(k, usage)
	data := Run{Program: string(text), Params: []RunParam{}, Proposal: proposal, Origins: []int32{}}
	for i, param := range launch.Signature(k) {
		data.Params = append(data.Params, RunParam{paramName(k, i), paramType(param), params[i]})
	}
	return data
}
