import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import { genplay, kernels, needBrowser, test } from "./playground.ts";

needBrowser();

const link = (fields: object) => `#1:${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

test("every released form of link opens", async ({ app }) => {
  const forms = {
    "; minimal": link({ source: "; minimal", target: "skl" }),
    "; unknown keys": link({
      source: "; unknown keys",
      target: "skl",
      later: [1],
      panels: ["assembly", "x"],
    }),
    "; 1.0e+00 é %x=": "#src=;%201.0e+00%20%C3%A9%20%25x=&target=skl",
    "@collatz": "#example=collatz&target=skl",
    "@scramble": genplay(kernels, "link", "-", "--target", "skl", "--base", app.url)
      .trim()
      .slice(app.url.length),
  };
  for (const [text, fragment] of Object.entries(forms)) {
    await app.page.goto("about:blank");
    await app.open(fragment);
    await expect(app.editor).toContainText(text);
    await expect(app.picker("Target")).toHaveValue("skl");
    await expect(app.panel("Assembly")).toBeVisible();
  }
});

test("a bad link says what is wrong, and leaves the text alone", async ({ app, page }) => {
  await app.open();
  await app.paste("; mine");
  const faults = [
    [link({ source: kernels }).slice(0, -20), "damaged or was cut short"],
    ["#1:***", "damaged or was cut short"],
    [link({ target: "skl" }), "holds no source"],
    [link({ source: " ".repeat(17 << 20) }), "more than 16 MiB"],
    ["#2:abc", "newer release"],
    ["#src=%x", "must be written %25"],
    ["#example=nothing", 'no example named "nothing"'],
  ] as const;
  for (const [fragment, message] of faults) {
    await page.goto(app.url + fragment);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(app.editor).toHaveText("; mine");
    await app.button("Dismiss").click();
  }
  await page.reload();
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(app.editor).toHaveText("; mine");
});

test("a link to a target that this release lacks keeps its source", async ({ app }) => {
  await app.open(link({ source: kernels, target: "future" }));
  await expect(app.button(/error:.*future/)).toBeVisible();
  await app.picker("Target").selectOption("skl");
  await expect(app.panel("Assembly")).toContainText("xor (");
});
