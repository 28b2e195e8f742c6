import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { outputOf, requestsFor, retype, sourceOf, test } from "./demos.ts";
import { expectAccessibleInBothThemes, genplay, kernels, needBrowser } from "./playground.ts";
import { hostSite, root } from "./site.ts";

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
  await expect(demos.last().locator(".cm-lineNumbers .cm-activeLineGutter")).toHaveText("6");
  expect(await boxes()).toEqual(before);
  expect(fetched).toHaveLength(1);

  await retype(demos.last(), "slt", "%negative = icmp slt i32 %value, 7001");
  await expect(outputOf(demos.last())).toContainText("7001:d");
  // This demo is paused, so an edit runs it too.
  await expect(demos.last().getByRole("button", { name: "Next instruction" })).toBeVisible();
  expect(fetched).toHaveLength(3);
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
    await expect(demo.locator(".demo[aria-busy=false]")).toBeVisible();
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
    await page.getByRole("link", { name: "Mine" }).first().focus();
    await page.keyboard.press("/");
    await page.keyboard.type("go on");
    await page.getByRole("option", { name: /^Mine/ }).click();
    await expect(page).toHaveURL(`${host.url}index.html`);
    await page.goto(link);
    await expect(app.panel("Assembly")).toContainText("scramble: skl");
  } finally {
    host.close();
  }
});

test("the search is loaded at its first use, and works by keyboard", async ({ app, page, context, host }) => {
  const fetched = requestsFor(context, /search\.js$/);
  await page.goto(`${app.url}docs/index.html`);
  const lastLimit = readFileSync(`${root}/README.md`, "utf8").match(
    /## Limits\n.*\n- ([\w -]+).*?\n## /s,
  )?.[1];
  await expect(page.locator("#limits + ul")).toContainText(lastLimit ?? "the README's last limit");
  await app.button("Edit").click();
  await expect(app.editor).toBeFocused();
  await page.keyboard.press("/");
  expect(fetched).toEqual([]);

  host.overrides.set("docs/genplay-search.js", null);
  await app.button("Search").click();
  const dialog = page.getByRole("dialog", { name: "Search" });
  await expect(dialog).toContainText("could not be loaded");
  await page.keyboard.press("Escape");
  await expect(app.button("Search")).toBeFocused();
  host.overrides.clear();

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("third-party noti");
  const options = dialog.getByRole("option");
  await expect(options.first()).toContainText("Third-party notices Installing and hosting");
  await expect(options.first().locator("span mark").first()).toHaveText("notices");
  await page.keyboard.press("ArrowDown");
  await expect(options.nth(1)).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/hosting.html#third-party-notices$/);

  await app.button("Search").click();
  await app.picker("Search").fill("zzzq(");
  await expect(dialog.getByRole("status")).toHaveText("Nothing matches.");
  await app.picker("Search").fill("github pagex");
  await options.filter({ hasText: /^GitHub Pages/ }).click();
  await expect(dialog).toBeHidden();
  await expect(page.getByRole("heading", { name: "GitHub Pages" })).toBeInViewport();
});

test("the search of pages that are opened as files shows their text as text", async ({ page }, info) => {
  const [source, out] = [info.outputPath("source"), info.outputPath("out")];
  mkdirSync(source, { recursive: true });
  const filler = "and so on ".repeat(30);
  writeFileSync(
    `${source}/a #1.md`,
    `## <i>Größe</i>\n${filler}<img src=x> get_global_id 寄存器分配 ${filler}`,
  );
  genplay("", "docs", source, out);
  await page.goto(`file://${out}/index.html`);
  await page.keyboard.press("/");
  for (const query of ["GET_GLOBAL_ID", "分配"]) {
    await page.getByRole("combobox").fill(query);
    await expect(page.getByRole("option")).toHaveText(
      /^<i>Größe<\/i> a #1 …\w.*<img src=x> get_global_id .*…$/,
    );
  }
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "<i>Größe</i>" })).toBeVisible();
});

test("the manual's hook gives MkDocs live demos", async ({ app, page, other }, info) => {
  test.skip(Boolean(spawnSync("mkdocs", ["--version"]).error) && !process.env.CI, "MkDocs is missing");
  const manual = readFileSync(`${root}/docs/embedding.md`, "utf8");
  const block = (language: string) =>
    manual.match(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, "ms"))?.[1] ?? "";
  const cwd = info.outputPath("project");
  mkdirSync(`${cwd}/docs`, { recursive: true });
  mkdirSync(`${cwd}/theme`);
  // The themes that come with MkDocs load scripts from other hosts.
  writeFileSync(`${cwd}/theme/main.html`, `<!doctype html><meta charset="utf-8">{{ page.content }}`);
  writeFileSync(
    `${cwd}/mkdocs.yml`,
    `site_name: Mine\ntheme: {name: null, custom_dir: theme}\nplugins: []\n${block("yaml")}`,
  );
  writeFileSync(`${cwd}/demos.py`, block("python").replace("https://example.org/genplay/", app.url));
  const source = `; *größe* <b> & \\_\n\n${kernels}`;
  writeFileSync(
    `${cwd}/docs/index.md`,
    `Before\n\n\`\`\`llvm demo target=skl simd=8\n${source}\`\`\`\n\n*After*\n`,
  );
  const env = { ...process.env, PATH: `${root}/dist:${process.env.PATH}` };
  execFileSync("mkdocs", ["build", "--quiet"], { cwd, env });
  other.directory = `${cwd}/site`;
  await page.goto(other.url);
  const demo = page.locator("gen-play");
  await expect(page.locator("em")).toHaveText("After");
  expect(await demo.locator("pre").first().textContent()).toBe(source);
  await expect(outputOf(demo)).toContainText("scramble: skl, SIMD8");
  await retype(demo, "%mixed = xor", "%mixed = xor i32 %prime, 7001");
  await expect(outputOf(demo)).toContainText("7001:d");
  await expect(outputOf(demo)).toContainText("scramble: skl, SIMD8");
});

test("axe finds nothing in the docs in either theme", async ({ app, page }) => {
  await page.goto(`${app.url}docs/index.html`);
  await expectAccessibleInBothThemes(page);
  await app.button("Search").click();
  await page.keyboard.type("simd");
  await expect(page.getByRole("option").first()).toBeVisible();
  await expectAccessibleInBothThemes(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${app.url}docs/embedding.html`);
  await expectAccessibleInBothThemes(page);
  await app.button("Edit").click();
  await expect(app.editor).toBeFocused();
  await expectAccessibleInBothThemes(page);
});
