// Browser storage may be forbidden, full, or hold anything. None of that may stop the page.

type Area = "localStorage" | "sessionStorage";

const keyPrefix = "genplay:";

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function read(key: string, area: Area = "localStorage"): unknown {
  return attempt(() => JSON.parse(window[area].getItem(keyPrefix + key) ?? "null")) ?? undefined;
}

/** Reports whether the value was stored. */
export function write(key: string, value: unknown, area: Area = "localStorage"): boolean {
  const stored = attempt(() => {
    window[area].setItem(keyPrefix + key, JSON.stringify(value));
    return true;
  });
  return stored ?? false;
}

export function remove(key: string): void {
  attempt(() => localStorage.removeItem(keyPrefix + key));
}

export function keys(): string[] {
  const all = attempt(() => Object.keys(localStorage)) ?? [];
  return all.filter((key) => key.startsWith(keyPrefix)).map((key) => key.slice(keyPrefix.length));
}
