import { expect } from "@playwright/test";
import { expectAccessible, kernels, needBrowser, test } from "./playground.ts";

needBrowser();

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await app.open("#example=globals");
    await app.line("Editor", "%letter = load").hover();
    await expectAccessible(page);
    await app.paste(`${kernels}oops`);
    await app.button("View").click();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await page.setViewportSize({ width: 390, height: 800 });
    await app.button("File").click();
    await expectAccessible(page);
  });
}

test("panels are resized by pointer and by key, and the sizes are remembered", async ({ app, page }) => {
  await app.open();
  const width = async () => Math.round((await app.panel("Editor").boundingBox())?.width ?? 0);
  const handle = page.getByRole("separator").first();
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(300, 400);
  await page.mouse.up();
  await expect.poll(width).toBe(300);
  await handle.press("ArrowRight");
  await expect.poll(width).toBe(329);
  await page.reload();
  await expect.poll(width).toBe(329);
});

test("panels are switched, closed and opened again, and a closed one is not computed", async ({
  app,
  page,
}) => {
  await app.open();
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      document.body.dataset.asked = job.request.panels.join();
      post.call(this, job);
    };
  });
  const titles = page.locator('.switcher:has([aria-label="Switch panel"]) h2');
  await app.panel("Assembly").getByRole("combobox").selectOption("Buffers");
  await expect(titles).toHaveText(["Buffers", "Metadata", "Assembly"]);
  await app.button("Close Metadata").click();
  await expect(page.locator("body")).toHaveAttribute("data-asked", "buffers,assembly");
  await app.choose("View", "Metadata");
  await expect(app.panel("Metadata")).toContainText("dither");
});

test("the theme and the palette are remembered", async ({ app, page }) => {
  await app.open();
  await app.button("View").click();
  await page.getByRole("radio", { name: "Dark" }).check();
  await page.getByRole("radio", { name: "Colour-blind" }).check();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("html")).toHaveCSS("--tie-0", "#0072b2");
});

test("the keyboard reaches the gallery, and passes through the editor", async ({ app, page }) => {
  await app.open();
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key, { delay: 50 });
  await expect(app.editor).toContainText("@saxpy");
  await app.editor.press("Tab");
  await expect(page.getByRole("separator").first()).toBeFocused();
});

test("a small window keeps the target and the width readable beside a long kernel name", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 880, height: 600 });
  await app.open();
  await app.paste(kernels.replace("scramble", "scramble_".repeat(6)));
  for (const name of ["Target", "SIMD", "Kernel"]) {
    expect((await app.picker(name).boundingBox())?.width, name).toBeGreaterThan(50);
  }
  await expect(app.button("Share")).toBeInViewport({ ratio: 1 });
});

test("a phone shows the editor over one panel at a time, and keeps edits when it turns", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open();
  await app.paste(kernels);
  await app.button("Buffers").click();
  await expect(app.panel("Buffers")).toContainText("@primes");
  await expect(app.panel("Assembly")).toHaveCount(0);
  await app.editor.press("x");
  await expect(app.panel("Buffers").getByText("stale")).toBeInViewport({ ratio: 1 });
  await app.editor.press("Backspace");
  await expect(app.editor).toBeInViewport();
  await expect(app.button("Share")).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 1000, height: 500 });
  await expect(app.panel("Assembly")).toBeVisible();
  await expect(app.editor).toContainText("@_Z13get_global_idj");
});
