import type { Compiler } from "../compiler/client.ts";
import { messageOf } from "../format.ts";
import type { AppStore, State } from "./state.ts";

/** What the output depends on. */
function inputs({ session, opened, attempt }: State): unknown[] {
  const { source, target, simd, kernel, panels } = session;
  return [source, target, simd, kernel, panels, opened, attempt];
}

/** Compiles the session now, and again whenever it changes. */
export function keepCompiled(store: AppStore, compiler: Compiler): void {
  let outputBelongsTo = store.state.opened;

  async function compile(): Promise<void> {
    const { session, opened } = store.state;
    store.update({ compiling: true });
    // The output of one text is never shown beside another, not even as stale.
    const lastGood = () => (outputBelongsTo === opened ? store.state.output : undefined);
    try {
      const result = await compiler.compile(store, session);
      if (!result) return;
      const { diagnostics, output } = result.response;
      const { milliseconds } = result;
      const outcome = { output: output ?? lastGood(), stale: !output, diagnostics, milliseconds };
      outputBelongsTo = opened;
      store.update({ ...outcome, compiling: false, failure: undefined });
    } catch (error) {
      const outcome = { output: lastGood(), stale: true, diagnostics: [], failure: messageOf(error) };
      store.update({ ...outcome, compiling: false });
    }
  }

  store.subscribe((previous) => {
    const before = inputs(previous);
    if (inputs(store.state).some((input, i) => input !== before[i])) void compile();
  });
  void compile();
}
