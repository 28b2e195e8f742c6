import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { debuggerLink } from "../debugger/link.ts";
import { useLatest } from "../editor/base.ts";
import type { ChecksRequest, Draw, Launch, Move, RunData } from "../generated/protocol.ts";
import { editArgument, type KeptLaunch } from "../runner/arguments.ts";
import { useSourceChecks } from "../runner/checks.ts";
import { DrawForm } from "../runner/DrawForm.tsx";
import { controlledBy, isSmall } from "../runner/draw.ts";
import { ChecksSwitch, Findings } from "../runner/Findings.tsx";
import { useFields } from "../runner/fields.tsx";
import { LaunchForm } from "../runner/LaunchForm.tsx";
import { keptLaunch, launchBeforeReset, launchesOf, resetLaunch, withLaunch } from "../runner/launches.ts";
import { completeLaunch } from "../runner/launchToRun.ts";
import { PictureBar, uniformsOfDrag } from "../runner/PictureBar.tsx";
import { Results } from "../runner/Results.tsx";
import { RunBar } from "../runner/RunBar.tsx";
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

/** Runs again after each change, from the press of Run on. A small draw does not wait for that. */
function useRuns(data: RunData, launch: Launch, checks: ChecksRequest | undefined): void {
  const { presses, cancelled, overlay } = useStore(runs);
  const wanted = presses > 0 || (!cancelled && launch.draw !== undefined && isSmall(launch.draw));
  const typed = useMemo(() => JSON.stringify(launch), [launch]);
  // Comments and blank lines move the source lines and leave the program as it was.
  const origins = useMemo(() => String(data.origins), [data]);
  // A uniform may be following the pointer.
  const unhurried = useMemo(
    () => JSON.stringify({ ...launch, draw: { ...launch.draw, uniforms: 0 } }),
    [launch],
  );
  const typedBefore = useRef(unhurried);
  useLayoutEffect(() => {
    const { last, running } = runs.state;
    if (!wanted) return last || running ? stopRuns({ cancelled }) : undefined;
    // To drop a run is to start a new worker, which is not worth doing for each key. Previews spare a picture that.
    const settles = last && ((running && !last.result.surfaces) || unhurried !== typedBefore.current);
    typedBefore.current = unhurried;
    const timer = setTimeout(startRun, settles ? settleMs : 0, data, launch, checks);
    runs.update({ running: true });
    return () => clearTimeout(timer);
  }, [wanted, presses, data.program, origins, typed, checks?.fromIR, Boolean(overlay)]);
  // Whatever is still running has nobody to show it.
  useLayoutEffect(() => () => void (runs.state.running && stopRuns({ cancelled: false })), []);
}

function Body({ data, output, session, ties, onChange }: PanelProps<RunData>) {
  const { running, last, refusal } = useStore(runs);
  const { proposal, names } = data;
  const launches = launchesOf(session, output);
  const shown = { ...output, data };
  const kept = useMemo(() => keptLaunch(launches, shown), [output, session.launches, session.launch]);
  const launch = useMemo(() => completeLaunch(kept, proposal), [kept]);
  const checked = session.checks !== "none";
  const fromIR = !output.fromVISA && !output.fromMachineCode;
  useRuns(data, launch, checked ? { fromIR, origins: data.origins } : undefined);
  useSourceChecks(session, output.kernel, launch);

  const fields = useFields(refusal, pressRun);
  const keep = (launch: KeptLaunch) => onChange({ launches: withLaunch(launches, shown, launch) });
  const editDraw = ({ fields, resources, uniforms }: Partial<Draw>) => {
    const draw = {
      fields: { ...kept.draw?.fields, ...fields },
      resources: { ...kept.draw?.resources, ...resources },
      uniforms: proposal.draw?.uniforms ? { ...kept.draw?.uniforms, ...uniforms } : kept.draw?.uniforms,
    };
    keep({ ...kept, draw });
  };
  const beforeReset = launchBeforeReset(launches, shown);
  const { onSelect } = ties;
  const debugAt = useLatest((move: Move) => {
    // A picture is painted by the last of a draw's shaders, and the debugger follows the one in view.
    const kernel = move.who?.shader || (move.way === "pixel" && data.drawnAlike?.at(-1)) || output.kernel;
    debuggerLink.update({ wish: { move, kernel } });
  });
  const onDebug = (move: Move) => debugAt.current(move);
  const { draw } = launch;
  const edit = useLatest(editDraw);
  const results = useMemo(
    () =>
      last && (
        <Results
          run={last}
          onLine={(line) => onSelect([line, line])}
          onDebug={onDebug}
          onDrag={
            controlledBy("mouse", names).length > 0
              ? (drag) => edit.current({ uniforms: uniformsOfDrag(drag, names) })
              : undefined
          }
          underPictures={
            draw && <PictureBar draw={draw} names={names} onEdit={(change) => edit.current(change)} />
          }
        />
      ),
    [last, onSelect, draw, names],
  );
  const edited = useMemo(() => JSON.stringify(launch) !== JSON.stringify(proposal), [launch]);
  // Findings come later than a picture, and must not move it from under the pointer.
  const isPicture = launch.draw?.fields.size !== undefined;
  const findings = <Findings onLine={(line) => onSelect([line, line])} onDebug={onDebug} />;
  return (
    <div class="sheet run" data-shows={isPicture ? "picture" : last && "values"}>
      <div class="run-controls">
        {launch.draw ? (
          <DrawForm draw={launch.draw} names={names} fields={fields} onEdit={editDraw} />
        ) : (
          <LaunchForm
            params={data.params}
            launch={launch}
            fields={fields}
            onEditSize={(change) => keep({ ...kept, ...change })}
            onEditArgument={(index, change) => keep(editArgument(kept, index, change))}
          />
        )}
        <RunBar
          onReset={edited ? () => onChange({ launches: resetLaunch(launches, shown) }) : undefined}
          onUndoReset={beforeReset && (() => keep(beforeReset))}
        >
          <ChecksSwitch on={checked} onChange={(on) => onChange({ checks: on ? undefined : "none" })} />
        </RunBar>
      </div>
      <div
        class="run-results"
        aria-busy={running}
        data-preview={last?.preview && "true"}
        data-refused={refusal !== undefined}
      >
        {!isPicture && findings}
        {results}
        {isPicture && findings}
      </div>
    </div>
  );
}
