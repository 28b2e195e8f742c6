package panels

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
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

type runData struct {
	// Program is a Runnable in JSON, which the page passes on unread. It is empty if there is no kernel.
	Program  string     `json:"program"`
	Params   []runParam `json:"params"`
	Proposal form.Form  `json:"proposal"`
	// Assembly is the Assembly panel's text. Lines and Origins have each instruction's line there,
	// counted from 0, and its source line.
	Assembly string  `json:"assembly"`
	Lines    []int32 `json:"lines"`
	Origins  []int32 `json:"origins"`
	// Problem says why a kernel cannot be run.
	Problem string `json:"problem,omitempty"`
}

type runParam struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Exact says that the signature fixes the type of a value.
	Exact bool `json:"exact"`
}

var noKernelToRun = runData{Problem: "There is no kernel to run."}

func runPanel(u *pipeline.Unit, k *pipeline.Kernel) runData {
	if k == nil {
		return noKernelToRun
	}
	p, fault := u.Program()
	if fault != nil {
		return runData{Problem: fault.Message}
	}
	if fault := u.Unresolved(p, k.Kernel); fault != nil {
		return runData{Problem: fmt.Sprintf("Line %d: %s; %s.", fault.Pos.Line, fault.Message, fault.Note)}
	}
	runnable := Runnable{Program: *p, VariableTypes: variableTypes(u), Origins: map[string][]int32{}}
	for _, partner := range u.Kernels {
		if partner != k {
			runnable.Origins[partner.Name] = originLines(partner)
		}
	}
	f := cmp.Or(k.Func, &ir.Func{})
	data := describeRun(runnable, k.Kernel, dimensions(f))
	proposeIntegerImages(f, data.Proposal.Args)
	assembly := k.Assembly()
	data.Assembly, data.Lines, data.Origins = listingText(assembly.Text), assembly.Lines, originLines(k)
	return data
}

func originLines(k *pipeline.Kernel) (lines []int32) {
	for _, origin := range k.Finished.Origins {
		lines = append(lines, origin.Line)
	}
	return lines
}

func describeRun(r Runnable, k *program.Kernel, dimensions int) runData {
	if r.Target, r.Kernel = r.Program.Target.Name, k.Name; k.Stage == nil {
		r.Kernels = []*program.Kernel{k}
	}
	// Strings and numbers always marshal.
	text, _ := json.Marshal(r)
	data := runData{Program: string(text), Params: []runParam{}, Proposal: form.Propose(k, dimensions), Origins: []int32{}}
	for i, param := range launch.Signature(k) {
		_, _, known := form.ElementOf(param.TypeName)
		data.Params = append(data.Params, runParam{paramName(k, i), paramType(param), known && param.Space == program.ByValue})
	}
	return data
}

// proposeIntegerImages changes the format of the images that a kernel does not take as floats.
func proposeIntegerImages(f *ir.Func, args []form.Argument) {
	for v := range f.Instructions {
		if v.IsImageRead() && v.Type.Elem == ir.I32 || v.IsIntrinsic(ir.ImageStore) && v.ImagePixel()[0].Type == ir.I32 {
			args[v.Args[0].Imm].Type = form.IntegerImage
		}
	}
}

// dimensions counts those in which a kernel reads its position.
func dimensions(f *ir.Func) int {
	count := 1
	for v := range f.Instructions {
		if !v.IsIntrinsic(ir.LocalID) && !v.IsIntrinsic(ir.GroupID) {
			continue
		}
		for d := count; d < 3; d++ {
			if v.Args[0].IsInt(int64(d)) {
				count = d + 1
			}
		}
	}
	return count
}

func variableTypes(u *pipeline.Unit) map[string]string {
	types := map[string]string{}
	for _, g := range u.Module.Globals {
		t := g.Type
		for t.Kind == ir.ArrayKind || t.IsVector() {
			t = t.Elem
		}
		types[g.Name] = scalarNames[t.String()]
	}
	return types
}

var scalarNames = map[string]string{
	"i16": "short", "i32": "int", "i64": "long", "half": "half", "float": "float", "double": "double",
}
