import "go:wasm_exec";
import { start } from "../compiler/instance.ts";
import { messageOf } from "../format.ts";

/** A worker's first job brings the module with it. */
export interface Job {
  module?: WebAssembly.Module;
  method: string;
  request: object;
}

export type Reply = { json: string; memoryBytes: number } | { failure: string };

let instance: Awaited<ReturnType<typeof start>>;

async function work({ module, method, request }: Job): Promise<Reply> {
  try {
    if (module) instance = await start(module);
    return { json: instance.call(method, request), memoryBytes: instance.memoryBytes() };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", async (event: MessageEvent<Job>) => postMessage(await work(event.data)));
