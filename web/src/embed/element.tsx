// gen-play.js, which defines <gen-play>. It is a classic script in one piece, because modules load from
// another origin only with CORS headers.

import { render } from "preact";
import { DemoView, editorNear } from "./DemoView.tsx";
import { demoFromElement } from "./demo.ts";
import { editEvent, type HeightMessage, type Point } from "./messages.ts";
import { embed, site } from "./site.ts";
import { DemoStore } from "./state.ts";

const sheet = new CSSStyleSheet();
sheet.replaceSync(embed.style);

class GenPlay extends HTMLElement {
  #root = this.attachShadow({ mode: "open" });
  #store?: DemoStore;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.addEventListener(editEvent, (event) => this.#edit((event as CustomEvent<Point | null>).detail));
  }

  connectedCallback(): void {
    this.#store ??= new DemoStore(demoFromElement(this));
    render(<DemoView store={this.#store} />, this.#root);
  }

  disconnectedCallback(): void {
    render(null, this.#root);
  }

  #edit(point: Point | null): void {
    const view = editorNear(this.#root);
    if (point) view?.dispatch({ selection: { anchor: view.posAtCoords(point, false) } });
    view?.focus();
  }
}

/** An iframe cannot resize itself, so the iframe page asks for it. */
function fitIframe({ origin, source, data }: MessageEvent<Partial<HeightMessage> | null>): void {
  if (origin !== site.origin || typeof data?.genplayHeight !== "number") return;
  const iframe = [...document.querySelectorAll("iframe")].find((frame) => frame.contentWindow === source);
  iframe?.setAttribute("height", String(data.genplayHeight));
}

/** Every snippet brings this script, and only the first copy does anything. */
function define(): void {
  if (customElements.get("gen-play")) return;
  customElements.define("gen-play", GenPlay);
  addEventListener("message", fitIframe);
}

// While the page is being parsed, an element would be connected before it has its children.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", define);
else define();
