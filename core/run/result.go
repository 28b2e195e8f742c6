package run

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

// Result is what a run leaves. After a fault in the run, it holds the state at that moment.
type Result struct {
	Output
	Diagnostics []core.Diagnostic `json:"diagnostics"`
	// Instructions lists the machine code, if that is what ran: the kernel's, or each shader's in turn.
	Instructions []Instruction `json:"instructions,omitempty"`
	// Trace lists what one thread did, if the options ask for it.
	Trace string `json:"trace,omitempty"`
}

// Output is what the kernel or the shaders produced.
type Output struct {
	// Args has each buffer's and image's final contents, those of a struct that holds any, and otherwise nil.
	// After a draw it is nil, and Drawing is set instead.
	Args []*Buffer `json:"args,omitzero"`
	Drawing
	Stdout string `json:"stdout"`
	// InstructionsExecuted sums over all threads.
	InstructionsExecuted int64 `json:"instructionsExecuted"`
	// Findings has the bugs that the checks found. It is nil if none ran.
	Findings []Finding `json:"findings,omitzero"`
	// Profile is nil unless the options ask for it.
	Profile *report.Profile `json:"profile,omitempty"`
}

// Printed is what `genplay run` prints, with the diagnostics.
type Printed struct {
	Output
	// Diagnostics has the faults of the source and of the run, and an error for each finding.
	Diagnostics []core.Diagnostic `json:"diagnostics"`
}

// Buffer is the contents of an argument.
type Buffer struct {
	// Type is the OpenCL scalar type that the launch gave, and Data the elements in little-endian order.
	Type string
	Data []byte
	// Image is nil unless the argument is an image.
	Image *Image
	// Members, for a struct, takes the place of the rest. It is like Output.Args.
	Members []*Buffer
}

// Image says how a buffer's elements make pixels, as the launch did.
type Image struct {
	// Size has the width, and then whichever of height, depth and layers the image has.
	Size []int
	// Channels is the order of a pixel's elements, such as "rgba".
	Channels   string
	Normalized bool
}

// MarshalJSON writes the elements as numbers, or as strings where JSON has no number for them.
func (b *Buffer) MarshalJSON() ([]byte, error) {
	if b.Members != nil {
		return json.Marshal(map[string][]*Buffer{"struct": b.Members})
	}
	typ, ok := launch.LookupType(b.Type)
	if !ok {
		return nil, fmt.Errorf("there is no type named %q", b.Type)
	}
	return (&launch.Contents{Type: typ, Data: b.Data, Image: (*launch.Layout)(b.Image)}).MarshalJSON()
}

// Instruction is a machine instruction, and how much it ran.
type Instruction struct {
	// Offset is its position in bytes.
	Offset int    `json:"offset"`
	Text   string `json:"text"`
	// Line is the line of the source that it came from, counted from 1, or 0 if that is not known.
	Line int `json:"line"`
	// Each execution has room for Width channels. Channels sums those that were enabled.
	Width      int   `json:"width"`
	Executions int64 `json:"executions"`
	Channels   int64 `json:"channels"`
	// Shader names the graphics shader that it belongs to, if it is one's.
	Shader string `json:"shader,omitempty"`
}

// Failed reports whether any diagnostic is an error.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d core.Diagnostic) bool { return d.Severity == core.Error })
}

func newResult(from *launch.Result) *Result {
	return &Result{
		Output:      Output{Args: buffersOf(from.Args), Stdout: from.Stdout, InstructionsExecuted: from.InstructionsExecuted},
		Diagnostics: []core.Diagnostic{},
	}
}

func buffersOf(list []*launch.Contents) []*Buffer {
	buffers := make([]*Buffer, len(list))
	for i, contents := range list {
		switch {
		case contents == nil:
		case contents.Members != nil:
			buffers[i] = &Buffer{Members: buffersOf(contents.Members)}
		default:
			buffers[i] = &Buffer{Type: contents.Type.String(), Data: contents.Data, Image: (*Image)(contents.Image)}
		}
	}
	return buffers
}

func failedResult(fault *diag.Error) *Result {
	r := newResult(&launch.Result{})
	r.add(core.Error, fault)
	return r
}

func (r *Result) add(severity core.Severity, e *diag.Error) {
	r.Diagnostics = append(r.Diagnostics, core.Diagnostic{
		Severity: severity, Line: int(e.Pos.Line), Column: int(e.Pos.Column), Message: e.Message, Note: e.Note,
	})
}
