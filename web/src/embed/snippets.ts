// The texts that the Share dialog offers for putting a demo in another page.

import { linkTo, packFields } from "../session/fragment.ts";
import { type Demo, languageOf, optionsOf } from "./demo.ts";

/** `site` is the playground's address. */
type Snippet = (demo: Required<Demo>, site: URL) => string | Promise<string>;

/** Markdown ends a block of HTML at a blank line, so none is left in the text. */
function escapeHTML(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/(?<=^[ \t]*)\n/gm, "&#10;");
}

function attributes(pairs: [string, string][]): string {
  return pairs.map(([name, value]) => ` ${name}="${escapeHTML(value).replaceAll('"', "&quot;")}"`).join("");
}

/** The element alone, without the script that defines it. */
export function elementMarkup(demo: Demo): string {
  const { source, listing } = demo;
  const origins = listing?.origins.length ? attributes([["data-origins", listing.origins.join(" ")]]) : "";
  // HTML drops one line break after <pre>, and the element drops one before </pre>.
  const pre = (text: string, attributes = "") => `<pre${attributes}>\n${escapeHTML(`${text}\n`)}</pre>\n`;
  const output = listing ? pre(listing.text, origins) : "";
  return `<gen-play${attributes(optionsOf(demo))}>\n${pre(source)}${output}</gen-play>`;
}

/** Python's Markdown, which MkDocs uses, leaves HTML alone only inside an element that it knows to be a block. */
const element: Snippet = (demo, site) =>
  `<script async${attributes([["src", new URL("gen-play.js", site).href]])}></script>\n<div>${elementMarkup(demo)}</div>`;

/** The measures of demo.css, in pixels. A pane is its bar, its padding, its border and room for a scroll bar. */
const lineHeight = 19;
const paneHeight = 34 + 12 + 1 + 11;
const mostLines = 60;
const pausedHeight = 251;

const iframe: Snippet = async (demo, site) => {
  const { source, listing } = demo;
  const options = { ...Object.fromEntries(optionsOf(demo)), simd: Number(demo.simd) || undefined };
  const fields = { source, ...options, output: listing.text, origins: listing.origins };
  const link = linkTo(new URL("embed.html", site), await packFields(fields));
  const height = (text: string) => paneHeight + lineHeight * Math.min(text.split("\n").length, mostLines);
  return `<iframe${attributes([
    ["title", "genplay demo"],
    ["width", "100%"],
    ["height", String(height(source) + height(listing.text) + (demo.pause ? pausedHeight : 0))],
    ["style", "border: 0"],
    ["loading", "lazy"],
    ["src", link],
  ])}></iframe>`;
};

const markdown: Snippet = (demo) => {
  const longestRun = (demo.source.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const options = optionsOf({ ...demo, language: "" }).map(([name, value]) => ` ${name}=${value}`);
  return `${fence}${languageOf(demo)} demo${options.join("")}\n${demo.source}\n${fence}`;
};

export const snippets = {
  Element: { make: element, advice: "For pages that allow scripts. It fits its height as it is edited." },
  Iframe: { make: iframe, advice: "For pages that allow no script of yours." },
  Markdown: { make: markdown, advice: "For pages built with genplay docs. GitHub shows it as plain code." },
};
