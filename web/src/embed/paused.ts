// The debugger of a demo that has a `pause`.

import { Debugger } from "../debugger/debugger.ts";
import { messageOf } from "../format.ts";
import { launchToRun } from "../runner/launchToRun.ts";
import { moveToPause } from "../session/pause.ts";
import { type Demo, runRequestFor } from "./demo.ts";
import { compile, remoteRunner } from "./remote.ts";

export class PausedDemo {
  readonly debugger: Debugger;
  #newest?: Demo;

  constructor(private readonly caller: number) {
    this.debugger = new Debugger(remoteRunner(caller));
  }

  /** Records the run of a demo that compiles, and goes to its pause. */
  async follow(demo: Demo): Promise<void> {
    this.#newest = demo;
    try {
      const request = runRequestFor(demo);
      const response = (await compile(this.caller, request))?.response;
      if (!response || demo !== this.#newest) return;
      const { output, diagnostics } = response;
      const data = output?.panels.run;
      if (!output || !data || data.problem)
        return this.debugger.fail(data?.problem ?? diagnostics[0]?.message ?? "");
      this.debugger.record(data, launchToRun(request, output, data), moveToPause(demo.pause));
    } catch (error) {
      this.debugger.fail(messageOf(error));
    }
  }
}
