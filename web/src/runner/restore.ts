import { restoreDraw } from "./draw.ts";
import { isRecord, restoreArgument, text } from "./launch.ts";
import type { Launch } from "./protocol.ts";

/** Reads a link's launch: the form's own fields, or those that `genplay run` takes. */
export function restoreLaunch(fields: unknown): Launch | undefined {
  if (!isRecord(fields)) return undefined;
  const args = Array.isArray(fields.args) ? fields.args : [];
  if (!args.every(isRecord)) return undefined;
  return {
    global: text(fields.global, " × "),
    local: text(fields.local, " × "),
    offset: text(fields.offset),
    args: args.map(restoreArgument),
    draw: isRecord(fields.draw) ? restoreDraw(fields.draw) : undefined,
  };
}
