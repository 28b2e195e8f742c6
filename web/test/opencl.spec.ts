import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect, type Page, type Route } from "@playwright/test";
import { withFiles } from "../src/session/headers.ts";
import { expectAccessible, genplay, kernels, needBrowser, test } from "./playground.ts";
import { root } from "./site.ts";

needBrowser();
test.slow();

const scale = `kernel void scale(global float *samples, global int *flags, int key) {
  size_t i = get_global_id(0);
  samples[i] *= 0.1;
  flags[i] ^= key;
}
`;

function clangRequests(page: Page): string[] {
  const urls: string[] = [];
  page.context().on("request", (request) => request.url().includes("/clang/") && urls.push(request.url()));
  return urls;
}

test("pasted C is offered a switch, and then everything speaks of its lines", async ({ app, page }) => {
  const requests = clangRequests(page);
  await app.open();
  await app.paste(scale);
  expect(requests).toEqual([]);
  await app.button("Switch to OpenCL C").click();
  await expect(page.getByRole("progressbar", { name: "Loading clang" })).toBeVisible();
  await expect(app.panel("Metadata")).toContainText("samples", { timeout: 120_000 });
  await expect(page.locator(".problem")).toHaveText(/3:17: warning: double precision constant/);
  await expect(app.line("Editor", "kernel").locator(".code-keyword").first()).toHaveText("kernel");

  await app.line("Assembly", /\bxor\b/).hover();
  await expect(app.line("Editor", "^= key")).toHaveClass(/tie-lit/);
  await app.button("Show IR").click();
  await app.line("Front end's IR", "fmul float").hover();
  await expect(app.line("Editor", "0.1")).toHaveClass(/tie-lit/);
  await app.button("Hide IR").click();

  await app.picker("Target").selectOption("skl");
  await expect(app.panel("Assembly")).toContainText(":df");
  await expect(page.locator(".problem")).toHaveCount(0);

  await app.paste("kernel void k(global int *out) {\n  /* é */ *out = m;\n}");
  await expect(page.locator(".problem")).toHaveText(/2:18: error: use of undeclared identifier 'm'/);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("m");
  await app.paste("int absent(void);\nkernel void k(global int *out) {\n  /* é */ *out = absent();\n}");
  await expect(page.locator(".problem")).toHaveText(/3:18: error: the function @absent is not defined/);

  await app.paste(
    "kernel void turn(global int *p) { *p = intel_sub_group_shuffle(p[get_global_id(0)], 1u); }",
  );
  await expect(app.panel("Assembly")).toContainText("turn");

  await app.paste(kernels);
  await app.button("Switch to LLVM IR").click();
  await expect(app.panel("Assembly")).toContainText("scramble");
  expect(requests.filter((url) => url.includes("llvm.core.wasm"))).toHaveLength(1);
});

test("build options and headers reach clang, and travel in links, drafts and demos", async ({
  app,
  page,
}) => {
  const source = `#include "sub/gain.h"
template <int n> int times(int x) { return x * n; }
kernel void amplify(global int *p) { *p = times<GAIN>(1) + OFFSET; }`;
  await app.open();
  await app.drop("amplify.clcpp", Buffer.from(source));
  const options = page.getByRole("textbox", { name: "Build options" });
  await expect(options).toHaveValue("-cl-std=CLC++2021");
  await app.button("add it and paste its text").click({ timeout: 120_000 });
  await page.getByRole("textbox", { name: "sub/gain.h" }).fill("#define GAIN 1000\nnonsense;");
  await expect(page.locator(".problem").first()).toContainText("sub/gain.h:2:1: ");
  // The text that a file replaces stays in its draft.
  const header = page.getByRole("textbox", { name: "sub/gain.h" });
  const showsHeader = async (text: RegExp) => {
    await expect(header).toBeHidden();
    await page.getByRole("button", { name: "sub/gain.h", exact: true }).click();
    await expect(header).toHaveText(text);
  };
  await app.drop("gain.h", Buffer.from("#define GAIN 1200"));
  await showsHeader(/GAIN 1200/);
  await page.goBack();
  await showsHeader(/nonsense/);
  await page.goForward();
  await showsHeader(/GAIN 1200/);
  await options.fill("-cl-std=CLC++2021 -cl-fast");
  await expect(page.locator(".problem")).toHaveText(/there is no build option -cl-fast/);
  await options.fill('-cl-std=CLC++2021 -D OFFSET="30 + 4" -cl-intel-256-GRF-per-thread');
  const stored = /\b(1234|0x4D2)\b/i;
  await expect(app.panel("Assembly")).toContainText(stored);
  await expectAccessible(page);

  await page.reload();
  await expect(app.panel("Assembly")).toContainText(stored, { timeout: 120_000 });
  const link = await app.share();
  await page.evaluate(() => localStorage.clear());
  await page.goto(link.replace("#", "embed.html#"));
  await app.button("Compile").click();
  await expect(page.locator("gen-play")).toContainText(stored, { timeout: 120_000 });
});

test("the command's links hold headers, and bitcode opens as IR", async ({ app, page }) => {
  const dir = test.info().outputPath();
  mkdirSync(`${dir}/src`, { recursive: true });
  writeFileSync(`${dir}/up.h`, "#define UP 1200");
  // Only in OpenCL C 1.2 is "atomic_int" free to be defined.
  const source = '#include "../up.h"\ntypedef int atomic_int;\nkernel void k(global int *p) { *p = UP + N; }';
  writeFileSync(`${dir}/src/k.cl`, source);
  const args = ["link", `${dir}/src/k.cl`, "-D", "N=34", "--base", app.url];
  await page.goto(execFileSync(`${root}/dist/genplay`, args, { encoding: "utf8" }).trim());
  await expect(app.button("../up.h")).toBeVisible();
  await expect(app.panel("Assembly")).toContainText(/\b(1234|0x4D2)\b/i, { timeout: 120_000 });

  const flags = ["-x", "cl", "--target=spir64", "-O2", "-c", "-emit-llvm", "-o", "-", "-"];
  const bitcode = execFileSync("clang-14", flags, { input: scale });
  await app.drop("cut.bc", bitcode.subarray(0, 200));
  await expect(page.getByRole("alert")).toContainText("clang cannot read this bitcode");
  await app.drop("scale.bc", execFileSync("clang-14", flags, { input: scale.replace("0.1", "0.1f") }));
  await expect(app.editor).toContainText("define dso_local spir_kernel void @scale");
  await expect(app.panel("Assembly")).toContainText("// scale: tgllp");
});

function linkTo(fields: object): string {
  const session = { source: scale, language: "opencl", target: "skl", ...fields };
  return `#1:${deflateRawSync(JSON.stringify(session)).toString("base64url")}`;
}

test("clang skips only the functions of headers that nothing calls", async ({ app, page }) => {
  const source = `#include "h.h"

int own(int x) { x == 2; return x; }
kernel void k(global int *p) { *p = used() + N; }`;
  const header = "int used(void) { return 1200; }\nint spare(void) { return 1; }\n";
  const open = (more: string, clOptions: string) =>
    page.goto(app.url + linkTo({ source, headers: { "h.h": header + more }, options: { clOptions } }));
  const ir = app.panel("Front end's IR");
  await open("", "-D N=34");
  await expect(app.panel("Assembly")).toContainText(/\b(1234|0x4D2)\b/i, { timeout: 120_000 });
  await expect(page.locator(".problem")).toHaveText(/3:20: warning: equality comparison/);
  await app.button("Show IR").click();
  await expect(ir).toContainText("@own");
  await expect(ir).not.toContainText("@spare");

  // A kernel in a header stays, and the driver's kept answer gives way to that for other flags.
  await open("kernel void first(global int *p) { *p = 1200 + N; }", '-D N="sizeof(\\"$ \\")"');
  await expect(app.panel("Assembly")).toContainText("// first: skl");
  await expect(app.panel("Assembly")).toContainText(/\b(1203|0x4B3)\b/i);
});

test("clang follows the options, and a baseline's own target and text", async ({ app, page }) => {
  const open = (compare: object) => page.goto(app.url + linkTo({ panels: ["compare"], compare }));
  await open({ target: "tgllp" });
  await expect(app.panel("Compare")).toContainText("// scale: tgllp", { timeout: 120_000 });
  await open({ source: "kernel void pinned(global int *p) { *p = 1; }" });
  await expect(app.panel("Compare")).toContainText("// pinned: skl");
  await open({ target: "tgllp", source: "kernel void wide(global double *p) { *p = 1; }" });
  await expect(app.panel("Compare")).toContainText("line 1: use of type 'double'");

  await page.goto(
    app.url + linkTo({ target: "tgllp", source: "kernel void wide(global double *p) { *p = 1; }" }),
  );
  await expect(page.locator(".problem")).toContainText(
    "tgllp has no double: choose skl, pvc, mtl, lnl, bmg or ptl",
  );

  await page.goto(app.url + linkTo({ panels: ["clang", "assembly"], options: { noOptimize: true } }));
  await expect(app.panel("Front end's IR")).toContainText("alloca");
  await expect(app.panel("Assembly")).toContainText("// scale: skl");
});

test("keystrokes that are out of date never reach clang", async ({ app, page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      if (job.attempts) console.info("clang job");
      post.call(this, job);
    };
  });
  let jobs = 0;
  page.on("console", (line) => line.text() === "clang job" && jobs++);
  const held: Route[] = [];
  await page.context().route("**/clang/*/worker-*", (route) => held.push(route));
  await page.goto(`${app.url}#src=&language=opencl`);
  await app.editor.pressSequentially("kernel void typed(global int *p) { *p = 1; }");
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  await expect(app.panel("Assembly")).toContainText("typed", { timeout: 120_000 });
  await app.picker("SIMD").selectOption("8");
  await expect(app.panel("Assembly")).toContainText("SIMD8");
  expect(jobs).toBe(1);
});

test("the language travels in files, drafts and links, even while clang is away", async ({ app, page }) => {
  await page.context().route("**/clang/**", (route) => route.abort());
  const language = app.picker("Language");
  await app.open();
  await app.button("File").click();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.cl", mimeType: "", buffer: Buffer.from("// c") });
  await expect(language).toHaveValue("opencl");
  await expect(page.locator(".problem")).toContainText("Clang could not be loaded");
  await page.reload();
  await expect(language).toHaveValue("opencl");

  const fromCommand = genplay(scale, "link", "-", "-x", "opencl", "--base", app.url).trim();
  for (const link of [await app.share(), fromCommand]) {
    await app.open("#example=saxpy");
    await expect(language).toHaveValue("llvm");
    await page.goto(link);
    await expect(language).toHaveValue("opencl");
  }

  await expect(page.locator(".problem")).toContainText("Clang could not be loaded");
  await page.context().unrouteAll();
  await app.button("Try again").click();
  await expect(app.panel("Metadata")).toContainText("samples", { timeout: 120_000 });
});

test("a site that was built without clang says so", async ({ app, page, host }, { outputDir }) => {
  const env = { ...process.env, CLANG: "no" };
  execFileSync(`${root}/node_modules/.bin/tsx`, ["scripts/site/build.ts", outputDir], { cwd: root, env });
  expect(readdirSync(outputDir)).not.toContain("clang");
  for (const name of ["index.html", ...readdirSync(`${outputDir}/assets`).map((name) => `assets/${name}`)]) {
    if (/\.(html|js)$/.test(name)) host.overrides.set(name, readFileSync(`${outputDir}/${name}`, "utf8"));
  }
  await app.open("#example=blur");
  await expect(page.locator(".problem")).toContainText("built without clang");
  await app.picker("Language").selectOption("llvm");
  await expect(app.panel("Assembly")).toContainText(/\d+ instructions/);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("clang is kept for use offline once it has been used, and not before", async ({ app, page, host }) => {
    const isKept = () =>
      page.evaluate(async () => {
        const kept = await (await caches.open((await caches.keys())[0] ?? "")).keys();
        return kept.some(({ url }) => url.includes("llvm.core.wasm"));
      });
    await app.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    expect(await isKept()).toBe(false);
    await app.picker("Language").selectOption("opencl");
    await expect(app.panel("Assembly")).toContainText("blur", { timeout: 120_000 });
    await expect.poll(isKept).toBe(true);
    host.close();
    await page.reload();
    await expect(app.panel("Assembly")).toContainText("blur", { timeout: 120_000 });
  });

  test("clang is kept even if a first visit starts with OpenCL C", async ({ app, page }) => {
    const clangFiles = readdirSync(`${root}/dist/site/clang`, { recursive: true, withFileTypes: true });
    await app.open("#example=blur");
    await expect(app.panel("Assembly")).toContainText("blur", { timeout: 120_000 });
    const countKept = () =>
      page.evaluate(async () => {
        const kept = await (await caches.open((await caches.keys())[0] ?? "")).keys();
        return kept.filter(({ url }) => url.includes("/clang/")).length;
      });
    await expect.poll(countKept).toBe(clangFiles.filter((entry) => entry.isFile()).length);
  });
});

test("the page's clang has the macros of the command's, for each GPU", async ({ app, page }) => {
  const clang = (...flags: string[]) =>
    execFileSync("clang-19", ["-x", "cl", "--target=spir64", ...flags], { input: "", encoding: "utf8" });
  const everywhere =
    clang("-cl-std=CL3.0", "-E", "-dM", "-") + readFileSync(`${root}/core/internal/target/macros.go`);
  const names = new Set(everywhere.match(/\b(cl_|__cl_|__opencl_c_|__IMAGE|__SPIR|__GNUC|__OPENCL_V)\w+/g));
  const probes = [...names, "__FAST_RELAXED_MATH__"].map((name) => `#ifdef ${name}\n"${name} "\n#endif\n`);
  const source = `constant half unit = 1;
inline __attribute__((noinline)) int turn(int x) { return intel_sub_group_shuffle(x, 1u); }
kernel void k(global int *p) { *p = turn(p[get_global_id(0)]) + unit; }
_Static_assert(0, "has "\n${probes.join("")}"and no more");`;
  for (const target of ["skl", "tgllp", "dg2", "pvc"]) {
    const fastMath = target === "dg2";
    const flags = ["-x", "opencl", "--target", target, ...(fastMath ? ["--fast-math"] : [])];
    const { stderr } = spawnSync(`${root}/dist/genplay`, ["compile", "-", ...flags], { input: source });
    const [macros = "nothing"] = String(stderr).match(/has .* and no more/) ?? [];
    expect(macros.includes("__FAST_RELAXED_MATH__")).toBe(fastMath);
    await page.goto(app.url + linkTo({ source, target, options: { fastMath } }));
    await expect(page.locator(".problem")).toContainText(macros, { timeout: 120_000 });
  }
  await app.paste(source.slice(0, source.indexOf("_Static_assert")));
  await expect(app.panel("Assembly")).toContainText("// k: pvc");
  await expect(page.locator(".problem")).toHaveCount(0);
});

test("the page's clang folds nothing to nearest in another rounding mode", async ({ app, page }) => {
  const source = "kernel void k(global float *p) { float one = 1; *p = one + 1e-20f; }";
  await page.goto(app.url + linkTo({ source, options: { rounding: "up" } }));
  await expect(app.panel("Assembly")).toContainText("cr0", { timeout: 120_000 });
  await app.button("Run").click();
  await expect(app.panel("Run")).toContainText("1.0000001");
});

test("a header takes the path by which a project from Windows includes it", () => {
  const source = '#include "..\\inc\\common.h"\n#include "sub/a.h"';
  expect(withFiles(source, undefined, { "Common.h": "1", "a.h": "2", "A.h": "3" })).toEqual({
    "..\\inc\\common.h": "1",
    "sub/a.h": "2",
    "A.h": "3",
  });
});
