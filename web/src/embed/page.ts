// embed.html: the demo that the address holds, for an iframe.

import "../styles/embed-page.css";
import { messageOf } from "../format.ts";
import type { Example } from "../release.ts";
import { unpackFields } from "../session/fragment.ts";
import { demoFromFields } from "./demo.ts";
import type { HeightMessage } from "./messages.ts";
import { elementMarkup } from "./snippets.ts";

/** Written by the site build. */
declare const EXAMPLES: Example[];

const place = document.querySelector("#demo") as HTMLElement;

async function show(): Promise<void> {
  try {
    place.innerHTML = elementMarkup(demoFromFields(await unpackFields(location.hash.slice(1), EXAMPLES)));
  } catch (error) {
    const notice = Object.assign(document.createElement("p"), { role: "alert" });
    notice.append(messageOf(error));
    place.replaceChildren(notice);
  }
}

new ResizeObserver(() => {
  const message: HeightMessage = { genplayHeight: Math.ceil(place.getBoundingClientRect().height) };
  parent.postMessage(message, "*");
}).observe(place);
addEventListener("hashchange", show);
void show();
