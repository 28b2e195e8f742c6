// docs.js, the script of the pages that `genplay docs` builds. They are whole without it. It applies the
// playground's theme before the first paint, and fetches the editor when a demo is first clicked.

import { editEvent } from "../embed/messages.ts";
import { loadPreferences } from "../session/preferences.ts";

const { theme, palette } = loadPreferences();
Object.assign(document.documentElement.dataset, { theme, palette });

const elementScript = new URL("gen-play.js", (document.currentScript as HTMLScriptElement).src).href;

function defineElement(): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("script"), { src: elementScript, onload, onerror }),
    );
  });
}

addEventListener("click", async ({ target, pageX, pageY }) => {
  if (!(target instanceof Element) || target.closest("a")) return;
  const demo = target.closest("gen-play:not(:defined)");
  const button = demo?.querySelector(".demo-edit");
  const selecting = target !== button && !getSelection()?.isCollapsed;
  if (!demo || !button || selecting) return;
  try {
    await defineElement();
  } catch {
    button.textContent = "The editor did not load. Try again";
    return;
  }
  const detail = target.closest(".demo-source") && { x: pageX - scrollX, y: pageY - scrollY };
  if (detail || target === button) demo.dispatchEvent(new CustomEvent(editEvent, { detail }));
});
