// Decodes the descriptors of a send into words.

import { count } from "../format.ts";

/** Gen9 names the unit in the low bits of the extended descriptor, not in the opcode. */
const gen9Units: Record<number, string> = { 2: "smpl", 3: "gtwy", 7: "ts", 10: "dc0", 12: "dc1" };

const units: Record<string, string> = {
  smpl: "the sampler",
  gtwy: "the gateway, which runs barriers",
  ts: "the thread spawner",
  dc0: "data port 0",
  dc1: "data port 1",
  ugm: "global memory",
  slm: "shared local memory",
  tgm: "typed memory",
};

const dataPortMessages: Record<string, Record<number, string>> = {
  dc0: {
    0: "block read",
    1: "block read at a byte address",
    4: "scattered read of 1, 2 or 4 bytes a channel",
    7: "memory fence",
    8: "block write",
    12: "scattered write of 1, 2 or 4 bytes a channel",
  },
  dc1: {
    1: "read of up to four dwords a channel",
    2: "integer atomic",
    5: "typed read",
    9: "write of up to four dwords a channel",
    13: "typed write",
    16: "scattered read, 64-bit addresses",
    17: "read of up to four dwords a channel, 64-bit addresses",
    18: "integer atomic, 64-bit addresses",
    20: "block read, 64-bit address",
    21: "block write, 64-bit address",
    25: "write of up to four dwords a channel, 64-bit addresses",
    26: "scattered write, 64-bit addresses",
    27: "float atomic",
    29: "float atomic, 64-bit addresses",
  },
};

const surfaces: Record<number, string> = {
  252: "bindless",
  253: "any address (stateless)",
  254: "shared local memory",
  255: "any address (stateless)",
};

const cacheOperations: Record<number, string> = { 0: "load", 2: "load", 4: "store", 6: "store", 31: "fence" };

export type Fact = [name: string, value: string];

function bits(value: number, high: number, low: number): number {
  return (value >>> low) & (2 ** (high - low + 1) - 1);
}

/** `suffix` is what follows the opcode's dot, if anything does. */
export function describeMessage(suffix: string | undefined, extended: number, descriptor: number): Fact[] {
  const unit = suffix ?? gen9Units[bits(extended, 3, 0)] ?? "";
  const facts: Fact[] = [["Unit", units[unit] ?? (unit || "unknown")], ...operation(unit, descriptor)];
  facts.push(["src0", count(bits(descriptor, 28, 25), "register")]);
  if (bits(extended, 10, 6)) facts.push(["src1", count(bits(extended, 10, 6), "register")]);
  facts.push(["Reply", count(bits(descriptor, 24, 20), "register")]);
  return facts;
}

function operation(unit: string, descriptor: number): Fact[] {
  if (unit === "ugm" || unit === "slm" || unit === "tgm") {
    return [["Message", cacheOperations[bits(descriptor, 5, 0)] ?? "atomic"]];
  }
  if (unit === "dc0" && bits(descriptor, 18, 18)) {
    const direction = bits(descriptor, 17, 17) ? "write (a spill)" : "read (a fill)";
    return [["Message", `scratch ${direction} at byte ${bits(descriptor, 11, 0) * 32}`]];
  }
  const message = dataPortMessages[unit]?.[bits(descriptor, 18, 14)];
  if (!message) return [];
  if (message === "memory fence") return [["Message", message]];
  const index = bits(descriptor, 7, 0);
  return [
    ["Message", message],
    ["Surface", surfaces[index] ?? `binding-table entry ${index}`],
  ];
}
