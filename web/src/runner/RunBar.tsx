import type { ComponentChildren } from "preact";
import { count } from "../format.ts";
import { useStore } from "../store.ts";
import { channelShare } from "./counts.ts";
import { pressRun, runs, stopRuns } from "./runs.ts";

/** Each is given only while there is something for it to do. */
interface Props {
  onReset?(): void;
  onUndoReset?(): void;
  children: ComponentChildren;
}

/** Cancel and Reset have places of their own, so that neither turns up under a click that was meant for the other. */
export function RunBar({ onReset, onUndoReset, children }: Props) {
  const { running, cancelled } = useStore(runs);
  const action = onReset ?? onUndoReset;
  return (
    <div class="run-bar">
      <button type="button" class="button primary" onClick={pressRun}>
        Run
      </button>
      {children}
      <span role="status">{running ? "Running…" : cancelled ? "Cancelled." : outcome()}</span>
      {running && (
        <button
          key="cancel"
          type="button"
          class="button outlined"
          onClick={() => stopRuns({ cancelled: true })}
        >
          Cancel
        </button>
      )}
      {action && (
        <button
          key="reset"
          type="button"
          class="button reset"
          title={
            onReset ? "Use the launch that the code suggests" : "Bring back the launch from before Reset"
          }
          // The second half of a double click would take back the first.
          onClick={({ detail: clicks }) => clicks < 2 && action()}
        >
          {onReset ? "Reset" : "Undo reset"}
        </button>
      )}
    </div>
  );
}

function outcome(): string {
  const { last, refusal } = runs.state;
  if (refusal) return "Nothing ran.";
  if (!last) return "Then it follows each edit.";
  const { executed, counts, faults } = last.result;
  const instructions = count(executed, "instruction");
  if (faults[0]?.fatal) return `Stopped after ${instructions}.`;
  const share = channelShare(counts);
  if (share === undefined) return instructions;
  // The counts are those of the shader that is listed, and a draw may have run another too.
  const listed = counts.reduce((sum, { executions }) => sum + executions, 0);
  const whose = last.result.surfaces && listed < executed ? " in this shader" : "";
  return `${instructions}, ${share}% of channels on${whose}`;
}
