// The Compare panel's two profiles. Both sides run the launch that the Run panel has for the current one.

import { useState } from "preact/hooks";
import type { Ties } from "../editor/ties.ts";
import type { CompareData, RunData } from "../generated/protocol.ts";
import { showPanel } from "../layout/changes.ts";
import { Figures } from "../profile/Figures.tsx";
import { Lines } from "../profile/Lines.tsx";
import { Action, ModelCaveat, Progress, Trouble } from "../profile/Status.tsx";
import { useLaunch, useProfile } from "../profile/useProfile.ts";
import { Runner } from "../runner/client.ts";
import type { Lines as LineRange } from "../session/session.ts";
import { NoCode, SideHeading } from "./compare-side.tsx";
import type { PanelProps } from "./panel.ts";
import { useSourceLines } from "./parts.tsx";

const runners = { baseline: new Runner(), current: new Runner() };

export function Profiles(props: PanelProps<CompareData>) {
  const { baseline } = props.data;
  const current = props.output.panels.run;
  if (baseline.problem) return <NoCode side={baseline} />;
  // The programs come with the next compilation.
  if (!baseline.run || !current) return null;
  if (current.problem) return <p class="empty">{current.problem}</p>;
  if (baseline.run.problem) return <p class="empty">The baseline cannot be run. {baseline.run.problem}</p>;
  return <BothProfiles {...props} programs={{ baseline: baseline.run, current }} />;
}

interface Props extends PanelProps<CompareData> {
  programs: { baseline: RunData; current: RunData };
}

function BothProfiles({ data, output, session, ties, onChange, programs }: Props) {
  const launch = useLaunch({ data: programs.current, output, session });
  const baseline = useProfile(runners.baseline, programs.baseline, launch);
  const current = useProfile(runners.current, programs.current, launch);
  const [before, after] = [baseline.answer?.profile, current.answer?.profile];
  const ownTies = useOwnTies();
  const baselineSource = data.sameText ? session.source : (session.compare?.source ?? "");
  const sides = [
    {
      title: "Baseline",
      side: data.baseline,
      run: baseline,
      ties: data.sameText ? ties : ownTies,
      textOf: useSourceLines(baselineSource, baseline.answer),
    },
    {
      title: "Current",
      side: data.current,
      run: current,
      ties,
      textOf: useSourceLines(session.source, current.answer),
    },
  ];
  return (
    <div class="sheet profile" aria-busy={baseline.running || current.running}>
      <div class="profile-bar">
        <Progress runs={[baseline, current]} launch={launch} />
        <span class="profile-actions">
          <Action label="Edit the launch" onClick={() => onChange(showPanel(session, "run"))} />
        </span>
      </div>
      {before && after && (
        <Figures
          profile={after}
          pinned={{ profile: before, name: data.baseline.kernel }}
          headings={["Baseline", "Current"]}
        />
      )}
      <div class="two-profiles">
        {sides.map(({ title, side, run, ties, textOf }) => (
          <section aria-label={`${title} profile`}>
            <SideHeading title={title} data={data} side={side} />
            <Trouble {...run} />
            {run.answer?.profile && <Lines profile={run.answer.profile} ties={ties} textOf={textOf} />}
          </section>
        ))}
      </div>
      <ModelCaveat />
    </div>
  );
}

/** Ties for a text that is not the editor's: a line can be selected, and nothing else follows. */
function useOwnTies(): Ties {
  const [selected, onSelect] = useState<LineRange>([0, 0]);
  return { coloured: [], hovered: 0, selected, onSelect, onHover: () => {} };
}
