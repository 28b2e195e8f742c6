// Drafts: whatever the user has typed, kept in the browser.
//
// Each draft has a storage key of its own. An example or a link becomes a new draft at its first edit,
// so opening one replaces nothing. A new tab continues the latest draft. When two tabs hold the same
// one, the tab whose text is no longer the stored text moves to a new key, so both texts are kept.

import { restoreSession } from "./restore.ts";
import type { Session } from "./session.ts";
import * as storage from "./storage.ts";

export interface Draft {
  key: string;
  savedAt: number;
  session: Session;
}

const draftPrefix = "draft:";
/** In sessionStorage: the key that this tab last wrote, which it returns to after a reload. */
const ownKey = "own-draft";

function readDraft(key: string): Draft | undefined {
  const fields = storage.read(key) as Record<string, unknown> | undefined;
  if (typeof fields?.source !== "string") return undefined;
  const savedAt = typeof fields.savedAt === "number" ? fields.savedAt : 0;
  const session = restoreSession(fields.source, fields);
  // The selection is that from before the last edit, and one key would replace it.
  return { key, savedAt, session: { ...session, lines: [session.lines[0], session.lines[0]] } };
}

/** All drafts, the latest first. */
export function listDrafts(): Draft[] {
  return storage
    .keys()
    .flatMap((key) => (key.startsWith(draftPrefix) && readDraft(key)) || [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** The draft to show when the address names nothing. */
export function draftToResume(): Draft | undefined {
  const drafts = listDrafts();
  return drafts.find(isOwn) ?? drafts[0];
}

function isOwn(draft: Draft): boolean {
  return draft.key === storage.read(ownKey, "sessionStorage");
}

function isIntact(draft: Draft): boolean {
  return readDraft(draft.key)?.session.source === draft.session.source;
}

/** Whether another tab has written over what this tab saved. */
export function wasOverwritten(draft: Draft): boolean {
  return isOwn(draft) && readDraft(draft.key) !== undefined && !isIntact(draft);
}

/** Stores a session as the next version of `previous`, or as a new draft. Gives undefined if it can't. */
export function saveDraft(session: Session, previous: Draft | undefined, savedAt: number): Draft | undefined {
  const key =
    previous && isIntact(previous) ? previous.key : draftPrefix + Math.random().toString(36).slice(2);
  if (!storage.write(key, { ...session, savedAt })) return undefined;
  storage.write(ownKey, key, "sessionStorage");
  return { key, savedAt, session };
}

export function deleteDraft(draft: Draft): void {
  storage.remove(draft.key);
}
