// The page's side of the compiler.
//
// The wasm is fetched and compiled once, here, and handed to a worker. Go cannot be interrupted and
// its memory never shrinks, so the cure for every ill is the same: end the worker and let the next
// job start a new one, which costs no download.
//
// The page starts with the lean compiler, and changes to the whole one when a source needs that.
//
// Several views may share one Compiler. Each has at most one job waiting, its newest, so no time goes
// to a keystroke that is already out of date. A check of a whole module can take seconds, so checks have
// a second worker, and no keystroke waits for one.

import { notLoaded } from "../deploys.ts";
import type { Opened, Response } from "../generated/protocol.ts";
import { exchange } from "./exchange.ts";
import type { Request } from "./protocol.ts";
import type { Job, Reply } from "./worker.ts";

interface WasmFile {
  url: string;
  /** The size once decompressed, which no response header tells. */
  bytes: number;
}

type Build = "lean" | "whole";

export interface CompilerFiles extends Record<Build, WasmFile> {
  worker: string;
}

export interface Result {
  response: Response;
  milliseconds: number;
  /** What the request's binary holds. */
  inspected?: Opened;
  /** The GPU that the header of the request's Gen assembly names. */
  statedTarget?: string;
}

interface Task {
  request: Request;
  resolve(result: Result | undefined): void;
  reject(error: Error): void;
}

/** A worker, and the jobs that wait for it. */
interface Queue {
  worker?: Worker;
  waiting: Map<object, Task>;
  busy: boolean;
}

const limits = { patienceMs: 1000, timeLimitMs: 30_000 };
const memoryLimitBytes = 512 << 20;

export class Compiler {
  /** Sees the lean compiler's download begin, and may clone it. */
  onResponse?: (response: globalThis.Response) => void;
  #modules: Partial<Record<Build, Promise<WebAssembly.Module>>> = {};
  /** What the next worker starts with. */
  #build: Build = "lean";
  #edits: Queue = { waiting: new Map(), busy: false };
  #checks: Queue = { waiting: new Map(), busy: false };

  /** onProgress gets the share of the download that has arrived, and 1 when the compiler is ready. */
  constructor(
    private readonly files: CompilerFiles,
    private readonly onProgress: (fraction: number) => void,
  ) {}

  /** Gives undefined if the same view asks again first. Rejects if the compiler itself fails. */
  compile(view: object, request: Request): Promise<Result | undefined> {
    const queue = request.check ? this.#checks : this.#edits;
    return new Promise((resolve, reject) => {
      queue.waiting.get(view)?.resolve(undefined);
      queue.waiting.set(view, { request, resolve, reject });
      if (!queue.busy) void this.#drain(queue);
    });
  }

  /** Fetches the whole compiler ahead of a source that will need it. */
  protected fetchWhole(): void {
    void this.#load("whole").catch(() => {});
  }

  async #drain(queue: Queue): Promise<void> {
    queue.busy = true;
    while (queue.waiting.size > 0) {
      const module = await this.#load(this.#build).catch((error: Error) => rejectAll(queue, error));
      const [next] = queue.waiting;
      if (!module || !next) break;
      const [view, task] = next;
      queue.waiting.delete(view);
      await this.#run(queue, module, view, task).catch(task.reject);
    }
    queue.busy = false;
  }

  async #load(build: Build): Promise<WebAssembly.Module> {
    try {
      this.#modules[build] ??= this.#download(build);
      return await this.#modules[build];
    } catch (cause) {
      this.#modules[build] = undefined;
      // The lean compiler still takes most sources.
      this.#build = "lean";
      if (build === "whole") this.onProgress(1);
      const what = build === "lean" ? "The compiler" : "The rest of the compiler";
      throw new Error(await notLoaded(what), { cause });
    }
  }

  async #download(build: Build): Promise<WebAssembly.Module> {
    const file = this.files[build];
    this.onProgress(0);
    const response = await fetch(file.url);
    if (response.ok && build === "lean") this.onResponse?.(response);
    if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
    let received = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        received += chunk.length;
        this.onProgress(Math.min(received / file.bytes, 0.99));
        controller.enqueue(chunk);
      },
    });
    // Not every static host knows this type, and streaming compilation insists on it.
    const headers = { "Content-Type": "application/wasm" };
    const module = await WebAssembly.compileStreaming(
      new globalThis.Response(response.body.pipeThrough(meter), { headers }),
    );
    this.onProgress(1);
    return module;
  }

  /** Settles the task, or puts it back to wait for the whole compiler. */
  async #run(queue: Queue, module: WebAssembly.Module, view: object, task: Task): Promise<void> {
    const { request } = task;
    const job: Job = queue.worker ? { request } : { module, request };
    queue.worker ??= new Worker(this.files.worker);
    const reply = await exchange<Reply>(queue.worker, job, () => queue.waiting.has(view), limits);
    if (!reply || !("response" in reply) || reply.memoryBytes > memoryLimitBytes) {
      queue.worker.terminate();
      queue.worker = undefined;
    }
    if (!reply || queue.waiting.has(view)) return task.resolve(undefined);
    if ("failure" in reply) throw new Error(`The compiler stopped: ${reply.failure}.`);
    if ("response" in reply) return task.resolve(reply);
    this.#build = "whole";
    queue.waiting.set(view, task);
  }
}

function rejectAll(queue: Queue, error: Error): undefined {
  for (const task of queue.waiting.values()) task.reject(error);
  queue.waiting.clear();
}
