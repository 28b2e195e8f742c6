// The page's side of the runner. Its wasm is fetched by the first call, and works in a worker apart from
// the compiler's, so that a long run never holds up typing and can be ended at any moment.

import { notLoaded } from "../deploys.ts";
import type { CheckerContract, RunnerContract, RunnerResponse } from "../generated/protocol.ts";
import { release } from "../release.ts";
import type { Job, Reply } from "./worker.ts";

export type Methods = RunnerContract["methods"] & {
  check: CheckerContract;
  locate: CheckerContract["locate"];
};

export interface Response<Answer> extends RunnerResponse {
  answer?: Answer;
}

const memoryLimitBytes = 256 << 20;

/** A wasm module that is fetched once, for all its workers. `title` begins a sentence about it. */
export class LazyModule {
  #loading?: Promise<WebAssembly.Module>;

  constructor(
    private readonly url: () => string,
    readonly title: string,
  ) {}

  load(): Promise<WebAssembly.Module> {
    this.#loading ??= this.#download();
    return this.#loading;
  }

  async #download(): Promise<WebAssembly.Module> {
    try {
      const response = await fetch(this.url());
      return await WebAssembly.compile(await response.arrayBuffer());
    } catch (cause) {
      this.#loading = undefined;
      throw new Error(await notLoaded(this.title), { cause });
    }
  }
}

const runnerModule = new LazyModule(() => release.runner.wasm, "The runner");

/** Does one job at a time. A run or a recording cancels the job before. Any other call must wait its turn. */
export class Runner {
  #worker?: Worker;
  #pending?: PromiseWithResolvers<Reply | undefined>;
  /** Wasm never gives memory back, so such a worker lives only as long as the results that it holds. */
  #bloated = false;

  constructor(private readonly wasm = runnerModule) {}

  /** Whether a call would find a worker that has started and is idle. */
  get isWarm(): boolean {
    return this.#worker !== undefined && !this.#pending;
  }

  /** Gives undefined if it is cancelled. A failure of the runner itself comes back as a refusal. */
  async call<Method extends keyof Methods>(
    method: Method,
    request: Methods[Method]["request"],
  ): Promise<Response<Methods[Method]["answer"]> | undefined> {
    if (method === "run" || method === "record") this.cancel();
    const pending = Promise.withResolvers<Reply | undefined>();
    this.#pending = pending;
    this.wasm.load().then(
      (module) => this.#pending === pending && this.#post(module, { method, request }, pending.resolve),
      (error: Error) => pending.resolve({ failure: error.message }),
    );
    const reply = await pending.promise;
    if (!reply || this.#pending !== pending) return undefined;
    this.#pending = undefined;
    this.#bloated = !("failure" in reply) && reply.memoryBytes > memoryLimitBytes;
    if ("failure" in reply || (this.#bloated && (method === "open" || method === "assemble")))
      this.#endWorker();
    return "failure" in reply ? { refusal: { field: "", message: reply.failure } } : JSON.parse(reply.json);
  }

  cancel(): void {
    if (!this.#pending && !this.#bloated) return;
    this.#pending?.resolve(undefined);
    this.#pending = undefined;
    this.#endWorker();
  }

  #post(module: WebAssembly.Module, job: Job, settle: (reply: Reply) => void): void {
    const first = !this.#worker;
    const stop = (why: string) => settle({ failure: `${this.wasm.title} stopped: ${why}.` });
    this.#worker ??= new Worker(release.runner.worker);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      "failure" in data ? stop(data.failure) : settle(data);
    this.#worker.onerror = (event) => stop(event.message || "its worker could not be started");
    this.#worker.postMessage(first ? { ...job, module } : job);
  }

  #endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#bloated = false;
  }
}
