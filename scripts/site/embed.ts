// The site's files for demos in other pages. Those pages name gen-play.js, embed.html, docs.js, docs.css
// and icon.svg, so these five keep their names for ever.

import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";
import type { Release } from "../../web/src/release.ts";

/** How build.ts puts files in assets/. */
interface Assets {
  bundle(entry: string, options: esbuild.BuildOptions): Promise<(extension: string) => string>;
  fingerprint(name: string): Promise<{ url: string }>;
}

async function buildCompilerFrame(site: string, release: Release, { bundle, fingerprint }: Assets) {
  const { files, runner, spirv, glsl, clang, defaultTarget } = release;
  const needed = JSON.stringify({ files, runner, spirv, glsl, clang, defaultTarget });
  const script = await bundle("web/src/embed/frame.ts", { define: { RELEASE: needed } });
  const page = await readFile("web/compiler-frame.html", "utf8");
  await writeFile(join(site, "assets/frame.html"), page.replace("{script}", script(".js")));
  return (await fingerprint("frame.html")).url;
}

/** A shadow tree cannot declare a font, so the element has ours only where the page around it does. */
async function elementStyle(): Promise<string | undefined> {
  const { outputFiles } = await esbuild.build({
    entryPoints: ["web/src/styles/element.css"],
    bundle: true,
    minify: true,
    write: false,
    loader: { ".woff2": "empty" },
  });
  return outputFiles[0]?.text;
}

export async function buildEmbedding(site: string, release: Release, assets: Assets): Promise<void> {
  const { targets, defaultTarget, examples } = release;
  const compilerFrame = await buildCompilerFrame(site, release, assets);
  const embed = { targets, defaultTarget, compilerFrame, style: await elementStyle() };
  const named = (entryNames: string) => ({ outdir: site, entryNames, assetNames: "assets/[name]-[hash]" });
  await assets.bundle("web/src/embed/element.tsx", {
    ...named("gen-play"),
    define: { EMBED: JSON.stringify(embed) },
  });
  await assets.bundle("web/src/docs/docs.ts", named("docs"));
  await assets.bundle("web/src/docs/search.ts", named("docs-search"));
  await assets.bundle("web/src/styles/docs.css", named("docs"));
  await copyFile("web/icon.svg", join(site, "icon.svg"));

  const page = await assets.bundle("web/src/embed/page.ts", {
    define: { EXAMPLES: JSON.stringify(examples) },
  });
  const html = await readFile("web/embed.html", "utf8");
  await writeFile(
    join(site, "embed.html"),
    html.replace("{style}", page(".css")).replace("{script}", page(".js")),
  );
}
