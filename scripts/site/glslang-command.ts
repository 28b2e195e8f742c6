// The page's glslang as a program, which takes the flags that core/glsl/glslang gives. The manual's demos are compiled
// with it. So they show what they will once a reader edits them, and building the site needs no glslang installed.

import { readFileSync, writeFileSync } from "node:fs";
import { startGlslang } from "../../web/src/glsl/glslang.ts";

declare const GLSLANG_WASM: string;

const stages: Record<string, string> = { vert: "vertex", frag: "fragment", comp: "compute" };
const valueOfFlag = (flag: string) => process.argv[process.argv.indexOf(flag) + 1] ?? "";

const glslang = startGlslang(new WebAssembly.Module(readFileSync(GLSLANG_WASM)));
const answer = glslang(stages[valueOfFlag("-S")] ?? "", readFileSync(0, "utf8")) ?? {
  failure: "the page's glslang lacks this stage",
};
if ("binary" in answer && answer.binary.length > 0) {
  writeFileSync(valueOfFlag("-o"), answer.binary);
} else {
  console.log("log" in answer ? answer.log : answer.failure);
  process.exitCode = 1;
}
