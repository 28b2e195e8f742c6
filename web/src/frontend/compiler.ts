// A compiler that takes every language. It sends on a front end's IR with the user's text as `original`, and
// all that comes back counts lines in that text. So nothing else in the page knows of a second language.

import { Clang, missingClang } from "../clang/client.ts";
import { Compiler, type Result } from "../compiler/client.ts";
import { type Baseline, isError, type Request } from "../compiler/protocol.ts";
import { notLoaded } from "../deploys.ts";
import { Glsl } from "../glsl/client.ts";
import { release } from "../release.ts";
import { type FrontEndName, frontEndOf, guessLanguage } from "../session/language.ts";
import { isMachineCode } from "../session/session.ts";
import { Spirv } from "../spirv/client.ts";
import type { FrontEnd } from "./frontend.ts";

function involvesMachineCode(request: Request): boolean {
  const baseline = request.panels.includes("compare") && request.compare;
  return isMachineCode(request) || Boolean(baseline && isMachineCode(baseline));
}

function withMachineCode() {
  return import("../machine/respond.ts").catch(async (cause) => {
    throw new Error(await notLoaded("The reader of machine code"), { cause });
  });
}

export class CompilerWithFrontEnds extends Compiler {
  /** One row for each front end that core/language names. None fetches anything until it is used. */
  readonly frontEnds: Record<FrontEndName, FrontEnd> & { spirv: Spirv };
  /** Absent from a site that was built without it. */
  readonly clang?: Clang;
  #newest = new WeakMap<object, object>();
  #started = false;

  constructor(
    onProgress: (fraction: number) => void,
    onClangProgress: (fraction: number | undefined) => void,
  ) {
    super(release.files, onProgress);
    const ask = (view: object, request: Request) => super.compile(view, request);
    this.clang = release.clang && new Clang(release.clang, onClangProgress, ask);
    const spirv = new Spirv();
    this.frontEnds = { clang: this.clang ?? missingClang, spirv, glslang: new Glsl(spirv) };
  }

  override async compile(view: object, request: Request): Promise<Result | undefined> {
    const turn = {};
    this.#newest.set(view, turn);
    for (const frontEnd of Object.values(this.frontEnds)) frontEnd.cancel(view);
    const outdated = () => this.#newest.get(view) !== turn;
    // The lean compiler takes no shaders, and would only find that out once the front end is done.
    if (request.language === "glsl") this.fetchWhole();
    const compileText = (request: Request) => {
      const name = frontEndOf(request.language);
      return name
        ? this.#compileThrough(this.frontEnds[name], view, request, outdated)
        : this.#compileWithBaseline(view, request, outdated);
    };
    try {
      const result = await (involvesMachineCode(request)
        ? withMachineCode().then(({ respond }) => respond(request, compileText, outdated))
        : compileText(request));
      return outdated() ? undefined : result;
    } catch (error) {
      if (outdated()) return undefined;
      throw error;
    }
  }

  async #compileThrough(
    frontEnd: FrontEnd,
    view: object,
    request: Request,
    outdated: () => boolean,
  ): Promise<Result | undefined> {
    if (!this.#started) {
      // This loads the compiler while the front end loads. If it can't be had, the real job will say so.
      this.#started = true;
      super.compile(this, { ...request, source: "", panels: [] }).catch(() => {});
    }
    const translation = await frontEnd.translate(view, request);
    if (!translation || outdated()) return undefined;
    const { ir, diagnostics, milliseconds } = translation;
    if (ir === undefined) return { response: { diagnostics }, milliseconds };
    const translated = { source: ir, original: request.source };
    const result = await this.#compileWithBaseline(view, request, outdated, translated);
    const panels = result?.response.output?.panels;
    if (panels && translation.source) panels.source = translation.source;
    if (panels && translation.spirv) panels.spirv = translation.spirv;
    return (
      result && {
        response: { ...result.response, diagnostics: [...diagnostics, ...result.response.diagnostics] },
        milliseconds: milliseconds + result.milliseconds,
      }
    );
  }

  async #compileWithBaseline(
    view: object,
    request: Request,
    outdated: () => boolean,
    translated?: Pick<Request, "source" | "original">,
  ): Promise<Result | undefined> {
    const shown = request.panels.includes("compare") ? request.compare : undefined;
    const compare = shown && (await this.#translateBaseline(view, request, shown));
    return outdated()
      ? undefined
      : super.compile(view, { ...request, ...translated, compare, headers: undefined });
  }

  /** The Compare panel's baseline may have another text, or a target or options for which a front end makes other IR. */
  async #translateBaseline(view: object, request: Request, baseline: Baseline): Promise<Baseline> {
    const { source = request.source, target = request.target, options = request.options } = baseline;
    // A link may give a text without its language, which need not be that of the editor.
    const guessed = baseline.source === undefined ? undefined : guessLanguage(source);
    const language = baseline.language ?? guessed ?? request.language;
    const name = frontEndOf(language);
    if (!name) return baseline;
    const translation = await this.frontEnds[name].translate(view, {
      ...request,
      source,
      language,
      target,
      options,
      headers: baseline.headers ?? request.headers,
    });
    const error = translation?.diagnostics.find(isError);
    const problem = error && (error.line ? `line ${error.line}: ${error.message}` : error.message);
    return { ...baseline, source: translation?.ir, original: source, problem, headers: undefined };
  }
}
