// Measures a 64 by 64 draw in the page. Each sample is one real key press that changes a pixel shader,
// and lasts until the new picture is there: it takes in the compile.

import { withPage } from "./browser.ts";

const warmUps = 5;
const samples = 20;
const source = `define void @ramp() "genplay-stage"="pixel" {
  %u = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 4, i32 2)
  %v = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 5, i32 2)
  %scale = load float, ptr addrspace(65536) null
  %uv = fmul float %u, %v
  %scaled = fmul float %uv, %scale
  %blue = fadd float %scaled, 0.5
  call void @llvm.genx.GenISA.OUTPUT.f32(float %u, float %v, float %blue, float 1.0, i32 0, i32 0, i32 15)
  ret void
}`;

/** Runs in the page. Resolves with the time from the next key press until a picture has been put on a canvas. */
const timeNextKey = `new Promise((resolve) => {
  addEventListener("keydown", ({ timeStamp }) => {
    const { prototype } = CanvasRenderingContext2D;
    const { putImageData } = prototype;
    prototype.putImageData = function (...operands) {
      prototype.putImageData = putImageData;
      this.putImageData(...operands);
      resolve(performance.now() - timeStamp);
    };
  }, { once: true, capture: true });
})`;

const fragment = `#src=${encodeURIComponent(source)}&panels=run,assembly`;
await withPage(fragment, { serviceWorkers: "block" }, async (page) => {
  await page.getByRole("img", { name: "Picture of target 0" }).waitFor();
  await page.locator(".cm-line", { hasText: "%blue =" }).click();
  await page.keyboard.press("End");
  const times: number[] = [];
  for (let i = 0; i < warmUps + samples; i++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await page.evaluate(`void (globalThis.timing = ${timeNextKey})`);
    await page.keyboard.press(i % 2 ? "5" : "0");
    times.push(await page.evaluate<number>("timing"));
  }
  const sorted = times.slice(warmUps).sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(samples * share)]?.toFixed(0);
  console.log(`Key press to a new 64 × 64 picture: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`);
});
