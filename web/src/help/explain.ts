// Explains the part of a line of Gen assembly that lies under the pointer.

import { count } from "../format.ts";
import { describeMessage, type Fact } from "./descriptor.ts";
import { conditions, controls, opcodes, registers, types } from "./opcodes.ts";

export interface Help {
  text: string;
  facts?: Fact[];
  footprint?: Footprint;
}

/** Where the elements of an operand lie. Places count elements from the start of `register`. */
export interface Footprint {
  register: number;
  elementsPerRegister: number;
  firstChannel: number;
  places: number[];
}

interface Context {
  line: string;
  comment: string;
  grfBytes: number;
}

type Groups = (string | undefined)[];
type Explainer = (groups: Groups, context: Context) => Help | string | undefined;

const execution = /\((\d+)\|M(\d+)\)/g;
const pipes: Record<string, string> = {
  A: "every",
  F: "the float",
  I: "the integer",
  L: "the 64-bit",
  M: "the math",
};

const parts: [RegExp, Explainer][] = [
  [/^\s*\((W)?&?(~)?(f\d\.\d)?(?:\.(any|all)(\w*))?\)/g, predicate],
  [execution, ([size, first]) => channels(Number(size), Number(first))],
  [/\((\w\w)\)(f\d\.\d)/g, condition],
  [/\(sat\)/g, () => "Saturate: clamps an integer to the range of its type, and a float to 0…1."],
  [/\(abs\)/g, () => "Reads the absolute value of the source, at no cost."],
  [/-(?=r[\d[]|acc|\(abs)/g, () => "Negates the source, at no cost."],
  [/~(?=r[\d[]|acc|f\d)/g, () => "Inverts the bits of the source, at no cost."],
  [/(?<=\b(?:r\d+|null)):(\d+)/g, ([n]) => `The second payload fills ${count(Number(n), "register")}.`],
  [/\br\[(a0\.\d+)(?:,\s*(-?\w+))?\]\S*/g, indirect],
  [/\br(\d+)(?:\.(\d+))?(?:<([\d;,]+)>)?(?::([a-z]+))?/g, generalRegister],
  [/\b(null|ce|ip|(?:acc|a|f|cr|sr|n)(?=\d))[\d.]*(?![a-z_])\S*/g, ([name = ""]) => registers[name]],
  [/(?<=\bsends?c?\b.*)(0x[\dA-F]+|a0\.\d+)\s+(0x[\dA-F]+)(?!\S)/gi, message],
  [/(?<=\bsync\.bar\s+)0x\w+/g, () => "The number of the barrier."],
  [/(?<!\S)-?(\d[\w.+-]*):([a-z]+)/g, immediate],
  [/([AFILM])?@(\d)/g, distance],
  [/\$(\d+)(?:\.(src|dst))?/g, token],
  [/\b(?:K\d+_)?L\d+\w*/g, () => "A label: a place that branches go to."],
  [/\b([A-Z]\w+)/g, ([word = ""]) => own(controls, word)],
  [/\b(([a-z][a-z\d]*)(?:\.\w+)?)/g, ([whole = "", stem = ""]) => own(opcodes, whole) ?? own(opcodes, stem)],
];

/** The help for a column of a line, with the columns that it covers. */
export function explain(text: string, column: number, grfBytes: number) {
  const [line = "", comment = ""] = text.split("//");
  for (const [pattern, explainer] of parts) {
    for (const match of line.matchAll(pattern)) {
      const to = match.index + match[0].length;
      const help =
        match.index <= column && column < to && explainer(match.slice(1), { line, comment, grfBytes });
      if (!help) continue;
      const title = match[0].trimStart();
      return { from: to - title.length, to, title, ...(typeof help === "string" ? { text: help } : help) };
    }
  }
  return undefined;
}

/** A label may be named "constructor". */
function own(table: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

function predicate([noMask, invert, flag, combine]: Groups): string {
  const sentences = [];
  if (noMask)
    sentences.push("Ignores the execution mask, so it runs even for channels that are switched off.");
  if (flag && combine) {
    const outcome = invert ? "unless" : "if";
    sentences.push(
      `Runs ${outcome} ${combine === "any" ? "any bit" : "every bit"} in a group of ${flag} is set.`,
    );
  } else if (flag) {
    sentences.push(`Applies to the channels whose bit in ${flag} is ${invert ? "clear" : "set"}.`);
  }
  return sentences.join(" ");
}

function channels(size: number, first: number): string {
  if (size === 1) return "Works on a single element.";
  return `Works on ${size} channels at once: ${first} to ${first + size - 1} of the mask and the flags.`;
}

function condition([code = "", flag]: Groups, { line }: Context): string | undefined {
  const name = conditions[code];
  if (!name) return undefined;
  if (/\bc?sel\b/.test(line)) return `Chooses a source by the test "${name}". ${flag} is not written.`;
  const subject = /\bcmpn?\b/.test(line) ? "src0 against src1" : "the result against zero";
  return `Sets each channel's bit in ${flag} by testing ${subject}: ${name}.`;
}

function indirect([address, offset = "0"]: Groups): string {
  return `Indirect: the operand starts at the byte of the register file that ${address} holds, plus ${offset}.`;
}

function generalRegister([number, sub = "0", region, type = ""]: Groups, { line, grfBytes }: Context): Help {
  const [typeName, bytes] = types[type] ?? [];
  if (!region || !bytes) return { text: `General register ${number}, of ${grfBytes} bytes.` };
  const [, size = "1", first = "0"] = [...line.matchAll(execution)][0] ?? [];
  const { vertical, width, horizontal } = strides(region, Number(size));
  const places = Array.from(
    { length: Number(size) },
    (_, i) => Number(sub) + Math.floor(i / width) * vertical + (i % width) * horizontal,
  );
  const steps = new Set(places.slice(1).map((place, i) => place - (places[i] ?? 0)));
  const [step = 0] = steps;
  let shape = `Rows of ${count(width, "element")}, ${horizontal} apart; rows start ${vertical} apart.`;
  if (steps.size <= 1)
    shape = ["A scalar: one element.", "Packed elements."][step] ?? `Elements ${step} apart.`;
  return {
    text: `${shape} Type: ${typeName}.`,
    footprint: {
      register: Number(number),
      elementsPerRegister: grfBytes / bytes,
      firstChannel: Number(first),
      places,
    },
  };
}

/** Reads <V;W,H>, and fills in what the shorter forms <V;H> and <H> leave out. */
function strides(region: string, size: number) {
  const [a = 0, b, c] = region.split(/[;,]/).map(Number);
  if (b === undefined) return { vertical: 0, width: size, horizontal: a };
  if (c !== undefined) return { vertical: a, width: b, horizontal: c };
  return { vertical: a, width: Math.max(b ? a / b : a, 1), horizontal: b };
}

function message([extended, descriptor]: Groups, { line, comment }: Context): Help {
  return {
    text: "The descriptors, which say what the message asks for.",
    facts: describeMessage(line, comment, Number(extended) || 0, Number(descriptor)),
  };
}

function immediate([literal = "", type = ""]: Groups): string | undefined {
  const [name] = types[type] ?? [];
  if (!name) return undefined;
  if (!literal.startsWith("0x") || type.includes("v")) return `A constant: ${name}.`;
  if (type === "f") {
    const [value = 0] = new Float32Array(Uint32Array.of(Number(literal)).buffer);
    return `The bits of the ${name} ${Number(value.toPrecision(8))}.`;
  }
  return type.includes("f")
    ? `The bits of a ${name}.`
    : `A constant: ${name}, ${BigInt(literal)} in decimal.`;
}

function distance([pipe = "", n]: Groups): string {
  const which = n === "1" ? "the previous instruction" : `the instruction ${n} back`;
  return `Scoreboard: first waits for ${which} in ${pipes[pipe] ?? "the in-order"} pipe, and all before it.`;
}

function token([number, use]: Groups): string {
  if (!use)
    return `Scoreboard token ${number}. An instruction that finishes out of order holds it until it is done.`;
  const event = use === "src" ? "read its sources" : "written its result";
  return `Scoreboard: first waits until the holder of token ${number} has ${event}.`;
}
