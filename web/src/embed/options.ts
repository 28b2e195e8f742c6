// A demo spells a link's `options` as one word, such as "fastMath,rounding=zero,workGroupSize=16x1x1".
// cmd/genplay/internal/docs/marking.go reads that too.

import type { CodeOptions } from "../session/options.ts";

export function spellOptions(options: CodeOptions = {}): string {
  return Object.entries(options)
    .map(([name, value]) => (value === true ? name : `${name}=${[value].flat().join("x")}`))
    .join(",");
}

function readValue(text: string | undefined): unknown {
  if (text === undefined) return true;
  if (!/^\d+(x\d+)*$/.test(text)) return text;
  return text.includes("x") ? text.split("x").map(Number) : Number(text);
}

/** Checks nothing: the compiler reports a value that it does not know. */
export function readOptions(text: string): CodeOptions {
  const pairs = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => word.split("="));
  return Object.fromEntries(pairs.map(([name, value]) => [name, readValue(value)]));
}

/** A launch is JSON, with nothing in it that would end a word or a fence. */
export function spellLaunch(launch: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return launch ? JSON.stringify(launch).replace(/[\s`\u0085]/g, escaped) : "";
}

/** One that is not JSON is left out, and the playground proposes its own. */
export function readLaunch(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
