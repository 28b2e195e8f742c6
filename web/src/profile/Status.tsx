// What a panel says around a profile: that it is being made, what went wrong, and how far to trust it.

import type { Launch } from "../generated/protocol.ts";
import type { Controls, Profiling } from "./useProfile.ts";

export function Action({ label, onClick }: { label: string; onClick(): void }) {
  return (
    <button type="button" class="button outlined" onClick={onClick}>
      {label}
    </button>
  );
}

/** The state of some runs of one launch, which are cancelled and started again together. */
export function Progress({ runs, launch }: { runs: (Profiling & Controls)[]; launch: Launch }) {
  const running = runs.filter((run) => run.running);
  const cancelled = runs.filter((run) => run.cancelled);
  const done = launch.draw ? "The Run panel's draw" : `Global size ${launch.global}`;
  function cancel(): void {
    for (const run of running) run.cancel();
  }
  function retry(): void {
    for (const run of cancelled) run.retry();
  }
  return (
    <>
      <span role="status">
        {running.length > 0 ? "Running…" : cancelled.length > 0 ? "Cancelled." : done}
      </span>
      {running.length > 0 && <Action label="Cancel" onClick={cancel} />}
      {cancelled.length > 0 && <Action label="Run again" onClick={retry} />}
    </>
  );
}

export function Trouble({ refusal, answer }: Profiling) {
  if (refusal) return <p class="worse">Nothing ran: {refusal.message}</p>;
  if (answer?.fault)
    return <p class="worse">A fault ended the run, and this profile with it: {answer.fault}</p>;
  return null;
}

export function ModelCaveat() {
  return (
    <p class="caveat">
      Counts are exact. Cycles are a model's, for one Xe-core that runs the whole launch and always hits its
      cache. No hardware has checked them: they compare code, and do not predict time.
    </p>
  );
}
