import type { Session } from "./session.ts";

/** Whether two sessions hold the same work: whether nothing but the cursor and the pause differs. */
export function sameDocument(a: Session, b: Session): boolean {
  const places = { lines: undefined, pause: undefined };
  return sameJSON({ ...a, ...places }, { ...b, ...places });
}

/** As in JSON, the order of keys means nothing, and a key without a value is absent. */
function sameJSON(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => sameJSON(a[key], b[key]));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
