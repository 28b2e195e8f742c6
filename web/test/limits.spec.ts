// Tries the limits on the command and on the wasm. The caps catch what grows without bound, and leave room
// for a busy machine; docs/limits.md has the times.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { start } from "../src/compiler/instance.ts";
import { defaultPanels } from "../src/session/session.ts";
import { extremes } from "./extremes.ts";
import { builtWasm, loadCompiler, root } from "./site.ts";

const cap = { cpuSeconds: 10, mebibytes: 1024 };

function capped(input: string, ...args: string[]) {
  const script = `ulimit -t ${cap.cpuSeconds} && ulimit -d ${cap.mebibytes << 10} && exec "$@"`;
  const command = ["-c", script, "sh", `${root}/dist/genplay`, ...args];
  return spawnSync("sh", command, { input, encoding: "utf8", stdio: ["pipe", "ignore", "pipe"] });
}

for (const [name, make, refusal] of extremes) {
  test(`${refusal ? "refused" : "compiled"}: ${name}`, async () => {
    const source = make();
    const { status, stderr } = capped(source, "compile", "-");
    expect(stderr).toMatch(refusal ? new RegExp(`^<stdin>:\\d+:\\d+: error: .*${refusal}`) : /^$/);
    expect(status).toBe(refusal ? 1 : 0);

    const compiler = await loadCompiler();
    const { diagnostics } = compiler.panels({
      source,
      target: "tgllp",
      simd: 0,
      kernel: "",
      panels: defaultPanels,
    });
    const said = diagnostics.map((d) => `<stdin>:${d.line}:${d.column}: ${d.severity}: ${d.message}`);
    expect(said.join("\n")).toBe(stderr.split("\n")[0]);
    expect(compiler.memoryBytes()).toBeLessThan(cap.mebibytes << 20);
  });
}

test("a launch past a limit is refused", async () => {
  const source = "define spir_kernel void @k(ptr addrspace(1) %p) {\n  ret void\n}";
  const path = test.info().outputPath("k.ll");
  writeFileSync(path, source);
  const { output } = (await loadCompiler()).panels({
    source,
    target: "tgllp",
    simd: 0,
    kernel: "",
    panels: ["run"],
  });
  const runner = await start(await builtWasm("runner"));
  for (const [global, local, count, refusal] of [
    [1, 1, (64 << 20) + 1, /256 MiB/],
    [1025, 1025, 1, /1024 work-items/],
    [2 ** 28 + 1, 1, 1, /268435456 work-items/],
    [2 ** 32, 1, 1, /4294967295/],
  ] as const) {
    const file = JSON.stringify({ global: [global], local: [local], args: [{ type: "int", count }] });
    for (const engine of ["sim", "interp"]) {
      expect(capped(file, "run", path, "--launch", "-", "--engine", engine).stderr).toMatch(refusal);
    }
    const args = [{ kind: "buffer", type: "int", count: `${count}`, values: "0" }];
    const launch = { global: `${global}`, local: `${local}`, offset: "", args };
    const reply = JSON.parse(runner.call("run", { program: output?.panels.run?.program, launch }));
    expect(reply.refusal).toEqual({
      field: expect.stringMatching(/./),
      message: expect.stringMatching(refusal),
    });
  }
});
