// The page's side of the front end for SPIR-V. Its wasm is fetched when it is first needed, and works in the same
// kind of worker as the runner's.

import { toBase64 } from "../base64.ts";
import { exchange } from "../compiler/exchange.ts";
import type { Request } from "../compiler/protocol.ts";
import { notLoaded } from "../deploys.ts";
import type { FrontEnd, Translation } from "../frontend/frontend.ts";
import { JobQueue } from "../frontend/queue.ts";
import type { SpirvResponse } from "../generated/protocol.ts";
import { release } from "../release.ts";
import type { Job, Reply } from "../runner/worker.ts";
import { translationOf } from "./response.ts";

export type Answer = Exclude<Reply, { failure: string }>;

const title = "The reader of SPIR-V";
const limits = { patienceMs: 60_000, timeLimitMs: 60_000 };

/** Does a worker's first job, or ends the worker and rejects. */
export async function firstJob(worker: Worker, job: Job): Promise<SpirvResponse> {
  const reply = await exchange<Reply>(worker, job, () => false, limits);
  if (reply && "json" in reply) return JSON.parse(reply.json);
  worker.terminate();
  throw new Error(`${title} stopped: ${reply?.failure}.`);
}

export class Spirv extends JobQueue<Job, Answer> implements FrontEnd {
  onLoaded?: (urls: string[]) => void;
  #module?: Promise<WebAssembly.Module>;

  constructor() {
    super(title);
  }

  translate(view: object, { source, options }: Request): Promise<Translation | undefined> {
    return this.submit(view, { method: "translate", request: { text: source, spec: options?.spec } });
  }

  /** Gives a binary's text, or rejects with what is wrong with it. */
  async disassemble(binary: Uint8Array): Promise<string> {
    const module = await this.load();
    const worker = new Worker(release.spirv.worker);
    const job = { module, method: "disassemble", request: { binary: toBase64(binary) } };
    const { text = "", fault } = await firstJob(worker, job);
    worker.terminate();
    if (fault) throw new Error(fault.message);
    return text;
  }

  protected override async start(): Promise<Worker> {
    const module = await this.load();
    const worker = new Worker(release.spirv.worker);
    await firstJob(worker, { module, method: "translate", request: {} });
    return worker;
  }

  protected override read({ json }: Answer): Translation {
    return translationOf(JSON.parse(json));
  }

  load(): Promise<WebAssembly.Module> {
    this.#module ??= this.#download();
    return this.#module;
  }

  async #download(): Promise<WebAssembly.Module> {
    try {
      const response = await fetch(release.spirv.wasm);
      const module = await WebAssembly.compile(await response.arrayBuffer());
      this.onLoaded?.([release.spirv.wasm]);
      return module;
    } catch (cause) {
      this.#module = undefined;
      throw new Error(await notLoaded(title), { cause });
    }
  }
}
