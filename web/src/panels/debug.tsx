import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { DebuggerView } from "../debugger/DebuggerView.tsx";
import { Debugger } from "../debugger/debugger.ts";
import { moveByKey } from "../debugger/keys.ts";
import { debuggerLink } from "../debugger/link.ts";
import { assemblyMarks, sourceMarks } from "../debugger/marks.ts";
import { useVariables } from "../debugger/variables.ts";
import { useLatest } from "../editor/base.ts";
import type { Move, RunData } from "../generated/protocol.ts";
import { Runner } from "../runner/client.ts";
import { launchToRun } from "../runner/launchToRun.ts";
import { moveToPause } from "../session/pause.ts";
import { useStore } from "../store.ts";
import type { PanelProps } from "./panel.ts";

/** It is apart from the Run panel's, so that neither cancels the other. */
const runner = new Runner();

/** A pause in typing. To drop a run is to start a new worker, which is not worth doing for each key. */
const settleMs = 150;

export function Body(props: PanelProps<RunData>) {
  const debug = useMemo(() => new Debugger(runner), []);
  const element = useRef<HTMLDivElement>(null);
  const { data, output, session, ties } = props;
  useRecording(debug, props, () => element.current?.querySelector<HTMLElement>(".debug-scroller")?.focus());
  useVariables(debug, session, output, data);
  useLayoutEffect(() => {
    debuggerLink.update({ marks: { source: sourceMarks(debug), assembly: assemblyMarks(debug) } });
    const listening = new AbortController();
    const onKey = (event: KeyboardEvent) =>
      element.current?.closest("[inert]") === null && moveByKey(debug, event, "functionKey");
    addEventListener("keydown", onKey, listening);
    return () => {
      listening.abort();
      debuggerLink.update({ marks: undefined });
      debug.cancel();
    };
  }, []);
  return (
    <div class="debug-panel" ref={element}>
      <DebuggerView debugger={debug} ties={ties} />
    </div>
  );
}

/** Records the run again whenever it changes, and keeps the session's pause and the debugger's step in line. */
function useRecording(debug: Debugger, props: PanelProps<RunData>, focus: () => void): void {
  const { data, output, session } = props;
  const launch = useMemo(
    () => (data.problem ? undefined : launchToRun(session, output, data)),
    [output, session.launches, session.launch],
  );
  const inputs = useMemo(() => JSON.stringify([data.program, data.origins, launch]), [data, launch]);
  const latest = useLatest({ ...props, launch });
  /** What the debugger has been given, and the pause that it has been told of or has itself set. */
  const known = useRef<{ inputs?: string; pause?: string; wantsFocus?: boolean }>({}).current;

  function record(move?: Move): void {
    const now = latest.current;
    known.inputs = inputs;
    if (now.launch) debug.record(now.data, now.launch, move);
    else debug.fail(now.data.problem ?? "");
  }

  // Another pause comes with another document, and is for the output of that.
  useLayoutEffect(() => {
    const isOtherDocument = known.inputs === undefined || session.pause !== known.pause;
    known.pause = session.pause;
    if (isOtherDocument) {
      debug.update({ breakLines: [] });
      record(moveToPause(session.pause));
    }
    if (known.inputs === inputs) return;
    const timer = setTimeout(() => known.inputs !== inputs && record(), settleMs);
    return () => clearTimeout(timer);
  }, [output, inputs]);

  const { wish } = useStore(debuggerLink);
  useLayoutEffect(() => {
    if (wish?.kernel !== output.kernel || !session.panels.includes("debug")) return;
    debuggerLink.update({ wish: undefined });
    known.wantsFocus = true;
    // While the panel was out of view it did not hear of changes.
    if (known.inputs === inputs) debug.move(wish.move);
    else record(wish.move);
  }, [wish, output]);

  useLayoutEffect(
    () =>
      debug.subscribe((before) => {
        const { moment, pending } = debug.state;
        if (known.wantsFocus && moment && pending === 0) {
          known.wantsFocus = false;
          // The control that was pressed has gone out of view with its panel.
          requestAnimationFrame(focus);
        }
        if (!moment || moment === before.moment || known.pause === String(moment.step)) return;
        known.pause = String(moment.step);
        latest.current.onChange({ pause: known.pause });
      }),
    [],
  );
}
