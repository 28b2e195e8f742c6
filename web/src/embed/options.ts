// A demo's `options`: all the options of a link that have no attribute of their own, in one word such as
// "fastMath,rounding=zero,workGroupSize=16x1x1". cmd/genplay/internal/docs/marking.go reads it too.

type Values = Record<string, unknown>;

export function spellOptions({ calls, ...others }: Values): string {
  const word = ([name, value]: [string, unknown]) =>
    value === true ? name : `${name}=${[value].flat().join("x")}`;
  return Object.entries({ ...others, calls: calls !== "auto" && calls })
    .filter(([, value]) => value)
    .map(word)
    .join(",");
}

function readValue(text: string | undefined): unknown {
  if (text === undefined) return true;
  if (!/^\d+(x\d+)*$/.test(text)) return text;
  return text.includes("x") ? text.split("x").map(Number) : Number(text);
}

/** Gives the two keys that links and requests have for them. */
export function readOptions(text: string): { calls: unknown; options: Values } {
  const pairs = text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => word.split("="));
  const { calls = "auto", ...options } = Object.fromEntries(
    pairs.map(([name, value]) => [name, readValue(value)]),
  );
  return { calls, options };
}
