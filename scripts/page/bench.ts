// Measures the page in Chromium, beside the times of ocloc that core/internal/testkit/bench has saved.
// Usage: bench.ts TIMINGS

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import type { Page } from "@playwright/test";
import { firstVisitBytes } from "../../web/test/site.ts";
import { withPage } from "./browser.ts";
import { quantile, timeNextKey } from "./timing.ts";

interface Timing {
  name: string;
  source: string;
  ocloc: { milliseconds: number };
}

if (!process.argv[2]) throw new Error("usage: bench.ts TIMINGS");
const { corpus, typed }: { corpus: Timing[]; typed: Timing } = JSON.parse(
  readFileSync(process.argv[2], "utf8"),
);

const warmUps = 10;
const samples = 40;
const edits = 1000;

const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;

/** Each edit is one real key press that changes a constant, with the three default panels open. */
async function edit(page: Page, times: number) {
  const compiles: number[] = [];
  const updates: number[] = [];
  for (let i = 0; i < times; i++) {
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press(i % 2 ? "Backspace" : "7");
    updates.push(await page.evaluate<number>("timing"));
    const status = await page.evaluate<string>(`document.querySelector(".status-good").textContent`);
    compiles.push(Number(/\d+/.exec(status)?.[0]));
  }
  return { compiles, updates };
}

/** The page's live objects, and the size of the compiler's memory, which never shrinks. */
async function memory(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await page.workers()[0]?.evaluate(`{
    const post = postMessage;
    postMessage = (reply) => post((globalThis.lastReply = reply));
  }`);
  await edit(page, 2);
  const wasmBytes = await page.workers()[0]?.evaluate<number>("lastReply.memoryBytes");
  return `${megabytes(usedSize)} of objects and ${megabytes(wasmBytes ?? Number.NaN)} of wasm`;
}

async function measureTyping(page: Page): Promise<void> {
  await page.locator(".cm-line", { hasText: "%seed =" }).click();
  await page.keyboard.press("End");
  await edit(page, warmUps);
  const { compiles, updates } = await edit(page, samples);
  const ocloc = typed.ocloc.milliseconds;
  for (const [name, times] of Object.entries({
    "Compile in the worker": compiles,
    "Key press to panels": updates,
  })) {
    const [median, slow] = [quantile(times, 0.5), quantile(times, 0.9)];
    console.log(
      `${name}, ${typed.name}: ${median.toFixed(0)} ms (90th percentile ${slow.toFixed(0)} ms)`,
      `against ocloc's ${ocloc.toFixed(0)} ms, ${(ocloc / median).toFixed(1)} times faster`,
    );
  }
  const before = await memory(page);
  await edit(page, edits);
  console.log(`The page's memory: ${before}; after ${edits} more edits, ${await memory(page)}`);
}

/** Runs in the page. Compiles every kernel of each source in some rounds, and gives each one's best time. */
const timeSources = `async (sources) => {
  const compiler = await (await import("./genplay.mjs")).load();
  const round = () => sources.map((source) => {
    const start = performance.now();
    compiler.compile(source);
    return performance.now() - start;
  });
  const rounds = [round(), round(), round()];
  return sources.map((_, i) => Math.min(...rounds.map((times) => times[i])));
}`;

async function measureCorpus(page: Page): Promise<void> {
  const sources = JSON.stringify(corpus.map(({ source }) => source));
  const times = await page.evaluate<number[]>(`(${timeSources})(${sources})`);
  const [ours, ocloc] = [geometricMean(times), geometricMean(corpus.map(({ ocloc }) => ocloc.milliseconds))];
  console.log(
    `Warm compile of ${corpus.length} whole files: ${ours.toFixed(1)} ms`,
    `against ocloc's ${ocloc.toFixed(0)} ms, ${(ocloc / ours).toFixed(1)} times faster`,
  );
}

await withPage("", {}, async (page, host) => {
  console.log(`Chromium ${page.context().browser()?.version()}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(`First visit, gzipped: ${megabytes(await firstVisitBytes(page, host))}`);
  await measureCorpus(page);
});
await withPage(`#src=${encodeURIComponent(typed.source)}`, { serviceWorkers: "block" }, measureTyping);
