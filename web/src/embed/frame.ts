// The hidden page that compiles for the demos of the page around it. See remote.ts.

import type { Compiler } from "../compiler/client.ts";
import { messageOf } from "../format.ts";
import { CompilerWithFrontEnds } from "../frontend/compiler.ts";
import { Runner } from "../runner/client.ts";
import type { Answer, Question } from "./remote.ts";

type Owner = Window & { genplayCompiler?: Compiler };

/** Each demo in an iframe has a page like this one. They all use the compiler of the first that needed one. */
function findCompiler(owner: Owner): Compiler | undefined {
  try {
    if (owner.location.href === location.href && owner.genplayCompiler) return owner.genplayCompiler;
  } catch {
    // A window of another origin shows only its frames.
  }
  for (let i = 0; i < owner.length; i++) {
    const found = findCompiler(owner[i] as Window);
    if (found) return found;
  }
  return undefined;
}

function ignoreProgress(): void {}

function sharedCompiler(): Compiler {
  const own: Owner = window;
  const found = findCompiler(top ?? own);
  if (found) return found;
  own.genplayCompiler ??= new CompilerWithFrontEnds(ignoreProgress, ignoreProgress);
  return own.genplayCompiler;
}

/** The compiler tells its callers apart by identity. */
const callers: object[] = [];

/** Each paused demo has its own, which holds its recording. */
const runners: Runner[] = [];

async function answer({ demo = 0, request, job }: Question): Promise<Answer> {
  callers[demo] ??= {};
  try {
    if (job) {
      runners[demo] ??= new Runner();
      return { response: await runners[demo].call(job.method, job.request as never) };
    }
    return { result: request && (await sharedCompiler().compile(callers[demo], request)) };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", async ({ source, data, ports: [port] }: MessageEvent<Question>) => {
  if (source === parent) port?.postMessage(await answer(data));
});
