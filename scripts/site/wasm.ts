import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Instance, instantiate } from "../../web/src/compiler/instance.ts";
import { mergeDataSegments } from "./segments.ts";

export function goRoot(): string {
  return execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
}

/** The JavaScript half of Go's runtime, which must come from the toolchain that built the wasm. */
export function goRuntimePath(): string {
  return join(goRoot(), "lib/wasm/wasm_exec.js");
}

/** The standard library keeps its inlining, but for these packages, which are large and seldom run. */
const notInlined = ["fmt", "internal/bisect", "internal/poll", "math/big", "os", "syscall", "time"];

/** Inlining adds a sixth to the size. So in a first visit's compiler only gen, whose loops are the hottest, has it. */
const leanFlags = ["-gcflags=./...=-l", "-gcflags=./core/internal/gen="];

export function buildWasm(goPackage: string, output: string, tags = ""): void {
  const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w", `-tags=${tags}`];
  const exceptions = [
    ...(tags === "lean" ? leanFlags : []),
    ...notInlined.map((name) => `-gcflags=${name}=-l`),
  ];
  execFileSync("go", ["build", ...flags, ...exceptions, "-o", output, goPackage], {
    env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
    stdio: "inherit",
  });
  writeFileSync(output, mergeDataSegments(readFileSync(output)));
}

/** Readies a module, and Go's runtime, to be started in this process. */
export async function compileWasm(path: string): Promise<WebAssembly.Module> {
  await import(pathToFileURL(goRuntimePath()).href);
  return WebAssembly.compile(await readFile(path));
}

/** Runs the compiler's wasm in this process. */
export async function loadWasm(path: string): Promise<Instance> {
  return instantiate(await compileWasm(path));
}
