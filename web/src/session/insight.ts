import type { InsightSettings } from "../compiler/insight.ts";

/** The settings of the Pipeline and Compare panels in a link or a draft, less any that make no sense. */
export function restoreInsight({ stage, compare }: Record<string, unknown>): InsightSettings {
  const { id, whole } = Object(stage);
  const { target, simd, source } = Object(compare);
  return {
    stage: typeof id === "string" ? { id, whole: whole === true } : undefined,
    compare: compare
      ? {
          target: typeof target === "string" ? target : undefined,
          simd: Number.isSafeInteger(simd) ? simd : undefined,
          source: typeof source === "string" ? source : undefined,
        }
      : undefined,
  };
}
