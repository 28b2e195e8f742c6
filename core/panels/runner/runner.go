// Package runner answers the page's requests to run a kernel, and about a zebin or Gen assembly.
// It is apart from panels so that the compiler's wasm links neither the simulator nor the zebin reader.
//
// Like panels it is public only for the wasm's sake. [Contract] has its JSON.
package runner

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/debugger"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
)

// Contract gathers all the JSON that Call reads and writes, by method. `make generate` turns it into the page's types.
type Contract struct {
	Methods struct {
		Run struct {
			Request runRequest `json:"request"`
			Answer  result     `json:"answer"`
		} `json:"run"`
		Profile struct {
			Request profileRequest `json:"request"`
			Answer  profiled       `json:"answer"`
		} `json:"profile"`
		Record struct {
			Request recordRequest    `json:"request"`
			Answer  debugger.Outline `json:"answer"`
		} `json:"record"`
		Debug struct {
			Request debugRequest    `json:"request"`
			Answer  debugger.Moment `json:"answer"`
		} `json:"debug"`
		Page struct {
			Request itemRequest `json:"request"`
			Answer  page        `json:"answer"`
		} `json:"page"`
		Part struct {
			Request itemRequest `json:"request"`
			Answer  part        `json:"answer"`
		} `json:"part"`
		Open struct {
			Request openRequest `json:"request"`
			Answer  opened      `json:"answer"`
		} `json:"open"`
		Assemble struct {
			Request assembleRequest `json:"request"`
			Answer  assembled       `json:"answer"`
		} `json:"assemble"`
		Compare struct {
			Request compareRequest        `json:"request"`
			Answer  paneldata.CompareData `json:"answer"`
		} `json:"compare"`
	} `json:"methods"`
	Response response `json:"response"`
}

type runRequest struct {
	// Program is as the Run panel's data has it.
	Program string    `json:"program"`
	Launch  form.Form `json:"launch"`
	// Checks, if set, asks for the races that machine code shows.
	Checks *checksRequest `json:"checks,omitempty"`
	// Costs asks for that of each pixel of a picture.
	Costs bool `json:"costs,omitempty"`
}

// itemRequest asks for more of the last run: the page that holds an item, or the part of a file that starts at one.
type itemRequest struct {
	Listing int `json:"listing"`
	At      int `json:"at"`
}

// response has one of its members.
type response struct {
	Answer any `json:"answer,omitempty"`
	// Refusal names a field only if the fault is in a launch.
	Refusal *form.Error `json:"refusal,omitempty"`
}

// Call answers one request, whose method is one of [Contract], or "report" for genplay.mjs.
func Call(method string, requestJSON []byte) []byte {
	var r response
	answer, err := call(method, requestJSON)
	if err == nil {
		r.Answer = answer
	} else if !errors.As(err, &r.Refusal) {
		r.Refusal = &form.Error{Message: err.Error()}
	}
	// Strings and numbers always marshal.
	reply, _ := json.Marshal(r)
	return reply
}

func call(method string, requestJSON []byte) (any, error) {
	switch method {
	case "run":
		return serve(requestJSON, func(r runRequest) (any, error) { return run(r) })
	case "profile":
		return serve(requestJSON, func(r profileRequest) (any, error) { return profileRun(r) })
	case "record":
		return serve(requestJSON, func(r recordRequest) (any, error) { return record(r) })
	case "debug":
		return serve(requestJSON, func(r debugRequest) (any, error) { return debug(r) })
	case "page":
		return serve(requestJSON, func(r itemRequest) (any, error) { return turnPage(r.Listing, r.At) })
	case "part":
		return serve(requestJSON, func(r itemRequest) (any, error) { return filePart(r.Listing, r.At) })
	case "open":
		return serve(requestJSON, func(r openRequest) (any, error) { return open(r) })
	case "assemble":
		return serve(requestJSON, func(r assembleRequest) (any, error) { return assemble(r) })
	case "report":
		return serve(requestJSON, func(r assembleRequest) (any, error) { return reportOn(r) })
	case "compare":
		return serve(requestJSON, func(r compareRequest) (any, error) {
			return paneldata.Compare(r.Baseline, r.Current, r.SameText), nil
		})
	}
	return nil, fmt.Errorf("there is no method named %q", method)
}

func serve[Request any](requestJSON []byte, answer func(Request) (any, error)) (any, error) {
	var r Request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	return answer(r)
}
