// Where a link or a demo opens paused. A step, such as "120", is exact. "line:7" is where that line first runs, which
// still holds when a later release makes other code. core/panels/runner/pause.go reads the same.

import type { Move } from "../generated/protocol.ts";

/** Undefined for anything that is neither. */
export function restorePause(stored: unknown): string | undefined {
  const text = typeof stored === "number" ? String(stored) : stored;
  return typeof text === "string" && /^(\d{1,15}|line:\d{1,9})$/.test(text) ? text : undefined;
}

export function moveToPause(pause = "0"): Move {
  const [, line] = pause.split(":");
  return line ? { way: "reach", line: Number(line) } : { way: "step", step: Number(pause) };
}
