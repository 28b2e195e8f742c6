package main

// This file writes the types of the JSON between the page and its wasm modules.

import (
	"github.com/invopop/jsonschema"

	"github.com/genplay-dev/genplay/core/panels"
	"github.com/genplay-dev/genplay/core/panels/checker"
	"github.com/genplay-dev/genplay/core/panels/frontend"
	"github.com/genplay-dev/genplay/core/panels/runner"
)

// pageNames renames the types whose names in Go say too little without their packages.
var pageNames = map[string]string{
	"check.Kind":         "FindingKind",
	"checker.Contract":   "CheckerContract",
	"checker.request":    "CheckerRequest",
	"checker.response":   "CheckerResponse",
	"check.Placed":       "Finding",
	"debugger.Outline":   "RunOutline",
	"debugger.View":      "MomentView",
	"debugger.Row":       "ChannelRow",
	"debugger.Memory":    "MemoryWindow",
	"debugger.Register":  "RegisterRow",
	"debugger.Token":     "ScoreboardToken",
	"checker.located":    "LocatedValues",
	"option.Set":         "CompileOptions",
	"openclc.Hint":       "ClangHint",
	"openclc.Setup":      "ClangSetup",
	"openclc.Pruning":    "ClangPruning",
	"openclc.Part":       "PreludePart",
	"help.Span":          "HelpSpan",
	"outline.Item":       "MetadataNode",
	"program.Field":      "FieldData",
	"panels.request":     "CompileRequest",
	"panels.baseline":    "BaselineRequest",
	"panels.Listing":     "ListingData",
	"paneldata.Assembly": "AssemblyData",
	"paneldata.Buffer":   "BufferData",
	"paneldata.Symbol":   "SymbolData",
	"paneldata.Metadata": "MetadataData",
	"paneldata.Table":    "MetadataTable",
	"paneldata.Run":      "RunData",
	"report.Profile":     "RunProfile",
	"runner.edit":        "CodeEdit",
	"frontend.Contract":  "SpirvContract",
	"frontend.request":   "SpirvRequest",
	"frontend.response":  "SpirvResponse",
	"inspect.SPIRV":      "HeldSpirv",
	"spirv.Fault":        "SpirvFault",
	"form.Form":          "Launch",
	"form.Error":         "Refusal",
	"runner.Contract":    "RunnerContract",
	"runner.response":    "RunnerResponse",
	"runner.result":      "RunResult",
	"runner.buffer":      "ResultBuffer",
	"runner.picture":     "ResultPicture",
	"runner.table":       "OutputTable",
}

func protocolTypes() ([]byte, error) {
	var root struct {
		panels.Contract
		Runner runner.Contract
		Spirv  frontend.Contract
		Checks checker.Contract
	}
	types, err := typeScript(root, pageNames, func(types jsonschema.Definitions) {
		describeOptions(types["CompileOptions"])
		describeOptions(types["CompileRequest"])
		describeOptions(types["CheckerRequest"])
		dropRemarks(types["Diagnostic"])
		// Go has these as a map and a list of any strings.
		respell(types["Output"], "panels", "Partial<PanelData>")
		respell(types["CompileRequest"], "panels", "(keyof PanelData)[]")
	})
	if err != nil {
		return nil, err
	}
	return formatted(header+types, ".ts")
}

// respell gives a property another type, and keeps its comment.
func respell(s *jsonschema.Schema, key, text string) {
	property := spelled(text)
	property.Description = s.Properties.Value(key).Description
	s.Properties.Set(key, property)
}
