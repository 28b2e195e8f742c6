import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import type { load as Load } from "../src/module/genplay.d.mts";
import { genplay, needBrowser, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();

const saxpy = readFileSync(`${root}/core/spirv/testdata/saxpy.spvasm`, "utf8");
const binary = () => execFileSync("spirv-as", ["-o", "-", "-"], { input: saxpy });

test("a dropped binary becomes text, tied to its IR, its source and the assembly", async ({ app, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => /spirv-.*wasm/.test(request.url()) && requests.push(request.url()));
  await app.open();
  expect(requests).toEqual([]);
  await app.drop("cut.spv", binary().subarray(0, 102));
  await expect(page.getByRole("alert")).toContainText(
    "cut.spv could not be opened: the SPIR-V binary has 102 bytes",
  );
  await app.drop("saxpy.bin", binary());
  await expect(app.line("Assembly", "saxpy: ")).toBeVisible();
  await expect(app.picker("Language")).toHaveValue("spirv");
  await expect(app.line("Editor", "OpEntryPoint").locator(".code-keyword")).toHaveText("OpEntryPoint");

  await app.button("Show source").click();
  await app.line("Embedded source", "fma(SCALE").click();
  await expect(app.line("Editor", "OpInBoundsPtrAccessChain")).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(app.line("Editor", "OpStore")).toHaveClass(/tie-lit/);
  await app.line("Assembly", /\bmad\b.*:f/).hover();
  await expect(app.line("Editor", " fma %")).toHaveClass(/tie-lit/);
  await expect(app.line("Embedded source", "fma(SCALE")).toHaveClass(/tie-lit/);
  await app.button("Hide source").click();
  await app.button("Show IR").click();
  await expect(app.line("Front end's IR", "fmul float")).toContainText("1.000000e+00");

  await app.button("Options").click();
  await page.getByRole("textbox", { name: "Specialization constants" }).fill("7=0.25");
  await page.keyboard.press("Escape");
  await expect(app.line("Front end's IR", "fmul float")).toContainText("2.500000e-01");
  const link = await app.share();

  await app.paste(saxpy.replace("%scale %a", "%scale %i"));
  await expect(page.locator(".problem")).toHaveText(/43:1: error: OpFMul needs the type %float here/);
  expect(requests).toHaveLength(1);

  await page.goto(link);
  await expect(app.line("Front end's IR", "fmul float")).toContainText("2.500000e-01");
});

test("genplay.mjs takes SPIR-V once it is asked to, and reports as the command does", async () => {
  const { load }: { load: typeof Load } = await import(`${root}/dist/site/genplay.mjs`);
  const plain = await load();
  expect(() => plain.compile(binary())).toThrow('load({ languages: ["spirv"] })');
  const compiler = await load({ languages: ["spirv"] });
  const native = genplay(saxpy, "compile", "-", "-x", "spirv", "--spec", "7=2", "--emit", "json");
  expect(compiler.compile(saxpy, { language: "spirv", spec: "7=2" })).toEqual(JSON.parse(native));
  expect(compiler.compile(binary()).kernels).toMatchObject([{ name: "saxpy" }]);
  expect(compiler.disassemble(binary())).toContain("OpSpecConstant %float 1\n");
  expect(compiler.compile(new Uint8Array(3)).diagnostics).toMatchObject([{ severity: "error" }]);
});

test("a zebin's own SPIR-V compiles with one click, beside Intel's code", async ({ app, page }) => {
  const cwd = test.info().outputPath();
  writeFileSync(
    `${cwd}/k.cl`,
    "kernel void one(global int *p) {} kernel void two(global float *p) { *p *= 3; }",
  );
  const flags =
    "-q -file k.cl -device skl --format zebin -output_no_suffix -output k.bin -options -cl-mad-enable";
  execFileSync("ocloc", ["compile", ...flags.split(" ")], { cwd });
  await app.open();
  await app.drop("k.bin", readFileSync(`${cwd}/k.bin`));
  await app.picker("Kernel").selectOption("two");
  await expect(app.line("Assembly", "two: skl")).toBeVisible();
  await app.button("Compile its SPIR-V").click();
  await expect(app.editor).toContainText("OpEntryPoint Kernel");
  await expect(app.panel("Compare").locator(".cm-line", { hasText: "two: skl" })).toHaveCount(2);
  await expect(app.panel("Compare")).toContainText("k.bin");
  await app.button("Options").click();
  await expect(page.getByRole("textbox", { name: "Build options" })).toHaveValue("-cl-mad-enable");
});
