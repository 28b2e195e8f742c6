package main

// This file writes the types of genplay.mjs. Other people's scripts use their names, so those never change.

import (
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/option"
	"github.com/genplay-dev/genplay/core/run"
)

const moduleFunctions = `// The types of genplay.mjs: genplay's compiler for Node and for browsers.

/** Starts a compiler, from the wasm in the assets/ directory beside genplay.mjs. */
export function load(settings?: LoadSettings): Promise<Compiler>;

export interface LoadSettings {
  /** The languages to load a module for. LLVM IR and vISA need none. */
  languages?: ("spirv" | "glsl" | "gen")[];
  /** Whether to load the simulator too, for ` + "`run`" + `. */
  run?: boolean;
}

export interface Compiler {
  /** The GPUs, oldest first. */
  targets: Target[];
  /**
   * Compiles LLVM IR or vISA. If the language says so, it compiles GLSL or the text of SPIR-V, or checks Gen assembly.
   * Bytes are a SPIR-V binary, whose lines count in its text.
   * Faults in the source are the report's diagnostics; a wrong or unknown option throws.
   */
  compile(source: string | Uint8Array, options?: Options & { language?: "llvm" | "visa" | "spirv" | "glsl" | "gen" }): Report;
  /**
   * Compiles a source and runs it, as ` + "`genplay run`" + ` does. The launch or the draw is that command's JSON, or its text.
   * Faults in the source and in the run are the result's diagnostics; a wrong option or launch throws.
   */
  run(source: string | Uint8Array, launch: object | string, options?: RunOptions): RunResult;
  /** Gives the text of a SPIR-V binary, as spirv-dis prints it. Throws if it is none. */
  disassemble(binary: Uint8Array): string;
}

export interface RunOptions extends Options {
  language?: "llvm" | "visa" | "spirv" | "glsl";
  /** Whether to look for bugs. The default is "all". */
  checks?: "all" | "none";
  /** Adds the profile to the result. */
  profile?: boolean;
}

/** What an argument or a binding holds after a run. A string stands for a number that JSON or JavaScript lacks. */
export interface Contents {
  type?: string;
  data?: (number | string)[];
  /** An image has these too, as in the launch. */
  image?: number[];
  channels?: string;
  normalized?: boolean;
  /** A struct has only this. */
  struct?: (Contents | null)[];
}

`

func moduleTypes() ([]byte, error) {
	var root struct {
		Target  core.Target
		Options core.Options
		Report  core.Report
		Run     run.Printed
	}
	// JavaScript has a Buffer and a Symbol of its own.
	names := map[string]string{
		"option.Set": "Options", "report.Buffer": "ProgramBuffer", "report.Symbol": "ProgramSymbol",
		"run.Printed": "RunResult", "run.Target": "RenderTarget", "run.Vertex": "OutputVertex", "run.Patch": "OutputPatch",
	}
	types, err := typeScript(root, names, func(types jsonschema.Definitions) {
		types["Options"].Description = "Each means what the command's flag does."
		types["Options"].Properties.Delete("original")
		describeOptions(types["Options"])
		dropRemarks(types["Diagnostic"])
		types["ProgramBuffer"].Properties.Value("name").Enum = []any{program.Constants, program.Strings, program.Globals}
	})
	if err != nil {
		return nil, err
	}
	return formatted(header+moduleFunctions+types, ".d.mts")
}

// describeOptions gives a struct that embeds core.Options the choices that are only strings in Go.
func describeOptions(s *jsonschema.Schema) {
	for _, o := range option.All {
		property := s.Properties.Value(o.Key)
		property.Description = option.Plain(strings.Join(sentences(o), "\n"))
		if o.Kind == option.Choice {
			property.Enum = choicesOf(o)
		}
	}
}

// dropRemarks leaves out the severity that only core.Optimize gives, which JavaScript cannot call.
func dropRemarks(diagnostic *jsonschema.Schema) {
	severity := diagnostic.Properties.Value("severity")
	severity.Enum = slices.DeleteFunc(slices.Clone(severity.Enum), func(name any) bool { return name == string(core.Remark) })
}
