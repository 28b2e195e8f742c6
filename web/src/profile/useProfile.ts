import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Launch, Profiled, RunData } from "../generated/protocol.ts";
import type { PanelProps } from "../panels/panel.ts";
import type { Response, Runner } from "../runner/client.ts";
import { launchToRun } from "../runner/launchToRun.ts";

/** A pause in typing. To drop a run is to start a new worker, which is not worth doing for each key. */
const settleMs = 150;

export interface Profiling extends Response<Profiled> {
  running: boolean;
  cancelled?: boolean;
}

export interface Controls {
  cancel(): void;
  retry(): void;
}

/** The launch or the draw that the Run panel has for the kernel in view. */
export function useLaunch({
  data,
  output,
  session,
}: Pick<PanelProps<RunData>, "data" | "output" | "session">): Launch {
  return useMemo(() => launchToRun(session, output, data), [output, session.launches, session.launch]);
}

/**
 * Profiles a launch now, and again after each change. The last answer stays until the next arrives.
 * No one else may use the runner, since a new job cancels its last.
 */
export function useProfile(
  runner: Runner,
  { program, origins }: RunData,
  launch: Launch,
): Profiling & Controls {
  const [state, setState] = useState<Profiling>({ running: true });
  const [attempt, setAttempt] = useState(0);
  const inputs = useMemo(() => JSON.stringify([origins, launch]), [origins, launch]);

  useLayoutEffect(() => {
    if (state.cancelled) return;
    async function start(): Promise<void> {
      const response = await runner.call("profile", { program, origins, launch });
      if (response) setState({ ...response, running: false });
    }
    setState((last) => ({ ...last, running: true }));
    const timer = setTimeout(start, settleMs);
    return () => {
      clearTimeout(timer);
      runner.cancel();
    };
  }, [program, inputs, attempt]);

  function restart(next: Profiling): void {
    setState(next);
    setAttempt(attempt + 1);
  }
  return {
    ...state,
    cancel: () => restart({ running: false, cancelled: true }),
    retry: () => restart({ running: true }),
  };
}
