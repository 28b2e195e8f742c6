// All that the rest of the playground knows of the Debug panel, whose code is fetched only when it is first shown.

import { Compartment, type Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import type { Move } from "../generated/protocol.ts";
import { Store } from "../store.ts";

type Text = "source" | "assembly";

interface Link {
  /** What the panel puts in the two texts while it is open. */
  marks?: Record<Text, Extension>;
  /** Where the Run panel has asked it to go. */
  wish?: { move: Move; kernel: string };
}

export const debuggerLink = new Store<Link>({});

const slot = new Compartment();
const none: Extension = [];

/** Holds the debugger's marks in an editor or a listing. */
export function debuggerSlot(text: Text): Extension {
  const follower = ViewPlugin.define((view) => {
    function follow(): void {
      const marks = debuggerLink.state.marks?.[text] ?? none;
      if (slot.get(view.state) !== marks) view.dispatch({ effects: slot.reconfigure(marks) });
    }
    // A view takes no change while it is being made.
    queueMicrotask(follow);
    return { destroy: debuggerLink.subscribe(follow) };
  });
  return [slot.of(none), follower];
}
