// Runs glslang's wasm for the front end in Go, which calls it in the middle of a translation. This works in a worker
// and in Node.

import start from "glslang:script";
import { messageOf } from "../format.ts";

/** As glsl.Glslang in Go. The binary is empty after a fault. Gives undefined for a stage that this build lacks. */
export type Glslang = (
  stage: string,
  text: string,
) => { binary: Uint8Array; log: string } | { failure: string } | undefined;

/** Its script copies a text to a stack of 5 MB, with four bytes of room for each character, and does not check. */
const maxCharacters = 1_000_000;

export function startGlslang(module: WebAssembly.Module): Glslang {
  let log: string[] = [];
  const print = (line: string) => void log.push(line);
  const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
    const instance = new WebAssembly.Instance(module, imports);
    done(instance);
    return instance.exports;
  };
  let instance: ReturnType<typeof start> | undefined;
  return (stage, text) => {
    if (!["vertex", "fragment", "compute"].includes(stage)) return undefined;
    if (text.length > maxCharacters) {
      return {
        failure:
          "with its macros expanded, the shader passes the limit of 1 MB that glslang has in a browser",
      };
    }
    log = [];
    try {
      instance ??= start({ print, printErr: print, instantiateWasm });
      const words = instance.compileGLSL(text, stage, true, "1.5");
      return { binary: new Uint8Array(words.buffer), log: "" };
    } catch (error) {
      if (messageOf(error) === "GLSL compilation failed")
        return { binary: new Uint8Array(), log: log.join("\n") };
      // Its memory may be in any state.
      instance = undefined;
      return { failure: `glslang crashed on this shader: ${messageOf(error)}` };
    }
  };
}
