// docs.js, the script of the pages that `genplay docs` builds. They are whole without it. It applies the
// playground's theme before the first paint, adds the search, and fetches the editor when a demo is first clicked.

import { editEvent } from "../embed/messages.ts";
import { loadPreferences } from "../session/preferences.ts";
import { loadScript } from "./load.ts";
import { addSearch } from "./search-dialog.ts";

const { theme, palette } = loadPreferences();
Object.assign(document.documentElement.dataset, { theme, palette });

const { src, dataset } = document.currentScript as HTMLScriptElement;
const beside = (name: string) => new URL(name, src).href;

addEventListener("DOMContentLoaded", () => {
  // Pages that were built before there was a search may use this script too.
  if (dataset.search) addSearch(beside("docs-search.js"), new URL(dataset.search, location.href).href);
});

addEventListener("click", async ({ target, pageX, pageY }) => {
  if (!(target instanceof Element) || target.closest("a")) return;
  const demo = target.closest("gen-play:not(:defined)");
  const button = demo?.querySelector(".demo-edit");
  const selecting = !target.matches("button") && !getSelection()?.isCollapsed;
  if (!demo || !button || selecting) return;
  try {
    await loadScript(beside("gen-play.js"));
  } catch {
    button.textContent = "The editor did not load. Try again";
    return;
  }
  // The element was not there to hear this one.
  if (target.closest(".debug-still")) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const detail = target.closest(".demo-source") && { x: pageX - scrollX, y: pageY - scrollY };
  if (detail || target === button) demo.dispatchEvent(new CustomEvent(editEvent, { detail }));
});
