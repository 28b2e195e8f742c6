import { expect } from "@playwright/test";
import { kernels, needBrowser, Playground, test } from "./playground.ts";

needBrowser();

test("a draft survives a reload, and an example or a link that is then edited", async ({ app, page }) => {
  await app.open("#example=saxpy");
  await app.paste("; first");
  await app.picker("Target").selectOption("skl");
  await page.reload();
  await expect(app.editor).toHaveText("; first");
  await expect(app.picker("Target")).toHaveValue("skl");

  await app.choose("Examples", "Atomics");
  await app.paste("; second");
  await app.open("#src=;%20linked");
  await expect(app.editor).toHaveText("; linked");
  await app.paste("; third");
  for (const text of ["; first", "; second", "; third"]) {
    await app.choose("File", text);
    await expect(app.editor).toHaveText(text);
  }
});

test("Back returns from an example to the draft", async ({ app, page }) => {
  await app.open();
  await app.paste("; mine");
  await app.choose("Examples", "Atomics");
  await expect(app.editor).toContainText("atomicrmw");
  await page.goBack();
  await expect(app.editor).toHaveText("; mine");
});

test("two tabs keep their own text", async ({ app, context }) => {
  await app.open();
  await app.paste("; left");
  const other = await new Playground(await context.newPage(), app.url).open();
  await expect(other.editor).toHaveText("; left");
  await other.paste("; right");
  await expect.poll(() => app.page.evaluate(() => localStorage.length)).toBe(2);
  await app.page.reload();
  await other.page.reload();
  await expect(app.editor).toHaveText("; left");
  await expect(other.editor).toHaveText("; right");
});

test("without storage the page works, warns, and asks before it replaces the text", async ({ app, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("forbidden", "SecurityError");
      },
    });
  });
  await app.open();
  await app.paste(kernels);
  await expect(app.panel("Assembly")).toContainText("xor (");
  await expect(page.getByRole("alert")).toContainText("will not survive a reload");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await app.choose("Examples", "Atomics");
  await asked;
  await expect(app.editor).toContainText("@scramble");
});

test("a file in UTF-16 with CRLF opens, and so does a dropped one", async ({ app, page }) => {
  await app.open();
  const chooser = page.waitForEvent("filechooser");
  await app.choose("File", "Open…");
  const buffer = Buffer.from(`\ufeff${kernels.replaceAll("\n", "\r\n")}`, "utf16le");
  await (await chooser).setFiles({ name: "k.ll", mimeType: "text/plain", buffer });
  await expect(app.panel("Metadata")).toContainText("scramble");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["; dropped"], "d.ll"));
    return transfer;
  });
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.editor).toHaveText("; dropped");
  await app.choose("File", "scramble");
  await expect(app.editor).not.toContainText("dropped");
});
