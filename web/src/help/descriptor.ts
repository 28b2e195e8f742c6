// Explains the descriptors of a send. The compiler has decoded them into the comment on its line
// (gen.Request), so this adds only what those words mean, and the lengths of the payloads.

import { count } from "../format.ts";

/** Gen9 names the unit in the low bits of the extended descriptor, not in the opcode. */
const gen9Units: Record<number, string> = {
  2: "smpl",
  3: "gtwy",
  5: "rc",
  6: "urb",
  7: "ts",
  9: "dcro",
  10: "dc0",
  12: "dc1",
};

const units: Record<string, string> = {
  smpl: "the sampler",
  gtwy: "the gateway, which runs barriers",
  rc: "the render cache, which holds the targets",
  urb: "the URB, the memory between graphics stages",
  ts: "the thread spawner",
  dcro: "the constant cache",
  dc0: "data port 0",
  dc1: "data port 1",
  ugm: "global memory",
  slm: "shared local memory",
  tgm: "typed memory",
};

/** The words of a decoded request. Of those with one heading, the first that matches counts. */
const glossary: [heading: string, pattern: RegExp, meaning: string][] = [
  ["Access", /untyped/, "a dword for each letter of xyzw, from each channel's own address onward"],
  ["Access", /typed/, "a pixel for each channel, converted to or from the image's format"],
  ["Access", /scratch/, "whole registers, in the thread's own memory: a spill or a fill"],
  ["Access", /block/, "one run of bytes for the whole thread, at a single address"],
  ["Access", /atomic/, "each channel updates its own address, with nothing in between"],
  ["Access", /scattered|(?:load|store) (?!pixel)/, "each channel has its own address"],
  ["Access", /fence/, "replies once the thread's earlier accesses can be seen by others"],
  ["Address", /A64/, "64 bits, anywhere in memory"],
  ["Address", /, SLM/, "an offset in the work-group's shared local memory"],
  ["Address", /BTI (\d+)/, "within the surface at entry $1 of the binding table"],
  ["Address", /stateless/, "32 bits, with no surface to bound it"],
  ["Address", /bindless|surface state/, "within a surface that the extended descriptor names"],
];

export type Fact = [name: string, value: string];

function bits(value: number, high: number, low: number): number {
  return (value >>> low) & (2 ** (high - low + 1) - 1);
}

export function describeMessage(line: string, comment: string, extended: number, descriptor: number): Fact[] {
  const unit = /\bsendc?\.(\w+)/.exec(line)?.[1] ?? gen9Units[bits(extended, 3, 0)] ?? "unknown";
  const facts = new Map([["Unit", units[unit] ?? unit]]);
  const request = comment.split(";")[0]?.trim() ?? "";
  if (request) facts.set("Message", request);
  for (const [heading, pattern, meaning] of glossary) {
    const words = pattern.exec(request)?.[0];
    if (words && !facts.has(heading)) facts.set(heading, words.replace(pattern, meaning));
  }
  // From Xe-HPG on, the second payload's length follows its register.
  const second = Number(/\b(?:r\d+|null):(\d+)/.exec(line)?.[1] ?? bits(extended, 10, 6));
  facts.set("src0", count(bits(descriptor, 28, 25), "register"));
  if (second) facts.set("src1", count(second, "register"));
  facts.set("Reply", count(bits(descriptor, 24, 20), "register"));
  return [...facts];
}
