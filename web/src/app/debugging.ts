import { debuggerLink } from "../debugger/link.ts";
import { showDebug } from "../layout/changes.ts";
import { arrangementOf } from "./screen.ts";
import { type AppStore, changeSession } from "./state.ts";

/** Brings the Debug panel into view, on the right kernel, whenever the Run panel asks it to go somewhere. */
export function followDebugWishes(store: AppStore): void {
  debuggerLink.subscribe((before) => {
    const { wish } = debuggerLink.state;
    if (!wish || wish === before.wish) return;
    const { session, output } = store.state;
    const kernel = wish.kernel === output?.kernel ? session.kernel : wish.kernel;
    changeSession(store, { ...showDebug(session, arrangementOf(session).tree), kernel });
  });
}
