import type { Translation } from "../frontend/frontend.ts";
import type { SpirvResponse } from "../generated/protocol.ts";

export function translationOf({ ir, fault, source, spirv, milliseconds }: SpirvResponse): Translation {
  return { ir, source, spirv, diagnostics: fault ? [{ severity: "error", ...fault }] : [], milliseconds };
}
