import type { Baseline, InsightSettings } from "../compiler/protocol.ts";
import { restoreBinary } from "./binary.ts";
import { restoreHeaders } from "./headers.ts";
import { languageNamed } from "./language.ts";
import { restoreOptions } from "./options.ts";

/** The settings of the Pipeline and Compare panels in a link or a draft, less any that make no sense. */
export function restoreInsight({ stage, compare }: Record<string, unknown>): InsightSettings {
  const { id, whole } = Object(stage);
  return {
    stage: typeof id === "string" ? { id, whole: whole === true } : undefined,
    compare: compare ? restoreBaseline(Object(compare)) : undefined,
  };
}

function restoreBaseline(fields: Record<string, unknown>): Baseline {
  const { target, simd, source, language, kernel, options, member, ours, profile } = fields;
  const varied = {
    target: typeof target === "string" ? target : undefined,
    simd: Number.isSafeInteger(simd) ? Number(simd) : undefined,
    member: typeof member === "string" ? member : undefined,
    ours: ours === true || undefined,
    profile: profile === true || undefined,
    binary: restoreBinary(fields.binary),
  };
  if (typeof source !== "string" && !varied.binary) return varied;
  return {
    ...varied,
    source: typeof source === "string" ? source : undefined,
    language: language === undefined ? undefined : languageNamed(language),
    kernel: typeof kernel === "string" ? kernel : undefined,
    options: options ? (restoreOptions(options) ?? {}) : undefined,
    headers: restoreHeaders(fields.headers),
  };
}
