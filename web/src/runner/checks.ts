// The checks of the source, which follow each run. They need the parser and the built-ins, so they are in the whole
// compiler's module, and work in a worker of their own. The runner checks machine code itself, as it runs.

import { useContext, useLayoutEffect } from "preact/hooks";
import { CompilerContext } from "../compiler/context.ts";
import { messageOf } from "../format.ts";
import type { CompilerWithFrontEnds } from "../frontend/compiler.ts";
import type { CheckerRequest, CheckerResponse, Launch } from "../generated/protocol.ts";
import { release } from "../release.ts";
import { frontEndOf } from "../session/language.ts";
import type { Session } from "../session/session.ts";
import { Store, useStore } from "../store.ts";
import { LazyModule, Runner } from "./client.ts";
import { runs } from "./runs.ts";

interface Checks extends CheckerResponse {
  /** Says that the findings, if any, are about an earlier text or launch. */
  busy: boolean;
}

const idle: Checks = { busy: false, findings: undefined, problem: undefined, skippedPixels: undefined };
const checks = new Store(idle);
export const wholeCompiler = new LazyModule(() => release.files.whole.url, "The checker");
const checker = new Runner(wholeCompiler);

/** Clang serves the editor too, and so is not asked for more at each key press. */
const settleMs = 200;

/** What the checks found in the last run, whichever module made them. */
export function useFindings(): Checks {
  const ofSource = useStore(checks);
  const findings = useStore(runs).last?.result.findings;
  return findings ? { ...idle, findings } : ofSource;
}

type Texts = Pick<CheckerRequest, "source" | "unoptimized" | "original">;

/** Gives undefined if the front end refuses the text. */
async function textsOf(compiler: CompilerWithFrontEnds, session: Session): Promise<Texts | undefined> {
  const name = frontEndOf(session.language);
  if (!name) return { source: session.source };
  const translate = async (options: Session["options"]) =>
    (await compiler.frontEnds[name].translate(checks, { ...session, launch: undefined, panels: [], options }))
      ?.ir;
  const source = await translate(session.options);
  if (source === undefined) return undefined;
  const unoptimized =
    name === "clang" ? await translate({ ...session.options, noOptimize: true }) : undefined;
  return { source, unoptimized, original: session.source };
}

/** Checks again after each run, and after each edit: one that mends a bug may leave the machine code as it was. */
export function useSourceChecks(session: Session, kernel: string, launch: Launch): void {
  const compiler = useContext(CompilerContext);
  const { last, running } = useStore(runs);
  const wanted = last && !last.result.findings && session.checks !== "none";
  useLayoutEffect(() => {
    checks.update(wanted ? { busy: true } : idle);
    if (!wanted || running || !compiler) return;
    let outdated = false;
    const check = async (): Promise<CheckerResponse | undefined> => {
      const texts = await textsOf(compiler, session);
      if (!texts || outdated) return undefined;
      const { simd = 0, faults } = last.result;
      const request = { ...session.options, ...texts, target: session.target, simd, kernel, launch };
      const response = await checker.call("check", { ...request, faulted: faults[0]?.fatal });
      return response?.answer ?? { problem: response?.refusal?.message };
    };
    const timer = setTimeout(async () => {
      const answer = await check().catch((error) => ({ problem: messageOf(error) }));
      if (!outdated) checks.update({ ...idle, ...answer });
    }, settleMs);
    return () => {
      outdated = true;
      clearTimeout(timer);
      checker.cancel();
    };
  }, [wanted, last, running, session.source, session.headers, session.options]);
  // Nothing would keep the marks in the editor up to date.
  useLayoutEffect(() => () => checks.update(idle), []);
}
