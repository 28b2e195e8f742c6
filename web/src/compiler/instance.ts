// Starts the wasm module. This works in a worker and in Node, once wasm_exec.js has been loaded.

import type { Catalog, Response } from "../generated/protocol.ts";
import type { Glslang } from "../glsl/glslang.ts";
import type { Report } from "../module/genplay.d.mts";
import type { Request } from "./protocol.ts";

declare class Go {
  importObject: WebAssembly.Imports;
  exit: (status: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Set by wasm/compiler or wasm/runner as it starts. */
declare const genplayCall: (method: string, request: string, glslang?: Glslang) => string;

export interface Instance {
  panels(request: Request): Response;
  /** The document that `genplay compile --emit json` prints. */
  report(request: Pick<Request, "source"> & Partial<Request>): Report;
  catalog(): Catalog;
  memoryBytes(): number;
}

/** The lean compiler has met a source that only the whole one takes, and has ended. */
export class NeedsWholeCompiler extends Error {}

/** As in core/internal/lean. */
const exitNeedsWhole = 3;

/** Starts the compiler or the runner, which are called alike, as are the front ends. One of those calls glslang. */
export async function start(module: WebAssembly.Module, glslang?: Glslang) {
  const go = new Go();
  let exitStatus: number | undefined;
  go.exit = (status) => {
    exitStatus = status;
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  void go.run(instance);
  const entry = genplayCall;
  const call = (method: string, request: object, source?: string) => {
    const json = JSON.stringify(request);
    // A Go program that dies, as when memory runs out, returns nothing.
    const reply = entry(method, source === undefined ? json : `${json}\n${source}`, glslang);
    if (exitStatus === exitNeedsWhole) throw new NeedsWholeCompiler();
    if (reply === undefined) throw new Error("it ran out of memory or crashed");
    return reply;
  };
  return { call, memoryBytes: () => (instance.exports.mem as WebAssembly.Memory).buffer.byteLength };
}

export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  const { call, memoryBytes } = await start(module);
  return {
    panels: ({ options, source, ...request }) =>
      JSON.parse(call("panels", { ...options, ...request }, source)),
    report: ({ source, ...request }) => JSON.parse(call("report", request, source)),
    catalog: () => JSON.parse(call("catalog", {})),
    memoryBytes,
  };
}
