// What the Run, Profile and Debug panels all hand to a runner.

import type { Launch, Output, RunData } from "../generated/protocol.ts";
import { type KeptLaunch, plainLaunch } from "./arguments.ts";
import { drawFor } from "./draw.ts";
import { keptLaunch, launchesOf } from "./launches.ts";

/** Of a draw only the typed parts are kept, and the proposal has the rest. */
export function completeLaunch(kept: KeptLaunch, proposal: Launch): Launch {
  return proposal.draw && kept.draw
    ? { ...proposal, draw: drawFor(proposal.draw, kept.draw) }
    : plainLaunch(kept);
}

/** The launch or the draw that a document has for the kernel in view. */
export function launchToRun(
  document: Parameters<typeof launchesOf>[0],
  output: Output,
  data: RunData,
): Launch {
  return completeLaunch(keptLaunch(launchesOf(document, output), { ...output, data }), data.proposal);
}
