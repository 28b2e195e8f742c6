import type { Launch, Output, RunData } from "../generated/protocol.ts";
import { plainLaunch } from "../runner/arguments.ts";
import { drawFor } from "../runner/draw.ts";
import { keptLaunch, launchesOf } from "../runner/launches.ts";

/** The launch or the draw that the Run panel has for the kernel in view. */
export function launchToDebug(kept: Parameters<typeof launchesOf>[0], output: Output, data: RunData): Launch {
  const launch = keptLaunch(launchesOf(kept, output), { ...output, data });
  const { proposal } = data;
  return proposal.draw && launch.draw
    ? { ...proposal, draw: drawFor(proposal.draw, launch.draw) }
    : plainLaunch(launch);
}
