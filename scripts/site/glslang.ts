// Takes glslang's wasm build from its package, for the page and for the manual's demos.

import { chmod, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

const published = (name: string) =>
  fileURLToPath(import.meta.resolve(`@webgpu/glslang/dist/web-devel/${name}`));

export const glslangWasm = published("glslang.wasm");

/**
 * Provides "glslang:script". The package ends Emscripten's script with a wrapper that fetches the wasm from a fixed
 * address and prints errors to the console, so we take what comes before that.
 */
export const glslangScript: esbuild.Plugin = {
  name: "glslang",
  setup(build) {
    build.onResolve({ filter: /^glslang:script$/ }, ({ path }) => ({ path, namespace: "glslang" }));
    build.onLoad({ filter: /./, namespace: "glslang" }, async () => {
      const [script, wrapper] = (await readFile(published("glslang.js"), "utf8")).split(
        "\nif (typeof exports",
      );
      if (!wrapper) throw new Error("glslang's script has changed its form");
      return { contents: `${script}\nexport default Module;` };
    });
  },
};

/** Writes glslang-command.ts into a directory as the program `glslang`, and gives that directory. */
export async function buildGlslangCommand(directory: string): Promise<string> {
  const outfile = join(directory, "glslang");
  await esbuild.build({
    entryPoints: [join(import.meta.dirname, "glslang-command.ts")],
    outfile,
    bundle: true,
    platform: "node",
    banner: { js: "#!/usr/bin/env node" },
    define: { GLSLANG_WASM: JSON.stringify(glslangWasm) },
    plugins: [glslangScript],
  });
  await chmod(outfile, 0o755);
  return directory;
}
