import { ModuleCheck } from "../compiler/check.ts";
import { messageOf } from "../format.ts";
import type { Diagnostic } from "../generated/protocol.ts";
import { explainer } from "../help/ask.ts";
import type { Lines } from "../session/session.ts";
import { Store } from "../store.ts";
import { type Demo, problemOf, requestFor } from "./demo.ts";
import { PausedDemo } from "./paused.ts";
import { compile } from "./remote.ts";

interface State {
  demo: Demo;
  /** The demo as it last compiled, with that listing. */
  shown: Demo;
  diagnostics: Diagnostic[];
  /** Why the compiler itself gave no answer. */
  failure?: string;
  compiling: boolean;
  hovered: number;
  selected: Lines;
}

/** A demo with a wrong option says so from the start, and is never compiled as if it had none. */
function refusalOf(demo: Demo): Diagnostic[] {
  const message = problemOf(demo);
  return message ? [{ severity: "error", line: 0, column: 0, message }] : [];
}

function initial(demo: Demo): State {
  const quiet = { diagnostics: refusalOf(demo), failure: undefined, compiling: false, hovered: 0 };
  return { ...quiet, demo, shown: demo, selected: [1, 1] };
}

let callers = 0;

/** The state of one demo. It asks for the compiler only when something is changed, or is to be explained. */
export class DemoStore extends Store<State> {
  #id = callers++;
  #checkId = callers++;
  #helpId = callers++;
  readonly explain = explainer(
    (request) => compile(this.#helpId, request),
    () => this.state.shown.target,
  );
  #check = new ModuleCheck(
    (request) => compile(this.#checkId, request),
    (diagnostics) => this.update({ diagnostics }),
  );

  /** Only a paused demo has one. */
  readonly paused?: PausedDemo;

  constructor(readonly original: Demo) {
    super(initial(original));
    if (original.pause && !problemOf(original)) this.paused = new PausedDemo(callers++);
  }

  reset(): void {
    this.#check.reset();
    this.update(initial(this.original));
  }

  async change(change: Partial<Demo>): Promise<void> {
    const demo = { ...this.state.demo, ...change };
    this.#check.cancel();
    this.update({ demo, compiling: true });
    const outcome = await this.#compile(demo);
    if (demo === this.state.demo) this.update({ failure: undefined, ...outcome, compiling: false });
  }

  async #compile(demo: Demo): Promise<Partial<State>> {
    const refusal = refusalOf(demo);
    if (refusal.length > 0) return { diagnostics: refusal };
    try {
      const request = requestFor(demo);
      const result = await compile(this.#id, request);
      if (!result || demo !== this.state.demo) return {};
      const { listing } = result.response;
      const diagnostics = this.#check.follow(request, result.response);
      return listing ? { diagnostics, shown: { ...demo, listing } } : { diagnostics };
    } catch (error) {
      return { diagnostics: [], failure: messageOf(error) };
    }
  }
}
