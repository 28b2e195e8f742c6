// The figures of a whole run, beside those of a pinned one.

import { count } from "../format.ts";
import type { Occupancy, RunProfile } from "../generated/protocol.ts";
import { formatFigure } from "../panels/parts.tsx";
import { CycleBar, CycleLegend } from "./Cycles.tsx";
import { Roofline } from "./Roofline.tsx";

/** A profile that is kept for comparing, and its kernel. */
export interface Pinned {
  profile: RunProfile;
  name: string;
}

/** Less is better in each. */
const figures: [name: string, of: (profile: RunProfile) => number][] = [
  ["Cycles", ({ cycles }) => cycles],
  ["Instructions", ({ executed }) => executed],
  ["Cache lines", ({ cacheLines }) => cacheLines],
  ["Bank conflicts", ({ bankConflicts }) => bankConflicts],
  ["Bytes read", ({ bytesRead }) => bytesRead],
  ["Bytes written", ({ bytesWritten }) => bytesWritten],
  ["Flops", ({ flops }) => flops],
];

interface Props {
  profile: RunProfile;
  pinned?: Pinned;
  headings: [pinned: string, now: string];
}

export function Figures({ profile, pinned, headings }: Props) {
  const longest = Math.max(profile.cycles, pinned?.profile.cycles ?? 0);
  return (
    <div class="profile-figures">
      <table class="figures" aria-label="The whole run">
        {pinned && (
          <thead>
            <tr>
              <th scope="col">Figure</th>
              <th scope="col" title={pinned.name}>
                {headings[0]}
              </th>
              <th scope="col">{headings[1]}</th>
            </tr>
          </thead>
        )}
        <tbody>
          {figures.map(([name, of]) => (
            <tr>
              <th scope="row">{name}</th>
              {pinned && <td>{formatFigure(of(pinned.profile))}</td>}
              <td class={pinned && verdict(of(pinned.profile), of(profile))}>{formatFigure(of(profile))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <h3>Where the cycles go</h3>
        {pinned && <CycleBar parts={pinned.profile.parts} of={longest} />}
        <CycleBar parts={profile.parts} of={longest} />
        <CycleLegend parts={profile.parts} />
        <h3>Occupancy</h3>
        <p>{describeOccupancy(profile.occupancy)}</p>
      </div>
      <Roofline now={profile.roofline} pinned={pinned?.profile.roofline} />
    </div>
  );
}

function verdict(before: number, now: number): string | undefined {
  if (now === before) return undefined;
  return now < before ? "better" : "worse";
}

function describeOccupancy({ threads, of, limit, groups, launched, stage }: Occupancy): string {
  if (of === 0) return "No thread ran.";
  const held = `${formatFigure(threads)} of ${of} threads per EU${limit === "none" ? "" : `, limited by ${limit}`}.`;
  if (launched >= groups) return held;
  if (stage)
    return `${held} A core holds ${count(groups, "thread")}, and the ${stage} shader ran only ${launched}.`;
  return `${held} A core holds ${count(groups, "work-group")}, and the launch has only ${launched}.`;
}
