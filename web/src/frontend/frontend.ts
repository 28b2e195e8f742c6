// A front end turns the text of some language into IR, with each line's origin in its debug info.

import type { Request } from "../compiler/protocol.ts";
import type { Diagnostic, EmbeddedSource, Intermediate } from "../generated/protocol.ts";

export interface Translation {
  /** Absent if there is an error. */
  ir?: string;
  diagnostics: Diagnostic[];
  /** What the text was itself compiled from, if it says. */
  source?: EmbeddedSource;
  /** What GLSL was on its way to IR. */
  spirv?: Intermediate;
  milliseconds: number;
}

export interface FrontEnd {
  /** Gives undefined if the same view asks again or cancels first. Rejects if the front end itself fails. */
  translate(view: object, request: Request): Promise<Translation | undefined>;
  cancel(view: object): void;
  /** Is told the files that the front end has fetched, once it has them all. */
  onLoaded?: (urls: string[]) => void;
}
