// The page's one run, which the Run panel starts and the Assembly panel draws too.

import type { ChecksRequest, Draw, Launch, Refusal, RunData, RunResult } from "../generated/protocol.ts";
import { Store } from "../store.ts";
import { type Methods, type Response, Runner } from "./client.ts";
import { sidesOf } from "./draw.ts";
import type { Overlay } from "./overlays.ts";
import { firstDivisor, isQuick, nextDivisor, notePace, shrink } from "./previews.ts";

/** A result, with the code that it is about. */
export interface Run {
  data: RunData;
  result: RunResult;
  /** The presses of Run when it began. */
  press: number;
  /** The size that was asked for, if the pictures are smaller and the real ones are on their way. */
  preview?: [number, number];
}

interface RunState {
  /** Counts the presses of Run since the last cancel. While it is not 0, each change runs again. */
  presses: number;
  running: boolean;
  cancelled: boolean;
  last?: Run;
  refusal?: Refusal;
  /** What is laid over a picture. */
  overlay?: Overlay;
}

export const runs = new Store<RunState>({ presses: 0, running: false, cancelled: false });
const runner = new Runner();
/** To cancel a run is to start a new worker. So the first picture of a draw has one of its own, which stays warm. */
const previewer = new Runner();

export function pressRun(): void {
  runs.update({ presses: runs.state.presses + 1, cancelled: false });
}

/** Counts the starts and the stops, so that a run can tell that another has taken its place. */
let turns = 0;
/** A picture that should soon be done. It is quicker to wait for it, for so long, than to cancel it. */
let quickPicture: Promise<unknown> = Promise.resolve();
const patienceMs = 400;

/**
 * A pause in typing. Chromium lets a worker that is told to end run on for up to two seconds, so sharpening that
 * began after each key would take the cores that the next key needs.
 */
const sharpenAfterMs = 400;

type RunRequest = Methods["run"]["request"];

async function draw(on: Runner, request: RunRequest, isSoonDone: boolean) {
  const wasWarm = on.isWarm;
  const start = performance.now();
  const pending = on.call("run", request);
  if (isSoonDone) quickPicture = pending;
  const response = await pending;
  const drawn = request.launch.draw;
  if (drawn && response?.answer && wasWarm) notePace(drawn, performance.now() - start);
  return response;
}

/** Shows ever larger previews. Resolves once it is time for the picture itself, or another run has begun. */
async function showPreviews(data: RunData, request: RunRequest, full: Draw, turn: number): Promise<void> {
  const [width = 1, height = 1] = sidesOf(full);
  const { presses: press } = runs.state;
  let on = previewer;
  for (
    let divisor = firstDivisor(full);
    divisor > 1 && turn === turns;
    divisor = nextDivisor(full, divisor)
  ) {
    const launch = { ...request.launch, draw: shrink(full, divisor, data.names) };
    const { answer } = (await draw(on, { ...request, launch }, on === previewer)) ?? {};
    // The run itself will tell of a fault.
    if (!answer || answer.faults[0]?.fatal || !runs.state.running) return;
    const result = { ...answer, buffers: [], counts: [], faults: [], tables: [] };
    runs.update({ last: { data, result, press, preview: [width, height] }, refusal: undefined });
    if (on === previewer) await new Promise((resolve) => setTimeout(resolve, sharpenAfterMs));
    on = runner;
  }
}

export async function startRun(data: RunData, launch: Launch, checks?: ChecksRequest): Promise<void> {
  runs.update({ running: true });
  const turn = ++turns;
  const { presses: press, overlay } = runs.state;
  const picture = launch.draw?.fields.size === undefined ? undefined : launch.draw;
  const request = { program: data.program, launch, checks, costs: Boolean(picture && overlay) };
  if (picture) {
    if (!isQuick(picture)) runner.cancel();
    await Promise.race([quickPicture, new Promise((resolve) => setTimeout(resolve, patienceMs))]);
    if (turn === turns) await showPreviews(data, request, picture, turn);
    if (turn !== turns) return;
  }
  previewer.cancel();
  const response = await (picture ? draw(runner, request, isQuick(picture)) : runner.call("run", request));
  if (!response) return;
  const { answer, refusal } = response;
  // A picture stays while its draw is mistyped, or the form would jump under the user's hands.
  const kept = launch.draw && runs.state.last;
  runs.update({ running: turn !== turns, refusal, last: answer ? { data, result: answer, press } : kept });
}

/** Whether the runner is idle, and still holds all of a run's results. */
export function canAsk(run: Run): boolean {
  const { last, running, refusal } = runs.state;
  return run === last && !running && !refusal;
}

let asking: Promise<unknown> = Promise.resolve();

/** Asks for more of a run's results, after any earlier question. Gives undefined once another run has begun. */
export function askAbout<Method extends "page" | "part">(
  run: Run,
  method: Method,
  request: Methods[Method]["request"],
): Promise<Response<Methods[Method]["answer"]> | undefined> {
  const answer = asking.then(() => (canAsk(run) ? runner.call(method, request) : undefined));
  asking = answer;
  return answer;
}

/** Ends any run and forgets the last, which would no longer follow the text. */
export function stopRuns({ cancelled }: { cancelled: boolean }): void {
  turns++;
  runner.cancel();
  previewer.cancel();
  runs.update({ presses: 0, running: false, cancelled, last: undefined, refusal: undefined });
}
