// Measures a warm compile in the page. Each sample is one real key press that changes a constant in a
// kernel of 200 lines, with the three default panels open.

import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { withPage } from "./browser.ts";

const warmUps = 10;
const samples = 40;
const source = readFileSync(new URL("bench.ll", import.meta.url), "utf8");

/** Runs in the page. Resolves with the time from the next key press until the panels have been updated. */
const timeNextKey = `new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const status = document.querySelector(".status");
    new MutationObserver((_, observer) => {
      if (status.dataset.busy !== "false") return;
      observer.disconnect();
      resolve(performance.now() - timeStamp);
    }).observe(status, { attributeFilter: ["data-busy"] });
  }, { once: true, capture: true });
})`;

function summary(times: number[]): string {
  const sorted = times.slice(warmUps).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(sorted.length * share)]?.toFixed(0);
  return `median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`;
}

await withPage(`#src=${encodeURIComponent(source)}`, { serviceWorkers: "block" }, async (page) => {
  const compiles: number[] = [];
  const updates: number[] = [];
  await page.locator(".cm-line", { hasText: "%seed =" }).click();
  await page.keyboard.press("End");
  for (let i = 0; i < warmUps + samples; i++) {
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press(i % 2 ? "Backspace" : "7");
    updates.push(await page.evaluate<number>("timing"));
    const status = await page.locator(".status-good").innerText();
    compiles.push(Number(/\d+/.exec(status)?.[0]));
  }
  const figures = await page
    .getByRole("region", { name: "Assembly" })
    .locator(".summary > *")
    .allInnerTexts();
  console.log(`${source.trimEnd().split("\n").length} lines of IR: ${figures.join(", ")}`);
  console.log(`Chromium ${page.context().browser()?.version()}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log(`Compile in the worker:       ${summary(compiles)}`);
  console.log(`Key press to updated panels: ${summary(updates)}`);
});
