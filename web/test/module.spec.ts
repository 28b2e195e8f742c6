import { expect } from "@playwright/test";
import { needBrowser, test } from "./playground.ts";

needBrowser();

test("Buffers shows typed values, padding and the zero tail, in both formats", async ({ app, page }) => {
  await app.open("#example=globals");
  const buffers = app.panel("Buffers");
  for (const format of ["zebin", "patchtokens"]) {
    await app.button("Options").click();
    await page.getByRole("radio", { name: format }).check();
    await page.keyboard.press("Escape");
    await app.settled();
    await expect(buffers.getByTitle(/: float$/)).toHaveText(["1", "39.375"]);
    await expect(buffers.locator('[data-symbol="units"] .padding')).toHaveCount(6);
    await expect(buffers).toContainText("256 zero bytes, allocated but not stored");
    await buffers.getByRole("button", { name: "inch" }).click();
    await expect(buffers.locator('[data-symbol="inch"]')).toBeFocused();
  }
  await expect(app.panel("Metadata")).toContainText("const_base");
});

test("Metadata hides defaults until asked, is searched, and explains its fields", async ({ app }) => {
  await app.open("#example=options");
  const metadata = app.panel("Metadata");
  const field = (name: string) => metadata.locator(".field", { hasText: new RegExp(`^${name} `) });
  await expect(field("MadEnable")).toBeVisible();
  await expect(field("OptDisable")).toHaveCount(0);
  await metadata.getByLabel("Defaults").check();
  await expect(field("OptDisable")).toBeVisible();

  await metadata.getByRole("searchbox").fill("roundingmode");
  await expect(field("MadEnable")).toHaveCount(0);
  await metadata.getByLabel("Explain").check();
  await expect(field("FloatRoundingMode").locator("small")).toContainText(/round/i);
});

test("an option changes what a run computes", async ({ app, page }) => {
  await app.open("#example=saxpy");
  await app.button("Run").click();
  await page.getByLabel("Values of xs").fill("1e-10");
  const first = page.getByRole("table", { name: "ys" }).getByRole("cell", { includeHidden: true }).first();
  await expect(app.panel("Run").locator(".result", { hasText: "ys" })).toContainText("unchanged");
  await app.button("Options").click();
  await page.getByRole("radio", { name: "up", exact: true }).check();
  await expect(first).toHaveText("1.0000001");
});
