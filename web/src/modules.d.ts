// Go's wasm_exec.js, which the site build takes from the toolchain. It defines the global class Go.
declare module "go:wasm_exec";
declare module "*.css";
// Emscripten's script for glslang, which scripts/site/glslang.ts takes from its package.
declare module "glslang:script" {
  export default function start(settings: {
    print(line: string): void;
    printErr(line: string): void;
    instantiateWasm(
      imports: WebAssembly.Imports,
      done: (instance: WebAssembly.Instance) => void,
    ): WebAssembly.Exports;
  }): { compileGLSL(text: string, stage: string, withLines: boolean, version: string): Uint32Array };
}
