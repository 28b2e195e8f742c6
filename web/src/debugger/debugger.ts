// The state of one debugger, in the playground or in a demo. The runner holds the recorded run, and answers each move
// with all that is shown of the moment at which it ends.

import type { Launch, MemoryView, Moment, Move, RunData, RunOutline } from "../generated/protocol.ts";
import type { Methods, Response } from "../runner/client.ts";
import { Store } from "../store.ts";

/** A runner that no one else uses. */
export interface Recorder {
  call<Method extends "record" | "debug">(
    method: Method,
    request: Methods[Method]["request"],
  ): Promise<Response<Methods[Method]["answer"]> | undefined>;
  /** Ends its job, and its recording with it. */
  cancel?(): void;
}

export type Tab = "channels" | "registers" | "memory";

/** What decides which parts of a moment are asked for. */
interface Settings {
  tab: Tab;
  allVariables: boolean;
  /** Empty for the type that the code uses. */
  registerType: string;
  memory: MemoryView;
}

export interface DebuggerState extends Settings {
  /** The code that the outline and the moment are about. */
  data?: RunData;
  outline?: RunOutline;
  moment?: Moment;
  /** Why there is no moment. */
  problem?: string;
  /** Counts the jobs that are not done. */
  pending: number;
  cancelled: boolean;
  /** Why there are no variables. */
  noVariables?: string;
  /** The one that is picked, or -1. */
  channel: number;
  breakLines: number[];
  breakInstructions: number[];
  oneThread: boolean;
}

export class Debugger extends Store<DebuggerState> {
  /** Jobs run in turn. Those of an earlier recording are dropped. */
  #jobs: Promise<void> = Promise.resolve();
  #recordings = 0;
  #recorded?: { data: RunData; launch: Launch };
  /** Where the compiler says that the variables of some program are. */
  #values?: { program: string; json: string; sent: boolean };
  /** The move that is to follow a recording, until a moment has come of it. */
  #goal?: Move;

  constructor(private readonly runner: Recorder) {
    super({
      tab: "channels",
      allVariables: false,
      registerType: "",
      memory: { follow: true },
      pending: 0,
      cancelled: false,
      channel: -1,
      breakLines: [],
      breakInstructions: [],
      oneThread: false,
    });
  }

  get canCancel(): boolean {
    return Boolean(this.runner.cancel);
  }

  /** Records a run, and makes a move in it. Without one it stays at the same step. */
  record(data: RunData, launch: Launch, move?: Move): void {
    this.#abandon();
    this.#recorded = { data, launch };
    this.#goal = move ?? this.#goal;
    if (this.#values) this.#values.sent = false;
    this.#enqueue(async (outdated) => {
      const response = await this.runner.call("record", {
        program: data.program,
        origins: data.origins,
        launch,
      });
      if (!response || outdated()) return;
      const outline = response.answer;
      if (!outline) return this.fail(`Nothing ran: ${response.refusal?.message}`);
      // An instruction's number means nothing in other code.
      const sameCode = data.assembly === this.state.data?.assembly;
      const breakInstructions = sameCode ? this.state.breakInstructions : [];
      await this.#ask(this.#goal ?? { way: "step" }, outdated, { data, outline, breakInstructions });
    });
  }

  /** Says why there is nothing to step through. */
  fail(problem: string): void {
    this.#goal ??= this.state.moment && { way: "step", step: this.state.moment.step };
    this.update({ problem, outline: undefined, moment: undefined });
  }

  /** Ends whatever is running, and lets the recording go. */
  cancel(): void {
    this.#abandon();
    this.runner.cancel?.();
    this.update({ cancelled: true });
  }

  retry(): void {
    if (this.#recorded) this.record(this.#recorded.data, this.#recorded.launch);
  }

  move(move: Move): void {
    if (this.state.cancelled) this.retry();
    this.#enqueue(async (outdated) => {
      const { outline, breakLines, breakInstructions, oneThread } = this.state;
      if (outline) await this.#ask({ breakLines, breakInstructions, oneThread, ...move }, outdated);
    });
  }

  show(settings: Partial<Settings>): void {
    this.update(settings);
    this.#refresh();
  }

  setValues(program: string, json: string): void {
    if (this.#values?.program === program && this.#values.json === json) return;
    this.#values = { program, json, sent: false };
    this.update({ noVariables: undefined });
    this.#refresh();
  }

  toggleBreakpoint(kind: "breakLines" | "breakInstructions", at: number): void {
    const list = this.state[kind];
    this.update({ [kind]: list.includes(at) ? list.filter((other) => other !== at) : [...list, at] });
  }

  /** Asks for the same moment again. What its move had to say stays. */
  #refresh(): void {
    if (this.state.cancelled) return;
    this.#enqueue(async (outdated) => {
      const { moment } = this.state;
      if (moment) await this.#ask({ way: "step" }, outdated, {}, moment.note);
    });
  }

  #abandon(): void {
    this.#recordings++;
    this.#jobs = Promise.resolve();
    this.update({ pending: 0, cancelled: false });
  }

  #enqueue(job: (outdated: () => boolean) => Promise<void>): void {
    const recording = this.#recordings;
    const outdated = () => recording !== this.#recordings;
    this.update({ pending: this.state.pending + 1 });
    this.#jobs = this.#jobs.then(async () => {
      if (!outdated()) await job(outdated);
      if (!outdated()) this.update({ pending: this.state.pending - 1 });
    });
  }

  async #ask(move: Move, outdated: () => boolean, news: Partial<DebuggerState> = {}, note?: string) {
    const { moment: before, tab, allVariables, registerType, memory } = this.state;
    const request = {
      move: { step: before?.step, ...move },
      view: {
        allVariables,
        registers: tab === "registers" ? { type: registerType } : undefined,
        memory: tab === "memory" ? memory : undefined,
      },
    };
    const values = this.#values;
    const isDue = values && !values.sent && values.program === this.#recorded?.data.program;
    if (isDue) values.sent = true;
    let response = await this.runner.call("debug", { ...request, values: isDue ? values.json : undefined });
    if (isDue && response?.refusal && !outdated()) {
      this.update({ noVariables: response.refusal.message });
      response = await this.runner.call("debug", request);
    }
    if (!response || outdated()) return;
    const moment = response.answer;
    if (!moment) return this.fail(response.refusal?.message ?? "");
    this.#goal = undefined;
    const sameThread = moment.group === before?.group && moment.thread === before.thread;
    const channel = moment.channel < 0 && sameThread ? this.state.channel : moment.channel;
    // The window on memory stays where it was led to.
    const shown = moment.memory;
    const window = shown &&
      this.state.memory === memory && { name: shown.name, offset: shown.start * shown.size };
    this.update({
      ...news,
      moment: { ...moment, note: moment.note ?? note },
      channel,
      memory: window ? { ...memory, ...window } : this.state.memory,
      problem: undefined,
    });
  }
}
