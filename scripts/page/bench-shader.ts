// Measures key presses in a fragment shader of 100 lines: the gallery's ray marcher. Each changes a number. It is timed
// until the assembly has changed, and until the first picture.

import type { Page } from "@playwright/test";
import { withPage } from "./browser.ts";

const warmUps = 10;
const samples = 30;
/** From a first picture to the next key press. After the longer pause the picture is being sharpened. */
const pausesMs = { "while typing": 150, "while the picture sharpens": 600 };

/** Runs in the page. Resolves with both times for the next key press. */
const timeNextKey = `new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const status = document.querySelector(".status");
    const compiled = new MutationObserver(() => {
      if (status.dataset.busy !== "false") return;
      compiled.disconnect();
      const assembly = performance.now() - timeStamp;
      // Until the new code is there, a picture is of the old. The run of that is cancelled now.
      const { prototype } = CanvasRenderingContext2D;
      const { putImageData } = prototype;
      prototype.putImageData = function (...operands) {
        prototype.putImageData = putImageData;
        this.putImageData(...operands);
        resolve({ assembly, picture: performance.now() - timeStamp, width: this.canvas.width });
      };
    });
    compiled.observe(status, { attributeFilter: ["data-busy"] });
  }, { once: true, capture: true });
})`;

type Sample = Record<"assembly" | "picture" | "width", number>;

async function measure(page: Page, when: string, pauseMs: number): Promise<void> {
  const all: Sample[] = [];
  for (let i = 0; i < warmUps + samples; i++) {
    // The number grows by a digit, since the page would know a text that came twice. Every fifth edit starts another.
    if (i % 5 === 0) {
      await page.keyboard.press("Shift+Home");
      await page.keyboard.insertText(`const float FAR = ${14 + i}.${pauseMs / 150}`);
      await page.waitForTimeout(pauseMs);
    }
    await page.waitForTimeout(pauseMs);
    await page.locator('.status[data-busy="false"]').waitFor();
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press("7");
    all.push(await page.evaluate<Sample>("timing"));
  }
  const at = (key: keyof Sample, share: number) =>
    all
      .slice(warmUps)
      .map((sample) => sample[key])
      .sort((a, b) => a - b)
      [Math.floor(samples * share)]?.toFixed(0);
  const spread = (key: keyof Sample) => `median ${at(key, 0.5)} ms, 90th percentile ${at(key, 0.9)} ms`;
  console.log(`Key press in GLSL to new assembly, ${when}: ${spread("assembly")}`);
  console.log(`And to a first picture, ${at("width", 0.5)} pixels wide: ${spread("picture")}`);
}

await withPage(
  "#example=shadertoy&target=bmg&panels=run,assembly",
  { serviceWorkers: "block" },
  async (page) => {
    const done = page.locator('.run-results[aria-busy="false"] canvas');
    await done.waitFor({ timeout: 120_000 });
    await page.locator(".cm-line", { hasText: "float FAR" }).click();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    for (const [when, pauseMs] of Object.entries(pausesMs)) await measure(page, when, pauseMs);
    const start = performance.now();
    await done.waitFor({ timeout: 120_000 });
    console.log(`The whole picture of 256 × 144: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  },
);
