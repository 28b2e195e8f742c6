import { useState } from "preact/hooks";
import { kernelTitle } from "../format.ts";
import type { RunData } from "../generated/protocol.ts";
import { showPanel } from "../layout/changes.ts";
import { Figures, type Pinned } from "../profile/Figures.tsx";
import { Lines } from "../profile/Lines.tsx";
import { Action, ModelCaveat, Progress, Trouble } from "../profile/Status.tsx";
import { useLaunch, useProfile } from "../profile/useProfile.ts";
import { Runner } from "../runner/client.ts";
import type { PanelProps } from "./panel.ts";
import { useSourceLines } from "./parts.tsx";

const runner = new Runner();

export function Body(props: PanelProps<RunData>) {
  const { problem } = props.data;
  if (problem) return <p class="empty">{problem}</p>;
  return <RunProfile {...props} />;
}

function RunProfile({ data, output, session, ties, onChange }: PanelProps<RunData>) {
  const launch = useLaunch({ data, output, session });
  const run = useProfile(runner, data, launch);
  const { answer } = run;
  const textOf = useSourceLines(session.source, answer);
  const [pinned, setPinned] = useState<Pinned>();
  const profile = answer?.profile;
  const pin = () => setPinned(profile && { profile, name: kernelTitle(output, output.kernel) });
  return (
    <div class="sheet profile" aria-busy={run.running}>
      <div class="profile-bar">
        <Progress runs={[run]} launch={launch} />
        <span class="profile-actions">
          <Action label="Edit the launch" onClick={() => onChange(showPanel(session, "run"))} />
          {pinned && <Action label="Unpin" onClick={() => setPinned(undefined)} />}
          {profile && <Action label={pinned ? "Pin again" : "Pin to compare"} onClick={pin} />}
        </span>
      </div>
      <Trouble {...run} />
      {profile && (
        <>
          <Figures profile={profile} pinned={pinned} headings={["Pinned", "Now"]} />
          <Lines profile={profile} ties={ties} textOf={textOf} />
          <ModelCaveat />
        </>
      )}
    </div>
  );
}
