import type { Diagnostic, Opened, Output } from "../generated/protocol.ts";
import { withPanels } from "../layout/changes.ts";
import type { Draft } from "../session/drafts.ts";
import type { Preferences } from "../session/preferences.ts";
import type { Session } from "../session/session.ts";
import type { Store } from "../store.ts";

/** The whole state of the playground. */
export interface State {
  session: Session;
  /** Counts the texts that were opened. The editor starts afresh when it changes. */
  opened: number;
  /** Where the session is saved. An example or a link has no draft until it is changed. */
  draft?: Draft;
  /** Whether the session is still just what an example or a link holds, so that it needs no draft. */
  linked?: boolean;
  /** Whether saving failed, which leaves the page with the only copy. */
  unsaved: boolean;
  /** The drafts that were deleted in this tab, which can be brought back until it closes. */
  deleted: Draft[];
  /** A file that is being read, to be opened. */
  reading?: File;

  /** The last good output. */
  output?: Output;
  /** Whether the session has changed since, in a way that does not compile or is slow to. */
  stale: boolean;
  diagnostics: Diagnostic[];
  compiling: boolean;
  milliseconds?: number;
  /** The share of the compiler that has been downloaded. */
  progress: number;
  /** The same for clang, while it is being downloaded. */
  clangProgress?: number;
  /** Why the compiler itself gave no answer. */
  failure?: string;
  /** Raised to compile the same session again after a failure. */
  attempt: number;
  /** Whether the user is waiting for the zebin of the text. */
  downloading?: boolean;
  /** What the session's binary holds. */
  inspected?: Opened;
  /** Counts the files that became the source of a binary. Its editor starts afresh when that changes. */
  sourcesAdded?: number;
  /** The GPU that the header of Gen assembly names. */
  statedTarget?: string;

  /** The source line under the pointer, in the editor or through a tie; or 0. */
  hovered: number;
  preferences: Preferences;
  /** A message that stays until it is dismissed. */
  notice?: string;
  /** Why what the user last asked for was not done. It goes as soon as they change or open something. */
  refusal?: string;
}

export type AppStore = Store<State>;

export function changeSession(store: AppStore, change: Partial<Session>): void {
  const { session } = store.state;
  const followed = change.panels && withPanels(session, change.panels);
  const superseded = change.launches && { launch: undefined };
  const unpaused = change.panels?.includes("debug") === false && { pause: undefined };
  store.update({ session: { ...session, ...followed, ...superseded, ...unpaused, ...change } });
}

export function changePreferences(store: AppStore, change: Partial<Preferences>): void {
  store.update({ preferences: { ...store.state.preferences, ...change } });
}

/** Whether the zebin in view has edits. Those of an archive's other devices do not count. */
export function hasEdits({ session, inspected }: State): boolean {
  return Boolean(session.binary?.edits?.some(({ member }) => member === inspected?.member));
}
