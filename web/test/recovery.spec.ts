import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { retype } from "./demos.ts";
import { kernels, needBrowser, test } from "./playground.ts";
import { firstVisitBytes, root } from "./site.ts";

needBrowser();

const built = (name: string) => readFileSync(`${root}/dist/site/${name}`, "utf8");
const asset = (stem: string) =>
  `assets/${readdirSync(`${root}/dist/site/assets`).find((name) => name.startsWith(stem))}`;

/** The real worker, but for a text that asks it to hang or to die. */
const frailWorker = () => `addEventListener("message", (event) => {
  while (event.data.request.source.includes("hang"));
  if (event.data.request.source.includes("die")) { event.stopImmediatePropagation(); throw new Error("it died"); }
}); ${built(asset("worker-"))}`;

test("a worker that hangs or dies is replaced", async ({ app, page, host, context }) => {
  context.removeAllListeners("weberror");
  host.overrides.set(asset("worker-"), frailWorker());
  await app.open();
  await app.editor.pressSequentially("; hang");
  await expect(page.locator(".status")).toHaveAttribute("data-busy", "true");
  await app.paste(kernels);
  await expect(app.panel("Assembly")).toContainText("xor (");

  await app.paste("; die");
  await expect(app.button(/The compiler stopped.*it died/)).toBeVisible();
  await expect(app.editor).toHaveText("; die");
  await app.paste(kernels.replace("xor", "lshr"));
  await expect(app.panel("Assembly")).toContainText("shr (");
});

test("a compiler that failed to load can be tried again", async ({ app, host }) => {
  host.overrides.set(asset("lean-compiler"), null);
  await app.open();
  await app.paste(kernels);
  host.overrides.clear();
  await app.button(/could not be loaded.*Try again/).click();
  await expect(app.panel("Assembly")).toContainText("xor (");
});

test("the whole compiler is fetched only for a source that needs it", async ({ app, host }) => {
  const example = (name: string) => readFileSync(`${root}/web/examples/${name}`, "utf8");
  host.overrides.set(asset("compiler"), null);
  await app.open();
  await app.paste(example("regions.ll"));
  await expect(app.button(/rest of the compiler could not be loaded/)).toBeVisible();
  await app.paste(kernels);
  await expect(app.panel("Assembly")).toContainText("scramble");

  await app.paste(example("digits.visaasm"));
  const retry = app.button(/could not be loaded.*Try again/);
  await expect(retry).toBeVisible();
  host.overrides.clear();
  await retry.click();
  await expect(app.panel("Assembly")).toContainText("digits");
  await app.paste(example("regions.ll"));
  await expect(app.panel("Assembly")).not.toContainText("digits");
  await expect(app.page.getByText(/Compiled in/)).toBeVisible();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });
  test.beforeEach(async ({ app, page }) => {
    await app.open();
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller !== null)).toBe(true);
  });

  test("a first visit fetches at most 3.5 MB gzipped, its offline copy included", async ({ page, host }) => {
    expect(await firstVisitBytes(page, host)).toBeLessThan(3.5e6);
  });

  test("GLSL joins the offline copy when it is first used, and not before", async ({ app, page, host }) => {
    const forGlsl = () =>
      page.evaluate(async () => {
        const kept = await (await caches.open((await caches.keys())[0] ?? "")).keys();
        return kept.filter(({ url }) => /\/assets\/(glslang-|spirv-.*wasm)/.test(url)).length;
      });
    await firstVisitBytes(page, host);
    expect(await forGlsl()).toBe(0);
    await app.choose("Examples", "A compute shader");
    await expect(app.panel("Run")).toContainText("32 changed");
    await expect.poll(forGlsl).toBe(3);
    host.close();
    await page.reload();
    await expect(app.panel("Run")).toContainText("32 changed");
  });

  test("the second visit adds the runner to the offline copy", async ({ page }) => {
    const isKept = () => page.evaluate(async (name) => Boolean(await caches.match(name)), asset("runner-"));
    expect(await isKept()).toBe(false);
    await page.reload();
    await expect.poll(isKept).toBe(true);
  });

  test("the page compiles once its host is gone", async ({ app, page, host }) => {
    host.close();
    await page.reload();
    await app.paste(kernels);
    await expect(app.panel("Assembly")).toContainText("xor (");
  });

  test("the docs and their demos work once the host is gone", async ({ app, page, host }) => {
    await page.reload();
    const isKept = async () => Boolean(await caches.match("gen-play.js", { ignoreSearch: true }));
    await expect.poll(() => page.evaluate(isKept)).toBe(true);
    host.close();
    await page.getByRole("link", { name: "Docs" }).click();
    await page.getByRole("link", { name: /^Next/ }).click();
    const demo = page.locator("gen-play").last();
    await demo.getByRole("button", { name: "Edit" }).click();
    await retype(demo, "ret void", "fence_post");
    await expect(demo.locator(".problem")).toContainText("fence_post");
    await page.goto(`${app.url}docs/`);
    await expect(page.getByRole("link", { name: "Playground", exact: true })).toBeVisible();
  });

  test("a new release shows at once, and offline the old one stays whole", async ({ app, page, host }) => {
    host.overrides.set("index.html", built("index.html").replace(/main-\w+\.js/, "main-next.js"));
    host.overrides.set("assets/main-next.js", 'document.body.textContent = "next release"');
    await page.reload();
    await expect(page.locator("body")).toHaveText("next release");
    host.close();
    await page.reload();
    await expect(page.getByText(/Compiled in/)).toBeVisible();
    await expect(app.editor).toContainText("@dither");
  });
});
