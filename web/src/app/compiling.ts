import { ModuleCheck } from "../compiler/check.ts";
import type { Compiler } from "../compiler/client.ts";
import { messageOf } from "../format.ts";
import { isLoose } from "../runner/launches.ts";
import { renamedKernel } from "../runner/renames.ts";
import { dataName } from "../session/session.ts";
import { saveDownload } from "./binaries.ts";
import { room, shownPanels } from "./screen.ts";
import { type AppStore, changeSession, type State } from "./state.ts";

/** Output that is this late in following a change is marked as stale. */
const staleAfterMs = 700;

/** What the output depends on. */
function inputs({ session, opened, attempt, downloading = false }: State): unknown[] {
  const { source, target, simd, kernel } = session;
  return [
    source,
    session.language,
    target,
    simd,
    kernel,
    shownPanels(session).join(),
    opened,
    attempt,
    downloading,
    session.options,
    session.headers,
    session.stage,
    session.compare,
    session.binary,
  ];
}

/** The picked kernel stays picked while its name is edited, where the compiler would fall back on the first. */
function pickAfterRename({ session, output }: State, next: State["output"]): string | undefined {
  if (!output || !next || !session.kernel || next.kernels.includes(session.kernel)) return undefined;
  return renamedKernel(output.kernel, output.kernels, next.kernels);
}

/** Compiles the session now, and again whenever it changes. */
export function keepCompiled(store: AppStore, compiler: Compiler): void {
  let outputBelongsTo = store.state.opened;
  let panels = shownPanels(store.state.session);
  let staleTimer: ReturnType<typeof setTimeout> | undefined;
  const check: ModuleCheck = new ModuleCheck(
    (request) => compiler.compile(check, request),
    (diagnostics) => store.update({ diagnostics }),
  );

  function finish(
    opened: number,
    outcome: Pick<
      State,
      "output" | "diagnostics" | "milliseconds" | "failure" | "inspected" | "statedTarget"
    >,
  ) {
    clearTimeout(staleTimer);
    staleTimer = undefined;
    // The last good output is kept only if it came from the same text.
    const output = outcome.output ?? (outputBelongsTo === opened ? store.state.output : undefined);
    outputBelongsTo = opened;
    store.update({ failure: undefined, ...outcome, output, stale: !outcome.output, compiling: false });
  }

  /** Another text's output goes altogether, or it could be run in the belief that it is this one's. */
  function markStale() {
    const { opened, output } = store.state;
    store.update({ stale: true, output: outputBelongsTo === opened ? output : undefined });
  }

  async function compile(): Promise<void> {
    const { session, opened, downloading } = store.state;
    panels = shownPanels(session);
    // A launch that has yet to learn the names of its parameters needs the Run panel's data, in view or not.
    const hasLooseLaunch = session.launch ? !session.launch.draw : session.launches?.some(isLoose);
    const comparesProfiles = session.compare?.profile && panels.includes("compare");
    const wanted = hasLooseLaunch || comparesProfiles ? [...panels, "run" as const] : panels;
    const asked = [...new Set(wanted.map(dataName))];
    const launch = asked.includes("run") ? session.launch : undefined;
    // The typed launches can be long, and the compiler has no use for them.
    const request = { ...session, launches: undefined, launch, panels: asked, download: downloading };
    if (opened === outputBelongsTo) check.cancel();
    else check.reset();
    store.update({ compiling: true });
    try {
      const result = await compiler.compile(store, request);
      if (!result || opened !== store.state.opened) return;
      const { download, output } = result.response;
      const renamed = outputBelongsTo === opened && pickAfterRename(store.state, output);
      if (renamed) {
        changeSession(store, { kernel: renamed });
        return;
      }
      const diagnostics = check.follow(request, result.response);
      // A binary's editor stays if the runner fails, so that the edit can be undone.
      const { milliseconds, inspected = store.state.inspected, statedTarget } = result;
      finish(opened, { output, diagnostics, milliseconds, inspected, statedTarget });
      if (downloading) saveDownload(store, download);
    } catch (error) {
      if (opened !== store.state.opened) return;
      finish(opened, { diagnostics: [], failure: messageOf(error) });
    }
  }

  store.subscribe((previous) => {
    const before = inputs(previous);
    if (inputs(store.state).every((input, i) => input === before[i])) return;
    staleTimer ??= setTimeout(markStale, staleAfterMs);
    void compile();
  });
  room.subscribe(() => {
    if (shownPanels(store.state.session).join() !== panels.join()) void compile();
  });
  void compile();
}
