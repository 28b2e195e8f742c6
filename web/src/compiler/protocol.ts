// What the page asks of its compiler. The wasm's own JSON is in generated/protocol.ts. These types add what
// frontend/compiler.ts and instance.ts take care of on the way there: a language, and options as a session has them.

import type { BaselineRequest, CompileRequest, Diagnostic } from "../generated/protocol.ts";
import type { Headers } from "../session/headers.ts";
import type { Language } from "../session/language.ts";
import type { CodeOptions } from "../session/options.ts";
import type { Binary } from "../session/session.ts";

export interface Options {
  target: string;
  /** 0 lets the compiler choose. */
  simd: number;
  /** Any name that the module lacks means its first kernel. */
  kernel: string;
  options?: CodeOptions;
  headers?: Headers;
}

/** The settings of the panels that explain the compiler. */
export interface InsightSettings extends Pick<CompileRequest, "stage"> {
  compare?: Baseline;
}

/** What the Compare panel measures the session against. A field that is absent follows the session. */
export interface Baseline extends BaselineRequest {
  language?: Language;
  headers?: Headers;
  /** Empty for the defaults. */
  options?: CodeOptions;
  /** These are for a comparison with machine code: see machine/respond.ts. */
  binary?: Binary;
  member?: string;
  ours?: boolean;
}

type Rest = Omit<CompileRequest, keyof Options | keyof CodeOptions | keyof InsightSettings>;

export interface Request extends Options, InsightSettings, Rest {
  /** The wasm takes only IR and vISA: frontend/compiler.ts turns the rest into IR, and sets `original`. */
  language?: Language;
  /** The runner answers for this, and for Gen assembly. */
  binary?: Binary;
  /** Asks a front end to name the source's variables in its IR, which takes it longer. */
  withVariables?: boolean;
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === "error";
