// Takes the README's picture of the built site: screenshot.ts OUTPUT.png

import { withPage } from "./browser.ts";

await withPage("", { deviceScaleFactor: 1.5 }, async (page) => {
  // A second compile, so that the status bar shows a warm one.
  await page.getByRole("combobox", { name: "SIMD" }).selectOption("16");
  await page.locator(".chip", { hasText: "SIMD16" }).waitFor();
  await page.locator(".cm-line", { hasText: "%grey = load" }).click();
  await page.screenshot({ path: process.argv[2] });
});
