import { isError } from "../compiler/protocol.ts";
import { count } from "../format.ts";
import type { AppStore, State } from "./state.ts";

export function StatusBar({ store }: { store: AppStore }) {
  const [kind, text] = statusOf(store.state);
  return (
    <footer class="status-bar">
      <span class={`status status-${kind}`} data-busy={store.state.compiling}>
        {text}
      </span>
      <span>An independent compiler: this output is not Intel's, and has never run on hardware.</span>
    </footer>
  );
}

function statusOf({
  failure,
  progress,
  diagnostics,
  milliseconds,
  session,
}: State): [kind: string, text: string] {
  if (failure) return ["bad", "The compiler failed"];
  if (progress < 1) return ["waiting", `Loading the compiler, ${Math.round(progress * 100)}%`];
  if (milliseconds === undefined) return ["waiting", "Compiling"];
  const errors = diagnostics.filter(isError).length;
  if (errors > 0) return ["bad", count(errors, "error")];
  if (session.binary) return ["good", "Disassembled"];
  return ["good", `Compiled in ${Math.max(1, Math.round(milliseconds))} ms`];
}
