// Launches as links and drafts hold them. What one means is for Go to say: this only sees to it that a damaged link
// cannot put anything but text into the form.

import type { Argument, Draw, Resource } from "../generated/protocol.ts";
import { argumentFields, type KeptArgument, type KeptLaunch } from "./arguments.ts";
import type { KernelLaunch, WrittenLaunch } from "./launches.ts";

type Fields = Record<string, unknown>;

const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const recordsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isRecord) : []);
const entriesOf = (value: unknown) => (isRecord(value) ? Object.entries(value) : []);
const text = (value: unknown) => (typeof value === "string" ? value : "");

/** No launch is nested as deeply as this. What is deeper could overflow a stack on its way to the compiler. */
const deepest = 40;

function isShallow(value: unknown, levels = deepest): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((member) => isShallow(member, levels - 1));
}

/** Keeps a link's or an example's `launch` as it was written. */
export function restoreWrittenLaunch(launch: unknown): WrittenLaunch | undefined {
  return isRecord(launch) && isShallow(launch) ? launch : undefined;
}

const kinds: Argument["kind"][] = ["buffer", "value", "local", "image", "sampler", "struct"];

function restoreArgument({ kind, type, count, values, members }: Fields): Argument {
  const known = kinds.find((name) => name === kind);
  const argument = { kind: known ?? "buffer", type: text(type), count: text(count), values: text(values) };
  const hasMembers = known === "struct" && isShallow(members);
  return hasMembers ? { ...argument, members: recordsIn(members).map(restoreArgument) } : argument;
}

function restoreKeptArgument(fields: Fields): KeptArgument {
  const { param, typed, removed } = fields;
  if (!isRecord(param)) return restoreArgument(fields);
  return {
    ...restoreArgument(fields),
    param: { name: text(param.name), holds: text(param.holds) },
    typed: argumentFields.filter((field) => Array.isArray(typed) && typed.includes(field)),
    removed: removed === true || undefined,
  };
}

function restoreResource(fields: Fields): Resource {
  const { more } = fields;
  return { ...restoreArgument(fields), more: isRecord(more) && isShallow(more) ? more : undefined };
}

function restoreDraw({ fields, resources, uniforms }: Fields): Draw {
  const texts = (record: unknown) =>
    Object.fromEntries(entriesOf(record).map(([key, value]) => [key, text(value)]));
  return {
    fields: texts(fields),
    uniforms: isRecord(uniforms) ? texts(uniforms) : undefined,
    resources: Object.fromEntries(
      entriesOf(resources).map(([key, value]) => [key, restoreResource(Object(value))]),
    ),
  };
}

function restoreKeptLaunch({ global, local, offset, args, draw }: Fields): KeptLaunch {
  return {
    global: text(global),
    local: text(local),
    offset: text(offset),
    args: recordsIn(args).map(restoreKeptArgument),
    draw: isRecord(draw) ? restoreDraw(draw) : undefined,
  };
}

/** Reads a link's or a draft's `launches`, which hold the form's own fields. */
export function restoreLaunches(launches: unknown): KernelLaunch[] | undefined {
  if (!Array.isArray(launches)) return undefined;
  return recordsIn(launches).map(({ kernel, launch }) => ({
    kernel: text(kernel),
    launch: isRecord(launch) ? restoreKeptLaunch(launch) : undefined,
  }));
}
