// The page's side of the front end for GLSL: glslang and the module for SPIR-V, in one worker. Both are fetched when
// they are first needed.

import type { Request } from "../compiler/protocol.ts";
import type { FrontEnd, Translation } from "../frontend/frontend.ts";
import { JobQueue } from "../frontend/queue.ts";
import { release } from "../release.ts";
import { LazyModule } from "../runner/client.ts";
import { type Answer, firstJob, type Spirv } from "../spirv/client.ts";
import { translationOf } from "../spirv/response.ts";
import type { GlslJob } from "./glslang-worker.ts";

const title = "The compiler of GLSL";

export class Glsl extends JobQueue<GlslJob, Answer> implements FrontEnd {
  onLoaded?: (urls: string[]) => void;
  #glslang = new LazyModule(() => release.glsl.wasm, title);

  constructor(private readonly spirv: Spirv) {
    super(title);
  }

  translate(
    view: object,
    { source, options = {}, headers, panels }: Request,
  ): Promise<Translation | undefined> {
    const { spec, shaderStage, clOptions } = options;
    return this.submit(view, {
      method: "glsl",
      request: { text: source, spec, shaderStage, clOptions, headers, showSPIRV: panels.includes("spirv") },
    });
  }

  protected override async start(): Promise<Worker> {
    const [module, glslang] = await Promise.all([this.spirv.load(), this.#glslang.load()]);
    const worker = new Worker(release.glsl.worker);
    const job: GlslJob = { module, glslang, method: "translate", request: {} };
    await firstJob(worker, job);
    this.onLoaded?.([release.glsl.wasm, release.glsl.worker]);
    return worker;
  }

  protected override read({ json }: Answer): Translation {
    return translationOf(JSON.parse(json));
  }
}
