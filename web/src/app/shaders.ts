// A shader that is pasted or opened shows its picture at once.

import { showRun } from "../layout/changes.ts";
import { guessLanguage } from "../session/language.ts";
import { restoreOptions } from "../session/options.ts";
import type { Session } from "../session/session.ts";

/** What to change in a session whose whole text a paste replaces. Only GLSL changes anything. */
export function forPastedShader(session: Session, source: string): Partial<Session> | undefined {
  if (guessLanguage(source) !== "glsl") return undefined;
  // The stage may have come from the name of a file whose text is now gone.
  const isShadertoy = /\bmainImage\b/.test(source);
  const options = isShadertoy
    ? restoreOptions({ ...session.options, shaderStage: undefined })
    : session.options;
  return { language: "glsl", options, ...((isShadertoy || session.language !== "glsl") && showRun(session)) };
}
