//go:build js

// Command run is `genplay run` for genplay.mjs: the compiler, the simulator and the checks in one module. The page has
// those apart, and never loads this. It defines the same JavaScript function as the compiler does.
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/run"
)

type request struct {
	core.Options
	// Source is IR or vISA, and Launch is the text of JSON.
	Source  string     `json:"source"`
	Launch  string     `json:"launch"`
	Checks  run.Checks `json:"checks"`
	Profile bool       `json:"profile"`
}

type response struct {
	Answer *run.Printed `json:"answer,omitempty"`
	// Refusal says what is wrong with the options or the launch.
	Refusal string `json:"refusal,omitempty"`
}

func main() {
	js.Global().Set("genplayCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		text, err := call([]byte(args[1].String()))
		if err != nil {
			text, _ = json.Marshal(response{Refusal: err.Error()}) // a string always marshals
		}
		return string(text)
	}))
	select {}
}

func call(requestJSON []byte) ([]byte, error) {
	var r request
	if err := json.Unmarshal(requestJSON, &r); err != nil {
		return nil, err
	}
	result, err := run.Source(r.Source, []byte(r.Launch), run.Options{Options: r.Options, Checks: r.Checks, Profile: r.Profile})
	if err != nil {
		return nil, err
	}
	diagnostics := append([]core.Diagnostic{}, result.DiagnosticsWithFindings()...)
	return json.Marshal(response{Answer: &run.Printed{Output: result.Output, Diagnostics: diagnostics}})
}
