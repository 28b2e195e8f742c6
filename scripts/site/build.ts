// Builds the static site. Run from the repository's root: build.ts OUTPUT_DIRECTORY
//
// index.html, service-worker.js, notices.txt, launch.schema.json, docs/, genplay.mjs with its types, and the
// files that embed.ts lists keep their names. All else goes in assets/ under a name that holds a hash of its
// content, so it can be cached for ever.
// Every URL is relative, so any sub-path works.

import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import * as esbuild from "esbuild";
import gallery from "../../web/examples/gallery.json";
import type { Example, Release } from "../../web/src/release.ts";
import { describeLanguage } from "../../web/src/session/language.ts";
import { defaultPanels } from "../../web/src/session/session.ts";
import { buildClang } from "./clang.ts";
import { buildEmbedding } from "./embed.ts";
import { glslangScript, glslangWasm } from "./glslang.ts";
import { buildManual } from "./manual.ts";
import { notices } from "./notices.ts";
import { buildServiceWorker } from "./offline.ts";
import { buildWasm, goRuntimePath, loadWasm } from "./wasm.ts";

const site = process.argv[2] ?? "";
if (!site) throw new Error("usage: build.ts OUTPUT_DIRECTORY");
const assets = join(site, "assets");

function hash(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

/** Gives a file in assets/ its final name. */
async function fingerprint(name: string): Promise<{ url: string; bytes: number }> {
  const content = await readFile(join(assets, name));
  const hashed = `${parse(name).name}-${hash(content)}${parse(name).ext}`;
  await rename(join(assets, name), join(assets, hashed));
  return { url: `assets/${hashed}`, bytes: content.length };
}

/** Bundles one entry point, and gives a way to find the URL of its output with some extension. */
async function bundle(entry: string, options: esbuild.BuildOptions): Promise<(extension: string) => string> {
  const { metafile } = await esbuild.build({
    entryPoints: [entry],
    outdir: assets,
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    target: "es2022",
    loader: { ".woff2": "file" },
    ...options,
    metafile: true,
  });
  // Modules that are loaded later have outputs of their own.
  const prefix = parse(entry).name;
  const outputs = Object.keys(metafile.outputs).filter((path) => basename(path).startsWith(prefix));
  return (extension) => `assets/${basename(outputs.find((path) => path.endsWith(extension)) ?? "")}`;
}

async function readExamples(): Promise<Release["examples"]> {
  const read = async (entry: (typeof gallery)[number]): Promise<Example> => {
    const { name: language, extensions } = describeLanguage(entry.language);
    return {
      ...entry,
      language,
      source: await readFile(`web/examples/${entry.name}${extensions[0]}`, "utf8"),
    };
  };
  const [first, ...rest] = await Promise.all(gallery.map(read));
  if (!first) throw new Error("the gallery is empty");
  return [first, ...rest];
}

async function buildRunner(): Promise<Release["runner"]> {
  buildWasm("./wasm/runner", join(assets, "runner.wasm"));
  const worker = await bundle("web/src/runner/worker.ts", {
    entryNames: "[name].runner-[hash]",
    alias: { "go:wasm_exec": goRuntimePath() },
  });
  return { wasm: (await fingerprint("runner.wasm")).url, worker: worker(".js") };
}

/** The runner's worker serves any module that is called as the runner is. */
async function buildSpirv({ worker }: Release["runner"]): Promise<Release["spirv"]> {
  buildWasm("./wasm/spirv", join(assets, "spirv.wasm"));
  return { wasm: (await fingerprint("spirv.wasm")).url, worker };
}

async function buildGlsl(): Promise<Release["glsl"]> {
  await copyFile(glslangWasm, join(assets, "glslang.wasm"));
  const worker = await bundle("web/src/glsl/glslang-worker.ts", {
    alias: { "go:wasm_exec": goRuntimePath() },
    plugins: [glslangScript],
  });
  return { wasm: (await fingerprint("glslang.wasm")).url, worker: worker(".js") };
}

/** A first visit opens on a GPU that people own today. */
const firstTarget = "bmg";

async function buildRelease(): Promise<Release> {
  const wasmPath = join(assets, "compiler.wasm");
  buildWasm("./wasm/compiler", wasmPath);
  const compiler = await loadWasm(wasmPath);
  const catalog = compiler.catalog();
  const examples = await readExamples();
  const firstOutputs = [firstTarget, catalog.defaultTarget].map((target) => {
    const options = { target, simd: 0, kernel: "", panels: defaultPanels };
    const { output, diagnostics } = compiler.panels({ source: examples[0].source, ...options });
    if (!output) throw new Error(`the first example does not compile: ${JSON.stringify(diagnostics)}`);
    return { target, output };
  });

  buildWasm("./wasm/compiler", join(assets, "lean-compiler.wasm"), "lean");
  const lean = await fingerprint("lean-compiler.wasm");
  const whole = await fingerprint("compiler.wasm");
  const worker = await bundle("web/src/compiler/worker.ts", { alias: { "go:wasm_exec": goRuntimePath() } });
  const files = { lean, whole, worker: worker(".js") };
  const runner = await buildRunner();
  const frontEnds = { spirv: await buildSpirv(runner), glsl: await buildGlsl() };
  return { ...catalog, files, runner, ...frontEnds, examples, firstTarget, firstOutputs };
}

async function buildPage(release: Release): Promise<string> {
  const main = await bundle("web/src/main.tsx", {
    format: "esm",
    splitting: true,
    define: { RELEASE: JSON.stringify(release) },
  });
  await writeFile(join(assets, "icon.svg"), await readFile("web/icon.svg"));
  return (await readFile("web/index.html", "utf8"))
    .replace("{icon}", (await fingerprint("icon.svg")).url)
    .replace("{style}", main(".css"))
    .replace("{script}", main(".js"))
    .replace("</head>", `${await preloads(main(".js"))}</head>`);
}

/** Has the browser fetch a module's chunks along with it, not once it has arrived. */
async function preloads(url: string): Promise<string> {
  const imports = (await readFile(join(assets, basename(url)), "utf8")).matchAll(
    /(?:from|import)"\.\/([^"]+)"/g,
  );
  return Array.from(imports, ([, name]) => `  <link rel="modulepreload" href="assets/${name}">\n  `).join("");
}

async function buildModule(
  outdir: string,
  wasm: Record<"compiler" | "spirv" | "glslang" | "runner" | "run", string>,
): Promise<void> {
  await bundle("web/src/module/genplay.ts", {
    outdir,
    entryNames: "[name]",
    // Node takes a .js file for CommonJS unless a package.json says otherwise.
    outExtension: { ".js": ".mjs" },
    format: "esm",
    external: ["node:*"],
    alias: { "go:wasm_exec": goRuntimePath() },
    plugins: [glslangScript],
    define: { WASM: JSON.stringify(wasm) },
  });
  await copyFile("web/src/module/genplay.d.mts", join(outdir, "genplay.d.mts"));
}

await rm(assets, { recursive: true, force: true });
await mkdir(assets, { recursive: true });
const release = { ...(await buildRelease()), clang: await buildClang(site) };
await writeFile(join(site, "index.html"), await buildPage(release));
await buildEmbedding(site, release, { bundle, fingerprint });
buildWasm("./wasm/run", join(assets, "module-run.wasm"));
await buildModule(site, {
  compiler: release.files.whole.url,
  spirv: release.spirv.wasm,
  glslang: release.glsl.wasm,
  runner: release.runner.wasm,
  run: (await fingerprint("module-run.wasm")).url,
});
await copyFile("web/launch.schema.json", join(site, "launch.schema.json"));
await writeFile(join(site, "notices.txt"), notices(Boolean(release.clang)));
await buildManual(site);
await buildServiceWorker(site);
console.log(`Built ${site}`);
