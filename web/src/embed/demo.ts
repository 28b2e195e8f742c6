// What a demo is, and the two places that it is read from: an element's markup, and a link's fields.

import type { Request } from "../compiler/protocol.ts";
import type { ListingData } from "../generated/protocol.ts";
import { languages } from "../generated/tables.ts";
import { pickedLaunch } from "../runner/launches.ts";
import { restoreLaunches, restoreWrittenLaunch } from "../runner/restore.ts";
import type { Fields } from "../session/fragment.ts";
import { restoreHeaders } from "../session/headers.ts";
import { findLanguage, type Language, languageNamed } from "../session/language.ts";
import { restoreOptions } from "../session/options.ts";
import { restorePause } from "../session/pause.ts";
import { quoted, readHeaders, readLaunch, readOptions, spellLaunch, spellOptions } from "./options.ts";

/** The element's attributes, which are also the keys of its link and the options after a Markdown fence. */
const optionNames = [
  "language",
  "target",
  "simd",
  "kernel",
  "options",
  "headers",
  "show",
  "passes",
  "launch",
  "pause",
  "panels",
  "checks",
] as const;

/** An empty option has its default. */
type DemoOptions = Record<(typeof optionNames)[number], string>;

export interface Demo extends DemoOptions {
  source: string;
  /** What the source compiled to when the demo was made. */
  listing?: ListingData;
}

const titles = new Map([
  ["asm", "Assembly"],
  ["visa", "vISA"],
  ["ir", "Final IR"],
  ["metadata", "Metadata"],
  ["buffers", "Buffers"],
]);

/** The values of `show` that are not the name of a pass. */
export const outputs = [...titles.keys()];

export function titleOf({ show, passes }: Pick<DemoOptions, "show" | "passes">): string {
  if (passes) return `IR after ${passes.replaceAll(",", ", ")}`;
  return titles.get(show || "asm") ?? `IR after ${show}`;
}

/** The options that are not empty. */
export function optionsOf(demo: DemoOptions): [name: string, value: string][] {
  return optionNames.filter((name) => demo[name]).map((name) => [name, demo[name]]);
}

export function demoFromFields(fields: Fields): Demo {
  const option = (name: string) =>
    typeof fields[name] === "string" || typeof fields[name] === "number" ? String(fields[name] || "") : "";
  const { source, output, origins } = fields;
  const launches = restoreLaunches(fields.launches);
  return {
    ...(Object.fromEntries(optionNames.map((name) => [name, option(name)])) as DemoOptions),
    // A link of the playground has them as an object.
    options: option("options") || spellOptions(restoreOptions(fields.options)),
    headers: option("headers") || spellLaunch(restoreHeaders(fields.headers)),
    launch:
      option("launch") || spellLaunch(fields.launch ?? pickedLaunch({ launches, kernel: option("kernel") })),
    source: source.replace(/\r\n?/g, "\n").replace(/\n$/, ""),
    listing:
      typeof output === "string"
        ? { text: output.replace(/\n$/, ""), origins: Array.isArray(origins) ? origins.map(Number) : [] }
        : undefined,
  };
}

/** The first <pre> holds the source, and a second one the output. */
export function demoFromElement(element: Element): Demo {
  const [source = element, output] = element.querySelectorAll("pre");
  return demoFromFields({
    ...Object.fromEntries(optionNames.map((name) => [name, element.getAttribute(name)])),
    source: source.textContent,
    output: output?.textContent,
    origins: output?.dataset.origins?.split(" "),
  });
}

export function languageOf(demo: DemoOptions): Language {
  return languageNamed(demo.language);
}

/** What is wrong with a demo's options, if anything. readMarking in `genplay docs` refuses the same. */
export function problemOf({
  language,
  simd,
  options,
  headers,
  launch,
  pause,
  panels,
  checks,
}: DemoOptions): string | undefined {
  if (language && !findLanguage(language)) {
    return `language= takes one of ${languages.map(({ name }) => name).join(", ")}, and not ${quoted(language)}`;
  }
  if (!/^\d*$/.test(simd.trim())) return `simd takes a number, and not ${quoted(simd)}`;
  const { wrong } = readOptions(options);
  if (wrong)
    return `options= does not take ${quoted(wrong)}: it takes words such as fastMath and rounding=zero`;
  if (headers && !readHeaders(headers))
    return `headers= takes JSON with a text for each name, and not ${quoted(headers)}`;
  if (pause && !restorePause(pause))
    return `pause= takes a step, or such as line:7, and not ${quoted(pause)}`;
  if (!/^([a-z]+(,[a-z]+)*)?$/.test(panels))
    return `panels= takes names with commas between them, such as profile,run, and not ${quoted(panels)}`;
  if (!["", "all", "none"].includes(checks)) return `checks= takes all or none, and not ${quoted(checks)}`;
  return readLaunch(launch).problem;
}

/** What the compiler and the playground both need of a demo. */
function sessionFields(demo: Demo) {
  const { source, target, simd, kernel, options } = demo;
  return {
    source,
    language: languageOf(demo),
    target,
    simd: Number(simd) || 0,
    kernel,
    options: readOptions(options).options,
    headers: readHeaders(demo.headers),
  };
}

/** The playground's panel for a demo's output, unless that is assembly. IR is a stage of the pipeline. */
function panelFor({ show, passes }: Demo): { panel?: string; stage?: object } {
  const shown = passes.split(",").at(-1) || show || "asm";
  if (shown === "asm") return {};
  if (["visa", "metadata", "buffers"].includes(shown)) return { panel: shown };
  return { panel: "pipeline", stage: { id: shown, whole: true } };
}

/** The playground opens with what the demo showed, and with what its launch does, unless it names the panels. */
export function playgroundFields(demo: Demo): Fields {
  const { launch } = readLaunch(demo.launch);
  const { panel, stage } = panelFor(demo);
  const pause = restorePause(demo.pause);
  const wanted = [panel, pause ? "debug" : launch && "run"].filter(Boolean);
  const usual = wanted.length > 0 ? [...wanted, "assembly"] : undefined;
  const panels = demo.panels ? demo.panels.split(",") : usual;
  const checks = demo.checks === "none" ? "none" : undefined;
  return { ...sessionFields(demo), launch, panels, stage, pause, checks };
}

/** Asks for what it takes to run a demo. */
export function runRequestFor(demo: Demo): Request {
  return {
    ...sessionFields(demo),
    panels: ["run"],
    launch: restoreWrittenLaunch(readLaunch(demo.launch).launch),
  };
}

export function requestFor(demo: Demo): Request {
  return { ...sessionFields(demo), panels: [], view: { show: demo.show, passes: demo.passes } };
}
