import type { CompilerFiles } from "./compiler/client.ts";
import type { Catalog, Output } from "./compiler/protocol.ts";

export interface Example {
  name: string;
  title: string;
  summary: string;
  source: string;
}

/** What the site build knows, and writes into the page's script as the constant RELEASE. */
export interface Release extends Catalog {
  files: CompilerFiles;
  examples: [Example, ...Example[]];
  /** The first example, compiled ahead so that it shows before the compiler has arrived. */
  firstOutput: Output;
}

declare const RELEASE: Release;
export const release = RELEASE;
