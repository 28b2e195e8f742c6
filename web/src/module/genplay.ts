// The site's genplay.mjs, which other people's scripts import. genplay.d.mts is its contract.

import "go:wasm_exec";
import { toBase64 } from "../base64.ts";
import { type Instance, instantiate, start } from "../compiler/instance.ts";
import type { SpirvRequest, SpirvResponse } from "../generated/protocol.ts";
import { startGlslang } from "../glsl/glslang.ts";
import { translationOf } from "../spirv/response.ts";
import type { Compiler, LoadSettings, Options, Report, RunOptions, RunResult } from "./genplay.d.mts";
import { checkOptions, checkRunOptions } from "./options.ts";

/** Where the site build put the compiler, the front ends, glslang the runner and what `run` needs, relative to this module. */
declare const WASM: { compiler: string; spirv: string; glslang: string; runner: string; run: string };

/** What a front end made of a source. `ir` is absent if it found a fault. */
interface Translated {
  ir?: string;
  original?: string;
  diagnostics: Report["diagnostics"];
}

/** JSON would make an object of a typed array, null of a NaN, and nothing of a bigint or of the sign of a zero. */
function spellLaunch(launch: object): string {
  const spell = (_: string, value: unknown) => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "number" || (Number.isFinite(value) && !Object.is(value, -0))) return value;
    return value === 0 ? "-0" : String(value).toLowerCase().replace("infinity", "inf");
  };
  return JSON.stringify(launch ?? null, spell);
}

/** Keeps as a string each integer that a number would round. */
function parseResult(json: string) {
  // A string is matched whole, so that digits within it are left alone.
  const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|[-\d][-+.\de]{15,}/g;
  const isRounded = (text: string) => /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text));
  return JSON.parse(json.replace(stringOrNumber, (text) => (isRounded(text) ? `"${text}"` : text)));
}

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

export async function load({ languages = [], run = false }: LoadSettings = {}): Promise<Compiler> {
  if (!Array.isArray(languages) || languages.some((name) => !["spirv", "glsl", "gen"].includes(name))) {
    throw new TypeError('the only languages that can be loaded are ["spirv", "glsl", "gen"]');
  }
  if (typeof run !== "boolean") throw new TypeError('the setting "run" must be true or false');
  const instance = await instantiate(await loadWasm(WASM.compiler));
  const glslang = languages.includes("glsl") ? startGlslang(await loadWasm(WASM.glslang)) : undefined;
  const spirv =
    glslang || languages.includes("spirv") ? await start(await loadWasm(WASM.spirv), glslang) : undefined;
  const runner = languages.includes("gen") ? await start(await loadWasm(WASM.runner)) : undefined;
  const simulator = run ? await start(await loadWasm(WASM.run)) : undefined;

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

  function translateSpirv(source: string | Uint8Array, options: Options): Translated {
    const read =
      typeof source === "string" ? undefined : askSpirv("disassemble", { binary: toBase64(source) });
    const text = typeof source === "string" ? source : read?.text;
    const made = read?.fault ? read : askSpirv("translate", { text, spec: options.spec });
    return { ...translationOf(made), original: text };
  }

  function translateGlsl(text: string, options: Options): Translated {
    if (!glslang) throw new TypeError('GLSL needs glslang: call load({ languages: ["glsl"] })');
    // The compiler throws for a wrong value, which the front end would take for a fault of the text.
    report({ ...options, kernel: undefined, source: "" });
    const { spec, shaderStage, clOptions } = options;
    return { ...translationOf(askSpirv("glsl", { text, spec, shaderStage, clOptions })), original: text };
  }

  function translate(
    source: string | Uint8Array,
    language: string | undefined,
    options: Options,
  ): Translated {
    if (typeof source !== "string" && !(source instanceof Uint8Array)) {
      throw new TypeError("the source must be a string, or the bytes of a SPIR-V binary");
    }
    if (typeof source !== "string" || language === "spirv") return translateSpirv(source, options);
    return language === "glsl" ? translateGlsl(source, options) : { ir: source, diagnostics: [] };
  }

  return {
    targets: instance.catalog().targets,
    compile(source, given) {
      checkOptions(given);
      const { language, ...options } = given ?? {};
      if (language === "gen" && typeof source === "string") return assemble(source, options);
      const { ir, original, diagnostics } = translate(source, language, options);
      if (ir === undefined) return { diagnostics, metadata: {}, buffers: [], kernels: [] };
      return report({ ...options, source: ir, original });
    },
    run(source, launch, given?: RunOptions): RunResult {
      if (!simulator) throw new TypeError("a run needs the simulator: call load({ run: true })");
      checkRunOptions(given);
      const { language, ...options } = given ?? {};
      const { checks, profile, ...toCompile } = options;
      const { ir, original, diagnostics } = translate(source, language, toCompile);
      if (ir === undefined) return { diagnostics, stdout: "", instructionsExecuted: 0 };
      const text = typeof launch === "string" ? launch : spellLaunch(launch);
      const { answer, refusal } = parseResult(
        simulator.call("run", { ...options, source: ir, original, launch: text }),
      );
      if (refusal) throw new TypeError(refusal);
      return answer;
    },
    disassemble(binary) {
      const { text = "", fault } = askSpirv("disassemble", { binary: toBase64(binary) });
      if (fault) throw new Error(fault.message);
      return text;
    },
  };
}
