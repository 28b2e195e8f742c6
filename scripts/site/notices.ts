// Gathers the licences of all that the site and the command contain, from the packages themselves.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packages } from "../../package-lock.json";
import { goRoot } from "./wasm.ts";

interface Component {
  title: string;
  licenseFiles: string[];
}

/** Each system links its own set of Go modules. */
const goPrograms = [
  { GOOS: "js", GOARCH: "wasm", pattern: "./wasm/..." },
  ...["linux", "darwin", "windows"].map((GOOS) => ({ GOOS, GOARCH: "amd64", pattern: "./cmd/genplay" })),
];

function published(title: string, directory: string): Component {
  const names = readdirSync(directory).filter((name) => /^(licen[cs]e|copying|notice|patents)/i.test(name));
  if (names.length === 0) throw new Error(`${title} has no licence file in ${directory}`);
  return { title, licenseFiles: names.map((name) => join(directory, name)) };
}

function goModules(): Component[] {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const lines = goPrograms.flatMap(({ pattern, ...platform }) => {
    const env = { ...process.env, ...platform };
    return execFileSync("go", ["list", "-deps", "-f", format, pattern], { env, encoding: "utf8" }).split(
      "\n",
    );
  });
  return [...new Set(lines)]
    .filter(Boolean)
    .sort()
    .map((line) => published(...(line.split("\t") as [string, string])));
}

function npmPackage(directory: keyof typeof packages): Component {
  const { name, version } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  return published(`${name} ${version}`, directory);
}

/** The page is bundled from package.json's `dependencies`, the font among them, and from theirs. */
function npmPackages(): Component[] {
  const directories = Object.keys(packages) as (keyof typeof packages)[];
  return directories.filter((directory) => directory && !("dev" in packages[directory])).map(npmPackage);
}

/** Clang's package has no licence files, so licenses/ keeps them. Its script has nanotar built in. */
function clang(): Component[] {
  const { version } = packages["node_modules/@yowasp/clang"];
  const licenseFiles = ["llvm", "wasi-libc", "yowasp"].map((name) => `scripts/site/licenses/${name}.txt`);
  return [
    { title: `clang, as @yowasp/clang ${version}`, licenseFiles },
    { ...npmPackage("node_modules/nanotar"), title: "nanotar" },
  ];
}

/** The text of notices.txt. */
export function notices(withClang: boolean): string {
  const components = [
    published("genplay", "."),
    published("The Go runtime and standard library", goRoot()),
    ...goModules(),
    {
      title: "Tables made from Khronos's grammar of SPIR-V",
      licenseFiles: ["core/internal/spirv/generate/license.txt"],
    },
    ...npmPackages(),
    {
      title: `glslang, as @webgpu/glslang ${packages["node_modules/@webgpu/glslang"].version}`,
      licenseFiles: ["glslang", "emscripten"].map((name) => `scripts/site/licenses/${name}.txt`),
    },
    ...(withClang ? clang() : []),
  ];
  const rule = "=".repeat(80);
  const sections = components.flatMap(({ title, licenseFiles }) => [
    `${rule}\n${title}\n${rule}`,
    ...licenseFiles.map((path) => readFileSync(path, "utf8").trimEnd()),
  ]);
  return `The licences of genplay and of the software in its site and its command.\n\n${sections.join("\n\n")}\n`;
}
