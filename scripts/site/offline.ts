// Builds the service worker, which lists the rest of the site and so comes last.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import * as esbuild from "esbuild";
import type { Listing, Part } from "../../web/src/offline/copy.ts";

function digest(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("base64");
}

function partOf(name: string): Part {
  if (name.startsWith("clang/")) return "clang";
  if (/^assets\/spirv-.*\.wasm$/.test(name)) return "spirv";
  if (name.startsWith("assets/glslang-")) return "glsl";
  // A first visit has the lean compiler. The whole one comes with the runner.
  if (/^assets\/(runner|compiler)-.*\.wasm$/.test(name)) return "runner";
  // The Profile and Debug panels can do nothing without the runner.
  if (/^assets\/(profile|debug)-.*\.js$/.test(name)) return "runner";
  return name === "index.html" || name.startsWith("assets/") ? "playground" : "manual";
}

export async function buildServiceWorker(site: string): Promise<void> {
  const files = readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(site, name)).isFile())
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => name !== "service-worker.js" && !name.startsWith("."))
    // Only genplay.mjs loads this, and only when it is asked to.
    .filter((name) => !name.startsWith("assets/module-run-"))
    .sort();
  const parts: Listing["parts"] = { playground: [], manual: [], runner: [], clang: [], spirv: [], glsl: [] };
  const named: Listing["named"] = {};
  for (const name of files) {
    parts[partOf(name)].push(name);
    if (!/^(assets|clang)\//.test(name)) named[name] = `sha256-${digest(readFileSync(join(site, name)))}`;
  }
  const script = files.find((name) => /^assets\/main-.*\.js$/.test(name));
  if (!script) throw new Error(`${site} has no script for the playground`);
  const listing: Listing = {
    version: digest(JSON.stringify([parts, named])).slice(0, 12),
    script,
    parts,
    named,
  };
  await esbuild.build({
    entryPoints: [join(import.meta.dirname, "../../web/src/service-worker.ts")],
    outdir: site,
    bundle: true,
    minify: true,
    target: "es2022",
    define: { OFFLINE: JSON.stringify(listing) },
  });
}
