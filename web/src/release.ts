import type { ClangFiles } from "./clang/client.ts";
import type { CompilerFiles } from "./compiler/client.ts";
import type { Catalog, Output } from "./compiler/protocol.ts";
import type { Language } from "./session/language.ts";

export interface Example {
  name: string;
  title: string;
  summary: string;
  source: string;
  language: Language;
}

/** What the site build knows, and writes into the page's script as the constant RELEASE. */
export interface Release extends Catalog {
  files: CompilerFiles;
  /** Absent from a site that was built without it. */
  clang?: ClangFiles;
  examples: [Example, ...Example[]];
  /** The first example, compiled ahead so that it shows before the compiler has arrived. */
  firstOutput: Output;
}

declare const RELEASE: Release;
export const release = RELEASE;
