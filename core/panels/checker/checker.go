// Package checker answers the page's requests to look for bugs in a kernel's source. Only the whole build of the
// compiler's wasm module links it, since it needs the parser and the built-ins, and a first visit has no room for it.
//
// Like panels it is public only for the wasm's sake. [Contract] has its JSON.
package checker

import (
	"encoding/json"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/checksource"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// Contract gathers the JSON that [Call] reads and writes.
type Contract struct {
	Request request  `json:"request"`
	Answer  response `json:"answer"`
	// Locate is that of [Locate].
	Locate struct {
		Request locateRequest `json:"request"`
		Answer  located       `json:"answer"`
	} `json:"locate"`
}

type request struct {
	core.Options
	// Source is IR. Unoptimized is the front end's for the same text with no optimization, if it has such a thing.
	Source      string    `json:"source"`
	Unoptimized string    `json:"unoptimized,omitempty"`
	Launch      form.Form `json:"launch"`
	// Faulted says that the simulator's run ended in a fault.
	Faulted bool `json:"faulted,omitempty"`
}

type response struct {
	// Findings is absent for a source that only the simulator can check.
	Findings []check.Placed `json:"findings,omitzero"`
	// Problem says why the checks did not reach the end of the launch.
	Problem string `json:"problem,omitempty"`
	// Pixels counts those of a picture, if it was so slow that SkippedPixels of them were not checked.
	Pixels        int `json:"pixels,omitempty"`
	SkippedPixels int `json:"skippedPixels,omitempty"`
}

// maxHistoryBytes keeps the module within the memory that it allows itself.
const maxHistoryBytes = 160 << 20

// pictureSteps is a second or two.
const pictureSteps = 4_000_000

// Call answers one request, in the form that the runner does.
func Call(requestJSON []byte) []byte {
	reply, err := call(requestJSON)
	if err != nil {
		reply.Problem = err.Error()
	}
	// Strings and numbers always marshal.
	text, _ := json.Marshal(map[string]response{"answer": reply})
	return text
}

func call(requestJSON []byte) (reply response, err error) {
	var r request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return reply, err
	}
	options, err := pipeline.Request(r.Options).Options()
	if err != nil {
		return reply, err
	}
	l, wrong := r.Launch.Launch()
	if wrong != nil {
		return reply, wrong
	}
	l.Kernel = r.Kernel
	if l.Draw != nil {
		options.Kernel = "" // a shader may take another with it
	}
	asked := checksource.Request{
		Source: r.Source, Unoptimized: r.Unoptimized, Options: options, Launch: l,
		MaxHistoryBytes: maxHistoryBytes, PictureSteps: pictureSteps, Faulted: r.Faulted,
	}
	checked := checksource.Run(asked)
	// After a fault the checks give up early, and then to have found nothing says nothing.
	if checked == nil || r.Faulted && checked.Stopped != nil && len(checked.Findings) == 0 {
		return reply, nil
	}
	asked.PlaceLocalVariables(checked.Findings)
	reply.Findings = check.Place(checked.Findings)
	if checked.SkippedPixels > 0 {
		reply.Pixels, reply.SkippedPixels = checked.Pixels, checked.SkippedPixels
	}
	if checked.Stopped != nil && !r.Faulted {
		reply.Problem = checksource.Unfinished(checked).Message
	}
	return reply, nil
}
