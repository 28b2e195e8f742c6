import { expect, type Locator, type Page } from "@playwright/test";
import { cutLabels } from "./labels.ts";
import { expectAccessible, kernels, needBrowser, type Playground, test } from "./playground.ts";

needBrowser();
test.use({ viewport: { width: 1280, height: 800 } });

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not in view`);
  return box;
}

/** Drags a tab to a point of a pane, given in shares of its size, and keeps the button down. */
async function holdOver(app: Playground, tab: string, pane: string, across: number, down: number) {
  const { x, y, width, height } = await boxOf(app.panel(pane));
  await app.tab(tab).hover();
  await app.page.mouse.down();
  await app.page.mouse.move(x + across * width, y + down * height, { steps: 2 });
}

const tabsOf = (app: Playground, pane: string) => app.panel(pane).getByRole("tab");
const scrollOf = (app: Playground, pane: string) =>
  app
    .panel(pane)
    .locator(".cm-scroller")
    .evaluate((area) => area.scrollTop);

async function startTask(page: Page, name: string) {
  await page.getByRole("button", { name: "View" }).click();
  await page.getByRole("group", { name: "Layout" }).getByRole("button", { name }).click();
  await page.keyboard.press("Escape");
}

test("panes are resized by pointer and by key, down to their least size, and keep their sizes", async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste(kernels);
  const width = (name: string) => async () => (await boxOf(app.panel(name))).width;
  const handle = page.getByRole("separator").first();
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(1270, 400);
  await expect.poll(width("Metadata")).toBe(330);
  await expect.poll(width("Buffers")).toBe(350);
  await page.mouse.move(10, 400);
  await page.mouse.up();
  await expect.poll(width("Editor")).toBe(300);
  await handle.press("ArrowLeft");
  await handle.press("ArrowRight");
  await expect.poll(width("Editor")).toBe(326);
  await page.reload();
  await expect.poll(width("Editor")).toBe(326);
});

test("a panel with no room becomes a tab, which costs nothing out of view and keeps its scroll", async ({
  app,
  page,
}) => {
  await app.open();
  await expect(app.shownPanels).toHaveText(["Assembly", "Metadata", "Buffers"]);
  // Until its first edit, an example asks for Run's data too.
  await app.editor.press("Enter");
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      document.body.dataset.asked = job.request.panels.join();
      post.call(this, job);
    };
  });
  const body = page.locator("body");
  await app
    .panel("Assembly")
    .locator(".cm-scroller")
    .evaluate((area) => area.scrollTo(0, 190));
  await app.choose("View", "Statistics");
  await page.getByRole("checkbox", { name: /^Pressure/ }).check();
  await page.keyboard.press("Escape");
  await expect(app.shownPanels).toHaveText(["Metadata", "Statistics", "Pressure"]);
  await expect(tabsOf(app, "Pressure")).toHaveText(["Assembly", "Pressure"]);
  await expect(body).toHaveAttribute("data-asked", "metadata,statistics,pressure");
  await expect(app.panel("Statistics").getByRole("columnheader", { name: "SIMD16" })).toBeInViewport({
    ratio: 1,
  });
  await expect(app.line("Pressure", "mov")).toBeVisible();
  expect(await cutLabels(page)).toEqual([]);
  await expectAccessible(page);

  await app.tab("Pressure").press("ArrowLeft");
  await expect(app.tab("Assembly")).toBeFocused();
  await app.settled();
  expect(await scrollOf(app, "Assembly")).toBe(190);

  const hidden = page.locator('[aria-label="Pressure"]');
  const before = await hidden.innerHTML();
  await app.picker("SIMD").selectOption("8");
  await expect(app.panel("Assembly")).toContainText("SIMD8");
  expect(await hidden.innerHTML()).toBe(before);
  await app.tab("Pressure").click();
  await expect(app.panel("Pressure")).toContainText("(8|M0)");

  await app.button("Close Statistics").click();
  await expect(app.tab("Buffers")).toBeFocused();
  await expect(body).toHaveAttribute("data-asked", "metadata,buffers,pressure");
});

test("tabs are dragged, the editor keeps its history and scroll, and a link keeps the layout", async ({
  app,
  page,
}) => {
  await app.open();
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("; mine");
  await expect.poll(() => scrollOf(app, "Editor")).toBeGreaterThan(0);
  const scrolled = await scrollOf(app, "Editor");

  await holdOver(app, "Buffers", "Assembly", 0.5, 0.5);
  await expect(page.locator(".drop")).toHaveText("As a tab");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(tabsOf(app, "Assembly")).toHaveText(["Assembly"]);

  await holdOver(app, "Buffers", "Editor", 0.5, 0.95);
  const promised = await boxOf(page.locator(".drop"));
  await page.mouse.up();
  await expect.poll(() => boxOf(app.panel("Buffers"))).toEqual(promised);
  expect(promised.x).toBe(0);
  expect(await scrollOf(app, "Editor")).toBe(scrolled);

  await holdOver(app, "Metadata", "Assembly", 0.95, 0.5);
  await page.mouse.up();
  await expect.poll(async () => (await boxOf(app.panel("Assembly"))).width).toBe(560);
  await holdOver(app, "Buffers", "Metadata", 0.95, 0.5);
  await expect(page.locator(".drop")).toContainText("No room");
  await page.mouse.up();
  await expect(tabsOf(app, "Buffers")).toHaveText(["Metadata", "Buffers"]);
  await app.tab("Buffers").dragTo(app.tab("Metadata"));
  await expect(tabsOf(app, "Buffers")).toHaveText(["Buffers", "Metadata"]);

  await expect(app.editor).toContainText("; mine");
  await app.editor.press("ControlOrMeta+z");
  await expect(app.editor).not.toContainText("; mine");

  const arranged = await boxOf(app.panel("Buffers"));
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect.poll(() => boxOf(app.panel("Buffers"))).toEqual(arranged);
  await page.setViewportSize({ width: 1000, height: 800 });
  await expect(page.getByRole("tablist")).toHaveCount(1);
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect.poll(() => boxOf(app.panel("Buffers"))).toEqual(arranged);
});

test("a menu moves and opens panels, and any pane can be maximized", async ({ app, page }) => {
  await app.open();
  const press = (pane: string, name: string) => app.panel(pane).getByRole("button", { name }).press("Enter");
  await press("Assembly", "Arrange");
  await expect(app.button("Left of Metadata")).toBeDisabled();
  await expectAccessible(page);
  expect(await cutLabels(page)).toEqual([]);
  await app.button("As a tab of Metadata").press("Enter");
  await expect(tabsOf(app, "Assembly")).toHaveText(["Metadata", "Assembly"]);
  await expect(app.tab("Assembly")).toBeFocused();
  await press("Buffers", "Arrange");
  await press("Buffers", "Statistics");
  await expect(tabsOf(app, "Statistics")).toHaveText(["Buffers", "Statistics"]);

  const room = await boxOf(page.getByRole("main"));
  const whole = { ...room, height: Math.round(room.height) };
  await press("Assembly", "Maximize");
  await expect.poll(() => boxOf(app.panel("Assembly"))).toEqual(whole);
  await expect(app.editor).toBeHidden();
  await app.tab("Metadata").click();
  await expect.poll(() => boxOf(app.panel("Metadata"))).toEqual(whole);
  await press("Metadata", "Maximize");
  await expect(app.shownPanels).toHaveText(["Metadata", "Statistics"]);

  await press("Editor", "Maximize");
  await expect.poll(() => boxOf(app.panel("Editor"))).toEqual(whole);
  await expect(app.shownPanels).toHaveCount(0);
  await app.choose("View", "vISA");
  await expect(app.line("vISA", "mov")).toBeVisible();

  await page.keyboard.press("Escape");
  await press("vISA", "Maximize");
  await app.choose("File", "New");
  await expect(app.editor, "a new text is not hidden behind a panel").toBeVisible();
});

test("an empty panel leaves its room to Assembly until it has something to show", async ({ app }) => {
  await app.open("#example=saxpy&panels=assembly,buffers");
  const height = async () => (await boxOf(app.panel("Assembly"))).height;
  await expect.poll(height).toBeGreaterThan(600);
  expect(await cutLabels(app.page)).toEqual([]);
  await app.page.getByRole("separator").first().press("ArrowLeft");
  await app.paste(kernels);
  await expect.poll(height).toBeLessThan(450);
  await app.editor.press("ControlOrMeta+z");
  await expect.poll(height).toBeGreaterThan(600);
  await app.page.getByRole("separator").last().press("ArrowUp");
  await expect.poll(height).toBeLessThan(600);
});

test("a phone shows the editor and one panel, upright and sideways", async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open();
  await app.paste(kernels);
  const source = app.line("Assembly", "mad").locator("span", { hasText: /^</ }).nth(1);
  await expect(source, "an instruction's first source is in view").toBeInViewport({ ratio: 1 });
  await app.tab("Buffers").click();
  await expect(app.panel("Buffers")).toContainText("@primes");
  await expect(app.shownPanels).toHaveText(["Buffers"]);
  await app.editor.press("x");
  await expect(app.panel("Buffers").getByText("stale")).toBeInViewport({ ratio: 1 });
  await expect(app.button("Share")).toBeInViewport({ ratio: 1 });

  // The last is what a keyboard leaves.
  for (const [width, height, lines] of [
    [667, 375, 14],
    [932, 430, 18],
    [844, 170, 7],
  ] as const) {
    await page.setViewportSize({ width, height });
    const text = () => boxOf(app.panel("Editor").locator(".pane-body"));
    await expect.poll(async () => Math.abs((await text()).width - width / 2)).toBeLessThan(2);
    // The error takes some of the pane.
    expect((await boxOf(app.panel("Editor"))).height - 30).toBeGreaterThan(lines * 18);
  }
  await app.editor.press("ControlOrMeta+z");
  await expect(app.panel("Buffers")).not.toContainText("stale");
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(app.shownPanels).toHaveText(["Assembly", "Metadata", "Buffers"]);
});

const screens = [
  { width: 1280, height: 800 },
  { width: 1920, height: 1080 },
  { width: 880, height: 600 },
  { width: 360, height: 740 },
  { width: 740, height: 360 },
];

test("no label is cut in any layout, on any screen", async ({ app, page }) => {
  test.slow();
  async function expectWhole(what: string) {
    await app.settled();
    // A panel's module may still be on its way.
    await expect(page.locator(".place:not([inert]) .pane-body:empty")).toHaveCount(0);
    await expect.poll(() => cutLabels(page), what).toEqual([]);
  }
  const all =
    "assembly,metadata,buffers,run,clang,source,spirv,pipeline,visa,flow,pressure,statistics," +
    "profile,debug,remarks,compare";
  const tasks = {
    Compile: ["Assembly", "Metadata", "Buffers"],
    Run: ["Run", "Assembly"],
    Debug: ["Debug", "Assembly"],
    Tune: ["Pressure", "Statistics", "Control flow"],
  };
  await app.open(`#example=globals&panels=${all}`);
  for (const screen of screens) {
    await page.setViewportSize(screen);
    await expect(page.getByRole("tab")).toHaveCount(all.split(",").length);
    for (const title of await page.getByRole("tab").allTextContents()) {
      await app.tab(title).click();
      await expectWhole(`${title} at ${screen.width}`);
    }
  }
  for (const screen of screens) {
    await page.setViewportSize(screen);
    for (const [task, shown] of Object.entries(tasks)) {
      await startTask(page, task);
      const fits = screen.width >= (task === "Compile" ? 880 : 1280);
      if (fits) await expect(app.shownPanels).toHaveText(shown);
      await expectWhole(`${task} at ${screen.width}`);
    }
  }

  await app.open("#example=julia");
  await expect(app.panel("Run").locator("canvas")).toBeVisible();
  for (const screen of screens) {
    await page.setViewportSize(screen);
    await expectWhole(`Julia at ${screen.width}`);
    if (screen.width >= 880) {
      expect((await boxOf(page.getByRole("textbox", { name: "Build options" }))).width).toBeGreaterThan(60);
    }
    if (screen.width >= 1280) expect((await boxOf(app.panel("Assembly"))).width).toBeGreaterThan(780);
  }
});

test("the measure of labels finds one that is clipped, and one that runs into another", async ({
  app,
  page,
}) => {
  await app.open();
  await app
    .tab("Metadata")
    .evaluate(({ style }) => Object.assign(style, { width: "30px", overflow: "hidden" }));
  await app.tab("Assembly").evaluate(({ style }) => Object.assign(style, { width: "30px" }));
  expect(await cutLabels(page)).toEqual(
    expect.arrayContaining(['"Metadata" is cut', '"Assembly" overlaps "SIMD"']),
  );
});
