// Package panels answers the page: a request in JSON goes in, and JSON comes out.
//
// It is public only so that the wasm module and the docs builder can reach it. They are all released
// together, and the JSON between them (see [Contract]) may change at any time.
package panels

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/help"
	"github.com/genplay-dev/genplay/core/internal/kernelname"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/pipeline/openclc"
)

// panel says how to make the data of one.
type panel struct {
	data  func(query) any
	needs detail
	// hasSettings says that the data depends on the request, beyond its text and options.
	hasSettings bool
}

// query is what a panel is made from: a compilation without a fault, whose kernel is nil if the module has none.
type query struct {
	*compilation
	request request
	session *Session
}

// panels has each by the name that a request gives it.
var panels = map[string]panel{
	"assembly":   {data: assemblyPanel},
	"metadata":   {data: metadataPanel},
	"buffers":    {data: buffersPanel},
	"clang":      {data: clangPanel},
	"source":     {data: sourcePanel},
	"spirv":      {data: spirvPanel},
	"visa":       {data: visaPanel},
	"pressure":   {data: pressurePanel},
	"statistics": {data: statisticsPanel},
	"remarks":    {data: remarksPanel},
	"compare":    {data: comparePanel, hasSettings: true},
	"run":        {data: runPanel, needs: surveyed},
	"flow":       {data: flowPanel, needs: surveyed},
	"pipeline":   {data: pipelinePanel, needs: recorded, hasSettings: true},
}

type request struct {
	Source string `json:"source"`
	core.Options
	// Panels names those that are in view. No other is computed.
	Panels []string `json:"panels"`
	// View is set by a demo, which gets one listing in place of panels.
	View *View `json:"view,omitzero"`
	// Stage and Compare are the settings of the panels "pipeline" and "compare".
	Stage   stageChoice `json:"stage,omitzero"`
	Compare baseline    `json:"compare,omitzero"`
	// Launch is that of a link or an example, as it was written. The output has it as a form.
	Launch json.RawMessage `json:"launch,omitzero"`
	// Download asks for the zebin of the whole module too.
	Download bool `json:"download,omitzero"`
	// Check asks for the diagnostics of the whole module, and for nothing else.
	Check bool `json:"check,omitzero"`
	// Explain says that Source is a line of Gen assembly, and asks for its help.
	Explain bool `json:"explain,omitzero"`
	// Clang asks how clang is to be run with these options, and for nothing else.
	Clang bool `json:"clang,omitzero"`
}

type response struct {
	Diagnostics []core.Diagnostic `json:"diagnostics"`
	// Output is nil after an error.
	Output *paneldata.Output `json:"output,omitempty"`
	// Listing takes the place of Output in the answer to a request with a view.
	Listing *Listing `json:"listing,omitempty"`
	// Help is the whole answer to a request to explain a line.
	Help []help.Span `json:"help,omitempty"`
	// Clang is the whole answer to a request for it.
	Clang []openclc.Setup `json:"clang,omitempty"`
	// Download is nil unless it was asked for and the module compiles.
	Download *paneldata.Download `json:"download,omitempty"`
	// Unchecked says that there are kernels which were not compiled, and whose faults only Check finds.
	Unchecked bool `json:"unchecked,omitempty"`
}

type catalog struct {
	Targets       []core.Target `json:"targets"`
	DefaultTarget string        `json:"defaultTarget"`
}

// Call answers one request. The method "panels" gives what the page shows, "report" the document of
// `genplay compile --emit json`, and "catalog" the targets. Any failure comes back as a diagnostic.
//
// A request is one line of JSON. Its source may follow that line as it is, since a long JSON string is slow to read.
func (s *Session) Call(method string, request []byte) []byte {
	requestJSON, source, _ := bytes.Cut(request, []byte("\n"))
	reply, err := s.call(method, requestJSON, string(source))
	if err != nil {
		// Strings and numbers always marshal.
		reply, _ = json.Marshal(failure(&diag.Error{Message: err.Error()}))
	}
	return reply
}

func (s *Session) call(method string, requestJSON []byte, source string) ([]byte, error) {
	r := request{Source: source}
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	switch method {
	case "panels":
		return json.Marshal(s.respond(r))
	case "report":
		result, err := core.Compile(r.Source, r.Options)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result.Report())
	case "catalog":
		return json.Marshal(catalog{core.Targets(), core.DefaultTarget})
	}
	return nil, fmt.Errorf("there is no method named %q", method)
}

func (r request) version() version { return version{r.Source, r.Options} }

func (s *Session) respond(r request) response {
	switch {
	case r.Explain:
		return explain(r.Target, r.Source)
	case r.Clang:
		return setUpClang(r.Options)
	case r.Check:
		// An error in any kernel is an error of the module. But a key press can afford only the kernel that is
		// shown, so its response is marked Unchecked, and the page asks for this afterwards.
		return response{Diagnostics: s.wholeModule(r.version()).diagnostics()}
	case r.View != nil:
		return respondToDemo(r.Source, r.Options, *r.View)
	}
	return s.showPanels(r)
}

// detail is what the request's panels need.
func (r request) detail() detail {
	wanted := finished
	for _, name := range r.Panels {
		wanted = max(wanted, panels[name].needs)
	}
	if r.Compare.Profile {
		wanted = max(wanted, surveyed)
	}
	return wanted
}

func (s *Session) showPanels(r request) response {
	c := s.kernelInView(r.version(), r.detail())
	if c.fault != nil {
		return failure(c.fault)
	}

	out := &paneldata.Output{
		Kernels: append([]string{}, c.unit.KernelNames...), LinesWithCode: []int32{}, Panels: map[string]any{},
		FromVISA: c.unit.Text != nil, Launch: form.FromJSON(r.Launch), Titles: kernelname.Titles(c.unit.KernelNames),
	}
	if c.kernel != nil {
		out.Kernel, out.LinesWithCode = c.kernel.Name, linesWithCode(c.kernel)
	}
	if layout := c.unit.StageSettings.Layout; !lean.Build && layout != nil && out.Launch != nil && out.Launch.Draw != nil {
		out.Launch.Draw.TakeBindings(r.Launch, layout)
	}
	kept := s.inView.panels
	for _, name := range r.Panels {
		p, exists := panels[name]
		if !exists {
			continue
		}
		if kept[name] == nil || p.hasSettings {
			kept[name] = p.data(query{c, r, s})
		}
		out.Panels[name] = kept[name]
	}
	reply := response{Diagnostics: c.diagnostics(), Output: out, Unchecked: len(c.unit.Kernels) < len(c.unit.KernelNames)}
	if r.Download {
		reply.Download = s.wholeModule(r.version()).download()
	}
	return reply
}

func failure(fault *diag.Error) response {
	return response{Diagnostics: []core.Diagnostic{diagnostic(core.Error, fault)}}
}

func diagnostic(severity core.Severity, e *diag.Error) core.Diagnostic {
	return core.Diagnostic{Severity: severity, Line: int(e.Pos.Line), Column: int(e.Pos.Column), Message: e.Message, Note: e.Note}
}

func linesWithCode(k *pipeline.Kernel) []int32 {
	lines := []int32{}
	for _, origin := range k.Finished.Origins {
		if origin.Known() {
			lines = append(lines, origin.Line)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
