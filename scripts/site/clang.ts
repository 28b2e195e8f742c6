// Packs clang for the page. It is 104 MB as published, and few hosts would compress it, so the site
// holds it gzipped and without the libraries and headers that OpenCL C has no use for.

import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import * as esbuild from "esbuild";
import { createTar, parseTar } from "nanotar";
import { devDependencies } from "../../package.json";
import type { ClangFiles } from "../../web/src/clang/client.ts";
import { packedName } from "../../web/src/clang/packing.ts";

const version = devDependencies["@yowasp/clang"];

/** Writes clang/ in the site, unless $CLANG is "no". It is apart from assets/, which is fetched ahead. */
export async function buildClang(site: string): Promise<ClangFiles | undefined> {
  await rm(join(site, "clang"), { recursive: true, force: true });
  if (process.env.CLANG === "no") return undefined;
  const directory = `clang/${version}`;
  const packed = await pack();
  await cp(packed, join(site, directory), { recursive: true });
  let bytes = 0;
  const names = await readdir(packed);
  for (const name of names) bytes += (await stat(join(packed, name))).size;

  const { metafile } = await esbuild.build({
    entryPoints: ["web/src/clang/worker.ts"],
    outdir: join(site, directory),
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["node:*"],
    metafile: true,
  });
  const urlOf = (name: string) => `${directory}/${basename(name)}`;
  return { worker: urlOf(Object.keys(metafile.outputs)[0] ?? ""), packed: names.map(urlOf), bytes };
}

/** Gives the directory of the packed files. Packing takes seconds, so they are kept between builds. */
async function pack(): Promise<string> {
  const packed = join(process.env.GENPLAY_CACHE ?? ".cache", `clang-${version}`);
  if (existsSync(packed)) return packed;
  const work = `${packed}-${process.pid}`;
  await mkdir(work, { recursive: true });
  const published = dirname(fileURLToPath(import.meta.resolve("@yowasp/clang")));
  for (const name of (await readdir(published)).filter((name) => /\.(wasm|tar)$/.test(name))) {
    const whole = await readFile(join(published, name));
    const needed = name.endsWith(".tar") ? onlyOpenCL(whole) : whole;
    await writeFile(join(work, packedName(name)), await promisify(gzip)(needed));
  }
  await rename(work, packed);
  return packed;
}

function onlyOpenCL(archive: Uint8Array): Uint8Array {
  const headers = parseTar(archive).filter(({ name }) => name.startsWith("include/opencl-c"));
  return createTar([{ name: "include" }, ...headers], { attrs: { mtime: 0 } });
}
