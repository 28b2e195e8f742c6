// Measures key presses in the gallery's blur, which is OpenCL C, beside the time of ocloc that
// core/internal/testkit/bench has saved. Each changes a number.
// Usage: bench-opencl.ts TIMINGS

import { readFileSync } from "node:fs";
import { withPage } from "./browser.ts";
import { quantile, timeNextKey } from "./timing.ts";

if (!process.argv[2]) throw new Error("usage: bench-opencl.ts TIMINGS");
const ocloc: number = JSON.parse(readFileSync(process.argv[2], "utf8")).milliseconds;

const warmUps = 10;
const samples = 30;
/** From new panels to the next key press, as for a quick typist. */
const pauseMs = 100;

await withPage("#example=blur", { serviceWorkers: "block" }, async (page) => {
  await page.locator(".cm-line", { hasText: "float sum" }).click();
  const times: number[] = [];
  for (let i = 0; i < warmUps + samples; i++) {
    // The number grows by a digit, since the page would know a text that came twice. Every fifth edit starts another.
    if (i % 5 === 0) {
      await page.keyboard.press("End");
      await page.keyboard.press("Shift+Home");
      await page.keyboard.insertText(`float sum = ${i + 1};`);
      await page.keyboard.press("ArrowLeft");
    }
    await page.waitForTimeout(pauseMs);
    await page.locator('.status-good[data-busy="false"]').waitFor();
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press("7");
    times.push(await page.evaluate<number>("timing"));
  }
  const [first, later] = [times.slice(0, warmUps), times.slice(warmUps)];
  const median = quantile(later, 0.5);
  console.log(
    `Key press to panels, blur.cl: ${median.toFixed(0)} ms (90th percentile ${quantile(later, 0.9).toFixed(0)} ms,`,
    `first ${warmUps} edits ${quantile(first, 0.5).toFixed(0)} ms)`,
    `against ocloc's ${ocloc.toFixed(0)} ms, ${(ocloc / median).toFixed(1)} times faster`,
  );
});
