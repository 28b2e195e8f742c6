import * as storage from "./storage.ts";

/** How this user likes the page. Preferences stay in the browser and are never part of a link. */
export interface Preferences {
  theme: "system" | "light" | "dark";
  palette: "standard" | "colour-blind" | "none";
  /** The shares that the user dragged each split to, by the split's name. */
  sizes: Record<string, number[]>;
}

export function loadPreferences(): Preferences {
  const stored = storage.read("preferences") as Partial<Preferences> | undefined;
  return { theme: "system", palette: "standard", sizes: {}, ...stored };
}

export function savePreferences(preferences: Preferences): void {
  storage.write("preferences", preferences);
}
