import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { outputOf, requestsFor, retype, sourceOf, test } from "./demos.ts";
import { expectAccessible, genplay, kernels, needBrowser } from "./playground.ts";
import { hostSite } from "./site.ts";

needBrowser();

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the docs have their output, colours and navigation", async ({ app, page }) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.goto(`${app.url}docs/index.html`);
    await page.getByRole("link", { name: "Contents" }).click();
    const tour = page
      .getByRole("navigation", { name: "Contents" })
      .getByRole("link", { name: /^How a kernel/ });
    await expect(tour).toBeInViewport();
    await tour.click();
    const demo = page.locator("gen-play").last();
    await expect(demo.getByText("goto", { exact: true })).toHaveCSS("color", "rgb(156, 39, 120)");
    await expect(demo.getByRole("button", { name: "Edit" })).toBeHidden();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test("a click makes a demo live where it stands, and an edit fetches the compiler", async ({
  app,
  page,
  context,
}) => {
  await app.open();
  const fetched = requestsFor(context, /gen-play\.js$|\.wasm$/);
  await page.getByRole("link", { name: "Docs" }).click();
  await page.getByRole("link", { name: /^Next/ }).click();
  const demos = page.locator("gen-play");
  await demos.last().getByText("slt").scrollIntoViewIfNeeded();
  await page.evaluate(() => document.fonts.ready);
  const boxes = () =>
    demos.evaluateAll((all) => all.map((demo) => Math.round(demo.getBoundingClientRect().top)));
  const before = await boxes();
  expect(fetched).toEqual([]);

  await demos.last().getByText("slt").click();
  await expect(sourceOf(demos.last())).toBeFocused();
  await expect(demos.last().locator(".cm-activeLineGutter")).toHaveText("6");
  expect(await boxes()).toEqual(before);
  expect(fetched).toHaveLength(1);

  await retype(demos.last(), "slt", "%negative = icmp slt i32 %value, 7001");
  await expect(outputOf(demos.last())).toContainText("7001:d");
  expect(fetched).toHaveLength(2);
});

test("each demo of the tour shows the same live as when it was built", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 1400 });
  await page.goto(`${app.url}docs/tour.html`);
  await app.button("Edit").first().press("Enter");
  await expect(sourceOf(page.locator("gen-play").first())).toBeFocused();
  for (const demo of await page.locator("gen-play").all()) {
    const title = await demo
      .locator("pre[data-origins]")
      .evaluate((pre) => pre.previousElementSibling?.firstChild?.textContent);
    await expect(demo.getByRole("combobox", { name: "Output" })).toHaveValue(title ?? "");
    await demo.scrollIntoViewIfNeeded();
    await sourceOf(demo).press("ControlOrMeta+End");
    await page.keyboard.type(" ");
    await expect(demo.getByRole("button", { name: "Reset" })).toBeVisible();
    await expect(demo.locator("[aria-busy=false]")).toBeVisible();
    await expect(demo.locator(".problem")).toHaveCount(0);
    const lines = await outputOf(demo).locator(".cm-line").allTextContents();
    expect(`${lines.join("\n")}\n`).toBe(await demo.locator("pre").last().textContent());
  }
});

test("someone else's docs work by themselves on a static host", async ({ app, page, origins }, info) => {
  const [source, out] = [info.outputPath("source"), info.outputPath("out")];
  mkdirSync(`${source}/deep`, { recursive: true });
  writeFileSync(`${source}/README.md`, "# Mine\n\n[Go on](deep/page.md)");
  writeFileSync(`${source}/dot.svg`, `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`);
  writeFileSync(`${source}/deep/page.md`, `![dot](../dot.svg)\n\n~~~llvm demo target=skl\n${kernels}~~~\n`);
  genplay("", "docs", source, out);
  const host = await hostSite(out);
  try {
    origins.splice(0, origins.length, host.url);
    await page.goto(host.url);
    await page.getByRole("link", { name: "Go on" }).click();
    await expect(page.getByAltText("dot")).toHaveJSProperty("naturalWidth", 9);
    const link = await page
      .getByRole("link", { name: "Open in genplay" })
      .evaluate((a: HTMLAnchorElement) => a.href);
    await app.button("Edit").click();
    await retype(page.locator("gen-play"), "%mixed = xor", "%mixed = xor i32 %prime, 7001");
    await expect(outputOf(page.locator("gen-play"))).toContainText("7001:d");
    await page.goto(link);
    await expect(app.panel("Assembly")).toContainText("scramble: skl");
  } finally {
    host.close();
  }
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the docs in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${app.url}docs/index.html`);
    await expectAccessible(page);
    await page.setViewportSize({ width: 390, height: 800 });
    await page.goto(`${app.url}docs/embedding.html`);
    await expectAccessible(page);
    await app.button("Edit").click();
    await expect(app.editor).toBeFocused();
    await expectAccessible(page);
  });
}
