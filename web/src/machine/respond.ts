// Answers a request in which a zebin or Gen assembly takes part: as what is shown, or as the baseline of Compare.
//
// Each side of a comparison is a request of its own, which the compiler or the runner answers, and the runner then
// puts the two together. So any text can stand beside any binary. To set one up, change the session's `compare`:
//
//   { source, language, options: {} }   a text in any language, compiled for the binary's GPU and kernel
//   { ours: true }                      the same for the source that is in the editor beside the binary, with its options
//   { binary: { name, zebin } }         a binary, beside whatever is open
//   { member: "64.20.1.0" }             another device's code from the open archive

import type { Result } from "../compiler/client.ts";
import { isError, type Request } from "../compiler/protocol.ts";
import type { Diagnostic, Refusal, Side } from "../generated/protocol.ts";
import { guessLanguage } from "../session/language.ts";
import { restoreOptions } from "../session/options.ts";
import { type Binary, isMachineCode } from "../session/session.ts";
import { ask, open } from "./inspector.ts";

/** Compiles a text. Gives undefined if it is asked again first. */
type Compile = (request: Request) => Promise<Result | undefined>;

export async function respond(request: Request, compile: Compile, outdated: () => boolean) {
  const answer = (request: Request) => answerAlone({ ...request, compare: undefined }, compile, outdated);
  const result = await answer(request);
  const output = result?.response.output;
  const shown = output?.kernel ? output.panels.compare?.current : undefined;
  if (!output || !shown) return result;
  const current = { ...shown, file: request.binary && nameOf(request.binary, result) };
  const other = baselineOf(request, current, result);
  if (!other) return result;
  const baseline = await sideFor(other, answer);
  if (!baseline) return undefined;
  // A binary of another kernel is not likely to be from the editor's text.
  const sameText = other.source === request.source && (!other.binary || baseline.kernel === current.kernel);
  const comparable = sameText && (request.language !== "gen" || !other.binary || Boolean(request.binary));
  const reply = await ask("compare", { baseline, current, sameText: comparable }, outdated);
  if (reply?.refusal) throw new Error(reply.refusal.message);
  output.panels.compare = reply?.answer;
  return reply && result;
}

function refused({ message }: Refusal): Diagnostic[] {
  return [{ severity: "error", line: 0, column: 0, message }];
}

async function answerAlone(request: Request, compile: Compile, outdated: () => boolean) {
  const { binary, source, target, kernel, panels, launch, download, view } = request;
  if (!binary && request.language !== "gen") return compile(request);
  const start = performance.now();
  const timed = (result: Omit<Result, "milliseconds">): Result => ({
    ...result,
    milliseconds: performance.now() - start,
  });
  if (binary) {
    const reply = await open(binary, { target, kernel, panels, launch, download }, outdated);
    if (reply?.refusal) return timed({ response: { diagnostics: refused(reply.refusal) } });
    return reply?.answer && timed({ response: reply.answer, inspected: reply.answer });
  }
  if (view && (view.passes || (view.show || "asm") !== "asm")) {
    const diagnostics = refused({ field: "", message: "a demo of Gen assembly can show only asm" });
    return timed({ response: { diagnostics } });
  }
  const reply = await ask("assemble", { source, target, kernel, panels }, outdated);
  if (reply?.refusal) return timed({ response: { diagnostics: refused(reply.refusal) } });
  if (!reply?.answer) return undefined;
  const { statedTarget, ...response } = reply.answer;
  const { text = "", origins = [] } = response.output?.panels.assembly ?? {};
  const listing = view && response.output && { text, origins };
  return timed({ response: { ...response, listing }, statedTarget });
}

function isEdited({ edits }: Binary, { inspected }: Result): boolean {
  const shown = inspected?.parts.map(({ name }) => name) ?? [];
  return Boolean(edits?.some(({ member, kernel }) => member === inspected?.member && shown.includes(kernel)));
}

function nameOf(binary: Binary, result: Result): string {
  return isEdited(binary, result) ? `${binary.name}, edited` : binary.name;
}

/** The request that gives the baseline. An edited binary with no other is compared with what it was. */
function baselineOf(request: Request, current: Side, result: Result): Request | undefined {
  const { source, language, binary, member, ours, simd, options, headers, ...picked } = request.compare ?? {};
  // Machine code has the width that it has. Explicit SIMD's is 1, which cannot be asked for.
  const keepsWidth = isMachineCode(request) && !picked.target && current.simd > 1;
  const base: Request = {
    source: source ?? request.source,
    target: picked.target ?? current.target,
    kernel: picked.kernel ?? current.kernel,
    simd: simd ?? (keepsWidth ? current.simd : request.simd),
    options: options ?? request.options,
    headers: headers ?? request.headers,
    panels: picked.profile ? ["compare", "run"] : ["compare"],
  };
  if (binary) return { ...base, binary };
  if (source !== undefined)
    return { ...base, language: language ?? guessLanguage(source) ?? request.language };
  if (!request.binary) return undefined;
  if (ours) {
    const language = guessLanguage(request.source) ?? request.language;
    return { ...base, language, options: restoreOptions(current.options) };
  }
  if (member) return { ...base, binary: { ...request.binary, member } };
  return isEdited(request.binary, result)
    ? { ...base, binary: { ...request.binary, edits: undefined } }
    : undefined;
}

/** The last baseline, which most edits leave as it is. */
let kept: { inputs: unknown[]; side: Side } | undefined;

async function sideFor(request: Request, answer: Compile): Promise<Side | undefined> {
  const { binary, source, language, target, kernel, simd, options, headers, panels } = request;
  const code = binary
    ? [binary.zebin, binary.name, binary.member, binary.sourceName, binary.edits]
    : [source, language, JSON.stringify(options), simd, headers];
  const inputs = [...code, target, kernel, panels.join()];
  if (kept?.inputs.every((input, i) => input === inputs[i])) return kept.side;
  const result = await answer(request);
  if (!result) return undefined;
  const { output, diagnostics } = result.response;
  const error = diagnostics.find(isError);
  const problem = error
    ? `${error.line ? `line ${error.line}: ` : ""}${error.message}`
    : "there is no kernel";
  const noCode = { text: "", origins: [], omitted: 0 };
  const empty = {
    target,
    kernel: "",
    simd: 0,
    options: {},
    code: noCode,
    values: [],
    differing: [],
    problem,
  };
  const made = output?.kernel ? output.panels.compare?.current : undefined;
  const run = panels.includes("run") ? output?.panels.run : undefined;
  kept = { inputs, side: { ...(made ?? empty), file: binary && nameOf(binary, result), run } };
  return kept.side;
}
