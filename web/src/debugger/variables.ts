// Asks the compiler where the code has the source's variables. That is a compile of its own, by the whole compiler's
// module in another worker, so neither a key press nor a first visit pays for it.

import { useContext, useLayoutEffect } from "preact/hooks";
import { CompilerContext } from "../compiler/context.ts";
import { messageOf } from "../format.ts";
import type { CompilerWithFrontEnds } from "../frontend/compiler.ts";
import type { LocatedValues, Output, RunData } from "../generated/protocol.ts";
import { wholeCompiler } from "../runner/checks.ts";
import { Runner } from "../runner/client.ts";
import { frontEndOf } from "../session/language.ts";
import type { Session } from "../session/session.ts";
import type { Debugger } from "./debugger.ts";

const locator = new Runner(wholeCompiler);

/** A front end serves the editor too, and so is not asked for more at each key press. */
const settleMs = 200;

async function locate(
  compiler: CompilerWithFrontEnds,
  session: Session,
  kernel: string,
  outdated: () => boolean,
): Promise<LocatedValues | undefined> {
  const name = frontEndOf(session.language);
  const request = { ...session, launch: undefined, panels: [], withVariables: true };
  const source = name ? (await compiler.frontEnds[name].translate(locator, request))?.ir : session.source;
  if (source === undefined || outdated()) return undefined;
  const { target, simd } = session;
  const original = name && session.source;
  const response = await locator.call("locate", {
    ...session.options,
    source,
    original,
    target,
    simd,
    kernel,
  });
  return response && (response.answer ?? { problem: response.refusal?.message });
}

/** Finds them again after each compile: an edit that renames a variable leaves the code as it was. */
export function useVariables(debug: Debugger, session: Session, output: Output, data: RunData): void {
  const compiler = useContext(CompilerContext);
  useLayoutEffect(() => {
    if (!compiler || output.fromVISA || output.fromMachineCode) return;
    let outdated = false;
    const timer = setTimeout(async () => {
      const answer: LocatedValues | undefined = await locate(
        compiler,
        session,
        output.kernel,
        () => outdated,
      ).catch((error) => ({ problem: messageOf(error) }));
      if (outdated || !answer) return;
      if (answer.values) debug.setValues(data.program, answer.values);
      else debug.update({ noVariables: answer.problem });
    }, settleMs);
    return () => {
      outdated = true;
      clearTimeout(timer);
      locator.cancel();
    };
  }, [output]);
}
