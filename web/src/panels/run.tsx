import { useLayoutEffect, useMemo } from "preact/hooks";
import { count } from "../format.ts";
import { channelShare } from "../runner/counts.ts";
import { LaunchForm } from "../runner/LaunchForm.tsx";
import { launchFor } from "../runner/launch.ts";
import type { RunData } from "../runner/protocol.ts";
import { Results } from "../runner/Results.tsx";
import { pressRun, runs, startRun, stopRuns } from "../runner/runs.ts";
import { useStore } from "../store.ts";
import type { Panel, PanelProps } from "./panel.ts";

export const run: Panel<RunData> = {
  title: "Run",
  description: "Execute the machine code on a simulator",
  Body: (props) => (props.data.problem ? <p class="empty">{props.data.problem}</p> : <Body {...props} />),
};

/** A pause in typing, so that half a number is not run. */
const settleMs = 150;

function Body({ data, session, ties, onChange }: PanelProps<RunData>) {
  const { presses, running, cancelled, last, refusal } = useStore(runs);
  const launch = launchFor(data, session.launch);
  const { onSelect } = ties;

  // Comments and blank lines move the source lines and leave the program as it was.
  const inputs = useMemo(() => JSON.stringify([data.origins, launch]), [data, launch]);
  useLayoutEffect(() => {
    if (presses === 0) return;
    const timer = setTimeout(startRun, runs.state.last ? settleMs : 0, data, launch);
    runs.update({ running: true });
    return () => clearTimeout(timer);
  }, [presses, data.program, inputs]);
  // Whatever is still running has nobody to show it.
  useLayoutEffect(() => () => void (runs.state.running && stopRuns({ cancelled: false })), []);

  const results = useMemo(
    () => last && <Results run={last} onLine={(line) => onSelect([line, line])} />,
    [last, onSelect],
  );
  return (
    <div class="sheet run">
      <div class="run-controls">
        <LaunchForm
          params={data.params}
          launch={launch}
          refusal={refusal}
          onEdit={(launch) => onChange({ launch })}
          onEnter={pressRun}
        />
        <div class="run-bar">
          <button type="button" class="button primary" onClick={pressRun}>
            Run
          </button>
          <span role="status">{running ? "Running…" : cancelled ? "Cancelled." : outcome()}</span>
          {running && (
            <button type="button" class="button outlined" onClick={() => stopRuns({ cancelled: true })}>
              Cancel
            </button>
          )}
          {!running && launch !== data.proposal && (
            <button
              type="button"
              class="button"
              title="Use the launch that the kernel's signature suggests"
              onClick={() => onChange({ launch: data.proposal })}
            >
              Reset
            </button>
          )}
        </div>
      </div>
      <div class="run-results" aria-busy={running}>
        {results}
      </div>
    </div>
  );
}

function outcome(): string {
  const { last, refusal } = runs.state;
  if (!last) return refusal ? "Nothing ran." : "Then it follows each edit.";
  const { executed, counts, faults } = last.result;
  const instructions = count(executed, "instruction");
  if (faults[0]?.fatal) return `Stopped after ${instructions}.`;
  const share = channelShare(counts);
  return share === undefined ? instructions : `${instructions}, ${share}% of channels on`;
}
