import { expect, type Page } from "@playwright/test";
import { outputOf, requestsFor, retype, sourceOf, test } from "./demos.ts";
import {
  expectAccessibleInBothThemes,
  genplay,
  kernels,
  needBrowser,
  type Playground,
} from "./playground.ts";
import type { Host } from "./site.ts";

needBrowser();

const awkward = `\n; </pre> <b> &amp; "é" \`\`\`\n\n${kernels}`;

/** Copies a snippet from the Share dialog. */
async function snippet(app: Playground, form: string, shows = "Assembly"): Promise<string> {
  await app.button("Share").click();
  await expect(app.page.getByText("Link copied.")).toBeVisible();
  await app.page.getByRole("radio", { name: form }).check();
  await app.picker("Shows").selectOption(shows);
  await app.button("Copy snippet").click();
  await expect(app.page.getByText("Snippet copied.")).toBeVisible();
  await app.page.keyboard.press("Escape");
  return app.page.evaluate(() => navigator.clipboard.readText());
}

async function openKernels(app: Playground): Promise<void> {
  await app.open(`#src=${encodeURIComponent(awkward)}&target=skl&simd=8`);
}

/** Shows some HTML in a page of another origin. */
async function publish(page: Page, other: Host, body: string, head = ""): Promise<void> {
  const start = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Blog</title>${head}`;
  other.overrides.set("index.html", `${start}<main><h1>Blog</h1>${body}</main>`);
  await page.goto(other.url);
}

test("ten elements on another origin fetch the compiler once, when it is first needed", async ({
  app,
  page,
  context,
  other,
}) => {
  await openKernels(app);
  const element = await snippet(app, "Element");
  expect(element, "a blank line would end the HTML in Markdown").not.toMatch(/\n\s*\n/);
  const wasm = requestsFor(context, /\.wasm$/);
  const policy = `default-src 'none'; script-src ${app.url}; frame-src ${app.url}`;
  await publish(
    page,
    other,
    element.repeat(10),
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  );

  const demos = await page.locator("gen-play").all();
  expect(demos).toHaveLength(10);
  const first = page.locator("gen-play").first();
  expect((await sourceOf(first).locator(".cm-line").allTextContents()).join("\n")).toBe(awkward.trimEnd());
  await sourceOf(first).click();
  expect(wasm).toEqual([]);
  await outputOf(first).getByText("xor").hover();
  await expect(sourceOf(first).locator(".tie-lit")).toContainText("%mixed = xor");
  await expect(page.getByRole("tooltip")).toContainText("src0 ^ src1");
  await expect(page.getByRole("tooltip")).toBeInViewport({ ratio: 1 });

  for (const [i, demo] of demos.entries()) {
    await demo.scrollIntoViewIfNeeded();
    await expect(outputOf(demo)).toContainText("scramble: skl, SIMD8");
    await retype(demo, "%mixed = xor", `%mixed = xor i32 %prime, ${7000 + i}`);
    await expect(outputOf(demo)).toContainText(`${7000 + i}:d`);
  }
  expect(wasm).toHaveLength(1);
});

test("an element grows, shows errors, changes its output, resets, and opens in the playground", async ({
  app,
  page,
  context,
  other,
}) => {
  await openKernels(app);
  await publish(page, other, await snippet(app, "Element", "vISA"));
  const demo = page.locator("gen-play");
  await expect(outputOf(demo)).toContainText(".kernel");
  await demo.getByRole("combobox", { name: "Output" }).selectOption("Assembly");
  await demo.getByRole("combobox", { name: "Target" }).selectOption("pvc");
  await expect(outputOf(demo)).toContainText("scramble: pvc");

  const height = () => sourceOf(demo).evaluate((text) => text.closest(".cm-scroller")?.clientHeight ?? 0);
  const before = await height();
  await retype(demo, "target triple", `; longer${"\n".repeat(30)}oops`);
  await expect(demo.getByRole("button", { name: /34:\d+: error/ })).toBeVisible();
  await expect(demo.getByText("stale")).toBeVisible();
  expect(await height()).toBeGreaterThanOrEqual(before + 200);

  await demo.getByRole("button", { name: "Reset" }).click();
  await expect(sourceOf(demo)).not.toContainText("oops");
  await expect(outputOf(demo)).toContainText(".kernel");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(demo.getByRole("button", { name: /error/ })).toBeVisible();

  const opened = context.waitForEvent("page");
  await demo.getByRole("link", { name: "Open in genplay" }).click();
  await expect((await opened).getByRole("textbox", { name: "Source" })).toContainText("; longer");
});

test("iframes fit their first height, share a compiler, and grow if the script is there", async ({
  app,
  page,
  context,
  other,
}) => {
  await openKernels(app);
  const iframe = await snippet(app, "Iframe");
  const wasm = requestsFor(context, /\.wasm$/);
  await publish(page, other, iframe.repeat(3));
  const spare = () =>
    page
      .frameLocator("iframe")
      .first()
      .locator("#demo")
      .evaluate((demo) => innerHeight - demo.clientHeight);
  for (const frame of await page.locator("iframe").all()) {
    await frame.scrollIntoViewIfNeeded();
    await expect(outputOf(frame.contentFrame())).toContainText("scramble: skl, SIMD8");
  }
  expect(await spare()).toBeGreaterThanOrEqual(0);
  expect(await spare()).toBeLessThan(30);
  expect(wasm).toEqual([]);

  await page.addScriptTag({ url: `${app.url}gen-play.js` });
  for (const frame of await page.locator("iframe").all()) {
    await retype(frame.contentFrame(), "%mixed = xor", "%mixed = xor i32 %prime, 7001\n\n\n\n");
    await expect(outputOf(frame.contentFrame())).toContainText("7001:d");
  }
  expect(wasm).toHaveLength(1);
  await expect.poll(spare).toBe(0);
});

test("a demo keeps the options that it was shared with", async ({ app, page, other }) => {
  const flags = ["--rounding", "zero", "--work-group-size", "16,2", "--large-buffers"];
  await app.open(new URL(genplay(kernels, "link", "-", ...flags)).hash);
  const element = await snippet(app, "Element", "Metadata");
  expect(element).toContain('options="largeBuffers,rounding=zero,workGroupSize=16x2x1"');
  await app.button("Share").click();
  await expect(page.locator(".share")).not.toContainText("does not take");
  await publish(page, other, element);
  const demo = page.locator("gen-play");
  await demo.getByRole("combobox", { name: "Output" }).selectOption("Assembly");
  await expect(outputOf(demo)).toContainText(/a64.*write/i);
  await page.goto((await demo.getByRole("link").getAttribute("href")) ?? "");
  await expect(app.panel("Metadata")).toContainText("16×2×1");
});

test("Open in genplay shows what the demo showed", async ({ app, page }) => {
  for (const [show, panel, text] of [
    ["visa", "vISA", ".kernel"],
    ["lower-memory", "Pipeline", "@gen.load"],
    ["ir", "Pipeline", "@gen.load"],
  ] as const) {
    await page.goto(`${app.url}embed.html#example=saxpy&show=${show}`);
    const link = page.getByRole("link", { name: "Open in genplay" });
    await expect(link).toHaveAttribute("href", /#1:/);
    await page.goto((await link.getAttribute("href")) ?? "");
    await expect(app.panel(panel)).toContainText(text);
  }
});

test("the iframe page takes links written by hand, and says when one is cut", async ({ app, page }) => {
  await page.goto(`${app.url}embed.html#example=saxpy&show=lower-memory`);
  await app.button("Compile").click();
  await expect(outputOf(page.locator("gen-play"))).toContainText("@gen.load");
  await page.goto(`${app.url}embed.html#1:q1YqzszLyU`);
  await expect(page.getByRole("alert")).toContainText("damaged or was cut short");
});

test("an element with a wrong attribute says so at once, and never compiles", async ({
  app,
  page,
  other,
}) => {
  const cases = [
    ['options="mad,fastMaths"', 'options= does not take "fastMaths"'],
    ['options="target=skl"', 'options= does not take "target=skl"'],
    ['options="rounding=odd"', 'options= does not take "rounding=odd"'],
    ['language="hlsl"', 'not "hlsl"'],
    ['simd="wide"', "simd takes a number"],
    [`launch='{"args": [{"count": 1, "\\u0063ount": 2}]}'`, 'launch= gives the key "count" twice'],
    [`launch='{"global": [8],}'`, "launch= takes JSON"],
    [
      `options="FastMath,mad=false" launch='{"kernel": "{\\"args\\":", "args": [{"local": 4}], "local": [1]}'`,
      "",
    ],
  ] as const;
  const elements = cases.map(([attributes]) => `<gen-play ${attributes}><pre>${kernels}</pre></gen-play>`);
  await publish(page, other, `<script src="${app.url}gen-play.js"></script>${elements.join("")}`);
  const demos = page.locator("gen-play");
  await expect(demos.locator(".problems")).toContainText(cases.map(([, problem]) => problem));
  await expect(demos.last().locator(".problem")).toHaveCount(0);
  for (const demo of [demos.first(), demos.last()])
    await demo.getByRole("button", { name: "Compile" }).click();
  await expect(outputOf(demos.last())).toContainText("scramble");
  await expect(outputOf(demos.first())).toHaveCount(0);
  await expect(demos.first()).toContainText("fastMaths");
});

test("a demo in OpenCL C fetches clang at its first edit", async ({ app, page, context, other }) => {
  test.slow();
  const clang = requestsFor(context, /\/clang\//);
  const source = "kernel void k(global int *p) {\n  *p ^= 85;\n}";
  const element = `<gen-play language="opencl"><pre>${source}</pre><pre>old</pre></gen-play>`;
  await publish(page, other, `<script src="${app.url}gen-play.js"></script>${element}`);
  const demo = page.locator("gen-play");
  await expect(outputOf(demo)).toHaveText("old");
  expect(clang).toEqual([]);
  await retype(demo, "85", "*p ^= 7001;");
  await expect(outputOf(demo)).toContainText("7001:d", { timeout: 120_000 });
});

test("a demo whose compiler is missing keeps its text, and can try again", async ({ app, page, other }) => {
  await publish(
    page,
    other,
    `<script src="${app.url}gen-play.js"></script><gen-play><pre>${kernels}</pre></gen-play>`,
  );
  const demo = page.locator("gen-play");
  for (const missing of ["**/frame-*.html", "**/*.wasm"]) {
    await page.route(missing, (route) => route.fulfill({ status: 404, body: "Not found" }));
    await retype(demo, "%mixed = xor", `%mixed = xor i32 %prime, 7001 ; without ${missing}`);
    await expect(
      app.button(missing.endsWith("wasm") ? /Check the connection/ : /could not be loaded from/),
    ).toBeVisible();
    await page.unroute(missing);
  }
  await app.button(/Try again/).click();
  await expect(outputOf(demo)).toContainText("7001:d");
});

test("the dialog offers Markdown, and no snippet of text that does not compile", async ({ app, page }) => {
  await openKernels(app);
  const fence = "````";
  expect(await snippet(app, "Markdown", "vISA")).toBe(
    `${fence}llvm demo target=skl simd=8 show=visa\n${awkward}${fence}`,
  );
  await app.picker("Kernel").selectOption("second");
  await app.paste(kernels.replace("@second", "@renamed"));
  expect(await snippet(app, "Markdown")).toContain("llvm demo target=skl simd=8 kernel=renamed\n");
  await app.paste(kernels.replace("spir_kernel void @second", "void @renamed"));
  expect(await snippet(app, "Markdown")).toContain("llvm demo target=skl simd=8\n");
  await app.paste("oops");
  await app.button("Share").click();
  await expect(page.getByText("This cannot be embedded")).toBeVisible();
  await expect(app.button("Copy snippet")).toBeDisabled();
});

test("axe finds nothing in the dialog, an element or an iframe in either theme", async ({
  app,
  page,
  other,
}) => {
  await openKernels(app);
  const both = (await snippet(app, "Element")) + (await snippet(app, "Iframe"));
  await app.button("Share").click();
  await expect(app.button("Copy snippet")).toBeEnabled();
  await expectAccessibleInBothThemes(page);
  await publish(page, other, both, `<meta name="color-scheme" content="light dark">`);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await expect(outputOf(page.frameLocator("iframe"))).toBeVisible();
  const pane = page.locator("gen-play .demo-pane").first();
  await expect(pane).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await expectAccessibleInBothThemes(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(pane).toHaveCSS("background-color", "rgb(20, 23, 28)");
});
