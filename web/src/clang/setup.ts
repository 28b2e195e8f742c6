// What clang is given for a source, and what is added to its answer.
// core/internal/pipeline/openclc makes the data, and has the reasons.

import type { ClangPruning, ClangSetup, Diagnostic } from "../generated/protocol.ts";

export function preludeFor(setup: ClangSetup, source: string, last = ""): string {
  const parts = setup.prelude.filter(({ when }) => new RegExp(when).test(source));
  return parts.map(({ text }) => text).join("") + last + setup.end;
}

export function withHint(setup: ClangSetup, diagnostic: Diagnostic): Diagnostic {
  const hint = setup.hints.find(({ when }) => new RegExp(when).test(diagnostic.message));
  return hint ? { ...diagnostic, note: hint.note } : diagnostic;
}

/** The source of a pruned attempt, or undefined if there is to be none. */
export function prunedSource({ when, end }: ClangPruning, source: string): string | undefined {
  const start = new RegExp(when).exec(source)?.[1];
  return start && start + end + source.slice(start.length);
}

/** Whether the IR of a pruned attempt counts. The texts are the source and its headers. */
export function holds({ goodIR, badIR, badText }: ClangPruning, ir: string, texts: string[]): boolean {
  return ir.includes(goodIR) && !ir.includes(badIR) && !texts.some((text) => new RegExp(badText).test(text));
}
