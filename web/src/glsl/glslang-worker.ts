import "go:wasm_exec";
import { start } from "../compiler/instance.ts";
import { messageOf } from "../format.ts";
import type { Job, Reply } from "../runner/worker.ts";
import { startGlslang } from "./glslang.ts";

/** The first job brings both modules with it. */
export interface GlslJob extends Job {
  glslang?: WebAssembly.Module;
}

let instance: Awaited<ReturnType<typeof start>>;

async function work({ module, glslang, method, request }: GlslJob): Promise<Reply> {
  try {
    if (module && glslang) instance = await start(module, startGlslang(glslang));
    return { json: instance.call(method, request), memoryBytes: instance.memoryBytes() };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", async (event: MessageEvent<GlslJob>) => postMessage(await work(event.data)));
