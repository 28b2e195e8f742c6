import { isPanelId } from "../panels/registry.ts";
import { release } from "../release.ts";
import { kernelOf } from "../runner/launches.ts";
import { restoreLaunches, restoreWrittenLaunch } from "../runner/restore.ts";
import { restoreBinary } from "./binary.ts";
import { restoreHeaders } from "./headers.ts";
import { restoreInsight } from "./insight.ts";
import { type Language, languageNamed } from "./language.ts";
import { restoreLayout } from "./layout.ts";
import { restoreOptions } from "./options.ts";
import { restorePause } from "./pause.ts";
import { defaultPanels, type Lines, type PanelId, type Session } from "./session.ts";

/**
 * Makes a session from the fields of a link or a draft, which any release may have written.
 * A field that is missing or makes no sense gets its default, and unknown ones are ignored.
 */
export function restoreSession(source: string, fields: Record<string, unknown> = {}): Session {
  const { target, simd, kernel, panels, lines, options, binary } = fields;
  const width = typeof simd === "string" ? Number(simd) : simd;
  const example = release.examples.find((example) => example.source === source);
  const launches = restoreLaunches(fields.launches);
  const launch = restoreWrittenLaunch(fields.launch ?? example?.launch);
  const pause = restorePause(fields.pause);
  const unpaused: PanelId[] = example?.launch?.draw ? ["run", ...defaultPanels] : defaultPanels;
  const usual: PanelId[] = pause ? ["debug", "assembly"] : unpaused;
  const open = Array.isArray(panels) ? [...new Set(panels.filter(isPanelId))] : usual;
  return {
    // The editor counts lines as the compiler does only if both see the same line breaks.
    source: source.replace(/\r\n?/g, "\n"),
    language: languageNamed(fields.language),
    target: typeof target === "string" && target ? target : release.defaultTarget,
    simd: isPositive(width) ? Number(width) : 0,
    kernel: typeof kernel === "string" ? kernel : kernelOf(launch),
    panels: open,
    layout: restoreLayout(fields.layout, open),
    lines: isLines(lines) ? lines : [1, 1],
    ...restoreInsight(fields),
    // A link that is written by hand has no place for an object.
    options: restoreOptions({ clOptions: fields.clOptions, ...Object(options) }),
    headers: restoreHeaders(fields.headers),
    launches,
    launch: launches ? undefined : launch,
    checks: fields.checks === "none" ? "none" : undefined,
    pause: open.includes("debug") ? pause : undefined,
    binary: restoreBinary(binary),
  };
}

/** A session for another text, with what the user would not want to choose again. */
export function sessionLike(
  { target, panels, layout }: Session,
  source: string,
  language: Language,
): Session {
  // A maximized panel would hide the text that has just been asked for.
  const uncovered = layout?.maximized === "editor" ? layout : layout && { ...layout, maximized: undefined };
  return restoreSession(source, { target, panels, layout: uncovered, language });
}

function isPositive(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

function isLines(value: unknown): value is Lines {
  return Array.isArray(value) && value.length === 2 && value.every(isPositive) && value[0] <= value[1];
}
