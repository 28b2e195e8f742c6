// Builds the manual from docs/. Its front page gets the limits from the README, so that they are stated once.

import { execFileSync } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { buildGlslangCommand } from "./glslang.ts";

const limitsSection = /^## Limits\r?\n.*?(?=^## |(?!.))/ms;

async function frontPage(): Promise<string> {
  const [readme, front] = await Promise.all([
    readFile("README.md", "utf8"),
    readFile("docs/index.md", "utf8"),
  ]);
  const [limits] = readme.match(limitsSection) ?? [];
  if (!limits || !limitsSection.test(front))
    throw new Error('README.md and docs/index.md need a "## Limits"');
  return front.replace(limitsSection, () => limits.replaceAll("](docs/", "]("));
}

export async function buildManual(site: string): Promise<void> {
  const output = join(site, "docs");
  await rm(output, { recursive: true, force: true });
  const source = await mkdtemp(join(tmpdir(), "genplay-docs-"));
  const tools = await mkdtemp(join(tmpdir(), "genplay-tools-"));
  try {
    await cp("docs", source, { recursive: true });
    await writeFile(join(source, "index.md"), await frontPage());
    const command = ["./cmd/genplay", "docs", source, output, "--playground", ".."];
    const env = {
      ...process.env,
      PATH: `${await buildGlslangCommand(tools)}${delimiter}${process.env.PATH}`,
    };
    execFileSync("go", ["run", "-trimpath", ...command], { stdio: "inherit", env });
  } finally {
    await rm(source, { recursive: true });
    await rm(tools, { recursive: true });
  }
}
