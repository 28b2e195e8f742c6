// The page's side of clang, which lives in a worker that starts at the first OpenCL C text.

import { toBase64 } from "../base64.ts";
import type { Result } from "../compiler/client.ts";
import { isError, type Request } from "../compiler/protocol.ts";
import { notLoaded } from "../deploys.ts";
import type { FrontEnd, Translation } from "../frontend/frontend.ts";
import { JobQueue } from "../frontend/queue.ts";
import type { Response } from "../generated/protocol.ts";
import { diagnosticsIn } from "./log.ts";
import { preludeFor, prunedSource, withHint } from "./setup.ts";
import type { Answer, Attempt, Job, Reply } from "./worker.ts";

export interface ClangFiles {
  worker: string;
  /** What the worker fetches. */
  packed: string[];
  /** The size of the download. */
  bytes: number;
}

const noClang: Translation = {
  diagnostics: [
    {
      severity: "error",
      line: 0,
      column: 0,
      message: "this copy of genplay was built without clang, so it takes only LLVM IR",
      note: "make IR with: clang -target spir64 -O2 -S -emit-llvm kernel.cl",
    },
  ],
  milliseconds: 0,
};

/** Stands in for clang in a site that was built without it. */
export const missingClang: FrontEnd = { translate: async () => noClang, cancel() {} };

const setupsKept = 8;

type Output = Exclude<Answer, { failure: string }>;

export class Clang extends JobQueue<Job, Output> implements FrontEnd {
  onLoaded?: (urls: string[]) => void;

  /** The compiler's answers, by the options that they are for. */
  #setups = new Map<string, Response>();
  #newest = new WeakMap<object, object>();

  /**
   * onProgress gets the share of the download that has arrived, and undefined when it is over.
   * `ask` puts a request to the compiler, which alone reads build options.
   */
  constructor(
    private readonly files: ClangFiles,
    private readonly onProgress: (fraction: number | undefined) => void,
    private readonly ask: (view: object, request: Request) => Promise<Result | undefined>,
  ) {
    super("Clang");
  }

  async translate(view: object, request: Request): Promise<Translation | undefined> {
    const turn = {};
    this.#newest.set(view, turn);
    const answer = await this.#setUp(view, request);
    if (!answer || this.#newest.get(view) !== turn) return undefined;
    const { source, headers } = request;
    const [setup] = answer.clang ?? [];
    if (!setup || !answer.clang) return { diagnostics: answer.diagnostics, milliseconds: 0 };
    const attempts = answer.clang.flatMap((each): Attempt[] => {
      const flags = request.withVariables ? [...each.flags, "-g"] : each.flags;
      const plain = { flags, prelude: preludeFor(each, source) };
      const { pruning } = each;
      const text = pruning && prunedSource(pruning, source);
      if (!pruning || !text) return [plain];
      return [{ flags, prelude: preludeFor(each, source, pruning.begin), pruned: { pruning, text } }, plain];
    });
    const translation = await this.submit(view, { source, headers, attempts });
    return (
      translation && { ...translation, diagnostics: translation.diagnostics.map((d) => withHint(setup, d)) }
    );
  }

  override cancel(view: object): void {
    this.#newest.delete(view);
    super.cancel(view);
  }

  async #setUp(view: object, { target, options }: Request): Promise<Response | undefined> {
    const key = JSON.stringify([target, options]);
    let answer = this.#setups.get(key);
    if (!answer) {
      this.warmUp();
      const request = { source: "", target, simd: 0, kernel: "", options, panels: [], clang: true };
      answer = (await this.ask(view, request))?.response;
    }
    if (answer) this.#setups.set(key, answer);
    for (const old of [...this.#setups.keys()].slice(0, -setupsKept)) this.#setups.delete(old);
    return answer;
  }

  /** The text of some bitcode. Rejects with a message for the user. */
  async disassemble(bitcode: Uint8Array): Promise<string> {
    // cmd/genplay/internal/clang/bitcode.go has the same flags, and the reasons.
    const flags = "-x ir --target=spir64 -S -emit-llvm -fno-discard-value-names -Xclang -disable-llvm-passes";
    const attempts = [{ flags: flags.split(" "), prelude: "" }];
    const translation = await this.submit({}, { source: "", bitcode: toBase64(bitcode), attempts });
    if (translation?.ir !== undefined) return translation.ir;
    const reason = translation?.diagnostics.find(isError)?.message;
    throw new Error(`clang cannot read this bitcode, which is damaged or from a newer LLVM: ${reason}`);
  }

  protected override async start(): Promise<Worker> {
    let percent = 0;
    this.onProgress(0);
    const worker = new Worker(this.files.worker, { type: "module" });
    const loaded = await new Promise<boolean>((resolve) => {
      worker.onerror = () => resolve(false);
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("loaded" in data) resolve(data.loaded);
        if (!("received" in data) || data.received / this.files.bytes < (percent + 1) / 100) return;
        percent = Math.floor((100 * data.received) / this.files.bytes);
        this.onProgress(percent / 100);
      };
    });
    worker.onmessage = null;
    this.onProgress(undefined);
    if (loaded) {
      this.onLoaded?.([this.files.worker, ...this.files.packed]);
      return worker;
    }
    worker.terminate();
    throw new Error(await notLoaded("Clang"));
  }

  protected override read({ ir, log, milliseconds }: Output, job: Job): Translation {
    const diagnostics = diagnosticsIn(log, job);
    if (ir === undefined && !diagnostics.some(isError)) throw new Error(`Clang stopped: ${log}`);
    return { ir, diagnostics, milliseconds };
  }
}
