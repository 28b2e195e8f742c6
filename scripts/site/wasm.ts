import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Instance, instantiate } from "../../web/src/compiler/instance.ts";

export function goRoot(): string {
  return execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
}

/** The JavaScript half of Go's runtime, which must come from the toolchain that built the wasm. */
export function goRuntimePath(): string {
  return join(goRoot(), "lib/wasm/wasm_exec.js");
}

export function buildWasm(goPackage: string, output: string): void {
  execFileSync("go", ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, goPackage], {
    env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
    stdio: "inherit",
  });
}

/** Runs the compiler's wasm in this process. */
export async function loadWasm(path: string): Promise<Instance> {
  await import(pathToFileURL(goRuntimePath()).href);
  return instantiate(await WebAssembly.compile(await readFile(path)));
}
