import type { ClangFiles } from "./clang/client.ts";
import type { CompilerFiles } from "./compiler/client.ts";
import type { Catalog, Output } from "./generated/protocol.ts";
import type { Language } from "./session/language.ts";

export interface Example {
  name: string;
  title: string;
  summary: string;
  source: string;
  language: Language;
  /** The GPU that it opens on, if it shows what only some have. */
  target?: string;
  /**
   * A launch, as a link holds one, for code that the proposed launch would not show at its best.
   * An example with a draw opens with the Run panel.
   */
  launch?: { draw?: object; args?: object[] };
}

/** What the site build knows, and writes into the page's script as the constant RELEASE. */
export interface Release extends Catalog {
  files: CompilerFiles;
  /** Absent from a site that was built without it. */
  clang?: ClangFiles;
  runner: { worker: string; wasm: string };
  spirv: { worker: string; wasm: string };
  /** The wasm is glslang's. The worker runs it beside the module for SPIR-V. */
  glsl: { worker: string; wasm: string };
  examples: [Example, ...Example[]];
  /** The target of a first visit. Links that name none have `defaultTarget`. */
  firstTarget: string;
  /** The first example for those two, compiled ahead so that it shows before the compiler has arrived. */
  firstOutputs: { target: string; output: Output }[];
}

declare const RELEASE: Release;
export const release = RELEASE;
