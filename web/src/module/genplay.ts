// The site's genplay.mjs, which other people's scripts import. genplay.d.mts is its contract.

import "go:wasm_exec";
import { toBase64 } from "../base64.ts";
import { type Instance, instantiate, start } from "../compiler/instance.ts";
import type { SpirvRequest, SpirvResponse } from "../generated/protocol.ts";
import { startGlslang } from "../glsl/glslang.ts";
import { translationOf } from "../spirv/response.ts";
import type { Compiler, LoadSettings, Options, Report } from "./genplay.d.mts";
import { checkOptions } from "./options.ts";

/** Where the site build put the compiler, the front ends, glslang and the runner, relative to this module. */
declare const WASM: { compiler: string; spirv: string; glslang: string; runner: string };

async function read(url: URL): Promise<BufferSource> {
  // Node cannot fetch a file.
  if (url.protocol === "file:") return (await import("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: status ${response.status}`);
  return response.arrayBuffer();
}

async function loadWasm(path: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await read(new URL(path, import.meta.url)));
}

export async function load({ languages = [] }: LoadSettings = {}): Promise<Compiler> {
  if (!Array.isArray(languages) || languages.some((name) => !["spirv", "glsl", "gen"].includes(name))) {
    throw new TypeError('the only languages that can be loaded are ["spirv", "glsl", "gen"]');
  }
  const instance = await instantiate(await loadWasm(WASM.compiler));
  const glslang = languages.includes("glsl") ? startGlslang(await loadWasm(WASM.glslang)) : undefined;
  const spirv =
    glslang || languages.includes("spirv") ? await start(await loadWasm(WASM.spirv), glslang) : undefined;
  const runner = languages.includes("gen") ? await start(await loadWasm(WASM.runner)) : undefined;

  function assemble(source: string, { target, kernel }: Options): Report {
    if (!runner) throw new TypeError('Gen assembly needs its reader: call load({ languages: ["gen"] })');
    const { answer, refusal } = JSON.parse(runner.call("report", { source, target, kernel }));
    if (refusal) throw new TypeError(refusal.message);
    return answer;
  }

  function askSpirv(method: string, request: SpirvRequest): SpirvResponse {
    if (!spirv) throw new TypeError('SPIR-V needs its front end: call load({ languages: ["spirv"] })');
    return JSON.parse(spirv.call(method, request));
  }

  function report(request: Parameters<Instance["report"]>[0]): Report {
    const answer = instance.report(request);
    // A request that is refused gets the reason and nothing else.
    if (!answer.kernels) throw new TypeError(answer.diagnostics[0]?.message);
    return answer;
  }

  function compileSpirv(source: string | Uint8Array, options: Options): Report {
    const read =
      typeof source === "string" ? undefined : askSpirv("disassemble", { binary: toBase64(source) });
    const text = typeof source === "string" ? source : read?.text;
    const made = read?.fault ? read : askSpirv("translate", { text, spec: options.spec });
    return compileTranslated(made, text, options);
  }

  function compileGlsl(text: string, options: Options): Report {
    if (!glslang) throw new TypeError('GLSL needs glslang: call load({ languages: ["glsl"] })');
    // The compiler throws for a wrong value, which the front end would take for a fault of the text.
    report({ ...options, kernel: undefined, source: "" });
    const { spec, shaderStage, clOptions } = options;
    return compileTranslated(askSpirv("glsl", { text, spec, shaderStage, clOptions }), text, options);
  }

  function compileTranslated(made: SpirvResponse, text: string | undefined, options: Options): Report {
    const { ir, diagnostics } = translationOf(made);
    if (ir === undefined) return { diagnostics, metadata: {}, buffers: [], kernels: [] };
    return report({ ...options, source: ir, original: text });
  }

  return {
    targets: instance.catalog().targets,
    compile(source, given) {
      if (typeof source !== "string" && !(source instanceof Uint8Array)) {
        throw new TypeError("the source must be a string, or the bytes of a SPIR-V binary");
      }
      checkOptions(given);
      const { language, ...options } = given ?? {};
      if (language === "gen" && typeof source === "string") return assemble(source, options);
      if (language === "glsl" && typeof source === "string") return compileGlsl(source, options);
      return typeof source !== "string" || language === "spirv"
        ? compileSpirv(source, options)
        : report({ ...options, source });
    },
    disassemble(binary) {
      const { text = "", fault } = askSpirv("disassemble", { binary: toBase64(binary) });
      if (fault) throw new Error(fault.message);
      return text;
    },
  };
}
